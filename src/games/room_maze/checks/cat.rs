//! `cat-start`, `cat-moves` and `cat-catch`.

use super::Case;
use crate::engine::roamer::{Breach, Habit};
use crate::finding::{Finding, Loss, Outcome};
use crate::games::room_maze::play::cat_watch::{CHANCES_TO_CATCH, CatStep};
use crate::games::room_maze::play::moves::{At, Went};
use crate::games::room_maze::play::table::State;
use crate::games::room_maze::reader::labels::names_cat;
use crate::games::room_maze::reader::wall_list::is_adjacent;
use crate::reference::grid::{Cell, Terrain, distance};
use crate::reference::room_maze::{Passage, START, rooms, text};

const IDS: [&str; 3] = ["cat-start", "cat-moves", "cat-catch"];

/// A cat with only two rooms to choose from starts in the same one in 21 games once in a million times.
const MAZES_THAT_PROVE_A_FIXED_START: usize = 21;

/// One that starts anywhere is within a step of the same room after its first move at most 5 times in
/// 7, on the smallest grid: (5/7)^50 is under one in ten million.
const MAZES_THAT_PROVE_IT_UNSEEN: usize = 50;

impl Case<'_> {
    pub fn cat(&self) -> [Finding; 3] {
        if self.evidence.lesson.dialect.has_cat() {
            return [self.cat_start(), self.cat_moves(), self.cat_catch()];
        }
        let is_playable = self.doubt.is_none() && self.probed_pages(false).next().is_some();
        IDS.map(|id| {
            if !is_playable {
                self.unreached(id, "No game went on for long enough to show a cat.")
            } else if self.may_show_cat_otherwise() {
                Finding::review(
                    id,
                    self.with_transcript(
                        "The program speaks of a cat, but the grader could not read its room.",
                    ),
                )
            } else {
                Finding::fail(id, self.evidence.missing_cat())
            }
        })
    }

    pub fn is_cat_judged(&self) -> bool {
        self.evidence.rules.cat && self.evidence.lesson.dialect.has_cat()
    }

    /// Whether a cat may be in a drawing, or in a notation that is not the mouse's.
    pub fn may_show_cat_otherwise(&self) -> bool {
        let turns = || self.evidence.rounds.iter().flat_map(|round| &round.turns);
        let gives_place = |line: &str| names_cat(line) && line.contains(['#', '@']);
        let in_play = turns().filter(|turn| turn.key.is_some() && turn.state == State::Waiting);
        let is_placed = in_play
            .filter(|turn| turn.sight.hints_at_cat)
            .any(|turn| turn.sight.wording.lines().any(gives_place));
        is_placed
            || (turns().any(|turn| turn.sight.hints_at_cat)
                && self.probed_pages(false).any(|page| page.has_drawing()))
    }

    pub fn cat_starts(&self) -> Vec<(At, Cell)> {
        self.openings().filter_map(|at| Some((at, *self.evidence.turn(at).sight.cat.first()?))).collect()
    }

    /// Walls and the cat get their rooms from the same code, so a fault that the list shows costs once.
    fn lists_a_room_outside(&self) -> bool {
        let size = self.evidence.ground.size;
        self.evidence.rounds.iter().any(|round| {
            let maze = round.maze(size);
            maze.walls.iter().any(|wall| !maze.contains(wall.0) || !maze.contains(wall.1))
        })
    }

    fn lists_distant_rooms(&self) -> bool {
        self.evidence.rounds.iter().flat_map(|round| &round.listing.walls).any(|&wall| !is_adjacent(wall))
    }

    fn cat_start(&self) -> Finding {
        let evidence = self.evidence;
        let starts = self.cat_starts();
        let is_mouse_astray = self.wrong_start().is_some();
        let picks_outside = self.lists_a_room_outside();
        let misplaced = starts.iter().find_map(|&(at, cat)| {
            let maze = evidence.rounds[at.round].maze(evidence.ground.size);
            // A mouse or a cheese in the wrong room is another criterion's mistake.
            let place = match cat {
                START if !is_mouse_astray => "the mouse's room",
                _ if cat == maze.cheese() && self.stops.false_cheeses.is_empty() => "the cheese's room",
                _ if !maze.contains(cat) && !picks_outside => "outside the maze",
                _ => return None,
            };
            Some(evidence.loss(at, format!("The cat starts in {}, which is {place}.", text::room(cat))))
        });
        if let Some(loss) = misplaced.or(self.stops.after_walls.clone()) {
            return Finding::fail(IDS[0], loss);
        }
        let after_a_move = |at: At| {
            Some((At { turn: 1, ..at }, *evidence.rounds[at.round].turns.get(1)?.sight.cat.first()?))
        };
        let (seen, reach, proof) = match starts.is_empty() {
            true => (self.openings().filter_map(after_a_move).collect(), 1, MAZES_THAT_PROVE_IT_UNSEEN),
            false => (starts, 0, MAZES_THAT_PROVE_A_FIXED_START),
        };
        let fixed = rooms(evidence.ground.size)
            .find(|&room| seen.iter().all(|&(_, cat)| distance(room, cat) <= reach));
        match (seen.first(), fixed) {
            (None, _) => self.unreached(IDS[0], "The cat's room is not shown at the start of a game."),
            (_, None) => Finding::pass(IDS[0]),
            (Some(&(at, _)), Some(room))
                if evidence.takes_seed && seen.len().min(self.mazes(true).len()) >= proof =>
            {
                Finding::fail(
                    IDS[0],
                    evidence.loss(at, format!("The cat starts in {} in every game.", text::room(room))),
                )
            }
            (Some(&(at, _)), Some(_)) => {
                let doubt = "The cat started in the same room every time, but the grader could not vary the program's randomness.";
                Finding::review(IDS[0], evidence.loss(at, doubt))
            }
        }
    }

    fn cat_moves(&self) -> Finding {
        let evidence = self.evidence;
        let cats = &evidence.cats;
        // The cat is stopped by the same code as the mouse, so where that fails for both it costs once.
        let is_its_own = |breach: Breach| match breach {
            Breach::Jumped => !self.lists_distant_rooms(),
            Breach::CrossedWall => self.leak_at(Passage::Wall).is_none(),
            Breach::LeftGrid => self.leak_at(Passage::Edge).is_none() && !self.lists_a_room_outside(),
        };
        let charged = [Breach::Jumped, Breach::CrossedWall, Breach::LeftGrid]
            .into_iter()
            .filter(|&breach| is_its_own(breach))
            .collect::<Vec<_>>();
        let first = evidence
            .earliest(cats.breaches.iter().filter(|(_, breach)| charged.contains(breach)), |(step, _)| {
                step.at
            });
        let loss = first.map(|(step, breach)| {
            evidence.loss(
                step.at,
                format!(
                    "The cat {}, from {} to {}.",
                    breach.what(),
                    text::room(step.from),
                    text::room(step.to)
                ),
            )
        });
        match (loss.or(self.stops.in_cat_step.clone()), self.bad_habit()) {
            (Some(loss), _) => Finding::fail(IDS[1], loss),
            (None, Some(loss)) if evidence.takes_seed || cats.habit() == Habit::NeverMoves => {
                Finding::fail(IDS[1], loss)
            }
            (None, Some(loss)) => Finding::review(IDS[1], loss),
            (None, None) => self.verdict(
                IDS[1],
                None,
                cats.habit() == Habit::Varies,
                "The cat was seen too seldom to tell whether its steps vary.",
            ),
        }
    }

    fn bad_habit(&self) -> Option<Loss> {
        let evidence = self.evidence;
        let first = |is_it: fn(&&CatStep) -> bool| {
            evidence.earliest(evidence.cats.steps.iter().filter(is_it), |step| step.at)
        };
        match evidence.cats.habit() {
            Habit::NeverMoves => Some(evidence.loss(first(|_| true)?.at, "The cat never moves.")),
            Habit::Predictable => {
                let at = first(|step| step.from != step.to)?.at;
                let why = "The cat's step is not random: from the same room, with the same walls around it, \
                    it always goes the same way.";
                Some(evidence.loss(at, why))
            }
            Habit::Varies | Habit::Unknown => None,
        }
    }

    fn cat_catch(&self) -> Finding {
        let evidence = self.evidence;
        let cats = &evidence.cats;
        let escape = evidence.earliest(cats.escapes.iter().copied(), |at| *at).map(|at| {
            let room = evidence.turn(at).mouse.map(text::room).unwrap_or_default();
            evidence.loss(at, format!("The cat enters the mouse's room, {room}, and the game goes on."))
        });
        if let Some(loss) = escape.or(self.stops.in_catch.clone()) {
            return Finding::fail(IDS[2], loss);
        }
        // Where a bump ends the game by itself, it shows no catch.
        let is_telling = [true, self.stops.at_wall.is_none(), self.stops.at_edge.is_none()];
        let has_caught =
            cats.catches.iter().zip(is_telling).any(|(&catches, is_telling)| catches > 0 && is_telling);
        let fault =
            self.cat_moves().losses.pop().filter(|_| !cats.breaches.is_empty() || self.bad_habit().is_some());
        let start = self.cat_start();
        let is_start_to_blame = cats.is_out_of_step() && start.outcome != Outcome::Review;
        let fault = fault.or(start.losses.into_iter().next().filter(|_| is_start_to_blame));
        let missed = evidence.first_move(|made| {
            let is_beside = |cat: Cell| distance(cat, made.target()) == 1;
            made.went == Went::Through
                && evidence.turn(made.at).cat_before.is_some_and(|cat| is_beside(cat.room))
        });
        let chances = cats.chances_to_catch[Passage::Open as usize];
        match (fault, missed) {
            _ if has_caught => Finding::pass(IDS[2]),
            // A cat that cannot come to the mouse has lost another criterion for that.
            (Some(_), _) if cats.fatal_walk_ins > 0 => Finding::pass(IDS[2]),
            (Some(fault), _) => Finding::blocked(IDS[2], fault),
            (None, Some(made))
                if chances >= CHANCES_TO_CATCH && evidence.takes_seed && self.mazes(true).len() != 1 =>
            {
                let message = format!(
                    "The cat never enters the mouse's room, though it stood beside it {chances} times."
                );
                Finding::fail(IDS[2], evidence.loss(made.at, message))
            }
            _ => self.unreached(IDS[2], "The cat never came to the mouse's room."),
        }
    }
}
