//! What is told of a program besides its findings.

use super::analysis::Analysis;
use super::cat;
use crate::common::text::count;
use crate::engine::dialogue::GAMES;
use crate::engine::readers::offers::offers_moves;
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

/// The settings of the edition that this program seems to be written for.
pub fn fitting_rules(analysis: &Analysis) -> Vec<String> {
    let Evidence { rules, model, lesson, games, .. } = analysis.evidence;
    if analysis.unread.is_some() || model.keys.none_works() {
        return Vec::new();
    }
    let counts: BTreeSet<usize> =
        games.iter().map(|game| game.listing.walls.len()).filter(|&walls| walls > 0).collect();
    let is_possible = |&walls: &usize| (Rules { size: model.size, walls, ..*rules }).check().is_ok();
    let walls = counts
        .first()
        .copied()
        .filter(|&walls| counts.len() == 1 && walls != rules.walls)
        .filter(is_possible);
    let has_other_cat =
        lesson.dialect.has_cat() != rules.cat && !(rules.cat && cat::may_be_shown_otherwise(analysis));
    let settings = [
        (model.size != rules.size).then(|| format!("size = {}", model.size)),
        walls.map(|walls| format!("walls = {walls}")),
        has_other_cat.then(|| format!("cat = {}", !rules.cat)),
    ];
    settings.into_iter().flatten().collect()
}
