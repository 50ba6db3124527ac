use super::*;
use crate::model::program::FailureKind::{Crash, Flood, LongRun, Loop, Overrun, Stall};
use crate::process::Limits;
use std::time::Duration;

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
    let slept = "slept for more than 10 seconds without asking for input";
    let crowded = "ran more than 20 processes and threads at once";
    let wrote = "wrote more than 4 MB to files";
    for (mode, kind, what) in [
        ("loop", Loop, "used more than 0.3 seconds of CPU time without asking for input"),
        ("sleep", Loop, slept),
        ("sleep-with-thread", Loop, slept),
        ("block", Stall, "sat asleep or blocked for more than 0.3 seconds without asking for input"),
        ("flood", Flood, "printed more than 1 MB without asking for input"),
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
    let failure = child.send("").unwrap().failure().unwrap().clone();
    assert_eq!((failure.kind, failure.what.as_str()), (LongRun, "printed more than 10 MB in one run"));
}

#[test]
fn a_turn_cut_short_ends_as_at_its_limit() {
    let cut = Duration::from_millis(100);
    let limits = Limits { cpu_seconds: 50.0, wall_seconds: 50.0, ..Limits::default() };
    let looped = "used more than 50 seconds of CPU time without asking for input";
    let blocked = "sat asleep or blocked for more than 50 seconds without asking for input";
    for built in Built::on_both_paths(SOURCE) {
        let patient = Command { limits: limits.clone(), wait_marker: Some("?"), ..built.command("obey") };
        for (order, kind, what) in [("loop", Loop, looped), ("block", Stall, blocked)] {
            let (mut child, _) = built.launcher.spawn(&patient).unwrap();
            child.cut_short_after(Some(cut));
            let failure = child.send(order).unwrap().failure().unwrap().clone();
            assert_eq!((failure.kind, failure.what.as_str()), (kind, what));
            assert!((cut..cut * 30).contains(&child.last_turn_time()), "{:?}", child.last_turn_time());
        }

        let from_the_start =
            Command { cut_short_after: Some(cut), arguments: vec!["block".into()], ..patient };
        assert_eq!(built.launcher.spawn(&from_the_start).unwrap().1.failure().unwrap().what, blocked);

        let longer = Command { cut_short_after: Some(cut * 500), limits: tight(), ..from_the_start };
        let (child, _) = built.launcher.spawn(&longer).unwrap();
        assert!(child.last_turn_time() < cut * 30, "a limit is never lengthened");
    }
}

#[test]
fn each_turn_has_its_own_time_and_a_run_has_no_limit_on_their_sum() {
    let built = Built::new(SOURCE);
    let limits = Limits { cpu_seconds: 0.1, ..Limits::default() };
    let (mut child, _) = built.launcher.spawn(&Command { limits, ..built.command("obey") }).unwrap();
    let mut total = Duration::ZERO;
    for _ in 0..20 {
        assert_eq!(child.send("work").unwrap().end, None);
        total += child.last_turn_time();
    }
    assert!((0.2..1.6).contains(&total.as_secs_f64()), "twenty turns of 60 ms took {total:?}");
    child.send("nothing").unwrap();
    assert!(child.last_turn_time() <= Duration::from_millis(10));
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

#[test]
fn a_folder_is_refilled_through_no_link() {
    let launcher = Launcher::new(true).unwrap();
    let file = |name: &str| Files::from([(name.to_owned(), b"text".to_vec())]);
    let (folder, outside) =
        (launcher.scratch(&file("old/a")).unwrap(), launcher.scratch(&file("kept")).unwrap());
    std::os::unix::fs::symlink(outside.path(), folder.path().join("new")).unwrap();
    folder.refill(&file("new/b")).unwrap();
    assert_eq!(folder.changes(&Files::new()).unwrap(), file("new/b"));
    assert_eq!(outside.changes(&Files::new()).unwrap(), file("kept"));
}

#[test]
fn a_deep_folder_is_not_refilled() {
    let nested = Files::from([("a/".repeat(20) + "b", Vec::new())]);
    assert!(Launcher::new(true).unwrap().scratch(&nested).unwrap().refill(&Files::new()).is_err());
}
