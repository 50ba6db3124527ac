//! The maze files in a submission.

use super::criteria::OWN_MAZE;
use crate::common::files::Files;
use crate::common::text;
use crate::model::finding::{Finding, Loss};
use crate::model::program::Place;
use crate::reference::food_maze::file::{self, Broken, GhostMark, GhostMarks, MazeFile};
use crate::reference::food_maze::{Rules, Tile};

/// No maze of a size that the reader accepts needs more.
const LARGEST_FILE: usize = 1 << 20;

pub struct OwnMaze<'a> {
    pub path: &'a str,
    /// With plain line endings and no byte-order mark.
    pub text: String,
    pub read: Result<MazeFile, Broken>,
}

/// The files that seem meant as mazes, those with a ghost first.
pub fn find<'a>(rules: &Rules, data: &'a Files) -> Vec<OwnMaze<'a>> {
    let mut found = Vec::new();
    for (path, bytes) in data.iter().filter(|(_, bytes)| bytes.len() <= LARGEST_FILE) {
        let text = text::decode(bytes).0;
        let read = file::read(&text, rules, GhostMarks::Any);
        if read.is_ok() || seems_meant_as_maze(path, &text) {
            found.push(OwnMaze { path, text, read });
        }
    }
    found.sort_by_key(|own| own.ghost_mark().is_none());
    found
}

fn seems_meant_as_maze(path: &str, text: &str) -> bool {
    let words: Vec<&str> = text.split(|letter: char| letter.is_whitespace() || letter == ',').collect();
    let filled = words.iter().filter(|word| !word.is_empty()).count();
    let numbers = words.iter().filter(|word| word.bytes().all(|byte| byte.is_ascii_digit())).count();
    let numbers = numbers - (words.len() - filled);
    let name = path.rsplit('/').next().unwrap_or(path).to_lowercase();
    (numbers >= 5 && numbers * 2 > filled) || (name.contains("maze") && name.ends_with(".txt"))
}

impl OwnMaze<'_> {
    pub fn ghost_mark(&self) -> Option<GhostMark> {
        self.read.as_ref().ok()?.ghost_mark
    }

    /// What keeps it from earning the points, and how near it comes.
    fn flaw(&self, rules: &Rules) -> Option<(u8, Loss)> {
        let path = self.path;
        let at = |line, message| Loss::new(message).at(Some(Place { file: path.to_owned(), line }));
        let maze = match &self.read {
            Ok(file) => &file.maze,
            Err(Broken { line, why }) => return Some((1, at(*line, format!("{path}, line {line}: {why}.")))),
        };
        let open = maze.reachable();
        let (nearness, flaw) = if maze.cells_of(Tile::Food).next().is_none() {
            (0, format!("has no food (code {})", rules.codes.food))
        } else if maze.cells_of(Tile::Target).next().is_none() {
            (2, format!("has no target (code {})", rules.codes.target))
        } else if !maze.cells_of(Tile::Target).any(|target| open.contains(&target)) {
            (3, "has walls that cut the target off from the start".to_owned())
        } else {
            return None;
        };
        Some((nearness, Loss::new(format!("The maze in {path} {flaw}."))))
    }
}

pub fn judge(rules: &Rules, data: &Files) -> Finding {
    let flaws: Option<Vec<(u8, Loss)>> = find(rules, data).iter().map(|own| own.flaw(rules)).collect();
    let nearest = flaws.map(|flaws| match flaws.into_iter().max_by_key(|(nearness, _)| *nearness) {
        Some((_, loss)) => loss,
        None => Loss::new("The submission has no maze file."),
    });
    Finding::pass_unless(OWN_MAZE, nearest)
}
