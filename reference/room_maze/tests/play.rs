//! The game at a keyboard.

use super::{RULES, maze, room};
use crate::reference::Console;
use crate::reference::room_maze::{Game, Positions, Rules};
use crate::reference::tests::{Scripted, press, rolls, seeded};
use std::collections::BTreeSet;

const PROMPT: &str = "Your move (u/d/l/r, or q to quit): ";

/// The cat's roll picks among its open ways, in the order up, down, left, right.
fn chase(walls: &str, mouse: &str, cat: &str, cat_rolls: &[usize]) -> Game<Scripted> {
    let positions = Positions { mouse: room(mouse), cat: Some(room(cat)) };
    Game { maze: maze(walls), positions, dice: rolls(cat_rolls) }
}

fn alone(walls: &str, mouse: &str) -> Game<Scripted> {
    Game { maze: maze(walls), positions: Positions { mouse: room(mouse), cat: None }, dice: rolls(&[]) }
}

#[track_caller]
fn assert_goes_on(mut game: Game<Scripted>, keys: &str, lines: &str) {
    let reply = press(&mut game, keys);
    assert_eq!((reply.text, reply.over), (format!("{lines}\n{PROMPT}"), false));
}

#[track_caller]
fn assert_ends(mut game: Game<Scripted>, keys: &str, lines: &str) {
    let reply = press(&mut game, keys);
    assert_eq!((reply.text, reply.over), (format!("{lines}\n"), true));
}

mod mouse {
    use super::*;

    #[test]
    fn the_game_opens_with_the_walls_both_rooms_and_the_prompt() {
        let reply = chase("a1|b1 c3|c2", "a1", "d2", &[]).open();
        assert_eq!(reply.text, format!("Walls: a1|b1 c3|c2\nMouse: a1\nCat: d2\n{PROMPT}"));
        assert!(!reply.over);
    }

    #[test]
    fn it_starts_in_a1_and_alone_if_the_rules_have_no_cat() {
        let text = Game::new(Rules { cat: false, ..RULES }, seeded(1)).open().text;
        assert!(text.ends_with(&format!("\nMouse: a1\n{PROMPT}")), "{text}");
    }

    #[test]
    fn each_key_moves_it_one_room() {
        for (key, after) in [("u", "b3"), ("d", "d3"), ("l", "c2"), ("r", "c4")] {
            assert_goes_on(alone("", "c3"), key, &format!("Mouse: {after}"));
        }
    }

    #[test]
    fn a_key_may_be_in_upper_case() {
        assert_goes_on(alone("", "a1"), "DR", "Mouse: b2");
    }

    #[test]
    fn a_wall_stops_it_with_a_notice() {
        assert_goes_on(alone("a1|b1", "a1"), "d", "A wall is in the way.\nMouse: a1");
    }

    #[test]
    fn it_cannot_leave_the_grid_and_the_game_goes_on() {
        assert_goes_on(alone("", "a1"), "ul", "The maze ends here.\nMouse: a1");
    }

    #[test]
    fn the_cheese_ends_the_game_with_a_notice() {
        assert_ends(alone("", "a1"), "ddddrrrr", "You found the cheese!");
    }

    #[test]
    fn one_q_ends_the_game() {
        assert_ends(chase("", "a1", "c3", &[]), "q", "You gave up.");
    }

    #[test]
    fn an_unknown_key_is_no_turn() {
        assert_goes_on(chase("", "a1", "c3", &[]), "x", "That is not a move.\nMouse: a1\nCat: c3");
    }
}

mod cat {
    use super::*;

    #[test]
    fn it_starts_in_any_room_but_the_mouses_and_the_cheeses() {
        let start = |seed| Game::new(Rules { size: 3, walls: 1, cat: true }, seeded(seed)).positions.cat;
        let starts: BTreeSet<_> = (0..60).map(|seed| start(seed).unwrap()).collect();
        assert_eq!(Vec::from_iter(starts), ["a2", "a3", "b1", "b2", "b3", "c1", "c2"].map(room));
    }

    #[test]
    fn it_steps_to_the_neighbour_that_the_dice_pick() {
        for (roll, after) in ["b3", "d3", "c2", "c4"].into_iter().enumerate() {
            assert_goes_on(chase("", "a1", "c3", &[roll]), "r", &format!("Mouse: a2\nCat: {after}"));
        }
    }

    #[test]
    fn it_stays_when_it_is_walled_in() {
        assert_goes_on(chase("a4|a5 a5|b5", "a1", "a5", &[]), "r", "Mouse: a2\nCat: a5");
    }

    #[test]
    fn entering_the_mouses_room_ends_the_game() {
        assert_ends(chase("", "a1", "b2", &[0]), "r", "The cat caught you.");
    }

    #[test]
    fn it_can_catch_a_mouse_that_a_wall_has_stopped() {
        assert_ends(chase("a1|a2", "a1", "b1", &[0]), "r", "A wall is in the way.\nThe cat caught you.");
    }

    #[test]
    fn a_mouse_that_walks_into_it_is_caught_at_once() {
        assert_ends(chase("", "a1", "a2", &[]), "r", "The cat caught you.");
    }

    #[test]
    fn it_gets_no_turn_once_the_mouse_has_the_cheese() {
        assert_ends(chase("", "e4", "d5", &[]), "r", "You found the cheese!");
    }
}
