//! Part 1: `class-tests`. A driver, built against the student's classes, calls what it is told to and
//! prints what it sees. All the judging is here, the same for every language.

mod bench;
mod defect;
mod maze;
mod next_move;
mod pair;
mod pool;
mod room;

use crate::common::dice::game_seed;
use crate::common::error::Result;
use crate::common::text;
use crate::engine::budget::Budget;
use crate::games::Deliverables;
use crate::model::finding::{Finding, Loss};
use crate::model::program::{Place, Program};
use crate::reference::room_maze::Rules;
use bench::Bench;
use defect::{Checked, Defect, Stop, Symptom, fault};
use regex::Regex;
use std::cell::{Cell, RefCell};
use std::sync::LazyLock;

pub const ID: &str = "class-tests";

const DRIVERS: [(&str, &str); 3] = [
    ("cpp", include_str!("drivers/driver.cpp")),
    ("java", include_str!("drivers/MazegradeDriver.java")),
    ("rust", include_str!("drivers/driver.rs.in")),
];

/// A part of a driver, whose lines end in its tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Part {
    /// What only the checks of `Room` call.
    Room,
    /// These two each give rooms to test the other classes with.
    Pick,
    Walk,
    Pair,
    Maze,
}

const ALL_PARTS: [Part; 5] = [Part::Room, Part::Pick, Part::Walk, Part::Pair, Part::Maze];

/// What one driver is made of.
type Parts = &'static [Part];

type Check = fn(&Rig) -> Checked;

/// Each class, its checks, and the smaller drivers that will do for them, to be tried in order.
const CLASSES: [(&str, &[Check], &[Parts]); 3] = [
    ("Room", room::CHECKS, &[&[Part::Room, Part::Pick, Part::Walk]]),
    ("RoomPair", pair::CHECKS, &[&[Part::Pair, Part::Pick], &[Part::Pair, Part::Walk]]),
    ("Maze", maze::CHECKS, &[&[Part::Maze, Part::Pick], &[Part::Maze, Part::Walk]]),
];

/// A driver that has been built, with its parts.
type Driver = (Box<dyn Program>, Parts);

/// The index of the driver that tests a class, or the compiler's error.
type DriverIndex = Result<usize, String>;

/// A driver under test.
struct Rig<'a> {
    driver: Budget<'a>,
    parts: Parts,
    rules: Rules,
    seed: u64,
    runs: Cell<u64>,
    /// Why there are no rooms to test with, which every check would find again, perhaps after a long wait.
    lack_of_rooms: RefCell<Option<Defect>>,
}

impl Rig<'_> {
    fn has(&self, part: Part) -> bool {
        self.parts.contains(&part)
    }

    fn bench(&self) -> Checked<Bench<'_>> {
        Bench::start(&self.driver, game_seed(self.seed, self.runs.replace(self.runs.get() + 1)))
    }

    /// Something random came out the same every time, which proves a fault only where the grader sets the clock.
    fn unvaried(&self, what: String) -> Checked {
        fault(if self.driver.takes_seed() { Symptom::BadPick } else { Symptom::Unclear }, what)
    }
}

pub fn names() -> Vec<&'static str> {
    CLASSES.map(|(name, ..)| name).to_vec()
}

pub fn judge(deliverables: &dyn Deliverables, rules: Rules, seed: u64) -> Result<Finding> {
    let language = deliverables.language();
    let Some((_, template)) = DRIVERS.iter().find(|(id, _)| *id == language) else {
        return Ok(Finding::review(ID, Loss::new("The class tests have no counterpart in this language.")));
    };
    let (drivers, of_classes) = build_drivers(deliverables, template)?;
    let rigs = Vec::from_iter(drivers.iter().map(|(driver, parts)| {
        let (runs, lack_of_rooms) = Default::default();
        Rig { driver: Budget::new(&**driver), parts, rules, seed, runs, lack_of_rooms }
    }));
    let mut losses = Vec::new();
    let mut inherited: Vec<Defect> = Vec::new();
    for ((class, checks, _), built) in CLASSES.into_iter().zip(of_classes) {
        let rig = match built {
            Ok(index) => &rigs[index],
            Err(error) => {
                losses.push(Loss::new(format!("The test of {class} does not build: {}", first_line(&error))));
                continue;
            }
        };
        // A class that only passes on the fault of one that it is built on has made no mistake of its own.
        let is_own = |fault: &Defect| !inherited.iter().any(|earlier| fault.follows_from(earlier));
        let faults = run(rig, checks, is_own)?;
        let own =
            faults.iter().filter(|fault| is_own(fault)).min_by_key(|fault| fault.symptom == Symptom::Unclear);
        match own {
            Some(Defect { symptom: Symptom::Unclear, what, .. }) => {
                return Ok(Finding::review(
                    ID,
                    Loss::new(format!("The grader could not test {class}: {what}.")),
                ));
            }
            Some(fault) => {
                let owner = if rig.lack_of_rooms.borrow().is_some() { CLASSES[0].0 } else { class };
                let place = fault.place.clone().or_else(|| place_named(deliverables, owner, &fault.what));
                losses.push(Loss::new(format!("{class} fails its test: {}.", fault.what)).at(place));
            }
            None => {}
        }
        inherited.extend(faults);
    }
    Ok(Finding::of_parts(ID, CLASSES.len(), losses))
}

/// The drivers that were built, and for each class the index of its own.
fn build_drivers(deliverables: &dyn Deliverables, template: &str) -> Result<(Vec<Driver>, Vec<DriverIndex>)> {
    let mut drivers = Vec::new();
    let mut build = |parts: Parts| -> Result<DriverIndex> {
        Ok(deliverables.build_driver(&with_parts(template, parts))?.map(|driver| {
            drivers.push((driver, parts));
            drivers.len() - 1
        }))
    };
    let whole = build(&ALL_PARTS)?;
    let mut of_classes: Vec<DriverIndex> = Vec::new();
    for (_, _, smaller) in CLASSES {
        let mut built = whole.clone().map_or_else(|_| build(smaller[0]), |index| Ok(Ok(index)))?;
        // Another source of rooms helps only if it is Room that lacks something.
        if let (Err(error), Some(Err(_)), Some(parts)) = (&built, of_classes.first(), smaller.get(1)) {
            built = build(parts)?.map_err(|_| error.clone());
        }
        of_classes.push(built);
    }
    Ok((drivers, of_classes))
}

/// Where the first function that a fault names is defined.
fn place_named(deliverables: &dyn Deliverables, class: &str, what: &str) -> Option<Place> {
    what.split([' ', ',', '(']).find_map(|word| deliverables.place_of(class, word))
}

/// Runs each check apart from the others.
fn run(rig: &Rig, checks: &[Check], is_own: impl Fn(&Defect) -> bool) -> Result<Vec<Defect>> {
    let mut faults: Vec<Defect> = Vec::new();
    for check in checks {
        let cuts = rig.driver.cuts();
        let mut outcome = check(rig);
        // No point may rest on a call that was cut short.
        if rig.driver.cuts() > cuts && matches!(&outcome, Err(Stop::Defect(fault)) if is_own(fault)) {
            rig.driver.stop_cutting_short();
            rig.lack_of_rooms.take();
            outcome = check(rig);
        }
        match outcome {
            Ok(()) => {}
            Err(Stop::Grader(error)) => return Err(error),
            Err(Stop::Defect(fault)) => faults.push(fault),
        }
        // The other checks would wait as long for the same call.
        if faults.last().is_some_and(|fault| fault.symptom == Symptom::Endless) {
            break;
        }
    }
    Ok(faults)
}

/// The driver without the lines of other parts.
fn with_parts(template: &str, parts: &[Part]) -> String {
    let unwanted = ALL_PARTS.iter().filter(|part| !parts.contains(part));
    let tags: Vec<String> = unwanted.map(|part| format!("// {part:?}").to_lowercase()).collect();
    template
        .lines()
        .filter(|line| !tags.iter().any(|tag| line.ends_with(tag)))
        .flat_map(|line| [line, "\n"])
        .collect()
}

/// A compiler's complaint as the end of a sentence.
fn first_line(error: &str) -> String {
    static IN_DRIVER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^(?:the class test[:\d]*: )?error\S*: ").unwrap());
    let line = error.lines().find(|line| line.contains("error")).or(error.lines().next()).unwrap_or_default();
    let line = IN_DRIVER.replace(line, "");
    let symbol = error
        .lines()
        .find_map(|line| line.trim().strip_prefix("symbol:"))
        .map(|symbol| format!(" ({})", symbol.trim()));
    format!("{}{}.", text::clip(line.trim().trim_end_matches('.'), 200), symbol.unwrap_or_default())
}
