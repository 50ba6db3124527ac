//! What a few games played blind have taught of a program.

use super::learning::WALK_LENGTH;
use super::table::{Exchange, Manners, State};
use crate::engine::readers::offers;
use crate::finding::{Loss, Witness};
use crate::games::room_maze::reader::Dialect;
use crate::games::room_maze::reader::page::Page;
use crate::program::Run;
use crate::reference::grid::Cell;
use crate::reference::grid::Direction::{self, Down, Left, Right, Up};
use crate::reference::room_maze::START;

/// A game played blind.
pub struct Probe {
    pub run: Run,
    pub opening: Exchange,
    pub turns: Vec<(Direction, Exchange)>,
}

pub struct Lesson {
    pub dialect: Dialect,
    pub manners: Manners,
    /// The games that it was learnt from.
    pub probes: Vec<Probe>,
}

impl Probe {
    /// The loss, with the first turns of this game as its witness.
    pub fn shown(&self, loss: Loss) -> Loss {
        let last = self.turns.iter().take(4).next_back().map_or(&self.opening, |(_, turn)| turn).last;
        loss.shown_by(Witness::of(&self.run, last, |_| String::new()))
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        [&self.opening]
            .into_iter()
            .chain(self.turns.iter().map(|(_, turn)| turn))
            .map(|exchange| exchange.text.as_str())
    }
}

impl Lesson {
    /// Whether no game got as far as asking for a move.
    pub fn is_stillborn(&self) -> bool {
        self.probes.iter().all(|probe| probe.opening.state != State::Waiting)
    }

    /// Whether the program plays on from move to move, as a game does and a test of its classes does not.
    pub fn is_a_game(&self) -> bool {
        self.dialect.roles.is_some() && self.probes.iter().any(|probe| probe.turns.len() == WALK_LENGTH)
    }

    pub fn moving_keys(&self) -> usize {
        self.dialect.roles.as_ref().map_or(0, |roles| roles.steady.iter().flatten().count())
    }

    /// More keys that move the mouse, counted twice if it is their way, or else a mouse that is shown at all.
    pub(super) fn merit(&self) -> (usize, bool) {
        let fitting = |ways: [Direction; 4]| {
            let keys = Direction::ALL.into_iter().zip(ways);
            keys.filter(|&(key, way)| self.steady(key) == Some(START.step(way))).count()
        };
        let on_either_axis = fitting(Direction::ALL).max(fitting([Left, Right, Up, Down]));
        (self.moving_keys() + on_either_axis, self.dialect.roles.is_some())
    }

    pub(super) fn steady(&self, key: Direction) -> Option<Cell> {
        self.dialect.roles.as_ref()?.steady[key as usize]
    }

    /// Down and right each lead away from the start, along different axes.
    pub(super) fn plainly_works(&self) -> bool {
        let mut steps = [Down, Right].map(|key| self.steady(key));
        steps.sort();
        steps == [Some(START.step(Right)), Some(START.step(Down))]
    }

    /// Whether every other key brings only the same prompt again, as when `nextMove` is called twice a turn.
    pub(super) fn seems_to_ask_twice(&self) -> bool {
        let names_a_room =
            |turn: &Exchange| Page::read(&turn.text, &self.dialect.notation).rooms().next().is_some();
        let alternates = |probe: &&Probe| {
            let is_one_move = |pair: &[(Direction, Exchange)]| {
                let (first, second) = (&pair[0].1, &pair[1].1);
                first.prompt.id == probe.opening.prompt.id && !names_a_room(first) && names_a_room(second)
            };
            probe.turns.get(..4).is_some_and(|turns| turns.chunks(2).all(is_one_move))
        };
        let answers_at_once = |probe: &Probe| probe.turns.first().is_some_and(|(_, turn)| names_a_room(turn));
        self.probes.iter().filter(alternates).count() >= 2 && !self.probes.iter().any(answers_at_once)
    }

    /// Whether some game's very first key moved the mouse, or the opening asked as later turns do.
    pub(super) fn takes_first_key(&self) -> bool {
        let takes = |probe: &Probe| {
            let Some((_, first)) = probe.turns.first() else { return false };
            let start = self.dialect.read_opening(&probe.opening.text).1.mouse.unwrap_or(START);
            let asks_again = |(_, turn): &(_, Exchange)| {
                turn.state == State::Waiting && turn.prompt.id == probe.opening.prompt.id
            };
            self.dialect.read_turn(&first.text, &[]).mouse.is_some_and(|room| room != start)
                || (!probe.opening.prompt.id.is_empty()
                    && probe.turns.last().is_some_and(asks_again)
                    && offers::offers_moves(&probe.opening.text))
        };
        self.moving_keys() > 0 && self.probes.iter().any(takes)
    }
}
