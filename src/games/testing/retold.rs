//! A program whose every turn is rewritten, for habits and bugs that change only what is printed.

use crate::common::error::Result;
use crate::common::files::Files;
use crate::model::program::{Program, Session, Start, Turn};

type Rewrite = fn(&Start, &str) -> String;

pub struct Retold<'a>(pub &'a dyn Program, pub Rewrite);

struct Retelling<'a> {
    session: Box<dyn Session + 'a>,
    start: Start,
    rewrite: Rewrite,
}

impl Retelling<'_> {
    fn tell(&self, turn: Turn) -> Turn {
        Turn { text: (self.rewrite)(&self.start, &turn.text), end: turn.end }
    }
}

impl Program for Retold<'_> {
    fn start(&self, start: &Start) -> Result<(Box<dyn Session + '_>, Turn)> {
        let (session, opening) = self.0.start(start)?;
        let retelling = Retelling { session, start: start.clone(), rewrite: self.1 };
        let opening = retelling.tell(opening);
        Ok((Box::new(retelling), opening))
    }
}

impl Session for Retelling<'_> {
    fn send(&mut self, line: &str) -> Result<Turn> {
        let turn = self.session.send(line)?;
        Ok(self.tell(turn))
    }

    fn close_input(&mut self) -> Result<Turn> {
        let turn = self.session.close_input()?;
        Ok(self.tell(turn))
    }

    fn finish(self: Box<Self>) -> Result<Files> {
        self.session.finish()
    }
}
