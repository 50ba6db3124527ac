//! How the mouse moves: `moves`, `walls` and `wall-notice`.

use super::Case;
use super::notices::without_notice;
use super::opening::NoList;
use crate::finding::{Finding, Loss, Outcome};
use crate::games::room_maze::play::controls::Effect;
use crate::games::room_maze::play::evidence::Evidence;
use crate::games::room_maze::play::moves::{At, Move, Went, suspicion};
use crate::games::room_maze::reader::labels::names_cat;
use crate::games::room_maze::reader::wall_list::is_adjacent;
use crate::reference::grid::{Direction, Terrain};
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
    pub fn moves(&self) -> Finding {
        let evidence = self.evidence;
        if self.never_shows_room() {
            return Finding::fail("moves", self.with_transcript("The mouse's room is not shown each turn."));
        }
        if let Some(loss) = self.asking_twice() {
            return Finding::fail("moves", loss);
        }
        let mut losses = self.key_losses();
        if self.doubt.is_some() || (evidence.ground.keys.none_works() && losses.is_empty()) {
            return self.unreached("moves", "The mouse had no room to move in.");
        }
        if evidence.ground.keys.none_works() {
            return Finding::share("moves", 0.0, losses);
        }
        for key in Direction::ALL
            .into_iter()
            .filter(|&key| evidence.ground.keys.effect(key) == Effect::Moves(evidence.ground.keys.meant(key)))
        {
            let is_faulty = |made: &Move| {
                made.went == Went::Astray
                    || (made.went == Went::Through && !made.wins && !evidence.turn(made.at).shows_mouse())
            };
            let faulty = evidence
                .first_move(|made| made.key == key && made.passage == Passage::Open && is_faulty(made));
            losses.extend(faulty.map(|made| self.misstep(&made)));
        }
        let unshown = evidence.first_move(|made| {
            made.passage == Passage::Wall
                && made.went == Went::Stayed
                && !evidence.turn(made.at).shows_mouse()
        });
        losses.extend(unshown.map(|made| {
            evidence.loss(made.at, "The mouse's room is not shown on the turn after a wall has blocked it.")
        }));
        losses.extend(self.stops.on_step.clone());
        let is_untried = |key: &Direction| evidence.ground.keys.effect(*key) == Effect::Untried;
        match Direction::ALL.iter().find(|key| is_untried(key)) {
            Some(key) if losses.is_empty() => {
                self.unreached("moves", &format!("The mouse never had an open way {}.", key.name()))
            }
            _ => Finding::of_parts("moves", 4, losses),
        }
    }

    fn asking_twice(&self) -> Option<Loss> {
        let evidence = self.evidence;
        let asks_twice = evidence.lesson.manners.asks_twice;
        let made = evidence.first_move(|made| asks_twice && made.went == Went::Through)?;
        let loss = evidence.loss(made.at, "The program asks for two keys before it shows one move.");
        Some(
            loss.hinted(Some(
                "Each call of `nextMove` reads a key, so call it once a turn and keep its result.",
            )),
        )
    }

    /// The walls and the keys are understood, and the turns have nothing in them that could be the mouse's room.
    fn never_shows_room(&self) -> bool {
        let dialect = &self.evidence.lesson.dialect;
        let pages: Vec<_> = self.probed_pages(false).collect();
        let may_show = pages.iter().filter(|page| {
            page.has_drawing()
                || page.lines.iter().any(|line| !names_cat(line.text) && line.masked().contains(['@', '#']))
        });
        dialect.roles.is_none()
            && dialect.joiner.is_some()
            && pages.len() >= 8
            && may_show.count() * 4 < pages.len()
            && self.offers_its_keys()
    }

    /// One loss for each key that does not lead where it should.
    pub fn key_losses(&self) -> Vec<Loss> {
        let evidence = self.evidence;
        let keys = evidence.ground.keys;
        let loss = |key: Direction| {
            let name = format!("The {} key `{}`", key.name(), evidence.lesson.dialect.keys[key as usize]);
            let (at, message) = match keys.effect(key) {
                Effect::Untried => return None,
                Effect::Moves(direction) if direction == keys.meant(key) => return None,
                Effect::Moves(direction) => {
                    let made = evidence.first_move(|made| made.key == key && made.went == Went::Through)?;
                    (made.at, format!("{name} moves the mouse {}.", keys.meant(direction).name()))
                }
                Effect::Dead | Effect::Erratic => self.wrong_turn(key, &name)?,
            };
            Some(evidence.key_loss(at, message).at(evidence.stop(at, "").place))
        };
        Direction::ALL.into_iter().filter_map(loss).collect()
    }

    /// The earliest turn on which a key with no steady direction fails at an open way, and what it does.
    fn wrong_turn(&self, key: Direction, name: &str) -> Option<(At, String)> {
        let evidence = self.evidence;
        let direction = evidence.ground.keys.assumed(key);
        let mut wrong = Vec::new();
        for (index, round) in evidence.rounds.iter().enumerate() {
            let maze = round.maze(evidence.ground.size);
            for (before, pair) in
                round.turns.windows(2).enumerate().filter(|(_, pair)| pair[1].key == Some(key))
            {
                let Some(from) = pair[0].mouse.filter(|&from| maze.allows(from, direction)) else { continue };
                let went = Went::of(&pair[1], from, direction);
                if went == Went::Astray
                    || suspicion(&pair[1], went, from, from.step(direction), evidence.ground) > 0
                {
                    wrong.push((At { round: index, turn: before + 1 }, from, went));
                }
            }
        }
        let (at, from, went) = evidence.earliest(wrong, |(at, ..)| *at)?;
        let from = text::room(from);
        let message = match (went, evidence.turn(at).mouse) {
            (Went::Astray, Some(to)) => format!("{name} takes the mouse from {from} to {}.", text::room(to)),
            (Went::Stayed, _) => {
                format!("{name} does not move the mouse, though the way from {from} is open.")
            }
            _ => evidence.stop(at, &format!("On the {} key", key.name())).message,
        };
        Some((at, message))
    }

    pub fn misstep(&self, made: &Move) -> Loss {
        let evidence = self.evidence;
        let message = match evidence
            .turn(made.at)
            .mouse
            .filter(|_| made.went != Went::Stayed && evidence.turn(made.at).shows_mouse())
        {
            Some(to) => format!(
                "On {}, the mouse goes to {} instead of {}.",
                evidence.moving(made),
                text::room(to),
                self.lawful(made)
            ),
            None => format!("After {}, the mouse's room is not shown.", evidence.moving(made)),
        };
        evidence.loss(made.at, message)
    }

    fn lawful(&self, made: &Move) -> String {
        match made.passage {
            Passage::Open => text::room(made.target()),
            Passage::Wall => "stopping at the wall".to_owned(),
            Passage::Edge => "stopping at the edge".to_owned(),
        }
    }

    pub fn refusal_loss(&self, made: &Move) -> Loss {
        self.evidence.loss(
            made.at,
            format!(
                "The mouse is stopped on {}, though no wall is listed there.",
                self.evidence.moving(made)
            ),
        )
    }

    pub fn passes(&self, passage: Passage) -> Option<Move> {
        self.evidence.first_move(|made| made.passage == passage && made.went_on())
    }

    pub fn walls(&self) -> Finding {
        let evidence = self.evidence;
        let leak = self.passes(Passage::Wall).map(|made| match made.went {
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
        let do_walls_hold = self.passes(Passage::Wall).is_none();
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
