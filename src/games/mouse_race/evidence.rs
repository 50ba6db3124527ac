//! What each move was, judged from the state that the program itself showed before it.

use super::MouseRace;
use super::frame::{Frame, Phase, Purpose, Record};
use super::keys::KeyHabits;
use super::player::Player;
use super::score::ScoreReader;
use crate::engine::readers::numbers::shape;
use crate::finding::{Loss, Witness};
use crate::program::{Start, Turn};
use crate::reference::grid::{Cell, Direction, Terrain, routes};
use crate::reference::mouse_race::{Event, Maze, Race, State};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Step,
    Bump,
    /// The mouse reached the cheese, whatever the program made of that.
    Win,
    /// The game ended with the cat within reach.
    Caught,
    /// A wall did not stop the mouse.
    ThroughWall,
    /// The game ended or the program failed, away from the cheese.
    Stopped,
    Undo,
    /// A key with no steady direction, or one that did not go its usual way. Only `moves` judges it.
    Erratic,
    /// Nothing can be said: the mouse was not seen, or the drawing and the reference differ there.
    Unclear,
}

#[derive(Clone, Copy)]
pub struct Move<'a> {
    pub record: &'a Record,
    /// Of `after` among the record's frames.
    pub index: usize,
    pub before: &'a Frame,
    pub after: &'a Frame,
    /// The key's steady direction.
    pub direction: Option<Direction>,
    pub kind: Kind,
}

impl<'a> Move<'a> {
    pub fn key(&self) -> &'a str {
        &self.after.key
    }

    pub fn words(&self) -> &'a str {
        &self.after.view.words
    }

    pub fn turn(&self) -> &'a Turn {
        &self.record.run.turns[self.after.turn]
    }

    pub fn shapes(&self) -> BTreeSet<String> {
        self.words().lines().map(|line| shape(line, self.key())).filter(|shape| !shape.is_empty()).collect()
    }
}

/// A game that may show a loss with fewer keys.
#[derive(PartialEq)]
pub struct Shortcut {
    pub start: Start,
    pub keys: Vec<String>,
}

pub struct Evidence<'a> {
    pub game: &'a MouseRace,
    pub player: &'a Player<'a>,
    /// The maze as drawn.
    pub maze: &'a Maze,
    /// The games that count. Those whose cat started badly are left out, unless all did.
    pub records: Vec<&'a Record>,
    /// Every move from a state that the rules allow.
    pub moves: Vec<Move<'a>>,
    pub habits: KeyHabits,
    pub scores: ScoreReader<'a>,
    /// The program goes the same way whatever is typed.
    pub is_reciting: bool,
    /// Keys that go more than one way, as after a missing `break`. Their turns count against `moves` alone.
    pub wayward_keys: BTreeSet<&'a str>,
    shortest_keys: BTreeMap<Cell, Vec<&'a str>>,
    shortcuts: RefCell<Vec<Shortcut>>,
}

/// Whether the cat could have met the mouse between these frames, whichever moved first.
pub fn cat_is_near(before: &Frame, after: &Frame) -> bool {
    let reaches = |cat: Cell| {
        [before.mouse, after.mouse].iter().any(|&mouse| cat == mouse || cat.direction_to(mouse).is_some())
    };
    before.cat.is_some_and(reaches) || after.cat == Some(after.mouse)
}

pub fn ends_near_the_cat(frames: &[Frame]) -> bool {
    matches!(frames, [.., before, after] if cat_is_near(before, after))
}

impl<'a> Evidence<'a> {
    pub fn new(player: &'a Player<'a>) -> Self {
        let (game, maze) = (player.game, &player.dialect.maze);
        let mut records: Vec<&Record> =
            player.records.iter().filter(|record| player.starts_fairly(&record.frames[0])).collect();
        if records.is_empty() {
            records = player.records.iter().collect();
        }
        let mut moves: Vec<Move> = records.iter().flat_map(|record| lawful_moves(record, maze)).collect();
        let is_reciting = is_reciting(&records);
        let mut habits = KeyHabits::default();
        let is_plain = |made: &&Move| {
            made.before.is_sure
                && made.after.is_sure
                && (made.after.phase == Phase::Playing || made.after.mouse == maze.cheese)
        };
        for made in
            moves.iter().filter(is_plain).filter(|made| !is_reciting && !game.race.rules.is_undo(made.key()))
        {
            habits.record(made.key(), maze, made.before.mouse, made.after.mouse);
        }
        for made in &mut moves {
            made.direction = habits.steady(made.key());
            made.kind = kind_of(made, &game.race, maze, player.dialect.cat.is_some());
        }
        let shortest_keys = shortest_keys(&moves, maze);
        let wayward_keys = wayward_keys(&moves);
        for made in moves.iter_mut().filter(|made| wayward_keys.contains(made.key())) {
            if matches!(made.kind, Kind::Step | Kind::Bump | Kind::ThroughWall) {
                made.kind = Kind::Unclear;
            }
        }
        let of_kind = |kind: Kind| moves.iter().filter(move |made| made.kind == kind);
        let paid_for = of_kind(Kind::Step).chain(of_kind(Kind::Bump)).map(|made| (made.before, made.after));
        let scores = ScoreReader::learn(&game.lines.score, paid_for, game.race.rules.move_cost);
        Self {
            game,
            player,
            maze,
            records,
            moves,
            habits,
            scores,
            is_reciting,
            wayward_keys,
            shortest_keys,
            shortcuts: RefCell::default(),
        }
    }

    pub fn all(&self, kind: Kind) -> impl Iterator<Item = &Move<'a>> + Clone {
        self.moves.iter().filter(move |made| made.kind == kind)
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.all(kind).next().is_some()
    }

    /// The first game that counts.
    pub fn first(&self) -> &'a Record {
        self.records[0]
    }

    pub fn into_shortcuts(self) -> Vec<Shortcut> {
        self.shortcuts.into_inner()
    }

    /// The loss for one mistake, told by the move that shows it with the fewest keys.
    pub fn loss<'m>(
        &self,
        wrong: impl IntoIterator<Item = &'m Move<'a>>,
        tell: impl FnOnce(&Move<'a>) -> Loss,
    ) -> Option<Loss>
    where
        'a: 'm,
    {
        let wrong: Vec<&Move> = wrong.into_iter().collect();
        let told =
            wrong.iter().min_by_key(|made| (made.record.purpose == Purpose::Hidden, made.after.turn))?;
        let by_shortest_way =
            wrong.iter().filter_map(|made| Some((self.shortest_keys.get(&made.before.mouse)?, made)));
        if let Some((route, made)) = by_shortest_way.min_by_key(|(route, _)| route.len())
            && route.len() + 1 < told.index
            && !made.turn().failure().is_some_and(|_| self.player.is_weary())
        {
            let keys = route.iter().copied().chain([made.key()]).map(str::to_owned).collect();
            let shortcut = Shortcut { start: made.record.run.start.clone(), keys };
            let mut shortcuts = self.shortcuts.borrow_mut();
            if !shortcuts.contains(&shortcut) {
                shortcuts.push(shortcut);
            }
        }
        let loss = tell(told);
        Some(if loss.witness.is_some() { loss } else { self.shown(loss, told.record, told.index) })
    }

    /// Adds the game up to one frame, beside the reference playing on the maze as drawn, with the keys as they work.
    pub fn shown(&self, loss: Loss, record: &Record, index: usize) -> Loss {
        let race = Race { maze: self.maze.clone(), ..self.game.race.clone() };
        self.shown_beside(&race, |key| self.habits.steady(key), loss, record, index)
    }

    /// Adds the game up to one frame, beside what `race` prints from the state that the program showed each turn.
    pub fn shown_beside(
        &self,
        race: &Race,
        steady: impl Fn(&str) -> Option<Direction>,
        loss: Loss,
        record: &Record,
        index: usize,
    ) -> Loss {
        let opening = &record.frames[0];
        let mut state =
            State { mouse: race.maze.start, cat: opening.cat.filter(|_| race.rules.cat), score: 0 };
        let mut expected = BTreeMap::from([(opening.turn, race.opening_text(state, &[]))]);
        let mut history = Vec::new();
        for pair in record.frames[..=index].windows(2) {
            let (before, after) = (&pair[0], &pair[1]);
            let shown = State {
                mouse: before.mouse,
                cat: state.cat.and(before.cat),
                score: self.scores.read(before).unwrap_or(state.score),
            };
            let as_the_program = |cat: Cell| {
                after
                    .cat
                    .filter(|&to| cat.direction_to(to).is_some_and(|way| race.maze.allows(cat, way)))
                    .unwrap_or(cat)
            };
            let event;
            (state, event) = match steady(&after.key).or(race.rules.keys.direction(&after.key)) {
                Some(direction) => {
                    history.push(shown);
                    race.advance(shown, direction, as_the_program)
                }
                None if race.rules.is_undo(&after.key) => {
                    history.pop().map_or((shown, Event::NothingToUndo), |earlier| (earlier, Event::Quiet))
                }
                None => (shown, Event::Quiet),
            };
            let list = if matches!(event, Event::Won | Event::Caught) {
                race.top_ten_text(&[state.score])
            } else {
                String::new()
            };
            expected.insert(after.turn, race.text(state, event) + &list);
        }
        let witness = Witness::of(&record.run, record.frames[index].turn, |turn| {
            expected.get(&turn).cloned().unwrap_or_default()
        });
        Loss { hidden: record.purpose == Purpose::Hidden, ..loss.shown_by(witness) }
    }
}

/// A game's moves, up to the one after which the cat is in a wall. The player stops at any other forbidden state.
fn lawful_moves<'a>(record: &'a Record, maze: &Maze) -> impl Iterator<Item = Move<'a>> {
    let is_in_wall = |frame: &Frame| frame.cat.is_some_and(|cat| !maze.is_open(cat));
    let pairs = (1..).zip(record.frames.windows(2));
    let lawful = pairs.take_while(move |(_, pair)| !is_in_wall(&pair[0]) || is_in_wall(&record.frames[0]));
    lawful.map(move |(index, pair)| Move {
        record,
        index,
        before: &pair[0],
        after: &pair[1],
        direction: None,
        kind: Kind::Unclear,
    })
}

/// The fewest keys to each cell, by steps that were seen to work.
fn shortest_keys<'a>(moves: &[Move<'a>], maze: &Maze) -> BTreeMap<Cell, Vec<&'a str>> {
    let steps = moves.iter().filter(|made| made.kind == Kind::Step);
    let steps: BTreeMap<_, _> =
        steps.map(|step| ((step.before.mouse, step.key()), step.after.mouse)).collect();
    let keys = Vec::from_iter(steps.keys().map(|&(_, key)| key).collect::<BTreeSet<_>>());
    routes(maze.start, &keys, |cell, key| steps.get(&(cell, key)).copied())
}

/// The keys that sometimes go another way than their own, provided that some key is left to judge by.
fn wayward_keys<'a>(moves: &[Move<'a>]) -> BTreeSet<&'a str> {
    let goes_elsewhere = |made: &&Move| {
        made.kind == Kind::Erratic && made.after.is_sure && made.after.mouse != made.before.mouse
    };
    let wayward: BTreeSet<&str> = moves.iter().filter(goes_elsewhere).map(Move::key).collect();
    let has_other = moves.iter().any(|made| made.kind == Kind::Step && !wayward.contains(made.key()));
    if has_other { wayward } else { BTreeSet::new() }
}

fn kind_of(made: &Move, race: &Race, maze: &Maze, has_cat: bool) -> Kind {
    let (before, after) = (made.before, made.after);
    if race.rules.is_undo(made.key()) {
        return Kind::Undo;
    }
    if !before.is_sure {
        return Kind::Unclear;
    }
    let Some(direction) = made.direction else { return Kind::Erratic };
    let target = before.mouse.step(direction);
    let is_cheese =
        |cell: Cell| cell == maze.cheese || cell == race.maze.cheese && after.phase == Phase::Over;
    if after.phase == Phase::Over && cat_is_near(before, after) {
        return if is_cheese(target) { Kind::Unclear } else { Kind::Caught };
    }
    if after.mouse == target && is_cheese(target) {
        return if after.cat == Some(target) && after.phase == Phase::Playing {
            Kind::Unclear
        } else {
            Kind::Win
        };
    }
    let is_disputed = maze.is_open(target) != race.maze.is_open(target);
    match (maze.is_open(target), after.mouse) {
        // A cat whose place was not shown may have been within reach.
        _ if after.phase == Phase::Over && has_cat && before.cat.is_none() => Kind::Unclear,
        _ if after.phase != Phase::Playing => Kind::Stopped,
        _ if !after.is_sure => Kind::Unclear,
        (true, to) if to == target => Kind::Step,
        (false, to) if to == before.mouse => Kind::Bump,
        (_, to) if is_disputed && (to == target || to == before.mouse) || before.cat == Some(target) => {
            Kind::Unclear
        }
        (true, _) => Kind::Erratic,
        (false, _) => Kind::ThroughWall,
    }
}

/// Whether the mouse took the same walk under each key, and not just one way from the first turn on,
/// as it does when all keys are wired to one direction.
fn is_reciting(records: &[&Record]) -> bool {
    let one_key = records.iter().filter(|record| record.purpose == Purpose::OneKey);
    let walks: Vec<Vec<Cell>> = one_key
        .map(|record| record.frames.iter().filter(|frame| frame.is_sure).map(|frame| frame.mouse).collect())
        .collect();
    let [first, others @ ..] = walks.as_slice() else { return false };
    let steps: Vec<Option<Direction>> = first.windows(2).map(|pair| pair[0].direction_to(pair[1])).collect();
    others.len() == 3
        && others.iter().all(|other| other == first)
        && steps.iter().flatten().any(|&way| Some(way) != steps[0])
}
