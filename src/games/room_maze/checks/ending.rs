//! How a game ends: `cheese` and `quit`.

use super::Case;
use super::notices::without_notice;
use crate::finding::{Finding, Loss};
use crate::games::room_maze::play::moves::{At, BEYOND_DOUBT, Move, Went};
use crate::games::room_maze::play::table::State;
use crate::reference::grid::Terrain;
use crate::reference::room_maze::{START, text};

impl Case<'_> {
    pub fn cheese(&self) -> Finding {
        let evidence = self.evidence;
        let moves = || evidence.ledger.moves.iter().copied();
        // An ending with the cat close by may be a catch.
        let is_arrival =
            |made: &Move| made.went == Went::Through || (made.stopped_the_game() && made.suspicion > 0);
        let mut arrivals: Vec<Move> = moves().filter(|made| made.wins && is_arrival(made)).collect();
        if arrivals.is_empty() && self.stops.early.is_none() {
            // A cat that follows the mouse is always close by, but a catch is not followed by the same words every time.
            let close_calls = moves().filter(|made| {
                made.wins && made.went == Went::Ended && !evidence.turn(made.at).sight.hints_at_cat
            });
            arrivals = close_calls.collect();
        }
        let not_ended = evidence
            .earliest(arrivals.iter().filter(|made| made.went != Went::Ended), |made| made.at)
            .map(|made| match made.went {
                Went::Failed => evidence.stop(made.at, "On reaching the cheese"),
                _ => evidence.loss(
                    made.at,
                    format!(
                        "The game goes on after the mouse has reached the cheese in {}.",
                        text::room(made.target())
                    ),
                ),
            });
        let ending = self.stops.early.clone().or(not_ended).or_else(|| self.other_size(&arrivals));
        // A game that ends in the wrong room is asked for its notice there.
        let elsewhere: Vec<Move> = moves()
            .filter(|made| {
                made.went == Went::Ended
                    && evidence.ledger.always_stops(made)
                    && self.stops.false_cheeses.contains(&made.target())
            })
            .collect();
        if !elsewhere.is_empty() && arrivals.iter().all(|made| made.went != Went::Ended) {
            arrivals = elsewhere;
        }
        if arrivals.is_empty() {
            return self.out_of_reach();
        }
        let silent = without_notice(evidence, &arrivals);
        let is_all = silent.len() == arrivals.len();
        let clear = silent
            .into_iter()
            .filter(|made| is_all || made.went == Went::Through || made.suspicion >= BEYOND_DOUBT);
        let notice =
            evidence.earliest(clear, |made| made.at).filter(|_| !self.is_told_late(&arrivals)).map(|made| {
                evidence.loss(made.at, "The program prints no notice when the mouse reaches the cheese.")
            });
        Finding::of_parts("cheese", 2, ending.into_iter().chain(notice).collect())
    }

    /// Whether the game ends with a notice one move after the cheese is reached, which is one mistake.
    fn is_told_late(&self, arrivals: &[Move]) -> bool {
        let evidence = self.evidence;
        let next_move = |made: &Move| {
            let at = At { turn: made.at.turn + 1, ..made.at };
            let turn = evidence.rounds[at.round].turns.get(at.turn)?;
            Some((turn.state == State::Ended, Move { at, ..*made }))
        };
        let (ended, moves): (Vec<bool>, Vec<Move>) = arrivals.iter().filter_map(next_move).unzip();
        !ended.contains(&false) && without_notice(evidence, &moves).len() < moves.len()
    }

    /// A grid of the wrong size is one mistake, which puts the cheese in the wrong room.
    fn other_size(&self, arrivals: &[Move]) -> Option<Loss> {
        let evidence = self.evidence;
        let (size, wanted) = (evidence.ground.size, evidence.rules.size);
        let made = evidence.earliest(arrivals.iter().filter(|_| size != wanted), |made| made.at)?;
        let message = format!(
            "The cheese is in {}, because the maze has {size} by {size} rooms instead of {wanted} by {wanted}.",
            text::room(made.target())
        );
        Some(evidence.loss(made.at, message))
    }

    fn out_of_reach(&self) -> Finding {
        let evidence = self.evidence;
        let has_way_through = evidence.rounds.iter().any(|round| {
            let maze = round.maze(evidence.ground.size);
            maze.routes(START).contains_key(&maze.cheese())
        });
        match self.openings().find_map(|at| self.fault_in_list(at)) {
            _ if has_way_through || evidence.ground.keys.none_works() => {
                self.unreached("cheese", "The mouse never got as far as the cheese.")
            }
            Some(fault) if self.mazes(true).len() > 1 => Finding::blocked("cheese", fault),
            _ => Finding::review(
                "cheese",
                self.with_transcript(
                    "No maze had a way to the cheese, and the grader cannot make the program build another.",
                ),
            ),
        }
    }

    pub fn quit(&self) -> Finding {
        let evidence = self.evidence;
        let Some(quitting) = &evidence.quitting else {
            return self.unreached("quit", "No game lasted until the quit key.");
        };
        let Some(round) = quitting.ignored else {
            // A program that ends whatever is typed has shown nothing by ending.
            let survives = evidence
                .lesson
                .probes
                .iter()
                .any(|probe| probe.turns.iter().any(|(_, turn)| turn.state == State::Waiting));
            return self.verdict("quit", None, survives, "The program ends on every key.");
        };
        let at = At { round, turn: evidence.rounds[round].turns.len() - 1 };
        let key = &quitting.key;
        match &self.doubt {
            Some(doubt) if !self.offers_its_keys() => Finding::review("quit", doubt.clone()),
            _ if evidence.turn(at).state == State::Failed => {
                Finding::fail("quit", evidence.stop(at, &format!("On the quit key `{key}`")))
            }
            _ => Finding::fail(
                "quit",
                evidence.loss(at, format!("The game goes on after one press of `{key}`.")),
            ),
        }
    }
}
