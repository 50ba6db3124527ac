//! A student's project: the marker that names its assignment, and the arguments that may stand in for it.

use crate::common::error::{Result, bad_input};
use crate::common::toml_file::{Mistake, TomlFile};
use crate::spec::{Spec, built_in_names};
use serde::Deserialize;
use std::path::{Path, PathBuf};

pub const MARKER: &str = ".mazegrade.toml";
const FORMAT: u32 = 1;

/// The arguments that `check` and `replay` share.
#[derive(clap::Args)]
pub struct Work {
    /// A built-in assignment, or a spec.toml or its folder [default: the one that the project was started from]
    spec: Option<String>,
    /// A file, folder or archive [default: the current project or folder]
    path: Option<PathBuf>,
    /// Use this seed in place of the spec's
    #[arg(long)]
    seed: Option<u64>,
    /// Run the program without isolation, with all of your own rights
    #[arg(long)]
    pub no_sandbox: bool,
}

impl Work {
    /// The assignment and the submission.
    pub fn open(&self) -> Result<(Spec, PathBuf)> {
        let (spec, path) = match (&self.spec, &self.path) {
            (Some(spec), Some(path)) => (spec.clone(), path.clone()),
            (Some(lone), None) if !is_submission(lone) => (lone.clone(), PathBuf::from(".")),
            (Some(path), None) => (Marker::above(Path::new(path), path)?.spec, path.into()),
            (None, _) => {
                let marker = Marker::above(Path::new("."), "")?;
                // A bundle holds a starter for each language, so there the student's folder is the current one.
                let is_bundle = Path::new(&marker.spec) == marker.folder;
                (marker.spec, if is_bundle { PathBuf::from(".") } else { marker.folder })
            }
        };
        let mut spec = Spec::load(&spec)?;
        spec.seed = self.seed.unwrap_or(spec.seed);
        Ok((spec, path))
    }

    /// Another command on the same work, as one would type it.
    pub fn command(&self, name: &str) -> String {
        let path = self.path.as_ref().map(|path| path.display().to_string());
        let given = self.spec.iter().chain(&path).map(|argument| format!(" {}", shell_word(argument)));
        let seed = self.seed.map(|seed| format!(" --seed {seed}"));
        format!("mazegrade {name}{}", given.chain(seed).collect::<String>())
    }
}

/// The assignment of the project that the current folder is in.
pub fn current_spec() -> Result<String> {
    Ok(Marker::above(Path::new("."), "")?.spec)
}

/// Whether a lone argument is there on disk and is no spec.
fn is_submission(argument: &str) -> bool {
    let path = Path::new(argument);
    let is_spec = built_in_names().contains(&argument)
        || argument.ends_with(".toml")
        || path.join("spec.toml").exists();
    path.exists() && !is_spec
}

/// An argument as a shell takes it.
pub fn shell_word(word: &str) -> String {
    let is_plain = |letter: char| {
        letter.is_alphanumeric() || "-_./:+,@".contains(letter) || letter == std::path::MAIN_SEPARATOR
    };
    if !word.is_empty() && word.chars().all(is_plain) {
        word.to_owned()
    } else if word.chars().all(|letter| is_plain(letter) || " ()".contains(letter)) {
        // Double quotes work on Windows too.
        format!("\"{word}\"")
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

pub struct Marker {
    /// A built-in name or a full path.
    pub spec: String,
    folder: PathBuf,
}

#[derive(Deserialize)]
struct Written {
    /// A built-in name, or a path from the marker's folder.
    spec: String,
}

impl Marker {
    /// The file's text, for a built-in name or a path from its folder.
    pub fn text(spec: &str) -> Vec<u8> {
        let spec = toml::Value::from(spec);
        format!("# Tells `mazegrade check` which assignment this is.\nformat = {FORMAT}\nspec = {spec}\n")
            .into_bytes()
    }

    /// The marker in this folder, if there is one.
    pub fn of(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(MARKER);
        if !path.is_file() {
            return Ok(None);
        }
        let unreadable = |error| bad_input(format!("cannot read {}: {error}", path.display()));
        let file = TomlFile::parse(&path.display().to_string(), &std::fs::read(&path).map_err(unreadable)?)?;
        file.check_format(FORMAT)?;
        let Written { mut spec } = file.typed()?;
        if !built_in_names().contains(&spec.as_str()) {
            let gone = |_| {
                file.error(&Mistake::new(
                    "spec",
                    "there is no such assignment; if it has moved, mend this path",
                ))
            };
            spec = folder.join(&spec).canonicalize().map_err(gone)?.display().to_string();
        }
        Ok(Some(Self { spec, folder: folder.to_owned() }))
    }

    /// The nearest marker at or above a path. `given` is the path as the user named it, if they did.
    fn above(path: &Path, given: &str) -> Result<Self> {
        for folder in path.canonicalize()?.ancestors() {
            if let Some(marker) = Self::of(folder)? {
                return Ok(marker);
            }
        }
        let example = if given.is_empty() { String::new() } else { format!(" {}", shell_word(given)) };
        Err(bad_input(format!(
            "which assignment is this? No {MARKER} here or above says so, and no spec was named.\n\
             Name it first, as in: mazegrade check mouse-race{example}\n\
             The built-in ones are {}.",
            built_in_names().join(", ")
        )))
    }
}
