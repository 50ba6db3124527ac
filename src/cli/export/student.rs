//! `mazegrade export student`.

use crate::cli::Exit;
use crate::error::Result;

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(arguments: Arguments) -> Result<Exit> {
    todo!()
}
