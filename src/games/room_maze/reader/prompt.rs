//! What a waiting program is waiting for, as far as its last words tell.

use crate::engine::lexicon::questions::QUITTING;
use crate::engine::readers::offers::{choice, lone_keys, offered_for, offers_moves};
use crate::engine::readers::words::distinct;
use crate::engine::readers::words::{has_word, last_phrase, words};

pub const GOING_ON: [&str; 2] = ["continue", "keep"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Asks {
    YesOrNo,
    /// Whether to start over, which means that the game has ended.
    AnotherGame,
    /// For any key.
    Pause,
    /// Probably for a move.
    #[default]
    Unknown,
}

#[derive(Clone, Debug, Default)]
pub struct Prompt {
    /// The last line that has a word, and what follows it.
    text: String,
    /// The same whenever the program waits at this place.
    pub id: String,
    asks: Asks,
}

impl Prompt {
    pub fn ending(text: &str) -> Self {
        let mut prompt = Self::default();
        prompt.update(text);
        prompt
    }

    /// Becomes the prompt with which `text` ends. Mostly that is the same again, and need not be read.
    pub fn update(&mut self, text: &str) {
        let lines: Vec<&str> = text.lines().collect();
        let has_a_word = |line: &&str| words(line).any(|word| word.len() > 2);
        let text = lines[lines.iter().rposition(has_a_word).unwrap_or(0)..].join("\n");
        if text != self.text {
            (self.id, self.text) = (last_phrase(&text).join(" "), text);
            self.asks = self.classify();
        }
    }

    pub fn asks(&self) -> Asks {
        self.asks
    }

    fn classify(&self) -> Asks {
        let words: Vec<String> = words(&self.text).collect();
        let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
        // "You are at x=2, y=b. Where to?" offers no `y`, and "Choose an option to continue" no key.
        let is_closed_question = self.text.contains('?') && !has(&["where", "which"]);
        let points_at_a_menu = has(&["choose", "select", "option", "choice"]) && self.lone_keys().is_empty();
        if self.offers_moves() {
            Asks::Unknown
        } else if Self::offers_another_game(&words) {
            Asks::AnotherGame
        } else if has(&["y", "yes"]) && (has(&["n", "no", "press", "type"]) || is_closed_question) {
            Asks::YesOrNo
        } else if Self::is_pause(&words) {
            Asks::Pause
        } else if (has(&["continue"]) || (has(&["keep"]) && self.text.contains('?')))
            && !has(&["move", "direction"])
            && !points_at_a_menu
        {
            Asks::YesOrNo
        } else {
            Asks::Unknown
        }
    }

    pub fn offers_moves(&self) -> bool {
        offers_moves(&self.text)
    }

    /// "Try again, or q to quit the game" has the words of such an offer, but not together.
    fn offers_another_game(words: &[String]) -> bool {
        let places = |wanted: &[&str]| -> Vec<usize> {
            (0..words.len()).filter(|&at| wanted.contains(&words[at].as_str())).collect()
        };
        let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
        let (anew, games) = (places(&["again", "another", "new"]), places(&["play", "game", "round"]));
        let is_beside_a_game = |&at: &usize| {
            let nearby = games.partition_point(|&game| game + 2 < at);
            games.get(nearby).is_some_and(|&game| game <= at + 2)
        };
        if has(&["y", "yes"]) {
            has(&["replay", "restart"]) || !(anew.is_empty() || games.is_empty())
        } else {
            !has(&["move", "direction"]) && (has(&["replay", "restart"]) || anew.iter().any(is_beside_a_game))
        }
    }

    fn is_pause(words: &[String]) -> bool {
        let is_any = |word: &String, wanted: &[&str]| wanted.contains(&word.as_str());
        let press = words.windows(2).position(|pair| {
            is_any(&pair[0], &["press", "hit"]) && is_any(&pair[1], &["enter", "return", "any"])
        });
        let has = |part: &[String], wanted: &[&str]| part.iter().any(|word| is_any(word, wanted));
        let Some(at) = press else {
            // "Enter c to go on or any key to quit" is a choice.
            let is_any_key =
                |pair: &[String]| pair[0] == "any" && is_any(&pair[1], &["key", "character", "letter"]);
            return words.windows(2).any(is_any_key) && !has(words, &["or", "y", "yes"]);
        };
        let (before, after) = words.split_at(at);
        // "Type a move and press Enter" is no pause, but "You cannot move there! Press Enter to continue" is.
        let sends_an_answer = before.last().is_some_and(|word| is_any(word, &["and", "then"]))
            || has(before, &["type", "choose", "select"])
            || has(after, &["after", "confirm", "submit"]);
        let may_ask_for_a_move = has(before, &["and", "then", "move", "direction"]);
        !sends_an_answer && (!may_ask_for_a_move || has(after, &["continue", "again"]))
    }

    /// How to say yes and how to say no.
    pub fn yes_and_no(&self) -> [String; 2] {
        let has = |word| has_word(&self.text, &[word]);
        let offered =
            choice(&self.text, [&["yes"], &["no"]]).or_else(|| choice(&self.text, [&GOING_ON, &QUITTING]));
        match offered {
            Some(keys) if !has("y") => keys,
            _ if has("yes") && !has("y") => ["yes", "no"].map(str::to_owned),
            _ if has("n") => ["y", "n"].map(str::to_owned),
            _ => [
                "y".to_owned(),
                offered_for(&self.text, &QUITTING).into_iter().next().unwrap_or("n".to_owned()),
            ],
        }
    }

    pub fn lone_keys(&self) -> Vec<String> {
        lone_keys(&self.text)
    }

    /// Whether yes would mean leaving.
    pub fn is_about_leaving(&self) -> bool {
        has_word(&self.text, &QUITTING) && !has_word(&self.text, &GOING_ON)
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
        // A letter can derail a program that reads a number, so what it offers is tried first.
        guesses.extend(self.lone_keys());
        guesses.extend(has(&["number", "seed", "integer"]).then(|| "1".to_owned()));
        guesses.extend(["y", "Y", "yes", "1", ""].map(str::to_owned));
        guesses.extend([no, "N".to_owned()]);
        distinct(guesses)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn yes_leaves_only_where_leaving_alone_is_offered() {
        assert!(Prompt::ending("Do you want to quit? (y/n) ").is_about_leaving());
        assert!(!Prompt::ending("Continue, or quit? (y/n) ").is_about_leaving());
        assert!(!Prompt::ending("Move again? (y/n) ").is_about_leaving());
    }

    #[test]
    fn a_prompt_for_a_move_is_no_question_of_yes_or_no() {
        for text in [
            "u) Up\nd) Down\nl) Left\nr) Right\nChoose an option to continue: ",
            "Make a choice to continue: ",
            "You are at x=2, y=b. Where to? ",
        ] {
            assert_eq!(Prompt::ending(text).asks(), Asks::Unknown, "{text}");
        }
        for text in ["Continue? ", "Choose c to continue or q to quit: ", "Show the walls (y)? "] {
            assert_eq!(Prompt::ending(text).asks(), Asks::YesOrNo, "{text}");
        }
    }
}
