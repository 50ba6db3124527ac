//! Results for a terminal.

use crate::results::{SubmissionResult, Verdict};

/// The score, then each loss with its sentence, its keys, and expected beside actual.
pub fn submission(result: &SubmissionResult) -> String {
    let mut out = format!("{}: {} / {} ({})\n", result.id, result.score, result.max, result.status.name());
    for line in result.error.iter().chain(&result.notes) {
        out += &format!("  {line}\n");
    }
    for criterion in result.criteria.iter().filter(|criterion| criterion.verdict != Verdict::Pass) {
        out += &format!(
            "{} {} {}/{}: {}\n",
            criterion.verdict.name(),
            criterion.id,
            criterion.score,
            criterion.max,
            criterion.message
        );
        for witness in criterion.losses.iter().filter_map(|loss| loss.witness.as_ref()) {
            let step = witness.steps.last().cloned().unwrap_or_default();
            out += &format!(
                "  seed {} keys {:?}\n-- expected\n{}\n-- actual\n{}\n",
                witness.start.seed, witness.keys, step.expected, step.actual
            );
        }
    }
    out
}
