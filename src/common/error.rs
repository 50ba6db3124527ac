//! Faults of the grader or its input. A student's failure is a value, never an error.

use std::fmt;

pub use anyhow::{Context, Error, Result, anyhow, bail};

/// Marks an error as the user's to mend (exit status 2). Any other is the grader's (3).
#[derive(Debug)]
struct BadInput(String);

impl fmt::Display for BadInput {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for BadInput {}

/// An error in the usage, a spec or an input file.
pub fn bad_input(message: impl Into<String>) -> Error {
    BadInput(message.into()).into()
}

pub fn is_bad_input(error: &Error) -> bool {
    error.chain().any(|cause| cause.is::<BadInput>())
}
