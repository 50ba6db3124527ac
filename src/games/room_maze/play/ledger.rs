//! Which moves have been tried, and which of them always stop the game.

use super::moves::{BEYOND_DOUBT, Move, Went};
use crate::reference::grid::{Cell, Direction};
use crate::reference::room_maze::{Maze, Passage, Wall};
use std::collections::{BTreeMap, BTreeSet};

/// Two stops that no cat can explain, or six that one might. A cat that is not shown catches the mouse
/// on about one turn in twenty, so it does that six times running once in 64 million.
const PROOF: usize = 2 * BEYOND_DOUBT;

/// A move that has told nothing this often never will.
const MOST_ATTEMPTS: usize = 16;

/// All moves into one kind of passage, those in one direction, or those from one room as well.
type Kind = (Passage, Option<Direction>, Option<Cell>);

#[derive(Default)]
pub struct Ledger {
    pub moves: Vec<Move>,
    tallies: BTreeMap<Kind, Tally>,
    /// By place in the list, and whether from the room named first: a loop can miss either.
    wall_sides: BTreeSet<(usize, bool)>,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    attempts: usize,
    survivals: usize,
    suspicion: usize,
}

impl Tally {
    fn is_fatal(self) -> bool {
        self.survivals == 0 && self.suspicion >= PROOF
    }
}

fn kinds(passage: Passage, direction: Direction, from: Cell) -> [Kind; 3] {
    [(passage, Some(direction), Some(from)), (passage, Some(direction), None), (passage, None, None)]
}

fn wall_side(maze: &Maze, from: Cell, direction: Direction) -> Option<(usize, bool)> {
    let crossing = Wall(from, from.step(direction));
    let place = maze.walls.iter().position(|wall| wall.sorted() == crossing.sorted())?;
    Some((place, maze.walls[place] == crossing))
}

impl Ledger {
    pub fn add(&mut self, moves: &[Move], maze: &Maze) {
        for made in moves {
            let was_held_up =
                made.passage == Passage::Open && made.went == Went::Stayed && !made.was_refused();
            let survived = !made.stopped_the_game() && made.went != Went::Unseen && !was_held_up;
            for kind in kinds(made.passage, made.direction, made.from) {
                let tally = self.tallies.entry(kind).or_default();
                tally.attempts += 1;
                tally.survivals += usize::from(survived);
                tally.suspicion += if made.stopped_the_game() { made.suspicion } else { 0 };
            }
            self.wall_sides.extend(wall_side(maze, made.from, made.direction).filter(|_| survived));
        }
        self.moves.extend(moves);
    }

    /// Whether this move, or every move of its kind, stops the game.
    pub fn is_fatal(&self, passage: Passage, direction: Direction, from: Cell) -> bool {
        let widths = if passage == Passage::Open { 1 } else { 3 };
        kinds(passage, direction, from)[..widths].iter().any(|kind| self.tally(kind).is_fatal())
    }

    pub fn always_stops(&self, made: &Move) -> bool {
        made.stopped_the_game() && self.is_fatal(made.passage, made.direction, made.from)
    }

    /// Whether there is still something to learn from this move.
    pub fn wants(&self, maze: &Maze, from: Cell, direction: Direction, passage: Passage) -> bool {
        let tally = self.tally(&kinds(passage, direction, from)[0]);
        let is_new_side =
            || wall_side(maze, from, direction).is_some_and(|side| !self.wall_sides.contains(&side));
        let is_new = tally.survivals == 0 || (passage == Passage::Wall && is_new_side());
        is_new && tally.attempts < MOST_ATTEMPTS && !self.is_fatal(passage, direction, from)
    }

    pub fn has_won(&self) -> bool {
        self.moves.iter().any(|made| made.wins && (made.suspicion > 0 || made.went == Went::Through))
    }

    fn tally(&self, kind: &Kind) -> Tally {
        self.tallies.get(kind).copied().unwrap_or_default()
    }
}
