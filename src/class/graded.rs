//! A class that has been graded, read back from its output folder.

use super::store::{Roster, Store};
use super::typed::{find_student, folded, have_same_letters, name_words, unknown_student};
use crate::common::error::{Result, bad_input};
use crate::report::RESULTS_FILE;
use crate::score::results::{Results, SubmissionResult};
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
        let roster = store.finished_roster()?;
        let path = folder.join(RESULTS_FILE);
        let cannot_read = |why: String| bad_input(format!("cannot read {}: {why}", path.display()));
        let bytes = std::fs::read(&path).map_err(|error| cannot_read(error.to_string()))?;
        let results = serde_json::from_slice(&bytes).map_err(|error| cannot_read(error.to_string()))?;
        Ok(Self { store, roster, results })
    }

    pub fn spec(&self) -> Result<Spec> {
        self.store.spec(&self.roster)
    }

    /// By a submission's id, or else by a group member's, or by as much of a name as means only one.
    pub fn result(&self, written: &str) -> Result<&SubmissionResult> {
        let ids = self.roster.ids();
        if let Some(id) = find_student(written, &ids) {
            let found = self.results.of(id);
            return found
                .ok_or_else(|| bad_input(format!("{RESULTS_FILE} has no `{id}`; grade the class again")));
        }
        let words = name_words(written);
        let those = |fits: &dyn Fn(&str, Option<&str>) -> bool| -> Vec<&SubmissionResult> {
            let is_meant = |result: &&SubmissionResult| {
                fits(&result.id, result.name.as_deref())
                    || result.members.iter().any(|member| fits(&member.id, member.name.as_deref()))
            };
            self.results.submissions.iter().filter(is_meant).collect()
        };
        let has_words =
            |name: &str| !words.is_empty() && words.iter().all(|word| name_words(name).contains(word));
        let tries = [
            those(&|id, name| {
                folded(id) == folded(written) || name.is_some_and(|name| name_words(name) == words)
            }),
            those(&|id, name| has_words(id) || name.is_some_and(has_words)),
            // Canvas runs a name together.
            those(&|_, name| name.is_some_and(|name| have_same_letters(name, written))),
        ];
        match tries.iter().find(|found| !found.is_empty()).map(Vec::as_slice) {
            None => Err(unknown_student(written, &ids)),
            Some([only]) => Ok(only),
            Some(several) => {
                let labels: Vec<String> = several.iter().take(10).map(|result| result.label()).collect();
                Err(bad_input(format!(
                    "`{written}` fits {} students. Give an id: {}",
                    several.len(),
                    labels.join("; ")
                )))
            }
        }
    }

    /// The files that were graded, already mended.
    pub fn submission(&self, result: &SubmissionResult) -> Result<Submission> {
        let digest = self.roster.students.get(&result.id).map_or("", |record| &record.sources);
        Ok(Submission { files: self.store.sources(digest)?, ..Submission::default() })
    }
}
