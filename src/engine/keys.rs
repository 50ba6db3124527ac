//! Which way a key really goes.

use crate::reference::grid::{Cell, Direction};

/// How much refusal shows that a key is dead. A refusal that an unlisted wall might explain weighs 1: even
/// with no wall listed, walls would explain ten about once in ten million times.
const WEIGHT_OF_A_DEAD_KEY: usize = 10;
pub const CERTAIN_REFUSAL: usize = 4;
pub const FAILURE: usize = 5;

/// Fewer moves may go astray by another mistake.
const MOVES_OF_AN_ERRATIC_KEY: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Effect {
    /// In three of its moves in four.
    Moves(Direction),
    /// It does nothing, or ends the game.
    Dead,
    /// It has no one steady direction.
    Erratic,
    #[default]
    Untried,
}

impl Effect {
    pub fn direction(self) -> Option<Direction> {
        if let Self::Moves(direction) = self { Some(direction) } else { None }
    }
}

/// What one key has done.
#[derive(Clone, Default)]
pub struct Presses {
    steps: [usize; 4],
    leaps: usize,
    /// By the direction in which the key was then thought to lead.
    refusals: [usize; 4],
}

impl Presses {
    /// The key was thought to lead the `assumed` way, and moved the player. What happens at a wall, such as a
    /// bounce, is no sign of where it leads.
    pub fn moved(&mut self, from: Cell, to: Cell, assumed: Direction, is_open: bool) {
        let may_be_bounce = |taken: Direction| {
            !is_open && taken == assumed.opposite() && self.effect(assumed) == Effect::Moves(assumed)
        };
        match from.direction_to(to) {
            Some(taken) if !may_be_bounce(taken) => self.steps[taken as usize] += 1,
            None if is_open && to != from => self.leaps += 1,
            _ => {}
        }
    }

    /// The way that it was thought to lead was open, and the player did not move.
    pub fn refused(&mut self, assumed: Direction, weight: usize) {
        self.refusals[assumed as usize] += weight;
    }

    pub fn effect(&self, assumed: Direction) -> Effect {
        let moves = self.steps.iter().sum::<usize>() + self.leaps;
        match Direction::ALL.into_iter().find(|&direction| self.steps[direction as usize] * 4 >= moves * 3) {
            Some(direction) if moves > 0 => Effect::Moves(direction),
            _ if moves >= MOVES_OF_AN_ERRATIC_KEY => Effect::Erratic,
            _ if moves == 0 && self.refusals[assumed as usize] >= WEIGHT_OF_A_DEAD_KEY => Effect::Dead,
            _ => Effect::Untried,
        }
    }
}
