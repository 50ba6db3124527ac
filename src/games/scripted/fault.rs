//! What can be wrong with a run besides what it prints, however output is compared.

use super::compare::Comparison;
use super::witness::{Runs, quoted};
use crate::common::text;
use crate::model::finding::Loss;
use crate::model::program::{End, Failure, FailureKind};
use crate::model::transcript::Transcript;

#[derive(Clone)]
pub enum RunProblem {
    Failed(Failure),
    /// It ended at once, with nothing printed or read.
    DidNothing,
    EndedEarly,
    DidNotEnd,
    ExitStatus {
        expected: i32,
        actual: i32,
    },
    FileMissing(String),
    /// A file that is not text differs.
    OtherBytes(String),
}

/// How one run was judged.
pub enum RunVerdict {
    Right,
    Wrong(Box<WrongRun>),
    /// The output could be read either way.
    Unclear(Box<Loss>),
}

pub struct WrongRun {
    pub loss: Loss,
    /// What the program answered, in a form that does not depend on its wording.
    pub answer: Option<String>,
}

impl RunVerdict {
    pub fn wrong(loss: Loss) -> Self {
        Self::Wrong(Box::new(WrongRun { loss, answer: None }))
    }

    pub fn mistake(&self) -> Option<&WrongRun> {
        if let Self::Wrong(mistake) = self { Some(mistake) } else { None }
    }
}

impl RunProblem {
    pub fn of_failure(actual: &Transcript) -> Option<Self> {
        actual.last().failure().cloned().map(Self::Failed)
    }

    pub fn of_silence(actual: &Transcript) -> Option<Self> {
        let opening = &actual.run.turns[0];
        (opening.end.is_some() && opening.text.trim().is_empty()).then_some(Self::DidNothing)
    }

    pub fn of_ending(runs: Runs, comparison: &Comparison) -> Option<Self> {
        match (&runs.expected.last().end, &runs.actual.last().end) {
            (Some(_), None) => Some(Self::DidNotEnd),
            (_, Some(_)) if is_too_early(runs) => Some(Self::EndedEarly),
            (&Some(End::Exited(expected)), &Some(End::Exited(actual)))
                if expected != actual && comparison.settings.exit_status =>
            {
                Some(Self::ExitStatus { expected, actual })
            }
            _ => None,
        }
    }

    pub fn of_files(runs: Runs) -> Option<Self> {
        runs.expected.run.files_written.iter().find_map(|(name, wanted)| {
            match left_behind(runs.actual, name) {
                None => Some(Self::FileMissing(name.clone())),
                Some(found) => (!is_text(wanted) && wanted != found).then(|| Self::OtherBytes(name.clone())),
            }
        })
    }

    pub fn loss(&self, runs: Runs) -> Loss {
        let at_the_end = |what: &str| {
            Loss::new(runs.sentence(runs.last_turn(), what)).shown_by(runs.ending()).of_kind(what)
        };
        match self {
            Self::Failed(failure) => {
                let place = failure.place.as_ref().map(ToString::to_string).unwrap_or_default();
                at_the_end(&failure.what)
                    .at(failure.place.clone())
                    .of_kind(format!("{} {place}", failure.what))
            }
            Self::DidNothing => {
                let mut witness = runs.witness(0, &[], &[]);
                witness.steps[0].actual = "[the program ends]".to_owned();
                witness.marks.get_or_insert_default().actual = vec![0];
                Loss::new("The program ended without printing anything.").shown_by(witness).of_kind("silent")
            }
            Self::EndedEarly => {
                let unread = quoted(&runs.expected.run.lines[runs.script_turn(runs.last_turn())]);
                at_the_end(&format!("ended, but it should have gone on to read {unread}")).of_kind("early")
            }
            Self::DidNotEnd => at_the_end("should have ended, but it waited for more input"),
            Self::ExitStatus { expected, actual } => {
                at_the_end(&format!("ended with the exit status {actual}, which should be {expected}"))
            }
            Self::FileMissing(name) => {
                let wanted = text::decode(&runs.expected.run.files_written[name]).0;
                let witness = runs.with_file(name, [(Some(&wanted), &[]), (None, &[])]);
                Loss::new(format!("The program did not write {name}.")).shown_by(witness).of_kind(name)
            }
            Self::OtherBytes(name) => other_bytes(runs, name),
        }
    }
}

fn other_bytes(runs: Runs, name: &str) -> Loss {
    const SHOWN: usize = 24;
    let [wanted, found] =
        [runs.expected, runs.actual].map(|run| left_behind(run, name).map_or(&[][..], Vec::as_slice));
    let same = wanted.iter().zip(found).take_while(|(one, other)| one == other).count();
    let [wanted, found] = [wanted, found].map(|bytes| {
        let first = text::hex(&bytes[same..bytes.len().min(same + SHOWN)]);
        format!("{}, after the first {same}: {first}", text::count(bytes.len(), "byte"))
    });
    let witness = runs.with_file(name, [(Some(&wanted), &[0]), (Some(&found), &[0])]);
    Loss::new(format!("The file {name} differs at byte {}.", same + 1)).shown_by(witness).of_kind(name)
}

/// A program may stop reading once it knows the answer, but not where the reference asks for more.
fn is_too_early(runs: Runs) -> bool {
    let (run, lines_read) = (&runs.expected.run, runs.script_turn(runs.last_turn()));
    let is_unread = run.lines.iter().skip(lines_read).any(|line| !line.trim().is_empty());
    is_unread && (lines_read == 0 || !run.turns[lines_read].text.trim().is_empty())
}

pub fn is_text(content: &[u8]) -> bool {
    str::from_utf8(content).is_ok() && !content.contains(&0)
}

/// It failed before it read anything, with no argument, file or code of the scenario's to blame.
pub fn never_started(actual: &Transcript) -> bool {
    actual.run.turns[0].failure().is_some() && actual.run.start.is_bare()
}

pub fn is_the_graders_fault(loss: &Loss) -> bool {
    let kind = loss.witness.as_ref().and_then(|witness| witness.failure);
    matches!(kind, Some(FailureKind::Surroundings | FailureKind::LongRun))
}

/// A file as the run left it. Letter case is forgiven, as Windows and macOS forgive it.
pub fn left_behind<'a>(transcript: &'a Transcript, name: &str) -> Option<&'a Vec<u8>> {
    let written = &transcript.run.files_written;
    let in_any_case =
        || written.iter().find(|(other, _)| other.eq_ignore_ascii_case(name)).map(|(_, content)| content);
    written.get(name).or_else(in_any_case).or_else(|| transcript.run.start.files.get(name))
}
