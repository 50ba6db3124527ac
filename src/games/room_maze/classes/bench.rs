//! One run of a driver: sends it commands, and splits what it prints into answers.

use super::defect::{Checked, Defect, Stop, Symptom, fault};
use crate::common::text;
use crate::engine::lexicon::questions::CONFIRMING;
use crate::engine::prompt::{Aim, Asks, Prompt};
use crate::engine::readers::words::has_word;
use crate::model::program::{End, FailureKind, Play, Program, Start};

/// Keeps a line well within what a terminal takes.
const COMMANDS_IN_A_LINE: usize = 100;

const DONE: &str = "\n<<done ";

/// A pause may take one line, or two, or wait for a character.
const TO_A_PAUSE: [&str; 3] = ["", "", "y"];

const EMPTY_LINES_TO_A_SLOW_DRIVER: usize = 4;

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

pub struct Output {
    /// What the call itself printed.
    pub chatter: String,
    /// What `print` then printed.
    pub printed: String,
    pub returned: bool,
    /// The room that it made, if it made one.
    pub handle: Handle,
}

pub struct Bench<'a> {
    play: Play<'a>,
    rooms_kept: usize,
    /// What has been printed since the last answer.
    pub pending: String,
    /// The last words that it printed before a wait.
    latest: String,
    /// It takes its seed from the clock again and again, and the clock moves on only between lines.
    pub is_paced: bool,
}

impl<'a> Bench<'a> {
    pub fn start(driver: &'a dyn Program, seed: u64) -> Checked<Self> {
        let start = Start { force_seed: driver.takes_seed(), ..Start::seeded(seed) };
        let play = Play::start(driver, start)?;
        Ok(Self { play, rooms_kept: 0, pending: String::new(), latest: String::new(), is_paced: false })
    }

    pub fn ask(&mut self, command: Command) -> Checked<Output> {
        Ok(self.ask_all(&[command])?.remove(0))
    }

    pub fn ask_all(&mut self, commands: &[Command]) -> Checked<Vec<Output>> {
        let mut answers = Vec::new();
        for line in commands.chunks(if self.is_paced { 1 } else { COMMANDS_IN_A_LINE }) {
            self.send(line)?;
            for &command in line {
                answers.push(self.await_answer(command)?);
            }
        }
        Ok(answers)
    }

    /// Where turns end by silence, a slow driver seems to wait. It passes over empty lines, which give it time.
    pub fn await_answer(&mut self, command: Command) -> Checked<Output> {
        for _ in 0..EMPTY_LINES_TO_A_SLOW_DRIVER {
            match self.answer(command, Aim::GoOn)? {
                Some(answer) => return Ok(answer),
                None => self.type_line("")?,
            }
        }
        fault(Symptom::Own, format!("{} waits for input", command.parts().1))
    }

    /// Repeats a call whose result is random.
    pub fn sample(&mut self, command: Command, times: usize) -> Checked<Vec<Output>> {
        let commands = vec![command; times];
        let answers = self.ask_all(&commands)?;
        let changes = answers.windows(2).filter(|pair| pair[0].printed != pair[1].printed).count();
        if self.is_paced || changes > times / 10 {
            return Ok(answers);
        }
        self.is_paced = true;
        self.ask_all(&commands)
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
            let printed = text::plain(&self.play.send(line)?.text);
            self.pending.push_str(&printed);
            if !printed.trim().is_empty() {
                self.latest = printed;
            }
        }
        Ok(())
    }

    /// The answer to a command that was sent, or `None` if the call waits for more than a yes or a no.
    pub fn answer(&mut self, command: Command, aim: Aim) -> Checked<Option<Output>> {
        for to_a_pause in TO_A_PAUSE {
            if self.pending.contains(DONE) || !self.is_running() {
                break;
            }
            match self.reply(aim, to_a_pause) {
                Some(reply) => self.type_line(&reply)?,
                None => break,
            }
        }
        let Some((output, rest)) = self.pending.split_once(DONE) else { return self.why_no_answer(command) };
        let (chatter, printed) = output.split_once("\n<<called>>\n").unwrap_or((output, ""));
        let answer = Output {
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

    /// What the next room that a command makes will be known by.
    pub fn next_handle(&self) -> Handle {
        self.rooms_kept
    }

    pub fn is_running(&self) -> bool {
        self.play.is_waiting()
    }

    pub fn has_exited(&self) -> bool {
        matches!(self.play.run().last().end, Some(End::Exited(_)))
    }

    /// What gets past the question that a call is asking, unless it asks for a move.
    fn reply(&self, aim: Aim, to_a_pause: &str) -> Option<String> {
        let question = self.latest.rsplit(">>\n").next().unwrap_or_default();
        let prompt = Prompt::ending(question);
        match prompt.asks() {
            Asks::Pause => Some(to_a_pause.to_owned()),
            asks if asks == Asks::YesOrNo || (aim == Aim::Quit && has_word(question, &CONFIRMING)) => {
                prompt.answers(aim).into_iter().next()
            }
            _ => None,
        }
    }

    fn why_no_answer(&self, command: Command) -> Checked<Option<Output>> {
        let called = command.parts().1;
        match &self.play.run().last().end {
            None => Ok(None),
            Some(End::Exited(_)) => fault(Symptom::Own, format!("{called} ends the program")),
            Some(End::Failed(failure)) => Err(Stop::Defect(Defect {
                symptom: match failure.kind {
                    FailureKind::Surroundings => Symptom::Unclear,
                    FailureKind::Crash => Symptom::Crash,
                    _ => Symptom::Endless,
                },
                what: format!("in {called}, the program {}", failure.what),
                place: failure.place.clone(),
            })),
        }
    }
}
