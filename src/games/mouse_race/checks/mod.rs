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
    let mut rulings = Rulings::sampled_from([record.at(0)]);
    rulings.notes.extend(cat::note(evidence));
    fit_rules(evidence, &mut rulings);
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
    rulings.judgement(&criteria, evidence.player.dialogue, |fault| witness::shown(evidence, fault))
}

fn fit_rules(evidence: &Evidence, rulings: &mut Rulings) {
    let rules = &evidence.race.rules;
    rulings.fits("cat", evidence.has(Went::Step).then_some(evidence.player.dialect.cat.is_some()), rules.cat);
    for way in Direction::ALL {
        let key = Some(evidence.player.key_for(way)).filter(|key| evidence.direction_of(key) == Some(way));
        rulings.fits(&format!("keys.{}", compass(way)), key, rules.keys.of(way));
    }
    scoring::fit_rules(evidence, rulings);
}

fn compass(direction: Direction) -> &'static str {
    ["north", "south", "west", "east"][direction as usize]
}

/// A cell as a program's arrays count it.
fn place(cell: Cell) -> String {
    format!("row {}, column {} (from 0)", cell.row, cell.column)
}
