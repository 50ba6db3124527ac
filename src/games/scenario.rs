//! One scripted run, as a spec asks for it.

use crate::common::files::{self, Files};
use crate::model::program::Start;
use crate::model::transcript::{Recorded, Transcript};

#[derive(Clone, Debug, Default)]
pub struct Scenario {
    pub id: String,
    /// A line each, sent when the program waits.
    pub input: Vec<String>,
    pub hidden: bool,
    pub arguments: Vec<String>,
    /// Put in the working folder.
    pub files: Files,
    /// Fixes the clock and the random numbers, in place of the spec's seed.
    pub seed: Option<u64>,
    /// The files that the program must write.
    pub output_files: Vec<String>,
    /// Whether the input ends after the last line. `None` leaves it to what the solution does.
    pub end_of_input: Option<bool>,
    /// Statements in the solution's language, which run in place of `main`.
    pub code: Option<String>,
    /// Makes many inputs, in place of `input`.
    pub generator: Option<Generator>,
    /// The whole input, given byte for byte and then ended, in place of `input`.
    pub whole_input: Option<String>,
    /// What the program must print, where there is no solution to record.
    pub output: Option<String>,
    /// Told to a student who loses it.
    pub hint: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Generator {
    pub template: String,
    pub cases: usize,
}

impl Generator {
    pub fn digest(&self) -> String {
        files::digest_of_parts([self.template.as_bytes(), self.cases.to_string().as_bytes()])
    }
}

impl Scenario {
    /// `seed` holds unless the scenario has its own.
    pub fn start(&self, seed: u64) -> Start {
        Start {
            arguments: self.arguments.clone(),
            files: self.files.clone(),
            code: self.code.clone(),
            input: self.whole_input.clone(),
            ..Start::seeded(self.seed.unwrap_or(seed))
        }
    }

    /// The key that has changed since it was recorded, if one has.
    pub fn changed_since(&self, recorded: &Recorded) -> Option<&'static str> {
        if recorded.generator != self.generator.as_ref().map(Generator::digest) {
            return Some("generate");
        }
        recorded.transcripts.iter().find_map(|transcript| self.differs_from(transcript))
    }

    fn differs_from(&self, transcript: &Transcript) -> Option<&'static str> {
        let Transcript { run, at_end_of_input } = transcript;
        let ended_by_itself = run.last().end.is_some();
        let same_input = self.input == run.lines || (ended_by_itself && self.input.starts_with(&run.lines));
        let same_end =
            ended_by_itself || self.end_of_input.is_none_or(|ends| ends == at_end_of_input.is_some());
        let unchanged = [
            ("input", same_input || self.generator.is_some()),
            ("input_file", self.whole_input == run.start.input),
            ("arguments", self.arguments == run.start.arguments),
            ("files", self.files == run.start.files),
            ("code", self.code == run.start.code),
            ("seed", self.seed.is_none_or(|seed| seed == run.start.seed)),
            ("output_files", self.output_files.iter().all(|name| run.files_written.contains_key(name))),
            ("end_of_input", same_end),
        ];
        unchanged.into_iter().find_map(|(key, is_same)| (!is_same).then_some(key))
    }
}
