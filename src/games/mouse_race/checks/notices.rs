//! `bump-message`.

use super::ending::Endings;
use super::finding;
use crate::finding::{Finding, Loss};
use crate::games::mouse_race::evidence::{Evidence, Kind, Move};
use std::collections::BTreeSet;

/// The shapes of every line that any of these moves printed.
pub fn shapes_of<'a, 'b: 'a>(moves: impl IntoIterator<Item = &'a Move<'b>>) -> BTreeSet<String> {
    moves.into_iter().flat_map(Move::shapes).collect()
}

pub fn bump_message(evidence: &Evidence, endings: &Endings) -> Option<Finding> {
    let fixed = &evidence.game.lines.bump;
    let wins = || endings.all().filter(|win| !evidence.wayward_keys.contains(win.key()));
    let others = || evidence.all(Kind::Step).chain(wins());
    let elsewhere = shapes_of(others());
    let is_silent = |bump: &&Move| bump.shapes().is_subset(&elsewhere);
    // What every bump prints and only some other moves do is the notice, printed where it should not be.
    let mut on_every_bump =
        evidence.all(Kind::Bump).map(Move::shapes).reduce(|all, next| &all & &next).unwrap_or_default();
    let on_every_step =
        evidence.all(Kind::Step).map(Move::shapes).reduce(|all, next| &all & &next).unwrap_or_default();
    on_every_bump.retain(|shape| !on_every_step.contains(shape));
    let has_own_notice = !on_every_bump.is_subset(&elsewhere);
    let is_false_alarm = |made: &&Move| {
        fixed.occurs_in(made.words())
            || !has_own_notice
                && evidence.all(Kind::Bump).any(|bump| is_silent(&bump))
                && !made.shapes().is_disjoint(&on_every_bump)
    };
    let false_alarm = evidence.loss(others().filter(is_false_alarm), |made| {
        Loss::new(format!("The message for a bump also follows `{}` when no wall is in the way.", made.key()))
    });
    let silence = || {
        evidence.loss(evidence.all(Kind::Bump).filter(is_silent), |bump| {
            Loss::new(format!("`{}` bumps into a wall, and no message says so.", bump.key()))
        })
    };
    let says_so_anyway = evidence
        .moves
        .iter()
        .any(|made| matches!(made.kind, Kind::ThroughWall | Kind::Stopped) && fixed.occurs_in(made.words()));
    if !evidence.has(Kind::Step) {
        return None;
    }
    finding("bump-message", evidence.has(Kind::Bump) || says_so_anyway, false_alarm.or_else(silence))
}
