//! A class's results from its findings, the instructor's tables and the rulings. No student's code runs here.

use super::download::Layout;
use super::gradebook::groups::{self, Group};
use super::gradebook::{self, Author, Credits, Gradebook, Wanted};
use super::overrides::Overrides;
use super::plan::Plan;
use super::store::Roster;
use super::warnings;
use crate::common::error::Result;
use crate::grader::Assessment;
use crate::score::results::{Moved, Results};
use crate::spec::{Criterion, Spec};
use jiff::civil::DateTime;
use std::collections::BTreeMap;

/// The gradebook and the groups, as far as they were given.
pub struct Tables {
    gradebook: Option<Gradebook>,
    groups: Vec<Group>,
}

pub struct Scoring {
    pub roster: Roster,
    pub gradebook: Option<Gradebook>,
    pub credits: Credits,
    /// Before lateness and rulings.
    unruled: Results,
    fitting_rules: Vec<Vec<String>>,
}

impl Tables {
    pub fn of(roster: &Roster) -> Result<Self> {
        let wanted = Wanted { column: roster.column.as_deref(), spec: [&roster.title, &roster.spec] };
        let gradebook = roster.gradebook.as_ref().map(|given| Gradebook::read(given, &wanted, roster.layout));
        let groups = roster.groups.as_ref().map(groups::read);
        Ok(Self { gradebook: gradebook.transpose()?, groups: groups.transpose()?.unwrap_or_default() })
    }

    /// When the gradebook says that each submission was handed in, by id.
    pub fn times(&self, plan: &Plan) -> BTreeMap<String, DateTime> {
        let authors = Vec::from_iter(plan.tasks.iter().map(|(id, task)| Author { id, name: task.name() }));
        let credits = gradebook::credits(&authors, plan.layout, self.gradebook.as_ref(), &self.groups);
        let known = plan.tasks.keys().zip(credits.each);
        known.filter_map(|(id, credit)| Some((id.clone(), credit.handed_in?))).collect()
    }
}

impl Scoring {
    /// `findings` are in the order of the roster.
    pub fn new(spec: &Spec, roster: Roster, findings: Vec<Assessment>, tables: Tables) -> Self {
        let Tables { gradebook, groups } = tables;
        let authors = roster.students.iter().map(|(id, record)| Author { id, name: record.name.as_deref() });
        let credits =
            gradebook::credits(&authors.collect::<Vec<_>>(), roster.layout, gradebook.as_ref(), &groups);
        let mut unruled = Results::new(spec, roster.students.values().all(|record| record.sandbox));
        let (mut fitting_rules, mut notices) = (Vec::new(), Vec::new());
        for (((id, record), assessment), credit) in roster.students.iter().zip(findings).zip(&credits.each) {
            let mut result = record.unruled(id, &spec.rubric, &assessment);
            result.name = credit.name.clone().filter(|name| name != id).or(result.name);
            result.members = if credit.is_group { credit.people.clone() } else { Vec::new() };
            unruled.submissions.push(result);
            fitting_rules.push(assessment.fitting_rules);
            notices.push(assessment.notices);
        }
        unruled.unrecognised.clone_from(&roster.unrecognised);
        unruled.warnings.clone_from(&roster.warnings);
        unruled.warnings.extend(warnings::shared_notices(&unruled.submissions, &notices));
        unruled.warnings.extend(credits.warnings.iter().cloned());
        Self { roster, gradebook, credits, unruled, fitting_rules }
    }

    pub fn rubric(&self) -> &[Criterion] {
        &self.unruled.rubric
    }

    /// Puts in the roster what the next run will be compared with. `before` is the last run's.
    pub fn record(&mut self, overrides: &Overrides, before: &Roster) {
        let results = self.results(overrides);
        for (result, record) in results.submissions.iter().zip(self.roster.students.values_mut()) {
            overrides.note_what_was_seen(&result.id, record, before.students.get(&result.id));
            if result.has_score() {
                let from = record.score.replace(result.score).filter(|from| *from != result.score);
                self.roster.moved.extend(from.map(|from| Moved {
                    id: result.id.clone(),
                    from,
                    to: result.score,
                }));
            }
        }
    }

    pub fn results(&self, overrides: &Overrides) -> Results {
        let mut results = self.unruled.clone();
        let mut untimed = Vec::new();
        let known = self.roster.students.values().zip(&self.credits.each);
        for (result, (record, credit)) in results.submissions.iter_mut().zip(known) {
            let time = record.time.or(credit.handed_in);
            overrides.apply(result, time, record.flagged_late);
            results.warnings.extend(overrides.outdated(result, record));
            let has_flags = self.roster.layout == Layout::Canvas;
            if overrides.late.as_ref().is_some_and(|policy| !policy.applies_to(time, has_flags)) {
                untimed.push(result.label());
            }
        }
        let still_holds =
            |moved: &&Moved| results.of(&moved.id).is_some_and(|result| result.score == moved.to);
        results.moved = self.roster.moved.iter().filter(still_holds).cloned().collect();
        results.warnings.extend(warnings::wrong_edition(
            self.rubric(),
            &results.submissions,
            &self.fitting_rules,
        ));
        results.warnings.extend(warnings::uneven(&self.roster, &results.submissions, &untimed));
        results.warnings.extend(overrides.warnings.iter().cloned());
        results
    }
}
