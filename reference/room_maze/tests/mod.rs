mod maze;
mod outcomes;
mod play;

use super::{Maze, Rules, Wall};
use crate::reference::grid::Cell;

const RULES: Rules = Rules { size: 5, walls: 8, cat: true };

/// Reads the handout's notation, such as `b3`.
fn room(name: &str) -> Cell {
    Cell::new(i32::from(name.as_bytes()[0] - b'a'), name[1..].parse::<i32>().unwrap() - 1)
}

fn rooms(names: &str) -> Vec<Cell> {
    names.split_whitespace().map(room).collect()
}

/// 5 by 5 rooms with these walls, such as `a1|b1 c2|c3`.
fn maze(walls: &str) -> Maze {
    let pairs = walls.split_whitespace().map(|wall| wall.split_once('|').unwrap());
    Maze { size: 5, walls: pairs.map(|(one, other)| Wall(room(one), room(other))).collect() }
}
