//! The waits that a program adds to a script whose lines are given: pauses on the way, and a closing.

use crate::common::error::Result;
use crate::common::text;
use crate::engine::lexicon::questions::{ANY_KEY, PRESSING, TYPING};
use crate::engine::prompt::{Aim, Asks, Prompt};
use crate::model::program::{Phase, Play, Program, Run};
use regex::Regex;
use std::sync::LazyLock;
use tracing::info;

/// `cin >> key` passes over empty lines.
pub const KEYS: [&str; 3] = ["", "", "0"];

/// Where a line asks for a key that only lets the program go on.
pub fn announced_at(line: &str) -> Option<usize> {
    static PAUSE: LazyLock<Regex> = LazyLock::new(|| {
        let (pressing, typing) = (PRESSING.join("|"), TYPING.join("|"));
        let key = format!(r"(?:the\W+)?(?:{})\b", ANY_KEY.join("|").replace(' ', r"\W+"));
        // "Ticket type: return" and "Enter any character:" ask for no such key, so typing must have a purpose.
        let request = format!(r"(?:{pressing})\W+{key}|(?:{typing})[^\w:]+{key}\W+to\b");
        Regex::new(&format!(r"(?i)(?:^\W*)?(?:please\W+)?\b(?:{request})")).unwrap()
    });
    PAUSE.find(line).map(|found| found.start())
}

pub fn is_announced(output: &str) -> bool {
    text::plain(output).lines().any(|line| announced_at(line).is_some())
}

/// Whether the prompt at which the run waits has not taken a line yet, as a closing's has not.
pub fn is_new_prompt(run: &Run) -> bool {
    let id = Prompt::of(run).id;
    run.turns[..run.lines.len()].iter().all(|turn| Prompt::ending(&turn.text).id != id)
}

/// What declines the offer of another round, if that is what the run waits at.
pub fn refusal(run: &Run) -> Option<String> {
    let prompt = Prompt::of(run);
    let declines = match prompt.asks() {
        Asks::AnotherGame => prompt.answers(Aim::Quit).into_iter().next(),
        // No quit key was pressed, so a yes confirms nothing: it is the answer that does not go on.
        Asks::YesOrNo => prompt.answers(Aim::GoOn).into_iter().nth(1),
        Asks::Pause | Asks::Unknown => None,
    };
    declines.filter(|_| is_new_prompt(run))
}

/// The keys that get past the prompt at which the run waits, if what is typed there makes no difference.
/// Only where its words announce a pause is more than Enter tried.
pub fn way_past(program: &dyn Program, run: &Run) -> Result<Option<&'static str>> {
    let prompt = Prompt::of(run);
    let reply = |line: &str| -> Result<Option<String>> {
        let mut play = Play::after(program, run.start.clone(), &run.lines)?;
        let turn = play.send(line)?;
        Ok((turn.phase() == Phase::Waiting).then(|| turn.text.clone()))
    };
    let is_pause = prompt.asks() == Asks::Pause;
    let Some(to_enter) = reply("")? else { return Ok(None) };
    let way = if to_enter.trim().is_empty() {
        is_pause.then_some(if reply("0")?.is_some_and(|text| !text.trim().is_empty()) { "0" } else { "" })
    } else {
        let leads_on = Prompt::ending(&to_enter).id != prompt.id;
        (is_pause || (leads_on && reply("7")? == Some(to_enter))).then_some("")
    };
    info!("\"{}\" is {}", prompt.text, if way.is_some() { "a pause" } else { "no pause" });
    Ok(way)
}
