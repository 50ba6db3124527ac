//! Finds the key that quits, and tries it at several moments of a game.

use super::evidence::Evidence;
use super::lesson::Lesson;
use super::moves::{Move, Went};
use super::round::Playing;
use super::survey::Surveyor;
use super::table::{Confirmation, State};
use crate::engine::readers::offers::quit_candidates;
use crate::error::Result;
use crate::games::room_maze::reader::Dialect;
use crate::games::room_maze::reader::page::Page;
use crate::reference::grid::{Direction, Terrain};
use crate::reference::room_maze::Passage;

/// What the mouse does before the key is pressed.
const MOMENTS: [&[Passage]; 3] = [&[], &[Passage::Open, Passage::Open], &[Passage::Open, Passage::Wall]];

#[derive(Clone, Debug)]
pub struct Quitting {
    pub key: String,
    pub confirmation: Confirmation,
    /// A round whose last turn is a press that did not end the game.
    pub ignored: Option<usize>,
}

impl Surveyor<'_> {
    /// `None` if no game lasts until a key can be pressed.
    pub fn try_quitting(&mut self) -> Result<Option<Quitting>> {
        let Lesson { probes, dialect: Dialect { keys, notation, .. }, .. } = &self.evidence.lesson;
        let printed =
            probes.iter().flat_map(|probe| probe.texts().take(2)).take(2).collect::<Vec<_>>().join("\n");
        let printed = Page::read(&printed, notation).without_rooms();
        let mut candidates = quit_candidates(&printed, keys, "q");
        // A game that asks after every move whether to go on is quit by saying no.
        candidates.extend(self.asks_after_steps().then(|| keys[Direction::Down as usize].clone()));
        let hangs = self.stage.hangs();
        let mut likeliest: Option<Quitting> = None;
        for key in candidates {
            for confirmation in [Confirmation::Yes, Confirmation::No, Confirmation::SameKey] {
                let Some((ignored, passed)) = self.try_key(&key, confirmation)? else { return Ok(likeliest) };
                let attempt = Quitting { key: key.clone(), confirmation, ignored };
                let Some(round) = ignored.map(|round| &self.evidence.rounds[round]) else {
                    return Ok(Some(attempt));
                };
                // A key that works at some moments is the quit key, and faulty.
                if passed > 1 && !self.evidence.lesson.dialect.keys.contains(&key) {
                    return Ok(Some(attempt));
                }
                let was_asked = round
                    .turns
                    .iter()
                    .rev()
                    .nth(1)
                    .is_some_and(|before| round.run.lines.len() > before.last + 1);
                likeliest.get_or_insert(attempt);
                if !was_asked || round.run.last().end.is_some() {
                    break;
                }
            }
            if self.stage.hangs() > hangs + 1 {
                break;
            }
            // A program that takes each letter of a word for a key would get two presses from one word.
            if self.evidence.lesson.dialect.keys[0].len() == 1
                && key.len() == 1
                && self.ends_on_second_press(&key)?
            {
                break;
            }
        }
        Ok(likeliest)
    }

    fn asks_after_steps(&self) -> bool {
        let Evidence { ledger, rounds, .. } = &self.evidence;
        let took_more_lines = |made: &Move| {
            let turns = &rounds[made.at.round].turns;
            turns[made.at.turn].last > turns[made.at.turn - 1].last + 1
        };
        self.manners.has_questions()
            && ledger.moves.iter().any(|made| made.went == Went::Through && took_more_lines(made))
    }

    /// The first round that the key did not end, and how many it ended before that.
    fn try_key(&mut self, key: &str, confirmation: Confirmation) -> Result<Option<(Option<usize>, usize)>> {
        let keys = self.evidence.ground.keys;
        let mut passed = 0;
        for moment in MOMENTS {
            let mut was_pressed = false;
            let start = self.good_start();
            let round = self.play_round(start, |playing| {
                for &passage in moment {
                    let way = Direction::ALL
                        .into_iter()
                        .find(|&way| playing.maze.passage(playing.room, way) == passage);
                    if let Some(key) = way.and_then(|way| keys.key_for(way)).filter(|_| is_ready(playing)) {
                        playing.press(key)?;
                    }
                }
                was_pressed = if moment.is_empty() { playing.is_on() } else { is_ready(playing) };
                if was_pressed { playing.quit(key, confirmation) } else { Ok(()) }
            })?;
            let has_ended = round.turns.last().is_some_and(|turn| turn.state == State::Ended);
            if was_pressed && !has_ended {
                self.evidence.add(round);
                return Ok(Some((Some(self.evidence.rounds.len() - 1), passed)));
            }
            passed += usize::from(was_pressed);
        }
        Ok((passed > 0).then_some((None, passed)))
    }

    fn ends_on_second_press(&mut self, key: &str) -> Result<bool> {
        let start = self.good_start();
        let round = self.play_round(start, |playing| (0..2).try_for_each(|_| playing.say(key)))?;
        Ok(round.turns.last().is_some_and(|turn| turn.state == State::Ended && !turn.sight.hints_at_cat))
    }
}

/// Whether the program is at the top of a turn, not asking again for the same one.
pub fn is_ready(playing: &Playing) -> bool {
    playing.is_on() && playing.latest().sight.mouse.is_some_and(|room| playing.maze.contains(room))
}
