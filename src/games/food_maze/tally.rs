//! Weighs what was seen for and against a rule.

use super::moves::{Clarity, Ground, Move};
use crate::engine::verdict::Fault;
use std::collections::BTreeMap;

/// How often a rule must be broken in murky circumstances, and never kept, for it to count as broken.
/// A ghost that could explain one such move is elsewhere in the next game.
pub const MURKY_BREACHES_THAT_CONVICT: usize = 5;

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
        *best = Fault::first(best.take().into_iter().chain([fault]));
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
        Fault::first(self.0.values().filter_map(Tally::fault))
    }
}

pub const SWAPPED: &str = "Rows and columns seem to be swapped.";
