//! Ids and numbers as people type them.

use crate::error::{Error, bad_input};
use unicode_normalization::UnicodeNormalization;

/// The same in any letter case, in any width, and with accents composed or not.
pub fn folded(id: &str) -> String {
    id.trim().nfkc().collect::<String>().to_lowercase()
}

pub fn find_student<'a>(written: &str, class: &[&'a str]) -> Option<&'a str> {
    class.iter().copied().find(|id| *id == written).or_else(|| {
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
