//! An instructor's own judge: a Python script that plays the program, on the engine's dialogue, budget,
//! verdicts and witnesses. `docs/own-judge.md` says what the script can do.
//!
//! The script runs as a `Program` like any other. What it prints are `messages`, and it reads the answers.

mod history;
mod messages;
mod observer;
mod statements;

use super::Judgement;
use crate::common::error::{Result, anyhow, bail};
use crate::common::files::Files;
use crate::common::text;
use crate::engine::{self, dialogue::Dialogue};
use crate::model::program::{Program, Start};
use history::History;
use messages::{Declaration, ScriptMessage};
use statements::Statements;

/// The id of the language that a judge is written in.
pub const LANGUAGE: &str = "python";
/// The file among `sources` that starts a judge.
pub const ENTRY: &str = "mazegrade_start.py";
/// What the instructor's script is called among them.
pub const SCRIPT: &str = "judge.py";

/// The script, with the modules that it imports and the file that starts it.
pub fn sources(script: &str) -> Files {
    let files = [
        (ENTRY, include_str!("python/mazegrade_start.py")),
        ("mazegrade.py", include_str!("python/mazegrade.py")),
        ("mazegrade_board.py", include_str!("python/mazegrade_board.py")),
        (SCRIPT, script),
    ];
    files.into_iter().map(|(name, text)| (name.to_owned(), text.into())).collect()
}

/// A script, built and ready to run.
pub struct OwnJudge<'a> {
    pub script: &'a dyn Program,
    /// Its path from the spec's folder.
    pub name: &'a str,
    pub criteria: &'a [String],
}

impl OwnJudge<'_> {
    /// The script's own failure is an `Err`.
    pub fn judge(&self, program: &dyn Program, seed: u64) -> Result<Judgement> {
        engine::judge(program, seed, |dialogue| self.run(dialogue))
    }

    fn run(&self, dialogue: &Dialogue) -> Result<Judgement> {
        let mut history = History::new(dialogue);
        let mut statements = Statements::new(self.criteria);
        let blame = |what: String| anyhow!("the judge {} {}", self.name, text::clip(&what, 400));
        let (mut script, mut turn) = self.script.start(&Start::seeded(dialogue.seed))?;
        loop {
            if let Some(failure) = turn.failure() {
                let own_line = failure.place.as_ref().filter(|place| place.file == SCRIPT);
                let line = own_line.map(|place| format!(":{}", place.line)).unwrap_or_default();
                bail!("the judge {}{line} {}", self.name, failure.what);
            }
            let mut answer = None;
            for line in turn.text.lines() {
                let unusable =
                    |error| blame(format!("gave the grader something that it cannot use ({error})"));
                answer = None;
                match serde_json::from_str(line).map_err(unusable)? {
                    ScriptMessage::Settings(Declaration { moves, crashes_cost, blocking }) => {
                        history.moves = moves;
                        statements.declare(&crashes_cost, &blocking).map_err(blame)?;
                    }
                    ScriptMessage::Print { text } => {
                        tracing::info!("The judge prints: {}", text::safe_line(&text))
                    }
                    ScriptMessage::Rule(statement) => statements.add(statement, &history).map_err(blame)?,
                    ScriptMessage::Request(request) => match history.mistake_in(&request) {
                        Some(mistake) => return Err(blame(mistake)),
                        None => answer = Some(history.serve(request)?),
                    },
                    ScriptMessage::Done {} => return statements.judgement(&history, dialogue),
                }
            }
            let Some(answer) = answer.filter(|_| turn.end.is_none()) else {
                bail!("the judge {} exited, or read its input, before `judge` had returned", self.name);
            };
            turn = script.send(&serde_json::to_string(&answer)?)?;
        }
    }
}
