//! `mazegrade list`.

use super::{Exit, print};
use crate::common::error::Result;
use crate::spec::{Spec, built_in_names};

/// List the built-in assignments
#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: Arguments) -> Result<Exit> {
    for name in built_in_names() {
        let spec = Spec::load(name)?;
        print(&format!("{name:<14}{} ({} points)\n", spec.title, spec.max()))?;
    }
    Ok(Exit::Done)
}
