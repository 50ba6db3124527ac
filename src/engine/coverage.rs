//! Which moves have been tried over all games, and which of them always stop the game.

use super::tour::Stride;
use crate::reference::grid::{Cell, Direction, Passage};
use std::collections::BTreeMap;

/// The suspicion that rests on a stop which no hunter can explain.
pub const BEYOND_DOUBT: usize = 3;

/// Two stops that no hunter can explain, or six that one might. One that is not shown catches the player
/// on about one turn in twenty, so it does that six times running once in 64 million.
const PROOF: usize = 2 * BEYOND_DOUBT;

/// A move that has told nothing this often never will.
const MOST_ATTEMPTS: usize = 16;

/// All moves into one kind of passage, those in one direction, or those from one cell as well.
type Group = (Passage, Option<Direction>, Option<Cell>);

#[derive(Default)]
pub struct Coverage(BTreeMap<Group, Attempts>);

#[derive(Clone, Copy, Default)]
struct Attempts {
    made: usize,
    survived: usize,
    suspicion: usize,
}

fn groups(passage: Passage, (from, way): Stride) -> [Group; 3] {
    [(passage, Some(way), Some(from)), (passage, Some(way), None), (passage, None, None)]
}

impl Coverage {
    /// `suspicion` is how much it counts against the program that the game stopped there.
    pub fn add(&mut self, passage: Passage, stride: Stride, has_survived: bool, suspicion: usize) {
        for group in groups(passage, stride) {
            let attempts = self.0.entry(group).or_default();
            attempts.made += 1;
            attempts.survived += usize::from(has_survived);
            attempts.suspicion += suspicion;
        }
    }

    /// Whether this move stops the game or, at a wall or the edge, every move of its kind does.
    pub fn is_fatal(&self, passage: Passage, stride: Stride) -> bool {
        let groups = groups(passage, stride).into_iter().take(if passage == Passage::Open { 1 } else { 3 });
        groups.filter_map(|group| self.0.get(&group)).any(|all| all.survived == 0 && all.suspicion >= PROOF)
    }

    /// Whether there is still something to learn from this move.
    pub fn wants(&self, passage: Passage, stride: Stride) -> bool {
        let attempts = self.0.get(&groups(passage, stride)[0]).copied().unwrap_or_default();
        attempts.survived == 0 && attempts.made < MOST_ATTEMPTS
    }
}
