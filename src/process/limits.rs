//! The limits on a child, and the words for passing one.

use super::{Command, Role};
use crate::model::program::{Failure, FailureKind};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use std::time::Duration;

pub const MB: u64 = 1 << 20;
/// A whole run may use this many turns' worth of output.
const TURNS_PER_RUN: u32 = 10;
/// The most files and folders in a working folder.
pub const MOST_FILES: usize = 20_000;

/// The `[limits]` of a spec. Time and output count from one line of input to the next.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    #[serde(deserialize_with = "seconds")]
    pub cpu_seconds: f64,
    /// Real time spent asleep or blocked. Time spent waiting for a CPU does not count.
    #[serde(deserialize_with = "seconds")]
    pub wall_seconds: f64,
    /// Virtual time spent in sleeps, which return at once.
    #[serde(deserialize_with = "seconds")]
    pub sleep_seconds: f64,
    #[serde(deserialize_with = "amount")]
    pub memory_mb: u64,
    /// Processes and threads alive at once.
    #[serde(deserialize_with = "amount")]
    pub processes: u64,
    #[serde(deserialize_with = "amount")]
    pub output_mb: u64,
    /// All that it adds to its working folder.
    #[serde(deserialize_with = "amount")]
    pub file_mb: u64,
    #[serde(deserialize_with = "seconds")]
    pub compile_cpu_seconds: f64,
    #[serde(deserialize_with = "seconds")]
    pub compile_wall_seconds: f64,
    #[serde(deserialize_with = "amount")]
    pub compile_memory_mb: u64,
    #[serde(deserialize_with = "amount")]
    pub compile_processes: u64,
    #[serde(deserialize_with = "amount")]
    pub compile_output_mb: u64,
    #[serde(deserialize_with = "amount")]
    pub compile_file_mb: u64,
}

impl Limits {
    pub fn cpu(&self) -> Duration {
        Duration::from_secs_f64(self.cpu_seconds)
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            cpu_seconds: 3.0,
            wall_seconds: 10.0,
            sleep_seconds: 600.0,
            memory_mb: 512,
            processes: 128,
            output_mb: 16,
            file_mb: 64,
            compile_cpu_seconds: 60.0,
            compile_wall_seconds: 60.0,
            compile_memory_mb: 2048,
            compile_processes: 1024,
            compile_output_mb: 16,
            compile_file_mb: 1024,
        }
    }
}

fn seconds<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    let value = f64::deserialize(deserializer)?;
    let is_sound = (0.01..=86_400.0).contains(&value);
    if is_sound { Ok(value) } else { Err(D::Error::custom("a time limit is from 0.01 to 86400 seconds")) }
}

fn amount<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    let value = u64::deserialize(deserializer)?;
    let is_sound = (1..=1_000_000).contains(&value);
    if is_sound { Ok(value) } else { Err(D::Error::custom("this limit is from 1 to 1000000")) }
}

/// The limits that apply to one command, with sizes in bytes.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub cpu: Duration,
    pub wall: Duration,
    pub sleep: Duration,
    pub memory: u64,
    pub processes: u64,
    pub output: u64,
    pub files: u64,
}

impl Allowance {
    pub fn of(command: &Command) -> Self {
        let limits = &command.limits;
        let is_student = command.role == Role::Student;
        let time = |student, compiler| Duration::from_secs_f64(if is_student { student } else { compiler });
        let amount = |student: u64, compiler: u64| if is_student { student } else { compiler };
        Self {
            cpu: time(limits.cpu_seconds, limits.compile_cpu_seconds),
            wall: time(limits.wall_seconds, limits.compile_wall_seconds),
            sleep: Duration::from_secs_f64(limits.sleep_seconds),
            memory: amount(limits.memory_mb, limits.compile_memory_mb) * MB,
            processes: amount(limits.processes, limits.compile_processes),
            output: amount(limits.output_mb, limits.compile_output_mb) * MB,
            files: amount(limits.file_mb, limits.compile_file_mb) * MB,
        }
    }
}

/// What can change about the limits from one turn to the next.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct TurnLimits {
    /// Starts the count of a whole run's output again.
    pub renew: bool,
    pub cut_short_after: Option<Duration>,
}

/// The time that one turn has used.
#[derive(Clone, Copy, Default)]
pub struct TurnTime {
    pub cpu: Duration,
    /// Real time in which the program wanted no CPU.
    pub blocked: Duration,
}

impl TurnTime {
    pub fn total(self) -> Duration {
        self.cpu + self.blocked
    }

    pub fn check(self, allowed: &Allowance, cut_short_after: Option<Duration>) -> Result<(), Overrun> {
        let longest = cut_short_after.unwrap_or(Duration::MAX);
        if self.cpu > allowed.cpu.min(longest) {
            Err(Overrun::Cpu)
        } else if self.blocked > allowed.wall.min(longest) {
            Err(Overrun::Wall)
        } else {
            Ok(())
        }
    }
}

/// A limit that was passed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Overrun {
    Cpu,
    /// Where CPU time cannot be read: it reached the wall clock's limit, busy or not.
    Busy,
    Wall,
    Sleep,
    Memory,
    Processes,
    Output,
    OutputOfRun,
    FileSize,
    FileCount,
    FolderDepth,
}

impl Overrun {
    pub fn failure(self, command: &Command) -> Failure {
        use FailureKind::{Flood, LongRun, Loop, Overrun, Stall};
        let allowed = Allowance::of(command);
        let without = match command.role {
            Role::Student => "without asking for input",
            Role::Compiler => "without finishing",
        };
        let (cpu, wall, output) = (in_words(allowed.cpu), in_words(allowed.wall), allowed.output / MB);
        let (kind, what) = match self {
            Self::Cpu => (Loop, format!("used more than {cpu} of CPU time {without}")),
            Self::Busy => (Stall, format!("ran for more than {wall} {without}")),
            Self::Wall => (Stall, format!("sat asleep or blocked for more than {wall} {without}")),
            Self::Sleep => (Loop, format!("slept for more than {} {without}", in_words(allowed.sleep))),
            Self::Memory => (Overrun, format!("used more than {} MB of memory", allowed.memory / MB)),
            Self::Processes => {
                (Overrun, format!("ran more than {} processes and threads at once", allowed.processes))
            }
            Self::Output => (Flood, format!("printed more than {output} MB {without}")),
            Self::OutputOfRun => {
                (LongRun, format!("printed more than {} MB in one run", output * u64::from(TURNS_PER_RUN)))
            }
            Self::FileSize => (Overrun, format!("wrote more than {} MB to files", allowed.files / MB)),
            Self::FileCount => (Overrun, format!("made more than {MOST_FILES} files")),
            Self::FolderDepth => (Overrun, "nested folders deeper than a path can reach".to_owned()),
        };
        Failure { kind, what, place: None }
    }
}

fn in_words(time: Duration) -> String {
    match time.as_secs_f64() {
        1.0 => "1 second".to_owned(),
        seconds if seconds >= 120.0 && seconds % 60.0 == 0.0 => format!("{} minutes", seconds / 60.0),
        seconds => format!("{seconds} seconds"),
    }
}

/// A child's output, gathered up to the limits.
pub struct Printed {
    limit: u64,
    this_turn: Vec<u8>,
    earlier: u64,
}

impl Printed {
    /// Of a flood, the start is enough to show, and is the same on every run.
    const KEPT_OF_FLOOD: usize = 64 << 10;

    pub fn new(allowed: &Allowance) -> Self {
        Self { limit: allowed.output, this_turn: Vec::new(), earlier: 0 }
    }

    pub fn add(&mut self, bytes: &[u8]) -> Result<(), Overrun> {
        self.this_turn.extend_from_slice(bytes);
        let length = self.this_turn.len() as u64;
        let overrun = if length > self.limit {
            Overrun::Output
        } else if self.earlier + length > self.limit * u64::from(TURNS_PER_RUN) {
            Overrun::OutputOfRun
        } else {
            return Ok(());
        };
        self.this_turn.truncate(Self::KEPT_OF_FLOOD);
        Err(overrun)
    }

    pub fn this_turn(&self) -> &[u8] {
        &self.this_turn
    }

    pub fn end_turn(&mut self) -> Vec<u8> {
        self.earlier += self.this_turn.len() as u64;
        std::mem::take(&mut self.this_turn)
    }

    pub fn renew(&mut self) {
        self.earlier = 0;
    }
}
