//! `wording`: the five fixed lines, a fifth each.

use super::ending::Endings;
use crate::engine::readers::numbers::numbers;
use crate::engine::verdict::{Fault, Ruling, Topic};
use crate::games::mouse_race::evidence::{Evidence, Move, Went, first};
use crate::games::mouse_race::fixed_lines::FixedLine;
use crate::games::mouse_race::observation::Observation;
use crate::model::program::Phase;

const LINES: usize = 5;

/// A line that is missing altogether is charged to its own criterion.
pub fn judge(evidence: &Evidence, endings: &Endings, has_right_bonus: bool) -> Ruling {
    let lines = &evidence.edition.lines;
    let finished = || endings.all().filter(|win| win.after.phase == Phase::Ended);
    let announced = finished().filter(|win| endings.says_it_is_over(win));
    // The running score, shown once more, is no attempt at the final one.
    let totalled = finished().filter(|win| {
        has_right_bonus
            || lines.final_score.occurs_in(win.words())
            || !numbers(endings.last_words(win).lines()).is_empty()
    });
    let steps = evidence.wording(&[Went::Step]);
    let noticed =
        evidence.all(Went::Bump).filter(|bump| evidence.has(Went::Step) && steps.lacks(bump.words()));
    let faults = [
        score_line(evidence),
        prompt(evidence),
        reworded("message for a bump", &lines.bump, noticed, |bump| {
            Topic::lines(&lines.bump.words, lines.bump.nearest_line(&steps.notices_in(bump.words())))
        }),
        reworded("game-over message", &lines.game_over, announced, |win| {
            Topic::lines(&lines.game_over.words, lines.game_over.nearest_line(&endings.last_words(win)))
        }),
        reworded("final score line", &lines.final_score, totalled, |win| endings.final_score_lines(win)),
    ];
    let faults = faults.into_iter().flatten().collect();
    if evidence.has(Went::Step) {
        Ruling::of_parts(LINES, faults)
    } else {
        of_unplayable_game(evidence, faults)
    }
}

fn score_line(evidence: &Evidence) -> Option<Fault> {
    let (name, line, opening) = ("score line", &evidence.edition.lines.score, evidence.opening());
    if evidence.score(opening).is_some() && !line.is_exactly_in(&opening.view.words) {
        return Some(evidence.opening_fault(Topic::Score, should_read(name, line)));
    }
    reworded(name, line, evidence.ordinary().filter(|made| evidence.score(made.after).is_some()), |_| {
        Topic::Score
    })
}

fn prompt(evidence: &Evidence) -> Option<Fault> {
    let (name, line, opening) = ("prompt", &evidence.edition.lines.prompt, evidence.opening());
    let topic = |seen: &Observation| {
        let last = seen.view.words[seen.view.before_drawing..].lines().next_back().unwrap_or_default();
        Topic::lines(&line.words, if evidence.edition.lines.score.occurs_in(last) { "" } else { last })
    };
    // A prompt that is not flushed comes a turn late, so the opening alone may lack it.
    if !evidence
        .moves
        .iter()
        .map(Move::words)
        .chain([&*opening.view.words])
        .any(|words| line.is_exactly_in(words))
    {
        return Some(evidence.opening_fault(topic(opening), should_read(name, line)));
    }
    let is_whole_turn =
        |made: &&Move| made.after.view.drawing.is_some() || !evidence.player.dialect.draws_a_maze;
    reworded(name, line, evidence.ordinary().filter(is_whole_turn), |made| topic(made.after))
}

/// It earns only the lines that it did print.
fn of_unplayable_game(evidence: &Evidence, mut faults: Vec<Fault>) -> Ruling {
    let lines = &evidence.edition.lines;
    let is_printed = |line: &&FixedLine| {
        line.is_exactly_in(&evidence.opening().view.words)
            || evidence.moves.iter().any(|made| line.is_exactly_in(made.words()))
    };
    let all = [&lines.score, &lines.prompt, &lines.bump, &lines.game_over, &lines.final_score];
    let printed = all.into_iter().filter(is_printed).count();
    if printed + faults.len() < LINES {
        faults.push(Fault::untried("The game did not get far enough to print all five fixed lines."));
    }
    if faults.is_empty() { Ruling::Kept } else { Ruling::Broken(printed as f64 / LINES as f64, faults) }
}

/// `moves` are those that print the line in some words.
fn reworded<'m, 'a: 'm>(
    name: &str,
    line: &FixedLine,
    moves: impl Iterator<Item = &'m Move<'a>>,
    topic: impl FnOnce(&Move) -> Topic,
) -> Option<Fault> {
    first(moves.filter(|made| !line.is_exactly_in(made.words())), |made| {
        made.fault(topic(made), should_read(name, line))
    })
}

fn should_read(name: &str, line: &FixedLine) -> String {
    format!("The {name} should read `{}`.", line.wanted)
}
