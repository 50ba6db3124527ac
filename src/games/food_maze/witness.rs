//! A game beside the reference's text for it.

use super::picture::Glyph;
use super::record::{Record, ghosts_in};
use crate::finding::Witness;
use crate::reference::food_maze::{Rules, State, Tile};
use std::collections::{BTreeMap, BTreeSet};

/// The reference takes each turn from the place and the score that the program showed before it, with
/// the program's own ghosts, so that only a mistake makes the two differ. `score` is by scene.
pub fn of(
    rules: &Rules,
    game: &Record,
    scene: usize,
    ghost_glyphs: &BTreeSet<Glyph>,
    score: impl Fn(usize) -> Option<i64>,
) -> Witness {
    let rules = &with_chosen_glyphs(rules, game, ghost_glyphs);
    let mut state = State { player: game.start, ..State::new(game.maze.clone()) };
    let mut expected = BTreeMap::new();
    for (index, shown) in game.scenes().enumerate().take(scene + 1) {
        if let Some(step) = index.checked_sub(1).map(|step| &game.steps[step]) {
            state.player = step.from;
            state.score = score(index - 1).unwrap_or(state.score);
            let mut moved = state.clone();
            moved.take_turn(rules, step.key.and_then(|key| rules.keys.direction_of(key)));
            // Food is gone only where the program's own player has been.
            let trodden = step.to.filter(|&to| state.maze.tile(to) == Tile::Food);
            trodden.into_iter().for_each(|cell| state.maze.set(cell, Tile::Empty));
            state.score += rules.food * i64::from(trodden.is_some());
            moved.ghosts =
                shown.picture().map(|picture| ghosts_in(picture, ghost_glyphs)).unwrap_or_default();
            moved.ghosts.retain(|&ghost| moved.maze.tile(ghost) != Tile::Wall);
            expected.insert(shown.turn, moved.screen(rules).text);
        } else {
            state.ghosts = ghosts_in(&game.reader.first, ghost_glyphs);
            expected.insert(shown.turn, state.screen(rules).text);
        }
    }
    Witness::of(&game.run, game.scene(scene).turn, |turn| expected.get(&turn).cloned().unwrap_or_default())
}

/// Students choose their glyphs for food and ghost, so those must not show as differences.
fn with_chosen_glyphs(rules: &Rules, game: &Record, ghost_glyphs: &BTreeSet<Glyph>) -> Rules {
    let mut rules = rules.clone();
    let food = game.reader.glyph_of(Tile::Food).letter().filter(|_| game.reader.draws_food());
    rules.glyphs.food = food.unwrap_or(rules.glyphs.food);
    rules.glyphs.ghost = ghost_glyphs.iter().find_map(|glyph| glyph.letter()).unwrap_or(rules.glyphs.ghost);
    rules
}
