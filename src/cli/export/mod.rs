//! `mazegrade export`: one file per thing exported.

mod student;

use super::Exit;
use crate::error::Result;

/// Package an assignment for students or for Gradescope
#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    what: What,
}

#[derive(clap::Subcommand)]
enum What {
    Student(student::Arguments),
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    match arguments.what {
        What::Student(arguments) => student::run(arguments),
    }
}
