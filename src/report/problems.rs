//! A result as a student's list of things to do, the most pressing first.

use crate::model::finding::Loss;
use crate::score::results::{CriterionResult, SubmissionResult, Verdict, two_places};

/// The criteria that one mistake costs.
pub struct Problem<'a> {
    pub criteria: Vec<&'a CriterionResult>,
    pub losses: Vec<&'a Loss>,
}

/// In the order in which they deserve attention.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Lost,
    /// Only a hidden scenario shows it.
    Hidden,
    Review,
    ExtraCredit,
}

impl Problem<'_> {
    pub fn kind(&self) -> Kind {
        let all = |test: fn(&CriterionResult) -> bool| self.criteria.iter().all(|criterion| test(criterion));
        if all(|criterion| criterion.extra) {
            Kind::ExtraCredit
        } else if all(|criterion| criterion.verdict == Verdict::Review) {
            Kind::Review
        } else if !self.losses.is_empty()
            && self.losses.iter().all(|loss| loss.hidden && loss.witness.is_none())
        {
            Kind::Hidden
        } else {
            Kind::Lost
        }
    }

    /// The points that mending it may bring.
    pub fn points(&self) -> f64 {
        let is_extra = self.kind() == Kind::ExtraCredit;
        let counted = self.criteria.iter().filter(|criterion| criterion.extra == is_extra);
        two_places(counted.map(|criterion| criterion.max - criterion.score).sum())
    }

    /// How many more scenarios show the same mistake as the one that is told.
    pub fn repeats(&self) -> usize {
        let is_untold = |loss: &Loss| !self.losses.contains(&loss);
        self.criteria.iter().filter(|criterion| criterion.losses.iter().any(is_untold)).count()
    }

    /// It keeps other criteria out of reach, so nothing else is worth mending before it.
    fn is_in_the_way(&self) -> bool {
        self.criteria.iter().any(|criterion| criterion.verdict == Verdict::Blocked)
    }
}

/// Whether two scenarios show one mistake.
fn is_alike(one: &Loss, other: &Loss) -> bool {
    one.kind.is_some() && (&one.kind, &one.hint, one.hidden) == (&other.kind, &other.hint, other.hidden)
}

/// A fault that blocks several criteria, or shows in several scenarios, is told once.
pub fn of(result: &SubmissionResult) -> Vec<Problem<'_>> {
    // A total that a person has set leaves nothing for one to judge.
    among(
        result
            .criteria
            .iter()
            .filter(|criterion| result.overridden.is_none() || criterion.verdict != Verdict::Review),
    )
}

pub fn among<'a>(criteria: impl Iterator<Item = &'a CriterionResult>) -> Vec<Problem<'a>> {
    let mut missed: Vec<&CriterionResult> =
        criteria.filter(|criterion| criterion.verdict != Verdict::Pass).collect();
    missed.sort_by_key(|criterion| criterion.verdict == Verdict::Blocked);
    let mut problems: Vec<Problem> = Vec::new();
    for criterion in missed {
        let is_told = |problem: &&mut Problem| {
            let is_told =
                |loss: &Loss| problem.losses.iter().any(|told| *told == loss || is_alike(told, loss));
            !criterion.losses.is_empty() && criterion.losses.iter().all(is_told)
        };
        match problems.iter_mut().find(is_told) {
            Some(problem) => problem.criteria.push(criterion),
            None => problems
                .push(Problem { criteria: vec![criterion], losses: criterion.losses.iter().collect() }),
        }
    }
    problems.sort_by(|one, other| {
        let rank = |problem: &Problem| (problem.kind(), !problem.is_in_the_way());
        rank(one).cmp(&rank(other)).then(other.points().total_cmp(&one.points()))
    });
    problems
}
