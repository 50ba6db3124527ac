//! One sentence of a program that may be a message.

use crate::engine::readers::tokens::Token;
use crate::games::scripted::meaning::sheet::Sentence;
use crate::games::scripted::meaning::solution::form_of;

pub struct Utterance<'a> {
    pub section: usize,
    /// Among the sentences of its run.
    pub place: usize,
    pub sentence: &'a Sentence,
    /// Those that may say which message it is.
    pub tokens: Vec<Token>,
    /// The same for sentences that are one phrase.
    pub form: String,
    pub has_answer: bool,
}

impl<'a> Utterance<'a> {
    pub fn new(
        section: usize,
        place: usize,
        sentence: &'a Sentence,
        tokens: Vec<Token>,
        has_answer: bool,
    ) -> Self {
        let has_words = tokens.iter().any(Token::is_word);
        let form = if has_words { form_of(&tokens) } else { sentence.text.trim().to_owned() };
        Self { section, place, sentence, tokens, form, has_answer }
    }

    /// The number that has this place among its numbers.
    pub fn number(&self, place: usize) -> Option<&'a str> {
        let mut numbers = self.sentence.tokens.iter().filter(|token| token.figure.is_some());
        numbers.nth(place).map(|token| token.text.as_str())
    }
}
