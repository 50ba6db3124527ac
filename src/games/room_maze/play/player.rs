//! Starts games, and keeps what they show.

use super::evidence::Evidence;
use super::live::LiveGame;
use super::observation::Record;
use crate::common::error::Result;
use crate::engine::dialogue::Dialogue;
use crate::model::program::Start;

pub struct Player<'a> {
    pub dialogue: &'a Dialogue<'a>,
    pub evidence: Evidence,
    /// The starts on which the program got as far as asking for a move.
    pub good_starts: Vec<Start>,
}

impl Player<'_> {
    /// The record is not yet part of the evidence.
    pub fn play(&self, start: Start, play: impl FnOnce(&mut LiveGame) -> Result<()>) -> Result<Record> {
        let Evidence { rules, lesson, model, games, .. } = &self.evidence;
        let mut game = LiveGame::open(self.dialogue, start, *rules, &lesson.dialect, model)?;
        play(&mut game)?;
        game.finish(games.len())
    }

    /// A start that is known to work, another each time.
    pub fn good_start(&mut self) -> Start {
        self.good_starts.rotate_left(1);
        self.good_starts[0].clone()
    }
}
