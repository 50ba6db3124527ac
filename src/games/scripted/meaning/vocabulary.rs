//! The words that tell the solution's labels or messages apart, and how a program's words match them.

use crate::engine::lexicon::answers::{FILLERS, NEGATING_PREFIXES, NEGATIONS};
use crate::engine::readers::tokens::Token;
use std::collections::BTreeSet;

pub type Words = BTreeSet<String>;

/// The words that carry meaning, in lower case and in the singular. A capital `A` is a grade and no article.
pub fn telling<'a>(tokens: impl IntoIterator<Item = &'a Token>) -> Words {
    let is_telling = |token: &&Token| {
        let word = token.text.to_lowercase();
        token.is_word()
            && (token.text == "A"
                || !(FILLERS.contains(&word.as_str()) || NEGATIONS.contains(&word.as_str())))
    };
    tokens.into_iter().filter(is_telling).map(|token| singular(&token.text)).collect()
}

pub fn singular(word: &str) -> String {
    let word = word.to_lowercase();
    match (word.strip_suffix("ies"), word.strip_suffix('s')) {
        (Some(stem), _) if stem.len() > 2 => format!("{stem}y"),
        (_, Some(stem)) if stem.len() > 2 && !stem.ends_with('s') => stem.to_owned(),
        _ => word,
    }
}

pub fn has_negation<'a>(tokens: impl IntoIterator<Item = &'a Token>) -> bool {
    let is_negation = |token: &Token| {
        NEGATIONS.contains(&token.text.to_lowercase().as_str()) && (token.text.len() > 1 || !token.is_spaced)
    };
    tokens.into_iter().any(is_negation)
}

/// The known word that this one is the opposite of, as "invalid" is of "valid".
pub fn opposite<'a>(word: &str, known: &'a Words) -> Option<&'a String> {
    let stems = NEGATING_PREFIXES.iter().filter_map(|prefix| word.strip_prefix(prefix));
    stems.filter(|stem| stem.len() > 3).find_map(|stem| known.get(stem))
}

/// The known word that this is, or else the only one that it is a misspelling or another form of.
pub fn recognised<'a>(word: &str, known: &'a Words) -> Option<&'a String> {
    let mut alike = known.iter().filter(|other| are_alike(word, other));
    known.get(word).or_else(|| alike.next().filter(|_| alike.next().is_none()))
}

fn are_alike(one: &str, other: &str) -> bool {
    let (shorter, longer) = (one.len().min(other.len()), one.len().max(other.len()));
    let common = one.bytes().zip(other.bytes()).take_while(|(one, other)| one == other).count();
    let is_a_form = (common == shorter && shorter >= 3 && longer <= shorter + 4) || common >= 5;
    let is_misspelt = || {
        common > 0
            && longer >= 4
            && longer <= shorter + 2
            && strsim::osa_distance(one, other) <= 1 + longer / 9
    };
    is_a_form || is_misspelt()
}
