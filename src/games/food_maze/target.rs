//! The check on how a game ends.

use super::evidence::{Fault, Ruling, SWAPPED, Tallies};
use super::moves::{Ground, Move, Moves};
use super::record::{Record, Wait, wording};
use crate::reference::food_maze::Tile;
use crate::reference::grid::Cell;
use regex::Regex;
use std::collections::BTreeSet;
use std::sync::LazyLock;

pub fn check(games: &[Record], moves: &Moves) -> Ruling {
    let (arrivals, elsewhere): (Vec<&Move>, Vec<&Move>) = moves.all.iter().partition(|one| arrives(one));
    let ordinary: BTreeSet<String> =
        elsewhere.iter().filter(|one| one.goes_on()).flat_map(|one| one.step.scene.wordings()).collect();

    let (mut early, mut wins) = (Tallies::default(), Tallies::default());
    let early_ends: Vec<&&Move> = elsewhere.iter().filter(|one| one.has_exited()).collect();
    let is_swapped = early_ends.len() > 1 && early_ends.iter().all(|one| is_targets_mirror(one));
    let walls_are_to_blame = moves.only_bumps_end_early();
    for one in elsewhere.iter().filter(|one| one.ahead().is_some() && !one.has_failed()) {
        if one.goes_on() {
            early.of(one).keep();
        } else if !(walls_are_to_blame && one.is_fatal_bump()) {
            let fault = Fault::on(one, "The game ended though the player was not on the target.");
            early.of(one).breach(moves.clarity_beyond_key(one), fault.hinted(is_swapped.then_some(SWAPPED)));
        }
    }

    let false_victories = false_victories(games, &ordinary);
    let mut unclear = None;
    for one in arrivals {
        let news: Vec<String> = one.step.scene.wordings().filter(|line| !ordinary.contains(line)).collect();
        let has_message = !news.is_empty();
        let is_said_on_quitting = news.iter().all(|line| false_victories.contains(line));
        let on = |what: &str| Fault::on(one, format!("On the target, the program {what}."));
        let fault = match one.step.wait {
            _ if one.has_failed() => Fault::stop(one),
            None | Some(Wait::Pause) if has_message && is_said_on_quitting => {
                on("announced a win just as it does to a player who quits")
            }
            None | Some(Wait::Pause) if has_message => {
                wins.of(one).keep();
                continue;
            }
            None | Some(Wait::Pause) => on("quit without a message that other moves do not get"),
            Some(Wait::PlayedOn) if has_message => on("printed a message but did not quit"),
            Some(Wait::PlayedOn) => on("went on as if nothing had happened"),
            Some(Wait::EndedLate) => on("asked for another move")
                .hinted(Some("The game ends one move late, so the check may come before the move.")),
            Some(Wait::Unclear) => {
                unclear
                    .get_or_insert(on("asked something, and no answer that the grader tried made it quit"));
                continue;
            }
        };
        wins.of(one).breach(moves.clarity_beyond_key(one), fault);
    }
    match (early.fault().or(wins.fault()), unclear) {
        (None, Some(doubt)) if !wins.was_kept() => Ruling::Unclear(doubt.into()),
        (fault, _) => Ruling::of(fault, wins.was_kept()),
    }
}

/// The last drawing is optional, and may be of the state before the move.
fn arrives(one: &Move) -> bool {
    one.landed == Some(Ground::Target)
        || (!one.goes_on() && !one.has_moved() && one.ahead() == Some(Ground::Target))
}

fn is_targets_mirror(one: &Move) -> bool {
    let Cell { row, column } = one.step.to.unwrap_or(one.step.from.step(one.way));
    one.record.maze.tile(Cell::new(column, row)) == Tile::Target
}

/// What a player who quits is told along with a claim of victory. A mere goodbye may serve for both endings.
fn false_victories(games: &[Record], ordinary: &BTreeSet<String>) -> BTreeSet<String> {
    static VICTORY: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i)\byou(?:'ve| have)? +w[io]n\b|\bcongrat|\bvictory\b").unwrap());
    let quits = games.iter().flat_map(|game| &game.steps).filter(|step| step.key.is_none());
    let endings = quits.map(|step| &step.scene).filter(|scene| scene.end.is_some());
    let is_claim = |line: &str| VICTORY.is_match(line) && !ordinary.contains(&wording(line));
    let claims = endings.filter(|scene| scene.lines.iter().any(|line| is_claim(&line.text)));
    claims.flat_map(|scene| scene.wordings()).collect()
}
