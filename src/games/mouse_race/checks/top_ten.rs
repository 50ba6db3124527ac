//! `top-ten`.

use super::ending::Endings;
use super::scoring::final_scores;
use crate::finding::{Finding, Loss};
use crate::games::board::numbers::numbers;
use crate::games::board::stopped;
use crate::games::mouse_race::evidence::{Evidence, Kind, Move};
use crate::games::mouse_race::frame::{Frame, Phase, Purpose, Record};

pub fn judge(evidence: &Evidence) -> Option<Finding> {
    let no_score = evidence.game.race.rules.no_score;
    let endings = Endings::of(evidence);
    let listed = |frame: &Frame| -> Vec<i64> {
        numbers(frame.view.words.lines()).iter().map(|number| number.value).collect()
    };
    let empty_places = |frame: &Frame| listed(frame).iter().filter(|&&value| value == no_score).count();
    let fail = |why: String, record: &Record, index: usize| {
        Some(Finding::fail("top-ten", evidence.shown(Loss::new(why), record, index)))
    };
    // The scores of the games so far, each as the numbers that may be it.
    let mut earlier: Vec<Vec<i64>> = Vec::new();
    for record in evidence.player.records.iter().filter(|record| record.purpose == Purpose::TopTen) {
        let opening = &record.frames[0];
        // With the submission's own file of scores, the places may all be taken.
        let starts_empty = record.run.start.without_own_files;
        let is_a_list = |frame: &Frame, taken: usize| {
            if starts_empty { empty_places(frame) + taken >= 10 } else { listed(frame).len() >= 10 }
        };
        if opening.phase != Phase::Playing {
            let loss = stopped(record.run.last(), "Started again with the files that it had written");
            return Some(Finding::fail("top-ten", evidence.shown(loss, record, 0)));
        }
        if !is_a_list(opening, earlier.len()) {
            return fail(
                format!("The start does not list ten scores, with {no_score} where there are none."),
                record,
                0,
            );
        }
        let may_be_pushed_out = !starts_empty && empty_places(opening) == 0;
        let is_listed = |score: &&Vec<i64>| score.iter().any(|score| listed(opening).contains(score));
        if let Some(lost) = earlier.iter().find(|score| !is_listed(score) && !may_be_pushed_out) {
            return fail(
                format!(
                    "An earlier run in the same folder scored {}, which this run does not list.",
                    lost[0]
                ),
                record,
                0,
            );
        }
        if record.frames.len() == 1 {
            return (!earlier.is_empty()).then(|| Finding::pass("top-ten"));
        }
        let index = record.frames.len() - 1;
        let (before, after) = (&record.frames[index - 1], &record.frames[index]);
        if after.phase != Phase::Over {
            return None;
        }
        let win = &Move { record, index, before, after, direction: None, kind: Kind::Win };
        if !is_a_list(win.after, earlier.len() + 1) {
            return fail("The end of the game does not list ten scores.".to_owned(), record, win.index);
        }
        let mut scores = final_scores(evidence, &endings, win);
        if scores.is_empty() {
            scores = listed(win.after)
                .into_iter()
                .filter(|&value| value != no_score && !(1..=10).contains(&value))
                .collect();
        }
        earlier.extend((!scores.is_empty()).then_some(scores));
    }
    None
}
