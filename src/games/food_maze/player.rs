//! Plays one game at a time, and writes down what it sees.

use super::entrance::{self, Entrance};
use super::layout::{Known, Reader};
use super::picture::{Glyph, Picture};
use super::record::{Record, Scene, Step, Wait, has_hung};
use super::{mazes, questions};
use crate::engine::readers::screen::Screen;
use crate::error::Result;
use crate::files::Files;
use crate::games::board::dismiss;
use crate::program::{End, Play, Program, Run, Start};
use crate::reference::food_maze::{Maze, Rules, Tile, file};
use crate::reference::grid::{Cell, Direction};
use std::collections::BTreeSet;

/// How many answers are given to get past a question in mid-game.
const MOST_ANSWERS: usize = 3;

pub struct Player<'a> {
    pub rules: &'a Rules,
    pub program: &'a dyn Program,
    pub entrance: Entrance,
    /// Last lines after which the program has taken a move.
    prompts: BTreeSet<String>,
    /// Every line of the steps that did not reach the target.
    ordinary: BTreeSet<String>,
    pub ghost_glyphs: BTreeSet<Glyph>,
    /// How often it hung before it drew a maze smaller than the largest.
    pub hangs_in_small_mazes: usize,
}

pub struct Setup {
    pub maze: Maze,
    pub seed: u64,
    /// The maze's file, where it is not to be written afresh.
    pub text: Option<String>,
    /// The file's name, where that may matter and the program takes an argument.
    pub name: Option<String>,
}

/// A game whose maze and player were not drawn at the start.
pub struct NoShow {
    pub maze: Maze,
    pub run: Run,
}

/// A game in progress.
struct Sitting<'a> {
    play: Play<'a>,
    game: Record,
    visited: BTreeSet<Cell>,
}

impl<'a> Player<'a> {
    pub fn new(rules: &'a Rules, program: &'a dyn Program, entrance: Entrance) -> Self {
        let (prompts, ordinary, ghost_glyphs) = Default::default();
        Self { rules, program, entrance, prompts, ordinary, ghost_glyphs, hangs_in_small_mazes: 0 }
    }

    /// Types what `choose` gives, until that is nothing, the game is over or it cannot be followed.
    pub fn play(
        &mut self,
        setup: Setup,
        mut choose: impl FnMut(&Record) -> Option<String>,
    ) -> Result<Result<Record, Box<NoShow>>> {
        let mut sitting = match self.sit(setup)? {
            Ok(sitting) => sitting,
            Err(no_show) => {
                let is_small =
                    (no_show.maze.rows(), no_show.maze.columns()) != (self.rules.rows, self.rules.columns);
                self.hangs_in_small_mazes += usize::from(is_small && has_hung(&no_show.run));
                return Ok(Err(no_show));
            }
        };
        while sitting.play.is_waiting()
            && let Some(line) = choose(&sitting.game)
            && self.step(&mut sitting, &line)?
        {}
        self.ghost_glyphs.extend(&sitting.game.ghost_glyphs);
        Ok(Ok(Record { run: sitting.play.finish()?, ..sitting.game }))
    }

    fn sit(&mut self, setup: Setup) -> Result<Result<Sitting<'a>, Box<NoShow>>> {
        let Setup { mut maze, seed, text, name } = setup;
        let Entrance { arguments, file, answers, style, ghost_mark } = &self.entrance;
        if ghost_mark.is_some() && maze.ghosts.is_empty() {
            maze = mazes::haunted(maze);
        }
        let text = text.unwrap_or_else(|| file::write(&maze, self.rules.codes, *ghost_mark));
        let (file, arguments) = match name {
            Some(name) if !arguments.is_empty() => (name.clone(), vec![name]),
            _ => (file.clone(), arguments.clone()),
        };
        let files = Files::from([(file, text.into_bytes())]);
        let start = Start { arguments, files, ..Start::seeded(seed) };
        let mut play = Play::start(self.program, start)?;
        for answer in answers {
            play.send(answer)?;
        }
        let run = play.run().clone();
        let printed = entrance::printed(&run);
        let seen = Reader::learn(&printed, &maze, Known::Style(*style)).and_then(|reader| {
            let start = *reader.first.find(|glyph| glyph == style.player).first()?;
            Some((reader, start))
        });
        let Some((reader, start)) = seen else { return Ok(Err(Box::new(NoShow { maze, run }))) };
        let mut opening = Scene::of(reader.read(&printed, &maze), run.lines.len());
        opening.end.clone_from(&run.last().end);
        self.prompts.insert(opening.prompt());
        let (steps, ghost_glyphs) = Default::default();
        let game = Record { maze, reader, run, start, opening, steps, ghost_glyphs, is_hidden: false };
        let mut sitting = Sitting { play, game, visited: BTreeSet::from([start]) };
        sitting.spot_ghosts();
        Ok(Ok(sitting))
    }

    /// Types one line, and returns whether the game can be followed further.
    fn step(&mut self, sitting: &mut Sitting, line: &str) -> Result<bool> {
        let key = line.parse().ok().filter(|&key| self.rules.keys.direction_of(key).is_some());
        let from = sitting.game.position();
        let way = key.and_then(|key| self.rules.keys.direction_of(key));
        let ahead = way.map_or(from, |way| from.step(way));
        let mut step = Step { key, from, to: None, scene: Scene::default(), was_asked: false, wait: None };
        sitting.send(line, &mut step.scene)?;
        // A banner for the winner may look like a maze.
        if sitting.game.maze.tile(ahead) != Tile::Target
            && sitting.is_garbled(&step.scene, self.rules.glyphs.wall)
        {
            return Ok(false);
        }
        let is_waiting = step.scene.end.is_none();
        let is_drawn = step.scene.picture().is_some();
        let has_news = step.scene.wordings().any(|wording| !self.ordinary.contains(&wording));
        let is_target = |cell: Cell| sitting.game.maze.tile(cell) == Tile::Target;
        step.to = match step.scene.picture() {
            Some(picture) => self.locate(sitting, picture, from, ahead),
            None if !is_waiting => None,
            None if is_target(ahead) && has_news => Some(ahead),
            None => Some(from),
        };
        let has_arrived = step.to.is_some_and(is_target);
        if has_arrived && is_waiting {
            step.wait = Some(self.see_out(sitting, &mut step.scene, has_news, line)?);
        } else if is_waiting {
            let repeat = Some(line)
                .filter(|_| !is_drawn && key.is_some() && sitting.game.maze.tile(ahead) != Tile::Wall);
            step.was_asked = self.answer_questions(sitting, &mut step.scene, repeat)?;
            self.ordinary.extend(step.scene.wordings());
        }
        // An answer may have started the game over, so only the outcome that was due is believed after one.
        let mut is_followed = true;
        if step.was_asked
            && let Some(picture) = step.scene.picture()
        {
            let now = self.locate(sitting, picture, from, ahead);
            is_followed = now == Some(from) || now == Some(ahead);
            step.to = if is_drawn { step.to } else { now.filter(|_| is_followed) };
            is_followed &= step.to == now;
        }
        let to = step.to;
        if to.is_some_and(|to| to != from) {
            self.prompts.insert(sitting.game.scene(sitting.game.steps.len()).prompt());
        }
        sitting.visited.extend(to);
        sitting.game.steps.push(step);
        if sitting.play.is_waiting() && !has_arrived {
            sitting.spot_ghosts();
        }
        Ok(is_followed && !has_arrived && to.is_some_and(|to| key.is_some() || to == from))
    }

    /// Where a drawing shows the player, who was at `from` and was sent to `ahead`.
    fn locate(&self, sitting: &Sitting, picture: &Picture, from: Cell, ahead: Cell) -> Option<Cell> {
        let Record { reader, maze, ghost_glyphs, .. } = &sitting.game;
        let before = sitting.game.latest_picture();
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

    /// Gets past what is not a request for a move, and returns whether there was any such thing.
    /// A wait with no question may be a pause or a refusal: `repeat` ends the one and repeats the other.
    fn answer_questions(
        &self,
        sitting: &mut Sitting,
        scene: &mut Scene,
        repeat: Option<&str>,
    ) -> Result<bool> {
        for given in 0..MOST_ANSWERS {
            let is_unheard = given > 0 && sitting.play.run().last().text.trim().is_empty();
            let answer = match questions::go_on(scene.last_words()) {
                _ if scene.end.is_some() || self.prompts.contains(&scene.prompt()) => None,
                Some(_) if is_unheard => Some("y"),
                None if given == 0 && scene.sights.is_empty() && scene.last_words().ends_with('?') => {
                    Some("y")
                }
                None if given == 0 => repeat,
                answer => answer,
            };
            let Some(answer) = answer else { return Ok(given > 0) };
            sitting.send(answer, scene)?;
        }
        Ok(true)
    }

    /// Finds out what a program waits for once the player is on the target.
    fn see_out(&self, sitting: &mut Sitting, scene: &mut Scene, has_news: bool, key: &str) -> Result<Wait> {
        let Sitting { play, game, .. } = sitting;
        // In a program with no prompt the last line is the score, whatever it waits for.
        let asks_for_move = |scene: &Scene| {
            self.prompts.contains(&scene.prompt())
                && scene.last_words().contains(char::is_alphabetic)
                && !scene.last_words().contains(|letter: char| letter.is_ascii_digit())
        };
        if !has_news || asks_for_move(scene) {
            let ends = matches!(play.send(key)?.end, Some(End::Exited(_)));
            return Ok(if ends { Wait::EndedLate } else { Wait::PlayedOn });
        }
        let read = |output: &str| Scene::of(game.reader.read(output, &game.maze), 0);
        let plays_on = |output: &str| read(output).picture().is_some() || asks_for_move(&read(output));
        let asked_nothing_new = self.prompts.contains(&scene.prompt());
        if !asked_nothing_new {
            leave_menu(play)?;
        }
        let farewell = dismiss(play, plays_on)?;
        // A pause may have come before the menu.
        if !plays_on(&play.run().last().text) {
            leave_menu(play)?;
        }
        if !play.is_waiting() {
            let last_key = play.run().lines.last().and_then(|line| line.parse().ok());
            if asked_nothing_new && last_key.is_some_and(|key| self.rules.keys.quit.contains(&key)) {
                return Ok(Wait::PlayedOn);
            }
            scene.add(game.reader.read(&farewell, &game.maze), scene.turn);
            return Ok(Wait::Pause);
        }
        let last = read(&play.run().last().text);
        let has_restarted =
            last.picture().is_some_and(|picture| picture.at(game.start) == game.reader.style.player);
        let goes_on = plays_on(&play.run().last().text) && (asked_nothing_new || !has_restarted);
        Ok(if goes_on { Wait::PlayedOn } else { Wait::Unclear })
    }
}

fn leave_menu(play: &mut Play) -> Result<()> {
    if let Some(choice) = questions::choice_to_quit(&play.run().last().text) {
        play.send(&choice)?;
    }
    Ok(())
}

impl Sitting<'_> {
    fn send(&mut self, line: &str, scene: &mut Scene) -> Result<()> {
        let turn = self.play.send(line)?;
        let page = self.game.reader.read(&turn.text, &self.game.maze);
        scene.end.clone_from(&turn.end);
        scene.add(page, self.play.run().lines.len());
        Ok(())
    }

    /// Whether the program drew something that the reader could not match, so that nothing may be concluded.
    fn is_garbled(&self, scene: &Scene, wall: char) -> bool {
        scene.sights.is_empty()
            && scene.end.is_none()
            && scene.lines.len() >= self.game.maze.rows() as usize
            && Screen::wall_glyph(&self.play.run().last().text, wall).is_some()
    }

    fn spot_ghosts(&mut self) {
        let Record { reader, maze, .. } = &self.game;
        let picture = self.game.latest_picture();
        let plain = [Tile::Empty, Tile::Wall, Tile::Food].map(|tile| reader.glyph_of(tile));
        let strange = picture.find(|glyph| glyph != reader.style.player && !plain.contains(&glyph));
        let is_untrodden = |cell: &Cell| maze.tile(*cell) == Tile::Empty && !self.visited.contains(cell);
        let spotted: Vec<Glyph> =
            strange.into_iter().filter(is_untrodden).map(|cell| picture.at(cell)).collect();
        self.game.ghost_glyphs.extend(spotted);
    }
}
