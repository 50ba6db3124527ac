//! Which keys a program may take: those that it offers, and those that programs commonly do.

use super::words::{distinct, has_word};
use crate::engine::lexicon::mazes::{DIRECTIONS, KEY_SETS, KEYS_RUN_TOGETHER, direction_named};
use crate::engine::lexicon::questions::{AFTER_A_KEY, LONE_WORDS, QUITTING};
use regex::Regex;
use std::sync::LazyLock;

/// What to type for each direction, in the order of `Direction::ALL`.
pub type KeySet = [String; 4];

const MOST_QUIT_KEYS: usize = 12;

/// Runs of letters and digits. `(u)p` gives both the key and the word.
fn tokens(text: &str) -> Vec<String> {
    static MARKED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"([A-Za-z]*)[(\[<]([A-Za-z])[)\]>]([a-z]+)").unwrap());
    let text = MARKED.replace_all(text, "$2 $1$2$3");
    let runs = text.split(|letter: char| !letter.is_alphanumeric());
    runs.filter(|token| !token.is_empty()).map(str::to_owned).collect()
}

fn is_shown(tokens: &[String], key: &str) -> bool {
    tokens.iter().any(|token| token.eq_ignore_ascii_case(key))
}

pub fn are_words(keys: &KeySet) -> bool {
    keys[0].len() > 1
}

/// The sets worth trying, the likeliest first.
pub fn candidates(text: &str) -> Vec<KeySet> {
    let tokens = tokens(text);
    let lower = KEY_SETS.map(|keys| keys.map(str::to_owned));
    let upper = KEY_SETS.map(|keys| keys.map(str::to_uppercase));
    let mut sets = distinct(paired(&tokens, DIRECTIONS).into_iter().chain(lower).chain(upper));
    sets.sort_by_key(|set| {
        let is_offered = is_set_shown(&tokens, set);
        let is_like =
            |usual: &[&str; 4]| set.iter().zip(usual).all(|(key, usual)| key.eq_ignore_ascii_case(usual));
        match (is_offered, are_words(set)) {
            (true, false) if KEY_SETS.iter().any(is_like) => 0,
            (true, false) => 1,
            _ if is_like(&KEY_SETS[0]) => 2,
            (true, true) => 3,
            (false, false) => 4,
            (false, true) => 5,
        }
    });
    sets
}

/// Whether the text lists a key or a name for every direction.
pub fn offers_moves(text: &str) -> bool {
    let tokens = tokens(text);
    let is_run_together =
        tokens.iter().any(|token| KEYS_RUN_TOGETHER.contains(&token.to_lowercase().as_str()));
    is_run_together || KEY_SETS.iter().any(|keys| keys.iter().all(|key| is_shown(&tokens, key)))
}

/// Whether the text shows this very set.
pub fn offers(text: &str, keys: &KeySet) -> bool {
    is_set_shown(&tokens(text), keys)
}

/// Numbers are keys only beside the names of directions, since they may also count the walls.
fn is_set_shown(tokens: &[String], keys: &KeySet) -> bool {
    let names_a_way = || tokens.iter().any(|token| direction_named(&token.to_lowercase()).is_some());
    keys.iter().all(|key| is_shown(tokens, key)) && (!is_number(&keys[0]) || names_a_way())
}

pub fn is_number(key: &str) -> bool {
    key.parse::<i32>().is_ok()
}

/// The single characters that the text seems to offer as keys. An article or a pronoun is none.
pub fn lone_keys(text: &str) -> Vec<String> {
    static ENGLISH: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(&format!(r"(?:^|\s)[{LONE_WORDS}] ([a-z]{{2,}})|[A-Za-z]+'[a-z]\b")).unwrap()
    });
    let text = ENGLISH.replace_all(text, |found: &regex::Captures| {
        let is_key = found.get(1).is_some_and(|next| AFTER_A_KEY.contains(&next.as_str()));
        if is_key { found[0].to_owned() } else { " ".to_owned() }
    });
    distinct(tokens(&text).into_iter().filter(|token| token.len() == 1))
}

/// The words that the text sets apart as things to type: in quotes, in capitals, or with a stroke between them.
pub fn marked_words(text: &str) -> Vec<String> {
    static MARKED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"["'`<\[(«“](\w{2,12})["'`>\])»”]|\b(\p{Lu}{2,12})\b|(\w{2,12}) ?/|/ ?(\w{2,12})"#)
            .unwrap()
    });
    let text = text.replace('/', "//");
    let found = MARKED.captures_iter(&text).filter_map(|found| found.iter().skip(1).flatten().next());
    distinct(found.map(|word| word.as_str().to_owned()))
}

/// Answers longer than a word that the text shows: a phrase in quotes, an example with digits, a form
/// such as `MM/DD` filled in, or as many digits as it counts.
pub fn samples(text: &str) -> Vec<String> {
    static SAMPLE: LazyLock<Regex> = LazyLock::new(|| {
        let quoted = r#"\B["'`«“](\w[^"'`»”\n]{2,60})["'`»”]\B"#;
        let example = r"\b(\d+(?:[-/.:, ]+\d+)+)\b";
        let form = r"\b([a-zA-Z]{1,4}(?:[-/.:][a-zA-Z]{2,4})+)\b";
        let length = r"\b([3-9]|1[0-6])[- ]\p{L}";
        Regex::new(&[quoted, example, form, length].join("|")).unwrap()
    });
    let shown = SAMPLE.captures_iter(text).filter_map(|found| match (found.get(3), found.get(4)) {
        (Some(form), _) => filled_in(form.as_str()),
        (_, Some(length)) => Some(('1'..='9').cycle().take(length.as_str().parse().ok()?).collect()),
        _ => Some(found.get(1).or(found.get(2))?.as_str().to_owned()),
    });
    distinct(shown)
}

/// Each field of a form repeats one letter. It gets a number that serves as a day, a month, an hour or a year.
fn filled_in(form: &str) -> Option<String> {
    let fill = |field: &str| {
        let letters = field.trim_end_matches(|letter: char| !letter.is_alphabetic());
        let is_field = letters.bytes().all(|letter| letter == letters.as_bytes()[0]);
        is_field.then(|| ["1", "10", "101", "2010"][letters.len() - 1].to_owned() + &field[letters.len()..])
    };
    form.split_inclusive(|letter: char| !letter.is_alphabetic()).map(fill).collect()
}

/// A key for each meaning: all those that stand before its names, as in `1 up, 2 down`, and all that stand after.
fn paired<const N: usize>(tokens: &[String], meanings: [&[&str]; N]) -> Vec<[String; N]> {
    let on_side = |side: usize| {
        let keys = meanings.iter().map(|names| beside(tokens, names)[side].cloned());
        distinct(keys.collect::<Option<Vec<_>>>()?).try_into().ok()
    };
    (0..2).filter_map(on_side).collect()
}

/// The keys of a choice such as `c to continue, q to quit`.
pub fn choice(text: &str, meanings: [&[&str]; 2]) -> Option<[String; 2]> {
    paired(&tokens(text), meanings).into_iter().next()
}

/// The single character just before the last of these words, and the one just after it.
fn beside<'t>(tokens: &'t [String], names: &[&str]) -> [Option<&'t String>; 2] {
    let Some(at) = tokens.iter().rposition(|token| names.iter().any(|name| token.eq_ignore_ascii_case(name)))
    else {
        return [None, None];
    };
    let is_key = |token: &&String| token.chars().count() == 1;
    [tokens[..at].iter().rev().take(3).find(is_key), tokens[at + 1..].iter().take(2).find(is_key)]
}

/// The keys that the text puts beside any of these words.
pub fn offered_for(text: &str, names: &[&str]) -> Vec<String> {
    beside(&tokens(text), names).into_iter().flatten().cloned().collect()
}

/// What may quit a game that prints `text` and moves on `keys`, the likeliest first.
pub fn quit_candidates(text: &str, keys: &KeySet, usual: &str) -> Vec<String> {
    let in_both_cases = |key: String| [key.to_lowercase(), key.to_uppercase()];
    let handout = in_both_cases(usual.to_owned());
    let shown = handout.iter().filter(|key| is_shown(&tokens(text), key)).cloned();
    let named = QUITTING[..4].iter().flat_map(|word| offered_for(text, &[word])).flat_map(in_both_cases);
    let words = QUITTING[..2].iter().filter(|word| are_words(keys) || has_word(text, &[word]));
    let spellings = words
        .flat_map(|word| [(*word).to_owned(), word.to_uppercase(), word[..1].to_uppercase() + &word[1..]]);
    let others = QUITTING[2..].iter().filter(|word| are_words(keys) && has_word(text, &[word]));
    let all = shown
        .chain(named)
        .chain(handout.clone())
        .chain(spellings)
        .chain(others.map(|word| (*word).to_owned()))
        .chain(lone_keys(text).into_iter().rev());
    let is_free = |key: &String| !keys.iter().any(|other| other.eq_ignore_ascii_case(key));
    let mut found = distinct(all.filter(is_free));
    // A letter can derail a program that reads numbers.
    found.sort_by_key(|key| is_number(&keys[0]) && !is_number(key));
    found.truncate(MOST_QUIT_KEYS);
    found
}
