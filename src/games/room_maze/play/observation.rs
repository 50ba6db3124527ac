//! One turn as read, and one game as a list of them.

use crate::engine::verdict::At;
use crate::games::room_maze::reader::{Listing, Sight};
use crate::model::program::{Phase, Run};
use crate::reference::grid::{Cell, Direction};
use crate::reference::room_maze::Maze;

/// The opening or one key, with any question that came before the next.
#[derive(Clone, Debug)]
pub struct Observation {
    /// The key, by the direction that it is meant for. The opening and other lines have none.
    pub key: Option<Direction>,
    /// The mouse's room afterwards, where that is shown or can be deduced.
    pub mouse: Option<Cell>,
    pub sight: Sight,
    /// Where the cat was last seen before this turn.
    pub cat_before: Option<Sighting>,
    pub phase: Phase,
    /// How many lines had been typed by its end.
    pub lines: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    pub room: Cell,
    /// Turns since then, in which it may have moved unseen.
    pub age: i32,
}

impl Observation {
    /// Whether the mouse's room is printed, under any words.
    pub fn shows_mouse(&self) -> bool {
        self.mouse.is_some_and(|room| self.sight.rooms.contains(&room))
    }
}

/// A game that is over.
pub struct Record {
    pub index: usize,
    pub run: Run,
    pub listing: Listing,
    pub observations: Vec<Observation>,
    pub is_hidden: bool,
}

impl Record {
    pub fn opening(&self) -> &Observation {
        &self.observations[0]
    }

    pub fn last(&self) -> &Observation {
        self.observations.last().expect("a game has an opening")
    }

    pub fn at(&self, step: usize) -> At {
        At { is_hidden: self.is_hidden, lines: self.observations[step].lines, game: self.index, step }
    }

    pub fn end(&self) -> At {
        self.at(self.observations.len() - 1)
    }

    pub fn maze(&self, size: i32) -> Maze {
        Maze { size, walls: self.listing.walls.clone() }
    }
}
