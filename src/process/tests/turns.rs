use super::*;

#[test]
fn every_way_of_waiting_gives_exact_turns() {
    let built = Built::new(include_str!("turns.cpp"));
    let by_itself = ["read", "dev-stdin", "poll", "poll-loop", "select", "epoll", "available", "nonblocking"];
    for mode in by_itself.into_iter().chain(["child", "thread", "thread-timeout", "timer", "spinner"]) {
        let mut command = built.command(mode);
        command.limits.cpu_seconds = 0.4;
        let (mut child, opening) = built.launcher.spawn(&command).unwrap();
        assert_eq!(opening, Turn::waiting("> "), "{mode}");
        for number in 0..if mode == "spinner" { 3 } else { 30 } {
            let turn = child.send(&number.to_string()).unwrap();
            assert_eq!(turn, Turn::waiting(format!("you typed {number}\n> ")), "{mode}");
        }
    }

    let (mut child, _) = built.spawn("read");
    assert_eq!(child.close_input().unwrap(), Turn { text: "bye".into(), end: Some(End::Exited(7)) });

    for _ in 0..30 {
        assert_eq!(built.spawn("exit-beside-reader").1.end, Some(End::Exited(3)));
    }

    let (_, whole_run) = built.spawn("file");
    assert_eq!(whole_run.end, Some(End::Exited(7)), "a read of a file on descriptor 0 is no turn");

    let (mut child, _) = built.spawn("count");
    assert_eq!(child.send(&"x".repeat(2_999_999)).unwrap(), Turn::waiting(""));
    assert_eq!(child.close_input().unwrap().text, "3000000");
}

#[test]
fn a_whole_input_is_given_byte_for_byte_and_then_ended() {
    for built in Built::on_both_paths(include_str!("turns.cpp")) {
        let run = |mode, input: &str| {
            built.launcher.spawn(&Command { input: Some(input.to_owned()), ..built.command(mode) }).unwrap().1
        };
        let echoed = "> you typed a\r\n> you typed b> bye";
        assert_eq!(run("read", "a\r\nb"), Turn { text: echoed.into(), end: Some(End::Exited(7)) });
        assert_eq!(run("count", "").text, "0");
        assert_eq!(run("count", &"x".repeat(300_000)).text, "300000");
    }
}
