//! Which of the numbers and texts that the solution prints are answers.

use super::parts::Cover;
use crate::games::scripted::case::Script;
use crate::games::scripted::meaning::fields::{
    Field, Fields, SlotRole, TokenPart, is_constant, places_typed,
};
use crate::games::scripted::meaning::sheet::Sheet;
use std::collections::BTreeSet;

pub struct ValueClues<'a> {
    pub scripts: &'a [Script<'a>],
    pub sheets: &'a [Sheet],
    pub parts: &'a [Vec<Vec<TokenPart>>],
    pub fields: &'a Fields,
    pub cover: &'a Cover,
    /// Nothing was found to vary, so whatever follows the input counts.
    pub takes_all: bool,
}

impl ValueClues<'_> {
    /// For each field.
    pub fn answers(&self) -> Vec<bool> {
        let by_slot = self.fields.by_slot();
        let is_fixed: Vec<bool> = by_slot.iter().map(|fields| self.is_fixed(fields)).collect();
        let listed_back = self.listed_back(&by_slot);
        let role = |field: &Field| {
            if listed_back.contains(&field.slot) {
                SlotRole::Echo
            } else {
                self.fields.slots[field.slot].role
            }
        };
        let lines =
            self.fields.all.chunk_by(|one, next| (one.run, one.sentence) == (next.run, next.sentence));
        let mut answers = Vec::new();
        for line in lines {
            let (run, index) = (line[0].run, line[0].sentence);
            let sentence = &self.sheets[run].sentences[index];
            let mut fixed = sentence
                .tokens
                .iter()
                .zip(&self.parts[run][index])
                .filter(|(_, part)| **part == TokenPart::Fixed);
            let has_label = fixed.any(|(token, _)| token.is_word());
            let has_result = line.iter().any(|field| {
                matches!(role(field), SlotRole::Varying | SlotRole::Constant) && !is_fixed[field.slot]
            });
            let is_greeting = sentence.page == 0 && self.is_in_every_opening(&sentence.text);
            let is_answer = |field: &Field| match role(field) {
                _ if sentence.is_prompt || is_greeting => false,
                _ if self.takes_all => sentence.page > 0 || self.sheets[run].turns == 1,
                _ if is_fixed[field.slot] => false,
                SlotRole::Echo => !has_label && !has_result && line.len() == 1,
                SlotRole::Counter => !has_result,
                SlotRole::Constant | SlotRole::Varying => true,
            };
            let said = self.scripts[run].comparison.calls_an_answer(&sentence.text);
            answers.extend(line.iter().map(|field| said.unwrap_or_else(|| is_answer(field))));
        }
        answers
    }

    /// Every run prints it before it first waits, as it may a menu or the numbers of a board's cells.
    fn is_in_every_opening(&self, line: &str) -> bool {
        let has_it = |sheet: &Sheet| {
            sheet.turns > 1 && sheet.sentences[sheet.on(0..1)].iter().any(|other| other.text == line)
        };
        self.sheets.len() > 1 && self.sheets.iter().all(has_it)
    }

    /// It is always the same, and is either part of a sentence in the source or there in every run.
    fn is_fixed(&self, fields: &[&Field]) -> bool {
        let first = fields[0];
        let sentence = &self.sheets[first.run].sentences[first.sentence];
        let runs: BTreeSet<usize> = fields.iter().map(|field| field.run).collect();
        let is_everywhere = runs.len() == self.sheets.len();
        let is_opening =
            fields.iter().all(|field| field.page(self.sheets) == 0 && self.sheets[field.run].turns > 1);
        is_constant(fields)
            && ((sentence.has_words() && self.cover.is_literal(&sentence.tokens, &first.tokens))
                || (is_everywhere
                    && (runs.len() > 1 || (is_opening && self.scripts[0].expected.run.start.is_bare()))))
    }

    /// The slots that between them repeat a typed list in its order, as in "4 is even", "7 is odd".
    fn listed_back(&self, by_slot: &[Vec<&Field>]) -> BTreeSet<usize> {
        let typed = |field: &Field| self.sheets[field.run].typed(field.page(self.sheets));
        let is_typed = |field: &&Field| !places_typed(&field.tokens, typed(field)).is_empty();
        let is_candidate = |slot: &usize| {
            let known = &self.fields.slots[*slot];
            known.role != SlotRole::Echo && !known.label.is_empty() && by_slot[*slot].iter().all(is_typed)
        };
        let slots: BTreeSet<usize> = (0..by_slot.len()).filter(is_candidate).collect();
        let fields: Vec<&Field> =
            self.fields.all.iter().filter(|field| slots.contains(&field.slot)).collect();
        let pages: Vec<&[&Field]> = fields
            .chunk_by(|one, next| (one.run, one.page(self.sheets)) == (next.run, next.page(self.sheets)))
            .collect();
        let is_in_order = |page: &&[&Field]| {
            let tokens: Vec<_> = page.iter().flat_map(|field| field.tokens.clone()).collect();
            !places_typed(&tokens, typed(page[0])).is_empty()
        };
        let is_list = pages.iter().any(|page| page.len() > 2) && pages.iter().all(is_in_order);
        if is_list { slots } else { BTreeSet::new() }
    }
}
