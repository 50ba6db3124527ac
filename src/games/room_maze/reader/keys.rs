//! Which keys a program may take: those that it offers, and those that programs commonly do.

use super::page::has_word;
use crate::reference::grid::Direction;
use crate::reference::room_maze::{KEYS, QUIT_KEY};
use std::cmp::Reverse;

/// What to type for each direction, in the order of `Direction::ALL`.
pub type KeySet = [String; 4];

/// Letters come before words, because a program that reads one character takes a word for several keys.
const USUAL: [[&str; 4]; 8] = [
    KEYS,
    ["w", "s", "a", "d"],
    ["n", "s", "w", "e"],
    ["up", "down", "left", "right"],
    ["Up", "Down", "Left", "Right"],
    ["north", "south", "west", "east"],
    ["i", "k", "j", "l"],
    ["8", "2", "4", "6"],
];

const NAMES: [[&str; 2]; 4] = [["up", "north"], ["down", "south"], ["left", "west"], ["right", "east"]];
const QUITTING: [&str; 2] = ["quit", "exit"];

pub fn direction_named(word: &str) -> Option<Direction> {
    Direction::ALL.into_iter().find(|&direction| NAMES[direction as usize].contains(&word))
}

/// Runs of letters and digits.
fn tokens(text: &str) -> Vec<&str> {
    text.split(|letter: char| !letter.is_alphanumeric()).filter(|token| !token.is_empty()).collect()
}

fn is_shown(tokens: &[&str], key: &str) -> bool {
    tokens.iter().any(|token| token.eq_ignore_ascii_case(key))
}

/// The sets worth trying, the likeliest first.
pub fn candidates(text: &str) -> Vec<KeySet> {
    let tokens = tokens(text);
    let lower = USUAL.map(|keys| keys.map(str::to_owned));
    let upper = USUAL.map(|keys| keys.map(str::to_uppercase));
    let mut sets = Vec::new();
    for set in lower.into_iter().chain(upper).chain(spelt_out(&tokens)) {
        if !sets.contains(&set) {
            sets.push(set);
        }
    }
    let rank = |set: &KeySet| {
        let is_offered = set.iter().all(|key| is_shown(&tokens, key));
        (Reverse(is_offered && set[0].len() == 1), set[0].len() > 1)
    };
    sets.sort_by_key(rank);
    sets
}

/// Whether the text lists a key or a name for every direction.
pub fn offers_moves(text: &str) -> bool {
    let tokens = tokens(text);
    let is_run_together =
        tokens.iter().any(|token| ["udlr", "wasd"].contains(&token.to_lowercase().as_str()));
    is_run_together || USUAL.iter().any(|keys| keys.iter().all(|key| is_shown(&tokens, key)))
}

/// Whether the text shows this very set.
pub fn offers(text: &str, keys: &KeySet) -> bool {
    let tokens = tokens(text);
    keys.iter().all(|key| is_shown(&tokens, key))
}

/// The keys that stand before the directions' names, as in `1 up, 2 down`, and those that stand after.
fn spelt_out(tokens: &[&str]) -> Vec<KeySet> {
    let on_side = |side: usize| {
        let keys = NAMES.map(|names| beside(tokens, &names)[side].map(str::to_owned));
        let keys: KeySet = keys.into_iter().collect::<Option<Vec<_>>>()?.try_into().ok()?;
        (1..4).all(|index| !keys[..index].contains(&keys[index])).then_some(keys)
    };
    (0..2).filter_map(on_side).collect()
}

/// The single character just before the last of these words, and the one just after it.
fn beside<'t>(tokens: &[&'t str], names: &[&str]) -> [Option<&'t str>; 2] {
    let Some(at) = tokens.iter().rposition(|token| names.iter().any(|name| token.eq_ignore_ascii_case(name)))
    else {
        return [None, None];
    };
    let is_key = |token: &&str| token.chars().count() == 1;
    [
        tokens[..at].iter().rev().take(3).copied().find(is_key),
        tokens[at + 1..].iter().take(2).copied().find(is_key),
    ]
}

/// The keys that the text puts beside any of these words.
pub fn offered_for(text: &str, names: &[&str]) -> Vec<String> {
    beside(&tokens(text), names).into_iter().flatten().map(str::to_owned).collect()
}

/// What may quit a game that prints `text` and moves on `keys`, the likeliest first.
pub fn quit_candidates(text: &str, keys: &KeySet) -> Vec<String> {
    let in_style =
        |key: &str| if keys[0] == keys[0].to_uppercase() { key.to_uppercase() } else { key.to_owned() };
    let mut found = vec![QUIT_KEY.to_owned(), QUIT_KEY.to_uppercase()];
    let offered = offered_for(text, &QUITTING);
    found.extend(offered.iter().flat_map(|key| [key.to_lowercase(), key.clone()]));
    let words = QUITTING.into_iter().filter(|word| keys[0].len() > 1 || has_word(text, &[word]));
    found.extend(
        words.flat_map(|word| [word.to_owned(), in_style(word), word[..1].to_uppercase() + &word[1..]]),
    );
    let mut distinct: Vec<String> = Vec::new();
    for key in found {
        if !distinct.contains(&key) && !keys.iter().any(|other| other.eq_ignore_ascii_case(&key)) {
            distinct.push(key);
        }
    }
    distinct
}
