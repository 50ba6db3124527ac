//! The one checker of cats and ghosts: what a step may be, and whether steps are random.

use super::verdict::{At, Fault, Ruling, Topic};
use crate::reference::grid::{Cell, Direction, Terrain};
use std::collections::BTreeMap;

/// A fair choice among two or more ways repeats an earlier one at most half the time, and one that
/// turns aside when blocked at most three times in four: 0.75^50 is under one in a million.
const REPEATS_THAT_PROVE_A_PATTERN: usize = 50;

/// A roamer that picks among four ways and has one open stays three times in four: as above, with
/// room for one that also rests every other turn (0.875^120 is about one in ten million).
const RESTS_THAT_PROVE_STILLNESS: usize = 120;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breach {
    LeftGrid,
    Jumped,
    CrossedWall,
}

impl Breach {
    /// Completes "The cat …".
    pub fn what(self) -> &'static str {
        match self {
            Self::LeftGrid => "left the maze",
            Self::Jumped => "moved further than one step",
            Self::CrossedWall => "went through a wall",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    /// It took different ways from the same place.
    Varies,
    /// It always takes the same way from the same place.
    Predictable,
    NeverMoves,
    /// Too little was seen to say.
    Unknown,
}

impl Pattern {
    /// The ruling on a cat's steps. A `breach` is told first. `shown` finds a turn on which the cat has moved,
    /// or has not. Steps that never vary prove nothing unless the program `takes_seed`.
    pub fn ruling(
        self,
        breach: Option<Fault>,
        takes_seed: bool,
        shown: impl Fn(bool) -> Option<At>,
    ) -> Ruling {
        let why = match self {
            Self::NeverMoves => Some("The cat never moves."),
            Self::Predictable => {
                Some("The cat's steps are not random: from the same place it always goes the same way.")
            }
            Self::Varies | Self::Unknown => None,
        };
        let habit =
            why.and_then(|why| Some(Fault::new(shown(self == Self::Predictable)?, Topic::Hunter, why)));
        match (breach, habit) {
            (None, Some(doubt)) if self == Self::Predictable && !takes_seed => Ruling::unclear(doubt),
            (breach, habit) => Ruling::of(breach.or(habit), self == Self::Varies)
                .or_lacks("The cat was seen too seldom to tell whether its steps vary."),
        }
    }
}

/// What one roamer has done, over any number of games.
#[derive(Default)]
pub struct Roaming {
    /// The first way taken from each place that offered a choice. The same cell with other walls is another place.
    first_choice: BTreeMap<(Cell, [bool; 4]), Direction>,
    repeats: usize,
    rests: usize,
    has_moved: bool,
    has_varied: bool,
}

impl Roaming {
    /// Records one turn, in which it may have stayed put, and returns the rule that it broke.
    pub fn watch(&mut self, terrain: &dyn Terrain, from: Cell, to: Cell) -> Option<Breach> {
        let exits = Direction::ALL.map(|direction| terrain.allows(from, direction));
        let ways = exits.iter().filter(|&&open| open).count();
        if from == to {
            self.rests += usize::from(ways > 0);
            return None;
        }
        self.has_moved = true;
        if !terrain.contains(to) {
            return Some(Breach::LeftGrid);
        }
        let Some(direction) = from.direction_to(to) else { return Some(Breach::Jumped) };
        if !exits[direction as usize] {
            return Some(Breach::CrossedWall);
        }
        if ways > 1 {
            match self.first_choice.get(&(from, exits)) {
                Some(&first) if first == direction => self.repeats += 1,
                Some(_) => self.has_varied = true,
                None => drop(self.first_choice.insert((from, exits), direction)),
            }
        }
        None
    }

    pub fn has_moved(&self) -> bool {
        self.has_moved
    }

    pub fn pattern(&self) -> Pattern {
        if self.has_varied {
            Pattern::Varies
        } else if self.repeats >= REPEATS_THAT_PROVE_A_PATTERN {
            Pattern::Predictable
        } else if !self.has_moved && self.rests >= RESTS_THAT_PROVE_STILLNESS {
            Pattern::NeverMoves
        } else {
            Pattern::Unknown
        }
    }
}
