//! A whole class: from a download to the files of an output folder, and again when something changes.

mod download;
mod examiner;
mod gradebook;
mod graded;
mod late;
mod output;
mod overrides;
mod plan;
mod run;
mod store;
mod typed;
mod warnings;

pub use download::Layout;
pub use graded::GradedClass;

use crate::error::{Result, bad_input};
use crate::files::Files;
use crate::games::scripted::WORDING;
use crate::process::Launcher;
use crate::results::{Results, SubmissionResult};
use crate::spec::Spec;
use crate::text;
use examiner::Examiner;
use gradebook::Gradebook;
use output::Output;
use overrides::Overrides;
use plan::Plan;
use run::Run;
use std::path::PathBuf;
use store::{Roster, Store};

/// What to grade, and what to make of it.
#[derive(Default)]
pub struct Job {
    /// The download, or with [`Scope::Resubmission`] one submission.
    pub path: PathBuf,
    pub scope: Scope,
    pub out: PathBuf,
    pub jobs: usize,
    /// Where the spec came from, so that it is not taken for a submission.
    pub spec_path: Option<PathBuf>,
    /// Read after the output folder's own.
    pub overrides: Option<PathBuf>,
    pub gradebook: Option<PathBuf>,
    pub column: Option<String>,
    pub write_sources: bool,
}

#[derive(Default)]
pub enum Scope {
    #[default]
    Class,
    /// These students of the download run again, and the rest stay as the last run left them.
    Only(Vec<String>),
    /// One student's new work joins the last run's class.
    Resubmission(String),
}

pub struct Outcome {
    pub results: Results,
    pub layout: Layout,
    /// The submissions that did not have to run.
    pub reused: usize,
    /// The output folder held an earlier run of this class.
    pub is_regrade: bool,
    /// The name of each file or folder for the instructor, with a word on it where it needs one.
    pub written: Vec<(String, String)>,
    store: Store,
    roster: Roster,
}

impl Job {
    /// The real paths of the instructor's own files.
    fn inputs(&self) -> Vec<PathBuf> {
        let named = [&self.spec_path, &self.overrides, &self.gradebook].into_iter().flatten();
        named.filter_map(|path| path.canonicalize().ok()).collect()
    }
}

impl Outcome {
    pub fn sources_of(&self, result: &SubmissionResult) -> Files {
        self.store.sources_of(&self.roster, &result.id)
    }
}

/// Every input is checked before any student's code runs. `progress` is told how many are done of how many.
pub fn grade(
    spec: &Spec,
    launcher: Launcher,
    job: &Job,
    progress: &(dyn Fn(usize, usize) + Sync),
) -> Result<Outcome> {
    let store = Store::in_folder(&job.out);
    let output = Output { folder: &job.out, store: &store };
    output.check(&job.inputs(), &job.path.canonicalize().unwrap_or_default(), job.write_sources)?;

    // A mistake in the input must leave no output folder behind, so a new one is locked last.
    let lock = store::is_in(&job.out).then(|| store.lock()).transpose()?;
    let last = store.roster()?.unwrap_or_default();
    let no_one = Roster::default();
    let before = if continues(spec, job, &last)? { &last } else { &no_one };
    let own: Vec<PathBuf> = job.inputs().into_iter().chain(job.out.canonicalize()).collect();
    let plan = Plan::new(&job.scope, &job.path, &own, before)?;
    let overrides = Overrides::of(job, &spec.rubric, &plan.ids(), before)?;
    let read_gradebook = |path: &PathBuf| Gradebook::read(path, job.column.as_deref(), spec, plan.layout);
    let gradebook = job.gradebook.as_ref().map(read_gradebook).transpose()?;
    let _lock = lock.map_or_else(|| store.lock(), Ok)?;

    output.begin(spec)?;
    let examiner = Examiner::new(spec, launcher, &store);
    let run = Run { spec, job, store: &store, examiner: &examiner, overrides: &overrides, before };
    let (mut results, mut roster) = run.all(plan, progress)?;
    let reused = examiner.reused();
    drop(examiner);

    let filled =
        gradebook.map(|gradebook| gradebook.fill(&results.submissions, roster.layout)).transpose()?;
    results.warnings.extend(output.gradebook_warnings(filled.as_ref()));
    results.warnings.extend(is_another_spec(spec, &last).then(|| {
        format!("{} held the results of {}, which these have replaced.", job.out.display(), last.spec)
    }));
    results.warnings = results.warnings.iter().map(|warning| text::safe_line(warning)).collect();
    let written = output.write(&results, &roster, &last, filled, job.write_sources)?;
    store.keep_roster(&mut roster)?;
    Ok(Outcome {
        results,
        layout: roster.layout,
        reused,
        is_regrade: !before.students.is_empty(),
        written,
        store,
        roster,
    })
}

/// A spec is named for its folder, so two may share a name.
fn is_another_spec(spec: &Spec, last: &Roster) -> bool {
    let is_called_the_same = last.spec == spec.name && last.title == spec.title;
    let shares_criteria = spec.game.criteria().iter().any(|id| id != WORDING && last.criteria.contains(id));
    let is_same = last.fingerprint == spec.fingerprint() || (is_called_the_same && shares_criteria);
    !last.students.is_empty() && !is_same
}

/// Whether this run carries on from the output folder's last. Rulings and resubmissions are never
/// carried to what may be another assignment, and never dropped either.
fn continues(spec: &Spec, job: &Job, last: &Roster) -> Result<bool> {
    if !is_another_spec(spec, last) {
        return Ok(true);
    }
    let is_in_use = !matches!(job.scope, Scope::Class)
        || last.students.values().any(|record| record.resubmitted)
        || overrides::has_rulings(&job.out.join(overrides::FILE));
    if is_in_use {
        return Err(bad_input(format!(
            "{} holds a class that was graded under {} ({}), not {} ({}).\n\
             Give --out another folder, and copy {} there if its rulings are meant for this spec too.",
            job.out.display(),
            last.spec,
            last.title,
            spec.name,
            spec.title,
            overrides::FILE,
        )));
    }
    Ok(last.criteria == spec.game.criteria())
}
