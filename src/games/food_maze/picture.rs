//! A drawing of a maze, once it has been cut into cells.

use crate::common::counts::commonest;
use crate::reference::grid::Cell;
use std::cell::OnceCell;
use std::collections::BTreeMap;

/// What one cell shows, white space aside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Glyph(u64);

impl Glyph {
    pub const BLANK: Self = Self(0);

    /// The character, if it is a single one.
    pub fn letter(self) -> Option<char> {
        char::from_u32(self.0.try_into().ok()?).filter(|_| self != Self::BLANK)
    }

    pub fn of(letters: &[char]) -> Self {
        let visible = letters.iter().filter(|letter| !letter.is_whitespace());
        Self(visible.fold(0, |sum: u64, &letter| sum.wrapping_mul(0x11_0001).wrapping_add(letter.into())))
    }
}

/// One drawing, a glyph per cell.
#[derive(Clone, Debug)]
pub struct Picture {
    rows: Vec<Vec<Glyph>>,
    /// The stretches of each glyph, as first cell and length, since a drawing is searched many times over.
    runs: OnceCell<BTreeMap<Glyph, Vec<(Cell, i32)>>>,
}

impl Picture {
    pub fn new(rows: Vec<Vec<Glyph>>) -> Self {
        Self { rows, runs: OnceCell::new() }
    }

    pub fn bottom_row(&self) -> Option<&Vec<Glyph>> {
        self.rows.last()
    }

    pub fn at(&self, cell: Cell) -> Glyph {
        let row = self.rows.get(cell.row as usize);
        row.and_then(|row| row.get(cell.column as usize)).copied().unwrap_or_default()
    }

    /// Row by row.
    pub fn find(&self, is_wanted: impl Fn(Glyph) -> bool) -> Vec<Cell> {
        let mut found = Vec::new();
        for (_, runs) in self.runs.get_or_init(|| self.index()).iter().filter(|(glyph, _)| is_wanted(**glyph))
        {
            for &(first, length) in runs {
                found.extend((0..length).map(|offset| Cell::new(first.row, first.column + offset)));
            }
        }
        found.sort_unstable();
        found
    }

    fn index(&self) -> BTreeMap<Glyph, Vec<(Cell, i32)>> {
        let mut runs: BTreeMap<Glyph, Vec<(Cell, i32)>> = BTreeMap::new();
        for (row, glyphs) in (0..).zip(&self.rows) {
            let mut column = 0;
            for run in glyphs.chunk_by(|one, next| one.0 == next.0) {
                runs.entry(run[0]).or_default().push((Cell::new(row, column), run.len() as i32));
                column += run.len() as i32;
            }
        }
        runs
    }

    pub fn commonest(&self, cells: impl Iterator<Item = Cell>) -> Glyph {
        commonest(cells.map(|cell| self.at(cell))).map_or(Glyph::BLANK, |(glyph, _)| glyph)
    }
}
