//! The command line: one file per command.

mod autograde;
mod check;
mod demo;
mod doctor;
mod export;
mod grade;
mod list;
mod manual;
mod new;
mod play;
mod project;
mod record;
mod replay;
mod review;
mod route;
mod screen;
mod show;
mod stage;
mod starter;
mod verify;

use crate::common::error::{Result, is_bad_input};
use crate::common::text;
use crate::report::FORMATS;
use clap::builder::PossibleValuesParser;
use clap::{Parser, Subcommand};
use std::io::Write;
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  mazegrade demo                                 grade a small sample class
  mazegrade show mouse-race                      read an assignment and its rubric
  mazegrade starter room-maze --lang cpp lab9    start on one
  mazegrade check room-maze lab9                 check one submission
  mazegrade grade mouse-race submissions.zip     grade a class, as downloaded
  mazegrade review                               mark it in the browser
  mazegrade export gradescope food-maze out.zip  make an autograder

Exit status:
  0  done; for check and verify, nothing lost
  1  points lost, review needed or a mismatch
  2  bad usage, spec or input
  3  a fault of the grader or its machine";

/// Grades students' console programs by playing them, turn by turn, against a reference.
#[derive(Parser)]
#[command(name = "mazegrade", version, max_term_width = 100, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Demo(demo::Arguments),
    List(list::Arguments),
    Show(show::Arguments),
    Play(play::Arguments),
    Starter(starter::Arguments),
    Check(check::Arguments),
    Replay(replay::Arguments),
    Grade(grade::Arguments),
    Review(review::Arguments),
    Verify(verify::Arguments),
    New(new::Arguments),
    Record(record::Arguments),
    Export(export::Arguments),
    Doctor(doctor::Arguments),
    Completions(manual::Completions),
    Man(manual::Man),
    Autograde(autograde::Arguments),
}

/// How a command ended, as its exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Done = 0,
    /// Points lost, review needed or a mismatch.
    Lost = 1,
    BadInput = 2,
    GraderError = 3,
}

pub fn run() -> ExitCode {
    let ended = match Arguments::parse().command {
        Command::Demo(arguments) => demo::run(arguments),
        Command::List(arguments) => list::run(arguments),
        Command::Show(arguments) => show::run(arguments),
        Command::Play(arguments) => play::run(arguments),
        Command::Starter(arguments) => starter::run(arguments),
        Command::Check(arguments) => check::run(arguments),
        Command::Replay(arguments) => replay::run(arguments),
        Command::Grade(arguments) => grade::run(arguments),
        Command::Review(arguments) => review::run(arguments),
        Command::Verify(arguments) => verify::run(arguments),
        Command::New(arguments) => new::run(arguments),
        Command::Record(arguments) => record::run(arguments),
        Command::Export(arguments) => export::run(arguments),
        Command::Doctor(arguments) => doctor::run(arguments),
        Command::Completions(arguments) => manual::completions(arguments),
        Command::Man(arguments) => manual::man(arguments),
        Command::Autograde(arguments) => autograde::run(arguments),
    };
    let exit = ended.unwrap_or_else(|error| {
        eprintln!("error: {}", text::safe(&format!("{error:#}")));
        if is_bad_input(&error) { Exit::BadInput } else { Exit::GraderError }
    });
    ExitCode::from(exit as u8)
}

/// What `--format` takes.
fn formats() -> PossibleValuesParser {
    PossibleValuesParser::new(["text"].into_iter().chain(FORMATS.iter().map(|format| format.name)))
}

/// Prints at once, in colour only on a terminal. A reader that has gone, as `head` does, is no error.
fn print(text: &str) -> Result<()> {
    let mut stdout = anstream::stdout();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
