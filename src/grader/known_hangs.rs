//! Choosing among a submission's programs plays the games that judging then begins with. A hang among them is
//! waited for only the first time.

use crate::common::error::Result;
use crate::common::files::Files;
use crate::model::program::{Program, Session, Start, Turn};
use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

/// A flood would take megabytes to keep.
const LONGEST_TURN_KEPT: usize = 100_000;

/// Each hang and how long it took, by a digest of the start and of all that was printed and typed before it.
type Hangs = RefCell<HashMap<u64, (Turn, Duration)>>;

pub struct KnownHangs<'a> {
    program: Box<dyn Program + 'a>,
    hangs: Hangs,
}

impl<'a> KnownHangs<'a> {
    pub fn of(program: Box<dyn Program + 'a>) -> Self {
        Self { program, hangs: Hangs::default() }
    }

    pub fn has_hung(&self) -> bool {
        !self.hangs.borrow().is_empty()
    }
}

impl Program for KnownHangs<'_> {
    fn start(&self, start: &Start) -> Result<(Box<dyn Session + '_>, Turn)> {
        let mut game =
            Game { session: None, hangs: &self.hangs, history: DefaultHasher::new(), time: Duration::ZERO };
        let opening = game.turn(start, |session| {
            let (started, opening) = self.program.start(start)?;
            *session = Some(started);
            Ok(opening)
        })?;
        Ok((Box::new(game), opening))
    }

    fn takes_seed(&self) -> bool {
        self.program.takes_seed()
    }

    fn let_time_pass(&self) {
        self.program.let_time_pass();
    }
}

struct Game<'a> {
    /// `None` if the opening is a known hang.
    session: Option<Box<dyn Session + 'a>>,
    hangs: &'a Hangs,
    history: DefaultHasher,
    time: Duration,
}

impl<'a> Game<'a> {
    fn turn(
        &mut self,
        given: impl Hash,
        play: impl FnOnce(&mut Option<Box<dyn Session + 'a>>) -> Result<Turn>,
    ) -> Result<Turn> {
        given.hash(&mut self.history);
        let digest = self.history.finish();
        if let Some((turn, time)) = self.hangs.borrow().get(&digest) {
            self.time = *time;
            return Ok(turn.clone());
        }
        let turn = play(&mut self.session)?;
        self.time = self.session.as_ref().map_or(Duration::ZERO, |session| session.last_turn_time());
        if turn.has_hung() && turn.text.len() <= LONGEST_TURN_KEPT {
            self.hangs.borrow_mut().insert(digest, (turn.clone(), self.time));
        }
        turn.text.hash(&mut self.history);
        Ok(turn)
    }
}

impl Session for Game<'_> {
    fn send(&mut self, line: &str) -> Result<Turn> {
        self.turn(Some(line), |session| session.as_mut().expect("a run that waits has started").send(line))
    }

    fn close_input(&mut self) -> Result<Turn> {
        self.turn(None::<&str>, |session| {
            session.as_mut().expect("a run that waits has started").close_input()
        })
    }

    fn last_turn_time(&self) -> Duration {
        self.time
    }

    fn was_turn_guessed(&self) -> bool {
        self.session.as_ref().is_some_and(|session| session.was_turn_guessed())
    }

    fn finish(self: Box<Self>) -> Result<Files> {
        self.session.map_or_else(|| Ok(Files::new()), Session::finish)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::program::{End, Failure, FailureKind, run_script};
    use std::cell::Cell;

    const LIMIT: Duration = Duration::from_secs(3);

    /// Hangs on the line `h`, and at once under seed 1.
    #[derive(Clone, Copy)]
    struct Sticky<'a> {
        opening: &'a Cell<&'static str>,
        hangs: &'a Cell<usize>,
    }

    impl Sticky<'_> {
        fn answer(&self, hangs: bool) -> Turn {
            self.hangs.set(self.hangs.get() + usize::from(hangs));
            let failure = Failure { kind: FailureKind::Loop, what: "looped".to_owned(), place: None };
            Turn { text: self.opening.get().to_owned(), end: hangs.then_some(End::Failed(failure)) }
        }
    }

    impl Program for Sticky<'_> {
        fn start(&self, start: &Start) -> Result<(Box<dyn Session + '_>, Turn)> {
            Ok((Box::new(*self), self.answer(start.seed == 1)))
        }
    }

    impl Session for Sticky<'_> {
        fn send(&mut self, line: &str) -> Result<Turn> {
            Ok(self.answer(line == "h"))
        }

        fn close_input(&mut self) -> Result<Turn> {
            Ok(self.answer(false))
        }

        fn last_turn_time(&self) -> Duration {
            LIMIT
        }

        fn finish(self: Box<Self>) -> Result<Files> {
            Ok(Files::new())
        }
    }

    #[test]
    fn only_the_very_same_game_is_spared_its_hang() {
        let (opening, hangs) = (Cell::new("a1"), Cell::new(0));
        let program = KnownHangs::of(Box::new(Sticky { opening: &opening, hangs: &hangs }));
        let hangs_after = |start: Start, lines: &[&str]| {
            let lines = Vec::from_iter(lines.iter().map(|line| line.to_string()));
            assert!(run_script(&program, start, &lines).unwrap().last().has_hung());
            hangs.get()
        };
        let cut_short = Start { cut_short_after: Some(LIMIT / 8), ..Start::default() };
        assert_eq!(hangs_after(cut_short, &["x", "h"]), 1);
        assert_eq!([(); 2].map(|()| hangs_after(Start::default(), &["x", "h"])), [2, 2]);
        assert_eq!(hangs_after(Start::default(), &["y", "h"]), 3);
        assert_eq!([(); 2].map(|()| hangs_after(Start::seeded(1), &[])), [4, 4]);
        assert_eq!(program.start(&Start::seeded(1)).unwrap().0.last_turn_time(), LIMIT);
        opening.set("b2");
        assert_eq!(hangs_after(Start::default(), &["x", "h"]), 5);
    }
}
