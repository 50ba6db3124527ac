//! The grader's side of the shim where nothing supervises a child: how it gets into a program, what it is
//! told, and what it announces. The other end is `shim/announcing.h`.

use crate::process::pin::SECOND;
use crate::process::{Command, Pin};
use regex::bytes::Regex;
use std::sync::LazyLock;

pub const SETTINGS_VARIABLE: &str = "MAZEGRADE_PIN";

const ANNOUNCEMENT_START: &[u8] = b"\x1emazegrade ";
const LONGEST_ANNOUNCEMENT: usize = 40;

/// What comes out of a child.
#[derive(Debug, PartialEq)]
pub enum Event {
    Output(Vec<u8>),
    /// The shim is in place, and the program's own code is about to run.
    Started,
    Waiting,
    /// From now on another thread may still be at work when one waits.
    Threads,
    /// It starts another program, whose waits nobody announces.
    Process,
    Overslept,
    /// The address of one of the calls that led to a crash, innermost first.
    Frame(u64),
}

pub fn settings(pin: Pin, command: &Command, has_input: bool) -> String {
    let sleep_limit = (command.limits.sleep_seconds * SECOND as f64) as u64;
    let numbers = [
        pin.entropy_seed(),
        pin.force.into(),
        pin.epoch(),
        pin.uptime(),
        sleep_limit,
        pin.typing_seed(),
        has_input.into(),
    ];
    numbers.map(|number| format!("{number:016x} ")).concat()
}

/// Takes the announcements out of a program's output, wherever reads have cut it.
#[derive(Default)]
pub struct Announcements {
    /// The end of the output so far, if it may be the start of one.
    held: Vec<u8>,
}

impl Announcements {
    pub fn split(&mut self, bytes: &[u8]) -> Vec<Event> {
        static ANNOUNCEMENT: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(
                r"\x1emazegrade (started|waiting|threads|process|overslept|frame ([0-9a-fA-F]{1,16}))\x1f",
            )
            .expect("the pattern is valid")
        });
        let bytes = [&std::mem::take(&mut self.held), bytes].concat();
        let mut events = Vec::new();
        let mut taken = 0;
        for found in ANNOUNCEMENT.captures_iter(&bytes) {
            events.push(Event::Output(bytes[taken..found.get_match().start()].to_owned()));
            events.push(match &found[1] {
                b"started" => Event::Started,
                b"waiting" => Event::Waiting,
                b"threads" => Event::Threads,
                b"process" => Event::Process,
                b"overslept" => Event::Overslept,
                _ => Event::Frame(u64::from_str_radix(&String::from_utf8_lossy(&found[2]), 16).unwrap_or(0)),
            });
            taken = found.get_match().end();
        }
        let mut rest = bytes[taken..].to_owned();
        let last_start = rest.iter().rposition(|&byte| byte == ANNOUNCEMENT_START[0]);
        if let Some(start) = last_start.filter(|&start| may_begin_one(&rest[start..])) {
            self.held = rest.split_off(start);
        }
        events.push(Event::Output(rest));
        events.retain(|event| *event != Event::Output(Vec::new()));
        events
    }

    /// What was held back when the output ended.
    pub fn rest(self) -> Event {
        Event::Output(self.held)
    }
}

fn may_begin_one(tail: &[u8]) -> bool {
    tail.len() < LONGEST_ANNOUNCEMENT && tail.iter().zip(ANNOUNCEMENT_START).all(|(one, other)| one == other)
}

#[cfg(test)]
mod tests {
    use super::{Announcements, Event};

    #[test]
    fn announcements_are_found_wherever_the_output_is_cut() {
        let output =
            b"\x1emazegrade started\x1fa\x1e\x1emazegrade frame 4015f\x1fb\x1emazegrade waiting\x1f\x1emaze";
        for size in 1..=output.len() {
            let mut announcements = Announcements::default();
            let mut events: Vec<Event> =
                output.chunks(size).flat_map(|part| announcements.split(part)).collect();
            events.push(announcements.rest());
            let shown = events.iter().map(|event| match event {
                Event::Output(bytes) => String::from_utf8_lossy(bytes).into_owned(),
                other => format!("<{other:x?}>"),
            });
            assert_eq!(shown.collect::<String>(), "<Started>a\x1e<Frame(4015f)>b<Waiting>\x1emaze");
        }
    }
}
