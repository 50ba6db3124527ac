//! Tells the score from the other numbers that a program prints: by how each behaves, and then by its name.

use super::numbers::numbers;
use super::words::words;
use crate::engine::lexicon::scores::{LEFT, OTHER_COUNTS, OTHER_SCORES, SCORE};
use std::collections::{BTreeMap, BTreeSet};

/// Which number of a turn is meant.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Slot {
    is_below_maze: bool,
    /// The last words of its label, or none for any number that is called a score.
    name: Vec<String>,
    /// How many of that name come before it.
    place: usize,
}

struct ShownNumber {
    value: i64,
    line: usize,
    is_called_score: bool,
    is_called_otherwise: bool,
}

/// The numbers of one turn, under each name that they may go by.
#[derive(Default)]
pub struct ShownNumbers {
    found: BTreeMap<Slot, ShownNumber>,
    lines: Vec<String>,
}

impl ShownNumbers {
    /// From the lines above and below the last drawing. `own_name` is what the assignment calls the score.
    pub fn of(above: &[&str], below: &[&str], own_name: &str) -> Self {
        let mut readings = Self::default();
        readings.add(below, true, own_name);
        readings.add(above, false, own_name);
        readings
    }

    pub fn names_a_score(&self) -> bool {
        self.found.values().any(|reading| reading.is_called_score)
    }

    fn add(&mut self, lines: &[&str], is_below_maze: bool, own_name: &str) {
        let mut places: BTreeMap<Vec<String>, usize> = BTreeMap::new();
        let is_digit = |letter: char| letter.is_ascii_digit();
        let mut above = "";
        for &line in lines {
            let context =
                if line.contains(char::is_alphabetic) || above.contains(is_digit) { "" } else { above };
            above = line;
            // The words after each number, as in "you have 3 points".
            let mut units = line.split(is_digit).skip(1).filter(|rest| !rest.is_empty());
            for number in numbers([context, line]) {
                let rest = units.next().filter(|rest| rest.starts_with(' ') && !labels_the_next(rest, line));
                let unit: Vec<String> = words(rest.unwrap_or_default()).take(2).collect();
                let is_any = |list: &[&str]| {
                    number.label.iter().chain(&unit).any(|word| list.contains(&word.as_str()))
                };
                let is_named = number.label.iter().chain(unit.first()).any(|word| is_a_name(word, own_name));
                let is_called_score =
                    is_named && !is_any(&OTHER_SCORES) && unit.last().is_none_or(|word| word != LEFT);
                let is_called_otherwise =
                    is_any(&OTHER_COUNTS) || is_any(&OTHER_SCORES) || number.label.is_empty();
                for name in number.names().chain(is_called_score.then_some(&[][..])) {
                    let place = *places.entry(name.to_vec()).and_modify(|place| *place += 1).or_default();
                    let reading = ShownNumber {
                        value: number.value,
                        line: self.lines.len(),
                        is_called_score,
                        is_called_otherwise,
                    };
                    self.found.insert(Slot { is_below_maze, name: name.to_vec(), place }, reading);
                }
            }
            self.lines.push(line.to_owned());
        }
    }
}

/// Whether the text between two numbers of a line names the second, as in "Turn 3 Score 10".
fn labels_the_next(between: &str, line: &str) -> bool {
    let is_bare = between.chars().all(|letter| letter.is_alphabetic() || [' ', '-'].contains(&letter));
    let ends_with_number = line.trim_end().ends_with(|letter: char| letter.is_ascii_digit());
    between.contains([':', '=']) || (is_bare && ends_with_number && words(between).count() <= 2)
}

/// The word by which an assignment's own message names the score.
pub fn own_name(message: &str) -> String {
    words(message).filter(|word| word.len() > 2).last().unwrap_or_default()
}

pub fn is_a_name(word: &str, own_name: &str) -> bool {
    word == own_name || SCORE.contains(&word)
}

/// The turns before and after a move, and by how much the rules change the score.
pub struct Change<'a> {
    pub before: &'a ShownNumbers,
    pub after: &'a ShownNumbers,
    pub due: i64,
}

/// How one slot behaved over all games.
#[derive(Default)]
struct SlotHistory {
    turns: usize,
    is_called_score: bool,
    is_called_otherwise: bool,
    values: BTreeSet<i64>,
    /// Moves on which it changed just as a score must.
    agreements: usize,
    /// Of the moves that change the score, how many there were, and on how many it changed that way.
    when_due: [usize; 2],
    /// Of the others, how many there were, and on how many it rose.
    when_not_due: [usize; 2],
}

#[derive(Default)]
pub struct ScoreReader {
    slot: Option<Slot>,
    /// The name of a number that changes, and might be a score that was not understood.
    pub suspect: Option<String>,
}

impl ScoreReader {
    /// `due_turns` is how many of the turns ought to show a score.
    pub fn learn<'a>(
        turns: impl Iterator<Item = &'a ShownNumbers>,
        due_turns: usize,
        changes: impl Iterator<Item = Change<'a>>,
        opening: &ShownNumbers,
    ) -> Self {
        let mut histories: BTreeMap<&Slot, SlotHistory> = BTreeMap::new();
        for (slot, reading) in turns.flat_map(|turn| &turn.found) {
            let seen = histories.entry(slot).or_default();
            seen.is_called_score = reading.is_called_score && (seen.is_called_score || seen.turns == 0);
            seen.is_called_otherwise |= reading.is_called_otherwise;
            seen.turns += 1;
            seen.values.insert(reading.value);
        }
        for Change { before, after, due } in changes {
            for (slot, after) in &after.found {
                let (Some(before), Some(seen)) = (before.found.get(slot), histories.get_mut(slot)) else {
                    continue;
                };
                let gain = after.value.saturating_sub(before.value);
                let [moves, changed] = if due == 0 { &mut seen.when_not_due } else { &mut seen.when_due };
                *moves += 1;
                *changed += usize::from(gain.signum() == if due < 0 { -1 } else { 1 });
                seen.agreements += usize::from(gain == due);
            }
        }
        let ranked = histories.iter().filter_map(|(&slot, seen)| {
            Some(((seen.likeness(due_turns)?, seen.agreements, seen.turns, slot.is_below_maze), slot))
        });
        let slot = ranked.max_by_key(|(rank, _)| *rank).map(|(_, slot)| slot.clone());
        let is_suspect = |slot: &Slot, seen: &SlotHistory| {
            let opens_at_zero = opening.found.get(slot).is_some_and(|reading| reading.value == 0);
            seen.turns * 2 > due_turns && seen.values.len() > 1 && opens_at_zero && !seen.is_called_otherwise
        };
        let suspect = histories.iter().find(|(other, seen)| slot.is_none() && is_suspect(other, seen));
        Self { slot, suspect: suspect.map(|(slot, _)| slot.name.join(" ")) }
    }

    /// Whether the score was found, and if so whether it stands below the maze.
    pub fn is_below_maze(&self) -> Option<bool> {
        self.slot.as_ref().map(|slot| slot.is_below_maze)
    }

    /// The score, and the line that shows it.
    pub fn read<'r>(&self, turn: &'r ShownNumbers) -> Option<(i64, &'r str)> {
        let reading = turn.found.get(self.slot.as_ref()?)?;
        Some((reading.value, &turn.lines[reading.line]))
    }

    /// Whether the turn has a number of the score's name, on either side of the maze.
    pub fn is_named_in(&self, turn: &ShownNumbers) -> bool {
        let is_chosen =
            |slot: &Slot| self.slot.iter().any(|own| own.name == slot.name && own.place == slot.place);
        turn.found.keys().any(is_chosen)
    }
}

impl SlotHistory {
    /// The higher, the likelier that it is the score. A number that is called the score and is shown
    /// throughout is the score even when it is wrong and a count of something else beside it is right.
    fn likeness(&self, due_turns: usize) -> Option<u8> {
        let is_regular = self.turns * 2 > due_turns;
        let is_always_zero = self.values.iter().eq([&0]);
        let follows_rules =
            self.when_due[1] * 2 > self.when_due[0] && self.when_not_due[1] * 4 <= self.when_not_due[0];
        let may_count = self.values.len() > 1 || is_always_zero;
        match self.is_called_score {
            true if is_regular && may_count => Some(4),
            _ if is_regular && follows_rules => Some(3),
            true if is_regular || may_count => Some(2),
            false if is_regular && is_always_zero && !self.is_called_otherwise => Some(1),
            _ => None,
        }
    }
}
