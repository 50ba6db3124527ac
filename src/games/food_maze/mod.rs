//! The food maze's judge.

mod facts;

use super::console::ConsoleProgram;
use super::{Game, Judgement, Trial};
use crate::dice::SeededDice;
use crate::error::{Result, bad_input};
use crate::program::{Program, Start};
use crate::reference::food_maze::file::{self, GhostCodes};
use crate::reference::food_maze::{self as reference, Maze, Rules, State, Tile};
use crate::reference::{Console, Dice};
use crate::spec::{Mistake, parse_rules};
use crate::text;

const MOVES: [&str; 4] = ["move-up", "move-down", "move-left", "move-right"];
const WALLS: &str = "walls";
const TARGET: &str = "target";
const FOOD_SCORE: &str = "food-score";
const FOOD_EATEN: &str = "food-eaten";
const SCORE_SHOWN: &str = "score-shown";
const MAZE_ARGUMENT: &str = "maze-argument";
const OWN_MAZE: &str = "own-maze";
const GHOST: &str = "ghost";

struct FoodMaze(Rules);

pub fn configure(rules: toml::Table) -> Result<Box<dyn Game>, Mistake> {
    Ok(Box::new(FoodMaze(parse_rules::<Rules>(rules)?.check()?)))
}

impl Game for FoodMaze {
    fn criteria(&self) -> Vec<String> {
        let others = [WALLS, TARGET, FOOD_SCORE, FOOD_EATEN, SCORE_SHOWN, MAZE_ARGUMENT, OWN_MAZE, GHOST];
        MOVES.into_iter().chain(others).map(str::to_owned).collect()
    }

    fn reference(&self) -> Box<dyn Program + '_> {
        Box::new(ConsoleProgram(|start: &Start| {
            let mut dice = SeededDice::new(start.seed);
            let state = State::new(maze_for(start, &self.0, &mut dice)?);
            Ok(Box::new(reference::Game { rules: self.0.clone(), state, dice }) as Box<dyn Console>)
        }))
    }

    fn recognises(&self, program: &dyn Program, seed: u64) -> Result<bool> {
        Ok(true)
    }

    fn judge(&self, program: &dyn Program, trial: &Trial) -> Result<Judgement> {
        Ok(Judgement::default())
    }

    fn facts(&self) -> toml::Table {
        facts::of(&self.0)
    }
}

/// The maze that the reference plays: the one in its file or, without one, a random one with a ghost.
fn maze_for(start: &Start, rules: &Rules, dice: &mut dyn Dice) -> Result<Maze> {
    let name = start.arguments.first().unwrap_or(&rules.file);
    let Some(bytes) = start.files.get(name) else {
        let mut maze = Maze::random(rules.rows.min(9), rules.columns.min(19), dice);
        let away = |cell: &_| crate::reference::grid::Cell::clone(cell).row.abs_diff(maze.start.row);
        let ghost = maze.cells_of(Tile::Empty).max_by_key(away).filter(|_| rules.ghost);
        maze.ghosts.extend(ghost);
        return Ok(maze);
    };
    let read = file::read(&text::decode(bytes).0, rules, GhostCodes::Standard);
    read.map(|file| file.maze).map_err(|broken| {
        bad_input(text::safe_line(&format!("{name}, line {}: {}", broken.line, broken.why)))
    })
}
