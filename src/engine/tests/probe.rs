//! What a probe types and spares, and what is done where it cannot decide.

use super::dialogue::{check, talk};
use super::machine::{LineObserver, Machine, State, ended};
use crate::engine::budget::Budget;
use crate::engine::dialogue::{Dialogue, Observer};
use crate::engine::glance;
use crate::model::finding::Witness;
use crate::model::program::{Start, Turn};
use std::cell::Cell;

const START: State = ("start", "<0>\nMove: ", "r>middle");

/// What the dialogue typed in the game, and whether that rests on a guess.
fn talked(machine: &Machine, keys: &str) -> (String, bool) {
    let look = |dialogue: &Dialogue| {
        let typed = talk(dialogue, keys);
        Ok((typed, dialogue.rests_on_a_guess(&Witness::default())))
    };
    glance(machine, 1, look).unwrap()
}

/// Every line that any run was given.
fn typed(states: &[State], keys: &str) -> Vec<String> {
    let machine = Machine::of(states);
    talked(&machine, keys);
    machine.lines.take()
}

#[test]
fn a_program_that_never_repeats_itself_is_answered_by_its_words_on_a_guess() {
    let turns = Cell::new(0);
    let machine = Machine::new(|_, lines| {
        turns.set(turns.get() + 1);
        let letters =
            || (0..3).map(|place| char::from(b'a' + (turns.get() / 26_usize.pow(place) % 26) as u8));
        match lines {
            [] => Turn::waiting(format!("Ready, {}? (y/n) ", String::from_iter(letters()))),
            [answer, keys @ ..] if answer == "y" => {
                Turn::waiting(format!("<{}>\nMove: ", keys.iter().filter(|key| *key == "r").count()))
            }
            _ => ended("Bye"),
        }
    });
    assert_eq!(talked(&machine, "r"), ("y,r: waiting".to_owned(), true));
}

#[test]
fn replies_that_differ_by_chance_do_not_make_a_question_a_move() {
    let turns = Cell::new(0);
    let machine = Machine::new(|_, _| {
        turns.set(turns.get() + 1);
        Turn::waiting(format!("Visitor {}.\nPassword: ", turns.get()))
    });
    assert!(talked(&machine, "").1);
}

#[test]
fn once_probes_have_taken_500_runs_a_new_prompt_is_guessed_at() {
    let machine =
        Machine::new(|start, _| Turn::waiting(format!("Say {}: ", "x".repeat(2 + start.seed as usize))));
    let budget = Budget::new(&machine);
    let dialogue = Dialogue::new(&budget, 1);
    for seed in 0..40 {
        let before = machine.runs();
        dialogue.open(Start::seeded(seed), &LineObserver).unwrap();
        assert_eq!(machine.runs() == before + 1, before >= 500 + seed as usize, "{seed}");
    }
    assert!((500..1000).contains(&machine.runs()));
}

struct Dictating;

impl Observer for Dictating {
    fn keys(&self, text: &str) -> Vec<String> {
        LineObserver.keys(text)
    }

    fn shows_game(&self, text: &str) -> bool {
        LineObserver.shows_game(text)
    }

    fn is_dictated(&self, prompt: &str) -> bool {
        prompt == "Move:"
    }
}

#[test]
fn the_prompt_that_the_assignment_dictates_gets_no_trial_keys_until_the_opening_is_doubted() {
    let opened = |states: &[State], is_doubted: bool| {
        let machine = Machine::of(states);
        let open = |dialogue: &Dialogue| {
            if is_doubted {
                dialogue.doubt_the_opening();
            }
            dialogue.open(Start::default(), &Dictating).map(drop)
        };
        glance(&machine, 1, open).unwrap();
        machine.lines.take()
    };
    assert_eq!(opened(&[], false), [""; 0]);
    assert_eq!(opened(&[("a", "How many lives? ", "1>start *>exit")], false), ["1", "1"]);
    assert_eq!(opened(&[], true), ["r", "l"]);
}

#[test]
fn a_probe_stops_at_two_keys_that_differ_or_three_that_lead_away() {
    assert_eq!(typed(&[], ""), ["r", "l"]);
    let lines = typed(&[("a", "Move u, d, l or r: ", "*>exit")], "");
    // The second `u` is the first of the answers that the prompt offers.
    assert_eq!(lines[..4], ["r", "l", "u", "u"]);
}

#[test]
fn the_keys_that_a_prompt_offers_are_tried_only_if_it_offers_moves() {
    let first = |prompt| typed(&[("start", prompt, "")], "")[..5].join(",");
    assert_eq!(first("<0>\nMove u, d, l or r: "), "r,l,u,d,z");
    assert_eq!(first("<0>\nPick (b) or (c): "), "r,l,z,b,c");
}

#[test]
fn the_source_is_read_only_for_a_prompt_that_refuses_all_else() {
    for (answers, is_read) in [("y>start", false), ("3>start", false), ("sesame>start", true)] {
        let states = [("a", "Password: ", answers)];
        let machine = Machine::of(&states);
        talked(&machine, "");
        assert_eq!(machine.has_given_literals.get(), is_read, "{answers}");
    }
}

#[test]
fn without_a_prompt_a_new_line_tells_the_last_turn_from_the_others() {
    let states = [
        ("start", "<0>\nYou are walking\n", "r>middle"),
        ("middle", "<1>\nYou are walking\n", "l>start r>a"),
        ("a", "Cheese at last\nYou are walking\n", "*>exit"),
    ];
    check("rR", &[(&states, "r,r,: ended")]);
    let machine = Machine::of(&states);
    let budget = Budget::new(&machine);
    let dialogue = Dialogue::new(&budget, 1);
    talk(&dialogue, "r");
    let before = machine.runs();
    assert_eq!((talk(&dialogue, "R"), machine.runs()), ("r: waiting".to_owned(), before + 1));
}

#[test]
fn a_return_to_the_start_after_a_pause_is_in_doubt_only_where_the_game_may_also_end() {
    let states = [START, ("middle", "<1>\nMove: ", "l>a r>far"), ("a", "Press Enter", "*>start")];
    check("rl", &[(&states, "r,l,: waiting")]);
    check("rL", &[(&states, "r,l: lost")]);
    let machine = Machine::of(&states);
    let budget = Budget::new(&machine);
    let dialogue = Dialogue::new(&budget, 1);
    assert_eq!(["rL", "rL", "rL"].map(|keys| talk(&dialogue, keys)), ["r,l: lost"; 3]);
}

#[test]
fn a_game_that_never_shows_its_start_has_started_over_only_where_it_may_end() {
    let states = [
        ("start", "Here.\nMove: ", "r>middle"),
        ("middle", "There.\nMove: ", "l>start r>a"),
        ("a", "Press Enter", "*>start"),
    ];
    check("rr", &[(&states, "r,r,: waiting")]);
    check("rR", &[(&states, "r,r: ended")]);
    let unseen =
        [("start", "<0>\nMove: ", "r>a"), ("a", "<1>\nPress Enter", "*>b"), ("b", "Move: ", "r>far")];
    check("r", &[(&unseen, "r,: waiting")]);
}

#[test]
fn a_first_game_that_ends_on_nearly_any_key_does_not_make_a_move_an_answer() {
    let machine = Machine::new(|start, lines| {
        let steps = lines.iter().filter(|line| *line == "r").count();
        match lines {
            [] => Turn::waiting("<0>\nYour first move (u, d, l, r): "),
            [first, ..] if start.seed == 0 && first != "y" => ended("Caught\n"),
            _ => Turn::waiting(format!("<{steps}>\nMove (u, d, l, r): ")),
        }
    });
    let opened =
        glance(&machine, 1, |dialogue| Ok(dialogue.open(Start::default(), &LineObserver)?.0.run().clone()));
    assert_eq!(opened.unwrap().lines, [""; 0]);
}

#[test]
fn the_one_key_that_does_not_end_the_only_game_is_no_answer() {
    let machine = Machine::of(&[("start", "<0>\nMove: ", "r>middle *>exit")]);
    let opened =
        glance(&machine, 1, |dialogue| Ok(dialogue.open(Start::default(), &LineObserver)?.0.run().clone()));
    assert_eq!(opened.unwrap().lines, [""; 0]);
}
