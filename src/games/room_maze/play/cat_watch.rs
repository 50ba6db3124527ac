//! What the cat has been seen to do, and how many chances it has had to do wrong.

use super::moves::{Move, Went};
use super::observation::Record;
use crate::engine::roamer::{Breach, Pattern, Roaming};
use crate::engine::verdict::At;
use crate::model::program::Phase;
use crate::reference::grid::{Cell, Direction, Passage, Terrain, distance};
use crate::reference::room_maze::{Maze, Wall};
use std::collections::BTreeSet;

/// Turns beside a wall, and beside the edge, in each direction. A cat that ignores it picks that way one
/// time in four, and over half of those crossings are confirmed: 0.86^48 is under one in a thousand.
const CHANCES_TO_CROSS: usize = 48;

/// Where walls are too few to give those chances.
const MOST_TURNS_WATCHED: usize = 1200;

/// A cat beside the mouse enters its room at least one time in eight, if it rests every other turn:
/// 0.875^120 is about one in ten million.
pub const CHANCES_TO_CATCH: usize = 120;

/// After a step, a bump on a wall and a bump on the edge: enough catches, or else enough chances.
const CATCHES_WANTED: [(usize, usize); 3] = [(4, CHANCES_TO_CATCH), (2, 24), (2, 24)];

#[derive(Clone, Copy)]
pub struct CatStep {
    pub at: At,
    pub from: Cell,
    pub to: Cell,
}

#[derive(Default)]
pub struct CatWatch {
    every_game: Roaming,
    /// A game that opens like an earlier one may repeat its cat too, which proves no habit.
    distinct_games: Roaming,
    openings: BTreeSet<(Vec<Wall>, Option<Cell>)>,
    turns_watched: usize,
    /// By direction, for walls and for the edge.
    chances_to_cross: [[usize; 2]; 4],
    pub steps: Vec<CatStep>,
    pub breaches: Vec<(CatStep, Breach)>,
    /// The cat entered the mouse's room, and the game went on.
    pub escapes: Vec<At>,
    /// These two go by `Passage`, that of the mouse's move.
    pub catches: [usize; 3],
    pub chances_to_catch: [usize; 3],
    /// Times that the mouse walked into the cat's room, and those that ended the game.
    pub walk_ins: usize,
    pub fatal_walk_ins: usize,
}

impl CatWatch {
    pub fn add(&mut self, record: &Record, moves: &[Move], maze: &Maze) {
        let is_new =
            self.openings.insert((record.listing.walls.clone(), record.opening().sight.cat.first().copied()));
        for step in steps(record, maze) {
            let turn = &record.observations[step.at.step];
            let made = moves.iter().find(|made| made.at == step.at);
            let has_mouse_moved = made.is_some_and(|made| made.went == Went::Through);
            // The cat may rest when the mouse does.
            if (step.from == step.to && !has_mouse_moved) || !maze.contains(step.from) {
                continue;
            }
            let breach = self.every_game.watch(maze, step.from, step.to);
            if is_new {
                self.distinct_games.watch(maze, step.from, step.to);
                self.count_chances(maze, step.from);
            }
            self.turns_watched += 1;
            self.steps.push(step);
            let Some(made) = made else { continue };
            self.breaches.extend(breach.map(|breach| (step, breach)));
            let is_last = turn.sight.cat.last() == Some(&step.to);
            if is_last && step.from != step.to && turn.sight.mouse == Some(step.to) && !made.wins {
                self.escapes.push(step.at);
            }
        }
        for made in moves.iter().filter(|made| !made.wins) {
            self.watch_meeting(record, made, maze);
        }
    }

    fn count_chances(&mut self, maze: &Maze, cat: Cell) {
        for direction in Direction::ALL {
            match maze.passage(cat, direction) {
                Passage::Open => {}
                Passage::Wall => self.chances_to_cross[direction as usize][0] += 1,
                Passage::Edge => self.chances_to_cross[direction as usize][1] += 1,
            }
        }
    }

    fn watch_meeting(&mut self, record: &Record, made: &Move, maze: &Maze) {
        let turn = &record.observations[made.at.step];
        let has_ended = usize::from(made.went == Went::Ended);
        let cat = turn.cat_before.filter(|cat| cat.age == 0).map(|cat| cat.room);
        let asks_again =
            made.passage != Passage::Open && turn.phase == Phase::Waiting && turn.sight.cat.is_empty();
        if asks_again {
            // No turn has passed, so waiting for the cat in this way is no use.
            self.chances_to_catch[made.passage as usize] += 1;
        } else if cat == Some(made.target) {
            self.walk_ins += 1;
            self.fatal_walk_ins += has_ended;
        } else if cat.is_some_and(|cat| maze.neighbours(cat).contains(&made.target)) {
            self.chances_to_catch[made.passage as usize] += 1;
            self.catches[made.passage as usize] += has_ended;
        } else if made.passage == Passage::Open && (turn.sight.hints_at_cat || !self.breaches.is_empty()) {
            self.catches[Passage::Open as usize] += has_ended;
        }
    }

    pub fn pattern(&self) -> Pattern {
        match self.every_game.pattern() {
            Pattern::Varies => Pattern::Varies,
            _ => self.distinct_games.pattern(),
        }
    }

    /// Whether the cat has yet to show if its steps vary, or if it can catch.
    pub fn lacks_a_verdict(&self) -> bool {
        self.pattern() == Pattern::Unknown || (self.escapes.is_empty() && self.catches == [0; 3])
    }

    pub fn wants_watching(&self) -> bool {
        let is_short = self.chances_to_cross.as_flattened().iter().any(|&chances| chances < CHANCES_TO_CROSS);
        match self.pattern() {
            Pattern::Unknown => self.breaches.is_empty(),
            Pattern::Varies => {
                is_short && self.breaches.is_empty() && self.turns_watched < MOST_TURNS_WATCHED
            }
            Pattern::Predictable | Pattern::NeverMoves => false,
        }
    }

    /// Whether the mouse should wait beside the cat after a move into this kind of passage.
    pub fn wants_catch(&self, passage: Passage) -> bool {
        let (catches, chances) = CATCHES_WANTED[passage as usize];
        self.escapes.is_empty()
            && self.pattern() != Pattern::NeverMoves
            && self.catches[passage as usize] < catches
            && self.chances_to_catch[passage as usize] < chances
    }

    /// A cat that will not come to the mouse can still be walked into.
    pub fn wants_walk_in(&self) -> bool {
        let will_not_come =
            matches!(self.pattern(), Pattern::NeverMoves | Pattern::Predictable) || self.is_out_of_step();
        will_not_come && self.walk_ins < 2
    }

    /// A cat that steps just when the mouse does, and starts an odd number of steps away, can never enter its room.
    pub fn is_out_of_step(&self) -> bool {
        self.catches == [0; 3]
            && self.chances_to_catch[Passage::Open as usize] == 0
            && !self.wants_catch(Passage::Wall)
    }
}

/// The cat's steps between sightings in a row.
fn steps(record: &Record, maze: &Maze) -> Vec<CatStep> {
    let mut sightings: Vec<(usize, Option<Cell>)> = vec![(0, record.opening().sight.cat.last().copied())];
    for (turn, played) in
        record.observations.iter().enumerate().skip(1).filter(|(_, played)| played.phase == Phase::Waiting)
    {
        sightings.extend(played.sight.cat.iter().map(|&room| (turn, Some(room))));
        sightings.extend(played.sight.cat.is_empty().then_some((turn, None)));
    }
    let mut steps = Vec::new();
    let mut cat = sightings[0].1;
    for (place, &(turn, seen)) in sightings.iter().enumerate().skip(1) {
        // Far enough off the grid, its letter is none that can be read, and then runs into the capitals.
        if seen.is_none() && sightings[place - 1].1.is_some_and(|room| room.row < 0) {
            break;
        }
        let (Some(from), Some(to)) = (cat, seen) else {
            // After a gap, nothing shows whether a room is the cat's or only one that it tried for.
            cat = seen.filter(|&room| maze.contains(room));
            continue;
        };
        // Some programs tell of a step that the cat only tried. It took it if it goes on from there.
        let is_barred = from.direction_to(to).is_some_and(|direction| !maze.allows(from, direction));
        let next = sightings.get(place + 1).and_then(|&(_, next)| next);
        if is_barred && next.is_none_or(|next| distance(next, from) <= 1) {
            continue;
        }
        steps.push(CatStep { at: record.at(turn), from, to });
        cat = seen;
    }
    steps
}
