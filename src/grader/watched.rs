//! A built program as judges see it: it knows its source's literals and whether that can use chance, and
//! notices when the wall clock ends a run or a turn, since such a result must not be kept.

use crate::common::error::Result;
use crate::common::files::Files;
use crate::language::{Language, tokens};
use crate::model::program::{FailureKind, Program, Session, Start, Turn};
use crate::submission::kinds;
use regex::bytes::Regex;
use std::cell::{Cell, LazyCell};
use std::ops::Deref;
use std::rc::Rc;
use std::sync::LazyLock;
use std::time::Duration;

#[derive(Clone)]
pub struct Watch {
    met_wall_clock: Rc<Cell<bool>>,
    guessed_a_turn: Rc<Cell<bool>>,
    may_use_chance: bool,
    literals: Rc<Literals>,
    /// In place of the limit.
    longest_turn: Option<Duration>,
}

/// Few programs need them, so the source is parsed for them only then.
type Literals = LazyCell<Vec<String>, Box<dyn FnOnce() -> Vec<String>>>;

impl Watch {
    /// For the programs that are built from these files, among which are these `sources` in this language.
    pub fn over(files: &Files, language: &'static dyn Language, sources: &Files) -> Self {
        // Parts of words count, comments too. Hash tables and threads can bring chance without naming it.
        static CHANCE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(concat!(
                r"(?i-u)rand|rng|shuffle|seed|mt19937|entropy|secrets|uuid|guid|hash|thread|getpid|tmpnam",
                r"|time|clock|chrono|\bdate|localdate|instant|calendar|tick|counter\(|rdtsc|now\b",
            ))
            .unwrap()
        });
        let may_use_chance = files.iter().any(|(name, content)| {
            kinds::is_library(name) || (kinds::is_code(name) && CHANCE.is_match(content))
        });
        let sources = sources.clone();
        let literals = Rc::new(Literals::new(Box::new(move || tokens::quoted(language, &sources))));
        Self {
            met_wall_clock: Rc::default(),
            guessed_a_turn: Rc::default(),
            may_use_chance,
            literals,
            longest_turn: None,
        }
    }

    pub fn cutting_short_after(&self, longest_turn: Option<Duration>) -> Self {
        Self { longest_turn, ..self.clone() }
    }

    pub fn met_wall_clock(&self) -> bool {
        self.met_wall_clock.get() || self.guessed_a_turn.get()
    }

    pub fn guessed_a_turn(&self) -> bool {
        self.guessed_a_turn.get()
    }

    /// What a reader of the result must know of how the program was watched.
    pub fn note(&self) -> Option<String> {
        let guessed = "The end of some turns was guessed from silence, since the program has threads, starts \
            another program or reads in an unusual way. Linux needs no guess, so its verdict stands.";
        self.guessed_a_turn.get().then(|| guessed.to_owned())
    }

    fn see(&self, turn: Turn, session: &dyn Session) -> Turn {
        if session.was_turn_guessed() {
            self.guessed_a_turn.set(true);
        }
        if turn.failure().is_some_and(|failure| failure.kind == FailureKind::Stall) {
            self.met_wall_clock.set(true);
        }
        turn
    }
}

/// A program, or one of its sessions, under a watch.
pub struct Watched<T>(pub T, pub Watch);

impl<P: Deref<Target: Program>> Program for Watched<P> {
    fn start(&self, start: &Start) -> Result<(Box<dyn Session + '_>, Turn)> {
        let cut_short_after = start.cut_short_after.or(self.1.longest_turn);
        let (session, opening) = self.0.start(&Start { cut_short_after, ..start.clone() })?;
        let opening = self.1.see(opening, &*session);
        Ok((Box::new(Watched(session, self.1.clone())), opening))
    }

    fn takes_seed(&self) -> bool {
        self.0.takes_seed()
    }

    fn may_use_chance(&self) -> bool {
        self.1.may_use_chance
    }

    fn literals(&self) -> &[String] {
        &self.1.literals
    }

    fn let_time_pass(&self) {
        self.0.let_time_pass();
    }
}

impl Session for Watched<Box<dyn Session + '_>> {
    fn send(&mut self, line: &str) -> Result<Turn> {
        Ok(self.1.see(self.0.send(line)?, &*self.0))
    }

    fn close_input(&mut self) -> Result<Turn> {
        Ok(self.1.see(self.0.close_input()?, &*self.0))
    }

    fn last_turn_time(&self) -> Duration {
        self.0.last_turn_time()
    }

    fn finish(self: Box<Self>) -> Result<Files> {
        self.0.finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::LANGUAGES;

    #[test]
    fn only_a_source_that_names_no_chance_is_taken_to_have_none() {
        let may = |name: &str, text: &str| {
            Watch::over(&Files::from([(name.to_owned(), text.into())]), LANGUAGES[0], &Files::new())
                .may_use_chance
        };
        for text in
            ["rand() % 4", "Math.random()", "Collections.shuffle(a)", "System.nanoTime()", "HashSet::new()"]
        {
            assert!(may("Main.java", text), "{text}");
        }
        assert!(may("lib/dice.jar", ""));
        assert!(!may("main.cpp", "int main() { update(attempts); }"));
        assert!(!may("README.txt", "random"));
    }
}
