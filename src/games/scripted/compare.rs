//! What counts as the same output.
//!
//! A run's output is compared as one stream, so it does not matter in which turn a line came: a
//! prompt may be late, and a program may answer as it reads or after it has read everything.

use super::settings::{By, Settings};
use super::witness::{LinePlace, as_compared};
use crate::common::toml_file::{self, Mistake};
use crate::engine::dialogue::pauses;
use regex::Regex;
use std::collections::{BTreeMap, VecDeque};
use std::slice::from_ref;
use std::sync::LazyLock;
use unicode_normalization::UnicodeNormalization;

#[derive(Clone)]
pub struct Comparison {
    pub settings: Settings,
    ignored: Vec<Regex>,
    pub only: Vec<Regex>,
    answers: Vec<Regex>,
    fixed_text: Vec<Regex>,
}

/// A line of output that counts.
#[derive(Clone, Debug)]
pub struct OutputLine {
    /// As printed.
    pub text: String,
    /// What is compared of it.
    pub counted: String,
    pub turn: usize,
    /// Among the lines of its turn.
    pub row: usize,
    /// Nothing follows it in its turn.
    pub ends_turn: bool,
    /// Nor does a line break.
    pub is_open: bool,
}

impl OutputLine {
    pub fn spot(&self) -> LinePlace {
        LinePlace { turn: self.turn, row: self.row }
    }

    /// The same for lines that differ only in white space.
    pub fn key(&self) -> String {
        self.counted.split_whitespace().collect()
    }

    pub fn has_digit(&self) -> bool {
        self.counted.contains(|letter: char| letter.is_ascii_digit())
    }
}

/// A line of the expected output and one of the actual, by index. Either may be past the end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub expected: usize,
    pub actual: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Difference {
    pub at: Position,
    /// The last two lines that began together.
    pub since: Position,
}

/// One character, or one number.
#[derive(Clone, Copy)]
struct Unit<'a> {
    text: &'a str,
    line: usize,
    gap: Spacing,
}

/// The white space before a unit.
#[derive(Clone, Copy, PartialEq)]
enum Spacing {
    None,
    Space,
    Line,
    Turn,
}

impl Comparison {
    pub fn new(settings: toml::Table) -> Result<Self, Mistake> {
        let settings: Settings = toml_file::typed(settings)?;
        for (key, value) in
            [("tolerance", settings.tolerance), ("relative_tolerance", settings.relative_tolerance)]
        {
            if value.is_some_and(|tolerance| !(0.0..f64::INFINITY).contains(&tolerance)) {
                return Err(Mistake::new(key, "a tolerance is a number, 0 or more"));
            }
        }
        if settings.by == By::Meaning && !settings.only.is_empty() {
            let why =
                "by meaning, the answers are found without a pattern; remove `only`, or compare by text";
            return Err(Mistake::new("only", why));
        }
        let compile = |key: &str, patterns: &[String]| {
            let each = |(index, pattern): (usize, &String)| {
                settings.regex(pattern).map_err(|why| Mistake::new(&format!("{key}.{index}"), why))
            };
            patterns.iter().enumerate().map(each).collect::<Result<Vec<_>, _>>()
        };
        Ok(Self {
            ignored: compile("ignore_lines", &settings.ignore_lines)?,
            only: compile("only", &settings.only)?,
            answers: compile("answers", &settings.answers)?,
            fixed_text: compile("fixed_text", &settings.fixed_text)?,
            settings,
        })
    }

    pub fn is_by_meaning(&self) -> bool {
        self.settings.by == By::Meaning
    }

    /// Whether the spec calls this line of the solution an answer, if it says either way.
    pub fn calls_an_answer(&self, line: &str) -> Option<bool> {
        let matches = |patterns: &[Regex]| patterns.iter().any(|pattern| pattern.is_match(line.trim()));
        (matches(&self.answers) || matches(&self.fixed_text)).then(|| matches(&self.answers))
    }

    /// How far a number may be from this one, if the spec has a tolerance.
    pub fn leeway(&self, expected: f64) -> Option<f64> {
        let relative = self.settings.relative_tolerance.map(|share| share * expected.abs());
        self.settings.tolerance.into_iter().chain(relative).reduce(f64::max)
    }

    /// Under `any_order`, the actual lines in the places of the expected ones that they match.
    pub fn reordered(&self, expected: &[OutputLine], actual: Vec<OutputLine>) -> Vec<OutputLine> {
        /// Lines that differ within a tolerance are sought one by one.
        const MOST_LINES_SOUGHT: usize = 300;
        if !self.settings.any_order || self.difference(expected, &actual, Position::default()).is_none() {
            return actual;
        }
        let mut by_key: BTreeMap<String, VecDeque<usize>> = BTreeMap::new();
        for (index, line) in actual.iter().enumerate() {
            by_key.entry(line.key()).or_default().push_back(index);
        }
        let mut unused: Vec<Option<OutputLine>> = actual.into_iter().map(Some).collect();
        let mut placed: Vec<Option<OutputLine>> =
            expected.iter().map(|line| unused[by_key.get_mut(&line.key())?.pop_front()?].take()).collect();
        let mut unused: Vec<OutputLine> = unused.into_iter().flatten().collect();
        for (wanted, place) in expected.iter().zip(&mut placed).filter(|(_, place)| place.is_none()) {
            let is_same =
                |found| self.difference(from_ref(wanted), from_ref(found), Position::default()).is_none();
            let found = unused.iter().take(MOST_LINES_SOUGHT).position(is_same);
            *place = found.map(|index| unused.remove(index));
        }
        let mut unused = unused.into_iter();
        let ordered: Vec<OutputLine> =
            placed.into_iter().filter_map(|line| line.or_else(|| unused.next())).collect();
        ordered.into_iter().chain(unused).collect()
    }

    /// A file counts as a whole: `only` picks from what is printed.
    pub fn for_files(&self) -> Self {
        Self { only: Vec::new(), ..self.clone() }
    }

    /// The lines that count in these turns. One of the `prompts` is a line of its own even where it
    /// came late, with the answer behind it.
    pub fn lines<'a>(&self, turns: impl Iterator<Item = &'a str>, prompts: &[String]) -> Vec<OutputLine> {
        let mut printed: Vec<(LinePlace, String)> = Vec::new();
        let mut is_line_open = false;
        let mut ends_open = Vec::new();
        for (turn, output) in turns.enumerate() {
            let output = as_compared(output);
            let mut lines = output.lines().enumerate().peekable();
            // The line break that only ends a prompt's line is no blank line.
            lines.next_if(|(_, first)| is_line_open && first.trim().is_empty());
            for (row, line) in
                lines.filter(|(_, line)| !(self.settings.ignore_whitespace && line.trim().is_empty()))
            {
                let parts = split_off(prompts, line).into_iter();
                printed.extend(parts.map(|part| (LinePlace { turn, row }, part.to_owned())));
            }
            if !output.is_empty() {
                is_line_open = !output.ends_with('\n');
            }
            ends_open.push(is_line_open);
        }
        remove_closing_pause(&mut printed);
        let mut lines: Vec<OutputLine> = Vec::new();
        for (LinePlace { turn, row }, text) in printed {
            let Some(counted) = self.counted(&text) else { continue };
            if let Some(previous) = lines.last_mut() {
                previous.ends_turn = previous.turn != turn;
                previous.is_open &= previous.ends_turn;
            }
            lines.push(OutputLine {
                text: text.trim_end().to_owned(),
                counted,
                turn,
                row,
                ends_turn: true,
                is_open: ends_open[turn],
            });
        }
        lines
    }

    fn counted(&self, line: &str) -> Option<String> {
        let line: String = line.trim_end().nfc().collect();
        let is_match = |pattern: &Regex| pattern.is_match(&line) || pattern.is_match(line.trim_start());
        if self.ignored.iter().any(is_match) {
            return None;
        }
        let line = if self.settings.ignore_whitespace { line.trim_start() } else { &line };
        let counted = if self.only.is_empty() { line.to_owned() } else { self.picked(line)? };
        if self.settings.ignore_whitespace && counted.is_empty() {
            return None;
        }
        Some(if self.settings.ignore_case { counted.to_lowercase() } else { counted })
    }

    /// Each match of `only`, or its groups where it has some, behind a mark for its pattern.
    fn picked(&self, line: &str) -> Option<String> {
        let mut found = Vec::new();
        for (mark, pattern) in ('\u{f0000}'..).zip(&self.only) {
            for captures in pattern.captures_iter(line).filter(|captures| !captures[0].is_empty()) {
                let groups = captures.iter().skip(usize::from(captures.len() > 1)).flatten();
                let parts: Vec<&str> = groups.map(|group| group.as_str()).collect();
                found.push((captures.get_match().start(), format!("{mark}{}", parts.join(" "))));
            }
        }
        found.sort();
        (!found.is_empty()).then(|| found.into_iter().map(|(_, part)| part).collect())
    }

    /// Where the two first differ, starting at `from`.
    pub fn difference(
        &self,
        expected: &[OutputLine],
        actual: &[OutputLine],
        from: Position,
    ) -> Option<Difference> {
        let (mut wanted, mut found) = (self.units(expected, from.expected), self.units(actual, from.actual));
        let (mut since, mut previous) = (from, "");
        loop {
            let (left, right) = (wanted.next(), found.next());
            let at = Position {
                expected: left.map_or(expected.len(), |unit| unit.line),
                actual: right.map_or(actual.len(), |unit| unit.line),
            };
            if [left, right].iter().flatten().all(|unit| matches!(unit.gap, Spacing::Line | Spacing::Turn)) {
                since = at;
            }
            match (left, right) {
                (None, None) => return None,
                (Some(left), Some(right))
                    if self.is_same(left.text, right.text) && !splits(previous, left, right) =>
                {
                    previous = left.text;
                }
                _ => return Some(Difference { at, since }),
            }
        }
    }

    /// Whether two characters, words or numbers are the same.
    pub fn is_same(&self, expected: &str, actual: &str) -> bool {
        let within_tolerance = || {
            let (expected, actual) = (expected.replace(' ', ""), actual.replace(' ', ""));
            let tolerance = self.leeway(expected.parse().ok()?)?;
            // Whole numbers may have more digits than a float holds.
            if let (Ok(expected), Ok(actual)) = (expected.parse::<i128>(), actual.parse::<i128>()) {
                return Some(expected.abs_diff(actual) as f64 <= tolerance);
            }
            let value = |number: &str| number.parse::<f64>().ok().filter(|value| value.is_finite());
            let (expected, actual) = (value(&expected)?, value(&actual)?);
            let rounding = 4.0 * f64::EPSILON * expected.abs().max(actual.abs());
            Some((expected - actual).abs() <= tolerance + rounding)
        };
        expected == actual || within_tolerance() == Some(true)
    }

    fn units<'a>(&self, lines: &'a [OutputLine], from: usize) -> impl Iterator<Item = Unit<'a>> + use<'a> {
        static TEXTUAL: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[0-9]+|.").unwrap());
        static NUMERIC: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?:- *)?(?:[0-9]+(?:\.[0-9]+)?|\B\.[0-9]+)(?:[eE][-+]?[0-9]+)?|.").unwrap()
        });
        let pattern: &Regex = if self.leeway(0.0).is_some() { &NUMERIC } else { &TEXTUAL };
        let is_exact = !self.settings.ignore_whitespace;
        (from..lines.len()).flat_map(move |line| {
            let starts_turn = line == 0 || lines[line - 1].ends_turn;
            let mut gap = if starts_turn { Spacing::Turn } else { Spacing::Line };
            let parts = pattern.find_iter(&lines[line].counted).map(|part| part.as_str());
            parts.chain(is_exact.then_some("\n")).filter_map(move |text| {
                if !is_exact && text.trim().is_empty() {
                    gap = Spacing::Space;
                    return None;
                }
                Some(Unit { text, line, gap: std::mem::replace(&mut gap, Spacing::None) })
            })
        })
    }
}

/// Whether only one side breaks the line inside a word or a row of one symbol. That is more than
/// white space: it tells a triangle of stars from the same one upside down.
fn splits(previous: &str, left: Unit, right: Unit) -> bool {
    let is_word = |text: &str| text.starts_with(char::is_alphabetic);
    matches!((left.gap, right.gap), (Spacing::Line, Spacing::None) | (Spacing::None, Spacing::Line))
        && (previous == left.text || (is_word(previous) && is_word(left.text)))
}

fn split_off<'a>(prompts: &[String], mut line: &'a str) -> Vec<&'a str> {
    let mut lines = Vec::new();
    loop {
        let starts = prompts.iter().filter(|prompt| line.starts_with(prompt.trim_end()));
        let Some(prompt) = starts.max_by_key(|prompt| prompt.len()) else { break };
        let length = if line.starts_with(prompt) { prompt.len() } else { prompt.trim_end().len() };
        if line[length..].trim().is_empty() {
            break;
        }
        lines.push(&line[..length]);
        line = &line[length..];
    }
    lines.push(line);
    lines
}

fn remove_closing_pause(printed: &mut Vec<(LinePlace, String)>) {
    while let Some((_, line)) = printed.last_mut() {
        let holds_no_answer = |at: &usize| !line[*at..].contains(|letter: char| letter.is_ascii_digit());
        line.truncate(pauses::announced_at(line).filter(holds_no_answer).unwrap_or(line.len()));
        if !line.trim().is_empty() {
            break;
        }
        printed.pop();
    }
}
