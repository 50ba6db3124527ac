//! Transcripts as a program, which stands in for a solution that is not there.

use crate::common::error::{Result, bad_input};
use crate::common::files::Files;
use crate::model::program::{End, Program, Session, Start, Turn};
use crate::model::transcript::Transcript;

pub struct Playback<'a>(pub Vec<&'a Transcript>);

struct Replay<'a> {
    /// The transcripts that fit what has been typed, which are never none.
    fitting: Vec<&'a Transcript>,
    typed: usize,
}

impl Program for Playback<'_> {
    fn start(&self, start: &Start) -> Result<(Box<dyn Session + '_>, Turn)> {
        let fits = |other: &Start| {
            other.arguments == start.arguments
                && other.files == start.files
                && other.input == start.input
                && other.code == start.code
        };
        let mut fitting: Vec<&Transcript> =
            self.0.iter().copied().filter(|other| fits(&other.run.start)).collect();
        fitting.sort_by_key(|other| other.run.start.seed != start.seed);
        let first = fitting
            .first()
            .ok_or_else(|| bad_input("no scenario was recorded with these arguments and files"))?;
        let opening = first.run.turns[0].clone();
        Ok((Box::new(Replay { fitting, typed: 0 }), opening))
    }
}

impl Session for Replay<'_> {
    fn send(&mut self, line: &str) -> Result<Turn> {
        let fits = |transcript: &&Transcript| {
            transcript.run.lines.get(self.typed).is_some_and(|typed| typed == line)
        };
        let fitting: Vec<&Transcript> = self.fitting.iter().copied().filter(fits).collect();
        let Some(first) = fitting.first() else {
            let text = "\n[No scenario was recorded with this input.]\n".to_owned();
            return Ok(Turn { text, end: Some(End::Exited(0)) });
        };
        self.typed += 1;
        let turn = first.run.turns[self.typed].clone();
        self.fitting = fitting;
        Ok(turn)
    }

    fn close_input(&mut self) -> Result<Turn> {
        self.fitting
            .sort_by_key(|other| (other.run.lines.len() != self.typed, other.at_end_of_input.is_none()));
        let recorded =
            self.fitting[0].at_end_of_input.clone().filter(|_| self.fitting[0].run.lines.len() == self.typed);
        Ok(recorded.unwrap_or(Turn { text: String::new(), end: Some(End::Exited(0)) }))
    }

    fn finish(self: Box<Self>) -> Result<Files> {
        let whole = self.fitting.iter().filter(|transcript| transcript.run.lines.len() == self.typed);
        Ok(whole.flat_map(|transcript| transcript.run.files_written.clone()).collect())
    }
}
