//! What the dialogue is told of a game, before and after its dialect is known.

use crate::common::error::Result;
use crate::engine::dialogue::{Dialogue, Expectation, Observer};
use crate::engine::lexicon::mazes::{SIZE, WALLS};
use crate::engine::lexicon::questions::AMOUNTS;
use crate::engine::readers::offers::{self, KeySet};
use crate::engine::readers::words::{distinct, has_word};
use crate::games::room_maze::reader::Dialect;
use crate::games::room_maze::reader::notation::Notation;
use crate::games::room_maze::reader::page::{Page, legible};
use crate::games::room_maze::reader::wall_list::Joiner;
use crate::model::program::{Play, Turn};
use crate::reference::grid::Direction::{self, Down, Left, Right, Up};
use crate::reference::room_maze::{Rules, START};

/// So many sets of keys are tried at a prompt: those that it offers, or else the usual ones.
const SETS_TRIED: usize = 3;

#[derive(Clone, Copy)]
pub struct RoomObserver<'a> {
    pub rules: Rules,
    pub keys: Option<&'a KeySet>,
    /// It asks twice for each move, so each key is typed twice.
    pub asks_twice: bool,
    pub dialect: Option<&'a Dialect>,
}

impl Observer for RoomObserver<'_> {
    fn keys(&self, text: &str) -> Vec<String> {
        let sets = self.keys.map_or_else(|| self.likely_keys(&legible(text)), |keys| vec![keys.clone()]);
        let of_way = |way: Direction| sets.iter().map(move |keys| keys[way as usize].clone());
        distinct([Down, Right, Up, Left].into_iter().flat_map(of_way))
    }

    fn shows_game(&self, text: &str) -> bool {
        let text = legible(text);
        match self.dialect {
            Some(dialect) if dialect.roles.is_some() => dialect.read_turn(&text, &[]).mouse.is_some(),
            _ => self.read(&text).rooms().next().is_some(),
        }
    }

    fn is_at_start(&self, text: &str) -> Option<bool> {
        let text = legible(text);
        let mouse = self.dialect.and_then(|dialect| dialect.read_opening(&text).1.mouse);
        mouse.map(|room| room == START).or_else(|| self.lists_walls(&text).then_some(true))
    }

    fn answers(&self, question: &str) -> Vec<String> {
        let size = has_word(question, &[SIZE]).then(|| self.rules.size.to_string());
        let walls = (has_word(question, &WALLS) && has_word(question, &AMOUNTS))
            .then(|| self.rules.walls.to_string());
        size.into_iter().chain(walls).collect()
    }
}

impl RoomObserver<'_> {
    /// Types the key that is meant for a direction.
    pub fn press(
        &self,
        dialogue: &Dialogue,
        play: &mut Play,
        key: Direction,
        expectation: Expectation,
    ) -> Result<Option<Turn>> {
        let key = &self.keys.expect("a game is played with keys")[key as usize];
        if self.asks_twice {
            play.send(key)?;
        }
        dialogue.press(play, key, expectation, self)
    }

    /// Reads a text on its own, before the notation is known.
    pub fn read<'t>(&self, text: &'t str) -> Page<'t> {
        Page::read(text, &Notation::learn([text], self.rules.size))
    }

    /// An example in the instructions is no list.
    pub fn lists_walls(&self, text: &str) -> bool {
        let pages = [self.read(text)];
        Joiner::learn(&pages).is_some_and(|joiner| joiner.entries(&pages[0]).len() > 2)
    }

    fn likely_keys(&self, text: &str) -> Vec<KeySet> {
        let text = self.read(text).without_rooms();
        let mut sets = offers::candidates(&text);
        if offers::offers(&text, &sets[0]) {
            sets.retain(|keys| offers::offers(&text, keys));
        }
        sets.truncate(SETS_TRIED);
        sets
    }
}
