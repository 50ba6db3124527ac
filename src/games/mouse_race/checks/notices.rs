//! `bump-message`.

use super::ending::Endings;
use crate::engine::notices::UsualText;
use crate::engine::verdict::{Ruling, Topic};
use crate::games::mouse_race::evidence::{Evidence, Move, Went, first};

pub fn bump_message(evidence: &Evidence, endings: &Endings) -> Ruling {
    if !evidence.has(Went::Step) {
        return Ruling::UNTRIED;
    }
    let fixed = &evidence.edition.lines.bump;
    let wins = endings.all().filter(|win| !evidence.wayward_keys.contains(win.key()));
    let others = evidence.all(Went::Step).chain(wins);
    let elsewhere = UsualText::of(others.clone().map(Move::words));
    let is_silent = |bump: &&Move| !fixed.occurs_in(bump.words()) && !elsewhere.lacks(bump.words());
    let silence = first(evidence.all(Went::Bump).filter(is_silent), |bump| {
        let why = format!("`{}` bumps into a wall, and no message says so.", bump.key());
        bump.fault(Topic::lines(&fixed.words, ""), why)
    });
    // What every bump prints and only some other moves do is the notice, printed where it should not be.
    let (steps, bumps) = (evidence.wording(&[Went::Step]), evidence.wording(&[Went::Bump]));
    let is_shared = silence.is_some() && !elsewhere.is_told_from(&bumps);
    let is_alarm = |text: &&str| fixed.occurs_in(text) || (is_shared && steps.shares_notice(&bumps, text));
    let false_alarm = first(others.filter(|made| is_alarm(&made.words())), |made| {
        let why = format!("The message for a bump also follows `{}` when no wall is in the way.", made.key());
        made.fault(Topic::lines("", made.words().lines().find(is_alarm).unwrap_or_default()), why)
    });
    let mut unstopped = evidence.all(Went::ThroughWall).chain(evidence.all(Went::Stopped));
    let says_so_anyway = unstopped.any(|made| fixed.occurs_in(made.words()));
    Ruling::of(false_alarm.or(silence), evidence.has(Went::Bump) || says_so_anyway)
}
