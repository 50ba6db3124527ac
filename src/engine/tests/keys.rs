use crate::engine::keys::{CERTAIN_REFUSAL, Effect, FAILURE, KeyMap, Presses};
use crate::reference::grid::Direction::{Down, Left, Right, Up};
use crate::reference::grid::{Cell, Direction};
use std::collections::BTreeMap;

const HERE: Cell = Cell::new(5, 5);

/// Each letter is one press: a step `u`, `d`, `l` or `r`, the same in capitals at a wall, a `j`ump,
/// a `J`ump at a wall, a `s`tay, a certain refusal `x`, a failure `!`, or one `?` that a wall may explain.
fn presses(assumed: Direction, history: &str) -> Presses {
    let mut presses = Presses::default();
    for letter in history.chars() {
        let step = "udlr".find(letter.to_ascii_lowercase()).map(|way| HERE.step(Direction::ALL[way]));
        match letter {
            'x' => presses.refused(assumed, CERTAIN_REFUSAL),
            '?' => presses.refused(assumed, 1),
            '!' => presses.failed(assumed, FAILURE),
            's' => presses.moved(HERE, HERE, assumed, true),
            _ => presses.moved(HERE, step.unwrap_or_default(), assumed, letter.is_lowercase()),
        }
    }
    presses
}

fn keys(histories: [&str; 4]) -> KeyMap<char> {
    let meant = || "udlr".chars().zip(Direction::ALL);
    let all = meant().zip(histories).map(|((key, way), history)| (key, presses(way, history)));
    KeyMap::of(meant(), &BTreeMap::from_iter(all))
}

#[test]
fn a_key_goes_the_way_of_three_moves_in_four() {
    for (history, effect) in [
        ("", Effect::Untried),
        ("uuul", Effect::Moves(Up)),
        ("uuuj", Effect::Moves(Up)),
        ("uul", Effect::Untried),
        ("uuj", Effect::Untried),
        ("uuulllj", Effect::Untried),
        ("uuullljj", Effect::Erratic),
        ("uDDDDJJJsss", Effect::Moves(Up)),
        ("uLLL", Effect::Moves(Left)),
        ("uddd", Effect::Moves(Down)),
        ("D", Effect::Moves(Down)),
        ("xx?", Effect::Untried),
        ("xx??", Effect::Dead),
        ("xxxul", Effect::Untried),
    ] {
        assert_eq!(keys([history, "", "", ""]).effect('u'), effect, "{history}");
    }
}

#[test]
fn an_untried_key_is_taken_to_be_swapped_with_the_one_that_goes_its_way() {
    let keys = keys(["d", "", "l", ""]);
    let assumed = ['u', 'd', 'l', 'r', 'z'].map(|key| keys.assumed(key));
    assert_eq!(assumed, [Some(Down), Some(Up), Some(Left), Some(Right), None]);
    assert_eq!(Direction::ALL.map(|way| keys.keys_for(way)), [['d'], ['u'], ['l'], ['r']]);
    assert_eq!((keys.right_keys(), keys.has_dead_key(), keys.none_works()), (1, false, false));
}

#[test]
fn a_dead_or_erratic_key_is_not_planned_with() {
    let keys = keys(["xxx", "jjjjjjjj", "", ""]);
    assert_eq!(['u', 'd', 'l'].map(|key| keys.is_usable(key)), [false, false, true]);
    assert_eq!([Up, Left].map(|way| keys.key_for(way)), [None, Some('l')]);
    assert_eq!((keys.right_keys(), keys.has_dead_key(), keys.none_works()), (0, true, true));
}

#[test]
fn two_failures_kill_a_key_unless_a_key_that_works_fails_too() {
    let effects =
        [["!!", "d"], ["!!", "d!"], ["!!!!!!", "d!"]].map(|[up, down]| keys([up, down, "", ""]).effect('u'));
    assert_eq!(effects, [Effect::Dead, Effect::Untried, Effect::Dead]);
}
