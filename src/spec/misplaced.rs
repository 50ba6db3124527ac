//! Finds the home of a key that was written under the wrong heading, which TOML makes easy to do.

use super::layers::Layers;
use super::rubric::Details;
use super::scenario::WrittenScenario;
use super::solution::Reference;
use super::{Mistake, Written};
use crate::common::toml_file::keys_of;
use crate::games::scripted::Settings;
use crate::process::Limits;

/// Says where an unknown key belongs, if it is known somewhere else.
pub fn explained(mistake: Mistake, layers: &Layers) -> Mistake {
    let Some(name) = mistake.key.last().filter(|_| mistake.is_unknown_key) else { return mistake };
    let inherited = |table: &str| {
        let below = layers.documents().filter(|document| !std::ptr::eq(*document, layers.top()));
        let tables = below.filter_map(|document| document.table.get(table)?.as_table());
        tables.flat_map(|table| table.keys().cloned()).collect()
    };
    let homes: [(&str, Vec<String>); 8] = [
        ("under [rules]", inherited("rules")),
        ("under [points]", inherited("points")),
        ("in a [[scenario]]", keys_of::<WrittenScenario>()),
        ("under [reference]", keys_of::<Reference>()),
        ("under [compare]", keys_of::<Settings>()),
        ("under [limits]", keys_of::<Limits>()),
        ("under [criteria.ID]", keys_of::<Details>()),
        ("at the top of the file, above the first [heading]", keys_of::<Written>()),
    ];
    let fitting: Vec<&str> =
        homes.iter().filter(|(_, keys)| keys.contains(name)).map(|(home, _)| *home).collect();
    if fitting.is_empty() {
        return mistake;
    }
    Mistake { message: format!("`{name}` is not known here; it belongs {}", fitting.join(" or ")), ..mistake }
}
