//! Finds the running score among a program's numbers, whatever it calls it.

use super::fixed_lines::FixedLine;
use super::frame::Frame;
use crate::engine::readers::numbers::{Number, numbers};
use std::collections::BTreeSet;

/// Steps enough to tell the score from a count of moves or a coordinate.
const STEPS_STUDIED: usize = 24;

pub struct ScoreReader<'a> {
    fixed: &'a FixedLine,
    /// The words before the score where the fixed line is not used.
    label: Option<Vec<String>>,
}

pub fn is_called_a_score(label: &[String]) -> bool {
    label.iter().any(|word| word.starts_with("scor") || word.starts_with("point") || word == "pts")
}

impl<'a> ScoreReader<'a> {
    /// Learns from the frames before and after moves, each of which should take `cost`.
    pub fn learn<'f>(
        fixed: &'a FixedLine,
        moves: impl Iterator<Item = (&'f Frame, &'f Frame)>,
        cost: i64,
    ) -> Self {
        let reworded = moves.filter(|(before, after)| {
            !fixed.occurs_in(&before.view.words) || !fixed.occurs_in(&after.view.words)
        });
        let studied: Vec<_> = reworded
            .take(STEPS_STUDIED)
            .map(|pair| {
                [pair.0, pair.1]
                    .map(|frame| (fixed.score_in(&frame.view.words), numbers(frame.view.words.lines())))
            })
            .collect();
        let names: BTreeSet<&[String]> =
            studied.iter().flatten().flat_map(|(_, numbers)| numbers).flat_map(Number::names).collect();
        let rank = |name: &&[String]| {
            let value =
                |(fixed, numbers): &(Option<i64>, Vec<Number>)| fixed.or_else(|| named(numbers, name));
            let changes: Vec<i64> = studied
                .iter()
                .filter_map(|[before, after]| Some(value(after)?.saturating_sub(value(before)?)))
                .collect();
            let is_usual = |test: &dyn Fn(i64) -> bool| {
                changes.iter().filter(|&&change| test(change)).count() * 2 > studied.len()
            };
            let is_called_so = is_called_a_score(name);
            let falls = cost != 0 && is_usual(&|change| change == -cost);
            (falls || is_called_so)
                .then(|| (falls, is_usual(&|change| change != 0), is_called_so, changes.len(), name.len()))
        };
        let best = names.into_iter().filter(|name| rank(name).is_some()).max_by_key(rank);
        Self { fixed, label: best.map(<[String]>::to_vec) }
    }

    pub fn read(&self, frame: &Frame) -> Option<i64> {
        let words = &frame.view.words;
        self.fixed.score_in(words).or_else(|| named(&numbers(words.lines()), self.label.as_ref()?))
    }
}

fn named(numbers: &[Number], name: &[String]) -> Option<i64> {
    numbers.iter().rfind(|number| number.label.ends_with(name)).map(|number| number.value)
}
