//! Open ways that were shut.

use crate::games::room_maze::play::evidence::Evidence;
use crate::games::room_maze::play::moves::{Move, Went};
use crate::games::room_maze::reader::wall_list::is_adjacent;
use crate::reference::grid::{Passage, Terrain};
use std::collections::{BTreeMap, BTreeSet};

pub struct Refusals {
    /// It is shut from both sides, or the list is short of a wall: a wall that is not listed.
    pub unlisted: Option<Move>,
    pub one_sided: Option<Move>,
}

impl Refusals {
    pub fn find(evidence: &Evidence) -> Self {
        let open = || evidence.moves.iter().filter(|made| made.passage == Passage::Open);
        let seen = open().filter(|made| made.was_refused() || made.went == Went::Through);
        let is_shut: BTreeMap<_, _> =
            seen.map(|made| ((made.at.game, made.from, made.direction), made.was_refused())).collect();
        let other_side =
            |made: &Move| is_shut.get(&(made.at.game, made.beyond(), made.direction.opposite())).copied();
        let is_short = |made: &Move| {
            let maze = evidence.maze(made.at);
            let sound = maze
                .walls
                .iter()
                .filter(|&&wall| is_adjacent(wall) && maze.contains(wall.0) && maze.contains(wall.1));
            sound.map(|wall| wall.sorted()).collect::<BTreeSet<_>>().len() < evidence.rules.walls
        };
        let first =
            |is_it: &dyn Fn(&Move) -> bool| evidence.first_move(|made| made.was_refused() && is_it(made));
        let unlisted = first(&|made| other_side(made) == Some(true))
            .or_else(|| first(&|made| other_side(made).is_none() && is_short(made)));
        let untold = || first(&|made| other_side(made).is_none()).filter(|_| unlisted.is_none());
        let one_sided = first(&|made| other_side(made) == Some(false)).or_else(untold);
        // Where listed walls are not there either, the list is of another maze, which is one mistake.
        let is_other_maze =
            evidence.moves.iter().any(|made| made.passage == Passage::Wall && made.went == Went::Through);
        Self { unlisted: unlisted.filter(|_| !is_other_maze), one_sided }
    }
}
