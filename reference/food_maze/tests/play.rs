//! Moves, food, the target and the ghost.

use super::{SAMPLE, pictured, rules};
use crate::reference::Console;
use crate::reference::food_maze::{Game, State};
use crate::reference::tests::{Scripted, at, press, rolls};

/// A ghost's roll picks among its open ways, in the order up, down, left, right.
fn game(rows: &[&str], ghost_rolls: &[usize]) -> Game<Scripted> {
    Game { rules: rules(|_| ()), state: State::new(pictured(rows)), dice: rolls(ghost_rolls) }
}

fn screen(rows: &[&str], score: i64, last_line: &str) -> String {
    format!("{}\nScore: {score}\n{last_line}\n", rows.join("\n"))
}

mod moves {
    use super::*;

    #[test]
    fn the_game_opens_with_the_maze_a_score_of_0_and_the_prompt() {
        let reply = game(&SAMPLE, &[]).open();
        assert_eq!(reply.text, "######\n#@ . #\n#  #?#\n######\nScore: 0\nMove:\n");
        assert!(!reply.over);
    }

    #[test]
    fn each_direction_has_two_keys() {
        for (keys, cell) in [("iw", at(0, 1)), ("ks", at(2, 1)), ("ja", at(1, 0)), ("ld", at(1, 2))] {
            for key in [&keys[..1], &keys[1..]] {
                let mut game = game(&["   ", " @ ", "   "], &[]);
                press(&mut game, key);
                assert_eq!(game.state.player, cell, "{key}");
            }
        }
    }

    #[test]
    fn a_wall_stops_the_player_and_so_does_the_rim_of_a_maze_without_one() {
        for rows in [&["###", "#@#", "###"][..], &["@"]] {
            for key in ["w", "s", "a", "d"] {
                assert_eq!(press(&mut game(rows, &[]), key).text, screen(rows, 0, "Move:"), "{key}");
            }
        }
    }

    #[test]
    fn an_unknown_key_or_an_empty_line_moves_nothing() {
        for line in ["x", ""] {
            assert_eq!(game(&SAMPLE, &[]).answer(line).text, screen(&SAMPLE, 0, "Move:"));
        }
    }

    #[test]
    fn q_quits_without_a_word() {
        let reply = game(&SAMPLE, &[]).answer(" q\r\n");
        assert_eq!((reply.text.as_str(), reply.over), ("", true));
    }

    #[test]
    fn the_game_writes_no_file() {
        let mut game = game(&SAMPLE, &[]);
        press(&mut game, "ddds");
        assert_eq!(game.files_written(), []);
    }
}

mod food_and_target {
    use super::*;

    #[test]
    fn food_scores_1_on_the_move_that_enters_it() {
        let mut game = game(&["@ ..?"], &[]);
        assert_eq!(press(&mut game, "d").text, screen(&[" @..?"], 0, "Move:"));
        assert_eq!(press(&mut game, "d").text, screen(&["  @.?"], 1, "Move:"));
        assert_eq!(press(&mut game, "d").text, screen(&["   @?"], 2, "Move:"));
    }

    #[test]
    fn eaten_food_is_gone_and_scores_neither_on_a_bump_nor_on_a_return() {
        assert_eq!(press(&mut game(&["@.?"], &[]), "dwada").text, screen(&["@ ?"], 1, "Move:"));
    }

    #[test]
    fn food_is_worth_what_the_rules_say() {
        let mut game = Game { rules: rules(|rules| rules.food = 5), ..game(&["@..?"], &[]) };
        assert_eq!(press(&mut game, "dd").text, screen(&["  @?"], 10, "Move:"));
    }

    #[test]
    fn food_and_the_target_can_be_entered_from_every_side() {
        for key in ["w", "s", "a", "d"] {
            let mut game = game(&["##?##", "##.##", "?.@.?", "##.##", "##?##"], &[]);
            let reply = press(&mut game, &key.repeat(2));
            assert!(reply.over && reply.text.ends_with("Score: 1\nWon!\n"), "{key}: {}", reply.text);
        }
    }

    #[test]
    fn the_target_wins_even_with_food_left() {
        let reply = press(&mut game(&[".@?"], &[]), "d");
        assert_eq!((reply.text, reply.over), (screen(&[". @"], 0, "Won!"), true));
    }
}

mod ghost {
    use super::*;

    #[test]
    fn it_takes_one_step_in_the_direction_rolled() {
        for (roll, cell) in [at(0, 2), at(2, 2), at(1, 1), at(1, 3)].into_iter().enumerate() {
            let mut game = game(&["@   ", "  G ", "    "], &[roll]);
            press(&mut game, "s");
            assert_eq!(game.state.ghosts, [cell]);
        }
    }

    #[test]
    fn it_never_enters_a_wall_and_stays_when_walled_in() {
        assert_eq!(press(&mut game(&["@ #G#G "], &[0]), "d").text, screen(&[" @#G# G"], 0, "Move:"));
    }

    #[test]
    fn it_hides_food_without_eating_it() {
        let mut game = game(&["@ #G. "], &[0, 1]);
        assert_eq!(press(&mut game, "d").text, screen(&[" @# G "], 0, "Move:"));
        assert_eq!(press(&mut game, "a").text, screen(&["@ # .G"], 0, "Move:"));
    }

    #[test]
    fn contact_ends_the_game_whoever_steps_onto_whom() {
        for mut game in [game(&["@G "], &[]), game(&["@ G"], &[0])] {
            let reply = press(&mut game, "d");
            assert_eq!((reply.text, reply.over), (screen(&[" @ "], 0, "Caught!"), true));
        }
    }

    #[test]
    fn it_gets_no_turn_once_the_player_has_won() {
        assert_eq!(press(&mut game(&["@?G"], &[]), "d").text, screen(&[" @G"], 0, "Won!"));
    }

    #[test]
    fn it_cannot_guard_the_target() {
        assert_eq!(press(&mut game(&["@ ?G"], &[0]), "dd").text, screen(&["  @ "], 0, "Won!"));
    }
}
