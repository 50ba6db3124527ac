//! What a judge says of each criterion, and how far it may be believed.

use super::history::History;
use super::messages::{Statement, Verdict};
use crate::common::dice::game_seed;
use crate::common::error::Result;
use crate::common::toml_file::unknown;
use crate::engine::dialogue::Dialogue;
use crate::engine::verdict::{At, Criterion, Fault, Ruling, Rulings, Topic};
use crate::engine::witness::{self, Expected, Side, last_line, lines_where, stopped};
use crate::model::finding::{Finding, Judgement, Loss, UNSEEDED_HINT, Witness};
use crate::model::program::{Play, Program, Run, Start};
use std::ops::RangeInclusive;

/// The engine's ids are fixed when it is built, so each criterion is put to it under this one.
const CRITERION: Criterion = Criterion { id: "criterion", blocked_by: &[OBSTACLE] };
const OBSTACLE: &str = "obstacle";
/// To tell a program that never seeds its generator.
const SEEDS_TRIED: u64 = 12;

pub struct Statements<'a> {
    criteria: &'a [String],
    /// One for each criterion.
    said: Vec<Claims>,
    crashes_cost: usize,
    blocking: Vec<usize>,
}

#[derive(Default)]
struct Claims {
    is_kept: bool,
    /// The losses and doubts.
    against: Vec<Statement>,
}

impl<'a> Statements<'a> {
    pub fn new(criteria: &'a [String]) -> Self {
        Self {
            criteria,
            said: criteria.iter().map(|_| Claims::default()).collect(),
            crashes_cost: 0,
            blocking: Vec::new(),
        }
    }

    /// An `Err` here completes "The judge …".
    pub fn declare(&mut self, crashes_cost: &str, blocking: &[String]) -> Result<(), String> {
        self.crashes_cost = self.index_of(crashes_cost)?;
        self.blocking = blocking.iter().map(|id| self.index_of(id)).collect::<Result<_, _>>()?;
        Ok(())
    }

    fn index_of(&self, criterion: &str) -> Result<usize, String> {
        self.criteria.iter().position(|id| id == criterion).ok_or_else(|| {
            let known = self.criteria.iter().map(String::as_str);
            format!(
                "names what is not its to judge under [points]: {}",
                unknown("criterion", criterion, known)
            )
        })
    }

    /// What is said against a reply that was cut off by a crash or a hang is left out, since that is charged once.
    pub fn add(&mut self, statement: Statement, history: &History) -> Result<(), String> {
        let index = self.index_of(&statement.criterion)?;
        let claims = &mut self.said[index];
        match (statement.verdict, statement.on) {
            (_, Some(reply)) if history.turns_of(reply).is_none() => {}
            (Verdict::Pass, _) => claims.is_kept = true,
            (_, Some(reply)) if history.has_failed(reply) => {}
            _ => claims.against.push(statement),
        }
        Ok(())
    }

    pub fn judgement(&self, history: &History, dialogue: &Dialogue) -> Result<Judgement> {
        let crash = first_stop(history, |game| history.run(game).last().failure().is_some());
        let mut rulings = Vec::new();
        for (index, claims) in self.said.iter().enumerate() {
            let ruling = claims.ruling(history, dialogue.budget)?;
            rulings.push(match crash.clone() {
                Some(crash) if index == self.crashes_cost && ruling.faults().is_empty() => {
                    Ruling::lost(crash)
                }
                _ => ruling,
            });
        }
        // What was never tried is put down to the program only where it has a fault to show.
        let obstacle =
            crash.or_else(|| first_stop(history, |game| history.games[game].has_ended_early)).or_else(|| {
                Fault::first(self.blocking.iter().flat_map(|&index| rulings[index].faults()).cloned())
            });
        let has_doubt = rulings.iter().any(|ruling| matches!(ruling, Ruling::Unclear(_)));
        let show = |fault: &Fault| match fault.topic {
            Topic::Lines(..) => {
                let sample = history.run(0);
                fault.loss.clone().shown_by(Witness::of(sample, sample.lines.len(), |_| String::new()))
            }
            _ => fault.loss.clone(),
        };
        let finding = |(id, ruling): (&String, Ruling)| {
            let mut alone = if history.games.is_empty() {
                Rulings::default()
            } else {
                Rulings::sampled_from([At::default()])
            };
            alone.rule(CRITERION.id, ruling);
            alone.obstruct(OBSTACLE, obstacle.clone().filter(|_| !has_doubt));
            let found = alone.judgement(&[CRITERION], dialogue, show).findings.remove(0);
            Finding { criterion: id.clone(), ..found }
        };
        Ok(Judgement {
            findings: self.criteria.iter().zip(rulings).map(finding).collect(),
            ..Judgement::default()
        })
    }
}

impl Claims {
    fn ruling(&self, history: &History, program: &dyn Program) -> Result<Ruling> {
        let is_sound = |claim: &Statement| match claim.on {
            Some(reply) => !history.games[reply.game].is_unsteady,
            None => !history.is_incomplete,
        };
        let is_loss = |claim: &Statement| claim.verdict == Verdict::Lose && is_sound(claim);
        let length = |claim: &Statement| {
            claim.on.and_then(|reply| history.turns_of(reply)).map_or(usize::MAX, |turns| *turns.end())
        };
        Ok(match self.against.iter().min_by_key(|claim| (!is_loss(claim), length(claim))) {
            Some(claim) if is_loss(claim) && claim.on.is_none() && is_unseeded(history, program)? => {
                Ruling::lost(fault_of(claim, history).hinted(Some(UNSEEDED_HINT)))
            }
            Some(claim) if is_loss(claim) => Ruling::lost(fault_of(claim, history)),
            Some(claim) if claim.verdict == Verdict::Lose && claim.on.is_none() => {
                Ruling::Untried("The grader could not play all the games that it takes to judge this.")
            }
            Some(claim) => Ruling::unclear(fault_of(claim, history)),
            None => Ruling::of(None, self.is_kept),
        })
    }
}

fn fault_of(claim: &Statement, history: &History) -> Fault {
    let loss = Loss::new(&claim.message).hinted(claim.hint.as_ref());
    match claim.on.and_then(|reply| Some((reply.game, history.turns_of(reply)?))) {
        Some((game, turns)) => shown(loss, history, game, turns, &claim.expected),
        None => Fault::of(At { lines: usize::MAX, ..At::default() }, Topic::Ending, loss),
    }
}

/// Of the games that stopped so, the one that did after the fewest lines.
fn first_stop(history: &History, has_stopped: impl Fn(usize) -> bool) -> Option<Fault> {
    let stopped_games = (0..history.games.len()).filter(|&game| has_stopped(game));
    let game = stopped_games.min_by_key(|&game| history.run(game).lines.len())?;
    let run = history.run(game);
    let when = match run.lines.last().map(String::as_str) {
        None => "Before it asked for anything".to_owned(),
        Some("") => "After Enter was pressed".to_owned(),
        Some(line) => format!("After `{line}` was typed"),
    };
    let last = run.lines.len();
    Some(shown(stopped(run.last(), &when), history, game, last..=last, ""))
}

/// The loss with a witness that ends on one reply, and marks the lines of it that the opening does not have.
fn shown(loss: Loss, history: &History, game: usize, turns: RangeInclusive<usize>, expected: &str) -> Fault {
    let (run, first) = (history.run(game), *turns.start());
    let is_news = |line: &str| {
        let is_fixed = || first > 0 && run.turns[0].text.lines().any(|fixed| fixed.trim() == line.trim());
        !line.trim().is_empty() && !is_fixed()
    };
    let mark = |side, text: &str| match (side, lines_where(text, is_news)) {
        (Side::Expected, _) => lines_where(text, |_| true),
        (Side::Actual, news) if news.is_empty() => last_line(text),
        (Side::Actual, news) => news,
    };
    // With pauses or questions a reply has several turns, of which the witness ends on the one that says most.
    let news_in = |&turn: &usize| -> usize {
        run.turns[turn].text.lines().filter(|line| is_news(line)).map(str::len).sum()
    };
    let last = turns.rev().max_by_key(news_in).unwrap_or(first);
    let before = last.checked_sub(1).map(|last_turn| Expected { text: String::new(), last_turn });
    let due = Expected { text: expected.to_owned(), last_turn: last };
    let witness = witness::beside(run, &Vec::from_iter(before.into_iter().chain([due])), mark);
    Fault::of(At { lines: last, game, step: last, ..At::default() }, Topic::Ending, loss.shown_by(witness))
}

/// Whether the longest game goes the same way under other seeds, until the grader forces them on the program.
fn is_unseeded(history: &History, program: &dyn Program) -> Result<bool> {
    let runs = (0..history.games.len()).map(|game| history.run(game));
    let Some(run) = runs.filter(|run| !run.start.force_seed).max_by_key(|run| run.lines.len()) else {
        return Ok(false);
    };
    Ok(!varies(program, run, false)? && varies(program, run, true)?)
}

fn varies(program: &dyn Program, run: &Run, force_seed: bool) -> Result<bool> {
    for index in 0..SEEDS_TRIED {
        let start = Start { seed: game_seed(run.start.seed, index), force_seed, ..run.start.clone() };
        let again = Play::after(program, start, &run.lines)?;
        if again.run().turns.iter().zip(&run.turns).any(|(new, old)| new.text != old.text) {
            return Ok(true);
        }
    }
    Ok(false)
}
