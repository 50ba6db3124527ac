//! Scenarios whose code runs in place of `main`: building them, and what keeps one from passing unearned.

mod dispatch;
mod names;

pub use names::{lacking, sought};

use crate::common::error::Result;
use crate::common::files;
use crate::common::text;
use crate::language::snippets::{Snippets, complaint, names_driver};
use crate::language::{Build, Built, Project, Toolchain};
use crate::model::program::{Failure, FailureKind, Place, Program};
use crate::spec::Scenario;
use dispatch::{Dispatcher, Route};
use std::collections::HashMap;
use std::rc::Rc;

const LONGEST_LINE_QUOTED: usize = 120;

/// What became of each snippet, by its text.
#[derive(Default)]
pub struct CodeBuild {
    outcomes: HashMap<String, Outcome>,
    end_mark: String,
    pub notes: Vec<String>,
}

enum Outcome {
    Built {
        program: Rc<dyn Program>,
        fresh: Option<Rc<dyn Program>>,
        number: usize,
    },
    /// It cannot be run, for a reason that is its own.
    Refused(Failure),
    /// The compiler's first error, which is in the student's files.
    Broken(String),
}

impl CodeBuild {
    /// Hidden scenarios are built apart, so that no run whose output a student sees holds their code.
    pub fn new(
        toolchain: &dyn Toolchain,
        project: &Project,
        scenarios: &[Scenario],
        provided: &[String],
    ) -> Result<Self> {
        // No source can hold its own digest, so none can print this in advance.
        let end_mark = format!("<end {}>", &files::digest(&project.sources)[..24]);
        let mut build = Self { end_mark: end_mark.clone(), ..Self::default() };
        for hidden in [false, true] {
            let group = scenarios.iter().filter(|scenario| scenario.hidden == hidden);
            let mut code: Vec<&str> = group.filter_map(|scenario| scenario.code.as_deref()).collect();
            code.retain(|snippet| !build.outcomes.contains_key(*snippet));
            code.sort_unstable();
            code.dedup();
            build.add(toolchain, project, Snippets::new(code, provided, &end_mark), hidden)?;
        }
        Ok(build)
    }

    /// For a program in another language than the code's. A person must judge it.
    pub fn foreign(scenarios: &[Scenario], theirs: &str, ours: &str) -> Self {
        let what =
            format!("is in {theirs}, so this scenario's code, which is in {ours}, cannot be run on it");
        let refusal = || Outcome::Refused(failure(FailureKind::Surroundings, what.clone(), None));
        let code = scenarios.iter().filter_map(|scenario| scenario.code.clone());
        Self { outcomes: code.map(|snippet| (snippet, refusal())).collect(), ..Self::default() }
    }

    /// Builds the snippets together, less each that does not compile.
    fn add(
        &mut self,
        toolchain: &dyn Toolchain,
        project: &Project,
        mut snippets: Snippets,
        hidden: bool,
    ) -> Result<()> {
        while !snippets.code.is_empty() {
            let error = match toolchain.build_snippets(project, &snippets)? {
                Build::Built(built) => {
                    self.add_built(built, &snippets.code, hidden);
                    break;
                }
                Build::Failed(error) => error,
            };
            if let Some((index, line)) = snippets.blamed_by(&error) {
                self.outcomes.insert(snippets.code.remove(index).to_owned(), misfit(line, &error));
                continue;
            }
            let only = |code: &[_]| Snippets { code: code.to_vec(), ..snippets.clone() };
            if let [alone] = snippets.code[..] {
                let is_own = place_of(&error, project).is_some();
                self.outcomes.insert(
                    alone.to_owned(),
                    if is_own { Outcome::Broken(error) } else { misfit("", &error) },
                );
            } else if let Build::Failed(error) = toolchain.build_snippets(project, &only(&[]))? {
                let broken = |snippet: &&str| (snippet.to_string(), Outcome::Broken(error.clone()));
                self.outcomes.extend(snippets.code.iter().map(broken));
            } else {
                snippets
                    .code
                    .chunks(1)
                    .try_for_each(|alone| self.add(toolchain, project, only(alone), hidden))?;
            }
            break;
        }
        Ok(())
    }

    fn add_built(&mut self, built: Built, code: &[&str], hidden: bool) {
        let (program, fresh) = (Rc::<dyn Program>::from(built.program), built.fresh.map(Rc::from));
        for (number, snippet) in code.iter().enumerate() {
            let outcome = Outcome::Built { program: program.clone(), fresh: fresh.clone(), number };
            self.outcomes.insert(snippet.to_string(), outcome);
        }
        // A note on the driver would tell the student of a file that is not theirs.
        self.notes.extend(built.notes.into_iter().filter(|note| !hidden && !names_driver(note)));
    }

    /// The errors in the student's own files, a visible scenario's first.
    fn errors<'a>(&'a self, scenarios: &'a [Scenario]) -> impl Iterator<Item = Option<&'a str>> {
        let in_order = [false, true]
            .into_iter()
            .flat_map(|hidden| scenarios.iter().filter(move |scenario| scenario.hidden == hidden));
        in_order.filter_map(|scenario| self.outcomes.get(scenario.code.as_ref()?)).map(
            |outcome| match outcome {
                Outcome::Broken(error) => Some(error.as_str()),
                _ => None,
            },
        )
    }

    pub fn has_errors(&self) -> bool {
        self.outcomes.values().any(|outcome| matches!(outcome, Outcome::Broken(_)))
    }

    /// The error that keeps every snippet from being built, if one does.
    pub fn fatal_error(&self, scenarios: &[Scenario]) -> Option<String> {
        let errors: Vec<&str> = self.errors(scenarios).collect::<Option<_>>()?;
        errors.first().map(|error| error.to_string())
    }

    /// For a project that builds with its own `main`: an error in its sources then comes of our joining them.
    pub fn excuse_errors_in(&mut self, project: &Project) {
        for outcome in self.outcomes.values_mut() {
            if let Outcome::Broken(error) = outcome
                && let Some(place) =
                    place_of(error, project).filter(|place| project.sources.contains_key(&place.file))
            {
                let what =
                    format!("builds by itself, but not with this scenario's code ({})", complaint(error));
                *outcome = Outcome::Refused(failure(FailureKind::Surroundings, what, Some(place)));
            }
        }
    }

    /// One program, which runs a start's code, and `main` for a start that has none.
    pub fn beside(self, main: Option<Built>, project: &Project) -> Built {
        let (main, fresh_main) = main.map_or((None, None), |built| {
            (Some(Rc::<dyn Program>::from(built.program)), built.fresh.map(Rc::from))
        });
        let dispatcher = |is_fresh: bool| -> Box<dyn Program> {
            let choose = |usual: &Rc<dyn Program>, fresh: &Option<Rc<dyn Program>>| {
                fresh.clone().filter(|_| is_fresh).unwrap_or_else(|| usual.clone())
            };
            let route = |outcome: &Outcome| match outcome {
                Outcome::Built { program, fresh, number } => Route::Run(choose(program, fresh), *number),
                Outcome::Refused(failure) => Route::Fail(failure.clone()),
                Outcome::Broken(error) => {
                    let what = format!("does not compile ({})", complaint(error));
                    Route::Fail(failure(FailureKind::Crash, what, place_of(error, project)))
                }
            };
            Box::new(Dispatcher {
                main: main.as_ref().map(|main| choose(main, &fresh_main)),
                routes: self.outcomes.iter().map(|(code, outcome)| (code.clone(), route(outcome))).collect(),
                end_mark: self.end_mark.clone(),
            })
        };
        let is_reused = fresh_main.is_some()
            || self.outcomes.values().any(|outcome| matches!(outcome, Outcome::Built { fresh: Some(_), .. }));
        Built { program: dispatcher(false), fresh: is_reused.then(|| dispatcher(true)), notes: Vec::new() }
    }
}

fn misfit(line: &str, error: &str) -> Outcome {
    let subject = if line.is_empty() {
        "it".to_owned()
    } else {
        format!("`{}`", text::clip(line, LONGEST_LINE_QUOTED))
    };
    let what = format!(
        "does not have what this scenario's code uses: {subject} does not compile ({})",
        complaint(error)
    );
    Outcome::Refused(failure(FailureKind::Crash, what, None))
}

fn failure(kind: FailureKind, what: String, place: Option<Place>) -> Failure {
    Failure { kind, what: text::safe_line(&what), place }
}

/// The first line of the student's that an error names.
fn place_of(error: &str, project: &Project) -> Option<Place> {
    error.lines().find_map(|line| {
        let (file, rest) = line.trim_start().trim_start_matches("--> ").split_once(':')?;
        let line = rest.split(':').next()?.parse().ok()?;
        (project.sources.contains_key(file) || project.spare.contains_key(file))
            .then(|| Place { file: file.to_owned(), line })
    })
}
