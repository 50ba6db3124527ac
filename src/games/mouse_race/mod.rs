//! Judges Mouse Race, with or without the follow-up's cat, undo and top ten.
//!
//! The `player` plays and reads each turn into a `frame`; `evidence` says what each move was;
//! the `checks` turn that into findings. `docs/mouse-race.md` gives the reasons.

mod checks;
mod dialect;
mod evidence;
mod facts;
mod fixed_lines;
mod follow_up;
mod frame;
mod keys;
mod player;
mod questions;
mod score;
#[cfg(test)]
mod tests;
mod tour;

use super::console::ConsoleProgram;
use super::{Game, Judgement, Trial};
use crate::dice::SeededDice;
use crate::error::Result;
use crate::finding::{Legend, Role};
use crate::games::parse_rules;
use crate::program::{Program, Start};
use crate::reference::Console;
use crate::reference::mouse_race::{Race, RaceConsole};
use crate::toml_file::Mistake;
use dialect::Dialect;
use evidence::Evidence;
use fixed_lines::FixedLines;
use player::Player;

struct MouseRace {
    race: Race,
    lines: FixedLines,
}

pub fn configure(rules: toml::Table) -> Result<Box<dyn Game>, Mistake> {
    Ok(Box::new(MouseRace::new(Race::new(parse_rules(rules)?)?)))
}

impl MouseRace {
    fn new(race: Race) -> Self {
        Self { lines: FixedLines::new(&race.rules), race }
    }

    fn console(&self, start: &Start) -> RaceConsole<SeededDice> {
        let saved = start.files.get(RaceConsole::<SeededDice>::SCORES_FILE);
        let saved = String::from_utf8_lossy(saved.map_or(&[], Vec::as_slice));
        RaceConsole::new(self.race.clone(), SeededDice::new(start.seed), &saved)
    }
}

impl Game for MouseRace {
    fn criteria(&self) -> Vec<String> {
        checks::CRITERIA.map(str::to_owned).into()
    }

    fn reference(&self) -> Box<dyn Program + '_> {
        Box::new(ConsoleProgram(|start: &Start| Ok(Box::new(self.console(start)) as Box<dyn Console>)))
    }

    fn recognises(&self, program: &dyn Program, seed: u64) -> Result<bool> {
        let dialect = Dialect::learn(&self.race, program, seed)?;
        Ok(dialect.draws_a_maze && (dialect.cat.is_some() || !self.race.rules.cat))
    }

    fn judge(&self, program: &dyn Program, trial: &Trial) -> Result<Judgement> {
        let mut player = Player::new(self, program, trial.seed)?;
        if player.can_play()? {
            tour::play(&mut player)?;
            follow_up::play(&mut player)?;
            for scenario in trial.scenarios {
                player.play_scenario(scenario)?;
            }
            for shortcut in checks::shortcuts(Evidence::new(&player)) {
                player.play_keys(shortcut.start, &shortcut.keys)?;
            }
        }
        Ok(checks::judge(&Evidence::new(&player)))
    }

    fn legend(&self) -> Legend {
        let glyphs = &self.race.rules.glyphs;
        Legend::from([
            (glyphs.wall, Role::Wall),
            (glyphs.floor, Role::Floor),
            (glyphs.mouse, Role::Player),
            (glyphs.cheese, Role::Goal),
            (glyphs.cat, Role::Hunter),
        ])
    }

    fn facts(&self) -> toml::Table {
        facts::of(self)
    }
}
