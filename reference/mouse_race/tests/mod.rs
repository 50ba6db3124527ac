mod follow_up;
mod maze;
mod play;
mod settings;

use super::rules::{Keys, Messages};
use super::{Glyphs, Race, RaceConsole, Rules};
use crate::reference::tests::{Scripted, rolls};

const MAZE: &str = "\
############
#% ####### #
## ######  #
##     ## ##
#  ### #  ##
# #### #  ##
# #  # ## ##
# ## # ## ##
#  # # ## ##
## # #    ##
#    #### $#
############
";

const SHORTEST_GAME: &str = "esseeeesssssseeese";
const PROMPT: &str = "Select a move direction (n/s/w/e):";

/// The first assignment, with a change.
fn race(change: impl FnOnce(&mut Rules)) -> Race {
    Race::new(rules(change)).unwrap()
}

fn rules(change: impl FnOnce(&mut Rules)) -> Rules {
    let mut rules = Rules {
        maze: MAZE.into(),
        move_cost: 1,
        bump_cost: None,
        cheese_bonus: 100,
        cat: false,
        caught_cost: 100,
        undo: false,
        undo_depth: 40,
        top_ten: false,
        no_score: -10000,
        keys: Keys {
            north: "n".into(),
            south: "s".into(),
            west: "w".into(),
            east: "e".into(),
            undo: "u".into(),
        },
        glyphs: Glyphs { wall: '#', floor: ' ', mouse: '%', cheese: '$', cat: 'C' },
        messages: Messages {
            header: "Fall semester\nAssignment 1\n".into(),
            welcome: "WELCOME TO THE MOUSE RACE GAME".into(),
            score: "Your current score: {score}".into(),
            prompt: "Select a move direction ({keys}):".into(),
            bump: "You cannot move there!".into(),
            game_over: "GAME OVER! MOUSE GOT THE CHEESE!".into(),
            final_score: "Your score was {score}".into(),
            caught: "Caught!".into(),
            nothing_to_undo: "Nothing to undo.".into(),
            top_ten: "Top ten".into(),
        },
    };
    change(&mut rules);
    rules
}

/// A game that may roll no dice.
fn game(change: impl FnOnce(&mut Rules)) -> RaceConsole<Scripted> {
    RaceConsole::new(race(change), rolls(&[]), "")
}

/// The assignment's maze with the mouse moved.
fn board(row: usize, column: usize) -> String {
    let (mut board, index) = (MAZE.replace('%', " "), row * "############\n".len() + column);
    board.replace_range(index..=index, "%");
    board
}

/// What is printed when the game goes on.
fn turn(board: &str, score: i64) -> String {
    format!("{board}Your current score: {score}\n{PROMPT}")
}
