mod file;
mod ghost_marks;
mod maze;
mod play;
mod settings;

use super::rules::{Codes, Glyphs, Keys, Messages};
use super::{Maze, Rules, Tile};
use crate::reference::grid::Cell;

/// The assignment's sample, as a file and as it is drawn.
const SAMPLE_FILE: &str = "4 6\n1 1\n1 1 1 1 1 1\n1 0 0 2 0 1\n1 0 0 1 3 1\n1 1 1 1 1 1\n";
const SAMPLE: [&str; 4] = ["######", "#@ . #", "#  #?#", "######"];

/// The assignment's rules, with a change.
fn rules(change: impl FnOnce(&mut Rules)) -> Rules {
    let mut rules = Rules {
        file: "maze.txt".into(),
        rows: 20,
        columns: 40,
        food: 1,
        ghost: true,
        codes: Codes { empty: 0, wall: 1, food: 2, target: 3, ghost: 4 },
        glyphs: Glyphs { empty: ' ', wall: '#', player: '@', target: '?', food: '.', ghost: 'G' },
        keys: Keys {
            up: vec!['i', 'w'],
            down: vec!['k', 's'],
            left: vec!['j', 'a'],
            right: vec!['l', 'd'],
            quit: vec!['q'],
        },
        messages: Messages {
            score: "Score:".into(),
            prompt: "Move:".into(),
            won: "Won!".into(),
            caught: "Caught!".into(),
        },
    };
    change(&mut rules);
    rules
}

fn pictured(rows: &[&str]) -> Maze {
    let (mut tiles, mut start, mut ghosts) = (Vec::new(), Cell::default(), Vec::new());
    for (row, glyphs) in (0..).zip(rows) {
        for (column, glyph) in (0..).zip(glyphs.chars()) {
            match glyph {
                '@' => start = Cell::new(row, column),
                'G' => ghosts.push(Cell::new(row, column)),
                _ => {}
            }
            tiles.push(match glyph {
                '#' => Tile::Wall,
                '.' => Tile::Food,
                '?' => Tile::Target,
                _ => Tile::Empty,
            });
        }
    }
    let mut maze = Maze::new(rows[0].len() as i32, tiles, start);
    maze.ghosts = ghosts;
    maze
}
