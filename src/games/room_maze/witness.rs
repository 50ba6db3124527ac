//! Losses with their witnesses: the program's turns beside the reference's, replayed on the program's walls and cat.

use super::play::evidence::Evidence;
use super::play::observation::{Observation, Record};
use crate::engine::verdict::{Fault, Topic};
use crate::engine::witness::{self, Expected, Side, lawful_cell, lines_with};
use crate::model::finding::{FloorPlan, Loss, Room, Rooms, Witness};
use crate::model::program::Phase;
use crate::reference::grid::{Cell, Direction, Terrain};
use crate::reference::room_maze::{Maze, Outcome, Positions, START, Wall, doorways, text};

pub fn shown(evidence: &Evidence, fault: &Fault) -> Loss {
    let (Evidence { rules, model, lesson, .. }, last) = (evidence, fault.at.step);
    let (record, topic_at) = (&evidence.games[fault.at.game], |step| (step == last).then_some(&fault.topic));
    let has_cat = rules.cat && (fault.topic == Topic::Hunter || lesson.dialect.has_cat());
    let own_cat = record.observations.iter().find_map(|seen| seen.sight.cat.first()).copied();
    let cat = lawful_cell(record.maze(model.size).cat_starts(), own_cat, topic_at(0)).filter(|_| has_cat);
    let mut positions = Positions { mouse: START, cat };
    let walls = lawful_maze(evidence, record, topic_at(0) == Some(&Topic::Maze));
    let mut expected =
        vec![Expected { text: text::opening(&walls, positions), last_turn: record.opening().lines }];
    let mut due = vec![positions];
    for (step, pair) in (1..=last).zip(record.observations.windows(2)) {
        let (before, seen) = (&pair[0], &pair[1]);
        positions.mouse = before.mouse.unwrap_or(positions.mouse);
        positions.cat = before.sight.cat.last().copied().or(positions.cat).filter(|_| has_cat);
        // Earlier turns follow the program's own keys and grid, so that only the last one differs.
        let maze = record.maze(if step == last { rules.size } else { model.size });
        let text = match seen.key {
            Some(key) => {
                let direction =
                    if topic_at(step) == Some(&Topic::Key) { model.meant(key) } else { model.assumed(key) };
                let outcome = nearest_outcome(&maze, positions, direction, seen, topic_at(step));
                positions = outcome.after;
                witness::with_ending(
                    text::turn(&outcome),
                    topic_at(step).filter(|_| outcome.ending.is_some()),
                )
            }
            None if step == last => witness::with_ending(text::FAREWELL.to_owned(), topic_at(step)),
            None => text::unknown_key(positions),
        };
        expected.push(Expected { text, last_turn: seen.lines.min(fault.at.lines) });
        due.push(positions);
    }
    let witness = witness::beside(&record.run, &expected, |side, text| marks(evidence, fault, side, text));
    // Moves are judged on the program's own walls, so only a loss at the opening shows others.
    let walls = if last == 0 { walls.walls } else { record.listing.walls.clone() };
    let rooms = Some(Box::new(rooms(evidence, record, &walls, &due, witness.steps.len())));
    fault.loss.clone().shown_by(Witness { rooms, ..witness })
}

/// For a fault of an opening that is the same as another game's, and ought not to be.
pub fn repeated(evidence: &Evidence, fault: Fault, other: usize) -> Fault {
    let runs = [fault.at.game, other].map(|game| &evidence.games[game].run);
    fault.clone().repeated(runs, |text| marks(evidence, &fault, Side::Actual, text))
}

fn marks(evidence: &Evidence, fault: &Fault, side: Side, text: &str) -> Vec<usize> {
    let dialect = &evidence.lesson.dialect;
    let (listing, sight) = match fault.at.step {
        0 => dialect.read_opening(text),
        _ => (Default::default(), dialect.read_turn(text, &evidence.games[fault.at.game].listing.walls)),
    };
    match (&fault.topic, side) {
        (Topic::Player | Topic::Key, Side::Expected) => lines_with(text, text::MOUSE),
        (Topic::Player | Topic::Key, Side::Actual) => Vec::from_iter(sight.lines[0]),
        (Topic::Hunter, Side::Expected) => lines_with(text, text::CAT),
        (Topic::Hunter, Side::Actual) => Vec::from_iter(sight.lines[1]),
        (Topic::Maze | Topic::Row(_), Side::Expected) => lines_with(text, text::WALLS),
        (topic, _) => {
            let mut lines = witness::marks(topic, side, text, &listing.lines, &[]).unwrap_or_default();
            lines.dedup();
            lines
        }
    }
}

/// Both mazes, for the turns on which the mouse and the cat were `due` in these rooms.
fn rooms(evidence: &Evidence, record: &Record, walls: &[Wall], due: &[Positions], steps: usize) -> Rooms {
    let room = |cell: Cell| -> Room { [cell.row, cell.column] };
    let plan = |size: i32, walls: &[Wall]| FloorPlan {
        size,
        walls: walls.iter().map(|wall| [room(wall.0), room(wall.1)]).collect(),
        mouse: Vec::new(),
        cat: Vec::new(),
    };
    let (mut expected, mut actual) =
        (plan(evidence.rules.size, walls), plan(evidence.model.size, &record.listing.walls));
    let mut mouse = None;
    for (seen, due) in record.observations.iter().zip(due) {
        // A turn has several steps where the program asked a question in it.
        let steps = steps.min(seen.lines + 1);
        mouse = seen.mouse.or(mouse.filter(|_| seen.key.is_none()));
        expected.mouse.resize(steps, Some(room(due.mouse)));
        expected.cat.resize(steps, due.cat.map(room));
        actual.mouse.resize(steps, mouse.map(room));
        actual.cat.resize(steps, seen.sight.cat.last().copied().map(room));
    }
    Rooms { expected, actual }
}

/// The program's walls, with any that break a rule replaced. A lawful list that `is_at_fault` is replaced whole.
fn lawful_maze(Evidence { rules, model, .. }: &Evidence, record: &Record, is_at_fault: bool) -> Maze {
    let (places, own): (Vec<Wall>, _) = (doorways(model.size).collect(), &record.listing.walls);
    let mut walls: Vec<Wall> = Vec::new();
    for &wall in own.iter().chain(places.iter().rev().skip(2)) {
        if places.contains(&wall.sorted()) && walls.iter().all(|other| other.sorted() != wall.sorted()) {
            walls.push(wall);
        }
    }
    if is_at_fault && walls.get(..rules.walls) == Some(own) {
        walls.reverse();
    }
    walls.truncate(rules.walls);
    Maze { size: model.size, walls }
}

/// Of the outcomes that the rules allow, the one most like what the program did, in all but the fault's topic.
fn nearest_outcome(
    maze: &Maze,
    before: Positions,
    direction: Direction,
    seen: &Observation,
    topic: Option<&Topic>,
) -> Outcome {
    let (cat, mouse) =
        (seen.sight.cat.last().copied(), seen.mouse.unwrap_or(maze.destination(before.mouse, direction)));
    let differences = |outcome: &Outcome| {
        let ends_alike = outcome.ending.is_some() == (seen.phase == Phase::Ended);
        (
            outcome.after.mouse != mouse,
            ends_alike && topic == Some(&Topic::Ending) && seen.phase != Phase::Failed,
            cat.is_some() && (outcome.after.cat == cat) == (topic == Some(&Topic::Hunter)),
            !ends_alike,
            outcome.after.cat == before.cat,
        )
    };
    maze.outcomes(before, direction).into_iter().min_by_key(differences).expect("every turn has an outcome")
}
