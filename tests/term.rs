//! Functions, classes and random programs in an instructor's own labs.
