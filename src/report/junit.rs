//! JUnit XML: a suite per submission and a case per criterion, with the points as properties.

use super::Report;
use super::details::details;
use crate::common::error::Result;
use crate::score::results::{CriterionResult, Status, SubmissionResult, Verdict};
use quick_junit::{NonSuccessKind, Property, TestCase, TestCaseStatus, TestSuite};
use std::io::Write;

pub fn write(report: &Report, out: &mut dyn Write) -> Result<()> {
    let mut suites = quick_junit::Report::new(report.results.spec.as_str());
    suites.add_test_suites(report.results.submissions.iter().map(suite));
    Ok(suites.serialize(out)?)
}

fn suite(result: &SubmissionResult) -> TestSuite {
    let mut suite = TestSuite::new(result.id.as_str());
    suite.add_property(Property::new("status", result.status.name()));
    suite.add_property(Property::new("provisional", result.provisional.to_string()));
    if result.has_score() {
        suite.add_properties(points(result.score, result.max));
    }
    for criterion in &result.criteria {
        let mut case = TestCase::new(criterion.id.as_str(), status(result, criterion));
        case.set_classname(result.id.as_str()).add_properties(points(criterion.score, criterion.max));
        suite.add_test_case(case);
    }
    if !result.notes.is_empty() {
        suite.set_system_out(result.notes.join("\n"));
    }
    suite
}

fn points(score: f64, max: f64) -> [Property; 2] {
    [Property::new("score", score.to_string()), Property::new("max", max.to_string())]
}

fn status(result: &SubmissionResult, criterion: &CriterionResult) -> TestCaseStatus {
    let mut status = match criterion.verdict {
        Verdict::Pass => return TestCaseStatus::success(),
        _ if result.status == Status::GraderError => TestCaseStatus::non_success(NonSuccessKind::Error),
        // Neither is a loss, so neither should turn a build red.
        _ if criterion.extra || criterion.verdict == Verdict::Review => TestCaseStatus::skipped(),
        _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    let is_cause = matches!(criterion.verdict, Verdict::Blocked | Verdict::Review);
    let cause = result.error.iter().filter(|_| is_cause).cloned();
    let details: Vec<String> = criterion.losses.iter().map(details).chain(cause).collect();
    status
        .set_type(criterion.verdict.name())
        .set_message(criterion.message.as_str())
        .set_description(details.join("\n\n"));
    status
}
