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
        let rows = rows_of(drawn);
        let usual = Glyphs { wall: '#', floor: ' ', mouse: '%', cheese: '$', ..*glyphs };
        let has_all = |glyphs: &Glyphs| {
            [glyphs.wall, glyphs.mouse, glyphs.cheese].iter().all(|&glyph| drawn.contains(glyph))
        };
        let Glyphs { wall, floor, mouse, cheese, .. } =
            if has_all(&usual) && !has_all(glyphs) { usual } else { *glyphs };
        let width = rows.first().map_or(0, |row| row.chars().count());
        let widest = rows.iter().map(|row| row.chars().count()).max().unwrap_or(0);
        if rows.len().max(widest) > LONGEST_SIDE {
            return Err(format!("a maze has at most {LONGEST_SIDE} rows and {LONGEST_SIDE} columns"));
        }
        for (number, row) in (1..).zip(&rows) {
            if let Some(odd) = row.chars().find(|glyph| ![wall, floor, ' ', mouse, cheese].contains(glyph)) {
                return Err(format!("row {number} of the maze has `{odd}`, which is no glyph of this game"));
            }
            if row.chars().count() != width
                && rows[0].chars().all(|glyph| glyph == wall)
                && row.ends_with(wall)
            {
                return Err(format!(
                    "row {number} of the maze has {} cells, and the first has {width}",
                    row.chars().count()
                ));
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
        // Editors drop the spaces at the end of a row that has no wall there.
        let cells = |row: &&str| format!("{row:widest$}").chars().map(|glyph| glyph != wall).collect();
        let open = rows.iter().map(cells).collect();
        let maze = Self { open, start: only(mouse, "mouse")?, cheese: only(cheese, "cheese")? };
        match maze.shortest_game() {
            Some(_) => Ok(maze),
            None => Err("this maze cannot be won: no way leads from the mouse to the cheese".to_owned()),
        }
    }

    pub fn shortest_game(&self) -> Option<Vec<Direction>> {
        self.routes(self.start).remove(&self.cheese)
    }

    pub fn has_outer_wall(&self) -> bool {
        self.open_cells().all(|cell| Direction::ALL.iter().all(|&way| self.contains(cell.step(way))))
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

/// The lines from the first to the last that holds anything, without the indent that they share.
fn rows_of(drawn: &str) -> Vec<&str> {
    let mut rows: Vec<&str> =
        drawn.trim_end().lines().map(str::trim_end).skip_while(|row| row.is_empty()).collect();
    // A maze that is walled all round has no empty row and no indent of its own, however it was pasted.
    let wall = rows.first().and_then(|row| row.trim_start().chars().next()).unwrap_or(' ');
    let is_walled =
        |row: &&str| row.is_empty() || (row.trim_start().starts_with(wall) && row.ends_with(wall));
    if rows.iter().all(is_walled) {
        rows.retain(|row| !row.is_empty());
        return rows.into_iter().map(str::trim_start).collect();
    }
    let indents = rows.iter().filter_map(|row| row.find(|glyph| glyph != ' ' && glyph != '\t'));
    let indent = indents.min().unwrap_or(0);
    rows.into_iter().map(|row| row.get(indent..).unwrap_or_default()).collect()
}
