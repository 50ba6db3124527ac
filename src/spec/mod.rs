//! An assignment: its rules, scenarios and rubric. `docs/spec-reference.md` lists every key.

mod code;
mod layers;
mod literals;
mod misplaced;
mod portable;
mod rubric;
pub mod scaffold;
mod scenario;
mod solution;
pub mod starter;
mod supplied;
mod templates;
#[cfg(test)]
mod tests;
mod transcripts;

pub use crate::common::toml_file::Mistake;
pub use crate::games::Scenario;
pub use code::{CODE_RECORD, CodeRecord};
pub use layers::built_in_names;
pub use literals::{LITERALS, write_literals};
pub use portable::Audience;
pub use rubric::{Criterion, MEMORY};
pub use scenario::check_file_name;
pub use supplied::JudgeScript;
pub use transcripts::{SOLUTION_DIGEST, TRANSCRIPTS, transcript_file};

use crate::common::error::{Result, bad_input};
use crate::common::files::Files;
use crate::common::toml_file::{self, TomlFile};
use crate::design::Check;
use crate::games::scripted::Scripted;
use crate::games::{GAMES, Game};
use crate::language::LANGUAGES;
use crate::process::Limits;
use layers::Layers;
use scenario::WrittenScenario;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub const FORMAT: u32 = 1;
/// The game of a spec whose reference is a solution's transcripts.
const SCRIPTED: &str = "scripted";
const LONGEST_ID: usize = 60;
/// Those of the built-in games. A spec that names no languages prefers them to any other.
const USUAL_LANGUAGES: [&str; 3] = ["java", "cpp", "rust"];

pub struct Spec {
    /// A built-in name, or that of the spec's folder.
    pub name: String,
    pub title: String,
    pub seed: u64,
    pub game: Box<dyn Game>,
    /// The ids of the languages that students may use.
    pub languages: Vec<String>,
    pub rubric: Vec<Criterion>,
    /// The checks of each design criterion.
    pub design: BTreeMap<String, Vec<Check>>,
    pub scenarios: Vec<Scenario>,
    pub limits: Limits,
    /// Extra compiler flags by language id.
    pub flags: BTreeMap<String, Vec<String>>,
    /// Whether code that only this machine's compiler refuses is mended, as by adding a standard header.
    pub mend_code: bool,
    /// The instructor's own program, where that is the reference.
    pub solution: Option<PathBuf>,
    /// Built with every submission and the solution, over any copy of theirs.
    pub provide: Files,
    /// What `record` stored for the scenarios that have code.
    pub code: Option<CodeRecord>,
    /// The instructor's own judge, which plays besides `game`.
    pub judge: Option<JudgeScript>,
    /// Whether the rubric has [`MEMORY`] as the criterion that a sanitizer judges.
    pub checks_memory: bool,
    /// `game` as it is, where the reference is a solution's transcripts.
    pub scripted: Option<Scripted>,
    /// Every key, with those of the specs that it extends.
    pub table: toml::Table,
    dropped_scenarios: Vec<String>,
    layers: Layers,
}

/// A spec as it is written.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    #[serde(rename = "format")]
    _format: Option<u32>,
    #[serde(rename = "extends")]
    _extends: Option<String>,
    #[serde(rename = "name")]
    _name: Option<String>,
    title: Option<String>,
    game: Option<String>,
    reference: Option<solution::Reference>,
    seed: Option<u64>,
    languages: Option<Vec<String>>,
    provide: Vec<String>,
    drop: Vec<String>,
    rules: toml::Table,
    compare: Option<toml::Table>,
    points: toml::Table,
    criteria: BTreeMap<String, rubric::Details>,
    design: BTreeMap<String, Vec<Check>>,
    limits: Limits,
    flags: BTreeMap<String, Vec<String>>,
    mend_code: Option<bool>,
    scenario: Vec<WrittenScenario>,
}

/// An id names a file and a column, so it holds nothing that means more there.
pub fn check_id(key: &str, id: &str) -> Result<(), Mistake> {
    let is_plain = id.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, '-' | '_'));
    if is_plain && id.starts_with(char::is_alphanumeric) && id.len() <= LONGEST_ID {
        return Ok(());
    }
    let rule = format!("an id is up to {LONGEST_ID} letters, digits, `-` and `_`, such as `one-coin`");
    Err(Mistake::new(key, format!("`{id}` cannot be an id: {rule}")))
}

impl Spec {
    /// Loads a built-in name, a `spec.toml` or its folder, ready to grade with.
    pub fn load(name_or_path: &str) -> Result<Self> {
        let spec = Self::load_draft(name_or_path)?;
        spec.check_recorded()
            .map_err(|error| bad_input(format!("{error}. Run: mazegrade record {name_or_path}")))?;
        if let Some(flaw) = spec.flaw() {
            return Err(bad_input(flaw));
        }
        if spec.solution.is_some() && spec.rubric.is_empty() {
            let why = "nothing in this spec has points; give a [[scenario]] a line such as `points = 5`";
            return Err(spec.layers.error(&Mistake::new("scenario", why)));
        }
        Ok(spec)
    }

    /// Loads a spec whose transcripts may be missing or stale.
    pub fn load_draft(name_or_path: &str) -> Result<Self> {
        Self::checked(Layers::load(name_or_path)?)
    }

    fn checked(layers: Layers) -> Result<Self> {
        let spec = Self::from_layers(layers.clone())
            .map_err(|mistake| layers.error(&misplaced::explained(mistake, &layers)))?;
        Ok(Self { code: CodeRecord::stored(&layers)?.filter(|_| spec.has_code()), ..spec })
    }

    fn from_layers(layers: Layers) -> Result<Self, Mistake> {
        let table = layers.merged();
        let written: Written = toml_file::typed(table.clone())?;
        let resolve = |(index, scenario): (usize, &WrittenScenario)| {
            scenario.resolve(&layers).map_err(|mistake| mistake.below(&index.to_string()).below("scenario"))
        };
        let scenarios: Vec<Scenario> =
            written.scenario.iter().enumerate().map(resolve).collect::<Result<_, _>>()?;
        let scripted = solution::scripted_game(&written, &scenarios, &layers)?;
        let game = match &scripted {
            Some(scripted) => Box::new(scripted.clone()),
            None => built_in_game(&written)?,
        };
        let mut judged = game.criteria();
        let checks_memory = rubric::unclaimed(&written, &judged).contains(&MEMORY.to_owned());
        judged.extend(checks_memory.then(|| MEMORY.to_owned()));
        let judge = supplied::judge(&written, &judged, &layers)?;
        judged.extend(judge.iter().flat_map(|judge| judge.criteria.clone()));
        let rubric = rubric::of(&written, &scenarios, &judged)?;
        // In a built-in game, `drop` means the criterion where a scenario has the same id.
        let is_dropped =
            |id: &String| written.drop.contains(id) && (scripted.is_some() || !judged.contains(id));
        let (dropped, scenarios): (Vec<_>, _) =
            scenarios.into_iter().partition(|scenario| is_dropped(&scenario.id));
        Ok(Self {
            name: layers.name().to_owned(),
            languages: languages(&written, scripted.is_some())?,
            provide: supplied::provided(&written, &layers)?,
            code: None,
            judge,
            checks_memory: checks_memory && rubric.iter().any(|criterion| criterion.id == MEMORY),
            title: written
                .title
                .filter(|title| !title.trim().is_empty())
                .unwrap_or_else(|| layers.name().to_owned()),
            seed: written.seed.unwrap_or(1),
            game,
            rubric,
            design: written.design,
            scenarios,
            limits: written.limits,
            flags: written.flags,
            mend_code: written.mend_code.unwrap_or(true),
            solution: written.reference.and_then(|reference| reference.path(&layers)),
            scripted,
            table,
            dropped_scenarios: dropped.into_iter().map(|scenario| scenario.id).collect(),
            layers,
        })
    }

    /// The points that there are to earn, extra credit aside.
    pub fn max(&self) -> f64 {
        self.rubric.iter().filter(|criterion| !criterion.extra).map(|criterion| criterion.points).sum()
    }

    /// False for a language that counts only in a submission with no program in a preferred one, so that a
    /// stray script does not displace the work beside it.
    pub fn prefers(&self, language: &str) -> bool {
        self.table.contains_key("languages") || USUAL_LANGUAGES.contains(&language)
    }

    pub fn is_scripted(&self) -> bool {
        self.scripted.is_some()
    }

    /// The folder that holds its `spec.toml`, unless it is built in.
    pub fn folder(&self) -> Option<&Path> {
        self.layers.own_folder()
    }

    /// Its `spec.toml`.
    pub fn document(&self) -> &TomlFile {
        self.layers.top()
    }

    /// The text of its `spec.toml` with one more scenario, provided that it then still loads.
    pub fn source_with(&self, scenario: &toml::Table) -> Result<String> {
        let TomlFile { name, source, .. } = self.document();
        let source = format!("{}\n\n[[scenario]]\n{}", source.trim_end(), scaffold::inline(scenario));
        Self::checked(self.layers.with_top(TomlFile::parse(name, source.as_bytes())?)?)?;
        let has_crlf = std::fs::read(name).is_ok_and(|bytes| bytes.contains(&b'\r'));
        Ok(if has_crlf { source.replace('\n', "\r\n") } else { source })
    }

    /// Its TOML files and those of the specs that it extends, the lowest first.
    pub fn documents(&self) -> impl DoubleEndedIterator<Item = &TomlFile> {
        self.layers.documents()
    }
}

fn built_in_game(written: &Written) -> Result<Box<dyn Game>, Mistake> {
    let Some(game) = &written.game else {
        let choices = built_in_names().join(", ");
        let why = format!(
            "a spec needs `solution = \"PATH\"` under [reference], or `extends = \"NAME\"` with one of {choices}"
        );
        return Err(Mistake::at(Vec::new(), why));
    };
    let Some((_, configure)) = GAMES.iter().find(|(id, _)| id == game) else {
        return Err(Mistake::unknown("game", "game", game, GAMES.iter().map(|(id, _)| *id)));
    };
    let in_scenarios = written.scenario.iter().enumerate().filter_map(|(index, scenario)| {
        Some(format!("scenario.{index}.{}", scenario.key_that_needs_a_solution()?))
    });
    if let Some(key) = written.compare.iter().map(|_| "compare".to_owned()).chain(in_scenarios).next() {
        let why = format!(
            "this is for a spec with a solution of its own; in {game}, a scenario counts toward the criteria under [points]"
        );
        return Err(Mistake::new(&key, why));
    }
    configure(written.rules.clone())
}

fn languages(written: &Written, is_scripted: bool) -> Result<Vec<String>, Mistake> {
    let all = || LANGUAGES.iter().map(|language| language.id());
    let unnamed = all().filter(|id| is_scripted || USUAL_LANGUAGES.contains(id));
    let allowed = written.languages.clone().unwrap_or_else(|| unnamed.map(str::to_owned).collect());
    let listed = allowed.iter().enumerate().map(|(index, id)| (format!("languages.{index}"), id));
    for (key, id) in listed.chain(written.flags.keys().map(|id| (format!("flags.{id}"), id))) {
        if !all().any(|known| known == id) {
            return Err(Mistake::unknown(&key, "language", id, all()));
        }
    }
    if allowed.is_empty() {
        return Err(Mistake::new("languages", "students need at least one language"));
    }
    Ok(allowed)
}
