//! Keeps a turn on one CPU. Only one of grader, supervisor and program is ever at work, and waking another
//! CPU for the next of them takes longer than most turns do. The program itself may still use them all.

use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The CPUs on which a thread of this process has a turn under way.
static TAKEN: [AtomicBool; CpuSet::MAX_CPU] = [const { AtomicBool::new(false) }; CpuSet::MAX_CPU];

/// Keeps this thread on a CPU of its own during `work`, which is told that CPU if one is free.
pub fn on_one_cpu<T>(work: impl FnOnce(Option<usize>) -> T) -> T {
    let Ok(allowed) = sched_getaffinity(None) else { return work(None) };
    let here_first = (0..CpuSet::MAX_CPU).cycle().skip(sched_getcpu()).take(CpuSet::MAX_CPU);
    let Some(cpu) =
        here_first.filter(|&cpu| allowed.is_set(cpu)).find(|&cpu| !TAKEN[cpu].swap(true, Relaxed))
    else {
        return work(None);
    };
    move_to(cpu);
    let done = work(Some(cpu));
    let _ = sched_setaffinity(None, &allowed);
    TAKEN[cpu].store(false, Relaxed);
    done
}

/// Where this is refused, turns are only slower.
pub fn move_to(cpu: usize) {
    let mut only = CpuSet::new();
    only.set(cpu);
    let _ = sched_setaffinity(None, &only);
}
