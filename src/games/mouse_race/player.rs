//! Types keys, and follows the mouse and the cat from turn to turn.

use super::dialect::Dialect;
use super::edition::Edition;
use super::observation::{Observation, Purpose, Record, View};
use crate::common::error::Result;
use crate::engine::coverage::{BEYOND_DOUBT, Coverage};
use crate::engine::dialogue::{Dialogue, Expectation};
use crate::engine::keys::{CERTAIN_REFUSAL, Effect, FAILURE, KeyMap, Presses};
use crate::engine::readers::screen::Drawing;
use crate::model::program::{Phase, Play, Start, Turn};
use crate::reference::grid::{Cell, Direction, Passage, Terrain};
use crate::reference::mouse_race::Maze;
use std::collections::BTreeMap;

/// A cat that starts badly every other time does so this often in a row once in a million.
const TRIES_FOR_A_FAIR_START: usize = 20;

pub struct Player<'a> {
    pub edition: &'a Edition,
    pub dialogue: &'a Dialogue<'a>,
    pub dialect: Dialect<'a>,
    /// The keys of the rules, and any others that were tried for a way that none of those goes.
    pub meant: Vec<(&'a str, Direction)>,
    pub keys: KeyMap<&'a str>,
    pub coverage: Coverage,
    pub records: Vec<Record>,
    presses: BTreeMap<&'a str, Presses>,
    never_starts_fairly: bool,
}

pub struct LiveGame<'a> {
    pub play: Play<'a>,
    pub observations: Vec<Observation>,
    pub purpose: Purpose,
    /// Something happened that the rules forbid or the grader cannot follow, so that nothing later would count.
    is_spoiled: bool,
}

impl LiveGame<'_> {
    pub fn now(&self) -> &Observation {
        self.observations.last().expect("a game has an opening")
    }

    pub fn goes_on(&self) -> bool {
        self.now().phase == Phase::Waiting && !self.is_spoiled
    }
}

impl<'a> Player<'a> {
    pub fn new(edition: &'a Edition, dialogue: &'a Dialogue<'a>) -> Result<Self> {
        let meant = Vec::from(Direction::ALL.map(|way| (edition.race.rules.keys.of(way), way)));
        Ok(Self {
            edition,
            dialogue,
            dialect: Dialect::learn(edition, dialogue)?,
            keys: KeyMap::of(meant.clone(), &BTreeMap::new()),
            meant,
            coverage: Coverage::default(),
            records: Vec::new(),
            presses: BTreeMap::new(),
            never_starts_fairly: false,
        })
    }

    /// Starts a game under a new seed, passing over those whose cat starts badly.
    pub fn begin(&mut self, purpose: Purpose) -> Result<LiveGame<'a>> {
        for _ in 0..TRIES_FOR_A_FAIR_START {
            let game = self.begin_from(self.dialogue.next_start(), purpose)?;
            if self.starts_fairly(game.now()) || self.never_starts_fairly || !game.goes_on() {
                return Ok(game);
            }
            self.end(LiveGame { purpose: Purpose::Any, ..game })?;
        }
        self.never_starts_fairly = true;
        self.begin(purpose)
    }

    pub fn begin_from(&self, start: Start, purpose: Purpose) -> Result<LiveGame<'a>> {
        let (play, turn) = self.dialogue.open_under_any_seed(start, &self.dialect)?;
        let opening = Observation {
            is_sure: true,
            ..self.observe(&play, &turn, "", self.dialect.walkable.start, None)
        };
        Ok(LiveGame { play, observations: vec![opening], purpose, is_spoiled: false })
    }

    /// Whether the program has no cat, or this opening shows it where it may start.
    pub fn starts_fairly(&self, opening: &Observation) -> bool {
        let maze = &self.dialect.walkable;
        let is_free = |cell: Cell| maze.is_open(cell) && cell != maze.start && cell != maze.cheese;
        self.dialect.cat.is_none() || opening.phase == Phase::Waiting && opening.cat.is_some_and(is_free)
    }

    /// Keeps the game's record, and learns from it.
    pub fn end(&mut self, game: LiveGame) -> Result<&Record> {
        let LiveGame { play, observations, purpose, .. } = game;
        let moves = || observations.iter().zip(&observations[1..]).filter(|(before, _)| before.is_sure);
        moves().for_each(|(before, after)| self.note_press(before, after));
        self.keys = KeyMap::of(self.meant.clone(), &self.presses);
        moves().for_each(|(before, after)| self.note_coverage(before, after));
        let index = self.records.len();
        self.records.push(Record { index, run: play.finish()?, observations, purpose });
        Ok(&self.records[index])
    }

    fn note_press(&mut self, before: &Observation, after: &Observation) {
        let Some(&(key, meant)) = self.meant.iter().find(|(key, _)| *key == after.key) else { return };
        let (maze, way) = (&self.dialect.walkable, self.keys.assumed(key).unwrap_or(meant));
        let (presses, is_open) = (self.presses.entry(key).or_default(), maze.allows(before.mouse, way));
        let is_plain = after.is_sure && (after.phase == Phase::Waiting || after.mouse == maze.cheese);
        if is_plain && after.mouse != before.mouse {
            presses.moved(before.mouse, after.mouse, way, is_open);
        } else if is_open && !before.has_cat_near(after) {
            match after.phase {
                _ if is_plain => presses.refused(way, CERTAIN_REFUSAL),
                Phase::Ended => presses.refused(way, FAILURE),
                Phase::Failed => presses.failed(way, FAILURE),
                Phase::Waiting => {}
            }
        }
    }

    fn note_coverage(&mut self, before: &Observation, after: &Observation) {
        let Effect::Moves(way) = self.keys.effect(&after.key) else { return };
        let maze = &self.dialect.walkable;
        let goes_on =
            after.phase == Phase::Waiting || (after.phase == Phase::Ended && after.mouse == maze.cheese);
        let is_right = goes_on && after.is_sure && after.mouse == maze.destination(before.mouse, way);
        let is_excused =
            after.phase != Phase::Failed && (before.has_cat_near(after) || (goes_on && !after.is_sure));
        let suspicion = if is_right || is_excused { 0 } else { BEYOND_DOUBT };
        self.coverage.add(maze.passage(before.mouse, way), (before.mouse, way), is_right, suspicion);
    }

    pub fn forget_last_key(&mut self) {
        self.meant.pop();
        self.keys = KeyMap::of(self.meant.clone(), &self.presses);
    }

    /// Types the keys for as long as the game goes on, and ends it.
    pub fn play_out(&mut self, mut game: LiveGame, keys: &[impl AsRef<str>]) -> Result<&Record> {
        keys.iter().try_for_each(|key| self.press(&mut game, key.as_ref()))?;
        self.end(game)
    }

    /// A key that goes this way, if need be another than the rules name.
    pub fn key_for(&self, way: Direction) -> &'a str {
        self.keys.key_for(way).unwrap_or(self.edition.race.rules.keys.of(way))
    }

    /// A key that bumps into a wall of this cell.
    pub fn key_to_bump(&self, cell: Cell) -> Option<&'a str> {
        let is_harmless = |&way: &Direction| {
            self.dialect.walkable.passage(cell, way) == Passage::Wall
                && !self.coverage.is_fatal(Passage::Wall, (cell, way))
        };
        Direction::ALL.into_iter().filter(is_harmless).find_map(|way| self.keys.key_for(way))
    }

    /// Types one key, unless the game has stopped.
    pub fn press(&self, game: &mut LiveGame, key: &str) -> Result<()> {
        if !game.goes_on() {
            return Ok(());
        }
        let (maze, from, was_sure) = (&self.dialect.walkable, game.now().mouse, game.now().is_sure);
        let (way, is_undo) = (self.keys.assumed(key), self.edition.race.rules.is_undo(key));
        let reckoned = way.map_or(from, |way| maze.destination(from, way));
        let may_end = reckoned == maze.cheese || self.dialect.may_meet_cat(game.now());
        let expectation = match is_undo {
            true => Expectation { may_end: false, may_be_at_start: true },
            false => Expectation::of_step(from, reckoned, maze.start, may_end),
        };
        let Some(turn) = self.dialogue.press(&mut game.play, key, expectation, &self.dialect)? else {
            game.is_spoiled = true;
            return Ok(());
        };
        let mut seen = self.observe(&game.play, &turn, key, reckoned, Some(game.now()));
        let lacks_mouse = |drawing: &Drawing| drawing.find(self.dialect.mouse).is_empty();
        let has_vanished = !seen.is_sure && seen.view.drawing.as_ref().is_some_and(lacks_mouse);

        // Where the mouse goes unseen, the end of the game on the cheese shows that the reckoning was right.
        let has_won = reckoned == maze.cheese && (was_sure || seen.phase == Phase::Ended);
        seen.is_sure |= has_won || seen.cat == Some(reckoned);
        if seen.is_sure && seen.mouse == reckoned {
            let unseen = game.observations.iter_mut().rev().take_while(|earlier| !earlier.is_sure);
            unseen.for_each(|earlier| earlier.is_sure = true);
        }
        if seen.phase == Phase::Waiting && !is_undo && seen.is_sure && seen.mouse == maze.cheese {
            seen.late_score = self.late_score(&mut game.play)?;
        }
        let is_in_the_open = maze.is_open(seen.mouse) || self.edition.race.maze.is_open(seen.mouse);
        game.is_spoiled = !is_in_the_open || seen.mouse == maze.cheese || seen.cat == Some(seen.mouse);
        game.observations.push(seen);
        match way {
            Some(into_wall) if has_vanished && reckoned == from && was_sure => self.back_out(game, into_wall),
            _ => Ok(()),
        }
    }

    /// A loop that sets a flag on the cheese, and does not break, ends one move late.
    fn late_score(&self, play: &mut Play) -> Result<Option<i64>> {
        let key = self.key_to_bump(self.dialect.walkable.cheese).unwrap_or(self.key_for(Direction::Up));
        let turn = self.dialogue.press(
            play,
            key,
            Expectation { may_end: true, may_be_at_start: false },
            &self.dialect,
        )?;
        Ok(turn
            .and_then(|turn| self.edition.lines.final_score.score_in(&self.dialect.read(&turn.text).words)))
    }

    /// The mouse vanished at a wall. If one step back brings it into view where it was, it was inside.
    fn back_out(&self, game: &mut LiveGame, into_wall: Direction) -> Result<()> {
        let (vanished, outside) = (game.observations.len() - 1, game.now().mouse);
        self.press(game, self.key_for(into_wall.opposite()))?;
        if game.now().view.find(self.dialect.mouse, None) == Some(outside) {
            game.observations.truncate(vanished + 1);
            game.observations[vanished].mouse = outside.step(into_wall);
            game.observations[vanished].is_sure = true;
            game.is_spoiled = true;
        }
        Ok(())
    }

    fn observe(
        &self,
        play: &Play,
        turn: &Turn,
        key: &str,
        reckoned: Cell,
        before: Option<&Observation>,
    ) -> Observation {
        let (view, phase) = (self.dialect.read(&turn.text), turn.phase());
        let (&Maze { start, cheese, .. }, is_over) = (&self.dialect.walkable, phase != Phase::Waiting);
        let seen = view.find(self.dialect.mouse, before.map(|before| &before.view));
        // The last drawing of a game need not show the mouse on the cheese, and may be an earlier one again.
        let is_stale =
            |mouse| mouse != reckoned && before.is_some_and(|before| [before.mouse, start].contains(&mouse));
        let is_recap = is_over && seen.is_some_and(is_stale);
        let seen = seen.filter(|_| !(is_recap || (is_over && reckoned == cheese)));
        let mouse = seen.unwrap_or(reckoned);
        let (cat, lines) =
            (self.find_cat(&view, mouse, before).filter(|_| !is_recap), play.run().lines.len());
        Observation {
            key: key.to_owned(),
            lines,
            view,
            phase,
            mouse,
            is_sure: seen.is_some(),
            cat,
            late_score: None,
        }
    }

    /// Where the cat is drawn, or the one place within its reach where something else would cover it.
    fn find_cat(&self, view: &View, mouse: Cell, before: Option<&Observation>) -> Option<Cell> {
        let glyph = self.dialect.cat?;
        if !view.drawing.as_ref()?.find(glyph).is_empty() {
            return view.find(glyph, before.map(|before| &before.view));
        }
        let was = before?.cat?;
        [self.dialect.walkable.cheese, mouse]
            .into_iter()
            .find(|&cover| cover == was || was.direction_to(cover).is_some())
    }
}
