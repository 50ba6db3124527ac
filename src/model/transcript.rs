//! A run as a file that people can read. Nothing is lost on the way there and back.
//!
//! ```text
//! = transcript 1
//! = seed 1
//! = start
//! | Change maker      a line printed
//! :"Cents: "          printed with no line break after it
//! > 25                a line typed
//! | 1 quarter
//! = exit 0
//! ```
//!
//! Text that an editor or Git might alter, such as a trailing space or a CR, is a JSON string.

use crate::common::error::{Result, bad_input};
use crate::common::files::Files;
use crate::common::text;
use crate::model::program::{End, Play, Program, Run, Start, Turn};

const FORMAT: &str = "1";
const BYTES_PER_LINE: usize = 32;

#[derive(Clone, Debug, PartialEq)]
pub struct Transcript {
    pub run: Run,
    /// The answer to the end of input, if that was signalled after the last line.
    pub at_end_of_input: Option<Turn>,
}

impl From<Run> for Transcript {
    fn from(run: Run) -> Self {
        Self { run, at_end_of_input: None }
    }
}

impl Transcript {
    /// The opening, the answer to each line, and the answer to the end of input.
    pub fn turns(&self) -> impl Iterator<Item = &Turn> {
        self.run.turns.iter().chain(&self.at_end_of_input)
    }

    pub fn last(&self) -> &Turn {
        self.at_end_of_input.as_ref().unwrap_or(self.run.last())
    }

    /// The run, with the answer to the end of input as part of its last turn.
    pub fn as_run(&self) -> Run {
        let mut run = self.run.clone();
        if let (Some(last), Some(rest)) = (run.turns.last_mut(), &self.at_end_of_input) {
            *last = Turn { text: format!("{}{}", last.text, rest.text), end: rest.end.clone() };
        }
        run
    }

    /// Takes the end and the files of `whole`, which is this run with a closing pause after it.
    pub fn end_as(&mut self, whole: Self) {
        let last = self.at_end_of_input.as_mut().or(self.run.turns.last_mut()).expect("a run has an opening");
        last.end = whole.last().end.clone();
        self.run.files_written = whole.run.files_written;
    }

    /// As a terminal would show it, with the arguments and files around it.
    pub fn as_seen(&self) -> String {
        let Run { start, lines, turns, files_written } = &self.run;
        let listed = |verb: &str, files: &Files| -> String {
            let each = |(name, content)| {
                format!("[{verb} {name}]\n{}\n", String::from_utf8_lossy(Vec::as_slice(content)).trim_end())
            };
            files.iter().map(each).collect()
        };
        let mut seen = listed("given", &start.files);
        if let Some(code) = &start.code {
            seen += &format!("[code]\n{}\n[prints]\n", code.trim_end());
        } else if !start.arguments.is_empty() || !start.files.is_empty() {
            seen += &format!("{}]\n", [&["[run".to_owned()], start.arguments.as_slice()].concat().join(" "));
        }
        if let Some(input) = &start.input {
            seen += &format!("[input]\n{}\n[prints]\n", input.trim_end());
        }
        seen += &turns[0].text;
        for (line, turn) in lines.iter().zip(&turns[1..]) {
            seen += &format!("{line}\n{}", turn.text);
        }
        if let Some(turn) = &self.at_end_of_input {
            seen += &format!("[end of input]\n{}", turn.text);
        }
        text::plain(&format!("{}\n{}", seen.trim_end(), listed("writes", files_written)))
    }

    /// A run that failed is shown as such, but is no transcript to read back.
    pub fn write(&self) -> String {
        let Run { start, lines, turns, files_written } = &self.run;
        let mut out = format!("= transcript {FORMAT}\n= seed {}\n", start.seed);
        for argument in &start.arguments {
            push(&mut out, "= argument", argument);
        }
        push_files(&mut out, "= given", &start.files);
        if let Some(code) = &start.code {
            out.push_str("= code\n");
            push_printed(&mut out, code);
        }
        if let Some(input) = &start.input {
            out.push_str("= input\n");
            push_printed(&mut out, input);
        }
        out.push_str("= start\n");
        push_printed(&mut out, &turns[0].text);
        for (line, turn) in lines.iter().zip(&turns[1..]) {
            push(&mut out, ">", line);
            push_printed(&mut out, &turn.text);
        }
        if let Some(turn) = &self.at_end_of_input {
            out.push_str("= end-of-input\n");
            push_printed(&mut out, &turn.text);
        }
        match &self.last().end {
            None => out.push_str("= waiting\n"),
            Some(End::Exited(status)) => push(&mut out, "= exit", &status.to_string()),
            Some(End::Failed(failure)) => push(&mut out, "= failed", &failure.what),
        }
        push_files(&mut out, "= wrote", files_written);
        out
    }
}

/// What is stored of one scenario.
#[derive(Clone, Debug, PartialEq)]
pub struct Recorded {
    /// One, unless the scenario's inputs are generated.
    pub transcripts: Vec<Transcript>,
    /// The digest of what generated them.
    pub generator: Option<String>,
}

impl From<Transcript> for Recorded {
    fn from(transcript: Transcript) -> Self {
        Self { transcripts: vec![transcript], generator: None }
    }
}

impl Recorded {
    pub fn write(&self) -> String {
        let heading = self.generator.iter().map(|digest| format!("= generated {digest}\n"));
        heading.chain(self.transcripts.iter().map(Transcript::write)).collect::<Vec<_>>().join("\n")
    }

    /// `name` is the file as errors name it.
    pub fn read(name: &str, bytes: &[u8]) -> Result<Self> {
        let source = text::decode_own(bytes).ok_or_else(|| {
            bad_input(format!("{name} is not UTF-8. Save it as UTF-8, or record it again."))
        })?;
        let mut reader = Reader { lines: source.lines().collect(), taken: 0 };
        reader.recorded().map_err(|why| bad_input(format!("{name}, line {}: {why}", reader.taken + 1)))
    }
}

/// Makes a transcript of a program as it is played. Once that has ended, nothing more is typed.
pub struct Recorder<'a> {
    play: Play<'a>,
    /// How much of the last turn's text came before the end of input.
    closed_at: Option<usize>,
}

impl<'a> Recorder<'a> {
    pub fn start(program: &'a dyn Program, start: Start) -> Result<Self> {
        Ok(Self { play: Play::start(program, start)?, closed_at: None })
    }

    pub fn is_waiting(&self) -> bool {
        self.play.is_waiting() && self.closed_at.is_none()
    }

    /// So far, with the answer to the end of input as part of the last turn.
    pub fn run(&self) -> &Run {
        self.play.run()
    }

    pub fn last(&self) -> &Turn {
        self.play.run().last()
    }

    pub fn send_all(&mut self, lines: &[impl AsRef<str>]) -> Result<()> {
        lines.iter().try_for_each(|line| self.play.send(line.as_ref()).map(drop))
    }

    pub fn close_input(&mut self) -> Result<()> {
        if self.is_waiting() {
            self.closed_at = Some(self.play.run().last().text.len());
            self.play.close_input()?;
        }
        Ok(())
    }

    /// So far, and without the files written.
    pub fn transcript(&self) -> Transcript {
        split(self.play.run().clone(), self.closed_at)
    }

    pub fn finish(self) -> Result<Transcript> {
        Ok(split(self.play.finish()?, self.closed_at))
    }
}

fn split(mut run: Run, closed_at: Option<usize>) -> Transcript {
    let last = run.turns.last_mut().expect("a run has an opening");
    let at_end_of_input = closed_at.map(|at| Turn { text: last.text.split_off(at), end: last.end.take() });
    Transcript { run, at_end_of_input }
}

fn push(out: &mut String, mark: &str, content: &str) {
    let is_fragile =
        content.ends_with(char::is_whitespace) || text::safe(content) != content || content.contains('\n');
    out.push_str(mark);
    if is_fragile {
        out.push_str(&serde_json::Value::from(content).to_string());
    } else if !content.is_empty() {
        out.push(' ');
        out.push_str(content);
    }
    out.push('\n');
}

fn push_printed(out: &mut String, printed: &str) {
    for line in printed.split_inclusive('\n') {
        match line.strip_suffix('\n') {
            Some(whole) => push(out, "|", whole),
            None => push(out, ":", line),
        }
    }
}

fn push_files(out: &mut String, mark: &str, files: &Files) {
    for (name, content) in files {
        push(out, mark, name);
        match std::str::from_utf8(content) {
            Ok(text) => push_printed(out, text),
            Err(_) => content.chunks(BYTES_PER_LINE).for_each(|bytes| push(out, "x", &text::hex(bytes))),
        }
    }
}

struct Reader<'a> {
    lines: Vec<&'a str>,
    taken: usize,
}

impl Reader<'_> {
    fn recorded(&mut self) -> Result<Recorded, String> {
        let generator = self.take("= generated");
        let mut transcripts = vec![self.transcript()?];
        while self.peek().is_some() {
            if generator.is_none() {
                return Err("the transcript should end here".to_owned());
            }
            transcripts.push(self.transcript()?);
        }
        Ok(Recorded { transcripts, generator })
    }

    fn transcript(&mut self) -> Result<Transcript, String> {
        let format = self.expect("= transcript")?;
        if format != FORMAT {
            self.taken -= 1;
            return Err(format!(
                "this transcript has format {format}, and this mazegrade reads format {FORMAT}"
            ));
        }
        let mut start = Start::seeded(self.number("= seed")?);
        while let Some(argument) = self.take("= argument") {
            start.arguments.push(argument);
        }
        start.files = self.files("= given")?;
        start.code = self.take("= code").map(|_| self.printed());
        start.input = self.take("= input").map(|_| self.printed());
        self.expect("= start")?;
        let (mut lines, mut turns) = (Vec::new(), vec![Turn::waiting(self.printed())]);
        while let Some(line) = self.take(">") {
            lines.push(line);
            turns.push(Turn::waiting(self.printed()));
        }
        let mut at_end_of_input = self.take("= end-of-input").map(|_| Turn::waiting(self.printed()));
        if self.take("= waiting").is_none() {
            let last = at_end_of_input.as_mut().or(turns.last_mut()).expect("a run has an opening");
            last.end = Some(End::Exited(self.number("= exit")?));
        }
        let files_written = self.files("= wrote")?;
        Ok(Transcript { run: Run { start, lines, turns, files_written }, at_end_of_input })
    }

    fn printed(&mut self) -> String {
        let mut printed = String::new();
        while let Some(line) = self.take("|") {
            printed.push_str(&line);
            printed.push('\n');
        }
        printed + &self.take(":").unwrap_or_default()
    }

    fn files(&mut self, mark: &str) -> Result<Files, String> {
        let mut files = Files::new();
        while let Some(name) = self.take(mark) {
            let mut content = self.printed().into_bytes();
            while let Some(digits) = self.take("x") {
                content.extend(text::from_hex(&digits).ok_or("the line above is not hexadecimal")?);
            }
            files.insert(name, content);
        }
        Ok(files)
    }

    fn number<T: std::str::FromStr>(&mut self, mark: &str) -> Result<T, String> {
        self.expect(mark)?.parse().map_err(|_| format!("`{mark}`, on the line above, needs a number"))
    }

    fn expect(&mut self, mark: &str) -> Result<String, String> {
        self.take(mark).ok_or_else(|| format!("this is no line of a transcript, or `{mark}` is missing"))
    }

    /// The next line's content, if it has this mark.
    fn take(&mut self, mark: &str) -> Option<String> {
        let rest = self.peek()?.strip_prefix(mark)?;
        let content = match rest.strip_prefix(' ') {
            Some(verbatim) => verbatim.to_owned(),
            None if rest.is_empty() => String::new(),
            None => serde_json::from_str(rest).ok()?,
        };
        self.taken += 1;
        Some(content)
    }

    fn peek(&mut self) -> Option<&str> {
        while self.lines.get(self.taken)?.trim().is_empty() {
            self.taken += 1;
        }
        Some(self.lines[self.taken].trim_end())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::collection::{btree_map, vec};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    const SAMPLE: &str =
        "= transcript 1\n= seed 7\n= start\n| Change maker\n|\n:\"Cents: \"\n> 25\n| 1 quarter\n= exit 0\n";

    fn read(source: &str) -> Transcript {
        Recorded::read("t", source.as_bytes()).unwrap().transcripts.remove(0)
    }

    #[test]
    fn a_transcript_reads_like_the_session_however_it_was_saved() {
        let transcript = read(SAMPLE);
        assert_eq!(transcript.run.turns[0], Turn::waiting("Change maker\n\nCents: "));
        assert_eq!(transcript.run.lines, ["25"]);
        assert_eq!(transcript.write(), SAMPLE);
        let resaved = format!("\u{feff}{}\r\n", SAMPLE.replace('\n', " \r\n"));
        assert_eq!(read(&resaved), transcript);
    }

    #[test]
    fn a_broken_transcript_is_refused_with_its_line() {
        let error = |source: String| Recorded::read("t.txt", source.as_bytes()).unwrap_err().to_string();
        assert!(error(SAMPLE.replace("| 1 quarter", "1 quarter")).starts_with("t.txt, line 8:"));
        assert!(error(SAMPLE.replace("= exit 0\n", "")).contains("`= exit` is missing"));
        assert!(error(SAMPLE.replace("transcript 1", "transcript 2")).contains("has format 2"));
    }

    const AWKWARD: &str = "[ \n\r\t\"\\\\|:>=xé\u{1b}\u{85}\u{feff}\u{2028}]{0,8}";

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]
        #[test]
        fn nothing_is_lost(
            opening in AWKWARD,
            exchanges in vec((AWKWARD, AWKWARD), 0..4),
            arguments in vec(AWKWARD, 0..3),
            files in btree_map(AWKWARD, vec(any::<u8>(), 0..40), 0..3),
            input in proptest::option::of(AWKWARD),
            last_words in proptest::option::of(AWKWARD),
        ) {
            let (lines, answers): (Vec<_>, Vec<_>) = exchanges.into_iter().unzip();
            let turns = [opening].into_iter().chain(answers).map(Turn::waiting).collect();
            let start = Start { arguments, input, files: files.clone(), ..Start::seeded(3) };
            let transcript = Transcript {
                run: Run { start, lines, turns, files_written: files },
                at_end_of_input: last_words.map(|text| Turn { text, end: Some(End::Exited(-1)) }),
            };
            prop_assert_eq!(&read(&transcript.write()), &transcript);
            let several = Recorded { transcripts: vec![transcript; 2], generator: Some("ab".to_owned()) };
            prop_assert_eq!(Recorded::read("t", several.write().as_bytes()).unwrap(), several);
        }
    }
}
