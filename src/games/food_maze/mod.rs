//! The food maze's judge. `docs/food-maze.md` says how it decides.
//!
//! `entrance` gets a test maze drawn and `layout` learns to read it. `explore` chooses games, which
//! `player` plays into `observation`s. `moves` sets each key in its state, and `walking`, `target`, `score`
//! and `food` rule on those. `ghost` and `trail` see to the extra credit.

mod argument;
mod criteria;
mod entrance;
mod explore;
mod facts;
mod food;
mod ghost;
mod judge;
mod layout;
mod mazes;
mod moves;
mod observation;
mod observer;
mod own_maze;
mod paint;
mod picture;
mod player;
mod score;
mod tally;
mod target;
#[cfg(test)]
mod tests;
mod trail;
mod walking;
mod witness;

use super::console::ConsoleProgram;
use super::{Deliverables, Game, Judgement, Trial};
use crate::common::dice::SeededDice;
use crate::common::error::Result;
use crate::common::toml_file::Mistake;
use crate::engine::{self, verdict::Criterion};
use crate::games::parse_rules;
use crate::model::finding::{Legend, Role};
use crate::model::program::{Program, Start};
use crate::reference::food_maze::{self as reference, Rules, State};
use entrance::EntranceSearch;
use mazes::Mazes;

struct FoodMaze(Rules);

pub fn configure(rules: toml::Table) -> Result<Box<dyn Game>, Mistake> {
    Ok(Box::new(FoodMaze(parse_rules::<Rules>(rules)?.check()?)))
}

impl Game for FoodMaze {
    fn criteria(&self) -> Vec<String> {
        Criterion::ids(&criteria::PLAYED, &[criteria::OWN_MAZE])
    }

    fn reference(&self) -> Box<dyn Program + '_> {
        Box::new(ConsoleProgram(|start: &Start| {
            let mut dice = SeededDice::new(start.seed);
            let state = State::new(mazes::for_start(start, &self.0, &mut dice)?);
            Ok(reference::Game { rules: self.0.clone(), state, dice })
        }))
    }

    fn recognises(&self, program: &dyn Program, seed: u64) -> Result<bool> {
        engine::glance(program, seed, |dialogue| {
            EntranceSearch::new(&self.0, dialogue).is_game(&mut Mazes::new(&self.0, seed))
        })
    }

    fn judge(&self, program: &dyn Program, trial: &Trial) -> Result<Judgement> {
        engine::judge(program, trial.seed, |dialogue| judge::judge(&self.0, dialogue, trial))
    }

    fn judge_deliverables(&self, _: &dyn Deliverables, trial: &Trial) -> Result<Judgement> {
        Ok(Judgement { findings: vec![own_maze::judge(&self.0, trial.data)], ..Judgement::default() })
    }

    fn legend(&self) -> Legend {
        let glyphs = &self.0.glyphs;
        Legend::from([
            (glyphs.wall, Role::Wall),
            (glyphs.empty, Role::Floor),
            (glyphs.player, Role::Player),
            (glyphs.target, Role::Goal),
            (glyphs.food, Role::Food),
            (glyphs.ghost, Role::Hunter),
        ])
    }

    fn facts(&self) -> toml::Table {
        facts::of(&self.0)
    }
}
