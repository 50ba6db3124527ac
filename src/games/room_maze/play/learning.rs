//! Learns a program's dialect from a few short games played blind.

use super::lesson::{Lesson, Probe};
use super::table::{Exchange, Manners, Stage, State, Table};
use crate::engine::readers::offers::{self, KeySet};
use crate::engine::readers::words::has_word;
use crate::error::Result;
use crate::games::room_maze::reader::Dialect;
use crate::games::room_maze::reader::labels::{Roles, Sample};
use crate::games::room_maze::reader::map::Map;
use crate::games::room_maze::reader::notation::Notation;
use crate::games::room_maze::reader::page::Page;
use crate::games::room_maze::reader::prompt::Asks;
use crate::games::room_maze::reader::wall_list::Joiner;
use crate::program::Start;
use crate::reference::grid::Cell;
use crate::reference::grid::Direction::{self, Down, Left, Right, Up};
use crate::reference::room_maze::{QUIT_KEY, Rules, START};

const MOST_OPENING_QUESTIONS: usize = 5;
const MOST_HANGS: usize = 4;

/// A program that gets to its first question on one seed in two fails this many by chance once in 32 times.
const SEEDS_TRIED: usize = 5;

pub(super) const WALK_LENGTH: usize = 10;

/// The first ones stay clear of the edges, at which a faulty program may end. The last two suit one whose keys are inverted.
const WALKS: [[Direction; WALK_LENGTH]; 6] = [
    [Down, Down, Right, Right, Up, Right, Left, Down, Left, Up],
    [Right, Right, Down, Down, Left, Down, Up, Right, Up, Left],
    [Down, Right, Down, Right, Right, Left, Down, Up, Up, Left],
    [Right, Down, Right, Down, Down, Up, Right, Left, Left, Up],
    [Up, Left, Up, Left, Down, Right, Up, Up, Left, Left],
    [Left, Up, Left, Up, Right, Down, Left, Left, Up, Up],
];

pub fn learn(stage: &Stage, rules: Rules) -> Result<Lesson> {
    let mut learner = Learner { stage, rules, manners: Manners::default(), starts: Vec::new() };
    let mut stillborn = Vec::new();
    let mut opening = None;
    while opening.is_none() && stillborn.len() < SEEDS_TRIED {
        let start = stage.next_start();
        match learner.open(&start)? {
            probe if probe.opening.state == State::Waiting => opening = Some((start, probe.opening)),
            probe => stillborn.push(probe),
        }
    }
    let Some((start, mut opening)) = opening else {
        return Ok(learner.lesson(offers::candidates("").remove(0), stillborn));
    };
    learner.starts.push(start.clone());
    let mut first_attempt = None;
    // A question that does not look like one shows itself by swallowing the first key, or all of them.
    for _ in 0..MOST_OPENING_QUESTIONS {
        let lesson = learner.find_keys(&opening)?;
        if lesson.seems_to_ask_twice()
            && let Some(lesson) = learner.try_keys_twice(lesson.dialect.keys.clone())?
        {
            return Ok(lesson);
        }
        if lesson.takes_first_key() {
            return Ok(lesson);
        }
        if first_attempt.as_ref().is_none_or(|first: &Lesson| lesson.moving_keys() > first.moving_keys()) {
            first_attempt = Some(lesson);
        }
        let is_question = !opening.prompt.offers_moves() && learner.find_answer(&start, &opening, false)?;
        if is_question {
            opening = learner.open(&start)?.opening;
        }
        if !is_question || opening.state != State::Waiting {
            break;
        }
    }
    Ok(first_attempt.expect("there was an attempt"))
}

struct Learner<'a> {
    stage: &'a Stage<'a>,
    rules: Rules,
    manners: Manners,
    /// The start of each walk. All sets of keys are tried on the same ones.
    starts: Vec<Start>,
}

impl Learner<'_> {
    /// Learns the answers to whatever looks like a question, and returns the opening that follows them.
    fn open(&mut self, start: &Start) -> Result<Probe> {
        loop {
            let probe = self.probe(start.clone(), &KeySet::default(), &[], &mut self.manners.clone())?;
            let Exchange { state, prompt, text, .. } = &probe.opening;
            let looks_like_one = prompt.asks() != Asks::Unknown;
            // Whatever comes before the walls and offers no move may be a question too.
            let is_bare = || !prompt.id.is_empty() && !prompt.offers_moves() && !self.lists_walls(text);
            let is_question = *state == State::Waiting && (looks_like_one || is_bare());
            if !is_question || !self.find_answer(start, &probe.opening, !looks_like_one)? {
                return Ok(probe);
            }
        }
    }

    /// Reads a text on its own, before the notation is known.
    fn read<'t>(&self, text: &'t str) -> Page<'t> {
        Page::read(text, &Notation::learn([text], self.rules.size))
    }

    /// An example in the instructions is no list.
    fn lists_walls(&self, text: &str) -> bool {
        let pages = [self.read(text)];
        Joiner::learn(&pages).is_some_and(|joiner| joiner.entries(&pages[0]).len() > 2)
    }

    /// Learns the first answer that makes the program show walls, or else, unless it `needs_walls`, the
    /// first that gets past the question.
    fn find_answer(&mut self, start: &Start, asked: &Exchange, needs_walls: bool) -> Result<bool> {
        let id = &asked.prompt.id;
        if self.manners.opening.contains_key(id) || self.manners.opening.len() == MOST_OPENING_QUESTIONS {
            return Ok(false);
        }
        let mut best = None;
        for guess in asked.prompt.guesses(&asked.text, self.rules.size, self.rules.walls) {
            let (mut table, _) = Table::sit(self.stage, start.clone(), &self.manners)?;
            let reply = table.say(&guess)?;
            table.leave()?;
            let is_past =
                reply.state == State::Waiting && reply.prompt.id != *id && !reply.text.trim().is_empty();
            let text = format!("{}\n{}", asked.text, reply.text);
            let has_walls = self.lists_walls(&text);
            // A program that shows its walls and then fails has been given the right answer.
            if has_walls && (is_past || (reply.state == State::Failed && best.is_none())) {
                best = Some(guess);
                break;
            }
            if best.is_none()
                && !needs_walls
                && (is_past || (reply.state == State::Failed && asked.prompt.asks() != Asks::Unknown))
            {
                best = Some(guess);
            }
            if reply.state == State::Failed && self.stage.hangs() > 1 {
                break;
            }
        }
        Ok(best.map(|answer| self.manners.opening.insert(id.clone(), answer)).is_some())
    }

    /// Tries sets of keys until one plainly works, and otherwise keeps the one that works best.
    fn find_keys(&mut self, opening: &Exchange) -> Result<Lesson> {
        let text = self.read(&opening.text).without_rooms();
        let candidates = offers::candidates(&text);
        let is_offered = |keys: &KeySet| offers::offers(&text, keys);
        if !candidates.iter().any(is_offered)
            && let Some(lesson) = self.sort_out(opening.prompt.lone_keys())?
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
            let lesson = self.try_keys(keys)?;
            if lesson.plainly_works() {
                return Ok(lesson);
            }
            if best.as_ref().is_none_or(|best| lesson.merit() > best.merit()) {
                best = Some(lesson);
            }
            if self.stage.hangs() >= MOST_HANGS {
                break;
            }
        }
        Ok(best.expect("there are keys to try"))
    }

    fn try_keys(&mut self, keys: KeySet) -> Result<Lesson> {
        let hangs = self.stage.hangs();
        let mut probes = Vec::new();
        // Played blind, a game can teach the wrong things about its questions, so they are not kept.
        let mut manners = self.manners.clone();
        for walk in 0..WALKS.len() {
            probes.push(self.walk(walk, &keys, &mut manners)?);
            if self.stage.hangs() > hangs + 1 {
                break;
            }
            if walk == 3 {
                let lesson = self.lesson(keys.clone(), probes);
                if lesson.plainly_works() {
                    return Ok(lesson);
                }
                probes = lesson.probes;
            }
        }
        Ok(self.lesson(keys, probes))
    }

    /// The lesson of typing each key twice, if that makes the keys work.
    fn try_keys_twice(&mut self, keys: KeySet) -> Result<Option<Lesson>> {
        self.manners.asks_twice = true;
        let lesson = self.try_keys(keys)?;
        self.manners.asks_twice = false;
        Ok(lesson.plainly_works().then_some(lesson))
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
    fn walk(&mut self, walk: usize, keys: &KeySet, manners: &mut Manners) -> Result<Probe> {
        if self.starts.len() == walk {
            self.starts.push(self.stage.next_start());
        }
        let probe = self.probe(self.starts[walk].clone(), keys, &WALKS[walk], manners)?;
        if probe.opening.state == State::Waiting {
            return Ok(probe);
        }
        self.starts[walk] = self.starts[0].clone();
        self.probe(self.starts[0].clone(), keys, &WALKS[walk], manners)
    }

    fn probe(&self, start: Start, keys: &KeySet, walk: &[Direction], manners: &mut Manners) -> Result<Probe> {
        let (mut table, opening) = Table::sit(self.stage, start, manners)?;
        let mut turns: Vec<(Direction, Exchange)> = Vec::new();
        for &key in walk {
            if turns.last().map_or(&opening, |(_, last)| last).state == State::Waiting {
                let mut turn = table.press(&keys[key as usize], false, manners)?;
                if turns.last().is_some_and(|(_, last)| self.has_started_over(last, &turn)) {
                    turn.state = State::Ended;
                }
                turns.push((key, turn));
            }
        }
        Ok(Probe { run: table.leave()?, opening, turns })
    }

    /// Whether saying yes brought a list of walls that was not asked for.
    fn has_started_over(&self, last: &Exchange, turn: &Exchange) -> bool {
        turn.question.as_ref().is_some_and(|question| !has_word(question, &["walls", "maze", "map"]))
            && self.lists_walls(&turn.text)
            && !self.lists_walls(&last.text)
    }

    fn lesson(&self, keys: KeySet, probes: Vec<Probe>) -> Lesson {
        let notation = Notation::learn(probes.iter().flat_map(Probe::texts), self.rules.size);
        let mut dialect = self.dialect(notation, keys, &probes);
        let zeroth = dialect.notation.zeroth_room();
        let counts_from_zero = |probe: &Probe| {
            let (listing, sight) = dialect.read_opening(&probe.opening.text);
            let first = sight.mouse.or_else(|| dialect.read_turn(&probe.turns.first()?.1.text, &[]).mouse);
            let has_last = |room: Cell| room.column == self.rules.size - 1;
            first.is_none_or(|room| {
                room.row + room.column <= zeroth.row + zeroth.column + i32::from(sight.mouse.is_none())
            }) && !listing.walls.iter().any(|wall| has_last(wall.0) && has_last(wall.1))
        };
        let shows_zeroth =
            |text| Page::read(text, &dialect.notation).rooms().any(|room| room.column == zeroth.column);
        if dialect.roles.is_some()
            && probes.iter().all(counts_from_zero)
            && probes.iter().flat_map(Probe::texts).any(shows_zeroth)
        {
            dialect = self.dialect(dialect.notation.counting_from_zero(), dialect.keys, &probes);
        }
        Lesson { dialect, manners: self.manners.clone(), probes }
    }

    fn dialect(&self, notation: Notation, keys: KeySet, probes: &[Probe]) -> Dialect {
        let openings: Vec<Page> =
            probes.iter().map(|probe| Page::read(&probe.opening.text, &notation)).collect();
        let joiner = Joiner::learn(&openings);
        let dialect = Dialect { notation, joiner, roles: None, map: None, keys, walls: self.rules.walls };
        let sample = |(probe, opening): (&Probe, &Page)| {
            let walls = dialect.listing(opening).walls;
            let mut turns = vec![(None, dialect.rooms_outside_walls(opening, |_| true))];
            for (key, exchange) in probe.turns.iter().filter(|(_, exchange)| exchange.state == State::Waiting)
            {
                turns.push((
                    Some(*key),
                    dialect.rooms_in_turn(&Page::read(&exchange.text, &dialect.notation), &walls),
                ));
            }
            Sample { walls, turns }
        };
        let samples: Vec<Sample> = probes.iter().zip(&openings).map(sample).collect();
        let dialect = Dialect { roles: Roles::learn(&samples), ..dialect };
        let map = (!dialect.has_cat()).then(|| {
            let pages = probes.iter().flat_map(Probe::texts).map(|text| Page::read(text, &dialect.notation));
            let with_mouse = pages.filter_map(|page| {
                let rooms = dialect.rooms_outside_walls(&page, |_| true);
                Some((dialect.roles.as_ref()?.mouse(&rooms)?.room, page))
            });
            Map::learn(with_mouse, self.rules.size)
        });
        Dialect { map: map.flatten(), ..dialect }
    }
}
