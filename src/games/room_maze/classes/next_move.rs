//! The check of `Room`'s `nextMove`, whose keys are the student's own choice.

use super::Rig;
use super::bench::Command;
use super::defect::{Checked, Defect, Stop, Symptom, fault};
use super::pool::Pool;
use crate::engine::lexicon::mazes::PLAIN_KEYS_FOR_UP;
use crate::engine::prompt::Aim;
use crate::engine::readers::offers::{self, KeySet};
use crate::engine::readers::words::words;
use crate::reference::grid::Direction::{self, Down, Left, Right, Up};
use crate::reference::grid::{Cell, Terrain};
use crate::reference::room_maze::{QUIT_KEY, text};
use std::collections::BTreeMap;

/// Keys are tried in a room that has a neighbour on every side.
pub const HOME: Cell = Cell::new(1, 1);

const MOST_HANGS: usize = 2;
const MOST_PROMPT_WORDS: usize = 40;

/// Where each key leads, in the order of `Direction::ALL`. The letter may name the row or the column.
type Ways = [Direction; 4];
const AXES: [Ways; 2] = [[Up, Down, Left, Right], [Left, Right, Up, Down]];

pub fn check(rig: &Rig) -> Checked {
    let mut keyboard = Keyboard::new(rig)?;
    keyboard.learn_whether_it_skips()?;
    let (keys, ways) = keyboard.find_keys()?;
    let grid_size = rig.rules.size;
    // The diagonal meets every row and column, and so any bound that is off by one.
    for room in (0..grid_size - 1).map(|index| Cell::new(index, index)) {
        for (key, way) in keys.iter().zip(ways) {
            if keyboard.pool.grid.contains(room.step(way)) {
                keyboard.press(room, key)?.must_be(room.step(way), room, key)?;
            }
        }
    }
    keyboard.find_quit_key(&keys)
}

#[derive(Clone)]
enum Returned {
    Room { room: Option<Cell>, name: String, is_placeholder: bool },
    AsksAgain,
    EndsProgram,
    Failed(Defect),
}

impl Returned {
    fn way_from_home(&self) -> Option<Direction> {
        match self {
            Self::Room { room, .. } => HOME.direction_to((*room)?),
            _ => None,
        }
    }

    fn must_be(&self, wanted: Cell, from: Cell, key: &str) -> Checked {
        match self {
            Self::Room { room, .. } if *room == Some(wanted) => Ok(()),
            _ => self.instead_of(&text::room(wanted), from, key),
        }
    }

    fn instead_of<T>(&self, wanted: &str, from: Cell, key: &str) -> Checked<T> {
        let did = match self {
            Self::Room { name, .. } => format!("gives {name}"),
            Self::AsksAgain => "asks again".to_owned(),
            Self::EndsProgram => "ends the program".to_owned(),
            Self::Failed(failure) => return Err(Stop::Defect(failure.clone())),
        };
        let from = text::room(from);
        fault(Symptom::Own, format!("in {from}, nextMove with `{key}` {did} instead of returning {wanted}"))
    }
}

struct Keyboard<'a> {
    rig: &'a Rig<'a>,
    pool: Pool<'a>,
    prompt: String,
    /// The run is between two calls, and can take another.
    is_idle: bool,
    /// It first discards the line break that the game's last read has left, as `cin.ignore()` does.
    skips_a_line: bool,
    replies_at_home: BTreeMap<String, Returned>,
    hangs: usize,
    aim: Aim,
}

impl<'a> Keyboard<'a> {
    fn new(rig: &'a Rig<'a>) -> Checked<Self> {
        let pool = Pool::gather(rig)?;
        let mut keyboard = Self {
            rig,
            pool,
            prompt: String::new(),
            is_idle: true,
            skips_a_line: false,
            replies_at_home: BTreeMap::new(),
            hangs: 0,
            aim: Aim::GoOn,
        };
        keyboard.call(HOME)?;
        keyboard.prompt.clone_from(&keyboard.pool.bench.pending);
        Ok(keyboard)
    }

    fn learn_whether_it_skips(&mut self) -> Checked {
        let [key, ..] = offers::candidates(&self.prompt).swap_remove(0);
        if matches!(self.try_at_home(&key)?, Returned::AsksAgain) {
            self.skips_a_line = true;
            match self.press(HOME, &key)?.way_from_home() {
                Some(_) => self.replies_at_home.clear(),
                None => self.skips_a_line = false,
            }
        }
        Ok(())
    }

    fn find_keys(&mut self) -> Checked<(KeySet, Ways)> {
        let mut closest: Option<(usize, KeySet)> = None;
        for keys in offers::candidates(&self.prompt) {
            let ways = self.ways_of(&keys)?;
            if let Some(&axes) = AXES.iter().find(|axes| axes.map(Some) == ways) {
                return Ok((keys, axes));
            }
            let moving = ways.iter().flatten().count();
            if closest.as_ref().is_none_or(|(most, _)| moving > *most) {
                closest = Some((moving, keys));
            }
        }
        let (moving, keys) = closest.expect("there are usual keys to try");
        let is_telling = PLAIN_KEYS_FOR_UP.contains(&keys[0].to_lowercase().as_str());
        let is_meant = is_telling && (moving == 4 || (moving == 3 && offers::offers(&self.prompt, &keys)));
        if !is_meant && let Some(keys) = self.search_for_keys()? {
            return Ok((keys, AXES[0]));
        }
        if moving >= 2 || offers::offers_moves(&self.prompt) {
            let ways = self.ways_of(&keys)?;
            let agreeing =
                |axes: &Ways| axes.iter().zip(ways).filter(|&(&way, found)| found == Some(way)).count();
            let axes = if agreeing(&AXES[1]) > agreeing(&AXES[0]) { AXES[1] } else { AXES[0] };
            for (key, way) in keys.iter().zip(axes) {
                self.try_at_home(key)?.must_be(HOME.step(way), HOME, key)?;
            }
        }
        fault(Symptom::Unclear, "it could not find the keys that nextMove takes")
    }

    /// For keys that only the game explains.
    fn search_for_keys(&mut self) -> Checked<Option<KeySet>> {
        let mut found: [Option<String>; 4] = Default::default();
        for key in self.every_key() {
            if let Some(way) = self.try_at_home(&key)?.way_from_home() {
                found[way as usize].get_or_insert(key);
            }
            if found.iter().all(Option::is_some) {
                return Ok(Some(found.map(Option::unwrap_or_default)));
            }
        }
        Ok(None)
    }

    fn find_quit_key(&mut self, moves: &KeySet) -> Checked {
        self.aim = Aim::Quit;
        self.replies_at_home.clear();
        let likely = offers::quit_candidates(&self.prompt, moves, QUIT_KEY);
        let is_a_move = |key: &String| moves.iter().any(|other| other.eq_ignore_ascii_case(key));
        let others = self.every_key().into_iter().filter(|key| !is_a_move(key));
        for key in likely.iter().cloned().chain(others) {
            match self.try_at_home(&key)? {
                Returned::Room { is_placeholder: true, .. } => return Ok(()),
                Returned::EndsProgram if words(&self.prompt).any(|word| word == key) => {
                    return Returned::EndsProgram.instead_of("the placeholder", HOME, &key);
                }
                _ => {}
            }
        }
        let key = likely.first().map_or(QUIT_KEY, String::as_str);
        self.try_at_home(key)?.instead_of("the placeholder", HOME, key)
    }

    fn every_key(&self) -> Vec<String> {
        let characters = ('0'..='9').chain('a'..='z').chain('A'..='Z').map(String::from);
        characters.chain(words(&self.prompt).take(MOST_PROMPT_WORDS)).collect()
    }

    fn ways_of(&mut self, keys: &KeySet) -> Checked<[Option<Direction>; 4]> {
        let mut ways = [None; 4];
        for (way, key) in ways.iter_mut().zip(keys) {
            *way = self.try_at_home(key)?.way_from_home();
        }
        Ok(ways)
    }

    fn try_at_home(&mut self, key: &str) -> Checked<Returned> {
        if let Some(reply) = self.replies_at_home.get(key) {
            return Ok(reply.clone());
        }
        // One that reads a number may spin on any letter, and each time costs seconds.
        let is_number = key.parse::<u8>().is_ok();
        if self.hangs >= MOST_HANGS + usize::from(is_number) {
            return Ok(Returned::AsksAgain);
        }
        let reply = self.press(HOME, key)?;
        self.replies_at_home.insert(key.to_owned(), reply.clone());
        Ok(reply)
    }

    /// Each key is the first of a call, since what follows a wrong key is not tested.
    fn press(&mut self, room: Cell, key: &str) -> Checked<Returned> {
        // A key that it could not read may also have left its input in a failed state.
        if !self.is_idle || self.call(room).is_err() {
            self.pool = Pool::gather(self.rig)?;
            self.call(room)?;
        }
        match self.reply_to(room, key) {
            Err(Stop::Defect(_)) if self.pool.bench.has_exited() => Ok(Returned::EndsProgram),
            Err(Stop::Defect(failure)) => {
                self.hangs += usize::from(failure.symptom == Symptom::Endless);
                Ok(Returned::Failed(Defect { symptom: failure.symptom.not_passed_on(), ..failure }))
            }
            outcome => outcome,
        }
    }

    fn reply_to(&mut self, room: Cell, key: &str) -> Checked<Returned> {
        let bench = &mut self.pool.bench;
        if self.skips_a_line {
            bench.type_line("")?;
        }
        bench.type_line(key)?;
        let Some(answer) = bench.answer(Command::Next(self.pool.rooms[&room]), self.aim)? else {
            return Ok(Returned::AsksAgain);
        };
        let placeholder = bench.await_answer(Command::New)?;
        let is_placeholder = bench.await_answer(Command::Match(answer.handle, placeholder.handle))?.returned;
        if !is_placeholder && !bench.is_running() {
            return fault(Symptom::Own, "nextMove closes the input, so no second move can be read");
        }
        self.is_idle = true;
        Ok(Returned::Room {
            room: self.pool.room(&answer.printed),
            name: self.pool.name(&answer.printed),
            is_placeholder,
        })
    }

    /// Calls `nextMove`, and leaves it waiting for a key.
    fn call(&mut self, room: Cell) -> Checked {
        self.is_idle = false;
        let Some(&handle) = self.pool.rooms.get(&room) else {
            return fault(Symptom::Unclear, format!("it could not make the room {}", text::room(room)));
        };
        // The comparison with a placeholder is sent ahead, because quitting may close the input.
        let result = self.pool.bench.next_handle();
        self.pool.bench.send(&[Command::Next(handle), Command::New, Command::Match(result, result + 1)])?;
        match self.pool.bench.answer(Command::Next(handle), Aim::GoOn)? {
            Some(_) => fault(Symptom::Own, "nextMove does not read a move"),
            None => Ok(()),
        }
    }
}
