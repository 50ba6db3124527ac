//! Tells a slip in the wording from a wrong answer, so that the slip can cost once.
//!
//! Fixed text is learnt from the transcripts: it is what does not depend on the input. Everything
//! else is an answer, and there only a label that is one letter off is a slip.

use super::Case;
use super::compare::{Comparison, Difference, Line, Position};
use crate::spec::Scenario;
use crate::text;
use crate::transcript::Transcript;
use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

/// Shorter words that are one letter apart are often different answers: `Jun`, `Jul`.
const SHORTEST_MISSPELT_WORD: usize = 4;

/// What the reference says in all the scenarios. Lines are held without white space.
#[derive(Clone, Default)]
pub struct Wording {
    /// Prompts with no line break after them, as printed.
    pub open_prompts: Vec<String>,
    /// Prompts, the opening and the farewell.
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
    pub expected: &'a [Line],
    pub actual: &'a [Line],
}

/// Where each line of the actual output last comes in each turn.
type LastPlaces = BTreeMap<(usize, String), usize>;

impl Wording {
    pub fn learn(cases: &[Case]) -> Self {
        let recorded = || cases.iter().filter_map(|case| Some((case, case.expected.as_ref()?)));
        let mut wording = Self::default();
        let open_prompts: BTreeSet<String> =
            recorded().flat_map(|(_, expected)| open_prompts(expected)).collect();
        wording.open_prompts = open_prompts.into_iter().collect();
        let mut candidates = Vec::new();
        let mut causes: BTreeMap<String, BTreeSet<Vec<String>>> = BTreeMap::new();
        let mut words_by_run = Vec::new();
        for (case, expected) in recorded() {
            let lines = wording.lines_of(&case.comparison, expected);
            candidates.push(Candidates::of(expected, &lines));
            wording.lines.extend(lines.iter().map(key));
            for line in &lines {
                let typed = line.turn.checked_sub(1).and_then(|index| expected.run.lines.get(index));
                let cause =
                    typed.map_or_else(|| expected.run.start.arguments.clone(), |typed| vec![typed.clone()]);
                for word in words(&line.counted) {
                    causes.entry(word).or_default().insert(cause.clone());
                }
                if is_prompt(expected, line) {
                    wording.labels.extend(words(&line.counted));
                }
            }
            words_by_run.push(lines.iter().flat_map(|line| words(&line.counted)).collect::<BTreeSet<_>>());
        }
        for (word, causes) in causes {
            let is_everywhere = words_by_run.len() > 1 && words_by_run.iter().all(|run| run.contains(&word));
            if causes.len() > 1 || is_everywhere {
                wording.labels.insert(word.clone());
            }
            wording.words.insert(word);
        }
        wording.lines.iter().for_each(|line| *wording.shapes.entry(shape(line)).or_default() += 1);
        wording.fixed = Candidates::fixed(&candidates, &wording.lines);
        wording
    }

    pub fn lines_of(&self, comparison: &Comparison, transcript: &Transcript) -> Vec<Line> {
        comparison.lines(transcript.turns().map(|turn| turn.text.as_str()), &self.open_prompts)
    }

    pub fn is_fixed(&self, line: &Line) -> bool {
        self.fixed.contains(&key(line))
    }

    /// Whether the reference prints this line, numbers aside.
    pub fn is_said(&self, line: &Line) -> bool {
        self.shapes.contains_key(&shape(&key(line)))
    }

    /// The first difference that is more than wording, and the slips before it.
    pub fn look_past(&self, outputs: Outputs) -> (Option<Difference>, Vec<Slip>) {
        let Outputs { comparison, expected, actual, .. } = outputs;
        let mut slips = Vec::new();
        let mut difference = comparison.difference(expected, actual, Position::default());
        let places = actual.iter().enumerate().map(|(place, line)| ((line.turn, key(line)), place));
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
        let is_still_to_come = |found: &Line| {
            last_places.get(&(found.turn, key(wanted))).is_some_and(|&place| place > at.actual)
        };
        let is_fixed = self.is_fixed(wanted) && !found.is_some_and(is_still_to_come);
        if is_fixed {
            add(1, 0);
        }
        let Some(found) = found else { return readings };
        if (is_fixed && found.turn == wanted.turn && self.is_own_phrase(found))
            || self.is_misspelt(outputs, wanted, found)
        {
            add(1, 1);
        } else if is_fixed && wanted.ends_turn && found.turn > wanted.turn && self.is_own_phrase(found) {
            // A prompt that was not flushed comes late, perhaps with the next line behind it.
            match outputs.expected.get(at.expected + 1).map(key) {
                Some(next) if key(found).ends_with(&next) => add(2, 1),
                _ => add(1, 1),
            }
        }
        readings
    }

    /// Whether the line is not one of the reference's, nor one of its answers with another number.
    fn is_own_phrase(&self, line: &Line) -> bool {
        let key = key(line);
        !self.lines.contains(&key) && self.shapes.get(&shape(&key)).is_none_or(|&lines| lines == 1)
    }

    /// One more prompt, or one more line in a greeting or a farewell that holds no answer.
    fn is_extra_talk(&self, outputs: Outputs, place: usize) -> bool {
        let (found, run) = (&outputs.actual[place], &outputs.reference.run);
        let follows_prompt =
            outputs.actual[..place].last().is_some_and(|line| line.turn == found.turn && self.is_fixed(line));
        let is_waited_on =
            found.ends_turn && run.turns.get(found.turn).is_some_and(|turn| turn.end.is_none());
        let is_prompt = is_waited_on && (asks(&found.text) || (follows_prompt && found.is_open));
        let is_farewell = found.turn == run.lines.len() && run.last().end.is_some() && !has_digit(found);
        let mut same_turn = outputs.expected.iter().filter(|line| line.turn == found.turn);
        let is_greeting = found.turn == 0 && run.turns[0].end.is_none();
        is_prompt
            || ((is_greeting || (is_farewell && found.turn > 0)) && same_turn.all(|line| self.is_fixed(line)))
    }

    /// The same answer with other punctuation, or with a label in another case or one letter off.
    fn is_misspelt(&self, outputs: Outputs, wanted: &Line, found: &Line) -> bool {
        static TOKEN: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\p{Alphabetic}+|[0-9]+(?:\.[0-9]+)?|[^\s.,:;!?]").unwrap());
        let tokens = |line| TOKEN.find_iter(line).map(|token| token.as_str()).collect::<Vec<_>>();
        let (wanted, found) = (tokens(&wanted.counted), tokens(&found.counted));
        let is_label =
            |word: &str| self.labels.contains(&word.to_lowercase()) && !is_given(outputs.scenario, word);
        let is_typo = |right: &str, wrong: &str| {
            let (right, wrong) = (right.to_lowercase(), wrong.to_lowercase());
            right == wrong
                || (right.chars().count() >= SHORTEST_MISSPELT_WORD
                    && wrong.len() <= right.len() + char::MAX.len_utf8()
                    && strsim::osa_distance(&right, &wrong) == 1
                    && !self.words.contains(&wrong))
        };
        let fits = |(right, wrong): (&&str, &&str)| {
            outputs.comparison.is_same(right, wrong) || (is_label(right) && is_typo(right, wrong))
        };
        wanted.len() == found.len()
            && wanted.iter().zip(&found).all(fits)
            && wanted.iter().any(|word| is_label(word))
    }
}

/// The lines of one transcript that may be fixed text.
struct Candidates {
    /// `None` if the program never waits, so that all it prints is its answer.
    opening: Option<BTreeSet<String>>,
    prompts: BTreeSet<String>,
    /// The line that ends the program, and the last that it prints.
    farewell: Option<(String, String)>,
}

impl Candidates {
    fn of(transcript: &Transcript, lines: &[Line]) -> Self {
        let run = &transcript.run;
        let has_data = !run.start.files.is_empty() || !run.start.arguments.is_empty();
        let opening = lines.iter().filter(|line| line.turn == 0 && !(has_data && has_digit(line)));
        let last = lines.last().filter(|line| line.turn == run.lines.len() && !has_digit(line));
        Self {
            opening: run.turns[0].end.is_none().then(|| opening.map(key).collect()),
            prompts: lines.iter().filter(|line| is_prompt(transcript, line)).map(key).collect(),
            farewell: run
                .last()
                .end
                .as_ref()
                .and(run.lines.last())
                .map(|typed| (typed.clone(), last.map(key).unwrap_or_default())),
        }
    }

    /// Those that the transcripts agree on.
    fn fixed(all: &[Self], lines: &BTreeSet<String>) -> BTreeSet<String> {
        let openings = all.iter().filter_map(|run| run.opening.clone());
        let mut fixed = openings.reduce(|common, opening| &common & &opening).unwrap_or_default();
        let is_shared = |prompt: &&String| {
            all.iter().filter(|run| run.prompts.contains(*prompt)).count() >= all.len().min(2)
        };
        fixed.extend(all.iter().flat_map(|run| &run.prompts).filter(is_shared).cloned());
        let farewells: Vec<_> = all.iter().filter_map(|run| run.farewell.as_ref()).collect();
        if let [first, _, ..] = farewells.as_slice()
            && farewells.iter().all(|other| other == first)
            // Otherwise it is the only answer that there is.
            && lines.iter().any(|line| !fixed.contains(line) && *line != first.1)
        {
            fixed.insert(first.1.clone());
        }
        fixed
    }
}

fn is_prompt(transcript: &Transcript, line: &Line) -> bool {
    let waits = transcript.run.turns.get(line.turn).is_some_and(|turn| turn.end.is_none());
    waits && line.ends_turn && asks(&line.text)
}

pub fn asks(line: &str) -> bool {
    static ASKING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)[:?>]\s*$|\?\s*[(\[].*[)\]]\s*$|^\s*(?:enter|please|type|input|choose|select)\b")
            .unwrap()
    });
    ASKING.is_match(line)
}

fn open_prompts(transcript: &Transcript) -> Vec<String> {
    let waiting = transcript.run.turns.iter().filter(|turn| turn.end.is_none());
    let tails = waiting.filter_map(|turn| text::plain(&turn.text).rsplit('\n').next().map(str::to_owned));
    tails.filter(|tail| asks(tail)).collect()
}

/// Whether the word is part of the scenario's data.
fn is_given(scenario: &Scenario, word: &str) -> bool {
    let files = scenario.files.values().map(|content| String::from_utf8_lossy(content));
    let mut data = scenario.input.iter().chain(&scenario.arguments).map(Into::into).chain(files);
    let word = word.to_lowercase();
    data.any(|text| words(&text).any(|given| given == word))
}

pub fn has_digit(line: &Line) -> bool {
    line.counted.contains(|letter: char| letter.is_ascii_digit())
}

pub fn key(line: &Line) -> String {
    line.counted.split_whitespace().collect()
}

/// A line with its numbers masked.
fn shape(key: &str) -> String {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"-?[0-9]+(?:\.[0-9]+)?").unwrap());
    NUMBER.replace_all(key, "0").into_owned()
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}
