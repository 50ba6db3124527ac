//! How the mouse moves: `moves`.

use super::Case;
use crate::finding::{Finding, Loss};
use crate::games::room_maze::play::controls::Effect;
use crate::games::room_maze::play::moves::{At, Move, Went, suspicion};
use crate::games::room_maze::reader::labels::names_cat;
use crate::reference::grid::{Direction, Terrain};
use crate::reference::room_maze::{Passage, text};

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
}
