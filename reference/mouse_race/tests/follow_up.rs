//! What the second assignment adds: the cat, undo and the top ten.

use super::{MAZE, SHORTEST_GAME, board, game, race, turn};
use crate::reference::Console;
use crate::reference::mouse_race::RaceConsole;
use crate::reference::tests::{Scripted, press, rolls, seeded};
use std::collections::BTreeSet;

const UP: usize = 0;
const DOWN: usize = 1;
const LEFT: usize = 2;
const RIGHT: usize = 3;

fn corridor(cells: &str) -> String {
    format!("#######\n#{cells}#\n#######\n")
}

/// A game with all three additions, from this picture of a corridor, in which the cat tries these ways.
fn chase(cells: &str, cat_tries: &[usize]) -> RaceConsole<Scripted> {
    let race = race(|rules| {
        rules.maze = corridor(&cells.replace('C', " "));
        (rules.cat, rules.undo, rules.top_ten) = (true, true, true);
    });
    let start = cells.replace(['%', '$'], "").find('C').unwrap();
    RaceConsole::new(race, rolls(&[&[start], cat_tries].concat()), "")
}

#[track_caller]
fn assert_caught(mut game: RaceConsole<Scripted>, keys: &str, cells: &str, score: i64) {
    let reply = press(&mut game, keys);
    let expected = format!("{}Caught!\nYour score was {score}\n", corridor(cells));
    assert!(reply.over && reply.text.starts_with(&expected), "{}", reply.text);
}

mod cat {
    use super::*;

    #[test]
    fn it_may_start_on_45_of_the_47_open_cells() {
        let race = race(|rules| rules.cat = true);
        let starts = race.cat_starts();
        assert_eq!(starts.len(), 45);
        assert!(starts.iter().all(|&cell| race.maze.is_open(cell)));
        assert!(!starts.contains(&race.maze.start) && !starts.contains(&race.maze.cheese));
    }

    #[test]
    fn the_dice_choose_its_start() {
        let race = race(|rules| (rules.cat, rules.maze) = (true, corridor(" % $ ")));
        let first_row = |seed| {
            let text = RaceConsole::new(race.clone(), seeded(seed), "").open().text;
            text.lines().find(|line| line.contains('%')).unwrap().to_owned()
        };
        assert_eq!(
            Vec::from_iter(BTreeSet::from_iter((0..30).map(first_row))),
            ["# % $C#", "# %C$ #", "#C% $ #"]
        );
    }

    #[test]
    fn it_tries_one_step_after_each_move_and_walls_stop_it() {
        for (way, after) in [(LEFT, "$%C  "), (RIGHT, "$%  C"), (UP, "$% C "), (DOWN, "$% C ")] {
            assert_eq!(press(&mut chase("$ %C ", &[way]), "w").text, turn(&corridor(after), -1));
        }
    }

    #[test]
    fn it_hides_the_cheese_only_while_it_stands_there() {
        let mut game = chase("% C$ ", &[RIGHT, RIGHT]);
        assert_eq!(press(&mut game, "e").text, turn(&corridor(" % C "), -1));
        assert_eq!(press(&mut game, "w").text, turn(&corridor("%  $C"), -2));
    }

    #[test]
    fn stepping_onto_the_mouse_ends_the_game_and_costs_100() {
        assert_caught(chase("% C $", &[LEFT]), "e", " C  $", -101);
    }

    #[test]
    fn it_can_catch_a_mouse_that_has_bumped() {
        assert_caught(chase("%C  $", &[LEFT]), "n", "C   $", -101);
    }

    #[test]
    fn a_mouse_that_walks_into_it_is_caught_at_once() {
        assert_caught(chase("%C  $", &[]), "e", " C  $", -101);
    }

    #[test]
    fn meeting_it_on_the_cheese_earns_no_bonus() {
        assert_caught(chase("% $C ", &[LEFT]), "ee", "  C  ", -102);
    }

    #[test]
    fn it_gets_no_turn_once_the_mouse_has_the_cheese() {
        let reply = press(&mut chase("%$C  ", &[]), "e");
        assert!(reply.over && reply.text.contains("CHEESE!\nYour score was 99\n"), "{}", reply.text);
    }
}

mod undo {
    use super::*;

    #[test]
    fn it_restores_mouse_cat_and_score_move_by_move() {
        let mut game = chase("$% C ", &[RIGHT, LEFT]);
        assert_eq!(press(&mut game, "ew").text, turn(&corridor("$% C "), -2));
        assert_eq!(press(&mut game, "u").text, turn(&corridor("$ % C"), -1));
        assert_eq!(press(&mut game, "u").text, turn(&corridor("$% C "), 0));
    }

    #[test]
    fn it_goes_back_40_moves() {
        let keys = "ew".repeat(20) + &"u".repeat(40);
        assert_eq!(press(&mut game(|rules| rules.undo = true), &keys).text, turn(MAZE, 0));
    }

    #[test]
    fn it_refunds_a_bump_and_passes_over_an_unknown_key() {
        assert_eq!(press(&mut game(|rules| rules.undo = true), "enxu").text, turn(&board(1, 2), -1));
    }

    #[test]
    fn with_no_move_left_it_says_so_and_changes_nothing() {
        for keys in ["u", "euu"] {
            let reply = press(&mut game(|rules| rules.undo = true), keys);
            assert_eq!(reply.text, format!("Nothing to undo.\n{}", turn(MAZE, 0)));
            assert!(!reply.over);
        }
    }
}

mod top_ten {
    use super::*;

    fn after(saved: &str) -> RaceConsole<Scripted> {
        RaceConsole::new(race(|rules| rules.top_ten = true), rolls(&[]), saved)
    }

    fn listed(text: &str) -> Vec<i64> {
        let places = text.split_once("Top ten\n").expect("a list").1.lines();
        let score =
            |(place, line): (i32, &str)| line.trim().strip_prefix(&format!("{place}. "))?.parse().ok();
        (1..).zip(places).map_while(score).collect()
    }

    #[test]
    fn a_first_run_opens_with_ten_empty_places() {
        assert_eq!(listed(&after("").open().text), [-10000; 10]);
    }

    #[test]
    fn the_end_lists_the_new_score_in_its_place_and_drops_the_eleventh() {
        let reply = press(&mut after("1 2 3 4 5 6 7 8 90 9"), SHORTEST_GAME);
        assert_eq!(listed(&reply.text), [90, 82, 9, 8, 7, 6, 5, 4, 3, 2]);
    }

    #[test]
    fn a_lost_game_is_listed_too() {
        assert_eq!(listed(&press(&mut chase("%C  $", &[]), "e").text)[..2], [-101, -10000]);
    }

    #[test]
    fn a_second_run_opens_with_the_score_of_the_first() {
        let mut first = after("");
        press(&mut first, SHORTEST_GAME);
        let [(name, saved)] = &first.files_written()[..] else { panic!("not one file") };
        assert_eq!(name, RaceConsole::<Scripted>::SCORES_FILE);
        assert_eq!(listed(&after(saved).open().text)[..2], [82, -10000]);
    }

    #[test]
    fn nothing_is_saved_before_the_end() {
        let mut game = after("50");
        press(&mut game, "es");
        assert_eq!(game.files_written(), []);
    }

    #[test]
    fn what_is_no_score_in_the_file_is_passed_over() {
        assert_eq!(listed(&after("7\nseven\n-3\n").open().text)[..3], [7, -3, -10000]);
    }
}
