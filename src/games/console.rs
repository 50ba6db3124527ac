//! A reference game as a program, so that it is played and graded like any student's.

use crate::common::error::Result;
use crate::common::files::Files;
use crate::model::program::{End, Program, Session, Start, Turn};
use crate::reference::{Console, Reply};

/// Holds the function that sets up a game for a start.
pub struct ConsoleProgram<F>(pub F);

impl<C: Console + 'static, F: Fn(&Start) -> Result<C>> Program for ConsoleProgram<F> {
    fn start(&self, start: &Start) -> Result<(Box<dyn Session + '_>, Turn)> {
        let mut console = (self.0)(start)?;
        let opening = turn(console.open());
        Ok((Box::new(ConsoleSession(console)), opening))
    }
}

struct ConsoleSession<C>(C);

impl<C: Console> Session for ConsoleSession<C> {
    fn send(&mut self, line: &str) -> Result<Turn> {
        Ok(turn(self.0.answer(line)))
    }

    fn close_input(&mut self) -> Result<Turn> {
        Ok(turn(Reply { text: String::new(), over: true }))
    }

    fn finish(self: Box<Self>) -> Result<Files> {
        Ok(self.0.files_written().into_iter().map(|(name, text)| (name, text.into_bytes())).collect())
    }
}

fn turn(reply: Reply) -> Turn {
    Turn { text: reply.text, end: reply.over.then_some(End::Exited(0)) }
}
