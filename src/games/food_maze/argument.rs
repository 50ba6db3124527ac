//! Rules on `maze-argument`, from the attempts to hand over a maze.

use super::criteria::{MAZE_ARGUMENT, NO_FIRST_MOVE};
use super::entrance::{EntranceSearch, Handover};
use super::observer::draws_a_maze;
use crate::engine::readers::screen::Screen;
use crate::engine::verdict::{Fault, Ruling, Rulings};
use crate::engine::witness::{self, Expected, lines_where, stopped};
use crate::model::finding::Loss;
use crate::model::program::{Phase, Run};
use crate::reference::food_maze::{Maze, Rules, State};

const BY_ARGUMENT: &str = "Given a maze file as its argument";

pub fn judge(rules: &Rules, search: &EntranceSearch) -> Ruling {
    let by_default = format!("Run without an argument, and with a test maze in {}", rules.file);
    let is_unmet = |attempt: &Handover| attempt.style.is_none() || attempt.name_asked_at.is_some();
    let halves = [(&search.by_argument, BY_ARGUMENT), (&search.by_default, &by_default)];
    let unmet = halves.into_iter().filter(|(attempts, _)| attempts.iter().all(is_unmet));
    Ruling::of_parts(2, unmet.map(|(attempts, given)| fault(rules, &attempts[0], given)).collect())
}

/// Says why no test maze was ever seen. Output that follows the maze is a drawing that was not understood.
pub fn without_a_game(rules: &Rules, search: &EntranceSearch) -> Rulings {
    let [named, unnamed] = [&search.by_argument, &search.by_default].map(|attempts| &attempts[0].opening);
    let outline = |output: &str| {
        let wall = Screen::wall_glyph(output, rules.glyphs.wall).unwrap_or(rules.glyphs.wall);
        Screen::read(output, wall).drawings.last().map(|drawing| drawing.find(wall))
    };
    let follows_maze = |attempts: &[Handover]| {
        let (one, other) = (&attempts[0].opening.text, &attempts[1].opening.text);
        if draws_a_maze(rules, one) { outline(one) != outline(other) } else { one != other }
    };
    let is_waiting = [named, unnamed].iter().any(|opening| opening.phase() == Phase::Waiting);
    let plays_another = [named, unnamed].iter().any(|opening| draws_a_maze(rules, &opening.text));
    let is_silent = [named, unnamed].iter().all(|opening| opening.text.trim().is_empty());
    let varies = follows_maze(&search.by_argument) || follows_maze(&search.by_default);
    let (mut rulings, first) = (Rulings::default(), &search.by_argument[0]);
    if is_waiting && (varies || !(plays_another || is_silent)) {
        let why = Loss::new("The grader could not find the maze and its player in what the program prints.");
        rulings.unread = Some(shown(rules, why, &first.run, &first.maze));
    } else {
        let fault = fault(rules, first, BY_ARGUMENT);
        rulings.obstruct(NO_FIRST_MOVE, Some(fault.clone()));
        rulings.rule(MAZE_ARGUMENT, Ruling::lost(fault));
    }
    rulings
}

fn fault(rules: &Rules, attempt: &Handover, given: &str) -> Fault {
    let Handover { opening, run, maze, .. } = attempt;
    let told = |what: &str| Loss::new(format!("{given}, the program {what}."));
    let loss = match opening.phase() {
        Phase::Failed => stopped(opening, given),
        _ if attempt.name_asked_at.is_some() => told("asked for the name of a file"),
        _ if draws_a_maze(rules, &opening.text) => told("drew a different maze"),
        Phase::Ended => told("ended without drawing it"),
        Phase::Waiting => told("did not draw it"),
    };
    let asked = attempt.name_asked_at.unwrap_or(run.lines.len());
    let until_asked =
        Run { lines: run.lines[..asked].to_vec(), turns: run.turns[..=asked].to_vec(), ..run.clone() };
    shown(rules, loss, &until_asked, maze)
}

/// For a run that did not draw its maze.
pub fn shown(rules: &Rules, loss: Loss, run: &Run, maze: &Maze) -> Fault {
    let expected =
        [Expected { text: State::new(maze.clone()).screen(rules).text, last_turn: run.lines.len() }];
    let is_row = |line: &str| line.trim_start().starts_with(rules.glyphs.wall);
    Fault::given(loss.shown_by(witness::beside(run, &expected, |_, text| lines_where(text, is_row))))
}
