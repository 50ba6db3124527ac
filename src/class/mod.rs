//! A whole class: from a download to the files of an output folder, and again when something changes.

mod dates;
mod download;
mod examiner;
mod folder;
mod gradebook;
mod graded;
mod late;
mod marking;
mod output;
mod overrides;
mod plan;
mod run;
mod scoring;
mod store;
mod typed;
mod warnings;

pub use download::Layout;
pub use graded::GradedClass;
pub use marking::{Change, Marking, Refusal};
pub use plan::Scope;
pub use run::{Progress, Watcher};

use crate::common::error::{Result, bad_input};
use crate::common::files::Files;
use crate::games::scripted::WORDING;
use crate::process::Launcher;
use crate::score::results::{Results, SubmissionResult};
use crate::spec::Spec;
use examiner::Examiner;
use output::Output;
use overrides::{Overrides, RulingFiles};
use plan::Plan;
use run::Run;
use scoring::{Scoring, Tables};
use std::path::{Path, PathBuf};
use store::{InputFile, Roster, Store};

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
    pub groups: Option<PathBuf>,
    pub write_sources: bool,
}

pub struct Outcome {
    pub results: Results,
    pub layout: Layout,
    /// The submissions that did not have to run.
    pub reused: usize,
    /// The output folder held an earlier run of this class.
    pub is_regrade: bool,
    pub has_gradebook: bool,
    /// The name of each file or folder for the instructor, with a word on it where it needs one.
    pub written: Vec<(String, String)>,
    store: Store,
    roster: Roster,
}

impl Job {
    /// The real paths of the instructor's own files.
    fn inputs(&self) -> Vec<PathBuf> {
        let named = [&self.spec_path, &self.overrides, &self.gradebook, &self.groups].into_iter().flatten();
        named.filter_map(|path| path.canonicalize().ok()).collect()
    }
}

impl Outcome {
    pub fn sources_of(&self, result: &SubmissionResult) -> Files {
        self.store.sources_of(&self.roster, &result.id)
    }
}

/// Every input is checked before any student's code runs.
pub fn grade(spec: &Spec, launcher: Launcher, job: &Job, watcher: Watcher) -> Result<Outcome> {
    let store = Store::in_folder(&job.out);
    let mut output = Output::new(&job.out);
    output.check(&job.inputs(), &job.path.canonicalize().unwrap_or_default(), job.write_sources)?;

    // A mistake in the input must leave no output folder behind, so a new one is locked last.
    let lock = folder::is_output_folder(&job.out).then(|| store.lock()).transpose()?;
    let last = store.roster()?.unwrap_or_default();
    let no_one = Roster::default();
    let before = if continues(spec, job, &last)? { &last } else { &no_one };
    let own: Vec<PathBuf> = job.inputs().into_iter().chain(job.out.canonicalize()).collect();
    let plan = Plan::new(&job.scope, &job.path, &own, before)?;
    let read_overrides =
        || Overrides::of(&RulingFiles::read(&job.out, job.overrides.as_deref())?, &spec.rubric, &plan.ids());
    let overrides = read_overrides()?;
    let mut roster = new_roster(spec, job, &plan, &last)?;
    let tables = Tables::of(&roster)?;
    let _lock = lock.map_or_else(|| store.lock(), Ok)?;

    output.begin(spec, &last)?;
    let examiner = Examiner::new(spec, launcher, &store);
    let run = Run {
        spec,
        out: &job.out,
        jobs: job.jobs,
        store: &store,
        examiner: &examiner,
        overrides: &overrides,
        before,
        handed_in: tables.times(&plan),
    };
    let (records, findings): (Vec<_>, Vec<_>) = run.all(&plan, watcher)?.into_iter().unzip();
    let reused = examiner.reused();
    drop(examiner);
    roster.students = plan.tasks.keys().cloned().zip(records).collect();

    // The class may have been marked while it ran.
    let _turn = store.lock_rulings()?;
    let overrides = read_overrides()?;
    let mut scoring = Scoring::new(spec, roster, findings, tables);
    scoring.record(&overrides, before);
    let edition = output.write_grades(&scoring, &overrides)?;
    output.write_reports(&edition.reports()?)?;
    let mut written = edition.written;
    written.extend(job.write_sources.then(|| output.write_sources(&scoring.roster)).transpose()?);
    let mut roster = scoring.roster;
    store.keep_roster(&mut roster)?;
    let is_regrade = !before.students.is_empty();
    Ok(Outcome {
        results: edition.results,
        layout: roster.layout,
        reused,
        is_regrade,
        has_gradebook: roster.gradebook.is_some(),
        written,
        store,
        roster,
    })
}

/// With no students yet. The last run's tables stay in use until others are given.
fn new_roster(spec: &Spec, job: &Job, plan: &Plan, last: &Roster) -> Result<Roster> {
    let is_same_class = !is_another_spec(spec, last) && last.layout == plan.layout;
    let table = |given: &Option<PathBuf>, kept: &Option<InputFile>| match given {
        Some(path) => InputFile::read(path).map(Some),
        None => Ok(kept.clone().filter(|_| is_same_class)),
    };
    let mut roster = Roster {
        spec: spec.name.clone(),
        title: spec.title.clone(),
        fingerprint: spec.fingerprint(),
        criteria: spec.game.criteria(),
        layout: plan.layout,
        unrecognised: plan.unrecognised.clone(),
        overrides: job.overrides.as_ref().map(|path| path.display().to_string()),
        overrides_path: job
            .overrides
            .as_ref()
            .and_then(|path| path.canonicalize().ok())
            .filter(|path| path.to_str().is_some()),
        gradebook: table(&job.gradebook, &last.gradebook)?,
        column: if job.gradebook.is_some() { &job.column } else { &last.column }.clone(),
        groups: table(&job.groups, &last.groups)?,
        warnings: plan.warnings.clone(),
        ..Roster::default()
    };
    let own_overrides = job.out.join(overrides::FILE).canonicalize().ok();
    let is_dropped = |path: &&String| {
        job.overrides.is_none()
            && (own_overrides.is_none() || Path::new(path).canonicalize().ok() != own_overrides)
    };
    let warnings = [
        spec.solution_warning(),
        last.overrides.as_ref().filter(is_dropped).map(|path| format!("The last run had --overrides {path}, and this one does not.")),
        roster.gradebook.as_ref().filter(|_| job.gradebook.is_none()).map(|kept| {
            format!(
                "{} is from an earlier run's copy of {}, filled with these grades. Give --gradebook to use a newer export.",
                job.out.join(output::GRADEBOOK).display(),
                kept.name
            )
        }),
        roster.groups.as_ref().filter(|_| job.groups.is_none()).map(|kept| {
            format!("The groups are from an earlier run's copy of {}. Give --groups to change them.", kept.name)
        }),
        is_another_spec(spec, last)
            .then(|| format!("{} held the results of {}, which these have replaced.", job.out.display(), last.spec)),
    ];
    roster.warnings.extend(warnings.into_iter().flatten());
    Ok(roster)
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
