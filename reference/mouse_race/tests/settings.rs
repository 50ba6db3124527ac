//! Which settings an instructor may choose.

use super::{race, rules};
use crate::reference::mouse_race::{Race, Rules};
use crate::reference::tests::refused;

#[track_caller]
fn assert_refused(key: &str, change: impl FnOnce(&mut Rules)) {
    assert_eq!(refused(Race::new(rules(change))).as_deref(), Some(key));
}

#[test]
fn a_key_is_not_empty_has_no_space_and_does_one_thing() {
    assert_refused("keys.north", |rules| rules.keys.north.clear());
    assert_refused("keys.east", |rules| rules.keys.east = "go east".into());
    assert_refused("keys.west", |rules| rules.keys.west = "n".into());
}

#[test]
fn the_undo_key_may_clash_only_while_undo_is_off() {
    race(|rules| rules.keys.north = "u".into());
    assert_refused("keys.undo", |rules| (rules.keys.north, rules.undo) = ("u".into(), true));
}

#[test]
fn glyphs_differ_and_all_but_the_floor_are_visible() {
    assert_refused("glyphs.wall", |rules| rules.glyphs.wall = '\u{a0}');
    assert_refused("glyphs.mouse", |rules| rules.glyphs.mouse = '\x07');
    assert_refused("glyphs.cheese", |rules| rules.glyphs.cheese = '#');
    assert_refused("glyphs.floor", |rules| rules.glyphs.floor = '\n');
}

#[test]
fn the_cats_glyph_may_clash_only_while_there_is_no_cat() {
    race(|rules| rules.glyphs.cheese = 'C');
    assert_refused("glyphs.cat", |rules| (rules.glyphs.cheese, rules.cat) = ('C', true));
}

#[test]
fn costs_and_the_bonus_are_from_0_to_a_million() {
    race(|rules| (rules.move_cost, rules.cheese_bonus) = (0, 1_000_000));
    for amount in [-1, 1_000_001] {
        assert_refused("move_cost", |rules| rules.move_cost = amount);
        assert_refused("bump_cost", |rules| rules.bump_cost = Some(amount));
        assert_refused("cheese_bonus", |rules| rules.cheese_bonus = amount);
        assert_refused("caught_cost", |rules| rules.caught_cost = amount);
    }
}

#[test]
fn undo_is_from_1_to_500_deep() {
    for (allowed, beyond) in [(1, 0), (500, 501)] {
        race(|rules| rules.undo_depth = allowed);
        assert_refused("undo_depth", |rules| rules.undo_depth = beyond);
    }
}

#[test]
fn a_message_that_students_must_print_is_not_blank() {
    assert_refused("messages.welcome", |rules| rules.messages.welcome.clear());
    assert_refused("messages.prompt", |rules| rules.messages.prompt = " ".into());
    assert_refused("messages.bump", |rules| rules.messages.bump = "\n".into());
    assert_refused("messages.game_over", |rules| rules.messages.game_over.clear());
}

#[test]
fn a_score_line_with_no_place_for_the_score_gets_one_at_its_end() {
    let race = race(|rules| {
        rules.messages.score = "Points: ".into();
        rules.messages.final_score = "{score} in all".into();
    });
    assert_eq!(race.rules.messages.score, "Points: {score}");
    assert_eq!(race.rules.messages.final_score, "{score} in all");
}
