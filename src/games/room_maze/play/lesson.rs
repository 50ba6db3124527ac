//! What a few games played blind have taught of a program.

use crate::engine::prompt::Prompt;
use crate::games::room_maze::reader::Dialect;
use crate::games::room_maze::reader::page::Page;
use crate::model::program::{Phase, Run, Turn};
use crate::reference::grid::Cell;
use crate::reference::grid::Direction::{self, Down, Right};
use crate::reference::room_maze::START;

pub const WALK_LENGTH: usize = 10;

/// A game played before it could be read. Each of its turns holds any question that came before the next.
pub struct BlindGame {
    pub run: Run,
    pub opening: Turn,
    pub turns: Vec<(Direction, Turn)>,
}

pub struct Lesson {
    pub dialect: Dialect,
    /// The games that it was learnt from.
    pub games: Vec<BlindGame>,
}

impl BlindGame {
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        [&self.opening]
            .into_iter()
            .chain(self.turns.iter().map(|(_, turn)| turn))
            .map(|turn| turn.text.as_str())
    }
}

impl Lesson {
    pub fn never_asks_for_a_move(&self) -> bool {
        self.games.iter().all(|game| game.opening.phase() != Phase::Waiting)
    }

    /// Whether the program plays on from move to move, as a game does and a test of its classes does not.
    pub fn is_a_game(&self) -> bool {
        let only_hangs_stop_it =
            self.turns().count() > 1 && self.games.iter().all(|game| game.run.last().has_hung());
        self.dialect.roles.is_some()
            && (only_hangs_stop_it || self.games.iter().any(|game| game.turns.len() == WALK_LENGTH))
    }

    pub fn openings(&self) -> impl Iterator<Item = Page<'_>> {
        self.games.iter().map(|game| Page::read(&game.opening.text, &self.dialect.notation))
    }

    /// The turns that the program went on from.
    pub fn turns(&self) -> impl Iterator<Item = Page<'_>> {
        let turns =
            self.games.iter().flat_map(|game| &game.turns).filter(|(_, turn)| turn.phase() == Phase::Waiting);
        turns.map(|(_, turn)| Page::read(&turn.text, &self.dialect.notation))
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
        let on_either_axis = fitting(Direction::ALL).max(fitting(Direction::ALL.map(Direction::transposed)));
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
            |turn: &Turn| Page::read(&turn.text, &self.dialect.notation).rooms().next().is_some();
        let alternates = |game: &&BlindGame| {
            let is_one_move = |pair: &[(Direction, Turn)]| {
                let [again, first] = [&pair[0].1, &game.opening].map(|turn| Prompt::ending(&turn.text).id);
                again == first && !names_a_room(&pair[0].1) && names_a_room(&pair[1].1)
            };
            game.turns.get(..4).is_some_and(|turns| turns.chunks(2).all(is_one_move))
        };
        let answers_at_once =
            |game: &BlindGame| game.turns.first().is_some_and(|(_, turn)| names_a_room(turn));
        self.games.iter().filter(alternates).count() >= 2 && !self.games.iter().any(answers_at_once)
    }
}
