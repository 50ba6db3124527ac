//! From the evidence to a ruling on each criterion of play.

mod analysis;
mod cat;
mod edges;
mod ending;
mod list;
mod mouse;
mod notes;
mod opening;
mod refusals;
mod stops;
mod walls;

use super::criteria::NO_WAY_ON;
use super::play::evidence::Evidence;
use super::play::lesson::{BlindGame, Lesson};
use crate::common::dice::SeededDice;
use crate::engine::verdict::{Fault, Rulings};
use crate::engine::witness::{of_opening, stopped};
use crate::model::finding::Loss;
use crate::model::program::FailureKind;
use crate::reference::Console;
use crate::reference::room_maze::{Game, Rules};
use analysis::Analysis;

/// The rulings on a program that has nothing to survey, because it never asks for a move or never answers one.
pub fn without_a_game(lesson: &Lesson, rules: Rules) -> Option<Rulings> {
    let run = &lesson.games[0].run;
    let has_crashed = run.last().failure().is_some_and(|failure| failure.kind == FailureKind::Crash);
    let loss = if lesson.never_asks_for_a_move() && !(has_crashed && lesson.dialect.joiner.is_some()) {
        stopped(run.last(), "Before asking for a move")
    } else if lesson.games.iter().flat_map(BlindGame::texts).all(|text| text.trim().is_empty()) {
        Loss::new("The program prints nothing.")
    } else {
        return None;
    };
    let expected = Game::new(rules, SeededDice::new(run.start.seed)).open().text;
    let mut rulings = Rulings::default();
    rulings.obstruct(NO_WAY_ON, Some(Fault::given(loss.shown_by(of_opening(run, expected)))));
    Some(rulings)
}

pub fn judge(evidence: &Evidence) -> Rulings {
    let analysis = &Analysis::new(evidence);
    let mut rulings = Rulings::sampled_from([analysis.sample]);
    rulings.unread = analysis.unread.clone();
    rulings.rule("start", opening::start(analysis));
    list::judge(analysis, &mut rulings);
    rulings.rule("moves", mouse::moves(analysis));
    walls::judge(analysis, &mut rulings);
    rulings.rule("edges", edges::judge(analysis));
    ending::judge(analysis, &mut rulings);
    rulings.rule("notation", opening::notation(analysis));
    if evidence.rules.cat {
        cat::judge(analysis, &mut rulings);
    }
    let never_asks = evidence
        .lesson
        .never_asks_for_a_move()
        .then(|| analysis.stop(evidence.games[0].at(0), "Before asking for a move"));
    let start = opening::wrong_start(analysis).filter(|_| evidence.moves.is_empty());
    let refusal = analysis
        .refusals
        .one_sided
        .or(analysis.refusals.unlisted)
        .map(|made| walls::refusal(analysis, &made));
    let obstacle = never_asks
        .or(start)
        .or(mouse::key_faults(analysis).into_iter().next())
        .or(analysis.stops.obstacle())
        .or(refusal);
    rulings.obstruct(NO_WAY_ON, obstacle);
    rulings.notes = notes::of(analysis);
    notes::fit_rules(analysis, &mut rulings);
    rulings
}
