//! How many games are enough, given how much they differ.

use super::evidence::Evidence;
use super::round::Round;
use super::table::State;
use crate::reference::grid::{Cell, Terrain};
use crate::reference::room_maze::{START, Wall};
use std::collections::BTreeSet;
use std::time::{Duration, Instant};

/// A fault that shows in one game of 25 escapes this many once in 100 gradings: 0.96^113 < 0.01.
pub const GAMES: usize = 113;

/// Where walls are dense, more are played until a few mazes have had a way through.
const MOST_GAMES: usize = 400;
const SOLVABLE_MAZES: usize = 8;

/// A program that opens the same way on this many seeds has one game, which need not be played again.
const GAMES_WITHOUT_VARIETY: usize = 30;

/// Where the clock cannot be set, a program that seeds from it has one maze a second. The cat starts in the
/// same room in four once in 12,000 times, and even at 4 by 4, one of 16 has a way through.
const FEWEST_MAZES_AWAITED: usize = 4;
const MOST_MAZES_AWAITED: usize = 16;
const LONGEST_WAIT_FOR_A_MAZE: Duration = Duration::from_millis(1500);
const PAUSE: Duration = Duration::from_millis(40);

pub struct Variety {
    games: usize,
    solvable: usize,
    openings: BTreeSet<(Vec<Wall>, Vec<Cell>)>,
    /// Games that show neither walls nor cat, each of which may be new.
    bare_games: usize,
    /// Games since the last new opening, and when that was.
    repeats: usize,
    last_novelty: Instant,
    /// The last game was a repeat with nothing left to try.
    is_idle: bool,
}

impl Variety {
    pub fn new() -> Self {
        Self {
            games: 0,
            solvable: 0,
            openings: BTreeSet::new(),
            bare_games: 0,
            repeats: 0,
            last_novelty: Instant::now(),
            is_idle: false,
        }
    }

    pub fn add(&mut self, round: &Round, size: i32) {
        let (maze, opening) = (round.maze(size), round.opening());
        self.games += 1;
        if self.solvable < SOLVABLE_MAZES {
            self.solvable += usize::from(maze.routes(START).contains_key(&maze.cheese()));
        }
        let is_bare = maze.walls.is_empty() && opening.state == State::Waiting;
        self.bare_games += usize::from(is_bare);
        if self.openings.insert((maze.walls, opening.sight.cat.clone())) || is_bare {
            (self.repeats, self.last_novelty) = (0, Instant::now());
        } else {
            self.repeats += 1;
        }
        self.is_idle = self.repeats > 0 && round.turns.len() == 1;
    }

    /// Whether to play another game. Where only the passing of time can bring a new one, it lets some pass.
    pub fn wants_another(&self, evidence: &Evidence) -> bool {
        let mazes = self.openings.len() + self.bare_games;
        if evidence.takes_seed {
            let lacks_a_win = !evidence.ledger.has_won() && self.solvable < SOLVABLE_MAZES;
            let has_one_game = mazes == 1 && self.games >= GAMES_WITHOUT_VARIETY;
            return !has_one_game && self.games < if lacks_a_win { MOST_GAMES } else { GAMES };
        }
        if !self.is_idle {
            return mazes < GAMES && self.repeats < MOST_GAMES;
        }
        let is_complete = evidence.ledger.has_won()
            && !(evidence.lesson.dialect.has_cat() && evidence.cats.lacks_a_verdict());
        let is_stale =
            self.repeats >= GAMES_WITHOUT_VARIETY && self.last_novelty.elapsed() > LONGEST_WAIT_FOR_A_MAZE;
        let wants = !is_stale && mazes < if is_complete { FEWEST_MAZES_AWAITED } else { MOST_MAZES_AWAITED };
        if wants {
            std::thread::sleep(PAUSE);
        }
        wants
    }
}
