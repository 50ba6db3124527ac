//! What a program wants when it waits: a move, or an answer that lets it go on.
//!
//! Each new question is tried out in runs of its own, so that a wrong guess costs the program nothing.

use super::MouseRace;
use super::dialect::Dialect;
use super::frame::View;
use crate::engine::readers::numbers::shape;
use crate::error::Result;
use crate::games::board::dismiss;
use crate::program::{End, Play, Program, Run};
use crate::reference::grid::{Cell, Direction, Terrain};
use std::collections::BTreeMap;

const ANSWERS: [&str; 6] = ["y", "1", "", "n", "yes", "start"];

/// A program with more last lines than this varies its prompt.
const MOST_QUESTIONS: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wants {
    Move,
    Answer(&'static str),
    /// The game is over, and any answer leads out.
    Farewell,
}

/// What is known of the lines at which one program waits.
#[derive(Default)]
pub struct Questions(BTreeMap<String, Wants>);

/// A run that waits, and what is needed to try it again.
pub struct Waiting<'a> {
    pub game: &'a MouseRace,
    pub program: &'a dyn Program,
    pub dialect: &'a Dialect,
    pub run: &'a Run,
    /// Of the run's last turn.
    pub view: &'a View,
    pub mouse: Cell,
    pub is_opening: bool,
}

impl Questions {
    /// Whether the view ends with a line that is known to ask for a move.
    pub fn asks_for_a_move(&self, game: &MouseRace, view: &View) -> bool {
        game.lines.prompt.occurs_in(view.last_line()) || self.0.get(&question(view)) == Some(&Wants::Move)
    }

    pub fn wanted(&mut self, waiting: &Waiting) -> Result<Wants> {
        if self.asks_for_a_move(waiting.game, waiting.view) {
            return Ok(Wants::Move);
        }
        let question = question(waiting.view);
        if !self.0.contains_key(&question) && self.0.len() < MOST_QUESTIONS {
            self.0.insert(question.clone(), waiting.find_out()?);
        }
        Ok(self.0.get(&question).copied().unwrap_or(Wants::Move))
    }
}

fn question(view: &View) -> String {
    shape(view.last_line(), "")
}

impl Waiting<'_> {
    fn find_out(&self) -> Result<Wants> {
        let lines = &self.game.lines;
        let says_it_is_over =
            [&lines.game_over, &lines.final_score].iter().any(|line| line.occurs_in(&self.view.words));
        if says_it_is_over && !self.is_opening && self.is_dismissed()? {
            return Ok(Wants::Farewell);
        }
        if self.takes_a_move_after(&[])? {
            return Ok(Wants::Move);
        }
        let mut leads_on = None;
        // A bare Enter is all that a pause may read, and a poor name.
        let is_pause =
            ["press", "hit"].iter().any(|verb| self.view.last_line().to_lowercase().contains(verb));
        for answer in is_pause.then_some("").into_iter().chain(ANSWERS) {
            let Some(view) = self.reply_to(&[answer])? else { continue };
            let is_move = self.game.race.rules.keys.direction(answer).is_some();
            if self.is_opening && is_move && lines.bump.occurs_in(&view.words) {
                return Ok(Wants::Move);
            }
            let is_silent = view.drawing.is_none() && view.words.is_empty();
            if is_pause && is_silent && self.takes_a_move_after(&[answer])? {
                return Ok(Wants::Answer(answer));
            }
            let is_other_question = question(&view) != question(self.view) && !is_silent;
            if !is_other_question || self.mouse_in(&view).is_some_and(|mouse| mouse != self.mouse) {
                continue;
            }
            if view.drawing.is_some() || lines.prompt.occurs_in(&view.words) {
                return Ok(Wants::Answer(answer));
            }
            // Before the game one question may lead to the next, and after a drawing a pause to a prompt.
            if self.dialect.draws_a_maze
                && (self.is_opening || is_pause && self.view.drawing.is_some() && !self.is_dismissed()?)
            {
                leads_on = leads_on.or(Some(Wants::Answer(answer)));
            }
        }
        match leads_on {
            Some(answer) => Ok(answer),
            None if !self.is_opening && self.is_dismissed()? => Ok(Wants::Farewell),
            None => Ok(Wants::Move),
        }
    }

    fn takes_a_move_after(&self, answers: &[&str]) -> Result<bool> {
        for direction in Direction::ALL.into_iter().filter(|&way| self.dialect.maze.allows(self.mouse, way)) {
            let reply = self.reply_to(&[answers, &[self.game.race.rules.keys.of(direction)]].concat())?;
            if reply.is_some_and(|view| self.mouse_in(&view) == Some(self.mouse.step(direction))) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn mouse_in(&self, view: &View) -> Option<Cell> {
        view.find(self.dialect.mouse, Some(self.view))
    }

    fn replay(&self) -> Result<Play<'_>> {
        let mut play = Play::start(self.program, self.run.start.clone())?;
        for line in &self.run.lines {
            play.send(line)?;
        }
        Ok(play)
    }

    /// What the program shows after the last of these lines, if it then waits again.
    fn reply_to(&self, lines: &[&str]) -> Result<Option<View>> {
        let mut play = self.replay()?;
        for line in lines {
            play.send(line)?;
        }
        let turn = play.run().last();
        Ok(turn.end.is_none().then(|| View::read(&turn.text, self.dialect, false)))
    }

    /// Whether polite refusals make it exit without another turn of the game.
    fn is_dismissed(&self) -> Result<bool> {
        let mut play = self.replay()?;
        let goes_on = |text: &str| {
            self.game.lines.prompt.occurs_in(text) || View::read(text, self.dialect, false).drawing.is_some()
        };
        dismiss(&mut play, goes_on)?;
        let answers = play.run().lines.len() - self.run.lines.len().min(play.run().lines.len());
        // A game's own quit key is among the later refusals.
        Ok(answers <= 3 && matches!(play.run().last().end, Some(End::Exited(_))))
    }
}
