//! One game, with the mouse and the cat followed from turn to turn.

use super::controls::Effect;
use super::moves::Ground;
use super::table::{Confirmation, Exchange, Manners, Stage, State, Table};
use crate::error::Result;
use crate::games::room_maze::reader::prompt::Asks;
use crate::games::room_maze::reader::{Dialect, Listing, Sight};
use crate::program::{Run, Start};
use crate::reference::grid::{Cell, Direction, Terrain, distance};
use crate::reference::room_maze::{Maze, START};

pub struct Round {
    pub run: Run,
    pub listing: Listing,
    /// The opening, then one for each key.
    pub turns: Vec<Turn>,
    pub hidden: bool,
}

#[derive(Clone, Debug)]
pub struct Turn {
    /// The key, by the direction that it is meant for. The opening and other lines have none.
    pub key: Option<Direction>,
    /// The mouse's room afterwards, where that is shown or can be deduced.
    pub mouse: Option<Cell>,
    pub sight: Sight,
    /// Where the cat was last seen before this turn.
    pub cat_before: Option<Sighting>,
    pub state: State,
    /// How many lines had been typed by its end.
    pub last: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    pub room: Cell,
    /// Turns since then, in which it may have moved unseen.
    pub age: i32,
}

impl Round {
    pub fn opening(&self) -> &Turn {
        &self.turns[0]
    }

    pub fn maze(&self, size: i32) -> Maze {
        Maze { size, walls: self.listing.walls.clone() }
    }
}

impl Turn {
    /// Whether the mouse's room is printed, under any words.
    pub fn shows_mouse(&self) -> bool {
        self.mouse.is_some_and(|room| self.sight.rooms.contains(&room))
    }
}

/// A turn that did not show the mouse's room, and what is supposed of it until one does.
struct Gap {
    direction: Direction,
    seems_moved: bool,
    /// The rules or the text allow the opposite.
    may_differ: bool,
    is_open: bool,
}

/// A round in progress.
pub struct Playing<'a> {
    table: Table<'a>,
    dialect: &'a Dialect,
    manners: &'a mut Manners,
    ground: Ground,
    pub maze: Maze,
    listing: Listing,
    turns: Vec<Turn>,
    /// The best guess at the mouse's room.
    pub room: Cell,
    pub cat: Option<Sighting>,
    /// The last room shown, and the turns since.
    last_shown: Cell,
    gaps: Vec<Gap>,
    /// The latest prompt, and whether the rules would have let the game end there.
    prompt: String,
    might_have_ended: bool,
}

impl<'a> Playing<'a> {
    pub fn start(
        stage: &'a Stage,
        start: Start,
        dialect: &'a Dialect,
        manners: &'a mut Manners,
        ground: Ground,
    ) -> Result<Self> {
        let (table, Exchange { text, state, last, prompt, .. }) = Table::sit(stage, start, manners)?;
        let (listing, sight) = dialect.read_opening(&text);
        let room = sight.mouse.unwrap_or(START);
        Ok(Self {
            table,
            dialect,
            manners,
            ground,
            maze: Maze { size: ground.size, walls: listing.walls.clone() },
            listing,
            room,
            cat: sight.cat.last().map(|&room| Sighting { room, age: 0 }),
            last_shown: room,
            gaps: Vec::new(),
            prompt: prompt.id,
            might_have_ended: false,
            turns: vec![Turn { key: None, mouse: sight.mouse, sight, cat_before: None, state, last }],
        })
    }

    pub fn latest(&self) -> &Turn {
        self.turns.last().expect("a round has an opening")
    }

    /// Whether the game goes on from a state that the rules allow.
    pub fn is_on(&self) -> bool {
        self.latest().state == State::Waiting && self.room != self.maze.cheese()
    }

    pub fn press(&mut self, key: Direction) -> Result<()> {
        let direction = self.ground.keys.assumed(key);
        let is_open = self.maze.allows(self.room, direction);
        let (from, beyond) = (self.room, self.room.step(direction));
        let target = if is_open { beyond } else { from };
        let is_near_cat =
            |cat: Sighting| distance(cat.room, target).min(distance(cat.room, from)) <= cat.age + 2;
        let may_end = target == self.maze.cheese() || self.cat.is_some_and(is_near_cat);
        let mut exchange = self.table.press(&self.dialect.keys[key as usize], may_end, self.manners)?;
        // A question was taken for a farewell because of where the key seemed to lead, which is not known yet.
        let is_guess =
            exchange.prompt.asks() == Asks::YesOrNo && self.ground.keys.effect(key) == Effect::Untried;
        if is_guess && exchange.state == State::Ended {
            exchange.state = State::CutShort;
        }
        let mut sight = self.dialect.read_turn(&exchange.text, &self.maze.walls);
        if self.was_a_pause(&exchange, &sight, may_end) {
            self.turns.last_mut().expect("a round has an opening").state = State::Ended;
            return Ok(());
        }
        if let Some(question) = exchange
            .question
            .take()
            .filter(|_| sight.mouse == Some(START) && ![from, target].contains(&START))
        {
            // Saying yes began another game.
            self.manners.farewells.insert(question);
            (exchange.state, sight) = (State::Ended, Sight { wording: sight.wording, ..Sight::default() });
        }
        let names_beyond = sight.rooms.contains(&beyond);
        // Where a key leads is learnt only from rooms that are shown.
        let is_known = self.ground.keys.effect(key) != Effect::Untried;
        let gap = Gap {
            direction,
            is_open,
            seems_moved: is_known && is_open && names_beyond,
            may_differ: is_known && (is_open || names_beyond),
        };
        // The notice of a win may have run into the words by which the mouse's room is known.
        let arrival = Some(target)
            .filter(|&room| room == self.maze.cheese() && names_beyond && sight.cat.last() != Some(&room));
        let mouse = self.follow(sight.mouse.or(arrival).filter(|_| exchange.state == State::Waiting), gap);
        let is_over = self.room == self.maze.cheese()
            || sight.cat.last() == Some(&self.room)
            || (sight.mouse.is_none() && target == self.maze.cheese());
        if is_over
            && exchange.state == State::Waiting
            && !self.manners.for_moves.contains(&exchange.prompt.id)
        {
            let dialect = self.dialect;
            if self.table.winds_up(|text| dialect.read_turn(text, &[]).mouse.is_some())? {
                exchange.state = State::Ended;
            } else {
                // The lines typed since have put the game in a state that no turn records.
                self.room = self.maze.cheese();
            }
        }
        self.might_have_ended = may_end;
        self.record(Some(key), mouse, sight, exchange);
        Ok(())
    }

    /// Types something that is no move. Nothing is asked of the answer.
    pub fn say(&mut self, line: &str) -> Result<()> {
        let exchange = self.table.press(line, true, self.manners)?;
        let sight = self.dialect.read_turn(&exchange.text, &self.maze.walls);
        self.room = sight.mouse.unwrap_or(self.room);
        self.last_shown = self.room;
        self.gaps.clear();
        self.record(None, sight.mouse, sight, exchange);
        Ok(())
    }

    /// Types the quit key as the last turn. See [`Table::quit`].
    pub fn quit(&mut self, key: &str, confirmation: Confirmation) -> Result<()> {
        let exchange = self.table.quit(key, confirmation, self.manners)?;
        let sight = self.dialect.read_turn(&exchange.text, &self.maze.walls);
        self.record(None, None, sight, exchange);
        Ok(())
    }

    pub fn finish(mut self) -> Result<Round> {
        // What looks like a last bump may be a catch and a pause before the exit.
        let may_be_over = self.might_have_ended && !self.manners.for_moves.contains(&self.prompt);
        if let Some(last) = self.turns.last_mut().filter(|last| may_be_over && last.sight.mouse.is_none()) {
            last.mouse = None;
        }
        Ok(Round { run: self.table.leave()?, listing: self.listing, turns: self.turns, hidden: false })
    }

    fn record(&mut self, key: Option<Direction>, mouse: Option<Cell>, sight: Sight, exchange: Exchange) {
        let cat_before = self.cat;
        self.cat = match sight.cat.last() {
            Some(&room) => Some(Sighting { room, age: 0 }),
            None => cat_before.map(|cat| Sighting { age: cat.age + 1, ..cat }),
        };
        self.prompt = exchange.prompt.id;
        self.turns.push(Turn { key, mouse, sight, cat_before, state: exchange.state, last: exchange.last });
    }

    /// Whether the game had ended a turn earlier, and this key only let the program exit.
    fn was_a_pause(&self, exchange: &Exchange, sight: &Sight, may_end: bool) -> bool {
        let is_gone = matches!(exchange.state, State::Ended | State::Failed) && sight.mouse.is_none();
        let was_fatal = self.might_have_ended && self.latest().sight.mouse.is_none();
        let is_silent = exchange.state == State::Ended && exchange.text.trim().is_empty();
        is_gone
            && self.turns.len() > 1
            && !self.manners.for_moves.contains(&self.prompt)
            && (was_fatal || (is_silent && !may_end))
    }

    /// Moves the guess on, and returns the mouse's room where that is certain.
    fn follow(&mut self, shown: Option<Cell>, gap: Gap) -> Option<Cell> {
        let Some(shown) = shown else {
            let is_certain = !gap.is_open && self.latest().mouse.is_some() && self.gaps.is_empty();
            self.room = if gap.seems_moved { self.room.step(gap.direction) } else { self.room };
            self.gaps.push(gap);
            return is_certain.then_some(self.room);
        };
        let gaps = std::mem::take(&mut self.gaps);
        let first = self.turns.len() - gaps.len() - 1;
        // Each trail is one account of the turns that showed nothing: as supposed, or with one the other way.
        let trail = |flipped: Option<usize>| {
            let mut rooms = vec![self.last_shown];
            for (index, gap) in gaps.iter().enumerate() {
                let has_moved = gap.seems_moved != (flipped == Some(index));
                rooms.push(if has_moved { rooms[index].step(gap.direction) } else { rooms[index] });
            }
            let room = rooms[gaps.len()];
            let next = if self.maze.allows(room, gap.direction) { room.step(gap.direction) } else { room };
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
        for (turn, room) in self.turns[first..].iter_mut().zip(found.into_iter().flatten()) {
            turn.mouse = Some(room);
        }
        (self.room, self.last_shown) = (shown, shown);
        Some(shown)
    }
}
