//! A spec whose reference is the instructor's own solution, by way of its transcripts.

use super::layers::Layers;
use super::transcripts::{SOLUTION_DIGEST, TRANSCRIPTS};
use super::{Mistake, SCRIPTED, Scenario, Spec, Written, literals};
use crate::common::error::{Result, bad_input};
use crate::common::files;
use crate::games::scripted::{Case, Comparison, DRAWING, Scripted, WORDING};
use crate::submission::Submission;
use serde::Deserialize;
use std::path::{Path, PathBuf};

/// `[reference]`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reference {
    solution: Option<String>,
    pub judge: Option<String>,
}

impl Reference {
    pub fn path(&self, layers: &Layers) -> Option<PathBuf> {
        let folder = layers.folder_that_sets("reference", "solution").unwrap_or(Path::new(""));
        Some(folder.join(self.solution.as_ref()?.replace('\\', "/")))
    }
}

/// The game, unless the spec is an edition of a built-in one.
pub fn scripted_game(
    written: &Written,
    scenarios: &[Scenario],
    layers: &Layers,
) -> Result<Option<Scripted>, Mistake> {
    match (written.game.as_deref(), &written.reference) {
        (None, Some(Reference { solution: None, .. })) => {
            return Err(Mistake::new("reference", "the key `solution` is missing"));
        }
        (Some(SCRIPTED), _) | (None, Some(_)) => {}
        (Some(game), Some(_)) => {
            let why = format!("{game} has its own reference; to use yours, remove `extends` and `game`");
            return Err(Mistake::new("reference", why));
        }
        (_, None) => return Ok(None),
    }
    if let Some(rule) = written.rules.keys().next() {
        let why =
            "a spec with a solution of its own has no rules; how output is compared is set under [compare]";
        return Err(Mistake::new(&format!("rules.{rule}"), why));
    }
    let shared = written.compare.clone().unwrap_or_default();
    let is_by_meaning =
        Comparison::new(shared.clone()).map_err(|mistake| mistake.below("compare"))?.is_by_meaning();
    if is_by_meaning && scenarios.iter().any(|scenario| scenario.output.is_some()) {
        let why =
            "comparing by meaning needs a solution under [reference], in place of each scenario's `expected`";
        return Err(Mistake::new("compare.by", why));
    }
    let mut cases = Vec::new();
    for (index, (own, scenario)) in written.scenario.iter().zip(scenarios).enumerate() {
        if scenario.id == WORDING {
            let why = format!("`{WORDING}` is the criterion for prompts and fixed text; choose another id");
            return Err(Mistake::new(&format!("scenario.{index}.id"), why));
        }
        let mut settings = shared.clone();
        settings.extend(own.compare.clone().unwrap_or_default());
        if scenario.code.is_some() || scenario.output.is_some() {
            settings.insert("by".to_owned(), "text".into());
        }
        if scenario.output.is_some()
            && written.reference.as_ref().is_some_and(|reference| reference.solution.is_some())
        {
            let why = "the solution decides what is expected; remove `expected`, and run `mazegrade record`";
            return Err(Mistake::new(&format!("scenario.{index}.expected"), why));
        }
        let in_scenario =
            |mistake: Mistake| mistake.below("compare").below(&index.to_string()).below("scenario");
        let comparison = Comparison::new(settings).map_err(in_scenario)?;
        if scenario.id == DRAWING && comparison.is_by_meaning() {
            let why =
                format!("`{DRAWING}` is the criterion for glyphs, frames and spacing; choose another id");
            return Err(Mistake::new(&format!("scenario.{index}.id"), why));
        }
        let expected = layers.recorded(scenario).map(|recorded| recorded.transcripts).unwrap_or_default();
        cases.push(Case { scenario: scenario.clone(), comparison, expected });
    }
    let scores_wording = written.points.contains_key(WORDING) && !written.drop.iter().any(|id| id == WORDING);
    let literals = literals::stored(layers).ok().flatten().unwrap_or_default();
    Ok(Some(Scripted::new(cases, &written.drop, scores_wording, literals)))
}

impl Spec {
    /// A file among a scripted spec's transcripts.
    pub fn stored_transcript(&self, file: &str) -> Option<Vec<u8>> {
        self.layers.file(&format!("{TRANSCRIPTS}/{file}"))
    }

    /// It is an error if a transcript that grades depend on is missing or stale.
    pub fn check_recorded(&self) -> Result<()> {
        let Some(scripted) = &self.scripted else { return Ok(()) };
        self.scenarios.iter().try_for_each(|scenario| self.layers.recorded(scenario).map(drop))?;
        if scripted.is_by_meaning() && literals::stored(&self.layers)?.is_none() {
            return Err(bad_input("the scenarios were not recorded for comparing by meaning"));
        }
        Ok(())
    }

    /// Why it cannot tell a right program from a wrong one, if it cannot.
    pub fn flaw(&self) -> Option<String> {
        self.scripted.as_ref().filter(|_| self.judge.is_none())?.flaw()
    }

    /// The instructor's solution, read like a submission.
    pub fn read_solution(&self) -> Result<Submission> {
        let mistake = |why: String| self.layers.error(&Mistake::new("reference.solution", why));
        match &self.solution {
            Some(path) if path.exists() => Submission::read(path),
            Some(path) => Err(mistake(format!("there is no file or folder {}", path.display()))),
            None => Err(bad_input(format!("{} comes with no solution", self.name))),
        }
    }

    /// What to tell an instructor whose solution is no longer the one that was recorded.
    pub fn solution_warning(&self) -> Option<String> {
        let recorded = self.layers.file(&format!("{TRANSCRIPTS}/{SOLUTION_DIGEST}"))?;
        let digest = files::digest(&self.read_solution().ok()?.files);
        (recorded.trim_ascii() != digest.as_bytes()).then(|| {
            "The solution has changed since its transcripts were recorded, and grades follow the transcripts. \
             `mazegrade record` brings them up to date."
                .to_owned()
        })
    }
}
