//! The food maze: a player eats food on the way to a target, in a maze that is read from a file.

pub mod file;
mod maze;
mod rules;
#[cfg(test)]
mod tests;

pub use maze::{Maze, Tile};
pub use rules::Rules;

use super::grid::{Cell, Direction, Terrain};
use super::{Console, Dice, Reply};

/// All that a turn depends on.
#[derive(Clone, Debug)]
pub struct State {
    pub maze: Maze,
    pub player: Cell,
    pub ghosts: Vec<Cell>,
    pub score: i64,
}

impl State {
    pub fn new(maze: Maze) -> Self {
        Self { player: maze.start, ghosts: maze.ghosts.clone(), score: 0, maze }
    }

    /// The player's part of a turn: move, then check for food. `None` is a key that means nothing.
    pub fn take_turn(&mut self, rules: &Rules, direction: Option<Direction>) {
        if let Some(direction) = direction.filter(|&direction| self.maze.allows(self.player, direction)) {
            self.player = self.player.step(direction);
        }
        self.score += rules.worth(self.maze.tile(self.player));
        if self.maze.tile(self.player) == Tile::Food {
            self.maze.set(self.player, Tile::Empty);
        }
    }

    pub fn has_won(&self) -> bool {
        self.maze.tile(self.player) == Tile::Target
    }

    pub fn is_caught(&self) -> bool {
        self.ghosts.contains(&self.player)
    }

    fn move_ghosts(&mut self, dice: &mut dyn Dice) {
        for ghost in &mut self.ghosts {
            let ways: Vec<Direction> =
                Direction::ALL.into_iter().filter(|&way| self.maze.allows(*ghost, way)).collect();
            if !ways.is_empty() {
                *ghost = ghost.step(ways[dice.below(ways.len())]);
            }
        }
    }

    pub fn drawing(&self, rules: &Rules) -> String {
        let mut drawing = String::new();
        for cell in self.maze.cells() {
            drawing.push(match self.maze.tile(cell) {
                _ if cell == self.player => rules.glyphs.player,
                _ if self.ghosts.contains(&cell) => rules.glyphs.ghost,
                tile => rules.glyphs.of(tile),
            });
            if cell.column + 1 == self.maze.columns() {
                drawing.push('\n');
            }
        }
        drawing
    }

    /// The maze, the score, and then the prompt or how the game ended.
    pub fn screen(&self, rules: &Rules) -> Reply {
        let messages = &rules.messages;
        let (last, over) = match self {
            _ if self.has_won() => (&messages.won, true),
            _ if self.is_caught() => (&messages.caught, true),
            _ => (&messages.prompt, false),
        };
        Reply { text: format!("{}{} {}\n{last}\n", self.drawing(rules), messages.score, self.score), over }
    }
}

pub struct Game<D> {
    pub rules: Rules,
    pub state: State,
    pub dice: D,
}

impl<D: Dice> Console for Game<D> {
    fn open(&mut self) -> Reply {
        self.state.screen(&self.rules)
    }

    fn answer(&mut self, line: &str) -> Reply {
        let key = line.trim().chars().next();
        if key.is_some_and(|key| self.rules.keys.quit.contains(&key)) {
            return Reply { text: String::new(), over: true };
        }
        self.state.take_turn(&self.rules, key.and_then(|key| self.rules.keys.direction_of(key)));
        if !self.state.has_won() && !self.state.is_caught() {
            self.state.move_ghosts(&mut self.dice);
        }
        self.state.screen(&self.rules)
    }
}
