//! One submission from sources to findings: choose, build, play, and read the design.

use crate::error::{Result, anyhow, bad_input};
use crate::finding::{Finding, Outcome};
use crate::games::{Deliverables, Judgement, Trial};
use crate::language::{Build, Built, LANGUAGES, Language, Project, Toolchain, Toolchains};
use crate::process::Launcher;
use crate::program::Program;
use crate::spec::Spec;
use crate::submission::Submission;
use crate::{design, text};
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
    toolchains: Toolchains,
}

impl<'a> Grader<'a> {
    pub fn new(spec: &'a Spec, launcher: Launcher) -> Self {
        Self { spec, toolchains: Toolchains::new(launcher, spec.limits.clone(), spec.flags.clone()) }
    }

    /// Never fails: a fault of the grader is a standing like any other.
    pub fn assess(&self, submission: &Submission) -> Assessment {
        let mut assessment = Assessment { notes: submission.notes.clone(), ..Assessment::default() };
        let attempt = catch_unwind(AssertUnwindSafe(|| self.fill_in(submission, &mut assessment)));
        if let Err(error) = attempt.unwrap_or_else(|_| Err(anyhow!("the grader met a bug of its own"))) {
            assessment.standing = Standing::GraderError(text::safe(&format!("{error:#}")));
            assessment.findings.clear();
        }
        assessment
    }

    /// The version of the compiler that this submission would be built with.
    pub fn compiler_for(&self, submission: &Submission) -> Option<String> {
        let language = self.candidates(submission).first()?.language;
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

    fn fill_in(&self, submission: &Submission, assessment: &mut Assessment) -> Result<()> {
        let candidates = self.candidates(submission);
        let Some((chosen, build)) = self.choose(&candidates)? else {
            assessment.standing = Standing::NoSource(self.why_no_source(submission));
            return Ok(());
        };
        let Candidate { language, project } = chosen;
        let toolchain = self.toolchains.get(*language)?;
        assessment.language = Some(language.id().to_owned());
        assessment.compiler = Some(toolchain.version().to_owned());
        assessment.notes.extend(project.notes.iter().cloned());
        if let (Some(entry), 2..) = (&project.entry, candidates.len()) {
            assessment
                .notes
                .push(format!("Played the program in {entry}, one of {} found.", candidates.len()));
        }
        let is_source = |name: &str| LANGUAGES.iter().any(|language| is_source_of(*language, name));
        let mut data = submission.files.clone();
        data.retain(|name, _| !is_source(name));
        let trial = Trial { seed: self.spec.seed, scenarios: &self.spec.scenarios, data: &data };
        match build {
            Build::Failed(error) => assessment.standing = Standing::BuildFailed(text::safe(&error)),
            Build::Built(built) => {
                assessment.notes.extend(built.notes.iter().cloned());
                let judgement = self.play(&built, &trial, &mut assessment.met_wall_clock)?;
                assessment.add(judgement);
            }
        }
        let part_one =
            candidates.iter().rfind(|other| other.language.id() == language.id()).unwrap_or(chosen);
        let classes = Classes { language: language.id(), toolchain, project: &part_one.project };
        assessment.add(self.spec.game.judge_deliverables(&classes, &trial)?);
        let outline = language.outline(project);
        assessment
            .findings
            .extend(self.spec.design.iter().map(|(id, checks)| design::judge(id, checks, &outline)));
        Ok(())
    }

    /// Judges the quick way, and again the plain way if that finds a loss.
    fn play(&self, built: &Built, trial: &Trial, met_wall_clock: &mut bool) -> Result<Judgement> {
        let judgement = self.spec.game.judge(&*built.program, trial)?;
        let lost = judgement.findings.iter().any(|finding| finding.outcome != Outcome::Earned(1.0));
        match &built.fresh {
            Some(fresh) if lost => self.spec.game.judge(&**fresh, trial),
            _ => Ok(judgement),
        }
    }

    /// The submission's programs, the likeliest game first.
    fn candidates(&self, submission: &Submission) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        for &language in
            LANGUAGES.iter().filter(|language| self.spec.languages.iter().any(|id| id == language.id()))
        {
            if submission.files.keys().any(|name| is_source_of(language, name)) {
                let projects = language.projects(&submission.files);
                candidates.extend(projects.into_iter().map(|project| Candidate { language, project }));
            }
        }
        candidates.sort_by_key(|Candidate { project, .. }| {
            let is_test = project.entry.as_ref().is_some_and(|entry| entry.to_lowercase().contains("test"));
            (project.entry.is_none(), !project.reads_input, is_test)
        });
        candidates
    }

    /// The first program that builds and looks like the game, or else the likeliest.
    fn choose<'c>(&self, candidates: &'c [Candidate]) -> Result<Option<(&'c Candidate, Build)>> {
        let mut likeliest = None;
        for candidate in candidates.iter().take(MOST_PROGRAMS_TRIED) {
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

    fn why_no_source(&self, submission: &Submission) -> String {
        if let Some(refusal) = &submission.refusal {
            return text::safe_line(refusal);
        }
        let allowed =
            LANGUAGES.iter().filter(|language| self.spec.languages.iter().any(|id| id == language.id()));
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
    fn add(&mut self, judgement: Judgement) {
        self.findings.extend(judgement.findings);
        self.notes.extend(judgement.notes);
        self.fitting_rules.extend(judgement.fitting_rules);
    }
}

struct Candidate {
    language: &'static dyn Language,
    project: Project,
}

struct Classes<'a> {
    language: &'a str,
    toolchain: &'a dyn Toolchain,
    project: &'a Project,
}

impl Deliverables for Classes<'_> {
    fn language(&self) -> &str {
        self.language
    }

    fn build_driver(&self, source: &str) -> Result<Result<Box<dyn Program>, String>> {
        Ok(match self.toolchain.build_driver(self.project, source)? {
            Build::Built(built) => Ok(built.program),
            Build::Failed(error) => Err(error),
        })
    }
}

fn is_source_of(language: &dyn Language, name: &str) -> bool {
    name.rsplit_once('.')
        .is_some_and(|(_, extension)| language.extensions().contains(&extension.to_lowercase().as_str()))
}
