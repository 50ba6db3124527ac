//! What stops the mouse: `walls` and `wall-notice`.

use super::Case;
use super::notices::without_notice;
use super::opening::NoList;
use crate::finding::{Finding, Loss, Outcome};
use crate::games::room_maze::play::evidence::Evidence;
use crate::games::room_maze::play::moves::{Move, Went};
use crate::games::room_maze::reader::wall_list::is_adjacent;
use crate::reference::grid::Terrain;
use crate::reference::room_maze::{Passage, Wall, text};
use std::collections::{BTreeMap, BTreeSet};

/// Open ways that were shut.
#[derive(Default)]
pub struct Refusals {
    /// It is shut from both sides, or the list is short of a wall: a wall that is not listed.
    pub unlisted: Option<Move>,
    pub one_sided: Option<Move>,
}

impl Refusals {
    pub fn find(evidence: &Evidence) -> Self {
        let open = || evidence.ledger.moves.iter().filter(|made| made.passage == Passage::Open);
        let seen = open().filter(|made| made.was_refused() || made.went == Went::Through);
        let is_shut: BTreeMap<_, _> =
            seen.map(|made| ((made.at.round, made.from, made.direction), made.was_refused())).collect();
        let other_side =
            |made: &Move| is_shut.get(&(made.at.round, made.beyond(), made.direction.opposite())).copied();
        let is_short = |made: &Move| {
            let maze = evidence.rounds[made.at.round].maze(evidence.ground.size);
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
        let is_other_maze = evidence
            .ledger
            .moves
            .iter()
            .any(|made| made.passage == Passage::Wall && made.went == Went::Through);
        Self { unlisted: unlisted.filter(|_| !is_other_maze), one_sided }
    }
}

impl Case<'_> {
    pub fn refusal_loss(&self, made: &Move) -> Loss {
        self.evidence.loss(
            made.at,
            format!(
                "The mouse is stopped on {}, though no wall is listed there.",
                self.evidence.moving(made)
            ),
        )
    }

    /// The first move that got through a wall or the edge.
    pub fn leak_at(&self, passage: Passage) -> Option<Move> {
        self.evidence.first_move(|made| made.passage == passage && made.went_on())
    }

    pub fn walls(&self) -> Finding {
        let evidence = self.evidence;
        let leak = self.leak_at(Passage::Wall).map(|made| match made.went {
            Went::Through => {
                let wall = text::wall(Wall(made.from, made.beyond()));
                evidence
                    .loss(
                        made.at,
                        format!("On {}, the mouse goes through the wall {wall}.", evidence.moving(&made)),
                    )
                    .hinted(self.one_way_hint())
            }
            _ => self.misstep(&made),
        });
        let loss = leak
            .or_else(|| self.refusals.one_sided.map(|made| self.refusal_loss(&made)))
            .or(self.stops.at_wall.clone());
        let has_stepped = evidence.ledger.moves.iter().any(|made| made.went == Went::Through);
        if let (None, None, NoList::NotRead(doubt)) =
            (&loss, &evidence.lesson.dialect.joiner, self.missing_list())
        {
            return Finding::review("walls", doubt);
        }
        if loss.is_none()
            && has_stepped
            && self.bumps().is_empty()
            && let Some(fault) = self.lack_of_walls()
        {
            return Finding::blocked("walls", fault);
        }
        self.verdict(
            "walls",
            loss,
            has_stepped && !self.bumps().is_empty(),
            "The mouse could not get to any wall.",
        )
    }

    fn one_way_hint(&self) -> Option<&'static str> {
        let evidence = self.evidence;
        let at_walls = || {
            evidence.ledger.moves.iter().filter(|made| {
                made.passage == Passage::Wall && matches!(made.went, Went::Through | Went::Stayed)
            })
        };
        let is_as_listed = |made: &Move| {
            evidence.rounds[made.at.round].listing.walls.contains(&Wall(made.from, made.beyond()))
        };
        let sides: BTreeSet<bool> =
            at_walls().map(|made| is_as_listed(made) == (made.went == Went::Stayed)).collect();
        (sides.len() == 1 && at_walls().any(|made| made.went == Went::Stayed))
            .then_some("Each wall blocks from just one of its rooms, so the comparison of pairs probably heeds their order.")
    }

    /// The fault in the list that leaves no wall to bump into.
    fn lack_of_walls(&self) -> Option<Loss> {
        match self.evidence.lesson.dialect.joiner {
            Some(_) => self.openings().find_map(|at| self.fault_in_list(at)),
            None => match self.missing_list() {
                NoList::NotPrinted(loss) => Some(loss),
                NoList::NotRead(_) => None,
            },
        }
    }

    /// The moves that a wall blocked, listed or not.
    fn bumps(&self) -> Vec<Move> {
        let Evidence { ledger, lesson, .. } = self.evidence;
        // A mouse that gets through walls may have met the cat or the cheese behind one.
        let do_walls_hold = self.leak_at(Passage::Wall).is_none();
        let is_fatal = |made: &Move| do_walls_hold && made.went == Went::Ended && ledger.always_stops(made);
        let is_bump = |made: &&Move| match lesson.dialect.joiner {
            Some(_) => made.passage == Passage::Wall && (made.went == Went::Stayed || is_fatal(made)),
            None => made.was_refused(),
        };
        let is_cat_beyond =
            |made: &Move| self.evidence.turn(made.at).cat_before.is_some_and(|cat| cat.room == made.beyond());
        ledger.moves.iter().filter(is_bump).filter(|made| !is_cat_beyond(made)).copied().collect()
    }

    pub fn wall_notice(&self) -> Finding {
        const ID: &str = "wall-notice";
        let evidence = self.evidence;
        let bumps = self.bumps();
        if bumps.is_empty() {
            let leaks: Vec<Move> = evidence
                .ledger
                .moves
                .iter()
                .filter(|made| made.passage == Passage::Wall && made.went_on())
                .copied()
                .collect();
            let is_told_anyway = !leaks.is_empty() && without_notice(evidence, &leaks).is_empty();
            let walls = self.walls();
            return match walls.losses.into_iter().next().filter(|_| walls.outcome != Outcome::Review) {
                _ if is_told_anyway => Finding::pass(ID),
                Some(fault) => Finding::blocked(ID, fault),
                None => self.unreached(ID, "The mouse could not get to any wall."),
            };
        }
        let silent = evidence.earliest(without_notice(evidence, &bumps), |made| made.at);
        let loss = silent.map(|made| {
            evidence.loss(
                made.at,
                format!("A wall blocks {}, and the program prints no notice of it.", evidence.moving(&made)),
            )
        });
        let has_stepped = evidence.ledger.moves.iter().any(|made| made.went == Went::Through);
        self.verdict(ID, loss, has_stepped, "The mouse never took an ordinary step to compare with.")
    }
}
