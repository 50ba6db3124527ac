//! The scripted judge, on programs in memory.

mod drawings;
mod meaning;
mod settings;
mod slips;
mod toy;

use super::*;
use crate::common::files::Files;
use crate::games::Scenario;
use crate::model::finding::{Finding, Outcome};
use crate::model::program::Start;
use toy::{Toy, answering, toy};

fn coins(cents: &str) -> String {
    let cents: u32 = cents.parse().unwrap_or_default();
    format!("Quarters: {}\nPennies: {}\n", cents / 25, cents % 25)
}

fn change(typed: &[Option<&str>]) -> String {
    match typed.last() {
        None => "Change maker\nEnter amount: ".to_owned(),
        Some(Some("q")) => "Goodbye\n$".to_owned(),
        Some(Some(cents)) => format!("{}Enter amount: ", coins(cents)),
        Some(None) => "!!".to_owned(),
    }
}

fn change_with(old: &str, new: &str) -> impl Program {
    toy(move |typed| change(typed).replace(old, new))
}

/// Each scenario is its input, with spaces between the lines. That is also its id.
fn scenarios(inputs: &[&str]) -> Vec<Scenario> {
    let lines = |input: &str| input.split_whitespace().map(str::to_owned).collect();
    inputs
        .iter()
        .map(|input| Scenario { id: (*input).to_owned(), input: lines(input), ..Scenario::default() })
        .collect()
}

fn draft(scenarios: Vec<Scenario>, settings: &str) -> Scripted {
    let comparison = Comparison::new(settings.parse().unwrap()).unwrap();
    let case = |scenario| Case { scenario, comparison: comparison.clone(), expected: Vec::new() };
    Scripted::new(scenarios.into_iter().map(case).collect(), &[], false, Literals::default())
}

fn recorded(solution: &dyn Program, scenarios: Vec<Scenario>, settings: &str) -> Scripted {
    let game = draft(scenarios, settings);
    game.with(&recordings(&game, solution), Literals::default())
}

fn recordings(game: &Scripted, program: &dyn Program) -> Vec<Recording> {
    game.record(Solution { program, own_files: &Files::new(), constants: &[] }, 1).unwrap()
}

const INPUTS: [&str; 4] = ["25 q", "7 60 q", "q", "30"];

fn change_maker() -> Scripted {
    recorded(&toy(change), scenarios(&INPUTS), "")
}

fn with_wording(game: Scripted) -> Scripted {
    Scripted::new(game.cases, &[], true, game.literals)
}

fn losses(game: &Scripted, program: &dyn Program) -> Vec<Finding> {
    let trial = Trial { seed: 1, scenarios: &[], data: &Files::new() };
    let mut findings = game.judge(program, &trial).unwrap().findings;
    findings.retain(|finding| finding.outcome != Outcome::Earned(1.0));
    for loss in findings
        .iter()
        .filter(|finding| finding.outcome != Outcome::Review)
        .flat_map(|finding| &finding.losses)
    {
        assert_eq!(crate::engine::witness::check(program, loss).unwrap(), None, "{loss:#?}");
    }
    findings
}

fn lost(game: &Scripted, program: &dyn Program) -> Vec<String> {
    losses(game, program).into_iter().map(|finding| finding.criterion).collect()
}

fn first_message(game: &Scripted, program: &dyn Program) -> String {
    losses(game, program)[0].losses[0].message.clone()
}

fn is_accepted(settings: &str, expected: &str, actual: &str) -> bool {
    lost(&recorded(&answering(expected), scenarios(&["go"]), settings), &answering(actual)).is_empty()
}

#[test]
fn what_only_looks_different_loses_nothing() {
    let late_prompts = toy(|typed| match typed.last() {
        None => "Change maker\n".to_owned(),
        Some(None) => "!!".to_owned(),
        _ => format!("Enter amount: {}", change(typed).replace("Enter amount: ", "")),
    });
    let reads_all_first = toy(|typed| match typed.split_last() {
        Some((None, lines)) => {
            (0..=lines.len()).map(|read| change(&lines[..read]).replace('$', "")).collect::<String>() + "$"
        }
        _ => String::new(),
    });
    let pausing = |pause: &'static str, key: &'static str| {
        toy(move |typed| match typed.iter().position(|line| *line == Some("q")) {
            Some(quit) if quit + 1 == typed.len() => format!("Goodbye\n{pause}"),
            Some(_) if typed.last() == Some(&Some(key)) => "$".to_owned(),
            Some(_) => String::new(),
            None => change(typed),
        })
    };
    let programs: [(&str, &dyn Program); 11] = [
        ("the same", &toy(change)),
        ("CRLF", &change_with("\n", " \r\n\r\n")),
        ("println", &change_with("amount: ", "amount:\n")),
        ("no spaces", &change_with(": ", ":")),
        ("one line", &change_with("\nPennies", "\tPennies")),
        ("colours", &change_with("Quarters", "\x1b[2J\x1b[1mQuarters\x1b[0m")),
        ("late prompts", &late_prompts),
        ("reads all first", &reads_all_first),
        ("silent pause", &pausing("", "")),
        ("pause", &pausing("Press ENTER to exit...", "")),
        ("pause for a letter", &pausing("Press any key to continue . . .", "0")),
    ];
    for game in [change_maker(), with_wording(change_maker())] {
        for (name, program) in programs {
            assert_eq!(losses(&game, program), [], "{name}");
        }
        assert_eq!(losses(&game, &*game.reference()), []);
    }
}

#[test]
fn a_wrong_answer_loses_its_scenario_and_shows_the_keys() {
    for game in [change_maker(), with_wording(change_maker())] {
        let found = losses(&game, &change_with("Quarters: 2", "Quarters: 3"));
        assert_eq!(found.len(), 1);
        let loss = &found[0].losses[0];
        assert_eq!(
            loss.message,
            r#"After the input "60", the program printed "Quarters: 3" in place of "Quarters: 2"."#
        );
        let witness = loss.witness.as_ref().unwrap();
        assert_eq!(witness.keys, ["7", "60"]);
        assert!(witness.steps[2].expected.starts_with("Quarters: 2"));
        assert!(witness.steps[2].actual.starts_with("Quarters: 3"));
    }
}

#[test]
fn each_kind_of_fault_is_named() {
    let faults = [
        ("Pennies: 0\n", "", r#"After the input "25", the program did not print "Pennies: 0"."#),
        (
            "Pennies: 0\n",
            "Pennies: 0\nDimes: 0\n",
            r#"After the input "25", the program printed "Dimes: 0", which should not be there."#,
        ),
        ("Pennies: 0\nEnter amount: ", "!!", r#"After the input "25", the program crashed."#),
        (
            "Goodbye\n$",
            "Goodbye\n",
            r#"After the input "q", the program should have ended, but it waited for more input."#,
        ),
        ("Goodbye\n$", "Goodbye\n!!", r#"After the input "q", the program crashed."#),
    ];
    for game in [change_maker(), with_wording(change_maker())] {
        for (old, new, message) in faults {
            assert_eq!(first_message(&game, &change_with(old, new)), message);
            assert!(!lost(&game, &change_with(old, new)).contains(&WORDING.to_owned()), "{message}");
        }
    }
}

#[test]
fn a_program_that_does_not_play_earns_nothing() {
    let memorised = "Change maker\nEnter amount: Quarters: 1\nPennies: 0\nEnter amount: Goodbye\n";
    let then_reads = toy(|typed| [memorised, "", "$"].get(typed.len()).unwrap_or(&"$").to_string());
    let silent = toy(|typed| if typed.is_empty() { String::new() } else { "$".to_owned() });
    for game in [change_maker(), with_wording(change_maker())] {
        for program in [
            &toy(|_| "$".to_owned()) as &dyn Program,
            &toy(|_| format!("{memorised}$")),
            &then_reads,
            &silent,
        ] {
            assert_eq!(lost(&game, program)[..INPUTS.len()], INPUTS);
        }
    }
    let crashed = losses(&with_wording(change_maker()), &toy(|_| "!!".to_owned()));
    assert_eq!(crashed.len(), INPUTS.len() + 1);
    assert!(
        crashed
            .iter()
            .all(|finding| finding.outcome == Outcome::Blocked && finding.losses == crashed[0].losses)
    );
}

#[test]
fn a_program_that_stops_after_one_round_or_ignores_the_way_out_loses() {
    let doubling = |line: &str| format!("{}\n", line.parse::<u32>().unwrap_or_default() * 2);
    let with_end = |on_quit: &'static str, after_answer: &'static str| {
        toy(move |typed| match typed.last() {
            None => String::new(),
            Some(None) => "$".to_owned(),
            Some(Some("q")) => on_quit.to_owned(),
            Some(Some(line)) => doubling(line) + after_answer,
        })
    };
    let game = recorded(&with_end("$", ""), scenarios(&["4 q"]), "");
    assert!(first_message(&game, &with_end("$", "$")).contains(r#"should have gone on to read "q""#));
    assert!(first_message(&game, &with_end("", "")).contains("should have ended"));
}

#[test]
fn white_space_is_forgiven_but_not_where_it_changes_the_meaning() {
    assert!(is_accepted("", "a b c\n", "  a\n\nb   c"));
    assert!(is_accepted("", "caf\u{e9}", "cafe\u{301}"));
    assert!(!is_accepted("", "1 2", "12"));
    assert!(!is_accepted("", "*\n**\n***\n", "***\n**\n*\n"));
    assert!(!is_accepted("", "ab\nc\n", "a\nbc\n"));
    let exact = "ignore_whitespace = false";
    assert!(is_accepted(exact, " *\n\n**\n", " * \r\n\r\n**"));
    assert!(!is_accepted(exact, " *\n**\n", "*\n**\n"));
    assert!(!is_accepted(exact, "a\n\nb\n", "a\nb\n"));
    let game = recorded(&toy(change), scenarios(&INPUTS), exact);
    assert_eq!(losses(&game, &change_with("amount: ", "amount:\n")), []);
}

#[test]
fn case_and_numbers_are_strict_unless_the_spec_says_otherwise() {
    assert!(!is_accepted("", "Yes", "YES"));
    assert!(is_accepted("ignore_case = true", "Yes", "YES"));
    assert!(!is_accepted("", "$2.50 due", "$2.5 due"));
    let tolerant = "tolerance = 0.01";
    for (expected, actual) in [
        ("$2.50 due", "$2.5 due"),
        ("3.14", "3.15"),
        ("$0.50 or -0.25", "$.50 or -.25"),
        ("1e+06", "1000000.0"),
        ("0.0", "-0.001"),
        ("5 - 3", "5-3"),
    ] {
        assert!(is_accepted(tolerant, expected, actual), "{actual}");
    }
    for (expected, actual) in
        [("3.14", "3.151"), ("2", "-2"), ("2432902008176640000", "2432902008176640001"), ("1.0", "nan")]
    {
        assert!(!is_accepted(tolerant, expected, actual), "{actual}");
    }
}

#[test]
fn ignored_lines_and_text_outside_the_patterns_do_not_count() {
    let ignoring = "ignore_lines = ['^DEBUG']";
    assert!(is_accepted(ignoring, "5\n", "DEBUG 4\n  DEBUG\n5\n"));
    assert!(!is_accepted(ignoring, "5\n", "4 DEBUG\n5\n"));
    let only = r"only = ['Sum: (\d+)', 'Count: (\d+)']";
    assert!(is_accepted(only, "Sum: 7\nCount: 2\n", "Hello 99\nThe Sum:7 and the Count:   2!"));
    assert!(!is_accepted(only, "Sum: 7\nCount: 2\n", "Count: 7\nSum: 2\n"));
    assert!(!is_accepted(only, "Sum: 7\nCount: 2\n", "Sum: 7\n"));
    assert!(!is_accepted(r"only = ['\d+']", "7", "1 2 3 4 5 6 7"));
    assert!(!is_accepted(r"only = ['(\d+) (\d+)']", "1 2", "12"));
}

#[test]
fn a_program_may_answer_as_it_reads_or_at_the_end_of_input() {
    let squares = |lines: &[Option<&str>]| -> String {
        lines.iter().flatten().map(|line| format!("{}\n", line.parse::<u32>().unwrap().pow(2))).collect()
    };
    let at_the_end =
        toy(|typed| if typed.last() == Some(&None) { squares(typed) + "$" } else { String::new() });
    let as_it_reads = toy(|typed| match typed.last() {
        Some(None) => "$".to_owned(),
        last => squares(last.map(std::slice::from_ref).unwrap_or_default()),
    });
    for (solution, student) in
        [(&at_the_end as &dyn Program, &as_it_reads as &dyn Program), (&as_it_reads, &at_the_end)]
    {
        let game = recorded(solution, scenarios(&["2 3", "5"]), "");
        assert_eq!(losses(&game, student), []);
        assert_eq!(lost(&game, &toy(|_| String::new())), ["2 3", "5"]);
    }
    let crashing = toy(|typed| if typed.last() == Some(&None) { "!!".to_owned() } else { String::new() });
    let game = recorded(&at_the_end, scenarios(&["2 3"]), "");
    assert_eq!(first_message(&game, &crashing), "At the end of input, the program crashed.");
}

#[test]
fn a_farewell_at_the_end_of_input_is_judged_only_on_request() {
    let solution = change_with("!!", "Goodbye\n$");
    assert_eq!(losses(&recorded(&solution, scenarios(&INPUTS), ""), &toy(change)), []);
    let mut ended = scenarios(&["30"]);
    ended[0].end_of_input = Some(true);
    assert_eq!(lost(&recorded(&solution, ended, ""), &toy(change)), ["30"]);
}

#[test]
fn output_files_are_compared() {
    let mut writing = scenarios(&["go"]);
    writing[0].output_files = vec!["out.txt".to_owned()];
    let game = recorded(&answering("Saved<<a 1\nb 2\n>>"), writing, "only = ['Saved']");
    assert_eq!(losses(&game, &answering("Saved<<a  1\r\nb 2>>")), []);
    assert_eq!(
        first_message(&game, &answering("Saved<<a 1\nb 3\n>>")),
        r#"The file out.txt has "b 3" in place of "b 2"."#
    );
    assert_eq!(first_message(&game, &answering("Saved")), "The program did not write out.txt.");
}

#[test]
fn an_answer_on_the_line_of_a_pause_counts() {
    assert!(!is_accepted("", "Press Enter to exit. Total: 5", "Press Enter to exit. Total: 6"));
}

#[test]
fn a_program_that_does_nothing_has_one_loss_for_all_scenarios() {
    let found = losses(&change_maker(), &toy(|_| "$".to_owned()));
    assert_eq!(found.len(), INPUTS.len());
    assert!(found.iter().all(|finding| finding.losses == found[0].losses), "{found:?}");
}

#[test]
fn a_loss_that_only_a_hidden_scenario_shows_is_hidden() {
    let mut some_hidden = scenarios(&INPUTS);
    some_hidden[0].hidden = true;
    let game = with_wording(recorded(&toy(change), some_hidden, ""));
    let is_hidden = |old, new| {
        losses(&game, &change_with(old, new))
            .iter()
            .map(|finding| finding.losses[0].hidden)
            .collect::<Vec<_>>()
    };
    assert_eq!(is_hidden("Pennies: 0", "Pennies: 1"), [true]);
    assert_eq!(is_hidden("Pennies: 0", "Penies: 0"), [true]);
    assert_eq!(is_hidden("amount", "amuont"), [false]);
}

#[test]
fn recording_refuses_what_no_student_could_match() {
    let refusal = |solution: &dyn Program, scenarios, settings| {
        recordings(&draft(scenarios, settings), solution).remove(0).recorded.err()
    };
    let random = Toy(|start: &Start, _: &[Option<&str>]| format!("Rolled {}\nDone\n$", start.seed % 6));
    assert!(refusal(&random, scenarios(&[""]), "").unwrap().contains("not deterministic"));
    assert_eq!(refusal(&random, scenarios(&[""]), "ignore_lines = ['Rolled']"), None);
    let pinned = vec![Scenario { seed: Some(4), ..Scenario::default() }];
    assert_eq!(refusal(&random, pinned.clone(), ""), None);
    let runs = std::cell::Cell::new(0);
    let escaping = toy(|_| format!("{}$", runs.replace(runs.get() + 1)));
    assert!(refusal(&escaping, pinned, "").unwrap().contains("two runs with the same input differ"));
    assert!(
        refusal(&toy(|_| "!!".to_owned()), scenarios(&["1"]), "").unwrap().contains("the solution crashed")
    );
}

#[test]
fn the_criteria_are_the_scenarios_and_wording() {
    assert_eq!(draft(scenarios(&["25 q", "q"]), "").criteria(), ["25 q", "q", "wording"]);
}

#[test]
fn an_early_exit_is_told_from_a_missing_line() {
    let message = first_message(&change_maker(), &change_with("Pennies: 0\nEnter amount: ", "$"));
    assert_eq!(message, r#"After the input "25", the program ended without printing "Pennies: 0"."#);
}

#[test]
fn a_crash_at_the_end_of_input_is_forgiven_only_after_the_whole_answer() {
    let game = recorded(&toy(change), scenarios(&["30"]), "");
    let answers_at_the_end = |text: &'static str| {
        toy(move |typed| match typed.last() {
            Some(None) => format!("Change maker\nEnter amount: {text}!!"),
            _ => String::new(),
        })
    };
    assert_eq!(lost(&game, &answers_at_the_end("Quarters: 1\nPennies: 5\nEnter amount: ")), [""; 0]);
    assert_eq!(lost(&game, &answers_at_the_end("Quarters: 1\n")), ["30"]);
}

#[test]
fn a_number_in_a_greeting_is_wording() {
    let game = with_wording(recorded(&change_with("maker", "maker 2"), scenarios(&INPUTS), ""));
    assert_eq!(lost(&game, &change_with("maker", "maker 3")), ["wording"]);
    assert_eq!(lost(&game, &change_with("Change maker", "Coins")), ["wording"]);
}
