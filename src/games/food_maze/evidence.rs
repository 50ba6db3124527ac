//! Weighs what was seen for and against a rule.

use super::moves::{Clarity, Ground, Move};
use super::record::Record;
use crate::finding::Loss;
use crate::games::board::stopped;
use std::collections::BTreeMap;

/// How often a rule must be broken in murky circumstances, and never kept, for it to count as broken.
/// A ghost that could explain one such move is elsewhere in the next game.
pub const MURKY_BREACHES_THAT_CONVICT: usize = 5;

/// A breach, and the scene that shows it.
#[derive(Clone)]
pub struct Fault {
    pub game: usize,
    pub scene: usize,
    pub loss: Loss,
    /// The lowest tells it best: not hidden, and with the fewest keys.
    rank: (bool, usize),
}

impl Fault {
    pub fn at(game: usize, record: &Record, scene: usize, loss: Loss) -> Self {
        let loss = Loss { hidden: record.is_hidden, ..loss };
        Self { game, scene, loss, rank: (record.is_hidden, scene) }
    }

    pub fn on(one: &Move, message: impl Into<String>) -> Self {
        Self::at(one.game, one.record, one.scene, Loss::new(message))
    }

    /// The program crashed, hung or ended on this move.
    pub fn stop(one: &Move) -> Self {
        let towards = match one.ahead() {
            Some(Ground::Wall) => " towards a wall",
            Some(Ground::Food) => " onto food",
            Some(Ground::Eaten) => " onto eaten food",
            Some(Ground::Target) => " onto the target",
            Some(Ground::Empty) | None => "",
        };
        let turn = &one.record.run.turns[one.step.scene.turn];
        Self::at(one.game, one.record, one.scene, stopped(turn, &format!("On `{}`{towards}", one.key)))
    }

    pub fn hinted(self, hint: Option<&str>) -> Self {
        Self { loss: self.loss.hinted(hint), ..self }
    }

    pub fn best(faults: impl IntoIterator<Item = Self>) -> Option<Self> {
        faults.into_iter().min_by_key(|fault| fault.rank)
    }
}

#[derive(Default)]
pub struct Tally {
    kept: usize,
    clear: Option<Fault>,
    murky: Option<Fault>,
    murky_breaches: usize,
}

impl Tally {
    pub fn keep(&mut self) {
        self.kept += 1;
    }

    pub fn breach(&mut self, clarity: Clarity, fault: Fault) {
        let best = match clarity {
            Clarity::Clear => &mut self.clear,
            Clarity::Murky => &mut self.murky,
            Clarity::Excused => return,
        };
        *best = Fault::best(best.take().into_iter().chain([fault]));
        self.murky_breaches += usize::from(clarity == Clarity::Murky);
    }

    pub fn was_kept(&self) -> bool {
        self.kept > 0
    }

    pub fn fault(&self) -> Option<Fault> {
        let is_systematic = self.kept == 0 && self.murky_breaches >= MURKY_BREACHES_THAT_CONVICT;
        self.clear.clone().or_else(|| self.murky.clone().filter(|_| is_systematic))
    }
}

/// A tally for each key and the ground that it was pressed towards.
#[derive(Default)]
pub struct Tallies(BTreeMap<(char, Option<Ground>), Tally>);

impl Tallies {
    pub fn of(&mut self, one: &Move) -> &mut Tally {
        self.0.entry((one.key, one.ahead())).or_default()
    }

    pub fn was_kept(&self) -> bool {
        self.0.values().any(Tally::was_kept)
    }

    pub fn fault(&self) -> Option<Fault> {
        Fault::best(self.0.values().filter_map(Tally::fault))
    }
}

#[derive(Clone)]
pub enum Ruling {
    Kept,
    /// Each fault costs one of `parts` equal parts.
    Broken {
        faults: Vec<Fault>,
        parts: usize,
    },
    /// Nothing was seen for or against it.
    Untried,
    /// What was seen could be read either way.
    Unclear(Box<Fault>),
}

impl Ruling {
    pub fn of(fault: Option<Fault>, was_kept: bool) -> Self {
        match fault {
            Some(fault) => Self::Broken { faults: vec![fault], parts: 1 },
            None if was_kept => Self::Kept,
            None => Self::Untried,
        }
    }

    pub fn faults(&self) -> &[Fault] {
        match self {
            Self::Broken { faults, .. } => faults,
            _ => &[],
        }
    }
}

pub const SWAPPED: &str = "Rows and columns seem to be swapped.";
