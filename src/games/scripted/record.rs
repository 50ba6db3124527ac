//! Plays the scenarios on the instructor's solution, and makes sure that students can match the result.

use super::case::{Case, Script, start_of};
use super::draws;
use super::explain::TextReport;
use super::fault::left_behind;
use super::fixed_text::asks;
use super::trial::Standard;
use super::witness::quoted;
use super::wording::KnownText;
use crate::common::dice::game_seed;
use crate::common::error::Result;
use crate::common::files::Files;
use crate::common::text;
use crate::games::{Generator, Scenario};
use crate::model::program::{End, Program, Start};
use crate::model::transcript::{Recorded, Recorder, Transcript};

/// Other clocks and random numbers to try. A solution that tosses one coin gets past them once in 256
/// times with one scenario; more scenarios share them out.
const OTHER_SEEDS: usize = 8;
const FEWEST_OTHER_SEEDS: usize = 2;
/// So many of a scenario's generated inputs are played again to see that they give the same.
const DRAWS_REPEATED: usize = 3;

const UNTESTED_END: &str = "The solution ends only at the end of input, and no scenario gets that far, so a program \
    that never stops would pass. Give one scenario `end_of_input = true`.";

/// A scenario as the reference plays it now.
pub struct Recording {
    pub scenario: String,
    /// These are the other draws that a student bundle gets.
    pub is_for_students: bool,
    /// Or why nothing can be recorded.
    pub recorded: Result<Recorded, String>,
    pub notes: Vec<String>,
}

#[derive(Clone, Copy)]
pub struct Solution<'a> {
    pub program: &'a dyn Program,
    /// Its data files.
    pub own_files: &'a Files,
    /// The numbers in its source.
    pub constants: &'a [f64],
}

/// A scenario's inputs, each played without an end.
struct OpenRuns<'a> {
    case: &'a Case,
    is_for_students: bool,
    open_ended: Result<Vec<(Vec<String>, Transcript)>, String>,
}

struct SolutionRecorder<'a> {
    solution: Solution<'a>,
    seed: u64,
    other_seeds: u64,
    /// Some scenario ends by a line of its input, so the end of input is not the way out.
    has_way_out: bool,
}

/// The seed of the student bundle that is made from a spec with this one.
pub fn students_seed(seed: u64) -> u64 {
    game_seed(seed, u64::MAX)
}

pub fn record(cases: &[Case], solution: Solution, seed: u64) -> Result<Vec<Recording>> {
    let other_seeds = (2 * OTHER_SEEDS / cases.len().max(1)).clamp(FEWEST_OTHER_SEEDS, OTHER_SEEDS) as u64;
    let mut recorder = SolutionRecorder { solution, seed, other_seeds, has_way_out: false };
    let mut all = Vec::new();
    for case in cases {
        all.push(recorder.takes(case, false)?);
        if case.scenario.generator.is_some() && !case.scenario.hidden {
            all.push(recorder.takes(case, true)?);
        }
    }
    let ends_on_a_line = |take: &Transcript| take.last().end.is_some() && !take.run.lines.is_empty();
    recorder.has_way_out =
        all.iter().flat_map(|takes| &takes.open_ended).flatten().any(|(_, take)| ends_on_a_line(take));
    let mut recordings: Vec<Recording> =
        all.into_iter().map(|takes| recorder.record(takes)).collect::<Result<_>>()?;
    recorder.warn_of_an_untested_end(cases, &mut recordings)?;
    Ok(recordings)
}

impl SolutionRecorder<'_> {
    fn takes<'a>(&self, case: &'a Case, is_for_students: bool) -> Result<OpenRuns<'a>> {
        let scenario = &case.scenario;
        let seed = if is_for_students { students_seed(self.seed) } else { self.seed };
        // Each scenario has draws of its own, which stay the same when another is added.
        let stream =
            scenario.id.bytes().fold(0_u64, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte.into()));
        let inputs = match &scenario.generator {
            Some(generator) => draws::cases(generator, game_seed(seed, stream), self.solution.constants),
            None => Ok(vec![scenario.input.clone()]),
        };
        let mut takes = Vec::new();
        for input in inputs.iter().flatten() {
            let take = self.take(scenario, input, self.seed, false)?;
            let has_failed = take.last().failure().is_some();
            takes.push((input.clone(), take));
            if has_failed {
                break;
            }
        }
        let open_ended = inputs.map(|_| takes).map_err(|why| format!("`generate` failed: {why}."));
        Ok(OpenRuns { case, is_for_students, open_ended })
    }

    fn take(&self, scenario: &Scenario, input: &[String], seed: u64, ends_input: bool) -> Result<Transcript> {
        self.take_from(start_of(scenario, seed, self.solution.own_files), input, ends_input)
    }

    fn take_from(&self, start: Start, input: &[String], ends_input: bool) -> Result<Transcript> {
        let mut recorder = Recorder::start(self.solution.program, start)?;
        recorder.send_all(input)?;
        if ends_input {
            recorder.close_input()?;
        }
        recorder.finish()
    }

    fn record(&self, OpenRuns { case, is_for_students, open_ended }: OpenRuns) -> Result<Recording> {
        let mut notes = Vec::new();
        let recorded = match open_ended {
            Ok(takes) => self.record_all(case, takes, &mut notes)?,
            Err(why) => Err(why),
        };
        let notes = if is_for_students { Vec::new() } else { crate::engine::readers::words::distinct(notes) };
        Ok(Recording { scenario: case.scenario.id.clone(), is_for_students, recorded, notes })
    }

    fn record_all(
        &self,
        case: &Case,
        takes: Vec<(Vec<String>, Transcript)>,
        notes: &mut Vec<String>,
    ) -> Result<Result<Recorded, String>> {
        let mut transcripts = Vec::new();
        for (index, (input, open_ended)) in takes.into_iter().enumerate() {
            let take = self.choose_ending(case, &input, open_ended, notes)?;
            let mut transcript = as_stored(&case.scenario, &take, self.seed);
            if let (Ok(stored), true) = (&transcript, index < DRAWS_REPEATED) {
                transcript = self.repeat(case, &take, stored, notes)?;
            }
            match transcript {
                Ok(transcript) if transcripts.contains(&transcript) => {}
                Ok(transcript) => transcripts.push(transcript),
                Err(why) if case.scenario.generator.is_none() => return Ok(Err(why)),
                Err(why) => return Ok(Err(on_a_draw(&why, &take.run.lines))),
            }
            notes.extend(loose_ends(case, &take));
        }
        transcripts.sort_by_cached_key(size);
        Ok(Ok(Recorded { transcripts, generator: case.scenario.generator.as_ref().map(Generator::digest) }))
    }

    /// Plays it again under this seed and others, and gives the transcript to store if they all agree.
    fn repeat(
        &self,
        case: &Case,
        take: &Transcript,
        transcript: &Transcript,
        notes: &mut Vec<String>,
    ) -> Result<Result<Transcript, String>> {
        let (scenario, input, wording) = (&case.scenario, &take.run.lines, KnownText::default());
        let script = Script { scenario, comparison: &case.comparison, expected: transcript };
        let standard = Standard::new(script, &wording, false);
        let ends_input = take.at_end_of_input.is_some();
        let mut is_steady = true;
        for again in 0..=if scenario.seed.is_some() { 0 } else { self.other_seeds } {
            let seed = if again == 0 { self.seed } else { game_seed(self.seed, again) };
            let retake = self.take(scenario, input, seed, ends_input)?;
            is_steady &= retake.turns().eq(take.turns());
            if let Some(difference) = difference(standard, retake) {
                return Ok(Err(not_deterministic(&difference, again > 0, case.comparison.is_by_meaning())));
            }
        }
        if !self.solution.own_files.is_empty() {
            let bare = Start { without_own_files: true, ..scenario.start(self.seed) };
            if difference(standard, self.take_from(bare, input, ends_input)?).is_some() {
                notes.push(
                    "The solution reads a file from its own folder. \
                    Unless `files` names it, students must hand in their own copy."
                        .to_owned(),
                );
            }
        }
        // Text that changes from run to run and does not count is no reason to record again.
        let is_as_good = |stored: &&Transcript| {
            !is_steady && stored.run.lines == *input && difference(standard, (*stored).clone()).is_none()
        };
        Ok(Ok(case.expected.iter().find(is_as_good).unwrap_or(transcript).clone()))
    }

    /// Students are held to the end of input only where the solution's answer waits for it.
    fn choose_ending(
        &self,
        case: &Case,
        input: &[String],
        open_ended: Transcript,
        notes: &mut Vec<String>,
    ) -> Result<Transcript> {
        let setting = case.scenario.end_of_input;
        let is_a_draw_with_a_way_out = case.scenario.generator.is_some() && self.has_way_out;
        if open_ended.last().end.is_some() || !setting.unwrap_or(!is_a_draw_with_a_way_out) {
            return Ok(open_ended);
        }
        let closed = self.take(&case.scenario, input, self.seed, true)?;
        if setting == Some(true) {
            return Ok(closed);
        }
        if closed.last().end != Some(End::Exited(0)) {
            return Ok(open_ended);
        }
        let lines = KnownText::default().lines_of(&case.comparison, &closed);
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

    fn warn_of_an_untested_end(&self, cases: &[Case], recordings: &mut [Recording]) -> Result<()> {
        let recorded = recordings.iter().flat_map(|recording| &recording.recorded);
        let takes: Vec<&Transcript> = recorded.flat_map(|recorded| &recorded.transcripts).collect();
        let is_decided = cases.iter().any(|case| case.scenario.end_of_input.is_some());
        let Some(first) =
            takes.first().filter(|_| !is_decided && takes.iter().all(|take| take.last().end.is_none()))
        else {
            return Ok(());
        };
        if self.take_from(first.run.start.clone(), &first.run.lines, true)?.last().end == Some(End::Exited(0))
        {
            recordings[0].notes.push(UNTESTED_END.to_owned());
        }
        Ok(())
    }
}

/// Without the solution's own files, or why it cannot be stored.
fn as_stored(scenario: &Scenario, take: &Transcript, seed: u64) -> Result<Transcript, String> {
    if let Some(failure) = take.last().failure() {
        let place = failure.place.as_ref().map(|place| format!(" at {place}")).unwrap_or_default();
        let lines = text::count(take.run.lines.len(), "line");
        return Err(format!("After {lines} of input, the solution {}{place}.", failure.what));
    }
    let mut transcript = take.clone();
    transcript.run.start = scenario.start(seed);
    transcript.run.files_written.clear();
    for name in &scenario.output_files {
        let content = left_behind(take, name).ok_or_else(|| format!("The solution did not write {name}."))?;
        transcript.run.files_written.insert(name.clone(), content.clone());
    }
    Ok(transcript)
}

/// The smaller of two inputs is the easier to follow by hand.
fn size(transcript: &Transcript) -> (usize, usize, Vec<String>) {
    let lines = &transcript.run.lines;
    (lines.len(), lines.iter().map(String::len).sum(), lines.clone())
}

fn on_a_draw(why: &str, input: &[String]) -> String {
    let lines: Vec<String> = input.iter().map(|line| quoted(line)).collect();
    format!(
        "{why}\nThe input drawn was {}. Mend the solution, or keep `generate` to the inputs that the lab allows.",
        text::clip(&lines.join(", "), 400)
    )
}

fn difference(standard: Standard, take: Transcript) -> Option<String> {
    let attempt = standard.judge(take);
    Some(TextReport { expected: standard.expected, attempt: &attempt }.fault(attempt.fault.as_ref()?).message)
}

fn not_deterministic(difference: &str, with_other_seed: bool, is_by_meaning: bool) -> String {
    let (cause, pin) = if with_other_seed {
        let pin = " If students draw their numbers exactly as the solution does, give the scenario a `seed`.";
        ("its output depends on the clock or on random numbers", pin)
    } else {
        ("two runs with the same input differ", "")
    };
    let keys = if is_by_meaning { "`ignore_lines`" } else { "`ignore_lines` or `only`" };
    format!(
        "The solution is not deterministic: {cause}, so no student could match it.\n{difference}\n\
         Leave out what varies with {keys} under [compare].{pin}"
    )
}

/// What the instructor probably did not mean.
fn loose_ends(case: &Case, take: &Transcript) -> Vec<String> {
    let scenario = &case.scenario;
    let mut notes = Vec::new();
    if let unread @ 1.. = scenario.input.len().saturating_sub(take.run.lines.len()) {
        notes.push(format!("The solution ended with {} of input unread.", text::count(unread, "line")));
    }
    for name in take.run.files_written.keys().filter(|name| !scenario.output_files.contains(name)) {
        notes.push(format!("The solution writes {name}, which is judged only if `output_files` names it."));
    }
    if scenario.output_files.is_empty()
        && scenario.generator.is_none()
        && KnownText::default().lines_of(&case.comparison, take).is_empty()
    {
        notes.push(
            "Nothing that the solution prints counts, so a program that prints nothing would pass."
                .to_owned(),
        );
    }
    notes
}
