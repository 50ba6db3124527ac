//! Seeded numbers that are the same on every machine and in every release.

use crate::reference::Dice;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

#[derive(Clone)]
pub struct SeededDice(ChaCha8Rng);

impl SeededDice {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }
}

impl Dice for SeededDice {
    fn below(&mut self, bound: usize) -> usize {
        (self.0.next_u64() % bound as u64) as usize
    }
}

/// The seed of the `index`th game under a spec's seed. It is short enough to type.
pub fn game_seed(spec_seed: u64, index: u64) -> u64 {
    let mut numbers = ChaCha8Rng::seed_from_u64(spec_seed);
    numbers.set_stream(index);
    numbers.next_u64() % 1_000_000_000
}
