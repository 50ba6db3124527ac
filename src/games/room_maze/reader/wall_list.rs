//! Finds the list of walls among the other rooms that a program prints.

use super::labels::{Subject, subject_of};
use super::notation::{is_placeholder, squeezed};
use super::page::{Page, Spot};
use crate::common::counts::counts;
use crate::engine::lexicon::mazes::AND;
use crate::engine::readers::words::words;
use crate::reference::grid::Terrain;
use crate::reference::room_maze::{Maze, Wall};
use std::collections::{BTreeMap, BTreeSet};

const LONGEST_JOINER: usize = 48;

/// What a program prints between the two rooms of a wall.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Joiner(String);

/// A wall and where it is written.
#[derive(Clone, Copy)]
pub struct Entry {
    pub wall: Wall,
    pub spots: [Spot; 2],
}

impl Joiner {
    /// The text that most often joins two rooms. One that mostly joins adjacent ones counts threefold.
    pub fn learn(pages: &[Page]) -> Option<Self> {
        let mut found: BTreeMap<Self, (usize, usize)> = BTreeMap::new();
        for page in pages {
            let mut last_used: BTreeMap<Self, Spot> = BTreeMap::new();
            for entry in neighbours(page) {
                let Some(joiner) = Self::of(page, &entry) else { continue };
                if last_used.get(&joiner) != Some(&entry.spots[0]) {
                    last_used.insert(joiner.clone(), entry.spots[1]);
                    let (pairs, adjacent) = found.entry(joiner).or_default();
                    *pairs += 1;
                    *adjacent += usize::from(is_adjacent(entry.wall));
                }
            }
        }
        found.retain(|joiner, &mut (pairs, adjacent)| match subject_of(&joiner.0) {
            // One pair of distant rooms is more likely the start and the goal than a wall.
            None | Some(Subject::Wall) => pairs >= 2 * pages.len() || adjacent >= pages.len(),
            // Some programs say "you are in" wherever they print a room.
            Some(_) => adjacent >= 4 * pages.len(),
        });
        let rank = |(joiner, (pairs, adjacent)): &(Self, (usize, usize))| {
            (if adjacent * 2 > *pairs { 3 * pairs } else { *pairs }, joiner.is_standard(), *adjacent)
        };
        found.into_iter().max_by_key(rank).map(|(joiner, _)| joiner)
    }

    fn of(page: &Page, entry: &Entry) -> Option<Self> {
        let between = page.between(entry.spots[0], entry.spots[1]);
        if between.len() > LONGEST_JOINER {
            return None;
        }
        let lines = between
            .split('\n')
            .map(|line| squeezed(line).replace(|letter: char| letter.is_ascii_digit(), ""));
        Some(Self(lines.collect::<Vec<_>>().join("\n")))
    }

    /// Whether it is the handout's bar, white space and the rooms' own brackets aside.
    pub fn is_standard(&self) -> bool {
        let Some((before, after)) = self.0.split_once('|') else { return false };
        // What follows a bar may belong to the next room, as in `x: 1, y: a | x: 2, y: a`.
        before.chars().all(|letter| letter.is_whitespace() || ")]}>'\"".contains(letter))
            && !after.contains('|')
    }

    /// Every pair of rooms that is written like a wall.
    pub fn entries(&self, page: &Page) -> Vec<Entry> {
        without_overlap(neighbours(page).filter(|entry| Self::of(page, entry).as_ref() == Some(self)))
    }

    /// The list itself, without examples, traces or a second printing. A reading that has the `expected`
    /// length is preferred, so that such extras are not held against the program.
    pub fn list(&self, page: &Page, expected: usize) -> Vec<Entry> {
        let mut all = self.entries(page);
        // A maze may be printed once before it is built.
        let unbuilt = all
            .iter()
            .take_while(|entry| is_placeholder(entry.wall.0) && is_placeholder(entry.wall.1))
            .count();
        all.drain(..if all.len() >= unbuilt + expected { unbuilt } else { 0 });
        if all.len() <= expected {
            let loose = loosely_joined(page);
            return if all.len() < expected && loose.len() == expected { loose } else { all };
        }
        let blocks = blocks(page, &all);
        if let Some(block) = blocks.iter().rfind(|block| block.len() == expected) {
            return block.to_vec();
        }
        let listed: Vec<Entry> =
            blocks.iter().filter(|block| block.len() > 1).flat_map(|block| block.iter().copied()).collect();
        let listed = if listed.is_empty() { all } else { listed };
        let (earlier, last) = listed.split_at(listed.len().saturating_sub(expected));
        let distinct =
            |entries: &[Entry]| entries.iter().map(|entry| entry.wall.sorted()).collect::<BTreeSet<_>>();
        let is_printed_again = earlier.len() >= expected && distinct(earlier) == distinct(last);
        if is_printed_again { last.to_vec() } else { listed }
    }
}

/// What is wrong with a list.
pub enum Flaw {
    Outside(Wall),
    NotAdjacent(Wall),
    Repeated(Wall),
    Count(usize),
}

impl Flaw {
    pub fn find(maze: &Maze, expected: usize) -> Option<Self> {
        let mut seen = BTreeSet::new();
        for &wall in &maze.walls {
            if !maze.contains(wall.0) || !maze.contains(wall.1) {
                return Some(Self::Outside(wall));
            } else if !is_adjacent(wall) {
                return Some(Self::NotAdjacent(wall));
            } else if !seen.insert(wall.sorted()) {
                return Some(Self::Repeated(wall));
            }
        }
        (maze.walls.len() != expected).then_some(Self::Count(maze.walls.len()))
    }
}

pub fn is_adjacent(wall: Wall) -> bool {
    wall.0.direction_to(wall.1).is_some()
}

/// Each room with the next.
fn neighbours(page: &Page) -> impl Iterator<Item = Entry> {
    let entry = |(one, next)| Entry { wall: Wall(page.at(one).room, page.at(next).room), spots: [one, next] };
    page.spots().zip(page.spots().skip(1)).map(entry)
}

fn without_overlap(entries: impl Iterator<Item = Entry>) -> Vec<Entry> {
    let mut kept: Vec<Entry> = Vec::new();
    for entry in entries {
        if kept.last().is_none_or(|last| last.spots[1] != entry.spots[0]) {
            kept.push(entry);
        }
    }
    kept
}

/// Adjacent rooms with only symbols between them, for a program that has one sign for each kind of wall.
fn loosely_joined(page: &Page) -> Vec<Entry> {
    without_overlap(neighbours(page).filter(|&Entry { wall, spots: [one, next] }| {
        is_adjacent(wall) && one.0 == next.0 && words(&page.between(one, next)).next().is_none()
    }))
}

/// Splits where other words come between two entries than usually do.
fn blocks<'e>(page: &Page, entries: &'e [Entry]) -> Vec<&'e [Entry]> {
    let between = |one: &Entry, next: &Entry| -> Vec<String> {
        words(&page.between(one.spots[1], next.spots[0]))
            .filter(|word| word.len() > 1 && word != AND)
            .collect()
    };
    let times = counts(entries.windows(2).map(|pair| between(&pair[0], &pair[1])));
    let is_usual = |words: Vec<String>| words.is_empty() || times[&words] > 2;
    entries.chunk_by(|one, next| is_usual(between(one, next))).collect()
}
