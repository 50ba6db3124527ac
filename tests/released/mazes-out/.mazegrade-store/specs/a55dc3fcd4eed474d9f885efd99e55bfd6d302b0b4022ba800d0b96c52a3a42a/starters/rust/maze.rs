//! The maze's types. Replace each `todo!()`.
#![allow(dead_code, unused_variables)]

use std::collections::hash_map::RandomState;
use std::hash::{BuildHasher, Hasher};

pub const MAZE_SIZE: i32 = <<= rules.size =>>;
pub const WALL_COUNT: usize = <<= rules.walls =>>;

/// A random number from 0 up to, but not including, `bound`.
pub fn random_below(bound: i32) -> i32 {
    (RandomState::new().build_hasher().finish() % bound as u64) as i32
}

#[derive(Clone, Copy)]
pub struct Room {
    /// The column, from 1.
    number: i32,
    /// The row, from 'a'.
    letter: char,
}

impl Room {
    /// A placeholder: -1 and '*'.
    pub fn new() -> Room {
        todo!()
    }

    /// Becomes a random room.
    pub fn pick(&mut self) {
        todo!()
    }

    /// A random room next to this one.
    pub fn pick_adjacent(&self) -> Room {
        todo!()
    }

    /// Asks for a move. Returns the room that way, or the placeholder on quit.
    pub fn next_move(&self) -> Room {
        todo!()
    }

    /// Prints the room, as in a1.
    pub fn print(&self) {
        todo!()
    }

    /// Becomes a1.
    pub fn make_start_room(&mut self) {
        todo!()
    }

    /// Becomes <<= facts.cheese =>>.
    pub fn make_cheese_room(&mut self) {
        todo!()
    }
}

/// Whether the two are the same room.
pub fn match_room(a: &Room, b: &Room) -> bool {
    todo!()
}

#[derive(Clone, Copy)]
pub struct RoomPair {
    one: Room,
    two: Room,
}

impl RoomPair {
    /// A pair of placeholders.
    pub fn new() -> RoomPair {
        todo!()
    }

    pub fn from_rooms(one: Room, two: Room) -> RoomPair {
        todo!()
    }

    /// Becomes a random pair of adjacent rooms.
    pub fn pick(&mut self) {
        todo!()
    }

    /// Prints the pair, as in a1|b1.
    pub fn print(&self) {
        todo!()
    }
}

/// Whether the two hold the same rooms, in either order.
pub fn match_pair(p: &RoomPair, q: &RoomPair) -> bool {
    todo!()
}

pub struct Maze {
    walls: Vec<RoomPair>,
    current_room: Room,
}

impl Maze {
    pub fn new() -> Maze {
        todo!()
    }

    /// Places the walls at random, no two the same.
    pub fn build(&mut self) {
        todo!()
    }

    /// Puts the mouse in the start room.
    pub fn start(&mut self) {
        todo!()
    }

    /// Prints the walls.
    pub fn print(&self) {
        todo!()
    }

    /// Moves the mouse to an adjacent room unless a wall is in the way. Returns whether it moved.
    pub fn move_to(&mut self, room: Room) -> bool {
        todo!()
    }

    pub fn get_current_room(&self) -> Room {
        todo!()
    }
}
