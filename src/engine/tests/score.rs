use crate::engine::readers::score::{Change, ScoreReader, ShownNumbers, own_name};

/// What the rules add to the score on each move.
const DUE: [i64; 7] = [0, 10, 0, 0, 10, 0, -1];
const RIGHT: [i64; 8] = [0, 0, 10, 10, 10, 20, 20, 19];

/// Each turn prints one line below the maze, made from its number and the right score.
fn learnt(line: impl Fn(usize, i64) -> String) -> (ScoreReader, Vec<ShownNumbers>) {
    let turn = |(index, score)| ShownNumbers::of(&[], &Vec::from_iter(line(index, score).lines()), "gold");
    let turns: Vec<ShownNumbers> = RIGHT.into_iter().enumerate().map(turn).collect();
    let changes =
        turns.windows(2).zip(DUE).map(|(pair, due)| Change { before: &pair[0], after: &pair[1], due });
    (ScoreReader::learn(turns.iter(), turns.len(), changes, &turns[0]), turns)
}

/// With `{s}` for the right score and `{n}` for the turn.
fn last_score(template: &str) -> Option<i64> {
    let (reader, turns) =
        learnt(|turn, score| template.replace("{s}", &score.to_string()).replace("{n}", &turn.to_string()));
    reader.read(&turns[7]).map(|(score, _)| score)
}

#[test]
fn the_score_is_the_number_that_is_called_so_or_else_behaves_so() {
    for (template, score) in [
        ("Turn {n} Score {s} Best score 50", Some(19)),
        ("Eaten {s}. You have {n} points after move 3", Some(7)),
        ("Zug {n} Punkte {s}", Some(19)),
        ("Eaten {s}, score {n}", Some(7)),
        ("Eaten {s}, gold {n}", Some(7)),
        ("Eaten {s}. You have {n} points", Some(7)),
        ("Eaten {s}\nScore\n{n}", Some(7)),
        ("Eaten {s}, {n} points: wow", Some(19)),
        ("Eaten {s}. You have {n} points left", Some(19)),
        ("Eaten {s}, high score {n}", Some(19)),
        ("Eaten {s}, score 5", Some(19)),
        ("Score {n}, score {s}, score {n}", Some(19)),
        ("Score 5", Some(5)),
        ("Eaten {s}, score 0", Some(0)),
        ("Punkte 0", Some(0)),
        ("Level 0", None),
        ("Punkte 5", None),
        ("Zug {n}", None),
    ] {
        assert_eq!(last_score(template), score, "{template}");
    }
}

#[test]
fn an_unnamed_number_must_follow_the_rules_on_most_moves_and_be_shown_on_most_turns() {
    let is_found = |values: [i64; 8], shown: usize| {
        let line =
            |turn: usize, _| if turn < shown { format!("Zahl {}", values[turn]) } else { String::new() };
        learnt(line).0.is_below_maze() == Some(true)
    };
    assert!(is_found(RIGHT, 5) && !is_found(RIGHT, 4));
    assert!(is_found([0, 0, 1, 1, 1, 2, 2, 2], 8) && !is_found([0, 0, 1, 1, 1, 1, 1, 1], 8));
    assert!(is_found([0, 0, 1, 1, 1, 1, 1, 0], 8));
    assert!(is_found([0, 1, 2, 2, 2, 3, 3, 2], 8) && !is_found([0, 1, 2, 3, 3, 4, 4, 3], 8));
}

#[test]
fn a_number_that_starts_at_zero_and_changes_may_be_a_score_that_was_not_understood() {
    let suspect =
        |label: &'static str, first: usize| learnt(|turn, _| format!("{label} {}", first + turn)).0.suspect;
    assert_eq!(suspect("Zahl", 0).as_deref(), Some("^ zahl"));
    assert_eq!(
        [suspect("Zahl", 1), suspect("Turn", 0), suspect("Best", 0), suspect("Score", 0)],
        [None, None, None, None]
    );
    assert_eq!(
        learnt(|turn, _| if turn < 4 { format!("Zahl {turn}") } else { String::new() }).0.suspect,
        None
    );
}

#[test]
fn a_number_is_called_the_score_only_if_it_is_so_on_every_turn() {
    let (reader, turns) = learnt(|turn, score| {
        format!("Eaten {score}. You have {turn} {}", if turn == 3 { "points" } else { "steps" })
    });
    assert_eq!(reader.read(&turns[7]).map(|(score, _)| score), Some(19));
    let (reader, turns) = learnt(|turn, score| format!("Eaten {score}. Score {turn}"));
    assert_eq!(reader.read(&turns[7]).map(|(score, _)| score), Some(7));
}

#[test]
fn a_score_is_known_on_the_other_side_of_the_maze() {
    let (reader, turns) = learnt(|_, score| format!("Ouch\nScore {score}"));
    assert_eq!(reader.read(&turns[2]), Some((10, "Score 10")));
    let [score, lives] = ["Score 3", "Lives 3"].map(|line| ShownNumbers::of(&[line], &[], ""));
    assert_eq!(
        [&score, &lives].map(|turn| (reader.is_named_in(turn), turn.names_a_score())),
        [(true, true), (false, false)]
    );
    assert_eq!(reader.read(&score), None);
    assert_eq!(own_name("Your gold is: "), "gold");
}

#[test]
fn a_number_on_most_turns_is_enough_for_a_doubt() {
    let (reader, _) = learnt(|turn, _| if turn < 5 { format!("Zahl {turn}") } else { String::new() });
    assert!(reader.suspect.is_some());
}
