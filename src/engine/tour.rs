//! Chooses each move of a game from what it shows: first whatever has not been tried, then the goal.

use crate::common::dice::SeededDice;
use crate::reference::Dice;
use crate::reference::grid::{Cell, Direction, Terrain, distance};
use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// A hunter that sits in the way is braved after so many turns. After twice as many the tour makes for the
/// goal, and after three times as many it leaves the rest to another game.
const PATIENCE: usize = 10;

/// A move from a cell, be the way open or not.
pub type Stride = (Cell, Direction);

pub struct Tour {
    /// Where each stride that can be used leaves the player.
    lands: BTreeMap<Stride, Cell>,
    untried: BTreeSet<Stride>,
    /// The cells in which the game ends.
    goals: Vec<Cell>,
    /// Turns lost to a hunter since something new was tried.
    waits: usize,
    order: [Direction; 4],
    dice: SeededDice,
}

impl Tour {
    /// `is_wanted` says of each stride whether to try it, and gives `None` for one that cannot be used.
    pub fn new(
        terrain: &dyn Terrain,
        cells: impl IntoIterator<Item = Cell>,
        goals: Vec<Cell>,
        seed: u64,
        is_wanted: impl Fn(Stride) -> Option<bool>,
    ) -> Self {
        let (mut lands, mut untried) = (BTreeMap::new(), BTreeSet::new());
        for stride in cells.into_iter().flat_map(|cell| Direction::ALL.map(|way| (cell, way))) {
            if let Some(is_wanted) = is_wanted(stride) {
                lands.insert(stride, terrain.destination(stride.0, stride.1));
                untried.extend(is_wanted.then_some(stride));
            }
        }
        Self { lands, untried, goals, waits: 0, order: Direction::ALL, dice: SeededDice::new(seed) }
    }

    pub fn next(&mut self, here: Cell, hunters: &[Cell]) -> Option<Direction> {
        self.order.rotate_left(self.dice.below(4));
        let berth = if self.waits < PATIENCE { 2 } else { 1 };
        let is_safe = |cell: Cell| hunters.iter().all(|&hunter| distance(hunter, cell) >= berth);
        for (wins, patience) in [(false, 2 * PATIENCE), (true, 3 * PATIENCE)] {
            if self.waits >= patience || self.untried.is_empty() {
                continue;
            }
            let is_wanted = |stride, to| self.untried.contains(&stride) && self.goals.contains(&to) == wins;
            let Some(direct) = self.first_step(here, |_, _| true, is_wanted) else { continue };
            if is_safe(self.lands[&(here, direct)]) {
                return Some(direct);
            }
            let detour = self.first_step(here, |from, to| from != here || is_safe(to), is_wanted);
            let dodge = self.ways_on(here).find(|&(_, to)| is_safe(to)).map(|(way, _)| way);
            self.waits += 1;
            return detour.or(dodge).or(Some(direct));
        }
        None
    }

    /// Takes in where a stride has left the player.
    pub fn note(&mut self, stride @ (from, way): Stride, to: Cell) {
        if self.untried.remove(&stride) {
            self.waits = 0;
        }
        let Some(due) = self.lands.get(&stride).copied().filter(|&due| due != to) else { return };
        self.lands.remove(&stride);
        if due == from {
            // One wall entered is enough, and the player might not get out of the next.
            self.untried.retain(|other| other.1 != way || self.lands.get(other) != Some(&other.0));
        } else if to == from {
            // Whether it is shut from the other side too tells an unseen wall from a refused step.
            self.untried.insert((due, way.opposite()));
        }
    }

    /// The moves from a cell that do not end the game, each with where it lands.
    pub fn ways_on(&self, from: Cell) -> impl Iterator<Item = (Direction, Cell)> {
        self.ways(from).filter(|(_, to)| !self.goals.contains(to))
    }

    /// The first move on a shortest way to a wanted stride. Both tests are given the cell that a move lands in.
    pub fn first_step(
        &self,
        here: Cell,
        may_go: impl Fn(Cell, Cell) -> bool,
        is_wanted: impl Fn(Stride, Cell) -> bool,
    ) -> Option<Direction> {
        let mut seen = BTreeSet::from([here]);
        let mut pending = VecDeque::from([(here, None)]);
        while let Some((cell, first)) = pending.pop_front() {
            let wanted = self.ways(cell).filter(|&(way, to)| may_go(cell, to) && is_wanted((cell, way), to));
            // Bumps come first, since they leave the player where it is.
            if let Some((way, _)) = wanted.min_by_key(|&(_, to)| to != cell) {
                return first.or(Some(way));
            }
            let onward = self.ways_on(cell).filter(|&(_, to)| may_go(cell, to) && seen.insert(to));
            pending.extend(onward.map(|(way, to)| (to, first.or(Some(way)))));
        }
        None
    }

    fn ways(&self, from: Cell) -> impl Iterator<Item = (Direction, Cell)> {
        self.order.into_iter().filter_map(move |way| Some((way, *self.lands.get(&(from, way))?)))
    }
}
