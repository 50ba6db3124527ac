//! A program that fails at some point, with count kept of the time that its hangs would take.

use crate::common::dice::SeededDice;
use crate::common::error::Result;
use crate::common::files::Files;
use crate::model::program::{End, Failure, FailureKind, Program, Session, Start, Turn};
use crate::reference::Dice;
use std::cell::Cell;
use std::time::Duration;

const LIMIT: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trouble {
    OnKey(&'static str),
    OneStartIn(usize),
    AfterMoves(usize),
    OneMoveIn(usize),
    /// Once it has printed the last line of any ending.
    AtExit,
    /// It never fails, but takes each of these keys for the other.
    Swaps([&'static str; 2]),
}

pub struct Breaking<'a> {
    program: &'a dyn Program,
    trouble: Trouble,
    kind: FailureKind,
    spent: Cell<Duration>,
}

struct BreakingSession<'a> {
    of: &'a Breaking<'a>,
    game: Box<dyn Session + 'a>,
    limit: Duration,
    moves: usize,
    dice: SeededDice,
    last_turn: Duration,
}

impl<'a> Breaking<'a> {
    pub fn new(program: &'a dyn Program, trouble: Trouble, kind: FailureKind) -> Self {
        Self { program, trouble, kind, spent: Cell::default() }
    }

    pub fn limits_spent(&self) -> f64 {
        self.spent.get().div_duration_f64(LIMIT)
    }
}

impl Program for Breaking<'_> {
    fn start(&self, start: &Start) -> Result<(Box<dyn Session + '_>, Turn)> {
        let (game, opening) = self.program.start(start)?;
        let limit = start.cut_short_after.unwrap_or(LIMIT);
        let mut session = BreakingSession {
            of: self,
            game,
            limit,
            moves: 0,
            dice: SeededDice::new(!start.seed),
            last_turn: Duration::ZERO,
        };
        let opening = match self.trouble {
            Trouble::OneStartIn(starts) if SeededDice::new(!start.seed).below(starts) == 0 => session.fail(),
            _ => opening,
        };
        Ok((Box::new(session), opening))
    }
}

impl BreakingSession<'_> {
    fn fail(&mut self) -> Turn {
        self.last_turn = if self.of.kind.is_hang() { self.limit } else { Duration::ZERO };
        self.of.spent.set(self.of.spent.get() + self.last_turn);
        let failure = Failure { kind: self.of.kind, what: "failed".to_owned(), place: None };
        Turn { text: String::new(), end: Some(End::Failed(failure)) }
    }
}

impl Session for BreakingSession<'_> {
    fn send(&mut self, line: &str) -> Result<Turn> {
        self.moves += 1;
        match self.of.trouble {
            Trouble::OnKey(key) if key == line => Ok(self.fail()),
            Trouble::AfterMoves(moves) if self.moves > moves => Ok(self.fail()),
            Trouble::Swaps([key, other] | [other, key]) if key.eq_ignore_ascii_case(line) => {
                self.game.send(other)
            }
            Trouble::OneMoveIn(moves) if self.dice.below(moves) == 0 => Ok(self.fail()),
            Trouble::AtExit => {
                let turn = self.game.send(line)?;
                Ok(if turn.end.is_some() { Turn { text: turn.text, ..self.fail() } } else { turn })
            }
            _ => self.game.send(line),
        }
    }

    fn close_input(&mut self) -> Result<Turn> {
        self.game.close_input()
    }

    fn last_turn_time(&self) -> Duration {
        self.last_turn
    }

    fn finish(self: Box<Self>) -> Result<Files> {
        self.game.finish()
    }
}
