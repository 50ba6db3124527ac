//! What a check can find wrong, and which class is to blame for it.

use crate::common::error::Error;
use crate::model::program::Place;

/// What went wrong, in so far as one class can pass it on to those built on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symptom {
    BadPick,
    /// A pick crashed or gave `null`, on which those that call it may crash anywhere.
    NoPick,
    BadMatch,
    BadStart,
    /// A call never returned, as a search for a new wall does not when picks or matches are wrong.
    Endless,
    Crash,
    Own,
    /// The grader cannot tell whether anything is wrong.
    Unclear,
}

impl Symptom {
    /// For a fault that neither explains another nor is explained by one.
    pub fn not_passed_on(self) -> Self {
        if self == Self::Unclear { self } else { Self::Own }
    }
}

#[derive(Clone)]
pub struct Defect {
    pub symptom: Symptom,
    /// Completes "Room fails its test: …", with no full stop.
    pub what: String,
    pub place: Option<Place>,
}

impl Defect {
    /// Whether a fault of a class that this one is built on accounts for it.
    pub fn follows_from(&self, earlier: &Self) -> bool {
        match self.symptom {
            Symptom::BadPick | Symptom::Crash if earlier.symptom == Symptom::NoPick => true,
            Symptom::BadPick | Symptom::BadMatch | Symptom::BadStart => earlier.symptom == self.symptom,
            Symptom::Endless => {
                matches!(earlier.symptom, Symptom::BadPick | Symptom::BadMatch | Symptom::Endless)
            }
            Symptom::Crash => self.place.is_some() && self.place == earlier.place,
            Symptom::NoPick | Symptom::Own | Symptom::Unclear => false,
        }
    }
}

pub enum Stop {
    Defect(Defect),
    Grader(Error),
}

impl Stop {
    /// The same, for a call that was to pick a room.
    pub fn in_a_pick(self) -> Self {
        match self {
            Self::Defect(fault) if fault.symptom == Symptom::Crash => {
                Self::Defect(Defect { symptom: Symptom::NoPick, ..fault })
            }
            other => other,
        }
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Grader(error)
    }
}

pub type Checked<T = ()> = Result<T, Stop>;

pub fn fault<T>(symptom: Symptom, what: impl Into<String>) -> Checked<T> {
    Err(Stop::Defect(Defect { symptom, what: what.into(), place: None }))
}
