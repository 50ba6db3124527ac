//! Judges Mouse Race, with or without the follow-up's cat, undo and top ten.
//!
//! The `player` plays the games of `plan` and `follow_up`, and reads each turn into an `observation`.
//! `evidence` holds each move against the reference, and the `checks` rule on that.
//! `docs/mouse-race.md` gives the reasons.

mod checks;
mod criteria;
mod dialect;
mod edition;
mod evidence;
mod facts;
mod fixed_lines;
mod follow_up;
mod observation;
mod plan;
mod player;
#[cfg(test)]
mod tests;
mod witness;

use super::console::ConsoleProgram;
use super::{Game, Judgement, Trial, parse_rules};
use crate::common::error::Result;
use crate::common::toml_file::Mistake;
use crate::engine::{self, dialogue::Dialogue, verdict::Criterion};
use crate::model::finding::{Legend, Role};
use crate::model::program::{Phase, Program, Start};
use crate::reference::mouse_race::Race;
use dialect::Dialect;
use edition::Edition;
use evidence::Evidence;
use observation::Purpose;
use player::Player;

pub fn configure(rules: toml::Table) -> Result<Box<dyn Game>, Mistake> {
    Ok(Box::new(Edition::new(Race::new(parse_rules(rules)?)?)))
}

fn judge(edition: &Edition, dialogue: &Dialogue, trial: &Trial) -> Result<Judgement> {
    let mut player = Player::new(edition, dialogue)?;
    let first = player.begin(Purpose::Any)?;
    let mut rare_failure = None;
    if player.end(first)?.opening().phase == Phase::Waiting {
        plan::check_the_opening(&player)?;
        plan::play(&mut player)?;
        follow_up::play(&mut player)?;
        trial.scenarios.iter().try_for_each(|scenario| plan::play_scenario(&mut player, scenario))?;
        rare_failure = dialogue.rare_failure(|| dialogue.next_start(), &player.dialect)?;
    }
    let evidence = Evidence::new(&player);
    let rulings = checks::rulings(&evidence, rare_failure.as_ref());
    let shortcuts = evidence.shortcuts(rulings.faults());
    if shortcuts.is_empty() {
        return Ok(checks::judgement(&evidence, &rulings));
    }
    for (start, keys) in shortcuts {
        player.play_out(player.begin_from(start, Purpose::Any)?, &keys)?;
    }
    let evidence = Evidence::new(&player);
    Ok(checks::judgement(&evidence, &checks::rulings(&evidence, rare_failure.as_ref())))
}

impl Game for Edition {
    fn criteria(&self) -> Vec<String> {
        Criterion::ids(&criteria::CRITERIA, &[])
    }

    fn reference(&self) -> Box<dyn Program + '_> {
        Box::new(ConsoleProgram(|start: &Start| Ok(self.console(start))))
    }

    fn recognises(&self, program: &dyn Program, seed: u64) -> Result<bool> {
        let dialect = engine::glance(program, seed, |dialogue| Dialect::learn(self, dialogue))?;
        Ok(dialect.draws_a_maze && (dialect.cat.is_some() || !self.race.rules.cat))
    }

    fn judge(&self, program: &dyn Program, trial: &Trial) -> Result<Judgement> {
        engine::judge(program, trial.seed, |dialogue| judge(self, dialogue, trial))
    }

    fn legend(&self) -> Legend {
        let glyphs = &self.race.rules.glyphs;
        Legend::from([
            (glyphs.wall, Role::Wall),
            (glyphs.floor, Role::Floor),
            (glyphs.mouse, Role::Player),
            (glyphs.cheese, Role::Goal),
            (glyphs.cat, Role::Hunter),
        ])
    }

    fn facts(&self) -> toml::Table {
        facts::of(self)
    }
}
