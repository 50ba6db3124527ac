//! `mazegrade completions` and `mazegrade man`, both made from the commands' own definitions.

use super::{Exit, print};
use crate::common::error::{Context, Result};
use clap::CommandFactory;
use std::path::PathBuf;

/// Print a script that completes mazegrade's commands in a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  mazegrade completions bash > ~/.local/share/bash-completion/completions/mazegrade
  mazegrade completions fish > ~/.config/fish/completions/mazegrade.fish")]
pub struct Completions {
    shell: clap_complete::Shell,
}

/// Print the man page, or write one for each command
#[derive(clap::Args)]
#[command(after_help = "Examples:
  mazegrade man | man -l -
  mazegrade man ~/.local/share/man/man1")]
pub struct Man {
    /// A folder for the pages
    dir: Option<PathBuf>,
}

pub fn completions(arguments: Completions) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut super::Arguments::command(), "mazegrade", &mut script);
    print(&String::from_utf8(script)?).map(|()| Exit::Done)
}

pub fn man(arguments: Man) -> Result<Exit> {
    let command = super::Arguments::command();
    if let Some(dir) = arguments.dir {
        let written = std::fs::create_dir_all(&dir).and_then(|()| clap_mangen::generate_to(command, &dir));
        return written.map(|()| Exit::Done).with_context(|| format!("cannot write to {}", dir.display()));
    }
    let mut page = Vec::new();
    clap_mangen::Man::new(command).render(&mut page)?;
    print(&String::from_utf8(page)?).map(|()| Exit::Done)
}
