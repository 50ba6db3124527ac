//! A table of cells, and how a random one is made.

use crate::reference::Dice;
use crate::reference::grid::{Cell, Direction, Terrain};
use std::collections::BTreeSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tile {
    Empty,
    Wall,
    Food,
    Target,
}

impl Tile {
    /// In the order of `tile as usize`.
    pub const ALL: [Self; 4] = [Self::Empty, Self::Wall, Self::Food, Self::Target];
}

#[derive(Clone, Debug, PartialEq)]
pub struct Maze {
    columns: i32,
    /// Row by row.
    tiles: Vec<Tile>,
    pub start: Cell,
    /// Where ghosts start.
    pub ghosts: Vec<Cell>,
}

impl Maze {
    pub fn new(columns: i32, tiles: Vec<Tile>, start: Cell) -> Self {
        Self { columns, tiles, start, ghosts: Vec::new() }
    }

    /// A maze that is walled all round, with food, a target and no ghost. All that is open can be
    /// reached without crossing the target.
    pub fn random(rows: i32, columns: i32, dice: &mut dyn Dice) -> Self {
        let blank = Self::new(columns, vec![Tile::Wall; (rows * columns) as usize], Cell::default());
        let inside: Vec<Cell> = blank.cells().filter(|&cell| !blank.is_on_edge(cell)).collect();
        loop {
            let mut maze = blank.clone();
            for &cell in inside.iter().filter(|_| dice.below(4) > 0) {
                maze.set(cell, Tile::Empty);
            }
            maze.start = inside[dice.below(inside.len())];
            let target = inside[dice.below(inside.len())];
            maze.set(maze.start, Tile::Empty);
            maze.set(target, Tile::Wall);
            let open = maze.reachable();
            let touches_target = Direction::ALL.iter().any(|&way| open.contains(&target.step(way)));
            if target == maze.start || !touches_target || open.len() * 5 < inside.len() * 3 {
                continue;
            }
            for &cell in inside.iter().filter(|cell| !open.contains(cell)) {
                maze.set(cell, Tile::Wall);
            }
            maze.set(target, Tile::Target);
            let mut free: Vec<Cell> = open.into_iter().filter(|&cell| cell != maze.start).collect();
            for _ in 0..free.len() / 4 {
                maze.set(free.swap_remove(dice.below(free.len())), Tile::Food);
            }
            return maze;
        }
    }

    pub fn rows(&self) -> i32 {
        self.tiles.len() as i32 / self.columns
    }

    pub fn columns(&self) -> i32 {
        self.columns
    }

    /// Row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let columns = self.columns;
        (0..self.tiles.len() as i32).map(move |index| Cell::new(index / columns, index % columns))
    }

    pub fn cells_of(&self, tile: Tile) -> impl Iterator<Item = Cell> {
        self.cells().filter(move |&cell| self.tile(cell) == tile)
    }

    /// All that lies outside is wall.
    pub fn tile(&self, cell: Cell) -> Tile {
        self.index(cell).map_or(Tile::Wall, |index| self.tiles[index])
    }

    pub fn set(&mut self, cell: Cell, tile: Tile) {
        if let Some(index) = self.index(cell) {
            self.tiles[index] = tile;
        }
    }

    pub fn is_on_edge(&self, cell: Cell) -> bool {
        [0, self.rows() - 1].contains(&cell.row) || [0, self.columns - 1].contains(&cell.column)
    }

    /// The cells that can be walked to from the start.
    pub fn reachable(&self) -> BTreeSet<Cell> {
        let mut found = BTreeSet::from([self.start]);
        let mut pending = vec![self.start];
        while let Some(cell) = pending.pop() {
            let open = Direction::ALL.into_iter().filter(|&way| self.allows(cell, way));
            pending.extend(open.map(|way| cell.step(way)).filter(|&next| found.insert(next)));
        }
        found
    }

    fn index(&self, cell: Cell) -> Option<usize> {
        self.contains(cell).then(|| (cell.row * self.columns + cell.column) as usize)
    }
}

impl Terrain for Maze {
    fn contains(&self, cell: Cell) -> bool {
        cell.row >= 0 && cell.row < self.rows() && cell.column >= 0 && cell.column < self.columns
    }

    fn allows(&self, from: Cell, direction: Direction) -> bool {
        self.tile(from.step(direction)) != Tile::Wall
    }
}
