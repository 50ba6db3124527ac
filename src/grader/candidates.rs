//! Which of a submission's programs is the one to grade.

use super::known_hangs::KnownHangs;
use super::watched::{Watch, Watched};
use super::work::Work;
use super::{Grader, choice, code};
use crate::common::error::Result;
use crate::common::paths::extension_of;
use crate::common::text;
use crate::language::{Build, Built, Language, Project, looks_stale};
use crate::outline::Outline;
use crate::spec::starter;
use crate::submission::{Submission, kinds};

/// A submission with more programs than this is a term's work, of which the likeliest are tried.
const MOST_PROGRAMS_TRIED: usize = 6;
/// Once one program has hung, the others get so much less time to show that they are the game.
const TURNS_PER_LIMIT_AFTER_A_HANG: u32 = 8;

pub struct Candidate {
    pub language: &'static dyn Language,
    pub project: Project,
}

impl Candidate {
    pub fn outline(&self) -> Outline {
        self.language.outline(&self.project)
    }

    /// With the files that its `main` does not lead to, which scenarios' code may.
    pub fn whole_outline(&self) -> Outline {
        let mut whole = self.project.clone();
        whole.sources.extend(whole.spare.clone().into_iter().filter(|(path, _)| !looks_stale(path)));
        self.language.outline(&whole)
    }
}

/// Keeps only the candidates that are so, if any is.
fn prefer(candidates: &mut Vec<Candidate>, is_preferred: impl Fn(&Candidate) -> bool) {
    if candidates.iter().any(&is_preferred) {
        candidates.retain(is_preferred);
    }
}

impl Grader<'_> {
    /// The submission's programs, the likeliest first.
    pub(super) fn candidates(&self, work: &Work) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        for &language in &self.languages {
            let is_its_source = |name: &String| language.extensions().contains(&extension_of(name).as_str());
            if work.files.keys().any(|name| is_its_source(name) && work.is_own(name)) {
                let projects = language.projects(&work.files);
                candidates.extend(projects.into_iter().map(|project| Candidate { language, project }));
            }
        }
        let spec = self.spec;
        prefer(&mut candidates, |candidate| !starter::is_bundled(spec, &candidate.project));
        // A `main` of the student's own must not stand in for the provided one.
        prefer(&mut candidates, |candidate| {
            candidate.project.entry.as_ref().is_some_and(|entry| !work.is_own(entry))
        });
        if spec.has_code() {
            prefer(&mut candidates, |candidate| {
                spec.languages.iter().any(|id| id == candidate.language.id())
            });
            prefer(&mut candidates, |candidate| {
                self.code_language.is_none_or(|id| id == candidate.language.id())
            });
        }
        let native_entries: Vec<Option<String>> = candidates
            .iter()
            .filter(|other| !other.project.is_borrowed)
            .map(|other| other.project.entry.clone())
            .collect();
        candidates.retain(|Candidate { project, .. }| {
            !project.is_borrowed || !native_entries.contains(&project.entry)
        });
        // Sources with no `main` displace no program, unless none is needed.
        let has_main = |candidate: &Candidate| candidate.project.entry.is_some();
        if spec.runs_main() {
            prefer(&mut candidates, has_main);
        }
        prefer(&mut candidates, |candidate| spec.prefers(candidate.language.id()));
        candidates.sort_by_key(|candidate| {
            (!has_main(candidate), !candidate.project.reads_input, choice::test_likeness(&candidate.project))
        });
        candidates
    }

    /// The program to grade, and the build of its `main` where the spec runs that.
    pub(super) fn choose<'c>(
        &self,
        candidates: &'c [Candidate],
    ) -> Result<Option<(&'c Candidate, Option<Build>)>> {
        let tried = &candidates[..candidates.len().min(MOST_PROGRAMS_TRIED)];
        if self.spec.runs_main() {
            let chosen = self.choose_by_play(tried)?;
            return Ok(chosen.map(|(candidate, build)| (candidate, Some(build))));
        }
        let doubt = |candidate: &&Candidate| {
            let is_stale = candidate.project.sources.keys().all(|path| looks_stale(path));
            (is_stale, code::lacking(self.names_sought(), &candidate.outline()).len())
        };
        Ok(tried.iter().min_by_key(doubt).map(|candidate| (candidate, None)))
    }

    /// What scenarios' code uses of the solution's own functions and classes.
    pub(super) fn names_sought(&self) -> impl Iterator<Item = &String> {
        self.spec.code.iter().flat_map(|record| record.uses.values().flatten())
    }

    /// The first program that builds and looks like the game, or else the likeliest. A backup does not
    /// stand in for work that fails to build, nor what is named a test for what is named a game and hangs.
    fn choose_by_play<'c>(&self, candidates: &'c [Candidate]) -> Result<Option<(&'c Candidate, Build)>> {
        let mut likeliest: Option<(&Candidate, Build)> = None;
        let mut longest_turn = None;
        for candidate in candidates {
            if let Some((current, Build::Failed(_))) = &likeliest
                && current.project.reads_input
                && choice::is_backup(&candidate.project, &current.project)
            {
                continue;
            }

            let is_named_game =
                |(current, _): &(&Candidate, Build)| choice::test_likeness(&current.project) < 0;
            if longest_turn.is_some()
                && likeliest.as_ref().is_some_and(is_named_game)
                && choice::test_likeness(&candidate.project) > 0
            {
                continue;
            }
            let (build, is_the_one) =
                match self.toolchains.get(candidate.language)?.build(&candidate.project)? {
                    Build::Built(built) if candidates.len() > 1 => {
                        let program = Box::new(KnownHangs::of(built.program));
                        let Candidate { language, project: Project { sources, .. } } = candidate;
                        let watch =
                            Watch::over(sources, *language, sources).cutting_short_after(longest_turn);
                        let is_the_one =
                            self.spec.game.recognises(&Watched(&*program, watch), self.spec.seed)?;
                        if program.has_hung() {
                            longest_turn = Some(self.spec.limits.cpu() / TURNS_PER_LIMIT_AFTER_A_HANG);
                        }
                        (Build::Built(Built { program, ..built }), is_the_one)
                    }
                    build => (build, candidates.len() == 1),
                };
            if is_the_one {
                return Ok(Some((candidate, build)));
            }
            likeliest.get_or_insert((candidate, build));
        }
        Ok(likeliest)
    }

    /// The project whose classes are tested.
    pub(super) fn part_one<'c>(
        &self,
        candidates: &'c [Candidate],
        game: &'c Candidate,
        is_built: bool,
    ) -> &'c Project {
        let is_other =
            |other: &&Candidate| other.language.id() == game.language.id() && !std::ptr::eq(*other, game);
        let others = candidates.iter().filter(is_other).map(|other| &other.project);
        choice::part_one(game.language, &self.spec.game.classes_tested(), &game.project, is_built, others)
    }

    pub(super) fn why_no_source(&self, submission: &Submission, work: &Work) -> String {
        if let Some(refusal) = &submission.refusal {
            return text::safe_line(refusal);
        }
        let wanted = crate::language::names_of(&self.languages);
        let has_copies = submission.files.keys().any(|name| kinds::is_source(name) && !work.is_own(name));
        let besides = if has_copies { " besides what is provided" } else { "" };
        let found: Vec<&str> =
            submission.files.keys().chain(&submission.passed_over).map(String::as_str).collect();
        match found.as_slice() {
            [] => format!("There is no {wanted} source: the submission is empty."),
            _ => format!(
                "There is no {wanted} source{besides}. Found: {}.",
                text::safe_line(&text::clip(&found.join(", "), 300))
            ),
        }
    }
}
