//! Chooses the games that the base criteria are judged on.

use super::evidence::{Fault, MURKY_BREACHES_THAT_CONVICT};
use super::mazes::{self, LARGEST, Mazes, SQUARE, TALL, WIDE};
use super::moves::{Clarity, Ground, Move, Moves};
use super::player::{NoShow, Player, Setup};
use super::record::{Record, has_hung};
use super::tour::{Controls, Stride, Tour};
use crate::dice::game_seed;
use crate::error::{Result, bad_input};
use crate::games::Scenario;
use crate::reference::food_maze::file::{self, GhostMarks};
use crate::reference::food_maze::{Maze, Tile};
use crate::reference::grid::{Cell, Direction};
use crate::text;
use std::collections::{BTreeMap, BTreeSet};

/// Mazes tried for one tour while a ghost keeps cutting it short.
const MAZES_PER_TOUR: usize = 3;

/// Each costs the whole time limit, so no more are sought on the same ground, or in small mazes.
const HANGS_ENDURED: usize = 2;

pub struct Explorer<'a> {
    pub player: Player<'a>,
    pub mazes: Mazes,
    pub games: Vec<Record>,
    /// The largest maze, if it could not be played.
    pub too_large: Option<Box<NoShow>>,
    seed: u64,
    seeds_used: u64,
}

impl<'a> Explorer<'a> {
    pub fn new(player: Player<'a>, mazes: Mazes, seed: u64) -> Self {
        Self { player, mazes, games: Vec::new(), too_large: None, seed, seeds_used: 0 }
    }

    pub fn moves(&self) -> Moves<'_> {
        Moves::of(self.player.rules, &self.games)
    }

    pub fn setup(&mut self, maze: Maze) -> Setup {
        self.seeds_used += 1;
        // It may search without end for a cell that is far enough from the player to put a ghost on.
        self.mazes.only_largest |= self.player.hangs_in_small_mazes >= HANGS_ENDURED;
        Setup { maze, seed: game_seed(self.seed, self.seeds_used), text: None, name: None }
    }

    /// Learns what each key does, tours three mazes, and then drills whatever has not come up.
    pub fn explore(&mut self) -> Result<()> {
        let keys = &self.player.rules.keys;
        let round = |round: usize| Direction::ALL.map(|way| keys.of(way)[round % keys.of(way).len()]);
        let warm_up: Vec<char> = (0..12).flat_map(round).collect();
        let maze = self.mazes.clearing(SQUARE);
        self.script(maze, &warm_up)?;
        self.drill(&[Ground::Empty])?;
        for size in [WIDE, TALL, LARGEST] {
            self.tour(size)?;
        }
        if !self.player.ghost_glyphs.is_empty() && self.too_large.is_none() {
            self.try_the_brinks()?;
        }
        // A ghost that was seen only now puts in doubt what a key did before.
        self.drill(&[Ground::Empty, Ground::Wall, Ground::Food, Ground::Eaten, Ground::Target])
    }

    pub fn has_met_a_failure(&self) -> bool {
        self.games.iter().any(|game| game.run.last().failure().is_some())
    }

    /// A ghost may keep a tour from the last row and column, where a wrong bound shows, so these games
    /// start beside them: at both ends, as a ghost may start at one.
    fn try_the_brinks(&mut self) -> Result<()> {
        use Direction::{Down, Left, Right, Up};
        let controls = Controls::of(&self.moves().habits);
        let brinks =
            [(LARGEST, Right, [Up, Down]), (LARGEST, Down, [Left, Right]), (TALL, Down, [Left, Right])];
        for (size, way, sides) in brinks {
            for &key in controls.keys(way) {
                for side in sides {
                    let maze = self.mazes.brink(size, way, side);
                    self.script(maze, &[key])?;
                }
            }
        }
        Ok(())
    }

    pub fn play_scenario(&mut self, scenario: &Scenario) -> Result<()> {
        // Made for every scenario, so that giving one a maze does not change the others'.
        let maze = self.mazes.clearing(WIDE);
        let mut setup = self.setup(maze);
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
        if let Ok(game) = self.player.play(setup, |_| lines.next())? {
            self.games.push(Record { is_hidden: scenario.hidden, ..game });
        }
        Ok(())
    }

    /// Quits the first game at once, to see what is said to a player who has not won.
    pub fn give_up(&mut self) -> Result<()> {
        let Some(first) = self.games.first() else { return Ok(()) };
        let setup = Setup { maze: first.maze.clone(), seed: first.run.start.seed, text: None, name: None };
        let key = self.player.rules.keys.quit[0];
        self.replay(setup, &[key])
    }

    fn script(&mut self, maze: Maze, keys: &[char]) -> Result<()> {
        let setup = self.setup(maze);
        self.replay(setup, keys)
    }

    fn replay(&mut self, setup: Setup, keys: &[char]) -> Result<()> {
        let mut keys = keys.iter().map(char::to_string);
        self.games.extend(self.player.play(setup, |_| keys.next())?.ok());
        Ok(())
    }

    fn tour(&mut self, size: mazes::Size) -> Result<()> {
        for _ in 0..MAZES_PER_TOUR {
            let maze = if size == LARGEST { self.mazes.ringed(size) } else { self.mazes.any(size) };
            let strides = if size == LARGEST { round_the_ring(&maze) } else { everywhere(&maze) };
            let controls = Controls::of(&self.moves().habits);
            let mut tour = Tour::new(controls, self.player.ghost_glyphs.clone(), strides);
            let setup = self.setup(maze);
            match self.player.play(setup, |game| tour.next_key(game))? {
                Ok(game) => self.games.push(game),
                Err(no_show) if size == LARGEST => self.too_large = Some(no_show),
                Err(_) => {}
            }
            let last = self.games.last().and_then(|game| Some((game, game.steps.last()?)));
            let is_done = last.is_none_or(|(game, step)| {
                let at_target =
                    Direction::ALL.iter().any(|&way| game.maze.tile(step.from.step(way)) == Tile::Target);
                at_target || step.scene.failure().is_some()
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
            let controls = Controls::of(&moves.habits);
            let mut wanted = Vec::new();
            for (&key, habit) in &moves.habits {
                let can_return = !controls.keys(habit.way.opposite()).is_empty();
                let is_possible = |ground: &&Ground| match ground {
                    Ground::Empty => true,
                    Ground::Eaten => habit.is_usable && can_return,
                    _ => habit.is_usable,
                };
                let unsettled =
                    grounds.iter().filter(is_possible).filter(|&&ground| !is_settled(&moves, key, ground));
                wanted.extend(unsettled.map(|&ground| (key, habit.way, ground)));
            }
            // Eaten food is reached by way of food, so that is for another round.
            let unfed: Vec<char> =
                wanted.iter().filter(|want| want.2 == Ground::Food).map(|want| want.0).collect();
            let cannot_eat =
                |key| !moves.of_key(key).any(|one| one.ahead() == Some(Ground::Food) && one.went_right());
            wanted.retain(|&(key, _, ground)| {
                ground != Ground::Eaten || !(unfed.contains(&key) || cannot_eat(key))
            });
            if wanted.is_empty() {
                break;
            }
            let mut hangs = BTreeMap::new();
            for (key, way, ground) in wanted {
                let so_far: &mut usize = hangs.entry(ground).or_default();
                if ground == Ground::Empty || *so_far < HANGS_ENDURED {
                    self.drill_once(&controls, key, way, ground, round)?;
                    *so_far += usize::from(self.games.last().is_some_and(|game| has_hung(&game.run)));
                }
            }
            if hangs.iter().any(|(&ground, &hangs)| ground != Ground::Empty && hangs > 0) {
                break;
            }
        }
        Ok(())
    }

    fn drill_once(
        &mut self,
        controls: &Controls,
        key: char,
        way: Direction,
        ground: Ground,
        round: usize,
    ) -> Result<()> {
        let back = controls.keys(way.opposite()).first().copied();
        let is_second_key = controls.keys(way).first() != Some(&key);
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

        let maze = self.mazes.lane(if round < 3 { SQUARE } else { WIDE }, way, tiles);
        self.script(maze, &keys)
    }

    /// Plays games that may show a fault in fewer keys, and that tell which keys and cells it depends on.
    pub fn narrow_down(&mut self, fault: &Fault) -> Result<()> {
        let moves = self.moves();
        let found = moves.all.iter().find(|one| (one.game, one.scene) == (fault.game, fault.scene));
        let Some(one) = found.filter(|one| !one.record.is_hidden && !has_hung(&one.record.run)) else {
            return Ok(());
        };
        let (controls, replays) =
            (Controls::of(&moves.habits), replays(self.player.rules.keys.of(one.meant), one));
        let (key, way, seed) = (one.key, one.way, one.record.run.start.seed);
        // A refused step may come of checking the wrong cell, which shows at a wall.
        let wall = (one.was_refused() && one.ahead() == Some(Ground::Empty)).then_some(Ground::Wall);
        let grounds = [one.ahead(), one.here.filter(|&here| here == Ground::Eaten), wall];
        for ground in grounds.into_iter().flatten() {
            self.drill_once(&controls, key, way, ground, 0)?;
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
    let hangs = || tried.iter().filter(|one| has_hung(&one.record.run) && one.has_failed());
    telling >= needed
        || murky >= MURKY_BREACHES_THAT_CONVICT
        || hangs().any(|one| one.clarity == Clarity::Clear)
        // A hang may be the ghost's, in a maze that leaves it nowhere to go.
        || hangs().count() > HANGS_ENDURED
}

/// The same move from a start right at it, with each key of its direction and with an empty cell
/// ahead; then its last two moves; then the whole game without its detours.
fn replays(siblings: &[char], one: &Move) -> Vec<(Maze, Vec<char>)> {
    let steps = &one.record.steps[..one.scene];
    let starting_at = |cell: Cell| {
        let mut maze = one.record.maze.clone();
        maze.start = cell;
        maze.set(cell, Tile::Empty);
        maze
    };
    let mut cleared = starting_at(one.step.from);
    if matches!(one.ahead(), Some(Ground::Food | Ground::Eaten)) {
        cleared.set(one.step.from.step(one.way), Tile::Empty);
    }
    let mut replays: Vec<(Maze, Vec<char>)> =
        siblings.iter().map(|&key| (cleared.clone(), vec![key])).collect();
    if one.ahead() == Some(Ground::Food) {
        replays.push((starting_at(one.step.from), vec![one.key]));
    }
    if let [_, .., before, _] = steps {
        replays.push((starting_at(before.from), before.key.into_iter().chain([one.key]).collect()));
        replays.push((one.record.maze.clone(), without_detours(one)));
    }
    replays
}

/// The keys up to a move, less every stretch that came back to where it began with nothing eaten.
fn without_detours(one: &Move) -> Vec<char> {
    let Record { maze, steps, .. } = one.record;
    let (mut keys, mut since_food): (Vec<char>, Vec<Cell>) = Default::default();
    let mut eaten = BTreeSet::new();
    for step in &steps[..one.scene - 1] {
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

fn everywhere(maze: &Maze) -> BTreeSet<Stride> {
    maze.reachable().into_iter().flat_map(|cell| Direction::ALL.map(|way| (cell, way))).collect()
}

/// Every row and column is crossed both ways, and the outer wall is bumped here and there.
fn round_the_ring(maze: &Maze) -> BTreeSet<Stride> {
    let ring: BTreeSet<Cell> = mazes::ring(maze).into_iter().collect();
    let is_clockwise = |&(cell, way): &Stride| match way {
        Direction::Right => cell.row == 1,
        Direction::Down => cell.column == maze.columns() - 2,
        Direction::Left => cell.row == maze.rows() - 2,
        Direction::Up => cell.column == 1,
    };
    let is_due = |stride @ &(cell, way): &Stride| match cell.step(way) {
        ahead if maze.is_on_edge(ahead) => (cell.row + cell.column) % 8 == 0,
        ahead => ring.contains(&ahead) && is_clockwise(stride),
    };
    ring.iter().flat_map(|&cell| Direction::ALL.map(|way| (cell, way))).filter(is_due).collect()
}
