//! What a judge found. Findings carry no points, so a new rubric needs no new run.

use crate::common::error::Result;
use crate::common::text;
use crate::model::program::{End, FailureKind, Place, Play, Program, Run, Start, Turn};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// For games that differ only when the grader forces their seed. `hints` then looks for the line to blame.
pub const UNSEEDED_HINT: &str =
    "The random numbers are the same in every run: seed them once, from the clock.";

/// All that one judge has to say of a program.
#[derive(Default)]
pub struct Judgement {
    pub findings: Vec<Finding>,
    pub notes: Vec<String>,
    /// Lines of TOML, such as `size = 4`, that under `[rules]` would fit this program better.
    pub fitting_rules: Vec<String>,
    pub notices: Vec<Notice>,
}

/// A sentence for the instructor, who hears it only where many students have the very same one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Notice {
    /// An answer that is not the solution's, shown if most of the class gives it.
    OtherAnswer(String),
    /// Advice on points that were lost to wording alone, shown if a tenth of the class lost them.
    Wording(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub criterion: String,
    pub outcome: Outcome,
    /// Why less than all was earned, one entry per mistake.
    pub losses: Vec<Loss>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    /// The share earned, from 0 to 1.
    Earned(f64),
    /// The program's own fault put the criterion out of reach.
    Blocked,
    /// The grader could not tell, so a person must.
    Review,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Loss {
    /// One plain sentence.
    pub message: String,
    /// The usual cause, given only on evidence.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<Place>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub witness: Option<Witness>,
    /// Only a hidden scenario shows it, so students are told none of the above.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
    /// The same for the losses of scenarios that show one mistake, so that a report can tell it once.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
}

/// A run that shows a loss on its last step.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Witness {
    #[serde(flatten)]
    pub start: Start,
    /// The lines typed.
    pub keys: Vec<String>,
    /// The opening, then one step per key.
    pub steps: Vec<Step>,
    /// The input was ended after the keys.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ends_input: bool,
    /// The lines of the last step that show the fault. Without them, a report marks whatever differs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub marks: Option<Marks>,
    /// Where the fault is that runs do not differ, the "expected" text is the program's own under this seed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub other_seed: Option<u64>,
    /// By step, the expected board and the actual one, where a judge has read them for a report to draw.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub boards: Vec<[Option<Grid>; 2]>,
    /// For a game that prints no picture of its maze.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rooms: Option<Box<Rooms>>,
    /// How the program failed on its last step, if it did.
    #[serde(skip)]
    pub failure: Option<FailureKind>,
}

/// Lines of a step's two texts, counted from 0.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Marks {
    pub expected: Vec<usize>,
    pub actual: Vec<usize>,
}

/// A board as a judge read it. It stands for the lines `from..to` of a step's text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grid {
    pub from: usize,
    pub to: usize,
    /// One character for each cell, in the reference's glyphs.
    pub rows: Vec<String>,
}

/// A maze of rooms as the judge read it, for a report to draw.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rooms {
    pub expected: FloorPlan,
    pub actual: FloorPlan,
}

/// A row and a column, from 0.
pub type Room = [i32; 2];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FloorPlan {
    /// Rooms along each side.
    pub size: i32,
    pub walls: Vec<[Room; 2]>,
    /// Its room on each step, where that is known.
    pub mouse: Vec<Option<Room>>,
    pub cat: Vec<Option<Room>>,
}

/// What each character stands for in a game's picture of its maze.
pub type Legend = BTreeMap<char, Role>;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Wall,
    Floor,
    Player,
    Goal,
    Food,
    Hunter,
}

/// One turn as the reference prints it and as the program did, both safe to show.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub expected: String,
    pub actual: String,
}

impl Finding {
    pub fn witnesses(&self) -> impl Iterator<Item = &Witness> {
        self.losses.iter().filter_map(|loss| loss.witness.as_ref())
    }

    pub fn shows_a_hang(&self) -> bool {
        self.witnesses().any(|witness| witness.failure.is_some_and(FailureKind::is_hang))
    }

    pub fn pass(criterion: &str) -> Self {
        Self::share(criterion, 1.0, Vec::new())
    }

    pub fn fail(criterion: &str, loss: Loss) -> Self {
        Self::share(criterion, 0.0, vec![loss])
    }

    pub fn share(criterion: &str, earned: f64, losses: Vec<Loss>) -> Self {
        Self { criterion: criterion.to_owned(), outcome: Outcome::Earned(earned), losses }
    }

    /// A criterion of `parts` equal parts, of which each loss costs one.
    pub fn of_parts(criterion: &str, parts: usize, losses: Vec<Loss>) -> Self {
        Self::share(criterion, parts.saturating_sub(losses.len()) as f64 / parts as f64, losses)
    }

    pub fn pass_unless(criterion: &str, loss: Option<Loss>) -> Self {
        Self::of_parts(criterion, 1, Vec::from_iter(loss))
    }

    /// Criteria that one fault blocks carry equal losses, which lets a report tell it once.
    pub fn blocked(criterion: &str, fault: Loss) -> Self {
        Self { criterion: criterion.to_owned(), outcome: Outcome::Blocked, losses: vec![fault] }
    }

    pub fn review(criterion: &str, doubt: Loss) -> Self {
        Self { criterion: criterion.to_owned(), outcome: Outcome::Review, losses: vec![doubt] }
    }

    /// Whichever check it reached, a failure that the grader's surroundings caused is for a person to judge.
    pub fn with_surroundings_excused(self) -> Self {
        let mut witnesses = self.losses.iter().filter_map(|loss| loss.witness.as_ref());
        if witnesses.any(|witness| witness.failure == Some(FailureKind::Surroundings)) {
            Self { outcome: Outcome::Review, ..self }
        } else {
            self
        }
    }
}

impl Loss {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: text::safe_line(&message.into()), ..Self::default() }
    }

    pub fn shown_by(self, witness: Witness) -> Self {
        Self { witness: Some(witness), ..self }
    }

    pub fn of_kind(self, kind: impl AsRef<str>) -> Self {
        Self { kind: Some(text::safe_line(&text::clip(kind.as_ref(), 200))), ..self }
    }

    pub fn at(self, place: Option<Place>) -> Self {
        Self { place, ..self }
    }

    pub fn hinted(self, hint: Option<impl Into<String>>) -> Self {
        Self { hint: hint.map(|hint| text::safe_line(&hint.into())), ..self }
    }
}

impl Witness {
    /// The run up to and including turn `last`, beside the reference's text for each turn.
    pub fn of(run: &Run, last: usize, expected: impl Fn(usize) -> String) -> Self {
        let step = |(index, turn)| Step { expected: text::excerpt(&expected(index)), actual: shown(turn) };
        Self {
            start: run.start.clone(),
            keys: run.lines[..last].to_vec(),
            steps: run.turns[..=last].iter().enumerate().map(step).collect(),
            failure: run.turns[last].failure().map(|failure| failure.kind),
            ..Self::default()
        }
    }

    /// Whether the run prints what this shows. The last step may be an excerpt, with notes in brackets and a
    /// file below it, and how much a program prints while it hangs depends on when it is stopped.
    pub fn fits(&self, run: &Run) -> bool {
        let Some((last, earlier)) = self.steps.split_last() else { return false };
        if run.turns.len() != self.steps.len()
            || !run.turns.iter().zip(earlier).all(|(turn, step)| shown(turn) == step.actual)
        {
            return false;
        }
        let squeezed = |text: &str| text.replace(text::STRAY_BYTE, "").split_whitespace().collect::<String>();
        let printed = squeezed(&text::safe(&text::plain(&run.last().text)));
        let lines = last.actual.lines().take_while(|line| !line.starts_with("[the file "));
        let mut rest = printed.as_str();
        let is_next = |line: &str| {
            let found = rest.split_once(&squeezed(line.trim_end_matches('…')));
            found.map(|(_, after)| rest = after).is_some()
        };
        let has_failed = last.actual.lines().last().is_some_and(|line| shown(run.last()).ends_with(line));
        match run.last().failure() {
            Some(failure) if failure.kind.is_hang() => {
                has_failed || self.failure.is_some_and(FailureKind::is_hang)
            }
            Some(_) if !has_failed => false,
            None if self.failure.is_some() => false,
            _ => lines.filter(|line| !(line.starts_with('[') && line.ends_with(']'))).all(is_next),
        }
    }

    pub fn has_marks(&self) -> bool {
        self.marks.as_ref().is_some_and(|marks| *marks != Marks::default())
    }

    /// Runs the program again from the same start, with the same keys.
    pub fn replay(&self, program: &dyn Program) -> Result<Run> {
        let mut play = Play::after(program, self.start.clone(), &self.keys)?;
        if self.ends_input {
            play.close_input()?;
        }
        play.finish()
    }
}

/// A turn as a witness shows it, with a last line that says how the program failed, if it did.
pub fn shown(turn: &Turn) -> String {
    let printed = text::excerpt(&text::blanks_as_spaces(&turn.text));
    match &turn.end {
        Some(End::Failed(failure)) => format!("{printed}\n[the program {}]", text::safe_line(&failure.what))
            .trim_start_matches('\n')
            .to_owned(),
        _ => printed,
    }
}
