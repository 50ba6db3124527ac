//! `header` and `welcome`.

use crate::engine::lexicon::header::{names_a_term, names_an_assignment};
use crate::engine::verdict::{Ruling, Rulings, Topic};
use crate::games::mouse_race::evidence::Evidence;
use crate::model::program::Phase;

pub fn judge(evidence: &Evidence, rulings: &mut Rulings) {
    let (opening, lines) = (evidence.opening(), &evidence.edition.lines);
    let (welcome, before_maze) = (&lines.welcome, &opening.view.words[..opening.view.before_drawing]);
    let has_welcome = welcome.occurs_in(before_maze);
    // A program that never got going may have been about to print them.
    if opening.phase != Phase::Waiting && !has_welcome && opening.view.drawing.is_none() {
        return;
    }
    let is_like_welcome =
        |line: &&str| strsim::sorensen_dice(&line.to_uppercase(), &welcome.wanted.to_uppercase()) > 0.55;
    let no_welcome = (!has_welcome).then(|| {
        let near_miss = before_maze.lines().find(is_like_welcome);
        let why = format!("`{}` is not printed before the first maze.", welcome.wanted);
        let fault = evidence.opening_fault(Topic::lines(&welcome.words, near_miss.unwrap_or_default()), why);
        fault.hinted(near_miss.map(|_| "Copy the message letter for letter, capitals included."))
    });
    rulings.rule("welcome", Ruling::of(no_welcome, true));

    let header = welcome.text_before(before_maze).lines().filter(|line| {
        let is_welcome =
            is_like_welcome(line) && !has_welcome && !line.contains(|letter: char| letter.is_ascii_digit());
        line.contains(char::is_alphanumeric)
            && !is_welcome
            && !lines.score.occurs_in(line)
            && !lines.prompt.occurs_in(line)
    });
    let header = header.collect::<Vec<_>>().join("\n");
    let fault =
        |why| evidence.opening_fault(Topic::lines(&evidence.race.rules.messages.header, &header), why);
    let parts = [
        (names_a_term(&header), "no semester or year"),
        (names_an_assignment(&header), "no assignment number"),
    ];
    let missing: Vec<&str> = parts.into_iter().filter(|(found, _)| !found).map(|(_, what)| what).collect();
    let ruling = if !header.contains(char::is_alphabetic) {
        let next = if has_welcome { "welcome" } else { "first maze" };
        Ruling::lost(fault(format!(
            "No header (course, semester, name, assignment number) comes before the {next}."
        )))
    } else if missing.is_empty() {
        Ruling::Kept
    } else {
        let is_lacking =
            |line: &&str| (names_a_term(line) && !parts[0].0) || (names_an_assignment(line) && !parts[1].0);
        let lacking =
            Vec::from_iter(evidence.race.rules.messages.header.lines().filter(is_lacking)).join("\n");
        let why = format!("The header shows {}.", missing.join(" and "));
        Ruling::of_parts(
            2,
            vec![
                evidence.opening_fault(
                    Topic::lines(&lacking, if lacking.is_empty() { &header } else { "" }),
                    why,
                ),
            ],
        )
    };
    rulings.rule("header", ruling);
}
