use super::*;
use crate::model::finding::{Grid, Loss, Marks, Step, Witness};
use crate::model::program::Place;
use crate::score::results::{Late, Overridden};
use crate::score::rubric::add_up;

const MEANING: &str = "≠ marks the mistake";

fn criterion(id: &str, verdict: Verdict, max: f64, losses: &[&Loss]) -> CriterionResult {
    let score = if verdict == Verdict::Pass { max } else { 0.0 };
    let losses = losses.iter().copied().cloned().collect();
    CriterionResult { id: id.to_owned(), verdict, score, max, losses, ..CriterionResult::default() }
}

fn graded(criteria: Vec<CriterionResult>) -> SubmissionResult {
    let mut result = SubmissionResult { id: "s01".to_owned(), criteria, ..SubmissionResult::default() };
    add_up(&mut result);
    result
}

fn shown(result: &SubmissionResult) -> String {
    let sources = Files::from([("A.java".to_owned(), b"class A {\n\tint x = 1 / 0;\n}".to_vec())]);
    let view = View { title: Some("Maze"), result, sources: &sources, replay: Some("mazegrade replay") };
    anstream::adapter::strip_str(&view.write(Page::default())).to_string()
}

fn seen(message: &str, expected: &str, actual: &str) -> Loss {
    let step = Step { expected: expected.to_owned(), actual: actual.to_owned() };
    let keys = vec!["n".to_owned(), String::new()];
    Loss::new(message).shown_by(Witness { keys, steps: vec![step], ..Witness::default() })
}

#[test]
fn the_fault_that_blocks_others_comes_first_and_is_told_once() {
    let crash = seen("The program crashed.", "#%#\nScore: -1", "#%#\n[the program divided by zero]")
        .at(Some(Place { file: "A.java".to_owned(), line: 2 }))
        .hinted(Some("Look at the divisor."));
    let wall = seen("A wall is missing.", "1\n2\n3\n4\n###", "1\n2\n3\n4\n# #");
    let result = graded(vec![
        criterion("header", Verdict::Pass, 5.0, &[]),
        criterion("maze", Verdict::Fail, 10.0, &[&wall]),
        criterion("cost", Verdict::Blocked, 1.0, &[&crash]),
        criterion("ending", Verdict::Fail, 2.0, &[&crash]),
        criterion("style", Verdict::Review, 2.0, &[&Loss::new("A person scores this.")]),
    ]);
    let expected = "\
Maze: s01
Score: 5 / 20  █████░░░░░░░░░░░░░░░  provisional

Fix this first
  ending 0/2
  The program crashed.
  At: A.java:2   int x = 1 / 0;
  Hint: Look at the divisor.
  Keys: n (Enter)   (seed 0)

    Expected  │ Your program
    #%#       │ #%#
    Score: -1 ≠ [the program divided by zero]

  Until this is fixed, these cannot be checked: cost
  Step through it: mazegrade replay

Then these
  maze 0/10
  A wall is missing.
  Keys: n (Enter)   (seed 0)

    Expected │ Your program
    …        │ …
    3        │ 3
    4        │ 4
    ###      ≠ # #

  Step through it: mazegrade replay --loss maze

For a person to judge (0 until then)
  style 0/2
  A person scores this.

Passed
  header
";
    assert_eq!(shown(&result), expected);
}

#[test]
fn a_failed_build_leads_and_a_grader_error_shows_no_score() {
    let mut result = graded(vec![
        criterion("moves", Verdict::Blocked, 5.0, &[&Loss::new("Blocked by the build.")]),
        criterion("design", Verdict::Fail, 9.0, &[&Loss::new("There is no class.")]),
    ]);
    (result.status, result.error) = (Status::BuildFailed, Some("A.java:2: error: ';' expected".to_owned()));
    let text = shown(&result);
    assert!(text.find("';' expected").unwrap() < text.find("There is no class.").unwrap(), "{text}");
    assert!(!text.contains("Blocked by the build."));
    result.status = Status::GraderError;
    assert!(!shown(&result).contains("Score"));
}

#[test]
fn a_programs_text_neither_steers_the_terminal_nor_overflows_it() {
    let loss = seen("Wrong.", &"界".repeat(90), &format!("\x1b[2J\u{202e}{}", "x".repeat(190)));
    let result = graded(vec![criterion("maze", Verdict::Fail, 1.0, &[&loss])]);
    let text = shown(&result);
    assert!(text.contains(r"\u{1b}[2J\u{202e}"), "{text}");
    assert!(text.lines().all(|line| unicode_width::UnicodeWidthStr::width(line) <= 100), "{text}");
}

#[test]
fn a_total_that_a_person_set_is_told_and_leaves_nothing_to_judge() {
    let mut result = graded(vec![criterion("style", Verdict::Review, 10.0, &[&Loss::new("Not judged.")])]);
    result.overridden = Some(Overridden { was: 0.0, ..Overridden::default() });
    (result.score, result.provisional) = (7.0, false);
    for (status, error) in [(Status::Graded, None), (Status::GraderError, Some("No compiler.".to_owned()))] {
        (result.status, result.error) = (status, error);
        assert_eq!(shown(&result), "Maze: s01\nScore: 7 / 10  ██████████████░░░░░░  set by a person\n");
    }
}

#[test]
fn late_work_is_not_called_full_marks() {
    let mut result = graded(vec![criterion("maze", Verdict::Pass, 10.0, &[])]);
    assert!(shown(&result).contains("Full marks"));
    (result.score, result.late) = (9.0, Some(Late { days: Some(1), penalty: 1.0 }));
    let text = shown(&result);
    assert!(text.contains("after 1 off for lateness") && !text.contains("Full marks"), "{text}");
}

#[test]
fn indentation_is_marked_where_nothing_else_differs() {
    let marks = |actual: &str| {
        let loss = seen("It differs.", "Total\n  7", actual);
        shown(&graded(vec![criterion("sum", Verdict::Fail, 1.0, &[&loss])])).matches('≠').count()
    };
    assert_eq!(marks("Total\n7"), 1);
    assert_eq!(marks("  Total\n8"), 1);
}

/// The feedback on one loss, whose witness is changed first.
fn told(expected: &str, actual: &str, change: impl Fn(&mut Witness)) -> String {
    let mut loss = seen("Wrong.", expected, actual);
    loss.witness.iter_mut().for_each(change);
    let other = Loss::new("A greater loss, which is told first and in full.");
    shown(&graded(vec![
        criterion("maze", Verdict::Fail, 9.0, &[&other]),
        criterion("cat", Verdict::Fail, 1.0, &[&loss]),
    ]))
}

#[test]
fn only_the_judges_marks_are_shown_and_none_is_folded_away() {
    let rows = "#####\n#%  #\n#   #\n#   #\n#   #\n#   #\n#  $#\n##C##";
    let (expected, actual) = (format!("Welcome\n{rows}\nMove:"), format!("Hello\n{rows}\nYour move?"));
    let mark = |witness: &mut Witness| witness.marks = Some(Marks { expected: vec![], actual: vec![8] });
    let text = told(&expected, &actual, mark);
    let marked: Vec<&str> =
        text.lines().filter(|line| line.contains('≠') && !line.contains(MEANING)).collect();
    assert_eq!(text.matches(MEANING).count(), 1);
    assert!(matches!(marked[..], [line] if line.ends_with("≠ ##C##")) && !text.contains("#%"), "{text}");

    let with_board = told(&expected, &actual, |witness| {
        mark(witness);
        witness.boards =
            vec![[None, Some(Grid { from: 1, to: 9, rows: rows.lines().map(str::to_owned).collect() })]];
    });
    assert!(with_board.contains("#%"), "{with_board}");
    assert!(told("", &actual, mark).contains("≠ ##C##"));
}

#[test]
fn a_forced_seed_and_the_end_of_the_input_are_told() {
    let plain = told("1", "2", |_| {});
    assert!(!plain.contains("forced seed") && !plain.contains("end of the input"), "{plain}");
    assert!(told("1", "2", |witness| witness.start.force_seed = true).contains("found on a forced seed"));
    let ended = told("1", "2", |witness| witness.ends_input = true);
    assert!(ended.contains("Keys: n (Enter), then the end of the input"), "{ended}");
}

#[test]
fn two_runs_that_should_differ_are_told_as_two_runs() {
    let text = told("Cat: b2", "Cat: b2", |witness| {
        (witness.other_seed, witness.marks) = (Some(7), Some(Marks { expected: vec![0], actual: vec![0] }));
        witness.start.files.insert("maze.txt".to_owned(), Vec::new());
    });
    for said in ["Another run (seed 7) │ This run", " = Cat: b2", "maze.txt   (written by the grader)"] {
        assert!(text.contains(said) && !text.contains('≠'), "{text}");
    }
}
