//! `mazegrade new`.

use super::route::{path_from, resolved, spec_from};
use super::{Exit, print};
use crate::error::{Result, bad_input};
use crate::files::{self, Files};
use crate::language::{LANGUAGES, names_of};
use crate::spec::{Spec, scaffold};
use crate::submission::{Submission, kinds};
use crate::text;
use std::path::{Path, PathBuf};

const SOLUTION: &str = "solution";

/// Start a spec of your own: an edition of another, or any console program of yours
#[derive(clap::Args)]
#[command(
    group(clap::ArgGroup::new("reference").required(true)),
    after_help = "Examples:\n  mazegrade new my-race --from mouse-race\n  mazegrade new change-maker --solution Change.java"
)]
pub struct Arguments {
    /// The folder for the new spec
    dir: PathBuf,
    /// The spec to extend: a built-in assignment, or a spec.toml or its folder
    #[arg(long, value_name = "SPEC", group = "reference")]
    from: Option<String>,
    /// Your solution, which is copied in: a file, folder or archive
    #[arg(long, value_name = "PATH", group = "reference")]
    solution: Option<PathBuf>,
}

pub fn run(Arguments { dir, from, solution }: Arguments) -> Result<Exit> {
    if dir.exists() && !dir.is_dir() {
        return Err(bad_input(format!("{} is a file, and a spec needs a folder", dir.display())));
    }
    let shown = text::safe_line(&dir.display().to_string());
    let (written, next) = match (from, solution) {
        (Some(parent), _) => (
            edition(&dir, &parent)?,
            format!("change what you like in it, then run: mazegrade verify {shown}"),
        ),
        (None, solution) => (
            with_solution(&dir, &solution.unwrap_or_default())?,
            format!(
                "write scenarios in it and run: mazegrade record {shown}\nOr play one: mazegrade record {shown} --add ID"
            ),
        ),
    };
    let tops = written.keys().filter_map(|name| name.split('/').next());
    if let Some(taken) = tops.map(|top| dir.join(top)).find(|path| path.exists()) {
        return Err(bad_input(format!("{} is already there; nothing was written", taken.display())));
    }
    files::write_all(&written, &dir)?;
    for name in written.keys() {
        print(&format!("Wrote {}\n", text::safe_line(&dir.join(name).display().to_string())))?;
    }
    print(&format!("Next, open spec.toml, {next}\n"))?;
    Ok(Exit::Done)
}

fn edition(dir: &Path, parent: &str) -> Result<Files> {
    let spec = Spec::load_draft(parent)?;
    let extends = match spec.folder() {
        None => parent.to_owned(),
        Some(_) => spec_from(dir, Path::new(parent))?,
    };
    Ok(Files::from([("spec.toml".to_owned(), spec.scaffold(&extends)?.into_bytes())]))
}

fn with_solution(dir: &Path, path: &Path) -> Result<Files> {
    let solution = Submission::read(path)?;
    if !solution.files.keys().any(|name| kinds::is_source(name)) {
        let why =
            solution.refusal.unwrap_or_else(|| format!("there is no {} source in it", names_of(LANGUAGES)));
        return Err(bad_input(format!("{} is no solution: {why}", path.display())));
    }
    let mut written = Files::new();
    let mut place = path_from(dir, path)?;
    if place.is_empty() || place.starts_with("..") || Path::new(&place).is_absolute() {
        place = SOLUTION.to_owned();
        written.extend(
            solution.files.into_iter().map(|(name, content)| (format!("{SOLUTION}/{name}"), content)),
        );
    }
    let title = resolved(dir)?.file_name().unwrap_or_default().to_string_lossy().replace(['-', '_'], " ");
    let mut letters = title.chars();
    let title: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
    written.insert("spec.toml".to_owned(), scaffold::for_solution(&title, &place)?.into_bytes());
    Ok(written)
}
