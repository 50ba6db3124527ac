//! A run as sentences, on one page for each turn of the script and one for each output file.

use crate::common::text;
use crate::engine::dialogue::pauses;
use crate::engine::prompt::Prompt;
use crate::engine::readers::tokens::{Commas, Figure, Token, joined, tokens};
use crate::engine::readers::words::is_worded;
use crate::games::scripted::case::Script;
use crate::games::scripted::compare::OutputLine;
use crate::games::scripted::fault::{is_text, left_behind};
use crate::games::scripted::fixed_text::asks;
use crate::games::scripted::witness::{LinePlace, Runs, as_compared};
use crate::model::program::Turn;
use crate::model::transcript::Transcript;
use std::collections::BTreeMap;
use std::ops::Range;

/// A line. A prompt is a sentence of its own, whatever shares its line.
#[derive(Clone)]
pub struct Sentence {
    pub text: String,
    pub tokens: Vec<Token>,
    pub spot: LinePlace,
    pub page: usize,
    pub is_prompt: bool,
}

#[derive(Clone)]
pub struct Sheet {
    pub sentences: Vec<Sentence>,
    /// The pages that are turns, of which the opening is the first.
    pub turns: usize,
    /// The names of the pages after those.
    pub files: Vec<String>,
    /// The arguments, and then all that the script types.
    typed: Vec<Token>,
    /// How much of that each turn has seen.
    typed_by: Vec<usize>,
}

/// How the commas between digits are read.
#[derive(Clone, Copy)]
pub enum CommaReading<'a> {
    Always(Commas),
    /// In each line, the way that gives more of the numbers on the solution's sheet.
    Like(&'a Sheet),
}

impl CommaReading<'_> {
    fn tokens(self, line: &str) -> Vec<Token> {
        let solution = match self {
            Self::Always(commas) => return tokens(line, commas),
            Self::Like(solution) => solution,
        };
        let printed = || solution.sentences.iter().flat_map(|sentence| &sentence.tokens);
        let is_printed = |figure: &&Figure| {
            printed().filter_map(|token| token.figure.as_ref()).any(|other| figure.agrees_with(other))
        };
        let shared =
            |line: &[Token]| line.iter().filter_map(|token| token.figure.as_ref()).filter(is_printed).count();
        let (grouped, listed) = (tokens(line, Commas::Thousands), tokens(line, Commas::Separators));
        if listed.len() > grouped.len() && shared(&listed) > shared(&grouped) { listed } else { grouped }
    }
}

/// The prompts with no line break after them that a program has waited at.
pub struct OpenPrompts(Vec<Vec<Token>>);

impl Sentence {
    pub fn has_words(&self) -> bool {
        self.tokens.iter().any(Token::is_word)
    }

    /// The same whatever numbers it holds.
    pub fn shape(&self) -> String {
        shape(&self.tokens)
    }
}

fn shape(tokens: &[Token]) -> String {
    let parts: Vec<&str> =
        tokens.iter().map(|token| if token.figure.is_some() { "0" } else { &token.text }).collect();
    parts.join(" ")
}

impl OpenPrompts {
    pub fn of<'a>(transcripts: impl IntoIterator<Item = &'a Transcript>) -> Self {
        const MOST: usize = 40;
        let turns = transcripts.into_iter().flat_map(|transcript| &transcript.run.turns);
        let open = turns.filter(|turn| turn.end.is_none()).filter_map(|turn| turn.text.rsplit('\n').next());
        let mut shapes = BTreeMap::new();
        for line in crate::engine::readers::words::distinct(open.take(MOST * MOST)) {
            let line = text::plain(line);
            if shapes.len() < MOST && is_worded(&line) && asks(&line) {
                let tokens = tokens(&line, Commas::Separators);
                shapes.insert(shape(&tokens), tokens);
            }
        }
        Self(shapes.into_values().collect())
    }

    /// The length of the shortest of them that the line starts with and goes on after.
    fn leading(&self, line: &[Token]) -> Option<usize> {
        let is_same = |(one, other): (&Token, &Token)| {
            one.text == other.text || (one.figure.is_some() && other.figure.is_some())
        };
        let fitting =
            self.0.iter().filter(|prompt| prompt.len() < line.len() && prompt.iter().zip(line).all(is_same));
        fitting.map(Vec::len).min()
    }
}

impl Sheet {
    /// Reads `runs.actual`.
    pub fn read(script: Script, runs: Runs, prompts: &OpenPrompts, commas: CommaReading) -> Self {
        let run = &script.expected.run;
        let mut typed = commas.tokens(&run.start.arguments.join(" "));
        typed.extend(commas.tokens(run.start.input.as_deref().unwrap_or_default()));
        let mut typed_by = vec![typed.len()];
        for line in &run.lines {
            typed.extend(commas.tokens(line));
            typed_by.push(typed.len());
        }
        let texts = run.files_written.iter().filter(|(_, content)| is_text(content));
        let files = texts.map(|(name, _)| name.clone()).collect();
        let mut sheet = Self { sentences: Vec::new(), turns: run.turns.len(), files, typed, typed_by };
        for line in script.comparison.lines(runs.actual.turns().map(Turn::readable), &[]) {
            let waited =
                runs.actual.run.turns.get(line.turn).filter(|turn| turn.end.is_none() && line.ends_turn);
            let is_prompt = waited.is_some_and(|_| is_request(&line));
            sheet.add(&line, runs.script_turn(line.turn).min(sheet.turns - 1), is_prompt, prompts, commas);
        }
        for (index, name) in sheet.files.clone().iter().enumerate() {
            let content = left_behind(runs.actual, name).map(|content| as_compared(&text::decode(content).0));
            for line in script.comparison.lines(content.as_deref().into_iter(), &[]) {
                sheet.add(&line, sheet.turns + index, false, &OpenPrompts(Vec::new()), commas);
            }
        }
        sheet
    }

    fn add(
        &mut self,
        line: &OutputLine,
        page: usize,
        is_prompt: bool,
        prompts: &OpenPrompts,
        commas: CommaReading,
    ) {
        let pause =
            pauses::announced_at(&line.text).filter(|_| is_prompt || line.ends_turn && page < self.turns);
        let text = &line.text[..pause.unwrap_or(line.text.len())];
        let all = commas.tokens(text);
        let mut push = |part: &[Token], is_prompt| {
            let text = if part.len() == all.len() { text.to_owned() } else { joined(part) };
            self.sentences.push(Sentence { text, tokens: part.to_vec(), spot: line.spot(), page, is_prompt });
        };
        let mut rest = all.as_slice();
        while let Some(length) = prompts.leading(rest) {
            push(&rest[..length], true);
            rest = &rest[length..];
        }
        let (said, asked) =
            rest.split_at(if is_prompt && pause.is_none() { last_sentence(rest) } else { rest.len() });
        for (part, is_prompt) in [(said, false), (asked, true)] {
            if !part.is_empty() {
                push(part, is_prompt);
            }
        }
    }

    /// The sentences on these pages.
    pub fn on(&self, pages: Range<usize>) -> Range<usize> {
        let first = |page| self.sentences.partition_point(|sentence| sentence.page < page);
        first(pages.start)..first(pages.end)
    }

    /// For a run that was not played.
    pub fn emptied(&self) -> Self {
        Self { sentences: Vec::new(), ..self.clone() }
    }

    pub fn pages(&self) -> usize {
        self.turns + self.files.len()
    }

    pub fn file(&self, page: usize) -> Option<&str> {
        self.files.get(page.checked_sub(self.turns)?).map(String::as_str)
    }

    /// What had been typed by then.
    pub fn typed(&self, page: usize) -> &[Token] {
        &self.typed[..self.typed_by[page.min(self.turns - 1)]]
    }
}

fn is_request(line: &OutputLine) -> bool {
    asks(&line.text) || (line.is_open && Prompt::ending(&line.text).is_request())
}

/// The parts in which a text may turn up, where it runs on into a prompt or a pause.
pub fn parts_of(text: &str, commas: Commas) -> Vec<Vec<Token>> {
    let all = tokens(text, commas);
    let (said, asked) = all.split_at(last_sentence(&all));
    let before_pause = pauses::announced_at(text).map(|start| tokens(&text[..start], commas));
    let parts = [said.to_vec(), asked.to_vec()].into_iter().filter(|_| !said.is_empty());
    parts.chain(before_pause).chain([all.clone()]).filter(|part| !part.is_empty()).collect()
}

/// Where the prompt starts in "Too high. Your guess: ".
fn last_sentence(tokens: &[Token]) -> usize {
    let starts_one = |&index: &usize| {
        matches!(tokens[index - 1].text.as_str(), "." | "!")
            && tokens[index].is_spaced
            && tokens[index].is_word()
    };
    (1..tokens.len()).rfind(starts_one).unwrap_or(0)
}
