//! Notices when the wall clock ends a run, since such a result must not be kept.

use crate::error::Result;
use crate::files::Files;
use crate::program::{FailureKind, Program, Session, Start, Turn};
use std::cell::Cell;
use std::ops::Deref;
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Alarm(Rc<Cell<bool>>);

impl Alarm {
    pub fn has_rung(&self) -> bool {
        self.0.get()
    }

    fn watch(&self, turn: Turn) -> Turn {
        if turn.failure().is_some_and(|failure| failure.kind == FailureKind::Stall) {
            self.0.set(true);
        }
        turn
    }
}

/// A program, or one of its sessions, that rings the alarm.
pub struct Watched<T>(pub T, pub Alarm);

impl<P: Deref<Target = dyn Program>> Program for Watched<P> {
    fn start(&self, start: &Start) -> Result<(Box<dyn Session + '_>, Turn)> {
        let (session, opening) = self.0.start(start)?;
        Ok((Box::new(Watched(session, self.1.clone())), self.1.watch(opening)))
    }

    fn takes_seed(&self) -> bool {
        self.0.takes_seed()
    }
}

impl Session for Watched<Box<dyn Session + '_>> {
    fn send(&mut self, line: &str) -> Result<Turn> {
        Ok(self.1.watch(self.0.send(line)?))
    }

    fn close_input(&mut self) -> Result<Turn> {
        Ok(self.1.watch(self.0.close_input()?))
    }

    fn finish(self: Box<Self>) -> Result<Files> {
        self.0.finish()
    }
}
