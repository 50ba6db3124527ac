//! `top-ten`.

use super::ending::Endings;
use super::scoring::final_scores;
use crate::engine::readers::numbers::numbers;
use crate::finding::{Finding, Loss};
use crate::games::board::stopped;
use crate::games::mouse_race::evidence::{Evidence, Kind, Move};
use crate::games::mouse_race::frame::{Frame, Phase, Purpose, Record};

const PLACES: usize = 10;

/// A game's final score, as the numbers that may be it.
type Score = Vec<i64>;

pub fn judge(evidence: &Evidence) -> Option<Finding> {
    let endings = Endings::of(evidence);
    let fail = |loss, record, index| Some(Finding::fail("top-ten", evidence.shown(loss, record, index)));
    let mut earlier: Vec<Score> = Vec::new();
    for record in evidence.player.records.iter().filter(|record| record.purpose == Purpose::TopTen) {
        let list = List { record, no_score: evidence.game.race.rules.no_score };
        if let Some(loss) = list.fault_at_start(&earlier) {
            return fail(loss, record, 0);
        }
        let [.., before, after] = record.frames.as_slice() else {
            return (!earlier.is_empty()).then(|| Finding::pass("top-ten"));
        };
        if after.phase != Phase::Over {
            return None;
        }
        let index = record.frames.len() - 1;
        if !list.is_whole_in(after, earlier.len() + 1) {
            return fail(Loss::new("The end of the game does not list ten scores."), record, index);
        }
        let win = Move { record, index, before, after, direction: None, kind: Kind::Win };
        let mut score = final_scores(evidence, &endings, &win);
        if score.is_empty() {
            score = list.scores_in(after);
        }
        earlier.extend((!score.is_empty()).then_some(score));
    }
    None
}

/// The top ten of one run.
struct List<'a> {
    record: &'a Record,
    no_score: i64,
}

impl List<'_> {
    fn fault_at_start(&self, earlier: &[Score]) -> Option<Loss> {
        let (opening, no_score) = (&self.record.frames[0], self.no_score);
        if opening.phase != Phase::Playing {
            return Some(stopped(self.record.run.last(), "Started again with the files that it had written"));
        }
        if !self.is_whole_in(opening, earlier.len()) {
            return Some(Loss::new(format!(
                "The start does not list ten scores, with {no_score} where there are none."
            )));
        }
        let listed = numbers_in(opening);
        let may_be_pushed_out = !self.began_empty() && !listed.contains(&no_score);
        let is_missing = |score: &&Score| !score.iter().any(|score| listed.contains(score));
        let lost = earlier.iter().find(is_missing).filter(|_| !may_be_pushed_out)?;
        Some(Loss::new(format!(
            "An earlier run in the same folder scored {}, which this run does not list.",
            lost[0]
        )))
    }

    /// With the submission's own file of scores, the places may all be taken.
    fn began_empty(&self) -> bool {
        self.record.run.start.without_own_files
    }

    fn is_whole_in(&self, frame: &Frame, games_played: usize) -> bool {
        let listed = numbers_in(frame);
        let empty_places = listed.iter().filter(|&&value| value == self.no_score).count();
        if self.began_empty() { empty_places + games_played >= PLACES } else { listed.len() >= PLACES }
    }

    /// The numbers that are neither an empty place nor a rank.
    fn scores_in(&self, frame: &Frame) -> Score {
        let is_rank = |value: i64| (1..=PLACES as i64).contains(&value);
        numbers_in(frame).into_iter().filter(|&value| value != self.no_score && !is_rank(value)).collect()
    }
}

fn numbers_in(frame: &Frame) -> Vec<i64> {
    numbers(frame.view.words.lines()).iter().map(|number| number.value).collect()
}
