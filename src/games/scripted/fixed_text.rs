//! Finds the lines that do not depend on the input: prompts, menus, the opening and the farewell.

use super::compare::OutputLine;
use crate::common::text;
use crate::model::transcript::Transcript;
use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

/// With its prompt. A single line that always precedes a prompt may well be an answer.
const SHORTEST_MENU: usize = 3;

/// A transcript, and the lines of it that count.
pub type RunLines<'a> = (&'a Transcript, Vec<OutputLine>);

/// The keys of the fixed lines.
pub fn of(readings: &[RunLines]) -> BTreeSet<String> {
    let mut fixed = opening(readings);
    fixed.extend(prompts_and_menus(readings));
    let mut all = readings.iter().flat_map(|(_, lines)| lines).map(OutputLine::key);
    // A last line that is all there is besides prompts is the answer.
    if let Some(last) = farewell(readings).filter(|last| all.any(|key| key != *last && !fixed.contains(&key)))
    {
        fixed.insert(last);
    }
    fixed
}

/// What every run prints before it first waits, but for numbers that may come from its data.
fn opening(readings: &[RunLines]) -> BTreeSet<String> {
    let waiting = readings.iter().filter(|(transcript, _)| transcript.run.turns[0].end.is_none());
    let openings = waiting.map(|(transcript, lines)| {
        let start = &transcript.run.start;
        let has_data = !start.files.is_empty() || !start.arguments.is_empty();
        lines
            .iter()
            .filter(|line| line.turn == 0 && !(has_data && line.has_digit()))
            .map(OutputLine::key)
            .collect()
    });
    openings.reduce(|common: BTreeSet<String>, opening| &common & &opening).unwrap_or_default()
}

/// The prompts that runs share, each with the lines that always lead up to it.
fn prompts_and_menus(readings: &[RunLines]) -> Vec<String> {
    #[derive(Default)]
    struct Seen {
        runs: BTreeSet<usize>,
        /// The turns that it ends, each with its last line first.
        turns: BTreeSet<Vec<String>>,
    }
    let mut prompts: BTreeMap<String, Seen> = BTreeMap::new();
    for (run, (transcript, lines)) in readings.iter().enumerate() {
        for turn in lines.chunk_by(|one, next| one.turn == next.turn) {
            if let Some(prompt) = turn.last().filter(|line| is_prompt(transcript, line)) {
                let seen = prompts.entry(prompt.key()).or_default();
                seen.runs.insert(run);
                seen.turns.insert(turn.iter().rev().map(OutputLine::key).collect());
            }
        }
    }
    let with_menu = |Seen { turns, .. }| {
        let first = turns.first().cloned().unwrap_or_default();
        let is_common = |&index: &usize| turns.iter().all(|turn| turn.get(index) == first.get(index));
        let common = (0..first.len()).take_while(is_common).count();
        first.into_iter().take(if turns.len() > 1 && common >= SHORTEST_MENU { common } else { 1 })
    };
    prompts
        .into_values()
        .filter(|seen| seen.runs.len() >= readings.len().min(2))
        .flat_map(with_menu)
        .collect()
}

/// The last line of every run that ends on a line of input, if they agree on both.
fn farewell(readings: &[RunLines]) -> Option<String> {
    let ended = readings.iter().filter(|(transcript, _)| transcript.run.last().end.is_some());
    let endings = ended.filter_map(|(Transcript { run, .. }, lines)| {
        let last = lines.last().filter(|line| line.turn == run.lines.len() && !line.has_digit());
        Some((run.lines.last()?, last.map(OutputLine::key)))
    });
    match endings.collect::<Vec<_>>().as_slice() {
        [first, others @ ..] if !others.is_empty() && others.iter().all(|other| other == first) => {
            first.1.clone()
        }
        _ => None,
    }
}

pub fn is_prompt(transcript: &Transcript, line: &OutputLine) -> bool {
    let waits = transcript.run.turns.get(line.turn).is_some_and(|turn| turn.end.is_none());
    waits && line.ends_turn && asks(&line.text)
}

pub fn asks(line: &str) -> bool {
    static ASKING: LazyLock<Regex> = LazyLock::new(|| {
        let ends_in_a_question = r"(?:[:?]|^[^<]*>|\?\s*[(\[].*[)\]])\s*$";
        let gives_an_order = r"^\s*(?:enter|please|choose|select|(?:type|input) (?:an?|the|your|in))\b";
        Regex::new(&format!("(?i){ends_in_a_question}|{gives_an_order}")).unwrap()
    });
    ASKING.is_match(line)
}

/// The prompts with no line break after them, as printed.
pub fn open_prompts(transcript: &Transcript) -> Vec<String> {
    let waiting = transcript.run.turns.iter().filter(|turn| turn.end.is_none());
    let tails = waiting.filter_map(|turn| text::plain(&turn.text).rsplit('\n').next().map(str::to_owned));
    tails.filter(|tail| asks(tail)).collect()
}
