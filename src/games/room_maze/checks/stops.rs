//! Games that stopped where they should have gone on, each laid at the door of one criterion.

use crate::finding::Loss;
use crate::games::room_maze::play::evidence::Evidence;
use crate::games::room_maze::play::moves::{At, BEYOND_DOUBT, Move, Went};
use crate::games::room_maze::play::table::State;
use crate::reference::grid::{Cell, Terrain, distance};
use crate::reference::room_maze::{Passage, text};

#[derive(Default)]
pub struct Stops {
    pub at_edge: Option<Loss>,
    pub at_wall: Option<Loss>,
    /// A crash or hang on an ordinary step.
    pub on_step: Option<Loss>,
    /// The game ends by itself short of the cheese.
    pub early: Option<Loss>,
    /// Rooms in which it always does.
    pub false_cheeses: Vec<Cell>,
    pub in_cat_step: Option<Loss>,
    pub in_catch: Option<Loss>,
    /// Some games, not all, stop before the walls are printed, or between them and the first move.
    pub before_walls: Option<Loss>,
    pub after_walls: Option<Loss>,
}

impl Stops {
    pub fn find(evidence: &Evidence) -> Self {
        let ledger = &evidence.ledger;
        let tell = |made: Move| evidence.stop(made.at, &format!("On {}", evidence.moving(&made)));
        let cheese = Cell::new(evidence.ground.size - 1, evidence.ground.size - 1);
        let is_walled_off_win = |made: &Move| {
            made.passage == Passage::Wall && made.went == Went::Ended && made.beyond() == cheese
        };
        let always = |passage, went: &[Went]| {
            evidence.first_move(|made| {
                made.passage == passage
                    && went.contains(&made.went)
                    && !made.wins
                    && !is_walled_off_win(made)
                    && made.suspicion > 0
                    && ledger.always_stops(made)
            })
        };
        let ends_early = |made: &&Move| {
            made.passage == Passage::Open
                && made.went == Went::Ended
                && !made.wins
                && ledger.always_stops(made)
        };
        let early = |made: Move| {
            evidence.loss(
                made.at,
                format!("The game ends in {}, which is not the cheese's room.", text::room(made.target())),
            )
        };
        let mut stops = Self {
            at_edge: always(Passage::Edge, &[Went::Ended, Went::Failed]).map(tell),
            at_wall: always(Passage::Wall, &[Went::Ended, Went::Failed]).map(tell),
            on_step: always(Passage::Open, &[Went::Failed]).map(tell),
            early: always(Passage::Open, &[Went::Ended]).map(early),
            false_cheeses: ledger.moves.iter().filter(ends_early).map(Move::target).collect(),
            ..Self::default()
        };
        for went in [Went::Ended, Went::Failed] {
            let is_stray = |made: &&Move| {
                made.went == went
                    && !made.wins
                    && made.suspicion >= BEYOND_DOUBT
                    && !ledger.always_stops(made)
                    && !is_walled_off_win(made)
                    && !is_cat_walled_in(evidence, made)
            };
            let strays: Vec<Move> = ledger.moves.iter().filter(is_stray).copied().collect();
            if let Some(first) = evidence.earliest(strays.iter().copied(), |made| made.at) {
                stops.blame(evidence, &strays).get_or_insert_with(|| tell(first));
            }
        }
        // Where walls hold and bumps are harmless, the game has looked at the room tried for instead of the mouse's.
        let do_walls_hold = stops.at_wall.is_none()
            && !ledger.moves.iter().any(|made| made.passage == Passage::Wall && made.went_on());
        let walled_off =
            evidence.first_move(|made| do_walls_hold && is_walled_off_win(made) && ledger.always_stops(made));
        stops.early = stops.early.or(walled_off.map(|made| {
            let message = format!(
                "On {}, the game ends, though a wall keeps the mouse from the cheese.",
                evidence.moving(&made)
            );
            evidence.loss(made.at, message)
        }));
        stops.find_in_openings(evidence);
        stops
    }

    /// Where stops belong that come only now and then, by what they all have in common.
    fn blame(&mut self, evidence: &Evidence, strays: &[Move]) -> &mut Option<Loss> {
        let all = |is_so: &dyn Fn(&Move) -> bool| strays.iter().all(is_so);
        let cat = |made: &Move| evidence.turn(made.at).cat_before.map(|cat| cat.room);
        let is_hemmed_in = |made: &Move| {
            let maze = evidence.rounds[made.at.round].maze(evidence.ground.size);
            cat(made).is_some_and(|cat| maze.neighbours(cat).len() < 4)
        };
        let has_failed = strays[0].went == Went::Failed;
        if has_failed && all(&|made| cat(made).is_some_and(|cat| distance(cat, made.target()) <= 1)) {
            &mut self.in_catch
        } else if all(&|made| made.passage == Passage::Edge) {
            &mut self.at_edge
        } else if all(&|made| made.passage == Passage::Wall) {
            &mut self.at_wall
        } else if !has_failed {
            &mut self.early
        } else if evidence.rules.cat && all(&is_hemmed_in) {
            &mut self.in_cat_step
        } else {
            &mut self.on_step
        }
    }

    fn find_in_openings(&mut self, evidence: &Evidence) {
        let openings = || (0..evidence.rounds.len()).map(|round| At { round, turn: 0 });
        if !openings().any(|at| evidence.turn(at).state == State::Waiting) {
            return;
        }
        for at in openings() {
            let (round, opening) = (&evidence.rounds[at.round], evidence.turn(at));
            let maze = round.maze(evidence.ground.size);
            // A program may give up on a maze that has no way through.
            let has_given_up =
                || maze.walls.is_empty() || !maze.routes(Cell::default()).contains_key(&maze.cheese());
            let is_stop =
                opening.state == State::Failed || (opening.state == State::Ended && !has_given_up());
            let blamed =
                if round.listing.walls.is_empty() { &mut self.before_walls } else { &mut self.after_walls };
            if is_stop {
                blamed.get_or_insert_with(|| evidence.stop(at, "In some games, before the first move"));
            }
        }
    }

    /// A crash or hang that may have kept the player from reaching something.
    pub fn obstacle(&self) -> Option<&Loss> {
        [&self.on_step, &self.early, &self.in_cat_step, &self.at_wall, &self.before_walls, &self.after_walls]
            .into_iter()
            .flatten()
            .next()
    }
}

/// The rules do not say what such a cat does.
fn is_cat_walled_in(evidence: &Evidence, made: &Move) -> bool {
    let maze = evidence.rounds[made.at.round].maze(evidence.ground.size);
    evidence.turn(made.at).cat_before.is_some_and(|cat| maze.neighbours(cat.room).is_empty())
}
