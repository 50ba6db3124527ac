//! Tells the score from the other numbers that a program prints, and checks where it stands.

use super::evidence::{Fault, Ruling, Tally};
use super::moves::{Clarity, Ground, Move, Moves};
use super::record::{Record, Scene};
use crate::engine::readers::numbers::numbers;
use crate::engine::readers::screen::Line;
use crate::finding::Loss;
use crate::reference::food_maze::Rules;
use std::collections::{BTreeMap, BTreeSet};

// Labels are weighed only where the numbers' behaviour leaves a choice, or shows a faulty score.
const NAMES_OF_A_SCORE: [&str; 5] = ["score", "scores", "point", "points", "pts"];
const QUALIFIERS: [&str; 19] = [
    "high",
    "hi",
    "highest",
    "best",
    "top",
    "max",
    "maximum",
    "record",
    "beat",
    "possible",
    "need",
    "worth",
    "hit",
    "health",
    "energy",
    "life",
    "available",
    "remaining",
    "previous",
];
const OTHER_COUNTS: [&str; 22] = [
    "move",
    "moves",
    "step",
    "steps",
    "turn",
    "turns",
    "round",
    "left",
    "remaining",
    "row",
    "col",
    "column",
    "position",
    "pos",
    "at",
    "x",
    "y",
    "lives",
    "level",
    "time",
    "distance",
    "size",
];

/// Which number of a scene is meant.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Slot {
    is_below_maze: bool,
    /// The last words of its label, or none for any number that is called a score.
    name: Vec<String>,
    /// How many of that name come before it.
    place: usize,
}

/// How one slot behaved over all games.
#[derive(Default)]
struct Conduct {
    scenes: usize,
    is_called_score: bool,
    is_called_otherwise: bool,
    values: BTreeSet<i64>,
    opens_at_zero: bool,
    /// Moves on which it changed as a score must.
    agreements: usize,
    on_food: Rises,
    on_empty: Rises,
}

#[derive(Default)]
struct Rises {
    moves: usize,
    rises: usize,
}

struct Reading {
    value: i64,
    is_called_score: bool,
    is_called_otherwise: bool,
}

pub struct Scores {
    /// By game and scene.
    values: Vec<Vec<Option<i64>>>,
    slot: Option<Slot>,
    /// The name of a number that changes, and might be a score that was not understood.
    suspect: Option<String>,
    score_words: Vec<String>,
}

impl Scores {
    pub fn read(rules: &Rules, games: &[Record], moves: &Moves) -> Self {
        let label =
            numbers([format!("{} 0", rules.messages.score).as_str()]).pop().map(|number| number.label);
        let own_word = label.and_then(|mut words| words.pop()).filter(|word| word.len() > 2);
        let score_words: Vec<String> =
            NAMES_OF_A_SCORE.map(str::to_owned).into_iter().chain(own_word).collect();
        let read = |game: &Record| game.scenes().map(|scene| readings(scene, &score_words)).collect();
        let readings: Vec<Vec<BTreeMap<Slot, Reading>>> = games.iter().map(read).collect();
        let conduct = conduct(rules, &readings, moves);
        let drawn = games.iter().flat_map(Record::scenes).filter(|scene| !scene.sights.is_empty()).count();

        let ranked = conduct.iter().filter_map(|(slot, seen)| {
            Some(((seen.likeness(drawn)?, seen.agreements, seen.scenes, slot.is_below_maze), slot))
        });
        let slot = ranked.max_by_key(|(rank, _)| *rank).map(|(_, slot)| slot.clone());
        let is_suspect =
            |seen: &Conduct| seen.scenes * 2 > drawn && seen.values.len() > 1 && seen.opens_at_zero;
        let suspect = conduct.iter().find(|(_, seen)| is_suspect(seen) && !seen.is_called_otherwise);
        let value = |scene: &BTreeMap<Slot, Reading>| Some(scene.get(slot.as_ref()?)?.value);
        let values = readings.iter().map(|game| game.iter().map(value).collect()).collect();
        Self { values, suspect: suspect.map(|(slot, _)| slot.name.join(" ")), slot, score_words }
    }

    pub fn at(&self, game: usize, scene: usize) -> Option<i64> {
        self.values[game][scene]
    }

    /// Why a person must look, where something like a score is printed but none could be read.
    pub fn doubt(&self, games: &[Record]) -> Option<Fault> {
        let first = games.first().filter(|_| self.slot.is_none())?;
        let in_words =
            || first.opening.lines.iter().any(|line| line.after_drawings > 0 && self.is_in_words(line));
        let why = match &self.suspect {
            Some(name) => {
                format!("The grader could not tell whether the number after `{name}` is the score.")
            }
            None if in_words() => "The grader could not read the score as a number.".to_owned(),
            None => return None,
        };
        Some(Fault::at(0, first, 0, Loss::new(why)))
    }

    /// As in "Score: none" or "No points yet". A heading with nothing after it shows no score.
    fn is_in_words(&self, line: &Line) -> bool {
        let words = words(&line.text);
        let is_bare =
            words.len() == 1 && line.text.ends_with(|last: char| last.is_alphabetic() || ":=".contains(last));
        !is_bare
            && words.len() <= 4
            && !line.text.contains(|letter: char| letter.is_ascii_digit())
            && words.iter().any(|word| self.score_words.contains(word))
    }

    /// Whether the lines between a drawing and the next show the score.
    fn follows(&self, scene: &Scene, drawing: usize) -> bool {
        let lines: Vec<&Line> =
            scene.lines.iter().filter(|line| line.after_drawings == drawing + 1).collect();
        let mut found = BTreeMap::new();
        add_readings(&mut found, &lines, true, &self.score_words);
        let is_chosen = |slot: &Slot| {
            self.slot.as_ref().is_some_and(|chosen| (&chosen.name, chosen.place) == (&slot.name, slot.place))
        };
        found.iter().any(|(slot, reading)| is_chosen(slot) || reading.is_called_score)
            || lines.iter().any(|line| self.is_in_words(line))
    }

    /// The check of `score-shown`. A drawing that ends the game is optional, and so is its score.
    pub fn check_shown(&self, games: &[Record], moves: &Moves) -> Ruling {
        let openings = games.iter().enumerate().map(|(game, record)| (game, record, 0, Clarity::Clear));
        let in_play = moves.all.iter().filter(|one| one.goes_on() && one.landed != Some(Ground::Target));
        let steps = in_play.map(|one| (one.game, one.record, one.scene, one.clarity));
        let mut tally = Tally::default();
        for (game, record, index, clarity) in openings.chain(steps) {
            let scene = record.scene(index);
            // What an opening draws before its last maze is a title or a preview.
            let first = if index == 0 { scene.sights.len().saturating_sub(1) } else { 0 };
            if (first..scene.sights.len()).all(|drawing| self.follows(scene, drawing)) {
                tally.keep();
                continue;
            }
            let message = match &self.slot {
                None => "No score is shown after the maze.",
                Some(slot) if !slot.is_below_maze => "The score is shown before the maze, not after it.",
                Some(_) if index == 0 => "No score follows the first drawing of the maze.",
                Some(_) => "No score follows this drawing of the maze.",
            };
            // No ghost accounts for a missing score, short of touching the player.
            let clarity = if clarity == Clarity::Murky { Clarity::Clear } else { clarity };
            tally.breach(clarity, Fault::at(game, record, index, Loss::new(message)));
        }
        match (tally.fault(), self.doubt(games)) {
            (Some(_), Some(doubt)) => Ruling::Unclear(doubt.into()),
            (fault, _) => Ruling::of(fault, tally.was_kept()),
        }
    }
}

impl Conduct {
    /// The higher, the likelier that it is the score. A number that is called the score and is shown
    /// throughout is the score even when it is wrong and a count of the food beside it is right.
    fn likeness(&self, drawn_scenes: usize) -> Option<u8> {
        let is_regular = self.scenes * 2 > drawn_scenes;
        let is_always_zero = self.values.iter().eq([&0]);
        let follows_food =
            self.on_food.rises * 2 > self.on_food.moves && self.on_empty.rises * 4 <= self.on_empty.moves;
        let may_count = self.values.len() > 1 || is_always_zero;
        match self.is_called_score {
            true if is_regular && may_count => Some(4),
            _ if is_regular && follows_food => Some(3),
            true if is_regular || may_count => Some(2),
            false if is_regular && is_always_zero && !self.is_called_otherwise => Some(1),
            _ => None,
        }
    }
}

fn conduct(
    rules: &Rules,
    readings: &[Vec<BTreeMap<Slot, Reading>>],
    moves: &Moves,
) -> BTreeMap<Slot, Conduct> {
    let mut conduct: BTreeMap<Slot, Conduct> = BTreeMap::new();
    for (index, scene) in readings.iter().flat_map(|game| game.iter().enumerate()) {
        for (slot, reading) in scene {
            let seen = conduct.entry(slot.clone()).or_default();
            seen.is_called_score = reading.is_called_score && (seen.is_called_score || seen.scenes == 0);
            seen.is_called_otherwise |= reading.is_called_otherwise;
            seen.opens_at_zero |= index == 0 && reading.value == 0;
            seen.scenes += 1;
            seen.values.insert(reading.value);
        }
    }
    for one in moves.all.iter().filter(|one| one.has_moved()) {
        let Move { game, scene, landed, .. } = *one;
        for (slot, after) in &readings[game][scene] {
            let (Some(before), Some(seen)) = (readings[game][scene - 1].get(slot), conduct.get_mut(slot))
            else {
                continue;
            };
            let gain = after.value.saturating_sub(before.value);
            let (rises, due) = match landed {
                Some(Ground::Food) => (&mut seen.on_food, rules.food),
                Some(Ground::Empty) => (&mut seen.on_empty, 0),
                _ => continue,
            };
            rises.moves += 1;
            rises.rises += usize::from(gain > 0);
            seen.agreements += usize::from(gain == due);
        }
    }
    conduct
}

fn readings(scene: &Scene, score_words: &[String]) -> BTreeMap<Slot, Reading> {
    let (below, above): (Vec<&Line>, Vec<&Line>) =
        scene.lines.iter().partition(|line| line.after_drawings == scene.sights.len());
    let mut readings = BTreeMap::new();
    add_readings(&mut readings, &below, true, score_words);
    add_readings(&mut readings, if scene.sights.is_empty() { &below } else { &above }, false, score_words);
    readings
}

fn add_readings(
    found: &mut BTreeMap<Slot, Reading>,
    lines: &[&Line],
    is_below_maze: bool,
    score_words: &[String],
) {
    let mut places: BTreeMap<Vec<String>, usize> = BTreeMap::new();
    let mut above = "";
    for line in lines.iter().map(|line| line.text.as_str()) {
        let has_word = line.contains(char::is_alphabetic);
        let context =
            if has_word || above.contains(|letter: char| letter.is_ascii_digit()) { "" } else { above };
        above = line;
        // The word after each number, as in "you have 3 points".
        let mut units =
            line.split(|letter: char| letter.is_ascii_digit()).skip(1).filter(|rest| !rest.is_empty());
        for number in numbers([context, line]) {
            let rest = units.next().filter(|rest| rest.starts_with(' ') && !rest.contains([':', '=']));
            let unit: Vec<String> = words(rest.unwrap_or_default()).into_iter().take(2).collect();
            let is_any =
                |list: &[&str]| number.label.iter().chain(&unit).any(|word| list.contains(&word.as_str()));
            let is_named = number.label.iter().chain(unit.first()).any(|word| score_words.contains(word));
            let is_called_score =
                is_named && !is_any(&QUALIFIERS) && unit.last().is_none_or(|word| word != "left");
            let is_called_otherwise = is_any(&OTHER_COUNTS) || is_any(&QUALIFIERS) || number.label.is_empty();
            for name in number.names().chain(is_called_score.then_some(&[][..])) {
                let place = places.entry(name.to_vec()).and_modify(|place| *place += 1).or_default();
                let reading = Reading { value: number.value, is_called_score, is_called_otherwise };
                found.insert(Slot { is_below_maze, name: name.to_vec(), place: *place }, reading);
            }
        }
    }
}

fn words(text: &str) -> Vec<String> {
    let words = text.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}
