//! `maze` and `final-board`.

use super::ending::Endings;
use super::movement::is_transposed;
use super::place;
use crate::engine::readers::words::is_worded;
use crate::engine::verdict::{Fault, Ruling, Rulings, Topic};
use crate::games::mouse_race::criteria::NEVER_REDRAWN;
use crate::games::mouse_race::evidence::{Evidence, Move, Went, first};
use crate::games::mouse_race::observation::Observation;
use crate::model::program::Phase;
use crate::reference::grid::Cell;
use crate::reference::mouse_race::State;

pub fn judge(evidence: &Evidence, endings: &Endings, rulings: &mut Rulings) {
    if has_unread_picture(evidence) {
        rulings.unread =
            Some(evidence.opening_fault(Topic::Maze, "The grader could not read this drawing as a maze."));
        return;
    }
    let hint = is_transposed(evidence).then_some("Rows and columns are swapped: the row is the first index.");
    let wrong = wrong_maze(evidence).map(|fault| fault.hinted(hint));
    let is_undrawn = |made: &&Move| made.after.view.drawing.is_none();
    let missing =
        first(endings.all().filter(is_undrawn).filter(|win| win.after.phase != Phase::Failed), |win| {
            win.fault(Topic::Maze, "The maze is not drawn once more after the winning move.")
        });
    // A program that draws no maze after any move has made one mistake, for which `maze` is lost.
    if missing.is_some() && evidence.all(Went::Step).all(|step| is_undrawn(&step)) {
        rulings.obstruct(NEVER_REDRAWN, wrong.clone());
    } else {
        rulings.rule("final-board", Ruling::of(missing, endings.all().any(|win| !is_undrawn(&win))));
    }
    rulings.rule("maze", Ruling::of(wrong, true));
}

fn wrong_maze(evidence: &Evidence) -> Option<Fault> {
    if let Some((topic, why)) = flaw(evidence, evidence.opening(), evidence.edition.race.maze.start) {
        return Some(evidence.opening_fault(topic, why));
    }
    let only_once = evidence.moves.iter().all(|made| made.after.view.drawing.is_none());
    let counts = |made: &&Move| {
        matches!(made.went, Went::Step | Went::Bump) || only_once && made.after.phase == Phase::Waiting
    };
    let fault =
        |made: &Move| flaw(evidence, made.after, made.after.mouse).map(|(topic, why)| made.fault(topic, why));
    Fault::first(evidence.moves.iter().filter(counts).filter_map(fault))
}

/// Whether two thirds as many lines as the maze has rows hold no word, and were not read as a maze.
fn has_unread_picture(evidence: &Evidence) -> bool {
    let no_score = evidence.race.rules.no_score.to_string();
    let lines = evidence.opening().view.words.lines();
    let mut wordless: Vec<&str> =
        lines.filter(|line| !is_worded(line) && !line.contains(&no_score)).collect();
    wordless.dedup();
    !evidence.player.dialect.draws_a_maze && wordless.len() * 3 >= evidence.race.maze.open.len() * 2
}

/// The first way in which a turn's drawing differs from the reference's with the mouse on `mouse`.
fn flaw(evidence: &Evidence, seen: &Observation, mouse: Cell) -> Option<(Topic, String)> {
    let race = &evidence.edition.race;
    let wanted = race.rows(State { mouse, cat: None, score: 0 });
    let why = match &seen.view.drawing {
        None if seen.key.is_empty() => "No maze is drawn before the first move.".to_owned(),
        None => format!("The maze is not drawn after `{}`.", seen.key),
        Some(drawing) if drawing.is_stretched => {
            "The maze is drawn with more than one character per cell.".to_owned()
        }
        Some(drawing) if drawing.rows.len() != wanted.len() => {
            format!("The maze has {} rows, and should have {}.", drawing.rows.len(), wanted.len())
        }
        Some(drawing) => {
            let cat = evidence.player.dialect.cat.filter(|_| race.rules.cat);
            let mut rows = (0..).zip(drawing.rows.iter().zip(&wanted));
            return rows.find_map(|(row, (drawn, wanted))| {
                Some((Topic::Row(row), flaw_in_row(row, drawn, wanted, cat)?))
            });
        }
    };
    Some((Topic::Maze, why))
}

fn flaw_in_row(row: i32, drawn: &[char], wanted: &[char], cat: Option<char>) -> Option<String> {
    if drawn.len() != wanted.len() {
        let (width, due) = (drawn.len(), wanted.len());
        return Some(format!("Row {row} of the maze (the top is 0) is {width} wide, and should be {due}."));
    }
    let mut pairs = (0..).zip(drawn.iter().zip(wanted));
    let (column, (&drawn, &wanted)) =
        pairs.find(|(_, (drawn, wanted))| drawn != wanted && Some(**drawn) != cat)?;
    let [drawn, wanted] =
        [drawn, wanted].map(|glyph| if glyph == ' ' { "a space".to_owned() } else { format!("`{glyph}`") });
    Some(format!("The maze has {drawn} at {}, where {wanted} belongs.", place(Cell::new(row, column))))
}
