//! Views of the results, one module per format.

pub mod terminal;
