//! What is done only on a terminal.

use super::print;
use crate::common::error::Result;
use crate::common::text;
use indicatif::ProgressBar;
use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

/// Starts a new screen, or leaves an empty line where there is no screen.
pub fn clear() -> Result<()> {
    print(if io::stdout().is_terminal() { "\n\x1b[2J\x1b[H" } else { "\n" })
}

/// From now on, prints each event of the grader as a plain line on stderr.
pub fn show_trace() {
    let lines = tracing_subscriber::fmt().without_time().with_target(false).with_level(false);
    lines.with_writer(|| TraceLine).init();
}

/// Gets each event in one write. An event may quote a student's program.
struct TraceLine;

impl Write for TraceLine {
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        let line = text::safe_line(String::from_utf8_lossy(event).trim_end_matches('\n'));
        writeln!(io::stderr(), "{line}").map(|()| event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Shows a spinner on stderr until the work is done.
pub fn while_busy<T>(doing: &'static str, work: impl FnOnce() -> T) -> T {
    while_telling(|| doing.to_owned(), work)
}

/// The same, with words that are asked for anew at each tick.
pub fn while_telling<T>(doing: impl Fn() -> String + Send, work: impl FnOnce() -> T) -> T {
    let (working, until_done) = mpsc::channel::<()>();
    thread::scope(|scope| {
        scope.spawn(move || {
            let spinner = ProgressBar::new_spinner();
            while until_done.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout) {
                spinner.set_message(doing());
                spinner.tick();
            }
            spinner.finish_and_clear();
        });
        let _working = working;
        work()
    })
}
