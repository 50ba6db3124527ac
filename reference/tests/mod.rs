//! What the tests of all games share. None reads a spec: the rules are restated, so each checks the other.

mod grid;

use super::grid::Cell;
use super::{BadSetting, Console, Dice, Reply};
use std::collections::VecDeque;

/// Gives these rolls, and fails the test if asked for more.
pub struct Scripted(VecDeque<usize>);

pub fn rolls(rolls: &[usize]) -> Scripted {
    Scripted(rolls.iter().copied().collect())
}

impl Dice for Scripted {
    fn below(&mut self, bound: usize) -> usize {
        let roll = self.0.pop_front().expect("a roll that the test does not expect");
        assert!(roll < bound, "the test rolls {roll} on a die of {bound} sides");
        roll
    }
}

/// SplitMix64, which gives unrelated rolls even for consecutive seeds.
pub struct Seeded {
    state: u64,
    /// So that a search for a maze that can never succeed fails its test instead of hanging.
    rolls_left: u32,
}

pub fn seeded(seed: u64) -> Seeded {
    Seeded { state: seed, rolls_left: 10_000 }
}

impl Dice for Seeded {
    fn below(&mut self, bound: usize) -> usize {
        self.rolls_left = self.rolls_left.checked_sub(1).expect("the rolling never ends");
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ (self.state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % bound as u64) as usize
    }
}

pub fn at(row: i32, column: i32) -> Cell {
    Cell::new(row, column)
}

/// Types each key as a line, and returns the last reply. No earlier key may end the game.
#[track_caller]
pub fn press(game: &mut impl Console, keys: &str) -> Reply {
    let mut reply = Reply { text: String::new(), over: false };
    for key in keys.chars() {
        assert!(!reply.over, "the game ended before `{key}` of `{keys}`:\n{}", reply.text);
        reply = game.answer(&format!("{key}\n"));
    }
    reply
}

/// The key of the setting that was refused, if any was.
pub fn refused<T>(checked: Result<T, BadSetting>) -> Option<String> {
    checked.err().map(|bad| bad.key)
}
