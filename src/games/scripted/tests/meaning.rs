//! Numbers, messages and text, compared by meaning.

use super::*;

/// Prompts once, answers one line, and exits.
pub fn asking(answer: impl Fn(&str) -> String) -> impl Program {
    toy(move |typed| match typed {
        [] => "Input: ".to_owned(),
        [Some(line)] => answer(line) + "\n$",
        _ => "$".to_owned(),
    })
}

/// `literals` has `|` between them. A scenario has `/` between its lines.
pub fn by_meaning(solution: &dyn Program, literals: &str, inputs: &[&str], settings: &str) -> Scripted {
    let scenario = |input: &&str| Scenario {
        id: (*input).to_owned(),
        input: input.split('/').map(str::to_owned).collect(),
        ..Scenario::default()
    };
    let game = draft(inputs.iter().map(scenario).collect(), &format!("by = 'meaning'\n{settings}"));
    let literals = Literals::of(literals.split('|').chain(["Input:"]).map(str::to_owned));
    let game = game.with(&recordings(&game, solution), literals);
    assert_eq!(
        (game.flaw(), verdicts(&game, solution)),
        (None, ".".repeat(inputs.len())),
        "{}",
        game.reading()
    );
    game
}

/// For each scenario: `.` passed, `x` lost or `?` left for review.
pub fn verdicts(game: &Scripted, program: &dyn Program) -> String {
    let lost = losses(game, program);
    let mark = |case: &Case| match lost.iter().find(|finding| finding.criterion == case.scenario.id) {
        None => '.',
        Some(finding) if finding.outcome == Outcome::Review => '?',
        Some(_) => 'x',
    };
    game.cases.iter().map(mark).collect()
}

fn numbers(line: &str) -> Vec<f64> {
    line.split_whitespace().map(|number| number.parse().unwrap()).collect()
}

/// Each student is a pattern, in which `{NAME}` stands for what `value` gives for that name and the input.
fn hold(game: &Scripted, value: impl Fn(&str, &str) -> String, students: &[(&str, &str)]) {
    let mut unexpected = Vec::new();
    for (pattern, expected) in students {
        let found = verdicts(game, &printing(pattern, &value));
        unexpected.extend((found != *expected).then(|| format!("{pattern:?}: {found}, not {expected}")));
    }
    assert!(unexpected.is_empty(), "{unexpected:#?}\n{}", game.reading());
}

fn printing(pattern: &str, value: impl Fn(&str, &str) -> String) -> impl Program {
    asking(move |line| {
        let parts = pattern.split(['{', '}']).enumerate();
        parts.map(|(index, part)| if index % 2 == 0 { part.to_owned() } else { value(part, line) }).collect()
    })
}

fn statistic(name: &str, line: &str) -> String {
    let typed = numbers(line);
    let mut sorted = typed.clone();
    sorted.sort_by(f64::total_cmp);
    let (sum, mean) = (typed.iter().sum::<f64>(), typed.iter().sum::<f64>() / 3.0);
    match name {
        "a" | "b" | "c" => typed[usize::from(name.as_bytes()[0] - b'a')].to_string(),
        "low" => sorted[0].to_string(),
        "median" => sorted[1].to_string(),
        "high" => sorted[2].to_string(),
        "sum" => sum.to_string(),
        "sum+1" => (sum + 1.0).to_string(),
        "money" => format!("{}.00", sum.to_string().replace("1207", "1,207")),
        "mean" => format!("{mean:.4}"),
        "mean.1" => format!("{mean:.1}"),
        _ => mean.floor().to_string(),
    }
}

const TRIPLES: [&str; 4] = ["2 6 8", "9 -4 5", "3 1200 4", "7 2 11"];

#[test]
fn a_number_is_right_among_any_words_and_figures_but_a_second_value() {
    let game = by_meaning(&printing("Median: {median}", statistic), "Median:", &TRIPLES, "");
    let students = [
        ("{median}", "...."),
        ("{median}.0 is the middle one of these 3 numbers.", "...."),
        ("You typed {a}, {b} and {c}.\nThe answer is {median}\nLab 2, by s01", "...."),
        ("DEBUG low={low} high={high}\nmid={median}", "...."),
        ("Sorted: {low} {median} {high}\nMedian = {median}", "...."),
        ("Median: {median}\nMedian: {median}", "...."),
        ("Median: {b}", ".xxx"),
        ("{a} {b} {c}", "xxxx"),
        ("{low} {median} {high}", "xxxx"),
        ("First {a}\nSecond {b}\nThird {c}", "xxxx"),
        ("Median: {median}\nMedian: {high}", "xxxx"),
        ("check {median}\nMedian: {high}", "xxxx"),
        ("No idea", "xxxx"),
    ];
    hold(&game, statistic, &students);
    let message = first_message(&game, &printing("It is {high}!", statistic));
    assert_eq!(
        message,
        r#"After the input "2 6 8", the program answered 8 in "It is 8!", and the answer is 6, as in "Median: 6"."#
    );
}

#[test]
fn labels_show_which_number_is_which() {
    let game = by_meaning(&printing("Sum: {sum}\nMean: {mean}", statistic), "Sum:|Mean:", &TRIPLES, "");
    let students = [
        ("{sum} {mean.1}", "...."),
        ("Total ${money}, average {mean}", "...."),
        ("The mean is {mean} and the sum is {sum}", "...."),
        ("Average: {mean}\nSum: {sum}", "...."),
        ("Average: {mean}\nTotal: {sum}", "????"),
        ("{mean}\n{sum}", "xxxx"),
        ("Mean: {sum}\nSum: {mean}", "xxxx"),
        ("Sum: {sum}\nMean: {whole}", "xxxx"),
        ("Sum: {sum+1}\nMean: {mean}", "xxxx"),
        ("Sum: {sum}", "xxxx"),
    ];
    hold(&game, statistic, &students);
    let message = first_message(&game, &printing("Average {mean}, total {sum+1}", statistic));
    assert!(message.ends_with(r#"the answer is 16, as in "Sum: 16"."#), "{message}");
}

/// `{this/that}` is the one for an even number and the other for an odd one; a third is for zero.
fn parity(choices: &str, line: &str) -> String {
    let (number, choices): (i32, Vec<&str>) = (line.parse().unwrap(), choices.split('/').collect());
    let choice = if number == 0 && choices.len() > 2 { 2 } else { number as usize % 2 };
    choices.get(choice).map_or(line, |choice| choice).replace('#', line)
}

#[test]
fn a_message_is_known_by_a_word_or_by_elimination() {
    let inputs = ["4", "7", "10", "13", "0"];
    let game = by_meaning(&printing("{# is even/# is odd/Zero}", parity), "is even|is odd|Zero", &inputs, "");
    let students = [
        ("{EVEN/ODD/ZERO}", "....."),
        ("{That's an even one, my friend/Looks odd to me/It is zerro}", "....."),
        ("Even or odd? Let me see.\n{even/odd/zero}\nThanks for using the even-odd checker", "....."),
        ("{even/odd/Nothing at all}", "....."),
        ("{even/not even/zero}", "....."),
        ("{even/odd/The number is}", "....?"),
        ("{Gerade/Ungerade/zero}", "????."),
        ("{0/1/zero}", "????."),
        ("{odd/even/zero}", "xxxx."),
        ("{What an odd number that is/Quite even, I would say/zero}", "xxxx."),
        ("{even/odd/even}", "....x"),
        ("{is even/is odd/Zerois even}", "....x"),
        ("{Fine/Fine/zero}", "xxxx."),
        ("{even/odd/zero\neven}", "....x"),
        ("even\nodd\nzero", "xxxxx"),
        ("Done", "xxxxx"),
    ];
    hold(&game, parity, &students);
    let doubts = losses(&game, &printing("{Gerade/Ungerade/zero}", parity));
    assert!(doubts[0].losses[0].message.ends_with(r#""Gerade" for "… is even"; "Ungerade" for "… is odd"."#));
    assert!(doubts.iter().all(|doubt| doubt.losses[0].message == doubts[0].losses[0].message));
}

#[test]
fn a_negation_tells_two_messages_apart() {
    let solution = printing("{It is valid/It is not valid}", parity);
    let game = by_meaning(&solution, "It is valid|It is not valid", &["4", "7", "10", "13"], "");
    let students = [
        ("{Valid!/Invalid!}", "...."),
        ("{# is a valid code/# isn't a valid code}", "...."),
        ("{Yes/No}", "...."),
        ("{false/true}", "xxxx"),
        ("{Invalid/Valid}", "xxxx"),
        ("{not valid/not valid}", "x.x."),
    ];
    hold(&game, parity, &students);
}

#[test]
fn a_key_word_alone_is_a_message_also_beside_a_bare_number() {
    let halving = |choices: &str, line: &str| match choices {
        "half" => (numbers(line)[0] / 2.0).to_string(),
        _ => parity(choices, line),
    };
    let solution = printing("Half: {half}\nKind: {even/odd/zero}", halving);
    let game = by_meaning(&solution, "Half:|Kind:|even|odd|zero", &["4", "7", "10", "13", "0"], "");
    let students = [
        ("{half}\n{even/odd/nil}", "....."),
        ("{half}\n{odd/even/zero}", "xxxx."),
        ("{half}\n{even/odd/zero\neven}", "....x"),
    ];
    hold(&game, halving, &students);
}

#[test]
fn a_label_counts_where_it_is_part_of_the_answer() {
    let balance = |words: &str, line: &str| {
        let (gain, (up, down)) = (numbers(line)[0] - numbers(line)[1], words.split_once('/').unwrap());
        format!("{} {}", if gain > 0.0 { up } else { down }, gain.abs())
    };
    let inputs = ["50 20", "20 55", "90 15", "11 75"];
    let game = by_meaning(&printing("{Profit:/Loss:}", balance), "Profit:|Loss:", &inputs, "");
    let students = [
        ("{You made a profit of/You made a loss of}", "...."),
        ("{Loss:/Profit:}", "xxxx"),
        ("{Result/Result}", "????"),
    ];
    hold(&game, balance, &students);
}

fn spelling(name: &str, line: &str) -> String {
    let reversed: String = line.chars().rev().collect();
    let mut words: Vec<&str> = line.split(' ').collect();
    words.sort_unstable();
    match name {
        "typed" => line.to_owned(),
        "reversed" => reversed,
        "short" => reversed[1..].to_owned(),
        "upper" => reversed.to_uppercase(),
        "all but one" => words[1..].join(" "),
        separator => words.join(separator),
    }
}

#[test]
fn text_made_from_the_input_must_be_the_same_in_any_frame() {
    let inputs = ["hello", "level", "si it", "a-b 12"];
    let game = by_meaning(&printing("Reversed: {reversed}", spelling), "Reversed:|a|is", &inputs, "");
    let students = [
        ("{reversed}", "...."),
        ("Backwards it is \"{reversed}\". Bye!", "...."),
        ("You typed: {typed}\nResult: {reversed}", "...."),
        ("{typed} -> {reversed}", "...."),
        ("Reversed: {typed}", "x.xx"),
        ("Reversed: {short}", "xxxx"),
        ("Reversed: {upper}", "xxxx"),
        ("Reversed: {reversed}x", "xxxx"),
        ("Reversed: {reversed}\nReversed: {short}", "xxxx"),
    ];
    hold(&game, spelling, &students);
    let game =
        by_meaning(&printing("Reversed: {reversed}", spelling), "Reversed:", &inputs, "ignore_case = true");
    hold(&game, spelling, &[("{upper}", "....")]);
}

#[test]
fn a_list_of_words_may_have_other_separators() {
    let inputs = ["pear fig apple", "to be or not", "b a"];
    let game = by_meaning(&printing("{ }", spelling), "", &inputs, "");
    let students = [
        ("Sorted: {, }", "..."),
        ("In order:\n{\n}\nDone", "..."),
        ("{typed}", "xxx"),
        ("{all but one}", "xxx"),
        ("{}", "xxx"),
    ];
    hold(&game, spelling, &students);
}

#[test]
fn a_list_of_numbers_must_be_whole_and_in_order() {
    let factors = |style: &str, line: &str| {
        let number: u32 = line.parse().unwrap();
        let mut all: Vec<String> = (2..number)
            .filter(|factor| number.is_multiple_of(*factor))
            .map(|factor| factor.to_string())
            .collect();
        match style {
            "down" => all.reverse(),
            "self" => all.push(line.to_owned()),
            _ => {}
        }
        all.join(if style.len() > 2 { "\n" } else { style })
    };
    let (solution, inputs) = (printing("{\n}", factors), ["12", "7", "9", "30"]);
    let game = by_meaning(&solution, "", &inputs, "");
    hold(
        &game,
        factors,
        &[("Factors: {, }", "...."), ("[{,}]", "...."), ("{down}", "x..x"), ("{self}", "xxxx")],
    );
    hold(
        &by_meaning(&solution, "", &inputs, "any_order = true"),
        factors,
        &[("{down}", "...."), ("{self}", "xxxx")],
    );
}

#[test]
fn pauses_and_questions_of_a_programs_own_are_free() {
    let literals = "Change maker|Enter amount:|Quarters:|Pennies:|Goodbye";
    let game = by_meaning(&toy(change), literals, &["25/q", "7/60/q", "q", "30"], "");
    for (pause, key) in [
        ("Press Enter to go on", None),
        ("Weiter mit der Eingabetaste", None),
        ("Another amount? (y/n) ", Some("y")),
    ] {
        let pausing = toy(move |typed| match typed.split_last() {
            None => "Cents? ".to_owned(),
            Some((Some("q") | None, _)) if typed.len() % 2 == 1 => "$".to_owned(),
            Some((Some(cents), _)) if typed.len() % 2 == 1 => coins(cents) + pause,
            Some((line, _)) if key.is_none_or(|key| *line == Some(key)) => "Cents? ".to_owned(),
            Some(_) => "$".to_owned(),
        });
        assert_eq!(verdicts(&game, &pausing), "....", "{pause}");
    }
    let reads_all_first = toy(|typed| match typed.split_last() {
        Some((None, lines)) => {
            lines.iter().flatten().filter(|line| **line != "q").map(|line| coins(line)).collect::<String>()
                + "$"
        }
        _ => String::new(),
    });
    assert_eq!(verdicts(&game, &reads_all_first), "....");
    assert_eq!(verdicts(&game, &change_with("Goodbye\n$", "Goodbye\nPlay again? (y/n) $")), "....");
    assert_eq!(verdicts(&game, &change_with("Goodbye\n$", "Enter amount: ")), "xxx.");
    assert_eq!(verdicts(&game, &toy(|_| "$".to_owned())), "xxxx");
    assert_eq!(verdicts(&game, &change_with("Pennies: 10\nEnter amount: ", "!!")), ".x..");
}

#[test]
fn a_sentence_in_the_same_literal_as_a_prompt_is_fixed_text() {
    let adding = |opening: &'static str, between: &'static str| {
        toy(move |typed| match typed {
            [] => opening.to_owned(),
            [Some(_)] => between.to_owned(),
            [Some(one), Some(other)] => format!("Sum: {}\n$", numbers(one)[0] + numbers(other)[0]),
            _ => "$".to_owned(),
        })
    };
    let solution = adding("Welcome! First: ", "Thank you. Second: ");
    let game = by_meaning(&solution, "Welcome! First:|Thank you. Second:|Sum:", &["1/2", "5/9"], "");
    assert_eq!(verdicts(&game, &adding("a? ", "b? ")), "..");
}

#[test]
fn wording_costs_once_and_never_for_a_wrong_answer() {
    let literals = "Change maker|Enter amount:|Quarters:|Pennies:|Goodbye";
    let game = with_wording(by_meaning(&toy(change), literals, &["25/q", "7/60/q", "q", "30"], ""));
    for (old, new) in
        [("Enter amount", "Cents"), ("Goodbye\n", ""), ("Quarters:", "25c coins:"), ("maker", "maker 2")]
    {
        assert_eq!(lost(&game, &change_with(old, new)), [WORDING], "{new}");
    }
    for (old, new) in [("amount: ", "amount:\n"), ("Pennies: 5", "Pennies:  5.0")] {
        assert_eq!(lost(&game, &change_with(old, new)), [""; 0], "{new}");
    }
    assert_eq!(lost(&game, &change_with("Pennies: 10", "Pennies: 9")), ["7/60/q"]);
}

#[test]
fn the_spec_can_correct_what_is_taken_for_an_answer() {
    let solution = printing("Sum: {sum}\nChecked {high} cells", statistic);
    let student = printing("{sum}", statistic);
    let game = |settings| by_meaning(&solution, "Sum:|Checked|cells", &TRIPLES, settings);
    assert_eq!(verdicts(&game(""), &student), "xxxx");
    assert_eq!(verdicts(&game("fixed_text = ['^Checked']"), &student), "....");
    assert!(game("fixed_text = ['^Checked']").reading().contains("  Input:\n  Checked … cells\n"));
}

#[test]
fn those_who_give_one_wrong_answer_in_different_words_have_one_notice() {
    let game = by_meaning(&printing("Median: {median}", statistic), "Median:", &TRIPLES, "");
    let trial = Trial { seed: 1, scenarios: &[], data: &Files::new() };
    let notices = |pattern| game.judge(&printing(pattern, statistic), &trial).unwrap().notices;
    assert_eq!(notices("It is {high}"), notices("{high}.0 is the median"));
    assert_ne!(notices("It is {high}"), notices("It is {low}"));
    assert_eq!(notices("It is {median}"), []);
}

#[test]
fn a_comma_may_group_thousands_in_one_line_and_part_a_list_in_another() {
    let value = |name: &str, line: &str| {
        let thousands = |total: f64| format!("{},{:03}", (total / 1000.0).floor(), total % 1000.0);
        match name {
            "grouped" => thousands(numbers(line).iter().sum()),
            "grouped+1" => thousands(numbers(line).iter().sum::<f64>() + 1.0),
            _ => statistic(name, line),
        }
    };
    let solution = printing("Ends: {low} {high}\nSum: {sum}", value);
    let game = by_meaning(&solution, "Ends:|Sum:", &["400 300 900", "750 120 640", "210 980 330"], "");
    let students = [
        ("Ends: {low},{high}\nSum: {grouped}", "..."),
        ("Ends: {low},{high}\nSum: {grouped+1}", "xxx"),
        ("Ends: {low},{median}\nSum: {grouped}", "xxx"),
    ];
    hold(&game, value, &students);
}
