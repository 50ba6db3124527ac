//! `mazegrade starter`.

use super::project::{MARKER, Marker, shell_word};
use super::route::spec_from;
use super::{Exit, print};
use crate::common::error::{Result, bad_input};
use crate::common::files::{self, Files};
use crate::common::text;
use crate::common::toml_file::unknown;
use crate::language::LANGUAGES;
use crate::spec::starter;
use crate::spec::{Spec, built_in_names};
use std::path::{Path, PathBuf};

/// Write the files that students start from
#[derive(clap::Args)]
#[command(after_help = "Examples:
  mazegrade starter mouse-race --lang java
  mazegrade starter room-maze --lang cpp lab9

In that folder, `mazegrade check` then needs no arguments. No file is ever overwritten.")]
pub struct Arguments {
    /// A built-in assignment, or a spec.toml or its folder
    spec: String,
    /// One of the languages that the assignment allows, such as java
    #[arg(long)]
    lang: String,
    /// Where to write them
    #[arg(default_value = ".")]
    dir: PathBuf,
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    let Arguments { spec: named, lang, dir } = arguments;
    let spec = Spec::load_draft(&named)?;
    let allowed = || LANGUAGES.iter().filter(|language| spec.languages.iter().any(|id| id == language.id()));
    let is_meant = |name: &str| name.eq_ignore_ascii_case(&lang);
    let Some(language) = allowed().find(|language| is_meant(language.id()) || is_meant(language.name()))
    else {
        return Err(bad_input(unknown("allowed language", &lang, allowed().map(|language| language.id()))));
    };
    let mut written = starter::files(&spec, *language)?;
    let is_built_in = built_in_names().contains(&named.as_str());
    let target = if is_built_in { PathBuf::from(&named) } else { Path::new(&named).canonicalize()? };
    let marker = Marker::of(&dir)?;
    let is_same = |marker: &Marker| {
        target == Path::new(&marker.spec) || target == Path::new(&marker.spec).join("spec.toml")
    };
    if marker.as_ref().is_some_and(|marker| !is_same(marker)) {
        let why = format!("{} says that this folder is for another assignment", dir.join(MARKER).display());
        return Err(bad_input(format!("{why}; nothing was written")));
    }
    write_new(&written, &dir)?;
    if marker.is_none() {
        let from_here = if is_built_in { named.clone() } else { spec_from(&dir, &target)? };
        let marker = Files::from([(MARKER.to_owned(), Marker::text(&from_here))]);
        write_new(&marker, &dir)?;
        written.extend(marker);
    }
    let names: Vec<&str> = written.keys().map(String::as_str).collect();
    let mut told = format!("Wrote {} in {}\n\n", names.join(", "), dir.display());
    told += &format!("Read the assignment:  mazegrade show {}\n", shell_word(&named));
    let enter = if dir == Path::new(".") {
        String::new()
    } else {
        format!("cd {}, then ", shell_word(&dir.to_string_lossy()))
    };
    told += &format!("Check your work:      {enter}mazegrade check\n");
    print(&text::safe(&told)).map(|()| Exit::Done)
}

/// Writes files only if none of them is there yet.
pub fn write_new(new: &Files, dir: &Path) -> Result<()> {
    if let Some(taken) = new.keys().map(|name| dir.join(name)).find(|path| path.symlink_metadata().is_ok()) {
        return Err(bad_input(format!("{} is already there; nothing was written", taken.display())));
    }
    files::write_all(new, dir).map_err(|error| bad_input(format!("{error:#}")))
}
