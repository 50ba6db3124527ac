//! One turn as read, and one game as a list of them.

use crate::engine::readers::score::ShownNumbers;
use crate::engine::readers::screen::Drawing;
use crate::engine::verdict::At;
use crate::model::program::{Phase, Run};
use crate::reference::grid::{Cell, distance};

/// What a turn's text holds.
#[derive(Default)]
pub struct View {
    /// Its last maze.
    pub drawing: Option<Drawing>,
    /// Its other lines.
    pub words: String,
    /// How many bytes of `words` come before that maze.
    pub before_drawing: usize,
    /// The score in the handout's words, and else every number that may be it.
    pub score: Option<i64>,
    pub numbers: ShownNumbers,
}

impl View {
    /// Where a glyph is drawn. Among several, as when it leaves a trail, that is the one not drawn before.
    pub fn find(&self, glyph: char, before: Option<&Self>) -> Option<Cell> {
        let mut cells = self.drawing.as_ref()?.find(glyph);
        if let (2.., Some(earlier)) = (cells.len(), before.and_then(|view| view.drawing.as_ref())) {
            cells.retain(|&cell| earlier.at(cell) != Some(glyph));
        }
        (cells.len() == 1).then(|| cells[0])
    }
}

/// The opening or one key, with any question that came before the next.
pub struct Observation {
    pub key: String,
    /// How many lines had been typed by its end.
    pub lines: usize,
    pub view: View,
    pub phase: Phase,
    pub mouse: Cell,
    /// The mouse was seen there, or was reckoned to be there and later seen where that leads.
    pub is_sure: bool,
    pub cat: Option<Cell>,
    /// Where the game went on with the mouse on the cheese, the final score that one more bump brought.
    pub late_score: Option<i64>,
}

impl Observation {
    /// Whether the cat could have met the mouse between this turn and the next, whichever moved first.
    pub fn has_cat_near(&self, after: &Self) -> bool {
        let reaches = |cat: Cell| distance(cat, self.mouse).min(distance(cat, after.mouse)) <= 1;
        self.cat.is_some_and(reaches) || after.cat == Some(after.mouse)
    }
}

/// Why a game was played, where a check needs to know.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Any,
    /// A hidden scenario.
    Hidden,
    /// One key over and over.
    OneKey,
    /// One of a series in which each run finds the files of the one before.
    TopTen,
}

/// A game that is over.
pub struct Record {
    pub index: usize,
    pub run: Run,
    pub observations: Vec<Observation>,
    pub purpose: Purpose,
}

impl Record {
    pub fn opening(&self) -> &Observation {
        &self.observations[0]
    }

    pub fn at(&self, step: usize) -> At {
        let (is_hidden, lines) = (self.purpose == Purpose::Hidden, self.observations[step].lines);
        At { is_hidden, lines, game: self.index, step }
    }
}

pub fn ends_near_the_cat(observations: &[Observation]) -> bool {
    matches!(observations, [.., before, after] if before.has_cat_near(after))
}
