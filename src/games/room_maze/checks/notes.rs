//! What is told of a program besides its findings.

use super::analysis::Analysis;
use super::cat;
use crate::common::text::count;
use crate::engine::dialogue::GAMES;
use crate::engine::readers::offers::offers_moves;
use crate::engine::verdict::Rulings;
use crate::games::room_maze::play::evidence::Evidence;
use crate::games::room_maze::reader::page::Page;
use crate::reference::room_maze::Rules;
use std::collections::BTreeSet;

pub fn of(analysis: &Analysis) -> Vec<String> {
    let Evidence { rules, lesson, takes_seed, is_pinned, .. } = analysis.evidence;
    let unpinned = format!(
        "Randomness cannot be pinned on this machine, so a witness may not replay, \
         and the games showed {} rather than {GAMES}.",
        count(analysis.mazes(true).len(), "maze")
    );
    // The keys are offered not in the opening, but at the top of each answer.
    let is_late = |page: Page| page.lines.len() > 1 && offers_moves(page.lines[0].text);
    let is_prompt_late = lesson.turns().next().is_some()
        && lesson.turns().all(is_late)
        && !lesson.openings().any(|page| offers_moves(&page.masked()));
    let notes = [
        (!takes_seed, unpinned.as_str()),
        (
            *takes_seed && !is_pinned,
            "The program's randomness escapes the grader's seed, so a witness may not replay.",
        ),
        (
            rules.cat && lesson.dialect.has_cat() && cat::starts(analysis).is_empty(),
            "The cat is not shown before the first move, so its start was judged from where it is after that.",
        ),
        (
            is_prompt_late,
            "The prompt appears only after the move has been typed. Flush the output before reading.",
        ),
    ];
    notes.into_iter().filter(|(holds, _)| *holds).map(|(_, note)| note.to_owned()).collect()
}

pub fn fit_rules(analysis: &Analysis, rulings: &mut Rulings) {
    let Evidence { rules, model, lesson, games, .. } = analysis.evidence;
    if analysis.unread.is_some() || model.keys.none_works() {
        return;
    }
    rulings.fits("size", Some(model.size), rules.size);
    let counts: BTreeSet<usize> =
        games.iter().map(|game| game.listing.walls.len()).filter(|&walls| walls > 0).collect();
    let is_possible = |&walls: &usize| (Rules { size: model.size, walls, ..*rules }).check().is_ok();
    rulings.fits(
        "walls",
        counts.first().copied().filter(|_| counts.len() == 1).filter(is_possible),
        rules.walls,
    );
    let is_in_doubt = rules.cat && cat::may_be_shown_otherwise(analysis);
    rulings.fits("cat", (!is_in_doubt).then(|| lesson.dialect.has_cat()), rules.cat);
}
