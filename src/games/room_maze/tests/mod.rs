//! The judge against the reference in generated dialects, with and without a rule broken.
//!
//! `MAZEGRADE_ROUNDS=20 cargo test --lib room_maze` tries many more dialects and seeds than CI has time for.

mod bugs;
mod habits;
mod noise;
mod student;
mod wording;

use super::RoomMaze;
use crate::common::files::Files;
use crate::games::{Game, Judgement, Scenario, Trial};
use crate::model::finding::{Finding, Loss, Outcome};
use crate::model::program::{Program, run_script};
use crate::reference::grid::Direction::Left;
use crate::reference::room_maze::Rules;
use bugs::{BUGS, Bug};
use student::Student;
use wording::{ODD_JOINERS, ODD_ROOMS, Wording};

const RULES: Rules = Rules { size: 5, walls: 8, cat: true };

fn cases(usually: u64) -> std::ops::Range<u64> {
    0..usually * crate::games::testing::rounds()
}

fn student(wording: Wording, bug: Bug) -> Student {
    Student { rules: RULES, wording, bug, runs_per_second: None, runs: 0.into() }
}

fn judge_with(rules: Rules, program: &dyn Program, seed: u64, scenarios: &[Scenario]) -> Judgement {
    RoomMaze { rules }.judge(program, &Trial { seed, scenarios, data: &Files::new() }).unwrap()
}

fn judge(program: &dyn Program, seed: u64) -> Judgement {
    let input = ["r", "d", "q"].map(str::to_owned).to_vec();
    judge_with(RULES, program, seed, &[Scenario { input, ..Scenario::default() }])
}

/// Each criterion that is not passed, with the share that it keeps or why it has none.
fn lost(judgement: &Judgement) -> String {
    let told = |finding: &Finding| match finding.outcome {
        Outcome::Earned(1.0) => None,
        Outcome::Earned(share) => Some(format!("{}={share}", finding.criterion)),
        Outcome::Blocked => Some(format!("{}=blocked", finding.criterion)),
        Outcome::Review => Some(format!("{}=review", finding.criterion)),
    };
    judgement.findings.iter().filter_map(told).collect::<Vec<_>>().join(" ")
}

fn first_loss(judgement: &Judgement) -> &Loss {
    judgement.findings.iter().find_map(|finding| finding.losses.first()).expect("something is lost")
}

/// Judges every case before it fails, so that one run shows all that is wrong.
fn check_all(cases: impl IntoIterator<Item = (Student, u64, &'static str)>) {
    let mut wrong = Vec::new();
    for (student, seed, expected) in cases {
        let judgement = judge(&student, seed);
        crate::games::testing::assert_witnessed(&student, &judgement.findings);
        if lost(&judgement) != expected {
            let losses: Vec<&Loss> = judgement.findings.iter().flat_map(|finding| &finding.losses).collect();
            let shown = |loss: &&Loss| {
                let steps = loss.witness.iter().flat_map(|witness| witness.steps.iter().rev().take(2).rev());
                format!("  {} {:?}\n", loss.message, steps.map(|step| &step.actual).collect::<Vec<_>>())
            };
            let losses: String = losses.iter().take(2).map(shown).collect();
            wrong.push(format!(
                "{:?}, seed {seed}: lost `{}`, not `{expected}`\n{losses}  {:?}\n",
                student.bug,
                lost(&judgement),
                student.wording
            ));
        }
    }
    assert!(wrong.is_empty(), "{} wrong:\n{}", wrong.len(), wrong.concat());
}

#[test]
fn the_reference_gets_full_marks_in_every_edition() {
    let editions = [(5, 8, true), (4, 8, false), (3, 1, true), (3, 6, true), (7, 20, false)];
    for (seed, (size, walls, cat)) in (0..).zip(editions) {
        let game = RoomMaze { rules: Rules { size, walls, cat } };
        let judgement = judge_with(game.rules, &*game.reference(), seed, &[]);
        assert_eq!(lost(&judgement), "", "{:?}", game.rules);
        assert_eq!(judgement.findings.len(), if cat { 13 } else { 10 });
        assert_eq!((judgement.notes, judgement.fitting_rules), (vec![], vec![]));
    }
}

#[test]
fn every_dialect_gets_full_marks() {
    check_all(cases(12).map(|seed| (student(Wording::generated(seed), Bug::None), seed, "")));
}

#[test]
fn another_notation_costs_only_its_half() {
    check_all(cases(ODD_ROOMS.len() as u64).map(|seed| {
        let wording =
            Wording { room: ODD_ROOMS[seed as usize % ODD_ROOMS.len()], ..Wording::generated(1000 + seed) };
        // With nothing between them, two walls that end and begin with digits cannot be read by anyone.
        let list = if wording.list[2].is_empty() { Wording::plain().list } else { wording.list };
        (student(Wording { list, ..wording }, Bug::None), seed, "notation=0.5")
    }));
    check_all(cases(ODD_JOINERS.len() as u64).map(|seed| {
        let wording = Wording {
            joiner: ODD_JOINERS[seed as usize % ODD_JOINERS.len()],
            ..Wording::generated(2000 + seed)
        };
        (student(wording, Bug::None), seed, "notation=0.5")
    }));
}

#[test]
fn one_broken_rule_loses_its_own_criterion_in_any_dialect() {
    check_all(cases(BUGS.len() as u64).map(|seed| {
        let (bug, lost) = BUGS[seed as usize % BUGS.len()];
        (student(Wording::generated(3000 + seed), bug), seed, lost)
    }));
}

#[test]
fn faults_that_some_dialects_would_hide_are_found_in_the_plain_one() {
    let bugs = [
        (Bug::EndsATurnLate, "cheese=0.5"),
        (Bug::InvertedAfterEdgeCheck, "moves=0.5 cheese=blocked"),
        (Bug::LostAtEdge, "edges=0"),
        (Bug::SilentWin, "cheese=0.5"),
        (Bug::NoRoomAfterBump, "moves=0.75"),
        (Bug::AsksTwice, "moves=0"),
        (Bug::NoWallList, "wall-list=0"),
        (Bug::ListsWallsAtTheEnd, "wall-list=0.5"),
        (Bug::CrashesAtExit, "cheese=0.5"),
        (Bug::CatNeverMoves, "cat-moves=0"),
        (Bug::ConstantSeed, "random-walls=0 cat-start=review"),
        (
            Bug::NeverMoves,
            "moves=0 walls=blocked wall-notice=blocked edges=blocked cheese=blocked cat-catch=blocked",
        ),
    ];
    check_all(bugs.map(|(bug, lost)| (student(Wording::plain(), bug), 1, lost)));
}

#[test]
fn a_program_that_hangs_at_once_is_blocked_after_a_few_runs() {
    let hanging = student(Wording::plain(), Bug::HangsAtOpening);
    let judgement = judge(&hanging, 1);
    assert!(judgement.findings.iter().all(|finding| finding.outcome == Outcome::Blocked));
    assert!(hanging.runs.get() <= 12, "{}", hanging.runs.get());
}

#[test]
fn another_edition_costs_once_and_is_named() {
    let no_cat = "cat-start=0 cat-moves=0 cat-catch=0";
    for (size, walls, cat, expected, fitting) in [
        (4, 8, false, format!("cheese=0.5 {no_cat}"), vec!["size = 4", "cat = false"]),
        (6, 8, true, "cheese=0.5".to_owned(), vec!["size = 6"]),
        (5, 10, true, "wall-list=0".to_owned(), vec!["walls = 10"]),
        (5, 8, false, no_cat.to_owned(), vec!["cat = false"]),
    ] {
        for seed in cases(1) {
            let program = Student {
                rules: Rules { size, walls, cat },
                ..student(Wording::generated(4000 + seed), Bug::None)
            };
            let judgement = judge(&program, seed);
            assert_eq!(
                (lost(&judgement), judgement.fitting_rules),
                (expected.clone(), fitting.iter().map(ToString::to_string).collect()),
                "{seed} {:?}",
                program.wording
            );
        }
    }
}

#[test]
fn where_seeds_do_not_reach_a_correct_game_loses_nothing_and_sameness_is_for_review() {
    let portable = |bug| Student { runs_per_second: Some(15), ..student(Wording::plain(), bug) };
    let judgement = judge(&portable(Bug::None), 1);
    assert_eq!(lost(&judgement), "");
    assert!(judgement.notes[0].contains("cannot be pinned"));
    let judgement = judge(&portable(Bug::NeverSeeds), 1);
    assert!(
        lost(&judgement).starts_with("random-walls=review") && !lost(&judgement).contains("=0"),
        "{}",
        lost(&judgement)
    );
}

#[test]
fn randomness_that_escapes_the_seed_gets_a_note() {
    struct Escaping(Student);
    impl Program for Escaping {
        fn start(
            &self,
            start: &crate::model::program::Start,
        ) -> crate::common::error::Result<(
            Box<dyn crate::model::program::Session + '_>,
            crate::model::program::Turn,
        )> {
            self.0.start(start)
        }
    }
    let judgement =
        judge(&Escaping(Student { runs_per_second: Some(1), ..student(Wording::plain(), Bug::None) }), 1);
    assert_eq!(lost(&judgement), "");
    assert!(judgement.notes[0].contains("escapes"));
}

#[test]
fn a_witness_is_short_replays_and_shows_the_reference_on_the_same_walls() {
    let program = student(Wording::plain(), Bug::RefusedStep);
    let judgement = judge(&program, 1);
    let witness = first_loss(&judgement).witness.as_ref().unwrap();
    assert!(witness.keys.len() <= 6, "{:?}", witness.keys);
    let replayed = run_script(&program, witness.start.clone(), &witness.keys).unwrap();
    let (opening, last) = (&witness.steps[0], witness.steps.last().unwrap());
    assert_eq!(crate::common::text::excerpt(&replayed.last().text), last.actual);
    assert_eq!(
        opening.expected.lines().take(3).collect::<Vec<_>>(),
        opening.actual.lines().take(3).collect::<Vec<_>>()
    );
    assert!(last.expected.starts_with("Mouse: c1") && last.actual.contains("Mouse: c2"), "{last:?}");
}

#[test]
fn hints_rest_on_evidence() {
    let hint = |bug| first_loss(&judge(&student(Wording::plain(), bug), 2)).hint.clone().unwrap_or_default();
    assert!(hint(Bug::OneWayWalls).contains("one side only"));
    assert_eq!(hint(Bug::LastWallIgnored), "");
    assert!(hint(Bug::NeverSeeds).contains("seed"));
}

#[test]
fn what_cannot_be_read_is_for_review_with_a_transcript() {
    let in_riddles = Wording { room: "{row}{n}", ..Wording::plain() };
    let unknown_keys =
        Wording { keys: ["hoch", "runter", "links", "rechts"], prompt: "? ", ..Wording::plain() };
    for wording in [in_riddles, unknown_keys] {
        let judgement = judge(&student(wording, Bug::None), 1);
        assert!(
            lost(&judgement).contains("moves=review")
                && !lost(&judgement).contains("=0")
                && !lost(&judgement).contains("blocked"),
            "{}",
            lost(&judgement)
        );
        assert!(
            first_loss(&judgement)
                .witness
                .as_ref()
                .is_some_and(|witness| !witness.steps[0].actual.is_empty())
        );
    }
}

#[test]
fn a_cat_is_told_which_rule_it_broke() {
    for (bug, what) in
        [(Bug::CatLeaps, "further than one step"), (Bug::CatCrossesWalls(Left), "through a wall")]
    {
        let judgement = judge(&student(Wording::plain(), bug), 1);
        assert!(first_loss(&judgement).message.contains(what), "{}", first_loss(&judgement).message);
    }
}
