//! `mazegrade check`.

use super::{Exit, print};
use crate::error::Result;
use crate::grader::Grader;
use crate::process::Launcher;
use crate::results::{FORMAT, Results, Status};
use crate::spec::Spec;
use crate::submission::Submission;
use crate::{report, rubric};
use std::path::PathBuf;

/// Grade one submission
#[derive(clap::Args)]
pub struct Arguments {
    /// A built-in assignment, or a spec.toml or its folder
    spec: String,
    /// A file, folder or archive
    #[arg(default_value = ".")]
    path: PathBuf,
    #[arg(long, default_value = "text")]
    format: String,
    /// Use this seed in place of the spec's
    #[arg(long)]
    seed: Option<u64>,
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    let mut spec = Spec::load(&arguments.spec)?;
    spec.seed = arguments.seed.unwrap_or(spec.seed);
    let submission = Submission::read(&arguments.path)?;
    let launcher = Launcher::new(true)?;
    let sandbox = launcher.is_isolated();
    let assessment = Grader::new(&spec, launcher).assess(&submission);
    let id = arguments.path.canonicalize()?.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let result = rubric::score(&spec.rubric, &id, &assessment).student_view();
    let exit = match result.status {
        Status::GraderError => Exit::GraderError,
        _ if result.is_flawless() => Exit::Done,
        _ => Exit::Lost,
    };
    if arguments.format == "json" {
        let results = Results { submissions: vec![result], ..Results::new(&spec, sandbox) };
        print(&format!("{}\n", serde_json::to_string_pretty(&results)?))?;
    } else {
        print(&report::terminal::submission(&result))?;
    }
    Ok(exit)
}
