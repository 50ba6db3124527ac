//! How a program writes a room: `a1`, `1a`, `(1, a)`, `row 2, column 3`. It is learnt from what the program prints.

use crate::reference::grid::Cell;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

const LONGEST_GAP: usize = 20;
const MOST_SHAPES: usize = 4;

/// The row that the placeholder's `*` stands for.
const PLACEHOLDER_ROW: i32 = '*' as i32 - 'a' as i32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum CoordinateOrder {
    LetterFirst,
    NumberFirst,
    TwoNumbers,
}

/// Two coordinates and what stands between them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Shape {
    order: CoordinateOrder,
    gap: String,
}

/// A room named in a line. Its letter gives the row, whichever way the program's keys run.
#[derive(Clone, Debug)]
pub struct Mention {
    pub room: Cell,
    pub span: Range<usize>,
    /// It is written as the handout asks.
    pub is_standard: bool,
}

pub fn is_placeholder(room: Cell) -> bool {
    room.row == PLACEHOLDER_ROW
}

#[derive(Clone, Debug)]
pub struct Notation {
    /// The commonest first, which has the first claim on a coordinate.
    shapes: Vec<Shape>,
    /// The number of the first room.
    origin: i32,
    /// No coordinate of a room on or beside the grid is higher.
    reach: i32,
}

impl Notation {
    pub fn learn<'a>(texts: impl IntoIterator<Item = &'a str>, size: i32) -> Self {
        // Leaves room for a grid of another edition.
        let reach = (size + 1).max(8);
        let lines: BTreeSet<&str> = texts.into_iter().flat_map(str::lines).collect();
        let mut notation = Self { shapes: Vec::new(), origin: 1, reach };
        let lettered =
            notation.commonest(&lines, &[CoordinateOrder::LetterFirst, CoordinateOrder::NumberFirst]);
        let numbered = notation.commonest(&lines, &[CoordinateOrder::TwoNumbers]);
        let variety = |best: &Option<(Shape, usize)>| best.as_ref().map_or(0, |(_, rooms)| *rooms);
        let has_letters = variety(&lettered) >= variety(&numbered).min(6);
        let orders: &[CoordinateOrder] = if has_letters {
            &[CoordinateOrder::LetterFirst, CoordinateOrder::NumberFirst]
        } else {
            &[CoordinateOrder::TwoNumbers]
        };
        while notation.shapes.len() < MOST_SHAPES
            && let Some((shape, _)) = notation.commonest(&lines, orders)
        {
            notation.shapes.push(shape);
        }
        // These need no learning, so they are read even where only one room is ever written that way.
        for gap in ["", ",", ", "] {
            let plain = orders.iter().map(|&order| Shape { order, gap: gap.to_owned() });
            notation.shapes.extend(plain);
        }
        notation
    }

    /// The same notation, for a program that counts from 0.
    pub fn counting_from_zero(self) -> Self {
        Self { origin: 0, ..self }
    }

    /// What this notation makes of the first room of a program that counts from 0.
    pub fn zeroth_room(&self) -> Cell {
        Cell::new(
            if self.shapes[0].order == CoordinateOrder::TwoNumbers { -self.origin } else { 0 },
            -self.origin,
        )
    }

    pub fn mentions(&self, line: &str) -> Vec<Mention> {
        self.claim(line, &mut coordinates(line, self.reach))
    }

    /// Pairs up coordinates, shape by shape, and removes those that it has used.
    fn claim(&self, line: &str, free: &mut Vec<Coordinate>) -> Vec<Mention> {
        let mut mentions = Vec::new();
        for shape in &self.shapes {
            if free.len() < 2 {
                break;
            }
            let mut rest = Vec::new();
            let mut index = 0;
            while index < free.len() {
                match partner(free, index, shape.order)
                    .and_then(|other| Some((other, self.read(line, shape, &free[index], &free[other])?)))
                {
                    Some((other, mention)) => {
                        mentions.push(mention);
                        index = other;
                    }
                    None => rest.push(free[index].clone()),
                }
                index += 1;
            }
            *free = rest;
        }
        mentions.sort_by_key(|mention| mention.span.start);
        mentions
    }

    fn read(&self, line: &str, shape: &Shape, first: &Coordinate, second: &Coordinate) -> Option<Mention> {
        let (row, column) =
            if shape.order == CoordinateOrder::NumberFirst { (second, first) } else { (first, second) };
        let is_placeholder = row.value == PLACEHOLDER_ROW;
        let is_negative = |number: &Coordinate| {
            let before = line[..number.span.start].strip_suffix('-');
            let may_be = is_placeholder || (shape.order == CoordinateOrder::TwoNumbers && self.origin == 0);
            may_be
                && number.value == 1
                && before.is_some_and(|text| is_placeholder || text.ends_with(['(', '[', ',', ' ']))
        };
        let gap =
            &line[first.span.end..second.span.start - usize::from(second.is_number && is_negative(second))];
        let is_glued = first.is_glued || second.is_glued;
        if gap.len() > LONGEST_GAP
            || squeezed(gap) != shape.gap
            || (is_glued && (!gap.is_empty() || !(1..self.reach).contains(&column.value)))
            || (is_placeholder && !is_negative(column))
        {
            return None;
        }
        let counted = |coordinate: &Coordinate| match coordinate.is_number {
            true if is_negative(coordinate) => -1 - self.origin,
            true => coordinate.value - self.origin,
            false => coordinate.value,
        };
        Some(Mention {
            room: Cell::new(counted(row), counted(column)),
            span: first.span.start - usize::from(first.is_number && is_negative(first))..second.span.end,
            is_standard: shape.order == CoordinateOrder::LetterFirst && gap.is_empty() && self.origin == 1,
        })
    }

    /// Of the shapes not yet known in which both coordinates vary, the one seen most, and in how many rooms.
    fn commonest(&self, lines: &BTreeSet<&str>, orders: &[CoordinateOrder]) -> Option<(Shape, usize)> {
        let mut seen: BTreeMap<Shape, Vec<(i32, i32)>> = BTreeMap::new();
        for line in lines {
            let mut free = coordinates(line, self.reach);
            self.claim(line, &mut free);
            for (index, &order) in
                (0..free.len()).flat_map(|index| orders.iter().map(move |order| (index, order)))
            {
                let Some(other) = partner(&free, index, order) else { continue };
                let (first, second) = (&free[index], &free[other]);
                let gap = &line[first.span.end..second.span.start];
                let is_plain = |coordinate: &Coordinate| {
                    coordinate.value >= 0 && (gap.is_empty() || !coordinate.is_glued)
                };
                if gap.len() <= LONGEST_GAP
                    && !gap.contains(|letter: char| letter.is_ascii_digit())
                    && is_plain(first)
                    && is_plain(second)
                {
                    seen.entry(Shape { order, gap: squeezed(gap) })
                        .or_default()
                        .push((first.value, second.value));
                }
            }
        }
        let varied = seen.into_iter().filter_map(|(shape, pairs)| {
            let rooms: BTreeSet<(i32, i32)> = pairs.iter().copied().collect();
            let both_vary = pairs.iter().any(|pair| pair.0 != pairs[0].0)
                && pairs.iter().any(|pair| pair.1 != pairs[0].1);
            (both_vary && rooms.len() > 2).then_some((shape, pairs.len(), rooms.len()))
        });
        let best = varied.min_by_key(|(shape, times, _)| (Reverse(*times), shape.gap.len()));
        best.map(|(shape, _, rooms)| (shape, rooms))
    }
}

/// Whether a letter and a number stand close together, as they do in most notations.
pub fn may_name_a_room(line: &str) -> bool {
    let are_close = |pair: &[Coordinate]| {
        pair[0].is_number != pair[1].is_number && pair[1].span.start - pair[0].span.end <= 3
    };
    coordinates(line, 8).windows(2).any(are_close)
}

/// A small number or a lone letter.
#[derive(Clone)]
struct Coordinate {
    is_number: bool,
    /// For a letter, its distance from `a`.
    value: i32,
    span: Range<usize>,
    /// The letter runs into a word, as in `1aEnter a move`.
    is_glued: bool,
}

fn coordinates(line: &str, reach: i32) -> Vec<Coordinate> {
    let bytes = line.as_bytes();
    let mut found = Vec::new();
    let letter = |at: usize, value: i32, is_glued: bool| Coordinate {
        is_number: false,
        value,
        span: at..at + 1,
        is_glued,
    };
    let is_digit = |at: Option<usize>| at.and_then(|at| bytes.get(at)).is_some_and(u8::is_ascii_digit);
    let mut start = 0;
    while start < bytes.len() {
        let run =
            |belongs: fn(&u8) -> bool| start + bytes[start..].iter().take_while(|byte| belongs(byte)).count();
        let mut end = start + 1;
        match bytes[start] {
            b'0'..=b'9' => {
                end = run(u8::is_ascii_digit);
                let number = line[start..end].parse().ok().filter(|&value| value <= reach);
                found.extend(number.map(|value| Coordinate {
                    is_number: true,
                    value,
                    span: start..end,
                    is_glued: false,
                }));
            }
            b'a'..=b'z' | b'A'..=b'Z' => {
                end = run(u8::is_ascii_alphabetic);
                let value = |at: usize| i32::from(bytes[at].to_ascii_lowercase() - b'a');
                let is_alone = end == start + 1
                    || (bytes[start].is_ascii_lowercase() && bytes[start + 1].is_ascii_uppercase());
                if (is_alone || is_digit(start.checked_sub(1))) && value(start) < reach {
                    found.push(letter(start, value(start), !is_alone));
                }
                if end > start + 1 && is_digit(Some(end)) && value(end - 1) < reach {
                    found.push(letter(end - 1, value(end - 1), true));
                }
            }
            // These come just before `a` and `A`.
            b'`' | b'@' => found.push(letter(start, -1, false)),
            b'*' => found.push(letter(start, PLACEHOLDER_ROW, false)),
            _ => {}
        }
        start = end;
    }
    found
}

/// The coordinate that would complete a room begun at `index`.
fn partner(coordinates: &[Coordinate], index: usize, order: CoordinateOrder) -> Option<usize> {
    let is_number = |at: usize| coordinates.get(at).map(|coordinate| coordinate.is_number);
    match (order, is_number(index)?, is_number(index + 1)?) {
        (CoordinateOrder::LetterFirst, false, true)
        | (CoordinateOrder::NumberFirst, true, false)
        | (CoordinateOrder::TwoNumbers, true, true) => Some(index + 1),
        // As in `r1 c2`.
        (CoordinateOrder::TwoNumbers, true, false) => is_number(index + 2)?.then_some(index + 2),
        _ => None,
    }
}

/// With each run of white space as one blank.
pub fn squeezed(text: &str) -> String {
    let mut squeezed = String::with_capacity(text.len());
    for letter in text.chars() {
        if !letter.is_whitespace() {
            squeezed.push(letter);
        } else if !squeezed.ends_with(' ') {
            squeezed.push(' ');
        }
    }
    squeezed
}
