//! Rulings to findings: the one place that decides on `blocked` and `review`.

use super::dialogue::Dialogue;
use crate::finding::{Finding, Loss, Outcome};
use std::collections::BTreeMap;

/// What keeps a criterion from being tried is declared beside it.
#[derive(Clone, Copy)]
pub struct Criterion {
    pub id: &'static str,
    /// Other criteria and obstacles, by id. If this one was never tried, the first that has a fault blocks it.
    pub blocked_by: &'static [&'static str],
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

/// What a fault is about, which decides the lines that its witness marks.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Topic {
    /// That the game stopped or went on.
    #[default]
    Ending,
    /// Where the player is.
    Player,
    /// The same, where the reference is to go the way that the key is meant for.
    Key,
    /// Where the cat or the ghost is.
    Hunter,
    Score,
    /// What an ordinary step does not print.
    Notice,
    /// The list of walls, or the whole drawing.
    Maze,
    /// One row of the drawing.
    Row(i32),
    /// The lines that are in the first text for the reference, and in the second for the program.
    Lines(String, String),
}

#[derive(Clone, Debug)]
pub struct Fault {
    pub at: At,
    pub topic: Topic,
    /// It gets its witness from `at`, unless it has one.
    pub loss: Loss,
    /// It holds though the game could not be read, as does every fault of an opening.
    pub needs_no_reading: bool,
}

impl Fault {
    pub fn new(at: At, topic: Topic, message: impl Into<String>) -> Self {
        Self::of(at, topic, Loss::new(message))
    }

    pub fn of(at: At, topic: Topic, loss: Loss) -> Self {
        Self { at, topic, loss, needs_no_reading: at.step == 0 }
    }

    /// For a loss that brings its own witness.
    pub fn shown(loss: Loss) -> Self {
        Self::of(At::default(), Topic::default(), loss)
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
    pub sample: Option<At>,
}

impl Rulings {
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
    pub fn findings(
        &self,
        criteria: &[Criterion],
        dialogue: &Dialogue,
        show: impl Fn(&Fault) -> Loss,
    ) -> Vec<Finding> {
        let show = |fault: &Fault| match fault.loss.witness {
            Some(_) => fault.loss.clone(),
            None => Loss { hidden: fault.at.is_hidden, ..show(fault) },
        };
        let finding = |criterion: &Criterion| {
            let found = self.finding(criterion, dialogue.doubt(), &show);
            let mut witnesses = found.losses.iter().filter_map(|loss| loss.witness.as_ref());
            let guessed = witnesses.find(|witness| dialogue.rests_on_a_guess(witness));
            match guessed.filter(|_| found.outcome != Outcome::Review) {
                Some(witness) => {
                    let why = format!(
                        "{} But the grader could not confirm what a prompt on the way asks for.",
                        found.losses[0].message
                    );
                    Finding::review(
                        criterion.id,
                        Loss { hidden: found.losses[0].hidden, ..Loss::new(why).shown_by(witness.clone()) },
                    )
                }
                None => found.with_surroundings_excused(),
            }
        };
        criteria.iter().map(finding).collect()
    }

    /// `doubt` says why some games were never played.
    fn finding(&self, criterion: &Criterion, doubt: Option<Loss>, show: &dyn Fn(&Fault) -> Loss) -> Finding {
        let id = criterion.id;
        match (self.criteria.get(id).unwrap_or(&Ruling::UNTRIED), &self.unread) {
            (Ruling::Kept, _) => Finding::pass(id),
            (Ruling::Unclear(doubt), _) => Finding::review(id, show(doubt)),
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
        let nothing = Topic::Lines(String::new(), String::new());
        self.sample.map_or_else(|| Loss::new(why), |at| show(&Fault::new(at, nothing, why)))
    }
}
