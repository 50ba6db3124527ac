//! A run: plays the program's turns for the grader, and ends all that it started.
//!
//! A turn is over when some thread waits for input, none is left to read, and every other thread is
//! at rest. Waits and virtual sleeps arrive as notices, which are held until they can go on.

use super::fork_server::{self, ForkServer};
use super::host::Host;
use super::input::Input;
use super::meter::{self, Meter};
use super::notice::{Listener, Notice, Reply};
use super::pin::Clock;
use super::start::{Launch, Started};
use super::tasks::{self, Threads};
use super::wire::{self, Answer, Order, Request};
use super::{affinity, sys, view};
use crate::process::limits::{Allowance, Overrun, Printed};
use crate::process::outcome::Outcome;
use rustix::event::PollFlags;
use std::fs::File;
use std::io::{self, PipeReader, Read};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::time::{Duration, Instant};

mod calls;
mod settle;

/// Long enough for a native program to be loaded and print its opening.
const QUICK_TURN: Duration = Duration::from_millis(8);

/// How a step of a turn ends the run, if it does.
type Flow<T = ()> = Result<T, Outcome>;

impl From<io::Error> for Outcome {
    fn from(error: io::Error) -> Self {
        Self::Fault(error.to_string())
    }
}

/// The whole life of a supervisor's process. Returns its exit status.
pub fn supervise(grader: UnixStream, host: &Host, root: &Path) -> i32 {
    // This closes the keeper's socket, which this process does not use, and keeps its number taken.
    let _ = rustix::stdio::dup2_stdin(io::stdout());
    let Ok(ended_children) = sys::watch_children() else { return 1 };
    let mut server = None;
    while let Ok((request, _)) = wire::receive(&grader) {
        if let Request::Start { order, cpu } = request {
            if let Some(cpu) = cpu {
                affinity::move_to(cpu);
            }
            let run = Run::start(&grader, host, root, &order, &ended_children, server);
            server = play_and_answer(&grader, run);
        }
        if !server.as_ref().is_some_and(|server| server.rests_until_asked(&grader)) {
            break;
        }
    }
    end_all();
    0
}

/// Returns the run's fork server, if that can make another.
fn play_and_answer(grader: &UnixStream, run: io::Result<Run>) -> Option<ForkServer> {
    let (answer, output, server) = match run {
        Ok(run) => run.play(),
        Err(error) => {
            (Answer { outcome: error.into(), time: Duration::ZERO, can_restart: false }, Vec::new(), None)
        }
    };
    if server.is_none() {
        end_all();
    }
    let _ = wire::send(grader, &answer, &output);
    server
}

fn end_all() {
    if sys::reap(-1, false).is_ok() {
        tasks::kill_descendants(&[]);
    }
}

struct Run<'a> {
    grader: &'a UnixStream,
    host: &'a Host,
    order: &'a Order,
    allowed: Allowance,
    program: Started,
    fork_server: Option<ForkServer>,
    ended_children: &'a File,
    input: Input,
    /// `None` once no process can write to it.
    output: Option<PipeReader>,
    printed: Printed,
    threads: Threads<'a>,
    meter: Meter<'a>,
    clock: Option<Clock>,
    calls: calls::Seen,
    wait: settle::Wait,
    /// The one that the supervisor has moved to for a step.
    cpu: Option<usize>,
}

impl<'a> Run<'a> {
    /// `fork_server` is the one that an earlier run has left.
    fn start(
        grader: &'a UnixStream,
        host: &'a Host,
        root: &Path,
        order: &'a Order,
        ended_children: &'a File,
        fork_server: Option<ForkServer>,
    ) -> io::Result<Self> {
        let command = &order.command;
        match fork_server {
            Some(_) => {}
            None if host.has_namespaces => view::enter(host, command, root)?,
            None => sys::adopt_orphans()?,
        }
        // The server is measured too, and must take nothing from the program's own limits.
        let (usual, servers) = (Allowance::of(command), u64::from(command.forks));
        let allowed = Allowance { processes: usual.processes + servers, ..usual };
        let memory = usual.memory + servers * fork_server::MEMORY;
        let mut meter = Meter::new(Allowance { memory, ..allowed }, command);
        let mut input = Input::new()?;
        input.add(command.input.clone().unwrap_or_default().into_bytes(), !order.has_input)?;
        let (output, programs_output) = io::pipe()?;
        rustix::io::ioctl_fionbio(&output, true)?;
        let clock = command.pin.map(|pin| Clock::new(pin, command)).transpose()?;
        let (stdin, stdout) = (input.programs_end(), programs_output.as_fd());
        let launch = Launch { host, root, order, input: stdin, output: stdout, clock: clock.as_ref() };
        let (fork_server, program) = if command.forks {
            let (server, copy) = fork_server.map_or_else(|| ForkServer::start(&launch), Ok)?.fork(&launch)?;
            // The CPU time of earlier runs is no part of this one's.
            meter.start_turn(command.cut_short_after);
            (Some(server), copy)
        } else {
            (None, launch.start()?)
        };
        let server_pid = fork_server.as_ref().map(|server| server.pid);
        Ok(Self {
            grader,
            host,
            order,
            allowed,
            threads: Threads::new(program.pid, server_pid, &command.service_threads, host.has_notices),
            program,
            fork_server,
            ended_children,
            input,
            output: Some(output),
            printed: Printed::new(&allowed),
            meter,
            clock,
            calls: calls::Seen::new(servers),
            wait: settle::Wait::default(),
            cpu: None,
        })
    }

    /// Returns how the run ended, with the output of its last turn and a fork server that can make another.
    fn play(mut self) -> (Answer, Vec<u8>, Option<ForkServer>) {
        let Err(mut outcome) = self.play_turns();
        let server = self.fork_server.take().filter(ForkServer::is_held);
        if self.calls.has_started_processes || !self.host.has_notices {
            tasks::kill_descendants(server.as_ref().map(|server| server.pid).as_slice());
        } else if !self.calls.has_ended && sys::kill_child(self.program.pid) {
            let _ = sys::reap(self.program.pid, true);
        }
        if !matches!(outcome, Outcome::Overran(Overrun::Output | Overrun::OutputOfRun) | Outcome::Fault(_)) {
            outcome = self.read_output().and_then(|()| self.meter.check_files(&[])).err().unwrap_or(outcome);
        }
        if let Some(clock) = &self.clock {
            clock.explain(&mut outcome);
        }
        let answer = Answer { outcome, time: self.meter.turn_time(), can_restart: server.is_some() };
        (answer, self.printed.end_turn(), server)
    }

    fn play_turns(&mut self) -> Flow<std::convert::Infallible> {
        loop {
            self.until_waiting()?;
            self.read_output()?;
            self.meter.check_files(&[])?;
            let answer =
                Answer { outcome: Outcome::Waiting, time: self.meter.turn_time(), can_restart: false };
            wire::send(self.grader, &answer, &self.printed.end_turn())?;
            // An end between turns is sent at once, and the grader reads it as its next answer.
            self.until_asked()?;
            let (Request::Step { ends_input, limits, cpu }, bytes) = wire::receive(self.grader)? else {
                return Err(Outcome::Fault("the grader has ended it".to_owned()));
            };
            if let Some(cpu) = cpu.filter(|&cpu| self.cpu.replace(cpu) != Some(cpu)) {
                affinity::move_to(cpu);
            }
            if limits.renew {
                self.printed.renew();
            }
            self.meter.start_turn(limits.cut_short_after);
            if let Some(clock) = &mut self.clock {
                clock.start_turn();
            }
            self.input.add(bytes, ends_input)?;
            self.resume();
        }
    }

    fn until_waiting(&mut self) -> Flow {
        let start = Instant::now();
        let mut pause = settle::FIRST_PAUSE;
        loop {
            // Not woken for each small write of a quick turn: the pipe holds those until it is over.
            let is_slow = start.elapsed() > QUICK_TURN;
            let timeout = if self.needs_watching() {
                pause
            } else if is_slow {
                pause * 8
            } else {
                pause * 16
            };
            let events = self.serve_events(timeout.min(self.meter.interval()), is_slow)?;
            if events.is_asked {
                return Err(Outcome::Fault("the grader has gone".to_owned()));
            }
            pause =
                if events.had_notice { settle::FIRST_PAUSE } else { (pause * 2).min(settle::LONGEST_PAUSE) };
            if self.is_waiting(events.were_none)? {
                return Ok(());
            }
            if self.has_overslept() {
                return Err(Outcome::Overran(Overrun::Sleep));
            }
            if self.meter.is_due() {
                let is_at_rest = events.were_none && self.is_at_rest();
                self.meter.pass_time(is_at_rest)?;
                self.meter.read(&self.threads.processes())?;
            }
        }
    }

    /// Between turns a background thread may still start others, or use up memory.
    fn until_asked(&mut self) -> Flow {
        self.meter.start_turn(None);
        loop {
            let events = self.serve_events(meter::INTERVAL * 5, false)?;
            if events.is_asked {
                return Ok(());
            }
            if self.meter.is_due() {
                // How long the grader takes over a move is not the program's turn.
                self.meter.start_turn(None);
                self.meter.read(&self.threads.processes())?;
            }
        }
    }

    fn serve_events(&mut self, timeout: Duration, wake_for_output: bool) -> Flow<Events> {
        let output = self.output.as_ref().filter(|_| wake_for_output);
        let wanted = [
            (Some(self.grader.as_fd()), PollFlags::IN),
            (Some(self.ended_children.as_fd()), PollFlags::IN),
            (self.program.listener.as_ref().map(Listener::descriptor), PollFlags::IN),
            (output.map(AsFd::as_fd), PollFlags::IN),
            (self.input.awaited_room(), PollFlags::OUT),
        ];
        let ready = sys::poll(wanted, Some(timeout))?;
        let [asked, ended, noticed, printed, room] = ready;
        if !printed.is_empty() {
            self.read_output()?;
        }
        if !room.is_empty() {
            self.input.feed()?;
        }
        if !ended.is_empty() {
            self.reap()?;
        }
        if noticed.contains(PollFlags::IN) {
            if let Some(notice) = self.program.listener.as_ref().and_then(Listener::receive) {
                self.answer(notice)?;
            }
        } else if !noticed.is_empty() {
            // Every process that could send one is exiting.
            self.program.listener = None;
        }
        let were_none = ready.iter().all(PollFlags::is_empty);
        Ok(Events { is_asked: !asked.is_empty(), had_notice: !noticed.is_empty(), were_none })
    }

    fn read_output(&mut self) -> Flow {
        let mut bytes = [0; 16 << 10];
        while let Some(output) = &mut self.output {
            match output.read(&mut bytes) {
                Ok(0) => self.output = None,
                Ok(length) => {
                    self.printed.add(&bytes[..length]).map_err(Outcome::Overran)?;
                    self.note_output();
                    if length < bytes.len() {
                        break;
                    }
                }
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => break,
                Err(error) => return Err(error.into()),
            }
        }
        Ok(())
    }

    /// Collects the processes that have ended. The run ends with the one that it began with.
    fn reap(&mut self) -> Flow {
        let _ = self.ended_children.read(&mut [0; 128]);
        while let Ok(Some(child)) = sys::reap(-1, false) {
            if child.pid != self.program.pid {
                continue;
            }
            self.calls.has_ended = true;
            return Err(if let Some(reason) = self.program.failure() {
                Outcome::Fault(reason)
            } else if child.peak_memory > self.allowed.memory {
                Outcome::Overran(Overrun::Memory)
            } else if let Some(signal) = child.status.signal() {
                Outcome::of_signal(signal, self.calls.has_sent(signal))
            } else {
                Outcome::Exited(child.status.code().unwrap_or(0))
            });
        }
        Ok(())
    }

    fn reply(&self, notice: Notice, reply: Reply) {
        if let Some(listener) = &self.program.listener {
            listener.reply(notice, reply);
        }
    }
}

struct Events {
    /// The grader has sent something, or has gone.
    is_asked: bool,
    had_notice: bool,
    were_none: bool,
}
