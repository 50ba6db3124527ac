//! The shim where nothing supervises it.

use super::*;
use crate::process::Limits;

fn echoes(built: &Built, mode: &str, lines: u32) {
    let (mut child, opening) = built.spawn(mode);
    assert_eq!(opening, Turn::waiting("> "), "{mode}");
    for number in 0..lines {
        let turn = child.send(&number.to_string()).unwrap();
        assert_eq!(turn, Turn::waiting(format!("you typed {number}\n> ")), "{mode}");
    }
}

#[test]
fn a_wait_is_announced_and_only_threads_make_it_a_guess() {
    let built = Built::portable(include_str!("turns.cpp"));
    for mode in ["read", "dev-stdin", "poll", "poll-loop", "select", "available", "nonblocking", "child"] {
        echoes(&built, mode, 30);
    }
    let (mut child, _) = built.spawn("read");
    assert_eq!(child.close_input().unwrap(), Turn { text: "bye".into(), end: Some(End::Exited(7)) });
    assert_eq!(built.spawn("file").1.end, Some(End::Exited(7)));
    let (mut child, _) = built.spawn("count");
    assert_eq!(child.send(&"x".repeat(2_999_999)).unwrap(), Turn::waiting(""));
    assert_eq!(child.close_input().unwrap().text, "3000000");
    assert_eq!(built.launcher.progress().guessed_turns, 0);

    echoes(&built, "timer", 3);
    assert_eq!(built.launcher.progress().guessed_turns, 4);
}

#[test]
fn a_wait_that_the_shim_cannot_see_is_guessed() {
    let built = Built::portable(include_str!("turns.cpp"));
    let (_, opening) = built.spawn("epoll");
    assert_eq!(opening, Turn::waiting("> "));
    assert_eq!(built.launcher.progress().guessed_turns, 1);
}

#[test]
fn a_seed_gives_the_same_time_and_entropy_on_both_paths() {
    let [supervised, portable] = Built::on_both_paths(include_str!("pinning.cpp")).map(|built| {
        let mut printed = Vec::new();
        for (mode, seed, force) in [("sources", 1, false), ("sources", 2, false), ("unseeded", 3, true)] {
            let command = Command { pin: Some(Pin { seed, force }), ..built.command(mode) };
            printed.push(built.launcher.run(&command).unwrap().output);
        }
        let (mut child, _) = built.spawn("clock");
        printed.extend((0..10).map(|_| child.send("").unwrap().text));
        printed
    });
    assert_eq!(supervised, portable);
}

#[test]
fn sleeps_return_at_once_up_to_their_limit() {
    let built = Built::portable(include_str!("limits.cpp"));
    let limits = Limits { sleep_seconds: 120.0, ..Limits::default() };
    let (_, turn) = built.launcher.spawn(&Command { limits, ..built.command("sleep") }).unwrap();
    assert_eq!(turn.failure().unwrap().what, "slept for more than 2 minutes without asking for input");
}
