//! What happens at the rim of the grid: `edges`.

use super::Case;
use crate::finding::{Finding, Loss};
use crate::games::room_maze::play::moves::{Move, Went};
use crate::games::room_maze::play::table::State;
use crate::reference::grid::Terrain;
use crate::reference::room_maze::Passage;
use std::collections::BTreeSet;

impl Case<'_> {
    pub fn edges(&self) -> Finding {
        let evidence = self.evidence;
        let leaves = |made: &Move| made.passage == Passage::Edge && made.went_on() && !made.is_key_at_fault;
        let leak = evidence.first_move(leaves).map(|made| match made.went {
            Went::Through => {
                evidence.loss(made.at, format!("On {}, the mouse leaves the maze.", evidence.moving(&made)))
            }
            _ => self.misstep(&made),
        });
        let was_held = evidence
            .ledger
            .moves
            .iter()
            .any(|made| made.passage == Passage::Edge && made.went == Went::Stayed);
        self.verdict(
            "edges",
            leak.or(self.stops.at_edge.clone()).or_else(|| self.lost_at_edge()),
            was_held,
            "The mouse could not get to an edge.",
        )
    }

    /// A room that is never given a value is printed as rubbish, which reads as no room at all.
    fn lost_at_edge(&self) -> Option<Loss> {
        let evidence = self.evidence;
        let is_lost = |made: &Move| {
            let round = &evidence.rounds[made.at.round];
            let (maze, rest) = (round.maze(evidence.ground.size), &round.turns[made.at.turn..]);
            let keys = rest.iter().filter(|turn| turn.state == State::Waiting).filter_map(|turn| turn.key);
            let open = keys.filter(|&key| maze.allows(made.from, evidence.ground.keys.assumed(key)));
            rest.iter().all(|turn| turn.sight.mouse.is_none()) && open.collect::<BTreeSet<_>>().len() >= 2
        };
        let made = evidence.first_move(|made| made.passage == Passage::Edge && is_lost(made))?;
        let message = format!(
            "After {}, the mouse is never shown in a room of the maze again.",
            evidence.moving(&made)
        );
        Some(evidence.loss(made.at, message))
    }
}
