//! All the English that affects a grade. Words are in lower case.
//!
//! The words of `questions` only rank the answers that the dialogue tries. The others name things on a
//! screen, and count where behaviour leaves a choice.

pub mod answers;
pub mod header;
pub mod mazes;
pub mod questions;
pub mod scores;
