//! The messages that the assignment dictates, found in a turn whatever their white space.

use crate::reference::mouse_race::{Rules, SCORE};
use regex::Regex;

pub struct FixedLines {
    pub welcome: FixedLine,
    pub score: FixedLine,
    pub prompt: FixedLine,
    pub bump: FixedLine,
    pub game_over: FixedLine,
    pub final_score: FixedLine,
}

pub struct FixedLine {
    /// As the handout writes it.
    pub wanted: String,
    /// Its longest part that holds no score.
    pub words: String,
    pattern: Regex,
}

impl FixedLines {
    pub fn new(rules: &Rules) -> Self {
        let messages = &rules.messages;
        let mut prompt = FixedLine::new(&messages.prompt);
        if rules.undo {
            // The undo key may be mentioned after any word of the prompt, or first among the keys.
            let asks = messages.prompt.trim_end_matches(|letter: char| !letter.is_alphanumeric());
            let undo = regex::escape(&rules.keys.undo);
            let mentions_undo_at = |gap: usize| {
                let (head, tail) = (loosely(&asks[..gap]), loosely(&asks[gap..]));
                format!(r"{head}[^\n]*\b(?i:{undo}|undo)\b[^\n]*{tail}[^\n]*")
            };
            let gaps = asks.match_indices([' ', '(']).map(|(index, _)| index + 1).chain([asks.len()]);
            let mentions_undo = gaps.map(mentions_undo_at).collect::<Vec<_>>().join("|");
            prompt.pattern =
                Regex::new(&format!("{mentions_undo}|{}", prompt.pattern)).expect("all else is escaped");
        }
        Self {
            welcome: FixedLine::new(&messages.welcome),
            score: FixedLine::new(&messages.score),
            prompt,
            bump: FixedLine::new(&messages.bump),
            game_over: FixedLine::new(&messages.game_over),
            final_score: FixedLine::new(&messages.final_score),
        }
    }
}

impl FixedLine {
    fn new(message: &str) -> Self {
        let parts: Vec<String> = message.split(SCORE).map(loosely).collect();
        let pattern = Regex::new(&parts.join(r"\s*(-?[0-9]+)(?:\.0+)?\s*?")).expect("all else is escaped");
        let words = message.split(SCORE).max_by_key(|part| part.len()).unwrap_or_default().to_owned();
        Self { wanted: message.replace(SCORE, "N"), words, pattern }
    }

    /// Whether its words are in the text, perhaps with more punctuation.
    pub fn occurs_in(&self, text: &str) -> bool {
        self.pattern.is_match(text)
    }

    /// Whether it is in the text to the letter. What stands beside it is chatter, which is free.
    pub fn is_exactly_in(&self, text: &str) -> bool {
        self.pattern.find_iter(text).any(|found| !text[found.end()..].starts_with(['!', '.', '?', ':']))
    }

    pub fn ends(&self, text: &str) -> bool {
        self.pattern.find_iter(text).any(|found| !text[found.end()..].contains(char::is_alphanumeric))
    }

    /// The first line of the text that it occurs in, and else the one most like it.
    pub fn nearest_line<'a>(&self, text: &'a str) -> &'a str {
        let likeness = |line: &str| strsim::sorensen_dice(&line.to_lowercase(), &self.words.to_lowercase());
        let nearest = || text.lines().max_by(|one, other| likeness(one).total_cmp(&likeness(other)));
        text.lines().find(|line| self.occurs_in(line)).or_else(nearest).unwrap_or_default()
    }

    /// The score that it last shows in the text.
    pub fn score_in(&self, text: &str) -> Option<i64> {
        self.pattern.captures_iter(text).last()?.get(1)?.as_str().parse().ok()
    }

    /// The text up to this message, which is all of it if the message is not there.
    pub fn text_before<'a>(&self, text: &'a str) -> &'a str {
        self.pattern.find(text).map_or(text, |found| &text[..found.start()])
    }

    /// The text with this message taken out.
    pub fn removed_from(&self, text: &str) -> String {
        self.pattern.replace_all(text, "").into_owned()
    }
}

/// A pattern for the text with any white space, or none, between its characters.
fn loosely(text: &str) -> String {
    let visible = text.chars().filter(|letter| !letter.is_whitespace());
    visible.map(|letter| regex::escape(&letter.to_string())).collect::<Vec<_>>().join(r"\s*")
}
