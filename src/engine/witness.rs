//! The run that shows a loss: how it is shortened, set beside the reference, marked and checked.

use crate::common::error::Result;
use crate::model::finding::{Finding, Loss, Marks, Step, Witness, shown};
use crate::model::program::{End, Program, Run, Turn};
use crate::reference::grid::{Cell, routes};
use std::collections::{BTreeMap, BTreeSet};

/// What a fault is about, which decides the lines that its witness marks.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Topic {
    /// That the game stopped or went on.
    #[default]
    Ending,
    /// Where the player is.
    Player,
    /// The same, where the reference is to go the way that the key is meant for.
    Key,
    /// Where the cat or the ghost is.
    Hunter,
    Score,
    /// The list of walls, or the whole drawing.
    Maze,
    /// One row of the drawing.
    Row(i32),
    /// The lines that are in the first text for the reference, and in the second for the program.
    Lines(String, String),
    /// The loss is complete as it is, with a witness of its own or none.
    Given,
}

impl Topic {
    pub fn lines(expected: &str, actual: &str) -> Self {
        Self::Lines(expected.to_owned(), actual.to_owned())
    }
}

/// Says how a program stopped on a turn where it should have gone on.
pub fn stopped(turn: &Turn, when: &str) -> Loss {
    match &turn.end {
        Some(End::Failed(failure)) => {
            Loss::new(format!("{when}, the program {}.", failure.what)).at(failure.place.clone())
        }
        _ => Loss::new(format!("{when}, the program ended.")),
    }
}

/// The fewest keys from `start` to each cell, by these steps from one cell to another.
pub fn shortest_ways<Key: Copy + Ord>(
    start: Cell,
    steps: impl IntoIterator<Item = (Cell, Key, Cell)>,
) -> BTreeMap<Cell, Vec<Key>> {
    let steps: BTreeMap<(Cell, Key), Cell> =
        steps.into_iter().map(|(from, key, to)| ((from, key), to)).collect();
    let keys = Vec::from_iter(steps.keys().map(|&(_, key)| key).collect::<BTreeSet<_>>());
    routes(start, &keys, |cell, key| steps.get(&(cell, key)).copied())
}

/// What the reference prints for the opening or for one move.
pub struct Expected {
    pub text: String,
    /// The last turn of the run that belongs to it. There are several where the program asked something.
    pub last_turn: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Expected,
    Actual,
}

/// The run beside the reference, up to the turn that shows the fault. `mark` finds the lines of a step's text
/// that the fault is about. A line that is the same on both sides is not marked.
pub fn beside(run: &Run, expected: &[Expected], mark: impl Fn(Side, &str) -> Vec<usize>) -> Witness {
    let mut placed = BTreeMap::new();
    let mut last = 0;
    for (index, Expected { text, last_turn }) in expected.iter().enumerate() {
        let first = index.checked_sub(1).map_or(0, |before| expected[before].last_turn + 1);
        let turns = || (first..=*last_turn).rev();
        let longest = turns().max_by_key(|&turn| run.turns[turn].text.len()).unwrap_or(first);
        let is_telling = |&turn: &usize| {
            run.turns[turn].failure().is_some() || !mark(Side::Actual, &shown(&run.turns[turn])).is_empty()
        };
        last = turns().filter(|_| index + 1 == expected.len()).find(is_telling).unwrap_or(longest);
        placed.insert(last, text);
    }
    let mut witness =
        Witness::of(run, last, |turn| placed.get(&turn).map_or_else(String::new, |text| (*text).clone()));
    let step = &witness.steps[last];
    let mut marks =
        Marks { expected: mark(Side::Expected, &step.expected), actual: mark(Side::Actual, &step.actual) };
    if witness.failure.is_some() {
        marks.actual = last_line(&step.actual);
    }
    let texts = |text: &'_ str, lines: &[usize]| -> Vec<String> {
        lines.iter().filter_map(|&line| text.lines().nth(line)).map(|line| line.trim().to_owned()).collect()
    };
    let (due, printed) = (texts(&step.expected, &marks.expected), texts(&step.actual, &marks.actual));
    let is_right = |place: usize| due.get(place) == printed.get(place);
    for lines in [&mut marks.expected, &mut marks.actual] {
        *lines = (0..lines.len()).filter(|&place| !is_right(place)).map(|place| lines[place]).collect();
    }
    witness.marks = Some(marks);
    witness
}

/// Two openings of so many lines that ought to differ, with what `mark` finds in both. `None` if that is nothing.
pub fn twice(run: &Run, other: &Run, lines: usize, mark: impl Fn(&str) -> Vec<usize>) -> Option<Witness> {
    let last = (0..=lines).rfind(|&turn| !mark(&shown(&run.turns[turn])).is_empty())?;
    let witness = Witness::of(run, last, |turn| other.turns.get(turn).map_or_else(String::new, shown));
    let Step { expected, actual } = &witness.steps[last];
    let marks = Marks { expected: mark(expected), actual: mark(actual) };
    Some(Witness { marks: Some(marks), other_seed: Some(other.start.seed), ..witness })
}

/// The reference's last text. A fault about the ending is then marked against the ending, and not against words.
pub fn with_ending(text: String, topic: Option<&Topic>) -> String {
    if topic == Some(&Topic::Ending) { format!("{}\n[the program ends]", text.trim_end()) } else { text }
}

/// A run that stopped before its first move, beside the reference's opening.
pub fn of_opening(run: &Run, text: String) -> Witness {
    let opening = [Expected { text, last_turn: run.lines.len() }];
    beside(run, &opening, |_, text| last_line(text))
}

/// The loss for a start that fails under one seed and not under others.
pub fn failed_start(run: &Run, expected: String) -> Loss {
    stopped(run.last(), "In some games, before the first move").shown_by(of_opening(run, expected))
}

/// The lines of a step's text that a fault is about, or `None` for the score, which only the game can find.
/// `rows` holds the line of each row of the drawing, and `cells` where the piece is and where it should be.
pub fn marks(topic: &Topic, side: Side, text: &str, rows: &[usize], cells: &[Cell]) -> Option<Vec<usize>> {
    let rows_where = |is_wanted: &dyn Fn(i32) -> bool| {
        (0..).zip(rows).filter(|(row, _)| is_wanted(*row)).map(|(_, &line)| line).collect()
    };
    Some(match (topic, side) {
        (Topic::Ending | Topic::Given, _) => last_line(text),
        (Topic::Maze, _) => rows.to_vec(),
        (Topic::Row(wanted), _) => rows_where(&|row| row == *wanted),
        (Topic::Player | Topic::Key | Topic::Hunter, _) => {
            rows_where(&|row| cells.iter().any(|cell| cell.row == row))
        }
        (Topic::Lines(wanted, _), Side::Expected) | (Topic::Lines(_, wanted), Side::Actual) => {
            lines_with(text, wanted)
        }
        (Topic::Score, _) => return None,
    })
}

/// Of the cells that the rules allow a hunter, the program's own, unless that is what the fault is about.
pub fn lawful_cell(cells: Vec<Cell>, own: Option<Cell>, topic: Option<&Topic>) -> Option<Cell> {
    let is_at_fault = topic == Some(&Topic::Hunter);
    cells.into_iter().min_by_key(|&cell| (Some(cell) == own) == is_at_fault)
}

pub fn lines_where(text: &str, is_wanted: impl Fn(&str) -> bool) -> Vec<usize> {
    text.lines().enumerate().filter(|(_, line)| is_wanted(line)).map(|(index, _)| index).collect()
}

/// The lines of the text that hold one of the lines of `wanted`.
pub fn lines_with(text: &str, wanted: &str) -> Vec<usize> {
    let wanted = || wanted.lines().map(str::trim).filter(|part| !part.is_empty());
    lines_where(text, |line| wanted().any(|part| line.contains(part)))
}

pub fn last_line(text: &str) -> Vec<usize> {
    Vec::from_iter(text.lines().count().checked_sub(1))
}

/// A witness says that the grader chose the seed only where the program's own seeding gives another game.
pub fn drop_needless_forcing(program: &dyn Program, findings: &mut [Finding]) -> Result<()> {
    let mut tried: Vec<(Witness, bool)> = Vec::new();
    let losses = findings.iter_mut().flat_map(|finding| &mut finding.losses);
    for witness in losses.filter_map(|loss| loss.witness.as_mut()).filter(|witness| witness.start.force_seed)
    {
        witness.start.force_seed = false;
        let is_needless = match tried.iter().find(|(other, _)| other == witness) {
            Some((_, is_needless)) => *is_needless,
            None => !program.may_use_chance() || replays(witness, program)?,
        };
        tried.push((witness.clone(), is_needless));
        witness.start.force_seed = !is_needless;
    }
    Ok(())
}

/// Whether the same start and keys give the same text again.
pub fn replays(witness: &Witness, program: &dyn Program) -> Result<bool> {
    Ok(witness.fits(&witness.replay(program)?))
}

/// What is wrong with the witness of a loss that costs points, if anything is.
pub fn check(program: &dyn Program, loss: &Loss) -> Result<Option<&'static str>> {
    let Some(witness) = &loss.witness else { return Ok(None) };
    let (Some(step), Some(marks)) = (witness.steps.last(), &witness.marks) else {
        return Ok(Some("its witness marks no line"));
    };
    let marked = |text: &'_ str, lines: &[usize]| -> Option<Vec<String>> {
        lines.iter().map(|&line| text.lines().nth(line).map(str::to_owned)).collect()
    };
    Ok(match (marked(&step.expected, &marks.expected), marked(&step.actual, &marks.actual)) {
        (None, _) | (_, None) => Some("its witness marks a line that is not there"),
        (Some(due), Some(printed)) if due == printed && witness.other_seed.is_none() => {
            Some("the lines that its witness marks show no difference")
        }
        _ if !replays(witness, program)? => Some("its witness does not replay"),
        _ => None,
    })
}
