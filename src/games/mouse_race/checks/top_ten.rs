//! `top-ten`.

use super::ending::Endings;
use crate::engine::readers::numbers::numbers;
use crate::engine::verdict::{Fault, Ruling, Topic};
use crate::games::mouse_race::evidence::{Evidence, Move};
use crate::games::mouse_race::observation::{Observation, Purpose, Record};
use crate::model::program::Phase;

const PLACES: usize = 10;

/// A game's final score, as the numbers that may be it.
type Score = Vec<i64>;

pub fn judge(evidence: &Evidence, endings: &Endings) -> Ruling {
    let no_score = evidence.race.rules.no_score;
    let mut earlier: Vec<Score> = Vec::new();
    for record in evidence.player.records.iter().filter(|record| record.purpose == Purpose::TopTen) {
        if let Some(fault) = fault_at_start(record, no_score, &earlier) {
            return Ruling::lost(fault);
        }
        if record.observations.len() == 1 {
            return Ruling::of(None, !earlier.is_empty());
        }
        let win = Move::of(record, record.observations.len() - 1);
        let is_listed = lists_ten(record, win.after, no_score, earlier.len() + 1);
        // A failure after the list has cost `ending`.
        if win.after.phase == Phase::Waiting || (win.after.phase == Phase::Failed && !is_listed) {
            break;
        }
        if !is_listed {
            let topic = Topic::lines(&no_score.to_string(), "");
            return Ruling::lost(win.fault(topic, "The end of the game does not list ten scores."));
        }
        let mut score = endings.final_scores(&win);
        if score.is_empty() {
            score = numbers_in(win.after);
            score.retain(|&value| value != no_score && !(1..=PLACES as i64).contains(&value));
        }
        // A final score that is shown wrongly has cost `cheese-bonus`, and the right one may be kept all the same.
        let rules = &evidence.race.rules;
        score.extend(
            evidence.score(win.before).map(|last| last.saturating_add(rules.cheese_bonus - rules.move_cost)),
        );
        earlier.extend((!score.is_empty()).then_some(score));
    }
    Ruling::UNTRIED
}

fn fault_at_start(record: &Record, no_score: i64, earlier: &[Score]) -> Option<Fault> {
    let (opening, at) = (record.opening(), record.at(0));
    if opening.phase != Phase::Waiting {
        return Some(Fault::stop(at, &record.run, "Started again with the files that it had written"));
    }
    if !lists_ten(record, opening, no_score, earlier.len()) {
        let why = format!("The start does not list ten scores, with {no_score} where there are none.");
        return Some(Fault::new(at, Topic::lines(&no_score.to_string(), ""), why));
    }
    let listed = numbers_in(opening);
    let may_be_pushed_out = !record.run.start.without_own_files && !listed.contains(&no_score);
    let is_missing = |score: &&Score| !score.iter().any(|score| listed.contains(score));
    let lost = earlier.iter().find(is_missing).filter(|_| !may_be_pushed_out)?[0];
    let why = format!(
        "The grader won a game with {lost} and later started the program again, in the same folder. It does not list that score."
    );
    Some(Fault::new(at, Topic::lines(&format!(". {lost}"), ""), why))
}

/// With the submission's own file of scores, the places may all be taken.
fn lists_ten(record: &Record, seen: &Observation, no_score: i64, games_played: usize) -> bool {
    let listed = numbers_in(seen);
    let empty_places = listed.iter().filter(|&&value| value == no_score).count();
    PLACES <= if record.run.start.without_own_files { empty_places + games_played } else { listed.len() }
}

fn numbers_in(seen: &Observation) -> Vec<i64> {
    numbers(seen.view.words.lines()).iter().map(|number| number.value).collect()
}
