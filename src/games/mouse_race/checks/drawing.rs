//! `maze` and `final-board`.

use super::ending::Endings;
use super::movement::is_transposed;
use super::{finding, place};
use crate::finding::{Finding, Loss};
use crate::games::mouse_race::evidence::{Evidence, Kind, Move};
use crate::games::mouse_race::frame::Frame;
use crate::reference::grid::Cell;
use crate::reference::mouse_race::State;

/// This many lines with no word in them are a picture of some kind.
const LINES_OF_A_PICTURE: usize = 8;

pub fn maze(evidence: &Evidence) -> Option<Finding> {
    let (race, first) = (&evidence.game.race, evidence.first());
    let shown = |why: String, record, index| {
        let hint =
            is_transposed(evidence).then_some("Rows and columns are swapped: the row is the first index.");
        evidence.shown_beside(
            race,
            |key| evidence.habits.steady(key),
            Loss::new(why).hinted(hint),
            record,
            index,
        )
    };
    if has_unread_picture(evidence) {
        return Some(Finding::review(
            "maze",
            shown("The grader could not read this drawing as a maze.".to_owned(), first, 0),
        ));
    }
    if let Some(why) = flaw(evidence, &first.frames[0], race.maze.start) {
        return Some(Finding::fail("maze", shown(why, first, 0)));
    }
    let only_once = evidence.moves.iter().all(|made| made.after.view.drawing.is_none());
    let counts =
        |made: &&Move| matches!(made.kind, Kind::Step | Kind::Bump) || only_once && made.turn().end.is_none();
    let wrong = evidence
        .moves
        .iter()
        .filter(counts)
        .filter(|made| flaw(evidence, made.after, made.after.mouse).is_some());
    let loss = evidence.loss(wrong, |made| {
        shown(flaw(evidence, made.after, made.after.mouse).unwrap_or_default(), made.record, made.index)
    });
    finding("maze", true, loss)
}

pub fn final_board(evidence: &Evidence, endings: &Endings) -> Option<Finding> {
    if has_unread_picture(evidence) {
        let doubt = Loss::new("The grader could not read this drawing as a maze.");
        return Some(Finding::review("final-board", evidence.shown(doubt, evidence.first(), 0)));
    }
    let missing =
        endings.all().filter(|made| made.after.view.drawing.is_none() && made.turn().failure().is_none());
    let loss =
        evidence.loss(missing, |_| Loss::new("The maze is not drawn once more after the winning move."));
    // A program that draws no maze after any move has made one mistake, for which `maze` is lost.
    if loss.is_some() && evidence.all(Kind::Step).all(|step| step.after.view.drawing.is_none()) {
        return Some(Finding::blocked("final-board", maze(evidence)?.losses.pop()?));
    }
    finding("final-board", endings.all().any(|made| made.after.view.drawing.is_some()), loss)
}

fn has_unread_picture(evidence: &Evidence) -> bool {
    let is_wordless =
        |line: &&str| !line.as_bytes().windows(3).any(|letters| letters.iter().all(u8::is_ascii_alphabetic));
    let mut wordless: Vec<&str> = evidence.first().frames[0].view.words.lines().filter(is_wordless).collect();
    wordless.retain(|line| !line.contains(&evidence.game.race.rules.no_score.to_string()));
    wordless.dedup();
    !evidence.player.dialect.draws_a_maze && wordless.len() >= LINES_OF_A_PICTURE
}

/// The first way in which a frame's drawing differs from the reference's with the mouse on `mouse`.
fn flaw(evidence: &Evidence, frame: &Frame, mouse: Cell) -> Option<String> {
    let race = &evidence.game.race;
    let Some(drawing) = &frame.view.drawing else {
        return Some(match frame.key.as_str() {
            "" => "No maze is drawn before the first move.".to_owned(),
            key => format!("The maze is not drawn after `{key}`."),
        });
    };
    if drawing.is_stretched {
        return Some("The maze is drawn with more than one character per cell.".to_owned());
    }
    let wanted = race.rows(State { mouse, cat: None, score: 0 });
    if drawing.rows.len() != wanted.len() {
        return Some(format!("The maze has {} rows, and should have {}.", drawing.rows.len(), wanted.len()));
    }
    let cat = evidence.player.dialect.cat.filter(|_| race.rules.cat);
    (0..).zip(drawing.rows.iter().zip(&wanted)).find_map(|(row, (drawn, wanted))| {
        if drawn.len() != wanted.len() {
            return Some(format!(
                "Row {row} of the maze (the top is 0) is {} wide, and should be {}.",
                drawn.len(),
                wanted.len()
            ));
        }
        let mut pairs = (0..).zip(drawn.iter().zip(wanted));
        let (column, (drawn, wanted)) =
            pairs.find(|(_, (drawn, wanted))| drawn != wanted && Some(**drawn) != cat)?;
        let name = |glyph: char| if glyph == ' ' { "a space".to_owned() } else { format!("`{glyph}`") };
        Some(format!(
            "The maze has {} at {} (from 0), where {} belongs.",
            name(*drawn),
            place(Cell::new(row, column)),
            name(*wanted)
        ))
    })
}
