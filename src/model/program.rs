//! The Program seam: anything that can be played a line at a time.

use crate::common::error::Result;
use crate::common::files::{self, Files};
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// Everything that decides a run besides the lines typed.
#[derive(Clone, Debug, Default, Hash, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Start {
    /// Decides the clock and every other source of randomness.
    pub seed: u64,
    /// Also seeds a generator that the program left unseeded or seeded with a constant, where that can be done.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub force_seed: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub arguments: Vec<String>,
    /// Put in the working folder, over the submission's own data files.
    #[serde(with = "files::as_text", skip_serializing_if = "Files::is_empty")]
    pub files: Files,
    /// Leaves the submission's own data files out of the working folder.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub without_own_files: bool,
    /// The whole of stdin, given byte for byte and then ended, so that the opening is the whole run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
    /// Statements that run in place of the program's `main`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// Ends a turn that is busy or blocked for this long as if it had reached the spec's limit.
    #[serde(skip)]
    pub cut_short_after: Option<Duration>,
}

impl Start {
    pub fn seeded(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    /// It gives the program no argument, file, input or code.
    pub fn is_bare(&self) -> bool {
        self.arguments.is_empty() && self.files.is_empty() && self.input.is_none() && self.code.is_none()
    }
}

/// What a program printed, on stdout and stderr, until it next waited for a line or ended.
#[derive(Clone, Debug, PartialEq)]
pub struct Turn {
    /// As printed, with bytes that are not UTF-8 read as code page 437. A crash report is not part of it.
    pub text: String,
    /// `None` while the program waits.
    pub end: Option<End>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum End {
    /// It ended by itself, with any status.
    Exited(i32),
    Failed(Failure),
}

/// How a program stands after a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Waiting,
    Ended,
    /// It crashed, hung or passed a limit.
    Failed,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub kind: FailureKind,
    /// Completes "The program …", with no full stop: "printed more than 16 MB without asking for input".
    pub what: String,
    /// The student's own line, where a crash report names one.
    pub place: Option<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureKind {
    /// A signal, an uncaught exception or a panic.
    Crash,
    /// It used up its CPU time or virtual time.
    Loop,
    /// It sat asleep or blocked until the wall clock's backstop.
    Stall,
    /// It passed the limit on output.
    Flood,
    /// It passed the limit on memory, processes or files.
    Overrun,
    /// A sanitizer found a memory error or a leak. Only a program built for that check fails so.
    Memory,
    /// Every turn was within the limits, but the run as a whole was not. The grader chose its length.
    LongRun,
    /// The grader's surroundings are to blame, as with no display. This is `review`, never a loss.
    Surroundings,
}

impl FailureKind {
    /// Whether it takes the whole of a limit to find out.
    pub fn is_hang(self) -> bool {
        matches!(self, Self::Loop | Self::Stall | Self::Flood)
    }
}

/// A line of a submission's source.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub file: String,
    pub line: usize,
}

impl Place {
    /// The text of that line.
    pub fn line_in<'a>(&self, sources: &'a Files) -> Option<&'a str> {
        str::from_utf8(sources.get(&self.file)?).ok()?.lines().nth(self.line.checked_sub(1)?)
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}:{}", self.file, self.line)
    }
}

pub trait Program {
    /// Starts a run and reads up to its first wait.
    fn start(&self, start: &Start) -> Result<(Box<dyn Session + '_>, Turn)>;

    /// Whether `Start::seed` reaches the program's clock and entropy on this machine.
    fn takes_seed(&self) -> bool {
        true
    }

    /// False only if its source names no random numbers and no clock, so that one start stands for all.
    fn may_use_chance(&self) -> bool {
        true
    }

    /// The strings and characters in its source, in order.
    fn literals(&self) -> &[String] {
        &[]
    }

    /// Lets a twentieth of a second pass on the clock that the program reads. Where no seed reaches that
    /// clock, nothing else can bring another game.
    fn let_time_pass(&self) {
        std::thread::sleep(Duration::from_millis(50));
    }
}

/// One run of a program. Dropping it ends the program.
pub trait Session {
    fn send(&mut self, line: &str) -> Result<Turn>;

    /// Signals the end of input, for programs that read until then.
    fn close_input(&mut self) -> Result<Turn>;

    /// About how long the latest turn was busy or blocked. A turn too quick to measure gives zero.
    fn last_turn_time(&self) -> Duration {
        Duration::ZERO
    }

    /// Whether only the program's silence said that the latest turn was over.
    fn was_turn_guessed(&self) -> bool {
        false
    }

    /// Ends the program and returns the files that it made or changed.
    fn finish(self: Box<Self>) -> Result<Files>;
}

/// The record of a run: `turns[0]` is the opening, and `turns[n + 1]` answers `lines[n]`.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub start: Start,
    pub lines: Vec<String>,
    pub turns: Vec<Turn>,
    pub files_written: Files,
}

impl Run {
    pub fn last(&self) -> &Turn {
        self.turns.last().expect("a run has an opening")
    }

    /// Turn `first` and all after it, as one.
    pub fn turns_from(&self, first: usize) -> Turn {
        let texts: Vec<&str> = self.turns[first..].iter().map(|turn| turn.text.as_str()).collect();
        Turn { text: texts.join("\n"), end: self.last().end.clone() }
    }
}

impl Turn {
    pub fn waiting(text: impl Into<String>) -> Self {
        Self { text: text.into(), end: None }
    }

    pub fn phase(&self) -> Phase {
        match self.end {
            None => Phase::Waiting,
            Some(End::Exited(_)) => Phase::Ended,
            Some(End::Failed(_)) => Phase::Failed,
        }
    }

    /// Its text, without the rest of a flood, which changes no verdict.
    pub fn readable(&self) -> &str {
        const MOST_READ_OF_A_FAILURE: usize = 100_000;
        let cut = self.failure().and_then(|_| self.text.char_indices().nth(MOST_READ_OF_A_FAILURE));
        cut.map_or(&self.text, |(end, _)| &self.text[..end])
    }

    pub fn has_hung(&self) -> bool {
        self.failure().is_some_and(|failure| failure.kind.is_hang())
    }

    pub fn failure(&self) -> Option<&Failure> {
        match &self.end {
            Some(End::Failed(failure)) => Some(failure),
            _ => None,
        }
    }
}

/// A session that keeps its record.
pub struct Play<'a> {
    session: Box<dyn Session + 'a>,
    run: Run,
}

impl<'a> Play<'a> {
    pub fn start(program: &'a dyn Program, start: Start) -> Result<Self> {
        let (session, opening) = program.start(&start)?;
        let run = Run { start, lines: Vec::new(), turns: vec![opening], files_written: Files::new() };
        Ok(Self { session, run })
    }

    /// Starts a run, and types the lines for as long as it waits for them.
    pub fn after(program: &'a dyn Program, start: Start, lines: &[String]) -> Result<Self> {
        let mut play = Self::start(program, start)?;
        for line in lines {
            play.send(line)?;
        }
        Ok(play)
    }

    pub fn run(&self) -> &Run {
        &self.run
    }

    pub fn is_waiting(&self) -> bool {
        self.run.last().end.is_none()
    }

    /// Types a line. Once the program has ended, this types nothing and returns its last turn.
    pub fn send(&mut self, line: &str) -> Result<&Turn> {
        if self.is_waiting() {
            let turn = self.session.send(line)?;
            self.run.lines.push(line.to_owned());
            self.run.turns.push(turn);
        }
        Ok(self.run.last())
    }

    /// Ends the input. What the program then prints joins its last turn.
    pub fn close_input(&mut self) -> Result<&Turn> {
        if self.is_waiting() {
            let rest = self.session.close_input()?;
            let last = self.run.turns.last_mut().expect("a run has an opening");
            last.text.push_str(&rest.text);
            last.end = rest.end;
        }
        Ok(self.run.last())
    }

    /// Takes the run to have ended after so many lines, for a program that then started over.
    pub fn end_after(&mut self, lines: usize) {
        self.run.lines.truncate(lines);
        self.run.turns.truncate(lines + 1);
        self.run.turns[lines].end = Some(End::Exited(0));
    }

    pub fn finish(mut self) -> Result<Run> {
        self.run.files_written = self.session.finish()?;
        Ok(self.run)
    }
}

/// Types the lines for as long as the program waits for them.
pub fn run_script(program: &dyn Program, start: Start, lines: &[String]) -> Result<Run> {
    Play::after(program, start, lines)?.finish()
}
