//! A game beside the reference's text for it.

use super::observation::{Record, ghosts_in};
use super::player::Player;
use super::score::Scores;
use crate::engine::keys::KeyMap;
use crate::engine::verdict::{Fault, Topic};
use crate::engine::witness::{self, Expected, Side, lawful_cell, lines_with};
use crate::model::finding::Loss;
use crate::reference::food_maze::{Rules, State, Tile};
use crate::reference::grid::{Cell, Terrain};

/// The reference takes each turn from the place and the score that the program showed before it, with
/// the program's own keys and ghosts, so that only the fault makes the two differ.
pub fn shown(player: &Player, keys: &KeyMap<char>, scores: &Scores, fault: &Fault) -> Loss {
    let game = &player.games[fault.at.game];
    let rules = &with_chosen_glyphs(player, game);
    let mut state = State { player: game.start(), ghosts: Vec::new(), ..State::new(game.maze.clone()) };
    let (mut due, mut expected, mut ghosts) = (state.clone(), Vec::new(), Vec::new());
    for (step, seen) in game.observations[..=fault.at.step].iter().enumerate() {
        let topic = (step == fault.at.step).then_some(&fault.topic);
        let way =
            |key| if topic == Some(&Topic::Key) { rules.keys.direction_of(key) } else { keys.assumed(key) };
        due = State { player: seen.from, ..state.clone() };
        due.take_turn(rules, seen.key.and_then(way));
        ghosts =
            seen.page.picture().map_or_else(Vec::new, |picture| ghosts_in(picture, &player.ghost_glyphs));
        due.ghosts = ghosts.iter().copied().filter(|&ghost| due.maze.tile(ghost) != Tile::Wall).collect();
        if topic == Some(&Topic::Hunter) {
            let step =
                |&ghost: &Cell| lawful_cell(due.maze.neighbours(ghost), ghosts.first().copied(), topic);
            due.ghosts = state.ghosts.iter().filter_map(step).filter(|&ghost| ghost != due.player).collect();
        }
        let reply = due.screen(rules);
        let text = witness::with_ending(reply.text, topic.filter(|_| reply.over));
        expected.push(Expected { text, last_turn: seen.lines });
        // Food is gone only where the program's own player has been.
        state.player = seen.to.unwrap_or(seen.from);
        state.take_turn(rules, None);
        state.score = scores.of(seen).unwrap_or(state.score);
        state.ghosts = if ghosts.is_empty() { state.ghosts } else { ghosts.clone() };
    }
    let cells = if fault.topic == Topic::Hunter {
        [due.ghosts, ghosts].concat()
    } else {
        vec![due.player, state.player]
    };
    let mark = |side, text: &str| {
        let (page, height) = (game.reader.read(text, &game.maze), game.maze.rows() as usize);
        let (rows, score) = match side {
            Side::Expected => (Vec::from_iter(0..height), vec![height]),
            Side::Actual => (page.rows.clone(), lines_with(text, &scores.line_in(&page))),
        };
        witness::marks(&fault.topic, side, text, &rows, &cells).unwrap_or(score)
    };
    fault.loss.clone().shown_by(witness::beside(&game.run, &expected, mark))
}

/// Students choose their glyphs for food and ghost, so those must not show as differences.
fn with_chosen_glyphs(player: &Player, game: &Record) -> Rules {
    let mut rules = player.rules.clone();
    let food = game.reader.glyph_of(Tile::Food).letter().filter(|_| game.reader.draws_food());
    rules.glyphs.food = food.unwrap_or(rules.glyphs.food);
    rules.glyphs.ghost =
        player.ghost_glyphs.iter().find_map(|glyph| glyph.letter()).unwrap_or(rules.glyphs.ghost);
    rules
}
