//! The check on how a game ends.

use super::moves::{Ground, Move, Moves};
use super::observation::Record;
use super::tally::{SWAPPED, Tallies};
use crate::engine::lexicon::mazes::claims_victory;
use crate::engine::notices::UsualText;
use crate::engine::verdict::{Ruling, Topic};
use crate::model::program::Phase;
use crate::reference::food_maze::{Rules, Tile};

pub fn check(rules: &Rules, games: &[Record], moves: &Moves) -> Ruling {
    let (arrivals, elsewhere): (Vec<&Move>, Vec<&Move>) = moves.all.iter().partition(|one| arrives(one));
    let everyday: Vec<String> =
        elsewhere.iter().filter(|one| one.goes_on()).map(|one| one.after.page.words()).collect();
    let ordinary = UsualText::of(everyday.iter().map(String::as_str));

    let (mut early, mut wins) = (Tallies::default(), Tallies::default());
    let early_ends: Vec<&&Move> = elsewhere.iter().filter(|one| one.has_exited()).collect();
    let is_swapped = early_ends.len() > 1 && early_ends.iter().all(|one| is_targets_mirror(one));
    let walls_are_to_blame = moves.only_bumps_end_early();
    for one in elsewhere.iter().filter(|one| one.ahead().is_some() && !one.has_failed()) {
        if one.goes_on() {
            early.of(one).keep();
        } else if !(walls_are_to_blame && one.is_fatal_bump()) {
            let fault = one.fault(Topic::Ending, "The game ended though the player was not on the target.");
            early.of(one).breach(moves.clarity_beyond_key(one), fault.hinted(is_swapped.then_some(SWAPPED)));
        }
    }

    // What a player who quits is told along with a claim of victory. A mere goodbye may serve for both endings.
    let quits = games
        .iter()
        .flat_map(|game| &game.observations[1..])
        .filter(|seen| seen.key.is_none() && seen.phase == Phase::Ended);
    let goodbyes: Vec<String> = quits.map(|seen| ordinary.notices_in(&seen.page.words())).collect();
    let false_victories =
        UsualText::of(goodbyes.iter().map(String::as_str).filter(|words| claims_victory(words)));
    for one in arrivals {
        let news = ordinary.notices_in(&one.after.page.words());
        let on = |topic, what: &str| one.fault(topic, format!("On the target, the program {what}."));
        let fault = match one.after.phase {
            Phase::Failed => one.stop(),
            Phase::Ended if false_victories.lacks(&news) => {
                wins.of(one).keep();
                continue;
            }
            Phase::Ended if news.is_empty() => on(
                Topic::lines(&rules.messages.won, ""),
                "quit without a message that other moves do not get",
            ),
            Phase::Ended => {
                on(Topic::lines("", &news), "announced a win just as it does to a player who quits")
            }
            Phase::Waiting if one.after.ends_late => on(Topic::Ending, "asked for another move")
                .hinted(Some("The game ends one move late, so the check may come before the move.")),
            Phase::Waiting if news.is_empty() => on(Topic::Ending, "went on as if nothing had happened"),
            Phase::Waiting => on(Topic::Ending, "printed a message but did not quit"),
        };
        wins.of(one).breach(moves.clarity_beyond_key(one), fault);
    }
    Ruling::of(early.fault().or(wins.fault()), wins.was_kept())
}

/// The last drawing is optional, and may be of the state before the move.
fn arrives(one: &Move) -> bool {
    one.landed == Some(Ground::Target)
        || (!one.goes_on() && !one.has_moved() && one.ahead() == Some(Ground::Target))
}

fn is_targets_mirror(one: &Move) -> bool {
    one.record.maze.tile(one.after.to.unwrap_or(one.after.from.step(one.way)).transposed()) == Tile::Target
}
