//! Small programs for the engine's tests, and a game on a line of three cells.

use crate::common::error::Result;
use crate::common::files::Files;
use crate::engine::dialogue::Observer;
use crate::model::program::{End, Failure, FailureKind, Program, Run, Session, Start, Turn};
use std::cell::{Cell, RefCell};
use std::time::Duration;

pub const LIMIT: Duration = Duration::from_secs(4);

type Reply<'a> = Box<dyn Fn(&Start, &[String]) -> Turn + 'a>;

/// A program whose turn depends only on its start and the lines so far. A line `N ms` takes that long.
pub struct Machine<'a> {
    reply: Reply<'a>,
    pub starts: RefCell<Vec<Start>>,
    /// Those of all its runs.
    pub lines: RefCell<Vec<String>>,
    pub uses_chance: bool,
    pub literals: Vec<String>,
    pub has_given_literals: Cell<bool>,
    pub has_let_time_pass: Cell<bool>,
}

/// A name, what is printed there, and pairs such as `y>start`: a line and where it leads. `*` is any line.
pub type State = (&'static str, &'static str, &'static str);

const GAME: [State; 3] = [
    ("start", "<0>\nMove: ", "r>middle"),
    ("middle", "<1>\nMove: ", "l>start r>far"),
    ("far", "<2>\nMove: ", "l>middle"),
];

impl<'a> Machine<'a> {
    pub fn new(reply: impl Fn(&Start, &[String]) -> Turn + 'a) -> Self {
        Self {
            reply: Box::new(reply),
            starts: RefCell::default(),
            lines: RefCell::default(),
            uses_chance: true,
            literals: Vec::new(),
            has_given_literals: Cell::new(false),
            has_let_time_pass: Cell::new(false),
        }
    }

    /// It begins in the first state. Those of the game are there too, unless these take their names.
    pub fn of(states: &'a [State]) -> Self {
        let named = move |name: &str| states.iter().chain(&GAME).find(|state| state.0 == name).copied();
        Self::new(move |_, lines| {
            let mut name = states.first().map_or("start", |state| state.0);
            for line in lines {
                let ways = || named(name).unwrap().2.split(' ').filter_map(|way| way.split_once('>'));
                let way = ways().find(|way| way.0 == line).or_else(|| ways().find(|way| way.0 == "*"));
                name = way.map_or(name, |way| way.1);
            }
            match name {
                "exit" => ended("Bye\n"),
                "crash" => failed(FailureKind::Crash),
                "hang" => failed(FailureKind::Loop),
                "no-display" => failed(FailureKind::Surroundings),
                "too-long" => failed(FailureKind::LongRun),
                _ => Turn::waiting(named(name).unwrap().1),
            }
        })
    }

    pub fn runs(&self) -> usize {
        self.starts.borrow().len()
    }
}

pub fn ended(text: &str) -> Turn {
    Turn { text: text.to_owned(), end: Some(End::Exited(0)) }
}

pub fn failed(kind: FailureKind) -> Turn {
    Turn { text: String::new(), end: Some(End::Failed(Failure { kind, what: "failed".into(), place: None })) }
}

/// A run that waits after each of these texts, and gets the key `k`.
pub fn run_of(texts: &[&str]) -> Run {
    Run {
        start: Start::default(),
        lines: vec!["k".to_owned(); texts.len() - 1],
        turns: texts.iter().copied().map(Turn::waiting).collect(),
        files_written: Files::new(),
    }
}

impl Program for Machine<'_> {
    fn start(&self, start: &Start) -> Result<(Box<dyn Session + '_>, Turn)> {
        self.starts.borrow_mut().push(start.clone());
        let mut session = MachineSession { machine: self, start: start.clone(), lines: vec![], time: LIMIT };
        let opening = session.turn();
        Ok((Box::new(session), opening))
    }

    fn may_use_chance(&self) -> bool {
        self.uses_chance
    }

    fn literals(&self) -> &[String] {
        self.has_given_literals.set(true);
        &self.literals
    }

    fn let_time_pass(&self) {
        self.has_let_time_pass.set(true);
    }
}

struct MachineSession<'a> {
    machine: &'a Machine<'a>,
    start: Start,
    lines: Vec<String>,
    time: Duration,
}

impl MachineSession<'_> {
    fn turn(&mut self) -> Turn {
        let turn = (self.machine.reply)(&self.start, &self.lines);
        let asked = self.lines.last().and_then(|line| line.strip_suffix(" ms")?.parse().ok());
        let needed = if turn.has_hung() { Duration::MAX } else { Duration::from_millis(asked.unwrap_or(0)) };
        self.time = needed.min(self.start.cut_short_after.unwrap_or(LIMIT));
        if needed > self.time && !turn.has_hung() { failed(FailureKind::Loop) } else { turn }
    }
}

impl Session for MachineSession<'_> {
    fn send(&mut self, line: &str) -> Result<Turn> {
        self.lines.push(line.to_owned());
        self.machine.lines.borrow_mut().push(line.to_owned());
        Ok(self.turn())
    }

    fn close_input(&mut self) -> Result<Turn> {
        Ok(ended(""))
    }

    fn last_turn_time(&self) -> Duration {
        self.time
    }

    fn finish(self: Box<Self>) -> Result<Files> {
        Ok(Files::from([("saved".to_owned(), Vec::new())]))
    }
}

pub struct LineObserver;

impl Observer for LineObserver {
    fn keys(&self, _text: &str) -> Vec<String> {
        vec!["r".to_owned(), "l".to_owned()]
    }

    fn shows_game(&self, text: &str) -> bool {
        text.contains('<')
    }

    fn is_at_start(&self, text: &str) -> Option<bool> {
        text.rsplit_once('<').map(|(_, cell)| cell.starts_with('0'))
    }
}
