//! The seeds that a program is given, and how its starts have gone.

use crate::common::dice::game_seed;
use crate::model::program::{Phase, Run};

/// A fault that shows in one game of 25 escapes this many once in 100 gradings: 0.96^113 < 0.01.
pub const GAMES: usize = 113;

/// After so many starts that hang, the seeds that did not are used again.
const MOST_HANGING_STARTS: usize = 8;

pub struct Starts {
    seed: u64,
    given: u64,
    good_seeds: Vec<u64>,
    hangs: usize,
    /// A start that failed where another seed did not.
    pub rare_failure: Option<Run>,
    /// Some start has failed under every seed that was tried.
    pub has_steady_failure: bool,
}

impl Starts {
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            given: 0,
            good_seeds: Vec::new(),
            hangs: 0,
            rare_failure: None,
            has_steady_failure: false,
        }
    }

    pub fn next_seed(&mut self) -> u64 {
        self.given += 1;
        if self.hangs >= MOST_HANGING_STARTS && !self.good_seeds.is_empty() {
            return self.good_seeds[self.given as usize % self.good_seeds.len()];
        }
        game_seed(self.seed, self.given - 1)
    }

    pub fn note(&mut self, opening: &Run) {
        self.hangs += usize::from(opening.last().has_hung() && !self.has_steady_failure);
        if opening.last().phase() == Phase::Waiting && !self.good_seeds.contains(&opening.start.seed) {
            self.good_seeds.push(opening.start.seed);
        }
    }

    pub fn good_starts(&self) -> usize {
        self.good_seeds.len()
    }

    /// How many more seeds a start that has failed gets. One that fails every other time fails the first
    /// eight once in 500 gradings, and one that fails one time in five, once in two million.
    pub fn retries(&self) -> usize {
        match self.rare_failure {
            Some(_) => 12,
            None if self.has_steady_failure => 1,
            None => 8,
        }
    }

    /// Every seed that was tried has failed, so the seed is not to blame.
    pub fn note_steady_failure(&mut self) {
        self.has_steady_failure = true;
        self.hangs = 0;
    }
}
