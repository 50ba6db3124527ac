//! A program whose games follow one another in one JVM. The other end is host/ReusedHost.java.

use super::hosted::{self, DATA, Hosted};
use super::wire;
use crate::error::{Result, bail};
use crate::files::Files;
use crate::language::BuildSettings;
use crate::language::launched::working_files;
use crate::process::{Child, Role, Scratch};
use crate::program::{End, Program, Session, Start, Turn};
use crate::text;
use std::cell::RefCell;
use std::rc::Rc;

/// A program can leave files open, which only a new JVM is sure to close.
const MOST_GAMES: usize = 300;

pub struct Reused {
    hosted: Rc<Hosted>,
    settings: BuildSettings,
    data: Files,
    /// JVMs whose game is no longer wanted. There are several only if games were open at once.
    spare: RefCell<Vec<Jvm>>,
}

struct Jvm {
    // Before the folder, so that the process has ended when its folder is removed.
    child: Child,
    folder: Scratch,
    games: usize,
    is_running: bool,
}

struct Game<'a> {
    program: &'a Reused,
    /// Taken only when the game is dropped.
    jvm: Option<Jvm>,
    given: Files,
}

impl Reused {
    pub fn new(settings: &BuildSettings, data: &Files, hosted: Rc<Hosted>) -> Self {
        Self { hosted, settings: settings.clone(), data: data.clone(), spare: RefCell::default() }
    }

    /// A JVM with no game in it and an empty working folder.
    fn ready_jvm(&self) -> Result<Jvm> {
        let is_ready = |turn: &mut Turn| {
            wire::find(&wire::take_reports(&mut turn.text), "ready").is_some() && turn.end.is_none()
        };
        if let Some(mut jvm) = self.spare.borrow_mut().pop() {
            jvm.child.renew_limits();
            if jvm.child.send("stop").is_ok_and(|mut turn| is_ready(&mut turn)) {
                return Ok(jvm);
            }
        }
        let folder = self.settings.launcher.scratch(&Files::new())?;
        let mut command = self.hosted.host_command("ReusedHost");
        command.arguments.push(self.hosted.build.path().join(DATA).into());
        command.folder = folder.path().to_owned();
        command.role = Role::Student;
        command.limits = self.settings.limits.clone();
        let (child, mut opening) = self.settings.launcher.spawn(&command)?;
        if !is_ready(&mut opening) {
            let why = opening.failure().map_or(&opening.text, |failure| &failure.what);
            bail!("Java did not start: {}", text::clip(why.trim(), 600));
        }
        Ok(Jvm { child, folder, games: 0, is_running: true })
    }
}

impl Program for Reused {
    fn start(&self, start: &Start) -> Result<(Box<dyn Session + '_>, Turn)> {
        let mut jvm = self.ready_jvm()?;
        jvm.games += 1;
        jvm.child.renew_limits();
        // The host writes the files, so that the grader never writes where a student's process lives.
        let given = working_files(&self.data, start);
        let file_order = |(name, content): (&String, &Vec<u8>)| match start.files.contains_key(name) {
            true => wire::order("file", [name.as_bytes(), content]),
            false => wire::order("own-file", [name]),
        };
        let mut orders: Vec<String> = given.iter().map(file_order).collect();
        orders.push(wire::order("start", hosted::seed_arguments(start).iter().chain(&start.arguments)));
        let mut game = Game { program: self, jvm: Some(jvm), given };
        let opening = game.give(&orders.join("\n"))?;
        Ok((Box::new(game), opening))
    }
}

impl Game<'_> {
    fn jvm(&mut self) -> &mut Jvm {
        self.jvm.as_mut().expect("a game keeps its JVM until it is dropped")
    }

    fn give(&mut self, order: &str) -> Result<Turn> {
        self.jvm().is_running = false;
        let mut turn = self.jvm().child.send(order)?;
        self.jvm().is_running = turn.end.is_none();
        let reports = self.program.hosted.read_reports(&mut turn);
        if let Some(fault) = wire::find(&reports, "fault") {
            bail!("cannot set up a game's folder: {}", text::clip(&fault.fields.concat(), 600));
        }
        let status = wire::find(&reports, "exit").and_then(|report| report.fields.first()?.parse().ok());
        turn.end = turn.end.or(status.map(End::Exited));
        Ok(turn)
    }
}

impl Session for Game<'_> {
    fn send(&mut self, line: &str) -> Result<Turn> {
        self.give(&wire::order("line", [format!("{line}\n")]))
    }

    fn close_input(&mut self) -> Result<Turn> {
        self.give("end-of-input")
    }

    fn finish(mut self: Box<Self>) -> Result<Files> {
        let given = std::mem::take(&mut self.given);
        self.jvm().folder.changes(&given)
    }
}

impl Drop for Game<'_> {
    fn drop(&mut self) {
        let reusable = self.jvm.take().filter(|jvm| jvm.is_running && jvm.games < MOST_GAMES);
        self.program.spare.borrow_mut().extend(reusable);
    }
}
