//! The checks on keys and walls.

use super::moves::{Clarity, Ground, Move, Moves};
use super::picture::Picture;
use super::tally::{SWAPPED, Tallies, Tally};
use crate::engine::verdict::{Fault, Ruling, Topic};
use crate::reference::food_maze::Rules;
use crate::reference::grid::Direction;
use std::collections::BTreeSet;

pub fn direction(rules: &Rules, moves: &Moves, meant: Direction) -> Ruling {
    let keys: Vec<Ruling> = rules.keys.of(meant).iter().map(|&key| check_key(moves, key)).collect();
    let faults: Vec<Fault> = keys.iter().flat_map(Ruling::faults).cloned().collect();
    if !faults.is_empty() {
        Ruling::of_parts(keys.len(), faults)
    } else {
        Ruling::of(None, keys.iter().all(|key| matches!(key, Ruling::Kept)))
    }
}

fn check_key(moves: &Moves, key: char) -> Ruling {
    let (mut course, mut step, mut survival) = (Tally::default(), Tally::default(), Tally::default());
    let has_worked = moves.of_key(key).any(|one| one.went(one.meant));
    for one in moves.of_key(key).filter(|one| !matches!(one.towards(one.meant), Some(Ground::Wall) | None)) {
        let (name, from) = (one.meant.name(), one.after.from);
        let is_empty = one.towards(one.meant) == Some(Ground::Empty);
        if one.went(one.meant) && leaves_a_copy(one) {
            course.breach(
                one.clarity,
                one.fault(Topic::Row(from.row), format!("`{key}` left a copy of the player behind.")),
            );
        } else if one.went(one.meant) {
            course.keep();
            if is_empty {
                step.keep();
            }
        } else if one.has_moved() && one.goes_on() {
            course.breach(one.clarity, strayed(one));
        } else if is_empty && one.goes_on() {
            let what = match one.after.to {
                None => format!("After `{key}` the player was no longer drawn."),
                Some(_) if has_worked => format!(
                    "`{key}` did not move the player {name} from row {}, column {}, though no wall is there.",
                    from.row, from.column
                ),
                Some(_) => format!("`{key}` does not move the player {name}."),
            };
            step.breach(one.clarity, one.fault(Topic::Key, what));
        }
        if is_empty && one.goes_on() {
            survival.keep();
        } else if is_empty && (one.has_failed() || moves.can_walk()) {
            survival.breach(one.clarity, one.stop());
        }
    }
    // A key that sometimes works and sometimes ends the game has met a faulty check for the target.
    let fatal = survival.fault().filter(|_| !survival.was_kept());
    let refusal = step.fault().filter(|_| !checks_the_wrong_cell(moves, key));
    Ruling::of(course.fault().or(refusal).or(fatal), course.was_kept())
}

fn leaves_a_copy(one: &Move) -> bool {
    let player = one.record.reader.style.player;
    let shown =
        |picture: &Picture| [one.after.from, one.after.from.step(one.meant)].map(|cell| picture.at(cell));
    one.goes_on() && one.after.page.picture().is_some_and(|picture| shown(picture) == [player; 2])
}

fn strayed(one: &Move) -> Fault {
    let (key, name, from) = (one.key, one.meant.name(), one.after.from);
    let to = one.after.to.unwrap_or(from);
    let (down, right) = (to.row - from.row, to.column - from.column);
    let went = match from.direction_to(to) {
        Some(way) => return wrong_way(one, way),
        None => [(down, "down", "up"), (right, "right", "left")]
            .into_iter()
            .filter(|&(cells, ..)| cells != 0)
            .map(|(cells, on, back)| format!("{} {}", cells.abs(), if cells > 0 { on } else { back }))
            .collect::<Vec<_>>()
            .join(" and "),
    };
    one.fault(Topic::Key, format!("`{key}` should move the player one cell {name}, but moved it {went}."))
}

fn wrong_way(one: &Move, way: Direction) -> Fault {
    let message =
        format!("`{}` should move the player {}, but moved it {}.", one.key, one.meant.name(), way.name());
    one.fault(Topic::Key, message).hinted((way == one.meant.transposed()).then_some(SWAPPED))
}

/// A key that goes its way, but into walls and not into every empty cell, has one mistake: in its wall check.
fn checks_the_wrong_cell(moves: &Moves, key: char) -> bool {
    let steps = || moves.of_key(key).filter(|one| one.has_moved() && one.clarity == Clarity::Clear);
    steps().all(|one| one.went(one.meant))
        && steps().any(|one| one.towards(one.meant) == Some(Ground::Empty))
        && steps().any(|one| one.towards(one.meant) == Some(Ground::Wall))
}

pub fn walls(moves: &Moves) -> Ruling {
    let misled: BTreeSet<char> = moves
        .all
        .iter()
        .map(|one| one.key)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .filter(|&key| checks_the_wrong_cell(moves, key))
        .collect();
    let (mut bumps, mut entries) = (Tallies::default(), Tallies::default());
    let mut ways_stopped = BTreeSet::new();
    let walls_are_to_blame = moves.only_bumps_end_early();
    for one in &moves.all {
        let (clarity, way) = (moves.clarity_beyond_key(one), one.way.name());
        let thing = match one.ahead() {
            Some(Ground::Wall) => {
                if one.was_refused() && moves.keys.is_usable(one.key) {
                    bumps.of(one).keep();
                    ways_stopped.insert(one.way);
                } else if one.has_failed() || (walls_are_to_blame && one.is_fatal_bump()) {
                    bumps.of(one).breach(clarity, one.stop());
                } else if one.has_moved() {
                    let clarity = if misled.contains(&one.key) { one.clarity } else { clarity };
                    let what = if one.went(one.way) { "entered a wall" } else { "was not stopped by a wall" };
                    bumps.of(one).breach(
                        clarity,
                        one.fault(Topic::Player, format!("Moving {way}, the player {what}.")),
                    );
                }
                continue;
            }
            Some(Ground::Food) => "a cell with food",
            Some(Ground::Eaten) => "a cell whose food was eaten",
            Some(Ground::Target) => "the target",
            Some(Ground::Empty) | None => continue,
        };
        if one.was_refused() {
            let message = format!("Moving {way}, the player could not enter {thing}.");
            entries.of(one).breach(clarity, one.fault(Topic::Player, message));
        } else {
            entries.of(one).keep();
        }
    }
    // The starter stops at a wall in one direction, so that alone shows nothing of the student's work.
    let was_kept = ways_stopped.len() > 1 && entries.was_kept();
    Ruling::of(bumps.fault().or(entries.fault()), was_kept)
}
