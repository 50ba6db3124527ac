//! Sample submissions.
