//! The food maze's judge. `docs/food-maze.md` says how it decides.
//!
//! `entrance` gets a test maze drawn and `layout` learns to read it. `explore` chooses games, which
//! `player` plays into `record`s. `moves` sets each key in its state, and `walking`, `target`, `score`
//! and `food` rule on those. `ghost` and `trail` see to the extra credit.

mod argument;
mod entrance;
mod evidence;
mod explore;
mod facts;
mod food;
mod ghost;
mod judge;
mod layout;
mod mazes;
mod moves;
mod own_maze;
mod paint;
mod picture;
mod player;
mod questions;
mod record;
mod score;
mod target;
#[cfg(test)]
mod tests;
mod tour;
mod trail;
mod walking;
mod witness;

use super::console::ConsoleProgram;
use super::{Deliverables, Game, Judgement, Trial};
use crate::dice::SeededDice;
use crate::error::{Result, bad_input};
use crate::finding::{Legend, Role};
use crate::games::parse_rules;
use crate::program::{Program, Start};
use crate::reference::food_maze::file::{self, GhostMarks};
use crate::reference::food_maze::{self as reference, Maze, Rules, State};
use crate::reference::{Console, Dice};
use crate::text;
use crate::toml_file::Mistake;
use entrance::Doorway;
use mazes::Mazes;

/// In the order of `Direction::ALL`.
const MOVES: [&str; 4] = ["move-up", "move-down", "move-left", "move-right"];
const WALLS: &str = "walls";
const TARGET: &str = "target";
const FOOD_SCORE: &str = "food-score";
const FOOD_EATEN: &str = "food-eaten";
const SCORE_SHOWN: &str = "score-shown";
const MAZE_ARGUMENT: &str = "maze-argument";
const OWN_MAZE: &str = "own-maze";
const GHOST: &str = "ghost";

/// The criteria that need a running game.
fn played_criteria() -> impl Iterator<Item = &'static str> {
    MOVES.into_iter().chain([WALLS, TARGET, FOOD_SCORE, FOOD_EATEN, SCORE_SHOWN, MAZE_ARGUMENT, GHOST])
}

struct FoodMaze(Rules);

pub fn configure(rules: toml::Table) -> Result<Box<dyn Game>, Mistake> {
    Ok(Box::new(FoodMaze(parse_rules::<Rules>(rules)?.check()?)))
}

impl Game for FoodMaze {
    fn criteria(&self) -> Vec<String> {
        played_criteria().chain([OWN_MAZE]).map(str::to_owned).collect()
    }

    fn reference(&self) -> Box<dyn Program + '_> {
        Box::new(ConsoleProgram(|start: &Start| {
            let mut dice = SeededDice::new(start.seed);
            let state = State::new(maze_for(start, &self.0, &mut dice)?);
            Ok(Box::new(reference::Game { rules: self.0.clone(), state, dice }) as Box<dyn Console>)
        }))
    }

    fn recognises(&self, program: &dyn Program, seed: u64) -> Result<bool> {
        Doorway { rules: &self.0, program, seed }.is_game(&mut Mazes::new(&self.0, seed))
    }

    fn judge(&self, program: &dyn Program, trial: &Trial) -> Result<Judgement> {
        judge::judge(&self.0, program, trial)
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

/// The maze that the reference plays: the one in its file or, without one, a random one with a ghost.
fn maze_for(start: &Start, rules: &Rules, dice: &mut dyn Dice) -> Result<Maze> {
    let name = start.arguments.first().unwrap_or(&rules.file);
    let Some(bytes) = start.files.get(name) else {
        let maze = Maze::random(rules.rows.min(9), rules.columns.min(19), dice);
        return Ok(if rules.ghost { mazes::haunted(maze) } else { maze });
    };
    let read = file::read(&text::decode(bytes).0, rules, GhostMarks::Standard);
    read.map(|file| file.maze).map_err(|broken| {
        bad_input(text::safe_line(&format!("{name}, line {}: {}", broken.line, broken.why)))
    })
}
