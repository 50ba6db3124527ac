// Build with: rustc --edition 2021 main.rs -o maze

mod maze;

use maze::Maze;
use std::io::{self, Write};

/// The first character of the next line that is not blank, or `None` at the end of input.
fn read_key() -> Option<char> {
    io::stdin().lines().map_while(Result::ok).find_map(|line| line.trim().chars().next())
}

/// Draws the maze and makes a move, over and over, until the player quits.
fn main_loop(maze: &mut Maze) {
    loop {
        maze.output();
        print!("{}", <<= facts.literal.prompt =>>);
        io::stdout().flush().expect("the prompt can be printed");
        let key = match read_key() {
            None | Some(<<= facts.literal.quit | join(" | ") =>>) => return,
            Some(key) => key,
        };
        maze.make_move(key);
    }
}

fn main() {
    let filename = std::env::args().nth(1).unwrap_or_else(|| "<<= rules.file =>>".to_string());
    match Maze::read(&filename) {
        Some(mut maze) => main_loop(&mut maze),
        None => {
            println!("Cannot read a maze from {filename}");
            std::process::exit(1);
        }
    }
}
