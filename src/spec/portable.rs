//! A spec apart from the files that it came from: as a fingerprint, and as one folder that needs no other.

use super::transcripts::transcript_name;
use super::{FORMAT, MEMORY, SCRIPTED, Scenario, Spec, literals, write_literals};
use crate::common::error::{Result, bad_input};
use crate::common::files::{self, Files};
use crate::games::scripted::{Scripted, WORDING, students_seed};
use toml::{Table, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    /// Gets all that decides a grade.
    Grader,
    /// Gets another seed, and nothing of a hidden scenario.
    Student,
}

impl Spec {
    /// The same for two specs that give the same findings, whatever they make them worth.
    pub fn fingerprint(&self) -> String {
        let mut table = self.flat_table();
        table.retain(|key, _| !["name", "title", "seed", "points", "criteria", "drop"].contains(&key));
        for scenario in scenarios_in(&mut table) {
            scenario.retain(|key, _| !["points", "about"].contains(&key));
        }
        // Where wording has points of its own, a scenario forgives it.
        let scores_wording = self.rubric.iter().any(|criterion| criterion.id == WORDING);
        table.insert(WORDING.to_owned(), (self.is_scripted() && scores_wording).into());
        let mut parts = self
            .scenario_files(self.scenarios.iter(), Audience::Grader)
            .expect("only the draws for students can be missing");
        parts.extend(self.supplied_files());
        if self.checks_memory {
            table.insert(MEMORY.to_owned(), true.into());
        }
        if let Some(judge) = &self.judge {
            table.insert("judged".to_owned(), judge.criteria.clone().into());
        }
        parts.insert("spec.toml".to_owned(), table.to_string().into_bytes());
        parts.insert("seed".to_owned(), self.seed.to_le_bytes().to_vec());
        files::digest(&parts)
    }

    /// A folder that loads as this spec anywhere. It holds no solution and no fixture.
    pub fn as_folder(&self, audience: Audience) -> Result<Files> {
        let (left_out, kept): (Vec<&Scenario>, _) =
            self.scenarios.iter().partition(|scenario| scenario.hidden && audience == Audience::Student);
        let mut table = self.flat_table();
        let seed = if audience == Audience::Student { students_seed(self.seed) } else { self.seed };
        table.insert("seed".to_owned(), i64::try_from(seed)?.into());
        for scenario in left_out {
            self.leave_out(&mut table, &scenario.id);
        }
        let mut folder = self.scenario_files(kept.into_iter(), audience)?;
        folder.extend(self.supplied_files());
        folder.insert("spec.toml".to_owned(), toml::to_string(&table)?.into_bytes());
        folder.extend(self.layers.file("handout.md").map(|handout| ("handout.md".to_owned(), handout)));
        for language in &self.languages {
            let place = format!("starters/{language}");
            let starter = self.layers.folder(&place)?;
            folder.extend(starter.into_iter().map(|(name, content)| (format!("{place}/{name}"), content)));
        }
        Ok(folder)
    }

    /// Every key, with nothing that points outside the folder that `as_folder` makes.
    fn flat_table(&self) -> Table {
        let mut table = self.table.clone();
        table.retain(|key, _| !["extends", "reference"].contains(&key));
        table.insert("format".to_owned(), FORMAT.into());
        table.insert("name".to_owned(), self.name.as_str().into());
        if self.is_scripted() {
            table.insert("game".to_owned(), SCRIPTED.into());
        }
        if let Some(judge) = &self.judge {
            let reference = Table::from_iter([("judge".to_owned(), judge.name.as_str().into())]);
            table.insert("reference".to_owned(), reference.into());
        }
        for written in scenarios_in(&mut table) {
            let scenario =
                self.scenarios.iter().find(|scenario| written["id"].as_str() == Some(&scenario.id));
            written.remove("files");
            written.remove("expected");
            if let Some(scenario) = scenario.filter(|scenario| scenario.whole_input.is_some()) {
                written.insert("input_file".to_owned(), whole_input_name(scenario).into());
            }
            if let Some(scenario) = scenario.filter(|scenario| !scenario.files.is_empty()) {
                let path = |name| Table::from_iter([("path".to_owned(), input_name(scenario, name).into())]);
                let files: Table =
                    scenario.files.keys().map(|name| (name.clone(), path(name).into())).collect();
                written.insert("files".to_owned(), files.into());
            }
        }
        self.dropped_scenarios.iter().for_each(|id| self.leave_out(&mut table, id));
        table
    }

    fn leave_out(&self, table: &mut Table, id: &str) {
        if let Some(Value::Array(scenarios)) = table.get_mut("scenario") {
            scenarios.retain(|scenario| scenario["id"].as_str() != Some(id));
        }
        // A built-in game's scenario may share its id with one of the game's criteria.
        if !self.is_scripted() && self.game.criteria().iter().any(|criterion| criterion == id) {
            return;
        }
        for key in ["points", "criteria", "drop"] {
            match table.get_mut(key) {
                Some(Value::Table(by_id)) => by_id.retain(|other, _| other != id),
                Some(Value::Array(ids)) => ids.retain(|other| other.as_str() != Some(id)),
                _ => {}
            }
        }
    }

    /// What is provided, and the judge.
    fn supplied_files(&self) -> Files {
        let judge = self.judge.iter().map(|judge| (judge.name.clone(), judge.source.clone().into_bytes()));
        self.provide.clone().into_iter().chain(judge).collect()
    }

    /// The input files and transcripts of these scenarios.
    fn scenario_files<'a>(
        &self,
        scenarios: impl Iterator<Item = &'a Scenario>,
        audience: Audience,
    ) -> Result<Files> {
        let scenarios: Vec<&Scenario> = scenarios.collect();
        let mut files = self.code_file(&scenarios);
        let mut transcripts = Vec::new();
        for scenario in scenarios {
            files.extend(
                scenario.files.iter().map(|(name, content)| (input_name(scenario, name), content.clone())),
            );
            files.extend(
                scenario.whole_input.clone().map(|input| (whole_input_name(scenario), input.into_bytes())),
            );
            let recorded =
                if audience == Audience::Student && scenario.generator.is_some() && self.solution.is_some() {
                    let other_draws = self.layers.recorded_as(scenario, &transcript_name(&scenario.id, true));
                    Some(other_draws.map_err(|error| {
                        bad_input(format!("{error} for students. Run `mazegrade record`"))
                    })?)
                } else {
                    self.layers.recorded(scenario).ok().filter(|_| self.is_scripted())
                };
            if let Some(recorded) = recorded {
                files.insert(transcript_name(&scenario.id, false), recorded.write().into_bytes());
                transcripts.extend(recorded.transcripts);
            }
        }
        if self.scripted.as_ref().is_some_and(Scripted::is_by_meaning) {
            let shown = literals::stored(&self.layers)?.unwrap_or_default().seen_in(&transcripts);
            files.insert(literals::path(), write_literals(&shown).into_bytes());
        }
        Ok(files)
    }
}

fn scenarios_in(table: &mut Table) -> impl Iterator<Item = &mut Table> {
    table
        .get_mut("scenario")
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten()
        .filter_map(Value::as_table_mut)
}

fn input_name(scenario: &Scenario, name: &str) -> String {
    format!("inputs/{}/{name}", scenario.id)
}

fn whole_input_name(scenario: &Scenario) -> String {
    format!("inputs/{}.in", scenario.id)
}
