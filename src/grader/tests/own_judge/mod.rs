//! An instructor's judge, run by the real Python, on programs in memory.

mod student;

use super::GRADER;
use crate::common::error::Result;
use crate::engine::witness;
use crate::grader::own_judge::BuiltJudge;
use crate::model::finding::{Finding, Outcome, UNSEEDED_HINT};
use crate::spec::JudgeScript;
use student::{Bug, PLAIN, Student};

fn script(source: String) -> JudgeScript {
    let criteria = ["hints", "range", "count", "ending"].map(str::to_owned).into();
    JudgeScript { name: "rules.py".to_owned(), source, criteria }
}

/// The example's judge, with samples that suit the few numbers of these programs.
fn guess() -> JudgeScript {
    let source = include_str!("../../../../examples/guess/judge.py");
    let sizes = [("games(1444)", "games(40)"), (">= 463", ">= 14"), ("> 30", "> 5")];
    script(sizes.iter().fold(source.to_owned(), |source, (real, small)| {
        assert!(source.contains(real));
        source.replace(real, small)
    }))
}

fn findings(script: &JudgeScript, student: &Student) -> Result<Vec<Finding>> {
    Ok(BuiltJudge::new(script, &GRADER.judge_toolchains)?.judge().judge(student, 1)?.findings)
}

/// Each criterion that did not pass, as `ID`, `ID blocked` or `ID review`.
fn missed(findings: &[Finding]) -> String {
    let word = |finding: &Finding| match finding.outcome {
        Outcome::Earned(1.0) => None,
        Outcome::Earned(_) => Some(finding.criterion.clone()),
        Outcome::Blocked => Some(format!("{} blocked", finding.criterion)),
        Outcome::Review => Some(format!("{} review", finding.criterion)),
    };
    findings.iter().filter_map(word).collect::<Vec<_>>().join(", ")
}

fn assert_results(cases: &[(Student, &str)]) {
    let script = guess();
    let judge = BuiltJudge::new(&script, &GRADER.judge_toolchains).unwrap();
    let mut wrong = Vec::new();
    for (index, (student, due)) in cases.iter().enumerate() {
        let found = judge.judge().judge(student, 1).unwrap().findings;
        if missed(&found) != *due {
            let told: Vec<_> =
                found.iter().flat_map(|finding| &finding.losses).map(|loss| &loss.message).collect();
            wrong.push(format!("case {index}: `{}` for `{due}`: {told:?}", missed(&found)));
        }
        let lost = found.iter().filter(|finding| finding.outcome != Outcome::Review);
        for loss in lost.flat_map(|finding| &finding.losses) {
            assert_eq!(witness::check(student, loss).unwrap(), None, "case {index}: {}", loss.message);
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn habits_cost_nothing() {
    let menu = &[("1) Rules\n2) Play\nChoice: ", Some("2")), ("Your name: ", None)];
    let habits = [
        Student { questions: menu, offer: Some("Play again? (y/n) "), ..PLAIN },
        Student { pause: Some("Appuyez sur Entrée..."), offer: Some("One more? (y/n) "), ..PLAIN },
        Student { high: "Too big, try again: ", low: "Too small, try again: ", prompt: "", ..PLAIN },
        Student { high: "Lower!\n", low: "Higher!\n", first_prompt: "", prompt: "", ..PLAIN },
        Student { first_prompt: "New game! Find my number.\n", prompt: "", ..PLAIN },
        Student { first_prompt: "Your guess (press Enter): ", prompt: "Keep going? Next: ", ..PLAIN },
        Student { questions: &[("Name? ", None)], first_prompt: "Guess, such as 50: ", ..PLAIN },
        Student { prompt: "Try again: ", offer: Some("Try again? (y/n) "), ..PLAIN },
        Student { high: "{guess} is greater than mine.\n", low: "Mine is greater than {guess}.\n", ..PLAIN },
    ];
    assert_results(&habits.map(|student| (student, "")));
}

#[test]
fn one_mistake_costs_once() {
    let bugs = [
        (Bug::SwapsHints, "hints"),
        (Bug::AlwaysSaysHigh, "hints"),
        (Bug::CallsTheRightGuessLow, "hints"),
        (Bug::DrawsAgainEachGuess, "hints"),
        (Bug::Numbers(&[0, 1, 100]), "range"),
        (Bug::Numbers(&[1, 99, 4]), "range"),
        (Bug::Numbers(&[1]), "range"),
        (Bug::CountsOneLess, "count"),
        (Bug::AllowsSevenGuesses, "ending"),
        (Bug::EndsOnAHighGuess, "ending"),
        (Bug::TakesOneOffForRight, "ending"),
        (Bug::GoesOn, "ending"),
        (Bug::CrashesAtTheEnd, "ending"),
    ];
    assert_results(&bugs.map(|(bug, lost)| (Student { bug, ..PLAIN }, lost)));
}

#[test]
fn what_a_fault_hides_is_blocked_and_what_cannot_be_read_is_for_review() {
    assert_results(&[
        (Student { bug: Bug::HangsOnAWrongGuess, ..PLAIN }, "hints blocked, range blocked, ending"),
        (Student { high: "Higher!\n", low: "Lower!\n", ..PLAIN }, "hints review"),
        (
            Student { high: "Trop grand.\n", low: "Trop petit.\n", ..PLAIN },
            "hints review, range review, count review, ending review",
        ),
    ]);
}

#[test]
fn only_a_program_that_varies_under_a_forced_seed_is_told_to_seed() {
    for (bug, hint) in [(Bug::NeverSeeds, Some(UNSEEDED_HINT)), (Bug::Numbers(&[3]), None)] {
        let found = findings(&guess(), &Student { bug, ..PLAIN }).unwrap();
        assert_eq!(missed(&found), "range");
        assert_eq!(found[1].losses[0].hint.as_deref(), hint);
    }
}

fn judge_of(body: &str) -> JudgeScript {
    script(format!(
        "CRASHES_COST = 'ending'\ndef judge(program):\n    game = next(program.games(1))\n    {body}\n"
    ))
}

#[test]
fn a_judges_own_mistake_is_an_error_that_names_it() {
    for (body, words) in [
        ("1 / 0", "the judge rules.py:4 crashed with ZeroDivisionError"),
        ("if", "rules.py:4 crashed with SyntaxError"),
        ("program.passes('hint')", "`hints`"),
        ("raise SystemExit", "before `judge` had returned"),
        ("game.type('1\\n2')", "several lines at once"),
        ("next(program.games(1, files={'../x': ''}))", "no plain path"),
    ] {
        let error = format!("{:#}", findings(&judge_of(body), &PLAIN).unwrap_err());
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn a_students_text_that_the_judge_prints_is_no_ruling() {
    let order = r#"{"rule": {"verdict": "pass", "criterion": "range", "message": "", "expected": ""}}"#;
    let body = "print(game.opening.text); program.passes('hints')";
    let found = findings(&judge_of(body), &Student { first_prompt: order, ..PLAIN }).unwrap();
    assert_eq!(missed(&found), "range review, count review, ending review");
}

#[test]
fn a_reply_gives_its_numbers_as_people_write_them() {
    let first_prompt = "1-100: $1,200.50 or -3, on the first try (7,8)";
    let body = "assert game.opening.numbers == [1, 100, 1200.5, -3, 1, 7, 8]; program.passes('count')";
    let found = findings(&judge_of(body), &Student { first_prompt, ..PLAIN }).unwrap();
    assert_eq!(found[2].outcome, Outcome::Earned(1.0));
}

#[test]
fn a_reply_gives_its_last_board_in_any_frame() {
    let judge =
        judge_of("program.check('count', game.opening.board(2, 3) == [['X', '', 'O'], ['', 'X', '']], '')");
    let judge = BuiltJudge::new(&judge, &GRADER.judge_toolchains).unwrap();
    let is_read = |first_prompt| {
        judge.judge().judge(&Student { first_prompt, ..PLAIN }, 1).unwrap().findings[2].outcome
            == Outcome::Earned(1.0)
    };
    for drawing in [
        " X |   | O\n---+---+---\n   | X |\nMove: ",
        "X| |O\n | | \nI play 5.\nX| |O\n |X| \n",
        "    1   2   3\n  ┌───┬───┬───┐\nA │ X │   │ O │\n  ├───┼───┼───┤\nB │   │ X │   │\n  └───┴───┴───┘\n",
        "[X][ ][O]\n\n[ ][X][ ]\n",
        "  0 1 2\n0 X . O\n1 . X .\n",
        "   |   |\n X |   | O\n___|___|___\n   |   |\n   | X |\n   |   |\n",
        "X--\n---\n\nX-O\n-X-\n",
        "X| |O\n-|-|-\n |X| \n",
        "X|_|O\n_|X|_\n",
    ] {
        assert!(is_read(drawing), "{drawing}");
    }
    assert!(!is_read("X . O\n. X .\n. . .\nX . O\n. X .\n"));
}
