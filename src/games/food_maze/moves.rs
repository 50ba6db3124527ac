//! Each key that was pressed, set in the state that the program itself showed before it.

use super::observation::{self, Observation, Record, ghosts_in};
use super::picture::{Glyph, Picture};
use crate::engine::keys::{CERTAIN_REFUSAL, FAILURE, KeyMap, Presses};
use crate::engine::lexicon::mazes::GHOST;
use crate::engine::readers::words::has_word;
use crate::engine::verdict::{At, Fault, Topic};
use crate::model::program::Phase;
use crate::reference::food_maze::{Rules, Tile};
use crate::reference::grid::{Cell, Direction, Terrain, distance};
use std::collections::{BTreeMap, BTreeSet};

/// What a cell is to the player at some moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ground {
    Empty,
    Wall,
    Food,
    /// Food that the player has entered before.
    Eaten,
    Target,
}

/// How far a surprise on a move can be held against the program. A move that goes right always counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Clarity {
    Clear,
    /// A hidden ghost might explain it.
    Murky,
    /// A ghost was at hand, or the surprise belongs to another mistake.
    Excused,
}

#[derive(Clone, Copy)]
pub struct Move<'a> {
    pub record: &'a Record,
    pub at: At,
    pub after: &'a Observation,
    pub key: char,
    /// The direction that the handout gives the key.
    pub meant: Direction,
    /// The direction that the program gives it.
    pub way: Direction,
    /// By direction. `None` is a cell that the program no longer drew as the file has it.
    around: [Option<Ground>; 4],
    pub here: Option<Ground>,
    /// Under the player afterwards.
    pub landed: Option<Ground>,
    pub clarity: Clarity,
}

pub struct Moves<'a> {
    /// Game by game, in order, without those from a cell that the rules forbid.
    pub all: Vec<Move<'a>>,
    pub keys: KeyMap<char>,
    /// The keys that always go their way, and never refuse an empty cell.
    steady_keys: BTreeSet<char>,
    pub ghost_glyphs: BTreeSet<Glyph>,
    /// Failures on a kind of move that the program survives elsewhere.
    pub stray_failures: Vec<Move<'a>>,
}

impl<'a> Move<'a> {
    pub fn before(&self) -> &'a Observation {
        &self.record.observations[self.at.step - 1]
    }

    pub fn fault(&self, topic: Topic, message: impl Into<String>) -> Fault {
        Fault::new(self.at, topic, message)
    }

    /// The program crashed, hung or ended on this move.
    pub fn stop(&self) -> Fault {
        let towards = match self.ahead() {
            Some(Ground::Wall) => " towards a wall",
            Some(Ground::Food) => " onto food",
            Some(Ground::Eaten) => " onto eaten food",
            Some(Ground::Target) => " onto the target",
            Some(Ground::Empty) | None => "",
        };
        Fault::stop(self.at, &self.record.run, &format!("On `{}`{towards}", self.key))
    }

    /// What the rules add to the score where the player has landed.
    pub fn gain(&self, rules: &Rules) -> i64 {
        rules.worth(if self.landed == Some(Ground::Food) { Tile::Food } else { Tile::Empty })
    }

    pub fn towards(&self, way: Direction) -> Option<Ground> {
        self.around[way as usize]
    }

    pub fn ahead(&self) -> Option<Ground> {
        self.towards(self.way)
    }

    pub fn went(&self, way: Direction) -> bool {
        self.after.to == Some(self.after.from.step(way))
    }

    pub fn has_moved(&self) -> bool {
        self.after.to.is_some_and(|to| to != self.after.from)
    }

    /// The game went on with the player where it was.
    pub fn was_refused(&self) -> bool {
        self.goes_on() && self.after.to == Some(self.after.from)
    }

    pub fn goes_on(&self) -> bool {
        self.after.phase == Phase::Waiting
    }

    pub fn has_exited(&self) -> bool {
        self.after.phase == Phase::Ended
    }

    /// The game ended with the player stopped by a wall.
    pub fn is_fatal_bump(&self) -> bool {
        self.has_exited() && !self.has_moved() && self.ahead() == Some(Ground::Wall)
    }

    pub fn has_failed(&self) -> bool {
        self.after.phase == Phase::Failed
    }

    /// Whether the player ended up where it should, and the game went on or ended as it should.
    pub fn went_right(&self) -> bool {
        match self.ahead() {
            Some(Ground::Wall) => self.was_refused(),
            Some(Ground::Target) => self.has_exited(),
            _ => self.goes_on() && self.went(self.way),
        }
    }
}

impl<'a> Moves<'a> {
    pub fn of(rules: &Rules, games: &'a [Record]) -> Self {
        let ghost_glyphs = observation::ghost_glyphs(games);
        let reach = longest_leap(games, &ghost_glyphs) + 2;
        let mut all: Vec<Move> =
            games.iter().flat_map(|game| moves_in(game, rules, &ghost_glyphs, reach)).collect();
        let keys = KeyMap::of(rules.keys.moves(), &presses(&all));
        let mut steady_keys: BTreeSet<char> = rules.keys.moves().map(|(key, _)| key).collect();
        for one in &mut all {
            one.way = keys.assumed(one.key).unwrap_or(one.meant);
            let is_astray = one.has_moved()
                && one.goes_on()
                && !one.went(one.way)
                && one.towards(one.meant) != Some(Ground::Wall);
            let is_odd = is_astray || (one.was_refused() && one.ahead() == Some(Ground::Empty));
            if (is_odd && one.clarity == Clarity::Clear) || !keys.is_usable(one.key) {
                steady_keys.remove(&one.key);
            }
        }
        let survived: BTreeSet<_> =
            all.iter().filter(|one| !one.has_failed()).map(|one| (one.key, one.ahead())).collect();
        let mut stray_failures = Vec::new();
        for one in all.iter_mut().filter(|one| one.has_failed() && survived.contains(&(one.key, one.ahead())))
        {
            stray_failures.push(*one);
            one.clarity = Clarity::Excused;
        }
        Self { all, keys, steady_keys, ghost_glyphs, stray_failures }
    }

    pub fn of_key(&self, key: char) -> impl Iterator<Item = &Move<'a>> {
        self.all.iter().filter(move |one| one.key == key)
    }

    /// The clarity of a move for any criterion but its key's own.
    pub fn clarity_beyond_key(&self, one: &Move) -> Clarity {
        if self.steady_keys.contains(&one.key) { one.clarity } else { Clarity::Excused }
    }

    /// Whether nothing but a wall ends a game early, so that the check for the target is not to blame.
    pub fn only_bumps_end_early(&self) -> bool {
        let clear = self.all.iter().filter(|one| self.clarity_beyond_key(one) == Clarity::Clear);
        let mut early = clear.filter(|one| one.has_exited() && one.ahead() != Some(Ground::Target));
        early.all(|one| one.is_fatal_bump() || one.ahead().is_none())
    }

    /// Whether any key has taken the player to an empty cell with the game going on.
    pub fn can_walk(&self) -> bool {
        can_walk(&self.all)
    }
}

fn can_walk(moves: &[Move]) -> bool {
    moves.iter().any(|one| one.goes_on() && one.has_moved() && one.landed == Some(Ground::Empty))
}

fn presses(moves: &[Move]) -> BTreeMap<char, Presses> {
    let (mut presses, can_walk) = (BTreeMap::<char, Presses>::new(), can_walk(moves));
    for one in moves.iter().filter(|one| one.clarity != Clarity::Excused) {
        let presses = presses.entry(one.key).or_default();
        // What happens at a wall is for the criterion on walls.
        if let Some(to) =
            one.after.to.filter(|_| one.goes_on() && one.towards(one.meant) != Some(Ground::Wall))
        {
            presses.moved(one.after.from, to, one.meant, true);
        }
        let weight = match one.after.phase {
            Phase::Waiting if one.was_refused() => CERTAIN_REFUSAL,
            Phase::Waiting => 0,
            Phase::Ended if !can_walk || one.ahead() == Some(Ground::Target) => 0,
            _ => FAILURE * (1 + usize::from(one.clarity == Clarity::Clear)),
        };
        let empty = Direction::ALL.into_iter().filter(|&way| one.towards(way) == Some(Ground::Empty));
        empty.for_each(|way| {
            if one.has_failed() { presses.failed(way, weight) } else { presses.refused(way, weight) }
        });
    }
    presses
}

/// The furthest that a ghost was seen to get from one drawing to the next, and at least one cell.
fn longest_leap(games: &[Record], glyphs: &BTreeSet<Glyph>) -> i32 {
    let mut longest = 1;
    for game in games.iter().filter(|_| !glyphs.is_empty()) {
        let seen: Vec<Vec<Cell>> = game.pictures().map(|picture| ghosts_in(picture, glyphs)).collect();
        for pair in seen.windows(2).filter(|pair| pair[0].len() == pair[1].len()) {
            let leaps = pair[1].iter().filter_map(|&to| pair[0].iter().map(|&from| distance(from, to)).min());
            longest = leaps.fold(longest, i32::max);
        }
    }
    longest
}

/// The state of a game as far as it has been gone through.
struct Past<'a> {
    record: &'a Record,
    picture: &'a Picture,
    visited: BTreeSet<Cell>,
    /// Where a ghost has stood, and may have eaten.
    ghost_cells: BTreeSet<Cell>,
}

/// `reach` is from how far a ghost can touch the player within one turn.
fn moves_in<'a>(
    record: &'a Record,
    rules: &Rules,
    ghost_glyphs: &BTreeSet<Glyph>,
    reach: i32,
) -> Vec<Move<'a>> {
    let ghosts = |picture: &Picture| ghosts_in(picture, ghost_glyphs);
    let crowd = record.pictures().map(|picture| ghosts(picture).len()).max();
    let crowd = crowd.unwrap_or(0).max(usize::from(!ghost_glyphs.is_empty()));
    let (visited, ghost_cells) = Default::default();
    let mut past = Past { record, picture: &record.reader.first, visited, ghost_cells };
    let mut moves = Vec::new();
    for (step, (before, after)) in (1..).zip(record.observations.iter().zip(&record.observations[1..])) {
        past.picture = before.page.picture().unwrap_or(past.picture);
        past.visited.insert(after.from);
        let were = ghosts(past.picture);
        past.ghost_cells.extend(&were);
        let Some((key, meant)) = rules.keys.moves().find(|&(key, _)| Some(key) == after.key) else {
            continue;
        };
        if !matches!(record.maze.tile(after.from), Tile::Empty | Tile::Food) {
            continue;
        }
        let are = after.page.picture().map(ghosts).unwrap_or_default();
        let nearest = were.iter().chain(&are).map(|&ghost| distance(ghost, after.from)).min();
        // A ghost that is never drawn may still be what ends a game.
        let ends_by_ghost =
            crowd == 0 && after.phase != Phase::Waiting && has_word(&after.page.words(), &GHOST);
        let clarity = match nearest {
            Some(..=2) => Clarity::Excused,
            Some(away) if away <= reach => Clarity::Murky,
            _ if were.len() < crowd || ends_by_ghost || (crowd > 0 && after.phase == Phase::Failed) => {
                Clarity::Murky
            }
            _ => Clarity::Clear,
        };
        let around = Direction::ALL.map(|way| past.ground(after.from.step(way)));
        let (here, landed) = (past.ground(after.from), after.to.and_then(|to| past.ground(to)));
        moves.push(Move {
            record,
            at: record.at(step),
            after,
            key,
            meant,
            way: meant,
            around,
            here,
            landed,
            clarity,
        });
    }
    moves
}

impl Past<'_> {
    fn ground(&self, cell: Cell) -> Option<Ground> {
        let Record { maze, reader, .. } = self.record;
        let looks = |tile| self.picture.at(cell) == reader.glyph_of(tile);
        let tile = maze.tile(cell);
        let is_disguised = |other| other != tile && looks(other) && !looks(tile);
        let ground = match tile {
            _ if !maze.contains(cell) || is_disguised(Tile::Wall) => return None,
            Tile::Food
                if cell == self.record.start()
                    || self.ghost_cells.contains(&cell) && !reader.draws_food() =>
            {
                return None;
            }
            Tile::Food if self.visited.contains(&cell) => return Some(Ground::Eaten),
            Tile::Empty if self.visited.contains(&cell) => return Some(Ground::Empty),
            Tile::Empty => Ground::Empty,
            Tile::Wall => Ground::Wall,
            Tile::Food => Ground::Food,
            Tile::Target => Ground::Target,
        };
        (!is_disguised(Tile::Empty) && !is_disguised(Tile::Food)).then_some(ground)
    }
}
