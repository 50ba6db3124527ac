//! What the solution and a program print over the same stretch of a script, and how the two differ.

use super::sheet::{Sentence, Sheet};
use super::solution::{AnswerKey, Due};
use crate::games::scripted::compare::Comparison;
use std::ops::Range;

pub struct Section<'a> {
    pub run: usize,
    pub pages: Range<usize>,
    pub comparison: &'a Comparison,
    pub due: Due<'a>,
    pub solution: &'a Sheet,
    pub sheet: &'a Sheet,
    /// The program's sentences.
    pub printed: Range<usize>,
}

/// How a section is not right. Sentences are given by their indexes.
#[derive(Clone, Default)]
pub struct AnswerDifference {
    /// Completes "the program …".
    pub what: String,
    pub due: Vec<usize>,
    pub printed: Vec<usize>,
    pub hint: Option<&'static str>,
    /// The same wherever the same mistake shows.
    pub kind: String,
    /// What the program answered, whatever its wording.
    pub answer: Option<String>,
    /// It could be right. Then `what` is a whole sentence.
    pub is_unclear: bool,
}

impl<'a> Section<'a> {
    pub fn new(
        key: &'a AnswerKey,
        run: usize,
        pages: Range<usize>,
        comparison: &'a Comparison,
        sheet: &'a Sheet,
    ) -> Self {
        let solution = &key.sheets[run];
        let (due, printed) = (key.due(run, solution.on(pages.clone())), sheet.on(pages.clone()));
        Self { run, pages, comparison, due, solution, sheet, printed }
    }

    pub fn sentences(&self) -> impl DoubleEndedIterator<Item = (usize, &'a Sentence)> + use<'a> {
        let sheet = self.sheet;
        self.printed.clone().map(move |index| (index, &sheet.sentences[index]))
    }

    /// It comes before any input, and nothing in it depends on the scenario.
    pub fn is_greeting(&self) -> bool {
        self.pages == (0..1) && self.solution.turns > 1 && self.due.is_empty()
    }

    /// The program prints just what the solution does.
    pub fn is_identical(&self) -> bool {
        let expected = &self.solution.sentences[self.solution.on(self.pages.clone())];
        let texts = |sentences: &'a [Sentence]| sentences.iter().map(|sentence| &sentence.text);
        texts(expected).eq(texts(&self.sheet.sentences[self.printed.clone()]))
    }
}
