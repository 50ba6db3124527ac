//! Plays one game at a time, and writes down what it sees.

use super::entrance::Entrance;
use super::layout::{KnownStyle, Page, Reader};
use super::mazes;
use super::observation::{Observation, Record};
use super::observer::MazeObserver;
use super::picture::{Glyph, Picture};
use crate::common::error::Result;
use crate::common::files::Files;
use crate::engine::dialogue::{Dialogue, Expectation};
use crate::engine::notices::UsualText;
use crate::engine::readers::screen::Screen;
use crate::model::program::{Phase, Play, Run, Start};
use crate::reference::food_maze::{Maze, Rules, Tile, file};
use crate::reference::grid::{Cell, Direction};
use std::collections::BTreeSet;

pub struct Player<'a> {
    pub rules: &'a Rules,
    pub dialogue: &'a Dialogue<'a>,
    pub entrance: Entrance,
    pub games: Vec<Record>,
    pub ghost_glyphs: BTreeSet<Glyph>,
    /// The games whose maze and player were not drawn at the start.
    pub undrawn: Vec<(Maze, Run)>,
    /// What the turns that did not reach the target print.
    ordinary: UsualText,
}

pub struct Setup {
    pub maze: Maze,
    pub seed: u64,
    /// The maze's file, where it is not to be written afresh.
    pub text: Option<String>,
    /// The file's name, where that may matter and the program takes an argument.
    pub name: Option<String>,
}

struct LiveGame<'a> {
    play: Play<'a>,
    record: Record,
    visited: BTreeSet<Cell>,
}

impl<'a> Player<'a> {
    pub fn new(rules: &'a Rules, dialogue: &'a Dialogue<'a>, entrance: Entrance) -> Self {
        let (games, ghost_glyphs, undrawn, ordinary) = Default::default();
        Self { rules, dialogue, entrance, games, ghost_glyphs, undrawn, ordinary }
    }

    /// Types what `choose` gives, until that is nothing, the game is over or it cannot be followed.
    pub fn play(
        &mut self,
        setup: Setup,
        mut choose: impl FnMut(&Record) -> Option<String>,
    ) -> Result<Option<&mut Record>> {
        let Some(mut game) = self.open(setup)? else { return Ok(None) };
        while game.play.is_waiting()
            && let Some(line) = choose(&game.record)
            && self.press(&mut game, &line)?
        {}
        self.ghost_glyphs.extend(&game.record.ghost_glyphs);
        self.games.push(Record { run: game.play.finish()?, ..game.record });
        Ok(self.games.last_mut())
    }

    fn open(&mut self, Setup { mut maze, seed, text, name }: Setup) -> Result<Option<LiveGame<'a>>> {
        let Entrance { takes_argument, file, style, ghost_mark } = self.entrance.clone();
        if self.dialogue.budget.is_spent() {
            return Ok(None);
        }
        if ghost_mark.is_some() && maze.ghosts.is_empty() {
            maze = mazes::with_ghost(maze);
        }
        let text = text.unwrap_or_else(|| file::write(&maze, self.rules.codes, ghost_mark));
        let file = name.filter(|_| takes_argument).unwrap_or(file);
        let arguments = Vec::from_iter(takes_argument.then(|| file.clone()));
        let start =
            Start { arguments, files: Files::from([(file, text.into_bytes())]), ..Start::seeded(seed) };
        let observer = MazeObserver { rules: self.rules, maze: &maze, reader: None };
        let (play, turn) = self.dialogue.open_under_any_seed(start, &observer)?;
        let (run, reader) = (play.run().clone(), Reader::learn(&turn.text, &maze, KnownStyle::Style(style)));
        let start = reader
            .as_ref()
            .and_then(|reader| reader.first.find(|glyph| glyph == style.player).first().copied());
        let (Some(reader), Some(from)) = (reader, start) else {
            self.undrawn.push((maze, run));
            return Ok(None);
        };
        let (page, phase, lines) = (reader.read(&turn.text, &maze), turn.phase(), run.lines.len());
        let observations =
            vec![Observation { key: None, from, to: Some(from), page, phase, lines, ends_late: false }];
        let (index, ghost_glyphs) = (self.games.len(), BTreeSet::new());
        let record = Record { index, maze, reader, run, observations, ghost_glyphs, is_hidden: false };
        let mut game = LiveGame { play, record, visited: BTreeSet::from([from]) };
        game.spot_ghosts();
        Ok(Some(game))
    }

    /// Types one line, and returns whether the game can be followed further.
    fn press(&mut self, game: &mut LiveGame, line: &str) -> Result<bool> {
        let (LiveGame { play, record, .. }, keys) = (&mut *game, &self.rules.keys);
        let (maze, from) = (&record.maze, record.position());
        let key = line.parse().ok().filter(|&key| keys.direction_of(key).is_some());
        let ahead = key.and_then(|key| keys.direction_of(key)).map_or(from, |way| from.step(way));
        let is_target = |cell: Cell| maze.tile(cell) == Tile::Target;
        let has_ghost = !(self.ghost_glyphs.is_empty() && record.ghost_glyphs.is_empty());
        let may_end = has_ghost || Direction::ALL.iter().any(|&way| is_target(from.step(way)));
        let expectation = Expectation::of_step(from, ahead, record.start(), may_end);
        let observer = MazeObserver { rules: self.rules, maze, reader: Some(&record.reader) };
        let turn = match line.parse().is_ok_and(|key| keys.quit.contains(&key)) {
            true => self.dialogue.quit(play, line, &observer)?,
            false => self.dialogue.press(play, line, expectation, &observer)?,
        };
        let Some(turn) = turn else { return Ok(false) };
        let (mut page, phase, lines) =
            (record.reader.read(&turn.text, maze), turn.phase(), play.run().lines.len());
        let is_waiting = phase == Phase::Waiting;
        // A game that is over may draw its start again, or the route that was taken.
        let is_recap = |picture: &Picture| match picture.find(|glyph| glyph == record.reader.style.player)[..]
        {
            [] => is_target(ahead),
            ref shown => shown.contains(&record.start()) && !expectation.may_be_at_start,
        };
        while !is_waiting && page.picture().is_some_and(is_recap) {
            page.drop_last_picture();
        }
        // A banner for the winner may look like a maze.
        if is_waiting && !is_target(ahead) && self.is_garbled(&page, &turn.text, maze) {
            return Ok(false);
        }
        let to = match page.picture() {
            Some(picture) => self.locate(record, picture, from, ahead),
            None if !is_waiting => None,
            None if is_target(ahead) && self.ordinary.lacks(&page.words()) => Some(ahead),
            None => Some(from),
        };
        let has_arrived = to.is_some_and(is_target);
        let late = Expectation { may_end: true, may_be_at_start: false };
        let next = if has_arrived { self.dialogue.press(play, line, late, &observer)? } else { None };
        let ends_late = next.is_some_and(|next| next.phase() == Phase::Ended);
        if is_waiting && !has_arrived && page.picture().is_none() {
            self.ordinary.add(&page.words(), 1);
        }
        record.observations.push(Observation { key, from, to, page, phase, lines, ends_late });
        game.visited.extend(to);
        if is_waiting && !has_arrived {
            game.spot_ghosts();
        }
        Ok(!has_arrived && to.is_some_and(|to| key.is_some() || to == from))
    }

    /// Whether the program drew something that the reader could not match, so that nothing may be concluded.
    fn is_garbled(&self, page: &Page, text: &str, maze: &Maze) -> bool {
        page.pictures.is_empty()
            && page.lines.len() >= maze.rows() as usize
            && Screen::wall_glyph(text, self.rules.glyphs.wall).is_some()
    }

    /// Where a drawing shows the player, who was at `from` and was sent to `ahead`.
    fn locate(&self, record: &Record, picture: &Picture, from: Cell, ahead: Cell) -> Option<Cell> {
        let (Record { reader, maze, ghost_glyphs, .. }, before) = (record, record.latest_picture());
        let is_new = |cell: &Cell| picture.at(*cell) != before.at(*cell);
        let shown = picture.find(|glyph| glyph == reader.style.player);
        match shown[..] {
            [] => {}
            [only] => return Some(only),
            _ => {
                return shown
                    .iter()
                    .copied()
                    .find(is_new)
                    .or(shown.contains(&ahead).then_some(ahead))
                    .or(Some(from));
            }
        }
        let is_ghost = |cell: Cell| {
            [ghost_glyphs, &self.ghost_glyphs].iter().any(|glyphs| glyphs.contains(&picture.at(cell)))
        };
        if is_ghost(from) || is_ghost(ahead) {
            return None;
        }
        // The player may have another glyph for each way it faces, or be hidden by what it stands on.
        let is_strange = |cell: &Cell| {
            Tile::ALL.iter().all(|&tile| reader.glyph_of(tile) != picture.at(*cell))
                && (maze.tile(*cell) != Tile::Wall || is_new(cell))
        };
        let around = [ahead].into_iter().chain(Direction::ALL.map(|way| from.step(way)));
        let disguised = around.filter(|cell| is_new(cell) && !is_ghost(*cell)).chain([from]).find(is_strange);
        disguised.or((maze.tile(ahead) != Tile::Empty).then_some(ahead))
    }
}

impl LiveGame<'_> {
    fn spot_ghosts(&mut self) {
        let Record { reader, maze, .. } = &self.record;
        let picture = self.record.latest_picture();
        let plain = [Tile::Empty, Tile::Wall, Tile::Food].map(|tile| reader.glyph_of(tile));
        let strange = picture.find(|glyph| glyph != reader.style.player && !plain.contains(&glyph));
        let is_untrodden = |cell: &Cell| maze.tile(*cell) == Tile::Empty && !self.visited.contains(cell);
        let spotted: Vec<Glyph> =
            strange.into_iter().filter(is_untrodden).map(|cell| picture.at(cell)).collect();
        self.record.ghost_glyphs.extend(spotted);
    }
}
