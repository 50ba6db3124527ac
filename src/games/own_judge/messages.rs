//! What a judge and the grader say to each other, a line of JSON at a time. The other end is python/mazegrade.py.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ScriptMessage {
    Settings(Declaration),
    Print { text: String },
    Rule(Statement),
    Request(Request),
    Done {},
}

#[derive(Deserialize)]
pub struct Declaration {
    /// Lines that the game takes as moves.
    pub moves: Vec<String>,
    /// The criterion that a crash or a hang loses.
    pub crashes_cost: String,
    /// The criteria whose loss can keep others from being tried.
    pub blocking: Vec<String>,
}

/// A message that the judge awaits an answer to.
#[derive(Deserialize)]
#[serde(tag = "to", rename_all = "lowercase")]
pub enum Request {
    Start {
        arguments: Vec<String>,
        files: BTreeMap<String, String>,
        force_seed: bool,
    },
    Type {
        game: usize,
        line: String,
    },
    /// Plays a game again up to a reply, with another line in place of the one that brought it.
    Branch {
        at: ReplyId,
        line: String,
    },
}

#[derive(Deserialize)]
pub struct Statement {
    pub verdict: Verdict,
    pub criterion: String,
    /// `None` for one that rests on all the games.
    pub on: Option<ReplyId>,
    pub message: String,
    pub expected: String,
    pub hint: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Pass,
    Lose,
    Doubt,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct ReplyId {
    pub game: usize,
    /// The opening is 0.
    pub step: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Response {
    /// The sample ends here.
    NoGame,
    /// The budget is spent, and the judge must end.
    Stopped,
    #[serde(untagged)]
    Reply { id: ReplyId, text: String, ended: bool, asked: bool },
}
