//! `move-cost`, `bump-cost` and `cheese-bonus`.

use super::ending::Endings;
use super::finding;
use crate::engine::readers::numbers::numbers;
use crate::finding::{Finding, Loss};
use crate::games::mouse_race::evidence::{Evidence, Kind, Move};
use crate::games::mouse_race::frame::Phase;
use crate::games::mouse_race::score::is_called_a_score;
use std::collections::{BTreeMap, BTreeSet};

/// The score before and after a move, where both are shown.
fn scores(evidence: &Evidence, made: &Move) -> Option<(i64, i64)> {
    Some((evidence.scores.read(made.before)?, evidence.scores.read(made.after)?))
}

pub fn paid(evidence: &Evidence, made: &Move) -> Option<i64> {
    scores(evidence, made).map(|(before, after)| before.saturating_sub(after))
}

/// What these moves most often cost in this program.
fn usual_cost<'a, 'b: 'a>(evidence: &Evidence, moves: impl Iterator<Item = &'a Move<'b>>) -> Option<i64> {
    let mut counts = BTreeMap::new();
    for cost in moves.filter_map(|made| paid(evidence, made)) {
        *counts.entry(cost).or_insert(0) += 1;
    }
    counts.into_iter().max_by_key(|&(_, count)| count).map(|(cost, _)| cost)
}

/// What a step may be taken to cost, by key, so that a wrong cost of steps is charged to `move-cost` alone.
pub struct StepCosts<'a> {
    in_general: Vec<i64>,
    by_key: BTreeMap<&'a str, i64>,
}

impl<'a> StepCosts<'a> {
    pub fn of(evidence: &Evidence<'a>) -> Self {
        let usual = usual_cost(evidence, evidence.all(Kind::Step));
        let mut by_key = BTreeMap::new();
        for step in evidence.all(Kind::Step) {
            let with_key = evidence.all(Kind::Step).filter(|other| other.key() == step.key());
            by_key.entry(step.key()).or_insert_with(|| {
                usual_cost(evidence, with_key).or(usual).unwrap_or(evidence.game.race.rules.move_cost)
            });
        }
        Self { in_general: usual.into_iter().chain([evidence.game.race.rules.move_cost]).collect(), by_key }
    }

    /// The likeliest first.
    pub fn of_key(&self, key: &str) -> impl Iterator<Item = i64> {
        self.by_key.get(key).into_iter().chain(&self.in_general).copied()
    }
}

pub fn move_cost(evidence: &Evidence) -> Option<Finding> {
    if !evidence.has(Kind::Step) {
        return None;
    }
    let cost = evidence.game.race.rules.move_cost;
    let at_start = match evidence.scores.read(&evidence.first().frames[0]) {
        Some(0) => None,
        // A turn that was skipped altogether is charged to `maze`.
        None if evidence.first().frames[0].view.drawing.is_none() && evidence.player.dialect.draws_a_maze => {
            None
        }
        None => Some("No score is shown before the first move.".to_owned()),
        Some(score) => Some(format!("The score starts at {score}, and should start at 0.")),
    };
    if let Some(why) = at_start {
        return Some(Finding::fail("move-cost", evidence.shown(Loss::new(why), evidence.first(), 0)));
    }
    let turns = evidence.all(Kind::Step).chain(evidence.all(Kind::Bump));
    let unshown =
        turns.filter(|made| made.after.view.drawing.is_some() && evidence.scores.read(made.after).is_none());
    let unshown =
        evidence.loss(unshown, |made| Loss::new(format!("No score is shown after `{}`.", made.key())));
    let wrong = evidence.all(Kind::Step).filter(|step| paid(evidence, step).is_some_and(|paid| paid != cost));
    let loss = unshown.or_else(|| evidence.loss(wrong, |step| wrong_cost(evidence, step, "A step", cost)));
    finding("move-cost", evidence.all(Kind::Step).any(|step| paid(evidence, step).is_some()), loss)
}

fn wrong_cost(evidence: &Evidence, made: &Move, what: &str, cost: i64) -> Loss {
    let (before, after) = scores(evidence, made).unwrap_or_default();
    let did = if before == after {
        format!("stayed at {before}")
    } else {
        format!("went from {before} to {after}")
    };
    Loss::new(format!("{what} should cost {cost}, but after `{}` the score {did}.", made.key()))
}

pub fn bump_cost(evidence: &Evidence) -> Option<Finding> {
    if !evidence.has(Kind::Step) {
        return None;
    }
    let rules = &evidence.game.race.rules;
    let step_costs = StepCosts::of(evidence);
    let is_fair = |made: &Move, paid: i64| {
        step_costs
            .of_key(made.key())
            .any(|cost| paid == cost.saturating_add(rules.bump_cost() - rules.move_cost))
    };
    let priced: Vec<_> =
        evidence.all(Kind::Bump).filter_map(|bump| Some((bump, paid(evidence, bump)?))).collect();
    if !priced.is_empty() {
        // A score that is wrong after all kinds of move, in the same way, is one mistake.
        let of_steps: BTreeSet<i64> =
            evidence.all(Kind::Step).filter_map(|step| paid(evidence, step)).collect();
        let is_charged_already = |paid: i64| paid != rules.move_cost && of_steps.contains(&paid);
        let wrong =
            priced.into_iter().filter(|&(bump, paid)| !is_fair(bump, paid) && !is_charged_already(paid));
        let tell = |bump: &Move| wrong_cost(evidence, bump, "A bump", rules.bump_cost());
        return finding("bump-cost", true, evidence.loss(wrong.map(|(bump, _)| bump), tell));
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
    finding("bump-cost", !inferred.is_empty(), evidence.loss(wrong, |_| Loss::new(why)))
}

/// Each step that follows a bump, with what its score shows the bump to have cost.
fn bump_costs_in_next_scores<'e, 'a>(evidence: &'e Evidence<'a>, step_cost: i64) -> Vec<(&'e Move<'a>, i64)> {
    let cost_shown = |pair: &'e [Move<'a>]| {
        let (bump, step) = (&pair[0], &pair[1]);
        let both = evidence.scores.read(bump.before)?.saturating_sub(evidence.scores.read(step.after)?);
        let is_in_sequence = bump.kind == Kind::Bump && step.kind == Kind::Step && step.index > 1;
        is_in_sequence.then(|| (step, both.saturating_sub(step_cost)))
    };
    evidence.moves.windows(2).filter_map(cost_shown).collect()
}

/// Each win with one bump, with how much less it scored than a win of as many steps and no bump.
fn bump_costs_in_final_scores<'e, 'a>(evidence: &'e Evidence<'a>) -> Vec<(&'e Move<'a>, i64)> {
    let scored = |win: &'e Move<'a>| {
        Some((win, tally(evidence, win)?, evidence.game.lines.final_score.score_in(win.words())?))
    };
    let wins: Vec<_> = evidence.all(Kind::Win).filter_map(scored).collect();
    let with_one_bump = wins.iter().filter(|(_, (_, bumps), _)| *bumps == 1);
    let cost_shown = |&(win, (steps, _), score): &(&'e Move<'a>, (i64, i64), i64)| {
        let (_, _, best) = wins.iter().find(|(_, tally, _)| *tally == (steps, 0))?;
        Some((win, best.saturating_sub(score)))
    };
    with_one_bump.filter_map(cost_shown).collect()
}

/// The steps and bumps of a game up to this move, which counts as a step, if it had nothing else.
fn tally(evidence: &Evidence, last: &Move) -> Option<(i64, i64)> {
    let earlier = evidence
        .moves
        .iter()
        .filter(|made| std::ptr::eq(made.record, last.record) && made.index < last.index);
    earlier.into_iter().try_fold((1, 0), |(steps, bumps), made| match made.kind {
        Kind::Step => Some((steps + 1, bumps)),
        Kind::Bump => Some((steps, bumps + 1)),
        _ => None,
    })
}

/// The scores that a game's last move shows: the one in the fixed line, or else any number that may be it.
pub fn final_scores(evidence: &Evidence, endings: &Endings, made: &Move) -> Vec<i64> {
    if let Some(score) = evidence.game.lines.final_score.score_in(made.words()) {
        return vec![score];
    }
    let mut found = numbers(endings.last_words(made).lines());
    found.sort_by_key(|number| !is_called_a_score(&number.label));
    found.into_iter().map(|number| number.value).chain(evidence.scores.read(made.after)).collect()
}

pub fn cheese_bonus(evidence: &Evidence, endings: &Endings) -> Option<Finding> {
    let rules = &evidence.game.race.rules;
    let step_costs = StepCosts::of(evidence);
    let fair_scores = |win: &Move| -> Vec<i64> {
        let last = evidence.scores.read(win.before);
        let from_last = last
            .into_iter()
            .flat_map(|last| step_costs.of_key(win.key()).map(move |cost| last.saturating_sub(cost)));
        // With no running score, only a game with no bump keeps a free bump from costing twice.
        let counted = tally(evidence, win).filter(|&(_, bumps)| last.is_some() || bumps == 0);
        let from_start = counted.map(|(steps, bumps)| -steps * rules.move_cost - bumps * rules.bump_cost());
        from_last.chain(from_start).map(|score| score.saturating_add(rules.cheese_bonus)).collect()
    };
    let is_right = |win: &&Move| {
        final_scores(evidence, endings, win).iter().any(|score| fair_scores(win).contains(score))
    };
    // A game that did not end well has lost `ending`, and may not have come to its final score.
    let is_complete = |win: &&Move| {
        let has_ended =
            win.after.phase == Phase::Over || evidence.game.lines.final_score.occurs_in(win.words());
        has_ended && !evidence.wayward_keys.contains(win.key())
    };
    let wrong =
        endings.all().filter(is_complete).filter(|win| !fair_scores(win).is_empty() && !is_right(win));
    let loss = evidence.loss(wrong, |win| {
        let wanted = fair_scores(win)[0];
        let sum = match evidence.scores.read(win.before) {
            Some(last) => format!(
                " ({last}, less {} for the move, plus {})",
                last.saturating_add(rules.cheese_bonus).saturating_sub(wanted),
                rules.cheese_bonus
            ),
            None => String::new(),
        };
        Loss::new(match final_scores(evidence, endings, win).first() {
            Some(score) => format!("The final score is {score}, and should be {wanted}{sum}."),
            None => format!("No final score is shown; it should be {wanted}{sum}."),
        })
    });
    // The move that a late ending takes may be paid for or not.
    let is_right_late = |win: &Move| {
        let mut extra_costs = step_costs.of_key("").chain([rules.bump_cost(), 0]);
        win.after.late_score.is_some_and(|score| {
            extra_costs.any(|cost| fair_scores(win).contains(&score.saturating_add(cost)))
        })
    };
    finding("cheese-bonus", endings.all().any(|win| is_right(&win) || is_right_late(win)), loss)
}

/// The costs and the bonus that this program uses, where they are not the spec's.
pub fn fitting_rules(evidence: &Evidence) -> Vec<String> {
    let rules = &evidence.game.race.rules;
    let step = usual_cost(evidence, evidence.all(Kind::Step));
    let bump = usual_cost(evidence, evidence.all(Kind::Bump)).filter(|&bump| Some(bump) != step);
    let bonus = evidence.all(Kind::Win).find_map(|win| {
        let gain = evidence
            .game
            .lines
            .final_score
            .score_in(win.words())?
            .checked_sub(evidence.scores.read(win.before)?)?;
        gain.checked_add(step?)
    });
    let settings = [
        ("move_cost", step, rules.move_cost),
        ("bump_cost", bump, rules.bump_cost()),
        ("cheese_bonus", bonus, rules.cheese_bonus),
    ];
    settings
        .into_iter()
        .filter_map(|(name, found, set)| {
            found.filter(|&found| found >= 0 && found != set).map(|found| format!("{name} = {found}"))
        })
        .collect()
}
