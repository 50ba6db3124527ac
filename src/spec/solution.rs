//! A spec whose reference is the instructor's own solution, by way of its transcripts.

use super::layers::Layers;
use super::{Mistake, SCRIPTED, Scenario, Spec, Written};
use crate::error::{Result, bad_input};
use crate::files;
use crate::games::scripted::{Case, Comparison, Scripted, WORDING};
use crate::submission::Submission;
use serde::Deserialize;
use std::path::{Path, PathBuf};

/// The folder of transcripts, beside the spec.
pub const TRANSCRIPTS: &str = "transcripts";
/// The file in that folder that tells which solution they were recorded from.
pub const SOLUTION_DIGEST: &str = "solution.sha256";

pub fn transcript_name(scenario: &str) -> String {
    format!("{TRANSCRIPTS}/{scenario}.txt")
}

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
    Comparison::new(shared.clone()).map_err(|mistake| mistake.below("compare"))?;
    let mut cases = Vec::new();
    for (index, (own, scenario)) in written.scenario.iter().zip(scenarios).enumerate() {
        if scenario.id == WORDING {
            let why = format!("`{WORDING}` is the criterion for prompts and fixed text; choose another id");
            return Err(Mistake::new(&format!("scenario.{index}.id"), why));
        }
        let mut settings = shared.clone();
        settings.extend(own.compare.clone().unwrap_or_default());
        let in_scenario =
            |mistake: Mistake| mistake.below("compare").below(&index.to_string()).below("scenario");
        let comparison = Comparison::new(settings).map_err(in_scenario)?;
        let expected = layers.transcript(scenario).ok();
        cases.push(Case { scenario: scenario.clone(), comparison, expected });
    }
    let scores_wording = written.points.contains_key(WORDING) && !written.drop.iter().any(|id| id == WORDING);
    Ok(Some(Scripted::new(cases, &written.drop, scores_wording)))
}

impl Spec {
    /// The file that holds a scripted scenario's transcript.
    pub fn stored_transcript(&self, scenario: &Scenario) -> Option<Vec<u8>> {
        self.layers.file(&transcript_name(&scenario.id))
    }

    /// It is an error if a transcript that grades depend on is missing or stale.
    pub fn check_recorded(&self) -> Result<()> {
        if self.is_scripted() {
            self.scenarios.iter().try_for_each(|scenario| self.layers.transcript(scenario).map(drop))?;
        }
        Ok(())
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
