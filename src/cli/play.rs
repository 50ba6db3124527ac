//! `mazegrade play`.

use super::{Exit, print, project};
use crate::common::error::{Result, bad_input};
use crate::common::text;
use crate::fixtures::reference;
use crate::model::program::{End, Session, Start, Turn};
use crate::spec::Spec;
use std::io::BufRead;
use std::path::PathBuf;

/// Play the reference game
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  mazegrade play mouse-race\n  mazegrade play room-maze --seed 7\n  mazegrade play food-maze maze.txt"
)]
pub struct Arguments {
    /// A built-in assignment, or a spec.toml or its folder [default: the one that the project was started from]
    spec: Option<String>,
    /// The file to name as its argument, such as a maze
    maze_file: Option<PathBuf>,
    /// Decides what is random in the game [default: the spec's seed]
    #[arg(long)]
    seed: Option<u64>,
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    let spec = Spec::load_draft(&arguments.spec.map_or_else(project::current_spec, Ok)?)?;
    let mut start = Start::seeded(arguments.seed.unwrap_or(spec.seed));
    if let Some(path) = arguments.maze_file {
        let name = path.display().to_string();
        let maze = std::fs::read(&path).map_err(|error| bad_input(format!("cannot read {name}: {error}")))?;
        // A solution runs in a folder of its own, where the file has no path.
        let bare_name = path.file_name().filter(|_| spec.is_scripted());
        let name = bare_name.map_or(name, |bare| bare.to_string_lossy().into_owned());
        start.files.insert(name.clone(), maze);
        start.arguments.push(name);
    }
    let last = reference::with_program(&spec, |program| {
        let (mut session, opening) = program.start(&start)?;
        hand_over(&mut *session, opening)
    })?;
    if let Some(failure) = last.failure() {
        eprintln!("\nThe solution {}.", text::safe_line(&failure.what));
    }
    Ok(Exit::Done)
}

/// Shows the turn, then passes each line from the keyboard to the program until one of them ends.
pub fn hand_over(session: &mut dyn Session, mut turn: Turn) -> Result<Turn> {
    let mut lines = std::io::stdin().lock().split(b'\n');
    loop {
        print(&text::safe(&text::plain(&turn.text)))?;
        if turn.end.is_some() {
            return Ok(turn);
        }
        turn = match lines.next() {
            Some(line) => session.send(String::from_utf8_lossy(&line?).trim_end_matches('\r'))?,
            None => match session.close_input()? {
                // Many correct programs crash or flood at the end of input, which is not worth showing.
                last @ Turn { end: Some(End::Exited(_)), .. } => last,
                _ => return Ok(turn),
            },
        };
    }
}
