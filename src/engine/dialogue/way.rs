//! What a probe finds out about a prompt.

use crate::common::error::Result;
use crate::engine::prompt::Aim;
use crate::model::program::{Play, Program, Start};

/// The answers that lead on from a prompt. One that asks for a move has none.
#[derive(Clone, Debug)]
pub struct Way {
    pub answers: Vec<Answer>,
    pub leads_to: Destination,
}

#[derive(Clone, Debug)]
pub struct Answer {
    /// The id of the prompt that it answers.
    pub prompt: String,
    pub line: String,
    /// The prompt's own words point to it.
    pub is_offered: bool,
    /// What else the prompt offers.
    pub others: Vec<Choice>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Destination {
    /// The prompt with this id, at which different keys were seen to do different things.
    Move(String),
    /// A prompt that shows the game or offers its keys, though no key was seen to work.
    IdleMove(String),
    /// The game, but nothing shows whether it is the same one.
    SameOrNewGame,
    NewGame,
    Exit,
    Failure,
}

impl Destination {
    pub fn in_words(&self) -> &'static str {
        match self {
            Self::Move(_) => "a prompt for a move",
            Self::IdleMove(_) => "a prompt for a move, at which no key seems to work",
            Self::SameOrNewGame => "this game or another",
            Self::NewGame => "another game",
            Self::Exit => "the end of the program",
            Self::Failure => "a crash or a hang",
        }
    }
}

impl Way {
    pub fn at(destination: Destination) -> Self {
        Self { answers: Vec::new(), leads_to: destination }
    }

    /// The id of the prompt for a move that it leads to.
    pub fn move_prompt(&self) -> Option<&str> {
        match &self.leads_to {
            Destination::Move(id) | Destination::IdleMove(id) => Some(id),
            _ => None,
        }
    }
}

/// An answer that a program offers, and the dialogue has not given.
#[derive(Clone, Debug)]
pub struct Choice {
    pub question: String,
    pub answer: String,
    pub(super) aim: Aim,
    pub(super) prompt: String,
    /// A run in which it is asked.
    pub(super) start: Start,
    pub(super) lines: Vec<String>,
}

impl Choice {
    pub fn keeps_running(&self, program: &dyn Program) -> Result<bool> {
        Ok(Play::after(program, self.start.clone(), &self.lines)?.send(&self.answer)?.end.is_none())
    }
}
