//! The processes and threads below this one, as `/proc` shows them.

use super::notice::Call;
use super::sys::{self, Pid};
use std::collections::btree_map::{BTreeMap, Entry};
use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::LazyLock;

/// The entries of a folder that have numbers for names.
pub fn numbers_in(folder: impl AsRef<Path>) -> Vec<i32> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

pub fn threads_of(process: Pid) -> Vec<Pid> {
    numbers_in(format!("/proc/{process}/task"))
}

/// The `stat` file of a process or thread.
pub struct Stat {
    name: String,
    after_name: String,
}

impl Stat {
    pub fn of(process: Pid) -> Option<Self> {
        Self::parse(&read(&File::open(format!("/proc/{process}/stat")).ok()?)?)
    }

    fn parse(line: &str) -> Option<Self> {
        let (name, after_name) = line.split_once('(')?.1.rsplit_once(") ")?;
        Some(Self { name: name.to_owned(), after_name: after_name.to_owned() })
    }

    /// By its number in `man 5 proc_pid_stat`.
    pub fn field(&self, number: usize) -> u64 {
        self.after_name.split(' ').nth(number - 3).and_then(|field| field.parse().ok()).unwrap_or(0)
    }

    /// Running, waiting for a CPU, or waiting for the disk.
    fn is_working(&self) -> bool {
        self.after_name.starts_with(['R', 'D'])
    }
}

/// The start of a `/proc` file, as it is now.
fn read(file: &File) -> Option<String> {
    let mut bytes = [0; 1024];
    let length = file.read_at(&mut bytes, 0).ok()?;
    Some(String::from_utf8_lossy(&bytes[..length]).into_owned())
}

fn children_of(process: Pid) -> Vec<Pid> {
    static IS_LISTED: LazyLock<bool> = LazyLock::new(|| Path::new("/proc/thread-self/children").exists());
    if !*IS_LISTED {
        let is_child = |&other: &Pid| Stat::of(other).is_some_and(|stat| stat.field(4) == process as u64);
        return numbers_in("/proc").into_iter().filter(is_child).collect();
    }
    let list = |thread| fs::read_to_string(format!("/proc/{process}/task/{thread}/children")).ok();
    let lists: Vec<String> = threads_of(process).into_iter().filter_map(list).collect();
    lists.iter().flat_map(|list| list.split_whitespace()).filter_map(|child| child.parse().ok()).collect()
}

/// Every process below this one.
fn descendants() -> Vec<Pid> {
    let mut found = children_of(std::process::id() as Pid);
    let mut next = 0;
    while let Some(&process) = found.get(next) {
        found.extend(children_of(process));
        next += 1;
    }
    found
}

/// Ends every process below this one, but for the spared and all below them. Orphans become this
/// process's children, so one generation is ended after another, and none escapes by forking.
pub fn kill_descendants(spared: &[Pid]) {
    loop {
        let mut doomed = children_of(std::process::id() as Pid);
        doomed.retain(|child| !spared.contains(child) && sys::kill_child(*child));
        if doomed.is_empty() {
            return;
        }
        for process in doomed {
            let _ = sys::reap(process, true);
        }
    }
}

/// Whether `/proc` numbers processes as this one does. In a carelessly made namespace it does not.
pub fn is_proc_ours() -> bool {
    fs::read_link("/proc/self").is_ok_and(|own| own == Path::new(&std::process::id().to_string()))
}

/// Tells whether a program's threads are at rest. It keeps their files open, being asked every turn.
pub struct Threads<'a> {
    program: Pid,
    fork_server: Option<Pid>,
    service_names: &'a [String],
    /// The program is known to be one thread, or one process, until it starts another.
    has_threads: bool,
    has_processes: bool,
    /// `None` for a service thread.
    open: BTreeMap<Pid, Option<Files>>,
}

struct Files {
    stat: File,
    schedule: Option<File>,
}

impl<'a> Threads<'a> {
    /// `is_told` says that `note_start` will be called for each new thread and process.
    pub fn new(program: Pid, fork_server: Option<Pid>, service_names: &'a [String], is_told: bool) -> Self {
        let (has_threads, has_processes) = (!is_told, !is_told);
        Self { program, fork_server, service_names, has_threads, has_processes, open: BTreeMap::new() }
    }

    pub fn note_start(&mut self, is_thread: bool) {
        self.has_threads = true;
        self.has_processes |= !is_thread;
    }

    pub fn processes(&self) -> Vec<Pid> {
        if self.has_processes {
            descendants()
        } else {
            [self.program].into_iter().chain(self.fork_server).collect()
        }
    }

    pub fn all(&self) -> Vec<Pid> {
        if self.has_threads {
            self.processes().into_iter().flat_map(threads_of).collect()
        } else {
            vec![self.program]
        }
    }

    /// Whether no thread can do anything more by itself. `is_one_held` says that one is known to be blocked.
    pub fn are_at_rest(&mut self, is_one_held: bool) -> bool {
        // Among several even that one needs a look, since another's exit may be ending it.
        if is_one_held && !self.has_threads {
            return true;
        }
        let listed = self.all();
        self.open.retain(|thread, _| listed.contains(thread));
        for &thread in &listed {
            if let Entry::Vacant(entry) = self.open.entry(thread) {
                let open = |name| File::open(format!("/proc/{thread}/task/{thread}/{name}")).ok();
                let Some(stat) = open("stat") else { return false };
                entry.insert(Some(Files { stat, schedule: open("schedstat") }));
            }
        }
        // One thread may wake another and rest while we look from one to the next. So none may have
        // run at all between the first look and the last.
        let before = self.times_run(&listed);
        listed.iter().all(|&thread| self.is_resting(thread))
            && self.times_run(&listed) == before
            && self.all() == listed
    }

    fn times_run(&self, threads: &[Pid]) -> Vec<(Pid, Option<String>)> {
        let files = threads.iter().filter_map(|thread| Some((*thread, self.open.get(thread)?.as_ref()?)));
        files.map(|(thread, files)| (thread, files.schedule.as_ref().and_then(read))).collect()
    }

    fn is_resting(&mut self, thread: Pid) -> bool {
        let Some(Some(files)) = self.open.get(&thread) else { return true };
        let Some(stat) = read(&files.stat).and_then(|line| Stat::parse(&line)) else {
            self.open.remove(&thread);
            return false;
        };
        if self.service_names.iter().any(|name| stat.name.starts_with(name)) {
            self.open.insert(thread, None);
            return true;
        }
        !stat.is_working()
    }

    /// The system calls that its threads are blocked in.
    pub fn blocked_calls(&self) -> Vec<Call> {
        let call = |thread| {
            let line = read(&File::open(format!("/proc/{thread}/task/{thread}/syscall")).ok()?)?;
            let mut words = line.split_whitespace();
            let number = words.next()?.parse().ok()?;
            let mut arguments = [0; 6];
            for argument in &mut arguments {
                *argument = u64::from_str_radix(words.next()?.strip_prefix("0x")?, 16).ok()?;
            }
            Some(Call { thread, number, arguments })
        };
        self.all().into_iter().filter_map(call).collect()
    }
}
