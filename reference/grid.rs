//! Cells, directions and shortest routes: what every maze has in common.

use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, VecDeque};

/// Counted from 0 at the top left. Signed, because faulty programs walk off the grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Cell {
    pub row: i32,
    pub column: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}

impl Direction {
    /// In the order of `direction as usize`.
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    pub fn name(self) -> &'static str {
        ["up", "down", "left", "right"][self as usize]
    }

    pub fn opposite(self) -> Self {
        [Self::Down, Self::Up, Self::Right, Self::Left][self as usize]
    }

    /// What it becomes when rows and columns change places.
    pub fn transposed(self) -> Self {
        [Self::Left, Self::Right, Self::Up, Self::Down][self as usize]
    }
}

impl Cell {
    pub const fn new(row: i32, column: i32) -> Self {
        Self { row, column }
    }

    pub fn step(self, direction: Direction) -> Self {
        let (down, right) = [(-1, 0), (1, 0), (0, -1), (0, 1)][direction as usize];
        Self::new(self.row + down, self.column + right)
    }

    pub fn transposed(self) -> Self {
        Self::new(self.column, self.row)
    }

    /// The direction of `other`, if it is next to this cell.
    pub fn direction_to(self, other: Self) -> Option<Direction> {
        Direction::ALL.into_iter().find(|&direction| self.step(direction) == other)
    }
}

/// In steps, as if there were no walls.
pub fn distance(one: Cell, other: Cell) -> i32 {
    (one.row - other.row).abs() + (one.column - other.column).abs()
}

/// What lies on one side of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Passage {
    Open,
    Wall,
    Edge,
}

/// Where one may walk.
pub trait Terrain {
    fn contains(&self, cell: Cell) -> bool;

    /// Whether the step stays inside and meets no wall.
    fn allows(&self, from: Cell, direction: Direction) -> bool;

    fn passage(&self, from: Cell, direction: Direction) -> Passage {
        match (self.contains(from.step(direction)), self.allows(from, direction)) {
            (false, _) => Passage::Edge,
            (true, false) => Passage::Wall,
            (true, true) => Passage::Open,
        }
    }

    /// Where a move leaves whoever makes it.
    fn destination(&self, from: Cell, direction: Direction) -> Cell {
        if self.allows(from, direction) { from.step(direction) } else { from }
    }

    /// The cells that are one step away.
    fn neighbours(&self, cell: Cell) -> Vec<Cell> {
        Direction::ALL.into_iter().filter(|&way| self.allows(cell, way)).map(|way| cell.step(way)).collect()
    }

    /// A shortest route to every cell that can be reached.
    fn routes(&self, from: Cell) -> BTreeMap<Cell, Vec<Direction>> {
        routes(from, &Direction::ALL, |cell, direction| {
            self.allows(cell, direction).then(|| cell.step(direction))
        })
    }
}

/// A shortest sequence of `moves` to every place that `follow` leads to.
pub fn routes<Place: Copy + Ord, Move: Copy>(
    from: Place,
    moves: &[Move],
    follow: impl Fn(Place, Move) -> Option<Place>,
) -> BTreeMap<Place, Vec<Move>> {
    let mut found = BTreeMap::from([(from, Vec::new())]);
    let mut pending = VecDeque::from([from]);
    while let Some(place) = pending.pop_front() {
        for &taken in moves {
            if let Some(next) = follow(place, taken).filter(|next| !found.contains_key(next)) {
                found.insert(next, [found[&place].as_slice(), &[taken]].concat());
                pending.push_back(next);
            }
        }
    }
    found
}
