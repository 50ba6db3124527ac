//! The chosen program of one submission, built and ready to be judged under any seed.

use super::candidates::Candidate;
use super::classes::Classes;
use super::code::{self, CodeBuild};
use super::own_judge::BuiltJudge;
use super::watched::{Watch, Watched};
use super::work::Work;
use super::{Assessment, Grader, Standing, confirmed, memory};
use crate::common::error::Result;
use crate::common::files::Files;
use crate::common::text;
use crate::design::{self, Entry, Subject};
use crate::games::{Judgement, Trial};
use crate::grader::hints::Evidence;
use crate::language::{Build, Built, LANGUAGES, Toolchain};
use crate::model::finding::{Finding, Loss, Outcome};
use crate::model::program::Program;
use crate::outline::Outline;
use crate::spec::{MEMORY, Spec};
use crate::submission::kinds;
use std::cell::OnceCell;

pub struct Examination<'a> {
    grader: &'a Grader<'a>,
    spec: &'a Spec,
    work: &'a Work,
    chosen: &'a Candidate,
    toolchain: &'a dyn Toolchain,
    /// All that can be run. Where `main` does not build, scenarios' code may.
    pub built: Option<Built>,
    pub build_error: Option<String>,
    /// The build with the sanitizer, or why a person must judge the use of memory.
    sanitized: OnceCell<Result<Built, String>>,
    own_judge: Option<BuiltJudge<'a>>,
    outline: Outline,
    classes: Classes<'a>,
    notes: Vec<String>,
    /// The files that are not source.
    data: Files,
    watch: Watch,
}

impl<'a> Examination<'a> {
    pub fn new(
        grader: &'a Grader<'a>,
        work: &'a Work,
        candidates: &'a [Candidate],
        chosen: &'a Candidate,
        main: Option<Build>,
    ) -> Result<Self> {
        let Candidate { language, project } = chosen;
        let toolchain = grader.toolchains.get(*language)?;
        let is_built = matches!(main, Some(Build::Built(_)));
        let mut notes = [work.notes.as_slice(), &project.notes].concat();
        if let (Some(entry), Some(_), 2..) = (&project.entry, &main, candidates.len()) {
            let verb = if is_built { "Played" } else { "Tried to build" };
            notes.push(format!(
                "The submission holds {} programs. {verb} the one in {entry}.",
                candidates.len()
            ));
        }
        let watch = Watch::over(&work.files, *language, &project.sources);
        let outline = chosen.outline();
        let is_whole = code::lacking(grader.names_sought(), &outline).is_empty();
        let script = grader.spec.judge.as_ref().filter(|_| is_built);
        let mut examination = Self {
            grader,
            spec: grader.spec,
            work,
            chosen,
            toolchain,
            built: None,
            build_error: None,
            sanitized: OnceCell::new(),
            own_judge: script.map(|script| BuiltJudge::new(script, &grader.judge_toolchains)).transpose()?,
            outline: if is_whole { outline } else { chosen.whole_outline() },
            classes: Classes::new(
                *language,
                toolchain,
                grader.part_one(candidates, chosen, is_built),
                watch.clone(),
            ),
            notes,
            data: work.files.clone().into_iter().filter(|(name, _)| !kinds::is_source(name)).collect(),
            watch,
        };
        (examination.built, examination.build_error) = examination.with_code(toolchain, main)?;
        for note in examination.built.iter().flat_map(|built| &built.notes) {
            if !examination.notes.contains(note) {
                examination.notes.push(note.clone());
            }
        }
        Ok(examination)
    }

    /// Adds the scenarios' code to the build of `main`. Gives what can be run, and the error if the build failed.
    fn with_code(
        &self,
        toolchain: &dyn Toolchain,
        main: Option<Build>,
    ) -> Result<(Option<Built>, Option<String>)> {
        let (main, main_error) = match main {
            Some(Build::Built(built)) => (Some(built), None),
            Some(Build::Failed(error)) => (None, Some(error)),
            None => (None, None),
        };
        if !self.spec.has_code() {
            return Ok((main, main_error));
        }
        let (Candidate { language, project }, scenarios) = (self.chosen, &self.spec.scenarios);
        let mut code = match LANGUAGES.iter().find(|known| Some(known.id()) == self.grader.code_language) {
            Some(ours) if ours.id() != language.id() => {
                CodeBuild::foreign(scenarios, language.name(), ours.name())
            }
            _ => CodeBuild::new(toolchain, project, scenarios, &self.work.provided)?,
        };
        let builds_alone = || {
            Ok::<_, crate::common::error::Error>(
                project.entry.is_some() && matches!(toolchain.build(project)?, Build::Built(_)),
            )
        };
        if code.has_errors() && main_error.is_none() && (main.is_some() || builds_alone()?) {
            code.excuse_errors_in(project);
        }
        if let (None, Some(error)) = (&main, code.fatal_error(scenarios)) {
            return Ok((None, Some(error)));
        }
        let notes = main.iter().flat_map(|built| &built.notes).chain(&code.notes).cloned().collect();
        Ok((Some(Built { notes, ..code.beside(main, project) }), main_error))
    }

    pub fn assess(&self, seed: u64) -> Result<Assessment> {
        let trial = Trial { seed, scenarios: &self.spec.scenarios, data: &self.data };
        let error = self.build_error.as_deref();
        let mut assessment = Assessment {
            standing: error.map_or(Standing::Judged, |error| Standing::BuildFailed(text::safe(error))),
            language: Some(self.chosen.language.id().to_owned()),
            compiler: Some(self.toolchain.version().to_owned()),
            notes: self.notes.clone(),
            findings: self.judge_design(),
            ..Assessment::default()
        };
        if let Some(built) = &self.built {
            let mut judgement = confirmed::judge(built, |program| self.play(program, &trial))?;
            if self.watch.guessed_a_turn() {
                confirmed::doubt_unless_repeated(built, &mut judgement)?;
            }
            if error.is_some() {
                judgement.findings.retain(|finding| self.has_code(&finding.criterion));
            }
            if self.grader.checks_witnesses {
                assessment.unsound = confirmed::unsound(built, &judgement)?;
            }
            judgement.findings.iter_mut().for_each(|finding| self.doubt_if_unearned(finding));
            if self.spec.checks_memory && error.is_none() {
                judgement.findings.push(self.judge_memory(&judgement.findings, &trial)?);
            }
            assessment.add(judgement);
            let sources = &self.chosen.project.sources;
            let evidence = Evidence { outline: &self.outline, sources, program: &*built.program };
            evidence.add_hints(&mut assessment.findings, &mut assessment.notes)?;
        }
        self.classes.follow(&assessment.findings, &self.spec.limits);
        assessment.add(self.spec.game.judge_deliverables(&self.classes, &trial)?);
        assessment.notes.extend(self.watch.note());
        assessment.met_wall_clock = self.watch.met_wall_clock();
        Ok(assessment)
    }

    fn play(&self, program: &dyn Program, trial: &Trial) -> Result<Judgement> {
        let program = Watched(program, self.watch.clone());
        let mut judgement = self.spec.game.judge(&program, trial)?;
        if let Some(built) = &self.own_judge {
            judgement.findings.extend(built.judge().judge(&program, trial.seed)?.findings);
        }
        Ok(judgement)
    }

    fn judge_design(&self) -> Vec<Finding> {
        let code = self.spec.scenarios.iter().filter_map(|scenario| scenario.code.as_deref()).collect();
        let entry = Entry { main: self.spec.runs_main(), code };
        let subject = Subject::new(&self.outline, &entry, &self.work.provided);
        self.spec.design.iter().map(|(id, checks)| design::judge(id, checks, &subject)).collect()
    }

    fn has_code(&self, criterion: &str) -> bool {
        self.spec.scenarios.iter().any(|scenario| scenario.id == criterion && scenario.code.is_some())
    }

    /// Code that passes without a class or function that students are to write has used the library's.
    fn doubt_if_unearned(&self, finding: &mut Finding) {
        let used = self.spec.code.iter().filter_map(|record| record.uses.get(&finding.criterion)).flatten();
        if let (Outcome::Earned(1.0), Some(name)) =
            (finding.outcome, code::lacking(used, &self.outline).first())
        {
            let message = format!(
                "The output is right, but no `{name}` of the program's own was found, so the library's may have been used."
            );
            let hidden = self
                .spec
                .scenarios
                .iter()
                .any(|scenario| scenario.id == finding.criterion && scenario.hidden);
            *finding = Finding::review(&finding.criterion, Loss { hidden, ..Loss::new(message) });
        }
    }

    fn judge_memory(&self, played: &[Finding], trial: &Trial) -> Result<Finding> {
        let sanitized = self.sanitized.get_or_init(|| {
            let attempt = self.build_sanitized();
            attempt.unwrap_or_else(|error| Err(format!("The use of memory was not checked: {error:#}")))
        });
        match sanitized {
            Ok(built) => memory::judge(&*built.program, trial.scenarios, played, |program| {
                self.play(program, trial).map(drop)
            }),
            Err(reason) => Ok(Finding::review(MEMORY, Loss::new(reason))),
        }
    }

    fn build_sanitized(&self) -> Result<Result<Built, String>> {
        let Some(toolchain) = self.toolchain.sanitizing()? else {
            let language = self.chosen.language.name();
            return Ok(Err(format!(
                "{language} has no sanitizer for memory errors and leaks, so a person must judge this."
            )));
        };
        let main = self.spec.runs_main().then(|| toolchain.build(&self.chosen.project)).transpose()?;
        Ok(match self.with_code(toolchain, main)? {
            (Some(built), None) => Ok(built),
            _ => Err("The program does not build with the sanitizer, so its use of memory was not checked."
                .to_owned()),
        })
    }
}
