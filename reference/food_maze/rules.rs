//! The settings of the food maze.

use super::Tile;
use crate::reference::BadSetting;
use crate::reference::grid::Direction;
use serde::Deserialize;
use std::ops::RangeInclusive;

/// What `rows` and `columns` may be. A smaller maze has no room for all that must be tried.
const SIDES: RangeInclusive<i32> = 7..=40;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    /// The file that is opened without an argument.
    pub file: String,
    /// The size of the largest test maze.
    pub rows: i32,
    pub columns: i32,
    /// What one piece of food is worth.
    pub food: i64,
    pub ghost: bool,
    pub codes: Codes,
    pub glyphs: Glyphs,
    pub keys: Keys,
    pub messages: Messages,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Codes {
    pub empty: i32,
    pub wall: i32,
    pub food: i32,
    pub target: i32,
    pub ghost: i32,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Glyphs {
    pub empty: char,
    pub wall: char,
    pub player: char,
    pub target: char,
    pub food: char,
    pub ghost: char,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Keys {
    pub up: Vec<char>,
    pub down: Vec<char>,
    pub left: Vec<char>,
    pub right: Vec<char>,
    pub quit: Vec<char>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Messages {
    pub score: String,
    pub prompt: String,
    pub won: String,
    pub caught: String,
}

impl Rules {
    /// What entering a cell adds to the score.
    pub fn worth(&self, tile: Tile) -> i64 {
        if tile == Tile::Food { self.food } else { 0 }
    }

    pub fn check(self) -> Result<Self, BadSetting> {
        for (key, side) in [("rows", self.rows), ("columns", self.columns)] {
            if !SIDES.contains(&side) {
                let (least, most) = SIDES.into_inner();
                return Err(BadSetting::new(key, format!("`{key}` must be from {least} to {most}")));
            }
        }
        if !(1..=1_000_000).contains(&self.food) {
            return Err(BadSetting::new("food", "food must be worth from 1 to 1000000"));
        }
        let is_plain = |letter: char| letter.is_alphanumeric() || "._- ".contains(letter);
        if !self.file.starts_with(char::is_alphanumeric) || !self.file.chars().all(is_plain) {
            return Err(BadSetting::new("file", "this must be a plain file name, such as maze.txt"));
        }
        let Codes { empty, wall, food, target, ghost } = self.codes;
        let codes = [("empty", empty), ("wall", wall), ("food", food), ("target", target), ("ghost", ghost)];
        all_differ("codes", &codes[..4 + usize::from(self.ghost)])?;
        self.glyphs.check(self.ghost)?;
        self.keys.check()?;
        self.messages.check()?;
        Ok(self)
    }
}

fn all_differ<T: PartialEq + std::fmt::Display>(table: &str, named: &[(&str, T)]) -> Result<(), BadSetting> {
    for (index, (name, value)) in named.iter().enumerate() {
        if let Some((first, _)) = named[..index].iter().find(|(_, earlier)| earlier == value) {
            let why = format!("`{value}` stands for both `{first}` and `{name}`");
            return Err(BadSetting::new(&format!("{table}.{name}"), why));
        }
    }
    Ok(())
}

impl Codes {
    pub fn of(self, tile: Tile) -> i32 {
        [self.empty, self.wall, self.food, self.target][tile as usize]
    }
}

impl Glyphs {
    pub fn of(self, tile: Tile) -> char {
        [self.empty, self.wall, self.food, self.target][tile as usize]
    }

    fn check(self, has_ghost: bool) -> Result<(), BadSetting> {
        let Self { empty, wall, player, target, food, ghost } = self;
        let named = [
            ("empty", empty),
            ("wall", wall),
            ("player", player),
            ("target", target),
            ("food", food),
            ("ghost", ghost),
        ];
        let cannot_be_seen = |&&(name, glyph): &&(&str, char)| {
            (glyph.is_control() || glyph.is_whitespace()) && (name, glyph) != ("empty", ' ')
        };
        match named.iter().find(cannot_be_seen) {
            Some((name, _)) => Err(BadSetting::new(&format!("glyphs.{name}"), "this glyph cannot be seen")),
            None => all_differ("glyphs", &named[..5 + usize::from(has_ghost)]),
        }
    }
}

impl Keys {
    pub fn of(&self, direction: Direction) -> &[char] {
        [&self.up, &self.down, &self.left, &self.right][direction as usize]
    }

    /// Every key that moves the player, with its direction.
    pub fn moves(&self) -> impl Iterator<Item = (char, Direction)> {
        Direction::ALL.into_iter().flat_map(|way| self.of(way).iter().map(move |&key| (key, way)))
    }

    pub fn direction_of(&self, key: char) -> Option<Direction> {
        self.moves().find(|&(known, _)| known == key).map(|(_, direction)| direction)
    }

    fn check(&self) -> Result<(), BadSetting> {
        let moves = Direction::ALL.map(|direction| (direction.name(), self.of(direction)));
        let mut named = Vec::new();
        for (name, keys) in moves.into_iter().chain([("quit", self.quit.as_slice())]) {
            if !(1..=4).contains(&keys.len()) || !keys.iter().all(char::is_ascii_graphic) {
                let why = "give one to four keys, each an ASCII letter, digit or sign";
                return Err(BadSetting::new(&format!("keys.{name}"), why));
            }
            named.extend(keys.iter().map(|&key| (name, key)));
        }
        all_differ("keys", &named)
    }
}

impl Messages {
    fn check(&self) -> Result<(), BadSetting> {
        let Self { score, prompt, won, caught } = self;
        let named = [("score", score), ("prompt", prompt), ("won", won), ("caught", caught)];
        match named.iter().find(|(_, text)| text.trim().is_empty() || text.contains(char::is_control)) {
            Some((name, _)) => Err(BadSetting::new(&format!("messages.{name}"), "give one line of text")),
            None => all_differ("messages", &named),
        }
    }
}
