//! A whole class: from a download to the files of an output folder, and again when something changes.

mod download;
mod edition;
mod examiner;
mod gradebook;
mod graded;
mod late;
mod output;
mod overrides;
mod plan;
mod run;
mod store;

pub use download::Layout;
pub use graded::GradedClass;

use crate::error::{Error, Result, bad_input};
use crate::files::{self, Files};
use crate::process::Launcher;
use crate::report::FORMATS;
use crate::results::{Moved, Results, SubmissionResult};
use crate::spec::Spec;
use crate::text;
use examiner::Examiner;
use gradebook::Gradebook;
use output::Output;
use overrides::Overrides;
use plan::Plan;
use run::Run;
use std::path::{Path, PathBuf};
use store::{Record, Roster, Store};
use unicode_normalization::UnicodeNormalization;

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
    /// The name of each file or folder for the instructor, with a word on it where it needs one.
    pub written: Vec<(String, String)>,
    store: Store,
    roster: Roster,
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
    let real = |path: &PathBuf| path.canonicalize().ok();
    let inputs: Vec<PathBuf> =
        [&job.spec_path, &job.overrides, &job.gradebook].into_iter().flatten().filter_map(real).collect();
    output.check(&inputs, &real(&job.path).unwrap_or_default(), job.write_sources)?;

    // A mistake in the input must leave no output folder behind, so a new one is locked last.
    let lock = store::is_in(&job.out).then(|| store.lock()).transpose()?;
    let last = store.roster()?.unwrap_or_default();
    let no_one = Roster::default();
    let before = if is_same_assignment(spec, &last, job)? { &last } else { &no_one };
    let own: Vec<PathBuf> = inputs.into_iter().chain(real(&job.out)).collect();
    let mut plan = Plan::new(&job.scope, &job.path, &own, before)?;
    let overrides = read_overrides(spec, job, &plan.ids(), &last)?;
    let read_gradebook = |path: &PathBuf| Gradebook::read(path, job.column.as_deref(), spec, plan.layout);
    let gradebook = job.gradebook.as_ref().map(read_gradebook).transpose()?;
    let _lock = lock.map_or_else(|| store.lock(), Ok)?;

    let results =
        Results { unrecognised: plan.unrecognised.clone(), ..Results::new(spec, launcher.is_isolated()) };
    let examiner = Examiner::new(spec, launcher, &store);
    output.begin(spec, examiner.fingerprint())?;
    let run = Run { spec, out: &job.out, store: &store, examiner: &examiner, overrides: &overrides, before };
    let (mut results, finished) = run.all(&plan, results, job.jobs, progress)?;

    let mut roster = Roster {
        spec: spec.name.clone(),
        fingerprint: examiner.fingerprint().to_owned(),
        criteria: spec.game.criteria(),
        layout: plan.layout,
        unrecognised: plan.unrecognised,
        overrides: job.overrides.as_ref().map(|path| path.display().to_string()),
        ..Roster::default()
    };
    let mut warnings = std::mem::take(&mut plan.warnings);
    let mut fitting_rules = Vec::new();
    for student in finished {
        warnings.extend(student.warning);
        fitting_rules.push(student.fitting_rules);
        roster.students.insert(student.id, student.record);
    }
    results.sandbox = roster.students.values().all(|record| record.sandbox);
    results.moved = moved(before, &roster);
    warnings.extend(edition::warning(&spec.rubric, &results.submissions, &fitting_rules));
    warnings.extend(roster_warnings(&roster, &overrides));
    warnings.extend(overrides.warnings);
    warnings.extend(spec.solution_warning());

    let reports = FORMATS.iter().filter_map(|format| format.file);
    let mut written: Vec<(String, String)> = reports.map(|file| (file.to_owned(), String::new())).collect();
    let gradebook_path = job.out.join(gradebook::FILE);
    if let Some(gradebook) = gradebook {
        let filled = gradebook.fill(&results.submissions, plan.layout)?;
        files::replace(&gradebook_path, &filled.content)?;
        warnings.extend(filled.warnings);
        written.push((gradebook::FILE.to_owned(), filled.summary));
    } else if gradebook_path.exists() {
        warnings.push(format!(
            "{} is from an earlier run. Give --gradebook to fill it again.",
            gradebook_path.display()
        ));
    }
    results.warnings = warnings.iter().map(|warning| text::safe_line(warning)).collect();

    output.write_reports(&results, &roster)?;
    output.write_feedback(&results, &last)?;
    written.push((format!("{}/", output::FEEDBACK), "a file for each student".to_owned()));
    if job.write_sources {
        output.write_sources(&results, &roster)?;
        written.push((format!("{}/", output::SOURCES), "a folder for each student".to_owned()));
    }
    written.push((overrides::FILE.to_owned(), "for your rulings".to_owned()));
    store.keep_roster(&mut roster)?;
    let reused = examiner.reused();
    drop(examiner);
    Ok(Outcome { results, layout: plan.layout, reused, written, store, roster })
}

/// Whether the output folder's last run was of this game. Part of a class cannot join any other.
fn is_same_assignment(spec: &Spec, last: &Roster, job: &Job) -> Result<bool> {
    let is_same = last.spec == spec.name || last.criteria == spec.game.criteria();
    if is_same || last.students.is_empty() || matches!(job.scope, Scope::Class) {
        return Ok(is_same);
    }
    Err(bad_input(format!("{} holds a class of {}, not of {}", job.out.display(), last.spec, spec.name)))
}

fn read_overrides(spec: &Spec, job: &Job, class: &[&str], last: &Roster) -> Result<Overrides> {
    let mut overrides = Overrides::default();
    let usual = job.out.join(overrides::FILE);
    let is_usual =
        |path: &Path| path.canonicalize().is_ok_and(|path| Some(path) == usual.canonicalize().ok());
    if usual.exists() {
        overrides.read(&usual, &spec.rubric, class)?;
    }
    if !overrides.is_empty() && !last.spec.is_empty() && last.spec != spec.name {
        overrides.warnings.push(format!(
            "{} was last used with {}. Check that its rulings are meant for {}.",
            usual.display(),
            last.spec,
            spec.name
        ));
    }
    match (&job.overrides, &last.overrides) {
        (Some(path), _) if !is_usual(path) => overrides.read(path, &spec.rubric, class)?,
        (None, Some(path)) if !is_usual(Path::new(path)) => {
            overrides.warnings.push(format!("The last run had --overrides {path}, and this one does not."));
        }
        _ => {}
    }
    Ok(overrides)
}

fn moved(before: &Roster, now: &Roster) -> Vec<Moved> {
    let of = |(id, record): (&String, &Record)| {
        let (from, to) = before.students.get(id)?.score.zip(record.score)?;
        (from != to).then(|| Moved { id: id.clone(), from, to })
    };
    now.students.iter().filter_map(of).collect()
}

fn roster_warnings(roster: &Roster, overrides: &Overrides) -> impl Iterator<Item = String> + use<> {
    let those = |is_meant: &dyn Fn(&Record) -> bool| -> Vec<String> {
        roster.students.iter().filter(|(_, record)| is_meant(record)).map(|(id, _)| id.clone()).collect()
    };
    let outdated =
        those(&|record| record.fingerprint != roster.fingerprint && !record.fingerprint.is_empty());
    let outdated = listing(
        "Judged under an earlier version of the spec, until the whole class is graded again",
        &outdated,
    );
    let untimed = those(&|record| record.time.is_none() && overrides.late.is_some());
    let untimed = if untimed.len() == roster.students.len() {
        Some(
            "The download does not tell when work was handed in, so the late policy was not applied."
                .to_owned(),
        )
    } else {
        listing("With no time of submission, so the late policy was not applied", &untimed)
    };
    let unisolated = roster.students.values().any(|record| !record.sandbox && !record.fingerprint.is_empty());
    let unisolated = unisolated.then(|| "Submissions ran without isolation.".to_owned());
    [outdated, untimed, unisolated].into_iter().flatten()
}

fn listing(what: &str, students: &[String]) -> Option<String> {
    (!students.is_empty()).then(|| format!("{what}: {}.", students.join(", ")))
}

/// An id as people type it: in any letter case, and with accents composed or not.
fn folded(id: &str) -> String {
    id.trim().nfc().collect::<String>().to_lowercase()
}

fn find_student<'a>(written: &str, class: &[&'a str]) -> Option<&'a str> {
    class.iter().copied().find(|id| *id == written).or_else(|| {
        let written = folded(written);
        let mut alike = class.iter().copied().filter(|id| folded(id) == written);
        alike.next().filter(|first| alike.all(|other| other == *first))
    })
}

fn unknown_student(written: &str, class: &[&str]) -> Error {
    let examples = class.iter().take(3).copied().collect::<Vec<_>>().join(", ");
    bad_input(format!("there is no student `{written}` in this class, whose ids are like these: {examples}"))
}

/// A number with a decimal point or a decimal comma. `1,000` could be either, and is none.
fn number(written: &str) -> Option<f64> {
    let written = written.trim();
    let is_unclear = written.split_once(',').is_some_and(|(_, rest)| rest.len() == 3);
    written.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite() && !is_unclear)
}
