//! One child, with a thread to write to it and a thread to read from it.

use super::prompts::Ending;
use super::shim::{self, Announcements, Event};
use super::system::Group;
use super::{Habits, Keeper, Portable};
use crate::common::error::Result;
use crate::common::text;
use crate::process::limits::{Allowance, Overrun, Printed, TurnLimits, TurnTime};
use crate::process::outcome::{Outcome, Report};
use crate::process::{Command, Process, lock, scratch};
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

/// How often a long turn is measured against the limits.
const INTERVAL: Duration = Duration::from_millis(100);
/// How often a child that has closed its output is asked whether it has ended.
const EXIT_INTERVAL: Duration = Duration::from_micros(200);
/// How long the output of a child that has ended may stay open.
const LAST_OUTPUT: Duration = Duration::from_secs(2);
const MOST_FRAMES: usize = 64;

pub struct Run {
    group: Group,
    /// `None` once the input has ended.
    input: Option<Sender<Vec<u8>>>,
    events: Receiver<Event>,
    printed: Printed,
    allowed: Allowance,
    cut_short_after: Option<Duration>,
    folder: PathBuf,
    bytes_at_start: u64,
    wait_marker: Option<&'static str>,
    /// `None` for a child with no shim.
    announced: Option<Announced>,
    habits: Arc<Mutex<Habits>>,
    /// `None` once the child is dead.
    keeper: Option<Arc<Keeper>>,
}

/// What the shim has announced so far.
#[derive(Default)]
struct Announced {
    has_started: bool,
    /// In this turn.
    is_waiting: bool,
    has_threads: bool,
    /// Since its last wait.
    has_process: bool,
    trace: Vec<u64>,
}

/// What one turn has used.
struct Used {
    cpu_at_start: Option<Duration>,
    time: TurnTime,
    last_reading: Instant,
    is_guess: bool,
}

impl Run {
    pub fn start(portable: &Portable, command: &Command, has_input: bool) -> io::Result<Self> {
        let bytes_at_start = scratch::bytes_in(&command.folder).unwrap_or(0);
        let (programs_input, input) = io::pipe()?;
        let (output, programs_output) = io::pipe()?;
        let mut launch = std::process::Command::new(&command.program);
        launch.args(&command.arguments).current_dir(&command.folder);
        launch.env_clear().envs(command.environment.iter().cloned());
        launch.stdin(programs_input).stdout(programs_output.try_clone()?).stderr(programs_output);
        let habits = portable.habits_of(command);
        let pin = command.pin.filter(|_| lock(&habits).has_shim);
        if let Some(pin) = pin {
            portable
                .shim
                .preload(launch.env(shim::SETTINGS_VARIABLE, shim::settings(pin, command, has_input)));
        }
        let allowed = Allowance::of(command);
        let group = Group::spawn(&mut launch, &allowed, pin.is_some())?;
        portable.keeper.toggle(group.id());
        let input = write_in_background(input);
        let _ = input.send(command.input.clone().unwrap_or_default().into_bytes());
        Ok(Self {
            group,
            input: has_input.then_some(input),
            events: read_in_background(output, pin.is_some()),
            printed: Printed::new(&allowed),
            allowed,
            cut_short_after: command.cut_short_after,
            folder: command.folder.clone(),
            bytes_at_start,
            wait_marker: command.wait_marker,
            announced: pin.map(|_| Announced::default()),
            habits,
            keeper: Some(Arc::clone(&portable.keeper)),
        })
    }

    /// Reads to the end of the turn.
    pub fn report(&mut self) -> Report {
        let last_reading = Instant::now();
        let mut used = Used { cpu_at_start: None, time: TurnTime::default(), last_reading, is_guess: false };
        let mut outcome = self.until_turn_ends(&mut used).unwrap_or_else(Outcome::Overran);
        if outcome != Outcome::Waiting {
            self.stop();
        }
        if let Some(announced) = &mut self.announced {
            announced.is_waiting = false;
            if !announced.has_started && !matches!(outcome, Outcome::Fault(_)) {
                let said = text::clip(String::from_utf8_lossy(self.printed.this_turn()).trim(), 300);
                outcome = Outcome::Fault(format!("the grader's library did not start in it. {said}"));
            }
        }
        Report { output: self.printed.end_turn(), outcome, time: used.time.total(), is_guess: used.is_guess }
    }

    fn until_turn_ends(&mut self, used: &mut Used) -> Result<Outcome, Overrun> {
        let mut last_sign_of_work = Instant::now();
        loop {
            match self.events.recv_timeout(Ending::Prompt.silence()) {
                Ok(event) => {
                    last_sign_of_work = Instant::now();
                    if self.take(event)? {
                        return Ok(Outcome::Waiting);
                    }
                }
                Err(nothing) => {
                    if let Some(outcome) = self.ended()? {
                        return Ok(outcome);
                    }
                    if nothing == RecvTimeoutError::Disconnected {
                        thread::sleep(EXIT_INTERVAL);
                    } else if self.seems_to_wait(&mut last_sign_of_work)? {
                        lock(&self.habits).prompts.learn(self.printed.this_turn());
                        used.is_guess = true;
                        return Ok(Outcome::Waiting);
                    }
                }
            }
            if used.last_reading.elapsed() >= INTERVAL {
                self.measure(used)?;
            }
        }
    }

    /// Returns whether the event surely ends the turn.
    fn take(&mut self, event: Event) -> Result<bool, Overrun> {
        match (event, &mut self.announced) {
            (Event::Output(bytes), _) => {
                self.printed.add(&bytes)?;
                return Ok(self.has_marked_a_wait(bytes.len()));
            }
            (Event::Waiting, Some(announced)) if self.wait_marker.is_none() => {
                (announced.is_waiting, announced.has_process) = (true, false);
                lock(&self.habits).announces_waits = true;
                return Ok(!announced.has_threads && self.input.is_some());
            }
            (Event::Started, Some(announced)) => announced.has_started = true,
            (Event::Threads, Some(announced)) => announced.has_threads = true,
            (Event::Process, Some(announced)) => announced.has_process = true,
            (Event::Frame(address), Some(announced)) if announced.trace.len() < MOST_FRAMES => {
                announced.trace.push(address)
            }
            (Event::Overslept, _) => return Err(Overrun::Sleep),
            _ => {}
        }
        Ok(false)
    }

    fn has_marked_a_wait(&self, new_bytes: usize) -> bool {
        let Some(marker) = self.wait_marker.filter(|_| self.input.is_some()) else { return false };
        let output = self.printed.this_turn();
        let recent = &output[output.len().saturating_sub(new_bytes + marker.len())..];
        recent.windows(marker.len()).any(|part| part == marker.as_bytes())
    }

    /// How the turn's output ends, if silence may be taken for a wait.
    fn ending_to_guess_from(&self) -> Option<Ending> {
        if self.input.is_none() || self.wait_marker.is_some() {
            return None;
        }
        let habits = lock(&self.habits);
        let ending = habits.prompts.judge(self.printed.this_turn());
        match &self.announced {
            None => Some(ending),
            Some(announced) if !announced.has_started => None,
            // A program that has never announced a wait may read in a way that the shim does not see.
            Some(announced) if announced.is_waiting || !habits.announces_waits => Some(ending),
            Some(announced) => announced.has_process.then_some(Ending::Surprising),
        }
    }

    fn seems_to_wait(&mut self, last_sign_of_work: &mut Instant) -> Result<bool, Overrun> {
        let ending = self.ending_to_guess_from();
        let Some(ending) = ending.filter(|ending| last_sign_of_work.elapsed() >= ending.silence()) else {
            return Ok(false);
        };
        if ending == Ending::Prompt {
            return Ok(true);
        }
        let is_working = self.group.activity().is_some_and(|activity| activity.is_working);
        // It may have printed or ended while we looked.
        let late = self.events.recv_timeout(Ending::Prompt.silence());
        *last_sign_of_work = Instant::now();
        match late {
            Ok(event) => self.take(event),
            Err(nothing) => {
                Ok(!is_working && nothing == RecvTimeoutError::Timeout && !self.group.has_ended())
            }
        }
    }

    fn ended(&mut self) -> Result<Option<Outcome>, Overrun> {
        if !self.group.has_ended() {
            return Ok(None);
        }
        self.stop();
        let mut outcome = self.group.wait().unwrap_or_else(|error| Outcome::Fault(error.to_string()));
        // Only a descendant that has escaped keeps the pipe open now.
        let deadline = Instant::now() + LAST_OUTPUT;
        while let Ok(event) = self.events.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            self.take(event)?;
        }
        if let (Some(announced), Outcome::Crashed { trace, .. }) = (&mut self.announced, &mut outcome) {
            *trace = std::mem::take(&mut announced.trace);
        }
        lock(&self.habits).prompts.learn_what_goes_on(self.printed.this_turn());
        self.check_files()?;
        Ok(Some(outcome))
    }

    fn measure(&mut self, used: &mut Used) -> Result<(), Overrun> {
        let activity = self.group.activity();
        used.last_reading = Instant::now();
        if activity.as_ref().is_none_or(|activity| !activity.is_working) {
            // Not the time since the last reading, which grows when the grader itself waits for a CPU.
            used.time.blocked += INTERVAL;
        }
        let Some(now) = activity else {
            used.time.check(&self.allowed, self.cut_short_after).map_err(|_| Overrun::Busy)?;
            return self.check_files();
        };
        used.time.cpu = now.cpu.saturating_sub(*used.cpu_at_start.get_or_insert(now.cpu));
        used.time.check(&self.allowed, self.cut_short_after)?;
        if now.memory > self.allowed.memory {
            Err(Overrun::Memory)
        } else if now.processes > self.allowed.processes {
            Err(Overrun::Processes)
        } else {
            self.check_files()
        }
    }

    fn check_files(&self) -> Result<(), Overrun> {
        let bytes = scratch::bytes_in(&self.folder)?;
        if bytes > self.bytes_at_start + self.allowed.files { Err(Overrun::FileSize) } else { Ok(()) }
    }

    fn stop(&mut self) {
        let Some(keeper) = self.keeper.take() else { return };
        self.group.kill();
        // Before the wait, after which another process may get this id.
        keeper.toggle(self.group.id());
        let _ = self.group.wait();
    }
}

impl Process for Run {
    fn turn(&mut self, input: Option<&[u8]>, limits: TurnLimits) -> Result<Report> {
        self.cut_short_after = limits.cut_short_after;
        if limits.renew {
            self.printed.renew();
        }
        match (input, &self.input) {
            // A child that has closed its input shows what it does next.
            (Some(bytes), Some(sender)) => drop(sender.send(bytes.to_owned())),
            _ => self.input = None,
        }
        Ok(self.report())
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        self.stop();
    }
}

fn write_in_background(mut pipe: impl Write + Send + 'static) -> Sender<Vec<u8>> {
    let (sender, receiver) = mpsc::channel::<Vec<u8>>();
    thread::spawn(move || receiver.iter().try_for_each(|bytes| pipe.write_all(&bytes)));
    sender
}

fn read_in_background(mut pipe: impl Read + Send + 'static, has_shim: bool) -> Receiver<Event> {
    // Bounded, so that a flood between turns waits in the child and not in our memory.
    let (sender, receiver) = mpsc::sync_channel(16);
    thread::spawn(move || {
        let mut announcements = Announcements::default();
        let mut buffer = vec![0; 64 << 10];
        while let Ok(length @ 1..) = pipe.read(&mut buffer) {
            let bytes = &buffer[..length];
            let events =
                if has_shim { announcements.split(bytes) } else { vec![Event::Output(bytes.to_owned())] };
            events.into_iter().try_for_each(|event| sender.send(event))?;
        }
        sender.send(announcements.rest())
    });
    receiver
}
