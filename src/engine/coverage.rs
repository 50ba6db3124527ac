//! Which moves have been tried over all games, and which of them always stop the game.

use super::tour::Stride;
use crate::reference::grid::{Cell, Direction, Passage};
use std::collections::BTreeMap;

/// The suspicion that rests on a stop which no hunter can explain.
pub const BEYOND_DOUBT: usize = 3;

/// Two stops that no hunter can explain, or six that one might. One that is not shown catches the player
/// on about one turn in twenty, so it does that six times running once in 64 million.
const PROOF: usize = 2 * BEYOND_DOUBT;

/// For a program that is known to stop by chance. At one move in four, five failures running come once in 1,000.
const PROOF_AGAINST_CHANCE: usize = 4 * PROOF;

/// A move that has told nothing this often never will.
const MOST_ATTEMPTS: usize = 16;

/// All moves into one kind of passage, those in one direction, or those from one cell as well.
type Group = (Passage, Option<Direction>, Option<Cell>);

#[derive(Default)]
pub struct Coverage {
    groups: BTreeMap<Group, Attempts>,
    /// One and the same move has both gone on and stopped the game beyond doubt.
    pub stops_by_chance: bool,
}

#[derive(Clone, Copy, Default)]
struct Attempts {
    made: usize,
    survived: usize,
    suspicion: usize,
    has_plainly_stopped: bool,
}

fn groups(passage: Passage, (from, way): Stride) -> [Group; 3] {
    [(passage, Some(way), Some(from)), (passage, Some(way), None), (passage, None, None)]
}

impl Coverage {
    /// `suspicion` is how much it counts against the program that the game stopped there.
    pub fn add(&mut self, passage: Passage, stride: Stride, has_survived: bool, suspicion: usize) {
        for group in groups(passage, stride) {
            let attempts = self.groups.entry(group).or_default();
            attempts.made += 1;
            attempts.survived += usize::from(has_survived);
            attempts.suspicion += suspicion;
            attempts.has_plainly_stopped |= suspicion >= BEYOND_DOUBT;
            self.stops_by_chance |=
                group.2.is_some() && attempts.has_plainly_stopped && attempts.survived > 0;
        }
    }

    /// Whether this move stops the game or, at a wall or the edge, every move of its kind does.
    pub fn is_fatal(&self, passage: Passage, stride: Stride) -> bool {
        let groups = groups(passage, stride).into_iter().take(if passage == Passage::Open { 1 } else { 3 });
        let proof = if self.stops_by_chance { PROOF_AGAINST_CHANCE } else { PROOF };
        groups
            .filter_map(|group| self.groups.get(&group))
            .any(|all| all.survived == 0 && all.suspicion >= proof)
    }

    /// Whether there is still something to learn from this move.
    pub fn wants(&self, passage: Passage, stride: Stride) -> bool {
        let attempts = self.groups.get(&groups(passage, stride)[0]).copied().unwrap_or_default();
        attempts.survived == 0 && attempts.made < MOST_ATTEMPTS
    }
}
