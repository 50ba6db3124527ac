//! Games that stopped where they should have gone on, each laid at the door of one criterion.

use crate::engine::coverage::BEYOND_DOUBT;
use crate::engine::readers::words::distinct;
use crate::engine::verdict::{Fault, Topic};
use crate::games::room_maze::play::evidence::Evidence;
use crate::games::room_maze::play::moves::{Move, Went};
use crate::model::program::Phase;
use crate::reference::grid::{Cell, Passage, Terrain, distance};
use crate::reference::room_maze::{START, text};

/// "moving down from a1", by the key's name.
pub fn moving(evidence: &Evidence, made: &Move) -> String {
    format!("moving {} from {}", evidence.model.meant(made.direction).name(), text::room(made.from))
}

#[derive(Default)]
pub struct Stops {
    pub at_edge: Option<Fault>,
    pub at_wall: Option<Fault>,
    /// A crash or hang on an ordinary step.
    pub on_step: Option<Fault>,
    /// The game ends by itself short of the cheese.
    pub early: Option<Fault>,
    /// Rooms in which it always does.
    pub false_cheeses: Vec<Cell>,
    pub in_cat_step: Option<Fault>,
    pub in_catch: Option<Fault>,
    /// Some games, not all, stop before the walls are printed, or between them and the first move.
    pub before_walls: Option<Fault>,
    pub after_walls: Option<Fault>,
}

impl Stops {
    pub fn find(evidence: &Evidence) -> Self {
        let tell = |made: Move| {
            Fault::stop(
                made.at,
                &evidence.games[made.at.game].run,
                &format!("On {}", moving(evidence, &made)),
            )
        };
        let cheese = Cell::new(evidence.model.size - 1, evidence.model.size - 1);
        let is_walled_off_win = |made: &Move| {
            made.passage == Passage::Wall && made.went == Went::Ended && made.beyond() == cheese
        };
        let is_now_and_then = |made: &Move| {
            made.stopped_the_game()
                && !made.wins
                && made.suspicion >= BEYOND_DOUBT
                && !is_walled_off_win(made)
                && !is_cat_walled_in(evidence, made)
                && !evidence.always_stops(made)
        };
        // A failure that comes now and then may by chance come on the same move twice.
        let failure = |made: &Move| evidence.games[made.at.game].run.turns[made.at.lines].failure();
        let stray_failures =
            distinct(evidence.moves.iter().filter(|made| is_now_and_then(made)).filter_map(failure));
        let is_chance = |made: &Move| {
            made.went == Went::Failed
                && failure(made).is_some_and(|failure| stray_failures.contains(&failure))
        };
        let always = |passage, went: &[Went]| {
            evidence.first_move(|made| {
                made.passage == passage
                    && went.contains(&made.went)
                    && !made.wins
                    && !is_walled_off_win(made)
                    && made.suspicion > 0
                    && evidence.always_stops(made)
                    && !is_chance(made)
            })
        };
        let ends_early = |made: &&Move| {
            made.passage == Passage::Open
                && made.went == Went::Ended
                && !made.wins
                && evidence.always_stops(made)
        };
        let early = |made: Move| {
            Fault::new(
                made.at,
                Topic::Ending,
                format!("The game ends in {}, which is not the cheese's room.", text::room(made.target)),
            )
        };
        let mut stops = Self {
            at_edge: always(Passage::Edge, &[Went::Ended, Went::Failed]).map(tell),
            at_wall: always(Passage::Wall, &[Went::Ended, Went::Failed]).map(tell),
            on_step: always(Passage::Open, &[Went::Failed]).map(tell),
            early: always(Passage::Open, &[Went::Ended]).map(early),
            false_cheeses: evidence.moves.iter().filter(ends_early).map(|made| made.target).collect(),
            ..Self::default()
        };
        for went in [Went::Ended, Went::Failed] {
            let is_stray = |made: &&Move| made.went == went && is_now_and_then(made);
            let strays: Vec<Move> = evidence.moves.iter().filter(is_stray).copied().collect();
            if let Some(first) = strays.iter().copied().min_by_key(|made| made.at) {
                stops.blame(evidence, &strays).get_or_insert_with(|| tell(first));
            }
        }
        // Where walls hold and bumps are harmless, the game has looked at the room tried for instead of the mouse's.
        let do_walls_hold = stops.at_wall.is_none()
            && !evidence.moves.iter().any(|made| made.passage == Passage::Wall && made.went_on());
        let walled_off = evidence
            .first_move(|made| do_walls_hold && is_walled_off_win(made) && evidence.always_stops(made));
        stops.early = stops.early.or(walled_off.map(|made| {
            let message = format!(
                "On {}, the game ends, though a wall keeps the mouse from the cheese.",
                moving(evidence, &made)
            );
            Fault::new(made.at, Topic::Ending, message)
        }));
        stops.find_in_openings(evidence);
        stops
    }

    /// Where stops belong that come only now and then, by what they all have in common.
    fn blame(&mut self, evidence: &Evidence, strays: &[Move]) -> &mut Option<Fault> {
        let all = |is_so: &dyn Fn(&Move) -> bool| strays.iter().all(is_so);
        let cat = |made: &Move| evidence.seen(made.at).cat_before.map(|cat| cat.room);
        let is_hemmed_in = |made: &Move| {
            let maze = evidence.maze(made.at);
            cat(made).is_some_and(|cat| maze.neighbours(cat).len() < 4)
        };
        let has_failed = strays[0].went == Went::Failed;
        if has_failed && all(&|made| cat(made).is_some_and(|cat| distance(cat, made.target) <= 1)) {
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
        if evidence.games.iter().all(|record| record.opening().phase != Phase::Waiting) {
            return;
        }
        for record in &evidence.games {
            let opening = record.opening();
            let maze = record.maze(evidence.model.size);
            // A program may give up on a maze that has no way through.
            let has_given_up = || maze.walls.is_empty() || !maze.routes(START).contains_key(&maze.cheese());
            let is_stop =
                opening.phase == Phase::Failed || (opening.phase == Phase::Ended && !has_given_up());
            let blamed =
                if record.listing.walls.is_empty() { &mut self.before_walls } else { &mut self.after_walls };
            if is_stop {
                blamed.get_or_insert_with(|| {
                    Fault::stop(record.at(0), &record.run, "In some games, before the first move")
                });
            }
        }
    }

    /// A crash or hang that may have kept the player from reaching something.
    pub fn obstacle(&self) -> Option<Fault> {
        [&self.on_step, &self.early, &self.in_cat_step, &self.at_wall, &self.before_walls, &self.after_walls]
            .into_iter()
            .find_map(Clone::clone)
    }
}

/// The rules do not say what such a cat does.
fn is_cat_walled_in(evidence: &Evidence, made: &Move) -> bool {
    let maze = evidence.maze(made.at);
    evidence.seen(made.at).cat_before.is_some_and(|cat| maze.neighbours(cat.room).is_empty())
}
