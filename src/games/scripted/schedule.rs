//! Which scripts a program is given, and what a judge makes of them.

use super::case::Script;
use super::fault::{RunVerdict, never_started};
use crate::common::error::Result;
use crate::engine::budget::Budget;
use crate::model::finding::Loss;
use crate::model::transcript::Transcript;

/// What one way of comparing concludes.
pub struct Judged<'a> {
    /// For the scripts that were played, in order.
    pub verdicts: Vec<(Script<'a>, RunVerdict)>,
    pub wording: Slips,
    pub drawing: Slips,
    /// A scenario is lost though its answer seems right.
    pub loses_to_wording: bool,
}

/// What is charged once, whatever the number of scenarios that show it.
#[derive(Default)]
pub struct Slips {
    pub slips: Vec<Loss>,
    /// The program printed something to judge it by.
    pub is_seen: bool,
}

/// Plays the scripts in order, leaving out those that can change nothing or that the budget has no room for.
/// `outcome` gives a run's transcript, and whether its scenario is known to be lost.
pub fn play_all<'a, T: Clone>(
    budget: &Budget,
    scripts: &[Script<'a>],
    play: impl Fn(Script<'a>) -> Result<T>,
    outcome: impl Fn(&T) -> (&Transcript, bool),
) -> Result<Vec<(Script<'a>, T)>> {
    let mut played: Vec<(Script, T)> = Vec::new();
    let mut lost = None;
    for &script in scripts {
        if lost == Some(&script.scenario.id) {
            continue;
        }
        // A program that hangs before it reads anything is not waited for again.
        let is_doomed = |(other, run): &&(Script, T)| {
            never_started(outcome(run).0) && other.expected.run.start == script.expected.run.start
        };
        let run = match played.iter().find(is_doomed) {
            Some((_, doomed)) => doomed.clone(),
            None if budget.is_spent() => continue,
            None => play(script)?,
        };
        lost = outcome(&run).1.then_some(&script.scenario.id);
        played.push((script, run));
    }
    Ok(played)
}
