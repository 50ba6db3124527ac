//! Directions, keys, and the things in a maze.

use crate::reference::grid::Direction;
use regex::Regex;
use std::sync::LazyLock;

/// In the order of `Direction::ALL`, as is each set of keys.
pub const DIRECTIONS: [&[&str]; 4] = [
    &["up", "north", "above", "upward", "upwards"],
    &["down", "south", "below", "downward", "downwards"],
    &["left", "west"],
    &["right", "east"],
];

/// Letters come before words, because a program that reads one character takes a word for several keys.
pub const KEY_SETS: [[&str; 4]; 8] = [
    ["u", "d", "l", "r"],
    ["w", "s", "a", "d"],
    ["n", "s", "w", "e"],
    ["up", "down", "left", "right"],
    ["Up", "Down", "Left", "Right"],
    ["north", "south", "west", "east"],
    ["i", "k", "j", "l"],
    ["8", "2", "4", "6"],
];
pub const KEYS_RUN_TOGETHER: [&str; 2] = ["udlr", "wasd"];

/// Keys for up that leave no doubt about what the rest of their set means.
pub const PLAIN_KEYS_FOR_UP: [&str; 5] = ["u", "up", "w", "n", "north"];

pub const MOUSE: [&str; 4] = ["mouse", "you", "your", "player"];
pub const CAT: [&str; 4] = ["cat", "cats", "kitty", "kitten"];
pub const CHEESE: [&str; 1] = ["cheese"];
pub const GHOST: [&str; 2] = ["ghost", "ghosts"];
pub const WALLS: [&str; 2] = ["wall", "walls"];
pub const MAPS: [&str; 4] = ["wall", "walls", "maze", "map"];
pub const FILES: [&str; 4] = ["file", "filename", "maze", "path"];
pub const ROOM: &str = "room";
pub const SIZE: &str = "size";
pub const AND: &str = "and";

/// A line that ends with one of these leaves its room to the next. The first two may follow another room.
pub const OPEN_ENDS: [&str; 7] = ["at", "in", "is", "to", "room", "location", "position"];

/// A room after one of these is where something was, not where it is.
pub const PAST: [&str; 2] = ["from", "was"];

pub fn direction_named(word: &str) -> Option<Direction> {
    Direction::ALL.into_iter().find(|&direction| DIRECTIONS[direction as usize].contains(&word))
}

pub fn claims_victory(line: &str) -> bool {
    static VICTORY: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i)\byou(?:'ve| have)? +w[io]n\b|\bcongrat|\bvictory\b").unwrap());
    VICTORY.is_match(line)
}
