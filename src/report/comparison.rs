//! One step of a witness, with the expected lines set against the actual ones. Every view marks by this.

use crate::model::finding::{Marks, Witness};
use similar::{Algorithm, DiffTag, capture_diff_slices};
use std::ops::Range;

/// Lines that stand side by side. Each pair is the expected side, then the actual.
#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub lines: [Range<usize>; 2],
    pub marked: [bool; 2],
    pub is_same: bool,
}

/// Marked lines match each other, so that what should have been printed stands beside what was.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Line<'a> {
    Marked,
    Plain(&'a str),
}

pub fn lines(witness: &Witness, step: usize) -> [Vec<&str>; 2] {
    let step = &witness.steps[step];
    [&step.expected, &step.actual].map(|text| text.lines().collect())
}

/// Where the judge has marked lines, only those are marked. Otherwise whatever differs is.
pub fn blocks(witness: &Witness, step: usize) -> Vec<Block> {
    let (lines, is_last) = (lines(witness, step), step + 1 == witness.steps.len());
    let none = Marks::default();
    match &witness.marks {
        Some(marks) => marked_by_judge(&lines, if is_last { marks } else { &none }),
        // The reference has nothing to say to a program's own question, and rooms may be told in any words.
        None if lines[0].is_empty() || witness.rooms.is_some() => marked_by_judge(&lines, &none),
        None => differences(&lines, is_last),
    }
}

fn differences(lines: &[Vec<&str>; 2], is_last: bool) -> Vec<Block> {
    let trimmed = lines.each_ref().map(|lines| lines.iter().map(|line| line.trim()).collect::<Vec<_>>());
    // Indentation is marked only where nothing else shows the loss.
    let compared = if is_last && trimmed[0] == trimmed[1] { lines } else { &trimmed };
    let block = |(tag, expected, actual)| {
        let is_same = tag == DiffTag::Equal;
        Block { lines: [expected, actual], marked: [!is_same; 2], is_same }
    };
    let operations = capture_diff_slices(Algorithm::Myers, &compared[0], &compared[1]);
    operations.iter().map(|operation| block(operation.as_tag_tuple())).collect()
}

fn marked_by_judge(lines: &[Vec<&str>; 2], marks: &Marks) -> Vec<Block> {
    let keys = [(&lines[0], &marks.expected), (&lines[1], &marks.actual)].map(|(lines, marks)| {
        let numbered = lines.iter().enumerate();
        Vec::from_iter(
            numbered
                .map(|(at, line)| if marks.contains(&at) { Line::Marked } else { Line::Plain(line.trim()) }),
        )
    });
    let mut blocks = Vec::new();
    for operation in capture_diff_slices(Algorithm::Myers, &keys[0], &keys[1]) {
        let (tag, expected, actual) = operation.as_tag_tuple();
        let is_in_step = expected.len() == actual.len();
        let mut left = [expected, actual];
        while left.iter().any(|lines| !lines.is_empty()) {
            let is_marked =
                [0, 1].map(|side| !left[side].is_empty() && keys[side][left[side].start] == Line::Marked);
            // A marked line stands alone, unless the line across from it is plainly its counterpart.
            let is_taken = |side: usize| is_in_step || is_marked[side] || !is_marked[1 - side];
            let lines = [0, 1].map(|side| {
                let start = left[side].start;
                left[side].start += usize::from(is_taken(side) && !left[side].is_empty());
                start..left[side].start
            });
            join(
                &mut blocks,
                Block { lines, marked: is_marked, is_same: tag == DiffTag::Equal && !is_marked[0] },
            );
        }
    }
    blocks
}

fn join(blocks: &mut Vec<Block>, next: Block) {
    match blocks.last_mut().filter(|last| (last.marked, last.is_same) == (next.marked, next.is_same)) {
        Some(last) => (last.lines[0].end, last.lines[1].end) = (next.lines[0].end, next.lines[1].end),
        None => blocks.push(next),
    }
}

/// The bytes in which a line differs from one that is much like it.
pub fn differing_part(line: &str, other: &str) -> Option<Range<usize>> {
    let length = |(letter, _): (char, char)| letter.len_utf8();
    let is_same = |(one, two): &(char, char)| one == two;
    let start: usize = line.chars().zip(other.chars()).take_while(is_same).map(length).sum();
    let ends = line[start..].chars().rev().zip(other[start..].chars().rev());
    let end = line.len() - ends.take_while(is_same).map(length).sum::<usize>();
    (start < end && (end - start) * 2 <= line.len()).then_some(start..end)
}

/// What stands before a marked line: it differs from what it should be, or is the same in two runs.
pub fn sign(witness: &Witness) -> &'static str {
    if witness.other_seed.is_some() { "=" } else { "≠" }
}

/// The titles of the two sides, which are the usual ones unless both sides are the program's own.
pub fn titles(witness: &Witness, usual: [&str; 2]) -> [String; 2] {
    match witness.other_seed {
        Some(seed) => [format!("Another run (seed {seed})"), "This run".to_owned()],
        None => usual.map(str::to_owned),
    }
}
