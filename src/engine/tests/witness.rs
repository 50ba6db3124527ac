use super::machine::{Machine, failed, run_of};
use crate::engine::witness::{self, Expected, Side, Topic, beside, lawful_cell, lines_with, marks};
use crate::model::finding::{Finding, Loss, Marks, Witness};
use crate::model::program::{FailureKind, Start, Turn, run_script};
use crate::reference::grid::Cell;

fn expected(steps: &[(&str, usize)]) -> Vec<Expected> {
    steps.iter().map(|&(text, last_turn)| Expected { text: text.to_owned(), last_turn }).collect()
}

fn marked(expected: &[usize], actual: &[usize]) -> Option<Marks> {
    Some(Marks { expected: expected.to_vec(), actual: actual.to_vec() })
}

#[test]
fn the_reference_stands_beside_the_turn_that_shows_the_game_and_only_a_wrong_line_is_marked() {
    let run = run_of(&["Name?", "A long opening", "Sure?", "row a\nrow X", "Press Enter to go on with it"]);
    let steps = expected(&[("opening", 1), ("Hi\n row a\nrow b", 4)]);
    let shown = beside(&run, &steps, |_, text| lines_with(text, "row"));
    let due: Vec<&str> = shown.steps.iter().map(|step| step.expected.as_str()).collect();
    assert_eq!(due, ["", "opening", "", "Hi\n row a\nrow b"]);
    assert_eq!((shown.keys.len(), shown.marks), (3, marked(&[2], &[1])));
}

#[test]
fn a_failure_is_shown_on_its_own_turn() {
    let mut run = run_of(&["A long menu", ""]);
    run.turns[1] = failed(FailureKind::Crash);
    let loss = witness::failed_start(&run, "maze\nMove:".to_owned());
    assert_eq!(loss.message, "In some games, before the first move, the program failed.");
    assert_eq!(loss.witness.map(|shown| (shown.keys.len(), shown.marks)), Some((1, marked(&[1], &[0]))));
}

#[test]
fn each_topic_marks_its_own_lines() {
    let (text, rows, cells) = ("Ouch\n###\n#%#\n###\nScore", [1, 2, 3], [Cell::new(1, 1)]);
    for (topic, side, lines) in [
        (Topic::Ending, Side::Actual, Some(vec![4])),
        (Topic::Maze, Side::Actual, Some(vec![1, 2, 3])),
        (Topic::Row(2), Side::Actual, Some(vec![3])),
        (Topic::Hunter, Side::Actual, Some(vec![2])),
        (Topic::lines(" Ouch\n\n", "core"), Side::Expected, Some(vec![0])),
        (Topic::lines("Ouch", "core"), Side::Actual, Some(vec![4])),
        (Topic::Score, Side::Actual, None),
    ] {
        assert_eq!(marks(&topic, side, text, &rows, &cells), lines, "{topic:?}");
    }
}

#[test]
fn the_reference_follows_the_programs_hunter_unless_that_is_the_fault() {
    let [one, own] = [0, 1].map(|row| Cell::new(row, 0));
    assert_eq!(lawful_cell(vec![one, own], Some(own), Some(&Topic::Score)), Some(own));
    assert_eq!(lawful_cell(vec![own, one], Some(own), Some(&Topic::Hunter)), Some(one));
}

#[test]
fn a_long_way_is_shortened_by_the_steps_that_were_seen() {
    let [a, b, c] = [0, 1, 2].map(|row| Cell::new(row, 0));
    let ways = witness::shortest_ways(a, [(a, 'd', b), (b, 'u', a), (b, 'd', c), (a, 'j', c)]);
    assert_eq!(Vec::from_iter(ways.into_values()), [vec![], vec!['d'], vec!['j']]);
}

#[test]
fn a_forced_seed_is_kept_only_where_it_changes_the_game() {
    for heeds_forcing in [false, true] {
        let machine =
            Machine::new(|start, _| Turn::waiting(format!("{}", heeds_forcing && start.force_seed)));
        let run = run_script(&machine, Start { force_seed: true, ..Start::default() }, &[]).unwrap();
        let loss = Loss::new("Wrong.").shown_by(Witness::of(&run, 0, |_| String::new()));
        let mut findings = [Finding::fail("one", loss.clone()), Finding::fail("two", loss)];
        witness::drop_needless_forcing(&machine, &mut findings).unwrap();
        let forced = findings.map(|finding| finding.losses[0].witness.as_ref().unwrap().start.force_seed);
        assert_eq!((forced, machine.runs()), ([heeds_forcing; 2], 2));
    }
}

#[test]
fn a_witness_must_replay_and_mark_a_difference() {
    let machine = Machine::new(|_, _| Turn::waiting("same\nwrong"));
    let flaw = |printed, marks| {
        let shown = Witness { marks, ..Witness::of(&run_of(&[printed]), 0, |_| "same\nright".to_owned()) };
        witness::check(&machine, &Loss::new("Wrong.").shown_by(shown)).unwrap().unwrap_or_default()
    };
    assert_eq!(flaw("same\nwrong", marked(&[1], &[1])), "");
    assert!(flaw("same\nwrong", None).ends_with("marks no line"));
    assert!(flaw("same\nwrong", marked(&[1], &[2])).ends_with("not there"));
    assert!(flaw("same\nwrong", marked(&[0], &[0])).ends_with("no difference"));
    assert!(flaw("same\nother", marked(&[1], &[1])).ends_with("does not replay"));
}

#[test]
fn two_runs_that_ought_to_differ_stand_side_by_side() {
    let (run, mut other) = (run_of(&["Name?", "Cat: b2", "Go"]), run_of(&["Name?", "Hi\nCat: b2"]));
    other.start.seed = 7;
    let shown = witness::twice(&run, &other, 2, |text| lines_with(text, "Cat")).unwrap();
    assert_eq!((shown.keys.len(), shown.other_seed, &shown.marks), (1, Some(7), &marked(&[1], &[0])));
    let machine = Machine::of(&[("a", "Name?", "*>b"), ("b", "Cat: b2", "")]);
    assert_eq!(witness::check(&machine, &Loss::new("Alike.").shown_by(shown)).unwrap(), None);
    assert_eq!(witness::twice(&run, &other, 2, |text| lines_with(text, "Dog")), None);
}

#[test]
fn the_references_ending_is_shown_where_the_fault_is_about_it() {
    let texts =
        [Topic::Ending, Topic::Score].map(|topic| witness::with_ending("You win\n".to_owned(), Some(&topic)));
    assert_eq!(texts, ["You win\n[the program ends]", "You win\n"]);
}
