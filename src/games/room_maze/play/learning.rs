//! Learns a program's dialect from a few short games played blind.

use super::lesson::{BlindGame, Lesson, WALK_LENGTH};
use super::observer::RoomObserver;
use crate::common::error::Result;
use crate::engine::dialogue::{Dialogue, Expectation};
use crate::engine::prompt::Prompt;
use crate::engine::readers::offers::{self, KeySet};
use crate::games::room_maze::reader::Dialect;
use crate::games::room_maze::reader::labels::{Roles, Sample};
use crate::games::room_maze::reader::map::Map;
use crate::games::room_maze::reader::notation::Notation;
use crate::games::room_maze::reader::page::{Page, legible};
use crate::games::room_maze::reader::wall_list::Joiner;
use crate::model::program::{Phase, Start, Turn};
use crate::reference::grid::Cell;
use crate::reference::grid::Direction::{self, Down, Left, Right, Up};
use crate::reference::room_maze::{QUIT_KEY, Rules, START};

/// One set of keys is given up after so many hangs, and the search after three times as many.
const MOST_HANGS: usize = 3;

/// A program that gets to its first move on one seed in two fails this many by chance once in 500 times.
const SEEDS_TRIED: usize = 9;

/// The first ones stay clear of the edges, at which a faulty program may end. The last two suit one whose keys are inverted.
const WALKS: [[Direction; WALK_LENGTH]; 6] = [
    [Down, Down, Right, Right, Up, Right, Left, Down, Left, Up],
    [Right, Right, Down, Down, Left, Down, Up, Right, Up, Left],
    [Down, Right, Down, Right, Right, Left, Down, Up, Up, Left],
    [Right, Down, Right, Down, Down, Up, Right, Left, Left, Up],
    [Up, Left, Up, Left, Down, Right, Up, Up, Left, Left],
    [Left, Up, Left, Up, Right, Down, Left, Left, Up, Up],
];

pub fn learn(dialogue: &Dialogue, rules: Rules) -> Result<Lesson> {
    let observer = RoomObserver { rules, keys: None, asks_twice: false, dialect: None };
    let mut learner = Learner { dialogue, observer, starts: Vec::new() };
    let mut failed = Vec::new();
    while failed.len() < SEEDS_TRIED {
        let game = learner.play(dialogue.next_start(), None, &[])?;
        if game.opening.phase() != Phase::Waiting {
            failed.push(game);
            continue;
        }
        learner.starts.push(game.run.start);
        let mut lesson = learner.find_keys(&game.opening.text)?;
        if lesson.seems_to_ask_twice() {
            learner.observer.asks_twice = true;
            lesson = Some(learner.try_keys(lesson.dialect.keys.clone())?)
                .filter(Lesson::plainly_works)
                .unwrap_or(lesson);
        }
        return Ok(lesson);
    }
    Ok(learner.lesson(offers::candidates("").remove(0), failed))
}

struct Learner<'a> {
    dialogue: &'a Dialogue<'a>,
    observer: RoomObserver<'a>,
    /// The start of each walk. All sets of keys are tried on the same ones.
    starts: Vec<Start>,
}

impl Learner<'_> {
    /// Tries sets of keys until one plainly works, and otherwise keeps the one that works best.
    fn find_keys(&mut self, opening: &str) -> Result<Lesson> {
        let (text, hangs) = (self.observer.read(opening).without_rooms(), self.dialogue.budget.hangs());
        let candidates = offers::candidates(&text);
        let is_offered = |keys: &KeySet| offers::offers(&text, keys);
        if !candidates.iter().any(is_offered)
            && let Some(lesson) = self.sort_out(offers::lone_keys(&Prompt::ending(&text).text))?
        {
            return Ok(lesson);
        }
        let mut best: Option<Lesson> = None;
        for keys in candidates {
            let moving_keys = best.as_ref().map_or(0, Lesson::moving_keys);
            // An offered set may be the same keys, paired with the directions in the right way.
            if (moving_keys >= 3 && !is_offered(&keys)) || (moving_keys >= 2 && offers::are_words(&keys)) {
                continue;
            }
            let mut lesson = self.try_keys(keys.clone())?;
            // Crashes that come by chance may have hidden that the offered keys work.
            let has_crashed =
                |game: &BlindGame| game.run.last().phase() == Phase::Failed && !game.run.last().has_hung();
            if !lesson.plainly_works() && is_offered(&keys) && lesson.games.iter().any(has_crashed) {
                let starts = WALKS.map(|_| self.dialogue.next_start());
                let usual = std::mem::replace(&mut self.starts, starts.into());
                let mut games = self.try_keys(keys.clone())?.games;
                games.splice(..0, lesson.games);
                (lesson, self.starts) = (self.lesson(keys, games), usual);
            }
            if lesson.plainly_works() {
                return Ok(lesson);
            }
            if best.as_ref().is_none_or(|best| lesson.merit() > best.merit()) {
                best = Some(lesson);
            }
            if self.dialogue.budget.hangs() >= hangs + 3 * MOST_HANGS {
                break;
            }
        }
        Ok(best.expect("there are keys to try"))
    }

    fn try_keys(&mut self, keys: KeySet) -> Result<Lesson> {
        let hangs = self.dialogue.budget.hangs();
        let mut games = Vec::new();
        while games.len() < WALKS.len() && self.dialogue.budget.hangs() < hangs + MOST_HANGS {
            games.push(self.walk(games.len(), &keys)?);
            if games.len() == 4 {
                let lesson = self.lesson(keys.clone(), games);
                if lesson.plainly_works() {
                    return Ok(lesson);
                }
                games = lesson.games;
            }
        }
        Ok(self.lesson(keys, games))
    }

    /// For keys that are offered under no name that is known: gives each the direction in which it leads.
    fn sort_out(&mut self, mut offered: Vec<String>) -> Result<Option<Lesson>> {
        offered.retain(|key| !key.eq_ignore_ascii_case(QUIT_KEY));
        let Some(keys) = offered.first_chunk::<4>().filter(|_| offered.len() <= 5) else { return Ok(None) };
        let Some(Roles { steady, .. }) = self.try_keys(keys.clone())?.dialect.roles else { return Ok(None) };
        let leading = |way| steady.iter().position(|&step| step == Some(START.step(way)));
        let mut unplaced = (0..4).filter(|&index| steady[index].is_none());
        let sorted: Option<Vec<String>> = Direction::ALL
            .into_iter()
            .map(|way| Some(keys[leading(way).or_else(|| unplaced.next())?].clone()))
            .collect();
        let Some(Ok(sorted)) = sorted.map(KeySet::try_from) else { return Ok(None) };
        let lesson = self.try_keys(sorted)?;
        let leads_its_way = |key: Direction| lesson.steady(key) == Some(START.step(key));
        let is_sound = lesson.plainly_works() && (leads_its_way(Up) || leads_its_way(Left));
        Ok(is_sound.then_some(lesson))
    }

    /// Takes one of the walks, on another seed if the game does not open on its own.
    fn walk(&mut self, walk: usize, keys: &KeySet) -> Result<BlindGame> {
        if self.starts.len() == walk {
            self.starts.push(self.dialogue.next_start());
        }
        let game = self.play(self.starts[walk].clone(), Some(keys), &WALKS[walk])?;
        if game.opening.phase() == Phase::Waiting {
            return Ok(game);
        }
        self.starts[walk] = self.starts[0].clone();
        self.play(self.starts[0].clone(), Some(keys), &WALKS[walk])
    }

    fn play(&self, start: Start, keys: Option<&KeySet>, walk: &[Direction]) -> Result<BlindGame> {
        let observer = RoomObserver { keys, ..self.observer };
        let (mut play, opening) = self.dialogue.open(start, &observer)?;
        let opening = Turn { text: legible(&opening.text), ..opening };
        let mut turns: Vec<(Direction, Turn)> = Vec::new();
        for &key in walk {
            // All that tells of a new game so far is a list of walls, which some programs print on every turn.
            let may_be_at_start = turns.last().is_none_or(|(_, last)| observer.lists_walls(&last.text));
            let turn = observer.press(
                self.dialogue,
                &mut play,
                key,
                Expectation { may_end: false, may_be_at_start },
            )?;
            let Some(turn) = turn else { break };
            turns.push((key, Turn { text: legible(&turn.text), ..turn }));
        }
        Ok(BlindGame { run: play.finish()?, opening, turns })
    }

    fn lesson(&self, keys: KeySet, games: Vec<BlindGame>) -> Lesson {
        // Played blind, a game can teach the wrong things about its questions.
        self.dialogue.forget_all_but_the_opening();
        let notation = Notation::learn(games.iter().flat_map(BlindGame::texts), self.observer.rules.size);
        let mut dialect = self.dialect(notation, keys, &games);
        let zeroth = dialect.notation.zeroth_room();
        let counts_from_zero = |game: &BlindGame| {
            let (listing, sight) = dialect.read_opening(&game.opening.text);
            let first = sight.mouse.or_else(|| dialect.read_turn(&game.turns.first()?.1.text, &[]).mouse);
            let has_last = |room: Cell| room.column == self.observer.rules.size - 1;
            first.is_none_or(|room| {
                room.row + room.column <= zeroth.row + zeroth.column + i32::from(sight.mouse.is_none())
            }) && !listing.walls.iter().any(|wall| has_last(wall.0) && has_last(wall.1))
        };
        let shows_zeroth =
            |text| Page::read(text, &dialect.notation).rooms().any(|room| room.column == zeroth.column);
        if dialect.roles.is_some()
            && games.iter().all(counts_from_zero)
            && games.iter().flat_map(BlindGame::texts).any(shows_zeroth)
        {
            dialect = self.dialect(dialect.notation.counting_from_zero(), dialect.keys, &games);
        }
        Lesson { dialect, games }
    }

    fn dialect(&self, notation: Notation, keys: KeySet, games: &[BlindGame]) -> Dialect {
        let openings: Vec<Page> =
            games.iter().map(|game| Page::read(&game.opening.text, &notation)).collect();
        let joiner = Joiner::learn(&openings);
        let (asks_twice, walls) = (self.observer.asks_twice, self.observer.rules.walls);
        let dialect = Dialect { notation, joiner, roles: None, map: None, keys, asks_twice, walls };
        let sample = |(game, opening): (&BlindGame, &Page)| {
            let walls = dialect.listing(opening).walls;
            let mut turns = vec![(None, dialect.rooms_outside_walls(opening, |_| true))];
            for (key, turn) in game.turns.iter().filter(|(_, turn)| turn.phase() == Phase::Waiting) {
                turns.push((
                    Some(*key),
                    dialect.rooms_in_turn(&Page::read(&turn.text, &dialect.notation), &walls),
                ));
            }
            Sample { walls, turns }
        };
        let samples: Vec<Sample> = games.iter().zip(&openings).map(sample).collect();
        let dialect = Dialect { roles: Roles::learn(&samples), ..dialect };
        let map = (!dialect.has_cat()).then(|| {
            let pages =
                games.iter().flat_map(BlindGame::texts).map(|text| Page::read(text, &dialect.notation));
            let with_mouse = pages.filter_map(|page| {
                let rooms = dialect.rooms_outside_walls(&page, |_| true);
                Some((dialect.roles.as_ref()?.mouse(&rooms)?.room, page))
            });
            Map::learn(with_mouse, self.observer.rules.size)
        });
        Dialect { map: map.flatten(), ..dialect }
    }
}
