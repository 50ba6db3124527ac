//! What an instructor should hear about the class as a whole.

use super::download::Layout;
use super::store::Roster;
use crate::model::finding::Notice;
use crate::score::results::{Status, SubmissionResult, Verdict};
use crate::spec::Criterion;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

const MOST_OTHER_ANSWERS: usize = 3;

pub fn listing(what: &str, students: &[String]) -> Option<String> {
    (!students.is_empty()).then(|| format!("{what}: {}.", students.join("; ")))
}

/// Where students were not all graded as the command might lead one to think.
/// `untimed` are those for whom a late policy had nothing to go by.
pub fn uneven(
    roster: &Roster,
    class: &[SubmissionResult],
    untimed: &[String],
) -> impl Iterator<Item = String> + use<> {
    let records = class.iter().zip(roster.students.values());
    let outdated = records.filter(|(_, record)| record.fingerprint != roster.fingerprint);
    let outdated: Vec<String> = outdated.map(|(result, _)| result.label()).collect();
    let outdated = listing(
        "Judged under an earlier version of the spec, until the whole class is graded again",
        &outdated,
    );
    let untimed = if untimed.len() == roster.students.len() {
        let remedy = match roster.layout {
            Layout::Moodle if roster.gradebook.is_none() => " The worksheet does: give it with --gradebook.",
            Layout::Canvas => " `flat_percent` under [late] charges the work that it marks as late.",
            _ => "",
        };
        Some(format!(
            "The download does not tell when work was handed in, so the late policy was not applied.{remedy}"
        ))
    } else {
        listing("With no time of submission, so the late policy was not applied", untimed)
    };
    let unisolated = roster.students.values().any(|record| !record.sandbox);
    let unisolated = unisolated.then(|| "Submissions ran without isolation.".to_owned());
    [outdated, untimed, unisolated].into_iter().flatten()
}

fn was_played(result: &SubmissionResult) -> bool {
    matches!(result.status, Status::Graded | Status::NeedsReview)
}

/// Two of three is as likely chance, but two of two is all that there is to go by.
fn is_most_of(students: usize, played: usize) -> bool {
    students * 2 > played && students >= played.clamp(2, 3)
}

/// What the judge had to say of many students alike. `notices` has each student's.
pub fn shared_notices(class: &[SubmissionResult], notices: &[Vec<Notice>]) -> Vec<String> {
    let played = class.iter().filter(|result| was_played(result)).count();
    let mut carriers: BTreeMap<&Notice, (usize, usize)> = BTreeMap::new();
    for own in notices {
        for (place, notice) in
            own.iter().enumerate().filter(|(place, notice)| !own[..*place].contains(notice))
        {
            carriers.entry(notice).or_insert((0, place)).0 += 1;
        }
    }
    // Of two that are as common, the judge has put the clearer first.
    let mut carriers = Vec::from_iter(carriers);
    carriers.sort_by_key(|(_, (students, place))| (Reverse(*students), *place));
    let (mut answers, mut wordings) = (Vec::new(), Vec::new());
    for (notice, (students, _)) in carriers {
        match notice {
            Notice::OtherAnswer(sentence) if is_most_of(students, played) => {
                answers.push(format!("Most of the class agrees ({students} of {played}). {sentence}"));
            }
            // Even a few right programs that lose points are worth a change of the spec.
            Notice::Wording(sentence) if students * 10 >= played => {
                wordings.push(format!("For {students} of {played} students: {sentence}"));
            }
            _ => {}
        }
    }
    answers.truncate(MOST_OTHER_ANSWERS);
    [answers, wordings].concat()
}

/// When most students make one mistake, it may be the spec's.
/// `fitting_rules` holds, for each student, the settings under which their program would do better.
pub fn wrong_edition(
    rubric: &[Criterion],
    class: &[SubmissionResult],
    fitting_rules: &[Vec<String>],
) -> Option<String> {
    let played: Vec<&SubmissionResult> = class.iter().filter(|result| was_played(result)).collect();
    let is_most = |students: usize| is_most_of(students, played.len());

    let mut lost = Vec::new();
    for (index, criterion) in
        rubric.iter().enumerate().filter(|(_, criterion)| !criterion.extra && !criterion.manual)
    {
        let scored = played.iter().map(|result| &result.criteria[index]);
        let has_lost = |verdict| matches!(verdict, Verdict::Fail | Verdict::Partial);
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
    use crate::grader::Assessment;
    use crate::model::finding::{Finding, Loss};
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
            crate::score::rubric::score(&rubric, "", &Assessment { findings, ..Assessment::default() })
        };
        wrong_edition(
            &rubric,
            &(0..of).map(student).collect::<Vec<_>>(),
            &vec![vec!["size = 4".to_owned()]; fitting],
        )
    }

    #[test]
    fn what_waits_for_review_is_not_lost() {
        let rubric = Spec::load("room-maze").unwrap().rubric;
        let unjudged = crate::score::rubric::score(&rubric, "", &Assessment::default());
        assert_eq!(wrong_edition(&rubric, &vec![unjudged; 5], &[]), None);
    }

    #[test]
    fn an_answer_needs_most_of_the_class_and_wording_only_some() {
        let class = vec![SubmissionResult::default(); 5];
        let answer = |sentence: &str| Notice::OtherAnswer(sentence.to_owned());
        let mut notices = vec![vec![answer("They say 12."), answer("They say 12.")]; 3];
        notices.extend([
            vec![answer("They say 9."), Notice::Wording("Try meaning.".to_owned())],
            vec![answer("They say 9.")],
        ]);
        assert_eq!(
            shared_notices(&class, &notices),
            ["Most of the class agrees (3 of 5). They say 12.", "For 1 of 5 students: Try meaning."]
        );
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
