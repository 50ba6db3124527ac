//! What grading needs to know of the solution that scenarios' code was written for.

use super::layers::Layers;
use super::{Spec, TRANSCRIPTS};
use crate::common::error::Result;
use crate::common::files::Files;
use crate::common::toml_file::TomlFile;
use crate::games::Scenario;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// Its file among the transcripts.
pub const CODE_RECORD: &str = "code.toml";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CodeRecord {
    /// The id of the solution's language.
    pub language: String,
    /// By scenario, the solution's functions and classes that its code uses.
    #[serde(default)]
    pub uses: BTreeMap<String, BTreeSet<String>>,
}

impl CodeRecord {
    /// `None` until it is recorded.
    pub(super) fn stored(layers: &Layers) -> Result<Option<Self>> {
        let name = format!("{TRANSCRIPTS}/{CODE_RECORD}");
        layers.file(&name).map(|content| TomlFile::parse(&name, &content)?.typed()).transpose()
    }

    pub fn write(&self) -> String {
        toml::to_string(self).expect("it holds only text")
    }
}

impl Spec {
    pub fn has_code(&self) -> bool {
        self.scenarios.iter().any(|scenario| scenario.code.is_some())
    }

    /// False where every scenario has code, so that a program needs no `main`.
    pub fn runs_main(&self) -> bool {
        !self.has_code()
            || self.judge.is_some()
            || self.scenarios.iter().any(|scenario| scenario.code.is_none())
    }

    /// The record's file, for these scenarios alone.
    pub(super) fn code_file(&self, scenarios: &[&Scenario]) -> Files {
        let file = self.code.clone().map(|mut record| {
            record.uses.retain(|id, _| scenarios.iter().any(|scenario| scenario.id == *id));
            (format!("{TRANSCRIPTS}/{CODE_RECORD}"), record.write().into_bytes())
        });
        Files::from_iter(file)
    }
}
