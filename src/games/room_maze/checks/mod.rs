//! From the evidence to a finding for each criterion of play.

mod cat;
mod edges;
mod ending;
mod mouse;
mod notices;
mod opening;
mod stops;
mod walls;
mod witness;

use super::play::evidence::Evidence;
use super::play::lesson::{Lesson, Probe};
use super::play::moves::At;
use super::play::table::State;
use super::play::variety::GAMES;
use super::reader::page::Page;
use crate::engine::readers::offers::{offers, offers_moves};
use crate::finding::{Finding, Loss};
use crate::games::Judgement;
use crate::games::board::stopped;
use crate::program::FailureKind;
use crate::reference::room_maze::Rules;
use std::collections::BTreeSet;
use stops::Stops;
use walls::Refusals;

/// The evidence, and what several checks conclude from it.
struct Case<'a> {
    evidence: &'a Evidence,
    stops: Stops,
    refusals: Refusals,
    /// Why the grader does not understand the program, if it does not.
    doubt: Option<Loss>,
    /// The program's own fault that keeps the mouse from going everywhere.
    obstacle: Option<Loss>,
}

/// The findings for a program that has nothing to survey, because it never asks for a move or never answers one.
pub fn without_a_game(lesson: &Lesson, criteria: &[&str]) -> Option<Vec<Finding>> {
    let probe = &lesson.probes[0];
    let all = |finding: fn(&str, Loss) -> Finding, loss: Loss| {
        Some(criteria.iter().map(|id| finding(id, probe.shown(loss.clone()))).collect())
    };
    let failure = probe.run.last().failure().map(|failure| failure.kind);
    let texts = || lesson.probes.iter().flat_map(Probe::texts);
    if failure == Some(FailureKind::Surroundings) {
        all(Finding::review, stopped(probe.run.last(), "In the grader's surroundings"))
    } else if lesson.is_stillborn()
        && (failure != Some(FailureKind::Crash) || lesson.dialect.joiner.is_none())
    {
        all(Finding::blocked, stopped(probe.run.last(), "Before asking for a move"))
    } else if texts().all(|text| text.trim().is_empty()) {
        all(Finding::blocked, Loss::new("The program prints nothing."))
    } else {
        None
    }
}

pub fn judge(evidence: &Evidence) -> Judgement {
    let mut case = Case {
        evidence,
        stops: Stops::find(evidence),
        refusals: Refusals::find(evidence),
        doubt: None,
        obstacle: None,
    };
    case.doubt = case.why_unreadable();
    case.obstacle = case.find_obstacle();
    let mut findings = vec![
        case.start(),
        case.wall_list(),
        case.random_walls(),
        case.moves(),
        case.walls(),
        case.wall_notice(),
        case.edges(),
        case.cheese(),
        case.quit(),
        case.notation(),
    ];
    if evidence.rules.cat {
        findings.extend(case.cat());
    }
    Judgement { findings, notes: case.notes(), fitting_rules: case.fitting_rules(), notices: vec![] }
}

impl Case<'_> {
    /// The finding for a criterion on which there is no evidence. `lacking` says what was not seen.
    fn unreached(&self, criterion: &str, lacking: &str) -> Finding {
        match (&self.doubt, &self.obstacle) {
            (Some(doubt), _) => Finding::review(criterion, doubt.clone()),
            (None, Some(obstacle)) => Finding::blocked(criterion, obstacle.clone()),
            (None, None) => Finding::review(criterion, self.with_transcript(lacking)),
        }
    }

    /// Passes on evidence, unless there is a loss.
    fn verdict(&self, criterion: &str, loss: Option<Loss>, has_evidence: bool, lacking: &str) -> Finding {
        if loss.is_some() || has_evidence {
            Finding::pass_unless(criterion, loss)
        } else {
            self.unreached(criterion, lacking)
        }
    }

    /// A doubt, with the first moves of a game for a person to read.
    fn with_transcript(&self, message: &str) -> Loss {
        let rounds = self.evidence.rounds.iter().enumerate().filter(|(_, round)| !round.hidden);
        let best = rounds
            .rev()
            .map(|(round, played)| At { round, turn: (played.turns.len() - 1).min(4) })
            .max_by_key(|at| at.turn);
        match best.filter(|at| at.turn > 0) {
            Some(at) => self.evidence.loss(at, message),
            None => self.evidence.lesson.probes[0].shown(Loss::new(message)),
        }
    }

    fn openings(&self) -> impl Iterator<Item = At> {
        (0..self.evidence.rounds.len()).map(|round| At { round, turn: 0 })
    }

    /// What the program printed in the games played blind: the openings, or the turns that it went on from.
    fn probed_pages(&self, openings: bool) -> impl Iterator<Item = Page<'_>> {
        let lesson = &self.evidence.lesson;
        let exchanges = lesson.probes.iter().flat_map(move |probe| {
            let turns = probe
                .turns
                .iter()
                .map(|(_, turn)| turn)
                .filter(move |turn| !openings && turn.state == State::Waiting);
            turns.chain(openings.then_some(&probe.opening))
        });
        exchanges.map(|exchange| Page::read(&exchange.text, &lesson.dialect.notation))
    }

    fn offers_its_keys(&self) -> bool {
        let lesson = &self.evidence.lesson;
        self.probed_pages(true)
            .chain(self.probed_pages(false))
            .any(|page| offers(&page.without_rooms(), &lesson.dialect.keys))
    }

    fn why_unreadable(&self) -> Option<Loss> {
        let Evidence { lesson, ground, tells_keys_apart, .. } = self.evidence;
        let why = if lesson.is_stillborn() {
            return None;
        } else if lesson.dialect.roles.is_none() {
            "The grader could not tell which room the mouse is in from what the program prints."
        } else if ground.keys.none_works() && !tells_keys_apart && !self.offers_its_keys() {
            "The grader could not find the keys that move the mouse."
        } else if ground.keys.none_works()
            && self.probed_pages(false).any(|page| page.has_drawing())
            && self.drawing_changes()
        {
            "The program draws a map that changes, but no room that it prints follows the keys."
        } else {
            return None;
        };
        Some(self.with_transcript(why))
    }

    fn drawing_changes(&self) -> bool {
        self.probed_pages(false).map(|page| page.masked()).collect::<BTreeSet<_>>().len() > 8
    }

    fn find_obstacle(&self) -> Option<Loss> {
        let evidence = self.evidence;
        if evidence.lesson.is_stillborn() {
            return Some(evidence.stop(At { round: 0, turn: 0 }, "Before asking for a move"));
        }
        let start = self.wrong_start().filter(|_| evidence.ledger.moves.is_empty());
        let keys = || self.key_losses().into_iter().next();
        let refusal =
            || self.refusals.one_sided.or(self.refusals.unlisted).map(|made| self.refusal_loss(&made));
        start.or_else(keys).or_else(|| self.stops.obstacle().cloned()).or_else(refusal)
    }

    fn notes(&self) -> Vec<String> {
        let evidence = self.evidence;
        let mut notes = Vec::new();
        if !evidence.takes_seed {
            let mazes = self.mazes(true).len();
            notes.push(format!(
                "Randomness cannot be pinned on this machine, so a witness may not replay, \
                 and the games showed {} rather than {GAMES}.",
                crate::text::count(mazes, "maze")
            ));
        } else if !evidence.is_pinned {
            notes.push(
                "The program's randomness escapes the grader's seed, so a witness may not replay.".to_owned(),
            );
        }
        if evidence.rules.cat && evidence.lesson.dialect.has_cat() && self.cat_starts().is_empty() {
            notes.push("The cat is not shown before the first move, so its start was judged from where it is after that.".to_owned());
        }
        if self.is_prompt_late() {
            notes.push(
                "The prompt appears only after the move has been typed. Flush the output before reading."
                    .to_owned(),
            );
        }
        notes
    }

    /// Whether the keys are offered not in the opening, but at the top of each answer.
    fn is_prompt_late(&self) -> bool {
        let is_late = |page: Page| {
            page.lines.first().is_some_and(|line| offers_moves(line.text)) && page.lines.len() > 1
        };
        let mut turns = self.probed_pages(false).peekable();
        turns.peek().is_some()
            && turns.all(is_late)
            && !self.probed_pages(true).any(|page| offers_moves(&page.masked()))
    }

    fn fitting_rules(&self) -> Vec<String> {
        let Evidence { rules, ground, lesson, .. } = self.evidence;
        if self.doubt.is_some() || ground.keys.none_works() {
            return Vec::new();
        }
        let mut fitting = Vec::new();
        if ground.size != rules.size {
            fitting.push(format!("size = {}", ground.size));
        }
        let counts: BTreeSet<usize> = self.mazes(true).iter().map(Vec::len).collect();
        if let Some(&walls) = counts.first().filter(|&&walls| counts.len() == 1 && walls != rules.walls)
            && (Rules { size: ground.size, walls, ..*rules }).check().is_ok()
        {
            fitting.push(format!("walls = {walls}"));
        }
        if lesson.dialect.has_cat() != rules.cat && !(rules.cat && self.may_show_cat_otherwise()) {
            fitting.push(format!("cat = {}", !rules.cat));
        }
        fitting
    }
}
