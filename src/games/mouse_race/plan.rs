//! The games that try every key in every cell and reach the cheese.

use super::observation::{Purpose, ends_near_the_cat};
use super::player::Player;
use crate::common::dice::game_seed;
use crate::common::error::Result;
use crate::engine::keys::Effect;
use crate::engine::lexicon::mazes::KEY_SETS;
use crate::engine::readers::words::distinct;
use crate::engine::tour::Tour;
use crate::games::scenario::Scenario;
use crate::reference::grid::{Direction, Passage, Terrain, routes};

/// Long enough for a recited game to turn a corner.
const ONE_KEY_PRESSES: usize = 6;

/// A bound that only a program which keeps ending the tour comes near. A new game counts as ten turns.
const MOST_TURNS_PER_CELL: usize = 60;

/// A cat bars the way in fewer than three games of four, and 0.75^60 is far below one in a million.
const TRIES_PAST_A_CAT: usize = 60;

/// Where the first step of a game is not taken, what looks like a prompt for it may be none.
pub fn check_the_opening(player: &Player) -> Result<()> {
    let mut game = player.begin_from(player.records[0].run.start.clone(), Purpose::Any)?;
    winning_keys(player, 0).into_iter().take(1).try_for_each(|key| player.press(&mut game, key))?;
    if game.goes_on() && game.now().mouse == game.observations[0].mouse {
        player.dialogue.doubt_the_opening();
    }
    Ok(())
}

pub fn play(player: &mut Player) -> Result<()> {
    for (key, _) in player.meant.clone() {
        let game = player.begin(Purpose::OneKey)?;
        player.play_out(game, &[key; ONE_KEY_PRESSES])?;
    }
    explore(player)?;
    let mut unserved = Direction::ALL.to_vec();
    while let Some(way) = find_another_key(player, &unserved)? {
        unserved.retain(|&other| other != way);
        explore(player)?;
    }
    // Two wins that differ by a bump show its cost even in a program that shows only the final score.
    win(player, 0)?;
    win(player, 1)
}

pub fn play_scenario(player: &mut Player, scenario: &Scenario) -> Result<()> {
    let rules = &player.edition.race.rules;
    let is_move = |key: &&String| rules.keys.direction(key).is_some() || rules.is_undo(key);
    let game = player.begin(if scenario.hidden { Purpose::Hidden } else { Purpose::Any })?;
    player.play_out(game, &Vec::from_iter(scenario.input.iter().filter(is_move))).map(drop)
}

/// The keys of a shortest game that begins with this many bumps, if the maze can be won.
pub fn winning_keys<'a>(player: &Player<'a>, bumps: usize) -> Vec<&'a str> {
    let maze = &player.dialect.walkable;
    let steps = maze.shortest_game().unwrap_or_default().into_iter().map(|way| player.key_for(way));
    player.key_to_bump(maze.start).into_iter().cycle().take(bumps).chain(steps).collect()
}

fn win(player: &mut Player, bumps: usize) -> Result<()> {
    for attempt in 0..TRIES_PAST_A_CAT {
        // Where every game has the same cat, only other keys give it another walk.
        let keys = winning_keys(player, attempt.checked_sub(TRIES_PAST_A_CAT / 2).unwrap_or(bumps));
        let game = player.begin(Purpose::Any)?;
        if !ends_near_the_cat(&player.play_out(game, &keys)?.observations) {
            break;
        }
    }
    Ok(())
}

/// What is left to try. A key that has not been seen to work is tried only where it ought to.
pub fn tour(player: &Player, ends_on_the_cheese: bool) -> Tour {
    let (maze, seed) =
        (&player.dialect.walkable, game_seed(player.dialogue.seed, player.records.len() as u64));
    let effects =
        Direction::ALL.map(|way| player.keys.keys_for(way).pop().map(|key| player.keys.effect(key)));
    Tour::new(maze, maze.open_cells(), vec![maze.cheese], seed, |stride @ (cell, way)| {
        let (effect, passage) = (effects[way as usize]?, maze.passage(cell, way));
        let is_wanted = match effect {
            Effect::Untried => passage == Passage::Open,
            _ => {
                player.coverage.wants(passage, stride)
                    || (ends_on_the_cheese && cell.step(way) == maze.cheese)
            }
        };
        (passage != Passage::Edge && !player.coverage.is_fatal(passage, stride)).then_some(is_wanted)
    })
}

fn explore(player: &mut Player) -> Result<()> {
    let mut turns_left = MOST_TURNS_PER_CELL * player.dialect.walkable.open_cells().count();
    while turns_left > 0
        && !player.dialogue.budget.is_low()
        && tour(player, false).next(player.dialect.walkable.start, &[]).is_some()
    {
        // Where the mouse is not drawn, only the ending shows that it went as reckoned.
        let (mut game, mut tour) = (player.begin(Purpose::Any)?, tour(player, !player.dialect.shows_mouse));
        while game.goes_on()
            && game.observations.len() < turns_left
            && let Some(way) = tour.next(game.now().mouse, game.now().cat.as_slice())
            && let Some(key) = player.keys.keys_for(way).pop()
        {
            let from = game.now().mouse;
            player.press(&mut game, key)?;
            tour.note((from, way), game.now().mouse);
        }
        turns_left = turns_left.saturating_sub(10 + player.end(game)?.observations.len());
    }
    Ok(())
}

/// Looks for a key that goes one of these ways where none does, so that a dead key does not hide the cheese.
/// Returns the way that it looked at.
fn find_another_key(player: &mut Player, ways: &[Direction]) -> Result<Option<Direction>> {
    let (maze, rules) = (&player.dialect.walkable, &player.edition.race.rules);
    let reached = routes(maze.start, &Direction::ALL, |cell, way| {
        let works = player.keys.effect(player.key_for(way)) == Effect::Moves(way);
        Some(maze.destination(cell, way)).filter(|&to| works && to != maze.cheese)
    });
    let route_to = |&way: &Direction| {
        let places = reached.iter().filter(|&(&cell, _)| maze.allows(cell, way));
        places.map(|(_, route)| (way, route)).min_by_key(|(_, route)| route.len())
    };
    let mut unserved =
        ways.iter().filter(|&&way| player.dialect.shows_mouse && player.keys.key_for(way).is_none());
    let Some((way, route)) = unserved.find_map(route_to) else { return Ok(None) };
    let route: Vec<&str> = route.iter().map(|&way| player.key_for(way)).collect();
    let unseen = player.meant.iter().map(|&(key, _)| key);
    let unseen = unseen.filter(|&key| matches!(player.keys.effect(key), Effect::Dead | Effect::Untried));
    let usual = [["N", "S", "W", "E"]].into_iter().chain(KEY_SETS).map(|keys| keys[way as usize]);
    // A key that was never seen to work may go another way than it is meant to.
    for other in
        distinct(unseen.chain(usual.filter(|key| player.keys.assumed(key).is_none() && !rules.is_undo(key))))
    {
        if player.keys.key_for(way).is_some() || player.dialogue.budget.is_low() {
            break;
        }
        let is_new = player.keys.assumed(other).is_none();
        player.meant.extend(is_new.then_some((other, way)));
        let game = player.begin(Purpose::Any)?;
        player.play_out(game, &[route.as_slice(), &[other]].concat())?;
        if is_new && player.keys.effect(other).direction().is_none() {
            player.forget_last_key();
        }
    }
    Ok(Some(way))
}
