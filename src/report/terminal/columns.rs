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

/// The lines of one turn, at most `width` wide.
pub fn of(step: &Step, width: usize, extent: Extent) -> Vec<String> {
    let tidy = |printed: &str| text::safe(printed).replace('\t', "    ");
    let (expected, mut actual) = (tidy(&step.expected), tidy(&step.actual));
    if actual.is_empty() {
        actual = NOTHING.to_owned();
    }
    if expected.is_empty() {
        let lines = actual.lines().flat_map(|line| cut(line, width)).map(str::to_owned);
        return [paint(DIM, TITLES[1])].into_iter().chain(lines).collect();
    }
    let rows = rows(&expected, &actual);
    let widest = |side: &str| side.lines().map(UnicodeWidthStr::width).max().unwrap_or(0);
    let room = width.saturating_sub(3).max(2 * TITLES[1].len());
    let left =
        widest(&expected).max(TITLES[0].len()).min((room / 2).max(room.saturating_sub(widest(&actual))));
    let mut lines = vec![paint(DIM, &format!("{:left$} │ {}", TITLES[0], TITLES[1]))];
    let has_difference = rows.iter().any(|row| row.differs);
    let is_shown = |index: usize| {
        let near = index.saturating_sub(CONTEXT)..rows.len().min(index + CONTEXT + 1);
        extent == Extent::Whole || !has_difference || rows[near].iter().any(|row| row.differs)
    };
    for (index, row) in rows.iter().enumerate() {
        if is_shown(index) {
            lines.extend(row.lines(left, room - left));
        } else if index == 0 || is_shown(index - 1) {
            lines.push(paint(DIM, &format!("{:left$} │ …", "…")));
        }
    }
    lines
}

fn rows<'a>(expected: &'a str, actual: &'a str) -> Vec<Row<'a>> {
    let (expected, actual): (Vec<&str>, Vec<&str>) = (expected.lines().collect(), actual.lines().collect());
    let trimmed = |lines: &[&'a str]| lines.iter().map(|line| line.trim()).collect::<Vec<_>>();
    let mut rows = Vec::new();
    for operation in capture_diff_slices(Algorithm::Myers, &trimmed(&expected), &trimmed(&actual)) {
        let (tag, left, right) = operation.as_tag_tuple();
        let (left, right) = (&expected[left], &actual[right]);
        let line = |side: &[&'a str], index: usize| side.get(index).copied().unwrap_or_default();
        rows.extend((0..left.len().max(right.len())).map(|index| Row {
            expected: line(left, index),
            actual: line(right, index),
            differs: tag != DiffTag::Equal,
        }));
    }
    rows
}

impl Row<'_> {
    /// More than one line where a side is too wide for its column.
    fn lines(self, left_width: usize, right_width: usize) -> Vec<String> {
        let (left, right) = (cut(self.expected, left_width), cut(self.actual, right_width));
        let line = |index: usize| {
            let [left, right] = [&left, &right].map(|side| side.get(index).copied().unwrap_or_default());
            let padding = " ".repeat(left_width.saturating_sub(left.width()));
            if self.differs {
                format!(
                    "{}{padding} {} {}",
                    marked(left, right, GOOD),
                    paint(BAD, "≠"),
                    marked(right, left, BAD)
                )
            } else {
                format!("{left}{padding} {} {right}", paint(DIM, "│"))
            }
        };
        (0..left.len().max(right.len())).map(|index| line(index).trim_end().to_owned()).collect()
    }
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

/// Cuts a line into pieces that fit a column.
fn cut(line: &str, width: usize) -> Vec<&str> {
    let (mut pieces, mut start, mut filled) = (Vec::new(), 0, 0);
    for (offset, letter) in line.char_indices() {
        let letter_width = letter.width().unwrap_or(0);
        if filled + letter_width > width && offset > start {
            pieces.push(&line[start..offset]);
            (start, filled) = (offset, 0);
        }
        filled += letter_width;
    }
    pieces.push(&line[start..]);
    pieces
}
