//! What is done only on a terminal.

use super::print;
use crate::error::Result;
use indicatif::ProgressBar;
use std::io::IsTerminal;
use std::time::Duration;

/// Starts a new screen, or leaves an empty line where there is no screen.
pub fn clear() -> Result<()> {
    print(if std::io::stdout().is_terminal() { "\n\x1b[2J\x1b[H" } else { "\n" })
}

/// Shows a spinner on stderr until the work is done.
pub fn while_busy<T>(doing: &'static str, work: impl FnOnce() -> T) -> T {
    let spinner = ProgressBar::new_spinner().with_message(doing);
    spinner.enable_steady_tick(Duration::from_millis(100));
    let done = work();
    spinner.finish_and_clear();
    done
}
