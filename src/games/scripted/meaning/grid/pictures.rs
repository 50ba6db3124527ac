//! The solution's drawings, as cells without frames, labels or spacing.

use super::glyphs::{Cut, counts_up, indent, is_line, is_number, is_rule, is_upright};
use crate::engine::readers::tokens::Token;
use crate::engine::readers::words::is_worded;
use crate::games::scripted::case::Script;
use crate::games::scripted::meaning::literals::Literals;
use crate::games::scripted::meaning::sheet::{Sentence, Sheet};
use crate::model::finding::{Legend, Role};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

const WIDEST_CELL: usize = 6;
/// Stands for a cell that shows its own number while it is empty.
const NUMBERED: char = '·';

#[derive(Clone)]
pub struct CellGrid {
    /// With its frame.
    pub sentences: Range<usize>,
    /// The sentence of each row.
    pub lines: Vec<usize>,
    pub cells: Vec<Vec<char>>,
    /// It is the board that every run starts with, and so no answer.
    pub is_given: bool,
}

#[derive(Default)]
pub struct Pictures {
    pub by_run: Vec<Vec<CellGrid>>,
    /// They are states of one board. Otherwise their size is part of the answer.
    pub is_board: bool,
    /// The glyphs that the solution chose, and a program may choose otherwise.
    pub chosen: BTreeSet<char>,
    /// The glyphs that are not always in the same places.
    pub pieces: BTreeSet<char>,
    /// The one glyph that a program may leave blank.
    pub ground: Option<char>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Glyphs,
    Numbers,
    Other,
}

impl Pictures {
    pub fn learn(scripts: &[Script], sheets: &[Sheet], literals: &Literals) -> Self {
        let unworded = literals.0.iter().filter(|literal| !is_worded(literal));
        let chosen: BTreeSet<char> = unworded
            .flat_map(|literal| literal.chars())
            .filter(|&glyph| !is_number(glyph))
            .chain([' ', NUMBERED])
            .collect();
        let blocks = |(script, sheet)| blocks(script, sheet, &chosen);
        let mut pictures =
            Self { by_run: scripts.iter().zip(sheets).map(blocks).collect(), chosen, ..Self::default() };
        pictures.drop_ornaments(sheets, literals);
        if pictures.all().any(|picture| picture.lines.iter().any(|_| has_long_numbers(picture))) {
            for (run, sheet) in pictures.by_run.iter_mut().zip(sheets) {
                for picture in run {
                    picture.cells = picture
                        .lines
                        .iter()
                        .map(|&line| Cut::Items.row(&sheet.sentences[line].text))
                        .collect();
                }
            }
        }
        pictures.drop_frames();
        pictures.describe();
        pictures
    }

    pub fn all(&self) -> impl Iterator<Item = &CellGrid> + Clone {
        self.by_run.iter().flatten()
    }

    pub fn is_drawn(&self, run: usize, sentence: usize) -> bool {
        let next = self.by_run[run].partition_point(|picture| picture.sentences.end <= sentence);
        self.by_run[run].get(next).is_some_and(|picture| picture.sentences.contains(&sentence))
    }

    pub fn glyphs(&self) -> BTreeSet<char> {
        self.all().flat_map(|picture| picture.cells.iter().flatten().copied()).collect()
    }

    pub fn example(&self) -> Vec<String> {
        let first = self.all().filter(|picture| !picture.is_given).find(|picture| picture.cells.len() > 2);
        let shown = |&glyph: &char| if is_number(glyph) && !glyph.is_ascii() { '#' } else { glyph };
        let rows = first.or(self.all().next()).into_iter().flat_map(|picture| &picture.cells);
        rows.map(|row| row.iter().map(shown).collect()).collect()
    }

    /// The ground, and the wall if one glyph goes all round the board.
    pub fn legend(&self) -> Legend {
        let mut legend =
            Legend::from_iter(self.ground.filter(|_| self.is_board).map(|ground| (ground, Role::Floor)));
        let top = self.all().next().and_then(|picture| picture.cells.first()).filter(|_| self.is_board);
        let wall = top.and_then(|row| row.first().filter(|first| row.iter().all(|glyph| glyph == *first)));
        legend.extend(
            wall.filter(|wall| !self.pieces.contains(wall) && self.ground != Some(**wall))
                .map(|wall| (*wall, Role::Wall)),
        );
        legend
    }

    /// Banners, rules, and a lone sign or letter that is a message.
    fn drop_ornaments(&mut self, sheets: &[Sheet], literals: &Literals) {
        let distinct: BTreeSet<Vec<Vec<char>>> = self.all().map(|picture| picture.cells.clone()).collect();
        let is_in_every_run = |cells: &Vec<Vec<char>>| {
            self.by_run.iter().all(|run| run.iter().any(|picture| picture.cells == *cells))
        };
        let glyphs = |cells: &Vec<Vec<char>>| {
            cells.iter().flatten().copied().filter(|&glyph| glyph != ' ').collect::<BTreeSet<char>>()
        };
        let has_kin = |cells: &Vec<Vec<char>>| {
            distinct.iter().any(|other| {
                other != cells && other.len() == cells.len() && !glyphs(other).is_disjoint(&glyphs(cells))
            })
        };
        let tall: BTreeSet<char> = distinct.iter().filter(|cells| cells.len() > 1).flat_map(glyphs).collect();
        let is_ornament = |cells: &&Vec<Vec<char>>| {
            let is_steady = is_in_every_run(cells) && !has_kin(cells);
            let [row] = cells.as_slice() else { return is_steady && sheets.len() > 1 };
            let text = String::from_iter(row);
            let is_a_bar = glyphs(cells).len() == 1 && glyphs(cells).is_subset(&self.chosen);
            match text.trim() {
                _ if is_rule(row) || is_steady => true,
                text if text.chars().count() == 1 => {
                    !(is_a_bar && (glyphs(cells).is_subset(&tall) || has_kin(cells)))
                }
                text => literals.0.contains(text) || !glyphs(cells).is_subset(&self.chosen),
            }
        };
        let ornaments: BTreeSet<Vec<Vec<char>>> = distinct.iter().filter(is_ornament).cloned().collect();
        let openings: Vec<Option<Vec<Vec<char>>>> = self
            .by_run
            .iter()
            .zip(sheets)
            .map(|(run, sheet)| {
                let opening = run
                    .iter()
                    .rfind(|picture| sheet.turns > 1 && sheet.sentences[picture.sentences.start].page == 0);
                opening.map(|picture| picture.cells.clone())
            })
            .collect();
        for (run, sheet) in self.by_run.iter_mut().zip(sheets) {
            run.retain(|picture| !ornaments.contains(&picture.cells));
            for picture in run
                .iter_mut()
                .filter(|picture| sheet.turns > 1 && sheet.sentences[picture.sentences.start].page == 0)
            {
                picture.is_given = openings.iter().all(|opening| *opening == openings[0]);
            }
        }
    }

    fn drop_frames(&mut self) {
        let all: Vec<CellGrid> = self.all().cloned().collect();
        let is_framing = |picture: &CellGrid, index: usize| {
            let row = &picture.cells[index];
            let is_edge =
                index == 0 || index + 1 == picture.cells.len() || (index == 1 && is_rule(&picture.cells[0]));
            let mut alike = all.iter().filter(|other| other.cells.len() == picture.cells.len());
            let has_content = picture.cells.iter().any(|row| !is_rule(row));
            let is_label = is_edge && all.len() > 1 && counts_up(row.iter().copied());
            (is_label || (is_rule(row) && has_content)) && alike.all(|other| other.cells[index] == *row)
        };
        for picture in self.by_run.iter_mut().flatten() {
            let kept: Vec<usize> =
                (0..picture.cells.len()).filter(|&row| !is_framing(picture, row)).collect();
            if !kept.is_empty() {
                picture.lines = kept.iter().map(|&row| picture.lines[row]).collect();
                picture.cells = kept.iter().map(|&row| picture.cells[row].clone()).collect();
            }
        }
        let heights: BTreeSet<usize> = self.all().map(|picture| picture.cells.len()).collect();
        let widths: BTreeSet<usize> = self.all().map(CellGrid::width).collect();
        let is_played_on = self.by_run.iter().any(|run| run.len() > 1);
        self.is_board = heights.len() == 1
            && !heights.contains(&1)
            && (is_played_on || widths.len() == 1 && all.len() > 1);
        for picture in self.by_run.iter_mut().flatten().filter(|_| !self.is_board) {
            let margin = picture.cells.iter().map(|row| indent(row)).min().unwrap_or(0);
            picture.cells.iter_mut().for_each(|row| drop(row.drain(..margin)));
        }
        let (columns, padding) = (self.columns(), self.is_board.then_some(' '));
        for row in self.by_run.iter_mut().flatten().flat_map(|picture| &mut picture.cells) {
            *row = columns.iter().filter_map(|&column| row.get(column).copied().or(padding)).collect();
        }
    }

    /// The columns that hold cells: those at the widest steady pace that leaves out only blanks, bars and labels.
    fn columns(&self) -> Vec<usize> {
        let width = self.all().map(CellGrid::width).max().unwrap_or(0);
        let glyphs = |picture: &CellGrid, column: usize| {
            picture.cells.iter().map(|row| row.get(column).copied().unwrap_or(' ')).collect::<Vec<_>>()
        };
        let is_framing = |column: usize| {
            let is_edge = column < 3 || column + 3 > width;
            let is_all =
                |test: &dyn Fn(Vec<char>) -> bool| self.all().all(|picture| test(glyphs(picture, column)));
            is_all(&|glyphs| glyphs.iter().all(|&glyph| glyph == ' '))
                || (self.is_board && is_all(&|glyphs| glyphs.iter().all(|&glyph| is_upright(glyph))))
                || (self.is_board && is_edge && is_all(&|glyphs| !glyphs.contains(&' ') && counts_up(glyphs)))
        };
        let used: Vec<usize> = (0..width).filter(|&column| !is_framing(column)).collect();
        let (Some(&first), Some(&last)) = (used.first(), used.last()) else { return (0..width).collect() };
        let pace = (1..=WIDEST_CELL)
            .rfind(|pace| used.iter().all(|column| (column - first) % pace == 0))
            .unwrap_or(1);
        (first..=last).step_by(pace).collect()
    }

    fn describe(&mut self) {
        let mut seen: BTreeMap<(usize, usize), BTreeSet<char>> = BTreeMap::new();
        let mut counts: BTreeMap<char, usize> = BTreeMap::new();
        for (place, glyph) in self.all().flat_map(CellGrid::places) {
            seen.entry(place).or_default().insert(glyph);
            *counts.entry(glyph).or_default() += 1;
        }
        let places_of = |digit: char| seen.values().filter(|glyphs| glyphs.contains(&digit)).count();
        let digits: Vec<char> = counts.keys().copied().filter(|&glyph| is_number(glyph)).collect();
        let numbers_cells = digits.len() > 2
            && digits.len() < counts.len()
            && digits.iter().all(|&digit| places_of(digit) == 1);
        if self.is_board && numbers_cells {
            let cells = self.by_run.iter_mut().flatten().flat_map(|picture| &mut picture.cells).flatten();
            cells.filter(|glyph| is_number(**glyph)).for_each(|glyph| *glyph = NUMBERED);
            return self.describe();
        }
        self.pieces =
            seen.into_values().filter(|glyphs| glyphs.len() > 1 || !self.is_board).flatten().collect();
        let commonest =
            counts.iter().filter(|(glyph, _)| self.pieces.contains(glyph)).max_by_key(|(_, count)| **count);
        self.ground = match commonest {
            _ if counts.contains_key(&' ') => Some(' '),
            Some((&glyph, _)) if self.is_board => self
                .all()
                .find(|picture| picture.is_uniform())
                .map_or(Some(glyph), |empty| empty.cells[0].first().copied()),
            _ => None,
        };
    }
}

impl CellGrid {
    pub fn width(&self) -> usize {
        self.cells.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// Each cell by row and column, with blanks where a row is short.
    pub fn places(&self) -> impl Iterator<Item = ((usize, usize), char)> {
        let width = self.width();
        self.cells.iter().enumerate().flat_map(move |(index, row)| {
            (0..width).map(move |column| ((index, column), row.get(column).copied().unwrap_or(' ')))
        })
    }

    pub fn is_uniform(&self) -> bool {
        self.places().all(|(_, glyph)| Some(&glyph) == self.cells[0].first())
    }
}

/// As in a sliding puzzle, whose cells are as wide as their numbers need.
fn has_long_numbers(picture: &CellGrid) -> bool {
    let is_spaced = |row: &Vec<char>| String::from_iter(row).split_whitespace().count() > 2;
    let has_one = |row: &Vec<char>| row.windows(2).any(|pair| pair.iter().all(char::is_ascii_digit));
    picture.cells.iter().any(|row| has_one(row) && is_spaced(row))
}

fn blocks(script: &Script, sheet: &Sheet, chosen: &BTreeSet<char>) -> Vec<CellGrid> {
    let keeps_layout = !script.comparison.settings.ignore_whitespace;
    let kind = |sentence: &Sentence| match script.comparison.calls_an_answer(&sentence.text) {
        Some(false) => Kind::Other,
        _ => kind(sentence, chosen, keeps_layout),
    };
    let kinds: Vec<Kind> = sheet.sentences.iter().map(kind).collect();
    let indexes: Vec<usize> = (0..kinds.len()).collect();
    let joins = |&one: &usize, &next: &usize| {
        kinds[one] != Kind::Other
            && kinds[next] != Kind::Other
            && sheet.sentences[one].page == sheet.sentences[next].page
    };
    let row = |index: usize| Cut::Characters.row(&sheet.sentences[index].text);
    let picture = |block: &[usize]| {
        let drawn: Vec<usize> = block.iter().copied().filter(|&index| kinds[index] == Kind::Glyphs).collect();
        let is_table = drawn.len() < block.len() && drawn.iter().all(|&index| is_rule(&row(index)));
        let belongs = |index: &usize| {
            let is_as_wide =
                |&other: &usize| row(other).len().abs_diff(row(*index).len()) <= 2 && row(*index).len() > 2;
            kinds[*index] == Kind::Glyphs || drawn.iter().take(3).any(is_as_wide)
        };
        let sentences =
            *block.iter().find(|index| belongs(index))?..*block.iter().rfind(|index| belongs(index))? + 1;
        let lines: Vec<usize> = sentences.clone().collect();
        (!is_table).then(|| CellGrid {
            cells: lines.iter().map(|&index| row(index)).collect(),
            sentences,
            lines,
            is_given: false,
        })
    };
    indexes.chunk_by(joins).filter_map(picture).collect()
}

fn kind(sentence: &Sentence, chosen: &BTreeSet<char>, keeps_layout: bool) -> Kind {
    let tokens = &sentence.tokens;
    let is_sum = tokens.iter().any(|token| token.text == "=");
    let stands_alone =
        |index: usize| tokens[index].is_spaced && tokens.get(index + 1).is_none_or(|next| next.is_spaced);
    let is_punctuation = |(index, token): (usize, &Token)| match token.text.as_str() {
        _ if token.figure.is_some() || is_sum => true,
        "." | "-" => !stands_alone(index) || (tokens.len() == 3 && index == 1),
        text => ",;:()[]{}+$%/<>|".contains(text),
    };
    let letters_are_glyphs =
        sentence.text.chars().filter(|glyph| glyph.is_alphabetic()).all(|glyph| chosen.contains(&glyph));
    let symbols = tokens.iter().filter(|token| token.is_symbol()).count();
    let is_a_word =
        |token: &Token| token.is_word() && token.text.len() == 2 && token.text[..1] != token.text[1..];
    let is_maze_row = symbols * 2 >= sentence.text.trim().chars().count()
        && tokens[0].is_symbol()
        && tokens[tokens.len() - 1].is_symbol()
        && !tokens.iter().any(|token| token.is_word() && token.is_spaced && is_worded(&token.text));
    match () {
        _ if sentence.is_prompt => Kind::Other,
        _ if is_worded(&sentence.text) && !(is_maze_row && letters_are_glyphs) => Kind::Other,
        _ if keeps_layout => Kind::Glyphs,
        _ if tokens.iter().any(|token| token.figure.is_some())
            && tokens.iter().enumerate().all(is_punctuation) =>
        {
            Kind::Numbers
        }
        _ if sentence.text.is_ascii()
            && tokens.iter().any(is_a_word)
            && (symbols == 0 && tokens.len() == 1 && sentence.text.contains(char::is_lowercase)
                || sentence.text.contains([':', '!'])) =>
        {
            Kind::Other
        }
        _ if letters_are_glyphs
            || (symbols > 1
                && !sentence.text.chars().all(|glyph| glyph.is_alphabetic() || is_line(glyph))) =>
        {
            Kind::Glyphs
        }
        _ => Kind::Other,
    }
}
