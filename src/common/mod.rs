//! Plumbing that any layer may use.

pub mod counts;
pub mod dice;
pub mod error;
pub mod files;
pub mod parallel;
pub mod paths;
pub mod text;
pub mod toml_file;
