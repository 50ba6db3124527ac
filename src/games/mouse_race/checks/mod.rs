//! Evidence to rulings, a module per group of criteria.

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

use super::criteria::{self, NO_FIRST_MOVE, STOPS_ON_A_KEY, UNPLAYABLE_MAZE};
use super::evidence::{Evidence, Went, first};
use super::witness;
use crate::engine::verdict::{Fault, Ruling, Rulings};
use crate::engine::witness::failed_start;
use crate::model::finding::Judgement;
use crate::model::program::{Phase, Run};
use crate::reference::Console;
use crate::reference::grid::{Cell, Direction};

/// `rare_failure` is a start that failed where others did not.
pub fn rulings(evidence: &Evidence, rare_failure: Option<&Run>) -> Rulings {
    let (rules, record) = (&evidence.race.rules, evidence.records[0]);
    let mut rulings = Rulings::sampled_by(record.at(0));
    opening::judge(evidence, &mut rulings);
    if record.opening().phase != Phase::Waiting {
        rulings.obstruct(
            NO_FIRST_MOVE,
            Some(Fault::stop(record.at(0), &record.run, "Before it asked for a move")),
        );
        return rulings;
    }
    let endings = ending::Endings::of(evidence);
    drawing::judge(evidence, &endings, &mut rulings);
    rulings.rule("moves", movement::moves(evidence));
    rulings.rule("walls", movement::walls(evidence));
    rulings.rule("bump-message", notices::bump_message(evidence, &endings));
    rulings.rule("move-cost", scoring::move_cost(evidence));
    rulings.rule("bump-cost", scoring::bump_cost(evidence));
    rulings.rule("ending", ending::judge(evidence, &endings));
    let bonus = scoring::cheese_bonus(evidence, &endings);
    rulings.rule("wording", wording::judge(evidence, &endings, matches!(bonus, Ruling::Kept)));
    rulings.rule("cheese-bonus", bonus);
    if rules.cat {
        cat::judge(evidence, &endings, &mut rulings);
    }
    if rules.undo {
        undo::judge(evidence, &mut rulings);
    }
    if rules.top_ten {
        rulings.rule("top-ten", top_ten::judge(evidence, &endings));
    }
    if let Some(run) = rare_failure {
        let loss = failed_start(run, evidence.edition.console(&run.start).open().text);
        let id = if rules.cat && evidence.player.dialect.cat.is_some() { "cat-start" } else { "ending" };
        rulings.rule(id, Ruling::lost(Fault::given(loss)));
    }
    let on_keys = evidence.moves.iter().filter(|made| rules.keys.direction(made.key()).is_some());
    let stops = on_keys.filter(|made| {
        made.after.phase != Phase::Waiting && matches!(made.went, Went::Stopped | Went::Erratic)
    });
    rulings.obstruct(STOPS_ON_A_KEY, first(stops, |made| made.stop(&format!("After `{}`", made.key()))));
    let is_unplayable = !evidence.has(Went::Step) || evidence.race.maze.shortest_game().is_none();
    rulings.obstruct(UNPLAYABLE_MAZE, rulings.fault("maze").filter(|_| is_unplayable).cloned());
    rulings
}

pub fn judgement(evidence: &Evidence, rulings: &Rulings) -> Judgement {
    let criteria = criteria::in_play(&evidence.race.rules);
    let findings =
        rulings.findings(&criteria, evidence.player.dialogue, |fault| witness::shown(evidence, fault));
    Judgement {
        findings,
        notes: cat::notes(evidence),
        fitting_rules: fitting_rules(evidence),
        ..Judgement::default()
    }
}

/// The settings of the edition that this program seems to be written for.
fn fitting_rules(evidence: &Evidence) -> Vec<String> {
    let rules = &evidence.race.rules;
    let has_cat = evidence.player.dialect.cat.is_some();
    let cat = (has_cat != rules.cat && evidence.has(Went::Step)).then(|| format!("cat = {has_cat}"));
    let keys = Direction::ALL.into_iter().filter_map(|direction| {
        let key = evidence.player.key_for(direction);
        let is_other = key != rules.keys.of(direction) && evidence.direction_of(key) == Some(direction);
        is_other.then(|| format!("keys.{} = {key:?}", compass(direction)))
    });
    cat.into_iter().chain(keys).chain(scoring::fitting_rules(evidence)).collect()
}

fn compass(direction: Direction) -> &'static str {
    ["north", "south", "west", "east"][direction as usize]
}

/// A cell as a program's arrays count it.
fn place(cell: Cell) -> String {
    format!("row {}, column {} (from 0)", cell.row, cell.column)
}
