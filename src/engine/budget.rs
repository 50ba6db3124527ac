//! What one submission may cost. The first hang takes the whole limit, and later ones are cut short.

use crate::common::error::Result;
use crate::common::files::Files;
use crate::model::finding::{Judgement, Witness};
use crate::model::program::{FailureKind, Program, Session, Start, Turn};
use std::cell::{Cell, RefCell};
use std::time::Duration;

/// So many hangs that are cut short cost about half a limit.
const MOST_HANGS: usize = 36;
const CUTS_PER_LIMIT: u32 = 75;
const SHORTEST_CUT: Duration = Duration::from_millis(40);

/// For a program that takes nearly the whole limit on every turn.
const MOST_TIME: Duration = Duration::from_secs(300);

/// A program, with count kept of its hangs and its time.
pub struct Budget<'a> {
    program: &'a dyn Program,
    may_cut_short: Cell<bool>,
    /// How long the first hang took.
    limit: Cell<Option<Duration>>,
    /// The start and the lines of the latest hang that took the whole limit.
    confirmed: RefCell<Option<(Start, Vec<String>)>>,
    slowest_turn: Cell<Option<Duration>>,
    cuts: Cell<usize>,
    hangs: Cell<usize>,
    time: Cell<Duration>,
}

/// Judges within a budget. If a turn that was cut short costs points and was only slow, it judges again in full.
pub fn within(program: &dyn Program, judge: impl Fn(&Budget) -> Result<Judgement>) -> Result<Judgement> {
    let budget = Budget::new(program);
    let judgement = judge(&budget)?;
    let losses = judgement.findings.iter().flat_map(|finding| &finding.losses);
    let hangs = losses
        .filter_map(|loss| loss.witness.as_ref())
        .filter(|witness| matches!(witness.failure, Some(FailureKind::Loop | FailureKind::Stall)));
    // What is slow but ends, such as a last animation, tends to come late in a game.
    let doubtful = hangs
        .max_by_key(|witness| witness.keys.len())
        .filter(|witness| budget.cuts() > 0 && !budget.has_confirmed(witness));
    match doubtful {
        Some(witness) if !witness.replay(program)?.last().has_hung() => {
            tracing::info!(
                "A turn that was cut short ends within the limit, so no turn is cut short any more"
            );
            judge(&Budget { may_cut_short: Cell::new(false), ..Budget::new(program) })
        }
        _ => Ok(judgement),
    }
}

impl<'a> Budget<'a> {
    pub fn new(program: &'a dyn Program) -> Self {
        Self {
            program,
            may_cut_short: Cell::new(true),
            limit: Cell::default(),
            slowest_turn: Cell::default(),
            confirmed: RefCell::default(),
            cuts: Cell::default(),
            hangs: Cell::default(),
            time: Cell::default(),
        }
    }

    pub fn hangs(&self) -> usize {
        self.hangs.get()
    }

    /// How many of the hangs may have been only slow turns.
    pub fn cuts(&self) -> usize {
        self.cuts.get()
    }

    pub fn stop_cutting_short(&self) {
        self.may_cut_short.set(false);
    }

    fn has_confirmed(&self, witness: &Witness) -> bool {
        self.confirmed.borrow().as_ref().is_some_and(|(start, lines)| {
            // A witness may have been found not to need its forced seed.
            let forced = Start { force_seed: true, ..witness.start.clone() };
            [&witness.start, &forced].contains(&start) && *lines == witness.keys
        })
    }

    /// Whether to stop taking samples, and keep the rest for what has not been tried at all.
    pub fn is_low(&self) -> bool {
        self.hangs() >= MOST_HANGS * 2 / 3 || self.time.get() >= MOST_TIME * 2 / 3
    }

    pub fn is_spent(&self) -> bool {
        self.hangs() >= MOST_HANGS || self.time.get() >= MOST_TIME
    }

    fn cut(&self) -> Option<Duration> {
        let limit = self.limit.get().filter(|_| self.may_cut_short.get())?;
        let usual = self.slowest_turn.get().map_or(limit / 8, |slowest| slowest * 3);
        Some(usual.max(limit / CUTS_PER_LIMIT).max(SHORTEST_CUT)).filter(|&cut| cut < limit)
    }

    /// `turn` has followed these lines.
    fn count(&self, start: &Start, lines: &[String], turn: &Turn, time: Duration) {
        let may_be_cut = start.cut_short_after.is_some();
        self.time.set(self.time.get() + time);
        self.hangs.set(self.hangs() + usize::from(turn.has_hung()));
        match turn.failure().map(|failure| failure.kind) {
            Some(FailureKind::Loop | FailureKind::Stall) if may_be_cut => self.cuts.set(self.cuts() + 1),
            Some(FailureKind::Loop | FailureKind::Stall) => {
                tracing::info!("The program hung for the whole limit, so later hangs are cut short");
                self.limit.set(Some(time));
                self.confirmed.replace(Some((start.clone(), lines.to_vec())));
            }
            Some(_) => {}
            None => self.slowest_turn.set(self.slowest_turn.get().max(Some(time))),
        }
    }
}

impl Program for Budget<'_> {
    fn start(&self, start: &Start) -> Result<(Box<dyn Session + '_>, Turn)> {
        let start = Start { cut_short_after: self.cut(), ..start.clone() };
        let (session, opening) = self.program.start(&start)?;
        let counted = Counted { session, budget: self, start, lines: Vec::new() };
        let opening = counted.count(opening);
        Ok((Box::new(counted), opening))
    }

    fn takes_seed(&self) -> bool {
        self.program.takes_seed()
    }

    fn may_use_chance(&self) -> bool {
        self.program.may_use_chance()
    }

    fn literals(&self) -> &[String] {
        self.program.literals()
    }

    fn let_time_pass(&self) {
        self.program.let_time_pass();
    }
}

struct Counted<'a> {
    session: Box<dyn Session + 'a>,
    budget: &'a Budget<'a>,
    start: Start,
    lines: Vec<String>,
}

impl Counted<'_> {
    fn count(&self, turn: Turn) -> Turn {
        self.budget.count(&self.start, &self.lines, &turn, self.session.last_turn_time());
        turn
    }
}

impl Session for Counted<'_> {
    fn send(&mut self, line: &str) -> Result<Turn> {
        let turn = self.session.send(line)?;
        self.lines.push(line.to_owned());
        Ok(self.count(turn))
    }

    fn close_input(&mut self) -> Result<Turn> {
        let turn = self.session.close_input()?;
        Ok(self.count(turn))
    }

    fn last_turn_time(&self) -> Duration {
        self.session.last_turn_time()
    }

    fn finish(self: Box<Self>) -> Result<Files> {
        self.session.finish()
    }
}
