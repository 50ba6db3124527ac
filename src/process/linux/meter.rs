//! Measures a run against its limits on time, memory, processes and files.

use super::sys::Pid;
use super::tasks::{self, Stat};
use crate::process::limits::{Allowance, Overrun, TURNS_PER_RUN};
use crate::process::outcome::Outcome;
use crate::process::scratch;
use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{Duration, Instant};

/// How often a run is measured during a turn. Most turns are over before their first reading.
pub const INTERVAL: Duration = Duration::from_millis(20);

/// A turn that gets no CPU is given this many times its limits before the machine is blamed.
const PATIENCE: u32 = 100;

pub struct Meter<'a> {
    allowed: Allowance,
    folder: &'a Path,
    bytes_at_start: u64,
    last_reading: Instant,
    cpu_before_run: Option<Duration>,
    cpu_before_turn: Option<Duration>,
    /// Real time in this turn, and the part of it in which the program wanted no CPU.
    elapsed: Duration,
    rested: Duration,
}

impl<'a> Meter<'a> {
    pub fn new(allowed: Allowance, folder: &'a Path) -> Self {
        Self {
            allowed,
            folder,
            bytes_at_start: scratch::bytes_in(folder).unwrap_or(0),
            last_reading: Instant::now(),
            cpu_before_run: Some(Duration::ZERO),
            cpu_before_turn: Some(Duration::ZERO),
            elapsed: Duration::ZERO,
            rested: Duration::ZERO,
        }
    }

    /// The counts start at the next reading, so that a quick turn costs none.
    pub fn start_turn(&mut self, renew: bool) {
        (self.elapsed, self.rested, self.cpu_before_turn) = (Duration::ZERO, Duration::ZERO, None);
        if renew {
            self.cpu_before_run = None;
        }
    }

    pub fn is_due(&self) -> bool {
        self.last_reading.elapsed() >= INTERVAL
    }

    /// Measures what a program can use up at any time, in a turn or between two.
    pub fn read(&mut self, processes: &[Pid]) -> Result<(), Outcome> {
        self.last_reading = Instant::now();
        let stats: Vec<Stat> = processes.iter().filter_map(|&process| Stat::of(process)).collect();
        let cpu = cpu_of(&stats);
        let since = |start: &mut Option<Duration>| cpu.saturating_sub(*start.get_or_insert(cpu));
        let passed = [
            (memory_of(&stats) > self.allowed.memory, Overrun::Memory),
            (
                stats.iter().map(|stat| stat.field(20)).sum::<u64>() > self.allowed.processes,
                Overrun::Processes,
            ),
            (since(&mut self.cpu_before_turn) > self.allowed.cpu, Overrun::Cpu),
            (since(&mut self.cpu_before_run) > self.allowed.cpu * TURNS_PER_RUN, Overrun::CpuOfRun),
        ];
        match passed.into_iter().find(|(is_passed, _)| *is_passed) {
            Some((_, overrun)) => Err(Outcome::Overran(overrun)),
            None => self.check_files(processes),
        }
    }

    /// Counts the real time since the last reading. Only time at rest can be the program's fault.
    pub fn pass_time(&mut self, is_at_rest: bool) -> Result<(), Outcome> {
        // A longer gap means that the machine was suspended, or that the supervisor itself had no CPU.
        let time = self.last_reading.elapsed().min(INTERVAL * 5);
        self.elapsed += time;
        if is_at_rest {
            self.rested += time;
        }
        if self.rested > self.allowed.wall {
            Err(Outcome::Overran(Overrun::Wall))
        } else if self.elapsed
            > ((self.allowed.cpu + self.allowed.wall) * PATIENCE).max(Duration::from_secs(600))
        {
            Err(Outcome::Fault("this machine is too busy to give it any CPU time".to_owned()))
        } else {
            Ok(())
        }
    }

    pub fn check_files(&self, processes: &[Pid]) -> Result<(), Outcome> {
        let named = scratch::bytes_in(self.folder).map_err(Outcome::Overran)?;
        let written = (named + nameless_bytes(processes)).saturating_sub(self.bytes_at_start);
        if written > self.allowed.files { Err(Outcome::Overran(Overrun::FileSize)) } else { Ok(()) }
    }
}

/// The CPU time of a whole run so far.
pub fn cpu_used(processes: &[Pid]) -> Duration {
    cpu_of(&processes.iter().filter_map(|&process| Stat::of(process)).collect::<Vec<_>>())
}

fn cpu_of(stats: &[Stat]) -> Duration {
    // In hundredths of a second: a process's own time, then that of the children that it has reaped.
    let living: u64 = stats.iter().flat_map(|stat| (14..=17).map(|number| stat.field(number))).sum();
    let orphans = Stat::of(std::process::id() as Pid).map_or(0, |own| own.field(16) + own.field(17));
    Duration::from_millis(10 * (living + orphans))
}

fn memory_of(stats: &[Stat]) -> u64 {
    // A child that has forked and not yet executed shows its parent's memory, to the page.
    let distinct: BTreeSet<_> = stats.iter().map(|stat| (stat.field(24), stat.field(23))).collect();
    // SAFETY: the call takes only a number.
    let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as u64;
    distinct.iter().map(|(resident_pages, _)| resident_pages * page).sum()
}

/// The size of the files that are open but deleted.
fn nameless_bytes(processes: &[Pid]) -> u64 {
    let mut sizes = BTreeMap::new();
    for process in processes {
        for descriptor in tasks::numbers_in(format!("/proc/{process}/fd")) {
            if let Ok(file) = std::fs::metadata(format!("/proc/{process}/fd/{descriptor}"))
                && file.nlink() == 0
            {
                sizes.insert((file.dev(), file.ino()), file.len());
            }
        }
    }
    sizes.values().sum()
}
