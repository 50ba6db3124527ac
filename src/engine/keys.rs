//! Which way a key really goes.

use crate::reference::grid::{Cell, Direction};
use std::collections::BTreeMap;

/// How much refusal shows that a key is dead. A refusal that an unlisted wall might explain weighs 1: even
/// with no wall listed, walls would explain ten about once in ten million times.
const WEIGHT_OF_A_DEAD_KEY: usize = 10;
pub const CERTAIN_REFUSAL: usize = 4;
pub const FAILURE: usize = 5;
/// Where keys that work also fail, two failures of another prove nothing. At one move in four, six come once in 4,000.
const DISCOUNT_ON_CHANCE_FAILURES: usize = 3;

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
    failures: [usize; 4],
}

impl Presses {
    /// The key was thought to lead the `assumed` way, and moved the player. What happens at a wall, such as a
    /// bounce, is no sign of where it leads.
    pub fn moved(&mut self, from: Cell, to: Cell, assumed: Direction, is_open: bool) {
        let may_be_bounce = |taken: Direction| {
            !is_open && taken == assumed.opposite() && self.effect(assumed, 1) == Effect::Moves(assumed)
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

    /// The same, where the program crashed or hung.
    pub fn failed(&mut self, assumed: Direction, weight: usize) {
        self.failures[assumed as usize] += weight;
    }

    fn fails_now_and_then(&self) -> bool {
        self.steps != [0; 4] && self.failures != [0; 4]
    }

    fn effect(&self, assumed: Direction, discount: usize) -> Effect {
        let against = self.refusals[assumed as usize] + self.failures[assumed as usize] / discount;
        let moves = self.steps.iter().sum::<usize>() + self.leaps;
        match Direction::ALL.into_iter().find(|&direction| self.steps[direction as usize] * 4 >= moves * 3) {
            Some(direction) if moves > 0 => Effect::Moves(direction),
            _ if moves >= MOVES_OF_AN_ERRATIC_KEY => Effect::Erratic,
            _ if moves == 0 && against >= WEIGHT_OF_A_DEAD_KEY => Effect::Dead,
            _ => Effect::Untried,
        }
    }
}

/// A game's keys, each with the direction that it is meant for and what it does.
#[derive(Clone, Debug, PartialEq)]
pub struct KeyMap<Key>(Vec<(Key, Direction, Effect)>);

impl<Key: Copy + Ord> KeyMap<Key> {
    pub fn of(meant: impl IntoIterator<Item = (Key, Direction)>, presses: &BTreeMap<Key, Presses>) -> Self {
        let discount =
            if presses.values().any(Presses::fails_now_and_then) { DISCOUNT_ON_CHANCE_FAILURES } else { 1 };
        let entry = |key, meant, assumed| {
            (
                key,
                meant,
                presses.get(&key).map_or(Effect::Untried, |presses| presses.effect(assumed, discount)),
            )
        };
        // Whether a key is dead depends on where the others lead.
        let first = Self(meant.into_iter().map(|(key, meant)| entry(key, meant, meant)).collect());
        Self(
            first
                .0
                .iter()
                .map(|&(key, meant, _)| entry(key, meant, first.assumed(key).unwrap_or(meant)))
                .collect(),
        )
    }

    pub fn effect(&self, key: Key) -> Effect {
        self.0.iter().find(|entry| entry.0 == key).map_or(Effect::Untried, |entry| entry.2)
    }

    /// Whether the key works often enough to plan with, or may.
    pub fn is_usable(&self, key: Key) -> bool {
        !matches!(self.effect(key), Effect::Dead | Effect::Erratic)
    }

    /// Where a key leads. One that was not seen to work is taken to be as meant, or swapped with the key
    /// that goes its way. `None` if it is no key of the game.
    pub fn assumed(&self, key: Key) -> Option<Direction> {
        let &(_, meant, effect) = self.0.iter().find(|entry| entry.0 == key)?;
        let is_free = |way: &Direction| self.0.iter().all(|entry| entry.2 != Effect::Moves(*way));
        let swapped =
            self.0.iter().filter(|entry| entry.2 == Effect::Moves(meant)).map(|entry| entry.1).find(is_free);
        effect.direction().or(swapped).or(Some(meant))
    }

    /// The keys that go this way, and then those that may.
    pub fn keys_for(&self, way: Direction) -> Vec<Key> {
        let with = |effect: Effect| self.0.iter().filter(move |entry| entry.2 == effect).map(|entry| entry.0);
        let untried = with(Effect::Untried).filter(|&key| self.assumed(key) == Some(way));
        with(Effect::Moves(way)).chain(untried).collect()
    }

    pub fn key_for(&self, way: Direction) -> Option<Key> {
        self.keys_for(way).first().copied()
    }

    /// How many keys go the way that they are meant for.
    pub fn right_keys(&self) -> usize {
        self.0.iter().filter(|entry| entry.2 == Effect::Moves(entry.1)).count()
    }

    pub fn has_dead_key(&self) -> bool {
        self.0.iter().any(|entry| entry.2 == Effect::Dead)
    }

    pub fn none_works(&self) -> bool {
        self.0.iter().all(|entry| entry.2.direction().is_none())
    }
}
