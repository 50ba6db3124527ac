//! What every judge stands on. It knows no one game, and no processes, files or points.
//!
//! The `dialogue` gets a program to its next move, within a `budget`. The `readers` turn its text into
//! observations. A game rules on those, `verdict` makes findings of the rulings, and `witness` shows them.

pub mod budget;
pub mod coverage;
pub mod dialogue;
pub mod keys;
pub mod lexicon;
pub mod notices;
pub mod prompt;
pub mod readers;
pub mod roamer;
#[cfg(test)]
mod tests;
pub mod tour;
pub mod verdict;
pub mod witness;

use crate::common::error::Result;
use crate::model::finding::{Judgement, Outcome};
use crate::model::program::Program;
use dialogue::Dialogue;

/// Each costs a whole judgement.
const MOST_OTHER_ANSWERS: usize = 4;

/// Judges a program within a budget. Where it offers a choice, such as whether to show the walls or which
/// keys to use, the grader's answer must cost nothing. So after a loss the others are tried, and the best counts.
pub fn judge(
    program: &dyn Program,
    seed: u64,
    play: impl Fn(&Dialogue) -> Result<Judgement>,
) -> Result<Judgement> {
    budget::within(program, |budget| {
        let first = Dialogue::new(budget, seed);
        let mut best = play(&first)?;
        let mut chosen = Vec::new();
        let mut tries = 0;
        for choice in first.other_choices() {
            if tries == MOST_OTHER_ANSWERS || earned(&best) == best.findings.len() as f64 {
                break;
            }
            if !choice.keeps_running(budget)? {
                continue;
            }
            tries += 1;
            tracing::info!("Judging again, with the answer `{}` to \"{}\"", choice.answer, choice.question);
            chosen.push(choice);
            let other = play(&Dialogue::new(budget, seed).choosing(&chosen))?;
            if earned(&other) > earned(&best) {
                best = other;
            } else {
                chosen.pop();
            }
        }
        witness::drop_needless_forcing(budget, &mut best.findings)?;
        Ok(best)
    })
}

/// A short look at a program, such as whether it is this game at all.
pub fn glance<T>(program: &dyn Program, seed: u64, look: impl Fn(&Dialogue) -> Result<T>) -> Result<T> {
    look(&Dialogue::new(&budget::Budget::new(program), seed))
}

/// The sum of the shares earned.
fn earned(judgement: &Judgement) -> f64 {
    let share = |outcome| if let Outcome::Earned(share) = outcome { share } else { 0.0 };
    judgement.findings.iter().map(|finding| share(finding.outcome)).sum()
}
