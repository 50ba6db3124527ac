//! Expected beside actual, with the lines that show the fault marked.

use super::styles::{BAD, DIM, GOOD, paint};
use crate::common::text;
use crate::model::finding::Witness;
use crate::report::comparison::{self, Block};
use anstyle::Style;
use std::ops::Range;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

const TITLES: [&str; 2] = ["Expected", "Your program"];
const NOTHING: &str = "(prints nothing)";
/// The lines that are kept on each side of a marked one, where not all are.
const CONTEXT: usize = 2;
const MARGIN: usize = 4;
const GUTTER: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Whole,
    Differences,
}

#[derive(Clone, Copy)]
struct Row<'a> {
    expected: &'a str,
    actual: &'a str,
    marked: [bool; 2],
}

impl Row<'_> {
    fn is_marked(&self) -> bool {
        self.marked.contains(&true)
    }
}

/// The lines of one step, indented as far as the width allows.
pub fn of(witness: &Witness, step: usize, width: usize, extent: Extent) -> Vec<String> {
    let tidy = |line: &&str| text::safe(line).replace('\t', "    ");
    let mut sides = comparison::lines(witness, step).map(|lines| Vec::from_iter(lines.iter().map(tidy)));
    let mut blocks = comparison::blocks(witness, step);
    let has_board = witness.boards.get(step).is_some_and(|boards| boards.iter().any(Option::is_some));
    let extent = if has_board { Extent::Whole } else { extent };
    if sides[1].is_empty() {
        sides[1].push(NOTHING.to_owned());
        match blocks.first_mut() {
            Some(first) => first.lines[1] = 0..1,
            None => blocks.push(Block { lines: [0..0, 0..1], marked: [false; 2], is_same: false }),
        }
    }
    let (titles, sign) = (comparison::titles(witness, TITLES), comparison::sign(witness));
    let [left, right] =
        [0, 1].map(|side| sides[side].iter().map(|line| line.width()).fold(titles[side].width(), usize::max));
    let margin = " ".repeat(width.saturating_sub(left + GUTTER + right).min(MARGIN));
    let lines = if sides[0].is_empty() {
        alone(&rows(&sides, &blocks, [0, width - margin.len() - GUTTER]))
    } else {
        let room = width - GUTTER;
        let left = left.min((room / 2).max(room.saturating_sub(right)));
        table(&rows(&sides, &blocks, [left, room - left]), &titles, sign, left, extent)
    };
    lines.iter().map(|line| format!("{margin}{line}").trim_end().to_owned()).collect()
}

/// With nothing expected to set beside it.
fn alone(rows: &[Row]) -> Vec<String> {
    let indent = if rows.iter().any(Row::is_marked) { "  " } else { "" };
    let line = |row: &Row| {
        if row.is_marked() {
            paint(BAD, &format!("≠ {}", row.actual))
        } else {
            format!("{indent}{}", row.actual)
        }
    };
    [format!("{indent}{}", paint(DIM, TITLES[1]))].into_iter().chain(rows.iter().map(line)).collect()
}

fn table(rows: &[Row], titles: &[String; 2], sign: &str, left: usize, extent: Extent) -> Vec<String> {
    let mut lines = vec![paint(DIM, &format!("{:left$} │ {}", titles[0], titles[1]))];
    let has_marks = rows.iter().any(Row::is_marked);
    let is_shown = |index: usize| {
        let near = index.saturating_sub(CONTEXT)..rows.len().min(index + CONTEXT + 1);
        extent == Extent::Whole || !has_marks || rows[near].iter().any(Row::is_marked)
    };
    for (index, row @ &Row { expected, actual, marked }) in rows.iter().enumerate() {
        let padding = " ".repeat(left.saturating_sub(expected.width()));
        if row.is_marked() {
            let shown = |side: usize, line: &str, other, style| {
                if marked[side] { coloured(line, other, style) } else { line.to_owned() }
            };
            let (expected, actual) = (shown(0, expected, actual, GOOD), shown(1, actual, expected, BAD));
            lines.push(format!("{expected}{padding} {} {actual}", paint(BAD, sign)));
        } else if is_shown(index) {
            lines.push(format!("{expected}{padding} {} {actual}", paint(DIM, "│")));
        } else if index == 0 || is_shown(index - 1) {
            lines.push(paint(DIM, &format!("{:left$} │ …", "…")));
        }
    }
    lines
}

/// A line too wide for its column takes several rows, and tears no gap in the other.
fn rows<'a>(sides: &'a [Vec<String>; 2], blocks: &[Block], widths: [usize; 2]) -> Vec<Row<'a>> {
    let mut rows = Vec::new();
    for Block { lines, marked, is_same } in blocks {
        let widths = if *is_same { [widths[0].min(widths[1]); 2] } else { widths };
        let [left, right]: [Vec<&str>; 2] = [0, 1].map(|side| {
            sides[side][lines[side].clone()].iter().flat_map(|line| cut(line, widths[side])).collect()
        });
        let line = |side: &[&'a str], index: usize| side.get(index).copied().unwrap_or_default();
        let row = |index| Row { expected: line(&left, index), actual: line(&right, index), marked: *marked };
        rows.extend((0..left.len().max(right.len())).map(row));
    }
    rows
}

/// Colours a line, and inverts the part in which it differs from a line that is much like it.
fn coloured(line: &str, other: &str, style: Style) -> String {
    let Some(Range { start, end }) = comparison::differing_part(line, other) else {
        return paint(style, line);
    };
    [paint(style, &line[..start]), paint(style.invert(), &line[start..end]), paint(style, &line[end..])]
        .concat()
}

/// Cuts a line into pieces that fit a column, between words where it can.
fn cut(line: &str, width: usize) -> Vec<&str> {
    let (mut pieces, mut start, mut filled) = (Vec::new(), 0, 0);
    for (offset, letter) in line.char_indices() {
        let letter_width = letter.width().unwrap_or(0);
        if filled + letter_width > width && offset > start {
            let space = line[start..offset].rfind(' ').filter(|space| space * 2 > offset - start);
            let end = space.map_or(offset, |space| start + space + 1);
            pieces.push(&line[start..end]);
            (start, filled) = (end, line[end..offset].width());
        }
        filled += letter_width;
    }
    pieces.push(&line[start..]);
    pieces
}
