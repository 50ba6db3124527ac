//! A program's turns as one run of bytes, across all its games, which a fuzzer can then garble.

use crate::common::error::{Result, bail};
use crate::common::files::Files;
use crate::model::program::{End, Program, Session, Start, Turn};
use std::cell::RefCell;

const BETWEEN_TURNS: char = '\0';
/// Ends the text of a turn in which the program exits.
const EXIT: char = '\x04';
const RECORDED_TURNS: usize = 40;

/// The first turns that a program gives to `play`.
pub fn record(program: &dyn Program, play: impl FnOnce(&dyn Program)) -> Vec<u8> {
    let recording = Recording { program, turns: RefCell::default() };
    play(&recording);
    recording.turns.into_inner().join(&BETWEEN_TURNS.to_string()).into()
}

struct Recording<'a> {
    program: &'a dyn Program,
    turns: RefCell<Vec<String>>,
}

impl Recording<'_> {
    fn keep(&self, turn: Turn) -> Result<Turn> {
        let mut turns = self.turns.borrow_mut();
        if turns.len() == RECORDED_TURNS {
            bail!("the tape is full");
        }
        turns.push(turn.text.chars().chain(turn.end.is_some().then_some(EXIT)).collect());
        Ok(turn)
    }
}

impl Program for Recording<'_> {
    fn start(&self, start: &Start) -> Result<(Box<dyn Session + '_>, Turn)> {
        let (session, opening) = self.program.start(start)?;
        Ok((Box::new(RecordedSession { recording: self, session }), self.keep(opening)?))
    }
}

struct RecordedSession<'a> {
    recording: &'a Recording<'a>,
    session: Box<dyn Session + 'a>,
}

impl Session for RecordedSession<'_> {
    fn send(&mut self, line: &str) -> Result<Turn> {
        self.recording.keep(self.session.send(line)?)
    }

    fn close_input(&mut self) -> Result<Turn> {
        self.recording.keep(self.session.close_input()?)
    }

    fn finish(self: Box<Self>) -> Result<Files> {
        self.session.finish()
    }
}

/// Prints the next turn whatever is typed, and exits at once when none is left.
pub struct Replay(RefCell<std::vec::IntoIter<String>>);

impl Replay {
    pub fn new(bytes: &[u8]) -> Self {
        let turns: Vec<_> = String::from_utf8_lossy(bytes).split(BETWEEN_TURNS).map(str::to_owned).collect();
        Self(RefCell::new(turns.into_iter()))
    }

    fn next_turn(&self) -> Turn {
        let text = self.0.borrow_mut().next().unwrap_or_else(|| EXIT.to_string());
        match text.strip_suffix(EXIT) {
            Some(last) => Turn { text: last.to_owned(), end: Some(End::Exited(0)) },
            None => Turn::waiting(text),
        }
    }
}

impl Program for Replay {
    fn start(&self, _: &Start) -> Result<(Box<dyn Session + '_>, Turn)> {
        Ok((Box::new(self), self.next_turn()))
    }
}

impl Session for &Replay {
    fn send(&mut self, _: &str) -> Result<Turn> {
        Ok(self.next_turn())
    }

    fn close_input(&mut self) -> Result<Turn> {
        Ok(self.next_turn())
    }

    fn finish(self: Box<Self>) -> Result<Files> {
        Ok(Files::new())
    }
}
