//! The checks of `Room`.

use super::bench::{Answer, Bench, Checked, Command, Handle, Stop, Symptom, fault};
use super::pool::{Pool, quoted};
use super::{Check, Rig};
use crate::games::room_maze::reader::keys::{self, KeySet};
use crate::reference::grid::Cell;
use crate::reference::grid::Direction::{Down, Left, Right, Up};
use crate::reference::room_maze::{START, rooms, text};
use std::collections::BTreeSet;

pub const CHECKS: &[Check] = &[corners, pick, matching, pick_adjacent, next_move];

/// A way that is picked one time in four is missed in this many less than once in a hundred million times.
const ADJACENT_PICKS: usize = 64;

fn corners(rig: &Rig) -> Checked {
    let mut pool = Pool::gather(rig)?;
    let (start, cheese) = (pool.bench.ask(Command::Start)?, pool.bench.ask(Command::Cheese)?);
    if pool.room(&start.printed) != Some(START) {
        return fault(Symptom::BadStart, format!("makeStartRoom gives {}, not a1", quoted(&start.printed)));
    }
    if pool.room(&cheese.printed) != Some(pool.grid.cheese()) {
        return fault(
            Symptom::Own,
            format!(
                "makeCheeseRoom gives {}, not {}",
                quoted(&cheese.printed),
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
    // One that seeds itself from the clock gives the same room many times in a row, and so too few to cover the grid.
    let changes = picked.windows(2).filter(|pair| pair[0] != pair[1]).count();
    let is_missed = |room: &Cell| !picked.contains(room) && ![START, pool.grid.cheese()].contains(room);
    match rooms(pool.grid.size).find(is_missed) {
        Some(_) if changes == 0 => rig.unvaried(format!("pick always gives {}", text::room(picked[0]))),
        Some(room) if changes > picked.len() / 4 => {
            fault(Symptom::BadPick, format!("pick never gave {} in {} tries", text::room(room), picked.len()))
        }
        _ => Ok(()),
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
        let mut answers = pool.bench.ask_all(&[Command::Adjacent(handle); ADJACENT_PICKS])?;
        answers.sort_by(|one, other| one.printed.cmp(&other.printed));
        answers.dedup_by(|one, other| one.printed == other.printed);
        for answer in answers {
            let Some(way) = pool.inside(&answer.printed).and_then(|next| room.direction_to(next)) else {
                let what = format!(
                    "pickAdjacent on {} gives {}, which is no room next to it",
                    text::room(room),
                    quoted(&answer.printed)
                );
                return fault(Symptom::BadPick, what);
            };
            ways.insert((room, way));
        }
    }
    let directions: BTreeSet<_> = ways.iter().map(|(_, way)| way).collect();
    // Steps that vary only from room to room may come from seeding by the clock, if they go every way.
    if ways.len() == pool.rooms.len() && pool.rooms.len() > 4 && directions.len() < 4 {
        return rig.unvaried("pickAdjacent always gives the same neighbour".to_owned());
    }
    Ok(())
}

fn next_move(rig: &Rig) -> Checked {
    let pool = Pool::gather(rig)?;
    let mut bench = rig.bench()?;
    let start = bench.ask(Command::Start)?.handle;
    bench.send(&[Command::Next(start)])?;
    if bench.answer(Command::Next(start))?.is_some() {
        return fault(Symptom::Own, "nextMove does not read a move");
    }
    let prompt = bench.pending.clone();
    let mut furthest: Option<(usize, String)> = None;
    let mut hangs = 0;
    for keys in keys::candidates(&prompt) {
        let mut bench = rig.bench()?;
        let Some((right, what)) = walk_a_square(&mut bench, &pool, &keys)? else {
            return quitting(rig, &prompt, &keys);
        };
        if furthest.as_ref().is_none_or(|(most, _)| right > *most) {
            furthest = Some((right, what));
        }
        hangs += usize::from(bench.has_hung());
        if hangs > 1 {
            break;
        }
    }
    match furthest {
        Some((right, what)) if right > 0 || keys::offers_moves(&prompt) => fault(Symptom::Own, what),
        _ => fault(Symptom::Unclear, "it could not find the keys that nextMove takes"),
    }
}

/// Goes down, right, up and left from the start. Unless all is well: how many steps were right, and what went wrong then.
fn walk_a_square(bench: &mut Bench, pool: &Pool, keys: &KeySet) -> Checked<Option<(usize, String)>> {
    let start = bench.ask(Command::Start)?;
    let (mut room, mut handle) = (pool.room(&start.printed).unwrap_or(START), start.handle);
    let mut is_transposed = false;
    for (step, (key, transposed)) in
        [(Down, Right), (Right, Down), (Up, Left), (Left, Up)].into_iter().enumerate()
    {
        let call =
            format!("nextMove on {} with the {} key `{}`", text::room(room), key.name(), keys[key as usize]);
        let answer = match press(bench, handle, &keys[key as usize]) {
            Ok(Some(answer)) => answer,
            Ok(None) => return Ok(Some((step, format!("{call} asks again")))),
            Err(Stop::Fault(fault)) => return Ok(Some((step, fault.what))),
            Err(error) => return Err(error),
        };
        let next = pool.room(&answer.printed);
        is_transposed |= step == 0 && next == Some(room.step(transposed));
        let wanted = room.step(if is_transposed { transposed } else { key });
        if next != Some(wanted) {
            return Ok(Some((
                step,
                format!("{call} gives {}, not {}", quoted(&answer.printed), text::room(wanted)),
            )));
        }
        (room, handle) = (wanted, answer.handle);
    }
    Ok(None)
}

fn quitting(rig: &Rig, prompt: &str, keys: &KeySet) -> Checked {
    let mut first_fault = None;
    for key in keys::quit_candidates(prompt, keys) {
        let mut bench = rig.bench()?;
        let made = bench.ask_all(&[Command::Start, Command::New])?;
        let outcome = press(&mut bench, made[0].handle, &key).and_then(|answer| match answer {
            Some(answer) if bench.ask(Command::Match(answer.handle, made[1].handle))?.returned => Ok(()),
            Some(answer) => fault(
                Symptom::Own,
                format!("nextMove on `{key}` gives {}, not the placeholder", quoted(&answer.printed)),
            ),
            None => fault(
                Symptom::Own,
                format!("nextMove asks again on `{key}` instead of returning the placeholder"),
            ),
        });
        match outcome {
            Err(Stop::Fault(_)) if !bench.has_hung() => drop(first_fault.get_or_insert(outcome)),
            _ => return outcome,
        }
    }
    first_fault.unwrap_or(Ok(()))
}

fn press(bench: &mut Bench, from: Handle, key: &str) -> Checked<Option<Answer>> {
    bench.send(&[Command::Next(from)])?;
    if let Some(answer) = bench.answer(Command::Next(from))? {
        return Ok(Some(answer));
    }
    bench.type_line(key)?;
    bench.answer(Command::Next(from))
}
