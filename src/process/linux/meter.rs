//! Measures a run against its limits on time, memory, processes and files.

use super::sys::Pid;
use super::tasks::{self, Stat};
use crate::process::limits::{Allowance, Overrun, TurnTime};
use crate::process::outcome::Outcome;
use crate::process::{Command, scratch};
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
    cut_short_after: Option<Duration>,
    cpu_before_turn: Option<Duration>,
    used: TurnTime,
    /// Real time in this turn, up to `counted_until`.
    elapsed: Duration,
    counted_until: Instant,
}

impl<'a> Meter<'a> {
    pub fn new(allowed: Allowance, command: &'a Command) -> Self {
        let folder = &command.folder;
        Self {
            allowed,
            folder,
            bytes_at_start: scratch::bytes_in(folder).unwrap_or(0),
            last_reading: Instant::now(),
            cut_short_after: command.cut_short_after,
            cpu_before_turn: Some(Duration::ZERO),
            used: TurnTime::default(),
            elapsed: Duration::ZERO,
            counted_until: Instant::now(),
        }
    }

    /// The counts start at the next reading, so that a quick turn costs none.
    pub fn start_turn(&mut self, cut_short_after: Option<Duration>) {
        self.cut_short_after = cut_short_after;
        (self.used, self.cpu_before_turn) = (TurnTime::default(), None);
        (self.elapsed, self.counted_until) = (Duration::ZERO, Instant::now());
    }

    /// How long this turn had been busy or blocked at the latest reading.
    pub fn turn_time(&self) -> Duration {
        self.used.total()
    }

    pub fn is_due(&self) -> bool {
        self.last_reading.elapsed() >= self.interval()
    }

    /// A turn that is to be cut short is measured more often, or the readings would add half to its length.
    pub fn interval(&self) -> Duration {
        self.cut_short_after.map_or(INTERVAL, |cut| INTERVAL.min(cut / 16))
    }

    /// Measures what a program can use up at any time, in a turn or between two.
    pub fn read(&mut self, processes: &[Pid]) -> Result<(), Outcome> {
        self.last_reading = Instant::now();
        let stats: Vec<Stat> = processes.iter().filter_map(|&process| Stat::of(process)).collect();
        let cpu = cpu_of(&stats);
        self.used.cpu = cpu.saturating_sub(*self.cpu_before_turn.get_or_insert(cpu));
        let passed = [
            (memory_of(&stats) > self.allowed.memory, Overrun::Memory),
            (
                stats.iter().map(|stat| stat.field(20)).sum::<u64>() > self.allowed.processes,
                Overrun::Processes,
            ),
        ];
        if let Some((_, overrun)) = passed.into_iter().find(|(is_passed, _)| *is_passed) {
            return Err(Outcome::Overran(overrun));
        }
        self.used.check(&self.allowed, self.cut_short_after).map_err(Outcome::Overran)?;
        self.check_files(processes)
    }

    /// Counts the real time since the last reading. Only time at rest can be the program's fault.
    pub fn pass_time(&mut self, is_at_rest: bool) -> Result<(), Outcome> {
        // A longer gap means that the machine was suspended, or that the supervisor itself had no CPU.
        let time = self.counted_until.elapsed().min(INTERVAL * 5);
        self.counted_until = Instant::now();
        self.elapsed += time;
        if is_at_rest {
            self.used.blocked += time;
        }
        if self.elapsed > ((self.allowed.cpu + self.allowed.wall) * PATIENCE).max(Duration::from_secs(600)) {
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

/// The CPU time of one process, with that of the children that it has reaped.
pub fn cpu_time(process: Pid) -> Option<Duration> {
    Stat::of(process).map(|stat| Duration::from_millis(10 * hundredths_of_cpu(&stat)))
}

fn hundredths_of_cpu(stat: &Stat) -> u64 {
    (14..=17).map(|number| stat.field(number)).sum()
}

fn cpu_of(stats: &[Stat]) -> Duration {
    let living: u64 = stats.iter().map(hundredths_of_cpu).sum();
    let orphans = Stat::of(std::process::id() as Pid).map_or(0, |own| own.field(16) + own.field(17));
    Duration::from_millis(10 * (living + orphans))
}

fn memory_of(stats: &[Stat]) -> u64 {
    // A child that has forked and not yet executed shows its parent's memory, to the page.
    let distinct: BTreeSet<_> = stats.iter().map(|stat| (stat.field(24), stat.field(23))).collect();
    let page = rustix::param::page_size() as u64;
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
