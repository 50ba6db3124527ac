use crate::engine::lexicon::mazes::{claims_victory, direction_named};
use crate::engine::lexicon::scores::is_called_a_score;
use crate::engine::readers::offers::*;
use crate::engine::readers::words::{is_worded, last_phrase, words};
use crate::reference::grid::Direction;

fn set(keys: &str) -> KeySet {
    Vec::from_iter(keys.split(' ').map(str::to_owned)).try_into().unwrap()
}

#[test]
fn the_keys_that_are_offered_come_first_and_words_last() {
    for (text, first) in [
        ("Move: ", ["u d l r", "U D L R", "w s a d"]),
        ("Move (w/a/s/d): ", ["w s a d", "W S A D", "u d l r"]),
        ("1 up, 2 down, 3 left, 4 right: ", ["1 2 3 4", "u d l r", "U D L R"]),
        ("up 1, down 2, left 3, right 4, or w a s d: ", ["w s a d", "W S A D", "1 2 3 4"]),
        ("north, south, west or east: ", ["u d l r", "U D L R", "north south west east"]),
    ] {
        assert_eq!(candidates(text)[..3], first.map(set), "{text}");
    }
    assert!(are_words(candidates("Move: ").last().unwrap()));
}

#[test]
fn a_set_is_offered_only_whole_and_numbers_only_beside_directions() {
    assert_eq!(
        ["(u)p (d)own (l)eft (r)ight", "Use WASD", "u, d or l"].map(offers_moves),
        [true, true, false]
    );
    assert_eq!(
        ["8 up 2 4 6", "Walls 8 2 4 6", "8 up 2 4"].map(|text| offers(text, &set("8 2 4 6"))),
        [true, false, false]
    );
    assert!(offers("u d l r", &set("u d l r")));
}

#[test]
fn answers_are_lone_keys_and_marked_words() {
    assert_eq!(lone_keys("I think it's a maze: b, or a to attack"), ["b", "a"]);
    assert_eq!(marked_words("Type 'go', STOP or oui/non now"), ["go", "STOP", "oui", "non"]);
    assert_eq!(offered_for("p to play or x", &["play"]), ["p", "x"]);
    assert_eq!(offered_for("p if you want to play for fun, x", &["play"]), [""; 0]);
    assert_eq!(choice("stop: s, go: g", [&["stop"], &["go"]]), Some(["s", "g"].map(str::to_owned)));
}

#[test]
fn a_quit_key_is_no_key_for_a_move() {
    for (text, keys, quits) in [
        ("Move: ", "u d l r", "q Q"),
        ("Move u, or x to exit: ", "u d l r", "x X q Q exit EXIT Exit"),
        ("Go or stop: ", "up down left right", "q Q quit QUIT Quit exit EXIT Exit stop"),
        ("Go or stop: ", "u d l r", "q Q"),
        ("Choose 5: ", "1 2 3 4", "5 q Q"),
        ("Choose 5: ", "u d l r", "q Q 5"),
    ] {
        assert_eq!(quit_candidates(text, &set(keys), "q").join(" "), quits, "{text}");
    }
}

#[test]
fn words_are_told_from_the_glyphs_of_a_drawing() {
    assert_eq!(Vec::from_iter(words("catRoom is UP2date")), ["cat", "room", "is", "up", "date"]);
    assert_eq!(
        ["XXOXX", "X", "ééé", "Go on", "cat", "继续"].map(is_worded),
        [false, false, false, false, true, true]
    );
    assert_eq!(last_phrase("Ouch! Your move, a or b: 3 x"), ["your", "move", "or"]);
}

#[test]
fn the_lexicon_knows_directions_wins_and_scores() {
    assert_eq!(["west", "wall"].map(direction_named), [Some(Direction::Left), None]);
    assert_eq!(["You've WON!", "Try to win"].map(claims_victory), [true, false]);
    assert_eq!(["scored", "moves"].map(|word| is_called_a_score(&[word.to_owned()])), [true, false]);
}

#[test]
fn a_prompt_may_show_a_whole_answer() {
    use crate::engine::readers::offers::samples;
    assert_eq!(samples("Sign by typing \"I will play fair\":"), ["I will play fair"]);
    assert_eq!(samples("Your window's size (e.g. 80 24), or it's 04/27: "), ["80 24", "04/27"]);
    assert_eq!(samples("When (DD.MM.YYYY h:mm)? Phone: xxx-xxxx"), ["10.10.2010", "1:10", "101-2010"]);
    assert_eq!(samples("Your 4-digit PIN, or 10 Ziffern: "), ["1234", "1234567891"]);
    assert!(samples("Room 12: up/down, y/n or well-done?").is_empty());
}
