//! A program that runs whichever snippet a start names.

use crate::common::error::{Result, bad_input};
use crate::common::files::Files;
use crate::language::snippets::names_driver;
use crate::model::program::{End, Failure, FailureKind, Program, Session, Start, Turn};
use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

/// Without it, a function could print what the code prints last, and exit before the code checks anything.
const ENDED_EARLY: &str = "[the program exited before the end of the scenario's code]\n";

pub struct Dispatcher {
    /// `None` where it does not build, or is not needed.
    pub main: Option<Rc<dyn Program>>,
    pub routes: HashMap<String, Route>,
    pub end_mark: String,
}

pub enum Route {
    /// A driver, and the number of the snippet in it.
    Run(Rc<dyn Program>, usize),
    Fail(Failure),
}

impl Program for Dispatcher {
    fn start(&self, start: &Start) -> Result<(Box<dyn Session + '_>, Turn)> {
        let Some(code) = &start.code else {
            let what = "has no `main` that builds".to_owned();
            let unbuilt = || Ok(never_run(Failure { kind: FailureKind::Crash, what, place: None }));
            return self.main.as_ref().map_or_else(unbuilt, |main| main.start(start));
        };
        match self.routes.get(code).ok_or_else(|| bad_input("no scenario of the spec has this code"))? {
            Route::Fail(failure) => Ok(never_run(failure.clone())),
            Route::Run(driver, number) => {
                let start = Start { arguments: vec![number.to_string()], code: None, ..start.clone() };
                let (session, opening) = driver.start(&start)?;
                let mut run = SnippetRun { session, end_mark: &self.end_mark, is_through: false };
                let opening = run.read(opening);
                Ok((Box::new(run), opening))
            }
        }
    }

    fn takes_seed(&self) -> bool {
        let drivers = self.routes.values().filter_map(|route| match route {
            Route::Run(driver, _) => Some(driver),
            Route::Fail(_) => None,
        });
        drivers.chain(&self.main).all(|program| program.takes_seed())
    }
}

struct SnippetRun<'a> {
    session: Box<dyn Session + 'a>,
    end_mark: &'a str,
    is_through: bool,
}

impl SnippetRun<'_> {
    fn read(&mut self, mut turn: Turn) -> Turn {
        self.is_through |= turn.text.contains(self.end_mark);
        turn.text = turn.text.replace(self.end_mark, "");
        if let Some(End::Failed(failure)) = &mut turn.end {
            failure.place.take_if(|place| names_driver(&place.file));
        }
        if matches!(turn.end, Some(End::Exited(_))) && !self.is_through {
            let is_mid_line = !turn.text.is_empty() && !turn.text.ends_with('\n');
            turn.text += &format!("{}{ENDED_EARLY}", if is_mid_line { "\n" } else { "" });
            self.is_through = true;
        }
        turn
    }
}

impl Session for SnippetRun<'_> {
    fn send(&mut self, line: &str) -> Result<Turn> {
        let turn = self.session.send(line)?;
        Ok(self.read(turn))
    }

    fn close_input(&mut self) -> Result<Turn> {
        let turn = self.session.close_input()?;
        Ok(self.read(turn))
    }

    fn last_turn_time(&self) -> Duration {
        self.session.last_turn_time()
    }

    fn was_turn_guessed(&self) -> bool {
        self.session.was_turn_guessed()
    }

    fn finish(self: Box<Self>) -> Result<Files> {
        self.session.finish()
    }
}

fn never_run(failure: Failure) -> (Box<dyn Session>, Turn) {
    let turn = Turn { text: String::new(), end: Some(End::Failed(failure)) };
    (Box::new(Ended(turn.clone())), turn)
}

struct Ended(Turn);

impl Session for Ended {
    fn send(&mut self, _line: &str) -> Result<Turn> {
        Ok(self.0.clone())
    }

    fn close_input(&mut self) -> Result<Turn> {
        Ok(self.0.clone())
    }

    fn finish(self: Box<Self>) -> Result<Files> {
        Ok(Files::new())
    }
}
