//! Programs that print anything at all.

use super::bugs::Bug;
use super::wording::Wording;
use super::{cases, judge, lost, student};
use crate::common::dice::SeededDice;
use crate::common::error::Result;
use crate::games::console::ConsoleProgram;
use crate::games::room_maze::reader::page::legible;
use crate::model::program::{Program, Session, Start, Turn};
use crate::reference::{Console, Dice, Reply};

#[rustfmt::skip]
const SCRAPS: [&str; 40] = [
    "a", "b", "e", "1", "2", "5", "0", "a1", "b1", "a2", "e5", "c3", "*", "-1", "`", "@", "|", "|", " ", " ", "\n", "\n", "(", ")",
    ", ", ":", ".", "é", "║", "\u{a0}", "\x1b[2J", "Cat", "You", "wall", "Room: ", "y/n?", "Press Enter", "u d l r q", "99999999999", "'",
];

/// Prints scraps of a game in no order. Each program has its own few, so that some of them recur.
struct Babbler {
    scraps: Vec<&'static str>,
    dice: SeededDice,
}

impl Console for Babbler {
    fn open(&mut self) -> Reply {
        let length = self.dice.below(24);
        let text = (0..length).map(|_| self.scraps[self.dice.below(self.scraps.len())]).collect();
        Reply { text, over: self.dice.below(5) == 0 }
    }

    fn answer(&mut self, _line: &str) -> Reply {
        self.open()
    }
}

#[test]
fn no_text_upsets_the_judge() {
    for seed in cases(4) {
        let mut dice = SeededDice::new(seed);
        let scraps: Vec<&str> = (0..12).map(|_| SCRAPS[dice.below(SCRAPS.len())]).collect();
        let babbler = ConsoleProgram(|start: &Start| {
            Ok(Babbler { scraps: scraps.clone(), dice: SeededDice::new(start.seed) })
        });
        let judgement = judge(&babbler, seed);
        assert_eq!(judgement.findings.len(), 13);
        assert!(lost(&judgement).contains("moves="), "{scraps:?}");
    }
}

#[test]
fn debugging_output_before_the_game_costs_nothing() {
    struct Chatty<P>(P);
    impl<P: Program> Program for Chatty<P> {
        fn start(&self, start: &Start) -> Result<(Box<dyn Session + '_>, Turn)> {
            let (session, opening) = self.0.start(start)?;
            let chatter: String =
                (0..30).map(|line| format!("debug: i = {line}, x = {}\n", line % 5)).collect();
            Ok((session, Turn { text: chatter + &opening.text, ..opening }))
        }
    }
    assert_eq!(lost(&judge(&Chatty(student(Wording::plain(), Bug::None)), 1)), "");
}

#[test]
fn however_much_is_printed_a_bounded_part_is_read_and_the_walls_are_in_it() {
    let chatter = "still building\n".repeat(20_000);
    let read = legible(&format!("{chatter}Walls: a1|b1\n{chatter}{}\nMouse: a1\n", "a1 ".repeat(100_000)));
    assert!(read.len() < 20_000, "{}", read.len());
    assert!(read.contains("Walls: a1|b1") && read.ends_with("Mouse: a1"));
}
