//! From findings to points.

pub mod results;
pub mod rubric;
