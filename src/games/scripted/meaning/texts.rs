//! Finds where a program's lines hold text that it has made, by the frames in which the right text turns up.

use super::fields::{TokenPart, is_separator};
use super::frame::{Frame, FramePiece};
use super::section::Section;
use super::sheet::Sentence;
use super::solution::AnswerKey;
use crate::engine::readers::tokens::Token;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

const MOST_FRAMES: usize = 40;

pub struct Texts {
    /// The best attested first.
    frames: Vec<Frame>,
    /// The shapes of the lines that come whatever text is due.
    steady: BTreeSet<String>,
    has_choice: bool,
}

/// The text that is due in a section.
struct Wanted<'a> {
    tokens: Vec<&'a Token>,
    all: BTreeSet<String>,
    ignores_case: bool,
    longest_line: usize,
}

impl<'a> Wanted<'a> {
    fn of(section: &Section<'a>) -> Self {
        let values: Vec<_> = section.due.values.iter().filter(|value| value.is_text).collect();
        let lines = values.chunk_by(|one, next| one.sentence == next.sentence);
        let mut wanted = Self {
            tokens: values.iter().map(|value| &value.token).collect(),
            all: BTreeSet::new(),
            ignores_case: section.comparison.settings.ignore_case,
            longest_line: lines.map(<[_]>::len).max().unwrap_or(0),
        };
        wanted.all = wanted.tokens.iter().map(|token| wanted.form(token)).collect();
        wanted
    }

    fn form(&self, token: &Token) -> String {
        if self.ignores_case { token.text.to_lowercase() } else { token.text.clone() }
    }

    fn has(&self, token: &Token) -> bool {
        self.all.contains(&self.form(token))
    }

    /// Which tokens of a line are of this text. Signs at the edge count only where the text has them there.
    fn within(&self, tokens: &[Token]) -> Vec<bool> {
        let mut is_text: Vec<bool> = tokens.iter().map(|token| self.has(token)).collect();
        for index in 1..tokens.len().saturating_sub(1) {
            is_text[index] |=
                is_separator(&tokens[index]) && is_text[index - 1] && self.has(&tokens[index + 1]);
        }
        let may_start = |token: &Token| {
            !token.is_symbol()
                || self.tokens.iter().any(|own| own.text == token.text && own.is_spaced)
                || self.tokens[0].text == token.text
        };
        for index in 0..tokens.len() {
            is_text[index] &= (index > 0 && is_text[index - 1]) || may_start(&tokens[index]);
            let is_glued = index > 0
                && !tokens[index].is_spaced
                && !tokens[index].is_symbol()
                && !tokens[index - 1].is_symbol();
            is_text[index] |= is_glued && is_text[index - 1];
        }
        is_text
    }
}

impl Texts {
    pub fn learn(key: &AnswerKey, sections: &[&Section]) -> Self {
        let asked: Vec<(&Section, Wanted)> = sections
            .iter()
            .map(|section| (*section, Wanted::of(section)))
            .filter(|(_, wanted)| !wanted.all.is_empty())
            .collect();
        let has_choice = asked.iter().any(|(_, wanted)| wanted.all != asked[0].1.all);
        let shapes = |section: &Section| {
            section.sentences().map(|(_, sentence)| sentence.shape()).collect::<BTreeSet<_>>()
        };
        let steady = asked.iter().map(|(section, _)| shapes(section)).reduce(|common, own| &common & &own);
        let steady = steady.filter(|_| has_choice).unwrap_or_default();
        let mut contents: BTreeMap<Frame, BTreeSet<Vec<&str>>> = BTreeMap::new();
        let mut runs_with: BTreeMap<&str, BTreeSet<usize>> = BTreeMap::new();
        for (section, wanted) in &asked {
            for (_, sentence) in section.sentences() {
                for token in sentence.tokens.iter().filter(|token| !wanted.has(token)) {
                    runs_with.entry(&token.text).or_default().insert(section.run);
                }
                let is_text = wanted.within(&sentence.tokens);
                if is_text.contains(&true) && !steady.contains(&sentence.shape()) {
                    let content = sentence.tokens.iter().zip(&is_text).filter(|(_, is_text)| **is_text);
                    let frame = frame_of(sentence, &is_text, section.sheet.typed(sentence.page));
                    contents
                        .entry(frame)
                        .or_default()
                        .insert(content.map(|(token, _)| token.text.as_str()).collect());
                }
            }
        }
        let is_attested = |frame: &Frame, contents: usize| {
            let recurs = |text: &str| runs_with.get(text).is_some_and(|runs| runs.len() > 1);
            contents > 1 || !has_choice || frame.fixed().all(recurs) || is_a_label(frame)
        };
        let mut frames: Vec<(Frame, usize)> =
            contents.into_iter().map(|(frame, contents)| (frame, contents.len())).collect();
        frames.retain(|(frame, contents)| is_attested(frame, *contents));
        frames.extend(key.frames.iter().filter(|_| !asked.is_empty()).map(|frame| (frame.clone(), 2)));
        frames.sort_by_key(|(frame, contents)| (frame.is_bare(), Reverse(*contents)));
        let (bare, framed): (Vec<Frame>, Vec<Frame>) =
            frames.into_iter().map(|(frame, _)| frame).partition(Frame::is_bare);
        Self {
            frames: framed.into_iter().take(MOST_FRAMES).chain(bare.into_iter().take(1)).collect(),
            steady,
            has_choice,
        }
    }

    /// A part for each token of each of the section's sentences.
    pub fn parts(&self, section: &Section) -> Vec<Vec<TokenPart>> {
        let wanted = Wanted::of(section);
        let each = |(_, sentence): (usize, &Sentence)| {
            let typed = section.sheet.typed(sentence.page);
            let mut frames = self
                .frames
                .iter()
                .filter(|frame| !frame.is_bare() || self.may_be_bare(sentence, section, &wanted));
            let is_text = frames.find_map(|frame| frame.fit(&sentence.tokens, typed)).unwrap_or_default();
            let part = |(index, token): (usize, &Token)| match is_text.get(index) {
                Some(true) if wanted.has(token) || !is_separator(token) || sentence.tokens.len() < 3 => {
                    TokenPart::Text
                }
                _ if token.figure.is_some() => TokenPart::Number,
                _ => TokenPart::Fixed,
            };
            sentence.tokens.iter().enumerate().map(part).collect()
        };
        section.sentences().map(each).collect()
    }

    /// A line with no frame is text if it holds some of the right text, or could be one more line of it.
    fn may_be_bare(&self, sentence: &Sentence, section: &Section, wanted: &Wanted) -> bool {
        let is_like_an_item = self.has_choice
            && section.due.messages.is_empty()
            && sentence.tokens.len() <= wanted.longest_line.max(1);
        !sentence.is_prompt
            && !section.is_greeting()
            && !self.steady.contains(&sentence.shape())
            && (is_like_an_item || sentence.tokens.iter().any(|token| wanted.has(token)))
    }
}

fn frame_of(sentence: &Sentence, is_text: &[bool], typed: &[Token]) -> Frame {
    let tokens = &sentence.tokens;
    let is_typed = |index: usize| {
        tokens.get(index).is_some_and(|token| {
            !token.is_symbol() && !is_text[index] && typed.iter().any(|typed| typed.text == token.text)
        })
    };
    Frame::new((0..tokens.len()).map(|index| match index {
        _ if is_text[index] => FramePiece::Hole,
        _ if is_typed(index) && (is_typed(index + 1) || index.checked_sub(1).is_some_and(is_typed)) => {
            FramePiece::Hole
        }
        _ if is_typed(index) || tokens[index].figure.is_some() => FramePiece::Datum,
        _ => FramePiece::Fixed(tokens[index].text.clone()),
    }))
}

/// It ends in a colon or an equals sign, so all that follows is the text.
fn is_a_label(frame: &Frame) -> bool {
    frame.ends_in_hole() && matches!(frame.fixed().last(), Some(":" | "="))
}
