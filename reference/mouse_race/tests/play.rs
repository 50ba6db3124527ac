//! The first assignment: moves, bumps, the score and the cheese.

use super::{MAZE, SHORTEST_GAME, board, game, turn};
use crate::reference::Console;
use crate::reference::tests::press;

#[test]
fn the_game_opens_with_header_banner_maze_score_and_prompt() {
    let stars = "**************************************";
    let banner = format!("{stars}\n*** WELCOME TO THE MOUSE RACE GAME ***\n{stars}\n");
    let reply = game(|_| ()).open();
    assert_eq!(reply.text, format!("Fall semester\nAssignment 1\n\n{banner}{}", turn(MAZE, 0)));
    assert!(!reply.over);
}

#[test]
fn each_key_moves_the_mouse_one_cell_and_costs_one() {
    let mut game = game(|_| ());
    for (key, row, column, score) in [("e", 1, 2, -1), ("s", 2, 2, -2), ("n", 1, 2, -3), ("w", 1, 1, -4)] {
        assert_eq!(press(&mut game, key).text, turn(&board(row, column), score), "{key}");
    }
}

#[test]
fn a_bump_gets_a_message_costs_one_and_leaves_the_mouse_in_place() {
    for key in ["n", "s", "w"] {
        let reply = press(&mut game(|_| ()), key);
        assert_eq!(reply.text, format!("You cannot move there!\n{}", turn(MAZE, -1)), "{key}");
        assert!(!reply.over);
    }
}

#[test]
fn a_bump_costs_what_a_step_costs_unless_it_has_its_own_price() {
    let last_turn =
        |bump_cost| press(&mut game(|rules| (rules.move_cost, rules.bump_cost) = (3, bump_cost)), "ne").text;
    assert_eq!(last_turn(None), turn(&board(1, 2), -6));
    assert_eq!(last_turn(Some(10)), turn(&board(1, 2), -13));
    assert_eq!(last_turn(Some(0)), turn(&board(1, 2), -3));
}

#[test]
fn the_shortest_game_ends_with_a_last_board_and_82_points() {
    let reply = press(&mut game(|_| ()), SHORTEST_GAME);
    assert_eq!(reply.text, board(10, 10) + "GAME OVER! MOUSE GOT THE CHEESE!\nYour score was 82\n");
    assert!(reply.over);
}

#[test]
fn the_cheese_is_worth_what_the_rules_say() {
    let reply = press(&mut game(|rules| rules.cheese_bonus = 10), SHORTEST_GAME);
    assert!(reply.text.ends_with("Your score was -8\n"), "{}", reply.text);
}

#[test]
fn an_unknown_key_changes_nothing() {
    for line in ["x", "", "east", "u"] {
        assert_eq!(game(|_| ()).answer(line).text, turn(MAZE, 0), "{line}");
    }
}

#[test]
fn a_key_may_be_a_word_which_the_prompt_then_shows() {
    let text = game(|rules| rules.keys.east = "right".into()).answer(" right\r\n").text;
    assert_eq!(text, turn(&board(1, 2), -1).replace("n/s/w/e", "n/s/w/right"));
}

#[test]
fn the_first_assignment_writes_no_file() {
    let mut game = game(|_| ());
    press(&mut game, SHORTEST_GAME);
    assert_eq!(game.files_written(), []);
}
