//! What the games that draw a maze have in common: reading a screen, and telling of a fault.

use crate::finding::{Loss, Witness};
use crate::program::{End, Play, Turn};

/// What people type to get past a question after a game, the most widely understood first.
const FAREWELLS: [&str; 8] = ["n", "", "no", "q", "quit", "exit", "0", "2"];

/// Answers "press Enter" or "play again?" until the program ends or `is_new_game` says of a turn that
/// it has started over. Returns what it printed before either. The answers are guesses, so a crash that
/// follows one is not the program's fault.
pub fn dismiss(play: &mut Play, is_new_game: impl Fn(&str) -> bool) -> crate::error::Result<String> {
    let mut printed = String::new();
    for answer in FAREWELLS {
        if !play.is_waiting() {
            break;
        }
        let text = &play.send(answer)?.text;
        if is_new_game(text) {
            break;
        }
        printed.push('\n');
        printed.push_str(text);
    }
    Ok(printed)
}

/// Says how a program stopped on a turn where it should have gone on.
pub fn stopped(turn: &Turn, when: &str) -> Loss {
    match &turn.end {
        Some(End::Failed(failure)) => {
            Loss::new(format!("{when}, the program {}.", failure.what)).at(failure.place.clone())
        }
        _ => Loss::new(format!("{when}, the program ended.")),
    }
}

/// Of several losses for one mistake, the one to tell: not hidden if possible, and with the fewest keys.
pub fn shortest(losses: impl IntoIterator<Item = Loss>) -> Option<Loss> {
    let keys = |witness: &Witness| witness.keys.len();
    losses.into_iter().min_by_key(|loss| (loss.hidden, loss.witness.as_ref().map_or(usize::MAX, keys)))
}
