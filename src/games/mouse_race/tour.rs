//! The games that try every key in every cell and reach the cheese.

use super::evidence::{cat_is_near, ends_near_the_cat};
use super::frame::{Phase, Purpose};
use super::player::{Player, Round};
use crate::error::Result;
use crate::reference::grid::{Cell, Direction, Terrain, routes};
use std::collections::{BTreeMap, BTreeSet};

/// Long enough for a recited game to turn a corner.
const ONE_KEY_PRESSES: usize = 6;

/// After this many bad ends of one key, at walls or in the open, more of them tell nothing new.
const MOST_MISHAPS: usize = 4;

/// A cat bars the way in fewer than three games of four, and 0.75^60 is far below one in a million.
const TRIES_PAST_A_CAT: usize = 60;

/// What else programs take for up, down, left and right. These find the cheese when a key is dead.
const OTHER_KEYS: [[&str; 7]; 4] = [
    ["n", "N", "w", "u", "i", "north", "up"],
    ["s", "S", "x", "d", "k", "south", "down"],
    ["w", "W", "a", "l", "j", "west", "left"],
    ["e", "E", "d", "r", "l", "east", "right"],
];

pub fn play(player: &mut Player) -> Result<()> {
    let keys = Direction::ALL.map(|direction| player.game.race.rules.keys.of(direction).to_owned());
    for key in &keys {
        if !player.is_weary() {
            let round = player.begin(Purpose::OneKey)?;
            player.play_out(round, [key; ONE_KEY_PRESSES])?;
        }
    }
    let mut tour = Tour { keys: keys.into(), ..Tour::default() };
    tour.explore(player)?;
    while tour.find_another_key(player)? {
        tour.explore(player)?;
    }
    // Two wins that differ by a bump show its cost even in a program that shows only the final score.
    win(player, 0)?;
    win(player, 1)
}

/// The keys of a shortest game that begins with this many bumps.
pub fn winning_keys(player: &Player, bumps: usize) -> Option<Vec<String>> {
    let maze = &player.dialect.maze;
    let wall = Direction::ALL.into_iter().find(|&direction| !maze.allows(maze.start, direction));
    let directions = wall.into_iter().cycle().take(bumps).chain(maze.shortest_game()?);
    Some(directions.map(|direction| player.key_for(direction)).collect())
}

fn win(player: &mut Player, bumps: usize) -> Result<()> {
    let Some(keys) = winning_keys(player, bumps) else { return Ok(()) };
    for attempt in 0..TRIES_PAST_A_CAT {
        // Where every game has the same cat, only other keys give it another walk.
        let delay = if attempt < TRIES_PAST_A_CAT / 2 {
            None
        } else {
            winning_keys(player, attempt - TRIES_PAST_A_CAT / 2)
        };
        let round = player.begin(Purpose::Any)?;
        player.play_out(round, delay.as_ref().unwrap_or(&keys))?;
        let frames = &player.records.last().expect("a game was just played").frames;
        if !ends_near_the_cat(frames) || player.is_weary() {
            break;
        }
    }
    Ok(())
}

/// A map made by trying keys, which assumes nothing about what each does.
#[derive(Default)]
struct Tour {
    keys: Vec<String>,
    /// Where a key, by its index, last led from a cell, if the game went on.
    leads_to: BTreeMap<(Cell, usize), Cell>,
    tried: BTreeSet<(Cell, usize)>,
    /// By key, and whether it was aimed at a wall.
    mishaps: BTreeMap<(usize, bool), usize>,
    other_keys_tried: BTreeSet<&'static str>,
}

impl Tour {
    fn explore(&mut self, player: &mut Player) -> Result<()> {
        let mut turns_left = 60 * player.dialect.maze.open_cells().count();
        while turns_left > 0 && !player.is_weary() && self.plan(player, player.dialect.maze.start).is_some() {
            let mut round = player.begin(Purpose::Any)?;
            // A restart counts as some turns, so that a program that ends at once cannot keep the tour going.
            turns_left = turns_left.saturating_sub(10);
            while let Some(plan) =
                self.plan(player, round.now().mouse).filter(|_| round.goes_on() && turns_left > 0)
            {
                for key in plan {
                    turns_left = turns_left.saturating_sub(1);
                    if !self.step(player, &mut round, key)? {
                        break;
                    }
                }
            }
            player.end(round)?;
        }
        Ok(())
    }

    /// Presses a key and maps where it led. Says whether that was as the map had it.
    fn step(&mut self, player: &mut Player, round: &mut Round, key: usize) -> Result<bool> {
        let before = round.now().clone();
        let is_at_wall = self.is_at_wall(player, before.mouse, key);
        player.press(round, &self.keys[key])?;
        let (edge, now) = ((before.mouse, key), round.now());
        if round.goes_on() {
            self.tried.insert(edge);
            return Ok(self.leads_to.insert(edge, now.mouse) == Some(now.mouse));
        }
        let met_the_cat = now.phase != Phase::Failed && cat_is_near(&before, now);
        if !met_the_cat {
            // A step that worked before and ends the game now is no dead end: the game was too long.
            if self.tried.insert(edge) || now.phase == Phase::Playing {
                self.leads_to.remove(&edge);
            }
            *self.mishaps.entry((key, is_at_wall)).or_default() +=
                usize::from(now.mouse != player.dialect.maze.cheese);
        }
        Ok(false)
    }

    fn is_at_wall(&self, player: &Player, cell: Cell, key: usize) -> bool {
        player
            .direction_of(&self.keys[key])
            .is_some_and(|direction| !player.dialect.maze.allows(cell, direction))
    }

    fn routes(&self, from: Cell) -> BTreeMap<Cell, Vec<usize>> {
        routes(from, &Vec::from_iter(0..self.keys.len()), |cell, key| {
            self.leads_to.get(&(cell, key)).copied()
        })
    }

    /// The keys to the nearest thing not yet tried. The cheese comes last, as the end of a long game.
    fn plan(&self, player: &Player, from: Cell) -> Option<Vec<usize>> {
        let maze = &player.dialect.maze;
        let target = |cell: Cell, key: usize| {
            player.direction_of(&self.keys[key]).map(|direction| cell.step(direction))
        };
        let untried = |cell: Cell| {
            (0..self.keys.len()).filter(move |&key| {
                !self.tried.contains(&(cell, key))
                    && target(cell, key).is_none_or(|target| maze.contains(target))
                    && self
                        .mishaps
                        .get(&(key, self.is_at_wall(player, cell, key)))
                        .is_none_or(|&count| count < MOST_MISHAPS)
            })
        };
        let cost = |cell: Cell, key: usize, distance: usize| {
            (target(cell, key) == Some(maze.cheese), distance, !self.is_at_wall(player, cell, key))
        };
        if let Some(key) =
            untried(from).min_by_key(|&key| cost(from, key, 0)).filter(|&key| !cost(from, key, 0).0)
        {
            return Some(vec![key]);
        }
        let routes = self.routes(from);
        let choices =
            routes.iter().flat_map(|(&cell, route)| untried(cell).map(move |key| (cell, key, route)));
        let (_, key, route) = choices.min_by_key(|&(cell, key, route)| cost(cell, key, route.len()))?;
        Some([route.as_slice(), &[key]].concat())
    }

    /// Looks for a key that goes a way that none of the tour's keys does.
    fn find_another_key(&mut self, player: &mut Player) -> Result<bool> {
        let routes = self.routes(player.dialect.maze.start);
        for direction in Direction::ALL {
            let is_served = self.keys.iter().any(|key| player.habits.steady(key) == Some(direction));
            let places = routes.iter().filter(|&(&cell, _)| player.dialect.maze.allows(cell, direction));
            let Some((_, route)) = places.min_by_key(|(_, route)| route.len()).filter(|_| !is_served) else {
                continue;
            };
            for other in OTHER_KEYS[direction as usize] {
                let is_taken =
                    self.keys.iter().any(|key| key == other) || player.game.race.rules.is_undo(other);
                if is_taken
                    || !player.dialect.draws_a_maze
                    || player.is_weary()
                    || !self.other_keys_tried.insert(other)
                {
                    continue;
                }
                let round = player.begin(Purpose::Any)?;
                player.play_out(round, route.iter().map(|&key| self.keys[key].as_str()).chain([other]))?;
                if player.habits.steady(other).is_some() {
                    self.keys.push(other.to_owned());
                    return Ok(true);
                }
            }
            self.other_keys_tried.clear();
        }
        Ok(false)
    }
}
