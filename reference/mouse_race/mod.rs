//! Mouse Race: a mouse, a fixed maze and a cheese, and in the follow-up a cat, undo and a top ten.

mod console;
mod maze;
mod rules;
#[cfg(test)]
mod tests;

pub use console::RaceConsole;
pub use maze::Maze;
pub use rules::{Glyphs, Rules, SCORE};

use super::BadSetting;
use super::grid::{Cell, Direction, Terrain};

/// The game under one set of rules.
#[derive(Clone, Debug)]
pub struct Race {
    pub rules: Rules,
    pub maze: Maze,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct State {
    pub mouse: Cell,
    pub cat: Option<Cell>,
    pub score: i64,
}

/// What a line typed led to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// A step, an undo or an unknown key: nothing that gets a message.
    Quiet,
    Bumped,
    Won,
    Caught,
    NothingToUndo,
}

impl Race {
    pub fn new(rules: Rules) -> Result<Self, BadSetting> {
        let rules = rules.checked()?;
        let maze = Maze::parse(&rules.maze, &rules.glyphs).map_err(|why| BadSetting::new("maze", why))?;
        let race = Self { rules, maze };
        if race.rules.cat && race.cat_starts().is_empty() {
            return Err(BadSetting::new("maze", "the maze has no free cell for the cat to start on"));
        }
        Ok(race)
    }

    /// Every cell that the cat may start on.
    pub fn cat_starts(&self) -> Vec<Cell> {
        self.maze.open_cells().filter(|cell| ![self.maze.start, self.maze.cheese].contains(cell)).collect()
    }

    /// One move. `cat_goes` says where the cat goes from its cell, if it gets a turn.
    pub fn advance(
        &self,
        before: State,
        direction: Direction,
        cat_goes: impl FnOnce(Cell) -> Cell,
    ) -> (State, Event) {
        let mut after = before;
        let bumped = !self.maze.allows(before.mouse, direction);
        if bumped {
            after.score -= self.rules.bump_cost();
        } else {
            after.score -= self.rules.move_cost;
            after.mouse = before.mouse.step(direction);
        }
        if after.cat != Some(after.mouse) {
            if after.mouse == self.maze.cheese {
                after.score += self.rules.cheese_bonus;
                return (after, Event::Won);
            }
            after.cat = before.cat.map(cat_goes);
        }
        if after.cat == Some(after.mouse) {
            after.score -= self.rules.caught_cost;
            return (after, Event::Caught);
        }
        (after, if bumped { Event::Bumped } else { Event::Quiet })
    }

    /// The maze as rows of glyphs.
    pub fn rows(&self, state: State) -> Vec<Vec<char>> {
        let glyphs = &self.rules.glyphs;
        self.maze.map(|cell, is_open| match cell {
            _ if Some(cell) == state.cat => glyphs.cat,
            _ if cell == state.mouse => glyphs.mouse,
            _ if cell == self.maze.cheese => glyphs.cheese,
            _ if is_open => glyphs.floor,
            _ => glyphs.wall,
        })
    }

    /// Everything before the first prompt's answer.
    pub fn opening_text(&self, state: State, best_scores: &[i64]) -> String {
        let messages = &self.rules.messages;
        let stars = "*".repeat(messages.welcome.chars().count() + 8);
        let banner =
            format!("{}\n\n{stars}\n*** {} ***\n{stars}\n", messages.header.trim_end(), messages.welcome);
        banner + &self.top_ten_text(best_scores) + &self.text(state, Event::Quiet)
    }

    /// What is printed after an event has led to `state`.
    pub fn text(&self, state: State, event: Event) -> String {
        let messages = &self.rules.messages;
        let with_score = |message: &str| message.replace(SCORE, &state.score.to_string());
        let maze: String = self.rows(state).into_iter().map(|row| String::from_iter(row) + "\n").collect();
        let goes_on = format!("{maze}{}\n{}", with_score(&messages.score), messages.prompt);
        match event {
            Event::Quiet => goes_on,
            Event::Bumped => format!("{}\n{goes_on}", messages.bump),
            Event::NothingToUndo => format!("{}\n{goes_on}", messages.nothing_to_undo),
            Event::Won => format!("{maze}{}\n{}\n", messages.game_over, with_score(&messages.final_score)),
            Event::Caught => format!("{maze}{}\n{}\n", messages.caught, with_score(&messages.final_score)),
        }
    }

    /// The ten best of these scores, if the rules keep them.
    pub fn top_ten_text(&self, scores: &[i64]) -> String {
        if !self.rules.top_ten {
            return String::new();
        }
        let places = (1..).zip(self.top_ten(scores)).map(|(place, score)| format!("{place:>2}. {score}\n"));
        format!("{}\n{}", self.rules.messages.top_ten, places.collect::<String>())
    }

    fn top_ten(&self, scores: &[i64]) -> Vec<i64> {
        let mut best = scores.to_vec();
        best.sort_by(|a, b| b.cmp(a));
        best.resize(10, self.rules.no_score);
        best
    }
}
