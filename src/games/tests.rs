//! What must hold of every game. A habit that is added here is tested on all of them.

use super::testing::{Breaking, Habit, Habitual, Question, Trouble, rounds};
use super::{GAMES, Game, Trial};
use crate::common::files::Files;
use crate::engine::witness;
use crate::model::finding::{Finding, Outcome};
use crate::model::program::{FailureKind, Program};

const fn pause(text: &'static str) -> Question {
    Question { text, goes_on: None, leaves: None }
}

const fn choice(text: &'static str, goes_on: &'static str, leaves: &'static str) -> Question {
    Question { text, goes_on: Some(goes_on), leaves: Some(leaves) }
}

const HABITS: &[Habit] = {
    use Habit::*;
    &[
        Opens(&[pause("What is your name? "), choice("Ready? (y/n) ", "y", "n")]),
        Opens(&[choice("1) Instructions\n2) Play\n3) Quit\nChoice: ", "2", "3")]),
        Opens(&[choice("[s]alir o [j]ugar: ", "j", "s")]),
        Opens(&[choice("Type \"go\" to begin\n", "go", "stop")]),
        Opens(&[pause("Who dares to enter the maze? ")]),
        Opens(&[choice("Type 'I am ready' to begin: ", "I am ready", "stop")]),
        Interrupts(1, pause("Press the Enter key for the next turn.")),
        Interrupts(1, pause("Weiter mit der Eingabetaste")),
        Interrupts(1, choice("Keep playing? (y/n) ", "y", "n")),
        Interrupts(10, choice("Do you want to quit? (y/n) ", "n", "y")),
        Interrupts(7, choice("Continuer (o/n) ? ", "o", "n")),
        Delays(10, choice("c to continue, q to quit: ", "c", "q")),
        Delays(1, pause("[Enter]")),
        Closes(pause("")),
        Closes(pause("Pulse Intro para salir")),
        Closes(choice("Play again? (y/n) ", "y", "n")),
        Closes(choice("Nochmal? (j/n) ", "j", "n")),
        Closes(choice("1) Another round\n2) Credits\n3) Quit\nChoice: ", "1", "3")),
        Frames("#   #  ###  #####\n## ## #   #    #\n# # # #####   #\n#   # #   # #####\n", ""),
        Frames("\x1b[2J\x1b[H--- Turn {n} ---\nYou typed '{key}'\n", ""),
        Frames("\u{feff}\x07", "\u{200b}"),
        SkipsALine,
        Recaps(&[]),
        Recaps(&['@', '%', ' ']),
        Frames("[####      ]\n", ""),
        Frames("#----------#\n", ""),
        Margins("{row}|", "|", " "),
        Margins("", "   help {row}", "\u{a0}"),
    ]
};

/// Each built-in spec's game, with its keys for up, down, left and right.
fn built_in_games() -> [(&'static str, Box<dyn Game>, [&'static str; 4]); 4] {
    let rules_in = |spec: &str| spec.parse::<toml::Table>().unwrap()["rules"].as_table().unwrap().clone();
    let first_race = rules_in(include_str!("../../specs/mouse-race/spec.toml"));
    let mut second_race = first_race.clone();
    second_race.extend(rules_in(include_str!("../../specs/mouse-race-2/spec.toml")));
    let game = |name: &str, rules| GAMES.iter().find(|(id, _)| *id == name).unwrap().1(rules).unwrap();
    [
        ("mouse-race", game("mouse-race", first_race), ["n", "s", "w", "e"]),
        ("mouse-race-2", game("mouse-race", second_race), ["n", "s", "w", "e"]),
        (
            "food-maze",
            game("food-maze", rules_in(include_str!("../../specs/food-maze/spec.toml"))),
            ["i", "k", "j", "l"],
        ),
        (
            "room-maze",
            game("room-maze", rules_in(include_str!("../../specs/room-maze/spec.toml"))),
            ["u", "d", "l", "r"],
        ),
    ]
}

fn losses(game: &dyn Game, program: &dyn Program, seed: u64) -> Vec<Finding> {
    let mut findings =
        game.judge(program, &Trial { seed, scenarios: &[], data: &Files::new() }).unwrap().findings;
    findings.retain(|finding| finding.outcome != Outcome::Earned(1.0));
    findings
}

fn outcomes(findings: &[Finding]) -> Vec<(&str, Outcome)> {
    findings.iter().map(|finding| (finding.criterion.as_str(), finding.outcome)).collect()
}

#[test]
fn no_habit_costs_a_point_in_any_game() {
    let mut wrong = Vec::new();
    for (name, game, _) in built_in_games() {
        for (seed, &habit) in (1..=rounds() * HABITS.len() as u64).zip(HABITS.iter().cycle()) {
            let lost = losses(&*game, &Habitual(&*game.reference(), habit), seed);
            let first = lost.first().map(|finding| &finding.losses[0]);
            wrong.extend(first.map(|loss| format!("{name}, {habit:?}: {:?}\n{loss:?}\n", outcomes(&lost))));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn an_endless_loop_scores_what_a_crash_in_its_place_scores_and_takes_the_limit_once() {
    for (name, game, [_, _, key, _]) in built_in_games() {
        let reference = game.reference();
        let [crashing, looping] = [FailureKind::Crash, FailureKind::Loop]
            .map(|kind| Breaking::new(&*reference, Trouble::OnKey(key), kind));
        let [crashed, looped] = [&crashing, &looping].map(|program| losses(&*game, program, 1));
        assert_eq!(outcomes(&crashed), outcomes(&looped), "{name}");
        assert!(matches!(outcomes(&looped)[..], [(_, Outcome::Earned(0.5 | 0.75))]), "{name}: {looped:?}");
        assert!(looping.limits_spent() <= 3.0, "{name}: {}", looping.limits_spent());
        assert_eq!(witness::check(&looping, &looped[0].losses[0]).unwrap(), None, "{name}");
    }
}

#[test]
fn a_loop_in_every_start_takes_at_most_three_limits() {
    for (name, game, _) in built_in_games() {
        let reference = game.reference();
        let looping = Breaking::new(&*reference, Trouble::OneStartIn(1), FailureKind::Loop);
        assert!(!losses(&*game, &looping, 1).is_empty(), "{name}");
        assert!(looping.limits_spent() <= 3.0, "{name}: {}", looping.limits_spent());
    }
}

#[test]
fn two_swapped_keys_cost_only_those_keys() {
    let mut wrong = Vec::new();
    for (name, game, [up, down, left, right]) in built_in_games() {
        for pair in [[up, down], [left, right], [up, left], [down, right], [down, left]] {
            let lost = losses(
                &*game,
                &Breaking::new(&*game.reference(), Trouble::Swaps(pair), FailureKind::Crash),
                1,
            );
            let is_fair = |(id, outcome): &(&str, Outcome)| {
                id.starts_with("move") && matches!(outcome, Outcome::Earned(_))
            };
            if lost.is_empty() || !outcomes(&lost).iter().all(is_fair) {
                wrong.push(format!("{name}, {pair:?}: {:?}", outcomes(&lost)));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_failure_on_some_starts_is_one_loss_that_no_seed_changes() {
    for (name, game, _) in built_in_games() {
        let reference = game.reference();
        let judged =
            [(1, FailureKind::Crash), (2, FailureKind::Crash), (3, FailureKind::Loop)].map(|(seed, kind)| {
                losses(&*game, &Breaking::new(&*reference, Trouble::OneStartIn(5), kind), seed)
            });
        assert!(matches!(outcomes(&judged[0])[..], [(_, Outcome::Earned(_))]), "{name}: {:?}", judged[0]);
        assert!(judged.iter().all(|lost| outcomes(lost) == outcomes(&judged[0])), "{name}: {judged:?}");
    }
}

#[test]
fn a_failure_at_exit_or_after_so_many_moves_costs_one_criterion() {
    let mut wrong = Vec::new();
    for (name, game, _) in built_in_games() {
        for trouble in [Trouble::AtExit, Trouble::AfterMoves(24), Trouble::AfterMoves(49)] {
            for kind in [FailureKind::Crash, FailureKind::Loop] {
                let lost = losses(&*game, &Breaking::new(&*game.reference(), trouble, kind), 1);
                let is_charged = |finding: &&Finding| matches!(finding.outcome, Outcome::Earned(_));
                let is_fair = match trouble {
                    Trouble::AtExit => lost.len() == 1 && is_charged(&&lost[0]),
                    _ => lost.iter().filter(is_charged).count() <= 1,
                };
                wrong.extend(
                    (!is_fair).then(|| format!("{name}, {trouble:?}, {kind:?}: {:?}", outcomes(&lost))),
                );
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn hangs_now_and_then_block_nothing_that_crashes_do_not() {
    let mut wrong = Vec::new();
    for (name, game, _) in built_in_games() {
        for moves in [6, 20] {
            let [crashed, looped] = [FailureKind::Crash, FailureKind::Loop].map(|kind| {
                losses(&*game, &Breaking::new(&*game.reference(), Trouble::OneMoveIn(moves), kind), 1)
            });
            let (crashed, looped) = (outcomes(&crashed), outcomes(&looped));

            let is_unfair = |lost: &(&str, Outcome)| lost.1 == Outcome::Blocked && !crashed.contains(lost);
            wrong.extend(
                looped.iter().any(is_unfair).then(|| format!("{name}, {moves}: {crashed:?}, {looped:?}")),
            );
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_length_of_our_own_games_costs_nothing() {
    for (name, game, _) in built_in_games() {
        let reference = game.reference();
        let slow = Breaking::new(&*reference, Trouble::AfterMoves(100), FailureKind::LongRun);
        assert_eq!(losses(&*game, &slow, 1), [], "{name}");
    }
}

#[test]
fn a_question_that_cannot_be_answered_is_for_a_person() {
    const PASSWORD: Question = Question { text: "Password: ", goes_on: Some("sesame"), leaves: None };
    for (name, game, _) in built_in_games() {
        for habit in [Habit::Opens(&[PASSWORD]), Habit::Delays(1, PASSWORD)] {
            let lost = losses(&*game, &Habitual(&*game.reference(), habit), 1);
            let is_for_review = |finding: &Finding| finding.outcome == Outcome::Review;
            assert!(
                !lost.is_empty() && lost.iter().all(is_for_review),
                "{name}, {habit:?}: {:?}",
                outcomes(&lost)
            );
        }
    }
}
