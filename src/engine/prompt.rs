//! What a waiting program seems to wait for, as far as its last words tell.

use super::lexicon::mazes::{DIRECTIONS, direction_named};
use super::lexicon::questions::*;
use super::readers::offers::{
    choice, is_number, lone_keys, marked_words, offered_for, offers_moves, samples,
};
use super::readers::words::{distinct, has_word, is_worded, last_phrase, words};
use crate::common::text;
use crate::model::program::Run;
use regex::Regex;
use std::sync::LazyLock;

/// A prompt stands at the end of what was printed, below a drawing at the most.
const LAST_BYTES_READ: usize = 8000;
const MOST_LINES: usize = 12;
const MOST_WORDS_TRIED: usize = 32;
const MOST_SAMPLES_TRIED: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Asks {
    YesOrNo,
    /// Whether to start over, which means that the game has ended.
    AnotherGame,
    /// For any key.
    Pause,
    Unknown,
}

/// What an answer is to bring about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Aim {
    Begin,
    GoOn,
    Quit,
}

#[derive(Clone, Debug, Default)]
pub struct Prompt {
    /// The last line that has a word, with the question or the menu above it.
    pub text: String,
    /// The same whenever the program waits at this place.
    pub id: String,
    /// The program has taken a line since, and printed nothing.
    pub is_silent: bool,
    is_request: bool,
}

impl Prompt {
    /// The prompt at which a run waits. The first and the second wait in silence after it are prompts of their own.
    pub fn of(run: &Run) -> Self {
        let silences = run.turns[1..].iter().rev().take_while(|turn| turn.text.trim().is_empty()).count();
        let mut prompt = Self::ending(&run.turns[run.lines.len() - silences].text);
        prompt.id += &"+".repeat(silences.min(2));
        Self { is_silent: silences > 0, ..prompt }
    }

    pub fn ending(output: &str) -> Self {
        let plain = plain_end(output);
        let mut lines = plain.lines().map(str::trim).filter(|line| !line.is_empty()).rev().peekable();
        let last = lines.peek().copied().unwrap_or_default();
        let worded = lines.find(|line| is_worded(line)).unwrap_or_default();
        let above = lines
            .take(MOST_LINES)
            .filter(|line| is_worded(line) || line.ends_with('?') || has_word(line, DIRECTIONS[0]))
            .take_while(|line| is_part_of_a_question(line));
        let mut asking: Vec<&str> = [worded].into_iter().chain(above).collect();
        let mut id = String::new();
        for line in &asking {
            let named = last_phrase(line).into_iter().filter(|word| direction_named(word).is_none());
            id.extend(named.map(|word| word + " "));
        }
        asking.reverse();
        if last != worded {
            let symbols = last.chars().filter(|letter| !letter.is_alphanumeric() && !letter.is_whitespace());
            id.extend(distinct(symbols));
            // As in a line of its own that says `(y/n)`. A row of a drawing offers nothing.
            asking.extend(last.contains('/').then_some(last));
        }
        let keeps_the_cursor = !plain.ends_with('\n') && last == worded && !last.ends_with(char::is_numeric);
        let is_request = keeps_the_cursor || last.ends_with([':', '?', '>']);
        Self { text: asking.join("\n"), id, is_silent: false, is_request }
    }

    /// Whether it asks for something. The last line of a program that has no prompt does not.
    pub fn is_request(&self) -> bool {
        self.is_request
    }

    pub fn offers_moves(&self) -> bool {
        offers_moves(&self.text)
    }

    pub fn asks(&self) -> Asks {
        let has = |wanted: &[&str]| has_word(&self.text, wanted);
        if self.is_pause() {
            Asks::Pause
        } else if self.offers_moves() {
            Asks::Unknown
        } else if self.offers_another_game() {
            Asks::AnotherGame
        } else if (has(&YES) && (has(&NO) || has(&PRESSING) || (self.text.contains('?') && !has(&MOVING))))
            || (has(&GOING_ON) && !has(&MOVING) && (self.text.contains('?') || !self.offered().is_empty()))
        {
            Asks::YesOrNo
        } else {
            Asks::Unknown
        }
    }

    /// "Try again, or q to quit the game" has the words of such an offer, but not together.
    fn offers_another_game(&self) -> bool {
        let words: Vec<String> = words(&self.text).collect();
        let has = |part: &[String], wanted: &[&str]| part.iter().any(|word| wanted.contains(&word.as_str()));
        let is_offer = |part: &[String]| has(part, &RESTARTING) || (has(part, &AGAIN) && has(part, &GAMES));
        !has(&words, &MOVING) && words.windows(words.len().clamp(1, 3)).any(is_offer)
    }

    fn is_pause(&self) -> bool {
        let sentence = self.text.rsplit(['!', '.', '\n']).find(|sentence| has_word(sentence, &PAUSE_KEYS));
        let words: Vec<String> = words(sentence.unwrap_or_default()).collect();
        let names_the_key = |pair: &[String]| {
            PRESSING.contains(&pair[0].as_str())
                && pair[1..].iter().any(|word| PAUSE_KEYS.contains(&word.as_str()))
        };
        let sends_an_answer = has_word(sentence.unwrap_or_default(), &ANSWERING);
        words.windows(words.len().clamp(2, 3)).any(names_the_key)
            && !sends_an_answer
            && !has_word(&self.text, &YES)
    }

    /// The answers that it spells out.
    pub fn offered(&self) -> Vec<String> {
        distinct(lone_keys(&self.text).into_iter().chain(marked_words(&self.text)))
    }

    /// Whether this key may be an answer to it, rather than a move.
    pub fn suggests(&self, key: &str) -> bool {
        let key = key.to_lowercase();
        [YES[0], NO[0]].contains(&key.as_str())
            || words(&self.text).any(|word| word.starts_with(&key))
            || self.offered().contains(&key)
    }

    /// A letter can derail a program that reads a number.
    pub fn wants_a_number(&self) -> bool {
        let keys = lone_keys(&self.text);
        has_word(&self.text, &AMOUNTS) || (keys.len() > 1 && keys.iter().all(|key| is_number(key)))
    }

    /// The answers that its words point to, the likeliest first.
    pub fn answers(&self, aim: Aim) -> Vec<String> {
        let has = |wanted: &[&str]| has_word(&self.text, wanted);
        let [yes, no] = self.yes_and_no();
        let yes_goes_on = has(&GOING_ON) || !(has(&QUITTING) || aim == Aim::Quit);
        let first = match (self.asks(), aim) {
            (Asks::Pause, _) => vec![String::new()],
            (Asks::AnotherGame, Aim::GoOn | Aim::Quit) if has(&YES) => vec![no, yes],
            (Asks::YesOrNo, _) if yes_goes_on == (aim == Aim::Quit) => vec![no, yes],
            (Asks::YesOrNo, _) => vec![yes, no],
            (_, Aim::Quit) if has(&CONFIRMING) => vec![yes],
            (_, Aim::Begin) => offered_for(&self.text, &PLAYING),
            (_, Aim::GoOn) => offered_for(&self.text, &GOING_ON),
            (_, Aim::Quit) => offered_for(&self.text, &QUITTING),
        };
        distinct(first.into_iter().chain(self.offered()))
    }

    /// What else might get past it. `output` is all that was printed with it.
    pub fn rare_answers(&self, output: &str) -> Vec<String> {
        let plain = plain_end(output);
        let near: Vec<&str> = plain.lines().rev().filter(|line| is_worded(line)).take(MOST_LINES).collect();
        let in_both_cases = |answer: String| [answer.to_lowercase(), answer];
        let keys = lone_keys(&near.join("\n")).into_iter().flat_map(in_both_cases);
        let named = near.iter().flat_map(|line| {
            let all = line.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
            marked_words(line).into_iter().flat_map(in_both_cases).chain(all.map(str::to_lowercase))
        });
        let shown = near.iter().flat_map(|line| samples(line)).take(MOST_SAMPLES_TRIED);
        let own = distinct(keys.chain(named).take(4 * MOST_WORDS_TRIED));
        shown.chain(RARE_ANSWERS.map(str::to_owned)).chain(own.into_iter().take(MOST_WORDS_TRIED)).collect()
    }

    fn yes_and_no(&self) -> [String; 2] {
        let has = |word| has_word(&self.text, &[word]);
        let offered =
            choice(&self.text, [&YES[1..], &NO[1..]]).or_else(|| choice(&self.text, [&GOING_ON, &QUITTING]));
        let way_out = offered_for(&self.text, &QUITTING).into_iter().find(|key| key != YES[0] && !has(NO[0]));
        match offered {
            Some(keys) if !has(YES[0]) => keys,
            _ if has(YES[1]) && !has(YES[0]) => [YES[1], NO[1]].map(str::to_owned),
            _ => [YES[0].to_owned(), way_out.unwrap_or(NO[0].to_owned())],
        }
    }
}

fn plain_end(output: &str) -> String {
    text::plain(&output[output.ceil_char_boundary(output.len().saturating_sub(LAST_BYTES_READ))..])
}

/// A menu's entry, a question, or a line that names a key to press.
fn is_part_of_a_question(line: &str) -> bool {
    static KEY: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^\W*\w(?:[).:\]>]| ?[-=]>? )|[(\[<]\w(?:/\w+)*[)\]>]|\?$").unwrap());
    KEY.is_match(line) || has_word(line, &PRESSING)
}
