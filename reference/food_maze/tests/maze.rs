//! The table of cells, and the mazes that programs are tried on.

use super::{SAMPLE, pictured};
use crate::reference::food_maze::{Maze, Tile};
use crate::reference::grid::{Cell, Terrain};
use crate::reference::tests::{at, rolls, seeded};

#[test]
fn a_maze_knows_its_size_and_where_its_tiles_are() {
    let maze = pictured(&SAMPLE);
    assert_eq!((maze.rows(), maze.columns()), (4, 6));
    assert_eq!(Vec::from_iter(maze.cells_of(Tile::Food)), [at(1, 3)]);
    assert_eq!(Vec::from_iter(maze.cells_of(Tile::Target)), [at(2, 4)]);
}

#[test]
fn all_that_lies_outside_is_wall_and_cannot_be_changed() {
    let open = pictured(&["@  ", "   "]);
    for cell in [at(-1, 0), at(1, -1), at(2, 0), at(0, 3)] {
        let mut maze = open.clone();
        maze.set(cell, Tile::Food);
        assert_eq!((maze.contains(cell), maze.tile(cell)), (false, Tile::Wall), "{cell:?}");
        assert_eq!(maze, open);
    }
}

#[test]
fn the_edge_is_the_first_and_last_row_and_column() {
    let maze = pictured(&["    ", " @  ", "    "]);
    assert_eq!(Vec::from_iter(maze.cells().filter(|&cell| !maze.is_on_edge(cell))), [at(1, 1), at(1, 2)]);
}

#[test]
fn no_cell_is_reached_through_a_wall_or_across_a_corner() {
    assert_eq!(Vec::from_iter(pictured(&["@.# ", "?#  "]).reachable()), [at(0, 0), at(0, 1), at(1, 0)]);
}

mod random {
    use super::*;

    fn samples() -> impl Iterator<Item = Maze> {
        let sizes = [(7, 7); 12].into_iter().chain([(9, 14), (20, 40)]);
        (0..).zip(sizes).map(|(seed, (rows, columns))| {
            let maze = Maze::random(rows, columns, &mut seeded(seed));
            assert_eq!((maze.rows(), maze.columns()), (rows, columns));
            maze
        })
    }

    /// A maze with five cells in a row inside. An attempt is a roll for each of them, where 0 makes a
    /// wall, then the start and the target.
    fn corridor(attempts: &[[usize; 7]]) -> Maze {
        Maze::random(3, 7, &mut rolls(attempts.as_flattened()))
    }

    #[test]
    fn it_is_walled_all_round_with_food_one_target_an_empty_start_and_no_ghost() {
        for maze in samples() {
            assert!(maze.cells().all(|cell| !maze.is_on_edge(cell) || maze.tile(cell) == Tile::Wall));
            assert_ne!(maze.cells_of(Tile::Food).count(), 0);
            assert_eq!(maze.cells_of(Tile::Target).count(), 1);
            assert_eq!((maze.tile(maze.start), maze.ghosts.len()), (Tile::Empty, 0));
        }
    }

    #[test]
    fn all_of_it_can_be_explored_without_ending_the_game() {
        for mut maze in samples() {
            let target = maze.cells_of(Tile::Target).next().unwrap();
            assert!(maze.reachable().contains(&target));
            maze.set(target, Tile::Wall);
            let open: Vec<Cell> = maze.cells().filter(|&cell| maze.tile(cell) != Tile::Wall).collect();
            assert_eq!(Vec::from_iter(maze.reachable()), open);
        }
    }

    #[test]
    fn a_quarter_of_its_free_cells_hold_food() {
        for maze in samples() {
            let food = maze.cells_of(Tile::Food).count();
            let free = food + maze.cells_of(Tile::Empty).filter(|&cell| cell != maze.start).count();
            assert_eq!(food, free / 4);
        }
    }

    #[test]
    fn what_lies_behind_the_target_is_walled_up() {
        assert_eq!(corridor(&[[1, 2, 3, 1, 1, 0, 3]]), pictured(&["#######", "#@  ?##", "#######"]));
    }

    #[test]
    fn an_attempt_is_dropped_if_it_cannot_be_won_or_under_three_fifths_are_open() {
        let target_on_the_start = [1, 1, 1, 1, 1, 2, 2];
        let target_cut_off = [1, 1, 1, 0, 1, 0, 4];
        let two_fifths_open = [1, 1, 1, 1, 1, 0, 2];
        for dropped in [target_on_the_start, target_cut_off, two_fifths_open] {
            let maze = corridor(&[dropped, [0, 1, 1, 1, 1, 4, 1]]);
            assert_eq!(maze, pictured(&["#######", "##?  @#", "#######"]), "{dropped:?}");
        }
    }
}
