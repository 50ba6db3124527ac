//! An autograder that plays console programs turn by turn against a reference.
//!
//! The product's interface is its command line, so the library offers nothing but [`run`].
//! `docs/architecture.md` maps the modules.

mod class;
mod cli;
mod design;
mod dice;
mod engine;
mod error;
mod files;
mod finding;
mod fixtures;
#[cfg(fuzzing)]
pub mod fuzzing;
#[cfg(all(test, not(fuzzing)))]
mod fuzzing;
mod games;
mod grader;
mod hints;
mod language;
mod outline;
mod parallel;
mod paths;
mod process;
mod program;
#[path = "../reference/mod.rs"]
mod reference;
mod report;
mod results;
mod rubric;
mod spec;
mod starter;
mod submission;
mod text;
mod toml_file;
mod transcript;

/// Runs the `mazegrade` command with this process's arguments.
pub fn run() -> std::process::ExitCode {
    process::serve_if_helper();
    cli::run()
}
