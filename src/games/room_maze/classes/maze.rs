//! The checks of `Maze`.

use super::bench::{Answer, Checked, Command, Stop, Symptom, fault};
use super::pool::{Pool, quoted};
use super::{Check, Rig};
use crate::games::room_maze::play::survey::GAMES;
use crate::games::room_maze::reader::labels::names_cat;
use crate::games::room_maze::reader::page::Page;
use crate::games::room_maze::reader::wall_list::{Flaw, Joiner};
use crate::reference::grid::{Cell, Direction, Terrain};
use crate::reference::room_maze::{Maze, START, text};
use crate::text::count;
use std::collections::{BTreeMap, BTreeSet};

pub const CHECKS: &[Check] = &[build, moving];

const MAZES_WALKED: usize = 6;
const MOVES_PER_ROOM: usize = 4;

/// Reads the walls of each maze that was printed.
fn read_mazes(pool: &mut Pool, answers: &[Answer], walls: usize) -> Checked<Vec<Maze>> {
    pool.learn(answers);
    let pages: Vec<Page> = answers.iter().map(|answer| pool.page(&answer.printed)).collect();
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
    let mut answers = Vec::new();
    // In several lines, so that the clock moves on between them.
    for _ in 0..GAMES / 20 {
        answers.extend(pool.bench.ask_all(&[Command::Maze; 20])?);
    }
    let mazes = read_mazes(&mut pool, &answers, rig.rules.walls)?;
    // Walls that all mazes share pile up from one to the next, which a game never sees.
    let piles_up = mazes[0].walls.len() == rig.rules.walls && mazes[1].walls.len() == 2 * rig.rules.walls;
    for maze in &mazes[..if piles_up { 1 } else { mazes.len() }] {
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
            Some(Flaw::Count(walls)) => {
                return fault(
                    Symptom::Own,
                    format!("print lists {} instead of {}", count(walls, "wall"), rig.rules.walls),
                );
            }
            None => {}
        }
    }
    if mazes.iter().all(|maze| *maze == mazes[0]) {
        return rig.unvaried("build always makes the same walls".to_owned());
    }
    Ok(())
}

fn moving(rig: &Rig) -> Checked {
    let mut refusals: Vec<BTreeSet<(Cell, Cell)>> = Vec::new();
    let mut steps = 0;
    for _ in 0..MAZES_WALKED {
        let mut pool = Pool::gather(rig)?;
        let mut refused = BTreeSet::new();
        match walk(&mut pool, rig, &mut refused, &mut steps) {
            // A maze may hold the cat, and end the program on a catch.
            Err(Stop::Fault(_)) if names_cat(&pool.bench.pending) => {}
            outcome => outcome?,
        }
        refusals.push(refused);
    }
    // A cat in the maze may bar its one room, which is another in each maze.
    let is_by_cat = |refused: &BTreeSet<(Cell, Cell)>| {
        let is_everywhere =
            |step| refusals.iter().filter(|other| other.contains(step)).count() > MAZES_WALKED / 2;
        rig.rules.cat
            && refused.iter().map(|(_, to)| to).collect::<BTreeSet<_>>().len() == 1
            && !refused.iter().any(is_everywhere)
    };
    match refusals.iter().filter(|refused| !is_by_cat(refused)).find_map(BTreeSet::first) {
        Some(&(from, to)) => fault(
            Symptom::BadMatch,
            format!("move from {} to {} is refused, with no wall there", text::room(from), text::room(to)),
        ),
        None if steps == 0 => fault(Symptom::BadPick, "the mouse could not be moved to any room"),
        None => Ok(()),
    }
}

/// Wanders through a new maze, always taking the way tried least, and never onto the cheese.
fn walk(pool: &mut Pool, rig: &Rig, refused: &mut BTreeSet<(Cell, Cell)>, steps: &mut usize) -> Checked {
    let opening = pool.bench.ask_all(&[Command::Maze, Command::Current])?;
    let maze = read_mazes(pool, &opening[..1], rig.rules.walls)?.remove(0);
    if pool.room(&opening[1].printed) != Some(START) {
        return fault(
            Symptom::BadStart,
            format!("after start, the mouse is in {}, not a1", quoted(&opening[1].printed)),
        );
    }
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
            (true, _) if !is_open => return fault(Symptom::BadMatch, format!("{call} goes through a wall")),
            (true, _) if returned => (room, *steps) = (to, *steps + 1),
            (_, true) if !returned && !is_open => {}
            _ if names_cat(&answers[0].chatter) => break,
            (_, true) if !returned => drop(refused.insert((room, to))),
            _ => {
                return fault(
                    Symptom::Own,
                    format!(
                        "{call} returns {returned}, and leaves the mouse in {}",
                        quoted(&answers[1].printed)
                    ),
                );
            }
        }
    }
    Ok(())
}
