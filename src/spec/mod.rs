//! An assignment: its rules, scenarios and rubric. `docs/spec-reference.md` lists every key.

mod layers;
mod rubric;
mod templates;

pub use crate::toml_file::Mistake;
pub use layers::built_in_names;
pub use rubric::Criterion;

use crate::design::Check;
use crate::error::Result;
use crate::games::{GAMES, Game};
use crate::language::LANGUAGES;
use crate::process::Limits;
use crate::toml_file;
use layers::Layers;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::collections::BTreeMap;

const FORMAT: u32 = 1;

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
    /// Every key, with those of the specs that it extends.
    pub table: toml::Table,
    layers: Layers,
}

/// A scripted game.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    pub id: String,
    /// A line each, sent when the program waits.
    #[serde(default)]
    pub input: Vec<String>,
    #[serde(default)]
    pub hidden: bool,
}

/// A spec as it is written.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    format: Option<u32>,
    extends: Option<String>,
    title: String,
    game: String,
    seed: u64,
    languages: Option<Vec<String>>,
    drop: Vec<String>,
    rules: toml::Table,
    points: toml::Table,
    criteria: BTreeMap<String, rubric::Details>,
    design: BTreeMap<String, Vec<Check>>,
    limits: Limits,
    flags: BTreeMap<String, Vec<String>>,
    scenario: Vec<Scenario>,
}

/// Turns `[rules]` into a game's own settings.
pub fn parse_rules<T: DeserializeOwned>(rules: toml::Table) -> Result<T, Mistake> {
    toml_file::typed(rules).map_err(|mistake| mistake.below("rules"))
}

impl Spec {
    /// Loads a built-in name, a `spec.toml` or its folder.
    pub fn load(name_or_path: &str) -> Result<Self> {
        let layers = Layers::load(name_or_path)?;
        Self::from_layers(layers.clone()).map_err(|mistake| layers.error(&mistake))
    }

    fn from_layers(layers: Layers) -> Result<Self, Mistake> {
        let table = layers.merged();
        let written: Written = toml_file::typed(table.clone())?;
        let Some((_, configure)) = GAMES.iter().find(|(id, _)| *id == written.game) else {
            return Err(Mistake::unknown("game", "game", &written.game, GAMES.iter().map(|(id, _)| *id)));
        };
        let game = configure(written.rules.clone())?;
        let all_languages = || LANGUAGES.iter().map(|language| language.id());
        let named = written.languages.iter().flatten().map(|id| ("languages".to_owned(), id));
        for (key, id) in named.chain(written.flags.keys().map(|id| (format!("flags.{id}"), id))) {
            if !all_languages().any(|known| known == id) {
                return Err(Mistake::unknown(&key, "language", id, all_languages()));
            }
        }
        Ok(Self {
            name: layers.name().to_owned(),
            rubric: rubric::of(&written, &game.criteria())?,
            title: written.title,
            seed: written.seed,
            game,
            languages: written.languages.unwrap_or_else(|| all_languages().map(str::to_owned).collect()),
            design: written.design,
            scenarios: written.scenario,
            limits: written.limits,
            flags: written.flags,
            table,
            layers,
        })
    }

    /// The points that there are to earn, extra credit aside.
    pub fn max(&self) -> f64 {
        self.rubric.iter().filter(|criterion| !criterion.extra).map(|criterion| criterion.points).sum()
    }
}
