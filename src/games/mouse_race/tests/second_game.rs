//! The cat, undo and the top ten, on the reference with its output rewritten.

use super::{costs, edition, findings};
use crate::common::error::Result;
use crate::common::files::Files;
use crate::games::testing::Retold;
use crate::games::{Game, Trial};
use crate::model::program::{Program, Session, Start, Turn};

#[test]
fn the_two_games_are_told_apart_by_their_additions_alone() {
    let (first, second) = (edition("mouse-race", ""), edition("mouse-race-2", ""));
    for seed in 2..5 {
        assert_eq!(costs(&findings(&second, &*second.reference(), seed)), "");
    }
    let without = "cat-start 0, cat-moves 0, cat-catch 0, undo 0, undo-empty !, top-ten 0";
    assert_eq!(costs(&findings(&second, &*first.reference(), 1)), without);
    assert_eq!(costs(&findings(&first, &*second.reference(), 1)), "maze 0");
}

#[test]
fn a_top_ten_may_rely_on_the_file_that_was_handed_in() {
    let game = edition("mouse-race-2", "");
    let reference = game.reference();
    let needs_its_file = Retold(&*reference, |start, text| {
        text.replace("-10000", if start.without_own_files { "0" } else { "-10000" })
    });
    assert_eq!(costs(&findings(&game, &needs_its_file, 2)), "");
    let always_zeros = Retold(&*reference, |_, text| text.replace("-10000", "0"));
    assert_eq!(costs(&findings(&game, &always_zeros, 2)), "top-ten 0");
}

#[test]
fn a_catch_by_a_cat_that_was_not_shown_does_not_cost_the_ending() {
    let game = edition("mouse-race-2", "");
    let reference = game.reference();
    // It skips the maze after a bump, and draws the mouse over the cat.
    let skips_the_maze = Retold(&*reference, |_, text| {
        let is_skipped = text.contains("You cannot move there!") && !text.contains("GAME OVER");
        let row = |line: &str| match line.starts_with('#') {
            true if is_skipped => String::new(),
            true if !text.contains('%') => line.replace('C', "%"),
            _ => line.to_owned(),
        };
        text.split_inclusive('\n').map(row).collect()
    });
    let lost = costs(&findings(&game, &skips_the_maze, 2));
    assert!(lost.contains("maze 0") && !lost.contains("ending"), "{lost}");
}

#[test]
fn the_prompt_may_mention_undo_before_the_keys() {
    let prompt = edition("mouse-race-2", "").lines.prompt;
    for line in [
        "Select a move direction (n/s/w/e/u):",
        "Select a move direction (u/n/s/w/e):",
        "Select a move direction or u to undo (n/s/w/e/u):",
        "Select a move direction or undo (n/s/w/e):",
    ] {
        assert!(prompt.is_exactly_in(line), "{line}");
    }
    assert!(!prompt.occurs_in("Select a direction (n/s/w/e/u):"));
}

#[test]
fn a_cat_that_follows_the_seed_needs_no_note() {
    let game = edition("mouse-race-2", "");
    let judged = game.judge(&*game.reference(), &Trial { seed: 2, scenarios: &[], data: &Files::new() });
    assert_eq!(judged.unwrap().notes, [""; 0]);
}

#[test]
fn a_top_ten_is_due_at_the_end_too() {
    let game = edition("mouse-race-2", "");
    let reference = game.reference();
    let only_at_the_start = Retold(&*reference, |_, text| match text.contains("GAME OVER") {
        true => text.split_inclusive('\n').filter(|line| !line.contains("-10000")).collect(),
        false => text.to_owned(),
    });
    let found = findings(&game, &only_at_the_start, 2);
    assert_eq!(costs(&found), "top-ten 0");
    let shown = found.iter().find_map(|finding| finding.losses.first()?.witness.as_ref()).unwrap();
    assert!(shown.steps.last().unwrap().actual.contains("GAME OVER"));
    assert!(!shown.start.force_seed, "the program's own seeding gives this game too");
}

#[test]
fn a_game_that_goes_on_after_a_catch_loses_the_catch() {
    let game = edition("mouse-race-2", "");
    let reference = game.reference();
    // At one score the cat is drawn in the mouse's place.
    let goes_on = Retold(&*reference, |_, text| match text.contains("score: -5\n") {
        true => text.replace('C', " ").replace('%', "C"),
        false => text.to_owned(),
    });
    let found = findings(&game, &goes_on, 2);
    let catch = found.iter().find(|finding| finding.criterion == "cat-catch").unwrap();
    assert!(catch.losses[0].message.ends_with("but the game goes on."), "{catch:?}");
}

#[test]
fn a_cat_that_starts_in_a_wall_is_not_copied_into_the_expected_maze() {
    let game = edition("mouse-race-2", "");
    let reference = game.reference();
    let in_a_wall =
        Retold(&*reference, |start, text| match start.seed % 7 == 0 && text.contains("WELCOME") {
            true => text.replace("#C", "# ").replace(" C", "  ").replace("#% #######", "#% ###C###"),
            false => text.to_owned(),
        });
    let found = findings(&game, &in_a_wall, 2);
    assert_eq!(costs(&found), "cat-start 0");
    let shown = found.iter().find_map(|finding| finding.losses.first()?.witness.as_ref()).unwrap();
    let (step, marks) = (&shown.steps[0], shown.marks.as_ref().unwrap());
    assert!(!step.expected.contains("#C#"), "{step:?}");
    assert!(
        marks.actual.iter().any(|&line| step.actual.lines().nth(line).unwrap().contains("#C#")),
        "{shown:?}"
    );
}

#[test]
fn a_catch_that_is_announced_and_paid_for_but_ends_nothing_is_one_mistake() {
    let game = edition("mouse-race-2", "");
    let reference = game.reference();
    assert_eq!(costs(&findings(&game, &GoesOnWhenCaught(&*reference), 2)), "cat-catch 0");
}

struct GoesOnWhenCaught<T>(T);

impl Program for GoesOnWhenCaught<&dyn Program> {
    fn start(&self, start: &Start) -> Result<(Box<dyn Session + '_>, Turn)> {
        let (session, opening) = self.0.start(start)?;
        Ok((Box::new(GoesOnWhenCaught(session)), opening))
    }
}

impl Session for GoesOnWhenCaught<Box<dyn Session + '_>> {
    fn send(&mut self, line: &str) -> Result<Turn> {
        let turn = self.0.send(line)?;
        let is_caught = turn.end.is_some() && !turn.text.contains("GOT THE CHEESE");
        Ok(if is_caught { Turn::waiting(turn.text + "Select a move direction (n/s/w/e):") } else { turn })
    }

    fn close_input(&mut self) -> Result<Turn> {
        self.0.close_input()
    }

    fn finish(self: Box<Self>) -> Result<Files> {
        self.0.finish()
    }
}
