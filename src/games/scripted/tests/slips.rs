//! What is a slip in the wording, which costs once, and what is a wrong answer.

use super::*;

#[test]
fn a_slip_in_the_wording_costs_once_where_wording_has_points() {
    let late_and_misspelt = toy(|typed| match typed.last() {
        None => "Change maker\n".to_owned(),
        Some(None) => "Entr amount: $".to_owned(),
        _ => format!("Entr amount: {}", change(typed).replace("Enter amount: ", "")),
    });
    let slips = [
        ("Enter amount: ", "Enter amuont: "),
        ("Enter amount: ", "How many cents (1-99)?\n"),
        ("Enter amount: ", "Enter amount"),
        ("Enter amount: ", "Enter amount: > "),
        ("Enter amount: ", "Enter amount: (in cents) "),
        ("Enter amount: ", ""),
        ("Goodbye", "Goodbye\nThanks for playing"),
        ("Change maker\n", ""),
        ("Change maker\n", "*****\nChange maker\nby s01\n"),
        ("Goodbye", "Bye!"),
        ("Goodbye\n", ""),
        ("Quarters:", "Quaters:"),
        ("Pennies:", "pennies"),
    ];
    for (old, new) in slips {
        assert!(lost(&change_maker(), &change_with(old, new)).len() > 1, "{new}");
        assert_eq!(lost(&with_wording(change_maker()), &change_with(old, new)), [WORDING], "{old} -> {new}");
    }
    assert_eq!(lost(&with_wording(change_maker()), &late_and_misspelt), [WORDING]);
    let found = losses(&with_wording(change_maker()), &change_with("amount", "amuont"));
    assert_eq!(found[0].losses.len(), 1);
    assert!(found[0].losses[0].message.contains(r#""Enter amuont:" in place of "Enter amount:""#));
}

#[test]
fn a_slip_hides_no_wrong_answer() {
    let program = toy(|typed| change(typed).replace("amount", "amuont").replace("Pennies: 10", "Pennies: 9"));
    assert_eq!(lost(&with_wording(change_maker()), &program), ["7 60 q", WORDING]);
    assert!(first_message(&with_wording(change_maker()), &program).contains("Pennies: 9"));

    let describing = |old: &'static str, new: &'static str| {
        toy(move |typed| match typed.last().copied().flatten() {
            None => "Word? ".to_owned(),
            Some(word) => {
                let kind = if word.len() % 2 == 0 { "valid" } else { "invalid" };
                format!("Reversed: {}\nIt is {kind}\n$", word.chars().rev().collect::<String>())
                    .replace(old, new)
            }
        })
    };
    let game =
        with_wording(recorded(&describing("$", "$"), scenarios(&["hello", "world", "stop", "post"]), ""));
    assert_eq!(lost(&game, &describing("olleh", "ollhe")), ["hello"]);
    assert_eq!(lost(&game, &describing("olleh", "Olleh")), ["hello"]);
    assert_eq!(lost(&game, &describing("invalid", "valid")), ["hello", "world"]);
    assert_eq!(lost(&game, &describing("Reversed", "Reversd")), [WORDING]);
}

#[test]
fn a_menu_is_fixed_text_and_an_answer_before_it_is_not() {
    let bank = |old: &'static str, new: &'static str| {
        toy(move |typed| {
            let answer = match typed {
                [] => return "Name? ".to_owned(),
                [name] => format!("Hello, {}!", name.unwrap_or_default()),
                [.., Some("1")] => "Balance: 0".to_owned(),
                _ => return "$".to_owned(),
            };
            format!("{answer}\n1) Balance\n2) Quit\nChoice: ").replace(old, new)
        })
    };
    let game = with_wording(recorded(&bank("$", "$"), scenarios(&["s01 1 2", "s02 1 1 2"]), ""));
    for (old, new) in [("2) Quit", "2. Exit"), ("1) Balance\n", ""), ("Hello,", "Hello")] {
        let found = losses(&game, &bank(old, new));
        assert_eq!(
            (found.len(), found[0].criterion.as_str(), found[0].losses.len()),
            (1, WORDING, 1),
            "{new}"
        );
    }
    assert_eq!(lost(&game, &bank("Balance: 0", "Balance: 1")), ["s01 1 2", "s02 1 1 2"]);
}

#[test]
fn a_misspelt_label_in_every_output_file_costs_once() {
    let mut writing = scenarios(&["1", "2"]);
    writing.iter_mut().for_each(|scenario| scenario.output_files = vec!["out.txt".to_owned()]);
    let report = |label: &'static str, count: &'static str| {
        toy(move |typed| match typed {
            [Some(number)] => format!("Saved<<{label}: {number}\nCount: {count}\n>>$"),
            _ => String::new(),
        })
    };
    let game = recorded(&report("Average", "1"), writing, "");
    assert_eq!(lost(&game, &report("Averge", "1")), ["1", "2"]);
    let game = with_wording(game);
    assert_eq!(lost(&game, &report("Averge", "1")), [WORDING]);
    assert_eq!(lost(&game, &report("Averge", "0")), ["1", "2", WORDING]);
}

#[test]
fn a_missing_currency_sign_is_a_slip_and_another_currency_is_not() {
    let game = with_wording(recorded(&change_with("Pennies: ", "Pennies: £"), scenarios(&INPUTS), ""));
    assert_eq!(lost(&game, &toy(change)), [WORDING]);
    assert_eq!(lost(&game, &change_with("Pennies: ", "Pennies: €")), ["25 q", "7 60 q", "30"]);
}
