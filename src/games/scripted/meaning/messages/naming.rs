//! Which of the solution's messages a sentence's own words point to.

use crate::engine::lexicon::answers::{AFFIRMATIONS, NEGATIONS};
use crate::engine::readers::tokens::Token;
use crate::games::scripted::meaning::solution::{Message, form_of};
use crate::games::scripted::meaning::vocabulary::{
    Words, has_negation, opposite, recognised, singular, telling,
};

/// Stands for a negation in a message that has no other word, such as "No".
const NEGATION: &str = "no";

#[derive(Clone, Default)]
pub struct Name {
    /// The cases that it names. One sentence may hold two messages.
    pub cases: Vec<usize>,
    /// It is the solution's message with a word more at the most, and so can mean nothing else.
    pub is_verbatim: bool,
    /// It has the very word, and no other form of it: "lower" may mean "too high".
    pub has_the_word: bool,
    /// It denies what the message says, or says what the message denies.
    pub is_contrary: bool,
    /// It fits these cases equally.
    pub ties: Vec<usize>,
    /// It names no case and has no word of its own, as a message does whose key word is missing.
    pub is_blank: bool,
}

struct MessageWords {
    form: String,
    letters: String,
    words: Words,
    is_negated: bool,
    case: usize,
}

pub struct Names {
    wordings: Vec<MessageWords>,
    /// The words of the messages, and the signs that alone tell two apart.
    known: Words,
}

impl Names {
    pub fn new(messages: &[Message]) -> Self {
        let mut known: Words = messages.iter().flat_map(|message| telling(&message.tokens)).collect();
        let all = known.clone();
        known.retain(|word| opposite(word, &all).is_none());
        for message in messages {
            let is_twin = |other: &&Message| {
                other.case != message.case
                    && telling(&other.tokens) == telling(&message.tokens)
                    && has_negation(&other.tokens) == has_negation(&message.tokens)
            };
            for twin in messages.iter().filter(is_twin) {
                let own = message
                    .tokens
                    .iter()
                    .filter(|token| twin.tokens.iter().all(|other| other.text != token.text));
                known.extend(own.map(|token| singular(&token.text)));
            }
            if telling(&message.tokens).is_empty() && has_negation(&message.tokens) {
                known.insert(NEGATION.to_owned());
            }
        }
        let mut names = Self { wordings: Vec::new(), known };
        for message in messages {
            let (mut words, is_negated, _) = names.read(&message.tokens);
            if words.len() > 1 {
                words.remove(NEGATION);
            }
            names.wordings.push(MessageWords {
                form: form_of(&message.tokens),
                letters: letters(&message.tokens),
                words,
                is_negated,
                case: message.case,
            });
        }
        names
    }

    pub fn knows(&self, token: &Token) -> bool {
        self.known.contains(&singular(&token.text))
    }

    /// Whether a letter or a sign is all that tells this case from the others. That is a value, and no wording.
    pub fn is_told_by_a_letter(&self, case: usize, others: &[usize]) -> bool {
        let words = |wanted: &dyn Fn(usize) -> bool| -> Words {
            self.wordings
                .iter()
                .filter(|wording| wanted(wording.case))
                .flat_map(|wording| wording.words.clone())
                .collect()
        };
        let own = &words(&|other| other == case) - &words(&|other| other != case && others.contains(&other));
        others.contains(&case) && own.iter().all(|word| word.chars().count() == 1)
    }

    /// The known words in a sentence, whether it is negated, and how many other words it has.
    fn read(&self, tokens: &[Token]) -> (Words, bool, usize) {
        let (mut words, mut is_negated, mut others) = (Words::new(), has_negation(tokens), 0);
        for word in telling(tokens) {
            let reversed = opposite(&word, &self.known);
            is_negated ^= reversed.is_some();
            match reversed.or_else(|| recognised(&word, &self.known)) {
                Some(known) => drop(words.insert(known.clone())),
                None => others += 1,
            }
        }
        let is_article = |token: &&Token| token.text == "a" && tokens.len() > 1;
        words.extend(
            tokens
                .iter()
                .filter(|token| self.knows(token) && !is_article(token))
                .map(|token| singular(&token.text)),
        );
        words.extend(self.known.get(NEGATION).filter(|_| is_negated).cloned());
        (words, is_negated, others)
    }

    /// The cases of a line that is nothing but several of the solution's messages, as in "YesNo".
    fn run_together(&self, tokens: &[Token]) -> Option<Vec<usize>> {
        let all = letters(tokens);
        let (mut rest, mut parts) = (all.as_str(), Vec::new());
        while !rest.is_empty() {
            let starts =
                |wording: &&MessageWords| !wording.letters.is_empty() && rest.starts_with(&wording.letters);
            let part = self.wordings.iter().filter(starts).max_by_key(|wording| wording.letters.len())?;
            rest = &rest[part.letters.len()..];
            parts.push(part);
        }
        // "No" before another message may only deny it, and "bad" is not the grades B, A and D.
        let is_glued = tokens.iter().filter(|token| token.is_word()).count() < parts.len();
        let stands_out =
            |part: &&MessageWords| part.letters.len() > 1 && (is_glued || !part.words.contains(NEGATION));
        let is_unique = |part: &&MessageWords| {
            self.wordings.iter().all(|other| other.letters != part.letters || other.case == part.case)
        };
        (parts.len() > 1 && parts.iter().all(|part| stands_out(part) && is_unique(part)))
            .then(|| parts.iter().map(|part| part.case).collect())
    }

    /// The case that a bare "Yes" or "No" stands for, where just two messages differ by a negation alone.
    fn yes_or_no(&self, tokens: &[Token]) -> Option<usize> {
        let word = letters(tokens);
        let is_no = NEGATIONS.contains(&word.as_str());
        let has_opposite = |wording: &&MessageWords| {
            self.wordings
                .iter()
                .any(|other| other.words == wording.words && other.is_negated != wording.is_negated)
        };
        let mut fitting =
            self.wordings.iter().filter(has_opposite).filter(|wording| wording.is_negated == is_no);
        let only = fitting.next().filter(|_| fitting.next().is_none())?;
        (is_no || AFFIRMATIONS.contains(&word.as_str())).then_some(only.case)
    }

    pub fn of(&self, tokens: &[Token]) -> Name {
        let form = form_of(tokens);
        if let Some(same) = self.wordings.iter().find(|wording| wording.form == form) {
            return Name { cases: vec![same.case], is_verbatim: true, has_the_word: true, ..Name::default() };
        }
        if let Some(cases) = self.run_together(tokens) {
            return Name { cases, is_verbatim: true, has_the_word: true, ..Name::default() };
        }
        let (words, is_negated, others) = self.read(tokens);
        if let Some(case) = self.yes_or_no(tokens).filter(|_| words.is_empty()) {
            return Name { cases: vec![case], has_the_word: true, ..Name::default() };
        }
        let is_blank = others == 0 && !is_negated;
        let fit = |wording: &MessageWords| {
            (
                wording.words.intersection(&words).count(),
                wording.is_negated == is_negated,
                wording.words.is_subset(&words),
            )
        };
        let Some(best) = self.wordings.iter().map(fit).max().filter(|best| best.0 > 0) else {
            return Name { is_blank, ..Name::default() };
        };
        let fitting: Vec<&MessageWords> =
            self.wordings.iter().filter(|wording| fit(wording) == best).collect();
        let first = fitting[0];
        let is_beside = |other: &&MessageWords| {
            other.case != first.case
                && !other.words.is_empty()
                && other.words.is_subset(&words)
                && other.words.is_disjoint(&first.words)
        };
        let beside: Vec<usize> = self
            .wordings
            .iter()
            .filter(is_beside)
            .filter(|_| best.2 && !is_negated)
            .map(|other| other.case)
            .collect();
        if fitting.iter().any(|other| other.case != first.case && !beside.contains(&other.case)) {
            let ties = fitting.iter().map(|wording| wording.case).collect();
            return Name { ties, is_blank, ..Name::default() };
        }
        let is_part_of_another =
            self.wordings.iter().any(|other| other.case != first.case && first.words.is_subset(&other.words));
        let extra = others + words.difference(&first.words).filter(|word| *word != NEGATION).count();
        let exact = telling(tokens);
        let has_the_word = first.words.iter().filter(|word| words.contains(*word)).all(|word| {
            exact.contains(word)
                || tokens.iter().any(|token| singular(&token.text) == *word)
                || exact.iter().any(|own| opposite(own, &self.known) == Some(word))
        });
        Name {
            is_verbatim: best.1
                && best.2
                && has_the_word
                && beside.is_empty()
                && extra <= usize::from(!is_part_of_another),
            cases: [first.case].into_iter().chain(beside).collect(),
            has_the_word,
            is_contrary: !best.1 && best.2 && extra == 0,
            ..Name::default()
        }
    }
}

fn letters(tokens: &[Token]) -> String {
    tokens.iter().filter(|token| token.is_word()).map(|token| token.text.to_lowercase()).collect()
}
