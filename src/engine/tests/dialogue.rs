use super::machine::{LineObserver, Machine, State, ended, failed};
use crate::common::dice::game_seed;
use crate::engine::budget::Budget;
use crate::engine::dialogue::{Dialogue, Expectation, GAMES};
use crate::engine::{self, glance};
use crate::model::finding::{Finding, Judgement, Witness};
use crate::model::program::{FailureKind, Phase, Start, Turn, run_script};
use crate::reference::grid::Cell;
use std::cell::RefCell;
use std::collections::BTreeSet;

/// Opens the game and presses the keys: `q` quits, and after a capital the game may end.
/// Gives the lines that were typed and how the program then stands.
pub fn talk(dialogue: &Dialogue, keys: &str) -> String {
    let (mut play, opening) = dialogue.open(Start::default(), &LineObserver).unwrap();
    let mut last = Some(opening);
    for key in keys.chars() {
        let expectation = Expectation { may_end: key.is_uppercase(), may_be_at_start: "lL".contains(key) };
        last = match key {
            'q' => dialogue.quit(&mut play, "q", &LineObserver),
            _ => dialogue.press(&mut play, &key.to_lowercase().to_string(), expectation, &LineObserver),
        }
        .unwrap();
    }
    let state = last.map_or("lost".to_owned(), |turn| format!("{:?}", turn.phase()).to_lowercase());
    let doubt = if dialogue.doubt().is_some() { ", in doubt" } else { "" };
    format!("{}: {state}{doubt}", play.run().lines.join(","))
}

#[track_caller]
pub fn check(keys: &str, cases: &[(&[State], &str)]) {
    let talked =
        cases.iter().map(|(states, _)| glance(&Machine::of(states), 1, |d| Ok(talk(d, keys))).unwrap());
    assert_eq!(Vec::from_iter(talked), Vec::from_iter(cases.iter().map(|case| case.1)));
}

#[test]
fn an_opening_is_passed_by_the_answers_that_lead_to_the_game() {
    check(
        "r",
        &[
            (&[], "r: waiting"),
            (&[("a", "Name? ", "*>b"), ("b", "Ready? (y/n) ", "y>start n>exit")], ",y,r: waiting"),
            (&[("a", "Skip the game? (y/n) ", "y>exit n>start")], "n,r: waiting"),
            (
                &[("a", "1) Regeln\n2) Spielen\nWahl: ", "1>b 2>start"), ("b", "Zurück? ", "*>a")],
                "2,r: waiting",
            ),
            (&[("a", "Wahl: ", "r>b 2>start"), ("b", "Die Regeln.\nWahl: ", "2>start *>a")], "2,r: waiting"),
            (&[("a", "How many lives? ", "1>start *>hang")], "1,r: waiting"),
            (&[("a", "How many lives? ", "*>start")], "1,r: waiting"),
            (&[("a", "Stufe: ", "3>start 1>a 2>a 0>a *>hang")], "3,r: waiting"),
            (&[("a", "Say begin to go on: ", "begin>start")], "begin,r: waiting"),
            (&[("a", "One page.\nMore: ", "*>b"), ("b", "Last page.\nMore: ", "*>start")], ",,r: waiting"),
            (&[("a", "<0>\nPress Enter", "*>start")], ",r: waiting"),
            (&[("a", "Press Enter", "*>b"), ("b", "", "*>start")], ",,r: waiting"),
        ],
    );
}

#[test]
fn a_first_prompt_that_never_comes_again_still_asks_for_a_move() {
    const STATES: [State; 3] = [
        ("a", "<0>\nMove (u/d/l/r):\nNothing typed! Again: ", "r>middle l>start"),
        ("start", "<0>\nMove (u/d/l/r)? ", "r>middle"),
        ("middle", "<1>\nMove (u/d/l/r)? ", "l>start"),
    ];
    check("r", &[(&STATES, "r: waiting")]);
}

#[test]
fn an_opening_that_leads_nowhere_is_a_doubt_unless_it_fails_on_what_it_asked_for() {
    check(
        "",
        &[
            (&[("a", "Password: ", "sesame>start")], ": waiting, in doubt"),
            (&[("a", "Password: ", "sesame>start *>exit")], ": waiting, in doubt"),
            (&[("a", "Password: ", "sesame>start 1>crash")], ": waiting, in doubt"),
            (&[("a", "Ready? (y/n) ", "y>crash n>exit")], "y: failed"),
            (&[("a", "Name? ", "*>crash")], ": failed"),
        ],
    );
}

#[test]
fn a_prompt_at_which_no_key_works_is_still_the_games() {
    check(
        "r",
        &[
            (&[("start", "<0>\nMove: ", "")], "r: waiting"),
            (&[("start", "Move u, d, l or r: ", "*>crash")], "r: failed"),
            (&[("start", "<0>\n", "*>exit")], "r: ended"),
            (&[("start", "", "*>exit")], "r: ended"),
        ],
    );
}

#[test]
fn a_question_between_moves_gets_the_answer_that_goes_on() {
    const START: State = ("start", "<0>\nMove: ", "r>middle");
    const MIDDLE: State = ("middle", "<1>\nMove: ", "l>start r>a");
    check(
        "rr",
        &[
            (&[START, MIDDLE, ("a", "<2>\nWeiter mit Enter", "*>far")], "r,r,: waiting"),
            (&[START, MIDDLE, ("a", "Give up? (y/n) ", "y>exit n>far")], "r,r,n: waiting"),
            (&[START, MIDDLE, ("a", "Arreter? (y/n) ", "y>exit n>far")], "r,r,n: waiting"),
            (&[START, MIDDLE, ("a", "Von vorn? (j/n) ", "j>start n>far")], "r,r,n: waiting"),
            (&[START, MIDDLE, ("a", "Continue? (y/n) ", "y>crash n>exit")], "r,r,y: failed"),
            (&[START, MIDDLE, ("a", "Press Enter", "*>start")], "r,r,: waiting"),
            (&[START, MIDDLE, ("a", "Press Enter", "*>exit")], "r,r,: ended"),
            (&[START, MIDDLE, ("a", "Password: ", "sesame>far 0>exit")], "r,r: lost, in doubt"),
            (&[START, ("middle", "<1>\nMove: ", "l>start r>too-long")], "r,r: lost, in doubt"),
            (&[START, ("middle", "<1>\nMove: ", "l>start r>no-display")], "r,r: failed, in doubt"),
        ],
    );
}

#[test]
fn a_game_is_over_whatever_follows_its_last_move() {
    const START: State = ("start", "<0>\nMove: ", "r>middle");
    const MIDDLE: State = ("middle", "<1>\nMove: ", "l>start r>a");
    check(
        "rR",
        &[
            (&[START, MIDDLE, ("a", "Play again? (y/n) ", "y>start n>exit")], "r,r,n: ended"),
            (&[START, MIDDLE, ("a", "Play again? (y/n) ", "y>crash n>exit")], "r,r,n: ended"),
            (&[START, MIDDLE, ("a", "1) Noch mal\n2) Ende\nWahl: ", "1>start 2>exit")], "r,r,2: ended"),
            (&[START, MIDDLE, ("a", "Press Enter", "*>start")], "r,r: ended"),
            (&[START, MIDDLE, ("a", "Press Enter", "*>crash")], "r,r,: failed"),
            (&[START, MIDDLE, ("a", "Nochmal? (j/n) ", "j>start n>start")], "r,r: ended"),
            (&[START, MIDDLE, ("a", "<2>\nPress Enter", "*>far")], "r,r,: waiting"),
        ],
    );
}

#[test]
fn a_game_that_may_go_on_is_not_left_and_taken_to_have_ended() {
    let states = [
        ("start", "<0>\nMove: ", "r>a"),
        ("a", "<1>\nKeep playing? (y/n) ", "y>b n>exit"),
        ("b", "Move: ", "l>start r>far"),
    ];
    check("R", &[(&states, "r: lost")]);
}

#[test]
fn after_the_quit_key_each_question_is_answered_to_the_end() {
    const START: State = ("start", "<0>\nMove: ", "r>middle q>a");
    check(
        "q",
        &[
            (&[START, ("a", "Are you sure? (y/n) ", "y>exit n>start")], "q,y: ended"),
            (&[START, ("a", "Bleiben? (y/n) ", "y>start n>exit")], "q,n: ended"),
            (&[START, ("a", "Once more to be certain: ", "q>exit *>start")], "q,q: ended"),
            (&[], "q: waiting"),
        ],
    );
}

#[test]
fn a_prompt_is_probed_once_and_an_ending_twice() {
    let machine = Machine::of(&[
        ("a", "Name? ", "*>start"),
        ("middle", "<1>\nMove: ", "l>start r>b"),
        ("b", "Play again? (y/n) ", "y>start n>exit"),
    ]);
    let budget = Budget::new(&machine);
    let dialogue = Dialogue::new(&budget, 1);
    let probes = || {
        let before = machine.runs();
        assert_eq!(talk(&dialogue, "rR"), ",r,r,n: ended");
        machine.runs() - before - 1
    };
    let [first, second, third] = [probes(), probes(), probes()];
    assert!(first > second && second > 0 && third == 0, "{first} {second} {third}");
    dialogue.forget_all_but_the_opening();
    assert!((second..first).contains(&probes()));
}

#[test]
fn what_follows_an_unanswered_opening_rests_on_a_guess() {
    for (answer, is_guess) in [("sesame>start", true), ("*>start", false)] {
        let states = [("a", "Password: ", answer)];
        let machine = Machine::of(&states);
        let budget = Budget::new(&machine);
        let dialogue = Dialogue::new(&budget, 1);
        talk(&dialogue, "");
        let witness =
            |seed| Witness { start: Start::seeded(seed), keys: vec!["r".into()], ..Witness::default() };
        assert_eq!([0, 1].map(|seed| dialogue.rests_on_a_guess(&witness(seed))), [is_guess, false]);
    }
}

#[test]
fn an_opening_that_is_answered_in_part_is_in_doubt_from_its_first_line() {
    let machine = Machine::new(|start, lines| {
        Turn::waiting(match lines.last() {
            None => "Name? ".to_owned(),
            Some(_) if start.seed == 1 => "Password: ".to_owned(),
            Some(key) => format!("<{}>\nMove: ", usize::from(key == "r")),
        })
    });
    let budget = Budget::new(&machine);
    let dialogue = Dialogue::new(&budget, 1);
    let in_doubt = [0, 1].map(|seed| {
        let (play, _) = dialogue.open(Start::seeded(seed), &LineObserver).unwrap();
        assert_eq!(play.run().lines, [""]);
        dialogue.rests_on_a_guess(&Witness { start: Start::seeded(seed), ..Witness::default() })
    });
    assert_eq!(in_doubt, [false, true]);
}

#[test]
fn after_a_loss_the_other_choices_are_judged_and_the_best_counts() {
    let machine = Machine::of(&[("a", "Stufe (1/2/3/4): ", "1>start 2>exit 3>middle 4>far")]);
    let judge = |shares: [f64; 3]| {
        let answers = RefCell::new(String::new());
        let judgement = engine::judge(&machine, 1, |dialogue| {
            let (play, _) = dialogue.open(Start::default(), &LineObserver)?;
            let answer = &play.run().lines[0];
            answers.borrow_mut().push_str(answer);
            let finding = Finding::share("moves", shares["134".find(answer.as_str()).unwrap()], Vec::new());
            Ok(Judgement { findings: vec![finding], ..Judgement::default() })
        });
        format!("{} {:?}", answers.take(), judgement.unwrap().findings[0].outcome)
    };
    assert_eq!(judge([1.0, 0.0, 0.0]), "1 Earned(1.0)");
    assert_eq!(judge([0.5, 1.0, 0.0]), "13 Earned(1.0)");
    assert_eq!(judge([0.5, 0.25, 0.75]), "134 Earned(0.75)");
    assert_eq!(judge([0.5, 0.25, 0.0]), "134 Earned(0.5)");
}

#[test]
fn four_other_choices_are_judged_at_most_and_the_first_of_equals_counts() {
    let machine = Machine::of(&[("a", "Stufe (1/2/3/4/5/6/7): ", "*>start")]);
    let answers = RefCell::new(String::new());
    let judgement = engine::judge(&machine, 1, |dialogue| {
        let notes = dialogue.open(Start::default(), &LineObserver)?.0.run().lines.clone();
        answers.borrow_mut().push_str(&notes[0]);
        Ok(Judgement {
            findings: vec![Finding::share("moves", 0.5, Vec::new())],
            notes,
            ..Judgement::default()
        })
    });
    assert_eq!((answers.take(), judgement.unwrap().notes), ("12345".to_owned(), vec!["1".to_owned()]));
}

/// It fails at its start under the seeds that `fails` picks.
fn failing(kind: FailureKind, fails: fn(u64) -> bool) -> Machine<'static> {
    Machine::new(move |start, lines| match fails(start.seed) {
        true => failed(kind),
        false => Turn::waiting(format!("<{}>\nMove: ", lines.last().map_or(0, |line| line.as_bytes()[0]))),
    })
}

fn seeds_given(machine: &Machine) -> usize {
    machine.starts.borrow().iter().map(|start| start.seed).collect::<BTreeSet<_>>().len()
}

#[test]
fn a_failure_is_rare_only_if_another_seed_starts() {
    let rare_failure = |machine: &Machine| {
        let search = |dialogue: &Dialogue| dialogue.rare_failure(|| dialogue.next_start(), &LineObserver);
        glance(machine, 1, search).unwrap().map(|run| run.start.seed % 25)
    };
    assert_eq!(rare_failure(&failing(FailureKind::Crash, |seed| seed % 25 == 3)), Some(3));
    assert_eq!(rare_failure(&failing(FailureKind::Crash, |_| true)), None);
    for (uses_chance, seeds) in [(true, GAMES), (false, 0)] {
        let mut sound = failing(FailureKind::Crash, |_| false);
        sound.uses_chance = uses_chance;
        assert_eq!((rare_failure(&sound), seeds_given(&sound)), (None, seeds));
    }
}

#[test]
fn the_games_already_played_count_in_the_search_for_a_rare_failure() {
    let machine = failing(FailureKind::Crash, |_| false);
    let search = |dialogue: &Dialogue| {
        (0..20).try_for_each(|_| dialogue.open(dialogue.next_start(), &LineObserver).map(drop))?;
        dialogue.rare_failure(|| dialogue.next_start(), &LineObserver)
    };
    assert_eq!((glance(&machine, 1, search).unwrap(), seeds_given(&machine)), (None, GAMES));
}

#[test]
fn a_start_that_always_fails_is_tried_nine_times_and_then_twice() {
    let machine = failing(FailureKind::Crash, |_| true);
    let budget = Budget::new(&machine);
    let dialogue = Dialogue::new(&budget, 1);
    for runs in [9, 11] {
        let (_, opening) = dialogue.open_under_any_seed(dialogue.next_start(), &LineObserver).unwrap();
        assert_eq!((opening.phase(), machine.runs()), (Phase::Failed, runs));
    }
}

#[test]
fn after_eight_starts_that_hang_the_good_seeds_are_used_again() {
    let machine = failing(FailureKind::Loop, |seed| seed % 3 == 0);
    let budget = Budget::new(&machine);
    let dialogue = Dialogue::new(&budget, 1);
    for _ in 0..GAMES {
        let (play, _) = dialogue.open_under_any_seed(dialogue.next_start(), &LineObserver).unwrap();
        assert!(play.is_waiting() && play.run().start.force_seed);
    }
    assert_eq!(budget.hangs(), 8);
    let latest: BTreeSet<u64> = (0..5).map(|_| dialogue.next_start().seed).collect();
    assert_eq!(latest.len(), 5);
}

#[test]
fn a_step_from_or_to_the_start_may_look_like_a_new_game() {
    let [start, near, far] = [0, 1, 2].map(|column| Cell::new(0, column));
    let steps = [(start, near), (near, start), (near, far)];
    let expected = steps.map(|(from, to)| Expectation::of_step(from, to, start, to == far));
    assert_eq!(
        expected.map(|it| (it.may_be_at_start, it.may_end)),
        [(true, false), (true, false), (false, true)]
    );
}

#[test]
fn a_question_that_reads_several_values_gets_them_on_one_line() {
    for (values, typed) in [(2, "1 1,r: waiting"), (3, "1 1 1,r: waiting")] {
        let machine = Machine::new(|_, lines| {
            let words: Vec<&str> = lines.iter().flat_map(|line| line.split_whitespace()).collect();
            Turn::waiting(match words.len().checked_sub(values) {
                _ if lines.is_empty() => "Date of birth: ".to_owned(),
                Some(_) if lines.last().is_some_and(|line| !line.is_empty()) => {
                    format!("<{}>\nMove: ", words[values..].iter().filter(|key| **key == "r").count())
                }
                _ => String::new(),
            })
        });
        assert_eq!(glance(&machine, 1, |dialogue| Ok(talk(dialogue, "r"))).unwrap(), typed);
    }
}

#[test]
fn nothing_is_typed_once_the_program_has_ended_or_the_budget_is_spent() {
    check("rr", &[(&[("start", "<0>\nMove (u/d/l/r): ", "*>exit")], "r: lost")]);
    let machine = Machine::of(&[("start", "<0>\nMove: ", "r>middle h>hang")]);
    let budget = Budget::new(&machine);
    while !budget.is_spent() {
        run_script(&budget, Start::default(), &["h".to_owned()]).unwrap();
    }
    assert_eq!(talk(&Dialogue::new(&budget, 1), "r"), ": lost, in doubt");
}

#[test]
fn a_later_question_of_the_opening_gets_its_other_answer_too() {
    let machine = Machine::of(&[("a", "Name? ", "*>b"), ("b", "Hints? (y/n) ", "y>start n>middle")]);
    let talks = RefCell::new(Vec::new());
    let judgement = engine::judge(&machine, 1, |dialogue| {
        talks.borrow_mut().push(talk(dialogue, ""));
        Ok(Judgement { findings: vec![Finding::share("moves", 0.5, Vec::new())], ..Judgement::default() })
    });
    assert!(judgement.is_ok());
    assert_eq!(talks.take(), [",y: waiting", ",n: waiting"]);
}

#[test]
fn a_way_is_left_where_another_question_comes() {
    let machine = Machine::new(|start, lines| {
        Turn::waiting(match (start.seed, &Vec::from_iter(lines.iter().map(String::as_str))[..]) {
            (_, []) => "Name? ",
            (0, [_]) => "Ready? (y/n) ",
            (1, [_]) => "Pick 1 or 2: ",
            (0, [_, "y"]) | (1, [_, "1"]) | (_, [_, _, .., "l"]) => "<0>\nMove: ",
            (_, [_, _]) => return ended("No"),
            _ => "<1>\nMove: ",
        })
    });
    let opened = glance(&machine, 1, |dialogue| {
        Ok([0, 1]
            .map(|seed| dialogue.open(Start::seeded(seed), &LineObserver).unwrap().0.run().lines.join(",")))
    });
    assert_eq!(opened.unwrap(), [",y", ",1"]);
}

#[test]
fn keys_that_a_prompt_names_count_as_moves_only_if_they_redraw_the_game() {
    const GAME: [State; 2] =
        [("start", "<0>\nRight or left: ", "r>middle z>exit"), ("middle", "<1>\nRight or left: ", "l>start")];
    check("r", &[(&GAME, "r: waiting")]);
    let machine = Machine::of(&[("a", "Hand (r/l): ", "r>start l>middle")]);
    assert_eq!(glance(&machine, 1, |dialogue| Ok(talk(dialogue, ""))).unwrap(), "r: waiting");
}

#[test]
fn an_exit_among_refusals_is_an_ending_only_where_one_is_due() {
    const START: State = ("start", "<0>\nMove: ", "r>middle q>a");
    const MIDDLE: State = ("middle", "<1>\nMove: ", "l>start r>a");
    const CODE: &[State] = &[START, MIDDLE, ("a", "Code: ", "1>exit 3>far")];
    check("q", &[(CODE, "q,1: ended")]);
    check("rR", &[(CODE, "r,r,1: ended")]);
    check(
        "rr",
        &[
            (CODE, "r,r,3: waiting"),
            (&[START, MIDDLE, ("a", "Code: ", "1>exit")], "r,r: lost, in doubt"),
            (&[START, MIDDLE, ("a", "Play again? (y/n) ", "n>exit")], "r,r,n: ended"),
            (&[START, MIDDLE, ("a", "Code: ", "*>exit 3>far")], "r,r,: ended"),
        ],
    );
}

#[test]
fn a_question_after_every_move_may_start_over_after_the_last() {
    let machine = Machine::new(|_, lines| {
        let cell = lines.iter().step_by(2).filter(|key| *key == "r").count();
        match lines.last().map(String::as_str) {
            _ if lines.len() % 2 == 1 => Turn::waiting("Keep playing? (y/n) "),
            Some("n") => ended("Bye"),
            _ => Turn::waiting(format!("<{}>\nMove: ", cell % 3)),
        }
    });
    for (keys, talked) in
        [("rrR", "r,y,r,y,r: ended"), ("rrr", "r,y,r,y,r,y: waiting"), ("rR", "r,y,r,y: waiting")]
    {
        assert_eq!(glance(&machine, 1, |dialogue| Ok(talk(dialogue, keys))).unwrap(), talked);
    }
}

#[test]
fn a_spec_gives_its_seeds_in_order() {
    let seeds = glance(&Machine::of(&[]), 7, |dialogue| Ok([(); 2].map(|()| dialogue.next_start().seed)));
    assert_eq!(seeds.unwrap(), [0, 1].map(|game| game_seed(7, game)));
}

#[test]
fn an_answer_that_only_the_source_shows_is_tried_last() {
    for (answers, typed) in [("sesame>start", "sesame,r: waiting"), ("sesame>start 3>start", "3,r: waiting")]
    {
        let states = [("a", "Password: ", answers)];
        let mut machine = Machine::of(&states);
        machine.literals = ["Password: ", "sesame"].map(str::to_owned).into();
        assert_eq!(glance(&machine, 1, |dialogue| Ok(talk(dialogue, "r"))).unwrap(), typed);
    }
}

#[test]
fn keys_that_differ_are_moves_where_no_answer_shows_the_game() {
    let states = [
        ("a", "Here.\nWhere: ", "r>b y>c"),
        ("b", "There.\nWhere: ", "l>a"),
        ("c", "Cause? ", "r>d"),
        ("d", "So.\nCause? ", "l>c"),
    ];
    check("r", &[(&states, "r: waiting")]);
}

#[test]
fn a_prompt_that_takes_no_answer_is_probed_briefly_in_the_end() {
    let machine = Machine::of(&[("a", "Password: ", "sesame>start")]);
    let runs_of_each = glance(&machine, 1, |dialogue| {
        let open = |_| {
            dialogue.forget_all_but_the_opening();
            let before = machine.runs();
            assert_eq!(talk(dialogue, ""), ": waiting, in doubt");
            machine.runs() - before
        };
        Ok(Vec::from_iter((0..60).map(open)))
    });
    let runs = runs_of_each.unwrap();
    assert!(runs[10] == runs[0] && runs[59] * 4 < runs[0], "{runs:?}");
}
