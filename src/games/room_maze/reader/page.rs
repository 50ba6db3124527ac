//! What a program printed between two moves, as lines of words and rooms.

use super::notation::{Mention, Notation, may_name_a_room};
use crate::common::text;
use crate::engine::readers::words::words;
use crate::reference::grid::Cell;
use std::collections::BTreeSet;

/// Of a longer text, this many lines are read from each end, and as many with rooms from the middle.
const LINES_KEPT: usize = 300;
const LONGEST_LINE: usize = 8000;

pub struct Page<'a> {
    pub lines: Vec<PageLine<'a>>,
}

pub struct PageLine<'a> {
    pub text: &'a str,
    pub mentions: Vec<Mention>,
}

/// Which line, and which of its mentions.
pub type Spot = (usize, usize);

impl<'a> Page<'a> {
    pub fn read(text: &'a str, notation: &Notation) -> Self {
        let line = |text| PageLine { text, mentions: notation.mentions(text) };
        let mut lines: Vec<PageLine> =
            text.lines().filter(|text| !text.trim().is_empty()).map(line).collect();
        // A map that names its rooms says nothing of where anything is.
        let drawn: BTreeSet<i32> = lines.iter().filter_map(PageLine::row_of_a_map).collect();
        if (0..3).all(|row| drawn.contains(&row)) {
            lines
                .iter_mut()
                .filter(|line| line.row_of_a_map().is_some())
                .for_each(|line| line.mentions.clear());
        }
        Self { lines }
    }

    pub fn spots(&self) -> impl Iterator<Item = Spot> {
        self.lines
            .iter()
            .enumerate()
            .flat_map(|(row, line)| (0..line.mentions.len()).map(move |nth| (row, nth)))
    }

    pub fn at(&self, (line, nth): Spot) -> &Mention {
        &self.lines[line].mentions[nth]
    }

    pub fn rooms(&self) -> impl Iterator<Item = Cell> {
        self.spots().map(|spot| self.at(spot).room)
    }

    /// The text between one mention and a later one.
    pub fn between(&self, from: Spot, to: Spot) -> String {
        self.text((from.0, self.at(from).span.end), (to.0, self.at(to).span.start))
    }

    /// The text from one mention to a later one, with the brackets around them.
    pub fn quote(&self, from: Spot, to: Spot) -> String {
        const OPENERS: [char; 4] = ['(', '[', '{', '<'];
        const CLOSERS: [char; 4] = [')', ']', '}', '>'];
        let (start, end) = (self.at(from).span.start, self.at(to).span.end);
        let (before, after) = (&self.lines[from.0].text[..start], &self.lines[to.0].text[end..]);
        let opener =
            before.trim_end_matches(|letter: char| letter.is_alphabetic() || " :='".contains(letter));
        let closer = after.trim_start_matches(['\'', ' ']);
        if opener.ends_with(OPENERS) && closer.starts_with(CLOSERS) {
            self.text((from.0, opener.len() - 1), (to.0, end + after.len() - closer.len() + 1))
        } else {
            self.text((from.0, start), (to.0, end))
        }
    }

    /// Each end is a line and a place in it.
    fn text(&self, from: (usize, usize), to: (usize, usize)) -> String {
        let (start, end) = (from.1, to.1);
        if from.0 == to.0 {
            return self.lines[from.0].text[start..end].to_owned();
        }
        let mut parts = vec![&self.lines[from.0].text[start..]];
        parts.extend(self.lines[from.0 + 1..to.0].iter().map(|line| line.text));
        parts.push(&self.lines[to.0].text[..end]);
        parts.join("\n")
    }

    /// The text with `@` for each room and `#` for each digit.
    pub fn masked(&self) -> String {
        self.lines.iter().map(PageLine::masked).collect::<Vec<_>>().join("\n")
    }

    /// The text with `@` for each room, whose coordinates could pass for keys.
    pub fn without_rooms(&self) -> String {
        self.lines.iter().map(PageLine::without_rooms).collect::<Vec<_>>().join("\n")
    }

    /// Whether it holds a picture, which may show what no line says.
    pub fn has_drawing(&self) -> bool {
        let is_art = |line: &&PageLine| {
            line.mentions.is_empty()
                && line.text.trim().len() >= 3
                && words(line.text).all(|word| word.len() < 3 || is_one_letter_repeated(&word))
        };
        let art: Vec<&PageLine> = self.lines.iter().filter(is_art).collect();
        let is_a_rule = |line: &&PageLine| is_one_letter_repeated(line.text.trim());
        art.iter().filter(|line| !is_a_rule(line)).count() >= 3
    }
}

impl PageLine<'_> {
    pub fn masked(&self) -> String {
        self.without_rooms().replace(|letter: char| letter.is_ascii_digit(), "#")
    }

    fn without_rooms(&self) -> String {
        let mut masked = String::with_capacity(self.text.len());
        let mut rest = 0;
        for mention in &self.mentions {
            masked.push_str(&self.text[rest..mention.span.start]);
            masked.push('@');
            rest = mention.span.end;
        }
        masked + &self.text[rest..]
    }

    /// The coordinate shared by three or more rooms that stand in order.
    fn row_of_a_map(&self) -> Option<i32> {
        let [first, _, _, ..] = self.mentions.as_slice() else { return None };
        let all = |follows: fn(Cell, Cell) -> bool| {
            self.mentions.windows(2).all(|pair| follows(pair[0].room, pair[1].room))
        };
        if all(|one, next| one.row == next.row && one.column < next.column) {
            Some(first.room.row)
        } else {
            all(|one, next| one.column == next.column && one.row < next.row).then_some(first.room.column)
        }
    }
}

fn is_one_letter_repeated(text: &str) -> bool {
    text.chars().all(|letter| text.starts_with(letter))
}

/// A program's output as a screen shows it, cut to a size that is quick to read many times over.
pub fn legible(output: &str) -> String {
    let plain = text::plain(output);
    if plain.len() <= LONGEST_LINE {
        return plain;
    }
    let lines: Vec<&str> = plain.lines().filter(|line| !line.trim().is_empty()).collect();
    let (head, rest) = lines.split_at(LINES_KEPT.min(lines.len()));
    let (middle, tail) = rest.split_at(rest.len().saturating_sub(LINES_KEPT));
    let middle = middle.iter().filter(|line| may_name_a_room(line)).take(LINES_KEPT);
    let kept = head.iter().chain(middle).chain(tail);
    kept.map(|line| text::clip(line, LONGEST_LINE)).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_map_of_room_names_places_nothing_whichever_way_it_runs() {
        for map in ["a1 a2 a3\nb1 b2 b3\nc1 c2 c3\n", "a1 b1 c1\na2 b2 c2\na3 b3 c3\n"] {
            let text = format!("{map}Mouse: b2\n");
            let notation = Notation::learn([text.as_str()], 3);
            assert_eq!(Page::read(&text, &notation).spots().collect::<Vec<_>>(), [(3, 0)], "{map}");
        }
    }
}
