//! `mazegrade export`: one file per thing exported.

mod binary;
mod gradescope;
mod student;
mod workflow;

use super::Exit;
use crate::error::Result;
use crate::files::Files;
use crate::spec::{Audience, Spec};

/// Package an assignment for students, for Gradescope or for a repository
#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    what: What,
}

#[derive(clap::Subcommand)]
enum What {
    Student(student::Arguments),
    Gradescope(gradescope::Arguments),
    Workflow(workflow::Arguments),
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    match arguments.what {
        What::Student(arguments) => student::run(arguments),
        What::Gradescope(arguments) => gradescope::run(arguments),
        What::Workflow(arguments) => workflow::run(arguments),
    }
}

fn load(name_or_path: &str) -> Result<Spec> {
    let spec = Spec::load(name_or_path)?;
    if let Some(warning) = spec.solution_warning() {
        eprintln!("warning: {warning}");
    }
    Ok(spec)
}

/// What a grader needs of a spec, below `folder`.
fn spec_folder(spec: &Spec, audience: Audience, folder: &str) -> Result<Files> {
    let needed = spec.as_folder(audience)?.into_iter().filter(|(name, _)| !name.starts_with("starters/"));
    Ok(needed.map(|(name, content)| (format!("{folder}/{name}"), content)).collect())
}
