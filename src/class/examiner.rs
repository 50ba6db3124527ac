//! Gets a submission's findings, running its code only if the store has none that still hold.

use super::store::{Record, Store};
use crate::common::error::Result;
use crate::common::files;
use crate::common::parallel::lock;
use crate::grader::{Assessment, Grader, Standing};
use crate::process::Launcher;
use crate::spec::Spec;
use crate::submission::Submission;
use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::UNIX_EPOCH;

pub struct Examiner<'a> {
    grader: Grader<'a>,
    store: &'a Store,
    fingerprint: String,
    sandbox: bool,
    conditions: String,
    reused: AtomicUsize,
    /// By sources, so that a second copy of a submission waits for the first one's findings.
    turns: Mutex<HashMap<String, Arc<Mutex<()>>>>,
}

impl<'a> Examiner<'a> {
    pub fn new(spec: &'a Spec, launcher: Launcher, store: &'a Store) -> Self {
        let (fingerprint, sandbox) = (spec.fingerprint(), launcher.is_isolated());
        let conditions = format!("{fingerprint} {sandbox} {} {}", launcher.can_pin(), grader_build());
        Self {
            grader: Grader::new(spec, launcher),
            store,
            fingerprint,
            sandbox,
            conditions: files::digest_of_parts([conditions.as_bytes()]),
            reused: AtomicUsize::new(0),
            turns: Mutex::default(),
        }
    }

    pub fn is_isolated(&self) -> bool {
        self.sandbox
    }

    /// How many submissions have not had to run.
    pub fn reused(&self) -> usize {
        self.reused.load(Ordering::Relaxed)
    }

    /// The findings, without the notes of reading. The record is told how to find them again.
    pub fn examine(
        &self,
        submission: Result<Submission>,
        afresh: bool,
        record: &mut Record,
    ) -> Result<Assessment> {
        record.conditions.clone_from(&self.conditions);
        record.fingerprint.clone_from(&self.fingerprint);
        record.sandbox = self.sandbox;
        record.unkept = None;
        let mut submission = match submission {
            Ok(submission) => submission,
            Err(error) => return Ok(record.unkept.insert(Assessment::failed(&error)).clone()),
        };
        record.notes = std::mem::take(&mut submission.notes);
        record.sources = files::digest(&submission.files);
        let turn = lock(&self.turns).entry(record.sources.clone()).or_default().clone();
        let _turn = lock(&turn);
        self.store.keep_sources(&record.sources, &submission.files)?;
        if afresh {
            self.store.forget_findings(record);
        } else if let Some(kept) = self.store.findings(record).filter(|kept| self.has_same_compiler(kept)) {
            self.reused.fetch_add(1, Ordering::Relaxed);
            return Ok(kept);
        }
        let assessment = self.grader.assess(&submission);
        if is_worth_keeping(&assessment) {
            self.store.keep_findings(record, &assessment)?;
        } else {
            record.unkept = Some(assessment.clone());
        }
        Ok(assessment)
    }

    /// The findings of an earlier run, whatever has changed since.
    pub fn recall(&self, record: &Record) -> Option<Assessment> {
        let assessment = self.store.last_findings(record)?;
        self.reused.fetch_add(1, Ordering::Relaxed);
        Some(assessment)
    }

    /// Where the compiler is gone there is nothing better to be had, and points can still be changed.
    fn has_same_compiler(&self, kept: &Assessment) -> bool {
        let now = kept.language.as_deref().and_then(|language| self.grader.compiler_of(language));
        now.is_none() || now == kept.compiler
    }
}

/// Only what the sources alone decide. What was found in place of source is no part of their digest.
fn is_worth_keeping(assessment: &Assessment) -> bool {
    matches!(assessment.standing, Standing::Judged | Standing::BuildFailed(_)) && !assessment.met_wall_clock
}

/// Tells one build of the grader from another without reading it, which would take longer than a regrade.
/// The switches that it takes from the environment count as part of it.
fn grader_build() -> String {
    let program = std::env::current_exe().and_then(|path| path.metadata()).ok();
    let built = program.as_ref().and_then(|program| program.modified().ok()?.duration_since(UNIX_EPOCH).ok());
    let mut switches: Vec<_> =
        std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("MAZEGRADE_")).collect();
    switches.sort();
    format!("{} {:?} {built:?} {switches:?}", env!("CARGO_PKG_VERSION"), program.map(|program| program.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn grader_errors_and_wall_clock_time_outs_are_not_kept() {
        let with =
            |standing, met_wall_clock| Assessment { standing, met_wall_clock, ..Assessment::default() };
        assert!(is_worth_keeping(&with(Standing::Judged, false)));
        assert!(is_worth_keeping(&with(Standing::BuildFailed(String::new()), false)));
        assert!(!is_worth_keeping(&with(Standing::Judged, true)));
        assert!(!is_worth_keeping(&with(Standing::GraderError(String::new()), false)));
    }
}
