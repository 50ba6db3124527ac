//! The criteria of play, and what can keep each from being tried.

use crate::engine::verdict::Criterion;
use crate::reference::mouse_race::Rules;

// Obstacles that are no criterion of their own.
pub const NO_FIRST_MOVE: &str = "no first move";
pub const STOPS_ON_A_KEY: &str = "stops on a key";
pub const UNPLAYABLE_MAZE: &str = "unplayable maze";
pub const NEVER_REDRAWN: &str = "never redrawn";
pub const NO_UNDO: &str = "no undo";

const PLAY: &[&str] = &[NO_FIRST_MOVE, "moves", "ending", STOPS_ON_A_KEY, "walls", UNPLAYABLE_MAZE];

pub const CRITERIA: [Criterion; 18] = [
    Criterion::new("header", PLAY),
    Criterion::new("welcome", PLAY),
    Criterion::new("maze", PLAY),
    Criterion::new("moves", PLAY),
    Criterion::new("walls", PLAY),
    Criterion::new("bump-message", PLAY),
    Criterion::new("move-cost", PLAY),
    Criterion::new("bump-cost", PLAY),
    Criterion::new("cheese-bonus", PLAY),
    Criterion::new("ending", PLAY),
    Criterion::new(
        "final-board",
        &[NO_FIRST_MOVE, NEVER_REDRAWN, "moves", "ending", STOPS_ON_A_KEY, "walls", "maze"],
    ),
    Criterion::new("wording", PLAY),
    Criterion::new("cat-start", PLAY),
    Criterion::new("cat-moves", PLAY),
    Criterion::new("cat-catch", PLAY),
    Criterion::new("undo", PLAY),
    Criterion::new(
        "undo-empty",
        &[NO_FIRST_MOVE, NO_UNDO, "moves", "ending", STOPS_ON_A_KEY, UNPLAYABLE_MAZE],
    ),
    Criterion::new("top-ten", PLAY),
];

pub fn in_play(rules: &Rules) -> Vec<Criterion> {
    let is_in_play = |criterion: &Criterion| match criterion.id.split('-').next() {
        Some("cat") => rules.cat,
        Some("undo") => rules.undo,
        Some("top") => rules.top_ten,
        _ => true,
    };
    CRITERIA.into_iter().filter(is_in_play).collect()
}
