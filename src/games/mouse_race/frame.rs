//! One turn as read, and one game as a list of them.

use super::dialect::{Dialect, without_banner};
use crate::engine::readers::numbers::shape;
use crate::engine::readers::screen::{Drawing, Screen};
use crate::program::Run;
use crate::reference::grid::Cell;

/// The most lines kept from each end of a turn, so that debugging output costs no memory.
const LINES_KEPT: usize = 200;

/// What a turn's text holds.
#[derive(Clone, Default)]
pub struct View {
    /// Its last maze.
    pub drawing: Option<Drawing>,
    /// Its other lines.
    pub words: String,
    /// How many bytes of `words` come before that maze.
    pub before_drawing: usize,
}

impl View {
    pub fn read(text: &str, dialect: &Dialect, is_opening: bool) -> Self {
        let screen = Screen::read_tall(text, dialect.wall, dialect.fewest_rows);
        // Something else that is drawn with walls, such as a table, seldom has the maze's height.
        let drawings = screen.drawings.iter().enumerate();
        let maze =
            drawings.max_by_key(|(_, drawing)| drawing.rows.len().abs_diff(dialect.maze.open.len()) <= 1);
        let mut view = Self { drawing: maze.map(|(_, drawing)| drawing.clone()), ..Self::default() };
        if is_opening {
            view.drawing =
                view.drawing.map(|drawing| without_banner(drawing, dialect.wall, dialect.maze.open.len()));
        }
        let mut shapes = std::collections::HashSet::new();
        for (index, line) in screen.lines.iter().enumerate() {
            let is_near_an_end = index < LINES_KEPT || screen.lines.len() - index <= LINES_KEPT;
            if is_near_an_end || shapes.len() < LINES_KEPT && shapes.insert(shape(&line.text, "")) {
                view.words.extend([line.text.as_str(), "\n"]);
                if maze.is_none_or(|(index, _)| line.after_drawings <= index) {
                    view.before_drawing = view.words.len();
                }
            }
        }
        view
    }

    /// The line at which the program waits, which is empty if the maze came last.
    pub fn last_line(&self) -> &str {
        let after_drawing =
            if self.drawing.is_some() { &self.words[self.before_drawing..] } else { &self.words };
        after_drawing.lines().next_back().unwrap_or("")
    }

    /// Where a glyph is drawn. Among several, as when it leaves a trail, that is the one not drawn before.
    pub fn find(&self, glyph: char, before: Option<&Self>) -> Option<Cell> {
        let mut cells = self.drawing.as_ref()?.find(glyph);
        if let (2.., Some(earlier)) = (cells.len(), before.and_then(|view| view.drawing.as_ref())) {
            cells.retain(|&cell| earlier.at(cell) != Some(glyph));
        }
        (cells.len() == 1).then(|| cells[0])
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    /// It asks for a move.
    Playing,
    /// It has exited, or waits only to do so.
    Over,
    /// It crashed, hung or passed a limit.
    Failed,
}

/// The opening or one key, with any question that came before the next.
#[derive(Clone)]
pub struct Frame {
    pub key: String,
    /// The turn of the run that shows it best.
    pub turn: usize,
    pub view: View,
    pub phase: Phase,
    pub mouse: Cell,
    /// The mouse was seen there, or was reckoned to be there and later seen where that leads.
    pub is_sure: bool,
    pub cat: Option<Cell>,
    /// Where the game went on with the mouse on the cheese, the final score that one more bump brought.
    pub late_score: Option<i64>,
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
    pub run: Run,
    pub frames: Vec<Frame>,
    pub purpose: Purpose,
}
