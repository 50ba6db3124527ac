//! An instructor's own labs, graded by meaning and on generated inputs.
