//! `wording`: the five fixed lines, a fifth each.

use super::ending::Endings;
use super::notices::shapes_of;
use crate::engine::readers::numbers::numbers;
use crate::finding::{Finding, Loss};
use crate::games::mouse_race::evidence::{Evidence, Kind, Move};
use crate::games::mouse_race::fixed_lines::FixedLine;
use crate::games::mouse_race::frame::{Frame, Phase};

const LINES: usize = 5;

/// `others` are the findings so far. A line that is missing altogether was charged to one of them.
pub fn judge(evidence: &Evidence, endings: &Endings, others: &[Finding]) -> Finding {
    let has_right_bonus = others.contains(&Finding::pass("cheese-bonus"));
    let lines = &evidence.game.lines;
    let finished = || endings.all().filter(|win| win.after.phase == Phase::Over);
    let announced = finished().filter(|win| endings.says_it_is_over(evidence, win));
    // The running score, shown once more, is no attempt at the final one.
    let totalled = finished().filter(|win| {
        has_right_bonus
            || lines.final_score.occurs_in(win.words())
            || !numbers(endings.last_words(win).lines()).is_empty()
    });
    let losses = [
        score_line(evidence),
        prompt(evidence),
        bump_message(evidence),
        reworded_in(evidence, "game-over message", &lines.game_over, announced),
        reworded_in(evidence, "final score line", &lines.final_score, totalled),
    ];
    let losses = losses.into_iter().flatten().collect();
    if evidence.has(Kind::Step) {
        Finding::of_parts("wording", LINES, losses)
    } else {
        of_unplayable_game(evidence, losses)
    }
}

fn score_line(evidence: &Evidence) -> Option<Loss> {
    let (name, line) = ("score line", &evidence.game.lines.score);
    let has_score = |frame: &Frame| evidence.scores.read(frame).is_some();
    let at_start = reworded_at_start(evidence, name, line).filter(|_| has_score(&evidence.first().frames[0]));
    at_start
        .or_else(|| reworded_in(evidence, name, line, turns(evidence).filter(|made| has_score(made.after))))
}

fn prompt(evidence: &Evidence) -> Option<Loss> {
    let (name, line) = ("prompt", &evidence.game.lines.prompt);
    let is_whole_turn =
        |made: &&Move| made.after.view.drawing.is_some() || !evidence.player.dialect.draws_a_maze;
    let later = reworded_in(evidence, name, line, turns(evidence).filter(is_whole_turn));
    // A prompt that is not flushed comes a turn late, so the opening alone may lack it.
    let is_ever_right = evidence.moves.iter().any(|made| line.is_exactly_in(made.words()));
    reworded_at_start(evidence, name, line).filter(|_| !is_ever_right).or(later)
}

fn bump_message(evidence: &Evidence) -> Option<Loss> {
    let on_steps = shapes_of(evidence.all(Kind::Step));
    let has_notice = |bump: &&Move| evidence.has(Kind::Step) && !bump.shapes().is_subset(&on_steps);
    reworded_in(
        evidence,
        "message for a bump",
        &evidence.game.lines.bump,
        evidence.all(Kind::Bump).filter(has_notice),
    )
}

/// It earns only the lines that it did print.
fn of_unplayable_game(evidence: &Evidence, mut losses: Vec<Loss>) -> Finding {
    let lines = &evidence.game.lines;
    let is_printed = |line: &&FixedLine| {
        line.is_exactly_in(&evidence.first().frames[0].view.words)
            || evidence.moves.iter().any(|made| line.is_exactly_in(made.words()))
    };
    let all = [&lines.score, &lines.prompt, &lines.bump, &lines.game_over, &lines.final_score];
    let printed = all.into_iter().filter(is_printed).count();
    if printed + losses.len() < LINES {
        losses.push(Loss::new("The game did not get far enough to print all five fixed lines."));
    }
    Finding::share("wording", printed as f64 / LINES as f64, losses)
}

fn turns<'e, 'a>(evidence: &'e Evidence<'a>) -> impl Iterator<Item = &'e Move<'a>> {
    evidence.all(Kind::Step).chain(evidence.all(Kind::Bump))
}

fn reworded_at_start(evidence: &Evidence, name: &str, line: &FixedLine) -> Option<Loss> {
    let first = evidence.first();
    (!line.is_exactly_in(&first.frames[0].view.words)).then(|| evidence.shown(reworded(name, line), first, 0))
}

/// `moves` are those that print the line in some words.
fn reworded_in<'m, 'a: 'm>(
    evidence: &Evidence<'a>,
    name: &str,
    line: &FixedLine,
    moves: impl Iterator<Item = &'m Move<'a>>,
) -> Option<Loss> {
    evidence.loss(moves.filter(|made| !line.is_exactly_in(made.words())), |_| reworded(name, line))
}

fn reworded(name: &str, line: &FixedLine) -> Loss {
    Loss::new(format!("The {name} should read `{}`.", line.wanted))
}
