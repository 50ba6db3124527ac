//! What the handout quotes from a game's rules.

use super::edition::Edition;
use crate::model::program::Start;
use crate::reference::Console;
use crate::reference::grid::{Direction, Terrain};
use crate::reference::mouse_race::{SCORE, State};

pub fn of(game: &Edition) -> toml::Table {
    let (race, rules) = (&game.race, &game.race.rules);
    let messages = &rules.messages;
    let rows = race.rows(State { mouse: race.maze.start, cat: None, score: 0 });
    let maze = rows.into_iter().map(String::from_iter).collect::<Vec<_>>().join("\n");
    let fewest_moves = race.maze.shortest_game().unwrap_or_default().len() as i64;
    let bump = Direction::ALL.into_iter().find(|&direction| !race.maze.allows(race.maze.start, direction));
    let key = rules.keys.of(bump.unwrap_or(Direction::Up));
    let mut console = game.console(&Start::default());
    let sample = format!("{}{key}\n{}", console.open().text, console.answer(key).text);
    let facts: [(&str, toml::Value); 11] = [
        ("maze", maze.into()),
        ("sample", sample.into()),
        ("fewest_moves", fewest_moves.into()),
        ("best_score", (rules.cheese_bonus - fewest_moves * rules.move_cost).into()),
        ("bump_cost", rules.bump_cost().into()),
        ("welcome", messages.welcome.as_str().into()),
        ("score", messages.score.replace(SCORE, "N").into()),
        ("prompt", messages.prompt.as_str().into()),
        ("bump", messages.bump.as_str().into()),
        ("game_over", messages.game_over.as_str().into()),
        ("final_score", messages.final_score.replace(SCORE, "N").into()),
    ];
    facts.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}
