//! Every way that the rules let a turn go.

use super::{maze, room};
use crate::reference::grid::Direction::{self, Down, Left, Right, Up};
use crate::reference::room_maze::{Outcome, Positions, text};
use std::collections::BTreeSet;

/// Each outcome is the mouse's room, the cat's room and the ending. Their order does not count.
#[track_caller]
fn assert_outcomes(walls: &str, mouse: &str, cat: Option<&str>, way: Direction, expected: &[&str]) {
    let describe = |Outcome { after, ending, .. }| {
        let rooms = [Some(after.mouse), after.cat].into_iter().flatten().map(text::room);
        Vec::from_iter(rooms.chain(ending.map(|ending| format!("{ending:?}")))).join(" ")
    };
    let outcomes = maze(walls).outcomes(Positions { mouse: room(mouse), cat: cat.map(room) }, way);
    let found: BTreeSet<String> = outcomes.into_iter().map(describe).collect();
    assert_eq!(found, expected.iter().map(ToString::to_string).collect());
}

#[test]
fn without_a_cat_a_turn_goes_one_way() {
    assert_outcomes("", "c3", None, Left, &["c2"]);
    assert_outcomes("c2|c3", "c3", None, Left, &["c3"]);
    assert_outcomes("", "a1", None, Up, &["a1"]);
    assert_outcomes("", "d5", None, Down, &["e5 Cheese"]);
}

#[test]
fn the_cat_stays_or_takes_one_step_but_not_through_a_wall_or_off_the_grid() {
    assert_outcomes("c4|c5", "a1", Some("c5"), Right, &["a2 c5", "a2 b5", "a2 d5"]);
}

#[test]
fn when_the_mouse_is_blocked_the_cat_may_move_or_not() {
    assert_outcomes("a1|a2", "a1", Some("e1"), Right, &["a1 e1", "a1 d1", "a1 e2"]);
}

#[test]
fn the_cat_catches_the_mouse_in_the_room_that_it_has_moved_to() {
    assert_outcomes("", "a3", Some("a5"), Right, &["a4 a5", "a4 b5", "a4 a4 Caught"]);
    assert_outcomes("", "a4", Some("a5"), Left, &["a3 a5", "a3 b5", "a3 a4"]);
}

#[test]
fn a_mouse_that_walks_into_the_cat_is_caught_missed_or_refused() {
    let (caught, missed, refused) =
        (["a5 a5 Caught"], ["a5 a4", "a5 b5"], ["a4 a5", "a4 b5", "a4 a4 Caught"]);
    assert_outcomes("", "a4", Some("a5"), Right, &[&caught[..], &missed, &refused].concat());
}

#[test]
fn a_wall_keeps_mouse_and_cat_apart() {
    assert_outcomes("a4|a5", "a4", Some("a5"), Right, &["a4 a5", "a4 b5"]);
}

#[test]
fn the_cheese_wins_before_or_after_the_cats_step_unless_that_step_catches() {
    let expected = ["e5 d5 Cheese", "e5 c5 Cheese", "e5 e5 Caught"];
    assert_outcomes("d4|d5", "e4", Some("d5"), Right, &expected);
}

#[test]
fn the_cat_may_enter_the_cheeses_room_and_the_game_goes_on() {
    assert_outcomes("d4|d5", "a1", Some("d5"), Down, &["b1 d5", "b1 c5", "b1 e5"]);
}

#[test]
fn with_the_cat_on_the_cheese_the_mouse_may_win_or_lose() {
    let entered = ["e5 e5 Cheese", "e5 e5 Caught", "e5 e4 Cheese"];
    let refused = ["e4 e5", "e4 e4 Caught"];
    assert_outcomes("d5|e5", "e4", Some("e5"), Right, &[&entered[..], &refused].concat());
}
