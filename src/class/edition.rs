//! Notices a spec that does not fit the class: when most students make one mistake, it may be ours.

use crate::results::{Status, SubmissionResult, Verdict};
use crate::spec::Criterion;
use std::collections::BTreeMap;

/// `fitting_rules` holds, for each student, the settings under which their program would do better.
pub fn warning(
    rubric: &[Criterion],
    class: &[SubmissionResult],
    fitting_rules: &[Vec<String>],
) -> Option<String> {
    let is_played =
        |result: &&SubmissionResult| matches!(result.status, Status::Graded | Status::NeedsReview);
    let played: Vec<&SubmissionResult> = class.iter().filter(is_played).collect();
    // Two of three is as likely chance, but two of two is all that there is to go by.
    let is_most = |students: usize| students * 2 > played.len() && students >= played.len().clamp(2, 3);

    let mut lost = Vec::new();
    for (index, criterion) in
        rubric.iter().enumerate().filter(|(_, criterion)| !criterion.extra && !criterion.manual)
    {
        let scored = played.iter().map(|result| &result.criteria[index]);
        let has_lost = |verdict| matches!(verdict, Verdict::Fail | Verdict::Partial | Verdict::Review);
        let students =
            scored.filter(|scored| scored.overridden.is_none() && has_lost(scored.verdict)).count();
        if is_most(students) {
            lost.push(format!("{} ({students} of {})", criterion.id, played.len()));
        }
    }
    if lost.is_empty() {
        return None;
    }

    let mut fits: BTreeMap<&str, usize> = BTreeMap::new();
    for lines in fitting_rules {
        for line in lines.iter().collect::<std::collections::BTreeSet<_>>() {
            *fits.entry(line).or_default() += 1;
        }
    }
    let settings: Vec<String> = fits
        .iter()
        .filter(|(_, students)| is_most(**students))
        .map(|(line, _)| format!("`{line}`"))
        .collect();
    let advice = match &settings[..] {
        [] => "Compare it with the handout that the class was given.".to_owned(),
        _ => format!("Most programs fit {} under [rules].", settings.join(" and ")),
    };
    Some(format!(
        "Most of the class lost {}, so the spec may be the wrong edition. {advice}",
        lost.join(", ")
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::finding::{Finding, Loss};
    use crate::grader::Assessment;
    use crate::spec::Spec;

    fn warn(losing: usize, of: usize, fitting: usize) -> Option<String> {
        let rubric = Spec::load("room-maze").unwrap().rubric;
        let student = |number| {
            let judge = |criterion: &Criterion| {
                Finding::pass_unless(
                    &criterion.id,
                    (criterion.id == "cheese" && number < losing).then(|| Loss::new("")),
                )
            };
            let findings = rubric.iter().map(judge).collect();
            crate::rubric::score(&rubric, "", &Assessment { findings, ..Assessment::default() })
        };
        warning(
            &rubric,
            &(0..of).map(student).collect::<Vec<_>>(),
            &vec![vec!["size = 4".to_owned()]; fitting],
        )
    }

    #[test]
    fn only_most_of_a_class_is_a_warning() {
        assert_eq!([warn(1, 1, 1), warn(2, 3, 0), warn(5, 10, 5)], [None, None, None]);
        assert!(
            warn(6, 10, 5)
                .is_some_and(|warning| warning.contains("cheese (6 of 10)") && !warning.contains("size"))
        );
        assert!(warn(2, 2, 2).is_some_and(|warning| warning.contains("`size = 4` under [rules]")));
    }
}
