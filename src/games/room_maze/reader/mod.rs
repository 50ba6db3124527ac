//! Turns what a program prints into facts, in the dialect that `play::learning` has found it to speak.

pub mod labels;
pub mod map;
pub mod notation;
pub mod page;
pub mod wall_list;

use crate::engine::readers::offers::KeySet;
use crate::reference::grid::Cell;
use crate::reference::room_maze::Wall;
use labels::{Labelled, Roles, labelled, names_cat};
use map::Map;
use notation::Notation;
use page::Page;
use wall_list::Joiner;

#[derive(Clone, Debug)]
pub struct Dialect {
    pub notation: Notation,
    /// `None` if it prints no list of walls that can be read.
    pub joiner: Option<Joiner>,
    /// `None` if the mouse's room cannot be told.
    pub roles: Option<Roles>,
    /// The picture that shows the cat, if no line gives its room.
    pub map: Option<Map>,
    pub keys: KeySet,
    /// It asks twice for each move, so each key is typed twice.
    pub asks_twice: bool,
    /// How many walls the rules ask for.
    pub walls: usize,
}

/// What the opening or one turn shows.
#[derive(Clone, Debug, Default)]
pub struct Sight {
    pub mouse: Option<Cell>,
    /// The cat's rooms in order.
    pub cat: Vec<Cell>,
    /// Of the lines that are not blank, those that give the mouse's room and the cat's last.
    pub lines: [Option<usize>; 2],
    /// Every room named, for whatever reason.
    pub rooms: Vec<Cell>,
    /// The text with rooms and digits masked.
    pub wording: String,
    /// A line speaks of the cat without giving its room.
    pub hints_at_cat: bool,
    /// The mouse's or the cat's room as it is written, if that is not as the handout asks.
    pub odd_room: Option<String>,
    pub has_standard_mouse: bool,
}

/// The list of walls as printed, faults and all.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub walls: Vec<Wall>,
    /// Of the lines that are not blank, the one on which each wall begins.
    pub lines: Vec<usize>,
    /// The first wall as it is written.
    pub example: String,
    pub has_standard_rooms: bool,
}

impl Dialect {
    pub fn read_opening(&self, text: &str) -> (Listing, Sight) {
        let page = Page::read(text, &self.notation);
        let listing = self.listing(&page);
        let rooms = self.rooms_outside_walls(&page, |_| true);
        let cat = self.roles.as_ref().map_or_else(Vec::new, |roles| {
            let (first, later) = (roles.first_cat(&rooms), roles.cat(&rooms).pop());
            first
                .into_iter()
                .chain(later.filter(|later| first.is_some_and(|first| first.room != later.room)))
                .collect()
        });
        (listing, self.sight(&page, &rooms, &cat))
    }

    pub fn read_turn(&self, text: &str, walls: &[Wall]) -> Sight {
        let page = Page::read(text, &self.notation);
        let rooms = self.rooms_in_turn(&page, walls);
        let cat = self.roles.as_ref().map_or_else(Vec::new, |roles| roles.cat(&rooms));
        self.sight(&page, &rooms, &cat)
    }

    pub fn has_cat(&self) -> bool {
        self.map.is_some() || self.roles.as_ref().is_some_and(Roles::has_cat)
    }

    pub fn listing(&self, page: &Page) -> Listing {
        let entries = self.joiner.as_ref().map_or_else(Vec::new, |joiner| joiner.list(page, self.walls));
        let Some([one, other]) = entries.first().map(|entry| entry.spots) else { return Listing::default() };
        Listing {
            walls: entries.iter().map(|entry| entry.wall).collect(),
            lines: entries.iter().map(|entry| entry.spots[0].0).collect(),
            example: page.quote(one, other),
            has_standard_rooms: page.at(one).is_standard,
        }
    }

    pub fn rooms_in_turn(&self, page: &Page, walls: &[Wall]) -> Vec<Labelled> {
        self.rooms_outside_walls(page, |pair| walls.iter().any(|wall| wall.sorted() == pair.sorted()))
    }

    pub fn rooms_outside_walls(&self, page: &Page, is_wall: impl Fn(Wall) -> bool) -> Vec<Labelled> {
        let entries = self.joiner.iter().flat_map(|joiner| joiner.entries(page));
        labelled(page, &entries.filter(|entry| is_wall(entry.wall)).flat_map(|entry| entry.spots).collect())
    }

    fn sight(&self, page: &Page, rooms: &[Labelled], cat: &[&Labelled]) -> Sight {
        let mouse = self.roles.as_ref().and_then(|roles| roles.mouse(rooms));
        let odd = mouse.iter().chain(cat).find(|found| !page.at(found.spot).is_standard);
        let gives_room = |line: usize| cat.iter().any(|found| found.spot.0 == line);
        Sight {
            mouse: mouse.map(|found| found.room),
            cat: cat
                .iter()
                .map(|found| found.room)
                .chain(self.map.as_ref().and_then(|map| map.cat(page)))
                .collect(),
            lines: [mouse, cat.last().copied()].map(|found| found.map(|found| found.spot.0)),
            rooms: page.rooms().collect(),
            wording: page.masked(),
            hints_at_cat: page
                .lines
                .iter()
                .enumerate()
                .any(|(index, line)| !gives_room(index) && names_cat(line.text)),
            has_standard_mouse: mouse.is_none_or(|found| page.at(found.spot).is_standard),
            odd_room: odd.map(|found| page.quote(found.spot, found.spot)),
        }
    }
}
