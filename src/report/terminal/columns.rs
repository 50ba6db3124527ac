//! Expected beside actual, with what differs marked.

use super::page::{BAD, DIM, GOOD, paint};
use crate::finding::Step;
use crate::text;
use anstyle::Style;
use similar::{Algorithm, DiffTag, capture_diff_slices};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

const TITLES: [&str; 2] = ["Expected", "Your program"];
const NOTHING: &str = "(prints nothing)";
/// Matching lines that are kept on each side of a difference, where not all are.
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
    differs: bool,
}

/// The lines of one turn, indented as far as the width allows.
pub fn of(step: &Step, width: usize, extent: Extent) -> Vec<String> {
    let tidy = |printed: &str| text::safe(printed).replace('\t', "    ");
    let (expected, mut actual) = (tidy(&step.expected), tidy(&step.actual));
    if actual.is_empty() {
        actual = NOTHING.to_owned();
    }
    let widest = |side: &str, title: &str| side.lines().chain([title]).map(UnicodeWidthStr::width).max();
    let [left, right] =
        [widest(&expected, TITLES[0]), widest(&actual, TITLES[1])].map(Option::unwrap_or_default);
    let margin = " ".repeat(width.saturating_sub(left + GUTTER + right).min(MARGIN));
    let lines = if expected.is_empty() {
        let lines = actual.lines().flat_map(|line| cut(line, width - margin.len())).map(str::to_owned);
        [paint(DIM, TITLES[1])].into_iter().chain(lines).collect()
    } else {
        let room = width - GUTTER;
        let left = left.min((room / 2).max(room.saturating_sub(right)));
        table(&rows(&expected, &actual, [left, room - left]), left, extent)
    };
    lines.iter().map(|line| format!("{margin}{line}").trim_end().to_owned()).collect()
}

fn table(rows: &[Row], left: usize, extent: Extent) -> Vec<String> {
    let mut lines = vec![paint(DIM, &format!("{:left$} │ {}", TITLES[0], TITLES[1]))];
    let has_difference = rows.iter().any(|row| row.differs);
    let is_shown = |index: usize| {
        let near = index.saturating_sub(CONTEXT)..rows.len().min(index + CONTEXT + 1);
        extent == Extent::Whole || !has_difference || rows[near].iter().any(|row| row.differs)
    };
    for (index, &Row { expected, actual, differs }) in rows.iter().enumerate() {
        let padding = " ".repeat(left.saturating_sub(expected.width()));
        if differs {
            let (expected, actual) = (marked(expected, actual, GOOD), marked(actual, expected, BAD));
            lines.push(format!("{expected}{padding} {} {actual}", paint(BAD, "≠")));
        } else if is_shown(index) {
            lines.push(format!("{expected}{padding} {} {actual}", paint(DIM, "│")));
        } else if index == 0 || is_shown(index - 1) {
            lines.push(paint(DIM, &format!("{:left$} │ …", "…")));
        }
    }
    lines
}

/// Matching lines side by side. A line too wide for its column takes several rows, and tears no gap in the other.
fn rows<'a>(expected: &'a str, actual: &'a str, widths: [usize; 2]) -> Vec<Row<'a>> {
    let (expected, actual): (Vec<&str>, Vec<&str>) = (expected.lines().collect(), actual.lines().collect());
    let trimmed = |lines: &[&'a str]| lines.iter().map(|line| line.trim()).collect::<Vec<_>>();
    // Indentation is marked only where nothing else differs.
    let mut compared = [trimmed(&expected), trimmed(&actual)];
    if compared[0] == compared[1] {
        compared = [expected.clone(), actual.clone()];
    }
    let pieces =
        |lines: &[&'a str], width| lines.iter().flat_map(|line| cut(line, width)).collect::<Vec<_>>();
    let mut rows = Vec::new();
    for operation in capture_diff_slices(Algorithm::Myers, &compared[0], &compared[1]) {
        let (tag, left, right) = operation.as_tag_tuple();
        let differs = tag != DiffTag::Equal;
        let widths = if differs { widths } else { [widths[0].min(widths[1]); 2] };
        let (left, right) = (pieces(&expected[left], widths[0]), pieces(&actual[right], widths[1]));
        let line = |side: &[&'a str], index: usize| side.get(index).copied().unwrap_or_default();
        let row = |index| Row { expected: line(&left, index), actual: line(&right, index), differs };
        rows.extend((0..left.len().max(right.len())).map(row));
    }
    rows
}

/// Colours a line, and inverts the part in which it differs from a line that is much like it.
fn marked(line: &str, other: &str, style: Style) -> String {
    let length = |(letter, _): (char, char)| letter.len_utf8();
    let is_same = |(one, two): &(char, char)| one == two;
    let start: usize = line.chars().zip(other.chars()).take_while(is_same).map(length).sum();
    let ends = line[start..].chars().rev().zip(other[start..].chars().rev());
    let end = line.len() - ends.take_while(is_same).map(length).sum::<usize>();
    if (end - start) * 2 > line.len() {
        return paint(style, line);
    }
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
