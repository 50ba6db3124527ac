//! `mazegrade export gradescope`.

use super::binary::Binary;
use crate::cli::{Exit, print};
use crate::error::{Result, bad_input};
use crate::files::{self, Files};
use crate::language::LANGUAGES;
use crate::spec::{Audience, Spec};
use crate::text;
use std::io::{Cursor, Write};
use std::path::PathBuf;
use zip::write::SimpleFileOptions;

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
    if !file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) || file.is_dir() {
        return Err(bad_input(format!("{} is not the name of a .zip file", file.display())));
    }
    let programs = Files::from([
        ("setup.sh".to_owned(), script(&setup(&spec))),
        ("run_autograder".to_owned(), script(include_str!("templates/run_autograder"))),
        ("mazegrade".to_owned(), binary.read()?),
    ]);
    let spec_files = super::spec_folder(&spec, Audience::Grader, "spec")?;

    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (files, mode) in [(programs, 0o755), (spec_files, 0o644)] {
        for (name, content) in files {
            zip.start_file(
                name,
                SimpleFileOptions::default().unix_permissions(mode).compression_level(Some(1)),
            )?;
            zip.write_all(&content)?;
        }
    }
    files::replace(&file, zip.finish()?.get_ref())?;

    let told = format!(
        "Wrote {}\nOn Gradescope, upload it under Configure Autograder, and set the autograder's points to {}.\n",
        file.display(),
        spec.max()
    );
    print(&text::safe(&told)).map(|()| Exit::Done)
}

/// The script that installs the toolchain of each language that the spec allows.
fn setup(spec: &Spec) -> String {
    let allowed = LANGUAGES.iter().filter(|language| spec.languages.iter().any(|id| id == language.id()));
    let installs: Vec<&str> = allowed.map(|language| language.install_script()).collect();
    include_str!("templates/setup.sh").replace("# @TOOLCHAINS@", &installs.join("\n"))
}

/// A checkout on Windows may have given a script line endings that no shell accepts.
fn script(text: &str) -> Vec<u8> {
    text.replace("\r\n", "\n").into_bytes()
}
