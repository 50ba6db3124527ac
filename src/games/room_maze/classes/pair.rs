//! The checks of `RoomPair`.

use super::bench::{Command, Output};
use super::defect::{Checked, Symptom, fault};
use super::pool::{Pool, quoted};
use super::{Check, Rig};
use crate::games::room_maze::reader::wall_list::is_adjacent;
use crate::reference::grid::Terrain;
use crate::reference::room_maze::{Wall, doorways, text};
use std::collections::BTreeMap;

pub const CHECKS: &[Check] = &[holds_its_rooms, matching, pick];

/// Enough to meet a fault that shows in one pick of 25, with a chance of missing it of one in 200,000.
const PICKS: usize = 300;

/// Some pairs of adjacent rooms that the pool has, which lie close together and so share rooms.
fn known_walls(pool: &Pool) -> Checked<Vec<Wall>> {
    let is_known = |wall: &Wall| pool.rooms.contains_key(&wall.0) && pool.rooms.contains_key(&wall.1);
    let walls: Vec<Wall> = doorways(pool.grid.size).filter(is_known).take(6).collect();
    if walls.is_empty() {
        return fault(Symptom::BadPick, "Room gives no two adjacent rooms to test it with");
    }
    Ok(walls)
}

fn read_wall(pool: &Pool, answer: &Output, call: &str) -> Checked<Wall> {
    match pool.rooms_in(&answer.printed)[..] {
        [.., one, other] => Ok(Wall(one, other)),
        [] if answer.printed.trim().is_empty() => fault(Symptom::Own, "print prints nothing"),
        [] => fault(Symptom::Unclear, format!("it cannot read two rooms in {}", quoted(&answer.printed))),
        [_] => fault(
            Symptom::BadPick,
            format!("{call} gives {}, which is not two rooms", quoted(&answer.printed)),
        ),
    }
}

fn holds_its_rooms(rig: &Rig) -> Checked {
    let mut pool = Pool::gather(rig)?;
    let walls = known_walls(&pool)?;
    let commands: Vec<Command> =
        walls.iter().map(|wall| Command::Pair(pool.rooms[&wall.0], pool.rooms[&wall.1])).collect();
    let answers = pool.bench.ask_all(&commands)?;
    pool.learn(&answers);
    for (wall, answer) in walls.into_iter().zip(answers) {
        let call = format!("RoomPair({}, {})", text::room(wall.0), text::room(wall.1));
        if pool.rooms_in(&answer.printed).len() == 1 || read_wall(&pool, &answer, &call)?.sorted() != wall {
            return fault(Symptom::Own, format!("{call} prints as {}", quoted(&answer.printed)));
        }
    }
    Ok(())
}

fn pick(rig: &Rig) -> Checked {
    let mut pool = Pool::gather(rig)?;
    let mut answers = pool.bench.sample(Command::PairPick, PICKS)?;
    answers.sort_by(|one, other| one.printed.cmp(&other.printed));
    answers.dedup_by(|one, other| one.printed == other.printed);
    pool.learn(&answers);
    for answer in &answers {
        let wall = read_wall(&pool, answer, "pick")?;
        if !is_adjacent(wall) || !pool.grid.contains(wall.0) || !pool.grid.contains(wall.1) {
            return fault(
                Symptom::BadPick,
                format!(
                    "pick gives {}, which are not two adjacent rooms of the maze",
                    quoted(&answer.printed)
                ),
            );
        }
    }
    if answers.len() == 1 {
        return rig.unvaried(format!("pick always gives {}", quoted(&answers[0].printed)));
    }
    Ok(())
}

fn matching(rig: &Rig) -> Checked {
    let mut pool = Pool::gather(rig)?;
    let walls: Vec<Wall> =
        known_walls(&pool)?.into_iter().flat_map(|wall| [wall, Wall(wall.1, wall.0)]).collect();
    let cases: Vec<(Wall, Wall)> =
        walls.iter().flat_map(|&one| walls.iter().map(move |&other| (one, other))).collect();
    // Another object for the same room, where there is one, shows a comparison by identity.
    let twin = |room| {
        pool.picks
            .iter()
            .find(|pick| pool.room(&pick.printed) == Some(room))
            .map_or(pool.rooms[&room], |pick| pick.handle)
    };
    let twins: BTreeMap<_, _> = walls.iter().map(|wall| (wall.0, twin(wall.0))).collect();
    let command = |(one, other): &(Wall, Wall)| {
        Command::PairMatch([pool.rooms[&one.0], pool.rooms[&one.1], twins[&other.0], twins[&other.1]])
    };
    let commands: Vec<Command> = cases.iter().map(command).collect();
    for ((one, other), answer) in cases.into_iter().zip(pool.bench.ask_all(&commands)?) {
        if answer.returned != (one.sorted() == other.sorted()) {
            return fault(
                Symptom::BadMatch,
                format!(
                    "matchPair of {} and {} returns {}",
                    text::wall(one),
                    text::wall(other),
                    answer.returned
                ),
            );
        }
    }
    Ok(())
}
