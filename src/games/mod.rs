//! The Judge seam: a program to findings. One folder per game.

mod console;
mod food_maze;
mod mouse_race;
pub mod own_judge;
mod room_maze;
mod scenario;
pub mod scripted;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;

pub use crate::model::finding::Judgement;
pub use scenario::{Generator, Scenario};

use crate::common::error::Result;
use crate::common::files::Files;
use crate::common::toml_file::{self, Mistake};
use crate::model::finding::Legend;
use crate::model::program::{Place, Program};
use serde::de::DeserializeOwned;

/// Makes a game from a spec's `[rules]`, with `parse_rules`.
pub type Configure = fn(toml::Table) -> Result<Box<dyn Game>, Mistake>;

pub const GAMES: &[(&str, Configure)] = &[
    ("mouse-race", mouse_race::configure),
    ("food-maze", food_maze::configure),
    ("room-maze", room_maze::configure),
];

/// Turns `[rules]` into a game's own settings.
pub fn parse_rules<T: DeserializeOwned>(rules: toml::Table) -> Result<T, Mistake> {
    toml_file::typed(rules).map_err(|mistake| mistake.below("rules"))
}

/// A game under one spec's rules.
pub trait Game: Send + Sync {
    /// Every criterion that its judge knows, whatever the rules.
    fn criteria(&self) -> Vec<String>;

    fn reference(&self) -> Box<dyn Program + '_>;

    /// Whether this looks like the game, for choosing among a submission's several programs.
    fn recognises(&self, program: &dyn Program, seed: u64) -> Result<bool>;

    /// Plays the program. A criterion left out is `review`.
    fn judge(&self, program: &dyn Program, trial: &Trial) -> Result<Judgement>;

    /// The classes that `judge_deliverables` tests, by which the right copy of them is found.
    fn classes_tested(&self) -> Vec<&'static str> {
        Vec::new()
    }

    /// Judges what needs no running game, such as class tests. It runs even when the build failed.
    fn judge_deliverables(&self, _deliverables: &dyn Deliverables, _trial: &Trial) -> Result<Judgement> {
        Ok(Judgement::default())
    }

    /// For a report to draw the maze by. Empty for a game that prints no picture of one.
    fn legend(&self) -> Legend {
        Legend::new()
    }

    /// Figures that follow from the rules, for handouts and starters to quote as `facts.NAME`.
    fn facts(&self) -> toml::Table {
        toml::Table::new()
    }
}

/// What a judge is told besides the rules.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub seed: u64,
    pub scenarios: &'a [Scenario],
    /// The submission's files that are not source, by their paths in it.
    pub data: &'a Files,
}

/// A submission's classes, apart from its game.
pub trait Deliverables {
    /// The language's id.
    fn language(&self) -> &str;

    /// Builds a test program against the student's classes, or gives the compiler's first error.
    fn build_driver(&self, source: &str) -> Result<Result<Box<dyn Program>, String>>;

    /// Where a method of the class, or a free function, is defined.
    fn place_of(&self, _class: &str, _function: &str) -> Option<Place> {
        None
    }
}
