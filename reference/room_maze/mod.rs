//! The room maze: a mouse seeks the cheese among random walls while a cat roams.

#[cfg(test)]
mod tests;
pub mod text;

use super::grid::{Cell, Direction, Passage, Terrain};
use super::{BadSetting, Console, Dice, Reply};
use serde::Deserialize;
use std::ops::RangeInclusive;

pub const START: Cell = Cell::new(0, 0);
pub const SIZES: RangeInclusive<i32> = 3..=12;

/// The handout's keys, in the order of `Direction::ALL`.
pub const KEYS: [&str; 4] = ["u", "d", "l", "r"];
pub const QUIT_KEY: &str = "q";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    /// Rooms along each side.
    pub size: i32,
    pub walls: usize,
    pub cat: bool,
}

impl Rules {
    pub fn check(self) -> Result<Self, BadSetting> {
        if !SIZES.contains(&self.size) {
            let (least, most) = SIZES.into_inner();
            return Err(BadSetting::new("size", format!("the size must be from {least} to {most}")));
        }
        // With more than half of all doorways walled up, few random mazes have a way through.
        let (size, most) = (self.size, doorways(self.size).count() / 2);
        if !(1..=most).contains(&self.walls) {
            let why = format!("a {size} by {size} maze takes 1 to {most} walls, not {}", self.walls);
            return Err(BadSetting::new("walls", why));
        }
        Ok(self)
    }
}

/// Two rooms, in the order in which they were written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Wall(pub Cell, pub Cell);

impl Wall {
    /// The same for both orders.
    pub fn sorted(self) -> Self {
        Self(self.0.min(self.1), self.0.max(self.1))
    }
}

pub fn rooms(size: i32) -> impl Iterator<Item = Cell> {
    (0..size).flat_map(move |row| (0..size).map(move |column| Cell::new(row, column)))
}

/// Every place where a wall can stand.
pub fn doorways(size: i32) -> impl Iterator<Item = Wall> {
    rooms(size)
        .flat_map(|room| [Direction::Down, Direction::Right].map(|way| Wall(room, room.step(way))))
        .filter(move |wall| wall.1.row < size && wall.1.column < size)
}

#[derive(Clone, Debug, PartialEq)]
pub struct Maze {
    pub size: i32,
    pub walls: Vec<Wall>,
}

impl Terrain for Maze {
    fn contains(&self, cell: Cell) -> bool {
        (0..self.size).contains(&cell.row) && (0..self.size).contains(&cell.column)
    }

    fn allows(&self, from: Cell, direction: Direction) -> bool {
        let to = from.step(direction);
        self.contains(to) && !self.walls.iter().any(|&wall| wall == Wall(from, to) || wall == Wall(to, from))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Positions {
    pub mouse: Cell,
    pub cat: Option<Cell>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Cheese,
    Caught,
}

/// One way that a turn can go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub passage: Passage,
    pub after: Positions,
    pub ending: Option<Ending>,
}

impl Maze {
    /// A maze with a way through.
    pub fn random(rules: Rules, dice: &mut dyn Dice) -> Self {
        loop {
            let maze = Self::scattered(rules, dice);
            if maze.routes(START).contains_key(&maze.cheese()) {
                return maze;
            }
        }
    }

    /// Distinct walls wherever they fall, which the assignment allows.
    pub fn scattered(rules: Rules, dice: &mut dyn Dice) -> Self {
        let mut free: Vec<Wall> = doorways(rules.size).collect();
        let walls = (0..rules.walls).map(|_| free.swap_remove(dice.below(free.len()))).collect();
        Self { size: rules.size, walls }
    }

    pub fn cheese(&self) -> Cell {
        Cell::new(self.size - 1, self.size - 1)
    }

    pub fn cat_starts(&self) -> Vec<Cell> {
        rooms(self.size).filter(|&room| room != START && room != self.cheese()).collect()
    }

    /// Every way that the rules let a turn go.
    pub fn outcomes(&self, before: Positions, direction: Direction) -> Vec<Outcome> {
        let passage = self.passage(before.mouse, direction);
        let target = self.destination(before.mouse, direction);
        let outcome = |mouse, cat, ending| Outcome { passage, after: Positions { mouse, cat }, ending };
        let won = |mouse| (mouse == self.cheese()).then_some(Ending::Cheese);
        let Some(cat) = before.cat else { return vec![outcome(target, None, won(target))] };
        let mut outcomes = Vec::new();
        if won(target).is_some() {
            outcomes.push(outcome(target, Some(cat), won(target)));
        }
        // A mouse that walks into the cat's room may be refused.
        let refused = (target == cat && target != before.mouse).then_some(before.mouse);
        for mouse in [target].into_iter().chain(refused) {
            for next in [cat].into_iter().chain(self.neighbours(cat)) {
                let ending = if next == mouse { Some(Ending::Caught) } else { won(mouse) };
                outcomes.push(outcome(mouse, Some(next), ending));
            }
        }
        outcomes
    }
}

/// The game at a keyboard. Of the outcomes allowed, it takes one in which the mouse goes where it is sent.
pub struct Game<D> {
    maze: Maze,
    positions: Positions,
    dice: D,
}

impl<D: Dice> Game<D> {
    pub fn new(rules: Rules, mut dice: D) -> Self {
        let maze = Maze::random(rules, &mut dice);
        let starts = maze.cat_starts();
        let cat = rules.cat.then(|| starts[dice.below(starts.len())]);
        Self { maze, positions: Positions { mouse: START, cat }, dice }
    }

    fn turn(&mut self, direction: Direction) -> Outcome {
        let outcomes = self.maze.outcomes(self.positions, direction);
        let first = outcomes[0];
        let roams = |outcome: &&Outcome| {
            outcome.after.mouse == first.after.mouse && outcome.after.cat != self.positions.cat
        };
        let steps: Vec<&Outcome> = outcomes.iter().filter(roams).collect();
        if first.ending.is_some() || steps.is_empty() { first } else { *steps[self.dice.below(steps.len())] }
    }
}

impl<D: Dice> Console for Game<D> {
    fn open(&mut self) -> Reply {
        Reply { text: text::opening(&self.maze, self.positions), over: false }
    }

    fn answer(&mut self, line: &str) -> Reply {
        let key = line.trim().to_lowercase();
        if key == QUIT_KEY {
            return Reply { text: text::FAREWELL.to_owned(), over: true };
        }
        let Some(direction) = direction_of(&key) else {
            return Reply { text: text::unknown_key(self.positions), over: false };
        };
        let outcome = self.turn(direction);
        self.positions = outcome.after;
        Reply { text: text::turn(&outcome), over: outcome.ending.is_some() }
    }
}

/// The direction of one of the handout's keys.
pub fn direction_of(key: &str) -> Option<Direction> {
    Direction::ALL.into_iter().find(|&direction| KEYS[direction as usize] == key)
}
