//! Plays one scenario on a student's program, and finds the first thing that is wrong.

use super::compare::{Comparison, Difference, Line, Position, pause_in};
use super::fixed_text::asks;
use super::wording::{Outputs, Slip, Wording};
use crate::error::Result;
use crate::files::{self, Files};
use crate::games::Scenario;
use crate::program::{End, Failure, Program, Start};
use crate::text;
use crate::transcript::{Recorder, Transcript};

/// One scenario, and how a run of it is judged.
#[derive(Clone, Copy)]
pub struct Standard<'a> {
    pub scenario: &'a Scenario,
    pub comparison: &'a Comparison,
    pub expected: &'a Transcript,
    pub wording: &'a Wording,
    pub forgives_wording: bool,
}

/// A run, held against the reference's.
pub struct Attempt {
    pub transcript: Transcript,
    pub expected: Vec<Line>,
    pub actual: Vec<Line>,
    pub slips: Vec<Slip>,
    /// The first misspelt line of an output file.
    pub file_slip: Option<Fault>,
    /// The last slip is that the reference's last line never came.
    lacks_last_line: bool,
    pub fault: Option<Fault>,
}

pub enum Fault {
    Output(Difference),
    Failed(Failure),
    /// It printed the answers before it had read anything.
    Recited,
    /// It ended at once, with nothing printed or read.
    DidNothing,
    EndedEarly,
    DidNotEnd,
    FileMissing(String),
    File {
        name: String,
        expected: String,
        actual: String,
    },
}

impl Attempt {
    /// A line that never came because the program stopped or went wrong is no slip of its own.
    fn drop_slips_past_fault(&mut self) {
        let last_turn = self.transcript.turns().count() - 1;
        let reached = match &self.fault {
            Some(Fault::Output(difference)) => {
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

impl Standard<'_> {
    /// `own_files` are the submission's data files.
    pub fn play(&self, program: &dyn Program, own_files: &Files) -> Result<Attempt> {
        let mut recorder =
            Recorder::start(program, start_of(self.scenario, self.expected.run.start.seed, own_files))?;
        recorder.send_all(&self.expected.run.lines)?;
        if self.expected.at_end_of_input.is_some() {
            recorder.close_input()?;
        }
        let so_far = self.read(recorder.transcript());
        let attempt = match so_far.fault {
            _ if !recorder.is_waiting() => self.read(recorder.finish()?),
            _ if self.may_hold_output_back(&so_far) => self.after_end_of_input(recorder, so_far)?,
            Some(Fault::DidNotEnd) => self.after_pause(recorder, so_far)?,
            _ => Attempt { transcript: recorder.finish()?, ..so_far },
        };
        Ok(self.with_files_checked(attempt))
    }

    /// Judges a run that is over.
    pub fn judge(&self, transcript: Transcript) -> Attempt {
        self.with_files_checked(self.read(transcript))
    }

    /// It may have a prompt that it has not flushed, or read all its input before it answers.
    fn may_hold_output_back(&self, attempt: &Attempt) -> bool {
        let is_behind = match &attempt.fault {
            Some(Fault::Output(difference)) => difference.at.actual == attempt.actual.len(),
            _ => attempt.lacks_last_line,
        };
        let is_wrong = is_behind || matches!(attempt.fault, Some(Fault::Output(_)));
        let has_only_asked = attempt.actual.iter().all(|line| line.turn == 0 || self.wording.is_fixed(line));
        let may_read_on = has_only_asked && self.scenario.end_of_input != Some(false) && !is_paused(attempt);
        (is_wrong && may_read_on) || (is_behind && self.expected.last().end.is_none())
    }

    fn after_end_of_input(&self, mut recorder: Recorder, before: Attempt) -> Result<Attempt> {
        let unread = self.scenario.input.get(self.expected.run.lines.len()..).unwrap_or_default();
        recorder.send_all(unread)?;
        recorder.close_input()?;
        let mut after = self.read(recorder.finish()?);
        let is_open_ended = self.expected.last().end.is_none();
        let last_turn = after.transcript.run.turns.len();
        if after.actual.len() <= before.actual.len() && after.transcript.run.files_written.is_empty() {
            return Ok(before);
        }
        // Where the reference goes on waiting, what the end of input leads to is not the scenario's business.
        match &after.fault {
            Some(Fault::Output(Difference { at, .. }))
                if is_open_ended
                    && at.expected == after.expected.len()
                    && after.actual[at.actual].turn == last_turn =>
            {
                after.fault = None;
            }
            Some(Fault::Failed(_)) if is_open_ended && self.has_printed_all(&after) => after.fault = None,
            None | Some(Fault::Output(_)) => {}
            Some(_) => return Ok(before),
        }
        Ok(after)
    }

    fn has_printed_all(&self, attempt: &Attempt) -> bool {
        let (difference, _) = self.difference(&attempt.expected, &attempt.actual);
        difference.is_none_or(|difference| difference.at.expected == attempt.expected.len())
    }

    /// A program that has printed everything may wait for a key before it closes.
    fn after_pause(&self, mut recorder: Recorder, mut attempt: Attempt) -> Result<Attempt> {
        let is_announced = is_paused(&attempt);
        // `cin >> key` passes over empty lines.
        let keys = if is_announced { ["", "", "0"].as_slice() } else { &["", ""] };
        recorder.send_all(keys)?;
        let whole = recorder.finish()?;
        let is_silent = whole.run.turns[attempt.transcript.run.turns.len()..]
            .iter()
            .all(|turn| text::plain(&turn.text).trim().is_empty());
        match whole.last().end.clone() {
            Some(End::Exited(_)) if is_announced || is_silent => {
                attempt.transcript.run.files_written = whole.run.files_written;
                attempt.fault = None;
            }
            Some(End::Failed(failure)) if is_announced => {
                (attempt.transcript, attempt.fault) = (whole, Some(Fault::Failed(failure)));
            }
            _ => {}
        }
        Ok(attempt)
    }

    fn read(&self, transcript: Transcript) -> Attempt {
        let expected = self.wording.lines_of(self.comparison, self.expected);
        let actual = self.wording.lines_of(self.comparison, &transcript);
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
        let mut attempt =
            Attempt { transcript, expected, actual, slips, file_slip: None, lacks_last_line, fault: None };
        attempt.fault = self.fault(&attempt, difference);
        attempt.drop_slips_past_fault();
        attempt
    }

    fn difference(&self, expected: &[Line], actual: &[Line]) -> (Option<Difference>, Vec<Slip>) {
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

    fn fault(&self, attempt: &Attempt, difference: Option<Difference>) -> Option<Fault> {
        let Attempt { transcript, expected, actual, .. } = attempt;
        let last_turn = transcript.turns().count() - 1;
        let is_earlier = |difference: &Difference| {
            actual.get(difference.at.actual).is_some_and(|line| line.turn < last_turn)
        };
        if let Some(failure) = transcript.last().failure()
            && !difference.as_ref().is_some_and(is_earlier)
        {
            return Some(Fault::Failed(failure.clone()));
        }
        if let Some(difference) = difference {
            let opening = &transcript.run.turns[0];
            let did_nothing = opening.end.is_some() && opening.text.trim().is_empty();
            return Some(if did_nothing { Fault::DidNothing } else { Fault::Output(difference) });
        }
        let has_answers = expected.iter().any(|line| line.turn > 0 && !self.wording.is_fixed(line));
        if has_answers && !self.expected.run.lines.is_empty() && actual.iter().all(|line| line.turn == 0) {
            return Some(Fault::Recited);
        }
        match (&transcript.last().end, &self.expected.last().end) {
            (None, Some(_)) => Some(Fault::DidNotEnd),
            (Some(_), _) if self.is_too_early(transcript.run.lines.len()) => Some(Fault::EndedEarly),
            _ => None,
        }
    }

    /// A program may stop reading once it knows the answer, but not where the reference asks for more.
    fn is_too_early(&self, lines_read: usize) -> bool {
        let run = &self.expected.run;
        let is_unread = run.lines.iter().skip(lines_read).any(|line| !line.trim().is_empty());
        is_unread && (lines_read == 0 || !run.turns[lines_read].text.trim().is_empty())
    }

    fn with_files_checked(&self, mut attempt: Attempt) -> Attempt {
        let in_file = |name: &String| self.file_fault(name, &attempt.transcript, &mut attempt.file_slip);
        attempt.fault = attempt.fault.take().or_else(|| self.scenario.output_files.iter().find_map(in_file));
        attempt
    }

    fn file_fault(
        &self,
        name: &str,
        transcript: &Transcript,
        first_slip: &mut Option<Fault>,
    ) -> Option<Fault> {
        let wanted = self.expected.run.files_written.get(name)?;
        let Some(found) = left_behind(transcript, name) else {
            return Some(Fault::FileMissing(name.to_owned()));
        };
        let fault = |expected: &str, actual: &str| Fault::File {
            name: name.to_owned(),
            expected: expected.to_owned(),
            actual: actual.to_owned(),
        };
        if std::str::from_utf8(wanted).is_err() || wanted.contains(&0) {
            let described = |bytes: &[u8]| {
                format!("{}: {}", text::count(bytes.len(), "byte"), text::hex(&bytes[..bytes.len().min(24)]))
            };
            return (wanted != found).then(|| fault(&described(wanted), &described(found)));
        }
        let comparison = self.comparison.for_files();
        let [expected, actual] =
            [wanted, found].map(|bytes| comparison.lines([text::decode(bytes).0.as_str()].into_iter(), &[]));
        let from = |lines: &[Line], index: usize| {
            lines[index..].iter().take(10).map(|line| line.text.as_str()).collect::<Vec<_>>().join("\n")
        };
        let mut rest = Position::default();
        loop {
            let at = comparison.difference(&expected, &actual, rest)?.since;
            let found = fault(&from(&expected, at.expected), &from(&actual, at.actual));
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

fn is_paused(attempt: &Attempt) -> bool {
    text::plain(&attempt.transcript.last().text).lines().any(|line| pause_in(line).is_some())
}

/// A file as the run left it. Letter case is forgiven, as Windows and macOS forgive it.
pub fn left_behind<'a>(transcript: &'a Transcript, name: &str) -> Option<&'a Vec<u8>> {
    let written = &transcript.run.files_written;
    let in_any_case =
        || written.iter().find(|(other, _)| other.eq_ignore_ascii_case(name)).map(|(_, content)| content);
    written.get(name).or_else(in_any_case).or_else(|| transcript.run.start.files.get(name))
}

/// An output file that was left in the submission by an earlier run must not be there for this one.
pub fn start_of(scenario: &Scenario, seed: u64, own_files: &Files) -> Start {
    let mut start = scenario.start(seed);
    let home_of = |path: &String| {
        let home = scenario.output_files.iter().find_map(|name| path.strip_suffix(name.as_str()))?;
        if home.is_empty() {
            Some(own_files.clone())
        } else {
            Some(files::below(own_files, home.strip_suffix('/')?))
        }
    };
    if let Some(mut kept) = own_files.keys().find_map(home_of) {
        kept.retain(|name, _| !scenario.output_files.contains(name));
        kept.append(&mut start.files);
        (start.files, start.without_own_files) = (kept, true);
    }
    start
}
