//! `moves` and `walls`.

use super::scoring::paid;
use super::{compass, finding, place};
use crate::finding::{Finding, Loss};
use crate::games::board::{shortest, stopped};
use crate::games::mouse_race::evidence::{Evidence, Kind, Move};
use crate::games::mouse_race::frame::{Phase, Purpose};
use crate::reference::grid::{Cell, Direction, Terrain};
use crate::reference::mouse_race::Race;

pub fn moves(evidence: &Evidence) -> Option<Finding> {
    if evidence.is_reciting {
        let keys = &evidence.game.race.rules.keys;
        let recited = evidence.moves.iter().filter(|made| made.record.purpose == Purpose::OneKey);
        let astray = recited
            .filter(|made| keys.direction(made.key()).is_some_and(|way| is_astray(evidence, made, way)));
        let why = "The mouse takes the same walk whatever keys are typed.";
        return finding("moves", false, evidence.loss(astray, |made| shown(evidence, Loss::new(why), made)));
    }
    let verdicts = Direction::ALL.map(|direction| judge_key(evidence, direction));
    let has_worked = verdicts.iter().any(|verdict| matches!(verdict, Verdict::Works));
    let mut losses = Vec::new();
    let mut untried = Vec::new();
    for (direction, verdict) in Direction::ALL.into_iter().zip(verdicts) {
        match verdict {
            Verdict::Works => {}
            Verdict::Wrong(loss) => losses.push(loss),
            Verdict::Stops(loss) if has_worked => losses.push(loss),
            Verdict::Stops(_) | Verdict::Untried => untried.push(direction),
        }
    }
    // With no fault of a key to blame, a key that the maze never needs is as good as the others.
    let is_needed = |way: &Direction| {
        evidence
            .maze
            .routes(evidence.maze.start)
            .keys()
            .any(|&cell| cell != evidence.maze.cheese && evidence.maze.allows(cell, *way))
    };
    if losses.is_empty() && (!has_worked || untried.iter().any(is_needed)) {
        return None;
    }
    let earned = 4 - losses.len() - if losses.is_empty() { 0 } else { untried.len() };
    if earned < 4 && !untried.is_empty() {
        let keys: Vec<String> =
            untried.iter().map(|&way| format!("`{}`", evidence.game.race.rules.keys.of(way))).collect();
        losses.push(Loss::new(format!("That left no way to see {} move the mouse.", keys.join(" or "))));
    }
    Some(Finding::share("moves", earned as f64 / 4.0, losses))
}

enum Verdict {
    Works,
    Wrong(Loss),
    /// It never moved the mouse, and ended the program.
    Stops(Loss),
    Untried,
}

fn judge_key(evidence: &Evidence, named: Direction) -> Verdict {
    let key = evidence.game.race.rules.keys.of(named);
    let steady = evidence.habits.steady(key);
    // A maze that is drawn on its side turns the keys with it, and that is one mistake.
    let way = if is_transposed(evidence) && steady == Some(across(named)) { across(named) } else { named };
    let presses = || evidence.moves.iter().filter(|made| made.key() == key && made.before.is_sure);
    let is_wrong = |made: &&Move| match made.kind {
        Kind::Erratic if steady == Some(way) => true,
        _ if steady == Some(way) => false,
        Kind::Caught | Kind::Unclear => false,
        _ => made.after.is_sure && made.after.phase == Phase::Playing && is_astray(evidence, made, way),
    };
    let tell = |made: &Move| {
        let (from, to) = (made.before.mouse, made.after.mouse);
        let did = match from.direction_to(to) {
            _ if to == from => "it stayed where it was".to_owned(),
            Some(other) => format!("it went {}", compass(other)),
            None => format!("it went to {}", place(to)),
        };
        let why = format!("`{key}` should move the mouse {} from {}, but {did}.", compass(way), place(from));
        shown(evidence, Loss::new(why).hinted(hint(evidence, named)), made)
    };
    let wrong = evidence.loss(presses().filter(is_wrong), tell);
    if steady == Some(way) {
        return wrong.map_or(Verdict::Works, Verdict::Wrong);
    }
    let stops = presses().filter(|made| made.after.phase != Phase::Playing && made.kind == Kind::Erratic);
    let stop = evidence.loss(stops, |made| stopped(made.turn(), &format!("After `{key}`")));
    match wrong {
        Some(wrong) => {
            Verdict::Wrong(shortest(stop.into_iter().chain([wrong])).expect("one of them is there"))
        }
        None => stop.map_or(Verdict::Untried, Verdict::Stops),
    }
}

/// Whether the move ended elsewhere than a step that way, or a bump, would.
fn is_astray(evidence: &Evidence, made: &Move, way: Direction) -> bool {
    let (from, target) = (made.before.mouse, made.before.mouse.step(way));
    let is_disputed = evidence.maze.is_open(target) != evidence.game.race.maze.is_open(target);
    let may_stay = !evidence.maze.allows(from, way) || is_disputed || made.before.cat == Some(target);
    made.after.mouse != target && !(may_stay && made.after.mouse == from)
}

/// Shows the reference going the way that the rules name.
fn shown(evidence: &Evidence, loss: Loss, made: &Move) -> Loss {
    let race = Race { maze: evidence.maze.clone(), ..evidence.game.race.clone() };
    evidence.shown_beside(&race, |_| None, loss, made.record, made.index)
}

fn hint(evidence: &Evidence, named: Direction) -> Option<&'static str> {
    let goes = |direction| evidence.habits.steady(evidence.game.race.rules.keys.of(direction));
    let is_vertical = matches!(named, Direction::Up | Direction::Down);
    if goes(named) == Some(across(named)) && goes(across(named)) == Some(named) {
        Some("Rows and columns are swapped: north and south change the row, west and east the column.")
    } else if goes(named) == Some(named.opposite()) && is_vertical {
        Some("Row 0 is at the top, so north is one row less and south one row more.")
    } else if evidence.wayward_keys.contains(evidence.game.race.rules.keys.of(named))
        && costs_two_moves(evidence, named)
    {
        Some("This key makes two moves. In a `switch`, end each case with `break`.")
    } else {
        swapped_indexes_hint(evidence)
    }
}

/// For a program that draws its maze rightly, and moves as if the maze lay on its side.
fn swapped_indexes_hint(evidence: &Evidence) -> Option<&'static str> {
    let (maze, keys) = (evidence.maze, &evidence.game.race.rules.keys);
    let (mut was_refused, mut entered_wall) = (false, false);
    for made in evidence.moves.iter().filter(|made| made.before.is_sure && made.after.is_sure) {
        let Some(way) = keys.direction(made.key()) else { continue };
        let (from, target) = (made.before.mouse, made.before.mouse.step(way));
        let seems_open = maze.is_open(Cell::new(target.column, target.row));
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

/// Whether the key's every press costs two moves, as when one `case` runs on into the next.
fn costs_two_moves(evidence: &Evidence, named: Direction) -> bool {
    let rules = &evidence.game.race.rules;
    let presses = evidence.moves.iter().filter(|made| made.key() == rules.keys.of(named));
    let mut costs = presses.filter_map(|made| paid(evidence, made)).peekable();
    costs.peek().is_some() && costs.all(|cost| cost > rules.move_cost && cost > rules.bump_cost())
}

/// The direction that this one becomes when rows and columns change places.
fn across(direction: Direction) -> Direction {
    [Direction::Left, Direction::Right, Direction::Up, Direction::Down][direction as usize]
}

pub fn is_transposed(evidence: &Evidence) -> bool {
    let (drawn, wanted) = (evidence.maze, &evidence.game.race.maze);
    let mut turned: Vec<Cell> = wanted.open_cells().map(|cell| Cell::new(cell.column, cell.row)).collect();
    turned.sort();
    drawn.open != wanted.open && drawn.open_cells().eq(turned)
}

pub fn walls(evidence: &Evidence) -> Option<Finding> {
    let loss = evidence.loss(evidence.all(Kind::ThroughWall), |made| {
        let (key, to) = (made.key(), place(made.after.mouse));
        Loss::new(match evidence.maze.is_open(made.after.mouse) {
            true => format!("A wall should have stopped `{key}`, but the mouse went to {to}."),
            false => format!("`{key}` took the mouse into the wall at {to}."),
        })
        .hinted(swapped_indexes_hint(evidence))
    });
    let stopped_at_a_wall =
        evidence.all(Kind::Stopped).any(|made| evidence.game.lines.bump.occurs_in(made.words()));
    finding("walls", evidence.has(Kind::Step) && (evidence.has(Kind::Bump) || stopped_at_a_wall), loss)
}
