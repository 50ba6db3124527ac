//! The judge against the reference in generated dialects, with and without a bug.

mod dialect;
mod files;
mod ghosts;
mod student;

use super::mazes::{Mazes, SQUARE};
use super::{FoodMaze, Game, configure};
use crate::common::dice::SeededDice;
use crate::common::files::Files;
use crate::games::testing::{assert_witnessed, rounds};
use crate::games::{Scenario, Trial, parse_rules};
use crate::model::finding::{Finding, Loss, Outcome};
use crate::model::program::{FailureKind, Program, run_script};
use crate::reference::food_maze::{Rules, Tile};
use crate::reference::grid::Direction::{Down, Left, Right, Up};
use dialect::Dialect;
use ghosts::{Gait, Ghost, ghost};
use std::collections::BTreeMap;
use student::{Bug, Student};

const OWN_MAZE: &str =
    "5 7\n1 1\n1 1 1 1 1 1 1\n1 0 0 2 0 0 1\n1 0 1 1 0 0 1\n1 2 0 0 0 3 1\n1 1 1 1 1 1 1\n";

/// Each bug, and the share that it leaves of each criterion that it touches.
const BUGS: &[(Bug, &[(&str, f64)])] = &[
    (Bug::DeadKey('j'), &[("move-left", 0.5)]),
    (Bug::DeadKey('i'), &[("move-up", 0.5)]),
    (Bug::DeadDirection(Down), &[("move-down", 0.0)]),
    (Bug::DeadDirection(Up), &[("move-up", 0.0)]),
    (Bug::Exchanged(Left, Right), &[("move-left", 0.0), ("move-right", 0.0)]),
    (Bug::Exchanged(Down, Right), &[("move-down", 0.0), ("move-right", 0.0)]),
    (Bug::TwoCells(Right), &[("move-right", 0.0)]),
    (Bug::KeyQuits('d'), &[("move-right", 0.5)]),
    (Bug::StopsShortOfColumn(38), &[("move-right", 0.0)]),
    (Bug::WrongLastRow, &[("move-down", 0.0)]),
    (Bug::CrashesInRow(15), &[("move-down", 0.0)]),
    (Bug::NoWallCheck(Left), &[("walls", 0.0)]),
    (Bug::ChecksBehind(Down), &[("walls", 0.0)]),
    (Bug::OnlyEmptyIsOpen(Right), &[("walls", 0.0)]),
    (Bug::Fails(Tile::Wall, FailureKind::Crash), &[("walls", 0.0)]),
    (Bug::Fails(Tile::Target, FailureKind::Loop), &[("target", 0.0)]),
    (Bug::NeverWins, &[("target", 0.0)]),
    (Bug::WinsLate, &[("target", 0.0)]),
    (Bug::WinsSilently, &[("target", 0.0)]),
    (Bug::WinsWithoutQuitting, &[("target", 0.0)]),
    (Bug::WinsInTargetRow, &[("target", 0.0)]),
    (Bug::WinsOnlyWhenFull, &[("target", 0.0)]),
    (Bug::TargetSwapped, &[("target", 0.0)]),
    (Bug::FoodWorth(10), &[("food-score", 0.0)]),
    (Bug::FoodWorth(0), &[("food-score", 0.0)]),
    (Bug::ScoreStartsAtOne, &[("food-score", 0.0)]),
    (Bug::ScoreStopsAtNine, &[("food-score", 0.0)]),
    (Bug::EveryStepScores, &[("food-score", 0.0)]),
    (Bug::EatsLate, &[("food-score", 0.0)]),
    (Bug::FoodStays, &[("food-eaten", 0.0)]),
    (Bug::FoodBecomesWall, &[("food-eaten", 0.0)]),
    (Bug::EatsAllFood, &[("food-eaten", 0.0)]),
    (Bug::ScoreOnlyAtEnd, &[("score-shown", 0.0)]),
    (Bug::ScoreAboveMaze, &[("score-shown", 0.0)]),
    (Bug::IgnoresArgument, &[("maze-argument", 0.5)]),
    (Bug::OtherDefault, &[("maze-argument", 0.5)]),
    (Bug::OnlyOwnFile, &[("maze-argument", 0.0)]),
    (Bug::FoodStaysDrawn, &[("food-eaten", 0.0)]),
];

fn settings(changes: &str) -> toml::Table {
    let spec: toml::Table = include_str!("../../../../specs/food-maze/spec.toml").parse().unwrap();
    let mut rules = spec["rules"].as_table().unwrap().clone();
    rules.extend(changes.parse::<toml::Table>().unwrap());
    rules
}

fn rules() -> Rules {
    parse_rules(settings("")).unwrap()
}

fn student(dialect: Dialect, bug: Option<Bug>, ghost: Option<Ghost>) -> Student {
    let own = ghost.map_or(OWN_MAZE.to_owned(), |ghost| ghost.home.own_maze());
    Student {
        rules: rules(),
        dialect,
        bug,
        ghost,
        own_files: Files::from([("own.txt".to_owned(), own.into())]),
    }
}

fn buggy(bug: Bug) -> Student {
    student(Dialect::plain(), Some(bug), None)
}

struct Findings(BTreeMap<String, Finding>);

impl Findings {
    fn of(student: &Student, seed: u64) -> Self {
        Self::with_scenarios(student, seed, &[])
    }

    fn with_scenarios(student: &Student, seed: u64, scenarios: &[Scenario]) -> Self {
        let trial = Trial { seed, scenarios, data: &student.own_files };
        let findings = FoodMaze(student.rules.clone()).judge(student, &trial).unwrap().findings;
        assert_witnessed(student, &findings);
        Self::from(findings)
    }

    fn from(findings: Vec<Finding>) -> Self {
        Self(findings.into_iter().map(|finding| (finding.criterion.clone(), finding)).collect())
    }

    /// The base criteria that did not pass.
    fn lost(&self) -> Vec<(&str, Outcome)> {
        let lost =
            self.0.iter().filter(|(id, finding)| *id != "ghost" && finding.outcome != Outcome::Earned(1.0));
        lost.map(|(id, finding)| (id.as_str(), finding.outcome)).collect()
    }

    fn loss(&self, id: &str) -> &Loss {
        &self.0[id].losses[0]
    }

    /// `None` if exactly these shares are left, and else what there is to say.
    fn unlike(&self, shares: &[(&str, f64)]) -> Option<String> {
        let due: Vec<_> = shares.iter().map(|&(id, share)| (id, Outcome::Earned(share))).collect();
        let losses = self.0.values().flat_map(|finding| &finding.losses);
        let told = losses.map(|loss| {
            (&loss.message, loss.witness.as_ref().map(|shown| (&shown.keys, shown.steps.last())))
        });
        (self.lost() != due).then(|| format!("lost {:?}\n{:?}", self.lost(), told.collect::<Vec<_>>()))
    }
}

#[track_caller]
fn assert_none(wrong: &[String]) {
    assert!(wrong.is_empty(), "{} wrong grades:\n{}", wrong.len(), wrong.join("\n\n"));
}

#[test]
fn a_correct_program_loses_nothing_in_any_dialect() {
    let wrong = (0..10 * rounds()).filter_map(|seed| {
        let student = student(Dialect::random(&mut SeededDice::new(seed)), None, None);
        let findings = Findings::of(&student, seed);
        let phantom = (findings.0["ghost"].outcome != Outcome::Earned(0.0)).then(|| "a ghost".to_owned());
        Some(format!("seed {seed}: {:?}\n{}", student.dialect, findings.unlike(&[]).or(phantom)?))
    });
    assert_none(&wrong.collect::<Vec<_>>());
}

#[test]
fn rare_habits_cost_nothing() {
    const BANNER: &str =
        "## # ##\n# ## #\n## # ##\n# ## #\n## # ##\n# ## #\n## # ##\n# ## #\n## # ##\n# ## #\n";
    let plain = Dialect::plain;
    let painted = ["\x1b[48;5;234m  \x1b[0m", "\x1b[44m  \x1b[m", ". ", "? ", "@ ", "G "];
    for dialect in [
        Dialect { questions: &[("It looks so:\n#######\n#@ . ?#\n#######\nPress Enter", None)], ..plain() },
        Dialect {
            questions: &[
                ("Name: ", None),
                ("1. How to play\n2. Start\n3. Quit\n", Some("2")),
                ("Ready? [Y/n] ", Some("y")),
                ("[h]elp, or 7 to begin: ", Some("7")),
            ],
            ..plain()
        },
        Dialect { questions: &[("#######\n#@ . ?#\n#######\nYour name: ", None)], ..plain() },
        Dialect {
            questions: &[("#######\n#@ . ?#\n#######\nPick (a) or (b), and play: ", Some("b"))],
            ..plain()
        },
        Dialect { glyphs: painted, ..plain() },
        Dialect { glyphs: [" ", "#", "\x03", "?", "\x01", "\x02"], ..plain() },
        Dialect { screen: "{maze}Food eaten: {s} | Energy points: {f}\n", ..plain() },
        Dialect { pause: Some("1. Play\n2. Help\n3. Quit\nChoice: "), way_out: Some("3"), ..plain() },
        Dialect { victory: BANNER, pause: Some("Press Enter"), draws_after_win: false, ..plain() },
    ] {
        assert_eq!(Findings::of(&student(dialect.clone(), None, None), 1).unlike(&[]), None, "{dialect:?}");
    }
}

#[test]
fn one_bug_costs_its_own_criterion_in_any_dialect() {
    let cases = (0..).zip(BUGS.iter().cycle()).take(BUGS.len() * rounds() as usize);
    let wrong = cases.filter_map(|(seed, &(bug, shares))| {
        let mut dialect = Dialect::random(&mut SeededDice::new(1000 + seed));
        // These would hide the bug itself, or leave a person in doubt too.
        if !dialect.draws_food() {
            dialect.glyphs = Dialect::plain().glyphs;
        }
        if matches!(bug, Bug::EveryStepScores | Bug::FoodWorth(0) | Bug::EatsLate) {
            dialect.screen = Dialect::plain().screen;
        }
        let student = student(dialect, Some(bug), None);
        Some(format!(
            "seed {seed}: {bug:?} {:?}\n{}",
            student.dialect,
            Findings::of(&student, seed).unlike(shares)?
        ))
    });
    assert_none(&wrong.collect::<Vec<_>>());
}

#[test]
fn the_reference_gets_full_marks_under_other_settings() {
    let edition = r#"
        file = "level.dat"
        rows = 7
        columns = 8
        food = 5
        codes = { empty = 1, wall = 0, food = 7, target = 9, ghost = 2 }
        glyphs = { empty = ".", wall = "+", player = "A", target = "Z", food = "o", ghost = "x" }
        keys = { up = ["8"], down = ["2"], left = ["4"], right = ["6", "n", "y"], quit = ["0"] }
        messages = { score = "Punkte", prompt = "Zug?", won = "Gewonnen", caught = "Verloren" }"#;
    for changes in ["", edition] {
        let game: Box<dyn Game> = configure(settings(changes)).unwrap();
        let trial = Trial { seed: 3, scenarios: &[], data: &Files::new() };
        let findings = Findings::from(game.judge(&*game.reference(), &trial).unwrap().findings);
        assert_eq!(findings.unlike(&[]), None);
        assert_eq!(findings.0["ghost"].outcome, Outcome::Earned(1.0));
    }
}

#[test]
fn a_setting_that_cannot_work_is_refused_at_its_key() {
    for (changes, key) in [
        ("rows = 3", "rows"),
        ("file = '../maze.txt'", "file"),
        ("codes = { empty = 0, wall = 1, food = 1, target = 3, ghost = 4 }", "codes.food"),
        ("keys = { up = ['w'], down = ['s'], left = ['a'], right = ['a'], quit = ['q'] }", "keys.right"),
    ] {
        assert_eq!(configure(settings(changes)).err().unwrap().key.join("."), format!("rules.{key}"));
    }
}

#[test]
fn a_witness_is_short_replays_and_differs_only_at_its_end() {
    for (bug, id, keys) in [
        (Bug::StopsShortOfColumn(38), "move-right", 1),
        (Bug::NoWallCheck(Left), "walls", 1),
        (Bug::FoodWorth(10), "food-score", 1),
        (Bug::FoodStays, "food-eaten", 2),
        (Bug::NeverWins, "target", 1),
    ] {
        let glyphs = [" ", "#", "*", "?", "@", "&"];
        let student = Student { dialect: Dialect { glyphs, victory: "", ..Dialect::plain() }, ..buggy(bug) };
        let findings = Findings::of(&student, 1);
        let shown = findings.loss(id).witness.as_ref().unwrap();
        assert_eq!(shown.keys.len(), keys, "{bug:?}");
        let (last, earlier) = shown.steps.split_last().unwrap();
        assert!(
            earlier.iter().all(|step| step.expected == step.actual) && last.expected != last.actual,
            "{shown:?}"
        );
        let again = run_script(&student, shown.start.clone(), &shown.keys).unwrap();
        assert_eq!(again.last().text.trim_end(), last.actual);
    }
}

#[test]
fn the_quit_key_does_not_pass_for_the_end_of_a_game() {
    let dialect = Dialect { prompt: "Move {m}: ", only_prompts_on_other_keys: true, ..Dialect::plain() };
    let findings = Findings::of(&student(dialect, Some(Bug::WinsWithoutQuitting), None), 1);
    assert_eq!(findings.unlike(&[("target", 0.0)]), None);
}

#[test]
fn a_hint_needs_evidence() {
    let hint = |bug, id| Findings::of(&buggy(bug), 1).loss(id).hint.clone().unwrap_or_default();
    assert!(hint(Bug::Exchanged(Down, Right), "move-down").contains("swapped"));
    assert_eq!(hint(Bug::Exchanged(Left, Right), "move-left"), "");
    assert!(hint(Bug::TargetSwapped, "target").contains("swapped"));
    assert_eq!(hint(Bug::WinsInTargetRow, "target"), "");
    assert!(hint(Bug::EatsLate, "food-score").contains("late"));
    assert_eq!(hint(Bug::EveryStepScores, "food-score"), "");
}

#[test]
fn no_evidence_earns_no_points() {
    let earned = |bug| {
        let findings = Findings::of(&buggy(bug), 1);
        assert!(findings.0.values().all(|finding| finding.outcome != Outcome::Review), "{bug:?}");
        let passed = findings.0.into_values().filter(|finding| finding.outcome == Outcome::Earned(1.0));
        passed.map(|finding| finding.criterion).collect::<Vec<_>>()
    };
    assert_eq!(earned(Bug::FixedMaze), [""; 0]);
    assert_eq!(earned(Bug::Frozen), ["maze-argument", "score-shown"]);
    assert!(!earned(Bug::OnlyGoesUp).contains(&"walls".to_owned()));
    let findings = Findings::of(&buggy(Bug::NoScore), 1);
    assert_eq!(findings.lost(), [("food-score", Outcome::Blocked), ("score-shown", Outcome::Earned(0.0))]);
    assert_eq!(findings.loss("food-score"), findings.loss("score-shown"));
}

#[test]
fn what_cannot_be_read_is_for_a_person() {
    let reviewed = |dialect| {
        let findings = Findings::of(&student(dialect, None, None), 1);
        assert!(
            findings.lost().iter().all(|(_, outcome)| *outcome == Outcome::Review),
            "{:?}",
            findings.lost()
        );
        findings.lost().len()
    };
    assert_eq!(reviewed(Dialect { questions: &[("Password: ", Some("sesame"))], ..Dialect::plain() }), 10);
    assert_eq!(
        reviewed(Dialect { screen: "At {r},{c} with {f} left. Score: {s}\n", ..Dialect::plain() }),
        10
    );
    assert_eq!(reviewed(Dialect { screen: "{maze}Score: some\n", ..Dialect::plain() }), 1);
    assert_eq!(reviewed(Dialect { screen: "{maze}Zahl: {m}\n", ..Dialect::plain() }), 2);
}

#[test]
fn a_loss_that_only_a_hidden_scenario_shows_is_hidden() {
    let row = |codes: &str| format!("1 {} 1\n", codes.repeat(45).trim_end());
    let maze = format!("3 47\n1 40\n{}{}{}", row("1 "), row("0 "), row("1 "));
    for hidden in [true, false] {
        let files = Files::from([("maze.txt".to_owned(), maze.clone().into_bytes())]);
        let input = ["x", "d", "d", "d"].map(str::to_owned).to_vec();
        let scenario = Scenario { id: "far-right".to_owned(), input, files, hidden, ..Scenario::default() };
        let findings = Findings::with_scenarios(&buggy(Bug::StopsShortOfColumn(43)), 1, &[scenario]);
        assert_eq!(findings.lost().len(), 1);
        assert_eq!(findings.loss("move-right").hidden, hidden);
    }
}

#[test]
fn the_same_seed_gives_the_same_findings_on_other_mazes_than_another() {
    let student = student(Dialect::plain(), Some(Bug::FoodStays), Some(ghost(Gait::Hurries)));
    let [one, same, other] = [5, 5, 6].map(|seed| Findings::of(&student, seed));
    assert_eq!(one.0, same.0);
    let maze = |findings: &Findings| findings.loss("food-eaten").witness.clone().unwrap().start.files;
    assert_ne!(maze(&one), maze(&other));
}

#[test]
fn a_game_is_told_from_another_program() {
    let game = configure(settings("")).unwrap();
    let recognises = |program: &dyn Program| game.recognises(program, 1).unwrap();
    assert!(recognises(&buggy(Bug::IgnoresArgument)));
    assert!(!recognises(&buggy(Bug::FixedMaze)));
}

#[test]
fn a_goodbye_may_serve_for_both_endings_but_a_claim_of_victory_may_not() {
    let unlike = |victory, losses: &[_]| {
        let dialect = Dialect { victory, ..Dialect::plain() };
        Findings::of(&student(dialect, Some(Bug::WinsByQuitting), None), 1).unlike(losses)
    };
    assert_eq!(unlike("You won!\n", &[("target", 0.0)]), None);
    assert_eq!(unlike("Game over. Thanks for playing.\n", &[]), None);
}

#[test]
fn a_slip_that_two_criteria_see_costs_once() {
    for (bug, criterion) in [(Bug::FoodSwapped, "food-score"), (Bug::BumpEndsGame, "walls")] {
        assert_eq!(Findings::of(&buggy(bug), 1).unlike(&[(criterion, 0.0)]), None, "{bug:?}");
    }
}

#[test]
fn the_handout_shows_its_sample_maze_as_the_game_draws_it() {
    let facts = configure(settings("")).unwrap().facts();
    assert!(facts["sample_screen"].as_str().unwrap().starts_with("######\n#@ . #\n#  #?#\n######\n"));
}

#[test]
fn a_test_maze_keeps_its_food_and_a_way_to_the_target() {
    let mut mazes = Mazes::new(&rules(), 1);
    for way in [Up, Down, Left, Right].repeat(25) {
        let maze = mazes.lane(SQUARE, way, &[Tile::Wall; 3]);
        assert!(maze.cells_of(Tile::Target).any(|cell| maze.reachable().contains(&cell)), "{maze:?}");
        assert!(maze.cells_of(Tile::Food).count() >= 3, "{maze:?}");
    }
}

#[test]
fn a_score_in_the_wrong_place_is_told_from_none() {
    let message = |bug| Findings::of(&buggy(bug), 1).loss("score-shown").message.clone();
    assert_eq!(message(Bug::ScoreAboveMaze), "The score is shown before the maze, not after it.");
    assert_eq!(message(Bug::NoScore), "No score is shown after the maze.");
}
