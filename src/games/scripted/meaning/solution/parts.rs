//! Tells, by the solution's literals, which tokens of its lines are fixed and which it has worked out.

use crate::engine::lexicon::answers::BUILT_IN_WORDS;
use crate::engine::readers::tokens::{Commas, Token};
use crate::games::scripted::meaning::fields::TokenPart;
use crate::games::scripted::meaning::frame::Frame;
use crate::games::scripted::meaning::literals::Literals;
use crate::games::scripted::meaning::sheet::{Sentence, parts_of};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// More lines than this that are put together from single words are no longer "a few messages".
const MOST_COMPOSED_MESSAGES: usize = 12;
const MOST_FRAMES: usize = 20;

/// What a token was printed from.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Source {
    Computed,
    /// A literal of one token, which computed text may equal by chance.
    Lone,
    Phrase,
}

pub struct Cover {
    /// By their first token, the longest first.
    literals: BTreeMap<String, Vec<Vec<Token>>>,
    /// Those of the lines that hold computed text, each with the number of such lines, the commonest first.
    frames: Vec<(Frame, usize)>,
}

impl Cover {
    pub fn learn(literals: &Literals, commas: Commas, sentences: &[&Sentence]) -> Self {
        let mut cover = Self { literals: BTreeMap::new(), frames: Vec::new() };
        let all = literals.0.iter().map(String::as_str).chain(BUILT_IN_WORDS);
        for literal in all.flat_map(|text| parts_of(text, commas)) {
            cover.literals.entry(literal[0].text.clone()).or_default().push(literal);
        }
        cover.literals.values_mut().for_each(|alike| alike.sort_by_key(|literal| Reverse(literal.len())));
        let distinct: BTreeMap<&str, &Sentence> =
            sentences.iter().map(|sentence| (&*sentence.text, *sentence)).collect();
        for word in cover.building_blocks(distinct.values().copied()) {
            cover.literals.entry(word).or_default().retain(|literal| literal.len() > 1);
        }
        let mut frames: BTreeMap<Frame, usize> = BTreeMap::new();
        for Sentence { tokens, .. } in distinct.into_values() {
            let is_text = computed_text(tokens, &cover.sources(tokens));
            if is_text.contains(&true) {
                *frames.entry(Frame::around(tokens, &is_text)).or_default() += 1;
            }
        }
        cover.frames = frames.into_iter().collect();
        cover.frames.sort_by_key(|(frame, lines)| (frame.is_bare(), Reverse(*lines)));
        cover.frames.truncate(MOST_FRAMES);
        cover
    }

    pub fn frames(&self) -> impl Iterator<Item = &Frame> {
        self.frames.iter().map(|(frame, _)| frame)
    }

    pub fn parts(&self, tokens: &[Token]) -> Vec<TokenPart> {
        let sources = self.sources(tokens);
        let own = computed_text(tokens, &sources);
        let is_short = tokens.len() == 1 && tokens[0].text.chars().count() == 1;
        let fit = |(frame, _): &(Frame, usize)| {
            let is_text = frame.fit(tokens, &[])?;
            let takes_a_phrase =
                is_text.iter().zip(&sources).any(|(is_text, source)| *is_text && *source == Source::Phrase);
            let may_be_bare =
                is_short || (own.contains(&true) && self.is_rare(&Frame::around(tokens, &own), tokens));
            (!takes_a_phrase && (!frame.is_bare() || may_be_bare)).then_some(is_text)
        };
        let is_text = self.frames.iter().filter(|(_, lines)| *lines > 1).find_map(fit).unwrap_or(own);
        let part = |(token, is_text): (&Token, bool)| match token {
            _ if is_text => TokenPart::Text,
            Token { figure: Some(_), .. } => TokenPart::Number,
            _ => TokenPart::Fixed,
        };
        tokens.iter().zip(is_text).map(part).collect()
    }

    /// Whether each of these tokens of a line comes from a literal.
    pub fn is_literal(&self, line: &[Token], wanted: &[Token]) -> bool {
        let sources = self.sources(line);
        let is_literal = |wanted: &Token| {
            line.iter()
                .zip(&sources)
                .any(|(token, source)| token.text == wanted.text && *source != Source::Computed)
        };
        wanted.iter().all(is_literal)
    }

    /// A frame that one line alone has, and no label, is chance: a word of the text is also a literal.
    fn is_rare(&self, frame: &Frame, tokens: &[Token]) -> bool {
        !tokens.iter().any(|token| token.text == ":")
            && self.frames.iter().all(|(other, lines)| other != frame || *lines == 1)
    }

    fn sources(&self, tokens: &[Token]) -> Vec<Source> {
        let is_form = |literal: &Token, token: &Token| {
            matches!(token.text.strip_prefix(&literal.text), Some(""))
                || (literal.text.len() > 2 && is_plural(&literal.text, &token.text))
        };
        let mut sources = Vec::with_capacity(tokens.len());
        while let Some(token) = tokens.get(sources.len()) {
            let rest = &tokens[sources.len()..];
            let starts =
                [Some(token.text.as_str()), token.text.strip_suffix('s'), token.text.strip_suffix("es")];
            let candidates =
                starts.into_iter().flatten().filter_map(|start| self.literals.get(start)).flatten();
            let mut fitting = candidates.filter(|literal| {
                literal.len() <= rest.len()
                    && literal.iter().zip(rest).all(|(literal, token)| is_form(literal, token))
            });
            match fitting.next().map(Vec::len) {
                None => sources.push(Source::Computed),
                Some(1) => sources.push(Source::Lone),
                Some(length) => sources.extend(vec![Source::Phrase; length]),
            }
        }
        sources
    }

    /// The one-word literals that lines are built of freely, as in FizzBuzz on one line or a number in words.
    fn building_blocks<'a>(&self, sentences: impl Iterator<Item = &'a Sentence>) -> BTreeSet<String> {
        let (mut repeated, mut composed) = (BTreeSet::new(), BTreeSet::new());
        for Sentence { tokens, .. } in sentences.filter(|sentence| !sentence.is_prompt) {
            let lone = tokens
                .iter()
                .zip(self.sources(tokens))
                .filter(|(token, source)| token.is_word() && *source == Source::Lone);
            let words: Vec<String> = lone.map(|(token, _)| token.text.clone()).collect();
            let is_repeated = |word: &&String| words.iter().filter(|other| other == word).count() > 2;
            repeated.extend(words.iter().filter(is_repeated).cloned());
            composed.extend((words.len() > 1).then_some(words));
        }
        if composed.len() > MOST_COMPOSED_MESSAGES {
            let lone =
                self.literals.values().flatten().filter(|literal| literal.len() == 1 && literal[0].is_word());
            repeated.extend(lone.map(|literal| literal[0].text.clone()));
            repeated.retain(|word| !composed.iter().all(|words| words.contains(word)));
        }
        repeated
    }
}

fn is_plural(word: &str, other: &str) -> bool {
    matches!(other.strip_prefix(word), Some("s" | "es"))
}

/// Numbers with signs around them are no text, and nor are the brackets and quotes of a printed list.
fn computed_text(tokens: &[Token], sources: &[Source]) -> Vec<bool> {
    let is_repeated = |index: usize| {
        let touches = |left: usize| {
            tokens.get(left + 1).is_some_and(|right| right.text == tokens[left].text && !right.is_spaced)
        };
        tokens[index].is_symbol() && (touches(index) || index.checked_sub(1).is_some_and(touches))
    };
    let has_words = tokens.iter().any(Token::is_word);
    let is_bar = |index: usize| {
        has_words
            && sources[index] == Source::Lone
            && is_repeated(index)
            && !"-=_.".contains(&tokens[index].text)
    };
    let mut is_text: Vec<bool> =
        (0..tokens.len()).map(|index| sources[index] == Source::Computed || is_bar(index)).collect();
    let is_punctuation =
        |token: &Token| matches!(token.text.as_str(), "[" | "]" | "{" | "}" | "(" | ")" | "," | "'" | "\"");
    let mut start = 0;
    for run in is_text.chunk_by_mut(|one, next| one == next) {
        let span = &tokens[start..start + run.len()];
        start += run.len();
        let is_list = span.len() > 1 && span[0].text == "[" && span[span.len() - 1].text == "]";
        let is_numeric = !span.iter().any(Token::is_word) && span.iter().any(|token| token.figure.is_some());
        for (is_text, token) in run.iter_mut().zip(span) {
            *is_text &= !(is_numeric || (is_list && is_punctuation(token)));
        }
    }
    is_text
}
