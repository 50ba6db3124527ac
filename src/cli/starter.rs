//! `mazegrade starter`.

use super::{Exit, print};
use crate::error::{Result, bad_input};
use crate::files;
use crate::spec::Spec;
use crate::toml_file::unknown;
use std::path::PathBuf;

/// Write the files that students start from
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mazegrade starter room-maze --lang cpp lab9")]
pub struct Arguments {
    /// A built-in assignment, or a spec.toml or its folder
    spec: String,
    /// java, cpp or rust
    #[arg(long)]
    lang: String,
    /// Where to write them
    #[arg(default_value = ".")]
    dir: PathBuf,
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    let Arguments { spec, lang, dir } = arguments;
    let spec = Spec::load(&spec)?;
    if !spec.languages.contains(&lang) {
        return Err(bad_input(unknown("allowed language", &lang, spec.languages.iter().map(String::as_str))));
    }
    let starter = spec.starter(&lang)?;
    if starter.is_empty() {
        return Err(bad_input(format!("{} has no starter for {lang}", spec.name)));
    }
    if let Some(taken) = starter.keys().map(|name| dir.join(name)).find(|path| path.exists()) {
        return Err(bad_input(format!("{} is already there; nothing was written", taken.display())));
    }
    files::write_all(&starter, &dir)?;
    for name in starter.keys() {
        print(&format!("Wrote {}\n", dir.join(name).display()))?;
    }
    Ok(Exit::Done)
}
