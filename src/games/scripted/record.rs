//! Plays the scenarios on the instructor's solution, and makes sure that students can match the result.

use super::explain::Telling;
use super::fixed_text::asks;
use super::trial::{Standard, left_behind, start_of};
use super::wording::Wording;
use super::{Case, Scripted};
use crate::dice::game_seed;
use crate::error::Result;
use crate::files::Files;
use crate::program::{End, Program, Start};
use crate::text;
use crate::transcript::{Recorder, Transcript};

/// Other clocks and random numbers to try. A solution that tosses one coin gets past them once in 256
/// times with one scenario; more scenarios share them out.
const OTHER_SEEDS: usize = 8;
const FEWEST_OTHER_SEEDS: usize = 2;

/// A scenario as the reference plays it now.
pub struct Recording {
    pub scenario: String,
    /// Or why nothing can be recorded.
    pub transcript: Result<Transcript, String>,
    pub notes: Vec<String>,
}

struct Studio<'a> {
    solution: &'a dyn Program,
    own_files: &'a Files,
    seed: u64,
    other_seeds: u64,
    /// Some scenario ends by a line of its input, so the end of input is not the way out.
    has_way_out: bool,
}

impl Scripted {
    /// `own_files` are the solution's data files.
    pub fn record(&self, solution: &dyn Program, own_files: &Files, seed: u64) -> Result<Vec<Recording>> {
        let other_seeds =
            (2 * OTHER_SEEDS / self.cases.len().max(1)).clamp(FEWEST_OTHER_SEEDS, OTHER_SEEDS) as u64;
        let mut studio = Studio { solution, own_files, seed, other_seeds, has_way_out: false };
        let open_ended: Vec<Transcript> =
            self.cases.iter().map(|case| studio.take(case, seed, false)).collect::<Result<_>>()?;
        studio.has_way_out =
            open_ended.iter().any(|take| take.last().end.is_some() && !take.run.lines.is_empty());
        let record = |(case, take): (&Case, Transcript)| {
            let mut notes = Vec::new();
            let transcript = studio.record(case, take, &mut notes)?;
            Ok(Recording { scenario: case.scenario.id.clone(), transcript, notes })
        };
        self.cases.iter().zip(open_ended).map(record).collect()
    }
}

impl Studio<'_> {
    fn take(&self, case: &Case, seed: u64, ends_input: bool) -> Result<Transcript> {
        self.take_from(start_of(&case.scenario, seed, self.own_files), case, ends_input)
    }

    fn take_from(&self, start: Start, case: &Case, ends_input: bool) -> Result<Transcript> {
        let mut recorder = Recorder::start(self.solution, start)?;
        recorder.send_all(&case.scenario.input)?;
        if ends_input {
            recorder.close_input()?;
        }
        recorder.finish()
    }

    fn record(
        &self,
        case: &Case,
        open_ended: Transcript,
        notes: &mut Vec<String>,
    ) -> Result<Result<Transcript, String>> {
        let scenario = &case.scenario;
        let take = self.choose_ending(case, open_ended, notes)?;
        if let Some(failure) = take.last().failure() {
            let place = failure.place.as_ref().map(|place| format!(" at {}:{}", place.file, place.line));
            let lines = text::count(take.run.lines.len(), "line");
            return Ok(Err(format!(
                "After {lines} of input, the solution {}{}.",
                failure.what,
                place.unwrap_or_default()
            )));
        }
        let mut transcript = take.clone();
        transcript.run.start = scenario.start(self.seed);
        transcript.run.files_written.clear();
        for name in &scenario.output_files {
            let Some(content) = left_behind(&take, name) else {
                return Ok(Err(format!("The solution did not write {name}.")));
            };
            transcript.run.files_written.insert(name.clone(), content.clone());
        }
        let wording = Wording::default();
        let standard = Standard {
            scenario,
            comparison: &case.comparison,
            expected: &transcript,
            wording: &wording,
            forgives_wording: false,
        };
        let ends_input = take.at_end_of_input.is_some();
        let mut is_steady = true;
        for again in 0..=if scenario.seed.is_some() { 0 } else { self.other_seeds } {
            let seed = if again == 0 { self.seed } else { game_seed(self.seed, again) };
            let retake = self.take(case, seed, ends_input)?;
            is_steady &= retake.turns().eq(take.turns());
            if let Some(difference) = difference(standard, retake) {
                return Ok(Err(not_deterministic(&difference, again > 0)));
            }
        }
        if !self.own_files.is_empty() {
            let bare = Start { without_own_files: true, ..scenario.start(self.seed) };
            if difference(standard, self.take_from(bare, case, ends_input)?).is_some() {
                notes.push(
                    "The solution reads a file from its own folder. \
                    Unless `files` names it, students must hand in their own copy."
                        .to_owned(),
                );
            }
        }
        notes.extend(loose_ends(case, &take));
        // Text that changes from run to run and does not count is no reason to record again.
        let stored = case
            .expected
            .clone()
            .filter(|stored| !is_steady && difference(standard, stored.clone()).is_none());
        Ok(Ok(stored.unwrap_or(transcript)))
    }

    /// Students are held to the end of input only where the solution's answer waits for it.
    fn choose_ending(
        &self,
        case: &Case,
        open_ended: Transcript,
        notes: &mut Vec<String>,
    ) -> Result<Transcript> {
        let setting = case.scenario.end_of_input;
        if open_ended.last().end.is_some() || setting == Some(false) {
            return Ok(open_ended);
        }
        let closed = self.take(case, self.seed, true)?;
        if setting == Some(true) {
            return Ok(closed);
        }
        if closed.last().end != Some(End::Exited(0)) {
            return Ok(open_ended);
        }
        let lines = Wording::default().lines_of(&case.comparison, &closed);
        let (before, after): (Vec<_>, Vec<_>) =
            lines.iter().partition(|line| line.turn < closed.run.turns.len());
        let writes = case
            .scenario
            .output_files
            .iter()
            .any(|name| left_behind(&closed, name) != left_behind(&open_ended, name));
        if after.is_empty() && !writes {
            return Ok(open_ended);
        }
        let has_answered = before.iter().any(|line| line.turn > 0 && !asks(&line.text));
        let sums_up = after.iter().any(|line| line.has_digit());
        if writes || !has_answered || (sums_up && !self.has_way_out) {
            notes.push(
                "The solution answers at the end of input, so students' programs must too. \
                `end_of_input = false` stops before that."
                    .to_owned(),
            );
            return Ok(closed);
        }
        notes.push(
            "What the solution prints at the end of input is not judged. \
            `end_of_input = true` makes it count."
                .to_owned(),
        );
        Ok(open_ended)
    }
}

fn difference(standard: Standard, take: Transcript) -> Option<String> {
    let attempt = standard.judge(take);
    Some(Telling { expected: standard.expected, attempt: &attempt }.fault(attempt.fault.as_ref()?).message)
}

fn not_deterministic(difference: &str, with_other_seed: bool) -> String {
    let (cause, pin) = if with_other_seed {
        let pin = " If students draw their numbers exactly as the solution does, give the scenario a `seed`.";
        ("its output depends on the clock or on random numbers", pin)
    } else {
        ("two runs with the same input differ", "")
    };
    format!(
        "The solution is not deterministic: {cause}, so no student could match it.\n{difference}\n\
         Leave out what varies with `ignore_lines` or `only` under [compare].{pin}"
    )
}

/// What the instructor probably did not mean.
fn loose_ends(case: &Case, take: &Transcript) -> Vec<String> {
    let scenario = &case.scenario;
    let mut notes = Vec::new();
    if let unread @ 1.. = scenario.input.len() - take.run.lines.len() {
        notes.push(format!("The solution ended with {} of input unread.", text::count(unread, "line")));
    }
    for name in take.run.files_written.keys().filter(|name| !scenario.output_files.contains(name)) {
        notes.push(format!("The solution writes {name}, which is judged only if `output_files` names it."));
    }
    if scenario.output_files.is_empty() && Wording::default().lines_of(&case.comparison, take).is_empty() {
        notes.push(
            "Nothing that the solution prints counts, so a program that prints nothing would pass."
                .to_owned(),
        );
    }
    notes
}
