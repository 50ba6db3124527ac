//! The games played, and what they add up to.

use super::cat_watch::CatWatch;
use super::lesson::Lesson;
use super::model::Model;
use super::moves::{Move, Went};
use super::observation::{Observation, Record};
use crate::engine::coverage::Coverage;
use crate::engine::keys::Presses;
use crate::engine::roamer::Pattern;
use crate::engine::tour::Stride;
use crate::engine::verdict::At;
use crate::reference::grid::{Cell, Direction, Passage, Terrain};
use crate::reference::room_maze::{Maze, Rules, SIZES, Wall};
use std::collections::{BTreeMap, BTreeSet};

/// All that was seen of a program.
pub struct Evidence {
    pub rules: Rules,
    pub lesson: Lesson,
    pub model: Model,
    pub games: Vec<Record>,
    /// Those whose key has one steady direction.
    pub moves: Vec<Move>,
    pub coverage: Coverage,
    pub cats: CatWatch,
    pub quitting: Option<Quitting>,
    pub takes_seed: bool,
    /// The same seed and keys gave the same game again.
    pub is_pinned: bool,
    /// A key that means nothing gets another answer than the moves do.
    pub tells_keys_apart: bool,
    presses: BTreeMap<Direction, Presses>,
    /// The walls that were bumped, by place in the list and whether from the room named first: a loop can miss either.
    wall_sides: BTreeSet<(usize, bool)>,
}

#[derive(Clone, Debug)]
pub struct Quitting {
    pub key: String,
    /// A game whose last turn is a press that did not end it.
    pub ignored: Option<usize>,
}

impl Evidence {
    pub fn new(rules: Rules, lesson: Lesson, takes_seed: bool) -> Self {
        let listed = lesson.openings().flat_map(|page| lesson.dialect.listing(&page).walls);
        let model = Model::new(
            extent(listed).clamp(rules.size, *SIZES.end()),
            rules.cat && !lesson.dialect.has_cat(),
        );
        let (games, moves, coverage, cats, quitting, presses, wall_sides) = Default::default();
        Self {
            rules,
            lesson,
            model,
            games,
            moves,
            coverage,
            cats,
            quitting,
            takes_seed,
            is_pinned: true,
            tells_keys_apart: true,
            presses,
            wall_sides,
        }
    }

    pub fn seen(&self, at: At) -> &Observation {
        &self.games[at.game].observations[at.step]
    }

    pub fn maze(&self, at: At) -> Maze {
        self.games[at.game].maze(self.model.size)
    }

    /// Of the moves that pass the test, the one that tells it best.
    pub fn first_move(&self, is_it: impl Fn(&Move) -> bool) -> Option<Move> {
        self.moves.iter().copied().filter(is_it).min_by_key(|made| made.at)
    }

    pub fn always_stops(&self, made: &Move) -> bool {
        made.stopped_the_game() && self.coverage.is_fatal(made.passage, made.stride())
    }

    /// Whether there is still something to learn from this move.
    pub fn wants(&self, maze: &Maze, stride: Stride) -> bool {
        let is_new_side = wall_side(maze, stride).is_some_and(|side| !self.wall_sides.contains(&side));
        is_new_side || self.coverage.wants(maze.passage(stride.0, stride.1), stride)
    }

    pub fn has_won(&self) -> bool {
        self.moves.iter().any(|made| made.wins && (made.suspicion > 0 || made.went == Went::Through))
    }

    /// Takes in a game. If it changes what is known of the program, the earlier ones are understood anew.
    pub fn add(&mut self, record: Record) {
        let (known, index, has_moves) = (self.model.clone(), record.index, record.observations.len() > 1);
        for made in Move::all_in(&record, &known) {
            let (presses, is_open) =
                (self.presses.entry(made.key).or_default(), made.passage == Passage::Open);
            match record.observations[made.at.step].mouse.filter(|_| made.went_on()) {
                Some(to) => presses.moved(made.from, to, made.direction, is_open),
                None if made.wins && made.went == Went::Failed => {
                    self.model.failure_at_exit = record.run.last().failure().map(|failure| failure.kind)
                }
                None if made.wins => {}
                None if is_open && made.went == Went::Failed => {
                    presses.failed(made.direction, made.suspicion)
                }
                // A wall that is not listed would explain a refusal.
                None if is_open => presses.refused(made.direction, made.suspicion.min(1)),
                None => {}
            }
        }
        self.games.push(record);
        self.take_in(index);
        if has_moves {
            self.model.size = self.smaller_size().unwrap_or(known.size);
            self.model.cat_may_lurk |=
                !self.cats.breaches.is_empty() || self.cats.pattern() == Pattern::NeverMoves;
            self.model.learn_keys(&self.presses);
        }
        if self.model != known {
            (self.moves, self.coverage, self.cats, self.wall_sides) = Default::default();
            (0..=index).for_each(|index| self.take_in(index));
        }
    }

    fn take_in(&mut self, index: usize) {
        let (record, model) = (&self.games[index], &self.model);
        let (mut moves, maze) = (Move::all_in(record, model), record.maze(model.size));
        moves.retain(|made| made.is_steady(model));
        for made in &moves {
            let was_held_up =
                made.passage == Passage::Open && made.went == Went::Stayed && !made.was_refused();
            let has_survived = !made.stopped_the_game() && made.went != Went::Unseen && !was_held_up;
            self.coverage.add(
                made.passage,
                made.stride(),
                has_survived,
                if made.stopped_the_game() { made.suspicion } else { 0 },
            );
            self.wall_sides.extend(wall_side(&maze, made.stride()));
        }
        self.cats.add(record, &moves, &maze);
        self.moves.extend(moves);
    }

    /// The size of a smaller grid that holds the walls, and either holds the mouse in or has the cheese in its corner.
    fn smaller_size(&self) -> Option<i32> {
        let odd: Vec<&Move> = self
            .moves
            .iter()
            .filter(|made| made.was_refused() || (made.stopped_the_game() && !made.wins))
            .collect();
        let listed = extent(self.games.iter().flat_map(|record| record.listing.walls.iter().copied()));
        let fits = |size: &i32| {
            let is_outside = |room: Cell| room.row.max(room.column) >= *size;
            let is_held = |direction| {
                let held = odd.iter().filter(|made| {
                    made.direction == direction && made.passage == Passage::Open && is_outside(made.beyond())
                });
                held.map(|made| made.from).collect::<BTreeSet<_>>().len() >= 2
            };
            let has_left =
                || self.moves.iter().any(|made| made.went == Went::Through && is_outside(made.beyond()));
            let is_corner =
                |made: &&Move| made.target == Cell::new(size - 1, size - 1) && self.always_stops(made);
            (is_held(Direction::Down) && is_held(Direction::Right) && !has_left())
                || (listed == *size && odd.iter().any(is_corner))
        };
        (*SIZES.start()..self.model.size).filter(|&size| size >= listed || size == self.rules.size).find(fits)
    }
}

fn wall_side(maze: &Maze, (from, way): Stride) -> Option<(usize, bool)> {
    let crossing = Wall(from, from.step(way));
    let place = maze.walls.iter().position(|wall| wall.sorted() == crossing.sorted())?;
    Some((place, maze.walls[place] == crossing))
}

/// The size of the smallest grid in which each wall has a room.
fn extent(walls: impl Iterator<Item = Wall>) -> i32 {
    let reach = |room: Cell| room.row.max(room.column) + 1;
    walls.map(|wall| reach(wall.0).min(reach(wall.1))).max().unwrap_or(0)
}
