//! The room maze, whose walls and cat are random and whose wording is free.

mod checks;
mod classes;
mod criteria;
mod play;
mod reader;
#[cfg(test)]
mod tests;
mod witness;

use super::console::ConsoleProgram;
use super::{Deliverables, Game, Judgement, Trial};
use crate::common::dice::SeededDice;
use crate::common::error::Result;
use crate::common::toml_file::Mistake;
use crate::engine::{self, verdict::Criterion};
use crate::games::parse_rules;
use crate::model::program::{Program, Start};
use crate::reference::Console;
use crate::reference::grid::Cell;
use crate::reference::room_maze::{self as reference, Rules, text};
use play::learning::learn;
use play::survey::survey;

pub fn configure(rules: toml::Table) -> Result<Box<dyn Game>, Mistake> {
    Ok(Box::new(RoomMaze { rules: parse_rules::<Rules>(rules)?.check()? }))
}

struct RoomMaze {
    rules: Rules,
}

impl Game for RoomMaze {
    fn criteria(&self) -> Vec<String> {
        Criterion::ids(&criteria::CRITERIA, &[classes::ID])
    }

    fn reference(&self) -> Box<dyn Program + '_> {
        Box::new(ConsoleProgram(|start: &Start| {
            Ok(reference::Game::new(self.rules, SeededDice::new(start.seed)))
        }))
    }

    fn recognises(&self, program: &dyn Program, seed: u64) -> Result<bool> {
        Ok(engine::glance(program, seed, |dialogue| learn(dialogue, self.rules))?.is_a_game())
    }

    fn judge(&self, program: &dyn Program, trial: &Trial) -> Result<Judgement> {
        engine::judge(program, trial.seed, |dialogue| {
            let lesson = learn(dialogue, self.rules)?;
            let criteria =
                &criteria::CRITERIA[..criteria::CRITERIA.len() - if self.rules.cat { 0 } else { 3 }];
            if let Some(rulings) = checks::without_a_game(&lesson, self.rules) {
                return Ok(rulings.judgement(criteria, dialogue, |fault| fault.loss.clone()));
            }
            let evidence = survey(dialogue, lesson, self.rules, trial.scenarios)?;
            Ok(checks::judge(&evidence)
                .judgement(criteria, dialogue, |fault| witness::shown(&evidence, fault)))
        })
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
