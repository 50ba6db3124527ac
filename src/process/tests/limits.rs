use super::*;
use crate::process::Limits;
use crate::program::FailureKind::{Crash, Flood, Loop, Overrun, Stall};

const SOURCE: &str = include_str!("limits.cpp");

fn tight() -> Limits {
    let (cpu_seconds, wall_seconds) = (0.3, 0.3);
    Limits {
        cpu_seconds,
        wall_seconds,
        sleep_seconds: 10.0,
        memory_mb: 32,
        processes: 20,
        output_mb: 1,
        file_mb: 4,
        ..Limits::default()
    }
}

#[test]
fn each_overrun_and_crash_is_named() {
    let built = Built::new(SOURCE);
    let slept = "slept for more than 10 seconds without asking for a move";
    let crowded = "ran more than 20 processes and threads at once";
    let wrote = "wrote more than 4 MB to files";
    for (mode, kind, what) in [
        ("loop", Loop, "used more than 0.3 seconds of CPU time without asking for a move"),
        ("sleep", Loop, slept),
        ("sleep-with-thread", Loop, slept),
        ("block", Stall, "sat asleep or blocked for more than 0.3 seconds without asking for a move"),
        ("flood", Flood, "printed more than 1 MB without asking for a move"),
        ("memory", Overrun, "used more than 32 MB of memory"),
        ("processes", Overrun, crowded),
        ("threads", Overrun, crowded),
        ("file", Overrun, wrote),
        ("files", Overrun, wrote),
        ("deleted-files", Overrun, wrote),
        ("nest", Overrun, "nested folders deeper than a path can reach"),
        ("null", Crash, "crashed with a segmentation fault"),
        ("recurse", Crash, "crashed by running out of stack space, as endless recursion does"),
        ("abort", Crash, "aborted"),
        ("kill-itself", Crash, "was ended by signal 9"),
    ] {
        let scratch = built.launcher.scratch(&Files::new()).unwrap();
        let folder = scratch.path().to_owned();
        let mut command =
            Command { limits: tight(), folder: folder.clone(), trace_crashes: true, ..built.command(mode) };
        if !matches!(mode, "loop" | "block") {
            (command.limits.cpu_seconds, command.limits.wall_seconds) = (10.0, 10.0);
        }
        let (_, turn) = built.launcher.spawn(&command).unwrap();
        let failure = turn.failure().unwrap_or_else(|| panic!("{mode} ended as {:?}", turn.end));
        assert_eq!((failure.kind, failure.what.as_str()), (kind, what), "{mode}");
        drop(scratch);
        assert!(!folder.exists(), "{mode}");
    }

    let finished =
        built.launcher.run(&Command { limits: tight(), ..built.command("brief-threads") }).unwrap();
    assert_eq!(finished.end, End::Exited(0), "threads that have ended do not count");
}

#[test]
fn a_run_has_ten_turns_worth_until_its_limits_are_renewed() {
    let built = Built::new(SOURCE);
    let (mut child, _) =
        built.launcher.spawn(&Command { limits: tight(), ..built.command("chatter") }).unwrap();
    for _ in 0..2 {
        child.renew_limits();
        assert!((0..20).all(|_| child.send("").unwrap().end.is_none()));
    }
    assert_eq!(child.send("").unwrap().failure().unwrap().what, "printed more than 10 MB in one run");
}

#[test]
fn a_crash_is_traced_to_its_line() {
    let built = Built::new(SOURCE);
    let command = Command { trace_crashes: true, ..built.command("null") };
    let (child, _) = built.launcher.spawn(&command).unwrap();
    let mut look_up = std::process::Command::new("addr2line");
    look_up.arg("-e").arg(&command.program).arg(format!("{:x}", child.crash_trace()[0]));
    let place = String::from_utf8(look_up.output().unwrap().stdout).unwrap();
    let line = SOURCE.lines().position(|line| line.contains("struck here")).unwrap() + 1;
    assert!(place.contains(&format!("main.cpp:{line}")), "{place}");
}
