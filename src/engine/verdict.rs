//! Rulings to findings: the one place that decides on `blocked` and `review`.

use super::dialogue::Dialogue;
pub use super::witness::Topic;
use super::witness::{stopped, twice};
use crate::model::finding::{Finding, Judgement, Loss, Outcome};
use crate::model::program::Run;
use std::collections::BTreeMap;
use std::fmt::Debug;

/// What keeps a criterion from being tried is declared beside it.
#[derive(Clone, Copy)]
pub struct Criterion {
    pub id: &'static str,
    /// Other criteria and obstacles, by id. If this one was never tried, the first that has a fault blocks it.
    pub blocked_by: &'static [&'static str],
}

impl Criterion {
    pub const fn new(id: &'static str, blocked_by: &'static [&'static str]) -> Self {
        Self { id, blocked_by }
    }

    /// Their ids, and then those of `others` that need no game.
    pub fn ids(played: &[Self], others: &[&str]) -> Vec<String> {
        played.iter().map(|criterion| criterion.id).chain(others.iter().copied()).map(str::to_owned).collect()
    }
}

/// An observation in a game. The least tells a fault best: not hidden, and after the fewest lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct At {
    pub is_hidden: bool,
    /// How many lines had been typed.
    pub lines: usize,
    pub game: usize,
    /// The opening is 0.
    pub step: usize,
}

#[derive(Clone, Debug)]
pub struct Fault {
    pub at: At,
    pub topic: Topic,
    pub loss: Loss,
    /// It holds though the game could not be read, as does every fault of an opening.
    needs_no_reading: bool,
    /// It tells of something that was never seen, which counts only if every game could be played.
    is_untried: bool,
}

impl Fault {
    pub fn new(at: At, topic: Topic, message: impl Into<String>) -> Self {
        Self::of(at, topic, Loss::new(message))
    }

    pub fn of(at: At, topic: Topic, loss: Loss) -> Self {
        Self { at, topic, loss, needs_no_reading: at.step == 0, is_untried: false }
    }

    pub fn given(loss: Loss) -> Self {
        Self::of(At::default(), Topic::Given, loss)
    }

    pub fn untried(message: impl Into<String>) -> Self {
        Self { is_untried: true, ..Self::given(Loss::new(message)) }
    }

    /// It holds though the game could not be read, if `is_plain`.
    pub fn plain_if(self, is_plain: bool) -> Self {
        Self { needs_no_reading: is_plain, ..self }
    }

    /// The program crashed, hung or ended on the turn `at`, where it should have gone on.
    pub fn stop(at: At, run: &Run, when: &str) -> Self {
        Self::of(at, Topic::Ending, stopped(&run.turns[at.lines], when))
    }

    /// For an opening that is the same in two runs and ought not to be. `mark` finds what is the same.
    pub fn repeated(self, [run, other]: [&Run; 2], mark: impl Fn(&str) -> Vec<usize>) -> Self {
        match twice(run, other, self.at.lines, mark) {
            Some(shown) => Self::given(self.loss.shown_by(shown)),
            None => self,
        }
    }

    pub fn hinted(self, hint: Option<&str>) -> Self {
        Self { loss: self.loss.hinted(hint), ..self }
    }

    /// Of several faults for one mistake, the one to tell.
    pub fn first(faults: impl IntoIterator<Item = Self>) -> Option<Self> {
        faults.into_iter().min_by_key(|fault| fault.at)
    }
}

/// What a check concludes on one criterion.
#[derive(Clone, Debug)]
pub enum Ruling {
    Kept,
    /// With the share that is still earned, and a fault for each mistake.
    Broken(f64, Vec<Fault>),
    /// What was seen could be read either way.
    Unclear(Box<Fault>),
    /// Nothing was seen for or against it. The sentence says what is lacking.
    Untried(&'static str),
}

impl Ruling {
    pub const UNTRIED: Self = Self::Untried("The grader could not get a game to show this.");

    /// Any fault loses all of it, and it passes only on evidence.
    pub fn of(fault: Option<Fault>, has_evidence: bool) -> Self {
        match fault {
            Some(fault) => Self::lost(fault),
            None if has_evidence => Self::Kept,
            None => Self::UNTRIED,
        }
    }

    pub fn lost(fault: Fault) -> Self {
        Self::Broken(0.0, vec![fault])
    }

    /// Each fault costs one of so many equal parts.
    pub fn of_parts(parts: usize, faults: Vec<Fault>) -> Self {
        let share = parts.saturating_sub(faults.len()) as f64 / parts as f64;
        if faults.is_empty() { Self::Kept } else { Self::Broken(share, faults) }
    }

    pub fn unclear(doubt: Fault) -> Self {
        Self::Unclear(Box::new(doubt))
    }

    /// Says what is lacking, if it is untried.
    pub fn or_lacks(self, lacking: &'static str) -> Self {
        if let Self::Untried(_) = self { Self::Untried(lacking) } else { self }
    }

    pub fn faults(&self) -> &[Fault] {
        if let Self::Broken(_, faults) = self { faults } else { &[] }
    }
}

/// All that a judge concludes.
#[derive(Default)]
pub struct Rulings {
    /// A criterion that is not here is untried.
    pub criteria: BTreeMap<&'static str, Ruling>,
    /// Faults that keep other things from being tried, by the ids that `blocked_by` uses.
    obstacles: BTreeMap<&'static str, Fault>,
    /// Why the grader could not read the game, if it could not.
    pub unread: Option<Fault>,
    /// A game for a person to read, where something is untried.
    sample: Option<At>,
    pub notes: Vec<String>,
    fitting_rules: Vec<String>,
}

impl Rulings {
    /// Of these moments, the latest in a game that may be shown is the sample.
    pub fn sampled_from(moments: impl IntoIterator<Item = At>) -> Self {
        Self {
            sample: moments.into_iter().filter(|at| !at.is_hidden).max_by_key(|at| at.step),
            ..Self::default()
        }
    }

    /// Notes a setting of the edition that the program seems to be written for, unless it is the spec's own.
    pub fn fits<T: PartialEq + Debug>(&mut self, setting: &str, found: Option<T>, own: T) {
        self.fitting_rules
            .extend(found.filter(|found| *found != own).map(|found| format!("{setting} = {found:?}")));
    }

    pub fn rule(&mut self, id: &'static str, ruling: Ruling) {
        self.criteria.insert(id, ruling);
    }

    pub fn obstruct(&mut self, id: &'static str, fault: Option<Fault>) {
        self.obstacles.extend(fault.map(|fault| (id, fault)));
    }

    pub fn faults(&self) -> impl Iterator<Item = &Fault> {
        self.criteria.values().flat_map(Ruling::faults)
    }

    /// The first fault of a criterion, or an obstacle.
    pub fn fault(&self, id: &str) -> Option<&Fault> {
        self.obstacles.get(id).or_else(|| self.criteria.get(id)?.faults().first())
    }

    /// `show` gives a fault's loss its witness.
    pub fn judgement(
        &self,
        criteria: &[Criterion],
        dialogue: &Dialogue,
        show: impl Fn(&Fault) -> Loss,
    ) -> Judgement {
        let show = |fault: &Fault| match fault.topic {
            Topic::Given => fault.loss.clone(),
            _ => Loss { hidden: fault.at.is_hidden, ..show(fault) },
        };
        let finding = |criterion: &Criterion| {
            let found = self.finding(criterion, dialogue.doubt(), &show);
            let guessed = found.witnesses().find(|witness| dialogue.rests_on_a_guess(witness));
            match guessed.filter(|_| found.outcome != Outcome::Review) {
                Some(witness) => {
                    let Loss { message, hidden, .. } = &found.losses[0];
                    let why = format!(
                        "{message} But the grader could not confirm what a prompt on the way asks for."
                    );
                    Finding::review(
                        criterion.id,
                        Loss { hidden: *hidden, ..Loss::new(why).shown_by(witness.clone()) },
                    )
                }
                None => found.with_surroundings_excused(),
            }
        };
        let findings = criteria.iter().map(finding).collect();
        let (notes, fitting_rules) = (self.notes.clone(), self.fitting_rules.clone());
        Judgement { findings, notes, fitting_rules, ..Judgement::default() }
    }

    /// `doubt` says why some games were never played.
    fn finding(&self, criterion: &Criterion, doubt: Option<Loss>, show: &dyn Fn(&Fault) -> Loss) -> Finding {
        let id = criterion.id;
        match (self.criteria.get(id).unwrap_or(&Ruling::UNTRIED), &self.unread) {
            (Ruling::Kept, _) => Finding::pass(id),
            (Ruling::Unclear(doubt), _) => Finding::review(id, show(doubt)),
            (Ruling::Broken(_, faults), _)
                if doubt.is_some() && faults.iter().any(|fault| fault.is_untried) =>
            {
                Finding::review(id, doubt.unwrap_or_default())
            }
            (Ruling::Broken(share, faults), unread)
                if unread.is_none() || faults.iter().all(|fault| fault.needs_no_reading) =>
            {
                Finding::share(id, *share, faults.iter().map(show).collect())
            }
            (_, Some(unread)) => Finding::review(id, show(unread)),
            (ruling, None) => {
                let obstacle = criterion.blocked_by.iter().find_map(|cause| self.fault(cause));
                match (doubt, obstacle) {
                    (Some(doubt), _) => Finding::review(id, doubt),
                    (None, Some(obstacle)) => Finding::blocked(id, show(obstacle)),
                    (None, None) => Finding::review(id, self.lacking(ruling, show)),
                }
            }
        }
    }

    fn lacking(&self, ruling: &Ruling, show: &dyn Fn(&Fault) -> Loss) -> Loss {
        let why = if let Ruling::Untried(lacking) = ruling { lacking } else { "" };
        self.sample.map_or_else(|| Loss::new(why), |at| show(&Fault::new(at, Topic::lines("", ""), why)))
    }
}
