//! The places in a program's lines that hold values, and what each holds over all its runs.

use super::sheet::Sheet;
use super::vocabulary::{Words, singular, telling};
use crate::engine::readers::tokens::Token;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// The tokens on each side that tell one place from another.
const CONTEXT: usize = 3;
/// A longer row is a list, whatever it starts with.
const LONGEST_TUPLE: usize = 6;

/// What a token of a line is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenPart {
    Fixed,
    Number,
    Text,
}

/// A value, or a list with nothing but commas between its values.
#[derive(Clone)]
pub struct Field {
    pub run: usize,
    pub sentence: usize,
    pub slot: usize,
    pub tokens: Vec<Token>,
    pub is_text: bool,
}

/// The fields that have the same text around them.
#[derive(Clone)]
pub struct ValueSlot {
    pub label: Words,
    pub role: SlotRole,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SlotRole {
    /// It repeats one part of the input.
    Echo,
    Constant,
    /// It counts its own lines.
    Counter,
    Varying,
}

pub struct Fields {
    /// In the order in which they were printed.
    pub all: Vec<Field>,
    pub slots: Vec<ValueSlot>,
}

pub fn is_separator(token: &Token) -> bool {
    matches!(token.text.as_str(), "," | ";" | "|")
}

impl Fields {
    /// `parts` holds, by run and sentence, a part for each token, or none for a sentence to leave out.
    pub fn read(sheets: &[Sheet], parts: &[Vec<Vec<TokenPart>>]) -> Self {
        let mut fields = Self { all: Vec::new(), slots: Vec::new() };
        let mut known: BTreeMap<String, usize> = BTreeMap::new();
        for (run, sheet) in sheets.iter().enumerate() {
            for (index, (sentence, parts)) in sheet.sentences.iter().zip(&parts[run]).enumerate() {
                let (tokens, spans) = (&sentence.tokens, spans(&sentence.tokens, parts));
                for (place, span) in spans.iter().enumerate() {
                    let slot = *known.entry(context(tokens, &spans, place)).or_insert_with(|| {
                        fields
                            .slots
                            .push(ValueSlot { label: label(tokens, &spans, place), role: SlotRole::Varying });
                        fields.slots.len() - 1
                    });
                    let values = span.clone().filter(|&token| parts[token] != TokenPart::Fixed);
                    let is_text = parts[span.clone()].contains(&TokenPart::Text);
                    let tokens = values.map(|token| tokens[token].clone()).collect();
                    fields.all.push(Field { run, sentence: index, slot, tokens, is_text });
                }
            }
        }
        fields.split_tuples(sheets);
        let roles: Vec<SlotRole> = fields.by_slot().iter().map(|fields| role(fields, sheets)).collect();
        fields.slots.iter_mut().zip(roles).for_each(|(slot, role)| slot.role = role);
        fields
    }

    pub fn by_slot(&self) -> Vec<Vec<&Field>> {
        let mut by_slot = vec![Vec::new(); self.slots.len()];
        self.all.iter().for_each(|field| by_slot[field.slot].push(field));
        by_slot
    }

    /// In a row such as `5 120`, where one place repeats the input or counts, each place is a slot.
    fn split_tuples(&mut self, sheets: &[Sheet]) {
        let is_tuple = |fields: &Vec<&Field>| {
            let length = fields[0].tokens.len();
            let is_free = |place| {
                let column: Vec<Field> = fields.iter().map(|field| field.only(place, 0)).collect();
                let column: Vec<&Field> = column.iter().collect();
                !is_constant(&column) && role(&column, sheets) != SlotRole::Varying
            };
            (2..=LONGEST_TUPLE).contains(&length)
                && fields.iter().all(|field| field.tokens.len() == length)
                && (0..length).any(is_free)
                && !(0..length).all(is_free)
        };
        let tuples: Vec<bool> = self.by_slot().iter().map(is_tuple).collect();
        let mut places: BTreeMap<(usize, usize), usize> = BTreeMap::new();
        for field in std::mem::take(&mut self.all) {
            if !tuples[field.slot] {
                self.all.push(field);
                continue;
            }
            self.all.push(field.only(0, field.slot));
            for place in 1..field.tokens.len() {
                let slot = *places.entry((field.slot, place)).or_insert_with(|| {
                    self.slots.push(self.slots[field.slot].clone());
                    self.slots.len() - 1
                });
                self.all.push(field.only(place, slot));
            }
        }
    }
}

impl Field {
    fn only(&self, place: usize, slot: usize) -> Self {
        Self { tokens: vec![self.tokens[place].clone()], slot, ..*self }
    }

    pub fn page(&self, sheets: &[Sheet]) -> usize {
        sheets[self.run].sentences[self.sentence].page
    }
}

fn spans(tokens: &[Token], parts: &[TokenPart]) -> Vec<Range<usize>> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    for index in (0..parts.len()).filter(|&index| parts[index] != TokenPart::Fixed) {
        match spans.last_mut() {
            Some(span) if span.end == index || (span.end + 1 == index && is_separator(&tokens[span.end])) => {
                span.end = index + 1;
            }
            _ => spans.push(index..index + 1),
        }
    }
    spans
}

/// The fixed tokens before a field and after it, up to its neighbours.
fn sides<'a>(tokens: &'a [Token], spans: &[Range<usize>], place: usize) -> (&'a [Token], &'a [Token]) {
    let from = place.checked_sub(1).map_or(0, |before| spans[before].end);
    let to = spans.get(place + 1).map_or(tokens.len(), |next| next.start);
    (&tokens[from..spans[place].start], &tokens[spans[place].end..to])
}

fn context(tokens: &[Token], spans: &[Range<usize>], place: usize) -> String {
    let (before, after) = sides(tokens, spans, place);
    let kept = |token: &&Token| !is_separator(token) && token.text != ".";
    let before = before.iter().rev().filter(kept).take(2 * CONTEXT).map(|token| singular(&token.text));
    let after = after.iter().filter(kept).take(CONTEXT).map(|token| singular(&token.text));
    let edge = |is_edge: bool| if is_edge { "\n" } else { "\t" }.to_owned();
    before
        .chain([edge(place == 0), edge(place + 1 == spans.len())])
        .chain(after)
        .collect::<Vec<_>>()
        .join(" ")
}

/// The words that say what a field is. They follow it in a line such as "2 quarters and 3 dimes".
fn label(tokens: &[Token], spans: &[Range<usize>], place: usize) -> Words {
    let (before, after) = sides(tokens, spans, place);
    let is_introduced = before.last().is_some_and(|token| matches!(token.text.as_str(), ":" | "="));
    let ends_in_words = !telling(sides(tokens, spans, spans.len() - 1).1).is_empty();
    let own = telling(if ends_in_words && !is_introduced { after } else { before });
    if spans.len() > 1 && !own.is_empty() {
        return own;
    }
    let is_fixed = |index: &usize| !spans.iter().any(|span| span.contains(index));
    telling((0..tokens.len().min(100)).filter(is_fixed).map(|index| &tokens[index]))
}

pub fn is_same_value(one: &Token, other: &Token) -> bool {
    match (&one.figure, &other.figure) {
        (Some(one), Some(other)) => one.agrees_with(other),
        _ => one.text == other.text,
    }
}

pub fn is_constant(fields: &[&Field]) -> bool {
    let texts = |field: &Field| field.tokens.iter().map(|token| token.text.clone()).collect::<Vec<_>>();
    fields.iter().all(|field| texts(field) == texts(fields[0]))
}

/// Where these tokens stand among the typed ones.
pub fn places_typed(tokens: &[Token], typed: &[Token]) -> Vec<usize> {
    let is_here = |window: &[Token]| window.iter().zip(tokens).all(|(one, other)| is_same_value(one, other));
    typed
        .windows(tokens.len())
        .enumerate()
        .filter(|(_, window)| is_here(window))
        .map(|(start, _)| start)
        .collect()
}

fn role(fields: &[&Field], sheets: &[Sheet]) -> SlotRole {
    if is_echo(fields, sheets) {
        SlotRole::Echo
    } else if is_constant(fields) {
        SlotRole::Constant
    } else if counts(fields, |field| (field.run, 0))
        || counts(fields, |field| (field.run, field.page(sheets)))
    {
        SlotRole::Counter
    } else {
        SlotRole::Varying
    }
}

/// It always stands at one distance from the start of the input, or from its end so far.
fn is_echo(fields: &[&Field], sheets: &[Sheet]) -> bool {
    let mut common: Option<BTreeSet<isize>> = None;
    for field in fields {
        let typed = sheets[field.run].typed(field.page(sheets));
        let from_end = |start: usize| (start + field.tokens.len()) as isize - typed.len() as isize - 1;
        let places = places_typed(&field.tokens, typed)
            .into_iter()
            .flat_map(|start| [start as isize, from_end(start)]);
        let places: BTreeSet<isize> =
            places.filter(|place| common.as_ref().is_none_or(|all| all.contains(place))).collect();
        if places.is_empty() {
            return false;
        }
        common = Some(places);
    }
    true
}

fn counts(fields: &[&Field], group: impl Fn(&Field) -> (usize, usize)) -> bool {
    let counts_from = |first: usize| {
        fields.chunk_by(|one, next| group(one) == group(next)).all(|fields| {
            (first..)
                .zip(fields)
                .all(|(number, field)| field.tokens.len() == 1 && field.tokens[0].text == number.to_string())
        })
    };
    counts_from(0) || counts_from(1)
}
