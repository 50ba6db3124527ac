//! A fault or a slip as a sentence, with the run that shows it.

use super::compare::{Difference, Line};
use super::trial::{Attempt, Fault};
use super::wording::Slip;
use crate::finding::{Loss, Step, Witness};
use crate::text;
use crate::transcript::Transcript;

const LONGEST_QUOTE: usize = 80;

pub struct Telling<'a> {
    pub expected: &'a Transcript,
    pub attempt: &'a Attempt,
}

impl Telling<'_> {
    pub fn fault(&self, fault: &Fault) -> Loss {
        let last = self.attempt.transcript.turns().count() - 1;
        match fault {
            Fault::Output(difference) => self.difference(*difference),
            Fault::Failed(failure) => self.loss(last, &failure.what).at(failure.place.clone()),
            Fault::Recited => self.loss(0, "had already printed the answers"),
            Fault::DidNothing => {
                Loss::new("The program ended without printing anything.").shown_by(self.witness(0))
            }
            Fault::EndedEarly => {
                let unread = quoted(&self.expected.run.lines[self.attempt.transcript.run.lines.len()]);
                self.loss(last, &format!("ended, but it should have gone on to read {unread}"))
            }
            Fault::DidNotEnd => self.loss(last, "should have ended, but it waited for more input"),
            Fault::FileMissing(name) => {
                Loss::new(format!("The program did not write {name}.")).shown_by(self.witness(last))
            }
            Fault::File { name, expected, actual } => self.file(name, expected, actual, last),
        }
    }

    pub fn slip(&self, slip: Slip) -> Loss {
        let Attempt { expected, actual, .. } = self.attempt;
        self.lines(slip.expected.map(|line| &expected[line]), slip.actual.map(|line| &actual[line]))
    }

    fn difference(&self, Difference { at, since }: Difference) -> Loss {
        let Attempt { expected, actual, .. } = self.attempt;
        // Where one line is the start of the other, the difference lies past the shorter one's end.
        let is_near = at.expected <= since.expected + 1 && at.actual <= since.actual + 1;
        let at = if is_near { since } else { at };
        let (wanted, found) = (expected.get(at.expected), actual.get(at.actual));
        let same = |one: Option<&Line>, other: Option<&Line>| {
            one.zip(other).is_some_and(|(one, other)| one.key() == other.key())
        };
        let is_next = !same(wanted, found);
        if is_next && same(expected.get(at.expected + 1), found) && !same(wanted, actual.get(at.actual + 1)) {
            self.lines(wanted, None)
        } else if is_next
            && same(wanted, actual.get(at.actual + 1))
            && !same(expected.get(at.expected + 1), found)
        {
            self.lines(None, found)
        } else {
            self.lines(wanted, found)
        }
    }

    fn lines(&self, wanted: Option<&Line>, found: Option<&Line>) -> Loss {
        let last = self.attempt.transcript.turns().count() - 1;
        let has_ended = self.attempt.transcript.last().end.is_some();
        match (wanted, found) {
            (Some(wanted), Some(found)) => {
                let (right, wrong) = quoted_pair(&wanted.text, &found.text);
                self.loss(
                    wanted.turn.max(found.turn).min(last),
                    &format!("printed {wrong} in place of {right}"),
                )
                .hinted(hint(&wanted.text, &found.text))
            }
            (Some(wanted), None) if wanted.turn >= last && has_ended => {
                self.loss(last, &format!("ended without printing {}", quoted(&wanted.text)))
            }
            (Some(wanted), None) => {
                self.loss(wanted.turn.min(last), &format!("did not print {}", quoted(&wanted.text)))
            }
            (None, Some(found)) => {
                self.loss(found.turn, &format!("printed {}, which should not be there", quoted(&found.text)))
            }
            (None, None) => self.loss(last, "printed something else than it should"),
        }
    }

    fn file(&self, name: &str, expected: &str, actual: &str, last: usize) -> Loss {
        let message = match (expected.lines().next(), actual.lines().next()) {
            (Some(wanted), Some(found)) => {
                let (right, wrong) = quoted_pair(wanted, found);
                format!("The file {name} has {wrong} in place of {right}.")
            }
            (Some(wanted), None) => format!("The file {name} ends without {}.", quoted(wanted)),
            (None, found) => {
                format!("The file {name} should end before {}.", quoted(found.unwrap_or_default()))
            }
        };
        let mut witness = self.witness(last);
        let Step { expected: right, actual: wrong } = witness.steps.last_mut().expect("a run has an opening");
        for (shown, content) in [(right, expected), (wrong, actual)] {
            *shown = text::excerpt(&format!("{shown}\n[{name}, from the first difference]\n{content}"));
        }
        Loss::new(message).shown_by(witness)
    }

    /// `what` completes "the program …".
    fn loss(&self, turn: usize, what: &str) -> Loss {
        let typed = &self.attempt.transcript.run.lines;
        let when = match turn.checked_sub(1).map(|index| typed.get(index)) {
            None if self.expected.run.lines.is_empty() => "The".to_owned(),
            None => "Before any input, the".to_owned(),
            Some(None) => "At the end of input, the".to_owned(),
            Some(Some(line)) if line.is_empty() => "After an empty line, the".to_owned(),
            Some(Some(line)) => format!("After the input {}, the", quoted(line)),
        };
        Loss::new(format!("{when} program {what}.")).shown_by(self.witness(turn))
    }

    fn witness(&self, turn: usize) -> Witness {
        let (reference, run) = (self.expected.as_run(), self.attempt.transcript.as_run());
        let expected =
            |index: usize| reference.turns.get(index).map(|turn| turn.text.clone()).unwrap_or_default();
        Witness::of(&run, turn.min(run.lines.len()), expected)
    }
}

fn hint(wanted: &str, found: &str) -> Option<&'static str> {
    let squeezed = |line: &str| line.split_whitespace().collect::<String>();
    let (wanted, found) = (squeezed(wanted), squeezed(found));
    if wanted == found {
        Some("Only the spacing differs.")
    } else {
        (wanted.to_lowercase() == found.to_lowercase()).then_some("Only upper and lower case differ.")
    }
}

fn quoted(line: &str) -> String {
    if line.is_empty() {
        "a blank line".to_owned()
    } else {
        format!("\"{}\"", text::clip(line, LONGEST_QUOTE))
    }
}

/// Two lines, without as much of a long common start as would hide their difference.
fn quoted_pair(wanted: &str, found: &str) -> (String, String) {
    let common = wanted.chars().zip(found.chars()).take_while(|(one, other)| one == other).count();
    if common < LONGEST_QUOTE * 3 / 4 {
        return (quoted(wanted), quoted(found));
    }
    let tail = |line: &str| {
        quoted(&format!("…{}", line.chars().skip(common - LONGEST_QUOTE / 4).collect::<String>()))
    };
    (tail(wanted), tail(found))
}
