//! Finds a cat that is only drawn. The mouse, whose room is also written, shows where each room lies in the picture.

use super::page::Page;
use crate::engine::readers::words::words;
use crate::reference::grid::Cell;
use crate::reference::room_maze::rooms;
use std::collections::{BTreeMap, BTreeSet};

/// A mark must be seen in this many rooms before it is taken for the mouse or the cat.
const FEWEST_ROOMS: usize = 5;
const MOST_LINES: usize = 60;
const MOST_COLUMNS: usize = 200;

/// Lines of characters.
type CharacterGrid = Vec<Vec<char>>;

#[derive(Clone, Debug)]
pub struct Map {
    /// The line and column of each room.
    places: Vec<(Cell, (usize, usize))>,
    cat: char,
}

impl Map {
    /// From pages, each with the room that it gives for the mouse.
    pub fn learn<'a>(pages: impl Iterator<Item = (Cell, Page<'a>)>, size: i32) -> Option<Self> {
        let seen: Vec<(Cell, CharacterGrid)> =
            pages.filter_map(|(room, page)| Some((room, picture(&page)?))).collect();
        let marks: BTreeSet<char> = seen.iter().flat_map(|(_, picture)| picture).flatten().copied().collect();
        let (mouse, places) = marks.iter().find_map(|&mark| Some((mark, places(&seen, mark, size)?)))?;
        let maps =
            marks.into_iter().filter(|&mark| mark != mouse).map(|cat| Self { places: places.clone(), cat });
        let mut roaming = maps.filter(|map| {
            let rooms: Vec<Cell> = seen.iter().filter_map(|(_, picture)| map.cat_in(picture)).collect();
            rooms.len() * 4 >= seen.len() * 3
                && rooms.into_iter().collect::<BTreeSet<_>>().len() >= FEWEST_ROOMS
        });
        roaming.next().filter(|_| roaming.next().is_none())
    }

    pub fn cat(&self, page: &Page) -> Option<Cell> {
        self.cat_in(&picture(page)?)
    }

    fn cat_in(&self, picture: &CharacterGrid) -> Option<Cell> {
        let mut marked = self.places.iter().filter(|(_, place)| mark_at(picture, *place) == Some(self.cat));
        marked.next().filter(|_| marked.next().is_none()).map(|(room, _)| *room)
    }
}

fn mark_at(picture: &CharacterGrid, (line, column): (usize, usize)) -> Option<char> {
    picture.get(line)?.get(column).copied()
}

/// The longest run of lines that hold no word and no room.
fn picture(page: &Page) -> Option<CharacterGrid> {
    let runs =
        page.lines.split(|line| !line.mentions.is_empty() || words(line.text).any(|word| word.len() > 2));
    let run = runs.max_by_key(|run| run.len()).filter(|run| (3..=MOST_LINES).contains(&run.len()))?;
    Some(run.iter().map(|line| line.text.chars().take(MOST_COLUMNS).collect()).collect())
}

/// Where the rooms lie, if they are evenly spaced and this mark is always in the mouse's.
fn places(seen: &[(Cell, CharacterGrid)], mark: char, size: i32) -> Option<Vec<(Cell, (usize, usize))>> {
    let mut found: BTreeMap<Cell, (usize, usize)> = BTreeMap::new();
    for (room, picture) in seen {
        let mut lines = picture.iter().enumerate();
        let place =
            lines.find_map(|(index, line)| Some((index, line.iter().position(|&other| other == mark)?)));
        found.extend(place.map(|place| (*room, place)));
    }
    let signed = |room: Cell| found.get(&room).map(|&(line, column)| (line as i32, column as i32));
    let stride = |rows: i32, columns: i32| {
        found.keys().find_map(|&room| {
            let (one, next) = (signed(room)?, signed(Cell::new(room.row + rows, room.column + columns))?);
            Some((next.0 - one.0, next.1 - one.1)).filter(|&stride| stride != (0, 0))
        })
    };
    let (origin, per_row, per_column) = (signed(Cell::default())?, stride(1, 0)?, stride(0, 1)?);
    let place = |room: Cell| {
        let line = origin.0 + room.row * per_row.0 + room.column * per_column.0;
        let column = origin.1 + room.row * per_row.1 + room.column * per_column.1;
        Some((usize::try_from(line).ok()?, usize::try_from(column).ok()?))
    };
    let fits = found.len() >= FEWEST_ROOMS && found.iter().all(|(&room, &at)| place(room) == Some(at));
    rooms(size).map(|room| Some((room, place(room).filter(|_| fits)?))).collect()
}
