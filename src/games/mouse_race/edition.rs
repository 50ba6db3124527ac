//! Mouse Race under one spec's rules.

use super::fixed_lines::FixedLines;
use crate::common::dice::SeededDice;
use crate::model::program::Start;
use crate::reference::mouse_race::{Race, RaceConsole};

pub struct Edition {
    pub race: Race,
    pub lines: FixedLines,
}

impl Edition {
    pub fn new(race: Race) -> Self {
        Self { lines: FixedLines::new(&race.rules), race }
    }

    pub fn console(&self, start: &Start) -> RaceConsole<SeededDice> {
        let saved = start.files.get(RaceConsole::<SeededDice>::SCORES_FILE);
        let saved = String::from_utf8_lossy(saved.map_or(&[], Vec::as_slice));
        RaceConsole::new(self.race.clone(), SeededDice::new(start.seed), &saved)
    }
}
