//! One run of a driver: sends it commands, and splits what it prints into answers.

use crate::error::Error;
use crate::games::room_maze::reader::prompt::{Asks, Prompt};
use crate::program::{End, FailureKind, Place, Play, Program, Start};
use crate::text;

/// Keeps a line well within what a terminal takes.
const COMMANDS_IN_A_LINE: usize = 100;

/// A room that the driver keeps, by the order in which they were made.
pub type Handle = usize;

#[derive(Clone, Copy)]
pub enum Command {
    New,
    Start,
    Cheese,
    Pick,
    Adjacent(Handle),
    Next(Handle),
    Match(Handle, Handle),
    PairPick,
    Pair(Handle, Handle),
    PairMatch([Handle; 4]),
    /// Builds, starts and prints a new maze.
    Maze,
    Move(Handle),
    Current,
}

impl Command {
    /// Its name for the driver, what it calls, and its arguments.
    fn parts(self) -> (&'static str, &'static str, [Handle; 4]) {
        match self {
            Self::New => ("new", "Room() or print", [0; 4]),
            Self::Start => ("start", "makeStartRoom", [0; 4]),
            Self::Cheese => ("cheese", "makeCheeseRoom", [0; 4]),
            Self::Pick => ("pick", "Room's pick or print", [0; 4]),
            Self::Adjacent(room) => ("adjacent", "pickAdjacent", [room, 0, 0, 0]),
            Self::Next(room) => ("next", "nextMove", [room, 0, 0, 0]),
            Self::Match(one, other) => ("match", "matchRoom", [one, other, 0, 0]),
            Self::PairPick => ("pair-pick", "RoomPair's pick or print", [0; 4]),
            Self::Pair(one, other) => ("pair", "RoomPair(a, b) or print", [one, other, 0, 0]),
            Self::PairMatch(rooms) => ("pair-match", "matchPair", rooms),
            Self::Maze => ("maze", "Maze's build, start or print", [0; 4]),
            Self::Move(room) => ("move", "Maze's move", [room, 0, 0, 0]),
            Self::Current => ("current", "getCurrentRoom", [0; 4]),
        }
    }

    fn keeps_a_room(self) -> bool {
        matches!(
            self,
            Self::New
                | Self::Start
                | Self::Cheese
                | Self::Pick
                | Self::Adjacent(_)
                | Self::Next(_)
                | Self::Current
        )
    }
}

pub struct Answer {
    /// What the call itself printed.
    pub chatter: String,
    /// What `print` then printed.
    pub printed: String,
    pub returned: bool,
    /// The room that it made, if it made one.
    pub handle: Handle,
}

/// What went wrong, in so far as one class can pass it on to those built on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symptom {
    BadPick,
    BadMatch,
    BadStart,
    Own,
    /// The grader cannot tell whether anything is wrong.
    Unclear,
}

pub struct Fault {
    pub symptom: Symptom,
    /// Completes "Room fails its test: …", with no full stop.
    pub what: String,
    pub place: Option<Place>,
}

pub enum Stop {
    Fault(Fault),
    Grader(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Grader(error)
    }
}

pub type Checked<T = ()> = Result<T, Stop>;

pub fn fault<T>(symptom: Symptom, what: impl Into<String>) -> Checked<T> {
    Err(Stop::Fault(Fault { symptom, what: what.into(), place: None }))
}

pub struct Bench<'a> {
    play: Play<'a>,
    rooms_kept: usize,
    /// What has been printed since the last answer.
    pub pending: String,
}

impl<'a> Bench<'a> {
    pub fn start(driver: &'a dyn Program, seed: u64) -> Checked<Self> {
        let start = Start { force_seed: driver.takes_seed(), ..Start::seeded(seed) };
        Ok(Self { play: Play::start(driver, start)?, rooms_kept: 0, pending: String::new() })
    }

    pub fn ask(&mut self, command: Command) -> Checked<Answer> {
        Ok(self.ask_all(&[command])?.remove(0))
    }

    pub fn ask_all(&mut self, commands: &[Command]) -> Checked<Vec<Answer>> {
        let mut answers = Vec::new();
        for line in commands.chunks(COMMANDS_IN_A_LINE) {
            self.send(line)?;
            for &command in line {
                match self.answer(command)? {
                    Some(answer) => answers.push(answer),
                    None => return fault(Symptom::Own, format!("{} waits for input", command.parts().1)),
                }
            }
        }
        Ok(answers)
    }

    pub fn send(&mut self, commands: &[Command]) -> Checked {
        let written = commands.iter().map(|command| {
            let (name, _, [a, b, c, d]) = command.parts();
            format!("{name} {a} {b} {c} {d}")
        });
        self.type_line(&written.collect::<Vec<_>>().join(" "))
    }

    pub fn type_line(&mut self, line: &str) -> Checked {
        if self.play.is_waiting() {
            self.pending.push_str(&text::plain(&self.play.send(line)?.text));
        }
        Ok(())
    }

    /// The answer to a command that was sent, or `None` if the call is waiting for something other than a yes.
    pub fn answer(&mut self, command: Command) -> Checked<Option<Answer>> {
        const DONE: &str = "\n<<done ";
        for reply in [None, Some(""), Some("y")] {
            if !self.pending.contains(DONE) && self.play.is_waiting() {
                let prompt = Prompt::ending(&self.pending);
                match (prompt.asks(), reply) {
                    (Asks::YesOrNo, None) => self.type_line(&prompt.yes_and_no()[0])?,
                    (Asks::Pause, Some(reply)) => self.type_line(reply)?,
                    _ => {}
                }
            }
        }
        let Some((output, rest)) = self.pending.split_once(DONE) else { return self.why_no_answer(command) };
        let (chatter, printed) = output.split_once("\n<<called>>\n").unwrap_or((output, ""));
        let answer = Answer {
            chatter: chatter.to_owned(),
            printed: printed.to_owned(),
            returned: rest.starts_with("true"),
            handle: self.rooms_kept,
        };
        let used = self.pending.len() - rest.split_once('\n').map_or(0, |(_, rest)| rest.len());
        self.pending.drain(..used);
        self.rooms_kept += usize::from(command.keeps_a_room());
        Ok(Some(answer))
    }

    /// Whether the run overran a limit, which costs seconds.
    pub fn has_hung(&self) -> bool {
        self.play.run().last().failure().is_some_and(|failure| failure.kind != FailureKind::Crash)
    }

    fn why_no_answer(&self, command: Command) -> Checked<Option<Answer>> {
        let called = command.parts().1;
        match &self.play.run().last().end {
            None => Ok(None),
            Some(End::Exited(_)) => fault(Symptom::Own, format!("{called} ends the program")),
            Some(End::Failed(failure)) => Err(Stop::Fault(Fault {
                symptom: if failure.kind == FailureKind::Surroundings {
                    Symptom::Unclear
                } else {
                    Symptom::Own
                },
                what: format!("in {called}, the program {}", failure.what),
                place: failure.place.clone(),
            })),
        }
    }
}
