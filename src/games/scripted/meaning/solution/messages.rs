//! Which of the solution's lines are messages: those whose coming depends on the input.

use crate::engine::readers::tokens::{Token, joined};
use crate::games::scripted::case::Script;
use crate::games::scripted::meaning::fields::TokenPart;
use crate::games::scripted::meaning::sheet::{Sentence, Sheet};
use crate::games::scripted::meaning::vocabulary::singular;
use std::collections::{BTreeMap, BTreeSet};

/// A run, and a page of it.
type RunPage = (usize, usize);

#[derive(Clone)]
pub struct Message {
    /// Its fixed tokens.
    pub tokens: Vec<Token>,
    /// As it reads, with a mark in place of each value.
    pub pattern: String,
    /// The index of the message that stands for it. Lines that always come together are one message.
    pub case: usize,
    /// It labels a value, as "Profit" and "Loss" do, and that value is the greater part of the answer.
    pub is_label: bool,
}

/// The lines that differ only in their values.
#[derive(Default)]
struct Form {
    tokens: Vec<Token>,
    /// By run and sentence.
    places: Vec<(usize, usize)>,
    /// How often it is on each.
    pages: BTreeMap<RunPage, usize>,
    has_value: bool,
    is_prompt: bool,
    /// What the spec says of it.
    is_answer: Option<bool>,
}

pub struct MessageClues<'a> {
    pub scripts: &'a [Script<'a>],
    pub sheets: &'a [Sheet],
    pub parts: &'a [Vec<Vec<TokenPart>>],
    /// The sentences that hold a value that is an answer, by run and sentence.
    pub valued: &'a BTreeSet<(usize, usize)>,
    /// Nothing was found to vary, so whatever follows the input counts.
    pub takes_all: bool,
}

/// The fixed tokens, in a form that case, plurals and closing punctuation do not change.
pub fn form_of<'a>(tokens: impl IntoIterator<Item = &'a Token>) -> String {
    let kept = tokens.into_iter().filter(|token| token.figure.is_none() && !".,;:!".contains(&token.text));
    kept.map(|token| singular(&token.text)).collect::<Vec<_>>().join(" ")
}

impl MessageClues<'_> {
    /// The messages, and for each place where one is due, by run and sentence, its case.
    pub fn messages(&self) -> (Vec<Message>, BTreeMap<(usize, usize), usize>) {
        let forms = self.forms();
        let closers = self.closers(&forms);
        let varying: Vec<&Form> = forms
            .iter()
            .filter(|form| form.is_answer.unwrap_or_else(|| !self.is_fixed(form, &closers)))
            .collect();
        let valued: Vec<&Form> = forms.iter().filter(|form| form.has_value).collect();
        let is_message = |form: &&Form| match form {
            _ if form.tokens.is_empty() => false,
            Form { has_value: true, .. } => self.is_a_choice_of_label(form, &varying),
            _ => form.is_answer.is_some() || !form.goes_with(&valued),
        };
        let mut kept: Vec<&Form> = varying.iter().copied().filter(is_message).collect();
        let narrower = |form: &Form| -> Vec<&Form> {
            kept.iter().copied().filter(|other| other.pages.len() < form.pages.len()).collect()
        };
        kept = kept
            .iter()
            .copied()
            .filter(|form| form.is_answer.is_some() || form.has_value || !form.goes_with(&narrower(form)))
            .collect();
        let (mut messages, mut due) = (Vec::new(), BTreeMap::new());
        for (index, form) in kept.iter().enumerate() {
            let is_twin = |other: &&Form| {
                other.pages == form.pages && !form.repeats() && other.has_value == form.has_value
            };
            let case = kept[..index].iter().position(is_twin).unwrap_or(index);
            due.extend(form.places.iter().filter(|_| case == index).map(|place| (*place, case)));
            messages.push(Message {
                tokens: form.tokens.clone(),
                pattern: self.pattern(form.places[0]),
                case,
                is_label: form.has_value,
            });
        }
        (messages, due)
    }

    fn sentence(&self, (run, index): (usize, usize)) -> &Sentence {
        &self.sheets[run].sentences[index]
    }

    fn pattern(&self, place: (usize, usize)) -> String {
        let masked = |(token, part): (&Token, &TokenPart)| match part {
            TokenPart::Fixed => token.clone(),
            _ => Token { text: "…".to_owned(), ..token.clone() },
        };
        joined(
            &self
                .sentence(place)
                .tokens
                .iter()
                .zip(&self.parts[place.0][place.1])
                .map(masked)
                .collect::<Vec<_>>(),
        )
    }

    fn forms(&self) -> Vec<Form> {
        let mut forms: Vec<Form> = Vec::new();
        let mut known: BTreeMap<(String, bool), usize> = BTreeMap::new();
        for (run, sheet) in self.sheets.iter().enumerate() {
            for (index, sentence) in
                sheet.sentences.iter().enumerate().filter(|(index, _)| !self.parts[run][*index].is_empty())
            {
                let fixed = sentence
                    .tokens
                    .iter()
                    .zip(&self.parts[run][index])
                    .filter(|(_, part)| **part == TokenPart::Fixed);
                let mut tokens: Vec<Token> = fixed.map(|(token, _)| token.clone()).collect();
                let has_value = self.valued.contains(&(run, index));
                // Signs around a value, and a rule, say nothing.
                if !tokens.iter().any(Token::is_word) && (has_value || tokens.len() > 2) {
                    tokens.clear();
                }
                let form = *known.entry((form_of(&tokens), has_value)).or_insert_with(|| {
                    forms.push(Form { tokens, has_value, ..Form::default() });
                    forms.len() - 1
                });
                let form = &mut forms[form];
                form.places.push((run, index));
                *form.pages.entry((run, sentence.page)).or_default() += 1;
                form.is_prompt |= sentence.is_prompt;
                form.is_answer =
                    form.is_answer.or(self.scripts[run].comparison.calls_an_answer(&sentence.text));
            }
        }
        forms
    }

    /// For each prompt, the pages that it ends.
    fn closers(&self, forms: &[Form]) -> Vec<BTreeSet<RunPage>> {
        let prompts = forms.iter().filter(|form| form.is_prompt);
        prompts.map(|form| form.pages.keys().copied().collect()).collect()
    }

    /// Whether the course of the dialogue alone decides when it comes.
    fn is_fixed(&self, form: &Form, closers: &[BTreeSet<RunPage>]) -> bool {
        let runs = 0..self.sheets.len();
        let has = |page: &RunPage| form.pages.contains_key(page);
        let last_page = |run: usize| (run, self.sheets[run].turns - 1);
        let waits_first = |run: usize| self.sheets[run].turns > 1;
        let is_greeting = runs.clone().all(|run| has(&(run, 0))) && runs.clone().any(waits_first);
        if form.is_prompt || is_greeting || self.takes_all {
            return form.is_prompt || is_greeting;
        }
        let times =
            |run: usize| form.pages.range((run, 0)..(run + 1, 0)).map(|(_, times)| *times).sum::<usize>();
        let is_in_every_run = runs.len() > 1 && runs.clone().all(|run| times(run) == times(0));
        let leads_to_prompt = |pages: &BTreeSet<RunPage>| pages.len() > 1 && pages.iter().all(has);
        let is_on_every_turn = runs.clone().any(|run| self.sheets[run].turns > 2)
            && runs.clone().all(|run| (1..self.sheets[run].turns - 1).all(|page| has(&(run, page))));
        let ended: Vec<RunPage> = runs
            .clone()
            .filter(|&run| self.scripts[run].expected.last().end.is_some())
            .map(last_page)
            .collect();
        let is_farewell = runs.len() > 1 && form.pages.keys().eq(&ended);
        !form.repeats_unevenly()
            && (is_in_every_run
                || closers.iter().any(leads_to_prompt)
                || is_on_every_turn && form.pages.len() > 2
                || is_farewell)
    }

    /// Whether the solution has another label in its place, and chooses by more than the key that was typed.
    fn is_a_choice_of_label(&self, form: &Form, all: &[&Form]) -> bool {
        const LATEST_KEYS: usize = 4;
        let key = |&(run, index): &(usize, usize), back: usize| {
            let typed = self.sheets[run].typed(self.sentence((run, index)).page);
            let token = typed.iter().rev().nth(back)?;
            (token.figure.is_none() || token.text.len() == 1).then_some(&token.text)
        };
        let follows_a_key = |form: &Form| {
            (0..LATEST_KEYS).any(|back| {
                let first = key(&form.places[0], back);
                first.is_some() && form.places.iter().all(|place| key(place, back) == first)
            })
        };
        let is_rival = |other: &&Form| {
            other.has_value
                && !other.tokens.is_empty()
                && !other.pages.keys().any(|page| form.pages.contains_key(page))
                && !follows_a_key(other)
                && other.pages.keys().any(|(_, page)| form.pages.keys().any(|(_, own)| own == page))
        };
        !follows_a_key(form) && all.iter().any(is_rival)
    }
}

impl Form {
    fn repeats(&self) -> bool {
        self.pages.values().any(|times| *times > 1)
    }

    fn repeats_unevenly(&self) -> bool {
        self.repeats() && self.pages.values().min() != self.pages.values().max()
    }

    /// Whether it only ever comes with one of these, and always does, as a heading does.
    fn goes_with(&self, others: &[&Self]) -> bool {
        let is_within = |other: &&&Self| other.pages.keys().all(|page| self.pages.contains_key(page));
        let within: Vec<&&Self> = others.iter().filter(is_within).collect();
        let is_even = |other: &&&Self| other.pages == self.pages;
        (!self.repeats_unevenly() || within.iter().any(is_even))
            && self.pages.keys().all(|page| within.iter().any(|other| other.pages.contains_key(page)))
    }
}
