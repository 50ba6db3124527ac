//! The further keys of a scenario and of `[compare]`, and what is refused.

use super::meaning::asking;
use super::*;
use crate::games::Generator;

#[test]
fn a_relative_tolerance_grows_with_the_answer() {
    let relative = "relative_tolerance = 1e-4";
    assert!(is_accepted(relative, "Area 2544690.05", "Area 2544687.9"));
    assert!(!is_accepted(relative, "Area 0.001257", "Area 0.002513"));
}

#[test]
fn lines_may_come_in_any_order_but_must_all_come() {
    let any = "any_order = true\ntolerance = 0.1";
    assert!(is_accepted(any, "a 1\nb 2\nb 2\n", "b 2\na 1.05\nb 2\n"));
    for wrong in ["b 2\na 1\n", "a 2\nb 1\nb 2\n", "b 2\nb 2\na 1\na 1\n"] {
        assert!(!is_accepted(any, "a 1\nb 2\nb 2\n", wrong), "{wrong}");
    }
}

#[test]
fn the_end_of_input_printed_as_a_character_is_not_white_space() {
    assert!(!is_accepted("", "8\n", "8\n\u{a0}"));
    assert!(is_accepted("", "1 200\n", "1\u{a0}200\n"));
}

fn generated(template: &str) -> Vec<Scenario> {
    let generator = Some(Generator { template: template.to_owned(), cases: 30 });
    vec![Scenario {
        id: "any".to_owned(),
        generator,
        hint: Some("Mind the sign.".to_owned()),
        ..Scenario::default()
    }]
}

#[test]
fn the_witness_of_generated_inputs_is_the_smallest_that_fails() {
    let halving = |half: fn(i32) -> i32| asking(move |number| half(number.parse().unwrap()).to_string());
    let game = recorded(&halving(|number| number / 2), generated("{{ int(-999, 999) }}\nunread"), "");
    let found = losses(&game, &halving(|number| number >> 1));
    let failing = game.cases[0]
        .expected
        .iter()
        .map(|run| &run.run.lines[0])
        .filter(|line| line.parse::<i32>().unwrap() % 2 < 0);
    let keys = &found[0].losses[0].witness.as_ref().unwrap().keys;
    assert_eq!((keys.len(), Some(keys[0].len())), (1, failing.map(String::len).min()));
    assert_eq!(found[0].losses[0].hint.as_deref(), Some("Mind the sign."));
}

#[test]
fn students_get_other_draws_and_a_draw_that_breaks_the_solution_is_named() {
    let game = draft(generated("{{ int(0, 500) }}"), "");
    let [own, students] = &recordings(&game, &asking(|number| format!("Twice {number}")))[..] else {
        panic!()
    };
    assert!(students.is_for_students && students.recorded != own.recorded);
    let dividing = toy(|typed| match typed {
        [] => String::new(),
        [Some("0")] => "!!".to_owned(),
        _ => "1$".to_owned(),
    });
    let why = recordings(&game, &dividing).remove(0).recorded.unwrap_err();
    assert!(why.contains("the solution crashed") && why.contains(r#"The input drawn was "0""#), "{why}");
}

#[test]
fn a_spec_that_any_program_would_pass_has_a_flaw() {
    let flaw = |solution: &dyn Program, settings| {
        recorded(solution, scenarios(&["4", "7"]), settings).flaw().unwrap_or_default()
    };
    let doubling = asking(|number| format!("Twice: {number}{number}"));
    assert!(flaw(&toy(|_| "Cannot open data.txt$".to_owned()), "").contains("ends at once"));
    assert!(flaw(&doubling, r"only = ['Double: (\d+)']").contains("`only` matches nothing"));
    assert!(flaw(&doubling, "ignore_lines = ['.']").contains("nothing that the solution prints counts"));
    assert!(flaw(&asking(|_| String::new()), "by = 'meaning'").contains("prints no answer"));
    assert_eq!(flaw(&doubling, ""), "");
}

#[test]
fn a_drawing_without_its_white_space_and_an_untested_end_are_warned_of() {
    let warnings =
        |settings| recorded(&answering("  *\n **\n***\n"), scenarios(&["3"]), settings).warnings().len();
    assert_eq!([warnings(""), warnings("ignore_whitespace = false"), warnings("by = 'meaning'")], [1, 0, 0]);
    let copying =
        toy(|typed| typed.last().map_or(String::new(), |line| line.map_or("$".to_owned(), str::to_owned)));
    let is_warned = |scenarios| {
        recordings(&draft(scenarios, ""), &copying)[0].notes.iter().any(|note| note.contains("never stops"))
    };
    assert!(is_warned(scenarios(&["a b"])));
    assert!(!is_warned(vec![Scenario { end_of_input: Some(true), ..scenarios(&["a b"]).remove(0) }]));
}

#[test]
fn a_prompt_that_waits_for_nothing_is_still_wording() {
    let adding = |second: &'static str| {
        toy(move |typed| match typed {
            [] => "First > ".to_owned(),
            [Some("5,6")] => format!("{second}Their sum is 11\n$"),
            [_] => second.to_owned(),
            _ => "Their sum is 3\n$".to_owned(),
        })
    };
    let game = with_wording(recorded(&adding("Now the second > "), scenarios(&["1 2", "2 1", "5,6"]), ""));
    assert_eq!(lost(&game, &adding("Second > ")), [WORDING]);
}

#[test]
fn one_mistake_has_one_kind_in_every_scenario() {
    let found = losses(&change_maker(), &change_with("Pennies: ", "Pennies: 1"));
    let other = losses(&change_maker(), &change_with("Quarters: ", "Quarters: 1"));
    assert!(found.len() > 1 && found.iter().all(|finding| finding.losses[0].kind == found[0].losses[0].kind));
    assert_ne!(found[0].losses[0].kind, other[0].losses[0].kind);
}

#[test]
fn a_loss_to_wording_alone_suggests_comparing_by_meaning() {
    let trial = Trial { seed: 1, scenarios: &[], data: &Files::new() };
    let suggests = |old, new| {
        let notices = change_maker().judge(&change_with(old, new), &trial).unwrap().notices;
        notices.iter().any(|notice| matches!(notice, Notice::Wording(_)))
    };
    assert_eq!([suggests("Pennies", "Cents"), suggests("Pennies: ", "Pennies: 1")], [true, false]);
}
