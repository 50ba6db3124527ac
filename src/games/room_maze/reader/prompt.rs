//! What a waiting program is waiting for, as far as its last words tell.

use super::keys::{offered_for, offers_moves};
use super::page::{has_word, last_phrase, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Asks {
    YesOrNo,
    /// Whether to start over, which means that the game has ended.
    AnotherGame,
    /// For any key.
    Pause,
    /// Probably for a move.
    Unknown,
}

#[derive(Clone, Debug, Default)]
pub struct Prompt {
    /// The last line that has a word, and what follows it.
    text: String,
    /// The same whenever the program waits at this place.
    pub id: String,
}

impl Prompt {
    pub fn ending(text: &str) -> Self {
        let lines: Vec<&str> = text.lines().collect();
        let has_a_word = |line: &&str| words(line).any(|word| word.len() > 2);
        let text = lines[lines.iter().rposition(has_a_word).unwrap_or(0)..].join("\n");
        Self { id: last_phrase(&text).join(" "), text }
    }

    pub fn asks(&self) -> Asks {
        let has = |wanted: &[&str]| has_word(&self.text, wanted);
        if self.offers_moves() {
            Asks::Unknown
        } else if has(&["replay", "restart"])
            || (has(&["again", "another", "new"]) && has(&["play", "game", "round"]))
        {
            Asks::AnotherGame
        } else if has(&["y", "yes"]) && (has(&["n", "no", "press", "type"]) || self.text.contains('?')) {
            Asks::YesOrNo
        } else if self.is_pause() {
            Asks::Pause
        } else {
            Asks::Unknown
        }
    }

    pub fn offers_moves(&self) -> bool {
        offers_moves(&self.text)
    }

    fn is_pause(&self) -> bool {
        let words: Vec<String> = words(&self.text).collect();
        let is_any = |word: &String, wanted: &[&str]| wanted.contains(&word.as_str());
        let press = words.windows(2).position(|pair| {
            is_any(&pair[0], &["press", "hit"]) && is_any(&pair[1], &["enter", "return", "any"])
        });
        // "Type a move and press Enter" is no pause.
        press.is_some_and(|at| {
            !words[..at].iter().any(|word| is_any(word, &["and", "then", "move", "direction"]))
        })
    }

    /// How to say yes and how to say no.
    pub fn yes_and_no(&self) -> [String; 2] {
        [["y", "yes"], ["n", "no"]].map(|[letter, word]| {
            let numbered =
                offered_for(&self.text, &[word]).into_iter().filter(|key| key.parse::<u8>().is_ok());
            let is_number_first = offered_for(&self.text, &["yes"]).len() == 2;
            let number = if is_number_first { numbered.take(1).last() } else { numbered.last() };
            match number {
                _ if has_word(&self.text, &[letter]) => letter.to_owned(),
                Some(number) => number,
                None if has_word(&self.text, &[word]) => word.to_owned(),
                None => letter.to_owned(),
            }
        })
    }

    /// Whether yes would mean leaving.
    pub fn is_about_leaving(&self) -> bool {
        has_word(&self.text, &["quit", "exit", "give", "stop", "leave"])
            && !has_word(&self.text, &["continue", "keep"])
    }

    /// What might get past it before a game, the likeliest first. `page` is all that was printed with it.
    pub fn guesses(&self, page: &str, size: i32, walls: usize) -> Vec<String> {
        let [yes, no] = self.yes_and_no();
        let has = |wanted: &[&str]| has_word(&self.text, wanted);
        let mut guesses = match self.asks() {
            Asks::YesOrNo | Asks::AnotherGame => vec![yes],
            Asks::Pause => vec![String::new()],
            Asks::Unknown if has(&["size"]) => vec![size.to_string()],
            Asks::Unknown if has(&["many", "number"]) && has(&["walls"]) => vec![walls.to_string()],
            Asks::Unknown => offered_for(page, &["play", "start", "begin", "new"]),
        };
        guesses.extend(["y", "Y", "yes", "1", ""].map(str::to_owned));
        guesses.extend([no, "N".to_owned()]);
        guesses
    }
}
