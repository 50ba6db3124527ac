//! `cat-start`, `cat-moves` and `cat-catch`.

use super::ending::Endings;
use super::scoring::{StepCosts, final_scores};
use super::{finding, place};
use crate::engine::readers::numbers::numbers;
use crate::engine::roamer::{Habit, Roaming};
use crate::finding::{Finding, Loss, UNSEEDED_HINT};
use crate::games::board::stopped;
use crate::games::mouse_race::evidence::{Evidence, Kind, Move};
use crate::games::mouse_race::follow_up::UNFORCED_OPENINGS;
use crate::games::mouse_race::frame::{Phase, Record};
use crate::reference::mouse_race::Race;

pub fn judge(evidence: &Evidence) -> Vec<Finding> {
    if !evidence.player.dialect.draws_a_maze {
        return Vec::new();
    }
    if evidence.player.dialect.cat.is_none() {
        let loss = evidence.shown(Loss::new("The maze shows no cat."), evidence.first(), 0);
        return ["cat-start", "cat-moves", "cat-catch"].map(|id| Finding::fail(id, loss.clone())).into();
    }
    [Some(start(evidence)), moves(evidence), catch(evidence)].into_iter().flatten().collect()
}

pub fn notes(evidence: &Evidence) -> Vec<String> {
    let records = &evidence.player.records;
    let cats = |record: &Record| record.frames[0].cat;
    let differs = |(index, record): (usize, &Record)| {
        records[..index]
            .iter()
            .any(|other| other.run.start == record.run.start && cats(other) != cats(record))
    };
    let escapes = evidence.player.dialect.cat.is_some() && records.iter().enumerate().any(differs);
    Vec::from_iter(
        escapes.then(|| {
            "The same seed gave two different games, so a replay may not show the same cat.".to_owned()
        }),
    )
}

fn start(evidence: &Evidence) -> Finding {
    let (player, maze) = (evidence.player, evidence.maze);
    let shown = |loss: Loss, record: &Record| {
        let race = Race { maze: maze.clone(), ..evidence.game.race.clone() };
        evidence.shown_beside(&race, |_| None, loss, record, 0)
    };
    if let Some(record) = player.records.iter().find(|record| !player.starts_fairly(&record.frames[0])) {
        let opening = &record.frames[0];
        let loss = match opening.cat {
            Some(cat) if cat == maze.cheese => Loss::new("The cat starts on the cheese."),
            Some(cat) if cat == maze.start => Loss::new("The cat starts on the mouse."),
            Some(cat) if !maze.is_open(cat) => {
                Loss::new(format!("The cat starts inside the wall at {}.", place(cat)))
            }
            _ if opening.phase != Phase::Playing => {
                stopped(record.run.last(), "Under this seed, before the first move")
            }
            _ => Loss::new("The cat starts out of sight: under a wall, the mouse or the cheese."),
        };
        return Finding::fail("cat-start", shown(loss, record));
    }
    // A seed that cannot reach the program forces nothing, so then every game shows its own randomness.
    let is_untouched = |record: &&Record| !record.run.start.force_seed || !player.program.takes_seed();
    let untouched: Vec<&Record> = player.records.iter().filter(is_untouched).collect();
    let cat = evidence.first().frames[0].cat;
    let varies =
        |records: &[&Record]| records.iter().any(|record| record.frames[0].cat != records[0].frames[0].cat);
    if varies(&untouched) || evidence.game.race.cat_starts().len() == 1 {
        return Finding::pass("cat-start");
    }
    let record = untouched.first().copied().unwrap_or(evidence.first());
    let cell = record.frames[0].cat.or(cat).map_or_else(String::new, place);
    let loss = Loss::new(format!("The cat starts at {cell} in every game."));
    if !player.program.takes_seed() || untouched.len() < UNFORCED_OPENINGS {
        return Finding::review(
            "cat-start",
            shown(
                Loss::new(format!(
                    "The cat started at {cell} each time, but the grader cannot vary its randomness here."
                )),
                record,
            ),
        );
    }
    let hint = varies(&evidence.records).then_some(UNSEEDED_HINT);
    Finding::fail("cat-start", shown(loss.hinted(hint), record))
}

fn moves(evidence: &Evidence) -> Option<Finding> {
    let mut roaming = Roaming::default();
    let mut breaches = Vec::new();
    let cats = |made: &Move| Some(made.after.view.drawing.as_ref()?.find(evidence.player.dialect.cat?).len());
    for made in evidence.all(Kind::Step).chain(evidence.all(Kind::Bump)) {
        let Some(from) = made.before.cat.filter(|&cat| evidence.maze.is_open(cat)) else { continue };
        let breach = match (made.after.cat, cats(made)) {
            (_, Some(2..)) => Some("is drawn in more than one place"),
            (None, Some(_)) => Some("vanished"),
            // It may rest after a bump, so that is no sign of a cat that never moves.
            (Some(to), _) if to != from || made.kind == Kind::Step => {
                roaming.watch(evidence.maze, from, to).map(|breach| breach.what())
            }
            _ => None,
        };
        breaches.extend(breach.map(|what| (made, what, from)));
    }
    let breach = evidence.loss(breaches.iter().map(|(made, ..)| *made), |told| {
        let (_, what, from) = breaches
            .iter()
            .find(|(made, ..)| std::ptr::eq(made.after, told.after))
            .expect("it is one of them");
        Loss::new(format!("The cat, which was at {}, {what}.", place(*from)))
    });
    if breach.is_some() {
        return finding("cat-moves", false, breach);
    }
    let later_steps = || evidence.all(Kind::Step).filter(|step| step.index >= 3);
    let habit = |why: &str| evidence.loss(later_steps(), |_| Loss::new(why));
    match roaming.habit() {
        Habit::Varies => Some(Finding::pass("cat-moves")),
        Habit::NeverMoves => finding("cat-moves", false, habit("The cat never moves.")),
        Habit::Predictable if evidence.player.program.takes_seed() => finding(
            "cat-moves",
            false,
            habit("The cat's steps are not random: from each cell it always goes the same way."),
        ),
        Habit::Predictable | Habit::Unknown => None,
    }
}

fn catch(evidence: &Evidence) -> Option<Finding> {
    let rules = &evidence.game.race.rules;
    let is_ignored = |made: &&Move| {
        made.after.phase == Phase::Playing
            && made.after.cat == Some(made.after.mouse)
            && made.after.mouse != evidence.maze.cheese
    };
    let ignored = evidence.all(Kind::Step).chain(evidence.all(Kind::Bump)).filter(is_ignored);
    let ignored = evidence.loss(ignored, |made| {
        Loss::new(format!("The cat and the mouse meet at {}, but the game goes on.", place(made.after.mouse)))
    });

    let endings = Endings::of(evidence);
    let is_no_loss = |made: &&Move| {
        evidence.game.lines.game_over.occurs_in(made.words()) || !endings.says_it_is_over(evidence, made)
    };
    let unsaid = || {
        evidence.loss(evidence.all(Kind::Caught).filter(is_no_loss), |_| {
            Loss::new("The cat catches the mouse, but no losing message says so.")
        })
    };

    let step_costs = StepCosts::of(evidence);
    let fair_scores = |made: &Move| -> Vec<i64> {
        let Some(last) = evidence.scores.read(made.before) else { return Vec::new() };
        let costs = step_costs.of_key(made.key()).chain([rules.bump_cost(), 0]);
        costs.map(|cost| last.saturating_sub(cost).saturating_sub(rules.caught_cost)).collect()
    };
    let is_unpaid = |made: &&Move| {
        let (fair, shown) = (fair_scores(made), final_scores(evidence, &endings, made));
        let is_listed = !evidence.game.lines.final_score.occurs_in(made.words())
            && numbers(made.words().lines()).iter().any(|number| fair.contains(&number.value));
        !fair.is_empty() && !shown.is_empty() && !shown.iter().any(|score| fair.contains(score)) && !is_listed
    };
    let unpaid = || {
        evidence.loss(evidence.all(Kind::Caught).filter(is_unpaid), |made| {
            let (shown, wanted) = (final_scores(evidence, &endings, made)[0], fair_scores(made)[0]);
            Loss::new(format!(
                "Being caught costs {}, so the final score should be {wanted}, not {shown}.",
                rules.caught_cost
            ))
        })
    };
    finding("cat-catch", evidence.has(Kind::Caught), ignored.or_else(unsaid).or_else(unpaid))
}
