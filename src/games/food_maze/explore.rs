//! Chooses the games that the base criteria are judged on.

use super::mazes::{self, LARGEST, Mazes, SQUARE, TALL, WIDE};
use super::moves::{Clarity, Ground, Move, Moves};
use super::observation::{Record, ghosts_in};
use super::player::{Player, Setup};
use super::tally::MURKY_BREACHES_THAT_CONVICT;
use crate::common::error::{Result, bad_input};
use crate::common::text;
use crate::engine::keys::KeyMap;
use crate::engine::tour::{Stride, Tour};
use crate::engine::verdict::Fault;
use crate::games::scenario::Scenario;
use crate::model::program::Phase;
use crate::reference::food_maze::file::{self, GhostMarks};
use crate::reference::food_maze::{Maze, Tile};
use crate::reference::grid::{Cell, Direction, distance};
use std::collections::BTreeSet;

/// Mazes tried for one tour while a ghost keeps cutting it short.
const MAZES_PER_TOUR: usize = 3;

/// Ends a tour that a ghost or a faulty key keeps from finishing.
const MOST_TURNS: usize = 450;

pub struct Explorer<'a> {
    pub player: Player<'a>,
    pub mazes: Mazes,
}

impl Explorer<'_> {
    pub fn moves(&self) -> Moves<'_> {
        Moves::of(self.player.rules, &self.player.games)
    }

    pub fn setup(&mut self, make: impl FnOnce(&mut Mazes) -> Maze) -> Setup {
        // It may search without end for a cell that is far enough from the player to put a ghost on.
        self.mazes.only_largest |= self
            .player
            .undrawn
            .iter()
            .any(|(maze, run)| maze.rows() < self.player.rules.rows && run.last().has_hung());
        Setup {
            maze: make(&mut self.mazes),
            seed: self.player.dialogue.next_start().seed,
            text: None,
            name: None,
        }
    }

    /// Learns what each key does, tours three mazes, and then drills whatever has not come up.
    pub fn explore(&mut self) -> Result<()> {
        let keys = &self.player.rules.keys;
        let round = |round: usize| Direction::ALL.map(|way| keys.of(way)[round % keys.of(way).len()]);
        let warm_up: Vec<char> = (0..12).flat_map(round).collect();
        self.script(|mazes| mazes.clearing(SQUARE), &warm_up)?;
        self.drill(&[Ground::Empty])?;
        for size in [WIDE, TALL, LARGEST] {
            self.tour(size)?;
        }
        if !self.player.ghost_glyphs.is_empty() {
            self.try_the_brinks()?;
        }
        // A ghost that was seen only now puts in doubt what a key did before.
        self.drill(&[Ground::Empty, Ground::Wall, Ground::Food, Ground::Eaten, Ground::Target])
    }

    /// A ghost may keep a tour from the last row and column, where a wrong bound shows, so these games
    /// start beside them: at both ends, as a ghost may start at one.
    fn try_the_brinks(&mut self) -> Result<()> {
        use Direction::{Down, Left, Right, Up};
        let keys = self.moves().keys;
        let brinks =
            [(LARGEST, Right, [Up, Down]), (LARGEST, Down, [Left, Right]), (TALL, Down, [Left, Right])];
        for (size, way, sides) in brinks {
            for key in keys.keys_for(way) {
                for side in sides {
                    self.script(|mazes| mazes.brink(size, way, side), &[key])?;
                }
            }
        }
        Ok(())
    }

    pub fn play_scenario(&mut self, scenario: &Scenario) -> Result<()> {
        // Made for every scenario, so that giving one a maze does not change the others'.
        let mut setup = self.setup(|mazes| mazes.clearing(WIDE));
        setup.seed = scenario.seed.unwrap_or(setup.seed);
        let named = scenario.arguments.first().unwrap_or(&self.player.rules.file);
        if let Some((name, bytes)) = scenario.files.get_key_value(named).or(scenario.files.first_key_value())
        {
            let read = file::read(&text::decode(bytes).0, self.player.rules, GhostMarks::Standard);
            let place = |line| format!("scenario {}: {name}, line {line}", scenario.id);
            setup.maze =
                read.map_err(|broken| bad_input(format!("{}: {}", place(broken.line), broken.why)))?.maze;
            // A program need not know any code for a ghost.
            setup.maze.ghosts.clear();
        }
        let mut lines = scenario.input.iter().cloned();
        if let Some(game) = self.player.play(setup, |_| lines.next())? {
            game.is_hidden = scenario.hidden;
        }
        Ok(())
    }

    /// Shows what is said to a player who has not won.
    pub fn quit_at_once(&mut self) -> Result<()> {
        self.script(|mazes| mazes.clearing(SQUARE), &self.player.rules.keys.quit[..1])
    }

    fn script(&mut self, make: impl FnOnce(&mut Mazes) -> Maze, keys: &[char]) -> Result<()> {
        let setup = self.setup(make);
        self.replay(setup, keys)
    }

    fn replay(&mut self, setup: Setup, keys: &[char]) -> Result<()> {
        let mut keys = keys.iter().map(char::to_string);
        self.player.play(setup, |_| keys.next()).map(drop)
    }

    fn tour(&mut self, size: mazes::Size) -> Result<()> {
        for _ in 0..MAZES_PER_TOUR {
            let setup =
                self.setup(|mazes| if size == LARGEST { mazes.ringed(size) } else { mazes.any(size) });
            let (maze, keys, mut glyphs) = (&setup.maze, self.moves().keys, self.player.ghost_glyphs.clone());
            let (keys, targets) =
                (Direction::ALL.map(|way| keys.keys_for(way)), Vec::from_iter(maze.cells_of(Tile::Target)));
            let mut tour =
                Tour::new(maze, maze.cells(), targets.clone(), setup.seed, |stride @ (cell, way)| {
                    let is_due = size != LARGEST
                        || is_round_the_ring(maze, stride)
                        || targets.contains(&cell.step(way));
                    (!keys[way as usize].is_empty()).then_some(is_due && maze.tile(cell) != Tile::Wall)
                });
            // The keys of a direction take turns.
            let (mut last, mut taken) = (None, [0; 4]);
            let played = self.player.play(setup, |game| {
                let here = game.position();
                last.into_iter().for_each(|stride| tour.note(stride, here));
                glyphs.extend(&game.ghost_glyphs);
                let way = tour.next(here, &ghosts_in(game.latest_picture(), &glyphs))?;
                let (keys, taken) = (&keys[way as usize], &mut taken[way as usize]);
                (last, *taken) = (Some((here, way)), *taken + 1);
                (game.observations.len() <= MOST_TURNS).then(|| keys[*taken % keys.len()].to_string())
            })?;
            let is_done = played.is_none_or(|game| {
                game.now().phase == Phase::Failed
                    || targets.iter().any(|&target| distance(target, game.now().from) == 1)
            });
            if is_done || self.player.ghost_glyphs.is_empty() {
                break;
            }
        }
        Ok(())
    }

    /// Presses each key towards each of these grounds, again and again while a ghost clouds the outcome.
    fn drill(&mut self, grounds: &[Ground]) -> Result<()> {
        for round in 0..MURKY_BREACHES_THAT_CONVICT + 3 {
            let moves = self.moves();
            let mut wanted = Vec::new();
            for (key, meant) in self.player.rules.keys.moves() {
                let way = moves.keys.assumed(key).unwrap_or(meant);
                // Eaten food is reached by way of food, so that is for a later round.
                let has_eaten =
                    moves.of_key(key).any(|one| one.ahead() == Some(Ground::Food) && one.went_right());
                let is_possible = |ground: &&Ground| match ground {
                    Ground::Empty => true,
                    Ground::Eaten => has_eaten && moves.keys.key_for(way.opposite()).is_some(),
                    _ => moves.keys.is_usable(key),
                };
                let unsettled =
                    grounds.iter().filter(is_possible).filter(|&&ground| !is_settled(&moves, key, ground));
                wanted.extend(unsettled.map(|&ground| (key, way, ground)));
            }
            if wanted.is_empty() || (round > 1 && self.player.dialogue.budget.is_low()) {
                break;
            }
            let keys = moves.keys;
            wanted
                .into_iter()
                .try_for_each(|(key, way, ground)| self.drill_once(&keys, key, way, ground, round))?;
        }
        Ok(())
    }

    fn drill_once(
        &mut self,
        map: &KeyMap<char>,
        key: char,
        way: Direction,
        ground: Ground,
        round: usize,
    ) -> Result<()> {
        let back = map.key_for(way.opposite());
        let is_second_key = map.key_for(way) != Some(key);
        let (tiles, keys): (&[Tile], Vec<char>) = match (ground, back) {
            (Ground::Empty, _) => (&[Tile::Empty; 3], vec![key; 3]),
            (Ground::Wall, _) => (&[Tile::Wall], vec![key]),
            // Food on the way shows the score of a program that tells it only at the end.
            (Ground::Target, _) if is_second_key != (round % 2 == 1) => {
                (&[Tile::Food, Tile::Target], vec![key; 2])
            }
            (Ground::Target, _) => (&[Tile::Target], vec![key]),
            (Ground::Food | Ground::Eaten, Some(back)) => (&[Tile::Food], vec![key, back, key]),
            (Ground::Food | Ground::Eaten, None) => (&[Tile::Food, Tile::Empty], vec![key; 2]),
        };
        self.script(|mazes| mazes.lane(if round < 3 { SQUARE } else { WIDE }, way, tiles), &keys)
    }

    /// Plays games that may show a fault in fewer keys, and that tell which keys and cells it depends on.
    pub fn narrow_down(&mut self, fault: &Fault) -> Result<()> {
        let moves = self.moves();
        let found = moves.all.iter().find(|one| one.at == fault.at && !one.at.is_hidden);
        let Some(one) = found.filter(|_| !self.player.dialogue.budget.is_low()) else { return Ok(()) };
        let (keys, replays) = (moves.keys.clone(), replays(self.player.rules.keys.of(one.meant), one));
        let (key, way, seed) = (one.key, one.way, one.record.run.start.seed);
        // A refused step may come of checking the wrong cell, which shows at a wall.
        let wall = (one.was_refused() && one.ahead() == Some(Ground::Empty)).then_some(Ground::Wall);
        let grounds = [one.ahead(), one.here.filter(|&here| here == Ground::Eaten), wall];
        for ground in grounds.into_iter().flatten() {
            self.drill_once(&keys, key, way, ground, 0)?;
        }
        for (maze, keys) in replays {
            self.replay(Setup { maze, seed, text: None, name: None }, &keys)?;
        }
        Ok(())
    }
}

fn is_settled(moves: &Moves, key: char, ground: Ground) -> bool {
    let tried: Vec<&Move> = moves.of_key(key).filter(|one| one.ahead() == Some(ground)).collect();
    let telling = tried.iter().filter(|one| one.clarity == Clarity::Clear || one.went_right()).count();
    let murky = tried.iter().filter(|one| one.clarity == Clarity::Murky).count();
    let has_stopped = tried.iter().any(|one| one.clarity == Clarity::Clear && !one.goes_on());
    // Three steps tell a key that never works from one that fails in one place.
    let needed = if ground == Ground::Empty && !has_stopped { 3 } else { 1 };
    telling >= needed || murky >= MURKY_BREACHES_THAT_CONVICT
}

/// The same move from a start right at it, with each key of its direction and with an empty cell
/// ahead; then its last two moves; then the whole game without its detours.
fn replays(siblings: &[char], one: &Move) -> Vec<(Maze, Vec<char>)> {
    let steps = &one.record.observations[1..=one.at.step];
    let starting_at = |cell: Cell| {
        let mut maze = one.record.maze.clone();
        maze.start = cell;
        maze.set(cell, Tile::Empty);
        maze
    };
    let mut cleared = starting_at(one.after.from);
    if matches!(one.ahead(), Some(Ground::Food | Ground::Eaten)) {
        cleared.set(one.after.from.step(one.way), Tile::Empty);
    }
    let mut replays: Vec<(Maze, Vec<char>)> =
        siblings.iter().map(|&key| (cleared.clone(), vec![key])).collect();
    if one.ahead() == Some(Ground::Food) {
        replays.push((starting_at(one.after.from), vec![one.key]));
    }
    if let [_, .., before, _] = steps {
        replays.push((starting_at(before.from), before.key.into_iter().chain([one.key]).collect()));
        replays.push((one.record.maze.clone(), without_detours(one)));
    }
    replays
}

/// The keys up to a move, less every stretch that came back to where it began with nothing eaten.
fn without_detours(one: &Move) -> Vec<char> {
    let Record { maze, observations, .. } = one.record;
    let (mut keys, mut since_food): (Vec<char>, Vec<Cell>) = Default::default();
    let mut eaten = BTreeSet::new();
    for step in &observations[1..one.at.step] {
        let (Some(key), Some(to)) = (step.key, step.to) else { continue };
        keys.push(key);
        since_food.push(step.from);
        if maze.tile(to) == Tile::Food && eaten.insert(to) {
            since_food.clear();
        } else if let Some(earlier) = since_food.iter().position(|&cell| cell == to) {
            keys.truncate(keys.len() - (since_food.len() - earlier));
            since_food.truncate(earlier);
        }
    }
    keys.push(one.key);
    keys
}

/// Every row and column is crossed both ways, and the outer wall is bumped here and there.
fn is_round_the_ring(maze: &Maze, (cell, way): Stride) -> bool {
    match way {
        _ if maze.is_on_edge(cell.step(way)) => (cell.row + cell.column) % 8 == 0,
        Direction::Right => cell.row == 1,
        Direction::Down => cell.column == maze.columns() - 2,
        Direction::Left => cell.row == maze.rows() - 2,
        Direction::Up => cell.column == 1,
    }
}
