//! `mazegrade show`.

use super::{Exit, print};
use crate::common::error::Result;
use crate::common::text;
use crate::spec::Spec;

/// Print an assignment's handout and rubric
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mazegrade show mouse-race > handout.md")]
pub struct Arguments {
    /// A built-in assignment, or a spec.toml or its folder
    spec: String,
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    print(&text::safe(&Spec::load_draft(&arguments.spec)?.handout()?))?;
    Ok(Exit::Done)
}
