//! A whole class.
