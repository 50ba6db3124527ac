//! The evidence, and what several checks conclude from it.

use super::refusals::Refusals;
use super::stops::{Stops, moving};
use crate::engine::notices::UsualText;
use crate::engine::readers::offers::offers;
use crate::engine::verdict::{At, Fault, Topic};
use crate::games::room_maze::play::evidence::Evidence;
use crate::games::room_maze::play::moves::{Move, Went};
use crate::reference::grid::Passage;
use crate::reference::room_maze::{Wall, text};
use std::collections::{BTreeMap, BTreeSet};

/// The length of the game that a person is shown where the grader could not tell.
const TURNS_SAMPLED: usize = 4;

pub struct Analysis<'a> {
    pub evidence: &'a Evidence,
    pub stops: Stops,
    pub refusals: Refusals,
    pub sample: At,
    /// Why the grader does not understand the program, if it does not.
    pub unread: Option<Fault>,
    /// What an ordinary step prints.
    steps: UsualText,
}

impl<'a> Analysis<'a> {
    pub fn new(evidence: &'a Evidence) -> Self {
        let samples = evidence.games.iter().rev().map(|game| game.at(TURNS_SAMPLED.min(game.end().step)));
        let sample = samples.filter(|at| !at.is_hidden).max_by_key(|at| at.step).unwrap_or_default();
        let is_ordinary =
            |made: &&Move| made.passage == Passage::Open && made.went == Went::Through && !made.wins;
        let steps = wording(evidence, evidence.moves.iter().filter(is_ordinary));
        let (stops, refusals) = (Stops::find(evidence), Refusals::find(evidence));
        let analysis = Self { evidence, stops, refusals, sample, unread: None, steps };
        Self { unread: analysis.why_unread().map(|why| analysis.doubt(why)), ..analysis }
    }

    /// With the first moves of a game for a person to read.
    pub fn doubt(&self, why: &str) -> Fault {
        Fault::new(self.sample, Topic::lines("", ""), why)
    }

    pub fn stop(&self, at: At, when: &str) -> Fault {
        Fault::stop(at, &self.evidence.games[at.game].run, when)
    }

    pub fn moving(&self, made: &Move) -> String {
        moving(self.evidence, made)
    }

    pub fn openings(&self) -> impl Iterator<Item = At> {
        self.evidence.games.iter().map(|game| game.at(0))
    }

    pub fn has_stepped(&self) -> bool {
        self.evidence.moves.iter().any(|made| made.went == Went::Through)
    }

    /// The first move that got through a wall or the edge.
    pub fn leak_at(&self, passage: Passage) -> Option<Move> {
        self.evidence.first_move(|made| made.passage == passage && made.went_on())
    }

    /// The mouse is shown elsewhere than the reference puts it, or not at all.
    pub fn misstep(&self, made: &Move) -> Fault {
        let (seen, moving) = (self.evidence.seen(made.at), self.moving(made));
        let due = match made.passage {
            Passage::Open => text::room(made.target),
            Passage::Wall => "stopping at the wall".to_owned(),
            Passage::Edge => "stopping at the edge".to_owned(),
        };
        let why = match seen.mouse.filter(|_| seen.shows_mouse()) {
            Some(to) => format!("On {moving}, the mouse goes to {} instead of {due}.", text::room(to)),
            None => format!("After {moving}, the mouse's room is not shown."),
        };
        Fault::new(made.at, Topic::Player, why)
    }

    /// The moves among `moves` whose answer has no notice.
    pub fn without_notice(&self, moves: &[Move]) -> Vec<Move> {
        let (all, mut verdicts) = (wording(self.evidence, moves.iter()), BTreeMap::new());
        let mut is_silent =
            |words: &'a str| *verdicts.entry(words).or_insert_with(|| !self.steps.has_notice(&all, words));
        moves.iter().copied().filter(|made| is_silent(&self.evidence.seen(made.at).sight.wording)).collect()
    }

    /// The different lists of walls, from all games or only from those on the program's own seeding.
    pub fn mazes(&self, forced_too: bool) -> BTreeSet<BTreeSet<Wall>> {
        let games = self.evidence.games.iter().filter(|game| forced_too || !game.run.start.force_seed);
        let lists = games.map(|game| &game.listing.walls).filter(|walls| !walls.is_empty());
        lists.map(|walls| walls.iter().map(|wall| wall.sorted()).collect()).collect()
    }

    pub fn offers_its_keys(&self) -> bool {
        let lesson = &self.evidence.lesson;
        lesson
            .openings()
            .chain(lesson.turns())
            .any(|page| offers(&page.without_rooms(), &lesson.dialect.keys))
    }

    fn why_unread(&self) -> Option<&'static str> {
        let Evidence { lesson, model, tells_keys_apart, .. } = self.evidence;
        let draws_a_map = || {
            lesson.turns().any(|page| page.has_drawing())
                && lesson.turns().map(|page| page.masked()).collect::<BTreeSet<_>>().len() > 8
        };
        if lesson.never_asks_for_a_move() {
            None
        } else if lesson.dialect.roles.is_none() {
            Some("The grader could not tell which room the mouse is in from what the program prints.")
        } else if model.keys.none_works() && !tells_keys_apart && !self.offers_its_keys() {
            Some("The grader could not find the keys that move the mouse.")
        } else if model.keys.none_works() && draws_a_map() {
            Some("The program draws a map that changes, but no room that it prints follows the keys.")
        } else {
            None
        }
    }
}

fn wording<'m>(evidence: &Evidence, moves: impl Iterator<Item = &'m Move>) -> UsualText {
    UsualText::of(moves.map(|made| evidence.seen(made.at).sight.wording.as_str()))
}
