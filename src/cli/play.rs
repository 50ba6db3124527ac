//! `mazegrade play`.

use super::{Exit, print};
use crate::error::{Result, bad_input};
use crate::program::{Session, Start, Turn};
use crate::spec::Spec;
use crate::text;
use std::io::BufRead;
use std::path::PathBuf;

/// Play the reference game
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  mazegrade play mouse-race\n  mazegrade play room-maze --seed 7\n  mazegrade play food-maze maze.txt"
)]
pub struct Arguments {
    /// A built-in assignment, or a spec.toml or its folder
    spec: String,
    /// The maze to load, for a game that reads one
    maze_file: Option<PathBuf>,
    /// Decides what is random in the game [default: the spec's seed]
    #[arg(long)]
    seed: Option<u64>,
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    let spec = Spec::load(&arguments.spec)?;
    let mut start = Start::seeded(arguments.seed.unwrap_or(spec.seed));
    if let Some(path) = arguments.maze_file {
        let name = path.display().to_string();
        let maze = std::fs::read(&path).map_err(|error| bad_input(format!("cannot read {name}: {error}")))?;
        start.files.insert(name.clone(), maze);
        start.arguments.push(name);
    }
    let reference = spec.game.reference();
    let (mut session, opening) = reference.start(&start)?;
    hand_over(&mut *session, opening)?;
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
        let Some(line) = lines.next() else { return Ok(turn) };
        turn = session.send(String::from_utf8_lossy(&line?).trim_end_matches('\r'))?;
    }
}
