//! One submission from sources to findings: choose, build, play, and read the design.

mod candidates;
mod choice;
mod classes;
mod code;
mod confirmed;
mod examination;
pub mod hints;
mod known_hangs;
mod memory;
mod own_judge;
#[cfg(test)]
mod tests;
mod watched;
mod work;

use crate::common::error::{Error, Result, anyhow, bad_input};
use crate::common::text;
use crate::games::Judgement;
use crate::language::{LANGUAGES, Language, Toolchains};
use crate::model::finding::{Finding, Loss, Notice};
use crate::model::program::Program;
use crate::process::{Launcher, Limits};
use crate::spec::{CodeRecord, Scenario, Spec};
use crate::submission::Submission;
use examination::Examination;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use work::Work;

/// All that is known of a submission before points are given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Assessment {
    pub standing: Standing,
    pub language: Option<String>,
    pub compiler: Option<String>,
    pub notes: Vec<String>,
    pub findings: Vec<Finding>,
    /// Lines of TOML that under `[rules]` would fit this program better.
    pub fitting_rules: Vec<String>,
    #[serde(default)]
    pub notices: Vec<Notice>,
    /// The wall clock ended a run, so the findings must not be kept for a regrade.
    pub met_wall_clock: bool,
    /// The losses whose witnesses do not show them, each with why. Only `verify` looks for these.
    #[serde(skip)]
    pub unsound: Vec<(String, Loss)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Standing {
    #[default]
    Judged,
    BuildFailed(String),
    NoSource(String),
    GraderError(String),
}

/// Shared by all the threads that grade a class.
pub struct Grader<'a> {
    spec: &'a Spec,
    languages: Vec<&'static dyn Language>,
    /// The id of the language that scenarios' code is in. A solution decides that for itself.
    code_language: Option<&'a str>,
    toolchains: Toolchains,
    /// For the instructor's judge, which has none of the limits and flags that the spec sets for students.
    judge_toolchains: Toolchains,
    launcher: Launcher,
    checks_witnesses: bool,
}

impl<'a> Grader<'a> {
    pub fn new(spec: &'a Spec, launcher: Launcher) -> Self {
        let mut grader = Self::for_solution(spec, launcher);
        grader.languages.retain(|language| spec.languages.iter().any(|id| id == language.id()));
        grader.code_language = spec.code.as_ref().map(|record| record.language.as_str());
        grader
    }

    /// The instructor's solution may be in a language that students may not use.
    pub fn for_solution(spec: &'a Spec, launcher: Launcher) -> Self {
        let toolchains = Toolchains::new(launcher.clone(), spec.limits.clone(), spec.flags.clone())
            .mending_code(spec.mend_code);
        let judge_toolchains = Toolchains::new(launcher.clone(), Limits::default(), BTreeMap::new());
        Self {
            spec,
            languages: LANGUAGES.to_vec(),
            code_language: None,
            toolchains,
            judge_toolchains,
            launcher,
            checks_witnesses: false,
        }
    }

    /// Replays the witness of every loss, and sees that its marked lines differ.
    pub fn checking_witnesses(self) -> Self {
        Self { checks_witnesses: true, ..self }
    }

    /// Never fails: a fault of the grader is a standing like any other.
    pub fn assess(&self, submission: &Submission) -> Assessment {
        self.assess_seeds(submission, &[self.spec.seed]).remove(0)
    }

    /// One assessment for each seed in place of the spec's, from one build.
    pub fn assess_seeds(&self, submission: &Submission, seeds: &[u64]) -> Vec<Assessment> {
        let attempt = catch_unwind(AssertUnwindSafe(|| self.try_assess(submission, seeds)));
        attempt.unwrap_or_else(|_| Err(anyhow!("the grader met a bug of its own"))).unwrap_or_else(|error| {
            vec![Assessment { notes: submission.notes.clone(), ..Assessment::failed(&error) }; seeds.len()]
        })
    }

    /// The version of a language's compiler, if this machine has one.
    pub fn compiler_of(&self, language: &str) -> Option<String> {
        let language = *LANGUAGES.iter().find(|known| known.id() == language)?;
        Some(self.toolchains.get(language).ok()?.version().to_owned())
    }

    /// Uses a pause to make the next assessment of the same submission quicker.
    pub fn prepare_for_edits(&self) {
        self.toolchains.prepare_for_edits();
    }

    /// Builds the program that `assess` would play, and lends it out.
    pub fn with_program<T>(
        &self,
        submission: &Submission,
        use_it: impl FnOnce(&dyn Program) -> Result<T>,
    ) -> Result<T> {
        let work = Work::new(submission, self.spec);
        let candidates = self.candidates(&work);
        let Some((chosen, main)) = self.choose(&candidates)? else {
            return Err(bad_input(self.why_no_source(submission, &work)));
        };
        let examination = Examination::new(self, &work, &candidates, chosen, main)?;
        match (&examination.built, &examination.build_error) {
            (Some(built), None) => use_it(built.fresh_program()),
            (_, error) => Err(bad_input(format!(
                "the program does not build:\n{}",
                error.as_deref().unwrap_or_default()
            ))),
        }
    }

    /// What is to be stored of a solution for the scenarios that have code.
    pub fn record_code(&self, solution: &Submission) -> Result<CodeRecord> {
        let work = Work::new(solution, self.spec);
        let candidates = self.candidates(&work);
        let Some((chosen, _)) = self.choose(&candidates)? else {
            return Err(bad_input(self.why_no_source(solution, &work)));
        };
        let outline = chosen.whole_outline();
        let uses = |scenario: &Scenario| {
            Some((scenario.id.clone(), code::sought(scenario.code.as_ref()?, &outline, &work.provided)))
        };
        let uses = self.spec.scenarios.iter().filter_map(uses).collect();
        Ok(CodeRecord { language: chosen.language.id().to_owned(), uses })
    }

    fn try_assess(&self, submission: &Submission, seeds: &[u64]) -> Result<Vec<Assessment>> {
        let stalled_tools = self.launcher.stalled_tools();
        let work = Work::new(submission, self.spec);
        let candidates = self.candidates(&work);
        let Some((chosen, main)) = self.choose(&candidates)? else {
            let standing = Standing::NoSource(self.why_no_source(submission, &work));
            return Ok(vec![
                Assessment { standing, notes: work.notes, ..Assessment::default() };
                seeds.len()
            ]);
        };
        let examination = Examination::new(self, &work, &candidates, chosen, main)?;
        let under_seed = |&seed: &u64| {
            let mut assessment = examination.assess(seed)?;
            // The compiler that stalled may have been another student's, which costs only a rerun.
            assessment.met_wall_clock |= self.launcher.stalled_tools() > stalled_tools;
            Ok(assessment)
        };
        seeds.iter().map(under_seed).collect()
    }
}

impl Assessment {
    /// The grader could not do its work.
    pub fn failed(error: &Error) -> Self {
        Self { standing: Standing::GraderError(text::safe(&format!("{error:#}"))), ..Self::default() }
    }

    fn add(&mut self, judgement: Judgement) {
        self.findings.extend(judgement.findings.into_iter().map(Finding::with_surroundings_excused));
        self.notes.extend(judgement.notes);
        self.fitting_rules.extend(judgement.fitting_rules);
        self.notices.extend(judgement.notices);
    }
}
