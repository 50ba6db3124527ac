//! Reads drawings of a maze that the grader made. Knowing where the walls are lets it learn any
//! glyphs, cell width, frame or row labels from the first drawing.

use super::paint;
use super::picture::{Glyph, Picture};
use crate::common::text;
use crate::engine::readers::score::ShownNumbers;
use crate::engine::readers::screen::Line;
use crate::reference::food_maze::{Maze, Tile};
use crate::reference::grid::Cell;
use std::cell::OnceCell;
use unicode_width::UnicodeWidthChar;

// These bounds keep reading linear, and quick whatever else is printed.
const WIDEST_CELL: usize = 8;
const WIDEST_MARGIN: usize = 60;
const WIDEST_ROW: usize = 2000;
const BOTTOM_ROWS_TRIED: usize = 60;
const LINES_KEPT: usize = 100;

/// Where the cells lie in the text.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Layout {
    margin: usize,
    cell_width: usize,
    lines_per_row: usize,
    /// Whether a wide character counts as two.
    by_width: bool,
    /// That of the bottom row.
    length: usize,
}

/// How a program draws, whatever the maze.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    layout: Layout,
    /// Whether blanks in colour are glyphs.
    is_shaded: bool,
    empty: Glyph,
    pub player: Glyph,
}

/// What is known of a program's way of drawing.
#[derive(Clone, Copy)]
pub enum KnownStyle {
    /// Only the glyph that the handout gives the player.
    Player(char),
    Style(Style),
}

/// Finds one maze in a program's output.
#[derive(Clone, Debug)]
pub struct Reader {
    pub style: Style,
    pub first: Picture,
    /// The glyph of each tile, in the order of `Tile::ALL`.
    legend: [Glyph; 4],
    walls: Vec<Cell>,
    /// A character that the bottom row is full of.
    mark: char,
}

/// A turn's text, split into drawings and the lines around them.
#[derive(Default)]
pub struct Page {
    pub pictures: Vec<Picture>,
    pub lines: Vec<Line>,
    /// Of the lines that are not blank, the one that holds each row of the last drawing.
    pub rows: Vec<usize>,
    numbers: OnceCell<ShownNumbers>,
}

impl Reader {
    /// Learns from the last drawing of `maze` that shows a player.
    pub fn learn(output: &str, maze: &Maze, known: KnownStyle) -> Option<Self> {
        let ways = match known {
            KnownStyle::Style(style) => vec![style.is_shaded],
            KnownStyle::Player(_) if output.contains('\x1b') => vec![false, true],
            KnownStyle::Player(_) => vec![false],
        };
        ways.into_iter().find_map(|is_shaded| {
            let reader = Self::learn_from_plain(&visible(output, is_shaded), maze, known)?;
            Some(Self { style: Style { is_shaded, ..reader.style }, ..reader })
        })
    }

    fn learn_from_plain(plain: &str, maze: &Maze, known: KnownStyle) -> Option<Self> {
        let lines = filled_lines(plain);
        let marked = |(index, line): (usize, &&str)| Some((index, mark_of(line, maze.columns() as usize)?));
        let mut bottoms: Vec<(usize, char)> = lines.iter().enumerate().filter_map(marked).collect();
        keep_ends(&mut bottoms, BOTTOM_ROWS_TRIED);
        bottoms.into_iter().rev().find_map(|(bottom, mark)| {
            let mut best: Option<(usize, Self)> = None;
            for layout in layouts(lines[bottom], maze.columns() as usize, known) {
                let Some(picture) = layout.picture(&lines[..=bottom], maze.rows(), maze.columns()) else {
                    continue;
                };
                match Self::fitted(picture, layout, mark, maze, known) {
                    Some((0, reader)) => return Some(reader),
                    Some(fit) if best.as_ref().is_none_or(|best| fit.0 < best.0) => best = Some(fit),
                    _ => {}
                }
            }
            best.map(|(_, reader)| reader)
        })
    }

    /// The reader and how many cells belie it, if few enough do to be the player's and the ghosts'.
    fn fitted(
        first: Picture,
        layout: Layout,
        mark: char,
        maze: &Maze,
        known: KnownStyle,
    ) -> Option<(usize, Self)> {
        let legend = Tile::ALL.map(|tile| first.commonest(maze.cells_of(tile)));
        let empty = legend[Tile::Empty as usize];
        let belies = |&cell: &Cell| match maze.tile(cell) {
            Tile::Wall => [empty, Glyph::BLANK].contains(&first.at(cell)),
            Tile::Empty => first.at(cell) != empty && cell != maze.start && !maze.ghosts.contains(&cell),
            Tile::Food | Tile::Target => false,
        };
        let misfits = maze.cells().filter(belies).count();
        let player = match known {
            KnownStyle::Style(style) => Some(style.player).filter(|_| style.empty == empty),
            KnownStyle::Player(usual) => [Glyph::of(&[usual]), first.at(maze.start)]
                .into_iter()
                .find(|&player| player != empty && first.find(|glyph| glyph == player).len() == 1),
        }?;
        let (style, walls) =
            (Style { layout, is_shaded: false, empty, player }, maze.cells_of(Tile::Wall).collect());
        (misfits <= 2 + maze.cells().count() / 25)
            .then_some((misfits, Self { style, first, legend, walls, mark }))
    }

    pub fn glyph_of(&self, tile: Tile) -> Glyph {
        self.legend[tile as usize]
    }

    pub fn draws_food(&self) -> bool {
        self.glyph_of(Tile::Food) != self.style.empty
    }

    pub fn read(&self, output: &str, maze: &Maze) -> Page {
        let plain = visible(output, self.style.is_shaded);
        let lines = filled_lines(&plain);
        let layout = self.style.layout;
        let mut page = Page::default();
        let mut unread = 0;
        for bottom in 0..lines.len() {
            let Some(picture) = self.picture_ending(&lines[unread..=bottom], maze) else { continue };
            let top = bottom + 1 - layout.height(maze.rows());
            let (words_before, _) = layout.split_top(lines[top], maze.columns());
            page.add(lines[unread..top].iter().copied().chain([words_before.as_str()]));
            page.pictures.push(picture);
            page.rows = (top..=bottom).step_by(layout.lines_per_row).collect();
            let skipped = usize::from(!words_before.is_empty());
            let beside = lines[top + skipped..=bottom].iter().map(|line| layout.beside(line, maze.columns()));
            page.add(beside.collect::<Vec<_>>().iter().map(String::as_str));
            unread = bottom + 1;
        }
        page.add(lines[unread..].iter().copied());
        page
    }

    /// The drawing that these lines end with, if they do.
    fn picture_ending(&self, lines: &[&str], maze: &Maze) -> Option<Picture> {
        let (layout, bottom) = (self.style.layout, lines.last()?);
        if !bottom.contains(self.mark) {
            return None;
        }
        let drawn = layout.cells(&layout.columns_of(bottom), maze.columns());
        if drawn.iter().zip(self.first.bottom_row()?).filter(|(now, first)| now != first).count() > 3 {
            return None;
        }
        let picture = layout.picture(lines, maze.rows(), maze.columns())?;
        let changed = self.walls.iter().filter(|&&wall| picture.at(wall) != self.first.at(wall));
        (changed.count() <= 2 + self.walls.len() / 12).then_some(picture)
    }
}

impl Page {
    /// The last drawing.
    pub fn picture(&self) -> Option<&Picture> {
        self.pictures.last()
    }

    pub fn drop_last_picture(&mut self) {
        self.pictures.pop();
        self.lines
            .iter_mut()
            .for_each(|line| line.after_drawings = line.after_drawings.min(self.pictures.len()));
    }

    pub fn words(&self) -> String {
        self.lines.iter().flat_map(|line| [&line.text, "\n"]).collect()
    }

    /// The lines between so many drawings and the next.
    pub fn lines_after(&self, drawings: usize) -> Vec<&str> {
        self.lines
            .iter()
            .filter(|line| line.after_drawings == drawings)
            .map(|line| line.text.as_str())
            .collect()
    }

    /// `name` is what the handout calls the score.
    pub fn numbers(&self, name: &str) -> &ShownNumbers {
        self.numbers.get_or_init(|| {
            let above: Vec<&str> =
                (0..self.pictures.len().max(1)).flat_map(|drawings| self.lines_after(drawings)).collect();
            ShownNumbers::of(&above, &self.lines_after(self.pictures.len()), name)
        })
    }

    fn add<'a>(&mut self, lines: impl Iterator<Item = &'a str>) {
        let mut lines: Vec<&str> = lines.map(str::trim).filter(|line| !line.is_empty()).collect();
        keep_ends(&mut lines, LINES_KEPT);
        let after_drawings = self.pictures.len();
        let texts = lines.into_iter().map(|line| paint::unshaded(&text::clip(line, 400)).trim().to_owned());
        self.lines.extend(texts.filter(|text| !text.is_empty()).map(|text| Line { text, after_drawings }));
    }
}

impl Layout {
    fn height(self, rows: i32) -> usize {
        (rows as usize - 1) * self.lines_per_row + 1
    }

    fn end(self, columns: i32) -> usize {
        self.margin + self.cell_width * columns as usize
    }

    /// A wide glyph among narrow ones may or may not have been given the room that it takes, so a row
    /// is measured in the way that makes it as long as the bottom one.
    fn columns_of(self, line: &str) -> Vec<char> {
        let usual = columns_of(line, self.by_width);
        if usual.len() == self.length || line.is_ascii() {
            return usual;
        }
        Some(columns_of(line, !self.by_width)).filter(|other| other.len() == self.length).unwrap_or(usual)
    }

    fn cells(self, row: &[char], columns: i32) -> Vec<Glyph> {
        let mut cells = row.get(self.margin..).unwrap_or_default().chunks(self.cell_width).map(Glyph::of);
        (0..columns).map(|_| cells.next().unwrap_or_default()).collect()
    }

    fn beside(self, line: &str, columns: i32) -> String {
        self.columns_of(line).into_iter().skip(self.end(columns)).collect()
    }

    /// Words that were printed with no line break, such as a late prompt, stand before the top row.
    fn split_top(self, line: &str, columns: i32) -> (String, Vec<Glyph>) {
        let whole = self.columns_of(line);
        let (words, row) = whole.split_at(whole.len().saturating_sub(self.length));
        let (in_place, shifted) = (self.cells(&whole, columns), self.cells(row, columns));
        let evenness = |cells: &[Glyph]| cells.windows(2).filter(|pair| pair[0] == pair[1]).count();
        if evenness(&shifted) > evenness(&in_place) {
            (words.iter().collect(), shifted)
        } else {
            (String::new(), in_place)
        }
    }

    fn picture(self, lines: &[&str], rows: i32, columns: i32) -> Option<Picture> {
        let drawn = &lines[lines.len().checked_sub(self.height(rows))?..];
        let below = drawn.iter().step_by(self.lines_per_row).skip(1);
        let below = below.map(|line| self.cells(&self.columns_of(line), columns));
        Some(Picture::new([self.split_top(drawn[0], columns).1].into_iter().chain(below).collect()))
    }
}

/// The layouts under which `bottom` is a row of wall.
fn layouts(bottom: &str, columns: usize, known: KnownStyle) -> Vec<Layout> {
    let mut layouts = Vec::new();
    for by_width in [false, true].into_iter().take(if bottom.is_ascii() { 1 } else { 2 }) {
        let row = columns_of(bottom, by_width);
        for cell_width in 1..=WIDEST_CELL {
            for margin in 0..=WIDEST_MARGIN.min(row.len().saturating_sub(cell_width * (columns - 1))) {
                let length = row.len().min(margin + cell_width * columns);
                let layout = Layout { margin, cell_width, lines_per_row: 1, by_width, length };
                if is_wall(&layout.cells(&row, columns as i32)) {
                    layouts.extend([layout, Layout { lines_per_row: 2, ..layout }]);
                }
            }
        }
    }
    if let KnownStyle::Style(Style { layout: usual, .. }) = known {
        let shape = |layout: &Layout| (layout.cell_width, layout.lines_per_row, layout.by_width);
        layouts.retain(|layout| shape(layout) == shape(&usual));
        layouts.sort_by_key(|layout| layout.margin != usual.margin);
    }
    layouts
}

/// Corners and junctions may have glyphs of their own, but most of a wall is alike.
fn is_wall(cells: &[Glyph]) -> bool {
    let alike = |glyph: &Glyph| cells.iter().filter(|&other| other == glyph).count();
    !cells.contains(&Glyph::BLANK) && cells.iter().take(4).any(|glyph| alike(glyph) * 3 >= cells.len())
}

/// A character that the line holds often enough for it to be a row of wall.
fn mark_of(line: &str, columns: usize) -> Option<char> {
    let mut letters: Vec<char> =
        line.chars().take(WIDEST_ROW).filter(|letter| !letter.is_whitespace()).collect();
    if letters.len() < columns {
        return None;
    }
    letters.sort_unstable();
    let commonest = letters.chunk_by(char::eq).max_by_key(|run| run.len())?;
    let is_prose = commonest[0].is_alphanumeric() && commonest.len() * 2 < letters.len();
    (commonest.len() * 3 >= columns && !is_prose).then_some(commonest[0])
}

fn visible(output: &str, is_shaded: bool) -> String {
    let output = paint::pictured(output);
    text::plain(&if is_shaded { paint::shaded(&output) } else { output })
}

fn filled_lines(plain: &str) -> Vec<&str> {
    plain.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect()
}

fn keep_ends<T>(items: &mut Vec<T>, at_each_end: usize) {
    if items.len() > 2 * at_each_end {
        items.drain(at_each_end..items.len() - at_each_end);
    }
}

/// A line as a terminal's columns, or with every character as one column.
fn columns_of(line: &str, by_width: bool) -> Vec<char> {
    const AS_EMOJI: char = '\u{fe0f}';
    let mut columns = Vec::with_capacity(line.len().min(WIDEST_ROW));
    let mut was_narrow = false;
    for letter in line.chars().take(WIDEST_ROW) {
        let width = letter.width().unwrap_or(1);
        match (letter, width) {
            ('\t', _) => columns.resize((columns.len() / 8 + 1) * 8, ' '),
            (AS_EMOJI, _) if by_width && was_narrow => columns.push(' '),
            (_, 0) => {}
            (_, 2) if by_width => columns.extend([letter, ' ']),
            _ => columns.push(letter),
        }
        was_narrow = width == 1;
    }
    columns
}
