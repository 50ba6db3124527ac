use super::machine::{LIMIT, Machine};
use crate::engine::budget::{self, Budget};
use crate::model::finding::{Finding, Judgement, Loss, Witness};
use crate::model::program::{Play, Program, Run, Start, run_script};
use std::cell::Cell;
use std::time::Duration;

fn machine() -> Machine<'static> {
    Machine::of(&[("start", "Move: ", "h>hang c>crash")])
}

fn play(program: &dyn Program, line: &str) -> Run {
    run_script(program, Start::default(), &[line.to_owned()]).unwrap()
}

/// Loses `moves` if the run has hung.
fn judgement_of(run: &Run) -> Judgement {
    let loss = Loss::new("It hangs.").shown_by(Witness::of(run, run.lines.len(), |_| String::new()));
    let finding = Finding::pass_unless("moves", run.last().has_hung().then_some(loss));
    Judgement { findings: vec![finding], ..Judgement::default() }
}

/// What a run is allowed, after one for each of these lines.
fn cut_after(lines: &[&str]) -> Option<u128> {
    let machine = machine();
    let budget = Budget::new(&machine);
    for line in lines.iter().chain(&[""]) {
        play(&budget, line);
    }
    machine.starts.take().pop().unwrap().cut_short_after.map(|cut| cut.as_millis())
}

#[test]
fn only_a_hang_makes_later_turns_short_and_never_shorter_than_thrice_the_slowest() {
    assert_eq!(cut_after(&["c", "100 ms"]), None);
    assert_eq!(cut_after(&["h"]), Some(53));
    assert_eq!(cut_after(&["h", "h"]), Some(53));
    assert_eq!(cut_after(&["100 ms", "50 ms", "h"]), Some(300));
    assert_eq!(cut_after(&["2000 ms", "h"]), None);
}

#[test]
fn with_no_turn_to_go_by_a_start_gets_an_eighth_of_the_limit() {
    let machine = Machine::of(&[("hang", "", "")]);
    let budget = Budget::new(&machine);
    play(&budget, "");
    play(&budget, "");
    assert_eq!(machine.starts.borrow()[1].cut_short_after, Some(LIMIT / 8));
}

#[test]
fn it_runs_low_and_then_out_by_hangs_or_by_time() {
    for (line, low_after, spent_after) in [("h", 24, 36), ("2000 ms", 100, 150)] {
        let machine = machine();
        let budget = Budget::new(&machine);
        for played in 1..=spent_after {
            play(&budget, line);
            assert_eq!((budget.is_low(), budget.is_spent()), (played >= low_after, played == spent_after));
        }
    }
}

#[test]
fn a_slow_turn_that_was_cut_short_costs_nothing_and_a_hang_is_judged_once() {
    for (last_line, judgements, losses) in [("1000 ms", 2, 0), ("h", 1, 1)] {
        let judged = Cell::new(0);
        let judgement = budget::within(&machine(), |budget| {
            judged.set(judged.get() + 1);
            play(budget, "h");
            Ok(judgement_of(&play(budget, last_line)))
        });
        assert_eq!((judged.get(), judgement.unwrap().findings[0].losses.len()), (judgements, losses));
    }
}

#[test]
fn only_a_hang_that_was_cut_short_is_waited_for_again() {
    for (shown, runs) in [(0, 2), (1, 3)] {
        let machine = Machine::of(&[("start", "Move: ", "h>hang i>hang")]);
        let judge = |budget: &Budget| {
            let runs = [play(budget, "h"), play(budget, "i")];
            assert_eq!((budget.hangs(), budget.cuts()), (2, 1));
            Ok(judgement_of(&runs[shown]))
        };
        budget::within(&machine, judge).unwrap();
        assert_eq!(machine.runs(), runs);
    }
}

#[test]
fn a_hang_stands_for_one_on_the_same_line_under_another_seed_unless_that_comes_later_or_on_other_files() {
    let with_argument = Start { arguments: vec!["maze.txt".to_owned()], ..Start::default() };
    let forced = Start { force_seed: true, ..Start::seeded(7) };
    let cases = [
        (forced, &["x", "h"][..], 2),
        (Start::default(), &["h"], 2),
        (Start::default(), &["x", "x", "h"], 3),
        (with_argument, &["h"], 3),
    ];
    for (start, lines, runs) in cases {
        let machine = Machine::of(&[("start", "Move: ", "h>hang x>start")]);
        let lines = Vec::from_iter(lines.iter().map(|line| line.to_string()));
        let judge = |budget: &Budget| {
            run_script(budget, Start::default(), &["x".to_owned(), "h".to_owned()])?;
            Ok(judgement_of(&run_script(budget, start.clone(), &lines)?))
        };
        budget::within(&machine, judge).unwrap();
        assert_eq!(machine.runs(), runs, "{lines:?}");
    }
}

#[test]
fn where_nothing_was_cut_short_nothing_is_waited_for_again() {
    let machine = Machine::of(&[("start", "Move: ", "h>hang i>hang")]);
    let judge = |budget: &Budget| {
        let [_, first, _] = ["2000 ms", "h", "i"].map(|line| play(budget, line));
        assert!(first.last().has_hung());
        Ok(judgement_of(&first))
    };
    budget::within(&machine, judge).unwrap();
    assert_eq!(machine.runs(), 3);
}

#[test]
fn a_budget_can_be_told_to_cut_nothing_short() {
    let machine = machine();
    let budget = Budget::new(&machine);
    play(&budget, "h");
    budget.stop_cutting_short();
    assert!(!play(&budget, "1000 ms").last().has_hung());
}

#[test]
fn all_else_is_the_programs_own() {
    for uses_chance in [false, true] {
        let mut machine = machine();
        machine.uses_chance = uses_chance;
        let budget = Budget::new(&machine);
        assert_eq!((budget.may_use_chance(), budget.takes_seed()), (uses_chance, true));
        let (mut session, _) = budget.start(&Start::default()).unwrap();
        session.send("7 ms").unwrap();
        assert_eq!(session.last_turn_time(), Duration::from_millis(7));
        let mut play = Play::start(&budget, Start::default()).unwrap();
        assert!(play.close_input().unwrap().end.is_some());
        assert!(play.finish().unwrap().files_written.contains_key("saved"));
    }
}

#[test]
fn time_passes_for_the_program_behind_a_budget() {
    let machine = machine();
    Budget::new(&machine).let_time_pass();
    assert!(machine.has_let_time_pass.get());
}

#[test]
fn a_slow_turn_is_doubted_though_a_true_hang_comes_as_late() {
    for order in [[0, 1], [1, 0]] {
        let judgement = budget::within(&machine(), |budget| {
            let runs = [play(budget, "h"), play(budget, "1000 ms")];
            let findings = order.into_iter().flat_map(|index| judgement_of(&runs[index]).findings).collect();
            Ok(Judgement { findings, ..Judgement::default() })
        });
        assert_eq!(judgement.unwrap().findings.iter().filter(|finding| finding.shows_a_hang()).count(), 1);
    }
}
