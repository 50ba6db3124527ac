//! `mazegrade demo`.

use super::{Exit, grade, print};
use crate::class::Job;
use crate::common::error::{Result, bad_input};
use crate::common::files::Files;
use crate::common::paths::extension_of;
use crate::common::{files, parallel, text};
use crate::language::{LANGUAGES, Language, Toolchains};
use crate::process::{Launcher, Limits};
use crate::score::results::{Status, SubmissionResult};
use crate::spec::{Spec, built_in_names};
use crate::submission::kinds;
use crate::{fixtures, report};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Write out a small class for each game, and grade it
///
/// It leaves out the languages that this machine has no compiler for.
/// Running it again keeps your edits to the submissions, and grades those.
#[derive(clap::Args)]
pub struct Arguments {
    /// Where the classes and their results go
    #[arg(default_value = "mazegrade-demo")]
    dir: PathBuf,
}

/// One game's class.
struct Sample {
    spec: Spec,
    /// By the student's id.
    submissions: BTreeMap<String, Files>,
    job: Job,
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    let mut samples = samples(&arguments.dir)?;
    // These programs are the grader's own, so they run even where nothing isolates them.
    let launcher = Launcher::new(true)?;
    let left_out = leave_out_missing_languages(&mut samples, &launcher);
    let mut exit = if samples.is_empty() { Exit::GraderError } else { Exit::Done };
    let mut shown = None;
    for sample in &samples {
        sample.write()?;
        let results = grade::with_progress(&sample.spec, launcher.clone(), &sample.job)?.results;
        print(&(report::class::table(&results) + "\n"))?;
        if grade::exit_for(&results) == Exit::GraderError {
            exit = Exit::GraderError;
            print(&(report::class::errors(&results) + "\n"))?;
        }
        if shown.is_none() {
            shown = results.submissions.into_iter().find(has_keys_to_show).map(|result| (sample, result));
        }
    }
    if let Some((sample, result)) = shown {
        let feedback = report::terminal::submission(&result.student_view());
        print(&format!("What {} of {} is told:\n\n{feedback}\n", result.id, sample.spec.title))?;
        print(&next_steps(sample, &result.id))?;
    }
    print(&text::safe(&left_out)).map(|()| exit)
}

/// Returns what was left out, and how to get its compiler.
fn leave_out_missing_languages(samples: &mut Vec<Sample>, launcher: &Launcher) -> String {
    let toolchains = Toolchains::new(launcher.clone(), Limits::default(), BTreeMap::new());
    let mut told = String::new();
    for &language in LANGUAGES {
        let all = samples.iter().flat_map(|sample| sample.submissions.values());
        let count = all.filter(|files| is_in(language, files)).count();
        if count > 0
            && let Err(missing) = toolchains.get(language)
        {
            let submissions = text::count(count, "submission");
            told += &format!("\nLeft out {submissions} in {}: {missing:#}\n", language.name());
            for sample in samples.iter_mut() {
                sample.submissions.retain(|_, files| !is_in(language, files));
            }
        }
    }
    samples.retain(|sample| !sample.submissions.is_empty());
    told
}

/// Headers do not tell, since C and C++ share them.
fn is_in(language: &dyn Language, submission: &Files) -> bool {
    let is_header =
        |name: &str| language.customs().companion_extensions.contains(&extension_of(name).as_str());
    let mut units = submission.keys().filter(|name| !is_header(name));
    units.any(|name| kinds::language_of(name).is_some_and(|own| own.id() == language.id()))
}

/// Refuses before anything is written, if anything would be written over.
fn samples(folder: &Path) -> Result<Vec<Sample>> {
    if folder.exists() && !folder.is_dir() {
        return Err(bad_input(format!("{} is not a folder", folder.display())));
    }
    let mut samples = Vec::new();
    for name in built_in_names() {
        let spec = Spec::load(name)?;
        let numbered = fixtures::demo(&spec)?.into_iter().zip(1..);
        let submissions: BTreeMap<_, _> =
            numbered.map(|((_, files), number)| (format!("s{number:02}"), files)).collect();
        let (path, out) = (folder.join(name), folder.join(format!("{name}-results")));
        if submissions.is_empty() {
            continue;
        }
        if let Some(taken) = [&path, &out].into_iter().find(|path| path.exists())
            && !out.join(MARK).exists()
        {
            return Err(bad_input(format!(
                "{} is in the way. Name another folder: mazegrade demo DIR",
                taken.display()
            )));
        }
        samples.push(Sample {
            spec,
            submissions,
            job: Job { path, out, jobs: parallel::cores(), ..Job::default() },
        });
    }
    // The simplest game first, which is the one with the most to show.
    samples.sort_by_key(|sample| std::cmp::Reverse(sample.submissions.len()));
    Ok(samples)
}

/// Tells an earlier demo's folders from someone's own.
const MARK: &str = ".mazegrade-demo";

impl Sample {
    fn write(&self) -> Result<()> {
        files::refresh(&self.job.out.join(MARK), b"")?;
        for (id, submission) in &self.submissions {
            let folder = self.job.path.join(id);
            if !folder.exists() {
                files::write_all(submission, &folder)?;
            }
        }
        Ok(())
    }
}

/// One mistake, shown by a few keys.
fn has_keys_to_show(result: &SubmissionResult) -> bool {
    let scored = result.criteria.iter().filter(|criterion| !criterion.extra);
    let losses: Vec<_> = scored.flat_map(|criterion| &criterion.losses).collect();
    result.status == Status::Graded
        && matches!(losses[..], [loss] if loss.witness.as_ref().is_some_and(|witness| !witness.keys.is_empty()))
}

fn next_steps(sample: &Sample, id: &str) -> String {
    let shown = |path: PathBuf| text::safe_line(&path.display().to_string());
    let (name, Job { path, out, .. }) = (&sample.spec.name, &sample.job);
    format!(
        "Next:\n  Open the class's report    {}\n  Check one submission       mazegrade check {name} {}\n  \
         Grade your own class       mazegrade grade {name} submissions.zip\n",
        shown(out.join("report.html")),
        shown(path.join(id)),
    )
}
