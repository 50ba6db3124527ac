//! Tells a slip in the wording from a wrong answer, so that the slip can cost once.
//!
//! Fixed text is learnt from the transcripts: it is what does not depend on the input. Everything
//! else is an answer, and there only a label that is one letter off is a slip.

use super::case::Script;
use super::compare::{Comparison, Difference, OutputLine, Position};
use super::fixed_text::{self, RunLines, asks, is_prompt, open_prompts};
use crate::engine::readers::tokens::CURRENCIES;
use crate::games::Scenario;
use crate::model::program::Turn;
use crate::model::transcript::Transcript;
use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

/// Shorter words that are one letter apart are often different answers: `Jun`, `Jul`.
const SHORTEST_MISSPELT_WORD: usize = 4;

/// What the reference says in all the scenarios. Lines are held without white space.
#[derive(Clone, Default)]
pub struct KnownText {
    /// Prompts with no line break after them, as printed.
    open_prompts: Vec<String>,
    /// Prompts, menus, the opening and the farewell.
    fixed: BTreeSet<String>,
    lines: BTreeSet<String>,
    /// How many different lines there are of each shape.
    shapes: BTreeMap<String, usize>,
    words: BTreeSet<String>,
    /// Words that come whatever the input.
    labels: BTreeSet<String>,
}

/// A line that is worded wrongly, is missing, or is one too many.
#[derive(Clone, Copy, Debug)]
pub struct Slip {
    pub expected: Option<usize>,
    pub actual: Option<usize>,
}

/// The two outputs of one scenario.
#[derive(Clone, Copy)]
pub struct Outputs<'a> {
    pub scenario: &'a Scenario,
    pub comparison: &'a Comparison,
    pub reference: &'a Transcript,
    pub expected: &'a [OutputLine],
    pub actual: &'a [OutputLine],
}

/// Where each line of the actual output last comes in each turn.
type LastPlaces = BTreeMap<(usize, String), usize>;

impl KnownText {
    pub fn learn(scripts: &[Script]) -> Self {
        let recorded = || scripts.iter().map(|script| (script, script.expected));
        let open_prompts: BTreeSet<String> =
            recorded().flat_map(|(_, expected)| open_prompts(expected)).collect();
        let mut wording = Self { open_prompts: open_prompts.into_iter().collect(), ..Self::default() };
        let readings: Vec<RunLines> = recorded()
            .map(|(script, expected)| (expected, wording.lines_of(script.comparison, expected)))
            .collect();
        let all = || readings.iter().flat_map(|(_, lines)| lines);
        wording.lines = all().map(OutputLine::key).collect();
        wording.words = all().flat_map(|line| words(&line.counted)).collect();
        let mut labels = labels(&readings);
        for (word, runs) in words_in_files(&readings) {
            labels.extend((runs > 1).then(|| word.clone()));
            wording.words.insert(word);
        }
        for line in &wording.lines {
            *wording.shapes.entry(shape(line)).or_default() += 1;
        }
        Self { fixed: fixed_text::of(&readings), labels, ..wording }
    }

    pub fn lines_of(&self, comparison: &Comparison, transcript: &Transcript) -> Vec<OutputLine> {
        comparison.lines(transcript.turns().map(Turn::readable), &self.open_prompts)
    }

    /// What a line is about, whatever data it holds.
    pub fn subject(&self, line: &OutputLine) -> Vec<String> {
        words(&line.counted).filter(|word| self.labels.contains(word)).collect()
    }

    pub fn is_fixed(&self, line: &OutputLine) -> bool {
        self.fixed.contains(&line.key())
    }

    /// Whether the reference prints this line, numbers aside.
    pub fn is_said(&self, line: &OutputLine) -> bool {
        self.shapes.contains_key(&shape(&line.key()))
    }

    /// The first difference that is more than wording, and the slips before it.
    pub fn look_past(&self, outputs: Outputs) -> (Option<Difference>, Vec<Slip>) {
        let Outputs { comparison, expected, actual, .. } = outputs;
        let mut slips = Vec::new();
        let mut difference = comparison.difference(expected, actual, Position::default());
        let places = actual.iter().enumerate().map(|(place, line)| ((line.turn, line.key()), place));
        let last_places: LastPlaces = if difference.is_some() { places.collect() } else { LastPlaces::new() };
        while let Some(Difference { since, .. }) = difference {
            let tried = self.readings(outputs, since, &last_places).into_iter();
            let followed = tried.map(|(slip, next)| (slip, comparison.difference(expected, actual, next)));
            let reach =
                |(_, next): &(Slip, Option<Difference>)| (next.is_none(), next.map(|next| next.since));
            let Some((slip, next)) = followed.max_by_key(reach) else { break };
            slips.push(slip);
            difference = next;
        }
        (difference, slips)
    }

    /// The slips that could explain a difference in these lines, each with where to go on from.
    fn readings(&self, outputs: Outputs, at: Position, last_places: &LastPlaces) -> Vec<(Slip, Position)> {
        let (wanted, found) = (outputs.expected.get(at.expected), outputs.actual.get(at.actual));
        let mut readings = Vec::new();
        let mut add = |expected: usize, actual: usize| {
            let slip = Slip {
                expected: (expected > 0).then_some(at.expected),
                actual: (actual > 0).then_some(at.actual),
            };
            readings.push((slip, Position { expected: at.expected + expected, actual: at.actual + actual }));
        };
        if found.is_some_and(|found| self.is_own_phrase(found) && self.is_extra_talk(outputs, at.actual)) {
            add(0, 1);
        }
        let Some(wanted) = wanted else { return readings };
        let is_still_to_come = |found: &OutputLine| {
            last_places.get(&(found.turn, wanted.key())).is_some_and(|&place| place > at.actual)
        };
        let is_fixed = self.is_fixed(wanted) && !found.is_some_and(is_still_to_come);
        if is_fixed {
            add(1, 0);
        }
        let Some(found) = found else { return readings };
        let is_reworded = is_fixed && self.is_own_phrase(found);
        // A prompt that waits for nothing, or was not flushed, has the next line behind it.
        let next = outputs.expected.get(at.expected + 1).map(OutputLine::key);
        let lead = next.and_then(|next| Some(found.key().strip_suffix(&next)?.to_owned()));
        if is_reworded
            && lead.is_some_and(|lead| !lead.ends_with(|end: char| end.is_alphanumeric() || end == '-'))
        {
            add(2, 1);
        }
        let is_in_place = found.turn == wanted.turn || (wanted.ends_turn && found.turn > wanted.turn);
        if (is_reworded && is_in_place)
            || self.is_misspelt(outputs.scenario, outputs.comparison, wanted, found)
        {
            add(1, 1);
        }
        readings
    }

    /// Whether the line is not one of the reference's, nor one of its answers with another number.
    fn is_own_phrase(&self, line: &OutputLine) -> bool {
        let key = line.key();
        let may_have_other_numbers = line.turn == 0 || asks(&line.text);
        !self.lines.contains(&key)
            && self.shapes.get(&shape(&key)).is_none_or(|&lines| lines == 1 && may_have_other_numbers)
    }

    /// One more prompt, or one more line in a greeting or a farewell that holds no answer.
    fn is_extra_talk(&self, outputs: Outputs, place: usize) -> bool {
        let (found, run) = (&outputs.actual[place], &outputs.reference.run);
        let follows_prompt =
            outputs.actual[..place].last().is_some_and(|line| line.turn == found.turn && self.is_fixed(line));
        let is_waited_on =
            found.ends_turn && run.turns.get(found.turn).is_some_and(|turn| turn.end.is_none());
        let is_prompt = is_waited_on && (asks(&found.text) || (follows_prompt && found.is_open));
        let is_farewell = found.turn == run.lines.len() && run.last().end.is_some() && !found.has_digit();
        let mut same_turn = outputs.expected.iter().filter(|line| line.turn == found.turn);
        let is_greeting = found.turn == 0 && run.turns[0].end.is_none();
        is_prompt
            || ((is_greeting || (is_farewell && found.turn > 0)) && same_turn.all(|line| self.is_fixed(line)))
    }

    /// The same answer with other punctuation, with a currency sign on one side only, or with a label in
    /// another case or one letter off.
    pub fn is_misspelt(
        &self,
        scenario: &Scenario,
        comparison: &Comparison,
        wanted: &OutputLine,
        found: &OutputLine,
    ) -> bool {
        static TOKEN: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\p{Alphabetic}+|[0-9]+(?:\.[0-9]+)?|[^\s.,:;!?]").unwrap());
        let tokens = |line| TOKEN.find_iter(line).map(|token| token.as_str()).collect::<Vec<_>>();
        let (mut wanted, mut found) = (tokens(&wanted.counted), tokens(&found.counted));
        if wanted.len() != found.len() {
            let longer = if wanted.len() > found.len() { &mut wanted } else { &mut found };
            longer.retain(|token| !token.starts_with(CURRENCIES));
        }
        let is_label = |word: &str| self.labels.contains(&word.to_lowercase()) && !is_given(scenario, word);
        let is_typo = |right: &str, wrong: &str| {
            let (right, wrong) = (right.to_lowercase(), wrong.to_lowercase());
            right == wrong
                || (right.chars().count() >= SHORTEST_MISSPELT_WORD
                    && wrong.len() <= right.len() + char::MAX.len_utf8()
                    && strsim::osa_distance(&right, &wrong) == 1
                    && !self.words.contains(&wrong))
        };
        let fits = |(right, wrong): (&&str, &&str)| {
            comparison.is_same(right, wrong) || (is_label(right) && is_typo(right, wrong))
        };
        wanted.len() == found.len()
            && wanted.iter().zip(&found).all(fits)
            && wanted.iter().any(|word| is_label(word))
    }
}

/// The words of prompts, and those that come after different inputs or in every run.
fn labels(readings: &[RunLines]) -> BTreeSet<String> {
    #[derive(Default)]
    struct Seen<'a> {
        runs: BTreeSet<usize>,
        inputs: BTreeSet<&'a [String]>,
        is_in_prompt: bool,
    }
    let mut all: BTreeMap<String, Seen> = BTreeMap::new();
    for (index, (transcript, lines)) in readings.iter().enumerate() {
        let run = &transcript.run;
        for line in lines {
            let typed = line.turn.checked_sub(1).and_then(|typed| run.lines.get(typed..=typed));
            for word in words(&line.counted) {
                let seen = all.entry(word).or_default();
                seen.runs.insert(index);
                seen.inputs.insert(typed.unwrap_or(&run.start.arguments));
                seen.is_in_prompt |= is_prompt(transcript, line);
            }
        }
    }
    all.retain(|_, seen| {
        seen.is_in_prompt || seen.inputs.len() > 1 || seen.runs.len() >= readings.len().max(2)
    });
    all.into_keys().collect()
}

/// The words of the output files, each with the number of runs that write it.
fn words_in_files(readings: &[RunLines]) -> BTreeMap<String, usize> {
    let mut runs = BTreeMap::new();
    for (transcript, _) in readings {
        let texts = transcript.run.files_written.values().filter_map(|content| str::from_utf8(content).ok());
        for word in texts.flat_map(words).collect::<BTreeSet<_>>() {
            *runs.entry(word).or_default() += 1;
        }
    }
    runs
}

/// Whether the word is part of the scenario's data.
fn is_given(scenario: &Scenario, word: &str) -> bool {
    let files = scenario.files.values().map(|content| String::from_utf8_lossy(content));
    let mut data = scenario.input.iter().chain(&scenario.arguments).map(Into::into).chain(files);
    let word = word.to_lowercase();
    data.any(|text| words(&text).any(|given| given == word))
}

/// A line with its numbers masked.
fn shape(key: &str) -> String {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"-?[0-9]+(?:\.[0-9]+)?").unwrap());
    NUMBER.replace_all(key, "0").into_owned()
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}
