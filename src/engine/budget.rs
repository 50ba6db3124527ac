//! What one submission may cost. The first hang takes the whole limit, and later ones are cut short.

use crate::common::error::Result;
use crate::common::files::Files;
use crate::model::finding::{Finding, Judgement, Witness};
use crate::model::program::{FailureKind, Program, Session, Start, Turn};
use std::cell::RefCell;
use std::time::Duration;
use tracing::info;

/// So many hangs that are cut short cost about half a limit.
const MOST_HANGS: usize = 36;
const CUTS_PER_LIMIT: u32 = 75;
const SHORTEST_CUT: Duration = Duration::from_millis(40);

/// For a program that takes nearly the whole limit on every turn.
const MOST_TIME: Duration = Duration::from_secs(300);

/// A program, with count kept of its hangs and its time.
pub struct Budget<'a> {
    program: &'a dyn Program,
    spent: RefCell<Spent>,
}

#[derive(Default)]
struct Spent {
    is_never_cut_short: bool,
    /// How long the first hang took.
    limit: Option<Duration>,
    /// The start and the lines of the latest hang that took the whole limit.
    confirmed: Option<(Start, Vec<String>)>,
    slowest_turn: Option<Duration>,
    cuts: usize,
    hangs: usize,
    time: Duration,
}

/// Judges within a budget. If a turn that was cut short costs points and was only slow, it judges again in full.
pub fn within(program: &dyn Program, judge: impl Fn(&Budget) -> Result<Judgement>) -> Result<Judgement> {
    let budget = Budget::new(program);
    let judgement = judge(&budget)?;
    let hangs = judgement
        .findings
        .iter()
        .flat_map(Finding::witnesses)
        .filter(|witness| matches!(witness.failure, Some(FailureKind::Loop | FailureKind::Stall)));
    // What is slow but ends, such as a last animation, tends to come late in a game.
    let doubtful = hangs
        .max_by_key(|witness| (witness.keys.len(), !budget.has_confirmed(witness)))
        .filter(|witness| budget.cuts() > 0 && !budget.has_confirmed(witness));
    match doubtful {
        Some(witness) if !witness.replay(program)?.last().has_hung() => {
            info!("A turn that was cut short ends within the limit, so no turn is cut short any more");
            let patient = Budget::new(program);
            patient.stop_cutting_short();
            judge(&patient)
        }
        _ => Ok(judgement),
    }
}

impl<'a> Budget<'a> {
    pub fn new(program: &'a dyn Program) -> Self {
        Self { program, spent: RefCell::default() }
    }

    pub fn hangs(&self) -> usize {
        self.spent.borrow().hangs
    }

    /// How many of the hangs may have been only slow turns.
    pub fn cuts(&self) -> usize {
        self.spent.borrow().cuts
    }

    pub fn stop_cutting_short(&self) {
        self.spent.borrow_mut().is_never_cut_short = true;
    }

    /// Whether a run has hung for the whole limit on the same line, under any seed, and no earlier in its game.
    fn has_confirmed(&self, witness: &Witness) -> bool {
        self.spent.borrow().confirmed.as_ref().is_some_and(|(start, lines)| {
            let reseeded = Start { seed: start.seed, force_seed: start.force_seed, ..witness.start.clone() };
            *start == reseeded && lines.last() == witness.keys.last() && lines.len() >= witness.keys.len()
        })
    }

    /// Whether to stop taking samples, and keep the rest for what has not been tried at all.
    pub fn is_low(&self) -> bool {
        self.hangs() >= MOST_HANGS * 2 / 3 || self.spent.borrow().time >= MOST_TIME * 2 / 3
    }

    pub fn is_spent(&self) -> bool {
        self.hangs() >= MOST_HANGS || self.spent.borrow().time >= MOST_TIME
    }
}

impl Spent {
    fn cut(&self) -> Option<Duration> {
        let limit = self.limit.filter(|_| !self.is_never_cut_short)?;
        let usual = self.slowest_turn.map_or(limit / 8, |slowest| slowest * 3);
        Some(usual.max(limit / CUTS_PER_LIMIT).max(SHORTEST_CUT)).filter(|&cut| cut < limit)
    }

    /// `turn` has followed these lines.
    fn count(&mut self, start: &Start, lines: &[String], turn: &Turn, time: Duration) {
        self.time += time;
        self.hangs += usize::from(turn.has_hung());
        match turn.failure().map(|failure| failure.kind) {
            Some(FailureKind::Loop | FailureKind::Stall) if start.cut_short_after.is_some() => {
                info!("After the lines {lines:?}, a turn was cut short");
                self.cuts += 1;
            }
            Some(FailureKind::Loop | FailureKind::Stall) => {
                info!("The program hung for the whole limit, so later hangs are cut short");
                (self.limit, self.confirmed) = (Some(time), Some((start.clone(), lines.to_vec())));
            }
            Some(_) => {}
            None => self.slowest_turn = self.slowest_turn.max(Some(time)),
        }
    }
}

impl Program for Budget<'_> {
    fn start(&self, start: &Start) -> Result<(Box<dyn Session + '_>, Turn)> {
        let start = Start { cut_short_after: self.spent.borrow().cut(), ..start.clone() };
        let (session, opening) = self.program.start(&start)?;
        let counted = Counted { session, spent: &self.spent, start, lines: Vec::new() };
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
    spent: &'a RefCell<Spent>,
    start: Start,
    lines: Vec<String>,
}

impl Counted<'_> {
    fn count(&self, turn: Turn) -> Turn {
        self.spent.borrow_mut().count(&self.start, &self.lines, &turn, self.session.last_turn_time());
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
