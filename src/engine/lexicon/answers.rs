//! The words of an answer that say nothing of which answer it is, and those that turn it round.

#[rustfmt::skip]
pub const FILLERS: [&str; 39] = [
    "a", "an", "the", "is", "are", "was", "were", "be", "been", "has", "have", "had", "do", "does", "did",
    "it", "its", "this", "that", "these", "there", "you", "your", "i", "we", "of", "to", "for", "and",
    "or", "with", "by", "at", "as", "s", "re", "please", "sorry", "number",
];

/// `t` is what is left of "isn't" and "can't".
pub const NEGATIONS: [&str; 9] = ["not", "no", "t", "never", "cannot", "non", "neither", "nor", "false"];

pub const AFFIRMATIONS: [&str; 2] = ["yes", "true"];

/// With one of these in front, a word is its own opposite: "invalid".
pub const NEGATING_PREFIXES: [&str; 7] = ["un", "in", "im", "il", "ir", "non", "dis"];

/// What a language prints by itself, with no such literal in the source.
pub const BUILT_IN_WORDS: [&str; 6] = ["true", "false", "True", "False", "null", "None"];

pub const INFINITIES: [&str; 2] = ["inf", "infinity"];
pub const NOT_A_NUMBER: &str = "nan";
