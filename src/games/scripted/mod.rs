//! Any console program: each scenario is held against transcripts of the instructor's solution, by text or
//! by meaning.

mod by_text;
mod case;
mod compare;
mod draws;
mod explain;
mod fault;
mod findings;
mod fixed_text;
mod flaws;
mod meaning;
mod playback;
mod record;
mod schedule;
mod settings;
#[cfg(test)]
mod tests;
mod trial;
mod witness;
mod wording;

pub use case::Case;
pub use compare::Comparison;
pub use draws::cases as draw_cases;
pub use meaning::Literals;
pub use record::{Recording, Solution, students_seed};
pub use settings::{By, Settings};

use super::{Game, Judgement, Trial};
use crate::common::error::Result;
use crate::engine::budget::{self, Budget};
use crate::model::finding::{Legend, Notice};
use crate::model::program::Program;
use by_text::ByText;
use case::Script;
use meaning::ByMeaning;
use playback::Playback;
use std::sync::{Arc, OnceLock};

/// The criterion that, where a spec gives it points, is charged for slips in fixed text.
pub const WORDING: &str = "wording";
/// The same for a drawing in other glyphs, frames or spacing.
pub const DRAWING: &str = "drawing";

#[derive(Clone)]
pub struct Scripted {
    cases: Vec<Case>,
    /// Every scenario's id, even a dropped one's.
    ids: Vec<String>,
    scores_wording: bool,
    literals: Literals,
    /// Learnt when first needed, since many commands never compare.
    judges: Arc<OnceLock<(ByText, ByMeaning)>>,
}

impl Scripted {
    pub fn new(mut cases: Vec<Case>, dropped: &[String], scores_wording: bool, literals: Literals) -> Self {
        let ids = cases.iter().map(|case| case.scenario.id.clone()).collect();
        cases.retain(|case| !dropped.contains(&case.scenario.id));
        Self { cases, ids, scores_wording, literals, judges: Arc::default() }
    }

    /// Whether some scenario is compared by meaning.
    pub fn is_by_meaning(&self) -> bool {
        self.cases.iter().any(|case| case.comparison.is_by_meaning())
    }

    pub fn record(&self, solution: Solution, seed: u64) -> Result<Vec<Recording>> {
        record::record(&self.cases, solution, seed)
    }

    /// The same with what has just been recorded in place of what was stored.
    pub fn with(&self, recordings: &[Recording], literals: Literals) -> Self {
        let mut cases = self.cases.clone();
        for case in &mut cases {
            let fresh =
                recordings.iter().find(|fresh| fresh.scenario == case.scenario.id && !fresh.is_for_students);
            let fresh = fresh.and_then(|fresh| fresh.recorded.as_ref().ok());
            case.expected = fresh.map(|fresh| fresh.transcripts.clone()).unwrap_or_default();
        }
        Self::new(cases, &[], self.scores_wording, literals)
    }

    /// Why it cannot tell a right program from a wrong one, if it cannot.
    pub fn flaw(&self) -> Option<String> {
        let why =
            flaws::fatal(&self.cases).or_else(|| self.is_by_meaning().then(|| self.judges().1.flaw())?)?;
        Some(format!("this spec cannot tell a right program from a wrong one: {why}"))
    }

    /// What the instructor probably did not mean.
    pub fn warnings(&self) -> Vec<String> {
        flaws::warnings(&self.cases)
    }

    /// What is taken for answers and for fixed text, for the instructor to check.
    pub fn reading(&self) -> String {
        self.judges().1.summary()
    }

    /// The messages that a program must have its own words for, as the solution words them.
    pub fn messages(&self) -> Vec<String> {
        self.judges().1.visible_messages(&self.scripts(true))
    }

    pub fn has_drawings(&self) -> bool {
        self.judges().1.has_drawings()
    }

    fn scripts(&self, by_meaning: bool) -> Vec<Script<'_>> {
        let cases = self.cases.iter().filter(|case| case.comparison.is_by_meaning() == by_meaning);
        cases.flat_map(Case::scripts).collect()
    }

    fn judges(&self) -> &(ByText, ByMeaning) {
        self.judges.get_or_init(|| {
            let by_text = ByText::learn(&self.scripts(false), self.scores_wording);
            (by_text, ByMeaning::learn(&self.scripts(true), &self.literals))
        })
    }

    fn judge_within(&self, budget: &Budget, trial: &Trial) -> Result<Judgement> {
        let (by_text, by_meaning) = self.judges();
        let judged = [
            by_text.judge(budget, &self.scripts(false), trial.data)?,
            by_meaning.judge(budget, &self.scripts(true), trial.data)?,
        ];
        let verdicts: Vec<_> = judged.iter().flat_map(|judged| &judged.verdicts).collect();
        let recorded = self.cases.iter().filter(|case| !case.expected.is_empty());
        let mut findings: Vec<_> =
            recorded.map(|case| findings::of_scenario(case, &verdicts, budget.takes_seed())).collect();
        let mut notices = findings::other_answers(&verdicts);
        if judged[0].loses_to_wording && !self.is_by_meaning() && self.can_be_by_meaning() {
            let advice = "the answers seem right, and the wording costs points. \
                With `by = \"meaning\"` under [compare], only the answers count.";
            notices.push(Notice::Wording(advice.to_owned()));
        }
        let mut styles = Vec::new();
        if self.scores_wording {
            styles.push(findings::of_style(
                WORDING,
                &judged.each_ref().map(|judged| &judged.wording),
                &findings,
            ));
        }
        if self.criteria().iter().any(|id| id == DRAWING) && !self.ids.iter().any(|id| id == DRAWING) {
            styles.push(findings::of_style(DRAWING, &[&judged[1].drawing], &findings));
        }
        findings.extend(styles);
        Ok(Judgement { findings, notices, ..Judgement::default() })
    }

    fn can_be_by_meaning(&self) -> bool {
        self.cases.iter().any(|case| case.scenario.code.is_none() && case.scenario.output.is_none())
    }
}

impl Game for Scripted {
    fn criteria(&self) -> Vec<String> {
        let drawing = self.is_by_meaning().then(|| DRAWING.to_owned());
        self.ids.iter().cloned().chain([WORDING.to_owned()]).chain(drawing).collect()
    }

    fn reference(&self) -> Box<dyn Program + '_> {
        Box::new(Playback(self.cases.iter().flat_map(|case| &case.expected).collect()))
    }

    fn recognises(&self, program: &dyn Program, _seed: u64) -> Result<bool> {
        let (by_text, by_meaning) = self.judges();
        let budget = Budget::new(program);
        if self.is_by_meaning() {
            let judged =
                by_meaning.judge(&budget, &self.scripts(true), &crate::common::files::Files::new())?;
            return Ok(judged.verdicts.iter().any(|(_, verdict)| verdict.mistake().is_none()));
        }
        for script in self.cases.iter().filter_map(|case| case.scripts().next()) {
            if let Some(is_the_one) = by_text.recognises(&budget, script)? {
                return Ok(is_the_one);
            }
        }
        Ok(false)
    }

    fn judge(&self, program: &dyn Program, trial: &Trial) -> Result<Judgement> {
        budget::within(program, |budget| self.judge_within(budget, trial))
    }

    fn legend(&self) -> Legend {
        if self.is_by_meaning() { self.judges().1.legend() } else { Legend::new() }
    }
}
