//! Types keys, gets past questions, and follows the mouse and the cat from turn to turn.

use super::MouseRace;
use super::dialect::Dialect;
use super::frame::{Frame, Phase, Purpose, Record, View};
use super::keys::KeyHabits;
use super::questions::{Questions, Waiting, Wants};
use crate::dice::game_seed;
use crate::engine::readers::screen::Drawing;
use crate::error::Result;
use crate::games::Scenario;
use crate::games::board::dismiss;
use crate::program::{End, FailureKind, Play, Program, Run, Start, Turn};
use crate::reference::grid::{Cell, Direction, Terrain};

const MOST_QUESTIONS_IN_A_ROW: usize = 5;

/// Each hang takes seconds to prove, and a few show all that more would.
const MOST_SLOW_FAILURES: usize = 4;

/// A cat that starts badly every other time does so this often in a row once in a million.
const TRIES_FOR_A_FAIR_START: usize = 20;

pub struct Player<'a> {
    pub game: &'a MouseRace,
    pub program: &'a dyn Program,
    pub dialect: Dialect,
    pub habits: KeyHabits,
    pub records: Vec<Record>,
    pub seed: u64,
    games_started: u64,
    slow_failures: usize,
    never_starts_fairly: bool,
    questions: Questions,
}

/// A game in progress.
pub struct Round<'a> {
    play: Play<'a>,
    pub frames: Vec<Frame>,
    purpose: Purpose,
    /// Something happened that the rules forbid, so that nothing later would count.
    is_spoiled: bool,
}

impl Round<'_> {
    pub fn now(&self) -> &Frame {
        self.frames.last().expect("a round has an opening")
    }

    pub fn goes_on(&self) -> bool {
        self.now().phase == Phase::Playing && !self.is_spoiled
    }

    /// The mouse has turned up where it was reckoned to be, so the unseen steps before were as reckoned too.
    fn confirm_reckoning(&mut self) {
        for frame in self.frames.iter_mut().rev().take_while(|frame| !frame.is_sure) {
            frame.is_sure = true;
        }
    }
}

pub fn is_slow(turn: &Turn) -> bool {
    turn.failure().is_some_and(|failure| failure.kind != FailureKind::Crash)
}

impl<'a> Player<'a> {
    pub fn new(game: &'a MouseRace, program: &'a dyn Program, seed: u64) -> Result<Self> {
        Ok(Self {
            game,
            program,
            dialect: Dialect::learn(&game.race, program, seed)?,
            habits: KeyHabits::default(),
            records: Vec::new(),
            seed,
            games_started: 0,
            slow_failures: 0,
            never_starts_fairly: false,
            questions: Questions::default(),
        })
    }

    /// Whether the program gets as far as asking for a move.
    pub fn can_play(&mut self) -> Result<bool> {
        let round = self.begin(Purpose::Any)?;
        let can_play = round.goes_on();
        self.end(round)?;
        Ok(can_play)
    }

    pub fn is_weary(&self) -> bool {
        self.slow_failures >= MOST_SLOW_FAILURES
    }

    pub fn next_start(&mut self) -> Start {
        self.games_started += 1;
        Start { force_seed: true, ..Start::seeded(game_seed(self.seed, self.games_started - 1)) }
    }

    /// Starts a game under a new seed, passing over those whose cat starts badly.
    pub fn begin(&mut self, purpose: Purpose) -> Result<Round<'a>> {
        for _ in 0..TRIES_FOR_A_FAIR_START {
            let start = self.next_start();
            let round = self.begin_from(start, purpose)?;
            if self.starts_fairly(round.now()) || self.never_starts_fairly || self.is_weary() {
                return Ok(round);
            }
            self.end(Round { purpose: Purpose::Any, ..round })?;
        }
        self.never_starts_fairly = true;
        self.begin(purpose)
    }

    pub fn begin_from(&mut self, start: Start, purpose: Purpose) -> Result<Round<'a>> {
        let mut play = Play::start(self.program, start)?;
        let mouse = self.dialect.maze.start;
        let mut opening = self.read_turn(&mut play, "", mouse, None)?;
        opening.is_sure = true;
        Ok(Round { play, frames: vec![opening], purpose, is_spoiled: false })
    }

    /// Whether the program has no cat, or this opening shows it where it may start.
    pub fn starts_fairly(&self, opening: &Frame) -> bool {
        let maze = &self.dialect.maze;
        let is_free = |cell: Cell| maze.is_open(cell) && cell != maze.start && cell != maze.cheese;
        self.dialect.cat.is_none() || opening.phase == Phase::Playing && opening.cat.is_some_and(is_free)
    }

    pub fn end(&mut self, round: Round) -> Result<()> {
        self.slow_failures += usize::from(is_slow(round.play.run().last()));
        self.records.push(Record { run: round.play.finish()?, frames: round.frames, purpose: round.purpose });
        Ok(())
    }

    pub fn play_scenario(&mut self, scenario: &Scenario) -> Result<()> {
        let rules = &self.game.race.rules;
        let keys =
            scenario.input.iter().filter(|key| rules.keys.direction(key).is_some() || rules.is_undo(key));
        if !self.is_weary() {
            let round = self.begin(if scenario.hidden { Purpose::Hidden } else { Purpose::Any })?;
            self.play_out(round, keys)?;
        }
        Ok(())
    }

    pub fn play_keys(&mut self, start: Start, keys: &[String]) -> Result<()> {
        let round = self.begin_from(start, Purpose::Any)?;
        self.play_out(round, keys)
    }

    /// Types the keys for as long as the game goes on, and ends it.
    pub fn play_out(
        &mut self,
        mut round: Round,
        keys: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<()> {
        for key in keys {
            self.press(&mut round, key.as_ref())?;
        }
        self.end(round)
    }

    /// The way that a key has been seen to go, or else the way that it should.
    pub fn direction_of(&self, key: &str) -> Option<Direction> {
        self.habits.steady(key).or_else(|| self.game.race.rules.keys.direction(key))
    }

    /// A key that goes this way, if need be another than the rules name.
    pub fn key_for(&self, direction: Direction) -> String {
        let named = self.game.race.rules.keys.of(direction);
        let mut tried = self.records.iter().flat_map(|record| &record.frames).map(|frame| frame.key.as_str());
        let goes_there = |key: &&str| self.habits.steady(key) == Some(direction);
        Some(named).filter(goes_there).or_else(|| tried.find(goes_there)).unwrap_or(named).to_owned()
    }

    /// Types one key, unless the game has stopped.
    pub fn press(&mut self, round: &mut Round, key: &str) -> Result<()> {
        if !round.goes_on() {
            return Ok(());
        }
        let before = round.now().clone();
        let direction = self.direction_of(key);
        let open_way = direction.filter(|&direction| self.dialect.maze.allows(before.mouse, direction));
        let reckoned = open_way.map_or(before.mouse, |direction| before.mouse.step(direction));
        round.play.send(key)?;
        let mut frame = self.read_turn(&mut round.play, key, reckoned, Some(&before))?;
        let lacks_mouse = |drawing: &Drawing| drawing.find(self.dialect.mouse).is_empty();
        let has_vanished = !frame.is_sure && frame.view.drawing.as_ref().is_some_and(lacks_mouse);

        let maze = &self.dialect.maze;
        // Where the mouse goes unseen, the end of the game on the cheese shows that the reckoning was right.
        let has_won = reckoned == maze.cheese && (before.is_sure || frame.phase == Phase::Over);
        frame.is_sure |= has_won || frame.cat == Some(reckoned);
        if frame.is_sure && frame.mouse == reckoned {
            round.confirm_reckoning();
        }
        let is_plain_move = frame.phase == Phase::Playing && !self.game.race.rules.is_undo(key);
        if before.is_sure && frame.is_sure && is_plain_move {
            self.habits.record(key, maze, before.mouse, frame.mouse);
        }
        if is_plain_move && frame.is_sure && frame.mouse == maze.cheese {
            frame.late_score = self.late_score(&mut round.play)?;
        }
        round.is_spoiled = !self.may_go_on_from(&frame);
        round.frames.push(frame);
        match direction {
            Some(into_wall) if has_vanished && open_way.is_none() && before.is_sure => {
                self.back_out(round, into_wall)
            }
            _ => Ok(()),
        }
    }

    /// A loop that sets a flag on the cheese, and does not break, ends one move late.
    fn late_score(&self, play: &mut Play) -> Result<Option<i64>> {
        let maze = &self.dialect.maze;
        let wall = Direction::ALL.into_iter().find(|&direction| !maze.allows(maze.cheese, direction));
        let mut text = play.send(&self.key_for(wall.unwrap_or(Direction::Up)))?.text.clone();
        if self.game.lines.game_over.occurs_in(&text) {
            text += &dismiss(play, |text| self.starts_over(text))?;
        }
        Ok(self.game.lines.final_score.score_in(&View::read(&text, &self.dialect, false).words))
    }

    /// Whether the rules have a next turn after this state.
    fn may_go_on_from(&self, frame: &Frame) -> bool {
        let is_open = self.dialect.maze.is_open(frame.mouse) || self.game.race.maze.is_open(frame.mouse);
        is_open && frame.mouse != self.dialect.maze.cheese && frame.cat != Some(frame.mouse)
    }

    /// The mouse vanished at a wall. If one step back brings it into view where it was, it was inside.
    fn back_out(&mut self, round: &mut Round, into_wall: Direction) -> Result<()> {
        let (vanished, outside) = (round.frames.len() - 1, round.now().mouse);
        self.press(round, &self.key_for(into_wall.opposite()))?;
        if round.now().view.find(self.dialect.mouse, None) == Some(outside) {
            round.frames.truncate(vanished + 1);
            round.frames[vanished].mouse = outside.step(into_wall);
            round.frames[vanished].is_sure = true;
            round.is_spoiled = true;
        }
        Ok(())
    }

    /// Reads the last turn, and those up to the next request for a move or the end.
    fn read_turn(
        &mut self,
        play: &mut Play,
        key: &str,
        reckoned: Cell,
        before: Option<&Frame>,
    ) -> Result<Frame> {
        let (view, turn, phase) = self.get_past_questions(play, reckoned, before)?;
        // The last drawing of a game need not show the mouse on the cheese.
        let has_won = phase != Phase::Playing && reckoned == self.dialect.maze.cheese;
        let seen = view.find(self.dialect.mouse, before.map(|frame| &frame.view)).filter(|_| !has_won);
        let mouse = seen.unwrap_or(reckoned);
        let cat = self.find_cat(&view, mouse, before);
        Ok(Frame {
            key: key.to_owned(),
            turn,
            view,
            phase,
            mouse,
            is_sure: seen.is_some(),
            cat,
            late_score: None,
        })
    }

    /// All that is printed on the way, the turn of the run that shows it best, and how the game then stands.
    fn get_past_questions(
        &mut self,
        play: &mut Play,
        reckoned: Cell,
        before: Option<&Frame>,
    ) -> Result<(View, usize, Phase)> {
        let is_opening = before.is_none();
        let mut text = play.run().last().text.clone();
        let mut view = View::read(&text, &self.dialect, is_opening);
        let (mut turn, mut phase) = (play.run().lines.len(), phase_of(play.run().last()));
        for _ in 0..MOST_QUESTIONS_IN_A_ROW {
            if phase != Phase::Playing {
                break;
            }
            let mouse = view.find(self.dialect.mouse, before.map(|frame| &frame.view)).unwrap_or(reckoned);
            match self.wanted(play.run(), &view, mouse, is_opening)? {
                Wants::Move => break,
                Wants::Answer(answer) => {
                    let reply = play.send(answer)?;
                    if reply.end.is_none() && reply.text.trim().is_empty() {
                        // The question is still the last line, but has had its answer.
                        break;
                    }
                    text = format!("{text}\n{}", reply.text);
                    phase = phase_of(reply);
                    if view.drawing.is_none() || phase != Phase::Playing {
                        turn = play.run().lines.len();
                    }
                }
                Wants::Farewell => {
                    text += &dismiss(play, |text| self.starts_over(text))?;
                    phase = Phase::Over;
                }
            }
            view = View::read(&text, &self.dialect, is_opening);
        }
        Ok((view, turn, phase))
    }

    fn wanted(&mut self, run: &Run, view: &View, mouse: Cell, is_opening: bool) -> Result<Wants> {
        let (game, program, dialect) = (self.game, self.program, &self.dialect);
        if mouse == dialect.maze.cheese && !is_opening {
            return Ok(if self.questions.asks_for_a_move(game, view) {
                Wants::Move
            } else {
                Wants::Farewell
            });
        }
        self.questions.wanted(&Waiting { game, program, dialect, run, view, mouse, is_opening })
    }

    fn starts_over(&self, text: &str) -> bool {
        !text.trim().is_empty()
            && self.questions.asks_for_a_move(self.game, &View::read(text, &self.dialect, false))
    }

    /// Where the cat is drawn, or the one place within its reach where something else would cover it.
    fn find_cat(&self, view: &View, mouse: Cell, before: Option<&Frame>) -> Option<Cell> {
        let glyph = self.dialect.cat?;
        if !view.drawing.as_ref()?.find(glyph).is_empty() {
            return view.find(glyph, before.map(|frame| &frame.view));
        }
        let was = before?.cat?;
        [self.dialect.maze.cheese, mouse]
            .into_iter()
            .find(|&cover| cover == was || was.direction_to(cover).is_some())
    }
}

fn phase_of(turn: &Turn) -> Phase {
    match turn.end {
        None => Phase::Playing,
        Some(End::Exited(_)) => Phase::Over,
        Some(End::Failed(_)) => Phase::Failed,
    }
}
