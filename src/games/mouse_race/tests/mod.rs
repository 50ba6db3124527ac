//! The judge against games in memory, each with known habits and at most one bug.

mod imitation;
mod second_game;

use super::edition::Edition;
use crate::common::files::Files;
use crate::games::testing::{Retold, assert_witnessed, rounds};
use crate::games::{Game, Scenario, Trial, parse_rules};
use crate::model::finding::{Finding, Outcome};
use crate::model::program::Program;
use crate::reference::mouse_race::Race;
use imitation::{Bug, HABITS, Habit, Imitation};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Each bug, and what it costs: a criterion with the share that it keeps, or `!` for one that is blocked.
const BUGS: &[(Bug, &str)] = &[
    (Bug::WrongWall, "maze 0"),
    (Bug::WallDrawnOnly, "maze 0"),
    (Bug::OtherGlyphs, "maze 0"),
    (Bug::SpacedCells, "maze 0"),
    (Bug::Transposed, "maze 0"),
    (Bug::Trail, "maze 0"),
    (Bug::MouseLeftAtStart, "maze 0"),
    (Bug::NoMouse, "maze 0"),
    (Bug::NoMaze, "maze 0, final-board !"),
    (Bug::MazeOnce, "maze 0, final-board !"),
    (Bug::NoMazeAfterBump, "maze 0"),
    (Bug::EastWestSwapped, "moves 0.5"),
    (Bug::NorthDead, "moves 0.75"),
    (Bug::NorthCrashes, "moves 0.75"),
    (Bug::WestLeaps, "moves 0.75"),
    (Bug::WestRunsOnIntoNorth, "moves 0.75"),
    (Bug::UpperCaseOnly, "moves 0"),
    (Bug::WallsGiveWayNorth, "walls 0"),
    (Bug::HidesInWalls, "walls 0, bump-message !, bump-cost !"),
    (Bug::BumpGoesHome, "walls 0"),
    (Bug::SilentBump, "bump-message 0"),
    (Bug::BumpOnEveryWest, "bump-message 0"),
    (Bug::BumpOnWin, "bump-message 0"),
    (Bug::StartsAtOne, "move-cost 0"),
    (Bug::ScoreRises, "move-cost 0"),
    (Bug::SouthIsFree, "move-cost 0"),
    (Bug::NoScore, "move-cost 0"),
    (Bug::FreeBump, "bump-cost 0"),
    (Bug::DearBumpWest, "bump-cost 0"),
    (Bug::FreeLastMove, "cheese-bonus 0"),
    (Bug::NoFinalScore, "cheese-bonus 0"),
    (Bug::NoGameOver, "ending 0"),
    (Bug::EndsAtBump, "bump-cost !, ending 0"),
    (Bug::CrashesOnMoveFifty, "ending 0"),
    (Bug::HangsInOneCell, "ending 0"),
    (Bug::EndsATurnLate, "ending 0"),
    (Bug::NoFinalMaze, "final-board 0"),
    (Bug::RewordedScore, "wording 0.8"),
    (Bug::RewordedBump, "wording 0.8"),
    (Bug::RewordedEnd, "wording 0.6"),
    (Bug::NoPrompt, "wording 0.8"),
];

/// The built-in rules with these changes.
fn edition(name: &str, changes: &str) -> Edition {
    let rules_in = |spec: &str| spec.parse::<toml::Table>().unwrap()["rules"].as_table().unwrap().clone();
    let mut rules = rules_in(include_str!("../../../../specs/mouse-race/spec.toml"));
    if name == "mouse-race-2" {
        rules.extend(rules_in(include_str!("../../../../specs/mouse-race-2/spec.toml")));
    }
    rules.extend(changes.parse::<toml::Table>().unwrap());
    Edition::new(Race::new(parse_rules(rules).unwrap()).unwrap())
}

fn findings(game: &Edition, program: &dyn Program, seed: u64) -> Vec<Finding> {
    let findings =
        game.judge(program, &Trial { seed, scenarios: &[], data: &Files::new() }).unwrap().findings;
    assert_witnessed(program, &findings);
    findings
}

fn costs(findings: &[Finding]) -> String {
    let in_order = super::criteria::CRITERIA
        .iter()
        .filter_map(|due| findings.iter().find(|found| found.criterion == due.id));
    let told = in_order.filter_map(|finding| match finding.outcome {
        Outcome::Earned(1.0) => None,
        Outcome::Earned(share) => Some(format!("{} {share}", finding.criterion)),
        Outcome::Blocked => Some(format!("{} !", finding.criterion)),
        Outcome::Review => Some(format!("{} ?", finding.criterion)),
    });
    told.collect::<Vec<_>>().join(", ")
}

fn imitate(game: &Edition, habits: &[Habit], bug: Option<Bug>) -> Vec<Finding> {
    findings(game, &Imitation { race: game.race.clone(), habits: habits.to_vec(), bug }, 1)
}

#[test]
fn no_habit_costs_a_point() {
    let game = edition("mouse-race", "");
    let costly: Vec<_> = HABITS
        .iter()
        .map(|&habit| (habit, costs(&imitate(&game, &[habit], None))))
        .filter(|(_, lost)| !lost.is_empty())
        .collect();
    assert_eq!(costly, []);
}

#[test]
fn each_bug_costs_once() {
    let game = edition("mouse-race", "");
    let judged = BUGS.iter().map(|&(bug, wanted)| (bug, wanted, costs(&imitate(&game, &[], Some(bug)))));
    assert_eq!(judged.filter(|(_, wanted, lost)| wanted != lost).collect::<Vec<_>>(), []);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24 * rounds() as u32, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn habits_do_not_change_what_a_bug_costs(
        habits in prop::sample::subsequence(HABITS, 0..6),
        bug in prop::option::weighted(0.7, prop::sample::select(BUGS)),
    ) {
        // With neither a maze nor a prompt before it, a wait for a move cannot be told from a question.
        let skips_mazes = matches!(bug, Some((Bug::NoMaze | Bug::MazeOnce, _)));
        prop_assume!(!(skips_mazes && habits.contains(&Habit::LatePrompt)));
        let found = imitate(&edition("mouse-race", ""), &habits, bug.map(|(bug, _)| bug));
        prop_assert_eq!(costs(&found), bug.map_or("", |(_, wanted)| wanted));
    }
}

#[test]
fn a_game_that_ignores_its_keys_earns_nothing_for_play() {
    let game = edition("mouse-race", "");
    for bug in [Bug::Recites, Bug::FrozenMaze] {
        let found = imitate(&game, &[], Some(bug));
        for id in ["moves", "walls", "move-cost", "bump-cost", "cheese-bonus"] {
            let outcome = found.iter().find(|finding| finding.criterion == id).unwrap().outcome;
            assert!(
                matches!(outcome, Outcome::Blocked | Outcome::Earned(0.0)),
                "{bug:?} has {outcome:?} for {id}"
            );
        }
    }
}

#[test]
fn swapped_indexes_get_a_hint_and_other_faults_at_walls_do_not() {
    let game = edition("mouse-race", "");
    let is_hinted = |bug| {
        let found = imitate(&game, &[], Some(bug));
        let mut hints =
            found.iter().flat_map(|finding| &finding.losses).filter_map(|loss| loss.hint.as_ref());
        hints.any(|hint| hint.contains("Rows and columns are swapped"))
    };
    assert!(is_hinted(Bug::LooksForWallsOnItsSide));
    assert!(!is_hinted(Bug::WallsGiveWayNorth) && !is_hinted(Bug::NorthDead));
}

#[test]
fn a_witness_takes_the_shortest_way_and_shows_the_reference_beside_it() {
    let found = imitate(&edition("mouse-race", ""), &[], Some(Bug::FreeLastMove));
    let loss = found.iter().flat_map(|finding| &finding.losses).next().unwrap();
    let witness = loss.witness.as_ref().unwrap();
    assert_eq!(witness.keys.concat(), "esseeeesssssseeese");
    let last = witness.steps.last().unwrap();
    assert_eq!(last.expected.replace("82", "83"), last.actual);
    assert_eq!(
        loss.message,
        "The final score is 83, and should be 82 (-17 before the last move, minus 1 for it, plus 100 for the cheese)."
    );
}

#[test]
fn another_edition_takes_only_what_it_changed() {
    let changes = "maze = '''\n#######\n#%  # #\n## #  #\n#     #\n# # #$#\n#######'''\ncheese_bonus = 50\n\
        keys = { north = 'w', south = 's', west = 'a', east = 'd', undo = 'u' }";
    let (changed, original) = (edition("mouse-race", changes), edition("mouse-race", ""));
    assert_eq!(costs(&findings(&changed, &*changed.reference(), 1)), "");
    assert_eq!(
        costs(&findings(&changed, &*original.reference(), 1)),
        "maze 0, moves 0.25, cheese-bonus 0, wording 0.8"
    );
}

#[test]
fn a_late_ending_earns_the_bonus_only_with_a_right_score() {
    let game = edition("mouse-race", "");
    let late = Imitation { race: game.race.clone(), habits: Vec::new(), bug: Some(Bug::EndsATurnLate) };
    let pays_for_it = Retold(&late, |_, text| text.replace("was 82", "was 81"));
    assert_eq!(costs(&findings(&game, &pays_for_it, 1)), "ending 0");
    let miscounts = Retold(&late, |_, text| text.replace("was ", "was 5000 "));
    assert_eq!(costs(&findings(&game, &miscounts, 1)), "cheese-bonus !, ending 0");
}

#[test]
fn an_early_win_is_judged_in_any_words() {
    let game = edition("mouse-race", "");
    let early = Imitation { race: game.race.clone(), habits: Vec::new(), bug: Some(Bug::WinsInTheLastRow) };
    assert_eq!(costs(&findings(&game, &early, 1)), "ending 0");
    let reworded = Retold(&early, |_, text| text.replace("GAME OVER", "Game over").replace("was ", "was: "));
    assert_eq!(costs(&findings(&game, &reworded, 1)), "ending 0, wording 0.6");
}

#[test]
fn a_running_score_on_the_cheese_is_no_reworded_final_score() {
    let game = edition("mouse-race", "");
    let silent = Imitation { race: game.race.clone(), habits: Vec::new(), bug: Some(Bug::NoFinalScore) };
    let shows_it_again =
        Retold(&silent, |_, text| text.replace("GAME OVER", "Your current score: -18\nGAME OVER"));
    assert_eq!(costs(&findings(&game, &shows_it_again, 1)), "cheese-bonus 0");
}

#[test]
fn a_wrong_move_is_told_as_it_went() {
    let loss = |bug| {
        let found = imitate(&edition("mouse-race", ""), &[], Some(bug));
        found.into_iter().find(|finding| finding.criterion == "moves").unwrap().losses.remove(0)
    };
    assert!(loss(Bug::NorthDead).message.ends_with("it stayed where it was."));
    assert!(loss(Bug::EastWestSwapped).message.contains(" went "));
    assert!(loss(Bug::WestRunsOnIntoNorth).hint.unwrap().contains("break"));
}

#[test]
fn a_wrong_wall_is_told_by_its_place() {
    let found = imitate(&edition("mouse-race", ""), &[], Some(Bug::WrongWall));
    let message = &found.iter().find(|finding| finding.criterion == "maze").unwrap().losses[0].message;
    assert_eq!(message.matches("(from 0)").count(), 1, "{message}");
}

#[test]
fn the_handout_gives_the_best_score_of_its_edition() {
    assert_eq!(edition("mouse-race", "move_cost = 2").facts()["best_score"].as_integer(), Some(100 - 18 * 2));
}

#[test]
fn a_pause_may_end_in_silence() {
    let habits = [Habit::PauseAfterFirstMaze, Habit::ScoreAboveMaze];
    let found = imitate(&edition("mouse-race", ""), &habits, Some(Bug::NoPrompt));
    assert_eq!(costs(&found), "wording 0.8");
    let shown = found.iter().find_map(|finding| finding.losses.first()?.witness.as_ref()).unwrap();
    assert!(shown.keys.iter().filter(|key| key.is_empty()).count() <= 1, "{:?}", shown.keys);
}

#[test]
fn a_key_that_bumps_is_no_answer_to_an_opening_question() {
    let habits = [Habit::PauseAfterBump, Habit::LatePrompt];
    assert_eq!(costs(&imitate(&edition("mouse-race", ""), &habits, Some(Bug::Transposed))), "maze 0");
}

#[test]
fn a_late_ending_may_pause_before_its_score() {
    let found =
        imitate(&edition("mouse-race", ""), &[Habit::PauseBeforeFinalScore], Some(Bug::EndsATurnLate));
    assert_eq!(costs(&found), "ending 0");
}

#[test]
fn a_loss_that_only_a_hidden_scenario_shows_is_hidden() {
    let game = edition("mouse-race", "");
    let reference = game.reference();
    let wraps_round = Retold(&*reference, |_, text| text.replace("score: -900\n", "score: 0\n"));
    for hidden in [true, false] {
        let scenarios = [Scenario { input: vec!["n".to_owned(); 900], hidden, ..Scenario::default() }];
        let trial = Trial { seed: 1, scenarios: &scenarios, data: &Files::new() };
        let found = game.judge(&wraps_round, &trial).unwrap().findings;
        assert_eq!(costs(&found), "bump-cost 0");
        assert!(found.iter().flat_map(|finding| &finding.losses).all(|loss| loss.hidden == hidden));
    }
}

#[test]
fn a_witness_shows_a_floor_of_nuls_as_it_was_read() {
    let game = edition("mouse-race", "");
    let free = Imitation { race: game.race.clone(), habits: Vec::new(), bug: Some(Bug::FreeBump) };
    let found = findings(&game, &Retold(&free, |_, text| text.replace("#% #", "#%\0#")), 1);
    let shown = found.iter().find_map(|finding| finding.losses.first()?.witness.as_ref()).unwrap();
    assert!(shown.steps[0].actual.contains("#% ####### #"), "{shown:?}");
}

#[test]
fn a_frame_in_other_glyphs_costs_only_the_maze() {
    let game = edition("mouse-race", "");
    let reference = game.reference();
    let framed = Retold(&*reference, |_, text| {
        let row = |line: &str| match line.trim_end().strip_prefix('#').and_then(|row| row.strip_suffix('#')) {
            Some("##########") => "------------\n".to_owned(),
            Some(cells) => format!("|{}|\n", cells.replace('#', "+")),
            None => line.to_owned(),
        };
        text.split_inclusive('\n').map(row).collect()
    });
    assert_eq!(costs(&findings(&game, &framed, 1)), "maze 0");
}

#[test]
fn an_edition_may_have_no_outer_wall() {
    let game = edition("mouse-race", "maze = '''\n%#   \n # # \n   # \n ### \n    $'''");
    assert_eq!(costs(&findings(&game, &*game.reference(), 1)), "");
    let free = Imitation { race: game.race.clone(), habits: Vec::new(), bug: Some(Bug::FreeBump) };
    assert_eq!(costs(&findings(&game, &free, 1)), "bump-cost 0");
}

#[test]
fn a_witness_marks_the_row_of_its_fault_and_nothing_that_is_free() {
    let game = edition("mouse-race", "");
    let found = imitate(&game, &[Habit::Chatter], Some(Bug::WallDrawnOnly));
    let shown = found.iter().find_map(|finding| finding.losses.first()?.witness.as_ref()).unwrap();
    let (step, marks) = (shown.steps.last().unwrap(), shown.marks.as_ref().unwrap());
    let marked = |text: &'_ str, lines: &[usize]| {
        Vec::from_iter(lines.iter().map(|&line| text.lines().nth(line).unwrap().to_owned()))
    };
    assert_eq!(
        [marked(&step.expected, &marks.expected), marked(&step.actual, &marks.actual)],
        [["##     ## ##"], ["##  #  ## ##"]]
    );
}
