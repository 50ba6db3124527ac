use crate::engine::notices::UsualText;

fn turns(texts: &[(&str, usize)]) -> UsualText {
    UsualText::of(texts.iter().flat_map(|&(text, times)| vec![text; times]))
}

#[test]
fn new_words_symbols_or_order_are_a_notice_and_numbers_and_keys_are_not() {
    let steps = turns(&[("You typed n. Score 3\n#-#\n=", 1)]);
    for (text, is_notice) in [
        ("You typed e. Score -12\n#-#", false),
        ("Ouch", true),
        ("You typed n! Score 3", true),
        ("You Score", true),
        ("Score 3", true),
        ("=-", true),
    ] {
        assert_eq!(steps.lacks(text), is_notice, "{text}");
    }
    assert_eq!(
        turns(&[("Score\n3", 1)]).notices_in("Score\n3\nYou won\n98\n7\nOuch\nScore"),
        "You won\n98\nOuch"
    );
}

#[test]
fn a_notice_that_steps_print_now_and_then_needs_twenty_turns_of_proof() {
    let has_notice = |steps_with_it, bumps: &[(&str, usize)]| {
        turns(&[("Go", 10 - steps_with_it), ("Go\nWall", steps_with_it)])
            .has_notice(&turns(bumps), "Go\nWall")
    };
    assert!(has_notice(0, &[("Go\nWall", 1)]));
    assert!(has_notice(5, &[("Go\nWall", 20)]));
    assert!(!has_notice(6, &[("Go\nWall", 20)]));
    assert!(!has_notice(5, &[("Go\nWall", 19)]));
    assert!(!has_notice(5, &[("Go\nWall", 99), ("Go", 1)]));
    assert!(has_notice(5, &[("Go\nWall", 100), ("Go", 1)]));
}

#[test]
fn two_kinds_of_turn_are_told_apart_by_what_one_always_prints() {
    let (steps, bumps) = (turns(&[("Go", 3)]), turns(&[("Go\nWall", 3)]));
    let mixed = turns(&[("Go", 1), ("Go\nWall", 1)]);
    assert_eq!([&steps, &bumps, &mixed].map(|others| steps.is_told_from(others)), [false, true, false]);
    assert!(!mixed.is_told_from(&bumps));
    assert_eq!(
        ["Go\nWall", "Go", "Ouch"].map(|text| mixed.shares_notice(&bumps, text)),
        [true, false, false]
    );
}

#[test]
fn spacing_is_no_notice() {
    assert!(!turns(&[("Score:3", 1)]).lacks("Score:\t 3"));
}
