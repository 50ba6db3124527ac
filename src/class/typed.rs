//! Ids, names and numbers as people type them.

use crate::common::error::{Error, bad_input};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The same in any letter case, in any width, and with accents composed or not.
pub fn folded(id: &str) -> String {
    id.trim().nfkc().collect::<String>().to_lowercase()
}

/// A name's words without letter case, accents or apostrophes, sorted, since the family name comes first or last.
pub fn name_words(name: &str) -> Vec<String> {
    let is_kept = |letter: &char| !is_combining_mark(*letter) && !"'’".contains(*letter);
    let plain: String = folded(name).nfd().filter(is_kept).collect();
    let words = plain.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let mut words: Vec<String> = words.map(str::to_owned).collect();
    words.sort();
    words
}

/// The same letters in any order, which is all that a file's name keeps of a person's.
pub fn have_same_letters(one: &str, other: &str) -> bool {
    let letters = |name| {
        let mut letters: Vec<char> = name_words(name).concat().chars().collect();
        letters.sort_unstable();
        letters
    };
    letters(one) == letters(other)
}

/// `class` is in order.
pub fn find_student<'a>(written: &str, class: &[&'a str]) -> Option<&'a str> {
    class.binary_search(&written).ok().map(|place| class[place]).or_else(|| {
        let written = folded(written);
        let mut alike = class.iter().copied().filter(|id| folded(id) == written);
        alike.next().filter(|first| alike.all(|other| other == *first))
    })
}

pub fn unknown_student(written: &str, class: &[&str]) -> Error {
    let examples = class.iter().take(3).copied().collect::<Vec<_>>().join(", ");
    bad_input(format!("there is no student `{written}` in this class, whose ids are like these: {examples}"))
}

/// A number with a decimal point or a decimal comma. `1,000` could be either, and is none.
pub fn number(written: &str) -> Option<f64> {
    let written = folded(written);
    let is_unclear = written.split_once(',').is_some_and(|(_, rest)| rest.len() == 3);
    written.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite() && !is_unclear)
}
