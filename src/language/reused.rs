//! A program whose games follow one another in one process, which runs a host of the grader's.

use super::BuildSettings;
use super::launched::working_files;
use super::wire::{self, Report};
use crate::common::error::{Result, bail};
use crate::common::files::Files;
use crate::common::text;
use crate::model::program::{End, Failure, FailureKind, Program, Session, Start, Turn};
use crate::process::{Child, Command, Role, Scratch};
use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

/// A program can leave files open, which only a new process is sure to close.
const MOST_GAMES: usize = 300;

/// Where in a build's folder the submission's data files are.
pub const DATA: &str = "data";

/// A build, with the grader's code that runs it.
///
/// A host reports `ready`. It takes the orders `file`, `own-file` and `input`, and then `start`. While the game
/// waits it takes `line` or `end-of-input`. It reports `exit` if the game ends, and is ready again after `stop`.
pub trait Host {
    /// As in "Java did not start".
    const NAME: &str;

    /// The command that starts it. Its folder, role and limits are filled in for it.
    fn serving_command(&self) -> Command;

    /// Takes its reports out of a turn, and ends the turn with the failure that they tell of.
    fn read_reports(&self, turn: &mut Turn) -> Vec<Report>;
}

pub struct Reused<H> {
    host: Rc<H>,
    settings: BuildSettings,
    data: Files,
    /// Processes whose game is no longer wanted. There are several only if games were open at once.
    spare: RefCell<Vec<Server>>,
}

struct Server {
    // Before the folder, so that the process has ended when its folder is removed.
    child: Child,
    folder: Scratch,
    games: usize,
    is_running: bool,
}

struct Game<'a, H> {
    program: &'a Reused<H>,
    /// Taken only when the game is dropped.
    server: Option<Server>,
    given: Files,
}

/// The seed and whether to force it, as every host reads them.
pub fn seed_arguments(start: &Start) -> [String; 2] {
    [start.seed.cast_signed().to_string(), start.force_seed.to_string()]
}

/// Ends a turn with the failure that a host reported. Passing a limit can throw, and the limit is the plainer cause.
pub fn end_with(turn: &mut Turn, reported: Option<Failure>) {
    let Some(reported) = reported else { return };
    let failure = match turn.failure().filter(|seen| seen.kind == FailureKind::Overrun) {
        Some(overrun) => Failure { place: reported.place, ..overrun.clone() },
        None => reported,
    };
    turn.end = Some(End::Failed(failure));
}

impl<H: Host> Reused<H> {
    pub fn new(settings: &BuildSettings, data: &Files, host: Rc<H>) -> Self {
        Self { host, settings: settings.clone(), data: data.clone(), spare: RefCell::default() }
    }

    /// A process with no game in it and an empty working folder.
    fn ready_server(&self) -> Result<Server> {
        let is_ready = |turn: &mut Turn| {
            wire::find(&wire::take_reports(&mut turn.text), "ready").is_some() && turn.end.is_none()
        };
        if let Some(mut server) = self.spare.borrow_mut().pop() {
            server.child.renew_limits();
            if server.child.send("stop").is_ok_and(|mut turn| is_ready(&mut turn)) {
                return Ok(server);
            }
        }
        let folder = self.settings.launcher.scratch(&Files::new())?;
        let mut command = self.host.serving_command();
        command.folder = folder.path().to_owned();
        command.role = Role::Student;
        command.limits = self.settings.limits.clone();
        let (child, mut opening) = self.settings.launcher.spawn(&command)?;
        if !is_ready(&mut opening) {
            let why = opening.failure().map_or(&opening.text, |failure| &failure.what);
            bail!("{} did not start: {}", H::NAME, text::clip(why.trim(), 600));
        }
        Ok(Server { child, folder, games: 0, is_running: true })
    }
}

impl<H: Host> Program for Reused<H> {
    fn start(&self, start: &Start) -> Result<(Box<dyn Session + '_>, Turn)> {
        let mut server = self.ready_server()?;
        server.games += 1;
        server.child.renew_limits();
        server.child.cut_short_after(start.cut_short_after);
        // The host writes the files, so that the grader never writes where a student's process lives.
        let given = working_files(&self.data, start);
        let file_order = |(name, content): (&String, &Vec<u8>)| match start.files.contains_key(name) {
            true => wire::order("file", [name.as_bytes(), content]),
            false => wire::order("own-file", [name]),
        };
        let mut orders: Vec<String> = given.iter().map(file_order).collect();
        orders.extend(start.input.iter().map(|input| wire::order("input", [input])));
        orders.push(wire::order("start", seed_arguments(start).iter().chain(&start.arguments)));
        let mut game = Game { program: self, server: Some(server), given };
        let opening = game.give(&orders.join("\n"))?;
        Ok((Box::new(game), opening))
    }
}

impl<H: Host> Game<'_, H> {
    fn server(&mut self) -> &mut Server {
        self.server.as_mut().expect("a game keeps its process until it is dropped")
    }

    fn give(&mut self, order: &str) -> Result<Turn> {
        self.server().is_running = false;
        let mut turn = self.server().child.send(order)?;
        self.server().is_running = turn.end.is_none();
        let reports = self.program.host.read_reports(&mut turn);
        if let Some(fault) = wire::find(&reports, "fault") {
            bail!("cannot set up a game's folder: {}", text::clip(&fault.fields.concat(), 600));
        }
        let status = wire::find(&reports, "exit").and_then(|report| report.fields.first()?.parse().ok());
        turn.end = turn.end.or(status.map(End::Exited));
        Ok(turn)
    }
}

impl<H: Host> Session for Game<'_, H> {
    fn send(&mut self, line: &str) -> Result<Turn> {
        self.give(&wire::order("line", [format!("{line}\n")]))
    }

    fn close_input(&mut self) -> Result<Turn> {
        self.give("end-of-input")
    }

    fn last_turn_time(&self) -> Duration {
        self.server.as_ref().map_or(Duration::ZERO, |server| server.child.last_turn_time())
    }

    fn finish(mut self: Box<Self>) -> Result<Files> {
        let given = std::mem::take(&mut self.given);
        self.server().folder.changes(&given)
    }
}

impl<H> Drop for Game<'_, H> {
    fn drop(&mut self) {
        let reusable = self.server.take().filter(|server| server.is_running && server.games < MOST_GAMES);
        self.program.spare.borrow_mut().extend(reusable);
    }
}
