//! Messages: learns what a program means by each of its sentences, from their words and from when they come.

mod naming;
mod utterance;

use super::fields::is_same_value;
use super::grid::Glyphs;
use super::section::{AnswerDifference, Section};
use super::sheet::Sentence;
use super::solution::AnswerKey;
use crate::engine::readers::tokens::Token;
use crate::engine::readers::words::is_worded;
use crate::games::scripted::witness::quoted;
use naming::{Name, Names};
use std::collections::{BTreeMap, BTreeSet};
use utterance::Utterance;

/// Of the numbers in a sentence.
const MOST_NUMBERS_TRIED: usize = 4;

/// The sentences of a program that differ only in their values.
struct Phrase {
    /// As it was first printed.
    text: String,
    name: Name,
    /// By index, with how often it is in each.
    sections: BTreeMap<usize, usize>,
    /// It has words, and holds no answer and no number that the program worked out.
    is_plain: bool,
    is_prompt: bool,
    is_in_greeting: bool,
    meaning: Meaning,
}

#[derive(Clone, PartialEq)]
enum Meaning {
    Unknown,
    /// It is no message.
    Chatter,
    /// Its words show the cases.
    Named(Vec<usize>),
    /// It comes when this case does.
    Observed(usize),
}

pub struct Messages<'a> {
    key: &'a AnswerKey,
    names: Names,
    sections: &'a [&'a Section<'a>],
    phrases: Vec<Phrase>,
    /// By section, each sentence with its phrase.
    said: Vec<Vec<(usize, usize)>>,
}

impl<'a> Messages<'a> {
    /// `is_drawn` and `has_answer` are asked of a run and a sentence.
    pub fn learn(
        key: &'a AnswerKey,
        sections: &'a [&'a Section<'a>],
        glyphs: &Glyphs,
        is_drawn: impl Fn(usize, usize) -> bool,
        has_answer: impl Fn(usize, usize) -> bool,
    ) -> Self {
        let mut messages =
            Self { key, names: Names::new(&key.messages), sections, phrases: Vec::new(), said: Vec::new() };
        let may_be_a_message = |run: usize, place: usize, sentence: &Sentence| {
            let is_redrawn = key.pictures.is_board && !is_worded(&sentence.text) && sentence.tokens.len() > 2;
            let is_bare_value = !sentence.has_words() && has_answer(run, place);
            !(key.messages.is_empty() || is_drawn(run, place) || is_redrawn || is_bare_value)
        };
        let mut all = Vec::new();
        for (index, section) in sections.iter().enumerate() {
            for (place, sentence) in section.sentences() {
                if may_be_a_message(section.run, place, sentence) {
                    let tokens = messages.own_tokens(section, sentence, glyphs);
                    all.push(Utterance::new(index, place, sentence, tokens, has_answer(section.run, place)));
                }
            }
        }
        messages.read(&all);
        if messages.tell_apart_by_numbers(&mut all) {
            messages.read(&all);
        }
        messages
    }

    /// Without echoes of the input, and with the solution's glyph for a piece that it names, as in "R wins".
    fn own_tokens(&self, section: &Section, sentence: &Sentence, glyphs: &Glyphs) -> Vec<Token> {
        let typed = section.sheet.typed(sentence.page);
        let is_typed = |token: &Token| typed.iter().any(|typed| is_same_value(typed, token));
        let translated = |token: &Token| {
            let is_its_piece =
                |own: char| (own.is_alphabetic() || !own.is_ascii()) && token.text.chars().eq([own]);
            let piece = glyphs.iter().find(|(_, own)| is_its_piece(*own));
            let piece = piece.map(|(glyph, _)| Token { text: glyph.to_string(), ..token.clone() });
            piece.filter(|piece| self.names.knows(piece)).unwrap_or_else(|| token.clone())
        };
        let is_own = |token: &Token| !is_typed(token) || self.names.knows(token) || token.is_symbol();
        sentence.tokens.iter().map(translated).filter(is_own).collect()
    }

    /// Sorts the sentences into phrases, and finds what each phrase means.
    fn read(&mut self, all: &[Utterance]) {
        (self.phrases, self.said) = (Vec::new(), vec![Vec::new(); self.sections.len()]);
        let mut known: BTreeMap<&str, usize> = BTreeMap::new();
        for utterance in all {
            let phrase = *known.entry(&utterance.form).or_insert_with(|| {
                self.phrases.push(Phrase::new(utterance.sentence, self.names.of(&utterance.tokens)));
                self.phrases.len() - 1
            });
            let seen = &mut self.phrases[phrase];
            *seen.sections.entry(utterance.section).or_default() += 1;
            seen.is_in_greeting |= self.sections[utterance.section].is_greeting();
            seen.is_plain &= !utterance.has_answer && !utterance.tokens.iter().any(is_worked_out);
            self.said[utterance.section].push((utterance.place, phrase));
        }
        let by_words: Vec<Meaning> = self.phrases.iter().map(|phrase| self.by_words(phrase)).collect();
        self.phrases.iter_mut().zip(by_words).for_each(|(phrase, meaning)| phrase.meaning = meaning);
        let by_use: Vec<Meaning> = self.phrases.iter().map(|phrase| self.by_use(phrase)).collect();
        self.phrases.iter_mut().zip(by_use).for_each(|(phrase, meaning)| phrase.meaning = meaning);
    }

    /// Splits each phrase that means nothing yet by a number that takes few values, as in "Player 2 wins".
    fn tell_apart_by_numbers(&self, all: &mut [Utterance]) -> bool {
        let mut alike: BTreeMap<usize, Vec<&mut Utterance>> = BTreeMap::new();
        for (utterance, &(_, phrase)) in all.iter_mut().zip(self.said.iter().flatten()) {
            let Phrase { meaning, name, is_prompt, sections, .. } = &self.phrases[phrase];
            let is_open = match *meaning {
                Meaning::Unknown => true,
                // It may be all that every run ends on.
                Meaning::Chatter => !name.ties.is_empty(),
                Meaning::Observed(case) => sections.keys().any(|&section| !self.is_due(section, case)),
                Meaning::Named(_) => false,
            };
            if is_open && !is_prompt && !utterance.has_answer {
                alike.entry(phrase).or_default().push(utterance);
            }
        }
        let mut has_split = false;
        for mut utterances in alike.into_values() {
            let values = |place: usize| {
                utterances.iter().map(|utterance| utterance.number(place)).collect::<BTreeSet<_>>().len()
            };
            let is_echo = |place: usize| {
                utterances.iter().all(|utterance| {
                    let (sheet, page) = (self.sections[utterance.section].sheet, utterance.sentence.page);
                    let last_line = &sheet.typed(page)[sheet.typed(page.saturating_sub(1)).len()..];
                    last_line.iter().any(|typed| Some(typed.text.as_str()) == utterance.number(place))
                })
            };
            let telling = (0..MOST_NUMBERS_TRIED)
                .filter(|&place| (2..=self.key.messages.len()).contains(&values(place)) && !is_echo(place))
                .min_by_key(|&place| values(place));
            let Some(place) = telling else { continue };
            for utterance in &mut utterances {
                utterance.form = format!("{} {:?}", utterance.form, utterance.number(place));
            }
            has_split = true;
        }
        has_split
    }

    fn due(&self, section: usize) -> impl Iterator<Item = usize> + use<'a> {
        self.sections[section].due.messages.iter().map(|(_, case)| *case)
    }

    fn is_due(&self, section: usize, case: usize) -> bool {
        self.due(section).any(|due| due == case)
    }

    fn phrases_in(&self, section: usize) -> impl Iterator<Item = &Phrase> {
        self.said[section].iter().map(|(_, phrase)| &self.phrases[*phrase])
    }

    /// It is there whatever the answer is.
    fn is_background(&self, phrase: &Phrase) -> bool {
        let mut asked = (0..self.sections.len()).filter(|&section| !self.sections[section].due.is_empty());
        let cases = |section: &usize| self.due(*section).collect::<Vec<_>>();
        let first = phrase.sections.keys().next().map(cases);
        phrase.is_in_greeting
            || (phrase.sections.keys().any(|section| Some(cases(section)) != first)
                && asked.all(|section| phrase.sections.contains_key(&section)))
    }

    /// A word in common names a case only where the sentence is used as an answer.
    fn by_words(&self, phrase: &Phrase) -> Meaning {
        let name = &phrase.name;
        let named = Meaning::Named(name.cases.clone());
        if name.is_verbatim && !phrase.is_prompt && !phrase.is_in_greeting {
            return named;
        }
        if self.is_background(phrase) {
            return Meaning::Chatter;
        }
        let Some(&case) = name.cases.first().filter(|_| !name.is_contrary) else { return Meaning::Unknown };
        let is_said_otherwise = |section: usize, case: usize| {
            self.phrases_in(section).any(|other| {
                !std::ptr::eq(other, phrase) && other.name.cases.contains(&case) && !other.is_in_greeting
            })
        };
        let own = phrase.sections.keys().filter(|&&section| self.is_due(section, case)).count();
        let is_idle = |&&section: &&usize| {
            !self.is_due(section, case) && self.due(section).all(|due| is_said_otherwise(section, due))
        };
        let mut due_sections = (0..self.sections.len()).filter(|&section| self.is_due(section, case));
        if phrase.sections.keys().filter(is_idle).count() * 2 > phrase.sections.len() {
            Meaning::Chatter
        } else if own == 0
            && (!name.has_the_word || due_sections.all(|section| is_said_otherwise(section, case)))
        {
            Meaning::Unknown
        } else {
            named
        }
    }

    fn is_named_in(&self, section: usize, case: usize) -> bool {
        self.phrases_in(section)
            .any(|phrase| matches!(&phrase.meaning, Meaning::Named(cases) if cases.contains(&case)))
    }

    /// The case that a sentence mostly comes with, where nothing else says it.
    fn by_use(&self, phrase: &Phrase) -> Meaning {
        if phrase.meaning != Meaning::Unknown {
            return phrase.meaning.clone();
        }
        let sections = || phrase.sections.keys().copied();
        let unsaid = sections()
            .flat_map(|section| self.due(section).filter(move |&case| !self.is_named_in(section, case)));
        let fit = |&case: &usize| {
            let times = |section: usize| self.due(section).filter(|due| *due == case).count();
            let with = sections().filter(|&section| times(section) > 0).count();
            let agreeing = (0..self.sections.len())
                .filter(|section| times(*section) == phrase.sections.get(section).copied().unwrap_or(0));
            (with * 3 > phrase.sections.len() * 2).then(|| (agreeing.count(), case))
        };
        let best = unsaid.collect::<BTreeSet<_>>().iter().filter_map(fit).max();
        best.map_or(Meaning::Unknown, |(_, case)| Meaning::Observed(case))
    }

    /// The program's words for each case that only their use shows.
    fn observed(&self) -> BTreeMap<usize, Vec<&Phrase>> {
        let mut observed: BTreeMap<usize, Vec<&Phrase>> = BTreeMap::new();
        for phrase in &self.phrases {
            if let Meaning::Observed(case) = phrase.meaning {
                observed.entry(case).or_default().push(phrase);
            }
        }
        observed
    }

    /// All the other cases are named, so these words can only be for this one.
    fn is_left_over(&self, case: usize, observed: &BTreeMap<usize, Vec<&Phrase>>) -> bool {
        const MOST_WORDINGS: usize = 3;
        let is_label = |case: usize| self.key.messages[case].is_label;
        let own = &observed[&case];
        let is_sound = |phrase: &&Phrase| {
            ((phrase.is_plain && !phrase.name.is_blank) || is_label(case))
                && !(phrase.name.is_contrary && phrase.name.cases.contains(&case))
                && !self.names.is_told_by_a_letter(case, &phrase.name.ties)
        };
        let wordings: BTreeSet<Vec<&usize>> =
            own.iter().map(|phrase| phrase.sections.keys().collect()).collect();
        observed.len() == 1
            && wordings.len() <= MOST_WORDINGS
            && own.iter().any(is_sound)
            && (0..self.sections.len())
                .all(|section| !self.is_due(section, case) || !self.is_named_in(section, case))
    }

    /// One for each section.
    pub fn differences(&self) -> Vec<Option<AnswerDifference>> {
        let observed = self.observed();
        let unsure: BTreeSet<usize> =
            observed.keys().copied().filter(|&case| !self.is_left_over(case, &observed)).collect();
        let has_lists = (0..self.sections.len())
            .any(|section| self.due(section).collect::<BTreeSet<_>>().len() < self.due(section).count());
        let each = |section: usize| {
            let wrong = if has_lists { self.in_order(section) } else { self.in_any_order(section) };
            wrong.or_else(|| self.own_words(section, &unsure, &observed))
        };
        (0..self.sections.len()).map(each).collect()
    }

    /// Each sentence of a section that is a message, with its case.
    fn given(&self, section: usize) -> Vec<(usize, usize)> {
        let cases = |&(sentence, phrase): &(usize, usize)| {
            let cases = match &self.phrases[phrase].meaning {
                Meaning::Named(cases) => cases.clone(),
                Meaning::Observed(case) => vec![*case],
                Meaning::Unknown | Meaning::Chatter => Vec::new(),
            };
            cases.into_iter().map(move |case| (sentence, case))
        };
        self.said[section].iter().flat_map(cases).collect()
    }

    fn in_order(&self, section: usize) -> Option<AnswerDifference> {
        let is_message = |(_, case): &(usize, usize)| !self.key.messages[*case].is_label;
        let mut due: Vec<(usize, usize)> =
            self.sections[section].due.messages.iter().copied().filter(is_message).collect();
        let mut given: Vec<(usize, usize)> = self.given(section).into_iter().filter(is_message).collect();
        if due.len() < 2 {
            return self.in_any_order(section);
        }
        if self.sections[section].comparison.settings.any_order {
            due.sort_by_key(|(_, case)| *case);
            given.sort_by_key(|(_, case)| *case);
        }
        // A message of two sentences is one message.
        let phrase =
            |sentence: usize| self.said[section].iter().find(|said| said.0 == sentence).map(|said| said.1);
        if given.len() > due.len() {
            given.dedup_by(|next, first| next.1 == first.1 && phrase(next.0) != phrase(first.0));
        }
        let same = due.iter().zip(&given).take_while(|(due, given)| due.1 == given.1).count();
        (same < due.len().max(given.len()))
            .then(|| self.told(section, due.get(same).copied(), given.get(same).copied()))
    }

    fn in_any_order(&self, section: usize) -> Option<AnswerDifference> {
        let given = self.given(section);
        let is_label = |case: usize| self.key.messages[case].is_label;
        let due = self.sections[section].due.messages.iter().copied();
        let missing = due
            .filter(|(_, case)| given.iter().all(|(_, other)| other != case))
            .min_by_key(|(_, case)| is_label(*case));
        let strays = given.iter().copied().filter(|(_, case)| !self.is_due(section, *case));
        let stray = strays
            .filter(|(_, case)| !is_label(*case) || missing.is_some_and(|(_, missing)| is_label(missing)))
            .max_by_key(|(sentence, _)| self.is_verbatim(section, *sentence));
        let mut difference = missing.or(stray).map(|_| self.told(section, missing, stray))?;
        let is_unclear = match (missing, stray) {
            (Some((_, case)), None) => is_label(case),
            (None, Some((sentence, case))) => {
                !self.is_verbatim(section, sentence) && !self.is_own_message(section, sentence, case)
            }
            _ => false,
        };
        if is_unclear {
            difference = AnswerDifference {
                what: format!("The program {}. That may or may not be a mistake.", difference.what),
                is_unclear,
                ..difference
            };
        }
        Some(difference)
    }

    fn is_verbatim(&self, section: usize, sentence: usize) -> bool {
        self.said[section]
            .iter()
            .any(|&(place, phrase)| place == sentence && self.phrases[phrase].name.is_verbatim)
    }

    /// The sentence has the case's key word, and elsewhere it is all that the program says for that case.
    fn is_own_message(&self, section: usize, sentence: usize, case: usize) -> bool {
        let Some(&(_, phrase)) = self.said[section].iter().find(|said| said.0 == sentence) else {
            return false;
        };
        let own = &self.phrases[phrase];
        let says_it_alone = |&other: &usize| {
            self.is_due(other, case) && self.given(other).iter().filter(|given| given.1 == case).count() == 1
        };
        own.name.has_the_word && !own.is_prompt && own.sections.keys().any(says_it_alone)
    }

    /// Each side is a sentence with its case.
    fn told(
        &self,
        index: usize,
        due: Option<(usize, usize)>,
        given: Option<(usize, usize)>,
    ) -> AnswerDifference {
        let section = self.sections[index];
        let is_other_talk = |said: &&(usize, usize)| {
            self.phrases[said.1].meaning == Meaning::Unknown && !self.phrases[said.1].is_prompt
        };
        let other_talk = self.said[index].iter().find(is_other_talk).map(|said| said.0);
        let printed = given.map(|(sentence, _)| sentence).or(other_talk);
        let wanted = due.map(|(sentence, _)| quoted(section.solution.sentences[sentence].text.trim()));
        let found = printed.map(|sentence| quoted(section.sheet.sentences[sentence].text.trim()));
        let what = match (&wanted, &found) {
            (Some(wanted), Some(found)) => format!("printed {found} where the solution says {wanted}"),
            (Some(wanted), None) => format!("printed nothing that stands for the message {wanted}"),
            (None, found) => {
                format!("printed {}, which does not apply here", found.as_deref().unwrap_or("a message"))
            }
        };
        let hint = "Any words will do, but they must be printed in this case and in no other.";
        AnswerDifference {
            what,
            due: Vec::from_iter(due.map(|(sentence, _)| sentence)),
            printed: Vec::from_iter(printed),
            hint: (given.is_none() && !self.said[index].is_empty()).then_some(hint),
            kind: format!("message {:?} {:?}", due.map(|due| due.1), given.map(|given| given.1)),
            answer: due.and(given).map(|(_, case)| quoted(&self.key.messages[case].pattern)),
            is_unclear: false,
        }
    }

    /// The doubt has all the pairs, so that it is the same for all students who have the same words.
    fn own_words(
        &self,
        section: usize,
        unsure: &BTreeSet<usize>,
        observed: &BTreeMap<usize, Vec<&Phrase>>,
    ) -> Option<AnswerDifference> {
        let due = self.sections[section].due.messages;
        let &(wanted, case) =
            due.iter().find(|(_, case)| unsure.contains(case) && !self.is_named_in(section, *case))?;
        let pair = |case: &usize| {
            let longest = observed[case].iter().max_by_key(|phrase| phrase.sections.len());
            format!(
                "{} for {}",
                quoted(longest.map_or("", |phrase| &phrase.text)),
                quoted(&self.key.messages[*case].pattern)
            )
        };
        let pairs: Vec<String> = unsure.iter().take(8).map(pair).collect();
        Some(AnswerDifference {
            what: format!(
                "The program has words of its own, and nothing shows that they mean the same: {}.",
                pairs.join("; ")
            ),
            due: vec![wanted],
            printed: self
                .given(section)
                .iter()
                .filter(|given| given.1 == case)
                .map(|given| given.0)
                .collect(),
            is_unclear: true,
            ..AnswerDifference::default()
        })
    }
}

impl Phrase {
    fn new(sentence: &Sentence, name: Name) -> Self {
        Self {
            text: sentence.text.trim().to_owned(),
            name,
            sections: BTreeMap::new(),
            is_plain: sentence.has_words(),
            is_prompt: sentence.is_prompt,
            is_in_greeting: false,
            meaning: Meaning::Unknown,
        }
    }
}

/// A whole number may be part of the words, as in "between 1 and 10".
fn is_worked_out(token: &Token) -> bool {
    token.figure.as_ref().is_some_and(|figure| figure.has_decimals() || !figure.value.is_finite())
}
