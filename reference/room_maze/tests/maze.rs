//! Rooms and walls, their names, and how many there may be.

use super::{RULES, maze, room, rooms};
use crate::reference::grid::Direction::{Down, Left, Right, Up};
use crate::reference::grid::Passage;
use crate::reference::grid::{Terrain, distance};
use crate::reference::room_maze::{Maze, Rules, START, Wall, doorways, text};
use crate::reference::tests::{at, refused, seeded};
use std::collections::BTreeSet;

mod notation {
    use super::*;

    #[test]
    fn a_room_is_its_rows_letter_and_its_columns_number() {
        assert_eq!([at(0, 0), at(1, 3), at(11, 11)].map(text::room), ["a1", "b4", "l12"]);
    }

    #[test]
    fn a_room_off_the_grid_still_has_a_printable_name() {
        assert_eq!([at(-1, 0), at(0, -1), at(30, 0), at(-200, 0)].map(text::room), ["`1", "a0", "?1", "?1"]);
    }

    #[test]
    fn a_wall_is_two_rooms_with_a_bar_between() {
        assert_eq!(text::wall(Wall(at(0, 0), at(1, 0))), "a1|b1");
    }
}

mod walls {
    use super::*;

    #[test]
    fn the_start_is_a1_and_the_cheese_is_in_the_opposite_corner() {
        assert_eq!([START, maze("").cheese()], [room("a1"), room("e5")]);
        assert_eq!(Maze { size: 3, ..maze("") }.cheese(), room("c3"));
    }

    #[test]
    fn a_wall_blocks_from_both_sides_in_whichever_order_it_is_written() {
        for maze in [maze("b2|c2"), maze("c2|b2")] {
            assert_eq!([maze.passage(room("b2"), Down), maze.passage(room("c2"), Up)], [Passage::Wall; 2]);
            assert_eq!(maze.neighbours(room("b2")), rooms("a2 b1 b3"));
            assert_eq!(maze.walls[0].sorted(), Wall(room("b2"), room("c2")));
        }
    }

    #[test]
    fn the_grid_ends_on_all_four_sides() {
        for (name, way) in [("a3", Up), ("e3", Down), ("c1", Left), ("c5", Right)] {
            assert_eq!(maze("").passage(room(name), way), Passage::Edge, "{name}");
            assert_eq!(maze("").neighbours(room(name)).len(), 3, "{name}");
        }
    }

    #[test]
    fn there_are_40_places_for_a_wall_each_between_adjacent_rooms() {
        assert_eq!(doorways(5).count(), 40);
        assert_eq!(BTreeSet::from_iter(doorways(5).map(Wall::sorted)).len(), 40);
        let grid = maze("");
        for Wall(one, other) in doorways(5) {
            assert!(grid.contains(one) && grid.contains(other) && distance(one, other) == 1);
        }
    }
}

mod random {
    use super::*;

    fn is_solvable(maze: &Maze) -> bool {
        maze.routes(START).contains_key(&maze.cheese())
    }

    #[test]
    fn a_maze_has_8_distinct_walls_which_may_fall_anywhere() {
        let mut seen = BTreeSet::new();
        for seed in 0..50 {
            let walls = Maze::random(RULES, &mut seeded(seed)).walls;
            let distinct = BTreeSet::from_iter(walls.iter().map(|wall| wall.sorted()));
            assert_eq!((walls.len(), distinct.len()), (8, 8));
            seen.extend(distinct);
        }
        assert_eq!(seen, doorways(5).collect());
    }

    #[test]
    fn scattered_walls_may_cut_off_the_cheese() {
        assert!((0..100).any(|seed| !is_solvable(&Maze::scattered(RULES, &mut seeded(seed)))));
    }

    #[test]
    fn the_references_own_maze_always_has_a_way_through() {
        let crowded = Rules { size: 4, walls: 12, ..RULES };
        assert!((0..20).all(|seed| is_solvable(&Maze::random(crowded, &mut seeded(seed)))));
    }
}

mod settings {
    use super::*;

    #[test]
    fn the_size_is_from_3_to_12() {
        for (allowed, beyond) in [(3, 2), (12, 13)] {
            let rules = Rules { size: allowed, walls: 1, ..RULES };
            assert_eq!(rules.check().unwrap(), rules);
            assert_eq!(refused(Rules { size: beyond, ..rules }.check()).as_deref(), Some("size"));
        }
    }

    #[test]
    fn walls_take_at_least_one_place_and_at_most_half_of_them() {
        for (size, allowed, beyond) in [(5, 1, 0), (5, 20, 21), (3, 6, 7)] {
            let rules = Rules { size, walls: allowed, ..RULES };
            assert_eq!(rules.check().unwrap(), rules);
            assert_eq!(refused(Rules { walls: beyond, ..rules }.check()).as_deref(), Some("walls"));
        }
    }
}
