//! What happens at the rim of the grid: `edges`.

use super::analysis::Analysis;
use crate::engine::verdict::{Fault, Ruling, Topic};
use crate::games::room_maze::play::moves::{Move, Went};
use crate::model::program::Phase;
use crate::reference::grid::{Passage, Terrain};
use std::collections::BTreeSet;

pub fn judge(analysis: &Analysis) -> Ruling {
    let evidence = analysis.evidence;
    let at_edge = |is_it: &dyn Fn(&Move) -> bool| {
        evidence.first_move(|made| made.passage == Passage::Edge && is_it(made))
    };
    let fault = |made: Move, why: &str| {
        Fault::new(made.at, Topic::Player, format!("On {}, the mouse {why}.", analysis.moving(&made)))
    };
    let leak = at_edge(&|made| made.went_on() && !made.is_key_at_fault).map(|made| {
        if made.went == Went::Through { fault(made, "leaves the maze") } else { analysis.misstep(&made) }
    });
    // A room that is never given a value is printed as rubbish, which reads as no room at all.
    let is_lost = |made: &Move| {
        let (maze, rest) =
            (evidence.maze(made.at), &evidence.games[made.at.game].observations[made.at.step..]);
        let keys = rest.iter().filter(|seen| seen.phase == Phase::Waiting).filter_map(|seen| seen.key);
        let open = keys.filter(|&key| maze.allows(made.from, evidence.model.assumed(key)));
        rest.iter().all(|seen| seen.sight.mouse.is_none()) && open.collect::<BTreeSet<_>>().len() >= 2
    };
    let lost = || at_edge(&is_lost).map(|made| fault(made, "is never shown in a room of the maze again"));
    Ruling::of(
        leak.or(analysis.stops.at_edge.clone()).or_else(lost),
        at_edge(&|made| made.went == Went::Stayed).is_some(),
    )
    .or_lacks("The mouse could not get to an edge.")
}
