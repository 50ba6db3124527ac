//! How many games are enough, given how much they differ.

use super::evidence::Evidence;
use super::observation::Record;
use crate::engine::dialogue::GAMES;
use crate::model::program::{Phase, Program};
use crate::reference::grid::{Cell, Terrain};
use crate::reference::room_maze::{START, Wall};
use std::collections::BTreeSet;

/// Where walls are dense, more are played until a few mazes have had a way through.
const MOST_GAMES: usize = 400;
const SOLVABLE_MAZES: usize = 8;

/// A program that opens the same way on this many seeds has one game, which need not be played again.
const GAMES_WITHOUT_VARIETY: usize = 30;

/// Where the clock cannot be set, a program that seeds from it has one maze a second. The cat starts in the
/// same room in four once in 12,000 times, and even at 4 by 4, one of 16 has a way through.
const FEWEST_MAZES_AWAITED: usize = 4;
const MOST_MAZES_AWAITED: usize = 16;

/// Two seconds without a new maze show that the clock will bring none.
const MOST_WAITS: usize = 40;

#[derive(Default)]
pub struct Variety {
    games: usize,
    solvable: usize,
    openings: BTreeSet<(Vec<Wall>, Vec<Cell>)>,
    /// Games that show neither walls nor cat, each of which may be new.
    bare_games: usize,
    /// Games since the last new opening, and waits for the clock among them.
    repeats: usize,
    waits: usize,
    /// The last game was a repeat with nothing left to try.
    is_idle: bool,
}

impl Variety {
    pub fn add(&mut self, record: &Record, size: i32) {
        let (maze, opening) = (record.maze(size), record.opening());
        self.games += 1;
        if self.solvable < SOLVABLE_MAZES {
            self.solvable += usize::from(maze.routes(START).contains_key(&maze.cheese()));
        }
        let is_bare = maze.walls.is_empty() && opening.phase == Phase::Waiting;
        self.bare_games += usize::from(is_bare);
        if self.openings.insert((maze.walls, opening.sight.cat.clone())) || is_bare {
            (self.repeats, self.waits) = (0, 0);
        } else {
            self.repeats += 1;
        }
        self.is_idle = self.repeats > 0 && record.observations.len() == 1;
    }

    /// Whether to play another game. Where only the passing of time can bring a new one, it lets some pass.
    pub fn wants_another(&mut self, evidence: &Evidence, program: &dyn Program) -> bool {
        let mazes = self.openings.len() + self.bare_games;
        if evidence.takes_seed {
            let lacks_a_win = !evidence.has_won() && self.solvable < SOLVABLE_MAZES;
            let has_one_game = mazes == 1 && self.games >= GAMES_WITHOUT_VARIETY;
            return !has_one_game && self.games < if lacks_a_win { MOST_GAMES } else { GAMES };
        }
        if !self.is_idle {
            return mazes < GAMES && self.repeats < MOST_GAMES;
        }
        let is_complete =
            evidence.has_won() && !(evidence.lesson.dialect.has_cat() && evidence.cats.lacks_a_verdict());
        let awaited = if is_complete { FEWEST_MAZES_AWAITED } else { MOST_MAZES_AWAITED };
        let wants = self.waits < MOST_WAITS && mazes < awaited;
        if wants {
            self.waits += 1;
            program.let_time_pass();
        }
        wants
    }
}
