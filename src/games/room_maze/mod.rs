//! The room maze, whose walls and cat are random and whose wording is free.

mod checks;
mod classes;
mod play;
mod reader;
#[cfg(test)]
mod tests;

use super::console::ConsoleProgram;
use super::{Deliverables, Game, Judgement, Trial};
use crate::dice::SeededDice;
use crate::error::Result;
use crate::games::parse_rules;
use crate::program::{Program, Start};
use crate::reference::Console;
use crate::reference::grid::Cell;
use crate::reference::room_maze::{self as reference, Rules, text};
use crate::toml_file::Mistake;
use play::learning::learn;
use play::survey::survey;
use play::table::Stage;

const CRITERIA: [&str; 14] = [
    "start",
    "wall-list",
    "random-walls",
    "moves",
    "walls",
    "wall-notice",
    "edges",
    "cheese",
    "quit",
    "notation",
    "cat-start",
    "cat-moves",
    "cat-catch",
    "class-tests",
];

pub fn configure(rules: toml::Table) -> Result<Box<dyn Game>, Mistake> {
    Ok(Box::new(RoomMaze { rules: parse_rules::<Rules>(rules)?.check()? }))
}

struct RoomMaze {
    rules: Rules,
}

impl Game for RoomMaze {
    fn criteria(&self) -> Vec<String> {
        CRITERIA.map(str::to_owned).to_vec()
    }

    fn reference(&self) -> Box<dyn Program + '_> {
        Box::new(ConsoleProgram(|start: &Start| -> Result<Box<dyn Console>> {
            Ok(Box::new(reference::Game::new(self.rules, SeededDice::new(start.seed))))
        }))
    }

    fn recognises(&self, program: &dyn Program, seed: u64) -> Result<bool> {
        Ok(learn(&Stage::new(program, seed), self.rules)?.is_a_game())
    }

    fn judge(&self, program: &dyn Program, trial: &Trial) -> Result<Judgement> {
        let stage = Stage::new(program, trial.seed);
        let lesson = learn(&stage, self.rules)?;
        match checks::without_a_game(&lesson, &CRITERIA[..CRITERIA.len() - 1]) {
            Some(findings) => Ok(Judgement { findings, ..Judgement::default() }),
            None => Ok(checks::judge(&survey(&stage, lesson, self.rules, trial.scenarios)?)),
        }
    }

    fn classes_tested(&self) -> Vec<&'static str> {
        classes::names()
    }

    fn judge_deliverables(&self, deliverables: &dyn Deliverables, trial: &Trial) -> Result<Judgement> {
        let finding = classes::judge(deliverables, self.rules, trial.seed)?;
        Ok(Judgement { findings: vec![finding], ..Judgement::default() })
    }

    fn facts(&self) -> toml::Table {
        let size = self.rules.size;
        let row = |row| (0..size).map(|column| text::room(Cell::new(row, column))).collect::<Vec<_>>();
        let grid: Vec<String> = (0..size).map(|index| row(index).join("  ")).collect();
        let mut game = reference::Game::new(self.rules, SeededDice::new(0));
        let sample = format!("{}d\n{}", game.open().text, game.answer("d").text.trim_end());
        let cheese = text::room(Cell::new(size - 1, size - 1));
        let facts = [("cheese", cheese), ("grid", grid.join("\n")), ("sample", sample)];
        facts.into_iter().map(|(name, fact)| (name.to_owned(), fact.into())).collect()
    }
}
