//! The plain data that passes between layers: a program in play, its record, and what a judge finds.

pub mod finding;
pub mod program;
pub mod transcript;
