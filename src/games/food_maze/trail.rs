//! Follows ghosts from drawing to drawing, and checks their steps.

use super::observation::Record;
use super::picture::Glyph;
use super::player::Player;
use crate::engine::roamer::{Breach, Roaming};
use crate::engine::verdict::{Fault, Topic};
use crate::reference::food_maze::{Maze, Tile};
use crate::reference::grid::{Cell, Direction, Terrain, distance};
use std::collections::BTreeSet;

/// A wanderer takes a step along the other axis at least one time in four: 0.75^60 is far under one in a million.
const STEPS_THAT_PROVE_A_PATROL: usize = 60;

/// After more turns out of sight, a ghost may be anywhere.
const LONGEST_ABSENCE: usize = 12;

/// Ghosts that come out of hiding side by side do not do so this often while all the others stand still.
const COPIES_THAT_PROVE_A_SMEAR: usize = 5;

/// The length of the witness of a fault that no single turn shows.
const TURNS_SHOWN: usize = 8;

/// What the ghosts did in the games followed so far.
#[derive(Default)]
pub struct Trail {
    pub roaming: Roaming,
    games_followed: usize,
    /// Steps up or down, and steps sideways.
    steps: [usize; 2],
    pub fault: Option<Fault>,
}

impl Trail {
    /// Begins with this game.
    pub fn from(games_followed: usize) -> Self {
        Self { games_followed, ..Self::default() }
    }

    pub fn follow(&mut self, Player { games, ghost_glyphs, .. }: &Player) {
        for game in &games[self.games_followed..] {
            // Each glyph is followed apart, so that a ghost is not taken for a bonus that it passes.
            ghost_glyphs.iter().for_each(|&glyph| self.follow_glyph(game, glyph, ghost_glyphs.len() > 1));
        }
        self.games_followed = games.len();
    }

    fn note(&mut self, game: &Record, step: usize, what: &str) {
        let fault = Fault::new(game.at(step), Topic::Hunter, format!("The ghost {what}."));
        self.fault = Fault::first(self.fault.take().into_iter().chain([fault]));
    }

    fn follow_glyph(&mut self, game: &Record, glyph: Glyph, may_change: bool) {
        let pages = game.observations.iter().map(|seen| &seen.page).enumerate();
        let pictures =
            pages.flat_map(|(step, page)| page.pictures.iter().map(move |picture| (step, picture)));
        let seen: Vec<_> =
            pictures.map(|(step, picture)| (step, picture.find(|shown| shown == glyph))).collect();
        let crowd = seen.iter().map(|(.., ghosts)| ghosts.len()).max().unwrap_or(0);
        let mut copies = 0;
        // Among several glyphs, one may be a trail that is meant.
        for pair in seen.windows(2).filter(|_| !may_change) {
            let ((_, were), (step, are)) = (&pair[0], &pair[1]);
            if were.iter().any(|cell| are.binary_search(cell).is_err()) {
                copies = 0;
            } else if let Some(&new) = are.iter().find(|cell| were.binary_search(cell).is_err()) {
                copies += usize::from(were.iter().any(|&old| distance(old, new) == 1));
            }
            if copies == COPIES_THAT_PROVE_A_SMEAR {
                self.note(game, *step, "leaves copies of itself behind");
                break;
            }
        }
        let maze = &with_start_cleared(game, glyph);
        let mut last: Option<(usize, &[Cell])> = None;
        let mut turns = 0;
        for (position, (step, ghosts)) in seen.iter().enumerate() {
            turns += position.checked_sub(1).map_or(0, |before| (step - seen[before].0).max(1));
            // A ghost that meets the player may be sent home, and an ending may show anything.
            let player = (*step > 0).then(|| game.observations[*step].from);
            let may_meet = |&(since, were): &(usize, &[Cell])| {
                player.is_some_and(|player| {
                    were.iter().any(|&ghost| distance(ghost, player) as usize <= 1 + turns - since)
                })
            };
            let met = last.as_ref().is_some_and(may_meet);
            if ghosts.len() < crowd || crowd == 0 {
                last = last.filter(|_| !met && !may_change);
                continue;
            }
            for (&to, (since, were)) in ghosts.iter().filter_map(|to| Some((to, last?))) {
                let is_excused =
                    |breach| (met && breach == Breach::Jumped) || (crowd > 1 && has_cover(maze, to));
                if let Some(breach) =
                    self.step(maze, were, to, turns - since).filter(|&breach| !is_excused(breach))
                {
                    let is_aslant = |from: &Cell| from.row.abs_diff(to.row) == 1 && distance(*from, to) == 2;
                    let is_diagonal = breach == Breach::Jumped && were.iter().all(is_aslant);
                    let what =
                        if is_diagonal { "moved diagonally, which is two steps" } else { breach.what() };
                    self.note(game, *step, what);
                }
            }
            last = Some((turns, ghosts));
        }
    }

    /// Judges a ghost at `to` by the kindest choice of where it came from, so many turns ago.
    fn step(&mut self, maze: &Maze, were: &[Cell], to: Cell, turns: usize) -> Option<Breach> {
        let &from = were.iter().min_by_key(|&&from| distance(from, to))?;
        if turns == 1 {
            if from.direction_to(to).is_some() {
                self.steps[usize::from(from.row == to.row)] += 1;
            }
            return self.roaming.watch(maze, from, to);
        }
        let mut within: BTreeSet<Cell> = were.iter().copied().collect();
        for _ in 0..turns.min(LONGEST_ABSENCE) {
            within.extend(within.clone().into_iter().flat_map(|cell| maze.neighbours(cell)));
        }
        let breach = if distance(from, to) as usize > turns { Breach::Jumped } else { Breach::CrossedWall };
        (turns <= LONGEST_ABSENCE && !within.contains(&to)).then_some(breach)
    }

    /// `first` is a game that shows the ghost.
    pub fn verdict(self, first: &Record) -> Option<Fault> {
        let at = first.at(TURNS_SHOWN.min(first.observations.len() - 1));
        let throughout = |message| Some(Fault::new(at, Topic::Hunter, message));
        match self.steps {
            _ if self.fault.is_some() => self.fault,
            _ if !self.roaming.has_moved() => throughout("The ghost appears but never moves."),
            [0, steps] | [steps, 0] if steps >= STEPS_THAT_PROVE_A_PATROL => throughout(
                "The ghost keeps to one line, so it neither wanders at random nor follows the player.",
            ),
            _ => None,
        }
    }
}

/// A ghost that is written into the table at a fixed place may take the place of a test maze's wall.
fn with_start_cleared(game: &Record, glyph: Glyph) -> Maze {
    let (mut maze, empty) = (game.maze.clone(), game.reader.glyph_of(Tile::Empty));
    for cell in game.reader.first.find(|shown| shown == glyph) {
        let mut pictures = game.pictures();
        if maze.tile(cell) == Tile::Wall && pictures.any(|picture| picture.at(cell) == empty) {
            maze.set(cell, Tile::Empty);
        }
    }
    maze
}

/// Whether a ghost that was never seen could have come out from under something next to this cell.
fn has_cover(maze: &Maze, cell: Cell) -> bool {
    Direction::ALL.iter().any(|&way| matches!(maze.tile(cell.step(way)), Tile::Food | Tile::Target))
}
