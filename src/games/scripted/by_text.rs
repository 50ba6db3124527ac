//! Judges runs by all that they print.

use super::case::Script;
use super::explain::TextReport;
use super::fault::{RunProblem, RunVerdict, never_started};
use super::schedule::{Judged, Slips, play_all};
use super::trial::{ComparedRun, Discrepancy, Standard};
use super::wording::KnownText;
use crate::common::error::Result;
use crate::common::files::Files;
use crate::engine::budget::Budget;
use crate::engine::readers::tokens::{Commas, tokens};
use crate::model::finding::Loss;
use crate::model::program::Program;

const MOST_SLIPS_TOLD: usize = 3;

#[derive(Clone, Default)]
pub struct ByText {
    wording: KnownText,
    /// Wording has points of its own, so a scenario looks past a slip.
    pub scores_wording: bool,
}

impl ByText {
    pub fn learn(scripts: &[Script], scores_wording: bool) -> Self {
        Self { wording: KnownText::learn(scripts), scores_wording }
    }

    /// Whether it plays the script, slips aside. `None` if another script may tell.
    pub fn recognises(&self, program: &dyn Program, script: Script) -> Result<Option<bool>> {
        let attempt = Standard::new(script, &self.wording, true).play(program, &Files::new())?;
        Ok((attempt.fault.is_none() || never_started(&attempt.transcript)).then(|| attempt.fault.is_none()))
    }

    pub fn judge<'a>(
        &self,
        budget: &Budget,
        scripts: &[Script<'a>],
        own_files: &Files,
    ) -> Result<Judged<'a>> {
        let standard = |script| Standard::new(script, &self.wording, self.scores_wording);
        let mut attempts = play_all(
            budget,
            scripts,
            |script| standard(script).play(budget, own_files),
            |attempt| (&attempt.transcript, attempt.fault.is_some()),
        )?;
        // Leaving out a prompt is a slip only in a program that says something.
        if attempts.iter().all(|(_, attempt)| attempt.actual.is_empty()) {
            for (script, attempt) in attempts.iter_mut().filter(|(_, attempt)| attempt.fault.is_none()) {
                *attempt = Standard::new(*script, &self.wording, false).judge(attempt.transcript.clone());
            }
        }
        let verdict = |(script, attempt): &(Script<'a>, ComparedRun)| -> (Script<'a>, RunVerdict) {
            (*script, TextReport { expected: script.expected, attempt }.verdict())
        };
        Ok(Judged {
            verdicts: attempts.iter().map(verdict).collect(),
            wording: self.style(&attempts),
            drawing: Slips::default(),
            loses_to_wording: attempts.iter().any(|(_, attempt)| has_the_right_numbers(attempt)),
        })
    }

    fn style(&self, attempts: &[(Script, ComparedRun)]) -> Slips {
        let mut visible_first: Vec<_> = attempts.iter().collect();
        visible_first.sort_by_key(|(script, _)| script.scenario.hidden);
        let seen_in = |script: &Script, loss| Loss { hidden: script.scenario.hidden, kind: None, ..loss };
        let (mut told, mut slips) = (Vec::new(), Vec::new());
        for (script, attempt) in &visible_first {
            for &slip in &attempt.slips {
                let subject = slip.expected.map(|line| self.wording.subject(&attempt.expected[line]));
                if slips.len() < MOST_SLIPS_TOLD && !told.contains(&subject) {
                    told.push(subject);
                    slips.push(seen_in(script, TextReport { expected: script.expected, attempt }.slip(slip)));
                }
            }
        }
        slips.extend(visible_first.iter().find_map(|(script, attempt)| {
            let telling = TextReport { expected: script.expected, attempt };
            Some(seen_in(script, telling.fault(attempt.file_slip.as_ref()?)))
        }));
        let is_evidence = |(_, attempt): &(Script, ComparedRun)| match attempt.fault {
            None => !attempt.actual.is_empty() || attempt.expected.is_empty(),
            Some(Discrepancy::Conduct(RunProblem::DidNothing)) => false,
            Some(_) => attempt.actual.iter().any(|line| self.wording.is_said(line)),
        };
        Slips { slips, is_seen: attempts.iter().any(is_evidence) }
    }
}

/// Its text differs, but it ends on the numbers that the solution ends on, or on the very same line.
fn has_the_right_numbers(attempt: &ComparedRun) -> bool {
    let (Some(Discrepancy::Output(_)), Some(last)) = (&attempt.fault, attempt.expected.last()) else {
        return false;
    };
    let figures = |lines: &[super::compare::OutputLine]| {
        let answers = lines.iter().filter(|line| line.turn > 0 || last.turn == 0);
        let all = answers.flat_map(|line| tokens(&line.counted, Commas::Thousands));
        all.filter_map(|token| token.figure).collect::<Vec<_>>()
    };
    let (due, printed) = (figures(&attempt.expected), figures(&attempt.actual));
    if due.is_empty() {
        return attempt
            .actual
            .last()
            .is_some_and(|line| line.key().to_lowercase() == last.key().to_lowercase());
    }
    due.len() == printed.len() && due.iter().zip(&printed).all(|(one, other)| one.agrees_with(other))
}
