//! How a program draws its maze, learned from its first drawings.

use crate::dice::game_seed;
use crate::engine::readers::screen::{Drawing, Screen};
use crate::error::Result;
use crate::program::{Play, Program, Start};
use crate::reference::grid::{Cell, Direction};
use crate::reference::mouse_race::{Maze, Race};
use std::collections::BTreeMap;

/// Enough for a cat to uncover every cell, and for a cat that often starts badly to start well once.
const OPENINGS_WITH_A_CAT: u64 = 8;

pub struct Dialect {
    pub draws_a_maze: bool,
    pub wall: char,
    pub mouse: char,
    /// Present if the program has a cat, whatever the rules say.
    pub cat: Option<char>,
    /// The maze as drawn, on which movement is judged. It is the reference's if none is drawn.
    pub maze: Maze,
    /// A shorter drawing is decoration.
    pub fewest_rows: usize,
}

impl Dialect {
    pub fn learn(race: &Race, program: &dyn Program, seed: u64) -> Result<Self> {
        let glyphs = race.rules.glyphs;
        let mut dialect = Self {
            draws_a_maze: false,
            wall: glyphs.wall,
            mouse: glyphs.mouse,
            cat: None,
            maze: race.maze.clone(),
            fewest_rows: (race.maze.open.len() / 2).clamp(3, 6),
        };
        let mut drawings = Vec::new();
        for index in 0..OPENINGS_WITH_A_CAT {
            let start = Start { force_seed: true, ..Start::seeded(game_seed(seed, index)) };
            let mut play = Play::start(program, start)?;
            drawings.extend(dialect.first_drawing(race, &mut play)?);
            let may_have_a_cat =
                race.rules.cat || drawings.iter().any(|drawing| drawing.find(glyphs.cat).len() == 1);
            if !may_have_a_cat || super::player::is_slow(play.run().last()) {
                break;
            }
        }
        if !drawings.is_empty() {
            let cheese = dialect.adopt_glyphs(race, &drawings);
            dialect.adopt_maze(race, &drawings, cheese);
        }
        Ok(dialect)
    }

    /// Types what gets past most opening questions, or is a move, until a maze appears.
    fn first_drawing(&mut self, race: &Race, play: &mut Play) -> Result<Option<Drawing>> {
        for line in [None, Some("1"), Some("y"), Some(""), Some("1"), Some(race.rules.keys.of(Direction::Up))]
        {
            let turn = match line {
                Some(line) if play.is_waiting() => play.send(line)?,
                Some(_) => break,
                None => play.run().last(),
            };
            let Some(wall) = Screen::wall_glyph(&turn.text, self.wall) else { continue };
            let screen = Screen::read_tall(&turn.text, wall, self.fewest_rows);
            // Lettering made of one glyph has nothing else in it, and a maze has a mouse or a cheese.
            let holds_something =
                |drawing: &Drawing| drawing.cells().any(|(_, glyph)| glyph != wall && glyph != ' ');
            let is_maze =
                |drawing: &Drawing| holds_something(drawing) || drawing.rows.len() == race.maze.open.len();
            let found = screen
                .drawings
                .into_iter()
                .filter(is_maze)
                .max_by_key(|drawing| drawing.rows.len().abs_diff(race.maze.open.len()) <= 1);
            if let Some(drawing) = found {
                self.wall = wall;
                return Ok(Some(without_banner(drawing, wall, race.maze.open.len())));
            }
        }
        Ok(None)
    }

    /// Sets the mouse's and the cat's glyphs, and returns the cheese's.
    fn adopt_glyphs(&mut self, race: &Race, drawings: &[Drawing]) -> Option<char> {
        let glyphs = race.rules.glyphs;
        let mut counts = BTreeMap::new();
        for (_, glyph) in drawings.iter().flat_map(Drawing::cells).filter(|&(_, glyph)| glyph != self.wall) {
            *counts.entry(glyph).or_insert(0) += 1;
        }
        let floor = counts.iter().max_by_key(|(_, count)| **count).map(|(glyph, _)| *glyph);
        let mut pieces: Vec<char> =
            counts.into_keys().filter(|&glyph| Some(glyph) != floor && glyph != ' ').collect();
        let is_often_at = |cell: Cell, glyph: char| {
            drawings.iter().filter(|drawing| drawing.at(cell) == Some(glyph)).count() * 2 > drawings.len()
        };
        // A piece is known by where it stands, and else by its usual glyph.
        let mut take = |cell: Cell, usual: char| {
            let stands_there =
                pieces.iter().position(|&glyph| glyph != glyphs.cat && is_often_at(cell, glyph));
            let index = stands_there.or_else(|| pieces.iter().position(|&glyph| glyph == usual))?;
            Some(pieces.remove(index))
        };
        let mouse = take(race.maze.start, glyphs.mouse);
        let cheese = take(race.maze.cheese, glyphs.cheese);
        self.cat = pieces.iter().copied().find(|&glyph| glyph == glyphs.cat);
        pieces.retain(|&glyph| glyph != glyphs.cat);
        self.mouse = mouse.or_else(|| pieces.pop()).unwrap_or(glyphs.mouse);
        self.cat = self.cat.or(pieces.pop().filter(|_| race.rules.cat));
        cheese
    }

    /// A cell that the cat always covers is taken to be as in the reference.
    fn adopt_maze(&mut self, race: &Race, drawings: &[Drawing], cheese: Option<char>) {
        let first = |glyph: char| drawings.iter().find_map(|drawing| drawing.find(glyph).first().copied());
        let is_open = |cell: Cell| {
            let mut seen = drawings
                .iter()
                .filter_map(|drawing| drawing.at(cell))
                .filter(|&glyph| Some(glyph) != self.cat)
                .peekable();
            if seen.peek().is_none() { race.maze.is_open(cell) } else { seen.all(|glyph| glyph != self.wall) }
        };
        let rows = (0..).zip(&drawings[0].rows);
        self.maze = Maze {
            open: rows
                .map(|(row, glyphs)| {
                    (0..glyphs.len() as i32).map(|column| is_open(Cell::new(row, column))).collect()
                })
                .collect(),
            start: first(self.mouse).unwrap_or(race.maze.start),
            cheese: cheese.and_then(first).unwrap_or(race.maze.cheese),
        };
        self.draws_a_maze = true;
    }
}

/// An opening's drawing without a banner's last line, which joins it when both are as wide.
pub fn without_banner(mut drawing: Drawing, wall: char, height: usize) -> Drawing {
    if drawing.rows.len() == height + 1 && drawing.rows[..2].iter().flatten().all(|&glyph| glyph == wall) {
        drawing.rows.remove(0);
    }
    drawing
}
