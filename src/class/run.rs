//! Grades the students of a plan in parallel, keeping each as it is finished.

use super::download::HandedIn;
use super::examiner::Examiner;
use super::overrides::Overrides;
use super::plan::{Plan, Task};
use super::store::{Record, Roster, Store};
use super::{Job, warnings};
use crate::error::Result;
use crate::grader::Assessment;
use crate::report::{self, RESULTS_FILE, Report};
use crate::results::{Moved, Results, SubmissionResult};
use crate::spec::Spec;
use crate::submission::Submission;
use crate::{files, parallel, rubric};
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

/// Saving the results so far takes at most one part in this many of the run's time.
const CHECKPOINT_SHARE: u32 = 50;

pub struct Run<'a> {
    pub spec: &'a Spec,
    pub job: &'a Job,
    pub store: &'a Store,
    pub examiner: &'a Examiner<'a>,
    pub overrides: &'a Overrides,
    pub before: &'a Roster,
}

/// What is known of a student besides the result.
struct Finished {
    id: String,
    record: Record,
    fitting_rules: Vec<String>,
    warning: Option<String>,
}

/// The results so far, which an interrupted first run leaves in `results.json`.
struct SoFar {
    results: Results,
    waiting: BTreeSet<String>,
    /// `None` where an earlier run's whole results are there, which are worth more than a part.
    next_save: Option<Instant>,
}

impl Run<'_> {
    /// `progress` hears of each student who is finished.
    pub fn all(&self, plan: Plan, progress: &(dyn Fn(usize, usize) + Sync)) -> Result<(Results, Roster)> {
        let (mut results, finished) = self.each(&plan, progress)?;
        let mut roster = Roster {
            spec: self.spec.name.clone(),
            title: self.spec.title.clone(),
            fingerprint: self.spec.fingerprint(),
            criteria: self.spec.game.criteria(),
            layout: plan.layout,
            unrecognised: plan.unrecognised,
            overrides: self.job.overrides.as_ref().map(|path| path.display().to_string()),
            ..Roster::default()
        };
        results.warnings = plan.warnings;
        let mut fitting_rules = Vec::new();
        for student in finished {
            let before = self.before.students.get(&student.id).and_then(|before| before.score);
            let moved = before.zip(student.record.score).filter(|(from, to)| from != to);
            results.moved.extend(moved.map(|(from, to)| Moved { id: student.id.clone(), from, to }));
            results.sandbox &= student.record.sandbox;
            results.warnings.extend(student.warning);
            fitting_rules.push(student.fitting_rules);
            roster.students.insert(student.id, student.record);
        }
        results.warnings.extend(warnings::wrong_edition(
            &self.spec.rubric,
            &results.submissions,
            &fitting_rules,
        ));
        results.warnings.extend(warnings::uneven(&roster, self.overrides.late.is_some()));
        results.warnings.extend(self.overrides.warnings.iter().cloned().chain(self.spec.solution_warning()));
        Ok((results, roster))
    }

    fn each(
        &self,
        plan: &Plan,
        progress: &(dyn Fn(usize, usize) + Sync),
    ) -> Result<(Results, Vec<Finished>)> {
        let unrecognised = plan.unrecognised.clone();
        let results = Results { unrecognised, ..Results::new(self.spec, self.examiner.is_isolated()) };
        let next_save = self.before.students.is_empty().then(Instant::now);
        let so_far = Mutex::new(SoFar { results, waiting: plan.tasks.keys().cloned().collect(), next_save });
        // Only the output folder fails a run, and then it fails every student alike.
        let has_failed = AtomicBool::new(false);
        let tasks = Vec::from_iter(&plan.tasks);
        progress(0, tasks.len());
        let finished = parallel::map(&tasks, self.job.jobs, |&(id, task)| {
            let finish = || {
                let (result, finished) = self.one(id, task)?;
                let mut so_far = so_far.lock().unwrap_or_else(PoisonError::into_inner);
                so_far.add(result, &self.job.out)?;
                progress(so_far.results.submissions.len(), tasks.len());
                Ok(finished)
            };
            (!has_failed.load(Ordering::Relaxed))
                .then(|| finish().inspect_err(|_| has_failed.store(true, Ordering::Relaxed)))
        });
        let finished = finished.into_iter().flatten().collect::<Result<Vec<Finished>>>()?;
        let mut results = so_far.into_inner().unwrap_or_else(PoisonError::into_inner).results;
        results.submissions.sort_by(|one, other| one.id.cmp(&other.id));
        results.unfinished.clear();
        Ok((results, finished))
    }

    fn one(&self, id: &str, task: &Task) -> Result<(SubmissionResult, Finished)> {
        let before = self.before.students.get(id);
        let mut record = before.cloned().unwrap_or_default();
        let mut assessment = self.assess(task, &mut record)?;
        assessment.notes.splice(..0, record.notes.iter().cloned());
        let mut result = rubric::score(&self.spec.rubric, id, &assessment);
        result.name.clone_from(&record.name);
        let warning = self.overrides.apply(&mut result, &mut record, before);
        if result.has_score() {
            record.score = Some(result.score);
        }
        Ok((result, Finished { id: id.to_owned(), record, fitting_rules: assessment.fitting_rules, warning }))
    }

    fn assess(&self, task: &Task, record: &mut Record) -> Result<Assessment> {
        let stored = |record: &Record| {
            let files = self.store.sources(&record.sources)?;
            Ok(Submission { files, notes: record.notes.clone(), ..Submission::default() })
        };
        let (submission, afresh) = match task {
            Task::Downloaded { student, afresh } => {
                record.name.clone_from(&student.name);
                record.resubmitted = false;
                let read = student.read().map(|HandedIn { submission, time, flagged_late }| {
                    (record.time, record.flagged_late) = (time, flagged_late);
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
    fn add(&mut self, result: SubmissionResult, out: &Path) -> Result<()> {
        self.waiting.remove(&result.id);
        self.results.submissions.push(result);
        let start = Instant::now();
        if self.waiting.is_empty() || self.next_save.is_none_or(|next| start < next) {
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
