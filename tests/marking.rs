//! Marking a class with `mazegrade review`.
