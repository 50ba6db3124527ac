//! Where the cells lie in a program's lines, and whether they correspond to those of a picture.

use super::glyphs::{Cut, indent, is_line, is_number};
use super::pictures::{CellGrid, Pictures};
use crate::engine::readers::words::is_worded;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lattice {
    pub layout: Cut,
    pub row_pace: usize,
    first_column: usize,
    column_pace: usize,
    /// Lines of any direction are one glyph, as in a wall of `+`, `-` and `|`.
    joins_lines: bool,
    /// All digits are one glyph, as where an empty cell shows its number.
    joins_digits: bool,
}

/// The solution's glyphs, each with the program's.
pub type Glyphs = Vec<(char, char)>;

/// A program's lines in one layout.
pub struct Canvas {
    pub rows: Vec<Vec<char>>,
    /// Whether each is a prompt or has words.
    pub is_text: Vec<bool>,
}

/// A picture laid over a canvas.
#[derive(Clone, Copy)]
pub struct Overlay<'a> {
    pub pictures: &'a Pictures,
    pub picture: &'a CellGrid,
    pub canvas: &'a Canvas,
    pub lattice: Lattice,
    pub top: usize,
    /// The solution's cells hold numbers, so a digit is no mere mark for an empty cell.
    pub has_numbers: bool,
}

impl Lattice {
    pub const PLAIN: Self = Self {
        layout: Cut::Characters,
        row_pace: 1,
        first_column: 0,
        column_pace: 1,
        joins_lines: false,
        joins_digits: true,
    };

    /// The plainest first. `has_digits` says that digits may be the program's glyphs.
    pub fn all(layout: Cut, has_digits: bool) -> impl Iterator<Item = Self> {
        let joins = [(false, true), (true, true), (false, false)];
        let joins = joins.into_iter().filter(move |(_, joins_digits)| *joins_digits || has_digits);
        let rows = joins.flat_map(|joins| (1..=4).map(move |row_pace| (joins, row_pace)));
        rows.flat_map(move |((joins_lines, joins_digits), row_pace)| {
            let columns = (1..=8).flat_map(|pace| (0..=12).map(move |first| (first, pace)));
            columns.map(move |(first_column, column_pace)| Self {
                layout,
                row_pace,
                first_column,
                column_pace,
                joins_lines,
                joins_digits,
            })
        })
    }

    /// The lines at which a picture could start.
    pub fn tops(self, picture: &CellGrid, canvas: &Canvas) -> std::ops::Range<usize> {
        0..canvas.rows.len().saturating_sub((picture.cells.len() - 1) * self.row_pace)
    }
}

impl Overlay<'_> {
    pub fn line(&self, row: usize) -> usize {
        self.top + row * self.lattice.row_pace
    }

    pub fn bottom(&self) -> usize {
        self.line(self.picture.cells.len() - 1)
    }

    /// The lines next to it that have no words, which are its frame.
    pub fn extent(&self) -> std::ops::Range<usize> {
        let is_text = &self.canvas.is_text;
        let above = (0..self.top).rev().take_while(|&line| !is_text[line]).count();
        let below = (self.bottom() + 1..is_text.len()).take_while(|&line| !is_text[line]).count();
        self.top - above..self.bottom() + 1 + below
    }

    fn left(&self) -> usize {
        let rows = (0..self.picture.cells.len()).map(|row| indent(&self.canvas.rows[self.line(row)]));
        self.lattice.first_column + if self.pictures.is_board { 0 } else { rows.min().unwrap_or(0) }
    }

    fn class(&self, glyph: char) -> char {
        let is_a_mark = self.lattice.joins_digits && !self.has_numbers && self.pictures.is_board;
        match glyph {
            _ if is_number(glyph) && is_a_mark => '0',
            _ if is_line(glyph) && self.lattice.joins_lines => '+',
            _ => glyph,
        }
    }

    /// Each cell by row and column, with the solution's glyph and the program's.
    pub fn cells(&self) -> impl Iterator<Item = ((usize, usize), char, char)> {
        let left = self.left();
        self.picture.places().map(move |(place @ (row, column), glyph)| {
            let own = self.canvas.rows[self.line(row)].get(left + column * self.lattice.column_pace);
            (place, glyph, self.class(own.copied().unwrap_or(' ')))
        })
    }

    /// Past the end of a row of the solution, a blank is right whatever stands for blanks within it.
    pub fn is_void(&self, (row, column): (usize, usize), own: char) -> bool {
        own == ' ' && column >= self.picture.cells[row].len()
    }

    /// The correspondence, if the cells have one that goes on from `known`, and no piece lies outside them.
    pub fn glyphs(&self, known: &Glyphs) -> Option<Glyphs> {
        let mut glyphs = known.clone();
        for (_, glyph, own) in self.cells().filter(|&(place, _, own)| !self.is_void(place, own)) {
            let is_allowed = glyph == own
                || (self.pictures.chosen.contains(&glyph)
                    && (own != ' ' || self.pictures.ground == Some(glyph)));
            match glyphs.iter().find(|pair| pair.0 == glyph || pair.1 == own) {
                Some(pair) if *pair == (glyph, own) => {}
                None if is_allowed => glyphs.push((glyph, own)),
                _ => return None,
            }
        }
        let is_in_words = (0..self.picture.cells.len()).all(|row| self.canvas.is_text[self.line(row)]);
        let is_exact = || glyphs.iter().all(|pair| pair.0 == pair.1);
        (self.strays(&glyphs).is_empty() && (!is_in_words || is_exact())).then_some(glyphs)
    }

    /// The lines that have a piece where the picture has no cell.
    pub fn strays(&self, glyphs: &Glyphs) -> Vec<usize> {
        let is_board = self.pictures.is_board;
        let is_piece = |own: char| {
            let may_frame = own == ' ' || (is_board && (is_line(own) || is_number(own)));
            // A row or a column in which the solution only ever has blanks cannot be seen in it.
            let is_ground = is_board && glyphs.contains(&(' ', own));
            !may_frame
                && !is_ground
                && glyphs.iter().any(|pair| pair.1 == own && self.pictures.pieces.contains(&pair.0))
        };
        let (left, pace, width) = (self.left(), self.lattice.column_pace, self.picture.width());
        let has_stray = |&line: &usize| {
            let row = &self.canvas.rows[line];
            let offset = line.checked_sub(self.top).filter(|_| line <= self.bottom());
            if offset.is_none_or(|offset| offset % self.lattice.row_pace > 0) {
                let is_repeat = offset.is_some() && *row == self.canvas.rows[line - 1];
                return !(is_board && (offset.is_none() || is_repeat)) && row.iter().copied().any(is_piece);
            }
            let right = (left + width * pace).min(row.len());
            let is_caption = |part: &[char]| is_worded(&String::from_iter(part));
            let is_in_a_cell = |column: usize| {
                let nearest = [column, column + pace - 1]
                    .map(|near| near.checked_sub(left).map(|offset| offset / pace));
                nearest
                    .into_iter()
                    .flatten()
                    .any(|cell| cell < width && row.get(left + cell * pace) == Some(&row[column]))
            };
            let is_beside = |column: usize| {
                (column < left && is_caption(&row[..left.min(row.len())]))
                    || (column >= right && is_caption(&row[right..]))
            };
            (0..row.len()).any(|column| is_piece(row[column]) && !is_in_a_cell(column) && !is_beside(column))
        };
        self.extent().filter(has_stray).collect()
    }
}
