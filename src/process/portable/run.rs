//! One child, with a thread to write to it and a thread to read from it.

use super::prompts::{Ending, Prompts};
use super::{Keeper, system};
use crate::error::Result;
use crate::process::limits::{Allowance, Overrun, Printed, TurnLimits, TurnTime};
use crate::process::outcome::{Outcome, Report};
use crate::process::{Command, Process, scratch};
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

/// How often a long turn is measured against the limits.
const INTERVAL: Duration = Duration::from_millis(250);

pub struct Run {
    child: Child,
    /// `None` once the input has ended.
    input: Option<Sender<Vec<u8>>>,
    output: Receiver<Vec<u8>>,
    printed: Printed,
    allowed: Allowance,
    cut_short_after: Option<Duration>,
    folder: PathBuf,
    bytes_at_start: u64,
    wait_marker: Option<&'static str>,
    prompts: Arc<Mutex<Prompts>>,
    /// `None` once the child is dead.
    keeper: Option<Arc<Keeper>>,
}

/// What one turn has used.
#[derive(Default)]
struct Used {
    cpu_at_start: Option<Duration>,
    time: TurnTime,
}

impl Run {
    pub fn start(
        command: &Command,
        has_input: bool,
        prompts: Arc<Mutex<Prompts>>,
        keeper: Arc<Keeper>,
    ) -> io::Result<Self> {
        let bytes_at_start = scratch::bytes_in(&command.folder).unwrap_or(0);
        let (reader, writer) = io::pipe()?;
        let mut launch = std::process::Command::new(&command.program);
        launch.args(&command.arguments).current_dir(&command.folder);
        launch.env_clear().envs(command.environment.iter().cloned());
        launch.stdin(Stdio::piped());
        launch.stdout(writer.try_clone()?).stderr(writer);
        system::detach(&mut launch);
        let mut child = launch.spawn()?;
        keeper.toggle(child.id());
        let allowed = Allowance::of(command);
        let input = write_in_background(child.stdin.take().expect("it is piped"));
        let _ = input.send(command.input.clone().unwrap_or_default().into_bytes());
        Ok(Self {
            input: has_input.then_some(input),
            child,
            output: read_in_background(reader),
            printed: Printed::new(&allowed),
            allowed,
            cut_short_after: command.cut_short_after,
            folder: command.folder.clone(),
            bytes_at_start,
            wait_marker: command.wait_marker,
            prompts,
            keeper: Some(keeper),
        })
    }

    /// Reads to the end of the turn.
    pub fn report(&mut self) -> Report {
        let mut used = Used::default();
        let outcome = match self.until_turn_ends(&mut used) {
            Ok(outcome) => outcome,
            Err(overrun) => Outcome::Overran(overrun),
        };
        if outcome != Outcome::Waiting {
            self.stop();
        }
        Report { output: self.printed.end_turn(), outcome, time: used.time.total() }
    }

    fn until_turn_ends(&mut self, used: &mut Used) -> Result<Outcome, Overrun> {
        let mut last_reading = Instant::now();
        let mut last_sign_of_work = Instant::now();
        loop {
            match self.output.recv_timeout(Ending::Prompt.silence()) {
                Ok(bytes) => {
                    self.printed.add(&bytes)?;
                    last_sign_of_work = Instant::now();
                    if self.has_marked_a_wait(bytes.len()) {
                        return Ok(Outcome::Waiting);
                    }
                }
                Err(nothing) => {
                    if nothing == RecvTimeoutError::Disconnected {
                        thread::sleep(Duration::from_millis(1));
                    }
                    if let Some(outcome) = self.ended()? {
                        return Ok(outcome);
                    }
                    if nothing == RecvTimeoutError::Timeout && self.seems_to_wait(&mut last_sign_of_work)? {
                        self.prompts().learn(self.printed.this_turn());
                        return Ok(Outcome::Waiting);
                    }
                }
            }
            if last_reading.elapsed() >= INTERVAL {
                self.measure(used)?;
                last_reading = Instant::now();
            }
        }
    }

    fn has_marked_a_wait(&self, new_bytes: usize) -> bool {
        let Some(marker) = self.wait_marker.filter(|_| self.input.is_some()) else { return false };
        let output = self.printed.this_turn();
        let recent = &output[output.len().saturating_sub(new_bytes + marker.len())..];
        recent.windows(marker.len()).any(|part| part == marker.as_bytes())
    }

    fn seems_to_wait(&mut self, last_sign_of_work: &mut Instant) -> Result<bool, Overrun> {
        let ending = self.prompts().judge(self.printed.this_turn());
        if self.input.is_none()
            || self.wait_marker.is_some()
            || last_sign_of_work.elapsed() < ending.silence()
        {
            return Ok(false);
        }
        if ending == Ending::Prompt {
            return Ok(true);
        }
        let is_working = system::activity(self.child.id()).is_some_and(|activity| activity.is_working);
        // It may have printed or ended while we looked.
        let late = self.output.recv_timeout(Ending::Prompt.silence());
        if let Ok(bytes) = &late {
            self.printed.add(bytes)?;
        }
        *last_sign_of_work = Instant::now();
        Ok(!is_working && late == Err(RecvTimeoutError::Timeout) && !system::has_ended(&mut self.child))
    }

    fn ended(&mut self) -> Result<Option<Outcome>, Overrun> {
        if !system::has_ended(&mut self.child) {
            return Ok(None);
        }
        self.stop();
        let outcome = match self.child.wait() {
            Ok(status) => system::outcome_of(status),
            Err(error) => Outcome::Fault(error.to_string()),
        };
        // Only a descendant that has escaped keeps the pipe open now.
        let deadline = Instant::now() + Duration::from_secs(2);
        while let Ok(bytes) = self.output.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            self.printed.add(&bytes)?;
        }
        self.prompts().learn_what_goes_on(self.printed.this_turn());
        self.check_files()?;
        Ok(Some(outcome))
    }

    fn measure(&self, used: &mut Used) -> Result<(), Overrun> {
        let activity = system::activity(self.child.id());
        if activity.as_ref().is_none_or(|activity| !activity.is_working) {
            used.time.blocked += INTERVAL;
        }
        let Some(now) = activity else {
            used.time.check(&self.allowed, self.cut_short_after).map_err(|_| Overrun::Busy)?;
            return self.check_files();
        };
        used.time.cpu = now.cpu.saturating_sub(*used.cpu_at_start.get_or_insert(now.cpu));
        used.time.check(&self.allowed, self.cut_short_after)?;
        if now.memory > self.allowed.memory { Err(Overrun::Memory) } else { self.check_files() }
    }

    fn check_files(&self) -> Result<(), Overrun> {
        let bytes = scratch::bytes_in(&self.folder)?;
        if bytes > self.bytes_at_start + self.allowed.files { Err(Overrun::FileSize) } else { Ok(()) }
    }

    fn prompts(&self) -> MutexGuard<'_, Prompts> {
        self.prompts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn stop(&mut self) {
        let Some(keeper) = self.keeper.take() else { return };
        // On Windows that is slow, and finds nothing once the child has gone.
        if cfg!(unix) || (self.input.is_none() && !system::has_ended(&mut self.child)) {
            system::kill_with_descendants(self.child.id());
        }
        let _ = self.child.kill();
        // Before the wait, after which another process may get this id.
        keeper.toggle(self.child.id());
        let _ = self.child.wait();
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

fn read_in_background(mut pipe: impl Read + Send + 'static) -> Receiver<Vec<u8>> {
    // Bounded, so that a flood between turns waits in the child and not in our memory.
    let (sender, receiver) = mpsc::sync_channel(16);
    thread::spawn(move || {
        let mut bytes = vec![0; 64 << 10];
        while let Ok(length @ 1..) = pipe.read(&mut bytes) {
            if sender.send(bytes[..length].to_owned()).is_err() {
                break;
            }
        }
    });
    receiver
}
