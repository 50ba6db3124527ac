//! Where a program's values differ from the solution's, in words.

use super::pairing::{Offer, Paired};
use super::{Offers, Values};
use crate::engine::readers::tokens::joined;
use crate::games::scripted::meaning::fields::{SlotRole, is_same_value};
use crate::games::scripted::meaning::section::{AnswerDifference, Section};
use crate::games::scripted::meaning::solution::Value;
use crate::games::scripted::witness::{quoted, quoted_pair};
use std::collections::BTreeMap;

impl<'a> Values<'a> {
    /// One for each section.
    pub fn differences(&self) -> Vec<Option<AnswerDifference>> {
        let mut shown: BTreeMap<usize, Vec<Offer>> = BTreeMap::new();
        let mut differences = Vec::new();
        let counterparts = self.counterparts();
        for question in &self.questions {
            let offers = self.taken(question, &self.chosen);
            let earlier = shown.entry(question.section.run).or_default();
            differences.push(match question.pairing.outcome(&offers) {
                Paired::Right => None,
                Paired::Reordered => Some(reordered(question.section, &offers)),
                Paired::Differs(..) if question.pairing.due.is_empty() => {
                    self.uncalled_for(question, &offers, earlier)
                }
                Paired::Differs(..) if offers.is_empty() && only_redraws(question.section) => None,
                Paired::Differs(due, offer) => {
                    let pair = due.and(offer).and_then(|_| pair_at_odds(question, &offers, &counterparts));
                    let (due, offer) = pair.map_or((due, offer), |(due, offer)| (Some(due), Some(offer)));
                    Some(self.told(question, due, offer))
                }
            });
            earlier.extend(offers);
        }
        differences
    }

    /// A value where the solution has none is free if it says again what was said, or shows progress.
    fn uncalled_for(
        &self,
        question: &Offers<'a>,
        offers: &[Offer<'a>],
        earlier: &[Offer],
    ) -> Option<AnswerDifference> {
        let section = question.section;
        let is_repeat = |offer: &&Offer| {
            earlier
                .iter()
                .rfind(|other| other.slot == offer.slot)
                .is_some_and(|other| is_same_value(other.token, offer.token))
        };
        let is_data = |offer: &&Offer| !section.sheet.sentences[offer.sentence].is_prompt;
        let offer = *offers
            .iter()
            .filter(is_data)
            .find(|offer| !is_repeat(offer))
            .filter(|_| !section.is_greeting())?;
        let printed = quoted(section.sheet.sentences[offer.sentence].text.trim());
        if let Some(&(message, _)) = section.due.messages.first() {
            let said = quoted(section.solution.sentences[message].text.trim());
            let what = format!(
                "The program printed {printed} where the solution has no value, and only says {said}."
            );
            return Some(AnswerDifference {
                what,
                due: vec![message],
                printed: vec![offer.sentence],
                is_unclear: true,
                ..AnswerDifference::default()
            });
        }
        let is_last = section.pages.end >= section.solution.turns;
        let has_no_value = self.key.due(section.run, 0..usize::MAX).values.is_empty();
        let is_filtered = self.key.labels_nothing() && !offer.has_label;
        (is_filtered || (is_last && has_no_value)).then(|| self.told(question, None, Some(offer)))
    }

    fn told(&self, question: &Offers<'a>, due: Option<&Value>, offer: Option<Offer<'a>>) -> AnswerDifference {
        let section = question.section;
        let offer = offer.or_else(|| self.stand_in(question, due?));
        let wanted = due.map(|due| section.solution.sentences[due.sentence].text.trim());
        let found = offer.map(|offer| section.sheet.sentences[offer.sentence].text.trim());
        let is_list = question.pairing.has_lists;
        let value = |due: &Value| {
            let field = question
                .pairing
                .due
                .iter()
                .filter(|other| (other.sentence, other.slot) == (due.sentence, due.slot));
            if due.is_text {
                quoted(&joined(field.map(|value| &value.token)))
            } else {
                due.token.text.clone()
            }
        };
        let what = match (due.zip(wanted), offer.zip(found)) {
            (Some((due, wanted)), Some((_, found))) if is_list && due.is_text || wanted == due.token.text => {
                let (right, wrong) = quoted_pair(wanted, found);
                format!("printed {wrong} in place of {right}")
            }
            (Some((due, wanted)), Some((offer, found))) => {
                format!(
                    "answered {} in {}, and the answer is {}, as in {}",
                    shown(offer),
                    quoted(found),
                    value(due),
                    quoted(wanted)
                )
            }
            (Some((due, wanted)), None) if wanted == due.token.text => {
                format!("did not give the answer {}", value(due))
            }
            (Some((due, wanted)), None) => {
                format!("did not give the answer {}, as in {}", value(due), quoted(wanted))
            }
            (None, Some((offer, found))) => {
                format!("gave a value too many: {} in {}", shown(offer), quoted(found))
            }
            (None, None) => "gave another answer".to_owned(),
        };
        AnswerDifference {
            what,
            due: Vec::from_iter(due.map(|due| due.sentence)),
            printed: Vec::from_iter(offer.map(|offer| offer.sentence)),
            hint: due.zip(offer).and_then(|(due, offer)| hint(due, offer)),
            kind: format!("value {:?} {}", due.map(|due| due.slot), offer.is_some()),
            answer: due.and(offer).map(|offer| {
                offer.token.figure.as_ref().map_or_else(|| shown(offer), |figure| figure.value.to_string())
            }),
            is_unclear: false,
        }
    }

    /// What the program seems to have meant for an answer that it never gets right.
    fn stand_in(&self, question: &Offers<'a>, due: &Value) -> Option<Offer<'a>> {
        let is_unused = |offer: &&Offer| {
            !self.chosen[offer.slot] && !question.section.sheet.sentences[offer.sentence].is_prompt
        };
        let is_alike = |offer: &&Offer| due.is_text || offer.token.figure.is_some();
        let rank = |offer: &&Offer| {
            (offer.names == Some(due.slot), self.fields.slots[offer.slot].role == SlotRole::Varying)
        };
        let candidates = question.offers.iter().filter(is_unused).filter(is_alike);
        candidates.filter(|offer| !question.pairing.is_same(due, offer.token)).max_by_key(rank).copied()
    }

    /// For each of the program's slots, the solution's slot whose value it holds most often.
    fn counterparts(&self) -> BTreeMap<usize, usize> {
        let mut hits: BTreeMap<(usize, usize), usize> = BTreeMap::new();
        for question in self.asked().filter(|question| !question.pairing.has_lists) {
            for offer in &question.offers {
                for due in
                    question.pairing.due.iter().filter(|due| question.pairing.is_same(due, offer.token))
                {
                    *hits.entry((offer.slot, due.slot)).or_default() += 1;
                }
            }
        }
        let mut rarest_first: Vec<(usize, usize)> = hits.keys().copied().collect();
        rarest_first.sort_by_key(|pair| hits[pair]);
        let mut counterparts = BTreeMap::new();
        counterparts.extend(rarest_first);
        counterparts
    }
}

/// The solution refuses a move, and shows the board and its figures again as they were. A program need not.
fn only_redraws(section: &Section) -> bool {
    let is_unchanged = |value: &Value| {
        let (earlier, line) =
            (&section.solution.sentences[..value.sentence], &section.solution.sentences[value.sentence]);
        earlier
            .iter()
            .rfind(|other| other.shape() == line.shape())
            .is_some_and(|other| other.text == line.text)
    };
    let due = section.due;
    !due.pictures.is_empty() && !due.messages.is_empty() && due.values.iter().all(is_unchanged)
}

/// A wrong value with the one that it stands for, since a program may give its values in an order of its own.
fn pair_at_odds<'a>(
    question: &Offers<'a>,
    offers: &[Offer<'a>],
    counterparts: &BTreeMap<usize, usize>,
) -> Option<(&'a Value, Offer<'a>)> {
    let pairing = &question.pairing;
    let meant = |offer: &Offer| offer.names.or_else(|| counterparts.get(&offer.slot).copied());
    let is_unclaimed = |due: &Value| offers.iter().all(|offer| meant(offer) != Some(due.slot));
    offers.iter().filter(|_| !pairing.has_lists).find_map(|offer| {
        let is_meant = |due: &&Value| meant(offer).map_or_else(|| is_unclaimed(due), |slot| slot == due.slot);
        let due = pairing.due.iter().find(is_meant)?;
        (!pairing.is_same(due, offer.token)).then_some((due, *offer))
    })
}

fn shown(offer: Offer) -> String {
    if offer.token.figure.is_some() {
        crate::common::text::clip(&offer.token.text, 40)
    } else {
        quoted(&offer.token.text)
    }
}

fn hint(due: &Value, offer: Offer) -> Option<&'static str> {
    match (&due.token.figure, &offer.token.figure) {
        (Some(due), Some(found)) if !found.has_decimals() && (due.value - found.value).abs() < 1.0 => {
            Some("The answer is not a whole number, and its decimals are missing.")
        }
        (None, None)
            if due.token.text != offer.token.text
                && due.token.text.eq_ignore_ascii_case(&offer.token.text) =>
        {
            Some("Only upper and lower case differ.")
        }
        _ => None,
    }
}

fn reordered(section: &Section, offers: &[Offer]) -> AnswerDifference {
    let printed: Vec<usize> = offers.iter().map(|offer| offer.sentence).collect();
    let due: Vec<usize> = section.due.values.iter().map(|value| value.sentence).collect();
    let what = "The right values come in another order, under labels that share no word with the solution's.";
    AnswerDifference { what: what.to_owned(), due, printed, is_unclear: true, ..AnswerDifference::default() }
}
