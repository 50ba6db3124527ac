//! `mazegrade export workflow`.

use super::binary::{Binary, WORKFLOW_RUNNER};
use crate::cli::{Exit, print};
use crate::common::error::{Context, Result};
use crate::common::{files, text};
use crate::spec::Audience;
use flate2::Compression;
use flate2::write::GzEncoder;
use std::io::Write;
use std::path::PathBuf;

const WORKFLOW: &str = ".github/workflows/mazegrade.yml";
const GRADER: &str = ".github/mazegrade/mazegrade.gz";
const SPEC: &str = ".github/mazegrade/spec";

/// Add a GitHub workflow to a repository, which checks the work on each push
#[derive(clap::Args)]
#[command(after_help = "Example:
  mazegrade export workflow room-maze lab9-template

It writes the workflow, the grader and the students' edition of the spec below .github,
in place of those of an earlier export.")]
pub struct Arguments {
    /// A built-in assignment, or a spec.toml or its folder
    spec: String,
    /// The top folder of the repository
    #[arg(default_value = ".")]
    dir: PathBuf,
    #[command(flatten)]
    binary: Binary,
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    let Arguments { spec, dir, binary } = arguments;
    let mut bundle = super::spec_folder(&super::load(&spec)?, Audience::Student, SPEC)?;
    let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
    packed.write_all(&binary.read(WORKFLOW_RUNNER)?)?;
    bundle.insert(GRADER.to_owned(), packed.finish()?);
    bundle.insert(WORKFLOW.to_owned(), include_bytes!("templates/workflow.yml").into());

    // A scenario that has since been hidden must not stay behind.
    let earlier = dir.join(SPEC);
    if dir.join(GRADER).exists() && earlier.exists() {
        std::fs::remove_dir_all(&earlier).with_context(|| format!("cannot replace {}", earlier.display()))?;
    }
    files::write_all(&bundle, &dir)?;
    let told =
        format!("Wrote {}\nCommit all of .github, and each push is checked.\n", dir.join(WORKFLOW).display());
    print(&text::safe(&told)).map(|()| Exit::Done)
}
