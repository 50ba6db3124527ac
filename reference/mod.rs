//! Each game's rules as a pure state machine, and its console text. Nothing here knows the grader.

pub mod food_maze;
pub mod grid;
pub mod mouse_race;
pub mod room_maze;
#[cfg(test)]
mod tests;

/// Where a game's randomness comes from.
pub trait Dice {
    /// A number from 0 up to, but not including, `bound`.
    fn below(&mut self, bound: usize) -> usize;

    fn pick<T: Copy>(&mut self, choices: &[T]) -> Option<T>
    where
        Self: Sized,
    {
        (!choices.is_empty()).then(|| choices[self.below(choices.len())])
    }
}

/// A game as it is played at a keyboard.
pub trait Console {
    /// What it prints before the first line is typed.
    fn open(&mut self) -> Reply;
    fn answer(&mut self, line: &str) -> Reply;

    /// The files that it has written, as name and content.
    fn files_written(&self) -> Vec<(String, String)> {
        Vec::new()
    }
}

pub struct Reply {
    pub text: String,
    pub over: bool,
}

/// A setting that no game can be played with.
#[derive(Debug)]
pub struct BadSetting {
    /// Its key below `[rules]`, with dots.
    pub key: String,
    pub why: String,
}

impl BadSetting {
    pub fn new(key: &str, why: impl Into<String>) -> Self {
        Self { key: key.to_owned(), why: why.into() }
    }
}
