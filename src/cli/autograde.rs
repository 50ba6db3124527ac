//! `mazegrade autograde`, which an exported autograder runs on Gradescope.

use super::Exit;
use crate::common::error::{Context, Result, bail};
use crate::common::files::{self, Files};
use crate::grader::{Assessment, Grader};
use crate::model::program::End;
use crate::process::{Command, Launcher, Role};
use crate::report::gradescope;
use crate::score::rubric;
use crate::spec::Spec;
use crate::submission::Submission;
use std::path::{Path, PathBuf};
use std::time::Instant;

/// Goes into the results. An export also knows a binary of its own version by it.
pub const GRADER: &str =
    concat!("mazegrade ", env!("CARGO_PKG_VERSION"), ", an autograder that plays turn by turn");

/// A container has 768 MB in all, and one that uses more is killed with no word of why. These leave
/// room for the grader, a waiting Java compiler and a JVM's own needs.
const MOST_MEMORY_MB: u64 = 320;
const MOST_COMPILER_MEMORY_MB: u64 = 600;

/// Grade one submission and write Gradescope's results.json
#[derive(clap::Args)]
#[command(hide = true)]
pub struct Arguments {
    /// The spec's folder
    spec: PathBuf,
    submission: PathBuf,
    /// A file that exists, and is replaced
    results: PathBuf,
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    let started = Instant::now();
    let mut spec = Spec::load(&arguments.spec.to_string_lossy())?;
    spec.limits.memory_mb = spec.limits.memory_mb.min(MOST_MEMORY_MB);
    spec.limits.compile_memory_mb = spec.limits.compile_memory_mb.min(MOST_COMPILER_MEMORY_MB);
    let assessment = assess(&spec, &arguments).unwrap_or_else(|error| Assessment::failed(&error));
    let result = rubric::score(&spec.rubric, &spec.title, &assessment);
    let mut results = gradescope::results(&result, &hidden_criteria(&spec));
    results["execution_time"] = started.elapsed().as_secs().into();
    results["extra_data"]["grader"] = GRADER.into();
    files::replace(&arguments.results, &serde_json::to_vec_pretty(&results)?)?;
    Ok(Exit::Done)
}

/// The hidden scenarios that may have points of their own. One in a built-in game has none by
/// happening to share its id with one of the game's criteria.
fn hidden_criteria(spec: &Spec) -> Vec<&str> {
    let hidden =
        spec.scenarios.iter().filter(|scenario| scenario.hidden).map(|scenario| scenario.id.as_str());
    hidden.filter(|id| spec.is_scripted() || !spec.game.criteria().iter().any(|own| own == id)).collect()
}

fn assess(spec: &Spec, arguments: &Arguments) -> Result<Assessment> {
    let launcher = Launcher::new(true)?;
    if !is_walled_off(&launcher, &arguments.spec.join("spec.toml"), &arguments.results)? {
        bail!(
            "a submission could read the spec or write the results here, so none is run. Run the autograder as root"
        );
    }
    Ok(Grader::new(spec, launcher).assess(&Submission::read(&arguments.submission)?))
}

/// Tries both as a student's program would. Containers differ in how they can isolate one, and this
/// holds whichever way it was done.
fn is_walled_off(launcher: &Launcher, spec: &Path, results: &Path) -> Result<bool> {
    const BOTH_DENIED: i32 = 42;
    let script = format!(r#"(: <"$1") || (: >>"$2") || exit {BOTH_DENIED}"#);
    let folder = launcher.scratch(&Files::new())?;
    let full = |path: &Path| path.canonicalize().with_context(|| format!("cannot find {}", path.display()));
    let finished = launcher.run(&Command {
        program: "/bin/sh".into(),
        arguments: vec!["-c".into(), script.into(), "sh".into(), full(spec)?.into(), full(results)?.into()],
        folder: folder.path().to_owned(),
        role: Role::Student,
        ..Command::default()
    })?;
    Ok(finished.end == End::Exited(BOTH_DENIED))
}
