//! One game, with the mouse and the cat followed from turn to turn.

use super::model::Model;
use super::observation::{Observation, Record, Sighting};
use super::observer::RoomObserver;
use crate::common::error::Result;
use crate::common::text;
use crate::engine::dialogue::{Dialogue, Expectation};
use crate::engine::keys::Effect;
use crate::games::room_maze::reader::page::legible;
use crate::games::room_maze::reader::{Dialect, Listing, Sight};
use crate::model::program::{Phase, Play, Start, Turn};
use crate::reference::grid::{Cell, Direction, Terrain, distance};
use crate::reference::room_maze::{Maze, Rules, START};

/// A turn longer than this is kept only as far as a witness would show it.
const LONGEST_TURN_KEPT: usize = 4000;

/// A turn that did not show the mouse's room, and what is supposed of it until one does.
struct UnseenTurn {
    direction: Direction,
    seems_moved: bool,
    /// The rules or the text allow the opposite.
    may_differ: bool,
    is_open: bool,
}

pub struct LiveGame<'a> {
    dialogue: &'a Dialogue<'a>,
    play: Play<'a>,
    observer: RoomObserver<'a>,
    dialect: &'a Dialect,
    model: &'a Model,
    pub maze: Maze,
    listing: Listing,
    observations: Vec<Observation>,
    /// The best guess at the mouse's room.
    pub room: Cell,
    pub cat: Option<Sighting>,
    /// The last room shown, and the turns since.
    last_shown: Cell,
    gaps: Vec<UnseenTurn>,
    /// The dialogue could not get past some turn.
    is_lost: bool,
}

impl<'a> LiveGame<'a> {
    pub fn open(
        dialogue: &'a Dialogue<'a>,
        start: Start,
        rules: Rules,
        dialect: &'a Dialect,
        model: &'a Model,
    ) -> Result<Self> {
        let observer = RoomObserver {
            rules,
            keys: Some(&dialect.keys),
            asks_twice: dialect.asks_twice,
            dialect: Some(dialect),
        };
        let (play, opening) = dialogue.open(start, &observer)?;
        let (listing, sight) = dialect.read_opening(&legible(&opening.text));
        let (maze, room) =
            (Maze { size: model.size, walls: listing.walls.clone() }, sight.mouse.unwrap_or(START));
        let (observations, cat, gaps, is_lost) = Default::default();
        let mut game = Self {
            dialogue,
            play,
            observer,
            dialect,
            model,
            maze,
            listing,
            observations,
            room,
            cat,
            last_shown: room,
            gaps,
            is_lost,
        };
        game.note(None, sight.mouse, sight, opening.phase());
        Ok(game)
    }

    pub fn now(&self) -> &Observation {
        self.observations.last().expect("a game has an opening")
    }

    /// Whether the game goes on from a state that the rules allow.
    pub fn goes_on(&self) -> bool {
        self.now().phase == Phase::Waiting && self.room != self.maze.cheese() && !self.is_lost
    }

    /// Whether the program is at the top of a turn, not asking again for the same one.
    pub fn is_ready(&self) -> bool {
        self.goes_on() && self.now().sight.mouse.is_some_and(|room| self.maze.contains(room))
    }

    /// Presses the keys for as long as the game goes on.
    pub fn press_all(&mut self, keys: impl IntoIterator<Item = Direction>) -> Result<()> {
        keys.into_iter().try_for_each(|key| if self.goes_on() { self.press(key) } else { Ok(()) })
    }

    /// Takes the shortest way, as far as there are keys for it.
    pub fn walk_to(&mut self, room: Cell) -> Result<()> {
        let (route, model) = (self.maze.routes(self.room).remove(&room).unwrap_or_default(), self.model);
        self.press_all(route.into_iter().map_while(|way| model.keys.key_for(way)))
    }

    pub fn press(&mut self, key: Direction) -> Result<()> {
        let (from, direction) = (self.room, self.model.assumed(key));
        let (target, beyond) = (self.maze.destination(from, direction), from.step(direction));
        // Where a key leads is learnt only from rooms that are shown.
        let (is_open, is_known) = (target == beyond, self.model.keys.effect(key) != Effect::Untried);
        let is_near_cat =
            |cat: Sighting| distance(cat.room, target).min(distance(cat.room, from)) <= cat.age + 2;
        let may_end = [from, target].contains(&self.maze.cheese()) || self.cat.is_some_and(is_near_cat);
        let expectation = Expectation {
            may_end,
            may_be_at_start: distance(from, START) <= i32::from(target == START || !is_known),
        };
        let turn = self.observer.press(self.dialogue, &mut self.play, key, expectation)?;
        let Some((sight, phase)) = self.read(turn) else { return Ok(()) };
        let names_beyond = sight.rooms.contains(&beyond);
        let gap = UnseenTurn {
            direction,
            is_open,
            seems_moved: is_known && is_open && names_beyond,
            may_differ: is_known && (is_open || names_beyond),
        };
        // The notice of a win may have run into the words by which the mouse's room is known.
        let arrival = Some(target)
            .filter(|&room| room == self.maze.cheese() && names_beyond && sight.cat.last() != Some(&room));
        let mouse = self.follow(sight.mouse.or(arrival).filter(|_| phase == Phase::Waiting), gap);
        self.note(Some(key), mouse, sight, phase);
        Ok(())
    }

    /// Types something that is no move. Nothing is asked of the answer.
    pub fn say(&mut self, line: &str) -> Result<()> {
        let expectation = Expectation { may_end: true, may_be_at_start: true };
        let turn = self.dialogue.press(&mut self.play, line, expectation, &self.observer)?;
        self.note_other_line(turn);
        Ok(())
    }

    /// Types the quit key as the last turn, and returns whether what came of it could be followed.
    pub fn quit(&mut self, key: &str) -> Result<bool> {
        let turn = self.dialogue.quit(&mut self.play, key, &self.observer)?;
        self.note_other_line(turn);
        Ok(!self.is_lost)
    }

    pub fn finish(self, index: usize) -> Result<Record> {
        let mut run = self.play.finish()?;
        for turn in run.turns.iter_mut().filter(|turn| turn.text.len() > LONGEST_TURN_KEPT) {
            turn.text = text::excerpt(&turn.text);
        }
        Ok(Record { index, run, listing: self.listing, observations: self.observations, is_hidden: false })
    }

    fn read(&mut self, turn: Option<Turn>) -> Option<(Sight, Phase)> {
        self.is_lost |= turn.is_none();
        turn.map(|turn| (self.dialect.read_turn(&legible(&turn.text), &self.maze.walls), turn.phase()))
    }

    fn note_other_line(&mut self, turn: Option<Turn>) {
        let Some((sight, phase)) = self.read(turn) else { return };
        self.room = sight.mouse.unwrap_or(self.room);
        self.last_shown = self.room;
        self.gaps.clear();
        self.note(None, sight.mouse, sight, phase);
    }

    fn note(&mut self, key: Option<Direction>, mouse: Option<Cell>, sight: Sight, phase: Phase) {
        let (cat_before, lines) = (self.cat, self.play.run().lines.len());
        let unseen = cat_before.map(|cat| Sighting { age: cat.age + 1, ..cat });
        self.cat = sight.cat.last().map(|&room| Sighting { room, age: 0 }).or(unseen);
        self.observations.push(Observation { key, mouse, sight, cat_before, phase, lines });
    }

    /// Moves the guess on, and returns the mouse's room where that is certain.
    fn follow(&mut self, shown: Option<Cell>, gap: UnseenTurn) -> Option<Cell> {
        let Some(shown) = shown else {
            let is_certain = !gap.is_open && self.now().mouse.is_some() && self.gaps.is_empty();
            self.room = if gap.seems_moved { self.room.step(gap.direction) } else { self.room };
            self.gaps.push(gap);
            return is_certain.then_some(self.room);
        };
        let gaps = std::mem::take(&mut self.gaps);
        let first = self.observations.len() - gaps.len() - 1;
        // Each trail is one account of the turns that showed nothing: as supposed, or with one the other way.
        let trail = |flipped: Option<usize>| {
            let mut rooms = vec![self.last_shown];
            for (index, gap) in gaps.iter().enumerate() {
                let has_moved = gap.seems_moved != (flipped == Some(index));
                rooms.push(if has_moved { rooms[index].step(gap.direction) } else { rooms[index] });
            }
            let room = rooms[gaps.len()];
            let next = self.maze.destination(room, gap.direction);
            (next == shown).then_some(rooms)
        };
        let supposed = trail(None);
        let mut others: Vec<_> = (0..gaps.len())
            .filter(|&index| gaps[index].may_differ)
            .filter_map(|index| trail(Some(index)))
            .collect();
        let found = match supposed {
            Some(rooms) => (others.is_empty() || gaps.iter().all(|gap| !gap.is_open)).then_some(rooms),
            None => others.pop().filter(|_| others.is_empty()),
        };
        for (turn, room) in self.observations[first..].iter_mut().zip(found.into_iter().flatten()) {
            turn.mouse = Some(room);
        }
        (self.room, self.last_shown) = (shown, shown);
        Some(shown)
    }
}
