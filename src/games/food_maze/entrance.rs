//! Finds the way into a program's game: how to hand it a maze, and what it asks first.

use super::layout::{Known, Reader, Style};
use super::mazes::{self, LARGEST, Mazes, SQUARE};
use super::own_maze::OwnMaze;
use super::picture::Glyph;
use super::questions;
use super::record::{Scene, has_hung};
use crate::engine::readers::screen::Screen;
use crate::error::Result;
use crate::files::Files;
use crate::finding::{Finding, Loss};
use crate::program::{Play, Program, Run, Start};
use crate::reference::food_maze::file::{self, GhostMark};
use crate::reference::food_maze::{Maze, Rules};
use regex::Regex;
use std::sync::LazyLock;

/// How many times in a row one answer is tried.
const MOST_QUESTIONS: usize = 4;

#[derive(Clone)]
pub struct Entrance {
    pub arguments: Vec<String>,
    /// The name under which the program finds a test maze.
    pub file: String,
    /// The lines that take it from its start to its first move.
    pub answers: Vec<String>,
    pub style: Style,
    /// How to place a ghost, for a program that cannot do without one in its maze.
    pub ghost_mark: Option<GhostMark>,
}

pub enum Arrival {
    /// The finding is that on `maze-argument`.
    Inside(Entrance, Finding),
    /// The program's own fault keeps it from playing a test maze.
    ShutOut(Loss),
    /// It may well play, but not in a way that the grader can follow.
    Lost(Loss),
}

/// One way of handing over one maze, and what came of it.
pub struct Attempt {
    pub maze: Maze,
    /// Up to the first move if the maze was drawn, and else the opening alone.
    pub run: Run,
    pub style: Option<Style>,
    takes_moves: bool,
}

pub struct Doorway<'a> {
    pub rules: &'a Rules,
    pub program: &'a dyn Program,
    pub seed: u64,
}

impl Doorway<'_> {
    /// A ghost may spoil a game by chance, start beyond a small maze or need its mark in the file, so
    /// there are rounds for each.
    pub fn enter(&self, mazes: &mut Mazes, own: &[OwnMaze]) -> Result<Arrival> {
        let own_mark = own.iter().find_map(OwnMaze::ghost_mark);
        let rounds = [(SQUARE, None), (SQUARE, None), (LARGEST, None), (SQUARE, own_mark)];
        let (mut by_argument, mut by_default) = (Vec::new(), Vec::new());
        let mut found: Option<(Entrance, bool)> = None;
        for (size, ghost_mark) in rounds.into_iter().take(3 + usize::from(own_mark.is_some())) {
            let [maze, decoy] = [(); 2].map(|()| mazes.clearing(size));
            let haunt = |maze| if ghost_mark.is_some() { mazes::haunted(maze) } else { maze };
            let [maze, decoy] = [maze, decoy].map(haunt);
            let [text, decoy] = [&maze, &decoy].map(|maze| file::write(maze, self.rules.codes, ghost_mark));
            let name = format!("test{}.txt", self.seed % 1000);
            let usual = self.rules.file.as_str();
            let named = self.start(&[&name], &[(&name, &text), (usual, &decoy)]);
            by_argument.push(self.attempt(named, &maze, &[])?);
            let hangs = |attempts: &[Attempt]| attempts.iter().any(|attempt| has_hung(&attempt.run));
            by_default.push(self.attempt(self.start(&[], &[(usual, &text)]), &maze, &[])?);

            let mut ways = Vec::new();
            ways.extend(by_argument.last().and_then(|attempt| attempt.entrance(&[usual], usual, ghost_mark)));
            ways.extend(by_default.last().and_then(|attempt| attempt.entrance(&[], usual, ghost_mark)));
            if ways.is_empty() && !hangs(&by_argument) {
                ways.extend(self.side_door(&maze, &text, own, ghost_mark)?);
            }
            let best = ways.into_iter().min_by_key(|(_, takes_moves)| !takes_moves);
            let takes_moves = best.as_ref().is_some_and(|(_, takes_moves)| *takes_moves);
            if takes_moves || found.is_none() {
                mazes.only_largest = best.is_some() && size == LARGEST;
                found = best;
            }
            if takes_moves
                || (hangs(&by_argument) && hangs(&by_default) && size == LARGEST && own_mark.is_none())
            {
                break;
            }
        }
        Ok(match found {
            Some((entrance, _)) => Arrival::Inside(entrance, self.judge(&by_argument, &by_default)),
            None => self.explain(&by_argument, &by_default),
        })
    }

    /// Whether a maze that is given in both ways at once gets drawn.
    pub fn is_game(&self, mazes: &mut Mazes) -> Result<bool> {
        let maze = mazes.clearing(SQUARE);
        let (usual, text) = (self.rules.file.as_str(), file::write(&maze, self.rules.codes, None));
        Ok(self.attempt(self.start(&[usual], &[(usual, &text)]), &maze, &[usual])?.style.is_some())
    }

    /// For a program that asks for the file's name, or opens a file of its own choosing.
    fn side_door(
        &self,
        maze: &Maze,
        text: &str,
        own: &[OwnMaze],
        ghost_mark: Option<GhostMark>,
    ) -> Result<Option<(Entrance, bool)>> {
        static FILE_NAME: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\w[\w-]*\.\w{2,4}\b").unwrap());
        let usual = self.rules.file.as_str();
        let typed = self.attempt(self.start(&[], &[(usual, text)]), maze, &[usual])?;
        let mut names: Vec<&str> = Vec::new();
        for path in own.iter().take(4).map(|own| own.path) {
            names.extend(path.rsplit('/').next().into_iter().chain([path]));
        }
        names.extend(FILE_NAME.find_iter(&typed.run.turns[0].text).take(2).map(|name| name.as_str()));
        names.retain(|&name| name != usual);
        names.dedup();
        let mut found = typed.entrance(&[], usual, ghost_mark);
        for name in names {
            if found.is_none() {
                let attempt = self.attempt(self.start(&[], &[(name, text)]), maze, &[])?;
                found = attempt.entrance(&[], name, ghost_mark);
            }
        }
        Ok(found)
    }

    fn start(&self, arguments: &[&str], files: &[(&str, &str)]) -> Start {
        let files: Files = files.iter().map(|&(name, text)| (name.to_owned(), text.into())).collect();
        Start { arguments: owned(arguments), files, ..Start::seeded(self.seed) }
    }

    /// Tries answers until the program takes moves. Failing that, it gives the first try that was drawn.
    fn attempt(&self, start: Start, maze: &Maze, also_try: &[&str]) -> Result<Attempt> {
        let (mut best, has_moved) = self.knock(&start, maze, &[])?;
        let opening = best.run.last();
        if has_moved || opening.end.is_some() {
            return Ok(best);
        }
        let mut answers = [owned(also_try), questions::likely_answers(&opening.text)].concat();
        // Where the key changed nothing, it may have been swallowed by a wait that shows no question.
        // Another maze is most likely another game, but it may be a picture in the instructions.
        let shows_another =
            best.style.is_none() && self.draws_a_maze(&opening.text) && !questions::is_asked(&opening.text);
        answers.truncate(if best.takes_moves || shows_another { 1 } else { answers.len() });
        let in_turn: Vec<String> = answers.iter().take(4).cycle().take(3 * MOST_QUESTIONS).cloned().collect();
        let repeated = answers.iter().map(|answer| vec![answer.clone(); MOST_QUESTIONS]);
        let mut plans: Vec<Vec<String>> = repeated.collect();
        if answers.len() > 1 {
            plans.insert(1, self.likeliest_answers(&start)?);
            plans.push(in_turn);
        }
        for plan in plans {
            let Some(drawn_after) = self.answers_until_drawn(&start, maze, &plan)? else { continue };
            for length in drawn_after.max(1)..=plan.len().min(drawn_after + 2) {
                let (attempt, has_moved) = self.knock(&start, maze, &plan[..length])?;
                if has_moved || (attempt.takes_moves && !best.takes_moves) {
                    return Ok(attempt);
                }
                if best.style.is_none() {
                    best = attempt;
                }
            }
        }
        Ok(best)
    }

    /// What a person would type at each of several different questions.
    fn likeliest_answers(&self, start: &Start) -> Result<Vec<String>> {
        let mut play = Play::start(self.program, start.clone())?;
        for _ in 0..2 * MOST_QUESTIONS {
            let answer = questions::likely_answers(&play.run().last().text).swap_remove(0);
            play.send(&answer)?;
        }
        Ok(play.run().lines.clone())
    }

    fn answers_until_drawn(&self, start: &Start, maze: &Maze, plan: &[String]) -> Result<Option<usize>> {
        let mut play = Play::start(self.program, start.clone())?;
        for given in 0..=plan.len() {
            if Reader::learn(&play.run().last().text, maze, Known::Player(self.rules.glyphs.player)).is_some()
            {
                return Ok(Some(given));
            }
            match plan.get(given) {
                Some(answer) if play.is_waiting() => drop(play.send(answer)?),
                _ => break,
            }
        }
        Ok(None)
    }

    /// Gives the answers and then the key that the starter already knows. Also says whether the player moved.
    fn knock(&self, start: &Start, maze: &Maze, answers: &[String]) -> Result<(Attempt, bool)> {
        let mut play = Play::start(self.program, start.clone())?;
        for answer in answers {
            play.send(answer)?;
        }
        let printed = printed(play.run());
        let reader = Reader::learn(&printed, maze, Known::Player(self.rules.glyphs.player));
        let style = reader.as_ref().map(|reader| reader.style);
        let mut attempt = Attempt { maze: maze.clone(), run: play.run().clone(), style, takes_moves: false };
        let Some(reader) = reader.filter(|_| play.is_waiting()) else { return Ok((attempt, false)) };

        let before = Scene::of(reader.read(&printed, maze), 0);
        let reply = play.send(&self.rules.keys.up[0].to_string())?;
        let after = Scene::of(reader.read(&reply.text, maze), 1);
        // A ghost that began on top of the player was taken for the player.
        let usual = Glyph::of(&[self.rules.glyphs.player]);
        if after.picture().is_some_and(|picture| picture.find(|glyph| glyph == usual).len() == 1) {
            attempt.style.iter_mut().for_each(|style| style.player = usual);
        }
        let player = |scene: &Scene| Some(scene.picture()?.find(|glyph| glyph == reader.style.player));
        let has_moved = player(&after).is_some_and(|cells| Some(cells) != player(&before));
        let asks_again =
            reply.end.is_none() && after.picture().is_some() && after.prompt() == before.prompt();
        attempt.takes_moves = (has_moved && reply.failure().is_none()) || asks_again;
        let has_moved = has_moved && attempt.takes_moves;
        Ok((attempt, has_moved))
    }

    /// Whether the text shows a maze with a player in it. A boxed banner has none.
    pub fn draws_a_maze(&self, output: &str) -> bool {
        let glyphs = self.rules.glyphs;
        Screen::wall_glyph(output, glyphs.wall).is_some_and(|wall| {
            let drawings = Screen::read(output, wall).drawings;
            drawings.iter().any(|drawing| drawing.find(glyphs.player).len() == 1)
        })
    }
}

impl Attempt {
    fn entrance(
        &self,
        arguments: &[&str],
        file: &str,
        ghost_mark: Option<GhostMark>,
    ) -> Option<(Entrance, bool)> {
        let (arguments, file, answers) = (owned(arguments), file.to_owned(), self.run.lines.clone());
        Some((Entrance { arguments, file, answers, style: self.style?, ghost_mark }, self.takes_moves))
    }
}

/// All that a run has printed so far.
pub fn printed(run: &Run) -> String {
    run.turns.iter().map(|turn| turn.text.as_str()).collect::<Vec<_>>().join("\n")
}

fn owned(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.to_owned()).collect()
}
