//! Findings to points.

use crate::common::text;
use crate::grader::{Assessment, Standing};
use crate::model::finding::{Finding, Loss, Outcome};
use crate::score::results::{
    CriterionResult, Status, SubmissionResult, UNMARKED, Verdict, sentences, two_places,
};
use crate::spec::Criterion;

pub fn score(rubric: &[Criterion], id: &str, assessment: &Assessment) -> SubmissionResult {
    let (status, error) = match &assessment.standing {
        Standing::Judged => (Status::Graded, None),
        Standing::BuildFailed(why) => (Status::BuildFailed, Some(why.clone())),
        Standing::NoSource(why) => (Status::NoSource, Some(why.clone())),
        Standing::GraderError(why) => (Status::GraderError, Some(why.clone())),
    };
    let criteria = rubric.iter().map(|criterion| {
        let found = assessment.findings.iter().find(|finding| finding.criterion == criterion.id);
        score_criterion(criterion, found.cloned().unwrap_or_else(|| unjudged(criterion, status)))
    });
    let mut result = SubmissionResult {
        id: id.to_owned(),
        status,
        language: assessment.language.clone(),
        compiler: assessment.compiler.clone(),
        error,
        notes: assessment.notes.iter().map(|note| text::safe_line(note)).collect(),
        criteria: criteria.collect(),
        ..SubmissionResult::default()
    };
    add_up(&mut result);
    result
}

/// Derives the totals, and whether a person is needed, from the criteria.
pub fn add_up(result: &mut SubmissionResult) {
    let criteria = || result.criteria.iter();
    result.score = two_places(criteria().map(|criterion| criterion.score).sum());
    result.max =
        two_places(criteria().filter(|criterion| !criterion.extra).map(|criterion| criterion.max).sum());
    result.provisional = criteria().any(|criterion| criterion.verdict == Verdict::Review);
    if matches!(result.status, Status::Graded | Status::NeedsReview) {
        result.status = if result.provisional { Status::NeedsReview } else { Status::Graded };
    }
}

/// The finding for a criterion that no judge spoke of.
fn unjudged(criterion: &Criterion, status: Status) -> Finding {
    let id = &criterion.id;
    match status {
        Status::GraderError => Finding::review(id, Loss::new("The grader failed, so this was not judged.")),
        Status::NoSource => Finding::blocked(id, Loss::new("There is no source to grade.")),
        _ if criterion.manual => Finding::review(id, Loss::new(UNMARKED)),
        Status::BuildFailed => Finding::blocked(id, Loss::new("The program does not build.")),
        Status::NeedsReview | Status::Graded => {
            Finding::review(id, Loss::new("The grader did not reach this."))
        }
    }
}

fn score_criterion(criterion: &Criterion, finding: Finding) -> CriterionResult {
    let (verdict, share) = match finding.outcome {
        Outcome::Earned(share) if share > 1.0 - 1e-9 => (Verdict::Pass, 1.0),
        Outcome::Earned(share) if share > 1e-9 => (Verdict::Partial, share),
        Outcome::Earned(_) => (Verdict::Fail, 0.0),
        Outcome::Blocked => (Verdict::Blocked, 0.0),
        Outcome::Review => (Verdict::Review, 0.0),
    };
    CriterionResult {
        id: criterion.id.clone(),
        verdict,
        score: two_places(criterion.points * share),
        max: two_places(criterion.points),
        extra: criterion.extra,
        message: if finding.losses.is_empty() { criterion.about.clone() } else { sentences(&finding.losses) },
        overridden: None,
        losses: finding.losses,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn criterion(id: &str, points: f64) -> Criterion {
        Criterion { id: id.to_owned(), points, about: format!("About {id}"), extra: false, manual: false }
    }

    fn verdicts(result: &SubmissionResult) -> Vec<(Verdict, f64)> {
        result.criteria.iter().map(|criterion| (criterion.verdict, criterion.score)).collect()
    }

    #[test]
    fn shares_become_points_and_extra_credit_is_no_part_of_the_maximum() {
        let bonus = Criterion { extra: true, ..criterion("bonus", 5.0) };
        let rubric = [criterion("whole", 4.0), criterion("third", 10.0), criterion("none", 6.0), bonus];
        let assessment = Assessment {
            language: Some("cpp".to_owned()),
            compiler: Some("g++ 12".to_owned()),
            notes: vec!["Read \u{202e}.".to_owned()],
            findings: vec![
                Finding::pass("whole"),
                Finding::of_parts("third", 3, vec![Loss::new("One."), Loss::new("Two.")]),
                Finding::fail("none", Loss::new("Wrong.")),
                Finding::pass("bonus"),
            ],
            ..Assessment::default()
        };
        let result = score(&rubric, "s01", &assessment);
        use Verdict::{Fail, Partial, Pass};
        assert_eq!(verdicts(&result), [(Pass, 4.0), (Partial, 3.33), (Fail, 0.0), (Pass, 5.0)]);
        assert_eq!((result.score, result.max), (12.33, 20.0));
        assert_eq!((result.id.as_str(), result.status, result.provisional), ("s01", Status::Graded, false));
        assert_eq!((&result.language, &result.compiler), (&assessment.language, &assessment.compiler));
        assert_eq!(result.notes, [r"Read \u{202e}."]);
        assert_eq!([&result.criteria[0].message, &result.criteria[1].message], ["About whole", "One. Two."]);
    }

    #[test]
    fn what_was_not_judged_is_blocked_only_by_the_students_own_fault() {
        use Verdict::{Blocked, Review};
        let rubric = [criterion("play", 4.0), Criterion { manual: true, ..criterion("style", 1.0) }];
        let why = || "Why.".to_owned();
        let cases = [
            (Standing::Judged, Status::NeedsReview, [Review, Review]),
            (Standing::BuildFailed(why()), Status::BuildFailed, [Blocked, Review]),
            (Standing::NoSource(why()), Status::NoSource, [Blocked, Blocked]),
            (Standing::GraderError(why()), Status::GraderError, [Review, Review]),
        ];
        for (standing, status, wanted) in cases {
            let result = score(&rubric, "s01", &Assessment { standing, ..Assessment::default() });
            assert_eq!(result.status, status);
            assert_eq!(verdicts(&result), wanted.map(|verdict| (verdict, 0.0)), "{status:?}");
            assert_eq!(result.provisional, wanted.contains(&Review), "{status:?}");
            assert_eq!(result.error, (status != Status::NeedsReview).then(why));
        }
    }
}
