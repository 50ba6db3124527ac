//! Sets the values that a program offers in one section against those that are due.

use crate::engine::readers::tokens::Token;
use crate::games::scripted::compare::Comparison;
use crate::games::scripted::meaning::solution::Value;
use std::collections::BTreeSet;

/// Longer lists are compared only in order.
const MOST_REORDERED: usize = 2000;

/// A value in one of the program's slots.
#[derive(Clone, Copy)]
pub struct Offer<'a> {
    pub token: &'a Token,
    pub sentence: usize,
    pub slot: usize,
    /// The solution's slot that its label names, of those that are due.
    pub names: Option<usize>,
    pub has_label: bool,
}

#[derive(Clone, Copy)]
pub enum Paired<'a> {
    Right,
    /// The values are all there, in another order, under labels that name none of them.
    Reordered,
    Differs(Option<&'a Value>, Option<Offer<'a>>),
}

pub struct Pairing<'a> {
    pub due: &'a [Value],
    pub comparison: &'a Comparison,
    /// Some slot of the solution holds several values at once, so a repeat is one value more.
    pub has_lists: bool,
}

impl<'a> Pairing<'a> {
    pub fn is_same(&self, due: &Value, offered: &Token) -> bool {
        match (&due.token.figure, &offered.figure) {
            (Some(figure), Some(other)) if !due.is_text || figure.has_decimals() => {
                figure.agrees_with(other)
                    || (self.comparison.leeway(figure.value).is_some()
                        && self.comparison.is_same(&figure.plain(), &other.plain()))
            }
            _ if self.comparison.settings.ignore_case => {
                due.token.text.to_lowercase() == offered.text.to_lowercase()
            }
            _ => due.token.text == offered.text,
        }
    }

    pub fn is_due(&self, offered: &Token) -> bool {
        self.due.iter().take(MOST_REORDERED).any(|due| self.is_same(due, offered))
    }

    pub fn outcome(&self, offers: &[Offer<'a>]) -> Paired<'a> {
        let offers = self.without_repeats(offers);
        let in_order = self.in_order(&offers);
        let is_right = |outcome: &Paired| matches!(outcome, Paired::Right);
        if (is_right(&in_order) && !self.has_swapped_labels(&offers)) || offers.len() > MOST_REORDERED {
            return in_order;
        }
        if self.comparison.settings.any_order && !self.has_swapped_labels(&offers) {
            return self.in_any_order(&offers);
        }
        if offers.iter().any(|offer| offer.names.is_some()) {
            let by_label = self.in_order(&self.by_label(&offers));
            if is_right(&by_label) || is_right(&in_order) || offers.iter().all(|offer| offer.names.is_some())
            {
                return by_label;
            }
        }
        let slots: BTreeSet<usize> =
            offers.iter().filter(|offer| offer.has_label).map(|offer| offer.slot).collect();
        if !self.has_lists && slots.len() == self.due.len() && self.unmatched(&offers) == (0, 0) {
            return Paired::Reordered;
        }
        in_order
    }

    /// How many values are due and not offered, and how many are offered and not due, whatever their order.
    pub fn unmatched(&self, offers: &[Offer]) -> (usize, usize) {
        let mut left: Vec<&Value> = self.due.iter().take(MOST_REORDERED).collect();
        let mut extra = offers.len().saturating_sub(MOST_REORDERED);
        for offer in offers.iter().take(MOST_REORDERED) {
            match left.iter().position(|due| self.is_same(due, offer.token)) {
                Some(index) => drop(left.remove(index)),
                None => extra += 1,
            }
        }
        (left.len(), extra)
    }

    /// The same answer given twice is no second value.
    fn without_repeats(&self, offers: &[Offer<'a>]) -> Vec<Offer<'a>> {
        let mut kept = offers.to_vec();
        if !self.has_lists && offers.len() > self.due.len() {
            let is_bare = |offer: &Offer| !offer.has_label;
            kept.dedup_by(|one, other| {
                one.token.text == other.token.text
                    && !is_bare(one)
                    && (one.slot == other.slot || self.due.len() == 1)
            });
        }
        kept
    }

    fn in_order(&self, offers: &[Offer<'a>]) -> Paired<'a> {
        let same =
            self.due.iter().zip(offers).take_while(|(due, offer)| self.is_same(due, offer.token)).count();
        let (due, offers) = (&self.due[same..], &offers[same..]);
        let fits = |due: &[Value], offers: &[Offer]| {
            due.iter().zip(offers).all(|(due, offer)| self.is_same(due, offer.token))
        };
        match (due.first(), offers.first()) {
            (None, None) => Paired::Right,
            (first, Some(_)) if due.len() > offers.len() && fits(&due[1..], offers) => {
                Paired::Differs(first, None)
            }
            (Some(_), first) if offers.len() > due.len() && fits(due, &offers[1..]) => {
                Paired::Differs(None, first.copied())
            }
            (due, offer) => Paired::Differs(due, offer.copied()),
        }
    }

    /// Two values each stand where the other's label belongs. One stray word shows nothing.
    fn has_swapped_labels(&self, offers: &[Offer]) -> bool {
        let pairs = self.due.iter().zip(offers).filter_map(|(due, offer)| Some((due.slot, offer.names?)));
        let crossed: BTreeSet<(usize, usize)> = pairs.filter(|(due, named)| due != named).collect();
        let is_named = |slot: usize| crossed.iter().any(|(_, named)| *named == slot);
        !crossed.is_empty() && crossed.iter().all(|(due, _)| is_named(*due))
    }

    /// Each offer in the place that its label names, and the others in the places that are left.
    fn by_label(&self, offers: &[Offer<'a>]) -> Vec<Offer<'a>> {
        let mut left = offers.to_vec();
        let mut take =
            |due: &Value| Some(left.remove(left.iter().position(|offer| offer.names == Some(due.slot))?));
        let named: Vec<Option<Offer>> = self.due.iter().map(&mut take).collect();
        let mut left = left.into_iter();
        let placed: Vec<Offer> =
            named.into_iter().filter_map(|offer| offer.or_else(|| left.next())).collect();
        placed.into_iter().chain(left).collect()
    }

    /// The values of one line of the solution stay together.
    fn in_any_order(&self, offers: &[Offer<'a>]) -> Paired<'a> {
        let mut lines: Vec<&'a [Value]> =
            self.due.chunk_by(|one, next| one.sentence == next.sentence).collect();
        lines.sort_by_key(|line| std::cmp::Reverse(line.len()));
        let (mut rest, mut stray) = (offers, None);
        while let Some(first) = rest.first() {
            let starts = |line: &&[Value]| {
                line.len() <= rest.len()
                    && line.iter().zip(rest).all(|(due, offer)| self.is_same(due, offer.token))
            };
            let length = match lines.iter().position(starts) {
                Some(index) => lines.remove(index).len(),
                None => {
                    stray.get_or_insert(*first);
                    rest.iter().take_while(|offer| offer.sentence == first.sentence).count()
                }
            };
            rest = &rest[length..];
        }
        match (lines.first(), stray) {
            (None, None) => Paired::Right,
            (line, stray) => Paired::Differs(line.map(|line| &line[0]), stray),
        }
    }
}
