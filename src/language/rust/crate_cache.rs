//! Copies from this machine's Cargo cache what an offline build needs, so that the build never sees the cache itself.

use crate::common::files::Files;
use serde::Deserialize;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// One version of a crate, as a registry's index lists it.
#[derive(Deserialize)]
struct Release {
    name: String,
    vers: String,
    deps: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
    package: Option<String>,
    kind: Option<String>,
}

pub fn cargo_home() -> Option<PathBuf> {
    std::env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(std::env::home_dir()?.join(".cargo")))
}

/// A Cargo home that holds these crates of crates.io and all they may depend on, as far as `home` has them.
pub fn extract(home: &Path, crates: &[String]) -> Files {
    let mut files = Files::new();
    let mut copy = |path: String| {
        let content = std::fs::read(home.join(&path)).ok()?;
        Some(files.entry(path).or_insert(content).clone())
    };
    let registries = home.join("registry/index").read_dir().into_iter().flatten().flatten();
    let registries = registries.filter_map(|entry| entry.file_name().into_string().ok());
    for registry in registries.filter(|name| name.starts_with("index.crates.io-")) {
        copy(format!("registry/index/{registry}/config.json"));
        let mut pending = crates.to_vec();
        let mut seen = BTreeSet::new();
        while let Some(name) = pending.pop() {
            let Some(entry) = index_path(&name).filter(|_| seen.insert(name)) else { continue };
            let Some(index) = copy(format!("registry/index/{registry}/.cache/{entry}")) else { continue };
            let releases =
                index.split(|byte| *byte == 0).filter_map(|json| serde_json::from_slice(json).ok());
            let (at_hand, others): (Vec<Release>, Vec<Release>) = releases.partition(|release: &Release| {
                copy(format!("registry/cache/{registry}/{}-{}.crate", release.name, release.vers)).is_some()
            });
            // Cargo also resolves the dependencies of other systems, which it never downloads.
            let considered = if at_hand.is_empty() { others } else { at_hand };
            let needed = considered.into_iter().flat_map(|release| release.deps);
            let needed = needed.filter(|dependency| dependency.kind.as_deref() != Some("dev"));
            pending.extend(needed.map(|dependency| dependency.package.unwrap_or(dependency.name)));
        }
    }
    files
}

/// Where an index lists a crate. `None` for what cannot be a crate's name.
fn index_path(name: &str) -> Option<String> {
    let name = name.to_lowercase();
    match name.len() {
        _ if !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte)) => None,
        0 => None,
        length @ (1 | 2) => Some(format!("{length}/{name}")),
        3 => Some(format!("3/{}/{name}", &name[..1])),
        _ => Some(format!("{}/{}/{name}", &name[..2], &name[2..4])),
    }
}
