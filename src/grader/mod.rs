//! One submission from sources to findings: choose, build, play, and read the design.

mod choice;
mod classes;
mod confirmed;
#[cfg(test)]
mod tests;
mod watched;

use crate::error::{Error, Result, anyhow, bad_input};
use crate::finding::Finding;
use crate::games::{Judgement, Trial};
use crate::hints::Evidence;
use crate::language::{Build, LANGUAGES, Language, Project, Toolchains};
use crate::paths::extension_of;
use crate::process::Launcher;
use crate::program::Program;
use crate::spec::Spec;
use crate::submission::{Submission, kinds};
use crate::{design, starter, text};
use classes::Classes;
use serde::{Deserialize, Serialize};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// A submission with more programs than this is a term's work, of which the likeliest are tried.
const MOST_PROGRAMS_TRIED: usize = 6;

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
    /// The wall clock ended a run, so the findings must not be kept for a regrade.
    pub met_wall_clock: bool,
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
    toolchains: Toolchains,
    launcher: Launcher,
}

impl<'a> Grader<'a> {
    pub fn new(spec: &'a Spec, launcher: Launcher) -> Self {
        let mut grader = Self::for_solution(spec, launcher);
        grader.languages.retain(|language| spec.languages.iter().any(|id| id == language.id()));
        grader
    }

    /// The instructor's solution may be in a language that students may not use.
    pub fn for_solution(spec: &'a Spec, launcher: Launcher) -> Self {
        let toolchains = Toolchains::new(launcher.clone(), spec.limits.clone(), spec.flags.clone());
        Self { spec, languages: LANGUAGES.to_vec(), toolchains, launcher }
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

    /// Builds the program that `assess` would play, and lends it out.
    pub fn with_program<T>(
        &self,
        submission: &Submission,
        use_it: impl FnOnce(&dyn Program) -> Result<T>,
    ) -> Result<T> {
        let candidates = self.candidates(submission);
        match self.choose(&candidates)? {
            None => Err(bad_input(self.why_no_source(submission))),
            Some((_, Build::Failed(error))) => {
                Err(bad_input(format!("the program does not build:\n{error}")))
            }
            Some((_, Build::Built(built))) => use_it(built.fresh.as_deref().unwrap_or(&*built.program)),
        }
    }

    fn try_assess(&self, submission: &Submission, seeds: &[u64]) -> Result<Vec<Assessment>> {
        let mut unplayed = Assessment { notes: submission.notes.clone(), ..Assessment::default() };
        let stalled_tools = self.launcher.stalled_tools();
        let candidates = self.candidates(submission);
        let Some((chosen, build)) = self.choose(&candidates)? else {
            unplayed.standing = Standing::NoSource(self.why_no_source(submission));
            return Ok(vec![unplayed; seeds.len()]);
        };
        let Candidate { language, project } = chosen;
        let toolchain = self.toolchains.get(*language)?;
        unplayed.language = Some(language.id().to_owned());
        unplayed.compiler = Some(toolchain.version().to_owned());
        unplayed.notes.extend(project.notes.iter().cloned());
        if let (Some(entry), 2..) = (&project.entry, candidates.len()) {
            unplayed.notes.push(format!("Played the program in {entry}, one of {} found.", candidates.len()));
        }
        match &build {
            Build::Failed(error) => unplayed.standing = Standing::BuildFailed(text::safe(error)),
            Build::Built(built) => unplayed.notes.extend(built.notes.iter().cloned()),
        }
        let outline = language.outline(project);
        let subject = design::Subject::new(&outline, design::Entry::Main, &[]);
        unplayed
            .findings
            .extend(self.spec.design.iter().map(|(id, checks)| design::judge(id, checks, &subject)));

        let mut data = submission.files.clone();
        data.retain(|name, _| !kinds::is_source(name));
        let part_one = self.part_one(&candidates, chosen, matches!(build, Build::Built(_)));
        let classes = Classes::new(*language, toolchain, part_one);
        let under_seed = |&seed: &u64| {
            let trial = Trial { seed, scenarios: &self.spec.scenarios, data: &data };
            let mut assessment = unplayed.clone();
            if let Build::Built(built) = &build {
                let (judgement, met_wall_clock) = confirmed::judge(&*self.spec.game, built, &trial)?;
                assessment.add(judgement);
                assessment.met_wall_clock = met_wall_clock;
                let evidence =
                    Evidence { outline: &outline, sources: &project.sources, program: &*built.program };
                evidence.add_hints(&mut assessment.findings, &mut assessment.notes)?;
            }
            assessment.add(self.spec.game.judge_deliverables(&classes, &trial)?);
            // The compiler that stalled may have been another student's, which costs only a rerun.
            assessment.met_wall_clock |=
                classes.met_wall_clock() || self.launcher.stalled_tools() > stalled_tools;
            Ok(assessment)
        };
        seeds.iter().map(under_seed).collect()
    }

    /// The submission's programs, the likeliest game first.
    fn candidates(&self, submission: &Submission) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        for &language in self.languages.iter() {
            if submission
                .files
                .keys()
                .any(|name| language.extensions().contains(&extension_of(name).as_str()))
            {
                let projects = language.projects(&submission.files);
                candidates.extend(projects.into_iter().map(|project| Candidate { language, project }));
            }
        }
        let is_own =
            |candidate: &Candidate| !starter::is_bundled(self.spec, candidate.language, &candidate.project);
        if candidates.iter().any(is_own) {
            candidates.retain(is_own);
        }
        candidates.sort_by_key(|Candidate { project, .. }| {
            (project.entry.is_none(), !project.reads_input, choice::test_likeness(project))
        });
        candidates
    }

    /// The first program that builds and looks like the game, or else the likeliest. A backup does not
    /// stand in for work that fails to build.
    fn choose<'c>(&self, candidates: &'c [Candidate]) -> Result<Option<(&'c Candidate, Build)>> {
        let mut likeliest: Option<(&Candidate, Build)> = None;
        for candidate in candidates.iter().take(MOST_PROGRAMS_TRIED) {
            if let Some((current, Build::Failed(_))) = &likeliest
                && current.project.reads_input
                && choice::is_backup(&candidate.project, &current.project)
            {
                continue;
            }
            let build = self.toolchains.get(candidate.language)?.build(&candidate.project)?;
            if let Build::Built(built) = &build
                && (candidates.len() == 1 || self.spec.game.recognises(&*built.program, self.spec.seed)?)
            {
                return Ok(Some((candidate, build)));
            }
            likeliest.get_or_insert((candidate, build));
        }
        Ok(likeliest)
    }

    /// The project whose classes are tested.
    fn part_one<'c>(&self, candidates: &'c [Candidate], game: &'c Candidate, is_built: bool) -> &'c Project {
        let is_other =
            |other: &&Candidate| other.language.id() == game.language.id() && !std::ptr::eq(*other, game);
        let others = candidates.iter().filter(is_other).map(|other| &other.project);
        choice::part_one(game.language, &self.spec.game.classes_tested(), &game.project, is_built, others)
    }

    fn why_no_source(&self, submission: &Submission) -> String {
        if let Some(refusal) = &submission.refusal {
            return text::safe_line(refusal);
        }
        let allowed = self.languages.iter();
        let wanted = allowed.map(|language| language.name()).collect::<Vec<_>>().join(" or ");
        let found: Vec<&str> =
            submission.files.keys().chain(&submission.passed_over).map(String::as_str).collect();
        match found.as_slice() {
            [] => format!("There is no {wanted} source: the submission is empty."),
            _ => format!(
                "There is no {wanted} source. Found: {}.",
                text::safe_line(&text::clip(&found.join(", "), 300))
            ),
        }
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
    }
}

struct Candidate {
    language: &'static dyn Language,
    project: Project,
}
