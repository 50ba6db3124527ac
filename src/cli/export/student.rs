//! `mazegrade export student`.

use super::installers::{self, INSTRUCTIONS};
use crate::cli::project::{MARKER, Marker};
use crate::cli::starter::write_new;
use crate::cli::{Exit, print};
use crate::common::error::{Result, bad_input};
use crate::common::text;
use crate::language::LANGUAGES;
use crate::spec::starter;
use crate::spec::{Audience, Spec};
use std::path::PathBuf;

/// Write a folder to hand out: the handout, the starters, and a spec with nothing hidden in it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  mazegrade export student my-spec handout
  mazegrade export student my-spec lab9.zip --with wheels/*.whl

The spec in it has another seed, and no hidden scenario, hidden transcript or solution.
Anywhere in that folder, `mazegrade check` needs no arguments.")]
pub struct Arguments {
    /// A built-in assignment, or a spec.toml or its folder
    spec: String,
    /// A new or empty folder, or a new .zip file
    dir: PathBuf,
    /// Wheels or binaries of mazegrade to hand out too, with instructions
    #[arg(long, value_name = "PATH", num_args = 1..)]
    with: Vec<PathBuf>,
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    let Arguments { spec, dir, with } = arguments;
    let spec = super::load(&spec)?;
    // Whatever was in the folder would be handed out with it.
    if std::fs::read_dir(&dir).is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(bad_input(format!("{} is not empty; nothing was written", dir.display())));
    }
    let is_zip = super::names_a_zip(&dir);
    if is_zip && dir.exists() {
        return Err(bad_input(format!("{} is already there; nothing was written", dir.display())));
    }
    let installers = installers::gather(&with)?;
    let mut bundle = spec.as_folder(Audience::Student)?;
    // The templates are filled in from the students' own spec, which knows nothing hidden.
    let staging = tempfile::tempdir()?;
    write_new(&bundle, staging.path())?;
    let theirs = Spec::load(&staging.path().to_string_lossy()).map_err(|error| {
        bad_input(format!("without its hidden scenarios, this spec does not load: {error:#}"))
    })?;
    if !bundle.contains_key("handout.md") {
        eprintln!("warning: The spec has no handout.md, so the handout holds only its examples and rubric.");
    }
    bundle.retain(|name, _| !name.starts_with("starters/"));
    for language in LANGUAGES.iter().filter(|language| theirs.languages.iter().any(|id| id == language.id()))
    {
        let files = starter::files(&theirs, *language)?.into_iter();
        bundle.extend(files.map(|(name, content)| (starter::folder(*language) + &name, content)));
    }
    bundle.insert("handout.md".to_owned(), theirs.handout()?.into_bytes());
    bundle.insert(MARKER.to_owned(), Marker::text("."));
    bundle.extend(installers.files);
    if is_zip {
        super::write_zip(&dir, &installers.programs, &bundle)?;
    } else {
        bundle.extend(installers.programs);
        write_new(&bundle, &dir)?;
    }

    let hidden = spec.scenarios.iter().filter(|scenario| scenario.hidden).count();
    let mut told = format!(
        "Wrote handout.md, spec.toml and starters for {} in {}\n",
        theirs.languages.join(", "),
        dir.display()
    );
    told += &format!("It has another seed, and leaves out {}.\n", text::count(hidden, "hidden scenario"));
    if !with.is_empty() {
        let builds = text::count(with.len(), "build");
        told += &format!("It holds {builds} of mazegrade, and {INSTRUCTIONS} says how to install one.\n");
    }
    if theirs.max() < spec.max() {
        told += &format!("Students can check {} of the {} points.\n", theirs.max(), spec.max());
    }
    print(&text::safe(&told)).map(|()| Exit::Done)
}
