//! What a launcher's children have been doing, for someone who waits.

use super::Role;
use super::outcome::Report;
use std::time::{Duration, Instant};

#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    /// Whose turn began last.
    pub role: Role,
    /// When that was, unless it is over.
    pub turn_began: Option<Instant>,
    /// The turns of students' programs.
    pub turns: u32,
    /// The time for which those were busy or blocked.
    pub time_in_turns: Duration,
    /// Those whose end was guessed from silence.
    pub guessed_turns: u32,
}

impl Progress {
    pub(super) fn begin_turn(&mut self, role: Role) {
        (self.role, self.turn_began) = (role, Some(Instant::now()));
    }

    pub(super) fn end_turn(&mut self, role: Role, report: &Report) {
        self.turn_began = None;
        if role == Role::Student {
            self.turns = self.turns.saturating_add(1);
            self.time_in_turns += report.time;
            self.guessed_turns = self.guessed_turns.saturating_add(report.is_guess.into());
        }
    }
}
