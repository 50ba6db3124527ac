//! Habits of real solutions that the generated dialects lack, each in an otherwise plain game.

use super::bugs::Bug;
use super::student::Student;
use super::wording::Wording;
use super::{RULES, cases, check_all, first_loss, judge, judge_with, lost, student};
use crate::games::Game;
use crate::games::room_maze::RoomMaze;
use crate::games::testing::Retold;
use crate::reference::grid::Direction::Up;
use crate::reference::grid::{Cell, Terrain};
use crate::reference::room_maze::{Maze, Rules, rooms, text};

#[test]
fn odd_habits_cost_nothing() {
    let plain = Wording::plain;
    let wordings = [
        Wording {
            keys: ["i", "k", "j", "l"],
            quit_key: "p",
            prompt: "i:up k:down j:left l:right p:flee ",
            ..plain()
        },
        Wording {
            keys: ["a", "b", "l", "r"],
            quit_key: "x",
            prompt: "(a)bove (b)elow (l)eft (r)ight e(x)it ",
            ..plain()
        },
        Wording { keys: ["t", "d", "l", "r"], prompt: "Which way (l/r/t/d/q)? ", ..plain() },
        Wording { status: "{a} (mouse)  ", cat_status: "{a} (cat)\n", ..plain() },
        Wording { status: "{a} is your room, ", cat_status: "{a} is the cat's room\n", ..plain() },
        Wording { cat_status: "Meow from {a}\n", ..plain() },
        Wording { status: "* {a}  ", cat_status: "Cat @ {a}  Steps: 0\n", ..plain() },
        Wording { status: "🐭 {a}  ", cat_status: "🐱 {a}\n", ..plain() },
        Wording { status: "{a}\n", wall_notice: "{b} is blocked", prompt: "", ..plain() },
        Wording { cat_status: "", draws_map: true, ..plain() },
        Wording {
            room: "You are in {l}{n}",
            joiner: " | ",
            status: "{a}\n",
            cat_status: "",
            draws_map: true,
            ..plain()
        },
        Wording { status: "Now: Room: {a}\nGoal: Room: {b}\n", ..plain() },
        Wording { stepped: "No wall\n", wall_notice: "Wall\n", ..plain() },
        Wording {
            status: "Current room: {a}\n",
            wall_notice: "Blocked",
            edge_notice: "That is a wall! ",
            ..plain()
        },
        Wording { question_after_bump: Some(("Continue? ", "y")), asks_after_every_move: true, ..plain() },
    ];
    check_all(wordings.map(|wording| (student(wording, Bug::None), 1, "")));
}

#[test]
fn a_question_after_every_move_stands_in_for_the_quit_key_and_one_after_a_bump_does_not() {
    let asking = |asks_after_every_move| Wording {
        question_after_bump: Some(("Go on? (y/n) ", "y")),
        asks_after_every_move,
        ..Wording::plain()
    };
    check_all([
        (student(asking(true), Bug::NoQuitKey), 1, ""),
        (student(asking(false), Bug::NoQuitKey), 1, "quit=0"),
    ]);
}

#[test]
fn a_small_game_without_a_cat_is_judged_alike_under_its_own_rules() {
    let rules = Rules { size: 4, cat: false, ..RULES };
    let bugs = [
        (Bug::None, ""),
        (Bug::NeverSeeds, "random-walls=0"),
        (Bug::RareDuplicateWall, "wall-list=0"),
        (Bug::TwoWalls, "wall-list=0"),
        (Bug::OnlyDistantWalls, "wall-list=0"),
        (Bug::OneWayWalls, "walls=0"),
        (Bug::InvertedUpAndDown, "moves=0.5"),
        (Bug::NeverEnds, "cheese=0.5"),
        (Bug::NoQuitKey, "quit=0"),
    ];
    let mut wrong = Vec::new();
    for seed in cases(bugs.len() as u64) {
        let (bug, expected) = bugs[seed as usize % bugs.len()];
        let program = Student { rules, ..student(Wording::generated(5000 + seed), bug) };
        let lost = lost(&judge_with(rules, &program, seed, &[]));
        wrong.extend(
            (lost != expected).then(|| format!("{bug:?}, seed {seed}: `{lost}`\n{:?}\n", program.wording)),
        );
    }
    assert!(wrong.is_empty(), "{}", wrong.concat());
}

#[test]
fn inverted_keys_are_found_though_down_seems_dead_at_the_start() {
    let rules = Rules { size: 4, cat: false, ..RULES };
    for seed in 0..4 {
        let program = Student { rules, ..student(Wording::plain(), Bug::InvertedUpAndDown) };
        assert_eq!(lost(&judge_with(rules, &program, seed, &[])), "moves=0.5");
    }
}

#[test]
fn a_cat_whose_fixed_start_keeps_it_out_of_step_is_walked_into() {
    let in_step_with_the_mouse = Wording { cat_rests_on_bump: true, ..Wording::plain() };
    check_all([(student(in_step_with_the_mouse, Bug::CatStartsIn(2, 1)), 1, "cat-start=0")]);
}

#[test]
fn a_notice_about_the_cat_does_not_make_the_next_room_the_cats() {
    let wording = Wording { status: "{a}\n", cat_stepped: "Here comes the cat\n", ..Wording::plain() };
    let judgement = judge(&student(wording, Bug::CatNeverCatches), 1);
    assert_eq!(lost(&judgement), "cat-catch=0");
    assert!(first_loss(&judgement).message.contains("the game goes on"));
}

#[test]
fn a_room_is_quoted_with_its_brackets() {
    let program = student(Wording { room: "(row {l}, column {n})", ..Wording::plain() }, Bug::None);
    assert_eq!(
        first_loss(&judge(&program, 1)).message,
        "A room is written as `(row a, column 1)`, not in the form `a1`."
    );
}

#[test]
fn a_pause_is_told_from_a_prompt_that_mentions_enter() {
    let plain = Wording::plain;
    let pausing = |pause| Wording { question_after_bump: Some((pause, "")), ..plain() };
    let wordings = [
        pausing("You cannot move there! Press Enter to continue..."),
        pausing("Wall! Type any key to go on: "),
        pausing("Bad direction. Hit Enter to try again."),
        Wording { prompt: "Type a letter, press Enter: ", ..plain() },
        Wording { prompt: "Which way? Press Enter to confirm: ", ..plain() },
    ];
    check_all(wordings.map(|wording| (student(wording, Bug::None), 1, "")));
}

#[test]
fn a_prompt_that_speaks_of_the_game_is_no_offer_of_another() {
    let plain = Wording::plain;
    let wordings = [
        Wording { prompt: "Enter a new direction (q ends the game): ", ..plain() },
        Wording { edge_notice: "That is off the game board. ", asks_again_at_edge: true, ..plain() },
    ];
    check_all(wordings.map(|wording| (student(wording, Bug::None), 1, "")));
}

#[test]
fn a_fault_in_picking_rooms_costs_once_though_the_cat_shares_it() {
    let bugs = [Bug::PicksOffGrid, Bug::PicksDistantRooms];
    check_all(bugs.map(|bug| (student(Wording::plain(), bug), 1, "wall-list=0")));
}

#[test]
fn a_wall_that_spans_lines_is_quoted_on_one() {
    let program = student(Wording { joiner: "\n- ", ..Wording::plain() }, Bug::None);
    let judgement = judge(&program, 1);
    let message = &first_loss(&judgement).message;
    assert!(message.contains(" - ") && message.contains("over several lines"), "{message}");
    assert!(!message.contains('\\'), "{message}");
}

#[test]
fn a_maze_that_is_printed_before_it_is_built_places_no_mouse() {
    let list = ["", "", "\n", ""];
    let unlabelled = |room| Wording { room, list, status: "{a}\n", ..Wording::plain() };
    check_all([
        (student(unlabelled("{n}{l}"), Bug::ListsPlaceholdersFirst), 1, "notation=0.5"),
        (student(unlabelled("{l}{n}"), Bug::ListsPlaceholdersFirst), 1, ""),
    ]);
}

#[test]
fn a_step_off_the_grid_is_seen_where_the_room_follows_the_walls_on_their_line() {
    let after_the_walls = |room, after| Wording {
        room,
        list: ["", "", after, ""],
        status: "{a}\n",
        lists_walls_each_turn: true,
        ..Wording::plain()
    };
    let forms = [("{n},{l}", " "), ("{n},{l}", ", "), ("{n},{l}", ""), ("{n}{l}", " ")];
    check_all(forms.map(|(room, after)| {
        (student(after_the_walls(room, after), Bug::OpenEdge(Up)), 1, "edges=0 notation=0.5")
    }));
}

#[test]
fn other_rooms_that_are_named_with_the_cat_are_not_taken_for_its_own() {
    let game = RoomMaze { rules: RULES };
    let reference = game.reference();
    let chatters = [
        Retold(&*reference, |_, text| text.replace("\nYour move", "\nThe cat's den is in d2\nYour move")),
        Retold(&*reference, |_, text| {
            with_cat(text, |cat| format!("The cat can reach {}", beside(cat).join(" ")))
        }),
        Retold(&*reference, |_, text| {
            with_cat(text, |cat| format!("The cat may go to {}", beside(cat).join("\nThe cat may go to ")))
        }),
    ];
    for (index, program) in chatters.iter().enumerate() {
        assert_eq!(lost(&judge(program, 1)), "", "{index}");
    }
}

/// Adds a line below the one that gives the cat's room.
fn with_cat(text: &str, chatter: fn(Cell) -> String) -> String {
    rooms(RULES.size).fold(text.to_owned(), |text, cat| {
        let line = format!("Cat: {}\n", text::room(cat));
        text.replace(&line, &format!("{line}{}\n", chatter(cat)))
    })
}

fn beside(room: Cell) -> Vec<String> {
    Maze { size: RULES.size, walls: Vec::new() }.neighbours(room).into_iter().map(text::room).collect()
}
