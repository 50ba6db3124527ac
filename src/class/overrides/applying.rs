//! What rulings do to a result.

use super::{Overrides, Ruling};
use crate::class::late;
use crate::class::store::Record;
use crate::finding::Loss;
use crate::results::{Overridden, Status, SubmissionResult, Verdict};
use crate::{files, rubric};
use std::collections::BTreeMap;

impl Overrides {
    /// Criteria first, then lateness, then the total, which is final. `before` is the student in the last run.
    /// Returns the warning for a submission that has changed since a ruling on it.
    pub fn apply(
        &self,
        result: &mut SubmissionResult,
        record: &mut Record,
        before: Option<&Record>,
    ) -> Option<String> {
        let none = BTreeMap::new();
        let rulings = self.rulings.get(&result.id).unwrap_or(&none);
        for (criterion, ruling) in rulings.iter().filter_map(|(id, ruling)| Some((id.as_ref()?, ruling))) {
            ruling.set_criterion(criterion, result);
        }
        late::apply(self.late.as_ref(), record.time, record.flagged_late, result);
        if let Some(ruling) = rulings.get(&None) {
            ruling.set_total(result);
        }

        // A new ruling was written while looking at the last run's report.
        let seen = before.map_or(&record.sources, |before| &before.sources).clone();
        record.ruled_on = before.map(|before| before.ruled_on.clone()).unwrap_or_default();
        let mut stale = Vec::new();
        for (criterion, ruling) in rulings {
            let what = criterion.as_deref().unwrap_or("the total");
            let key = files::digest_of_parts([
                what.as_bytes(),
                &ruling.score.to_le_bytes(),
                ruling.comment.as_bytes(),
            ]);
            if *record.ruled_on.entry(key).or_insert_with(|| seen.clone()) != record.sources {
                stale.push(what);
            }
        }
        (!stale.is_empty()).then(|| {
            format!(
                "The submission of {} has changed since the override of {} was written. \
                 It still applies: remove it, or edit its comment to confirm it.",
                result.id,
                stale.join(" and ")
            )
        })
    }
}

impl Ruling {
    fn set_criterion(&self, id: &str, result: &mut SubmissionResult) {
        let Some(criterion) = result.criteria.iter_mut().find(|criterion| criterion.id == id) else { return };
        let verdict = match self.score {
            score if score >= criterion.max => Verdict::Pass,
            score if score > 0.0 => Verdict::Partial,
            _ => Verdict::Fail,
        };
        // The grader's losses stay only while they explain points that are still lost.
        if verdict == Verdict::Pass || matches!(criterion.verdict, Verdict::Pass | Verdict::Review) {
            criterion.message =
                if self.comment.is_empty() { "Scored by a person.".to_owned() } else { self.comment.clone() };
            criterion.losses =
                Vec::from_iter((verdict != Verdict::Pass).then(|| Loss::new(&criterion.message)));
        }
        result.notes.push(self.note(id, criterion.max));
        criterion.overridden = Some(Overridden { was: criterion.score, comment: self.comment.clone() });
        (criterion.verdict, criterion.score) = (verdict, self.score);
        rubric::add_up(result);
    }

    fn set_total(&self, result: &mut SubmissionResult) {
        result.notes.push(self.note("the total", result.max));
        result.overridden = Some(Overridden { was: result.score, comment: self.comment.clone() });
        (result.score, result.provisional) = (self.score, false);
        if result.status == Status::NeedsReview {
            result.status = Status::Graded;
        }
    }

    fn note(&self, what: &str, max: f64) -> String {
        format!("Override: {what} is set to {} of {max}. {}", self.score, self.comment).trim_end().to_owned()
    }
}
