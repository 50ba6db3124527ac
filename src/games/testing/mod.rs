//! What the judges' tests share.

mod retold;

pub use retold::Retold;

/// How many times over the seeded tests run. `MAZEGRADE_ROUNDS` raises it for a longer search.
pub fn rounds() -> u64 {
    std::env::var("MAZEGRADE_ROUNDS")
        .map_or(1, |rounds| rounds.parse().expect("MAZEGRADE_ROUNDS is a number"))
}
