//! Any console program: each scenario is held against a transcript of the instructor's solution.

mod compare;
mod explain;
mod fixed_text;
mod record;
mod recorded;
#[cfg(test)]
mod tests;
mod trial;
mod wording;

pub use compare::{Comparison, Settings};
pub use record::Recording;

use super::{Game, Judgement, Trial};
use crate::error::Result;
use crate::files::Files;
use crate::finding::{Finding, Loss};
use crate::games::Scenario;
use crate::program::{FailureKind, Program};
use crate::transcript::Transcript;
use explain::Telling;
use recorded::Recorded;
use trial::{Attempt, Fault, Standard};
use wording::Wording;

/// The criterion that, where a spec gives it points, is charged for slips in fixed text.
pub const WORDING: &str = "wording";
const MOST_SLIPS_TOLD: usize = 3;

#[derive(Clone)]
pub struct Case {
    pub scenario: Scenario,
    pub comparison: Comparison,
    /// `None` until it is recorded.
    pub expected: Option<Transcript>,
}

#[derive(Clone)]
pub struct Scripted {
    cases: Vec<Case>,
    /// Every scenario's id, even a dropped one's.
    ids: Vec<String>,
    wording: Wording,
    scores_wording: bool,
}

impl Scripted {
    pub fn new(mut cases: Vec<Case>, dropped: &[String], scores_wording: bool) -> Self {
        let ids = cases.iter().map(|case| case.scenario.id.clone()).collect();
        cases.retain(|case| !dropped.contains(&case.scenario.id));
        Self { wording: Wording::learn(&cases), cases, ids, scores_wording }
    }

    fn standards(&self) -> impl Iterator<Item = Standard<'_>> {
        self.cases.iter().filter_map(|case| {
            Some(Standard {
                scenario: &case.scenario,
                comparison: &case.comparison,
                expected: case.expected.as_ref()?,
                wording: &self.wording,
                forgives_wording: self.scores_wording,
            })
        })
    }

    fn attempts(&self, program: &dyn Program, own_files: &Files) -> Result<Vec<(Standard<'_>, Attempt)>> {
        let mut attempts: Vec<(Standard, Attempt)> = Vec::new();
        for standard in self.standards() {
            // A program that hangs before it reads anything is not waited for again.
            let is_doomed = |(other, attempt): &&(Standard, Attempt)| {
                other.expected.run.start == standard.expected.run.start && never_started(attempt)
            };
            let attempt = match attempts.iter().find(is_doomed) {
                Some((_, doomed)) => standard.judge(doomed.transcript.clone()),
                None => standard.play(program, own_files)?,
            };
            attempts.push((standard, attempt));
        }
        // Leaving out a prompt is a slip only in a program that says something.
        if attempts.iter().all(|(_, attempt)| attempt.actual.is_empty()) {
            for (standard, attempt) in attempts.iter_mut().filter(|(_, attempt)| attempt.fault.is_none()) {
                *attempt =
                    Standard { forgives_wording: false, ..*standard }.judge(attempt.transcript.clone());
            }
        }
        Ok(attempts)
    }

    fn judge_wording(&self, attempts: &[(Standard, Attempt)]) -> Finding {
        let mut visible_first: Vec<_> = attempts.iter().collect();
        visible_first.sort_by_key(|(standard, _)| standard.scenario.hidden);
        let (mut told, mut losses) = (Vec::new(), Vec::new());
        for (standard, attempt) in &visible_first {
            for &slip in &attempt.slips {
                let subject = slip.expected.map(|line| self.wording.subject(&attempt.expected[line]));
                if losses.len() < MOST_SLIPS_TOLD && !told.contains(&subject) {
                    told.push(subject);
                    losses.push(as_seen_in(
                        standard,
                        Telling { expected: standard.expected, attempt }.slip(slip),
                    ));
                }
            }
        }
        let in_a_file = visible_first
            .iter()
            .find_map(|(standard, attempt)| told_of(standard, attempt, attempt.file_slip.as_ref()));
        losses.extend(in_a_file);
        if !losses.is_empty() {
            return Finding::share(WORDING, 0.0, losses);
        }
        let is_evidence = |(_, attempt): &(Standard, Attempt)| match attempt.fault {
            None => !attempt.actual.is_empty() || attempt.expected.is_empty(),
            Some(_) => attempt.actual.iter().any(|line| self.wording.is_said(line)),
        };
        let first_fault = visible_first.iter().find_map(|(standard, attempt)| loss_of(standard, attempt));
        match first_fault {
            Some(fault) if !attempts.iter().any(is_evidence) => {
                let is_doubt = attempts.iter().any(|(_, attempt)| is_the_graders_fault(attempt));
                if is_doubt { Finding::review(WORDING, fault) } else { Finding::blocked(WORDING, fault) }
            }
            _ => Finding::pass(WORDING),
        }
    }
}

impl Game for Scripted {
    fn criteria(&self) -> Vec<String> {
        self.ids.iter().cloned().chain([WORDING.to_owned()]).collect()
    }

    fn reference(&self) -> Box<dyn Program + '_> {
        Box::new(Recorded(self.standards().map(|standard| standard.expected).collect()))
    }

    fn recognises(&self, program: &dyn Program, _seed: u64) -> Result<bool> {
        for standard in self.standards() {
            let attempt = Standard { forgives_wording: true, ..standard }.play(program, &Files::new())?;
            if attempt.fault.is_none() || never_started(&attempt) {
                return Ok(attempt.fault.is_none());
            }
        }
        Ok(false)
    }

    fn judge(&self, program: &dyn Program, trial: &Trial) -> Result<Judgement> {
        let attempts = self.attempts(program, trial.data)?;
        let judge = |(standard, attempt): &(Standard, Attempt)| {
            let id = &standard.scenario.id;
            let is_unpinned = standard.scenario.seed.is_some() && !program.takes_seed();
            match loss_of(standard, attempt) {
                None => Finding::pass(id),
                Some(loss) if is_the_graders_fault(attempt) => Finding::review(id, loss),
                Some(loss) if never_started(attempt) => Finding::blocked(id, loss),
                Some(loss) if is_unpinned && !matches!(attempt.fault, Some(Fault::Failed(_))) => {
                    Finding::review(
                        id,
                        loss.hinted(Some(
                            "This scenario needs a fixed seed, which this machine cannot give the program.",
                        )),
                    )
                }
                Some(loss) => Finding::fail(id, loss),
            }
        };
        let mut findings: Vec<Finding> = attempts.iter().map(judge).collect();
        if self.scores_wording {
            findings.push(self.judge_wording(&attempts));
        }
        Ok(Judgement { findings, ..Judgement::default() })
    }
}

fn loss_of(standard: &Standard, attempt: &Attempt) -> Option<Loss> {
    told_of(standard, attempt, attempt.fault.as_ref())
}

fn told_of(standard: &Standard, attempt: &Attempt, fault: Option<&Fault>) -> Option<Loss> {
    Some(as_seen_in(standard, Telling { expected: standard.expected, attempt }.fault(fault?)))
}

fn as_seen_in(standard: &Standard, loss: Loss) -> Loss {
    Loss { hidden: standard.scenario.hidden, ..loss }
}

/// It failed before it read anything, with no argument or file of the scenario's to blame.
fn never_started(attempt: &Attempt) -> bool {
    let run = &attempt.transcript.run;
    run.turns[0].failure().is_some() && run.start.arguments.is_empty() && run.start.files.is_empty()
}

fn is_the_graders_fault(attempt: &Attempt) -> bool {
    matches!(&attempt.fault, Some(Fault::Failed(failure)) if failure.kind == FailureKind::Surroundings)
}
