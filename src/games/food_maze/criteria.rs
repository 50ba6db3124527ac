//! The criteria, and what can keep each from being tried.

use crate::engine::verdict::Criterion;

/// In the order of `Direction::ALL`.
pub const MOVES: [&str; 4] = [UP, DOWN, LEFT, RIGHT];
const UP: &str = "move-up";
const DOWN: &str = "move-down";
const LEFT: &str = "move-left";
const RIGHT: &str = "move-right";
pub const WALLS: &str = "walls";
pub const TARGET: &str = "target";
pub const FOOD_SCORE: &str = "food-score";
pub const FOOD_EATEN: &str = "food-eaten";
pub const SCORE_SHOWN: &str = "score-shown";
pub const MAZE_ARGUMENT: &str = "maze-argument";
pub const OWN_MAZE: &str = "own-maze";
pub const GHOST: &str = "ghost";

// Obstacles that are no criterion of their own.
pub const NO_FIRST_MOVE: &str = "no first move";
pub const ENDS_AT_ONCE: &str = "ends at once";

const WALKING: &[&str] = &[TARGET, UP, DOWN, LEFT, RIGHT, NO_FIRST_MOVE];

/// Those that need a running game. The last is extra credit, which an edition may leave out.
pub const PLAYED: [Criterion; 11] = [
    Criterion::new(UP, WALKING),
    Criterion::new(DOWN, WALKING),
    Criterion::new(LEFT, WALKING),
    Criterion::new(RIGHT, WALKING),
    Criterion::new(WALLS, &[ENDS_AT_ONCE, UP, DOWN, LEFT, RIGHT, NO_FIRST_MOVE]),
    Criterion::new(TARGET, &[WALLS, UP, DOWN, LEFT, RIGHT, NO_FIRST_MOVE]),
    Criterion::new(FOOD_SCORE, &[SCORE_SHOWN, WALLS, TARGET, UP, DOWN, LEFT, RIGHT, NO_FIRST_MOVE]),
    Criterion::new(
        FOOD_EATEN,
        &[FOOD_SCORE, SCORE_SHOWN, WALLS, TARGET, UP, DOWN, LEFT, RIGHT, NO_FIRST_MOVE],
    ),
    Criterion::new(SCORE_SHOWN, WALKING),
    Criterion::new(MAZE_ARGUMENT, &[]),
    Criterion::new(GHOST, &[NO_FIRST_MOVE]),
];
