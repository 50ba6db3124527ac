//! What the script is given of the whole class. `script/data.js` has the same types.

use super::parts::{Tag, safe_json, tags};
use crate::common::error::Result;
use crate::model::finding::Legend;
use crate::report::mistakes::{self, Mistake, Ruled};
use crate::score::results::{
    CriterionResult, Member, Overridden, Results, Status, SubmissionResult, Verdict, two_places,
};
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Serialize)]
pub struct Class<'a> {
    spec: &'a str,
    legend: &'a Legend,
    criteria: Vec<Described<'a>>,
    students: Vec<Row<'a>>,
    groups: Vec<Group<'a>>,
}

#[derive(Serialize)]
struct Described<'a> {
    id: &'a str,
    about: &'a str,
    max: f64,
    manual: bool,
}

#[derive(Serialize)]
pub struct Row<'a> {
    id: &'a str,
    name: Option<&'a str>,
    members: &'a [Member],
    score: Option<f64>,
    max: f64,
    tags: Vec<Tag>,
    language: Option<&'a str>,
    lost: Vec<&'a str>,
    blocked: usize,
    review: Vec<&'a str>,
    /// The criteria that the grader did not pass, with the score that it gave, or none for a review.
    judged: BTreeMap<&'a str, Option<f64>>,
    /// By criterion, where the empty one is the total.
    rulings: BTreeMap<&'a str, Ruling<'a>>,
}

#[derive(Serialize)]
struct Ruling<'a> {
    score: f64,
    comment: &'a str,
    shared: bool,
}

#[derive(Serialize)]
struct Group<'a> {
    verdict: Verdict,
    cost: f64,
    message: &'a str,
    criteria: Vec<&'a str>,
    blocked: Vec<&'a str>,
    students: Vec<&'a str>,
}

impl<'a> Class<'a> {
    pub fn of(results: &'a Results) -> Self {
        let described = results.rubric.iter().map(|criterion| Described {
            id: &criterion.id,
            about: &criterion.about,
            max: two_places(criterion.points),
            manual: criterion.manual,
        });
        Self {
            spec: &results.spec,
            legend: &results.legend,
            criteria: described.collect(),
            students: results.submissions.iter().map(Row::of).collect(),
            groups: mistakes::groups(results, Ruled::Included).iter().map(Group::of).collect(),
        }
    }

    pub fn json(&self) -> Result<String> {
        safe_json(self)
    }
}

impl<'a> Row<'a> {
    pub fn of(result: &'a SubmissionResult) -> Self {
        let with = |wanted: &[Verdict]| -> Vec<&str> {
            let counts =
                |criterion: &&CriterionResult| !criterion.extra || criterion.verdict == Verdict::Review;
            let found =
                result.criteria.iter().filter(counts).filter(|criterion| wanted.contains(&criterion.verdict));
            found.map(|criterion| criterion.id.as_str()).collect()
        };
        let judged = result.criteria.iter().map(CriterionResult::as_judged);
        let missed = judged
            .filter(|criterion| criterion.verdict != Verdict::Pass && result.status != Status::NoSource);
        let ruling = |id, score, overridden: &'a Option<Overridden>| {
            let Overridden { comment, is_shared, .. } = overridden.as_ref()?;
            Some((id, Ruling { score, comment, shared: *is_shared }))
        };
        let rulings = result
            .criteria
            .iter()
            .map(|criterion| ruling(criterion.id.as_str(), criterion.score, &criterion.overridden));
        Self {
            id: &result.id,
            name: result.name.as_deref(),
            members: &result.members,
            score: result.has_score().then_some(result.score),
            max: result.max,
            tags: tags(result),
            language: result.language.as_deref(),
            lost: with(&[Verdict::Fail, Verdict::Partial]),
            blocked: with(&[Verdict::Blocked]).len(),
            review: if result.is_provisional() { with(&[Verdict::Review]) } else { Vec::new() },
            judged: missed
                .map(|one| (one.id.as_str(), (one.verdict != Verdict::Review).then_some(one.score)))
                .collect(),
            rulings: rulings.chain([ruling("", result.score, &result.overridden)]).flatten().collect(),
        }
    }
}

impl<'a> Group<'a> {
    fn of(mistake: &Mistake<'a>) -> Self {
        let blocked = mistake.criteria.iter().filter(|criterion| criterion.verdict == Verdict::Blocked);
        Self {
            verdict: mistake.fault().verdict,
            cost: mistake.cost(),
            message: &mistake.fault().message,
            criteria: mistake.criteria.iter().map(|criterion| criterion.id.as_str()).collect(),
            blocked: blocked.map(|criterion| criterion.id.as_str()).collect(),
            students: mistake.students.iter().map(|result| result.id.as_str()).collect(),
        }
    }
}
