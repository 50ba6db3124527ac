//! Rooms to test with. The interface has no getters, so a room is known only by how it prints.

use super::bench::{Bench, Command, Handle, Output};
use super::defect::{Checked, Defect, Stop, Symptom, fault};
use super::{Part, Rig};
use crate::common::text;
use crate::games::room_maze::reader::notation::{Notation, squeezed};
use crate::games::room_maze::reader::page::Page;
use crate::reference::grid::{Cell, Terrain};
use crate::reference::room_maze::{self, Maze};
use std::collections::{BTreeMap, BTreeSet};

/// A fair pick misses some room in this many for each room less than once in a hundred million times.
const PICKS_PER_ROOM: usize = 25;
const PICKS_AT_A_TIME: usize = 50;

pub struct Pool<'a> {
    pub bench: Bench<'a>,
    /// The grid, with no walls.
    pub grid: Maze,
    /// What `pick` gave, in order.
    pub picks: Vec<Output>,
    /// One of each room of the grid that was seen.
    pub rooms: BTreeMap<Cell, Handle>,
    /// What `makeStartRoom` gave.
    pub start: Option<Output>,
    samples: BTreeSet<String>,
    counts_from_zero: bool,
    notation: Notation,
}

impl<'a> Pool<'a> {
    /// Starts a run of its own, and gathers rooms by whichever means the driver has.
    pub fn gather(rig: &'a Rig) -> Checked<Self> {
        if let Some(fault) = &*rig.lack_of_rooms.borrow() {
            return Err(Stop::Defect(fault.clone()));
        }
        Self::try_gather(rig).map_err(|stop| match stop {
            // Without rooms no class shows that it works, so none is excused.
            Stop::Defect(fault) => {
                let fault = Defect { symptom: fault.symptom.not_passed_on(), ..fault };
                Stop::Defect(rig.lack_of_rooms.borrow_mut().insert(fault).clone())
            }
            error => error,
        })
    }

    fn try_gather(rig: &'a Rig) -> Checked<Self> {
        let size = rig.rules.size;
        let mut pool = Self {
            bench: rig.bench()?,
            grid: Maze { size, walls: Vec::new() },
            picks: Vec::new(),
            rooms: BTreeMap::new(),
            start: None,
            samples: BTreeSet::new(),
            counts_from_zero: false,
            notation: Notation::learn([], size),
        };
        let all = (size * size) as usize;
        let mut found: BTreeMap<String, Handle> = BTreeMap::new();
        while rig.has(Part::Pick) && found.len() < all && pool.picks.len() < PICKS_PER_ROOM * all {
            let picks = pool.bench.sample(Command::Pick, PICKS_AT_A_TIME)?;
            found.extend(picks.iter().map(|pick| (flat(&pick.printed), pick.handle)));
            pool.picks.extend(picks);
        }
        if rig.has(Part::Walk) {
            let start = pool.start.insert(pool.bench.ask(Command::Start)?);
            found.insert(flat(&start.printed), start.handle);
            for _ in 0..8 * size {
                if (2..all).contains(&found.len()) || (found.len() == 1 && !found.contains_key("")) {
                    let commands: Vec<Command> =
                        found.values().flat_map(|&room| [Command::Adjacent(room); 2]).collect();
                    found.extend(
                        pool.bench.ask_all(&commands)?.iter().map(|next| (flat(&next.printed), next.handle)),
                    );
                }
            }
        }
        pool.samples = found.keys().cloned().collect();
        pool.learn(&[]);
        let zeroth = Some(pool.notation.zeroth_room());
        let first = pool.start.as_ref().map_or_else(
            || found.keys().filter_map(|name| pool.room(name)).min(),
            |start| pool.room(&start.printed),
        );
        pool.counts_from_zero = first == zeroth
            && found.keys().filter(|name| pool.room(name).is_some_and(|room| room.column < 0)).count() > 1;
        pool.learn(&[]);
        pool.rooms = found.iter().filter_map(|(name, &handle)| Some((pool.room(name)?, handle))).collect();
        let example = found.keys().next_back().map_or("", String::as_str);
        match pool.rooms.is_empty() {
            true if example.is_empty() => return fault(Symptom::Own, "Room's print prints nothing"),
            true if found.len() == 1 => {
                return fault(Symptom::Own, format!("every room prints as {}", quoted(example)));
            }
            true => return fault(Symptom::Unclear, format!("it cannot read a room in {}", quoted(example))),
            false => pool.rooms.retain(|&room, _| pool.grid.contains(room)),
        }
        Ok(pool)
    }

    /// Learns the notation again, with more of what the classes print.
    pub fn learn(&mut self, more: &[Output]) {
        let texts =
            self.samples.iter().map(String::as_str).chain(more.iter().map(|answer| answer.printed.as_str()));
        let notation = Notation::learn(texts, self.grid.size);
        self.notation = if self.counts_from_zero { notation.counting_from_zero() } else { notation };
    }

    pub fn page<'t>(&self, printed: &'t str) -> Page<'t> {
        Page::read(printed, &self.notation)
    }

    /// The rooms in what `print` printed.
    pub fn rooms_in(&self, printed: &str) -> Vec<Cell> {
        let rooms: Vec<Cell> = self.page(printed).rooms().collect();
        if rooms.is_empty() { self.page(&flat(printed)).rooms().collect() } else { rooms }
    }

    pub fn room(&self, printed: &str) -> Option<Cell> {
        self.rooms_in(printed).pop()
    }

    /// The room that was printed, if it is one of the grid.
    pub fn inside(&self, printed: &str) -> Option<Cell> {
        self.room(printed).filter(|&room| self.grid.contains(room))
    }

    /// A room of the grid as the handout writes it, so that a sentence has one notation. Anything else is quoted.
    pub fn name(&self, printed: &str) -> String {
        self.inside(printed).map_or_else(|| quoted(printed), room_maze::text::room)
    }
}

pub fn flat(printed: &str) -> String {
    squeezed(printed.trim())
}

pub fn quoted(printed: &str) -> String {
    format!("`{}`", text::clip(&flat(printed), 60))
}
