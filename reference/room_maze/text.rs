//! What the reference game prints.

use super::{Ending, Maze, Outcome, Positions, Wall};
use crate::reference::grid::{Cell, Passage};

pub const WALLS: &str = "Walls:";
pub const MOUSE: &str = "Mouse:";
pub const CAT: &str = "Cat:";
pub const WALL_NOTICE: &str = "A wall is in the way.\n";
pub const WON: &str = "You found the cheese!\n";
pub const FAREWELL: &str = "You gave up.\n";

/// The row's letter, then the column's number: `a1`. Off the grid, the characters run on as in ASCII.
pub fn room(cell: Cell) -> String {
    let letter = u8::try_from(i32::from(b'a') + cell.row).ok().filter(u8::is_ascii_graphic);
    format!("{}{}", letter.map_or('?', char::from), cell.column + 1)
}

pub fn wall(wall: Wall) -> String {
    format!("{}|{}", room(wall.0), room(wall.1))
}

pub fn opening(maze: &Maze, positions: Positions) -> String {
    let walls: Vec<String> = maze.walls.iter().copied().map(wall).collect();
    format!("{WALLS} {}\n{}", walls.join(" "), asking(positions))
}

pub fn turn(outcome: &Outcome) -> String {
    let notice = match outcome.passage {
        Passage::Open => "",
        Passage::Wall => WALL_NOTICE,
        Passage::Edge => "The maze ends here.\n",
    };
    let rest = match outcome.ending {
        None => asking(outcome.after),
        Some(Ending::Cheese) => WON.to_owned(),
        Some(Ending::Caught) => "The cat caught you.\n".to_owned(),
    };
    format!("{notice}{rest}")
}

pub fn unknown_key(positions: Positions) -> String {
    format!("That is not a move.\n{}", asking(positions))
}

fn asking(positions: Positions) -> String {
    let cat = positions.cat.map(|cat| format!("{CAT} {}\n", room(cat))).unwrap_or_default();
    format!("{MOUSE} {}\n{cat}Your move (u/d/l/r, or q to quit): ", room(positions.mouse))
}
