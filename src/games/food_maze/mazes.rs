//! The test mazes, all made from the seed.

use crate::common::dice::{SeededDice, game_seed};
use crate::common::error::{Result, bad_input};
use crate::common::text;
use crate::model::program::Start;
use crate::reference::Dice;
use crate::reference::food_maze::file::{self, GhostMarks};
use crate::reference::food_maze::{Maze, Rules, Tile};
use crate::reference::grid::{Cell, Direction, distance};

/// Rows and columns.
pub type Size = (i32, i32);

/// In a square maze, a row taken for a column shows as a wrong move and not as a crash.
pub const SQUARE: Size = (9, 9);
pub const WIDE: Size = (7, 13);
pub const TALL: Size = (13, 7);
pub const LARGEST: Size = (i32::MAX, i32::MAX);

#[derive(Clone)]
pub struct Mazes {
    pub dice: SeededDice,
    largest: Size,
    /// Makes every maze as large as may be, for a program whose ghost starts beyond a small one.
    pub only_largest: bool,
}

impl Mazes {
    pub fn new(rules: &Rules, seed: u64) -> Self {
        let dice = SeededDice::new(game_seed(seed, 0));
        Self { dice, largest: (rules.rows, rules.columns), only_largest: false }
    }

    pub fn any(&mut self, size: Size) -> Maze {
        let (rows, columns) = if self.only_largest { LARGEST } else { size };
        Maze::random(rows.min(self.largest.0), columns.min(self.largest.1), &mut self.dice)
    }

    /// The player starts among empty cells.
    pub fn clearing(&mut self, size: Size) -> Maze {
        self.altered(size, |maze| {
            let around = maze.cells().filter(|&cell| distance(cell, maze.start) == 1);
            around.map(|cell| (cell, Tile::Empty)).collect()
        })
    }

    /// These tiles lie in a line from the start, whose other neighbours are empty.
    pub fn lane(&mut self, size: Size, way: Direction, tiles: &[Tile]) -> Maze {
        self.altered(size, |maze| {
            let moved = maze.cells_of(Tile::Target).filter(|_| tiles.contains(&Tile::Target));
            let cells = std::iter::successors(Some(maze.start.step(way)), |cell| Some(cell.step(way)));
            let cleared = moved.chain(Direction::ALL.map(|way| maze.start.step(way)));
            cleared.map(|cell| (cell, Tile::Empty)).chain(cells.zip(tiles.iter().copied())).collect()
        })
    }

    /// A maze with a way all round just inside its outer wall.
    pub fn ringed(&mut self, size: Size) -> Maze {
        let mut maze = self.altered(size, |maze| {
            let walled = ring(maze).into_iter().filter(|&cell| maze.tile(cell) != Tile::Food);
            walled.map(|cell| (cell, Tile::Empty)).collect()
        });
        maze.start = Cell::new(1, 1);
        maze.set(maze.start, Tile::Empty);
        maze
    }

    /// One step this way takes the player into the corner that lies this way and to that side.
    pub fn brink(&mut self, size: Size, way: Direction, side: Direction) -> Maze {
        let mut maze = self.ringed(size);
        let is_corner = |cell: &Cell| [way, side].iter().all(|&way| maze.is_on_edge(cell.step(way)));
        let corner = ring(&maze).into_iter().find(is_corner).expect("the two ways are at right angles");
        maze.start = corner.step(way.opposite());
        maze.set(maze.start, Tile::Empty);
        maze.set(corner, Tile::Empty);
        maze
    }

    /// Draws mazes until one is still whole after the changes.
    fn altered(&mut self, size: Size, changes: impl Fn(&Maze) -> Vec<(Cell, Tile)>) -> Maze {
        loop {
            let mut maze = self.any(size);
            let changes = changes(&maze);
            if changes.iter().any(|&(cell, _)| maze.is_on_edge(cell)) {
                continue;
            }
            for (cell, tile) in changes {
                maze.set(cell, tile);
            }
            let open = maze.reachable();
            if maze.cells_of(Tile::Target).any(|cell| open.contains(&cell))
                && maze.cells_of(Tile::Food).count() >= 3
            {
                return maze;
            }
        }
    }
}

/// The cells next to the outer wall.
fn ring(maze: &Maze) -> Vec<Cell> {
    let borders = |cell: Cell| Direction::ALL.iter().any(|&way| maze.is_on_edge(cell.step(way)));
    maze.cells().filter(|&cell| !maze.is_on_edge(cell) && borders(cell)).collect()
}

/// The same maze with a ghost as far from the player as can be.
pub fn with_ghost(mut maze: Maze) -> Maze {
    let farthest = maze.cells_of(Tile::Empty).max_by_key(|&cell| distance(cell, maze.start));
    maze.ghosts = Vec::from_iter(farthest);
    maze
}

/// The maze that the reference plays: the one in its file or, without one, a random one with a ghost.
pub fn for_start(start: &Start, rules: &Rules, dice: &mut dyn Dice) -> Result<Maze> {
    let name = start.arguments.first().unwrap_or(&rules.file);
    let Some(bytes) = start.files.get(name) else {
        let maze = Maze::random(rules.rows.min(9), rules.columns.min(19), dice);
        return Ok(if rules.ghost { with_ghost(maze) } else { maze });
    };
    let read = file::read(&text::decode(bytes).0, rules, GhostMarks::Standard);
    read.map(|file| file.maze).map_err(|broken| {
        bad_input(text::safe_line(&format!("{name}, line {}: {}", broken.line, broken.why)))
    })
}
