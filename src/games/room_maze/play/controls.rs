//! What each key really does. A key is named by the direction that it is meant for.

use super::moves::{Ground, Went, suspicion};
use super::round::Round;
use crate::reference::grid::{Direction, Terrain};

/// A key that has done nothing at this many open doorways is dead. Even with no wall listed, all of
/// them would hide one about once in ten million times.
const REFUSALS_OF_A_DEAD_KEY: usize = 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Effect {
    Moves(Direction),
    /// It does nothing, or ends the game.
    Dead,
    /// It has no one steady direction.
    Erratic,
    #[default]
    Untried,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KeyMap {
    effects: [Effect; 4],
    /// Down raises the number and right the letter.
    is_transposed: bool,
}

impl KeyMap {
    pub fn effect(&self, key: Direction) -> Effect {
        self.effects[key as usize]
    }

    /// Where the key ought to lead, on the program's own axes. This is its own inverse.
    pub fn meant(&self, key: Direction) -> Direction {
        use Direction::{Down, Left, Right, Up};
        if self.is_transposed { [Left, Right, Up, Down][key as usize] } else { key }
    }

    /// Where it leads, or for a key not seen to work, a direction that no other key has taken.
    pub fn assumed(&self, key: Direction) -> Direction {
        let is_free = |direction: &Direction| !self.effects.contains(&Effect::Moves(*direction));
        match self.effect(key) {
            Effect::Moves(direction) => direction,
            _ => {
                let is_unclaimed =
                    |direction: &Direction| matches!(self.effect(self.meant(*direction)), Effect::Moves(_));
                let spare = Direction::ALL.into_iter().filter(is_free).find(is_unclaimed);
                Some(self.meant(key)).filter(is_free).or(spare).unwrap_or(key)
            }
        }
    }

    /// The key to press to go that way.
    pub fn key_for(&self, direction: Direction) -> Option<Direction> {
        let keys = || [self.meant(direction)].into_iter().chain(Direction::ALL);
        let untried =
            || keys().find(|&key| self.effect(key) == Effect::Untried && self.assumed(key) == direction);
        keys().find(|&key| self.effect(key) == Effect::Moves(direction)).or_else(untried)
    }

    pub fn has_dead_key(&self) -> bool {
        self.effects.contains(&Effect::Dead)
    }

    pub fn none_works(&self) -> bool {
        !self.effects.iter().any(|effect| matches!(effect, Effect::Moves(_)))
    }
}

#[derive(Default)]
pub struct Controls([Tally; 4]);

#[derive(Default)]
struct Tally {
    steps: [usize; 4],
    leaps: usize,
    /// By the direction in which the key was then thought to lead.
    refusals: [usize; 4],
}

impl Controls {
    pub fn add(&mut self, round: &Round, ground: Ground) {
        let maze = round.maze(ground.size);
        for pair in round.turns.windows(2) {
            let (Some(from), turn) = (pair[0].mouse, &pair[1]) else { continue };
            let Some(key) = turn.key else { continue };
            let direction = ground.keys.assumed(key);
            let is_open = maze.contains(from) && maze.allows(from, direction);
            let tally = &mut self.0[key as usize];
            let went = Went::of(turn, from, direction);
            match turn.mouse.and_then(|to| from.direction_to(to)) {
                // A bounce off a wall is no sign of where the key leads.
                Some(taken)
                    if is_open
                        || taken != direction.opposite()
                        || !matches!(ground.keys.effect(key), Effect::Moves(_)) =>
                {
                    tally.steps[taken as usize] += 1;
                }
                _ if !is_open || from.step(direction) == maze.cheese() => {}
                _ if went == Went::Astray => tally.leaps += 1,
                _ => {
                    tally.refusals[direction as usize] +=
                        suspicion(turn, went, from, from.step(direction), ground)
                            .min(1 + 4 * usize::from(went == Went::Failed))
                }
            }
        }
    }

    pub fn map(&self) -> KeyMap {
        let effects = self.0.each_ref().map(Tally::effect);
        let fitting = |map: &KeyMap| {
            Direction::ALL.into_iter().filter(|&key| map.effect(key) == Effect::Moves(map.meant(key))).count()
        };
        let [plain, transposed] = [false, true].map(|is_transposed| KeyMap { effects, is_transposed });
        let mut map = if fitting(&transposed) > fitting(&plain) { transposed } else { plain };
        for (key, tally) in Direction::ALL.into_iter().zip(&self.0) {
            if tally.moves() == 0 && tally.refusals[map.assumed(key) as usize] >= REFUSALS_OF_A_DEAD_KEY {
                map.effects[key as usize] = Effect::Dead;
            }
        }
        map
    }
}

impl Tally {
    fn moves(&self) -> usize {
        self.steps.iter().sum::<usize>() + self.leaps
    }

    fn effect(&self) -> Effect {
        let moves = self.moves();
        let steady =
            Direction::ALL.into_iter().find(|&direction| self.steps[direction as usize] * 4 >= moves * 3);
        match steady {
            Some(direction) if moves > 0 => Effect::Moves(direction),
            _ if moves >= 8 => Effect::Erratic,
            _ => Effect::Untried,
        }
    }
}
