//! The solution's literals as they are stored, for comparing by meaning.

use super::layers::Layers;
use super::{FORMAT, TRANSCRIPTS};
use crate::common::error::Result;
use crate::common::toml_file::TomlFile;
use crate::games::scripted::Literals;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// Their file among the transcripts.
pub const LITERALS: &str = "literals.toml";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    format: u32,
    printed: BTreeSet<String>,
}

pub fn path() -> String {
    format!("{TRANSCRIPTS}/{LITERALS}")
}

/// `None` until they are recorded.
pub fn stored(layers: &Layers) -> Result<Option<Literals>> {
    let Some(content) = layers.file(&path()) else { return Ok(None) };
    let document = TomlFile::parse(&path(), &content)?;
    document.check_format(FORMAT)?;
    Ok(Some(Literals(document.typed::<Stored>()?.printed)))
}

pub fn write_literals(literals: &Literals) -> String {
    let stored = Stored { format: FORMAT, printed: literals.0.clone() };
    let heading =
        "# The text in the solution's source that its transcripts show. `mazegrade record` writes this.";
    format!("{heading}\n{}", toml::to_string_pretty(&stored).expect("it holds only text"))
}
