//! `wording`: the five fixed lines, a fifth each.

use super::ending::Endings;
use super::notices::shapes_of;
use super::scoring::final_scores;
use crate::finding::{Finding, Loss, Outcome};
use crate::games::mouse_race::evidence::{Evidence, Kind, Move};
use crate::games::mouse_race::fixed_lines::FixedLine;
use crate::games::mouse_race::frame::Phase;

/// `others` are the findings so far. A line that is missing altogether was charged to one of them.
pub fn judge(evidence: &Evidence, endings: &Endings, others: &[Finding]) -> Finding {
    let lines = &evidence.game.lines;
    let has_passed = |id: &str| {
        others.iter().any(|finding| finding.criterion == id && finding.outcome == Outcome::Earned(1.0))
    };
    let turns = || evidence.all(Kind::Step).chain(evidence.all(Kind::Bump));
    let reworded =
        |name: &str, line: &FixedLine| Loss::new(format!("The {name} should read `{}`.", line.wanted));
    let check = |name: &str, line: &FixedLine, moves: Vec<&Move>| {
        evidence.loss(moves.into_iter().filter(|made| !line.is_exactly_in(made.words())), |_| {
            reworded(name, line)
        })
    };
    let first = evidence.first();
    let opening = &first.frames[0];
    let check_opening = |name: &str, line: &FixedLine| {
        (!line.is_exactly_in(&opening.view.words)).then(|| evidence.shown(reworded(name, line), first, 0))
    };

    let with_score = turns().filter(|made| evidence.scores.read(made.after).is_some()).collect();
    let score = check_opening("score line", &lines.score).filter(|_| evidence.scores.read(opening).is_some());
    let score = score.or_else(|| check("score line", &lines.score, with_score));
    // A prompt that is not flushed comes a turn late, so the opening alone may lack it.
    let prompted = turns()
        .filter(|made| made.after.view.drawing.is_some() || !evidence.player.dialect.draws_a_maze)
        .collect();
    let prompt = check("prompt", &lines.prompt, prompted);
    let is_ever_right = evidence.moves.iter().any(|made| lines.prompt.is_exactly_in(made.words()));
    let prompt = check_opening("prompt", &lines.prompt).filter(|_| !is_ever_right).or(prompt);
    let on_steps = shapes_of(evidence.all(Kind::Step));
    let noticed = evidence
        .all(Kind::Bump)
        .filter(|bump| evidence.has(Kind::Step) && !bump.shapes().is_subset(&on_steps))
        .collect();
    let bump = check("message for a bump", &lines.bump, noticed);
    let finished = || endings.all().filter(|win| win.after.phase == Phase::Over);
    let announced = finished().filter(|win| endings.says_it_is_over(evidence, win)).collect();
    let game_over = check("game-over message", &lines.game_over, announced);
    let totalled = finished()
        .filter(|win| has_passed("cheese-bonus") || !final_scores(evidence, endings, win).is_empty())
        .collect();
    let final_score = check("final score line", &lines.final_score, totalled);

    let mut losses: Vec<Loss> = [score, prompt, bump, game_over, final_score].into_iter().flatten().collect();
    if evidence.has(Kind::Step) {
        return Finding::of_parts("wording", 5, losses);
    }
    // A game that cannot be played earns only the lines that it did print.
    let printed = |line: &&FixedLine| {
        line.is_exactly_in(&opening.view.words)
            || evidence.moves.iter().any(|made| line.is_exactly_in(made.words()))
    };
    let seen = [&lines.score, &lines.prompt, &lines.bump, &lines.game_over, &lines.final_score]
        .into_iter()
        .filter(printed)
        .count();
    if seen + losses.len() < 5 {
        losses.push(Loss::new("The game did not get far enough to print all five fixed lines."));
    }
    Finding::share("wording", seen as f64 / 5.0, losses)
}
