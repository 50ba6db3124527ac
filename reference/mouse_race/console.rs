//! Mouse Race at a keyboard.

use super::{Event, Race, State};
use crate::reference::grid::{Cell, Direction, Terrain};
use crate::reference::{Console, Dice, Reply};

pub struct RaceConsole<D> {
    race: Race,
    dice: D,
    state: State,
    /// The state before each move.
    history: Vec<State>,
    scores: Vec<i64>,
    is_over: bool,
}

impl<D: Dice> RaceConsole<D> {
    pub const SCORES_FILE: &str = "scores.txt";

    /// `saved_scores` is the content of [`Self::SCORES_FILE`].
    pub fn new(race: Race, mut dice: D, saved_scores: &str) -> Self {
        let starts = race.cat_starts();
        let cat = race.rules.cat.then(|| starts[dice.below(starts.len())]);
        let state = State { mouse: race.maze.start, cat, score: 0 };
        let scores = saved_scores.split_whitespace().filter_map(|score| score.parse().ok()).collect();
        Self { race, dice, state, history: Vec::new(), scores, is_over: false }
    }

    fn play(&mut self, key: &str) -> Event {
        let Self { race, dice, state, history, .. } = self;
        if race.rules.is_undo(key) {
            let Some(earlier) = history.pop() else { return Event::NothingToUndo };
            *state = earlier;
            return Event::Quiet;
        }
        let Some(direction) = race.rules.keys.direction(key) else { return Event::Quiet };
        let try_a_step = |cat: Cell| race.maze.destination(cat, Direction::ALL[dice.below(4)]);
        history.push(*state);
        let (after, event) = race.advance(*state, direction, try_a_step);
        *state = after;
        event
    }
}

impl<D: Dice> Console for RaceConsole<D> {
    fn open(&mut self) -> Reply {
        Reply { text: self.race.opening_text(self.state, &self.scores), over: false }
    }

    fn answer(&mut self, line: &str) -> Reply {
        let event = self.play(line.trim());
        let mut text = self.race.text(self.state, event);
        self.is_over = matches!(event, Event::Won | Event::Caught);
        if self.is_over {
            self.scores.push(self.state.score);
            text += &self.race.top_ten_text(&self.scores);
        }
        Reply { text, over: self.is_over }
    }

    fn files_written(&self) -> Vec<(String, String)> {
        let scores = self.race.top_ten(&self.scores).iter().map(|score| format!("{score}\n")).collect();
        Vec::from_iter(
            (self.race.rules.top_ten && self.is_over).then(|| (Self::SCORES_FILE.to_owned(), scores)),
        )
    }
}
