//! Tells the dialogue which prompts ask for a move, in a game of which only a few moves are known.

use crate::common::dice::game_seed;
use crate::common::error::Result;
use crate::common::text;
use crate::engine::dialogue::Observer;
use crate::engine::prompt::{Asks, Prompt};
use crate::engine::readers::numbers::shape;
use crate::model::program::{Phase, Play, Program, Run, Start};
use std::collections::{BTreeMap, BTreeSet};

/// Under one seed all the moves may happen to get the same reply.
const SEEDS_TRIED: u64 = 8;

pub struct MoveObserver<'a> {
    pub program: &'a dyn Program,
    /// With none, every prompt asks for a move.
    pub lines: &'a [String],
    pub is_opening: bool,
}

impl MoveObserver<'_> {
    /// Whether the moves get different replies at the prompt where the run waits, under this seed.
    /// `None` if more tries would prove nothing, or cost too much.
    fn differ(
        &self,
        run: &Run,
        seed: u64,
        moves: &[&String],
        seems_a_question: bool,
    ) -> Result<Option<bool>> {
        let prompt = Prompt::of(run).id;
        let start = Start { seed, ..run.start.clone() };
        let (mut replies, mut comes_back) = (BTreeMap::new(), BTreeSet::new());
        for line in moves {
            let mut play = Play::after(self.program, start.clone(), &run.lines)?;
            if seed == run.start.seed && play.run().turns != run.turns {
                return Ok(None);
            }
            if !play.is_waiting() || Prompt::of(play.run()).id != prompt {
                break;
            }
            let turn = play.send(line)?;
            if turn.has_hung() {
                return Ok(None);
            }
            if turn.phase() != Phase::Failed {
                replies.insert(*line, gist(&turn.text, self.lines));
            }
            if play.is_waiting() {
                comes_back.insert(Prompt::of(play.run()).id == prompt);
            }
        }
        if BTreeSet::from_iter(replies.values()).len() < 2 {
            return Ok(Some(false));
        }
        // A menu takes one line and asks again after another. A pause may leave part of a line for the next move.
        if seems_a_question || (self.is_opening && comes_back.len() > 1) {
            let later = [&run.lines[..], &[moves[0].clone()]].concat();
            return self.come_again(&start, &later, &replies).map(Some);
        }
        Ok(Some(true))
    }

    /// Whether each move gets the same reply after these lines.
    fn come_again(
        &self,
        start: &Start,
        lines: &[String],
        replies: &BTreeMap<&String, Vec<char>>,
    ) -> Result<bool> {
        for (line, reply) in replies {
            let mut play = Play::after(self.program, start.clone(), lines)?;
            if !play.is_waiting() || gist(&play.send(line)?.text, self.lines) != *reply {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl Observer for MoveObserver<'_> {
    fn keys(&self, _text: &str) -> Vec<String> {
        self.lines.to_vec()
    }

    fn shows_game(&self, _text: &str) -> bool {
        true
    }

    /// The prompt need not come back, since programs often word the first one differently.
    fn takes_moves(&self, run: &Run) -> Result<bool> {
        if self.lines.is_empty() {
            return Ok(true);
        }
        let prompt = Prompt::of(run);
        let offered = prompt.offered();
        let is_offered = |line: &&String| offered.iter().any(|answer| answer.eq_ignore_ascii_case(line));
        let mut moves: Vec<&String> = self.lines.iter().collect();
        let offers_them = moves.iter().all(is_offered);
        moves.retain(|line| offers_them || !is_offered(line));
        let seems_a_question = !offers_them && prompt.asks() != Asks::Unknown;
        let others = if self.program.may_use_chance() { SEEDS_TRIED - 1 } else { 0 };
        for seed in
            [run.start.seed].into_iter().chain((0..others).map(|index| game_seed(run.start.seed, index)))
        {
            match self.differ(run, seed, &moves, seems_a_question)? {
                Some(false) => {}
                found => return Ok(found.is_some()),
            }
        }
        Ok(false)
    }
}

/// A reply without its numbers, an echo of the move, or the length of a rule drawn under that.
/// All the moves are taken out, since a prompt that lists them would otherwise differ by the one typed.
fn gist(reply: &str, moves: &[String]) -> Vec<char> {
    let plain = text::plain(reply).to_lowercase();
    let without_moves = moves.iter().fold(plain, |rest, line| rest.replace(&line.to_lowercase(), ""));
    let mut letters: Vec<char> = shape(&without_moves, "").chars().collect();
    letters.dedup_by(|one, other| one == other && "-=*_~#".contains(*one));
    letters
}
