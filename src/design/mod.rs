//! Design criteria: checks that a spec states as data, matched against an outline.

use crate::finding::Finding;
use crate::outline::Outline;
use serde::{Deserialize, Serialize};

/// One entry of `[[design.CRITERION]]`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Check {}

pub fn judge(criterion: &str, checks: &[Check], outline: &Outline) -> Finding {
    Finding::review(criterion, crate::finding::Loss::new("Not judged."))
}
