//! Which settings an instructor may choose.

use super::rules;
use crate::reference::food_maze::Rules;
use crate::reference::tests::refused;

#[track_caller]
fn assert_allowed(change: impl FnOnce(&mut Rules)) {
    assert_eq!(refused(rules(change).check()), None);
}

#[track_caller]
fn assert_refused(key: &str, change: impl FnOnce(&mut Rules)) {
    assert_eq!(refused(rules(change).check()).as_deref(), Some(key));
}

#[test]
fn a_side_is_from_7_to_40() {
    for (allowed, beyond) in [(7, 6), (40, 41)] {
        assert_allowed(|rules| (rules.rows, rules.columns) = (allowed, allowed));
        assert_refused("rows", |rules| rules.rows = beyond);
        assert_refused("columns", |rules| rules.columns = beyond);
    }
}

#[test]
fn food_is_worth_from_1_to_a_million() {
    for (allowed, beyond) in [(1, 0), (1_000_000, 1_000_001)] {
        assert_allowed(|rules| rules.food = allowed);
        assert_refused("food", |rules| rules.food = beyond);
    }
}

#[test]
fn the_file_has_a_plain_name_and_no_folder() {
    assert_allowed(|rules| rules.file = "My maze_2-b.dat".into());
    for name in ["", "..", "-maze", "mazes/first.txt", "C:maze"] {
        assert_refused("file", |rules| rules.file = name.into());
    }
}

#[test]
fn codes_differ_and_the_ghosts_counts_only_with_a_ghost() {
    assert_refused("codes.target", |rules| (rules.codes.target, rules.ghost) = (0, false));
    assert_refused("codes.ghost", |rules| rules.codes.target = 4);
    assert_allowed(|rules| (rules.codes.target, rules.ghost) = (4, false));
}

#[test]
fn glyphs_differ_and_the_ghosts_counts_only_with_a_ghost() {
    assert_refused("glyphs.food", |rules| (rules.glyphs.food, rules.ghost) = ('#', false));
    assert_refused("glyphs.ghost", |rules| rules.glyphs.target = 'G');
    assert_allowed(|rules| (rules.glyphs.target, rules.ghost) = ('G', false));
}

#[test]
fn the_only_invisible_glyph_is_a_space_for_an_empty_cell() {
    assert_refused("glyphs.empty", |rules| rules.glyphs.empty = '\t');
    assert_refused("glyphs.player", |rules| rules.glyphs.player = '\x07');
    assert_refused("glyphs.food", |rules| (rules.glyphs.empty, rules.glyphs.food) = ('_', ' '));
}

#[test]
fn an_action_has_one_to_four_visible_ascii_keys() {
    assert_allowed(|rules| rules.keys.up = vec!['i', 'W', '8', '^']);
    for keys in ["", "12345", "é", "i "] {
        assert_refused("keys.up", |rules| rules.keys.up = keys.chars().collect());
        assert_refused("keys.quit", |rules| rules.keys.quit = keys.chars().collect());
    }
}

#[test]
fn no_key_does_two_things() {
    assert_refused("keys.right", |rules| rules.keys.right.push('w'));
    assert_refused("keys.quit", |rules| rules.keys.quit.push('s'));
}

#[test]
fn each_message_is_one_line_and_unlike_the_others() {
    assert_refused("messages.score", |rules| rules.messages.score = " ".into());
    assert_refused("messages.won", |rules| rules.messages.won = "You\nwin".into());
    assert_refused("messages.caught", |rules| rules.messages.caught = rules.messages.won.clone());
}
