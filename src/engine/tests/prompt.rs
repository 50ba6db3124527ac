use super::machine::run_of;
use crate::engine::prompt::{Aim, Asks, Prompt};

#[test]
fn words_say_what_a_prompt_seems_to_ask() {
    for (text, asks) in [
        ("Hit any key", Asks::Pause),
        ("Press y or Enter", Asks::YesOrNo),
        ("Press x", Asks::Unknown),
        ("Name a cave to enter: ", Asks::Unknown),
        ("Enter your name: ", Asks::Unknown),
        ("Hints (y/n): ", Asks::YesOrNo),
        ("Hints, y? ", Asks::YesOrNo),
        ("Which way, y? ", Asks::Unknown),
        ("Your y: ", Asks::Unknown),
        ("Keep going? ", Asks::YesOrNo),
        ("c to continue: ", Asks::YesOrNo),
        ("Continue which way? ", Asks::Unknown),
        ("Restart? ", Asks::AnotherGame),
        ("One more round, again? ", Asks::AnotherGame),
        ("Try again, or q to quit the game: ", Asks::Unknown),
        ("Your move, or restart: ", Asks::Unknown),
    ] {
        assert_eq!(Prompt::ending(text).asks(), asks, "{text}");
    }
}

#[test]
fn the_first_answer_suits_the_aim() {
    for (text, [to_go_on, to_quit]) in [
        ("Do you want to quit? (y/n) ", ["n", "y"]),
        ("Continue, or quit? (y/n) ", ["y", "n"]),
        ("Choose c to continue or q to quit: ", ["c", "q"]),
        ("Continue? 1 for yes, 0 for no: ", ["1", "0"]),
        ("Press y to continue, x to quit: ", ["y", "x"]),
        ("Are you sure? (yes/no) ", ["yes", "yes"]),
        ("Play again? (y/n) ", ["n", "n"]),
        ("Really, x: ", ["x", "y"]),
        ("a) Help\nb) Quit\nChoice: ", ["a", "b"]),
        ("You cannot move there! Press the Enter key...", ["", ""]),
    ] {
        let first = |aim| Prompt::ending(text).answers(aim).remove(0);
        assert_eq!([first(Aim::GoOn), first(Aim::Quit)], [to_go_on, to_quit], "{text}");
    }
    assert_eq!(Prompt::ending("1) Instructions\n2) Play\nChoice: ").answers(Aim::Begin), ["2", "1"]);
}

#[test]
fn a_prompt_for_a_move_does_not_look_like_a_question() {
    for text in [
        "u) Up\nd) Down\nl) Left\nr) Right\nChoose an option to continue: ",
        "Make a choice to continue: ",
        "You are at x=2, y=b. Where to? ",
        "Type a letter, press Enter: ",
        "Enter a new direction (q ends the game): ",
    ] {
        assert_eq!(Prompt::ending(text).asks(), Asks::Unknown, "{text}");
    }
}

#[test]
fn a_prompt_is_known_by_its_menu_and_not_by_what_varies() {
    let id = |text: &str| Prompt::ending(text).id;
    assert_eq!(id("Ouch!\n# @ #\nMove 3, north or east: "), id("#@  #\nMove 12, west or south: "));
    assert_eq!(id("Score\n#@ 1#\n"), id("Score\n#@x#\n"));
    assert_ne!(id("Score\n> "), id("Score\n? "));
    assert_ne!(id("1) Play\n2) Quit\nChoice: "), id("1) Again\n2) Quit\nChoice: "));
    assert_ne!(id("Go on?\nChoice: "), id("Score: 3\nChoice: "));
    assert_eq!(
        Prompt::ending("Score\n1) Up\nPress one\nChoose\n(a/b)\n").text,
        "1) Up\nPress one\nChoose\n(a/b)"
    );
}

#[test]
fn the_first_two_silences_after_a_prompt_are_prompts_of_their_own() {
    let after = |silences: usize| Prompt::of(&run_of(&["Name: ", "Move: ", "", " ", "\n"][..2 + silences]));
    let prompts = [0, 1, 2, 3].map(after);
    assert_eq!(
        prompts.each_ref().map(|prompt| prompt.id.as_str()),
        ["move ", "move +", "move ++", "move ++"]
    );
    assert_eq!(prompts.map(|prompt| prompt.is_silent), [false, true, true, true]);
}

#[test]
fn a_request_keeps_the_cursor_or_ends_like_a_question() {
    let texts = ["Move ", "Move?\n", "Score\n> ", "Move\n", "Score 3", "Score\n###"];
    assert_eq!(texts.map(|text| Prompt::ending(text).is_request()), [true, true, true, false, false, false]);
}

#[test]
fn numbers_and_keys_that_may_answer_a_prompt_are_known() {
    let texts = ["How many? ", "Pick 1 or 2: ", "Player 1: ", "Pick 1 or b: "];
    assert_eq!(texts.map(|text| Prompt::ending(text).wants_a_number()), [true, true, false, false]);
    let prompt = Prompt::ending("Easy, or 'go'? ");
    assert_eq!(["N", "e", "go", "w"].map(|key| prompt.suggests(key)), [true, true, true, false]);
    assert!(
        prompt.rare_answers("Say OK\n###\nNow").ends_with(&["now", "ok", "OK", "say"].map(str::to_owned))
    );
}
