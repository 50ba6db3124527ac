//! Students who made the same mistake, so that it can be ruled on once.

use super::problems;
use crate::finding::Loss;
use crate::results::{Results, Status, SubmissionResult, Verdict};
use regex::Regex;
use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

pub struct Mistake<'a> {
    pub criterion: &'a str,
    pub verdict: Verdict,
    pub score: f64,
    pub max: f64,
    /// As it reads for the first of the students.
    pub message: &'a str,
    /// The first student's.
    pub losses: &'a [Loss],
    pub students: Vec<&'a str>,
}

/// The commonest first. Left out are extra credit not tried for, what a person has ruled on, and
/// what is blocked by a fault that costs a criterion of its own or stops the build.
pub fn groups(results: &Results) -> Vec<Mistake<'_>> {
    let mut groups: Vec<Mistake> = Vec::new();
    let mut places = HashMap::new();
    let is_open =
        |result: &&SubmissionResult| result.status != Status::GraderError && result.overridden.is_none();
    for result in results.submissions.iter().filter(is_open) {
        // The first criterion of a problem is the one at fault, and the others are what it blocks.
        let faults: Vec<&str> =
            problems::of(result).iter().map(|problem| problem.criteria[0].id.as_str()).collect();
        for criterion in result.criteria.iter().filter(|criterion| criterion.overridden.is_none()) {
            let is_mistake = match criterion.verdict {
                Verdict::Pass => false,
                Verdict::Partial | Verdict::Review => true,
                Verdict::Fail => !criterion.extra,
                Verdict::Blocked => {
                    faults.contains(&criterion.id.as_str()) && !criterion.extra && result.error.is_none()
                }
            };
            if !is_mistake {
                continue;
            }
            let kind = (
                &criterion.id,
                criterion.verdict.name(),
                criterion.score.to_bits(),
                gist(&criterion.message),
            );
            let place = *places.entry(kind).or_insert(groups.len());
            if place == groups.len() {
                groups.push(Mistake {
                    criterion: &criterion.id,
                    verdict: criterion.verdict,
                    score: criterion.score,
                    max: criterion.max,
                    message: &criterion.message,
                    losses: &criterion.losses,
                    students: Vec::new(),
                });
            }
            groups[place].students.push(&result.id);
        }
    }
    groups.sort_by_key(|group| Reverse(group.students.len()));
    groups
}

/// A sentence without its rooms and cells, which differ between games that show one mistake.
/// Other figures and whatever is quoted stay, since one ruling must not cover two mistakes.
fn gist(message: &str) -> Cow<'_, str> {
    static PLACE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?<quoted>".*"|`[^`]*`)|\b[a-z][0-9]+\b|\b(?:row|column) -?[0-9]+"#).unwrap()
    });
    PLACE.replace_all(message, "$quoted")
}

/// An entry for the overrides file, which sets a criterion or else the total.
pub fn override_lines(students: &[&str], criterion: Option<&str>, score: f64) -> String {
    let quoted = |text: &str| toml::Value::from(text).to_string();
    let students = students.iter().map(|id| quoted(id)).collect::<Vec<_>>().join(", ");
    let criterion = criterion.map_or_else(String::new, |id| format!("criterion = {}\n", quoted(id)));
    format!("[[override]]\nstudents = [{students}]\n{criterion}score = {score}\ncomment = \"\"\n")
}

/// Each reason for this status once, with all who share it and have no total set by a person.
pub fn stoppages(results: &Results, status: Status) -> Vec<(&str, Vec<&str>)> {
    let mut students: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for result in
        results.submissions.iter().filter(|result| result.status == status && result.overridden.is_none())
    {
        let error = result.error.as_deref().unwrap_or_default();
        // The rest of a compiler's error is in the student's own feedback.
        let why =
            if status == Status::BuildFailed { error.lines().next().unwrap_or_default() } else { error };
        students.entry(why).or_default().push(&result.id);
    }
    let mut reasons = Vec::from_iter(students);
    reasons.sort_by(|one, other| one.1.cmp(&other.1));
    reasons
}

#[cfg(test)]
mod tests {
    use super::gist;

    #[test]
    fn one_mistake_may_show_in_any_place() {
        for (one, other) in [
            ("The mouse goes through the wall a1|a2.", "The mouse goes through the wall c3|d3."),
            ("`e` entered the wall at row 3, column 7.", "`e` entered the wall at row 10, column 2."),
        ] {
            assert_eq!(gist(one), gist(other));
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
            assert_ne!(gist(one), gist(other));
        }
    }
}
