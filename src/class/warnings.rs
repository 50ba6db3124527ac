//! What an instructor should hear about the class as a whole.

use super::store::{Record, Roster};
use crate::results::{Status, SubmissionResult, Verdict};
use crate::spec::Criterion;
use std::collections::{BTreeMap, BTreeSet};

pub fn listing(what: &str, students: &[String]) -> Option<String> {
    (!students.is_empty()).then(|| format!("{what}: {}.", students.join(", ")))
}

/// Where students were not all graded as the command might lead one to think.
pub fn uneven(roster: &Roster, has_late_policy: bool) -> impl Iterator<Item = String> + use<> {
    let those = |is_meant: &dyn Fn(&Record) -> bool| -> Vec<String> {
        roster.students.iter().filter(|(_, record)| is_meant(record)).map(|(id, _)| id.clone()).collect()
    };
    let outdated = those(&|record| record.fingerprint != roster.fingerprint);
    let outdated = listing(
        "Judged under an earlier version of the spec, until the whole class is graded again",
        &outdated,
    );
    let untimed = those(&|record| has_late_policy && record.time.is_none());
    let untimed = if untimed.len() == roster.students.len() {
        Some(
            "The download does not tell when work was handed in, so the late policy was not applied."
                .to_owned(),
        )
    } else {
        listing("With no time of submission, so the late policy was not applied", &untimed)
    };
    let unisolated = roster.students.values().any(|record| !record.sandbox);
    let unisolated = unisolated.then(|| "Submissions ran without isolation.".to_owned());
    [outdated, untimed, unisolated].into_iter().flatten()
}

/// When most students make one mistake, it may be the spec's.
/// `fitting_rules` holds, for each student, the settings under which their program would do better.
pub fn wrong_edition(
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
        for line in lines.iter().collect::<BTreeSet<_>>() {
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
        wrong_edition(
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
