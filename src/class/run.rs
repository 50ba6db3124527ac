//! Grades the students of a plan in parallel, keeping each as it is finished.

use super::download::HandedIn;
use super::examiner::Examiner;
use super::overrides::Overrides;
use super::plan::{Plan, Task};
use super::store::{Record, Roster, Store};
use crate::common::error::Result;
use crate::common::parallel::lock;
use crate::common::{files, parallel};
use crate::grader::Assessment;
use crate::report::{self, RESULTS_FILE, Report};
use crate::score::results::{Results, SubmissionResult, label};
use crate::spec::Spec;
use crate::submission::Submission;
use jiff::civil::DateTime;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

/// Saving the results so far takes at most one part in this many of the run's time.
const CHECKPOINT_SHARE: u32 = 50;

pub struct Run<'a> {
    pub spec: &'a Spec,
    pub out: &'a Path,
    pub jobs: usize,
    pub store: &'a Store,
    pub examiner: &'a Examiner<'a>,
    pub overrides: &'a Overrides,
    pub before: &'a Roster,
    /// By id, the times that only the gradebook has.
    pub handed_in: BTreeMap<String, DateTime>,
}

/// How far a run has come.
pub struct Progress<'a> {
    pub done: usize,
    pub all: usize,
    /// Of the submissions that are running, the one that began first.
    pub waiting_for: Option<&'a str>,
}

pub type Watcher<'a> = &'a (dyn Fn(Progress) + Sync);

/// The results so far, which an interrupted first run leaves in `results.json`.
struct SoFar {
    results: Results,
    waiting: BTreeSet<String>,
    running: Vec<String>,
    /// `None` where an earlier run's whole results are there, which are worth more than a part.
    next_save: Option<Instant>,
}

impl Run<'_> {
    /// Each student's record and findings, in order of id.
    pub fn all(&self, plan: &Plan, watcher: Watcher) -> Result<Vec<(Record, Assessment)>> {
        let unrecognised = plan.unrecognised.clone();
        let so_far = Mutex::new(SoFar {
            results: Results { unrecognised, ..Results::new(self.spec, self.examiner.is_isolated()) },
            waiting: plan.tasks.keys().cloned().collect(),
            running: Vec::new(),
            next_save: self.before.students.is_empty().then(Instant::now),
        });
        let update = |change: &dyn Fn(&mut SoFar) -> Result<()>| {
            let mut so_far = lock(&so_far);
            change(&mut so_far)?;
            let (all, waiting_for) = (plan.tasks.len(), so_far.running.first().map(String::as_str));
            watcher(Progress { done: all - so_far.waiting.len(), all, waiting_for });
            Result::<()>::Ok(())
        };
        let one = |id: &str, task: &Task| {
            let who = label(id, task.name());
            update(&|so_far| {
                so_far.running.push(who.clone());
                Ok(())
            })?;
            let mut record = self.before.students.get(id).cloned().unwrap_or_default();
            let assessment = self.assess(task, &mut record)?;
            update(&|so_far| {
                so_far.running.retain(|other| *other != who);
                so_far.add(id, || self.result(id, &record, &assessment), self.out)
            })?;
            Ok((record, assessment))
        };
        // Only the output folder fails a run, and then it fails every student alike.
        let has_failed = AtomicBool::new(false);
        let finished = parallel::map(&Vec::from_iter(&plan.tasks), self.jobs, |&(id, task)| {
            (!has_failed.load(Ordering::Relaxed))
                .then(|| one(id, task).inspect_err(|_| has_failed.store(true, Ordering::Relaxed)))
        });
        finished.into_iter().flatten().collect()
    }

    fn result(&self, id: &str, record: &Record, assessment: &Assessment) -> SubmissionResult {
        let mut result = record.unruled(id, &self.spec.rubric, assessment);
        let time = record.time.or(self.handed_in.get(id).copied());
        self.overrides.apply(&mut result, time, record.flagged_late);
        result
    }

    fn assess(&self, task: &Task, record: &mut Record) -> Result<Assessment> {
        let stored = |record: &Record| {
            let files = self.store.sources(&record.sources)?;
            Ok(Submission { files, notes: record.notes.clone(), ..Submission::default() })
        };
        let (submission, afresh) = match task {
            Task::Downloaded { student, afresh } => {
                // What the last run read must not stand beside an error in reading it now.
                let (ruled_on, score) = (std::mem::take(&mut record.ruled_on), record.score);
                *record = Record { name: student.name.clone(), ruled_on, score, ..Record::default() };
                let read =
                    student.read().map(|HandedIn { submission, time, flagged_late, return_address }| {
                        (record.time, record.flagged_late, record.return_address) =
                            (time, flagged_late, return_address);
                        submission
                    });
                (read, *afresh)
            }
            Task::Resubmitted(submission) => {
                record.resubmitted = true;
                let mut submission = submission.clone();
                submission.notes.insert(0, "Graded a resubmission.".to_owned());
                (Ok(submission), false)
            }
            Task::Stored => (stored(record), false),
            Task::Untouched => match self.examiner.recall(record) {
                Some(assessment) => return Ok(assessment),
                None => (stored(record), false),
            },
        };
        self.examiner.examine(submission, afresh, record)
    }
}

impl SoFar {
    fn add(&mut self, id: &str, result: impl FnOnce() -> SubmissionResult, out: &Path) -> Result<()> {
        self.waiting.remove(id);
        let Some(next_save) = self.next_save else { return Ok(()) };
        self.results.submissions.push(result());
        let start = Instant::now();
        if self.waiting.is_empty() || start < next_save {
            return Ok(());
        }
        self.results.submissions.sort_by(|one, other| one.id.cmp(&other.id));
        self.results.unfinished = self.waiting.iter().cloned().collect();
        let json = report::named("json")?;
        files::replace_with(&out.join(RESULTS_FILE), |file| (json.write)(&Report::of(&self.results), file))?;
        self.next_save = Some(start + start.elapsed() * CHECKPOINT_SHARE);
        Ok(())
    }
}
