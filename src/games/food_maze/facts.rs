//! What the handout and the starters quote.

use crate::reference::food_maze::{Maze, Rules, State, Tile, file};
use crate::reference::grid::Cell;

const SAMPLE: [&str; 4] = ["######", "#@ . #", "#  #?#", "######"];

const STARTER: [&str; 9] = [
    "###############",
    "#     #      ?#",
    "# ### # ##### #",
    "#   #   #     #",
    "# # ##### ### #",
    "# #     #   # #",
    "# ##### ### # #",
    "#@            #",
    "###############",
];

pub fn of(rules: &Rules) -> toml::Table {
    let as_file = |picture| file::write(&pictured(picture), rules.codes, None).trim_end().to_owned();
    let (sample_file, starter_file) = (as_file(&SAMPLE[..]), as_file(&STARTER[..]));
    let sample_screen = State::new(pictured(&SAMPLE)).screen(rules).text.trim_end().to_owned();
    let literal = literals(rules);
    toml::toml! {
        sample_file = sample_file
        sample_screen = sample_screen
        starter_file = starter_file
        literal = literal
    }
}

/// Settings as string and character literals that C++, Java and Rust all accept.
fn literals(rules: &Rules) -> toml::Table {
    let string = |text: &str| format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""));
    let characters = |keys: &[char]| keys.iter().map(|key| format!("{key:?}")).collect::<Vec<_>>();
    let glyphs = rules.glyphs;
    let [empty, wall, player, target] =
        [glyphs.empty, glyphs.wall, glyphs.player, glyphs.target].map(|glyph| string(&glyph.to_string()));
    let prompt = string(&format!("{} ", rules.messages.prompt));
    let (up, quit) = (characters(&rules.keys.up), characters(&rules.keys.quit));
    toml::toml! {
        empty = empty
        wall = wall
        player = player
        target = target
        prompt = prompt
        up = up
        quit = quit
    }
}

fn pictured(picture: &[&str]) -> Maze {
    let glyphs = picture.concat();
    let tile = |glyph| match glyph {
        '#' => Tile::Wall,
        '.' => Tile::Food,
        '?' => Tile::Target,
        _ => Tile::Empty,
    };
    let columns = picture[0].len() as i32;
    let start = glyphs.find('@').unwrap_or_default() as i32;
    Maze::new(columns, glyphs.chars().map(tile).collect(), Cell::new(start / columns, start % columns))
}
