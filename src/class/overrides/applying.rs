//! What rulings do to a result.

use super::{Overrides, Ruling, StoredRuling};
use crate::class::late;
use crate::class::store::Record;
use crate::common::files;
use crate::model::finding::Loss;
use crate::score::results::{Overridden, Status, SubmissionResult, UNMARKED, Verdict};
use crate::score::rubric;
use jiff::civil::DateTime;

impl Overrides {
    /// Criteria first, then lateness, then the total, which is final.
    pub fn apply(&self, result: &mut SubmissionResult, time: Option<DateTime>, flagged_late: bool) {
        let id = result.id.clone();
        for (criterion, written) in self.on(&id).filter_map(|(id, written)| Some((id?, written))) {
            written.set_criterion(criterion, result);
        }
        late::apply(self.late.as_ref(), time, flagged_late, result);
        if let Some(written) = self.ruling(&id, None) {
            written.set_total(result);
        }
    }

    /// Notes which files each ruling was written for. A new one was written while looking at the last run's.
    pub fn note_what_was_seen(&self, id: &str, record: &mut Record, before: Option<&Record>) {
        let seen = before.map_or(&record.sources, |before| &before.sources).clone();
        for (criterion, written) in self.on(id) {
            record.ruled_on.entry(written.ruling.key(criterion)).or_insert_with(|| seen.clone());
        }
    }

    /// The warning for a submission that has changed since a ruling on it.
    pub fn outdated(&self, result: &SubmissionResult, record: &Record) -> Option<String> {
        let is_outdated = |(criterion, written): &(Option<&str>, &StoredRuling)| {
            record.ruled_on.get(&written.ruling.key(*criterion)).is_some_and(|seen| *seen != record.sources)
        };
        let outdated: Vec<&str> =
            self.on(&result.id).filter(is_outdated).map(|(id, _)| id.unwrap_or(TOTAL)).collect();
        (!outdated.is_empty()).then(|| {
            format!(
                "The submission of {} has changed since the override of {} was written. \
                 It still applies: remove it, or edit its comment to confirm it.",
                result.label(),
                outdated.join(" and ")
            )
        })
    }
}

const TOTAL: &str = "the total";

impl StoredRuling {
    fn set_criterion(&self, id: &str, result: &mut SubmissionResult) {
        let Some(criterion) = result.criteria.iter_mut().find(|criterion| criterion.id == id) else { return };
        let Ruling { score, comment } = &self.ruling;
        let judged = Box::new(criterion.clone());
        let verdict = match *score {
            score if score >= criterion.max => Verdict::Pass,
            score if score > 0.0 => Verdict::Partial,
            _ => Verdict::Fail,
        };
        if verdict == Verdict::Pass || matches!(judged.verdict, Verdict::Pass | Verdict::Review) {
            criterion.message =
                if comment.is_empty() { "Scored by a person.".to_owned() } else { comment.clone() };
            // A doubt stays, as what was ruled on. A loss stays only while it explains points that are still lost.
            criterion.losses.retain(|loss| judged.verdict == Verdict::Review && loss.message != UNMARKED);
            if criterion.losses.is_empty() && verdict != Verdict::Pass {
                criterion.losses.push(Loss::new(&criterion.message));
            }
        }
        result.notes.push(self.ruling.note(id, criterion.max));
        criterion.overridden = Some(Overridden { judged: Some(judged), ..self.over(criterion.score) });
        (criterion.verdict, criterion.score) = (verdict, *score);
        rubric::add_up(result);
    }

    fn set_total(&self, result: &mut SubmissionResult) {
        result.notes.push(self.ruling.note(TOTAL, result.max));
        result.overridden = Some(self.over(result.score));
        (result.score, result.provisional) = (self.ruling.score, false);
        if result.status == Status::NeedsReview {
            result.status = Status::Graded;
        }
    }

    fn over(&self, was: f64) -> Overridden {
        Overridden { was, comment: self.ruling.comment.clone(), is_shared: self.is_shared, judged: None }
    }
}

impl Ruling {
    fn key(&self, criterion: Option<&str>) -> String {
        let what = criterion.unwrap_or(TOTAL);
        files::digest_of_parts([what.as_bytes(), &self.score.to_le_bytes(), self.comment.as_bytes()])
    }

    fn note(&self, what: &str, max: f64) -> String {
        format!("Override: {what} is set to {} of {max}. {}", self.score, self.comment).trim_end().to_owned()
    }
}
