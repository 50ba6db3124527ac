//! Numbers and texts: learns which of a program's slots hold its answers, and compares what they hold.
//!
//! Every other slot is free, such as a digit in a prompt, an echo of the input or a debugging figure.

mod feedback;
mod pairing;

use super::fields::{Fields, SlotRole};
use super::section::Section;
use super::solution::AnswerKey;
use super::vocabulary::{Words, recognised};
use pairing::{Offer, Paired, Pairing};
use std::collections::BTreeSet;

/// Slots beyond so many that ever hold a right value are taken as they first seem.
const MOST_SLOTS_TRIED: usize = 60;
const PASSES: usize = 3;

/// A section, with all that the program's slots hold in it.
struct Offers<'a> {
    section: &'a Section<'a>,
    pairing: Pairing<'a>,
    offers: Vec<Offer<'a>>,
}

pub struct Values<'a> {
    key: &'a AnswerKey,
    fields: &'a Fields,
    questions: Vec<Offers<'a>>,
    /// Whether each slot holds answers.
    chosen: Vec<bool>,
}

/// How well a choice of slots explains the answers. More is better.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
struct Fit {
    right_sections: usize,
    /// Zero, less what is missing or extra in the other sections.
    nearness: isize,
}

/// Over the sections in which something is due.
#[derive(Clone, Copy, Default)]
struct HitCount {
    values: usize,
    hits: usize,
}

impl<'a> Values<'a> {
    pub fn learn(key: &'a AnswerKey, fields: &'a Fields, sections: &[&'a Section<'a>]) -> Self {
        let has_lists = sections.iter().any(|section| {
            let mut slots = BTreeSet::new();
            section.due.values.iter().any(|value| !slots.insert(value.slot))
        });
        let question = |section: &&'a Section<'a>| Offers {
            section,
            pairing: Pairing { due: section.due.values, comparison: section.comparison, has_lists },
            offers: offers(key, fields, section),
        };
        let mut values =
            Self { key, fields, questions: sections.iter().map(question).collect(), chosen: Vec::new() };
        values.chosen = values.choose();
        values
    }

    fn asked(&self) -> impl Iterator<Item = &Offers<'a>> {
        self.questions.iter().filter(|question| !question.pairing.due.is_empty())
    }

    /// The slots under which most sections are right, with those that carry the solution's own labels.
    fn choose(&self) -> Vec<bool> {
        let slots = &self.fields.slots;
        let mut records = vec![HitCount::default(); slots.len()];
        for question in self.asked() {
            for offer in &question.offers {
                records[offer.slot].values += 1;
                records[offer.slot].hits += usize::from(question.pairing.is_due(offer.token));
            }
        }
        let labels: BTreeSet<&Words> = self
            .asked()
            .flat_map(|question| question.pairing.due)
            .map(|value| &self.key.labels[value.slot])
            .collect();
        let is_labelled = |slot: usize| {
            let own = &slots[slot];
            own.role == SlotRole::Varying
                && !own.label.is_empty()
                && labels.contains(&own.label)
                && !self.shares_its_line(slot)
        };
        let forced: Vec<bool> = (0..slots.len()).map(is_labelled).collect();
        let open: Vec<usize> = (0..slots.len())
            .filter(|&slot| records[slot].hits > 0 && !forced[slot])
            .take(MOST_SLOTS_TRIED)
            .collect();
        let is_likely = |slot: usize| {
            slots[slot].role == SlotRole::Varying && records[slot].hits * 2 > records[slot].values
        };
        let is_always_right =
            |slot: usize| records[slot].hits == records[slot].values && records[slot].hits > 0;
        let mut best =
            self.improved((0..slots.len()).map(|slot| forced[slot] || is_likely(slot)).collect(), &open);
        if best.1.right_sections < self.asked().count() {
            let other = self.improved(
                (0..slots.len()).map(|slot| forced[slot] || is_always_right(slot)).collect(),
                &open,
            );
            best = if other.1 > best.1 { other } else { best };
        }
        self.with_rivals(best.0, best.1.right_sections, &records)
    }

    /// A label that several slots of one line share names none of them.
    fn shares_its_line(&self, slot: usize) -> bool {
        let lines =
            self.fields.all.chunk_by(|one, next| (one.run, one.sentence) == (next.run, next.sentence));
        let is_twin =
            |other: usize| other != slot && self.fields.slots[other].label == self.fields.slots[slot].label;
        lines
            .filter(|line| line.iter().any(|field| field.slot == slot))
            .take(1)
            .flatten()
            .any(|field| is_twin(field.slot))
    }

    /// Takes slots in and out, one at a time, for as long as that helps.
    fn improved(&self, mut chosen: Vec<bool>, open: &[usize]) -> (Vec<bool>, Fit) {
        let score = |chosen: &[bool], only: Option<usize>| {
            let touched = self.asked().filter(|question| {
                only.is_none_or(|slot| question.offers.iter().any(|offer| offer.slot == slot))
            });
            touched.map(|question| self.score(question, chosen)).fold(Fit::default(), |sum, own| Fit {
                right_sections: sum.right_sections + own.right_sections,
                nearness: sum.nearness + own.nearness,
            })
        };
        for _ in 0..PASSES {
            let total = score(&chosen, None);
            if total.right_sections == self.asked().count() {
                return (chosen, total);
            }
            let before = chosen.clone();
            for &slot in open {
                let as_it_was = score(&chosen, Some(slot));
                chosen[slot] = !chosen[slot];
                if score(&chosen, Some(slot)) <= as_it_was {
                    chosen[slot] = !chosen[slot];
                }
            }
            if chosen == before {
                break;
            }
        }
        let total = score(&chosen, None);
        (chosen, total)
    }

    fn score(&self, question: &Offers<'a>, chosen: &[bool]) -> Fit {
        let offers = self.taken(question, chosen);
        if matches!(question.pairing.outcome(&offers), Paired::Right) {
            return Fit { right_sections: 1, nearness: 0 };
        }
        let (missing, extra) = question.pairing.unmatched(&offers);
        Fit { right_sections: 0, nearness: -2 * missing as isize - extra as isize }
    }

    /// Where no choice is right for long, and the right value is always somewhere among slots that come
    /// together, the program prints every candidate. Then they all count.
    fn with_rivals(&self, chosen: Vec<bool>, right: usize, records: &[HitCount]) -> Vec<bool> {
        let slots = &self.fields.slots;
        let takes_echoes = (0..slots.len()).any(|slot| chosen[slot] && slots[slot].role == SlotRole::Echo);
        let is_rival = |slot: usize| match slots[slot].role {
            SlotRole::Varying => records[slot].hits > 0,
            SlotRole::Echo => records[slot].hits > 0 && takes_echoes,
            SlotRole::Constant | SlotRole::Counter => false,
        };
        let all: Vec<bool> = (0..slots.len()).map(|slot| chosen[slot] || is_rival(slot)).collect();
        let has_all = |question: &Offers<'a>| question.pairing.unmatched(&self.taken(question, &all)).0 == 0;
        if right * 4 <= self.asked().count() * 3 && self.asked().all(has_all) { all } else { chosen }
    }

    /// The offers in the chosen slots, but for a zero under a label that the solution leaves out here.
    fn taken(&self, question: &Offers<'a>, chosen: &[bool]) -> Vec<Offer<'a>> {
        let due = question.pairing.due;
        let mut offers: Vec<Offer> =
            question.offers.iter().copied().filter(|offer| chosen[offer.slot]).collect();
        if offers.len() > due.len() {
            offers.retain(|offer| {
                let label = &self.fields.slots[offer.slot].label;
                let is_zero = offer.token.figure.as_ref().is_some_and(|figure| figure.value == 0.0);
                !is_zero
                    || label.is_empty()
                    || !self.key.labels.contains(label)
                    || due.iter().any(|value| self.key.labels[value.slot] == *label)
            });
        }
        offers
    }

    /// Whether the program gives an answer in this sentence.
    pub fn is_answer(&self, run: usize, sentence: usize) -> bool {
        fields_in(self.fields, run, sentence..sentence + 1).iter().any(|field| self.chosen[field.slot])
    }
}

fn fields_in(fields: &Fields, run: usize, sentences: std::ops::Range<usize>) -> &[super::fields::Field] {
    let first = |sentence| fields.all.partition_point(|field| (field.run, field.sentence) < (run, sentence));
    &fields.all[first(sentences.start)..first(sentences.end)]
}

fn offers<'a>(key: &AnswerKey, fields: &'a Fields, section: &Section) -> Vec<Offer<'a>> {
    let due: BTreeSet<usize> = section.due.values.iter().map(|value| value.slot).collect();
    let mut offers = Vec::new();
    for field in fields_in(fields, section.run, section.printed.clone()) {
        let label = &fields.slots[field.slot].label;
        let (names, has_label) = (named(key, &due, label), !label.is_empty());
        offers.extend(field.tokens.iter().map(|token| Offer {
            token,
            sentence: field.sentence,
            slot: field.slot,
            names,
            has_label,
        }));
    }
    offers
}

/// The one slot of these whose label has most of these words.
fn named(key: &AnswerKey, due: &BTreeSet<usize>, label: &Words) -> Option<usize> {
    if due.len() < 2 || label.is_empty() {
        return None;
    }
    let known: Words = due.iter().flat_map(|&slot| key.labels[slot].clone()).collect();
    let words: Words = label.iter().filter_map(|word| recognised(word, &known)).cloned().collect();
    let fit = |&slot: &usize| (key.labels[slot].intersection(&words).count(), key.labels[slot] == words);
    let best = due.iter().map(fit).max().filter(|best| best.0 > 0)?;
    let mut fitting = due.iter().filter(|slot| fit(slot) == best);
    fitting.next().filter(|_| fitting.next().is_none()).copied()
}
