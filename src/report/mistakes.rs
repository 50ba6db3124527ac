//! Students who made the same mistake, so that it can be ruled on once.

use super::problems;
use crate::score::results::{
    CriterionResult, Results, Status, SubmissionResult, UNMARKED, Verdict, two_places,
};
use regex::Regex;
use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

pub struct Mistake<'a> {
    /// As they are for the first of the students: the one at fault, then the others that the mistake costs or blocks.
    pub criteria: Vec<&'a CriterionResult>,
    pub students: Vec<&'a SubmissionResult>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ruled {
    LeftOut,
    /// As the grader judged it.
    Included,
}

impl<'a> Mistake<'a> {
    pub fn fault(&self) -> &'a CriterionResult {
        self.criteria[0]
    }

    /// To each of the students, with all that it blocks.
    pub fn cost(&self) -> f64 {
        two_places(self.criteria.iter().map(|criterion| criterion.max - criterion.score).sum())
    }
}

/// The commonest first. Left out are extra credit not tried for, and what a failed build blocks.
pub fn groups(results: &Results, ruled: Ruled) -> Vec<Mistake<'_>> {
    let mut groups: Vec<Mistake> = Vec::new();
    let mut places = HashMap::new();
    let is_open =
        |result: &&SubmissionResult| result.status != Status::GraderError && result.overridden.is_none();
    for result in results.submissions.iter().filter(is_open) {
        for criteria in mistakes_of(result, ruled) {
            let scores = criteria
                .iter()
                .map(|criterion| (&criterion.id, criterion.verdict.name(), criterion.score.to_bits()));
            let place = *places
                .entry((Vec::from_iter(scores), without_places(&criteria[0].message)))
                .or_insert(groups.len());
            if place == groups.len() {
                groups.push(Mistake { criteria, students: Vec::new() });
            }
            groups[place].students.push(result);
        }
    }
    groups.sort_by_key(|group| Reverse(group.students.len()));
    groups
}

fn mistakes_of(result: &SubmissionResult, ruled: Ruled) -> Vec<Vec<&CriterionResult>> {
    let is_mistake = |criterion: &&CriterionResult| match criterion.verdict {
        Verdict::Pass => false,
        Verdict::Partial | Verdict::Review => true,
        Verdict::Fail => !criterion.extra,
        Verdict::Blocked => !criterion.extra && result.error.is_none(),
    };
    let open =
        result.criteria.iter().filter(|criterion| ruled == Ruled::Included || criterion.overridden.is_none());
    // Manual criteria say the same, and have nothing else in common.
    let (manual, judged): (Vec<_>, Vec<_>) = open
        .map(CriterionResult::as_judged)
        .filter(is_mistake)
        .partition(|criterion| criterion.message == UNMARKED);
    let judged = problems::among(judged.into_iter()).into_iter().map(|problem| problem.criteria);
    judged.chain(manual.into_iter().map(|criterion| vec![criterion])).collect()
}

/// A sentence without its rooms and cells, which differ between games that show one mistake.
/// Other figures and whatever is quoted stay, since one ruling must not cover two mistakes.
fn without_places(message: &str) -> Cow<'_, str> {
    static PLACE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?<quoted>".*"|`[^`]*`)|\b[a-z][0-9]+\b|\b(?:row|column) -?[0-9]+"#).unwrap()
    });
    PLACE.replace_all(message, "$quoted")
}

/// Each reason for this status once, with all who share it and have no total set by a person.
pub fn stoppages(results: &Results, status: Status) -> Vec<(&str, Vec<&SubmissionResult>)> {
    let mut students: BTreeMap<&str, Vec<&SubmissionResult>> = BTreeMap::new();
    for result in
        results.submissions.iter().filter(|result| result.status == status && result.overridden.is_none())
    {
        let error = result.error.as_deref().unwrap_or_default();
        // The rest of a compiler's error is in the student's own feedback.
        let why =
            if status == Status::BuildFailed { error.lines().next().unwrap_or_default() } else { error };
        students.entry(why).or_default().push(result);
    }
    let mut reasons = Vec::from_iter(students);
    reasons.sort_by(|one, other| one.1[0].id.cmp(&other.1[0].id));
    reasons
}

#[cfg(test)]
mod tests {
    use super::without_places;

    #[test]
    fn one_mistake_may_show_in_any_place() {
        for (one, other) in [
            ("The mouse goes through the wall a1|a2.", "The mouse goes through the wall c3|d3."),
            ("`e` entered the wall at row 3, column 7.", "`e` entered the wall at row 10, column 2."),
        ] {
            assert_eq!(without_places(one), without_places(other));
        }
    }

    #[test]
    fn other_output_or_another_figure_is_another_mistake() {
        for (one, other) in [
            (r#"It printed "Balance: $100.00"."#, r#"It printed "Balance: 100.50"."#),
            (r#"It printed "row 1"."#, r#"It printed "row 2"."#),
            ("makeCheeseRoom gives `d4`.", "makeCheeseRoom gives `a1`."),
            ("The final score is -8, and should be 82.", "The final score is 83, and should be 82."),
        ] {
            assert_ne!(without_places(one), without_places(other));
        }
    }
}
