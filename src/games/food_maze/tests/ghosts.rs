//! The kinds of ghost, and what each earns and must not cost.

use super::dialect::Dialect;
use super::student::Bug;
use super::{BUGS, Findings, OWN_MAZE, assert_none, rounds, student};
use crate::common::dice::SeededDice;
use crate::games::food_maze::FoodMaze;
use crate::games::testing::Retold;
use crate::games::{Game, Trial};
use crate::model::finding::Outcome;
use crate::model::program::FailureKind;
use crate::reference::Dice;
use crate::reference::food_maze::file::{GhostMark, MazeFile};
use crate::reference::grid::{Cell, distance};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gait {
    Wanders,
    Chases,
    Dozes,
    /// It tries until it finds an empty cell, and so hangs where none is beside it.
    Insists,
    Still,
    Patrols,
    Hurries,
    Teleports,
    /// It stays drawn wherever it has been.
    Smears,
    IgnoresWalls,
    /// Through walls in one game of 25.
    RarelyIgnoresWalls,
}

#[derive(Clone, Copy, Debug)]
pub struct Ghost {
    pub gait: Gait,
    pub kills: bool,
    /// It is not drawn on food, the target or a wall.
    pub is_shy: bool,
    pub eats: bool,
    pub home: Home,
}

/// Where a ghost starts. Outside the maze, it crashes the program now and then.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Home {
    /// At random, so far from the player at least. The program hangs where no cell is.
    Away(i32),
    Fixed(Cell),
    /// The same, and a wall that was there is gone.
    Carved(Cell),
    FarCorner,
    /// It exists only where the maze file has an extra code.
    Coded,
    /// Outside the maze, unless the file has an extra code.
    CodedOrAstray,
    /// The program crashes on a file without this mark.
    Needed(GhostMark),
    /// It exists only in the file of this name.
    InFile(&'static str),
}

impl Home {
    pub fn cells(self, file: &MazeFile, name: &str, dice: &mut dyn Dice) -> Result<Vec<Cell>, FailureKind> {
        let maze = &file.maze;
        Ok(match self {
            Self::Away(least) => {
                let mut free = Vec::from_iter(maze.reachable());
                free.retain(|&cell| distance(cell, maze.start) >= least);
                vec![*free.get(dice.below(free.len().max(1))).ok_or(FailureKind::Loop)?]
            }
            Self::Fixed(cell) | Self::Carved(cell) => vec![cell],
            Self::FarCorner => vec![Cell::new(maze.rows() - 2, maze.columns() - 2)],
            Self::CodedOrAstray if maze.ghosts.is_empty() => vec![Cell::new(-1, -1)],
            Self::Needed(mark) if file.ghost_mark != Some(mark) => return Err(FailureKind::Crash),
            Self::Coded | Self::CodedOrAstray | Self::Needed(_) => maze.ghosts.clone(),
            Self::InFile(own) => Vec::from_iter((name == own).then_some(Cell::new(2, 4))),
        })
    }

    pub fn own_maze(self) -> String {
        match self {
            Self::Needed(GhostMark::AfterStart(_)) => OWN_MAZE.replace("7\n1 1\n", "7\n1 1\n2 4\n"),
            Self::Needed(GhostMark::AfterCells(_)) => format!("{OWN_MAZE}2 4\n"),
            Self::Coded | Self::CodedOrAstray | Self::Needed(_) => OWN_MAZE.replace("1 1 0 0 1", "1 1 0 7 1"),
            _ => OWN_MAZE.to_owned(),
        }
    }
}

pub fn ghost(gait: Gait) -> Ghost {
    Ghost { gait, kills: true, is_shy: false, eats: false, home: Home::Away(1) }
}

fn any_ghost(gait: Gait, dice: &mut dyn Dice) -> Ghost {
    let mut toss = || dice.below(2) == 0;
    let home = if toss() && toss() { Home::Coded } else { Home::Away(1) };
    Ghost { gait, kills: toss(), is_shy: toss(), eats: toss() && toss(), home }
}

#[test]
fn a_ghost_earns_its_share_and_never_costs_base_points() {
    let lawful = [Gait::Wanders, Gait::Chases, Gait::Dozes].map(|gait| (gait, 1.0));
    let lawless = [Gait::Still, Gait::Patrols, Gait::Hurries, Gait::Teleports, Gait::IgnoresWalls];
    let gaits: Vec<_> = lawful.into_iter().chain(lawless.map(|gait| (gait, 0.4))).collect();
    let cases = (0..).zip(gaits.iter().cycle()).take(gaits.len() * rounds() as usize);
    let wrong = cases.filter_map(|(seed, &(gait, share))| {
        let mut dice = SeededDice::new(2000 + seed);
        let student = student(Dialect::random(&mut dice), None, Some(any_ghost(gait, &mut dice)));
        let findings = Findings::of(&student, seed);
        let earned = &findings.0["ghost"];
        let misjudged = (earned.outcome != Outcome::Earned(share)).then(|| format!("{earned:?}"));
        Some(format!(
            "seed {seed}: {:?} {:?}\n{}",
            student.ghost,
            student.dialect,
            findings.unlike(&[]).or(misjudged)?
        ))
    });
    assert_none(&wrong.collect::<Vec<_>>());
}

#[test]
fn a_ghost_does_not_hide_a_bug() {
    // A ghost that kills keeps the player from getting far, and a ghost may eat food.
    let is_within_reach =
        |bug: &Bug| !matches!(bug, Bug::CrashesInRow(_) | Bug::ScoreStopsAtNine | Bug::EatsAllFood);
    let bugs = BUGS.iter().filter(|(bug, _)| is_within_reach(bug)).cycle().step_by(5);
    let wrong = (0..6 * rounds()).zip(bugs).filter_map(|(seed, &(bug, shares))| {
        let gait = [Gait::Wanders, Gait::Chases, Gait::Dozes][seed as usize % 3];
        let mut student =
            student(Dialect::plain(), Some(bug), Some(any_ghost(gait, &mut SeededDice::new(seed))));
        student.rules.ghost = false;
        Some(format!(
            "seed {seed}: {bug:?} {:?}\n{}",
            student.ghost,
            Findings::of(&student, seed).unlike(shares)?
        ))
    });
    assert_none(&wrong.collect::<Vec<_>>());
}

#[test]
fn a_ghost_that_crosses_walls_in_one_game_of_25_is_caught() {
    let student = student(Dialect::plain(), None, Some(ghost(Gait::RarelyIgnoresWalls)));
    let caught =
        (0..rounds()).filter(|&seed| Findings::of(&student, seed).0["ghost"].outcome == Outcome::Earned(0.4));
    let caught = caught.count() as u64;
    assert!(caught * 100 >= rounds() * 97, "caught {caught} times of {}", rounds());
}

#[test]
fn a_ghost_that_only_suits_some_mazes_costs_nothing() {
    let marks = [GhostMark::Code(7), GhostMark::AfterStart(1), GhostMark::AfterCells(1)];
    let others =
        [Home::Away(10), Home::Fixed(Cell::new(7, 13)), Home::CodedOrAstray, Home::InFile("own.txt")];
    let homes: Vec<Home> = marks.map(Home::Needed).into_iter().chain(others).collect();
    let cases = (0..).zip(homes.iter().cycle()).take(homes.len() * rounds() as usize);
    let wrong = cases.filter_map(|(seed, &home)| {
        let student = student(Dialect::plain(), None, Some(Ghost { home, ..ghost(Gait::Wanders) }));
        let findings = Findings::of(&student, seed);
        let earned = &findings.0["ghost"];
        let misjudged = (earned.outcome != Outcome::Earned(1.0)).then(|| format!("{earned:?}"));
        Some(format!("seed {seed}: {home:?}\n{}", findings.unlike(&[]).or(misjudged)?))
    });
    assert_none(&wrong.collect::<Vec<_>>());
}

#[test]
fn a_ghost_that_guards_the_far_corner_does_not_hide_a_wrong_bound() {
    let guard = Ghost { home: Home::FarCorner, ..ghost(Gait::Chases) };
    for (bug, id) in [(Bug::WrongLastRow, "move-down"), (Bug::StopsShortOfColumn(38), "move-right")] {
        for seed in 0..rounds() {
            let mut student = student(Dialect::plain(), Some(bug), Some(guard));
            student.rules.ghost = false;
            assert_eq!(Findings::of(&student, seed).unlike(&[(id, 0.0)]), None, "seed {seed}");
        }
    }
}

#[test]
fn a_ghost_may_return_to_a_wall_whose_place_it_took() {
    let carver = Ghost { home: Home::Carved(Cell::new(3, 5)), ..ghost(Gait::Wanders) };
    let findings = Findings::of(&student(Dialect::plain(), None, Some(carver)), 1);
    assert_eq!(findings.unlike(&[]), None);
    assert_eq!(findings.0["ghost"].outcome, Outcome::Earned(1.0));
}

#[test]
fn a_ghost_that_is_never_erased_only_appears() {
    let findings = Findings::of(&student(Dialect::plain(), None, Some(ghost(Gait::Smears))), 1);
    assert_eq!(findings.0["ghost"].outcome, Outcome::Earned(0.4));
    assert!(findings.loss("ghost").message.contains("copies"));
}

#[test]
fn a_ghost_that_hangs_now_and_then_leaves_no_key_untried() {
    let mut student = student(Dialect::plain(), None, Some(ghost(Gait::Insists)));
    student.rules.ghost = false;
    for seed in 0..4 * rounds() {
        assert_eq!(Findings::of(&student, seed).unlike(&[]), None, "seed {seed}");
    }
}

#[test]
fn a_ghost_that_never_moves_is_shown_in_a_game_that_draws_it() {
    // It is hidden in every maze that has a wall or food there.
    let lurker =
        Ghost { home: Home::Fixed(Cell::new(2, 2)), is_shy: true, kills: false, ..ghost(Gait::Still) };
    for seed in 0..3 {
        let findings = Findings::of(&student(Dialect::plain(), None, Some(lurker)), seed);
        assert_eq!(findings.0["ghost"].outcome, Outcome::Earned(0.4));
        let shown = findings.loss("ghost").witness.as_ref().unwrap();
        assert!(shown.steps.iter().any(|step| step.actual.contains('G')), "{shown:?}");
    }
}

#[test]
fn a_ghost_that_is_never_drawn_but_named_at_the_end_costs_no_base_points() {
    let dialect = Dialect { glyphs: [" ", "#", ".", "?", "@", " "], ..Dialect::plain() };
    let student = student(dialect, None, Some(Ghost { is_shy: true, ..ghost(Gait::Wanders) }));
    let program = Retold(&student, |_, text| text.replace("Boo.", "The ghost got you."));
    let trial = Trial { seed: 1, scenarios: &[], data: &student.own_files };
    let findings = Findings::from(FoodMaze(student.rules.clone()).judge(&program, &trial).unwrap().findings);
    assert_eq!(findings.unlike(&[]), None);
}
