//! A difference in the text as a sentence, with the run that shows it.

use super::compare::{Difference, OutputLine};
use super::fault::{RunVerdict, WrongRun, left_behind};
use super::trial::{ComparedRun, Discrepancy};
use super::witness::{LinePlace, Runs, quoted, quoted_pair};
use super::wording::Slip;
use crate::common::text;
use crate::engine::readers::numbers::without_numbers;
use crate::model::finding::Loss;
use crate::model::transcript::Transcript;

pub struct TextReport<'a> {
    pub expected: &'a Transcript,
    pub attempt: &'a ComparedRun,
}

impl TextReport<'_> {
    pub fn verdict(&self) -> RunVerdict {
        let Some(fault) = &self.attempt.fault else { return RunVerdict::Right };
        let found =
            if let Discrepancy::Output(difference) = fault { self.at_odds(*difference).1 } else { None };
        let answer = found.filter(|line| line.turn > 0 || self.expected.run.lines.is_empty());
        RunVerdict::Wrong(Box::new(WrongRun {
            loss: self.fault(fault),
            answer: answer.map(|line| quoted(line.text.trim())),
        }))
    }

    pub fn fault(&self, fault: &Discrepancy) -> Loss {
        match fault {
            Discrepancy::Output(difference) => {
                let (wanted, found) = self.at_odds(*difference);
                self.lines(wanted, found)
            }
            Discrepancy::Recited => {
                let early = self.attempt.expected.iter().filter(|line| line.turn == 0).count();
                let answers: Vec<LinePlace> =
                    self.attempt.actual.iter().skip(early).map(OutputLine::spot).collect();
                let message = self.runs().sentence(0, "had already printed the answers");
                Loss::new(message).shown_by(self.runs().witness(0, &[], &answers)).of_kind("recited")
            }
            Discrepancy::File { name, expected, actual } => {
                self.file(name, expected.as_ref(), actual.as_ref())
            }
            Discrepancy::Conduct(problem) => problem.loss(self.runs()),
        }
    }

    pub fn slip(&self, slip: Slip) -> Loss {
        let ComparedRun { expected, actual, .. } = self.attempt;
        self.lines(slip.expected.map(|line| &expected[line]), slip.actual.map(|line| &actual[line]))
    }

    fn runs(&self) -> Runs<'_> {
        Runs::new(self.expected, &self.attempt.transcript)
    }

    /// The line that is due and the one that came. Where a line is missing or extra, only that one.
    fn at_odds(&self, Difference { at, since }: Difference) -> (Option<&OutputLine>, Option<&OutputLine>) {
        let ComparedRun { expected, actual, .. } = self.attempt;
        // Where one line is the start of the other, the difference lies past the shorter one's end.
        let is_near = at.expected <= since.expected + 1 && at.actual <= since.actual + 1;
        let at = if is_near { since } else { at };
        let (wanted, found) = (expected.get(at.expected), actual.get(at.actual));
        let same = |one: Option<&OutputLine>, other: Option<&OutputLine>| {
            one.zip(other).is_some_and(|(one, other)| one.key() == other.key())
        };
        let skips_one = same(expected.get(at.expected + 1), found);
        let adds_one = same(wanted, actual.get(at.actual + 1));
        match (skips_one, adds_one) {
            _ if same(wanted, found) => (wanted, found),
            (true, false) => (wanted, None),
            (false, true) => (None, found),
            _ => (wanted, found),
        }
    }

    fn lines(&self, wanted: Option<&OutputLine>, found: Option<&OutputLine>) -> Loss {
        let runs = self.runs();
        let last = runs.last_turn();
        let turn = found.or(wanted).map_or(last, |line| line.turn.min(last));
        let what = match (wanted, found) {
            (Some(wanted), Some(found)) => {
                let (right, wrong) = quoted_pair(&wanted.text, &found.text);
                format!("printed {wrong} in place of {right}")
            }
            (Some(wanted), None) if self.is_printed_elsewhere(wanted) => {
                format!("printed {} in another place than it should", quoted(&wanted.text))
            }
            (Some(wanted), None) if turn == last && self.attempt.transcript.last().end.is_some() => {
                format!("ended without printing {}", quoted(&wanted.text))
            }
            (Some(wanted), None) => format!("did not print {}", quoted(&wanted.text)),
            (None, Some(found)) => format!("printed {}, which should not be there", quoted(&found.text)),
            (None, None) => "printed something else than it should".to_owned(),
        };
        let [due, printed] = [wanted, found].map(|line| Vec::from_iter(line.map(OutputLine::spot)));
        Loss::new(runs.sentence(turn, &what))
            .shown_by(runs.witness(turn, &due, &printed))
            .hinted(wanted.zip(found).and_then(|(wanted, found)| hint(&wanted.text, &found.text)))
            .of_kind(kind(wanted, found))
    }

    /// Whether the program has printed the line as often as the solution does.
    fn is_printed_elsewhere(&self, wanted: &OutputLine) -> bool {
        let times = |lines: &[OutputLine]| {
            lines.iter().map(|line| line.key().matches(&wanted.key()).count()).sum::<usize>()
        };
        !wanted.key().is_empty() && times(&self.attempt.actual) >= times(&self.attempt.expected)
    }

    fn file(&self, name: &str, wanted: Option<&OutputLine>, found: Option<&OutputLine>) -> Loss {
        let message = match (wanted, found) {
            (Some(wanted), Some(found)) => {
                let (right, wrong) = quoted_pair(&wanted.text, &found.text);
                format!("The file {name} has {wrong} in place of {right}.")
            }
            (Some(wanted), None) => format!("The file {name} ends without {}.", quoted(&wanted.text)),
            (None, found) => {
                format!("The file {name} should end before {}.", quoted(found.map_or("", |line| &line.text)))
            }
        };
        let [right, wrong] = [self.expected, &self.attempt.transcript]
            .map(|run| left_behind(run, name).map(|content| text::decode(content).0));
        let [due, printed] = [wanted, found].map(|line| Vec::from_iter(line.map(|line| line.row)));
        let witness = self.runs().with_file(name, [(right.as_deref(), &due), (wrong.as_deref(), &printed)]);
        Loss::new(message).shown_by(witness).of_kind(format!("{name} {}", kind(wanted, found)))
    }
}

/// What two lines differ in, whatever numbers they hold. Lines of one word each hold nothing but data.
fn kind(wanted: Option<&OutputLine>, found: Option<&OutputLine>) -> String {
    let shape = |line: Option<&OutputLine>| {
        let words = without_numbers(&line?.text);
        let mut words: Vec<&str> = words.split_whitespace().collect();
        words.dedup();
        Some(if words.len() > 1 { words.join(" ") } else { "0".to_owned() })
    };
    [wanted, found].map(|line| shape(line).unwrap_or_default()).join(" / ")
}

fn hint(wanted: &str, found: &str) -> Option<&'static str> {
    if found.ends_with(text::STRAY_BYTE) {
        return Some("That byte is EOF, printed as if it were a character.");
    }
    let squeezed = |line: &str| line.split_whitespace().collect::<String>();
    let (wanted, found) = (squeezed(wanted), squeezed(found));
    if wanted == found {
        Some("Only the spacing differs.")
    } else {
        (wanted.to_lowercase() == found.to_lowercase()).then_some("Only upper and lower case differ.")
    }
}
