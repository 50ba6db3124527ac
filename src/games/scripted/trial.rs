//! Plays one scenario on a student's program, and finds the first thing that is wrong.

use super::case::Script;
use super::compare::{Comparison, Difference, OutputLine, Position};
use super::fault::{RunProblem, is_text, left_behind};
use super::fixed_text::asks;
use super::witness::Runs;
use super::wording::{KnownText, Outputs, Slip};
use crate::common::error::Result;
use crate::common::files::Files;
use crate::common::text;
use crate::engine::dialogue::pauses;
use crate::games::Scenario;
use crate::model::program::{End, Program};
use crate::model::transcript::{Recorder, Transcript};

/// One scenario, and how a run of it is judged.
#[derive(Clone, Copy)]
pub struct Standard<'a> {
    pub scenario: &'a Scenario,
    pub comparison: &'a Comparison,
    pub expected: &'a Transcript,
    pub wording: &'a KnownText,
    pub forgives_wording: bool,
}

/// A run, held against the reference's.
#[derive(Clone)]
pub struct ComparedRun {
    pub transcript: Transcript,
    pub expected: Vec<OutputLine>,
    pub actual: Vec<OutputLine>,
    pub slips: Vec<Slip>,
    /// The first misspelt line of an output file.
    pub file_slip: Option<Discrepancy>,
    /// The last slip is that the reference's last line never came.
    lacks_last_line: bool,
    pub fault: Option<Discrepancy>,
}

#[derive(Clone)]
pub enum Discrepancy {
    Output(Difference),
    /// It printed the answers before it had read anything.
    Recited,
    /// The first lines that differ in an output file.
    File {
        name: String,
        expected: Option<OutputLine>,
        actual: Option<OutputLine>,
    },
    Conduct(RunProblem),
}

impl ComparedRun {
    /// A line that never came because the program stopped or went wrong is no slip of its own.
    fn drop_slips_past_fault(&mut self) {
        let last_turn = self.transcript.turns().count() - 1;
        let reached = match &self.fault {
            Some(Discrepancy::Output(difference)) => {
                self.expected.get(difference.at.expected).map_or(last_turn, |line| line.turn)
            }
            Some(_) => last_turn,
            None => return,
        };
        self.slips.retain(|slip| {
            slip.actual.is_some() || slip.expected.is_some_and(|line| self.expected[line].turn < reached)
        });
    }
}

impl<'a> Standard<'a> {
    pub fn new(script: Script<'a>, wording: &'a KnownText, forgives_wording: bool) -> Self {
        let Script { scenario, comparison, expected } = script;
        Self { scenario, comparison, expected, wording, forgives_wording }
    }

    fn script(&self) -> Script<'a> {
        Script { scenario: self.scenario, comparison: self.comparison, expected: self.expected }
    }

    pub fn beside<'b>(&'b self, actual: &'b Transcript) -> Runs<'b> {
        Runs::new(self.expected, actual)
    }

    /// `own_files` are the submission's data files.
    pub fn play(&self, program: &dyn Program, own_files: &Files) -> Result<ComparedRun> {
        let mut recorder = Recorder::start(program, self.script().start(own_files))?;
        recorder.send_all(&self.expected.run.lines)?;
        if self.expected.at_end_of_input.is_some() {
            recorder.close_input()?;
        }
        let so_far = self.read(recorder.transcript());
        let attempt = match so_far.fault {
            _ if !recorder.is_waiting() => self.read(recorder.finish()?),
            _ if self.may_hold_output_back(&so_far) => self.after_end_of_input(recorder, so_far)?,
            Some(Discrepancy::Conduct(RunProblem::DidNotEnd)) => self.after_pause(recorder, so_far)?,
            _ => ComparedRun { transcript: recorder.finish()?, ..so_far },
        };
        Ok(self.with_files_checked(attempt))
    }

    /// Judges a run that is over.
    pub fn judge(&self, transcript: Transcript) -> ComparedRun {
        self.with_files_checked(self.read(transcript))
    }

    /// It may have a prompt that it has not flushed, or read all its input before it answers.
    fn may_hold_output_back(&self, attempt: &ComparedRun) -> bool {
        let is_behind = match &attempt.fault {
            Some(Discrepancy::Output(difference)) => difference.at.actual == attempt.actual.len(),
            _ => attempt.lacks_last_line,
        };
        let is_wrong = is_behind || matches!(attempt.fault, Some(Discrepancy::Output(_)));
        let has_only_asked = attempt.actual.iter().all(|line| line.turn == 0 || self.wording.is_fixed(line));
        let may_read_on = has_only_asked && self.scenario.end_of_input != Some(false) && !is_paused(attempt);
        (is_wrong && may_read_on) || (is_behind && self.expected.last().end.is_none())
    }

    fn after_end_of_input(&self, mut recorder: Recorder, before: ComparedRun) -> Result<ComparedRun> {
        recorder.send_all(self.script().unread())?;
        recorder.close_input()?;
        let mut after = self.read(recorder.finish()?);
        let is_open_ended = self.expected.last().end.is_none();
        let last_turn = after.transcript.run.turns.len();
        if after.actual.len() <= before.actual.len() && after.transcript.run.files_written.is_empty() {
            return Ok(before);
        }
        // Where the reference goes on waiting, what the end of input leads to is not the scenario's business.
        match &after.fault {
            Some(Discrepancy::Output(Difference { at, .. }))
                if is_open_ended
                    && at.expected == after.expected.len()
                    && after.actual[at.actual].turn == last_turn =>
            {
                after.fault = None;
            }
            Some(Discrepancy::Conduct(RunProblem::Failed(_)))
                if is_open_ended && self.has_printed_all(&after) =>
            {
                after.fault = None
            }
            None | Some(Discrepancy::Output(_) | Discrepancy::Conduct(RunProblem::ExitStatus { .. })) => {}
            Some(_) => return Ok(before),
        }
        Ok(after)
    }

    fn has_printed_all(&self, attempt: &ComparedRun) -> bool {
        let (difference, _) = self.difference(&attempt.expected, &attempt.actual);
        difference.is_none_or(|difference| difference.at.expected == attempt.expected.len())
    }

    /// A program that has printed everything may wait for a key before it closes.
    fn after_pause(&self, mut recorder: Recorder, mut attempt: ComparedRun) -> Result<ComparedRun> {
        let is_announced = is_paused(&attempt);
        recorder.send_all(if is_announced { &pauses::KEYS } else { &pauses::KEYS[..2] })?;
        let whole = recorder.finish()?;
        let is_silent = whole.run.turns[attempt.transcript.run.turns.len()..]
            .iter()
            .all(|turn| text::plain(&turn.text).trim().is_empty());
        match whole.last().end.clone() {
            Some(End::Exited(_)) if is_announced || is_silent => {
                attempt.transcript.end_as(whole);
                let fault = RunProblem::of_ending(self.beside(&attempt.transcript), self.comparison);
                attempt.fault = fault.map(Discrepancy::Conduct);
            }
            Some(End::Failed(failure)) if is_announced => {
                (attempt.transcript, attempt.fault) =
                    (whole, Some(Discrepancy::Conduct(RunProblem::Failed(failure))));
            }
            _ => {}
        }
        Ok(attempt)
    }

    fn read(&self, transcript: Transcript) -> ComparedRun {
        let expected = self.wording.lines_of(self.comparison, self.expected);
        let actual =
            self.comparison.reordered(&expected, self.wording.lines_of(self.comparison, &transcript));
        let (mut difference, mut slips) = self.difference(&expected, &actual);
        let last_line = expected.len().checked_sub(1);
        let is_last_line_missing = |slip: &Slip| slip.actual.is_none() && slip.expected == last_line;
        // Where both programs are left waiting, the last prompt may be one that is not flushed.
        let are_both_waiting = transcript.last().end.is_none() && self.expected.last().end.is_none();
        if are_both_waiting
            && expected
                .last()
                .is_some_and(|line| (line.is_open && asks(&line.text)) || self.wording.is_fixed(line))
        {
            difference.take_if(|Difference { since, .. }| {
                Some(since.expected) == last_line && since.actual == actual.len()
            });
            slips.pop_if(|slip| is_last_line_missing(slip));
        }
        let lacks_last_line = slips.last().is_some_and(is_last_line_missing);
        let mut attempt = ComparedRun {
            transcript,
            expected,
            actual,
            slips,
            file_slip: None,
            lacks_last_line,
            fault: None,
        };
        attempt.fault = self.fault(&attempt, difference);
        attempt.drop_slips_past_fault();
        attempt
    }

    fn difference(&self, expected: &[OutputLine], actual: &[OutputLine]) -> (Option<Difference>, Vec<Slip>) {
        if self.forgives_wording {
            self.wording.look_past(Outputs {
                scenario: self.scenario,
                comparison: self.comparison,
                reference: self.expected,
                expected,
                actual,
            })
        } else {
            (self.comparison.difference(expected, actual, Position::default()), Vec::new())
        }
    }

    fn fault(&self, attempt: &ComparedRun, difference: Option<Difference>) -> Option<Discrepancy> {
        let ComparedRun { transcript, expected, actual, .. } = attempt;
        let last_turn = transcript.turns().count() - 1;
        let is_earlier = |difference: &Difference| {
            actual.get(difference.at.actual).is_some_and(|line| line.turn < last_turn)
        };
        if let Some(failure) = RunProblem::of_failure(transcript)
            && !difference.as_ref().is_some_and(is_earlier)
        {
            return Some(Discrepancy::Conduct(failure));
        }
        if let Some(difference) = difference {
            return Some(
                RunProblem::of_silence(transcript)
                    .map_or(Discrepancy::Output(difference), Discrepancy::Conduct),
            );
        }
        let has_answers = expected.iter().any(|line| line.turn > 0 && !self.wording.is_fixed(line));
        if has_answers && !self.expected.run.lines.is_empty() && actual.iter().all(|line| line.turn == 0) {
            return Some(Discrepancy::Recited);
        }
        RunProblem::of_ending(self.beside(transcript), self.comparison).map(Discrepancy::Conduct)
    }

    fn with_files_checked(&self, mut attempt: ComparedRun) -> ComparedRun {
        let missing = || RunProblem::of_files(self.beside(&attempt.transcript)).map(Discrepancy::Conduct);
        attempt.fault = attempt.fault.take().or_else(missing);
        let in_file = |name: &String| self.file_fault(name, &attempt.transcript, &mut attempt.file_slip);
        attempt.fault = attempt.fault.take().or_else(|| self.scenario.output_files.iter().find_map(in_file));
        attempt
    }

    fn file_fault(
        &self,
        name: &str,
        transcript: &Transcript,
        first_slip: &mut Option<Discrepancy>,
    ) -> Option<Discrepancy> {
        let wanted = self.expected.run.files_written.get(name).filter(|wanted| is_text(wanted))?;
        let comparison = self.comparison.for_files();
        let [expected, actual] = [wanted, left_behind(transcript, name)?]
            .map(|bytes| comparison.lines([text::decode(bytes).0.as_str()].into_iter(), &[]));
        let actual = comparison.reordered(&expected, actual);
        let mut rest = Position::default();
        loop {
            let at = comparison.difference(&expected, &actual, rest)?.since;
            let found = Discrepancy::File {
                name: name.to_owned(),
                expected: expected.get(at.expected).cloned(),
                actual: actual.get(at.actual).cloned(),
            };
            let is_slip = |(right, wrong)| self.wording.is_misspelt(self.scenario, &comparison, right, wrong);
            if !self.forgives_wording
                || !expected.get(at.expected).zip(actual.get(at.actual)).is_some_and(is_slip)
            {
                return Some(found);
            }
            first_slip.get_or_insert(found);
            rest = Position { expected: at.expected + 1, actual: at.actual + 1 };
        }
    }
}

fn is_paused(attempt: &ComparedRun) -> bool {
    pauses::is_announced(&attempt.transcript.last().text)
}
