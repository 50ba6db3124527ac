//! A notice is any text that an ordinary step does not print.

use crate::engine::readers::words::words;
use crate::games::room_maze::play::evidence::Evidence;
use crate::games::room_maze::play::moves::{Move, Went};
use crate::reference::room_maze::Passage;
use std::collections::{BTreeMap, BTreeSet};

/// The share of some turns in which each feature of their text occurs.
type Shares = BTreeMap<String, f64>;

/// The moves among `moves` whose answer has no notice.
pub fn without_notice(evidence: &Evidence, moves: &[Move]) -> Vec<Move> {
    let is_ordinary =
        |made: &&Move| made.passage == Passage::Open && made.went == Went::Through && !made.wins;
    let ordinary = shares(evidence, evidence.ledger.moves.iter().filter(is_ordinary));
    let here = shares(evidence, moves.iter());
    // A cat that bumps into walls may print the mouse's notice now and then.
    let is_telling = |feature: &String| {
        ordinary.get(feature).is_none_or(|&share| share < 0.6 && here[feature] > 0.99 && moves.len() >= 20)
    };
    let mut verdicts: BTreeMap<&str, bool> = BTreeMap::new();
    let mut is_silent = |made: &Move| {
        let wording = evidence.turn(made.at).sight.wording.as_str();
        *verdicts.entry(wording).or_insert_with(|| !features(wording).iter().any(is_telling))
    };
    moves.iter().copied().filter(|made| is_silent(made)).collect()
}

fn shares<'m>(evidence: &Evidence, moves: impl Iterator<Item = &'m Move>) -> Shares {
    let mut times: BTreeMap<&str, f64> = BTreeMap::new();
    moves.for_each(|made| *times.entry(&evidence.turn(made.at).sight.wording).or_default() += 1.0);
    let total: f64 = times.values().sum();
    let mut shares = Shares::new();
    for (wording, times) in times {
        features(wording)
            .into_iter()
            .for_each(|feature| *shares.entry(feature).or_default() += times / total);
    }
    shares
}

/// Each symbol, each word, and each line's first word, and each pair of words in a line. The letters of a map make no pairs.
fn features(wording: &str) -> BTreeSet<String> {
    let symbols = wording.chars().filter(|letter| !letter.is_alphabetic() && !letter.is_whitespace());
    let mut features: BTreeSet<String> = symbols.map(String::from).chain(words(wording)).collect();
    for line in wording.lines() {
        let words: Vec<String> = words(line).filter(|word| word.len() > 1).collect();
        features.extend(words.first().map(|word| format!("^{word}")));
        features.extend(words.windows(2).map(|pair| pair.join(" ")));
    }
    features
}
