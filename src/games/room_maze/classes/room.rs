//! The checks of `Room`.

use super::bench::{Command, Handle};
use super::defect::{Checked, Stop, Symptom, fault};
use super::pool::{Pool, quoted};
use super::{Check, Rig, next_move};
use crate::model::program::Program;
use crate::reference::grid::{Cell, Direction};
use crate::reference::room_maze::{START, rooms, text};
use std::collections::BTreeSet;

pub const CHECKS: &[Check] = &[corners, pick, matching, pick_adjacent, next_move::check];

/// From each room. A way that is picked one time in four is missed in this many once in a thousand times.
const ADJACENT_PICKS: usize = 24;

fn corners(rig: &Rig) -> Checked {
    let mut pool = Pool::gather(rig)?;
    let (start, cheese) = (pool.bench.ask(Command::Start)?, pool.bench.ask(Command::Cheese)?);
    if pool.room(&start.printed) != Some(START) {
        return fault(
            Symptom::BadStart,
            format!("makeStartRoom gives {}, not a1", pool.name(&start.printed)),
        );
    }
    if pool.room(&cheese.printed) != Some(pool.grid.cheese()) {
        return fault(
            Symptom::Own,
            format!(
                "makeCheeseRoom gives {}, not {}",
                pool.name(&cheese.printed),
                text::room(pool.grid.cheese())
            ),
        );
    }
    let placeholder = pool.bench.ask(Command::New)?;
    match pool.inside(&placeholder.printed) {
        Some(room) => {
            fault(Symptom::Own, format!("Room() makes the room {}, not a placeholder", text::room(room)))
        }
        None => Ok(()),
    }
}

fn pick(rig: &Rig) -> Checked {
    let pool = Pool::gather(rig)?;
    if let Some(stray) = pool.picks.iter().find(|pick| pool.inside(&pick.printed).is_none()) {
        return fault(
            Symptom::BadPick,
            format!("pick gives {}, which is outside the maze", quoted(&stray.printed)),
        );
    }
    let picked: Vec<Cell> = pool.picks.iter().filter_map(|pick| pool.room(&pick.printed)).collect();
    let is_missed = |room: &Cell| !picked.contains(room) && ![START, pool.grid.cheese()].contains(room);
    match rooms(pool.grid.size).find(is_missed) {
        Some(_) if picked.iter().all(|room| *room == picked[0]) => {
            rig.unvaried(format!("pick always gives {}", text::room(picked[0])))
        }
        // Without the grader's clock, one that seeds itself each time gives too few rooms to tell.
        Some(_) if pool.bench.is_paced && !rig.driver.takes_seed() => Ok(()),
        Some(room) => {
            fault(Symptom::Own, format!("pick never gave {} in {} tries", text::room(room), picked.len()))
        }
        None => Ok(()),
    }
}

fn matching(rig: &Rig) -> Checked {
    let mut pool = Pool::gather(rig)?;
    let placeholders = pool.bench.ask_all(&[Command::New; 2])?;
    let picks = pool.picks.iter().take(40).filter_map(|pick| Some((pool.room(&pick.printed)?, pick.handle)));
    let mut ones: Vec<(String, Handle)> = picks.map(|(room, handle)| (text::room(room), handle)).collect();
    let mut others: Vec<(String, Handle)> =
        pool.rooms.iter().map(|(&room, &handle)| (text::room(room), handle)).collect();
    ones.truncate(300 / others.len().max(1) + 4);
    ones.push(("a placeholder".to_owned(), placeholders[0].handle));
    others.push(("a placeholder".to_owned(), placeholders[1].handle));
    let pairs: Vec<_> = ones.iter().flat_map(|one| others.iter().map(move |other| (one, other))).collect();
    let commands: Vec<Command> = pairs.iter().map(|(one, other)| Command::Match(one.1, other.1)).collect();
    for (((one, _), (other, _)), answer) in pairs.into_iter().zip(pool.bench.ask_all(&commands)?) {
        if answer.returned != (one == other) {
            return fault(
                Symptom::BadMatch,
                format!("matchRoom of {one} and {other} returns {}", answer.returned),
            );
        }
    }
    Ok(())
}

fn pick_adjacent(rig: &Rig) -> Checked {
    let mut pool = Pool::gather(rig)?;
    let mut ways = BTreeSet::new();
    for (room, handle) in pool.rooms.clone() {
        let mut answers =
            pool.bench.sample(Command::Adjacent(handle), ADJACENT_PICKS).map_err(Stop::in_a_pick)?;
        answers.sort_by(|one, other| one.printed.cmp(&other.printed));
        answers.dedup_by(|one, other| one.printed == other.printed);
        for answer in answers {
            let Some(way) = pool.inside(&answer.printed).and_then(|next| room.direction_to(next)) else {
                let what = format!(
                    "pickAdjacent on {} gives {}, which is no room next to it",
                    text::room(room),
                    pool.name(&answer.printed)
                );
                return fault(Symptom::BadPick, what);
            };
            ways.insert((room, way));
        }
    }
    if ways.len() == pool.rooms.len() && pool.rooms.len() > 4 {
        return rig.unvaried("pickAdjacent always gives the same neighbour".to_owned());
    }
    // Two ways are enough to place every wall, but three of four is a slip such as `rand() % 3`.
    let is_untaken = |way: &Direction| ways.iter().all(|(_, taken)| taken != way);
    let untaken: Vec<Direction> = Direction::ALL.into_iter().filter(is_untaken).collect();
    if let [way] = untaken[..]
        && pool.rooms.contains_key(&next_move::HOME)
        && rig.driver.takes_seed()
    {
        let (from, to) = (text::room(next_move::HOME), text::room(next_move::HOME.step(way)));
        return fault(Symptom::Own, format!("pickAdjacent on {from} never gives {to}"));
    }
    Ok(())
}
