//! An autograder that plays console programs turn by turn against a reference.
//!
//! The product's interface is its command line, so the library offers nothing but [`run`].
//! `docs/architecture.md` maps the modules.

mod class;
mod cli;
mod common;
mod design;
mod engine;
mod fixtures;
#[cfg(fuzzing)]
pub mod fuzzing;
#[cfg(all(test, not(fuzzing)))]
mod fuzzing;
mod games;
mod grader;
mod language;
mod model;
mod outline;
mod process;
#[path = "../reference/mod.rs"]
mod reference;
mod report;
mod score;
mod spec;
mod submission;

/// Runs the `mazegrade` command with this process's arguments.
pub fn run() -> std::process::ExitCode {
    process::serve_if_helper();
    cli::run()
}
