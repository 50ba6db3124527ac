//! Text to observations. A reader knows no rules.

pub mod literals;
pub mod numbers;
pub mod offers;
pub mod score;
pub mod screen;
pub mod template;
pub mod tokens;
pub mod words;
