//! The one result model. Every report is a view of it, and `results.json` is its JSON.

use crate::model::finding::{Legend, Loss};
use crate::spec::{Criterion, Spec};
use serde::{Deserialize, Serialize};

pub const FORMAT: u32 = 1;
/// The message of a manual criterion that has no ruling yet.
pub const UNMARKED: &str = "A person scores this.";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Results {
    pub format: u32,
    pub spec: String,
    pub title: String,
    pub seed: u64,
    /// Whether submissions ran in isolation.
    pub sandbox: bool,
    #[serde(skip_serializing_if = "Legend::is_empty")]
    pub legend: Legend,
    /// For the page, which marks by it.
    #[serde(skip)]
    pub rubric: Vec<Criterion>,
    /// What the instructor should know about the class as a whole.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unrecognised: Vec<Unrecognised>,
    /// The scores that differ from the run before.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub moved: Vec<Moved>,
    /// The students that an interrupted run did not reach.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unfinished: Vec<String>,
    pub submissions: Vec<SubmissionResult>,
}

/// An entry of the download that is no student's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unrecognised {
    pub entry: String,
    pub why: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Moved {
    pub id: String,
    #[serde(serialize_with = "plain_number")]
    pub from: f64,
    #[serde(serialize_with = "plain_number")]
    pub to: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Late {
    /// Unknown where the download only flags the submission.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub days: Option<u32>,
    /// The points taken off the score.
    #[serde(serialize_with = "plain_number")]
    pub penalty: f64,
}

/// A person set this score.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Overridden {
    #[serde(serialize_with = "plain_number")]
    pub was: f64,
    pub comment: String,
    /// One entry of the overrides sets it for several students.
    #[serde(skip)]
    pub is_shared: bool,
    /// A criterion as the grader left it.
    #[serde(skip)]
    pub judged: Option<Box<CriterionResult>>,
}

/// One of a group.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub id: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SubmissionResult {
    pub id: String,
    /// As the gradebook gives it, or else the download.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Who gets the grade, where this is a group's work.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<Member>,
    pub status: Status,
    /// To two places, extra credit included.
    #[serde(serialize_with = "plain_number")]
    pub score: f64,
    #[serde(serialize_with = "plain_number")]
    pub max: f64,
    /// Some criterion waits for a person.
    pub provisional: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compiler: Option<String>,
    /// Why the status is `grader-error`, `no-source` or `build-failed`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub late: Option<Late>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overridden: Option<Overridden>,
    /// Repairs, lateness and overrides, a sentence each.
    pub notes: Vec<String>,
    pub criteria: Vec<CriterionResult>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    GraderError,
    NoSource,
    BuildFailed,
    NeedsReview,
    #[default]
    Graded,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CriterionResult {
    pub id: String,
    pub verdict: Verdict,
    #[serde(serialize_with = "plain_number")]
    pub score: f64,
    #[serde(serialize_with = "plain_number")]
    pub max: f64,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub extra: bool,
    /// The losses' sentences, or what was earned.
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overridden: Option<Overridden>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub losses: Vec<Loss>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Pass,
    Partial,
    Fail,
    Blocked,
    #[default]
    Review,
}

impl Results {
    /// With no submissions yet.
    pub fn new(spec: &Spec, sandbox: bool) -> Self {
        let (title, seed, legend) = (spec.title.clone(), spec.seed, spec.game.legend());
        let (name, rubric) = (spec.name.clone(), spec.rubric.clone());
        Self { format: FORMAT, spec: name, title, seed, sandbox, legend, rubric, ..Self::default() }
    }

    pub fn of(&self, id: &str) -> Option<&SubmissionResult> {
        self.submissions.iter().find(|result| result.id == id)
    }
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::GraderError => "grader-error",
            Self::NoSource => "no-source",
            Self::BuildFailed => "build-failed",
            Self::NeedsReview => "needs-review",
            Self::Graded => "graded",
        }
    }
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Partial => "partial",
            Self::Fail => "fail",
            Self::Blocked => "blocked",
            Self::Review => "review",
        }
    }
}

impl CriterionResult {
    /// Before any ruling.
    pub fn as_judged(&self) -> &Self {
        self.overridden.as_ref().and_then(|overridden| overridden.judged.as_deref()).unwrap_or(self)
    }
}

impl SubmissionResult {
    pub fn label(&self) -> String {
        label(&self.id, self.name.as_deref())
    }

    /// Nothing was lost or left open, extra credit aside.
    pub fn is_flawless(&self) -> bool {
        self.status == Status::Graded
            && self.criteria.iter().all(|criterion| criterion.extra || criterion.verdict == Verdict::Pass)
    }

    /// The score may go into a gradebook.
    pub fn is_final(&self) -> bool {
        self.overridden.is_some()
            || !(self.provisional || matches!(self.status, Status::GraderError | Status::NoSource))
    }

    /// A fault of the grader leaves no score, unless a person has given one.
    pub fn has_score(&self) -> bool {
        self.status != Status::GraderError || self.overridden.is_some()
    }

    /// A grader error is `review` throughout, but has no grade to call provisional.
    pub fn is_provisional(&self) -> bool {
        self.provisional && self.has_score()
    }

    /// Scoring a manual criterion overrides nothing.
    pub fn has_override(&self) -> bool {
        let overrides =
            |one: &CriterionResult| one.overridden.is_some() && one.as_judged().message != UNMARKED;
        self.overridden.is_some() || self.criteria.iter().any(overrides)
    }

    /// What the student may see. Every student-facing format goes through this.
    pub fn student_view(&self) -> Self {
        let mut view = self.clone();
        for criterion in &mut view.criteria {
            if criterion.verdict == Verdict::Pass {
                criterion.losses.clear();
            }
            if criterion.losses.iter().any(|loss| loss.hidden) {
                criterion.losses.retain(|loss| !loss.hidden);
                criterion.losses.push(Loss { hidden: true, ..Loss::new("A hidden scenario did not pass.") });
                criterion.message = sentences(&criterion.losses);
            }
        }
        view
    }
}

/// A student's id, with the name where it says more.
pub fn label(id: &str, name: Option<&str>) -> String {
    match name {
        Some(name) if !name.is_empty() && name != id => format!("{id} ({name})"),
        _ => id.to_owned(),
    }
}

pub fn sentences(losses: &[Loss]) -> String {
    losses.iter().map(|loss| loss.message.as_str()).collect::<Vec<_>>().join(" ")
}

pub fn two_places(points: f64) -> f64 {
    // Adding zero turns the -0 of an empty sum into 0.
    (points * 100.0).round() / 100.0 + 0.0
}

/// Writes 96 as `96`, not `96.0`.
fn plain_number<S: serde::Serializer>(number: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    if number.fract() == 0.0 {
        serializer.serialize_i64(*number as i64)
    } else {
        serializer.serialize_f64(*number)
    }
}
