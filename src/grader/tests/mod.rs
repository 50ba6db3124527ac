//! The room maze's class tests on real source, built with the real compilers, and the choice of its game.

mod choice;
mod faults;
mod habits;
mod layouts;
mod own_judge;

use super::Grader;
use super::classes::Classes;
use super::watched::Watch;
use crate::common::files::Files;
use crate::fixtures;
use crate::games::Trial;
use crate::language::Build;
use crate::model::finding::{Finding, Outcome};
use crate::process::Launcher;
use crate::spec::Spec;
use crate::submission::Submission;
use std::sync::LazyLock;

static SPEC: LazyLock<Spec> = LazyLock::new(|| Spec::load("room-maze").unwrap());
static GRADER: LazyLock<Grader> = LazyLock::new(|| Grader::new(&SPEC, Launcher::new(true).unwrap()));

/// A submission to change bit by bit.
#[derive(Clone)]
struct Work(Files);

impl Work {
    fn fixture(name: &str) -> Self {
        Self(fixtures::load(&SPEC).unwrap().into_iter().find(|fixture| fixture.name == name).unwrap().files)
    }

    /// `maze.hpp`, `maze.cpp` and `testMaze.cpp`, which use `<cstdio>` and so compile quickly.
    fn part_one() -> Self {
        Self(crate::common::files::below(&Self::fixture("cpp-two-projects").0, "Lab9_Test"))
    }

    fn text(&self, file: &str) -> String {
        String::from_utf8(self.0[file].clone()).unwrap()
    }

    fn with(mut self, file: &str, text: &str) -> Self {
        self.0.insert(file.to_owned(), text.into());
        self
    }

    fn without(mut self, file: &str) -> Self {
        self.0.remove(file).unwrap();
        self
    }

    /// Replaces the text wherever it is, in one file or in all.
    #[track_caller]
    fn edit_in(mut self, start_of_path: &str, old: &str, new: &str) -> Self {
        let before = self.0.clone();
        for (_, content) in self.0.iter_mut().filter(|(path, _)| path.starts_with(start_of_path)) {
            *content = String::from_utf8_lossy(content).replace(old, new).into_bytes();
        }
        assert!(before != self.0, "there is no {old}");
        self
    }

    #[track_caller]
    fn edit(self, old: &str, new: &str) -> Self {
        self.edit_in("", old, new)
    }

    /// Gives a function of `maze.cpp` another body.
    #[track_caller]
    fn body(self, function: &str, body: &str) -> Self {
        let mut text = self.text("maze.cpp");
        let name = text.find(function).unwrap();
        let start = name + text[name..].find('{').unwrap() + 1;
        let end = start + text[start..].find("\n}").unwrap();
        text.replace_range(start..end, body);
        self.with("maze.cpp", &text)
    }

    fn finding(&self) -> Finding {
        let submission = Submission::from_files(self.0.clone());
        let candidates = GRADER.candidates(&super::Work::new(&submission, &SPEC));
        let game = &candidates[0];
        let toolchain = GRADER.toolchains.get(game.language).unwrap();
        let is_built =
            candidates.len() > 1 && matches!(toolchain.build(&game.project).unwrap(), Build::Built(_));
        let classes = Classes::new(
            game.language,
            toolchain,
            GRADER.part_one(&candidates, game, is_built),
            Watch::over(&self.0, game.language, &game.project.sources),
        );
        let trial = Trial { seed: SPEC.seed, scenarios: &[], data: &Files::new() };
        SPEC.game.judge_deliverables(&classes, &trial).unwrap().findings.remove(0)
    }

    #[track_caller]
    fn passes(&self) {
        self.loses(&[]);
    }

    /// One loss for each text, which it holds.
    #[track_caller]
    fn loses(&self, texts: &[&str]) {
        let Finding { outcome, losses, .. } = self.finding();
        let messages: Vec<&str> = losses.iter().map(|loss| loss.message.as_str()).collect();
        assert_eq!(outcome, Outcome::Earned((3 - texts.len()) as f64 / 3.0), "{messages:#?}");
        for (message, text) in messages.iter().zip(texts) {
            assert!(message.contains(text), "{message}");
        }
    }

    #[track_caller]
    fn needs_review(&self, text: &str) {
        let finding = self.finding();
        assert!(
            finding.outcome == Outcome::Review && finding.losses[0].message.contains(text),
            "{finding:?}"
        );
    }
}
