//! The rounds played, and what they add up to.

use super::cat_watch::CatWatch;
use super::controls::{Controls, KeyMap};
use super::ledger::Ledger;
use super::lesson::Lesson;
use super::moves::{Ground, Move, Went};
use super::quitting::Quitting;
use super::round::Round;
use crate::engine::roamer::Habit;
use crate::reference::grid::{Cell, Direction};
use crate::reference::room_maze::{Passage, Rules, SIZES, Wall};
use std::collections::BTreeSet;

/// All that was seen of a program.
pub struct Evidence {
    pub rules: Rules,
    pub lesson: Lesson,
    pub ground: Ground,
    pub rounds: Vec<Round>,
    pub ledger: Ledger,
    pub cats: CatWatch,
    pub quitting: Option<Quitting>,
    pub takes_seed: bool,
    /// The same seed and keys gave the same game again.
    pub is_pinned: bool,
    /// A key that means nothing gets another answer than the moves do.
    pub tells_keys_apart: bool,
    controls: Controls,
}

impl Evidence {
    pub fn new(rules: Rules, lesson: Lesson, takes_seed: bool) -> Self {
        let listed =
            lesson.probes.iter().flat_map(|probe| lesson.dialect.read_opening(&probe.opening.text).0.walls);
        let size = extent(listed).clamp(rules.size, *SIZES.end());
        Self {
            rules,
            ground: Ground {
                size,
                keys: KeyMap::default(),
                cat_may_lurk: rules.cat && !lesson.dialect.has_cat(),
            },
            lesson,
            rounds: Vec::new(),
            ledger: Ledger::default(),
            cats: CatWatch::default(),
            quitting: None,
            takes_seed,
            is_pinned: true,
            tells_keys_apart: true,
            controls: Controls::default(),
        }
    }

    /// Takes in a round. If it changes what is known of the program, the earlier ones are understood anew.
    pub fn add(&mut self, round: Round) {
        let has_moves = round.turns.len() > 1;
        self.controls.add(&round, self.ground);
        self.rounds.push(round);
        self.take_in(self.rounds.len() - 1);
        if !has_moves {
            return;
        }
        let is_astray = !self.cats.breaches.is_empty() || self.cats.habit() == Habit::NeverMoves;
        let size = self.smaller_size().unwrap_or(self.ground.size);
        let ground =
            Ground { size, keys: self.controls.map(), cat_may_lurk: self.ground.cat_may_lurk || is_astray };
        if ground != self.ground {
            (self.ground, self.ledger, self.cats) = (ground, Ledger::default(), CatWatch::default());
            (0..self.rounds.len()).for_each(|index| self.take_in(index));
        }
    }

    fn take_in(&mut self, index: usize) {
        let round = &self.rounds[index];
        let (moves, maze) = (Move::all_in(round, index, self.ground), round.maze(self.ground.size));
        self.ledger.add(&moves, &maze);
        self.cats.add(round, index, &moves, &maze);
    }

    /// The size of a smaller grid that holds the walls, and either holds the mouse in or has the cheese in its corner.
    fn smaller_size(&self) -> Option<i32> {
        let odd: Vec<&Move> = self
            .ledger
            .moves
            .iter()
            .filter(|made| made.was_refused() || (made.stopped_the_game() && !made.wins))
            .collect();
        let listed = extent(self.rounds.iter().flat_map(|round| round.listing.walls.iter().copied()));
        let fits = |size: &i32| {
            let is_outside = |room: Cell| room.row.max(room.column) >= *size;
            let is_held = |direction| {
                let held = odd.iter().filter(|made| {
                    made.direction == direction && made.passage == Passage::Open && is_outside(made.beyond())
                });
                held.map(|made| made.from).collect::<BTreeSet<_>>().len() >= 2
            };
            let has_left = || {
                self.ledger.moves.iter().any(|made| made.went == Went::Through && is_outside(made.beyond()))
            };
            let is_corner = |made: &&Move| {
                made.target() == Cell::new(size - 1, size - 1) && self.ledger.always_stops(made)
            };
            (is_held(Direction::Down) && is_held(Direction::Right) && !has_left())
                || (listed == *size && odd.iter().any(is_corner))
        };
        (*SIZES.start()..self.ground.size)
            .filter(|&size| size >= listed || size == self.rules.size)
            .find(fits)
    }
}

/// The size of the smallest grid in which each wall has a room.
fn extent(walls: impl Iterator<Item = Wall>) -> i32 {
    let reach = |room: Cell| room.row.max(room.column) + 1;
    walls.map(|wall| reach(wall.0).min(reach(wall.1))).max().unwrap_or(0)
}
