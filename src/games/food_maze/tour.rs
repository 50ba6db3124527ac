//! A player that plans from what it sees: it tries a list of steps, then makes for the target.

use super::moves::KeyHabit;
use super::picture::Glyph;
use super::record::{Record, ghosts_in};
use crate::reference::food_maze::Tile;
use crate::reference::grid::{self, Cell, Direction, distance};
use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// Ends a tour that a ghost or a faulty key keeps from finishing.
const MOST_TURNS: usize = 450;

pub type Stride = (Cell, Direction);

/// The keys that can be planned with, by the direction that the program gives them.
#[derive(Clone)]
pub struct Controls([Vec<char>; 4]);

impl Controls {
    pub fn of(habits: &BTreeMap<char, KeyHabit>) -> Self {
        let keys = |way| habits.iter().filter(move |(_, habit)| habit.is_usable && habit.way == way);
        Self(Direction::ALL.map(|way| keys(way).map(|(&key, _)| key).collect()))
    }

    pub fn keys(&self, way: Direction) -> &[char] {
        &self.0[way as usize]
    }

    pub fn ways(&self) -> Vec<Direction> {
        Direction::ALL.into_iter().filter(|&way| !self.keys(way).is_empty()).collect()
    }
}

pub struct Tour {
    controls: Controls,
    ghost_glyphs: BTreeSet<Glyph>,
    untried: BTreeSet<Stride>,
    /// Steps into open cells that did not work.
    closed: BTreeSet<Stride>,
    route: VecDeque<Direction>,
    last: Option<Stride>,
    /// How often each direction was taken, so that its keys take turns.
    taken: [usize; 4],
}

impl Tour {
    pub fn new(controls: Controls, ghost_glyphs: BTreeSet<Glyph>, strides: BTreeSet<Stride>) -> Self {
        let mut untried = strides;
        untried.retain(|&(_, way)| !controls.keys(way).is_empty());
        let (closed, route, last, taken) = Default::default();
        Self { controls, ghost_glyphs, untried, closed, route, last, taken }
    }

    pub fn next_key(&mut self, game: &Record) -> Option<String> {
        let here = game.position();
        self.learn(game, here);
        if game.steps.len() >= MOST_TURNS {
            return None;
        }
        self.ghost_glyphs.extend(&game.ghost_glyphs);
        let ghosts = ghosts_in(game.latest_picture(), &self.ghost_glyphs);
        let is_safe = |cell: Cell| ghosts.iter().all(|&ghost| distance(ghost, cell) > 1);
        let way = self.choose(game, here, &is_safe).or_else(|| self.choose(game, here, &|_| true))?;
        self.last = Some((here, way));
        self.untried.remove(&(here, way));
        self.taken[way as usize] += 1;
        let keys = self.controls.keys(way);
        Some(keys[self.taken[way as usize] % keys.len()].to_string())
    }

    fn learn(&mut self, game: &Record, here: Cell) {
        let Some((from, way)) = self.last else { return };
        let is_wall = |cell| game.maze.tile(cell) == Tile::Wall;
        if is_wall(from.step(way)) && here != from {
            // One wall entered is enough, and the player might not get out of the next.
            self.untried.retain(|&(cell, other)| other != way || !is_wall(cell.step(way)));
        } else if !is_wall(from.step(way)) && here != from.step(way) {
            self.closed.insert((from, way));
            self.route.clear();
        }
    }

    fn choose(&mut self, game: &Record, here: Cell, is_safe: &dyn Fn(Cell) -> bool) -> Option<Direction> {
        let tile = |cell| game.maze.tile(cell);
        let ways = self.controls.ways();
        let worth_trying = |from: Cell| {
            let is_due = |&way: &Direction| {
                self.untried.contains(&(from, way)) && tile(from.step(way)) != Tile::Target
            };
            let lands = |way| if tile(from.step(way)) == Tile::Wall { from } else { from.step(way) };
            let safe = ways.iter().copied().filter(is_due).filter(|&way| is_safe(lands(way)));
            safe.min_by_key(|&way| (lands(way) != from, Some(way.opposite()) == self.last.map(|last| last.1)))
        };
        if let Some(way) = worth_trying(here) {
            self.route.clear();
            return Some(way);
        }
        if self.route.front().is_none_or(|&way| !is_safe(here.step(way))) {
            let routes = grid::routes(here, &ways, |from, way| {
                let to = from.step(way);
                let is_open = tile(from) != Tile::Target && tile(to) != Tile::Wall;
                (is_open && is_safe(to) && !self.closed.contains(&(from, way))).then_some(to)
            });
            let is_target = |cell: Cell| tile(cell) == Tile::Target;
            let goals =
                routes.into_iter().filter(|&(cell, _)| is_target(cell) || worth_trying(cell).is_some());
            let nearest = goals.min_by_key(|(cell, route)| (is_target(*cell), route.len()));
            self.route = nearest.map(|(_, route)| route.into()).unwrap_or_default();
        }
        self.route.pop_front()
    }
}
