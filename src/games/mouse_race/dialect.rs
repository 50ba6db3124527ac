//! How a program draws its maze, learned from its first drawings.

use super::edition::Edition;
use super::observation::{Observation, View};
use crate::common::counts::counts;
use crate::common::error::Result;
use crate::engine::dialogue::{Dialogue, Observer};
use crate::engine::readers::numbers::without_numbers;
use crate::engine::readers::score::{ShownNumbers, own_name};
use crate::engine::readers::screen::{Drawing, Screen};
use crate::engine::readers::template;
use crate::model::program::Phase;
use crate::reference::grid::{Cell, Direction, distance};
use crate::reference::mouse_race::{Maze, Race};
use std::collections::BTreeSet;

/// Enough for a cat to uncover every cell, and for a cat that often starts badly to start well once.
const OPENINGS_WITH_A_CAT: u64 = 8;

/// The most lines kept from each end of a turn, so that debugging output costs no memory.
const LINES_KEPT: usize = 200;

pub struct Dialect<'a> {
    edition: &'a Edition,
    pub draws_a_maze: bool,
    pub shows_mouse: bool,
    walls: BTreeSet<char>,
    /// Its drawing is found by the shape of the handout's maze, since no one glyph frames it.
    pub is_read_by_shape: bool,
    pub mouse: char,
    /// Present if the program has a cat, whatever the rules say.
    pub cat: Option<char>,
    /// The maze as drawn, on which movement is judged. It is the reference's if none is drawn.
    pub maze: Maze,
    /// What games are planned on: the same, less any wall that is not the handout's if the cheese seems cut off.
    pub walkable: Maze,
}

impl Observer for Dialect<'_> {
    fn keys(&self, _: &str) -> Vec<String> {
        use Direction::{Down, Left, Right, Up};
        [Right, Up, Down, Left].map(|way| self.edition.race.rules.keys.of(way).to_owned()).into()
    }

    fn shows_game(&self, text: &str) -> bool {
        self.first_drawing(text).is_some() || self.edition.lines.score.occurs_in(text)
    }

    fn is_at_start(&self, text: &str) -> Option<bool> {
        let view = self.read(text);
        let is_drawn_there = view.find(self.mouse, None).map(|mouse| mouse == self.maze.start);
        is_drawn_there.or(view.score.map(|score| score == 0))
    }

    fn is_dictated(&self, prompt: &str) -> bool {
        self.edition.lines.prompt.ends(prompt)
    }
}

impl<'a> Dialect<'a> {
    pub fn of_reference(edition: &'a Edition) -> Self {
        let Race { rules, maze } = &edition.race;
        Self {
            edition,
            draws_a_maze: false,
            shows_mouse: false,
            walls: BTreeSet::from([rules.glyphs.wall]),
            is_read_by_shape: !maze.has_outer_wall(),
            mouse: rules.glyphs.mouse,
            cat: None,
            maze: maze.clone(),
            walkable: maze.clone(),
        }
    }

    pub fn learn(edition: &'a Edition, dialogue: &Dialogue) -> Result<Self> {
        let (race, mut dialect) = (&edition.race, Self::of_reference(edition));
        let mut drawings = Vec::new();
        for _ in 0..OPENINGS_WITH_A_CAT {
            let (mut play, opening) = dialogue.open_under_any_seed(dialogue.next_start(), &dialect)?;
            let mut found = dialect.first_drawing(&opening.text);
            if found.is_none() {
                let key = race.rules.keys.of(Direction::Up);
                let turn = dialogue.press(&mut play, key, Default::default(), &dialect)?;
                found = turn.and_then(|turn| dialect.first_drawing(&turn.text));
            }
            if let Some((drawing, walls)) = found {
                dialect.is_read_by_shape |= walls.len() > 1;
                dialect.walls = walls;
                drawings.push(drawing);
            }
            let has_cat = |drawing: &Drawing| drawing.find(race.rules.glyphs.cat).len() == 1;
            if !(race.rules.cat || drawings.iter().any(has_cat)) || opening.phase() == Phase::Failed {
                break;
            }
        }
        if !drawings.is_empty() {
            let cheese = dialect.adopt_glyphs(race, &drawings);
            dialect.adopt_maze(race, &drawings, cheese);
        }
        Ok(dialect)
    }

    pub fn read(&self, text: &str) -> View {
        let Screen { drawings, lines } = match self.walls.first() {
            Some(&wall) if !self.is_read_by_shape => self.read_by_wall(text, wall),
            _ => self.read_by_shape(text),
        };
        // Something else that is drawn with walls, such as a table, seldom has the maze's height.
        let height = self.maze.open.len();
        let maze = drawings
            .into_iter()
            .enumerate()
            .max_by_key(|(_, drawing)| drawing.rows.len().abs_diff(height) <= 1);
        let mut view = View::default();
        let mut shapes = BTreeSet::new();
        for (index, line) in lines.iter().enumerate() {
            let is_near_an_end = index < LINES_KEPT || lines.len() - index <= LINES_KEPT;
            if is_near_an_end || shapes.len() < LINES_KEPT && shapes.insert(without_numbers(&line.text)) {
                view.words.extend([line.text.as_str(), "\n"]);
                if maze.as_ref().is_none_or(|(index, _)| line.after_drawings <= *index) {
                    view.before_drawing = view.words.len();
                }
            }
        }
        view.drawing = maze.map(|(_, drawing)| without_banner(drawing, height));
        view.score = self.edition.lines.score.score_in(&view.words);
        if view.score.is_none() {
            let (above, below) = view.words.split_at(view.before_drawing);
            let [above, below] = [above, if view.drawing.is_some() { below } else { above }]
                .map(|part| Vec::from_iter(part.lines()));
            view.numbers = ShownNumbers::of(&above, &below, &own_name(&self.edition.lines.score.words));
        }
        view
    }

    /// Whether the next move may bring the mouse and the cat together.
    pub fn may_meet_cat(&self, now: &Observation) -> bool {
        self.cat.is_some() && now.cat.is_none_or(|cat| distance(cat, now.mouse) <= 2)
    }

    pub fn drawn_cat(&self, seen: &Observation) -> Option<Cell> {
        seen.view.find(self.cat?, None)
    }

    /// A shorter drawing is decoration.
    fn fewest_rows(&self) -> usize {
        (self.edition.race.maze.open.len() / 2).clamp(3, 6)
    }

    /// What stands above or beside a maze, such as a bar of progress, may pass for a part of it or break it up.
    fn read_by_wall(&self, text: &str, wall: char) -> Screen {
        let screen = Screen::read_tall(text, wall, self.fewest_rows());
        let open = &self.edition.race.maze.open;
        let has_its_size =
            |drawing: &Drawing| drawing.rows.iter().map(Vec::len).eq(open.iter().map(Vec::len));
        if screen.drawings.iter().any(has_its_size) {
            return screen;
        }
        // Without its top and bottom walls, what has the shape may be a part of a taller maze.
        let is_closed = |drawing: &Drawing| {
            [0, open.len() - 1].iter().all(|&row| drawing.rows[row].iter().all(|&glyph| glyph == wall))
        };
        Some(self.read_by_shape(text))
            .filter(|shaped| shaped.drawings.iter().any(is_closed))
            .unwrap_or(screen)
    }

    fn read_by_shape(&self, text: &str) -> Screen {
        let race = &self.edition.race;
        template::read(text, &race.maze.open, race.rules.glyphs.floor)
    }

    /// A maze in glyphs that are not known yet, and those of its walls.
    fn first_drawing(&self, text: &str) -> Option<(Drawing, BTreeSet<char>)> {
        let Race { rules, maze } = &self.edition.race;
        let mut shaped_wall = None;
        if let Some(drawing) = self.read_by_shape(text).drawings.pop() {
            let at_walls = drawing.cells().filter(|&(cell, _)| !maze.is_open(cell)).map(|(_, glyph)| glyph);
            // A piece may stand in a wall, and a wall may be missing.
            let is_wall =
                |glyph: &char| ![' ', rules.glyphs.floor].contains(glyph) && drawing.find(*glyph).len() > 1;
            let walls: BTreeSet<char> = at_walls.filter(is_wall).collect();
            if walls.len() > 1 || !maze.has_outer_wall() {
                return Some((drawing, walls));
            }
            shaped_wall = walls.first().copied();
        }
        let wall = shaped_wall
            .or_else(|| Screen::wall_glyph(text, rules.glyphs.wall))
            .filter(|_| maze.has_outer_wall())?;
        // Lettering made of one glyph has nothing else in it, and a maze has a mouse or a cheese.
        let is_maze = |drawing: &Drawing| {
            drawing.rows.len() == maze.open.len()
                || drawing.cells().any(|(_, glyph)| glyph != wall && glyph != ' ')
        };
        let drawings = self.read_by_wall(text, wall).drawings.into_iter().filter(is_maze);
        let drawing = drawings.max_by_key(|drawing| drawing.rows.len().abs_diff(maze.open.len()) <= 1)?;
        Some((without_banner(drawing, maze.open.len()), BTreeSet::from([wall])))
    }

    /// Sets the mouse's and the cat's glyphs, and returns the cheese's.
    fn adopt_glyphs(&mut self, race: &Race, drawings: &[Drawing]) -> Option<char> {
        let glyphs = race.rules.glyphs;
        let drawn = drawings.iter().flat_map(Drawing::cells).map(|(_, glyph)| glyph);
        let counts = counts(drawn.filter(|glyph| !self.walls.contains(glyph)));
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
            if seen.peek().is_none() {
                race.maze.is_open(cell)
            } else {
                seen.all(|glyph| !self.walls.contains(&glyph))
            }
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
        let is_cut_off = self.maze.shortest_game().is_none();
        let open = self.maze.map(|cell, is_open| is_open || (is_cut_off && race.maze.is_open(cell)));
        self.walkable = Maze { open, ..self.maze.clone() };
        (self.draws_a_maze, self.shows_mouse) = (true, first(self.mouse).is_some());
    }
}

/// A drawing without a banner's last line, which joins it when both are as wide.
fn without_banner(mut drawing: Drawing, height: usize) -> Drawing {
    if drawing.rows.len() == height + 1 && drawing.rows[0] == drawing.rows[1] {
        drawing.rows.remove(0);
        drawing.lines.remove(0);
    }
    drawing
}
