//! `mazegrade export`: one file per thing exported.

mod binary;
mod gradescope;
mod installers;
mod package;
mod student;
mod workflow;

use super::Exit;
use crate::common::error::Result;
use crate::common::files::{self, Files};
use crate::spec::{Audience, Spec};
use std::io::{Cursor, Write};
use std::path::Path;
use zip::write::SimpleFileOptions;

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

fn names_a_zip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) && !path.is_dir()
}

fn write_zip(path: &Path, programs: &Files, others: &Files) -> Result<()> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (files, mode) in [(programs, 0o755), (others, 0o644)] {
        for (name, content) in files {
            let options = SimpleFileOptions::default().unix_permissions(mode).compression_level(Some(1));
            zip.start_file(name, options)?;
            zip.write_all(content)?;
        }
    }
    files::replace(path, zip.finish()?.get_ref())
}
