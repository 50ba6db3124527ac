//! Each key that was pressed, set in the state that the program itself showed before it.

use super::picture::{Glyph, Picture};
use super::record::{self, Record, Scene, Step, ghosts_in};
use crate::program::{End, FailureKind};
use crate::reference::food_maze::{Rules, Tile};
use crate::reference::grid::{Cell, Direction, Terrain, distance};
use std::collections::{BTreeMap, BTreeSet};

/// Refusals that, with no step ever taken, make a key not worth planning with.
const REFUSALS_OF_A_DEAD_KEY: usize = 3;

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
    /// A hidden ghost or an unseen question might explain it.
    Murky,
    /// A ghost was at hand, or the surprise belongs to another mistake.
    Excused,
}

#[derive(Clone, Copy)]
pub struct Move<'a> {
    pub record: &'a Record,
    /// The index of its game.
    pub game: usize,
    /// The index of the scene that follows it.
    pub scene: usize,
    pub step: &'a Step,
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

/// What a key does in this program.
#[derive(Clone, Copy)]
pub struct KeyHabit {
    pub way: Direction,
    /// It works often enough to plan with.
    pub is_usable: bool,
    /// It always goes that way, and never refuses an empty cell.
    pub is_steady: bool,
}

pub struct Moves<'a> {
    /// Game by game, in order, without those from a cell that the rules forbid.
    pub all: Vec<Move<'a>>,
    pub habits: BTreeMap<char, KeyHabit>,
    pub ghost_glyphs: BTreeSet<Glyph>,
    /// Failures on a kind of move that the program survives elsewhere.
    pub stray_failures: Vec<Move<'a>>,
}

impl Move<'_> {
    pub fn towards(&self, way: Direction) -> Option<Ground> {
        self.around[way as usize]
    }

    pub fn ahead(&self) -> Option<Ground> {
        self.towards(self.way)
    }

    pub fn went(&self, way: Direction) -> bool {
        self.step.to == Some(self.step.from.step(way))
    }

    pub fn has_moved(&self) -> bool {
        self.step.to.is_some_and(|to| to != self.step.from)
    }

    /// The game went on with the player where it was.
    pub fn was_refused(&self) -> bool {
        self.goes_on() && self.step.to == Some(self.step.from)
    }

    pub fn goes_on(&self) -> bool {
        self.step.scene.end.is_none()
    }

    pub fn has_exited(&self) -> bool {
        matches!(self.step.scene.end, Some(End::Exited(_)))
    }

    /// The game ended with the player stopped by a wall.
    pub fn is_fatal_bump(&self) -> bool {
        self.has_exited() && !self.has_moved() && self.ahead() == Some(Ground::Wall)
    }

    pub fn has_failed(&self) -> bool {
        self.step.scene.failure().is_some()
    }

    /// Whether the player ended up where it should, and the game went on or ended as it should.
    pub fn went_right(&self) -> bool {
        match self.ahead() {
            Some(Ground::Wall) => self.was_refused(),
            Some(Ground::Target) => self.has_exited() || self.step.wait == Some(record::Wait::Pause),
            _ => self.goes_on() && self.went(self.way),
        }
    }
}

impl<'a> Moves<'a> {
    pub fn of(rules: &Rules, games: &'a [Record]) -> Self {
        let ghost_glyphs = record::ghost_glyphs(games);
        let reach = longest_leap(games, &ghost_glyphs) + 2;
        let context = Context { rules, ghost_glyphs: &ghost_glyphs, reach, prompts: prompts(games) };
        let mut all: Vec<Move> =
            games.iter().enumerate().flat_map(|(game, record)| context.moves_in(game, record)).collect();
        let habits: BTreeMap<char, KeyHabit> =
            rules.keys.moves().map(|(key, meant)| (key, KeyHabit::of(key, meant, &all))).collect();
        for one in &mut all {
            one.way = habits[&one.key].way;
        }
        let survived: BTreeSet<_> =
            all.iter().filter(|one| !one.has_failed()).map(|one| (one.key, one.ahead())).collect();
        let mut stray_failures = Vec::new();
        for one in all.iter_mut().filter(|one| one.has_failed() && survived.contains(&(one.key, one.ahead())))
        {
            stray_failures.push(*one);
            one.clarity = Clarity::Excused;
        }
        Self { all, habits, ghost_glyphs, stray_failures }
    }

    pub fn of_key(&self, key: char) -> impl Iterator<Item = &Move<'a>> {
        self.all.iter().filter(move |one| one.key == key)
    }

    /// The clarity of a move for any criterion but its key's own.
    pub fn clarity_beyond_key(&self, one: &Move) -> Clarity {
        if self.habits[&one.key].is_steady { one.clarity } else { Clarity::Excused }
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

impl KeyHabit {
    fn of(key: char, meant: Direction, moves: &[Move]) -> Self {
        let own: Vec<&Move> =
            moves.iter().filter(|one| one.key == key && one.clarity != Clarity::Excused).collect();
        // What happens at a wall is for the criterion on walls.
        let in_the_open = own.iter().filter(|one| one.towards(meant) != Some(Ground::Wall));
        let steps: Vec<_> = in_the_open.filter(|one| one.has_moved() && one.goes_on()).collect();
        let taken = |way| steps.iter().filter(|one| one.went(way)).count();
        let way = Direction::ALL.into_iter().max_by_key(|&way| (taken(way), way == meant)).unwrap_or(meant);
        let on_empty = || own.iter().filter(|one| one.towards(way) == Some(Ground::Empty));
        let refusals = on_empty().filter(|one| one.was_refused()).count();
        let always_stops = on_empty().count() > 0 && on_empty().all(|one| !one.goes_on());
        let is_fatal = always_stops && (can_walk(moves) || on_empty().any(|one| one.has_failed()));
        let is_dead = steps.is_empty() && refusals >= REFUSALS_OF_A_DEAD_KEY;
        let is_usable = !is_dead && !is_fatal && taken(way) * 5 >= steps.len() * 4;
        let is_erratic = steps.iter().any(|one| one.clarity == Clarity::Clear && !one.went(way))
            || on_empty().any(|one| one.clarity == Clarity::Clear && one.was_refused());
        Self { way, is_usable, is_steady: is_usable && !is_erratic }
    }
}

/// The last lines after which a key is known to be taken as a move.
fn prompts(games: &[Record]) -> BTreeSet<String> {
    let mut prompts = BTreeSet::new();
    for game in games {
        let taken =
            game.scenes().zip(&game.steps).filter(|(_, step)| step.to.is_some_and(|to| to != step.from));
        prompts.extend(taken.map(|(before, _)| before.prompt()));
        prompts.insert(game.opening.prompt());
    }
    prompts
}

/// The furthest that a ghost was seen to get from one drawing to the next, and at least one cell.
fn longest_leap(games: &[Record], glyphs: &BTreeSet<Glyph>) -> i32 {
    let mut longest = 1;
    for game in games.iter().filter(|_| !glyphs.is_empty()) {
        let seen: Vec<Vec<Cell>> =
            game.scenes().filter_map(Scene::picture).map(|picture| ghosts_in(picture, glyphs)).collect();
        for pair in seen.windows(2).filter(|pair| pair[0].len() == pair[1].len()) {
            let leaps = pair[1].iter().filter_map(|&to| pair[0].iter().map(|&from| distance(from, to)).min());
            longest = leaps.fold(longest, i32::max);
        }
    }
    longest
}

struct Context<'c> {
    rules: &'c Rules,
    ghost_glyphs: &'c BTreeSet<Glyph>,
    /// From how far a ghost can touch the player within one turn.
    reach: i32,
    prompts: BTreeSet<String>,
}

/// The state of a game as far as it has been gone through.
struct Past<'a> {
    record: &'a Record,
    picture: &'a Picture,
    visited: BTreeSet<Cell>,
    /// Where a ghost has stood, and may have eaten.
    haunted: BTreeSet<Cell>,
}

impl Context<'_> {
    fn moves_in<'a>(&self, game: usize, record: &'a Record) -> Vec<Move<'a>> {
        let ghosts = |picture: &Picture| ghosts_in(picture, self.ghost_glyphs);
        let crowd = record.scenes().filter_map(Scene::picture).map(|picture| ghosts(picture).len()).max();
        let crowd = crowd.unwrap_or(0).max(usize::from(!self.ghost_glyphs.is_empty()));
        let (visited, haunted) = Default::default();
        let mut past = Past { record, picture: &record.reader.first, visited, haunted };
        let mut moves = Vec::new();
        for (index, (before, step)) in record.scenes().zip(&record.steps).enumerate() {
            past.picture = before.picture().unwrap_or(past.picture);
            past.visited.insert(step.from);
            let were = ghosts(past.picture);
            past.haunted.extend(&were);
            let Some((key, meant)) = self.rules.keys.moves().find(|&(key, _)| Some(key) == step.key) else {
                continue;
            };
            if !matches!(record.maze.tile(step.from), Tile::Empty | Tile::Food) {
                continue;
            }
            let are = step.scene.picture().map(ghosts).unwrap_or_default();
            let nearest = were.iter().chain(&are).map(|&ghost| distance(ghost, step.from)).min();
            let ghost_may_be_near = were.len() < crowd
                || nearest.is_some_and(|away| away <= self.reach)
                || (crowd == 0 && ends_by_ghost(&step.scene));
            let may_be_swallowed = index > 0 && !self.prompts.contains(&before.prompt());
            let clarity = if nearest.is_some_and(|away| away <= 2) || is_blameless(step) {
                Clarity::Excused
            } else if ghost_may_be_near || may_be_swallowed || (crowd > 0 && step.scene.failure().is_some()) {
                Clarity::Murky
            } else {
                Clarity::Clear
            };
            let around = Direction::ALL.map(|way| past.ground(step.from.step(way)));
            let (here, landed) = (past.ground(step.from), step.to.and_then(|to| past.ground(to)));
            let scene = index + 1;
            moves.push(Move {
                record,
                game,
                scene,
                step,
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
}

/// Whether the game stopped because of its surroundings, or of an answer that the grader guessed.
fn is_blameless(step: &Step) -> bool {
    step.scene.failure().is_some_and(|failure| failure.kind == FailureKind::Surroundings || step.was_asked)
}

/// A ghost that is never drawn may still be what ends a game.
fn ends_by_ghost(scene: &Scene) -> bool {
    scene.end.is_some() && scene.lines.iter().any(|line| line.text.to_lowercase().contains("ghost"))
}

impl Past<'_> {
    fn ground(&self, cell: Cell) -> Option<Ground> {
        let Record { maze, reader, start, .. } = self.record;
        let looks = |tile| self.picture.at(cell) == reader.glyph_of(tile);
        let tile = maze.tile(cell);
        let is_disguised = |other| other != tile && looks(other) && !looks(tile);
        let ground = match tile {
            _ if !maze.contains(cell) || is_disguised(Tile::Wall) => return None,
            Tile::Food if cell == *start || self.haunted.contains(&cell) && !reader.draws_food() => {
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
