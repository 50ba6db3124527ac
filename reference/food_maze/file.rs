//! The maze file: `rows columns`, the start's `row column`, then a code per cell.

use super::rules::Codes;
use super::{Maze, Rules, Tile};
use crate::reference::grid::{Cell, Terrain};
use std::iter::Peekable;

/// The most rows, and the most columns, that a file may have.
const LONGEST_SIDE: i32 = 200;

#[derive(Debug, PartialEq)]
pub struct Broken {
    /// Counted from 1.
    pub line: usize,
    pub why: String,
}

/// Which numbers, besides the codes of the four tiles, mark a ghost.
#[derive(Clone, Copy, PartialEq)]
pub enum GhostCodes {
    /// The one in the rules.
    Standard,
    /// Any, as a student is free to choose.
    Any,
}

#[derive(Debug, PartialEq)]
pub struct MazeFile {
    pub maze: Maze,
    /// The code of each of the maze's ghosts.
    pub ghost_codes: Vec<i32>,
}

#[derive(Clone, Copy)]
struct Word<'a> {
    line: usize,
    text: &'a str,
}

impl Word<'_> {
    fn broken(self, why: String) -> Broken {
        Broken { line: self.line, why }
    }

    fn number(self, meaning: &str) -> Result<i32, Broken> {
        self.text.parse().map_err(|_| {
            let shown: String = self.text.chars().take(20).collect();
            self.broken(format!("expected {meaning}, but found `{shown}`"))
        })
    }
}

pub fn write(maze: &Maze, codes: Codes) -> String {
    let mut text = format!("{} {}\n{} {}\n", maze.rows(), maze.columns(), maze.start.row, maze.start.column);
    for cell in maze.cells() {
        let code = if maze.ghosts.contains(&cell) { codes.ghost } else { codes.of(maze.tile(cell)) };
        text.push_str(&code.to_string());
        text.push(if cell.column + 1 == maze.columns() { '\n' } else { ' ' });
    }
    text
}

/// Any white space parts the numbers, so a row need not be a line. Remarks may follow the last cell.
pub fn read(text: &str, rules: &Rules, ghosts: GhostCodes) -> Result<MazeFile, Broken> {
    let mut words = words(text).peekable();
    let mut header = |meaning: &str| match words.next() {
        Some(word) => Ok((word.number(meaning)?, word)),
        None => Err(Broken { line: last_line(text), why: format!("the file ends before {meaning}") }),
    };
    let mut side = |meaning| match header(meaning)? {
        (side @ 1..=LONGEST_SIDE, _) => Ok(side),
        (side, word) => Err(word.broken(format!("{meaning} must be from 1 to {LONGEST_SIDE}, not {side}"))),
    };
    let (rows, columns) = (side("the number of rows")?, side("the number of columns")?);
    let ((row, start_word), (column, _)) = (header("the start's row")?, header("the start's column")?);
    let cells = cell_words(&mut words, rows, columns, text)?;

    let mut maze = Maze::new(columns, vec![Tile::Empty; cells.len()], Cell::new(row, column));
    let mut ghost_codes = Vec::new();
    for (cell, word) in maze.cells().zip(cells) {
        let code = word.number("a cell's code")?;
        match Tile::ALL.into_iter().find(|&tile| rules.codes.of(tile) == code) {
            Some(tile) => maze.set(cell, tile),
            None if ghosts == GhostCodes::Any || (rules.ghost && code == rules.codes.ghost) => {
                maze.ghosts.push(cell);
                ghost_codes.push(code);
            }
            None => return Err(word.broken(format!("{code} is no cell's code: {}", legend(rules)))),
        }
    }
    if maze.tile(maze.start) == Tile::Wall {
        let place = if maze.contains(maze.start) { "in a wall" } else { "outside the maze" };
        let why = format!("the start, row {row} and column {column} counted from 0, is {place}");
        return Err(start_word.broken(why));
    }
    if let Some(surplus) = words.next().filter(|word| word.text.parse::<i32>().is_ok()) {
        // A row and a column after the cells are another way to place a ghost.
        let numbers = [surplus].into_iter().chain(words).map_while(|word| word.text.parse().ok());
        let ghost = match numbers.take(3).collect::<Vec<i32>>()[..] {
            [row, column] if ghosts == GhostCodes::Any => Some(Cell::new(row, column)),
            _ => None,
        };
        if !ghost.is_some_and(|ghost| maze.tile(ghost) != Tile::Wall && ghost != maze.start) {
            return Err(
                surplus.broken(format!("there are more than the {rows} rows that the file announces"))
            );
        }
    }
    Ok(MazeFile { maze, ghost_codes })
}

fn words(text: &str) -> impl Iterator<Item = Word<'_>> {
    let is_gap = |letter: char| letter.is_whitespace() || ['\u{feff}', '\u{200b}', '\x1a'].contains(&letter);
    text.lines().zip(1..).flat_map(move |(content, line)| {
        content.split(is_gap).filter(|text| !text.is_empty()).map(move |text| Word { line, text })
    })
}

fn last_line(text: &str) -> usize {
    text.trim_end().lines().count().max(1)
}

/// Where the cells do not come out even, the fault is on the first line that is not one row long.
fn cell_words<'a>(
    words: &mut Peekable<impl Iterator<Item = Word<'a>>>,
    rows: i32,
    columns: i32,
    text: &str,
) -> Result<Vec<Word<'a>>, Broken> {
    let wanted = (rows * columns) as usize;
    let mut cells: Vec<Word> = words.by_ref().take(wanted).collect();
    for cell in &cells {
        cell.number("a cell's code")?;
    }
    let last = cells.last().map(|word| word.line);
    let runs_on = |word: &Word| Some(word.line) == last && word.text.parse::<i32>().is_ok();
    cells.extend(std::iter::from_fn(|| words.next_if(runs_on)).take(wanted));
    let lines: Vec<&[Word]> = cells.chunk_by(|one, next| one.line == next.line).collect();
    // Rows and columns in the wrong order still come out even.
    let is_transposed =
        lines.len() == columns as usize && lines.iter().all(|line| line.len() == rows as usize);
    let has_surplus = words.peek().is_some_and(|word| word.text.parse::<i32>().is_ok());
    match lines.iter().find(|line| line.len() != columns as usize) {
        Some(line) if cells.len() != wanted || has_surplus || is_transposed => {
            Err(line[0].broken(format!("a row has {columns} cells, but this one has {}", line.len())))
        }
        _ if cells.len() != wanted => {
            let why = format!("the file ends after {} of its {rows} rows", lines.len());
            Err(Broken { line: last_line(text), why })
        }
        _ => Ok(cells),
    }
}

fn legend(rules: &Rules) -> String {
    let Codes { empty, wall, food, target, ghost } = rules.codes;
    let ghost = if rules.ghost { format!(", {ghost} a ghost") } else { String::new() };
    format!("{empty} is empty, {wall} a wall, {food} food, {target} the target{ghost}")
}
