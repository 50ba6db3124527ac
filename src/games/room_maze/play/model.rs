//! What is known of a program as a whole, by which its turns are understood.

use super::observation::Record;
use crate::engine::keys::{KeyMap, Presses};
use crate::model::program::{FailureKind, Phase};
use crate::reference::grid::Direction;
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    /// The size of the program's own grid.
    pub size: i32,
    /// A key is named by the direction that it is meant for.
    pub keys: KeyMap<Direction>,
    /// Down raises the number and right the letter.
    is_transposed: bool,
    /// There may be a cat that is not shown, or is not where it is shown.
    pub cat_may_lurk: bool,
    /// It fails so after the last line of a win, and may after that of any other ending.
    pub failure_at_exit: Option<FailureKind>,
}

impl Model {
    pub fn new(size: i32, cat_may_lurk: bool) -> Self {
        let keys = KeyMap::of(Direction::ALL.map(|key| (key, key)), &BTreeMap::new());
        Self { size, keys, is_transposed: false, cat_may_lurk, failure_at_exit: None }
    }

    /// Whether a game has ended by itself, or with the failure that has been charged to its win.
    pub fn has_ended(&self, record: &Record) -> bool {
        let failure = record.run.last().failure().map(|failure| failure.kind);
        record.last().phase == Phase::Ended
            || (record.last().phase == Phase::Failed && failure == self.failure_at_exit)
    }

    /// Takes the axes on which more of the keys go their way.
    pub fn learn_keys(&mut self, presses: &BTreeMap<Direction, Presses>) {
        let plain = KeyMap::of(Direction::ALL.map(|key| (key, key)), presses);
        let transposed = KeyMap::of(Direction::ALL.map(|key| (key, key.transposed())), presses);
        self.is_transposed = transposed.right_keys() > plain.right_keys();
        self.keys = if self.is_transposed { transposed } else { plain };
    }

    /// Where the key ought to lead, on the program's own axes. This is its own inverse.
    pub fn meant(&self, key: Direction) -> Direction {
        if self.is_transposed { key.transposed() } else { key }
    }

    pub fn assumed(&self, key: Direction) -> Direction {
        self.keys.assumed(key).unwrap_or(key)
    }
}
