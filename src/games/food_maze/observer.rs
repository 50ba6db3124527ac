//! What the dialogue is told of a game on one maze.

use super::layout::{KnownStyle, Reader};
use crate::engine::dialogue::Observer;
use crate::engine::lexicon::mazes::FILES;
use crate::engine::readers::screen::Screen;
use crate::engine::readers::words::has_word;
use crate::reference::food_maze::{Maze, Rules, Tile};
use crate::reference::grid::Direction;

pub struct MazeObserver<'a> {
    pub rules: &'a Rules,
    pub maze: &'a Maze,
    /// Once the opening has been read.
    pub reader: Option<&'a Reader>,
}

impl Observer for MazeObserver<'_> {
    fn keys(&self, _: &str) -> Vec<String> {
        Direction::ALL.map(|way| self.rules.keys.of(way)[0].to_string()).into()
    }

    fn shows_game(&self, text: &str) -> bool {
        match self.reader {
            Some(reader) => reader.read(text, self.maze).picture().is_some(),
            None => {
                Reader::learn(text, self.maze, KnownStyle::Player(self.rules.glyphs.player)).is_some()
                    || draws_a_maze(self.rules, text)
            }
        }
    }

    fn is_at_start(&self, text: &str) -> Option<bool> {
        let (reader, maze) = (self.reader?, self.maze);
        let picture = reader.read(text, maze).pictures.pop()?;
        let is_eaten = |cell| picture.at(cell) == reader.glyph_of(Tile::Empty) && reader.draws_food();
        Some(picture.at(maze.start) == reader.style.player && !maze.cells_of(Tile::Food).any(is_eaten))
    }

    fn answers(&self, question: &str) -> Vec<String> {
        if has_word(question, &FILES) { vec![String::new(), self.rules.file.clone()] } else { Vec::new() }
    }
}

/// Whether the text shows some maze with a player in it. A boxed banner has none.
pub fn draws_a_maze(rules: &Rules, text: &str) -> bool {
    Screen::wall_glyph(text, rules.glyphs.wall).is_some_and(|wall| {
        let drawings = Screen::read(text, wall).drawings;
        drawings.iter().any(|drawing| drawing.find(rules.glyphs.player).len() == 1)
    })
}
