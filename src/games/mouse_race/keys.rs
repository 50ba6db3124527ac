//! Which way each key really moves the mouse.

use crate::reference::grid::{Cell, Direction, Terrain};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct KeyHabits(BTreeMap<String, [Tally; 4]>);

#[derive(Clone, Copy, Default)]
struct Tally {
    /// How often the way was open.
    chances: usize,
    taken: usize,
}

impl KeyHabits {
    pub fn record(&mut self, key: &str, maze: &dyn Terrain, from: Cell, to: Cell) {
        let tallies = self.0.entry(key.to_owned()).or_default();
        for direction in Direction::ALL.into_iter().filter(|&direction| maze.allows(from, direction)) {
            tallies[direction as usize].chances += 1;
            tallies[direction as usize].taken += usize::from(to == from.step(direction));
        }
    }

    /// The way that the key takes most times that it is open, if there is just one such way.
    pub fn steady(&self, key: &str) -> Option<Direction> {
        let tallies = self.0.get(key)?;
        let taken = |direction: &Direction| tallies[*direction as usize].taken;
        let usual = Direction::ALL.into_iter().max_by_key(taken)?;
        let all_taken: usize = Direction::ALL.iter().map(taken).sum();
        (taken(&usual) * 2 > tallies[usual as usize].chances.max(all_taken)).then_some(usual)
    }
}
