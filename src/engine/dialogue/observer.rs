//! What a game tells the dialogue.

use crate::common::error::Result;
use crate::model::program::Run;
use crate::reference::grid::Cell;

/// How to recognise one game in what a program prints.
pub trait Observer {
    /// Lines that the game takes as moves once it has printed `text`, those that most often work first.
    fn keys(&self, text: &str) -> Vec<String>;

    /// Whether the text shows a game in play.
    fn shows_game(&self, text: &str) -> bool;

    /// Whether the text shows the game as it begins. `None` if that cannot be read.
    fn is_at_start(&self, _text: &str) -> Option<bool> {
        None
    }

    /// Whether this is the very prompt that the assignment dictates, which needs no probe.
    fn is_dictated(&self, _prompt: &str) -> bool {
        false
    }

    /// Whether a test of the game's own shows that the run waits for a move. If not, the probe goes on.
    fn takes_moves(&self, _run: &Run) -> Result<bool> {
        Ok(false)
    }

    /// Answers that only the game knows, such as the name of its file.
    fn answers(&self, _question: &str) -> Vec<String> {
        Vec::new()
    }
}

/// What the rules allow after a move.
#[derive(Clone, Copy, Default)]
pub struct Expectation {
    pub may_end: bool,
    /// The game may look as it did at the start, without having started over.
    pub may_be_at_start: bool,
}

impl Expectation {
    /// For a player who is sent from one cell to another, and may be refused.
    pub fn of_step(from: Cell, to: Cell, start: Cell, may_end: bool) -> Self {
        Self { may_end, may_be_at_start: from == start || to == start }
    }
}
