//! What the judges' tests share.

mod breaking;
mod habit;
mod retold;

pub use breaking::{Breaking, Trouble};
pub use habit::{Habit, Habitual, Question};
pub use retold::Retold;

use crate::engine::witness;
use crate::model::finding::{Finding, Outcome};
use crate::model::program::Program;

/// Every loss of points has a witness that replays and whose marks show a difference.
#[track_caller]
pub fn assert_witnessed(program: &dyn Program, findings: &[Finding]) {
    for loss in findings
        .iter()
        .filter(|finding| finding.outcome != Outcome::Review)
        .flat_map(|finding| &finding.losses)
    {
        let flaw = witness::check(program, loss).unwrap();
        assert_eq!(
            flaw,
            None,
            "{} {:?}",
            loss.message,
            loss.witness.as_ref().map(|shown| (&shown.marks, shown.steps.last()))
        );
    }
}

/// How many times over the seeded tests run. `MAZEGRADE_ROUNDS` raises it for a longer search.
pub fn rounds() -> u64 {
    std::env::var("MAZEGRADE_ROUNDS")
        .map_or(1, |rounds| rounds.parse().expect("MAZEGRADE_ROUNDS is a number"))
}
