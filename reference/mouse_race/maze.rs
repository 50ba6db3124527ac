//! The walls, the start and the cheese.

use super::Glyphs;
use crate::reference::grid::{Cell, Direction, Terrain};

/// The judge tries every key in every cell, which sets a limit on a maze's side.
const LONGEST_SIDE: usize = 60;

#[derive(Clone, Debug, PartialEq)]
pub struct Maze {
    /// Whether each cell is open, by row.
    pub open: Vec<Vec<bool>>,
    pub start: Cell,
    pub cheese: Cell,
}

impl Maze {
    /// Reads a maze drawn with these glyphs or with `#`, `%` and `$`, so that either can change alone.
    pub(super) fn parse(drawn: &str, glyphs: &Glyphs) -> Result<Self, String> {
        let rows: Vec<&str> = drawn.lines().map(str::trim).filter(|row| !row.is_empty()).collect();
        let usual = Glyphs { wall: '#', floor: ' ', mouse: '%', cheese: '$', ..*glyphs };
        let has_all = |glyphs: &Glyphs| {
            [glyphs.wall, glyphs.mouse, glyphs.cheese].iter().all(|&glyph| drawn.contains(glyph))
        };
        let Glyphs { wall, floor, mouse, cheese, .. } =
            if has_all(&usual) && !has_all(glyphs) { usual } else { *glyphs };
        let width = rows.first().map_or(0, |row| row.chars().count());
        if rows.len().max(width) > LONGEST_SIDE {
            return Err(format!("a maze has at most {LONGEST_SIDE} rows and {LONGEST_SIDE} columns"));
        }
        for (number, row) in (1..).zip(&rows) {
            if let Some(odd) = row.chars().find(|glyph| ![wall, floor, ' ', mouse, cheese].contains(glyph)) {
                return Err(format!("row {number} of the maze has `{odd}`, which is no glyph of this game"));
            }
            if row.chars().count() != width {
                return Err(format!(
                    "row {number} of the maze has {} cells, and the first has {width}",
                    row.chars().count()
                ));
            }
            let is_outer = number == 1 || number == rows.len();
            if !row.starts_with(wall)
                || !row.ends_with(wall)
                || is_outer && row.chars().any(|glyph| glyph != wall)
            {
                return Err(format!("row {number} leaves a gap in the wall around the maze"));
            }
        }
        let only = |wanted: char, name: &str| {
            let cells = (0..).zip(&rows).flat_map(|(row, glyphs)| {
                (0..).zip(glyphs.chars()).map(move |(column, glyph)| (Cell::new(row, column), glyph))
            });
            match cells.filter(|&(_, glyph)| glyph == wanted).collect::<Vec<_>>()[..] {
                [(cell, _)] => Ok(cell),
                _ => Err(format!("the maze needs exactly one `{wanted}`, the {name}")),
            }
        };
        let open = rows.iter().map(|row| row.chars().map(|glyph| glyph != wall).collect()).collect();
        let maze = Self { open, start: only(mouse, "mouse")?, cheese: only(cheese, "cheese")? };
        match maze.shortest_game() {
            Some(_) => Ok(maze),
            None => Err("this maze cannot be won: no way leads from the mouse to the cheese".to_owned()),
        }
    }

    pub fn shortest_game(&self) -> Option<Vec<Direction>> {
        self.routes(self.start).remove(&self.cheese)
    }

    pub fn is_open(&self, cell: Cell) -> bool {
        self.get(cell) == Some(true)
    }

    pub fn open_cells(&self) -> impl Iterator<Item = Cell> {
        self.map(|cell, is_open| is_open.then_some(cell)).into_iter().flatten().flatten()
    }

    /// A value for each cell, from the cell and whether it is open.
    pub fn map<T>(&self, value: impl Fn(Cell, bool) -> T) -> Vec<Vec<T>> {
        let row = |(row, cells): (i32, &Vec<bool>)| {
            (0..).zip(cells).map(|(column, &open)| value(Cell::new(row, column), open)).collect()
        };
        (0..).zip(&self.open).map(row).collect()
    }

    fn get(&self, cell: Cell) -> Option<bool> {
        self.open.get(usize::try_from(cell.row).ok()?)?.get(usize::try_from(cell.column).ok()?).copied()
    }
}

impl Terrain for Maze {
    fn contains(&self, cell: Cell) -> bool {
        self.get(cell).is_some()
    }

    fn allows(&self, from: Cell, direction: Direction) -> bool {
        self.is_open(from.step(direction))
    }
}
