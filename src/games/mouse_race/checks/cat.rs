//! `cat-start`, `cat-moves` and `cat-catch`.

use super::ending::Endings;
use super::place;
use super::scoring::StepCosts;
use crate::engine::readers::numbers::numbers;
use crate::engine::roamer::Roaming;
use crate::engine::verdict::{Fault, Ruling, Rulings, Topic};
use crate::games::mouse_race::evidence::{Evidence, Move, Went, first};
use crate::games::mouse_race::follow_up::UNFORCED_OPENINGS;
use crate::games::mouse_race::observation::Record;
use crate::model::finding::UNSEEDED_HINT;
use crate::model::program::{Phase, Program};
use crate::reference::grid::distance;

pub fn judge(evidence: &Evidence, endings: &Endings, rulings: &mut Rulings) {
    let dialect = &evidence.player.dialect;
    let found = match dialect.cat {
        _ if !dialect.draws_a_maze => return,
        None => {
            [(); 3].map(|()| Ruling::lost(evidence.opening_fault(Topic::Hunter, "The maze shows no cat.")))
        }
        Some(glyph) => [start(evidence), moves(evidence, glyph), catch(evidence, endings)],
    };
    rulings.criteria.extend(["cat-start", "cat-moves", "cat-catch"].into_iter().zip(found));
}

pub fn note(evidence: &Evidence) -> Option<String> {
    let records = &evidence.player.records;
    let differs = |record: &Record| {
        let mut earlier = records[..record.index].iter().filter(|other| other.run.start == record.run.start);
        earlier.any(|other| other.opening().cat != record.opening().cat)
    };
    let escapes = evidence.player.dialect.cat.is_some() && records.iter().any(differs);
    let note = "The same seed gave two different games, so a replay may not show the same cat.";
    escapes.then(|| note.to_owned())
}

fn start(evidence: &Evidence) -> Ruling {
    let (player, maze) = (evidence.player, &evidence.race.maze);
    let openings = || player.records.iter().filter(|record| record.opening().phase == Phase::Waiting);
    let fault =
        |record: &Record, why: String| Fault::new(record.at(0), Topic::Hunter, format!("The cat {why}."));
    if let Some(record) = openings().find(|record| !player.starts_fairly(record.opening())) {
        return Ruling::lost(fault(
            record,
            match record.opening().cat {
                Some(cat) if cat == maze.cheese => "starts on the cheese".to_owned(),
                Some(cat) if cat == maze.start => "starts on the mouse".to_owned(),
                Some(cat) => format!("starts inside the wall at {}", place(cat)),
                None => "starts out of sight: under a wall, the mouse or the cheese".to_owned(),
            },
        ));
    }
    let untouched: Vec<&Record> = openings().filter(|record| !record.run.start.force_seed).collect();
    let varies =
        |records: &[&Record]| records.iter().any(|record| record.opening().cat != records[0].opening().cat);
    if varies(&untouched) || evidence.race.cat_starts().len() == 1 {
        return Ruling::Kept;
    }
    let record = untouched.first().unwrap_or(&evidence.records[0]);
    let cell = record.opening().cat.map_or_else(String::new, place);
    if !player.dialogue.budget.takes_seed() || untouched.len() < UNFORCED_OPENINGS {
        let why = format!("started at {cell} each time, but the grader cannot vary its randomness here");
        return Ruling::unclear(fault(record, why));
    }
    let hint = varies(&evidence.records).then_some(UNSEEDED_HINT);
    let fault = fault(record, format!("starts at {cell} in every game")).hinted(hint);
    let cats_row = |text: &str| {
        let (drawing, cat) = (player.dialect.read(text).drawing?, record.opening().cat?);
        drawing.lines.get(cat.row as usize).copied()
    };
    Ruling::lost(fault.repeated([&record.run, &untouched[1].run], |text| Vec::from_iter(cats_row(text))))
}

fn moves(evidence: &Evidence, glyph: char) -> Ruling {
    let (mut roaming, maze) = (Roaming::default(), &evidence.race.maze);
    let breach = Fault::first(evidence.ordinary().chain(evidence.all(Went::Met)).filter_map(|made| {
        // Near the cheese, a cat that is not drawn may be under that or under the mouse.
        let is_drawn = !made.before.view.drawing.as_ref()?.find(glyph).is_empty();
        let is_known = is_drawn || distance(made.before.mouse, maze.cheese) > 2;
        let from = made.before.cat.filter(|&cat| is_known && maze.is_open(cat))?;
        let (topic, what) = match (made.after.cat, made.after.view.drawing.as_ref()?.find(glyph).len()) {
            (_, 2..) => (Topic::Maze, "is drawn in more than one place"),
            (None, _) => (Topic::Hunter, "vanished"),
            // It may rest after a bump, so that is no sign of a cat that never moves.
            (Some(to), _) if to == from && made.after.mouse == made.before.mouse => return None,
            (Some(to), _) => (Topic::Hunter, roaming.watch(maze, from, to)?.what()),
        };
        Some(made.fault(topic, format!("The cat, which was at {}, {what}.", place(from))))
    }));
    let later_step = evidence.all(Went::Step).map(|step| step.at).filter(|at| at.step >= 3).min();
    roaming.pattern().ruling(breach, evidence.player.dialogue.budget.takes_seed(), |_| later_step)
}

fn catch(evidence: &Evidence, endings: &Endings) -> Ruling {
    let (rules, lines) = (&evidence.race.rules, &evidence.edition.lines);
    let ignored = first(evidence.all(Went::Met), |made| {
        let why = format!("The cat and the mouse meet at {}, but the game goes on.", place(made.after.mouse));
        made.fault(Topic::Ending, why)
    });

    let is_no_loss = |made: &&Move| lines.game_over.occurs_in(made.words()) || !endings.says_it_is_over(made);
    let unsaid = first(evidence.all(Went::Caught).filter(is_no_loss), |made| {
        let topic = Topic::lines(&rules.messages.caught, &lines.game_over.words);
        made.fault(topic, "The cat catches the mouse, but no losing message says so.")
    });

    let step_costs = StepCosts::of(evidence);
    let unpaid = Fault::first(evidence.all(Went::Caught).filter_map(|made| {
        let (last, shown) = (evidence.score(made.before)?, endings.final_scores(made));
        let costs = step_costs.of_key(made.key()).chain([rules.bump_cost(), 0]);
        let fair: Vec<i64> =
            costs.map(|cost| last.saturating_sub(cost).saturating_sub(rules.caught_cost)).collect();
        let is_listed = !lines.final_score.occurs_in(made.words())
            && numbers(made.words().lines()).iter().any(|number| fair.contains(&number.value));
        let (cost, due, score) = (rules.caught_cost, fair[0], shown.first()?);
        let why = format!("Being caught costs {cost}, so the final score should be {due}, not {score}.");
        let is_paid = is_listed || shown.iter().any(|score| fair.contains(score));
        (!is_paid).then(|| made.fault(endings.final_score_lines(made), why))
    }));
    Ruling::of(ignored.or(unsaid).or(unpaid), evidence.has(Went::Caught))
}
