//! A submission's classes, for a judge to build its test programs against.

use super::watched::{Watch, Watched};
use crate::common::error::Result;
use crate::design::is_same_name;
use crate::games::Deliverables;
use crate::language::{Build, Language, Project, Toolchain};
use crate::model::finding::{Finding, Outcome};
use crate::model::program::{Place, Program};
use crate::outline::Outline;
use crate::process::Limits;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

const CALLS_PER_LIMIT_AFTER_A_HANG: u32 = 3;

pub struct Classes<'a> {
    language: &'a dyn Language,
    toolchain: &'a dyn Toolchain,
    project: &'a Project,
    /// By source, so that judging under many seeds builds each once.
    drivers: RefCell<HashMap<String, Driver>>,
    outline: OnceCell<Outline>,
    watch: Watch,
    longest_turn: Cell<Option<Duration>>,
}

type Driver = Result<Rc<dyn Program>, String>;

impl<'a> Classes<'a> {
    pub fn new(
        language: &'a dyn Language,
        toolchain: &'a dyn Toolchain,
        project: &'a Project,
        watch: Watch,
    ) -> Self {
        let (drivers, outline, longest_turn) = Default::default();
        Self { language, toolchain, project, drivers, outline, watch, longest_turn }
    }

    /// Takes in how the game was judged.
    pub fn follow(&self, game: &[Finding], limits: &Limits) {
        self.longest_turn.set(longest_call(game, limits));
    }
}

/// Where the game has lost points to a hang that took the whole limit, a call gets only a share of it.
fn longest_call(game: &[Finding], limits: &Limits) -> Option<Duration> {
    let has_hung = game.iter().any(|finding| finding.outcome != Outcome::Review && finding.shows_a_hang());
    has_hung.then(|| limits.cpu() / CALLS_PER_LIMIT_AFTER_A_HANG)
}

impl Deliverables for Classes<'_> {
    fn language(&self) -> &str {
        self.language.id()
    }

    fn place_of(&self, class: &str, function: &str) -> Option<Place> {
        let functions = &self.outline.get_or_init(|| self.language.outline(self.project)).functions;
        let mut named = functions.iter().filter(|found| is_same_name(&found.name, function));
        let found = named.find(|found| found.owner.as_deref().is_none_or(|owner| owner == class))?;
        Some(found.place.clone())
    }

    fn build_driver(&self, source: &str) -> Result<Result<Box<dyn Program>, String>> {
        let mut drivers = self.drivers.borrow_mut();
        if !drivers.contains_key(source) {
            let driver = match self.toolchain.build_driver(self.project, source)? {
                Build::Built(built) => Ok(Rc::from(built.program)),
                Build::Failed(error) => Err(error),
            };
            drivers.insert(source.to_owned(), driver);
        }
        let watch = self.watch.cutting_short_after(self.longest_turn.get());
        Ok(drivers[source].clone().map(|program| Box::new(Watched(program, watch)) as Box<dyn Program>))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::finding::{Loss, Witness};
    use crate::model::program::FailureKind;

    #[test]
    fn only_a_hang_that_cost_the_game_points_shortens_a_call() {
        let loss =
            |kind| Loss::new("It stops.").shown_by(Witness { failure: Some(kind), ..Witness::default() });
        let after = |finding| longest_call(&[Finding::pass("start"), finding], &Limits::default());
        assert_eq!(after(Finding::fail("moves", loss(FailureKind::Loop))), Some(Duration::from_secs(1)));
        assert_eq!(after(Finding::fail("moves", loss(FailureKind::Crash))), None);
        assert_eq!(after(Finding::review("moves", loss(FailureKind::Loop))), None);
    }
}
