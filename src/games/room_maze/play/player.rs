//! Chooses each move from what the game shows: first whatever has not been tried, then the cheese,
//! then a meeting with the cat.

use super::cat_watch::CatWatch;
use super::controls::{Effect, KeyMap};
use super::ledger::Ledger;
use super::round::Playing;
use super::table::State;
use crate::dice::SeededDice;
use crate::error::Result;
use crate::reference::Dice;
use crate::reference::grid::{Cell, Direction, Terrain, distance};
use crate::reference::room_maze::{Maze, Passage, START, rooms};
use std::collections::VecDeque;

/// Turns spent on the cat in one game, for each room along a side. New games bring new places.
const TURNS_WITH_THE_CAT: usize = 6;

/// One side of a room, as far as this game has shown.
#[derive(Clone, Copy)]
struct Side {
    passage: Passage,
    /// There is a key for it, and it is not known to stop the game or to be refused.
    is_usable: bool,
    is_wanted: bool,
}

pub struct Player<'a> {
    keys: KeyMap,
    cats: &'a CatWatch,
    size: i32,
    /// By room, row after row, and by direction.
    sides: Vec<[Side; 4]>,
    dice: SeededDice,
    /// Turns since it last tried something new.
    idle: usize,
    turns_with_cat: usize,
}

impl<'a> Player<'a> {
    pub fn new(maze: &Maze, keys: KeyMap, ledger: &Ledger, cats: &'a CatWatch, seed: u64) -> Self {
        let key_for = Direction::ALL.map(|direction| keys.key_for(direction));
        let side = |room: Cell, direction: Direction| {
            let passage = maze.passage(room, direction);
            let key = key_for[direction as usize];
            let is_untried = key.is_some_and(|key| keys.effect(key) == Effect::Untried);
            // A new key is tried where it ought to work before it is tried against anything.
            let is_wanted = if is_untried {
                // But where another seems dead, the two may be swapped, and this one may be the only way out.
                passage == Passage::Open || (room == START && keys.has_dead_key())
            } else {
                ledger.wants(maze, room, direction, passage)
            };
            let is_usable = key.is_some() && !ledger.is_fatal(passage, direction, room);
            Side { passage, is_usable, is_wanted: is_wanted && is_usable }
        };
        let sides =
            rooms(maze.size).map(|room| Direction::ALL.map(|direction| side(room, direction))).collect();
        Self { keys, cats, size: maze.size, sides, dice: SeededDice::new(seed), idle: 0, turns_with_cat: 0 }
    }

    /// Plays until this game has nothing more to show, or for `most` turns.
    pub fn play(mut self, playing: &mut Playing, most: usize) -> Result<()> {
        // A cat with no way out hangs many a program, which no criterion is about.
        if playing.cat.is_some_and(|cat| {
            playing.maze.contains(cat.room) && playing.maze.neighbours(cat.room).is_empty()
        }) {
            return Ok(());
        }
        for _ in 0..most {
            let Some(direction) = self.choose(playing).filter(|_| playing.is_on()) else { break };
            let (from, key) = (playing.room, self.keys.key_for(direction).unwrap_or(direction));
            playing.press(key)?;
            self.note(from, direction, playing);
            let is_as_assumed = playing.room == from || playing.room == from.step(direction);
            if !playing.maze.contains(playing.room)
                || (!is_as_assumed && self.keys.effect(key) == Effect::Untried)
            {
                break;
            }
        }
        // A game that goes on at the cheese may only be a turn late.
        let (cheese, latest) = (playing.maze.cheese(), playing.latest());
        let back = Direction::ALL.into_iter().find(|&way| playing.maze.allows(cheese, way));
        match back.and_then(|way| self.keys.key_for(way)) {
            Some(key) if latest.state == State::Waiting && latest.mouse == Some(cheese) => playing.press(key),
            _ => Ok(()),
        }
    }

    fn choose(&mut self, playing: &Playing) -> Option<Direction> {
        let (room, maze) = (playing.room, &playing.maze);
        if !maze.contains(room) {
            return Direction::ALL
                .into_iter()
                .find(|&way| maze.contains(room.step(way)) && self.keys.key_for(way).is_some());
        }
        let cat = playing.cat.map(|cat| cat.room).filter(|&cat| maze.contains(cat));
        let patience = 3 * self.size as usize;
        let mut order = Direction::ALL;
        order.rotate_left(self.dice.below(4));
        // A cat that sits in the way is braved after a while, and in the end the rest is left to another game.
        let berth = if self.idle < patience { 2 } else { 1 };
        let is_safe = |room: Cell| cat.is_none_or(|cat| distance(cat, room) >= berth);
        for wins in [false, true].into_iter().filter(|_| self.idle < 3 * patience) {
            if self.towards_goal(room, order, wins, |_| true).is_some() {
                let dodge = || order.into_iter().find(|&way| self.leads_to(room, way).is_some_and(is_safe));
                let careful = self.towards_goal(room, order, wins, is_safe).or_else(dodge);
                return careful.or_else(|| self.towards_goal(room, order, wins, |_| true));
            }
        }
        self.turns_with_cat += 1;
        let cat = cat.filter(|_| self.turns_with_cat <= TURNS_WITH_THE_CAT * self.size as usize)?;
        let roam = || {
            let steps = || {
                order
                    .into_iter()
                    .filter_map(|way| Some((way, self.leads_to(room, way).filter(|&to| to != room)?)))
            };
            let idle = self.keys.none_works().then_some(order[0]).filter(|_| self.turns_with_cat < 8);
            steps().max_by_key(|&(_, to)| is_safe(to)).map(|(way, _)| way).or(idle)
        };
        self.towards_cat(room, cat, order).or_else(|| roam().filter(|_| self.cats.wants_watching()))
    }

    /// Where a move that does not end the game would leave the mouse.
    fn leads_to(&self, room: Cell, direction: Direction) -> Option<Cell> {
        let side = self.side(room, direction);
        let to = if side.passage == Passage::Open { room.step(direction) } else { room };
        (side.is_usable && !self.is_cheese(to)).then_some(to)
    }

    /// The first move on a shortest way to a wanted move, which is one onto the cheese if it `wins`.
    fn towards_goal(
        &self,
        from: Cell,
        order: [Direction; 4],
        wins: bool,
        is_safe: impl Fn(Cell) -> bool,
    ) -> Option<Direction> {
        let mut seen = vec![false; self.sides.len()];
        seen[self.index(from)] = true;
        let mut pending = VecDeque::from([(from, None)]);
        while let Some((room, first)) = pending.pop_front() {
            let target = |way: Direction| {
                if self.side(room, way).passage == Passage::Open { room.step(way) } else { room }
            };
            let ways = || order.into_iter().filter(|&way| first.is_some() || is_safe(target(way)));
            // Bumps come first, since they leave the mouse where it is.
            let wanted =
                ways().filter(|&way| self.side(room, way).is_wanted && self.is_cheese(target(way)) == wins);
            if let Some(way) = wanted.min_by_key(|&way| target(way) != room) {
                return first.or(Some(way));
            }
            for way in ways() {
                if let Some(next) = self
                    .leads_to(room, way)
                    .filter(|&next| !std::mem::replace(&mut seen[self.index(next)], true))
                {
                    pending.push_back((next, first.or(Some(way))));
                }
            }
        }
        None
    }

    /// A move that ends beside the cat, or the first on the way there.
    fn towards_cat(&self, from: Cell, cat: Cell, order: [Direction; 4]) -> Option<Direction> {
        let walks_in = self.cats.wants_walk_in();
        if !walks_in
            && ![Passage::Open, Passage::Wall, Passage::Edge]
                .into_iter()
                .any(|passage| self.cats.wants_catch(passage))
        {
            return None;
        }
        let is_beside = |room: Cell| {
            room.direction_to(cat).is_some_and(|way| self.side(room, way).passage == Passage::Open)
        };
        let mut seen = vec![false; self.sides.len()];
        let mut pending = VecDeque::from([(from, None)]);
        while let Some((room, first)) = pending.pop_front() {
            for way in order {
                let Some(to) = self.leads_to(room, way) else { continue };
                let is_bait = is_beside(to) && self.cats.wants_catch(self.side(room, way).passage);
                if if walks_in { to == cat } else { is_bait } {
                    return first.or(Some(way));
                }
                if to != cat && to != room && !std::mem::replace(&mut seen[self.index(to)], true) {
                    pending.push_back((to, first.or(Some(way))));
                }
            }
        }
        None
    }

    fn note(&mut self, from: Cell, direction: Direction, playing: &Playing) {
        if !playing.maze.contains(from) {
            return;
        }
        let (index, beyond) = (self.index(from), from.step(direction));
        let side = &mut self.sides[index][direction as usize];
        self.idle = if side.is_wanted { 0 } else { self.idle + 1 };
        side.is_wanted = false;
        if side.passage == Passage::Open && playing.room == from {
            // Whether it is shut from the other side too tells an unlisted wall from a refused step.
            side.is_usable = false;
            let other = self.index(beyond);
            let back = &mut self.sides[other][direction.opposite() as usize];
            back.is_wanted = back.is_usable;
        } else if side.passage != Passage::Open && playing.room != from {
            side.is_usable = false;
        }
    }

    fn side(&self, room: Cell, direction: Direction) -> Side {
        self.sides[self.index(room)][direction as usize]
    }

    fn index(&self, room: Cell) -> usize {
        (room.row * self.size + room.column) as usize
    }

    fn is_cheese(&self, room: Cell) -> bool {
        self.index(room) == self.sides.len() - 1
    }
}
