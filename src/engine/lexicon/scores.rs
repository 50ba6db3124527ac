//! What numbers are called.

pub const SCORE: [&str; 5] = ["score", "scores", "point", "points", "pts"];

/// With these a score is not the player's present one.
#[rustfmt::skip]
pub const OTHER_SCORES: [&str; 19] = [
    "high", "hi", "highest", "best", "top", "max", "maximum", "record", "beat", "possible", "need", "worth",
    "hit", "health", "energy", "life", "available", "remaining", "previous",
];

/// After a number, as in "3 points left".
pub const LEFT: &str = "left";

#[rustfmt::skip]
pub const OTHER_COUNTS: [&str; 22] = [
    "move", "moves", "step", "steps", "turn", "turns", "round", "left", "remaining", "row", "col", "column",
    "position", "pos", "at", "x", "y", "lives", "level", "time", "distance", "size",
];

pub fn is_called_a_score(label: &[String]) -> bool {
    label.iter().any(|word| SCORE.iter().any(|name| word.starts_with(name)))
}
