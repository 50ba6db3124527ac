//! The numbers in a turn's lines, and what is left of a line without them.

use regex::Regex;
use std::sync::LazyLock;

/// The most words of a label. It is enough to tell "your current score" from "your best score".
const LABEL_WORDS: usize = 3;

/// Stands for the start of a line in a label.
const LINE_START: &str = "^";

static NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[-−]?[0-9]+(?:\.0+\b)?").unwrap());

#[derive(Clone, Debug, PartialEq)]
pub struct Number {
    pub value: i64,
    /// The last words before it, in lower case. A number that opens its line takes the words after it
    /// or, alone on its line, those of the line above.
    pub label: Vec<String>,
}

impl Number {
    /// The ways to name this number: each ending of its label.
    pub fn names(&self) -> impl Iterator<Item = &[String]> {
        (0..self.label.len()).map(|start| &self.label[start..])
    }
}

pub fn numbers<'a>(lines: impl IntoIterator<Item = &'a str>) -> Vec<Number> {
    let mut numbers = Vec::new();
    let mut above = "";
    for line in lines {
        let mut since = 0;
        for found in NUMBER.find_iter(line) {
            let before = &line[since..found.start()];
            // In "1-82" the dash parts two numbers.
            let digits = if since > 0 && before.is_empty() {
                found.as_str().trim_start_matches(['-', '−'])
            } else {
                found.as_str()
            };
            let label = match (since, has_letter(before)) {
                (0, false) if has_letter(line) => label(&line[found.end()..], true),
                (0, false) => label(above, true),
                _ => label(before, since == 0),
            };
            since = found.end();
            if let Ok(value) = digits.split('.').next().unwrap_or(digits).replace('−', "-").parse() {
                numbers.push(Number { value, label });
            }
        }
        above = if since == 0 { line } else { "" };
    }
    numbers
}

fn has_letter(text: &str) -> bool {
    text.chars().any(char::is_alphabetic)
}

fn label(text: &str, starts_line: bool) -> Vec<String> {
    let words = text.rsplit(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty());
    let mut label: Vec<String> =
        words.chain(starts_line.then_some(LINE_START)).take(LABEL_WORDS).map(str::to_lowercase).collect();
    label.reverse();
    label
}

/// The text with 0 for every number.
pub fn without_numbers(text: &str) -> String {
    NUMBER.replace_all(text, "0").into_owned()
}

/// A line without what varies from turn to turn: numbers, white space and an echo of the key typed.
/// A notice is a shape that ordinary steps do not have.
pub fn shape(line: &str, key: &str) -> String {
    let without_numbers = NUMBER.replace_all(line, "0");
    let words = without_numbers.split_inclusive(|letter: char| !letter.is_alphanumeric()).map(|word| {
        let letters = word.trim_end_matches(|letter: char| !letter.is_alphanumeric());
        if letters.eq_ignore_ascii_case(key) { &word[letters.len()..] } else { word }
    });
    words.flat_map(str::split_whitespace).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(lines: &[&str]) -> Vec<(i64, String)> {
        numbers(lines.iter().copied())
            .into_iter()
            .map(|number| (number.value, number.label.join(" ")))
            .collect()
    }

    #[test]
    fn numbers_are_named_by_the_words_beside_them() {
        assert_eq!(read(&["Score: -3  Best score 7.0"]), [(-3, "^ score".into()), (7, "best score".into())]);
        assert_eq!(read(&["12 points"]), [(12, "^ points".into())]);
        assert_eq!(read(&["Your current score:", "-4"]), [(-4, "your current score".into())]);
        assert_eq!(["1-82", "1−82", "1 −82"].map(|line| read(&[line])[1].0), [82, 82, -82]);
    }

    #[test]
    fn a_shape_ignores_numbers_spacing_and_the_echo() {
        assert_eq!(shape("You typed 'n'.  Score: -12", "n"), shape("You typed 'E'. Score: 0", "e"));
        assert_ne!(shape("No way north", "n"), shape("No way", "n"));
    }
}
