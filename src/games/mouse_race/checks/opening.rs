//! `header` and `welcome`.

use crate::engine::lexicon::header::{names_a_term, names_an_assignment};
use crate::finding::{Finding, Loss};
use crate::games::mouse_race::evidence::Evidence;
use crate::games::mouse_race::frame::Phase;

pub fn judge(evidence: &Evidence) -> Vec<Finding> {
    let opening = &evidence.first().frames[0];
    let welcome = &evidence.game.lines.welcome;
    let before_maze = &opening.view.words[..opening.view.before_drawing];
    let has_welcome = welcome.occurs_in(before_maze);
    // A program that never got going may have been about to print them.
    if opening.phase != Phase::Playing && !has_welcome && opening.view.drawing.is_none() {
        return Vec::new();
    }
    let loss = |message: String| evidence.shown(Loss::new(message), evidence.first(), 0);
    let is_like_welcome =
        |line: &&str| strsim::sorensen_dice(&line.to_uppercase(), &welcome.wanted.to_uppercase()) > 0.55;
    let no_welcome = (!has_welcome).then(|| {
        let near_miss = before_maze
            .lines()
            .find(is_like_welcome)
            .map(|_| "Copy the message letter for letter, capitals included.");
        loss(format!("`{}` is not printed before the first maze.", welcome.wanted)).hinted(near_miss)
    });

    let lines = &evidence.game.lines;
    let header = welcome.text_before(before_maze).lines();
    let header = header.filter(|line| {
        !is_like_welcome(line) || has_welcome || line.contains(|letter: char| letter.is_ascii_digit())
    });
    let header = header
        .filter(|line| !lines.score.occurs_in(line) && !lines.prompt.occurs_in(line))
        .collect::<Vec<_>>()
        .join("\n");
    let next = if has_welcome { "welcome" } else { "first maze" };
    let header = if header.contains(char::is_alphabetic) {
        let missing = [
            (names_a_term(&header), "no semester or year"),
            (names_an_assignment(&header), "no assignment number"),
        ];
        let missing: Vec<&str> =
            missing.into_iter().filter(|(found, _)| !found).map(|(_, what)| what).collect();
        let lacks =
            (!missing.is_empty()).then(|| loss(format!("The header shows {}.", missing.join(" and "))));
        Finding::of_parts("header", 2, Vec::from_iter(lacks))
    } else {
        Finding::fail(
            "header",
            loss(format!("No header (course, semester, name, assignment number) comes before the {next}.")),
        )
    };
    vec![header, Finding::pass_unless("welcome", no_welcome)]
}
