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

/// How a file says where ghosts start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GhostMark {
    /// A code of its own among the cells.
    Code(i32),
    /// So many pairs of row and column, after the player's.
    AfterStart(usize),
    /// So many pairs, after the last cell.
    AfterCells(usize),
}

/// Which marks a file may use.
#[derive(Clone, Copy, PartialEq)]
pub enum GhostMarks {
    /// The code in the rules.
    Standard,
    /// Any, as a student is free to choose.
    Any,
}

#[derive(Debug, PartialEq)]
pub struct MazeFile {
    pub maze: Maze,
    pub ghost_mark: Option<GhostMark>,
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

/// Ghosts are left out unless there is a mark for them.
pub fn write(maze: &Maze, codes: Codes, mark: Option<GhostMark>) -> String {
    let place = |cell: &Cell| format!("{} {}\n", cell.row, cell.column);
    let ghosts = |count| maze.ghosts.iter().cycle().take(count).map(place);
    let mut text = format!("{} {}\n{}", maze.rows(), maze.columns(), place(&maze.start));
    if let Some(GhostMark::AfterStart(count)) = mark {
        text.extend(ghosts(count));
    }
    for cell in maze.cells() {
        let code = match mark {
            Some(GhostMark::Code(code)) if maze.ghosts.contains(&cell) => code,
            _ => codes.of(maze.tile(cell)),
        };
        text.push_str(&code.to_string());
        text.push(if cell.column + 1 == maze.columns() { '\n' } else { ' ' });
    }
    if let Some(GhostMark::AfterCells(count)) = mark {
        text.extend(ghosts(count));
    }
    text
}

/// Any white space parts the numbers, so a row need not be a line. Remarks may follow the last cell.
pub fn read(text: &str, rules: &Rules, marks: GhostMarks) -> Result<MazeFile, Broken> {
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
    let early_ghosts =
        if marks == GhostMarks::Any { leading_places(&mut words, rows, columns) } else { Vec::new() };
    let cells = cell_words(&mut words, rows, columns, text)?;

    let mut maze = Maze::new(columns, vec![Tile::Empty; cells.len()], Cell::new(row, column));
    let mut ghost_mark = None;
    for (cell, word) in maze.cells().zip(cells) {
        let code = word.number("a cell's code")?;
        match Tile::ALL.into_iter().find(|&tile| rules.codes.of(tile) == code) {
            Some(tile) => maze.set(cell, tile),
            None if marks == GhostMarks::Any || (rules.ghost && code == rules.codes.ghost) => {
                maze.ghosts.push(cell);
                ghost_mark.get_or_insert(GhostMark::Code(code));
            }
            None => return Err(word.broken(format!("{code} is no cell's code: {}", legend(rules)))),
        }
    }
    if maze.tile(maze.start) == Tile::Wall {
        let place = if maze.contains(maze.start) { "in a wall" } else { "outside the maze" };
        let why = format!("the start, row {row} and column {column} counted from 0, is {place}");
        return Err(start_word.broken(why));
    }
    let surplus: Vec<Word> = words.take_while(|word| word.text.parse::<i32>().is_ok()).collect();
    if let Some(first) = surplus.first() {
        let is_another_row =
            surplus.iter().filter(|word| word.line == first.line).count() == columns as usize;
        if marks == GhostMarks::Standard || is_another_row {
            return Err(first.broken(format!("there are more than the {rows} rows that the file announces")));
        }
    }
    let late_ghosts: Option<Vec<Cell>> = surplus.chunks(2).map(|pair| place(pair, rows, columns)).collect();
    let late_ghosts = late_ghosts.unwrap_or_default();
    if !early_ghosts.is_empty() {
        ghost_mark = Some(GhostMark::AfterStart(early_ghosts.len()));
    } else if !late_ghosts.is_empty() {
        ghost_mark = Some(GhostMark::AfterCells(late_ghosts.len()));
    }
    maze.ghosts.extend(early_ghosts.into_iter().chain(late_ghosts));
    Ok(MazeFile { maze, ghost_mark })
}

/// The cell that these words name, if they are a row and a column of the maze.
fn place(words: &[Word], rows: i32, columns: i32) -> Option<Cell> {
    let [row, column] = words else { return None };
    let cell = Cell::new(row.text.parse().ok()?, column.text.parse().ok()?);
    ((0..rows).contains(&cell.row) && (0..columns).contains(&cell.column)).then_some(cell)
}

/// Takes the lines that name a cell and so are too short to be rows.
fn leading_places<'a>(
    words: &mut Peekable<impl Iterator<Item = Word<'a>> + Clone>,
    rows: i32,
    columns: i32,
) -> Vec<Cell> {
    let mut places = Vec::new();
    while let Some(line) = words.peek().map(|word| word.line).filter(|_| columns > 2) {
        let on_line: Vec<Word> = words.clone().take_while(|word| word.line == line).take(3).collect();
        let Some(cell) = place(&on_line, rows, columns) else { break };
        places.push(cell);
        words.nth(1);
    }
    places
}

fn words(text: &str) -> impl Iterator<Item = Word<'_>> + Clone {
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
