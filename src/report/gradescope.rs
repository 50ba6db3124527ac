//! One submission as Gradescope's `results.json`: a test per criterion.

use super::details::details;
use super::terminal;
use crate::score::results::{CriterionResult, Status, SubmissionResult, Verdict};
use crate::score::rubric;
use serde_json::{Value, json};

/// `hidden` names the criteria that are hidden scenarios, which are withheld, score and all, until
/// grades are published. How any hidden scenario was lost is for instructors only.
pub fn results(result: &SubmissionResult, hidden: &[&str]) -> Value {
    let view = result.student_view();
    let is_withheld = |criterion: &CriterionResult| hidden.contains(&criterion.id.as_str());
    let scored = view.criteria.iter().map(|criterion| {
        scored_test(criterion, if is_withheld(criterion) { "after_published" } else { "visible" })
    });
    let mut tests: Vec<Value> = scored.chain(result.criteria.iter().filter_map(instructors_test)).collect();
    for (index, test) in tests.iter_mut().enumerate() {
        test["number"] = (index + 1).to_string().into();
    }

    let mut shown = view.clone();
    shown.criteria.retain(|criterion| !is_withheld(criterion));
    rubric::add_up(&mut shown);
    let mut output = anstream::adapter::strip_str(&terminal::submission(&shown)).to_string();
    if result.status == Status::GraderError {
        output += "\nThis 0 is not your grade. Tell your instructor.\n";
        tests.clear();
    } else if shown.criteria.len() < view.criteria.len() {
        output += "\nHidden scenarios also count. Their points are shown when grades are published.\n";
    }
    json!({
        "score": result.score,
        "output": output,
        "output_format": "text",
        "test_output_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "extra_data": {"status": result.status, "provisional": result.provisional, "compiler": result.compiler},
        "tests": tests,
    })
}

fn scored_test(criterion: &CriterionResult, visibility: &str) -> Value {
    let lead = match criterion.verdict {
        Verdict::Review => Some("For a person to judge. It counts 0 until then.".to_owned()),
        _ => criterion.extra.then(|| format!("Extra credit, worth up to {}.", criterion.max)),
    };
    let earned = criterion.losses.is_empty().then(|| criterion.message.clone());
    let parts: Vec<String> =
        lead.into_iter().chain(earned).chain(criterion.losses.iter().map(details)).collect();
    json!({
        "name": criterion.id,
        "score": criterion.score,
        "max_score": if criterion.extra { 0.0 } else { criterion.max },
        "status": if criterion.verdict == Verdict::Pass { "passed" } else { "failed" },
        "output": parts.join("\n\n"),
        "tags": [criterion.verdict],
        "visibility": visibility,
    })
}

/// What the student's view leaves out of a criterion, if anything. It carries no points.
fn instructors_test(criterion: &CriterionResult) -> Option<Value> {
    let hidden: Vec<String> = criterion.losses.iter().filter(|loss| loss.hidden).map(details).collect();
    (!hidden.is_empty()).then(|| {
        json!({
            "name": format!("{} (hidden scenario)", criterion.id),
            "score": 0,
            "max_score": 0,
            "status": "failed",
            "output": hidden.join("\n\n"),
            "visibility": "hidden",
        })
    })
}
