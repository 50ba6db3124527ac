//! Plays one game: first whatever has not been tried, then the cheese, then a meeting with the cat.

use super::cat_watch::CatWatch;
use super::evidence::Evidence;
use super::live::LiveGame;
use crate::common::error::Result;
use crate::engine::keys::Effect;
use crate::engine::tour::Tour;
use crate::model::program::Phase;
use crate::reference::grid::{Cell, Direction, Passage, Terrain, distance};
use crate::reference::room_maze::{Maze, START, rooms};

/// Turns spent on the cat in one game, for each room along a side. New games bring new places.
const TURNS_WITH_THE_CAT: usize = 6;

/// Where no key works, the cat is watched for so many turns all the same.
const IDLE_TURNS: usize = 8;

/// The moves that a game tries before it turns to the cat.
#[derive(Clone, Copy, PartialEq)]
pub enum Tries {
    /// Those that no other game has.
    NewMoves,
    AllMoves,
    Nothing,
}

/// Plays until this game has nothing more to show, or for `most` turns.
pub fn play(game: &mut LiveGame, evidence: &Evidence, tries: Tries, seed: u64, most: usize) -> Result<()> {
    let (maze, keys) = (game.maze.clone(), &evidence.model.keys);
    // A cat with no way out hangs many a program, which no criterion is about.
    if game.cat.is_some_and(|cat| maze.contains(cat.room) && maze.neighbours(cat.room).is_empty()) {
        return Ok(());
    }
    let key_for = Direction::ALL.map(|way| keys.key_for(way));
    let mut tour = Tour::new(&maze, rooms(maze.size), vec![maze.cheese()], seed, |stride @ (room, way)| {
        let passage = maze.passage(room, way);
        // A new key is tried where it ought to work before it is tried against anything. But where another
        // seems dead, the two may be swapped, and this one may be the only way out.
        let is_wanted = match keys.effect(key_for[way as usize]?) {
            _ if tries == Tries::Nothing => false,
            Effect::Untried => passage == Passage::Open || (room == START && keys.has_dead_key()),
            _ => tries == Tries::AllMoves || evidence.wants(&maze, stride),
        };
        (!evidence.coverage.is_fatal(passage, stride)).then_some(is_wanted)
    });
    let mut turns_with_cat = 0;
    for _ in 0..most {
        let (from, cat) = (game.room, game.cat.map(|cat| cat.room).filter(|&cat| maze.contains(cat)));
        let way = tour.next(from, cat.as_slice()).or_else(|| {
            turns_with_cat += 1;
            let cat = cat.filter(|_| turns_with_cat <= TURNS_WITH_THE_CAT * maze.size as usize)?;
            let steps = tour.ways_on(from).filter(|&(_, to)| to != from);
            let idle = Some(Direction::Down).filter(|_| keys.none_works() && turns_with_cat < IDLE_TURNS);
            let roam = steps.max_by_key(|&(_, to)| distance(cat, to) > 1).map(|(way, _)| way).or(idle);
            towards_cat(&tour, &maze, &evidence.cats, from, cat)
                .or(roam.filter(|_| evidence.cats.wants_watching()))
        });
        let Some(way) = way.filter(|_| game.goes_on()) else { break };
        let key = key_for[way as usize].unwrap_or(way);
        game.press(key)?;
        tour.note((from, way), game.room);
        let is_surprise = keys.effect(key) == Effect::Untried && ![from, from.step(way)].contains(&game.room);
        if is_surprise || !maze.contains(game.room) {
            break;
        }
    }
    // A game that goes on at the cheese may only be a turn late.
    let back = Direction::ALL.into_iter().find(|&way| maze.allows(maze.cheese(), way));
    match back.and_then(|way| keys.key_for(way)) {
        Some(key) if game.now().phase == Phase::Waiting && game.now().mouse == Some(maze.cheese()) => {
            game.press(key)
        }
        _ => Ok(()),
    }
}

/// A move that ends beside the cat, or in its room if it will not come by itself, or the first on the way there.
fn towards_cat(tour: &Tour, maze: &Maze, cats: &CatWatch, from: Cell, cat: Cell) -> Option<Direction> {
    let (walks_in, beside) = (cats.wants_walk_in(), maze.neighbours(cat));
    let is_bait = |(room, way), to| beside.contains(&to) && cats.wants_catch(maze.passage(room, way));
    let may_go = |_, to| to != maze.cheese() && (walks_in || to != cat);
    tour.first_step(from, may_go, |stride, to| if walks_in { to == cat } else { is_bait(stride, to) })
}
