//! The assignment's maze, and those that an instructor may draw instead.

use super::{MAZE, SHORTEST_GAME, game, race, rules, turn};
use crate::reference::Console;
use crate::reference::grid::Terrain;
use crate::reference::mouse_race::{Glyphs, Race};
use crate::reference::tests::at;

const OTHER_GLYPHS: Glyphs = Glyphs { wall: 'X', floor: '.', mouse: 'm', cheese: 'o', cat: 'C' };

fn in_other_glyphs(maze: &str) -> String {
    maze.replace('#', "X").replace(' ', ".").replace('%', "m").replace('$', "o")
}

#[track_caller]
fn assert_refused(maze: &str, why: &str) {
    let bad = Race::new(rules(|rules| rules.maze = maze.into())).unwrap_err();
    assert!(bad.key == "maze" && bad.why.contains(why), "{bad:?}");
}

#[test]
fn the_assignments_maze_has_47_open_cells_and_all_can_be_reached() {
    let maze = race(|_| ()).maze;
    assert_eq!((maze.start, maze.cheese), (at(1, 1), at(10, 10)));
    assert_eq!(maze.open_cells().count(), 47);
    assert!(maze.open_cells().eq(maze.routes(maze.start).into_keys()));
}

#[test]
fn its_shortest_game_takes_the_known_18_moves() {
    let Race { rules, maze } = race(|_| ());
    let keys: String = maze.shortest_game().unwrap().into_iter().map(|way| rules.keys.of(way)).collect();
    assert_eq!(keys, SHORTEST_GAME);
}

#[test]
fn the_outer_wall_is_part_of_the_maze_and_nothing_beyond_is() {
    let maze = race(|_| ()).maze;
    assert!(maze.contains(at(0, 0)) && maze.contains(at(11, 11)));
    for cell in [at(-1, 1), at(1, -1), at(12, 1), at(1, 12)] {
        assert!(!maze.contains(cell) && !maze.is_open(cell), "{cell:?}");
    }
}

#[test]
fn indentation_and_blank_lines_are_no_part_of_a_maze() {
    let indented = format!("\n  {}\n", MAZE.replace('\n', " \r\n  "));
    assert_eq!(race(|rules| rules.maze = indented).maze, race(|_| ()).maze);
}

#[test]
fn new_glyphs_draw_the_game_whether_or_not_the_maze_is_redrawn() {
    let redrawn = in_other_glyphs(MAZE);
    for maze in [MAZE, &redrawn, &redrawn.replace('.', " ")] {
        let text = game(|rules| (rules.maze, rules.glyphs) = (maze.into(), OTHER_GLYPHS)).open().text;
        assert!(text.ends_with(&turn(&redrawn, 0)), "{text}");
    }
}

#[test]
fn a_maze_may_not_mix_the_two_sets_of_glyphs() {
    let mixed = rules(|rules| (rules.maze, rules.glyphs) = (MAZE.replace(' ', "."), OTHER_GLYPHS));
    assert!(Race::new(mixed).unwrap_err().why.contains("row 2 of the maze has `.`"));
}

#[test]
fn a_maze_that_fits_both_sets_of_glyphs_is_read_in_the_instructors() {
    let maze = race(|rules| (rules.glyphs.mouse, rules.glyphs.cheese) = ('$', '%')).maze;
    assert_eq!((maze.start, maze.cheese), (at(10, 10), at(1, 1)));
}

#[test]
fn a_maze_has_at_most_60_rows_and_60_columns() {
    let wide = |side| format!("{0}\n#%${1}\n{0}", "#".repeat(side), "#".repeat(side - 3));
    let tall = |side: usize| format!("####\n#%$#\n{}", "####\n".repeat(side - 2));
    for (largest, too_large) in [(wide(60), wide(61)), (tall(60), tall(61))] {
        race(|rules| rules.maze = largest);
        assert_refused(&too_large, "at most 60");
    }
}

#[test]
fn a_maze_needs_no_outer_wall() {
    let race = Race::new(rules(|rules| rules.maze = "\n  % #\n\n   # $\n".into())).unwrap();
    assert_eq!(race.maze.open, [[true, true, false, true], [true; 4], [true, false, true, true]]);
    assert!(!race.maze.has_outer_wall() && race.maze.shortest_game().is_some_and(|moves| moves.len() == 5));
}

#[test]
fn a_ragged_row_or_a_strange_glyph_is_refused_with_its_row() {
    assert_refused("#####\n#%$#\n#####", "row 2 of the maze has 4 cells, and the first has 5");
    assert_refused("#####\n#%C$#\n#####", "row 2 of the maze has `C`");
}

#[test]
fn a_maze_needs_one_mouse_one_cheese_and_a_way_between_them() {
    assert_refused("", "exactly one `%`");
    assert_refused("#####\n#%%$#\n#####", "exactly one `%`");
    assert_refused("#####\n#%  #\n#####", "exactly one `$`");
    assert_refused("#####\n#$%$#\n#####", "exactly one `$`");
    assert_refused("#####\n#%#$#\n#####", "cannot be won");
}

#[test]
fn a_cat_needs_a_cell_to_start_on() {
    let cramped = |cat| Race::new(rules(|rules| (rules.maze, rules.cat) = ("####\n#%$#\n####".into(), cat)));
    assert!(cramped(false).is_ok());
    assert!(cramped(true).unwrap_err().why.contains("no free cell for the cat"));
}
