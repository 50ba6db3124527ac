//! `move-cost`, `bump-cost` and `cheese-bonus`.

use super::ending::Endings;
use crate::common::counts::commonest;
use crate::engine::verdict::{Fault, Ruling, Rulings, Topic};
use crate::games::mouse_race::evidence::{Evidence, Move, Went, first};
use crate::model::program::Phase;
use std::collections::{BTreeMap, BTreeSet};

/// The score before and after a move, where both are shown.
fn scores(evidence: &Evidence, made: &Move) -> Option<(i64, i64)> {
    Some((evidence.score(made.before)?, evidence.score(made.after)?))
}

pub fn paid(evidence: &Evidence, made: &Move) -> Option<i64> {
    scores(evidence, made).map(|(before, after)| before.saturating_sub(after))
}

/// What these moves most often cost in this program.
fn usual_cost<'a, 'b: 'a>(evidence: &Evidence, moves: impl Iterator<Item = &'a Move<'b>>) -> Option<i64> {
    commonest(moves.filter_map(|made| paid(evidence, made))).map(|(cost, _)| cost)
}

/// What a step may be taken to cost, by key, so that a wrong cost of steps is charged to `move-cost` alone.
pub struct StepCosts<'a> {
    in_general: Vec<i64>,
    by_key: BTreeMap<&'a str, i64>,
}

impl<'a> StepCosts<'a> {
    pub fn of(evidence: &Evidence<'a>) -> Self {
        let usual = usual_cost(evidence, evidence.all(Went::Step));
        let mut by_key = BTreeMap::new();
        for step in evidence.all(Went::Step) {
            let with_key = evidence.all(Went::Step).filter(|other| other.key() == step.key());
            by_key.entry(step.key()).or_insert_with(|| {
                usual_cost(evidence, with_key).or(usual).unwrap_or(evidence.race.rules.move_cost)
            });
        }
        Self { in_general: usual.into_iter().chain([evidence.race.rules.move_cost]).collect(), by_key }
    }

    /// The likeliest first.
    pub fn of_key(&self, key: &str) -> impl Iterator<Item = i64> {
        self.by_key.get(key).into_iter().chain(&self.in_general).copied()
    }
}

pub fn move_cost(evidence: &Evidence) -> Ruling {
    if !evidence.has(Went::Step) {
        return Ruling::UNTRIED;
    }
    if let Some(name) = &evidence.scores.suspect {
        let why = format!("The grader could not tell whether the number after `{name}` is the score.");
        return Ruling::unclear(evidence.opening_fault(Topic::Score, why));
    }
    let at_start = match evidence.score(evidence.opening()) {
        Some(0) => None,
        // A turn that was skipped altogether is charged to `maze`.
        None if evidence.opening().view.drawing.is_none() && evidence.player.dialect.draws_a_maze => None,
        None => Some("No score is shown before the first move.".to_owned()),
        Some(score) => Some(format!("The score starts at {score}, and should start at 0.")),
    };
    let lacks_score =
        |made: &&Move| made.after.view.drawing.is_some() && evidence.score(made.after).is_none();
    let unshown = first(evidence.ordinary().filter(lacks_score), |made| {
        made.fault(Topic::Score, format!("No score is shown after `{}`.", made.key()))
    });
    let priced = || evidence.all(Went::Step).filter_map(|step| Some((step, paid(evidence, step)?)));
    let wrong = priced().filter(|&(step, paid)| paid != -step.gain).map(|(step, _)| step);
    let fault = at_start.map(|why| evidence.opening_fault(Topic::Score, why)).or(unshown);
    Ruling::of(
        fault.or_else(|| first(wrong, |step| wrong_cost(evidence, step, "A step"))),
        priced().next().is_some(),
    )
}

fn wrong_cost(evidence: &Evidence, made: &Move, what: &str) -> Fault {
    let (before, after) = scores(evidence, made).unwrap_or_default();
    let did = if before == after {
        format!("stayed at {before}")
    } else {
        format!("went from {before} to {after}")
    };
    made.fault(
        Topic::Score,
        format!("{what} should cost {}, but after `{}` the score {did}.", -made.gain, made.key()),
    )
}

pub fn bump_cost(evidence: &Evidence) -> Ruling {
    if !evidence.has(Went::Step) {
        return Ruling::UNTRIED;
    }
    let rules = &evidence.race.rules;
    let step_costs = StepCosts::of(evidence);
    let is_fair = |made: &Move, paid: i64| {
        step_costs
            .of_key(made.key())
            .any(|cost| paid == cost.saturating_add(rules.bump_cost() - rules.move_cost))
    };
    let priced: Vec<_> =
        evidence.all(Went::Bump).filter_map(|bump| Some((bump, paid(evidence, bump)?))).collect();
    if !priced.is_empty() {
        // A score that is wrong after all kinds of move, in the same way, is one mistake.
        let of_steps: BTreeSet<i64> =
            evidence.all(Went::Step).filter_map(|step| paid(evidence, step)).collect();
        let is_charged_already = |paid: i64| paid != rules.move_cost && of_steps.contains(&paid);
        let wrong =
            priced.into_iter().filter(|&(bump, paid)| !is_fair(bump, paid) && !is_charged_already(paid));
        return Ruling::of(
            first(wrong.map(|(bump, _)| bump), |bump| wrong_cost(evidence, bump, "A bump")),
            true,
        );
    }
    // No score follows a bump, so its cost shows only later.
    let step_cost = step_costs.of_key("").next().unwrap_or(rules.move_cost);
    let mut inferred = bump_costs_in_next_scores(evidence, step_cost);
    if inferred.is_empty() {
        inferred = bump_costs_in_final_scores(evidence);
    }
    let wrong = inferred.iter().filter(|(made, paid)| !is_fair(made, *paid)).map(|(made, _)| *made);
    let why = format!(
        "A bump should cost {}, but the score that follows shows that it did not.",
        rules.bump_cost()
    );
    Ruling::of(first(wrong, |made| made.fault(Topic::Score, why)), !inferred.is_empty())
}

/// Each step that follows a bump, with what its score shows the bump to have cost.
fn bump_costs_in_next_scores<'e, 'a>(evidence: &'e Evidence<'a>, step_cost: i64) -> Vec<(&'e Move<'a>, i64)> {
    let cost_shown = |pair: &'e [Move<'a>]| {
        let (bump, step) = (&pair[0], &pair[1]);
        let both = evidence.score(bump.before)?.saturating_sub(evidence.score(step.after)?);
        let is_in_sequence = bump.went == Went::Bump && step.went == Went::Step && step.at.step > 1;
        is_in_sequence.then(|| (step, both.saturating_sub(step_cost)))
    };
    evidence.moves.windows(2).filter_map(cost_shown).collect()
}

/// Each win with one bump, with how much less it scored than a win of as many steps and no bump.
fn bump_costs_in_final_scores<'e, 'a>(evidence: &'e Evidence<'a>) -> Vec<(&'e Move<'a>, i64)> {
    let scored = |win: &'e Move<'a>| {
        Some((
            win,
            steps_and_bumps(evidence, win)?,
            evidence.edition.lines.final_score.score_in(win.words())?,
        ))
    };
    let wins: Vec<_> = evidence.all(Went::Win).filter_map(scored).collect();
    let with_one_bump = wins.iter().filter(|(_, (_, bumps), _)| *bumps == 1);
    let cost_shown = |&(win, (steps, _), score): &(&'e Move<'a>, (i64, i64), i64)| {
        let (_, _, best) = wins.iter().find(|(_, counts, _)| *counts == (steps, 0))?;
        Some((win, best.saturating_sub(score)))
    };
    with_one_bump.filter_map(cost_shown).collect()
}

/// The steps and bumps of a game up to this move, which counts as a step, if it had nothing else.
fn steps_and_bumps(evidence: &Evidence, last: &Move) -> Option<(i64, i64)> {
    let mut earlier =
        evidence.moves.iter().filter(|made| made.at.game == last.at.game && made.at.step < last.at.step);
    earlier.try_fold((1, 0), |(steps, bumps), made| match made.went {
        Went::Step => Some((steps + 1, bumps)),
        Went::Bump => Some((steps, bumps + 1)),
        _ => None,
    })
}

pub fn cheese_bonus(evidence: &Evidence, endings: &Endings) -> Ruling {
    let rules = &evidence.race.rules;
    let step_costs = StepCosts::of(evidence);
    let fair_scores = |win: &Move| -> Vec<i64> {
        let last = evidence.score(win.before);
        let from_last = last
            .into_iter()
            .flat_map(|last| step_costs.of_key(win.key()).map(move |cost| last.saturating_sub(cost)));
        // With no running score, only a game with no bump keeps a free bump from costing twice.
        let counted = steps_and_bumps(evidence, win).filter(|&(_, bumps)| last.is_some() || bumps == 0);
        let from_start = counted.map(|(steps, bumps)| -steps * rules.move_cost - bumps * rules.bump_cost());
        from_last.chain(from_start).map(|score| score.saturating_add(rules.cheese_bonus)).collect()
    };
    let is_right =
        |win: &&Move| endings.final_scores(win).iter().any(|score| fair_scores(win).contains(score));
    // A game that did not end well has lost `ending`, and may not have come to its final score.
    let is_complete = |win: &&Move| {
        let has_ended =
            win.after.phase == Phase::Ended || evidence.edition.lines.final_score.occurs_in(win.words());
        has_ended && !evidence.wayward_keys.contains(win.key())
    };
    let wrong =
        endings.all().filter(is_complete).filter(|win| !fair_scores(win).is_empty() && !is_right(win));
    let fault = first(wrong, |win| {
        let wanted = fair_scores(win)[0];
        let sum = match evidence.score(win.before) {
            Some(last) => format!(
                " ({last} before the last move, minus {} for it, plus {} for the cheese)",
                last.saturating_add(rules.cheese_bonus).saturating_sub(wanted),
                rules.cheese_bonus
            ),
            None => String::new(),
        };
        win.fault(
            endings.final_score_lines(win),
            match endings.final_scores(win).first() {
                Some(score) => format!("The final score is {score}, and should be {wanted}{sum}."),
                None => format!("No final score is shown; it should be {wanted}{sum}."),
            },
        )
    });
    // The move that a late ending takes may be paid for or not.
    let is_right_late = |win: &Move| {
        let mut extra_costs = step_costs.of_key("").chain([rules.bump_cost(), 0]);
        win.after.late_score.is_some_and(|score| {
            extra_costs.any(|cost| fair_scores(win).contains(&score.saturating_add(cost)))
        })
    };
    Ruling::of(fault, endings.all().any(|win| is_right(&win) || is_right_late(win)))
}

pub fn fit_rules(evidence: &Evidence, rulings: &mut Rulings) {
    let rules = &evidence.race.rules;
    let step = usual_cost(evidence, evidence.all(Went::Step));
    let bump = usual_cost(evidence, evidence.all(Went::Bump)).filter(|&bump| Some(bump) != step);
    let bonus = evidence.all(Went::Win).find_map(|win| {
        let gain = evidence
            .edition
            .lines
            .final_score
            .score_in(win.words())?
            .checked_sub(evidence.score(win.before)?)?;
        gain.checked_add(step?)
    });
    let settings = [
        ("move_cost", step, rules.move_cost),
        ("bump_cost", bump, rules.bump_cost()),
        ("cheese_bonus", bonus, rules.cheese_bonus),
    ];
    for (name, found, own) in settings {
        rulings.fits(name, found.filter(|&found| found >= 0), own);
    }
}
