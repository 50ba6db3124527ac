//! Evidence to findings, a module per group of criteria.

mod cat;
mod drawing;
mod ending;
mod movement;
mod notices;
mod opening;
mod scoring;
mod top_ten;
mod undo;
mod wording;

use super::evidence::{Evidence, Kind, Shortcut};
use super::frame::Phase;
use crate::finding::{Finding, Loss, Outcome};
use crate::games::Judgement;
use crate::games::board::stopped;
use crate::program::FailureKind;
use crate::reference::grid::{Cell, Direction};

pub const CRITERIA: [&str; 18] = [
    "header",
    "welcome",
    "maze",
    "moves",
    "walls",
    "bump-message",
    "move-cost",
    "bump-cost",
    "cheese-bonus",
    "ending",
    "final-board",
    "wording",
    "cat-start",
    "cat-moves",
    "cat-catch",
    "undo",
    "undo-empty",
    "top-ten",
];

/// Each check gives a finding, or none if it has no evidence either way.
pub fn judge(evidence: &Evidence) -> Judgement {
    let rules = &evidence.game.race.rules;
    let mut findings = opening::judge(evidence);
    if evidence.first().frames[0].phase == Phase::Playing {
        let endings = ending::Endings::of(evidence);
        findings.extend(
            [
                drawing::maze(evidence),
                movement::moves(evidence),
                movement::walls(evidence),
                notices::bump_message(evidence, &endings),
                scoring::move_cost(evidence),
                scoring::bump_cost(evidence),
                scoring::cheese_bonus(evidence, &endings),
                ending::judge(evidence, &endings),
                drawing::final_board(evidence, &endings),
            ]
            .into_iter()
            .flatten(),
        );
        findings.push(wording::judge(evidence, &endings, &findings));
        findings.extend(if rules.cat { cat::judge(evidence) } else { Vec::new() });
        findings.extend(if rules.undo { undo::judge(evidence) } else { Vec::new() });
        findings.extend(top_ten::judge(evidence).filter(|_| rules.top_ten));
    }
    let is_in_play = |id: &&str| match id.split('-').next() {
        Some("cat") => rules.cat,
        Some("undo") => rules.undo,
        Some("top") => rules.top_ten,
        _ => true,
    };
    let unjudged: Vec<&str> = CRITERIA
        .into_iter()
        .filter(is_in_play)
        .filter(|id| findings.iter().all(|finding| finding.criterion != *id))
        .collect();
    let (outcome, cause) = obstacle(evidence, &findings);
    findings.extend(unjudged.into_iter().map(|id| Finding {
        criterion: id.to_owned(),
        outcome,
        losses: vec![cause.clone()],
    }));
    Judgement {
        findings,
        notes: cat::notes(evidence),
        fitting_rules: fitting_rules(evidence),
        notices: vec![],
    }
}

/// The games that would make each wrong move by the shortest way. It takes a judgement to know which those are.
pub fn shortcuts(evidence: Evidence) -> Vec<Shortcut> {
    judge(&evidence);
    evidence.into_shortcuts()
}

/// Why some criteria have no evidence: the program's own fault, which blocks them, or something for a person.
fn obstacle(evidence: &Evidence, findings: &[Finding]) -> (Outcome, Loss) {
    let first = evidence.first();
    let opening = &first.run.turns[first.frames[0].turn];
    let turns = evidence.records.iter().flat_map(|record| {
        record
            .frames
            .iter()
            .enumerate()
            .map(move |(index, frame)| (record, index, &record.run.turns[frame.turn]))
    });
    if let Some((record, index, turn)) = turns
        .into_iter()
        .find(|(_, _, turn)| turn.failure().is_some_and(|failure| failure.kind == FailureKind::Surroundings))
    {
        return (Outcome::Review, evidence.shown(stopped(turn, "On this machine"), record, index));
    }
    if first.frames[0].phase != Phase::Playing {
        return (Outcome::Blocked, evidence.shown(stopped(opening, "Before it asked for a move"), first, 0));
    }
    let lost = |id: &str| {
        let finding =
            findings.iter().find(|finding| finding.criterion == id && finding.outcome != Outcome::Review)?;
        finding.losses.first().cloned()
    };
    let is_move_key = |key: &str| evidence.game.race.rules.keys.direction(key).is_some();
    let failures =
        evidence.moves.iter().filter(|made| made.after.phase != Phase::Playing && is_move_key(made.key()));
    let failures = failures.filter(|made| matches!(made.kind, Kind::Stopped | Kind::Erratic));
    let stop = || evidence.loss(failures, |made| stopped(made.turn(), &format!("After `{}`", made.key())));
    let cannot_be_seen =
        || lost("maze").filter(|_| !evidence.has(Kind::Step) || evidence.maze.shortest_game().is_none());
    match lost("moves")
        .or_else(|| lost("ending"))
        .or_else(stop)
        .or_else(|| lost("walls"))
        .or_else(cannot_be_seen)
    {
        Some(fault) => (Outcome::Blocked, fault),
        None => {
            let doubt = Loss::new(
                "The grader could not get far enough in this game to tell, and found no fault to blame.",
            );
            (Outcome::Review, evidence.shown(doubt, first, 0))
        }
    }
}

/// The settings of the edition that this program seems to be written for.
fn fitting_rules(evidence: &Evidence) -> Vec<String> {
    let rules = &evidence.game.race.rules;
    let has_cat = evidence.player.dialect.cat.is_some();
    let cat = (has_cat != rules.cat && evidence.has(Kind::Step)).then(|| format!("cat = {has_cat}"));
    let keys = Direction::ALL.into_iter().filter_map(|direction| {
        let key = evidence.player.key_for(direction);
        (key != rules.keys.of(direction)).then(|| format!("keys.{} = {key:?}", compass(direction)))
    });
    cat.into_iter().chain(keys).chain(scoring::fitting_rules(evidence)).collect()
}

fn compass(direction: Direction) -> &'static str {
    ["north", "south", "west", "east"][direction as usize]
}

/// A cell as a program's arrays count it.
fn place(cell: Cell) -> String {
    format!("row {}, column {}", cell.row, cell.column)
}

/// Passes only with some evidence, and fails on any loss.
fn finding(criterion: &str, has_evidence: bool, loss: Option<Loss>) -> Option<Finding> {
    (has_evidence || loss.is_some()).then(|| Finding::pass_unless(criterion, loss))
}
