//! A class that has been graded, read back from its output folder.

use super::store::{Record, Roster, Store};
use super::typed::{find_student, unknown_student};
use crate::error::{Result, bad_input};
use crate::report::RESULTS_FILE;
use crate::results::{Results, SubmissionResult};
use crate::spec::Spec;
use crate::submission::Submission;
use std::path::Path;

pub struct GradedClass {
    store: Store,
    roster: Roster,
    results: Results,
}

impl GradedClass {
    pub fn open(folder: &Path) -> Result<Self> {
        let store = Store::in_folder(folder);
        let roster = store.roster()?;
        let roster = roster.ok_or_else(|| {
            bad_input(format!("{} holds no finished run of `mazegrade grade`", folder.display()))
        })?;
        let path = folder.join(RESULTS_FILE);
        let cannot_read = |why: String| bad_input(format!("cannot read {}: {why}", path.display()));
        let bytes = std::fs::read(&path).map_err(|error| cannot_read(error.to_string()))?;
        let results = serde_json::from_slice(&bytes).map_err(|error| cannot_read(error.to_string()))?;
        Ok(Self { store, roster, results })
    }

    /// As it was when the class was graded, whatever has become of its file.
    pub fn spec(&self) -> Result<Spec> {
        let mut spec = Spec::load(&self.store.spec_folder(&self.roster.fingerprint).to_string_lossy())?;
        spec.name.clone_from(&self.roster.spec);
        Ok(spec)
    }

    pub fn result(&self, id: &str) -> Result<&SubmissionResult> {
        let (id, _) = self.record(id)?;
        let found = self.results.submissions.iter().find(|result| result.id == id);
        found.ok_or_else(|| bad_input(format!("{RESULTS_FILE} has no `{id}`; grade the class again")))
    }

    /// The files that were graded, already mended.
    pub fn submission(&self, id: &str) -> Result<Submission> {
        let (_, record) = self.record(id)?;
        Ok(Submission { files: self.store.sources(&record.sources)?, ..Submission::default() })
    }

    fn record(&self, written: &str) -> Result<(&str, &Record)> {
        let ids: Vec<&str> = self.roster.students.keys().map(String::as_str).collect();
        let id = find_student(written, &ids).ok_or_else(|| unknown_student(written, &ids))?;
        Ok((id, &self.roster.students[id]))
    }
}
