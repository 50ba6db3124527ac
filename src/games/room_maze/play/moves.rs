//! A turn held against the reference: from which room, which way, what lay there, and what happened.

use super::model::Model;
use super::observation::{Observation, Record};
use crate::engine::coverage::BEYOND_DOUBT;
use crate::engine::keys::{Effect, FAILURE};
use crate::engine::tour::Stride;
use crate::engine::verdict::At;
use crate::model::program::Phase;
use crate::reference::grid::{Cell, Direction, Passage, Terrain, distance};

/// How a move compares with the reference's.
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

#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub at: At,
    pub key: Direction,
    /// Where that key leads in this program, or is taken to.
    pub direction: Direction,
    pub from: Cell,
    pub passage: Passage,
    /// Where the reference puts the mouse, and whether that is the cheese's room.
    pub target: Cell,
    pub wins: bool,
    pub went: Went,
    /// How much it counts against the program that the move ended the game or was refused: nothing if the
    /// cat was there to do it, and little if it may have been.
    pub suspicion: usize,
    /// The key leads the wrong way, and only one of the two ways is off the grid. A program that checks
    /// the edge by the key then goes wrong at the edge too, which is the same mistake.
    pub is_key_at_fault: bool,
}

impl Move {
    /// The game's moves that start from a known room which the rules allow.
    pub fn all_in(record: &Record, model: &Model) -> Vec<Self> {
        let maze = record.maze(model.size);
        let judged = |step: usize| {
            let (before, seen) = (&record.observations[step - 1], &record.observations[step]);
            let from = before.mouse.filter(|&room| maze.contains(room) && room != maze.cheese())?;
            let (key, direction) = seen.key.map(|key| (key, model.assumed(key)))?;
            let (passage, target) = (maze.passage(from, direction), maze.destination(from, direction));
            let (wins, suspicion) =
                (target == maze.cheese(), |went| suspicion(seen, went, from, target, model));
            // After a wall, a program may ask again without showing the room, and drop that key.
            let may_be_dropped = || {
                let was_walled = |key| maze.passage(from, model.assumed(key)) == Passage::Wall;
                before.key.is_some_and(was_walled)
                    && before.sight.mouse.is_none()
                    && seen.sight.mouse.is_some()
            };
            let went = match (seen.phase, seen.mouse) {
                (Phase::Failed, _) if !model.has_ended(record) || wins || suspicion(Went::Ended) > 0 => {
                    Went::Failed
                }
                (Phase::Ended | Phase::Failed, _) => Went::Ended,
                (_, None) => Went::Unseen,
                (_, Some(to)) if to == from && may_be_dropped() => Went::Unseen,
                (_, Some(to)) if to == from => Went::Stayed,
                (_, Some(to)) if to == from.step(direction) => Went::Through,
                _ => Went::Astray,
            };
            let is_key_at_fault = maze.contains(from.step(model.meant(key))) == (passage == Passage::Edge);
            let (at, suspicion) = (record.at(step), suspicion(went));
            Some(Self { at, key, direction, from, passage, target, wins, went, suspicion, is_key_at_fault })
        };
        (1..record.observations.len()).filter_map(judged).collect()
    }

    /// Whether its key has one steady direction. Other moves count against the key alone.
    pub fn is_steady(&self, model: &Model) -> bool {
        matches!(model.keys.effect(self.key), Effect::Moves(_))
    }

    pub fn stride(&self) -> Stride {
        (self.from, self.direction)
    }

    /// The room on the other side, be it open or not.
    pub fn beyond(&self) -> Cell {
        self.from.step(self.direction)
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

fn suspicion(seen: &Observation, went: Went, from: Cell, target: Cell, model: &Model) -> usize {
    let within = |reach: i32, room: Cell| {
        seen.cat_before.is_some_and(|cat| distance(cat.room, room) <= reach + cat.age)
    };
    let is_near = |reach| within(reach, from) || within(reach, target);
    let is_unseen = seen.cat_before.is_none() || model.cat_may_lurk;
    match went {
        Went::Failed => FAILURE,
        Went::Stayed if within(1, target) || seen.sight.cat.contains(&target) => 0,
        Went::Stayed if is_unseen && seen.sight.hints_at_cat && seen.cat_before.is_some() => 1,
        Went::Stayed => BEYOND_DOUBT,
        Went::Ended if is_near(1) || (seen.sight.hints_at_cat && (is_unseen || is_near(2))) => 0,
        // Some programs show the cat before it has taken its step.
        Went::Ended if is_near(2) || model.cat_may_lurk || (is_unseen && !seen.sight.cat.is_empty()) => 1,
        Went::Ended => BEYOND_DOUBT,
        Went::Through | Went::Astray | Went::Unseen => 0,
    }
}
