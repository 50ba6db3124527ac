//! `mazegrade new`.

mod from_tests;

use super::route::{path_from, resolved, spec_from};
use super::{Exit, print};
use crate::common::error::{Result, bad_input};
use crate::common::files::{self, Files};
use crate::common::{text, toml_file};
use crate::games::scripted::By;
use crate::language::{LANGUAGES, names_of};
use crate::spec::{Spec, scaffold};
use crate::submission::{Submission, kinds};
use include_dir::{Dir, include_dir};
use std::path::{Path, PathBuf};

const SOLUTION: &str = "solution";
const MOST_FILES_LISTED: usize = 20;

static EXAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/examples");

/// Start a spec of your own: from your solution, your tests, an example or another spec
#[derive(clap::Args)]
#[command(
    group(clap::ArgGroup::new("reference").required(true)),
    after_help = "Examples:
  mazegrade new change-maker --solution Change.java --by meaning
  mazegrade new lab3 --tests lab3-tests
  mazegrade new my-lab --example calculator
  mazegrade new my-race --from mouse-race"
)]
pub struct Arguments {
    /// The folder for the new spec
    dir: PathBuf,
    /// Your solution, which is copied in: a file, folder or archive
    #[arg(long, value_name = "PATH", group = "reference")]
    solution: Option<PathBuf>,
    /// How output is compared with the solution's [default: text]
    #[arg(long, conflicts_with_all = ["tests", "example", "from"])]
    by: Option<By>,
    /// A folder of pairs NAME.in and NAME.out or NAME.ans, which are copied in
    #[arg(long, value_name = "FOLDER", group = "reference")]
    tests: Option<PathBuf>,
    /// A whole lab to edit: calculator, doors, account or guess
    #[arg(long, value_name = "NAME", group = "reference")]
    example: Option<String>,
    /// The spec to extend: a built-in assignment, or a spec.toml or its folder
    #[arg(long, value_name = "SPEC", group = "reference")]
    from: Option<String>,
}

pub fn run(Arguments { dir, solution, by, tests, example, from }: Arguments) -> Result<Exit> {
    if dir.exists() && !dir.is_dir() {
        return Err(bad_input(format!("{} is a file, and a spec needs a folder", dir.display())));
    }
    let shown = text::safe_line(&dir.display().to_string());
    let to_verify = format!("change what you like in it, then run: mazegrade verify {shown}");
    let (mut written, next) = match (from, example, tests) {
        (Some(parent), ..) => (edition(&dir, &parent)?, to_verify),
        (_, Some(name), _) => (example_named(&name)?, to_verify),
        (.., Some(tests)) => (
            from_tests::files(&title_of(&dir)?, &tests)?,
            format!("set the points in it, then run: mazegrade grade {shown} CLASS"),
        ),
        _ => (
            with_solution(&dir, &solution.unwrap_or_default(), by.unwrap_or(By::Text))?,
            format!(
                "write scenarios in it and run: mazegrade record {shown}\nOr play one: mazegrade record {shown} --add ID"
            ),
        ),
    };
    // Tests that already lie where they belong stay as they are.
    written.retain(|name, content| {
        !name.starts_with("tests/") || std::fs::read(dir.join(name)).ok().as_ref() != Some(content)
    });
    let tops = written.keys().filter_map(|name| name.split('/').next());
    if let Some(taken) = tops.map(|top| dir.join(top)).find(|path| path.exists()) {
        return Err(bad_input(format!("{} is already there; nothing was written", taken.display())));
    }
    files::write_all(&written, &dir)?;
    let names: Vec<String> = written
        .keys()
        .map(|name| format!("Wrote {}", text::safe_line(&dir.join(name).display().to_string())))
        .collect();
    print(&(text::first_lines(&names.join("\n"), MOST_FILES_LISTED).join("\n") + "\n"))?;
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

fn example_named(name: &str) -> Result<Files> {
    let names = || EXAMPLES.dirs().filter_map(|folder| folder.path().to_str());
    if !names().any(|known| known == name) {
        return Err(bad_input(toml_file::unknown("example", name, names())));
    }
    Ok(files::embedded(&EXAMPLES, name))
}

fn with_solution(dir: &Path, path: &Path, by: By) -> Result<Files> {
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
    let spec = match by {
        By::Meaning => scaffold::by_meaning(&title_of(dir)?, &place),
        By::Text => scaffold::for_solution(&title_of(dir)?, &place)?,
    };
    written.insert("spec.toml".to_owned(), spec.into_bytes());
    Ok(written)
}

fn title_of(dir: &Path) -> Result<String> {
    let name = resolved(dir)?.file_name().unwrap_or_default().to_string_lossy().replace(['-', '_'], " ");
    let mut letters = name.chars();
    Ok(letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect())
}
