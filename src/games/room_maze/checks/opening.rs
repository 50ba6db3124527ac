//! What the opening shows: `start`, `wall-list`, `random-walls` and `notation`.

use super::Case;
use crate::engine::readers::words::has_word;
use crate::finding::{Finding, Loss, UNSEEDED_HINT};
use crate::games::room_maze::play::controls::Effect;
use crate::games::room_maze::play::moves::{At, Went};
use crate::games::room_maze::play::round::Round;
use crate::games::room_maze::play::table::State;
use crate::games::room_maze::reader::notation::squeezed;
use crate::games::room_maze::reader::wall_list::Flaw;
use crate::reference::grid::distance;
use crate::reference::room_maze::{START, Wall, text};
use crate::text::{count, safe_line};
use std::collections::BTreeSet;

/// Of the runs on the program's own seeding, a few may fail before they show their walls.
const RUNS_THAT_PROVE_FIXED_WALLS: usize = 6;

/// Why there is no list of walls to judge.
pub enum NoList {
    NotPrinted(Loss),
    /// It may be there in a form that is not understood.
    NotRead(Loss),
}

impl Case<'_> {
    pub fn start(&self) -> Finding {
        let is_shown = |round: &Round| {
            let in_walls =
                round.listing.walls.iter().filter(|wall| wall.0 == START || wall.1 == START).count();
            round.opening().mouse == Some(START)
                || round.opening().sight.rooms.iter().filter(|&&room| room == START).count() > in_walls
        };
        let stop = self.stops.after_walls.clone().filter(|_| !self.is_cat_judged());
        let loss = self.wrong_start().filter(|_| self.doubt.is_none()).or(stop);
        self.verdict(
            "start",
            loss,
            self.evidence.rounds.iter().any(is_shown),
            "The mouse's first room is not shown.",
        )
    }

    pub fn wrong_start(&self) -> Option<Loss> {
        let evidence = self.evidence;
        let shown = self.openings().find_map(|at| {
            let room = evidence.turn(at).sight.mouse.filter(|&room| room != START)?;
            Some(evidence.loss(at, format!("The mouse starts in {}, not in a1.", text::room(room))))
        });
        shown.or_else(|| {
            self.openings().find_map(|at| {
                let [opening, first, ..] = evidence.rounds[at.round].turns.as_slice() else { return None };
                let is_steady = matches!(evidence.ground.keys.effect(first.key?), Effect::Moves(_));
                let room = first
                    .mouse
                    .filter(|&room| opening.mouse.is_none() && is_steady && distance(room, START) > 1)?;
                let message = format!(
                    "After one move the mouse is in {}, so it did not start in a1.",
                    text::room(room)
                );
                Some(evidence.loss(At { turn: 1, ..at }, message))
            })
        })
    }

    pub fn wall_list(&self) -> Finding {
        let evidence = self.evidence;
        if evidence.lesson.dialect.joiner.is_none() {
            return match self.missing_list() {
                NoList::NotPrinted(loss) => Finding::fail("wall-list", loss),
                NoList::NotRead(doubt) => Finding::review("wall-list", doubt),
            };
        }
        let unlisted = self.refusals.unlisted.map(|made| {
            let (one, other) = (text::room(made.from), text::room(made.beyond()));
            evidence
                .loss(made.at, format!("A wall stands between {one} and {other}, but it is not in the list."))
        });
        let faulty = self.openings().find_map(|at| self.fault_in_list(at));
        Finding::pass_unless("wall-list", faulty.or(unlisted).or(self.stops.before_walls.clone()))
    }

    pub fn missing_list(&self) -> NoList {
        let lesson = &self.evidence.lesson;
        let pages = || self.probed_pages(true);
        let varies = pages().map(|page| page.masked()).collect::<BTreeSet<_>>().len() > 1;
        let is_crowded = pages().any(|page| {
            page.rooms().count() > 5 || page.masked().matches('#').count() > 15 || page.has_drawing()
        });
        let on_request = self
            .probed_pages(false)
            .any(|page| page.lines.last().is_some_and(|line| has_word(line.text, &["walls", "map"])));
        let was_asked = lesson
            .manners
            .opening
            .keys()
            .any(|question| has_word(question, &["walls", "wall", "maze", "map"]));
        if self.doubt.is_some() || is_crowded || on_request || (varies && was_asked) {
            return NoList::NotRead(
                self.with_transcript("The grader could not read a list of walls in what the program prints."),
            );
        }
        NoList::NotPrinted(
            self.evidence.loss(At { round: 0, turn: 0 }, "The walls are not printed before the game."),
        )
    }

    pub fn fault_in_list(&self, at: At) -> Option<Loss> {
        let evidence = self.evidence;
        let round = &evidence.rounds[at.round];
        let mut hint = None;
        let message = match Flaw::find(&round.maze(evidence.ground.size), evidence.rules.walls)? {
            Flaw::Outside(wall) => format!("The wall {} has a room outside the maze.", text::wall(wall)),
            Flaw::NotAdjacent(wall) => {
                format!("The wall {} is not between adjacent rooms.", text::wall(wall))
            }
            Flaw::Repeated(wall) => {
                let repeats_exactly =
                    |list: &Vec<Wall>| list.iter().collect::<BTreeSet<_>>().len() < list.len();
                hint = (!evidence.rounds.iter().any(|round| repeats_exactly(&round.listing.walls)))
                    .then_some(
                        "Every repeated wall has its rooms the other way round, \
                    so the comparison of pairs probably heeds their order.",
                    );
                format!("The wall {} is listed twice.", text::wall(wall))
            }
            Flaw::Count(0) if round.opening().state != State::Waiting => return None,
            Flaw::Count(walls) => {
                format!("The program lists {} instead of {}.", count(walls, "wall"), evidence.rules.walls)
            }
        };
        Some(evidence.loss(at, message).hinted(hint))
    }

    /// The different lists of walls, from all games or only from those on the program's own seeding.
    pub fn mazes(&self, forced_too: bool) -> BTreeSet<Vec<Wall>> {
        let rounds =
            self.evidence.rounds.iter().filter(|round| {
                (forced_too || !round.run.start.force_seed) && !round.listing.walls.is_empty()
            });
        let sorted = |round: &Round| {
            let mut walls: Vec<Wall> = round.listing.walls.iter().map(|wall| wall.sorted()).collect();
            walls.sort();
            walls
        };
        rounds.map(sorted).collect()
    }

    pub fn random_walls(&self) -> Finding {
        const ID: &str = "random-walls";
        let evidence = self.evidence;
        let is_untouched = |at: At| !evidence.rounds[at.round].run.start.force_seed;
        let (varies, runs) = if evidence.lesson.dialect.joiner.is_some() {
            let listed = self
                .openings()
                .filter(|&at| is_untouched(at) && !evidence.rounds[at.round].listing.walls.is_empty());
            (self.mazes(false).len() > 1, listed.collect())
        } else {
            let moves = || evidence.ledger.moves.iter().filter(|made| is_untouched(made.at));
            let open: BTreeSet<_> = moves()
                .filter(|made| made.went == Went::Through)
                .map(|made| (made.from, made.direction))
                .collect();
            let mut refused: Vec<_> = moves().filter(|made| made.was_refused()).collect();
            let varies = refused.iter().any(|made| open.contains(&(made.from, made.direction)));
            refused.dedup_by_key(|made| made.at.round);
            (varies, refused.into_iter().map(|made| At { turn: 0, ..made.at }).collect::<Vec<_>>())
        };
        match runs.as_slice() {
            _ if varies => Finding::pass(ID),
            [first, ..] if evidence.takes_seed && runs.len() >= RUNS_THAT_PROVE_FIXED_WALLS => {
                let hint = (self.mazes(true).len() > 1).then_some(UNSEEDED_HINT);
                let message =
                    format!("The walls were the same in {} runs started at different times.", runs.len());
                Finding::fail(ID, evidence.loss(*first, message).hinted(hint))
            }
            [first, ..] if !evidence.takes_seed => {
                let doubt = "The walls were the same in every run, but the grader cannot set the clock on this machine.";
                Finding::review(ID, evidence.loss(*first, doubt))
            }
            _ => match self.missing_list() {
                NoList::NotPrinted(loss) if evidence.lesson.dialect.joiner.is_none() => {
                    Finding::blocked(ID, loss)
                }
                _ => self.unreached(ID, "Too few runs showed their walls."),
            },
        }
    }

    pub fn notation(&self) -> Finding {
        let evidence = self.evidence;
        let dialect = &evidence.lesson.dialect;
        let turns = || {
            evidence
                .rounds
                .iter()
                .enumerate()
                .flat_map(|(round, played)| (0..played.turns.len()).map(move |turn| At { round, turn }))
        };
        let listed = self.openings().find(|at| !evidence.rounds[at.round].listing.walls.is_empty());
        let shows_mouse = turns().any(|at| evidence.turn(at).sight.mouse.is_some());
        if !shows_mouse && listed.is_none() {
            return self.unreached("notation", "The program prints no room.");
        }
        if let (None, NoList::NotRead(doubt)) = (listed, self.missing_list()) {
            return Finding::review("notation", doubt);
        }
        let odd_rooms = turns().filter_map(|at| Some((at, evidence.turn(at).sight.odd_room.as_ref()?)));
        let mut odd_room = evidence.earliest(odd_rooms, |(at, _)| *at);
        let mut losses = Vec::new();
        if let Some(at) = listed {
            let listing = &evidence.rounds[at.round].listing;
            if !listing.has_standard_rooms && !shows_mouse {
                odd_room = Some((at, &listing.example));
            }
            // Rooms that are written otherwise everywhere are one mistake.
            let has_own_mistake = !listing.has_standard_rooms && odd_room.is_none();
            if has_own_mistake || dialect.joiner.as_ref().is_some_and(|joiner| !joiner.is_standard()) {
                let wall = safe_line(&squeezed(&listing.example));
                let spread = if listing.example.contains('\n') { " over several lines" } else { "" };
                let message = format!("A wall is written as `{wall}`{spread}, not in the form `a1|b1`.");
                losses.push(evidence.loss(at, message));
            }
        }
        let rooms = odd_room.map(|(at, room)| {
            let room = safe_line(&squeezed(room));
            evidence.loss(at, format!("A room is written as `{room}`, not in the form `a1`."))
        });
        Finding::of_parts("notation", 2, rooms.into_iter().chain(losses).collect())
    }
}
