//! The criteria of play, and what can keep each from being tried.

use crate::engine::verdict::Criterion;

// Obstacles that are no criterion of their own.
/// The first fault that keeps the mouse from going everywhere.
pub const NO_WAY_ON: &str = "no way on";
pub const NO_LIST: &str = "no list";
pub const NO_WALLS: &str = "no walls";
pub const NO_WAY_THROUGH: &str = "no way through";
pub const STRAY_CAT: &str = "stray cat";

/// An edition without a cat leaves out the last three.
pub const CRITERIA: [Criterion; 13] = [
    Criterion::new("start", &[NO_WAY_ON]),
    Criterion::new("wall-list", &[NO_WAY_ON]),
    Criterion::new("random-walls", &[NO_LIST, NO_WAY_ON]),
    Criterion::new("moves", &[NO_WAY_ON]),
    Criterion::new("walls", &[NO_WALLS, NO_WAY_ON]),
    Criterion::new("wall-notice", &["walls", NO_WALLS, NO_WAY_ON]),
    Criterion::new("edges", &[NO_WAY_ON]),
    Criterion::new("cheese", &[NO_WAY_THROUGH, NO_WAY_ON]),
    Criterion::new("quit", &[NO_WAY_ON]),
    Criterion::new("notation", &[NO_WAY_ON]),
    Criterion::new("cat-start", &[NO_WAY_ON]),
    Criterion::new("cat-moves", &[NO_WAY_ON]),
    Criterion::new("cat-catch", &[STRAY_CAT, NO_WAY_ON]),
];
