//! One turn as read, and one game as a list of them.

use super::layout::{Page, Reader};
use super::picture::{Glyph, Picture};
use crate::engine::verdict::At;
use crate::model::program::{Phase, Run};
use crate::reference::food_maze::Maze;
use crate::reference::grid::Cell;
use std::collections::BTreeSet;

/// The opening or one key, with any question that came before the next.
pub struct Observation {
    /// `None` for the opening, and for a line that is no direction's key.
    pub key: Option<char>,
    pub from: Cell,
    /// `None` where the player could not be found.
    pub to: Option<Cell>,
    pub page: Page,
    pub phase: Phase,
    /// How many lines had been typed by its end.
    pub lines: usize,
    /// The game asked for a move with the player on the target, and ended after that one.
    pub ends_late: bool,
}

pub struct Record {
    pub index: usize,
    pub maze: Maze,
    pub reader: Reader,
    pub run: Run,
    pub observations: Vec<Observation>,
    /// Glyphs that stood on an empty cell where the player had never been.
    pub ghost_glyphs: BTreeSet<Glyph>,
    pub is_hidden: bool,
}

impl Record {
    pub fn at(&self, step: usize) -> At {
        At { is_hidden: self.is_hidden, lines: self.observations[step].lines, game: self.index, step }
    }

    /// Where the player was first drawn.
    pub fn start(&self) -> Cell {
        self.observations[0].from
    }

    pub fn now(&self) -> &Observation {
        self.observations.last().expect("a game has an opening")
    }

    pub fn position(&self) -> Cell {
        self.now().to.unwrap_or(self.now().from)
    }

    /// The last drawing of each turn that has one.
    pub fn pictures(&self) -> impl DoubleEndedIterator<Item = &Picture> {
        self.observations.iter().filter_map(|seen| seen.page.picture())
    }

    pub fn latest_picture(&self) -> &Picture {
        self.pictures().next_back().unwrap_or(&self.reader.first)
    }
}

pub fn ghost_glyphs(games: &[Record]) -> BTreeSet<Glyph> {
    games.iter().flat_map(|game| &game.ghost_glyphs).copied().collect()
}

pub fn ghosts_in(picture: &Picture, glyphs: &BTreeSet<Glyph>) -> Vec<Cell> {
    if glyphs.is_empty() { Vec::new() } else { picture.find(|glyph| glyphs.contains(&glyph)) }
}
