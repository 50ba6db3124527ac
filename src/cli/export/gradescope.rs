//! `mazegrade export gradescope`.

use super::binary::{Binary, GRADESCOPE};
use crate::cli::{Exit, print};
use crate::common::error::{Result, bad_input};
use crate::common::files::Files;
use crate::common::text;
use crate::games::own_judge;
use crate::language::LANGUAGES;
use crate::spec::{Audience, Spec};
use std::path::PathBuf;

/// Write an autograder to upload to Gradescope
#[derive(clap::Args)]
#[command(after_help = "Example:
  mazegrade export gradescope room-maze autograder.zip

The zip holds hidden scenarios and the seed, so it is not for students.")]
pub struct Arguments {
    /// A built-in assignment, or a spec.toml or its folder
    spec: String,
    /// The file to write
    #[arg(value_name = "FILE.zip")]
    file: PathBuf,
    #[command(flatten)]
    binary: Binary,
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    let Arguments { spec, file, binary } = arguments;
    let spec = super::load(&spec)?;
    if !super::names_a_zip(&file) {
        return Err(bad_input(format!("{} is not the name of a .zip file", file.display())));
    }
    let programs = Files::from([
        ("setup.sh".to_owned(), script(&setup(&spec))),
        ("run_autograder".to_owned(), script(include_str!("templates/run_autograder"))),
        ("mazegrade".to_owned(), binary.read(GRADESCOPE)?),
    ]);
    let spec_files = super::spec_folder(&spec, Audience::Grader, "spec")?;
    super::write_zip(&file, &programs, &spec_files)?;

    let told = format!(
        "Wrote {}\nOn Gradescope, upload it under Configure Autograder, and set the autograder's points to {}.\n",
        file.display(),
        spec.max()
    );
    print(&text::safe(&told)).map(|()| Exit::Done)
}

/// The script that installs the toolchain of each language that the spec allows, and that of its judge.
fn setup(spec: &Spec) -> String {
    let judges = spec.judge.as_ref().map(|_| own_judge::LANGUAGE);
    let ids: Vec<&str> = spec.languages.iter().map(String::as_str).chain(judges).collect();
    let needed = LANGUAGES.iter().filter(|language| ids.contains(&language.id()));
    let installs: Vec<&str> = needed.map(|language| language.install_script()).collect();
    include_str!("templates/setup.sh").replace("# @TOOLCHAINS@", &installs.join("\n"))
}

/// A checkout on Windows may have given a script line endings that no shell accepts.
fn script(text: &str) -> Vec<u8> {
    text.replace("\r\n", "\n").into_bytes()
}
