//! `moves` and `walls`.

use super::scoring::paid;
use super::{compass, place};
use crate::engine::verdict::{Fault, Ruling, Topic};
use crate::games::mouse_race::evidence::{Evidence, Move, Went, first};
use crate::games::mouse_race::observation::Purpose;
use crate::model::program::Phase;
use crate::reference::grid::{Cell, Direction, Terrain};

pub fn moves(evidence: &Evidence) -> Ruling {
    let (keys, maze) = (&evidence.race.rules.keys, &evidence.race.maze);
    if evidence.is_reciting {
        let recited = evidence.moves.iter().filter(|made| made.record.purpose == Purpose::OneKey);
        let astray = recited
            .filter(|made| keys.direction(made.key()).is_some_and(|way| is_astray(evidence, made, way)));
        let why = "The mouse takes the same walk whatever keys are typed.";
        return Ruling::of(first(astray, |made| made.fault(Topic::Key, why)), false);
    }
    let can_walk = Direction::ALL.into_iter().any(|way| evidence.direction_of(keys.of(way)) == Some(way));
    let rulings = Direction::ALL.map(|named| judge_key(evidence, named, can_walk));
    let mut faults: Vec<Fault> = rulings.iter().flat_map(Ruling::faults).cloned().collect();
    let untried =
        || Direction::ALL.into_iter().filter(|&way| matches!(rulings[way as usize], Ruling::Untried(_)));
    if faults.is_empty() {
        // With no fault of a key to blame, a key that the maze never needs is as good as the others.
        let is_needed =
            |way| maze.routes(maze.start).keys().any(|&cell| cell != maze.cheese && maze.allows(cell, way));
        return Ruling::of(None, untried().count() < 4 && !untried().any(is_needed));
    }
    let share = (4 - faults.len() - untried().count()) as f64 / 4.0;
    let unseen: Vec<String> = untried().map(|way| format!("`{}`", keys.of(way))).collect();
    if !unseen.is_empty() {
        let why = format!("That left no way to see {} move the mouse.", unseen.join(" or "));
        faults.push(Fault::untried(why));
    }
    Ruling::Broken(share, faults)
}

/// A key that ends the program is at fault only where it `can_walk` by others.
fn judge_key(evidence: &Evidence, named: Direction, can_walk: bool) -> Ruling {
    let key = evidence.race.rules.keys.of(named);
    let steady = evidence.direction_of(key);
    // A maze that is drawn on its side turns the keys with it, and that is one mistake.
    let way = Some(named.transposed())
        .filter(|&way| is_transposed(evidence) && steady == Some(way))
        .unwrap_or(named);
    let presses = || evidence.moves.iter().filter(|made| made.key() == key && made.before.is_sure);
    let is_wrong = |made: &&Move| match made.went {
        went if steady == Some(way) => went == Went::Erratic,
        Went::Caught | Went::Unclear => false,
        _ => made.after.is_sure && made.after.phase == Phase::Waiting && is_astray(evidence, made, way),
    };
    let wrong = first(presses().filter(is_wrong), |made| {
        let (from, to) = (made.before.mouse, made.after.mouse);
        let should = match evidence.race.maze.allows(from, way) {
            true => format!("move the mouse {} from {}, but it", compass(way), place(from)),
            false => format!("bump into the wall {} of {}, but the mouse", compass(way), place(from)),
        };
        let did = match from.direction_to(to) {
            _ if to == from => "stayed where it was".to_owned(),
            Some(other) => format!("went {}", compass(other)),
            None => format!("went to {}", place(to)),
        };
        made.fault(Topic::Key, format!("`{key}` should {should} {did}.")).hinted(hint(evidence, named))
    });
    let may_be_caught =
        |made: &Move| made.after.phase == Phase::Ended && made.before.has_cat_near(made.after);
    let stops = presses().filter(|made| {
        made.after.phase != Phase::Waiting && made.went == Went::Erratic && !may_be_caught(made)
    });
    let stop =
        first(stops, |made| made.stop(&format!("After `{key}`"))).filter(|_| can_walk || wrong.is_some());
    Ruling::of(Fault::first(stop.into_iter().chain(wrong)), steady == Some(way))
}

/// Whether the move ended elsewhere than the reference's would, going that way.
fn is_astray(evidence: &Evidence, made: &Move, way: Direction) -> bool {
    let (from, ahead) = (made.before.mouse, made.before.mouse.step(way));
    let may_stay = evidence.is_disputed(ahead) || made.before.cat == Some(ahead);
    let is_due = [ahead, evidence.due(from, way).0.mouse].contains(&made.after.mouse);
    !(is_due || (may_stay && made.after.mouse == from))
}

fn hint(evidence: &Evidence, named: Direction) -> Option<&'static str> {
    let rules = &evidence.race.rules;
    let (key, goes) = (rules.keys.of(named), |way| evidence.direction_of(rules.keys.of(way)));
    // As when one `case` runs on into the next.
    let costs: Vec<i64> = evidence
        .moves
        .iter()
        .filter(|made| made.key() == key)
        .filter_map(|made| paid(evidence, made))
        .collect();
    let costs_two_moves =
        costs.iter().min().is_some_and(|&least| least > rules.move_cost.max(rules.bump_cost()));
    if goes(named) == Some(named.transposed()) && goes(named.transposed()) == Some(named) {
        Some("Rows and columns are swapped: north and south change the row, west and east the column.")
    } else if goes(named) == Some(named.opposite()) && matches!(named, Direction::Up | Direction::Down) {
        Some("Row 0 is at the top, so north is one row less and south one row more.")
    } else if evidence.wayward_keys.contains(key) && costs_two_moves {
        Some("This key makes two moves. In a `switch`, end each case with `break`.")
    } else {
        swapped_indexes_hint(evidence)
    }
}

/// For a program that draws its maze rightly, and moves as if the maze lay on its side.
fn swapped_indexes_hint(evidence: &Evidence) -> Option<&'static str> {
    let (maze, keys) = (&evidence.race.maze, &evidence.race.rules.keys);
    let (mut was_refused, mut entered_wall) = (false, false);
    for made in evidence.moves.iter().filter(|made| made.before.is_sure && made.after.is_sure) {
        let Some(way) = keys.direction(made.key()) else { continue };
        let (from, target) = (made.before.mouse, made.before.mouse.step(way));
        let seems_open = maze.is_open(target.transposed());
        if made.after.mouse != if seems_open { target } else { from } {
            return None;
        }
        was_refused |= !seems_open && maze.is_open(target);
        entered_wall |= seems_open && !maze.is_open(target);
    }
    (was_refused && entered_wall).then_some(
        "Rows and columns are swapped where the program looks for a wall: the row is the first index.",
    )
}

pub fn is_transposed(evidence: &Evidence) -> bool {
    let (drawn, wanted) = (&evidence.race.maze, &evidence.edition.race.maze);
    let mut turned: Vec<Cell> = wanted.open_cells().map(Cell::transposed).collect();
    turned.sort();
    drawn.open != wanted.open && drawn.open_cells().eq(turned)
}

pub fn walls(evidence: &Evidence) -> Ruling {
    let fault = first(evidence.all(Went::ThroughWall), |made| {
        let (key, to) = (made.key(), place(made.after.mouse));
        let why = match evidence.race.maze.is_open(made.after.mouse) {
            true => format!("A wall should have stopped `{key}`, but the mouse went to {to}."),
            false => format!("`{key}` took the mouse into the wall at {to}."),
        };
        made.fault(Topic::Player, why).hinted(swapped_indexes_hint(evidence))
    });
    let stopped_at_a_wall =
        evidence.all(Went::Stopped).any(|made| evidence.edition.lines.bump.occurs_in(made.words()));
    Ruling::of(fault, evidence.has(Went::Step) && (evidence.has(Went::Bump) || stopped_at_a_wall))
}
