//! What was seen of one game.

use super::layout::{Page, Reader};
use super::picture::{Glyph, Picture};
use crate::engine::readers::numbers::shape;
use crate::engine::readers::screen::Line;
use crate::program::{End, Failure, FailureKind, Run};
use crate::reference::food_maze::Maze;
use crate::reference::grid::Cell;
use regex::Regex;
use std::collections::BTreeSet;
use std::sync::LazyLock;

pub struct Record {
    pub maze: Maze,
    pub reader: Reader,
    pub run: Run,
    /// Where the player was first drawn.
    pub start: Cell,
    pub opening: Scene,
    pub steps: Vec<Step>,
    /// Glyphs that stood on an empty cell where the player had never been.
    pub ghost_glyphs: BTreeSet<Glyph>,
    pub is_hidden: bool,
}

/// One key and all that followed until the program was ready for the next.
pub struct Step {
    /// `None` for a scenario's line that is no direction's key.
    pub key: Option<char>,
    pub from: Cell,
    /// `None` where the player could not be found.
    pub to: Option<Cell>,
    pub scene: Scene,
    /// A question came after the key, and the grader guessed an answer.
    pub was_asked: bool,
    /// What came of it, where the program still waited with the player on the target.
    pub wait: Option<Wait>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wait {
    /// It ended once it was answered.
    Pause,
    /// It asked for a move, and ended after that.
    EndedLate,
    PlayedOn,
    /// It asked something, and no answer that was tried ended it.
    Unclear,
}

/// The opening, or what one step printed.
#[derive(Default)]
pub struct Scene {
    pub sights: Vec<Sight>,
    pub lines: Vec<Line>,
    /// The index of its last turn in the run.
    pub turn: usize,
    pub end: Option<End>,
}

pub struct Sight {
    pub picture: Picture,
    pub turn: usize,
}

impl Record {
    /// Scene 0 is the opening, and scene `n + 1` follows step `n`.
    pub fn scenes(&self) -> impl DoubleEndedIterator<Item = &Scene> {
        [&self.opening].into_iter().chain(self.steps.iter().map(|step| &step.scene))
    }

    pub fn scene(&self, index: usize) -> &Scene {
        index.checked_sub(1).map_or(&self.opening, |step| &self.steps[step].scene)
    }

    pub fn position(&self) -> Cell {
        self.steps.last().map_or(self.start, |step| step.to.unwrap_or(step.from))
    }

    pub fn latest_picture(&self) -> &Picture {
        self.scenes().rev().find_map(Scene::picture).unwrap_or(&self.reader.first)
    }
}

impl Scene {
    pub fn of(page: Page, turn: usize) -> Self {
        let mut scene = Self::default();
        scene.add(page, turn);
        scene
    }

    pub fn add(&mut self, page: Page, turn: usize) {
        let drawn = self.sights.len();
        let later = |line: Line| Line { after_drawings: line.after_drawings + drawn, ..line };
        self.lines.extend(page.lines.into_iter().map(later));
        self.sights.extend(page.pictures.into_iter().map(|picture| Sight { picture, turn }));
        self.turn = turn;
    }

    /// The last drawing.
    pub fn picture(&self) -> Option<&Picture> {
        self.sights.last().map(|sight| &sight.picture)
    }

    /// The last line, unless a drawing follows it.
    pub fn last_words(&self) -> &str {
        let last = self.lines.last().filter(|line| line.after_drawings == self.sights.len());
        last.map_or("", |line| &line.text)
    }

    pub fn prompt(&self) -> String {
        wording(self.last_words())
    }

    pub fn wordings(&self) -> impl Iterator<Item = String> {
        self.lines.iter().map(|line| wording(&line.text)).filter(|wording| !wording.is_empty())
    }

    pub fn failure(&self) -> Option<&Failure> {
        match &self.end {
            Some(End::Failed(failure)) => Some(failure),
            _ => None,
        }
    }
}

/// A line without its numbers and without any echo of a key, whichever that was.
pub fn wording(line: &str) -> String {
    static LONE_LETTER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?-u:\b[A-Za-z]\b)").unwrap());
    shape(&LONE_LETTER.replace_all(line, ""), "")
}

pub fn ghost_glyphs(games: &[Record]) -> BTreeSet<Glyph> {
    games.iter().flat_map(|game| &game.ghost_glyphs).copied().collect()
}

pub fn ghosts_in(picture: &Picture, glyphs: &BTreeSet<Glyph>) -> Vec<Cell> {
    if glyphs.is_empty() { Vec::new() } else { picture.find(|glyph| glyphs.contains(&glyph)) }
}

/// Whether it ended in a way that takes the whole of some limit to find out.
pub fn has_hung(run: &Run) -> bool {
    run.last().failure().is_some_and(|failure| failure.kind != FailureKind::Crash)
}
