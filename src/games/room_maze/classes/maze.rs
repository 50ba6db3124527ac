//! The checks of `Maze`.

use super::bench::{Command, Output};
use super::defect::{Checked, Stop, Symptom, fault};
use super::pool::{Pool, flat, quoted};
use super::{Check, Rig};
use crate::common::text::count;
use crate::engine::dialogue::GAMES;
use crate::games::room_maze::reader::labels::names_cat;
use crate::games::room_maze::reader::page::Page;
use crate::games::room_maze::reader::wall_list::{Flaw, Joiner};
use crate::reference::grid::{Cell, Direction, Terrain};
use crate::reference::room_maze::{Maze, START, text};
use std::collections::{BTreeMap, BTreeSet};

pub const CHECKS: &[Check] = &[build, moving];

const FEW_MAZES: usize = 10;
const MAZES_WALKED: usize = 6;
const MOVES_PER_ROOM: usize = 4;

/// Reads the walls of each maze that was printed.
fn read_mazes(pool: &mut Pool, answers: &[Output], walls: usize) -> Checked<Vec<Maze>> {
    pool.learn(answers);
    let on_one_line: Vec<String> = answers.iter().map(|answer| flat(&answer.printed)).collect();
    let mut pages: Vec<Page> = answers.iter().map(|answer| pool.page(&answer.printed)).collect();
    // A room may take two lines.
    if pages[0].rooms().next().is_none() && pool.page(&on_one_line[0]).rooms().next().is_some() {
        pages = on_one_line.iter().map(|printed| pool.page(printed)).collect();
    }
    let Some(joiner) = Joiner::learn(&pages[..pages.len().min(8)]) else {
        let printed = &answers[0].printed;
        return match printed.contains(|letter: char| letter.is_ascii_digit()) || pages[0].has_drawing() {
            true => fault(Symptom::Unclear, format!("it cannot read a list of walls in {}", quoted(printed))),
            false => fault(Symptom::Own, "print prints no walls"),
        };
    };
    let read = |page| Maze {
        size: pool.grid.size,
        walls: joiner.list(page, walls).iter().map(|entry| entry.wall).collect(),
    };
    Ok(pages.iter().map(read).collect())
}

fn build(rig: &Rig) -> Checked {
    let mut pool = Pool::gather(rig)?;
    let mut answers = vec![pool.bench.ask(Command::Maze)?];
    // Where picks follow the clock, each maze takes seconds of it to build.
    let wanted = if pool.bench.is_paced { FEW_MAZES } else { GAMES };
    let in_one_run = pool.bench.sample(Command::Maze, wanted).and_then(|answers| {
        let mazes = read_mazes(&mut pool, &answers, rig.rules.walls)?;
        all_sound(&mazes, rig).and_then(|()| vary(&mazes, rig))
    });
    if !matches!(in_one_run, Err(Stop::Defect(_))) {
        return in_one_run;
    }
    // A game has one maze, so a fault counts only if it shows in the first of a run.
    while answers.len() < wanted {
        for _ in 0..FEW_MAZES {
            answers.push(rig.bench()?.ask(Command::Maze)?);
        }
        let latest = &answers[answers.len() - FEW_MAZES..];
        all_sound(&read_mazes(&mut pool, latest, rig.rules.walls)?, rig)?;
    }
    vary(&read_mazes(&mut pool, &answers, rig.rules.walls)?, rig)
}

fn all_sound(mazes: &[Maze], rig: &Rig) -> Checked {
    for maze in mazes {
        match Flaw::find(maze, rig.rules.walls) {
            Some(Flaw::Outside(wall) | Flaw::NotAdjacent(wall)) => {
                return fault(
                    Symptom::BadPick,
                    format!(
                        "build makes the wall {}, which is not between two adjacent rooms",
                        text::wall(wall)
                    ),
                );
            }
            Some(Flaw::Repeated(wall)) => {
                return fault(Symptom::BadMatch, format!("build makes the wall {} twice", text::wall(wall)));
            }
            // No function is named, since the constant, `build` and `print` could each be at fault.
            Some(Flaw::Count(walls)) => {
                return fault(
                    Symptom::Own,
                    format!("a new maze lists {} instead of {}", count(walls, "wall"), rig.rules.walls),
                );
            }
            None => {}
        }
    }
    Ok(())
}

fn vary(mazes: &[Maze], rig: &Rig) -> Checked {
    if mazes.iter().all(|maze| *maze == mazes[0]) {
        return rig.unvaried("build always makes the same walls".to_owned());
    }
    Ok(())
}

/// A move from one room to the next.
type RoomStep = (Cell, Cell);

/// What became of the moves that no wall was in the way of, in one maze.
#[derive(Default)]
struct Walk {
    made: BTreeSet<RoomStep>,
    refused: BTreeSet<RoomStep>,
}

fn moving(rig: &Rig) -> Checked {
    let mut walks = Vec::new();
    for _ in 0..MAZES_WALKED {
        let mut pool = Pool::gather(rig)?;
        let mut walk = Walk::default();
        match wander(&mut pool, rig, &mut walk) {
            // A maze may hold the cat, and end the program on a catch.
            Err(Stop::Defect(_)) if names_cat(&pool.bench.pending) => {}
            outcome => outcome?,
        }
        walks.push(walk);
    }
    let has_moved = walks.iter().any(|walk| !walk.made.is_empty());
    let is_by_cat = |walk: &&Walk| rig.rules.cat && could_be_a_cat(walk, &walks);
    match walks.iter().filter(|walk| !is_by_cat(walk)).find_map(|walk| walk.refused.first()) {
        Some(&(from, to)) => fault(
            // A move that is never made has shown nothing that works.
            if has_moved { Symptom::BadMatch } else { Symptom::Own },
            format!("move from {} to {} is refused, with no wall there", text::room(from), text::room(to)),
        ),
        None if !has_moved => fault(Symptom::BadPick, "the mouse could not be moved to any room"),
        None => Ok(()),
    }
}

/// A cat in the maze may bar its room: one room, or each in turn as it roams, but not the same in most mazes.
fn could_be_a_cat(walk: &Walk, all: &[Walk]) -> bool {
    let is_usual = |step| all.iter().filter(|other| other.refused.contains(step)).count() > all.len() / 2;
    let barred: BTreeSet<Cell> = walk.refused.iter().map(|&(_, to)| to).collect();
    let roams = all.iter().any(|other| !other.refused.is_disjoint(&other.made));
    (barred.len() == 1 || roams) && !walk.refused.iter().any(is_usual)
}

/// Wanders through a new maze, always taking the way tried least, and never onto the cheese.
fn wander(pool: &mut Pool, rig: &Rig, walk: &mut Walk) -> Checked {
    let opening = pool.bench.ask_all(&[Command::Maze, Command::Current])?;
    let maze = read_mazes(pool, &opening[..1], rig.rules.walls)?.remove(0);
    if pool.room(&opening[1].printed) != Some(START) {
        return fault(
            Symptom::BadStart,
            format!("after start, the mouse is in {}, not a1", pool.name(&opening[1].printed)),
        );
    }
    // Walls that are not all printed, or not as they are, have cost already.
    let are_walls_known =
        !matches!(Flaw::find(&maze, rig.rules.walls), Some(Flaw::NotAdjacent(_) | Flaw::Count(_)));
    let goal = pool.rooms.keys().next_back().copied();
    let mut tries: BTreeMap<(Cell, Direction), usize> = BTreeMap::new();
    let mut room = START;
    for _ in 0..MOVES_PER_ROOM * pool.rooms.len() {
        let ways = Direction::ALL
            .into_iter()
            .filter(|&way| pool.rooms.contains_key(&room.step(way)) && Some(room.step(way)) != goal);
        let Some(way) = ways.min_by_key(|&way| (tries.get(&(room, way)), maze.allows(room, way))) else {
            break;
        };
        *tries.entry((room, way)).or_default() += 1;
        let (to, is_open) = (room.step(way), maze.allows(room, way));
        let answers = pool.bench.ask_all(&[Command::Move(pool.rooms[&to]), Command::Current])?;
        let (returned, now) = (answers[0].returned, pool.room(&answers[1].printed));
        let call = format!("move from {} to {}", text::room(room), text::room(to));
        match (now == Some(to), now == Some(room)) {
            (true, _) if !is_open && are_walls_known => {
                return fault(Symptom::BadMatch, format!("{call} goes through a wall"));
            }
            (true, _) if returned => {
                walk.made.insert((room, to));
                room = to;
            }
            (_, true) if !returned && (!is_open || !are_walls_known) => {}
            _ if names_cat(&answers[0].chatter) => break,
            (_, true) if !returned => drop(walk.refused.insert((room, to))),
            _ => {
                return fault(
                    Symptom::Own,
                    format!(
                        "{call} returns {returned}, and leaves the mouse in {}",
                        pool.name(&answers[1].printed)
                    ),
                );
            }
        }
    }
    Ok(())
}
