//! A scenario with what was recorded of it.

use super::compare::Comparison;
use crate::common::files::{self, Files};
use crate::games::Scenario;
use crate::model::program::Start;
use crate::model::transcript::Transcript;

#[derive(Clone)]
pub struct Case {
    pub scenario: Scenario,
    pub comparison: Comparison,
    /// One run, or one for each generated input, the smallest first. None until it is recorded.
    pub expected: Vec<Transcript>,
}

/// One run of the solution, for a program to match.
#[derive(Clone, Copy)]
pub struct Script<'a> {
    pub scenario: &'a Scenario,
    pub comparison: &'a Comparison,
    pub expected: &'a Transcript,
}

impl Case {
    pub fn scripts(&self) -> impl Iterator<Item = Script<'_>> {
        self.expected.iter().map(|expected| Script {
            scenario: &self.scenario,
            comparison: &self.comparison,
            expected,
        })
    }
}

impl Script<'_> {
    /// `own_files` are the submission's data files.
    pub fn start(&self, own_files: &Files) -> Start {
        start_of(self.scenario, self.expected.run.start.seed, own_files)
    }

    /// The lines that the solution ended without reading.
    pub fn unread(&self) -> &[String] {
        self.scenario.input.get(self.expected.run.lines.len()..).unwrap_or_default()
    }
}

/// An output file that was left in the submission by an earlier run must not be there for this one.
pub fn start_of(scenario: &Scenario, seed: u64, own_files: &Files) -> Start {
    let mut start = scenario.start(seed);
    let home_of = |path: &String| {
        let home = scenario.output_files.iter().find_map(|name| path.strip_suffix(name.as_str()))?;
        if home.is_empty() {
            Some(own_files.clone())
        } else {
            Some(files::below(own_files, home.strip_suffix('/')?))
        }
    };
    if let Some(mut kept) = own_files.keys().find_map(home_of) {
        kept.retain(|name, _| !scenario.output_files.contains(name));
        kept.append(&mut start.files);
        (start.files, start.without_own_files) = (kept, true);
    }
    start
}
