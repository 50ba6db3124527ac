//! The answer key: what in the solution's transcripts is an answer, and what is fixed text.

mod messages;
mod parts;
mod summary;
mod values;

pub use messages::{Message, form_of};

use super::fields::{Fields, TokenPart};
use super::frame::Frame;
use super::grid::{CellGrid, Pictures};
use super::literals::Literals;
use super::sheet::{CommaReading, OpenPrompts, Sentence, Sheet};
use super::vocabulary::Words;
use crate::engine::readers::tokens::{Commas, Token};
use crate::games::scripted::case::Script;
use crate::games::scripted::witness::Runs;
use parts::Cover;
use std::collections::BTreeSet;
use std::ops::Range;

pub struct AnswerKey {
    /// One for each script.
    pub sheets: Vec<Sheet>,
    pub answers: Vec<Answers>,
    pub commas: Commas,
    /// The label of each slot.
    pub labels: Vec<Words>,
    /// Those around the text that the solution makes.
    pub frames: Vec<Frame>,
    pub messages: Vec<Message>,
    pub pictures: Pictures,
    /// By run, sentence and token. A drawing's rows have none.
    parts: Vec<Vec<Vec<TokenPart>>>,
}

/// Those of one run, in the order of its sentences.
#[derive(Default)]
pub struct Answers {
    values: Vec<Value>,
    /// Each with its sentence first, and then its case.
    messages: Vec<(usize, usize)>,
}

/// A number, or a word or a sign of a text.
pub struct Value {
    pub token: Token,
    pub sentence: usize,
    pub slot: usize,
    pub is_text: bool,
}

/// The answers in some of a run's sentences.
#[derive(Clone, Copy)]
pub struct Due<'a> {
    pub values: &'a [Value],
    pub messages: &'a [(usize, usize)],
    pub pictures: &'a [CellGrid],
}

impl Due<'_> {
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
            && self.messages.is_empty()
            && self.pictures.iter().all(|picture| picture.is_given)
    }
}

impl AnswerKey {
    pub fn learn(scripts: &[Script], literals: &Literals) -> Self {
        let commas = if literals.0.contains(",") { Commas::Separators } else { Commas::Thousands };
        let prompts = OpenPrompts::of(scripts.iter().map(|script| script.expected));
        let read = |script: &Script| {
            Sheet::read(
                *script,
                Runs::new(script.expected, script.expected),
                &prompts,
                CommaReading::Always(commas),
            )
        };
        let sheets: Vec<Sheet> = scripts.iter().map(read).collect();
        let pictures = Pictures::learn(scripts, &sheets, literals);
        let is_drawn = |run: usize, index: usize| pictures.is_drawn(run, index);
        let each = || {
            sheets
                .iter()
                .enumerate()
                .flat_map(|(run, sheet)| sheet.sentences.iter().enumerate().map(move |line| (run, line)))
        };
        let written: Vec<&Sentence> =
            each().filter(|(run, (index, _))| !is_drawn(*run, *index)).map(|(_, (_, line))| line).collect();
        let cover = Cover::learn(literals, commas, &written);
        let mut parts = vec![Vec::new(); sheets.len()];
        for (run, (index, sentence)) in each() {
            parts[run].push(if is_drawn(run, index) { Vec::new() } else { cover.parts(&sentence.tokens) });
        }
        let fields = Fields::read(&sheets, &parts);
        let mut key = Self {
            answers: Vec::new(),
            commas,
            labels: fields.slots.iter().map(|slot| slot.label.clone()).collect(),
            frames: cover.frames().cloned().collect(),
            messages: Vec::new(),
            pictures,
            sheets,
            parts,
        };
        key.find_answers(scripts, &fields, &cover, false);
        if !key.has_answers() {
            key.find_answers(scripts, &fields, &cover, true);
        }
        key
    }

    fn find_answers(&mut self, scripts: &[Script], fields: &Fields, cover: &Cover, takes_all: bool) {
        let (sheets, parts) = (self.sheets.as_slice(), self.parts.as_slice());
        let is_answer = values::ValueClues { scripts, sheets, parts, fields, cover, takes_all }.answers();
        let mut answers: Vec<Answers> = sheets.iter().map(|_| Answers::default()).collect();
        let mut valued = BTreeSet::new();
        for (field, _) in fields.all.iter().zip(is_answer).filter(|(_, is_answer)| *is_answer) {
            valued.insert((field.run, field.sentence));
            let value = |token: &Token| Value {
                token: token.clone(),
                sentence: field.sentence,
                slot: field.slot,
                is_text: field.is_text,
            };
            answers[field.run].values.extend(field.tokens.iter().map(value));
        }
        // A line whose text is empty or blank is still that line, and no message.
        for (run, sheet) in sheets.iter().enumerate() {
            let is_framed = |sentence: &Sentence| {
                self.frames.iter().any(|frame| !frame.is_bare() && frame.fit(&sentence.tokens, &[]).is_some())
            };
            let is_empty = |&index: &usize| {
                parts[run][index].iter().all(|part| *part == TokenPart::Fixed)
                    && is_framed(&sheet.sentences[index])
            };
            valued.extend((0..sheet.sentences.len()).filter(is_empty).map(|index| (run, index)));
        }
        let (messages, due) =
            messages::MessageClues { scripts, sheets, parts, valued: &valued, takes_all }.messages();
        for ((run, sentence), case) in due {
            answers[run].messages.push((sentence, case));
        }
        (self.answers, self.messages) = (answers, messages);
    }

    /// Whether its values stand alone on their lines, so that any such line is one of them.
    pub fn labels_nothing(&self) -> bool {
        self.answers
            .iter()
            .flat_map(|answers| &answers.values)
            .all(|value| self.labels[value.slot].is_empty())
    }

    pub fn has_answers(&self) -> bool {
        (0..self.sheets.len()).any(|run| !self.due(run, 0..usize::MAX).is_empty())
    }

    pub fn due(&self, run: usize, sentences: Range<usize>) -> Due<'_> {
        let answers = &self.answers[run];
        Due {
            values: within(&answers.values, &sentences, |value| value.sentence),
            messages: within(&answers.messages, &sentences, |message| message.0),
            pictures: within(&self.pictures.by_run[run], &sentences, |picture| picture.sentences.start),
        }
    }
}

fn within<'a, T>(items: &'a [T], sentences: &Range<usize>, sentence: impl Fn(&T) -> usize) -> &'a [T] {
    let first = |bound| items.partition_point(|item| sentence(item) < bound);
    &items[first(sentences.start)..first(sentences.end)]
}
