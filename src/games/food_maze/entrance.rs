//! Finds out how to hand a program its maze.

use super::layout::{KnownStyle, Reader, Style};
use super::mazes::{self, LARGEST, Mazes, SQUARE};
use super::observer::MazeObserver;
use super::own_maze::OwnMaze;
use super::picture::Glyph;
use crate::common::error::Result;
use crate::engine::dialogue::{Dialogue, Expectation};
use crate::model::program::{Phase, Run, Start, Turn, run_script};
use crate::reference::food_maze::file::{self, GhostMark};
use crate::reference::food_maze::{Maze, Rules};
use regex::Regex;
use std::sync::LazyLock;

#[derive(Clone)]
pub struct Entrance {
    pub takes_argument: bool,
    /// The name under which the program finds a test maze.
    pub file: String,
    pub style: Style,
    /// How to place a ghost, for a program that cannot do without one in its maze.
    pub ghost_mark: Option<GhostMark>,
}

/// One way of handing over one maze, and what came of it.
pub struct Handover {
    pub maze: Maze,
    /// Up to the first move, and all that it printed until then.
    pub run: Run,
    pub opening: Turn,
    /// Present if the maze was drawn.
    pub style: Option<Style>,
    /// The line at which it needed the file's name, if it did.
    pub name_asked_at: Option<usize>,
    takes_moves: bool,
}

pub struct EntranceSearch<'a> {
    rules: &'a Rules,
    dialogue: &'a Dialogue<'a>,
    pub by_argument: Vec<Handover>,
    pub by_default: Vec<Handover>,
}

impl<'a> EntranceSearch<'a> {
    pub fn new(rules: &'a Rules, dialogue: &'a Dialogue<'a>) -> Self {
        Self { rules, dialogue, by_argument: Vec::new(), by_default: Vec::new() }
    }

    /// A ghost may spoil a game by chance, start beyond a small maze or need its mark in the file, so
    /// there are rounds for each.
    pub fn find_entrance(&mut self, mazes: &mut Mazes, own: &[OwnMaze]) -> Result<Option<Entrance>> {
        let own_mark = own.iter().find_map(OwnMaze::ghost_mark);
        let rounds = [(SQUARE, None), (SQUARE, None), (LARGEST, None), (SQUARE, own_mark)];
        let (usual, other) = (self.rules.file.as_str(), format!("test{}.txt", self.dialogue.seed % 1000));
        let mut found = None;
        for (size, ghost_mark) in rounds.into_iter().take(3 + usize::from(own_mark.is_some())) {
            // A start that hangs has been tried under other seeds already.
            let has_hung = |attempts: &[Handover]| matches!(attempts, [only] if only.opening.has_hung());
            if size == SQUARE && has_hung(&self.by_argument) && has_hung(&self.by_default) {
                continue;
            }
            let marked = |maze| if ghost_mark.is_some() { mazes::with_ghost(maze) } else { maze };
            let [maze, decoy] = [(); 2].map(|()| marked(mazes.clearing(size)));
            let [text, decoy] = [&maze, &decoy].map(|maze| file::write(maze, self.rules.codes, ghost_mark));
            let named = self.attempt(&[&other], &[(&other, &text), (usual, &decoy)], &maze)?;
            let unnamed = self.attempt(&[], &[(usual, &text)], &maze)?;
            let way = |attempt: &Handover, takes_argument, file: &str| {
                Some((
                    Entrance { takes_argument, file: file.to_owned(), style: attempt.style?, ghost_mark },
                    attempt.takes_moves,
                ))
            };
            let ways = [way(&named, true, usual), way(&unnamed, false, usual)];
            let mut best = ways.into_iter().flatten().min_by_key(|(_, takes_moves)| !takes_moves);
            for name in self.own_file_names(own, &unnamed) {
                if best.is_none() && !unnamed.opening.has_hung() {
                    best = way(&self.attempt(&[], &[(name, &text)], &maze)?, false, name);
                }
            }
            self.by_argument.push(named);
            self.by_default.push(unnamed);
            let takes_moves = best.as_ref().is_some_and(|(_, takes_moves)| *takes_moves);
            if takes_moves || found.is_none() {
                mazes.only_largest = best.is_some() && size == LARGEST;
                found = best.map(|(entrance, _)| entrance);
            }
            if takes_moves {
                break;
            }
        }
        Ok(found)
    }

    /// Whether a maze that is given in both ways at once gets drawn.
    pub fn is_game(&self, mazes: &mut Mazes) -> Result<bool> {
        let maze = mazes.clearing(SQUARE);
        let (usual, text) = (self.rules.file.as_str(), file::write(&maze, self.rules.codes, None));
        Ok(self.attempt(&[usual], &[(usual, &text)], &maze)?.style.is_some())
    }

    /// For a program that opens a file of its own choosing.
    fn own_file_names<'n>(&self, own: &'n [OwnMaze], attempt: &'n Handover) -> Vec<&'n str> {
        static FILE_NAME: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\w[\w-]*\.\w{2,4}\b").unwrap());
        let handed_in =
            own.iter().take(4).flat_map(|own| own.path.rsplit('/').next().into_iter().chain([own.path]));
        let printed = FILE_NAME.find_iter(&attempt.opening.text).take(2).map(|name| name.as_str());
        let mut names: Vec<&str> = handed_in.chain(printed).filter(|&name| name != self.rules.file).collect();
        names.dedup();
        names
    }

    /// A question may get the file's name though any answer would do.
    fn name_asked_at(&self, run: &Run, maze: &Maze) -> Result<Option<usize>> {
        let Some(asked) = run.lines.iter().position(|line| *line == self.rules.file) else { return Ok(None) };
        let mut lines = run.lines.clone();
        lines[asked] = lines[asked].replace(|letter: char| letter != '.', "x");
        let text = run_script(self.dialogue.budget, run.start.clone(), &lines)?.turns_from(0).text;
        let is_drawn = Reader::learn(&text, maze, KnownStyle::Player(self.rules.glyphs.player)).is_some();
        Ok((!is_drawn).then_some(asked))
    }

    /// Opens a game, and presses the key that the starter already knows.
    fn attempt(&self, arguments: &[&str], files: &[(&str, &str)], maze: &Maze) -> Result<Handover> {
        let (rules, dialogue) = (self.rules, self.dialogue);
        let start = Start {
            arguments: arguments.iter().map(|&argument| argument.to_owned()).collect(),
            files: files.iter().map(|&(name, text)| (name.to_owned(), text.into())).collect(),
            ..Start::seeded(dialogue.next_start().seed)
        };
        let observer = MazeObserver { rules, maze, reader: None };
        let (mut play, opening) = dialogue.open_under_any_seed(start, &observer)?;
        let reader = Reader::learn(&opening.text, maze, KnownStyle::Player(rules.glyphs.player));
        let mut attempt = Handover {
            name_asked_at: self.name_asked_at(play.run(), maze)?,
            maze: maze.clone(),
            run: play.run().clone(),
            opening,
            style: None,
            takes_moves: false,
        };
        let Some(reader) = reader else { return Ok(attempt) };
        let style = attempt.style.insert(reader.style);
        let (key, expectation) =
            (rules.keys.up[0].to_string(), Expectation { may_end: false, may_be_at_start: true });
        let observer = MazeObserver { reader: Some(&reader), ..observer };
        if let Some(turn) = dialogue.press(&mut play, &key, expectation, &observer)? {
            attempt.takes_moves = turn.phase() == Phase::Waiting;
            // A ghost that began on top of the player was taken for the player.
            let usual = Glyph::of(&[rules.glyphs.player]);
            if reader
                .read(&turn.text, maze)
                .picture()
                .is_some_and(|after| after.find(|glyph| glyph == usual).len() == 1)
            {
                style.player = usual;
            }
        }
        Ok(attempt)
    }
}
