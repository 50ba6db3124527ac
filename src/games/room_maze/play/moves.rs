//! A turn as a fact to judge: from which room, which way, what lay there, and what happened.

use super::controls::{Effect, KeyMap};
use super::round::{Round, Turn};
use super::table::State;
use crate::reference::grid::{Cell, Direction, Terrain, distance};
use crate::reference::room_maze::Passage;

/// What is known of the program as a whole, by which its turns are understood.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ground {
    /// The size of the program's own grid.
    pub size: i32,
    pub keys: KeyMap,
    /// There may be a cat that is not shown, or is not where it is shown.
    pub cat_may_lurk: bool,
}

/// A round, and a turn in it. Turn 0 is the opening.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct At {
    pub round: usize,
    pub turn: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Went {
    /// One room in the key's direction.
    Through,
    Stayed,
    /// To some other room.
    Astray,
    Unseen,
    Ended,
    Failed,
}

impl Went {
    pub fn of(turn: &Turn, from: Cell, direction: Direction) -> Self {
        match (turn.state, turn.mouse) {
            (State::Ended, _) => Self::Ended,
            (State::Failed, _) => Self::Failed,
            (State::CutShort, _) | (_, None) => Self::Unseen,
            (_, Some(to)) if to == from => Self::Stayed,
            (_, Some(to)) if to == from.step(direction) => Self::Through,
            _ => Self::Astray,
        }
    }
}

/// The suspicion that rests on a stop which no cat can explain.
pub const BEYOND_DOUBT: usize = 3;

/// How much it counts against the program that a move ended the game or was refused: nothing if the
/// cat was there to do it, and little if it may have been.
pub fn suspicion(turn: &Turn, went: Went, from: Cell, target: Cell, ground: Ground) -> usize {
    let within = |reach: i32, room: Cell| {
        turn.cat_before.is_some_and(|cat| distance(cat.room, room) <= reach + cat.age)
    };
    let is_near = |reach| within(reach, from) || within(reach, target);
    let is_unseen = turn.cat_before.is_none() || ground.cat_may_lurk;
    match went {
        Went::Failed => 5,
        Went::Stayed if within(1, target) || turn.sight.cat.contains(&target) => 0,
        Went::Stayed if is_unseen && turn.sight.hints_at_cat && turn.cat_before.is_some() => 1,
        Went::Stayed => BEYOND_DOUBT,
        Went::Ended if is_near(1) || (turn.sight.hints_at_cat && (is_unseen || is_near(2))) => 0,
        // Some programs show the cat before it has taken its step.
        Went::Ended if is_near(2) || ground.cat_may_lurk || (is_unseen && !turn.sight.cat.is_empty()) => 1,
        Went::Ended => BEYOND_DOUBT,
        Went::Through | Went::Astray | Went::Unseen => 0,
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub at: At,
    pub key: Direction,
    /// Where that key leads in this program.
    pub direction: Direction,
    pub from: Cell,
    pub passage: Passage,
    /// By the rules it reaches the cheese.
    pub wins: bool,
    pub went: Went,
    pub suspicion: usize,
    /// The key leads the wrong way, and only one of the two ways is off the grid. A program that checks
    /// the edge by the key then goes wrong at the edge too, which is the same mistake.
    pub is_key_at_fault: bool,
}

impl Move {
    /// The round's turns that can count against anything: those that start from a known room which the
    /// rules allow, with a key that has one steady direction.
    pub fn all_in(round: &Round, index: usize, ground: Ground) -> Vec<Self> {
        let maze = round.maze(ground.size);
        let judged = |(before, (turn, played)): (&Turn, (usize, &Turn))| {
            let from = before.mouse.filter(|&room| maze.contains(room) && room != maze.cheese())?;
            let key = played.key?;
            let Effect::Moves(direction) = ground.keys.effect(key) else { return None };
            let passage = maze.passage(from, direction);
            let target = if passage == Passage::Open { from.step(direction) } else { from };
            let went = Went::of(played, from, direction);
            let suspicion = suspicion(played, went, from, target, ground);
            Some(Self {
                at: At { round: index, turn },
                key,
                direction,
                from,
                passage,
                wins: target == maze.cheese(),
                went,
                suspicion,
                is_key_at_fault: maze.contains(from.step(ground.keys.meant(key)))
                    == (passage == Passage::Edge),
            })
        };
        round.turns.iter().zip(round.turns.iter().enumerate().skip(1)).filter_map(judged).collect()
    }

    /// The room on the other side, be it open or not.
    pub fn beyond(&self) -> Cell {
        self.from.step(self.direction)
    }

    /// Where the rules put the mouse.
    pub fn target(&self) -> Cell {
        if self.passage == Passage::Open { self.beyond() } else { self.from }
    }

    /// An open way was shut, and not by the cat.
    pub fn was_refused(&self) -> bool {
        self.passage == Passage::Open
            && self.went == Went::Stayed
            && self.suspicion >= BEYOND_DOUBT
            && !self.is_key_at_fault
    }

    /// The mouse left its room.
    pub fn went_on(&self) -> bool {
        matches!(self.went, Went::Through | Went::Astray)
    }

    pub fn stopped_the_game(&self) -> bool {
        matches!(self.went, Went::Ended | Went::Failed)
    }
}
