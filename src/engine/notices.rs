//! A notice is any text that an ordinary step does not print. Numbers and an echo of the key are none.

use super::readers::numbers::without_numbers;
use super::readers::words::words;
use crate::common::counts::counts;
use std::collections::{BTreeMap, BTreeSet};

/// In so many turns, what all print and few ordinary steps do is no coincidence.
const TURNS_THAT_PROVE_A_NOTICE: usize = 20;

/// What one kind of turn prints.
#[derive(Default)]
pub struct UsualText {
    /// In how many turns each feature occurs.
    features: BTreeMap<String, usize>,
    turns: usize,
}

impl UsualText {
    pub fn of<'t>(texts: impl IntoIterator<Item = &'t str>) -> Self {
        let mut wording = Self::default();
        for (text, times) in counts(texts.into_iter().map(without_numbers)) {
            wording.add(&text, times);
        }
        wording
    }

    pub fn add(&mut self, text: &str, times: usize) {
        self.turns += times;
        for feature in features(text) {
            *self.features.entry(feature).or_default() += times;
        }
    }

    /// Whether the text has something that none of these turns has.
    pub fn lacks(&self, text: &str) -> bool {
        features(text).iter().any(|feature| !self.features.contains_key(feature))
    }

    /// The lines of the text that have, each with a bare number that stands below it.
    pub fn notices_in(&self, text: &str) -> String {
        let (mut notices, mut follows_notice) = (Vec::new(), false);
        for line in text.lines() {
            let is_notice = self.lacks(line);
            notices.extend(
                (is_notice || (follows_notice && line.trim().parse::<i64>().is_ok())).then_some(line),
            );
            follows_notice = is_notice;
        }
        notices.join("\n")
    }

    /// Whether the text has what all of `others` print and these turns only now and then.
    pub fn shares_notice(&self, others: &Self, text: &str) -> bool {
        features(text).iter().any(|feature| others.always_has(feature) && !self.always_has(feature))
    }

    /// Whether all of `others` print something that these turns never do.
    pub fn is_told_from(&self, others: &Self) -> bool {
        others
            .features
            .keys()
            .any(|feature| others.always_has(feature) && !self.features.contains_key(feature))
    }

    /// Whether one of the turns of `others` has a notice. These may print it too, if seldom: a cat that bumps
    /// into a wall may get the mouse's notice.
    pub fn has_notice(&self, others: &Self, text: &str) -> bool {
        let is_proven =
            |feature: &String| others.turns >= TURNS_THAT_PROVE_A_NOTICE && others.always_has(feature);
        let is_telling = |feature: &String| {
            self.features.get(feature).is_none_or(|&turns| turns * 5 < self.turns * 3 && is_proven(feature))
        };
        features(text).iter().any(is_telling)
    }

    fn always_has(&self, feature: &str) -> bool {
        self.features.get(feature).is_some_and(|&turns| turns * 100 > self.turns * 99)
    }
}

/// Each symbol and word, each line's first word, each pair of words, and the symbols of a line that has no word.
fn features(text: &str) -> BTreeSet<String> {
    let mut features = BTreeSet::new();
    for line in without_numbers(text).lines() {
        let symbols = || line.chars().filter(|letter| !letter.is_alphabetic() && !letter.is_whitespace());
        let words: Vec<String> = words(line).filter(|word| word.len() > 1).collect();
        features.extend(symbols().map(String::from));
        features.extend(words.windows(2).map(|pair| pair.join(" ")));
        match words.first() {
            Some(first) => features.insert(format!("^{first}")),
            None => features.insert(symbols().collect::<BTreeSet<char>>().into_iter().collect()),
        };
        features.extend(words);
    }
    features.remove("");
    features
}
