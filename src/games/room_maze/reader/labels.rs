//! Which of the rooms printed is the mouse's, and which the cat's. Each room is known by the words
//! before it, and those are sorted out by how the room behaves.

use super::page::{Page, PageLine, Spot};
use crate::common::counts::commonest;
use crate::engine::lexicon::mazes::{CAT, CHEESE, MOUSE, OPEN_ENDS, PAST, ROOM, WALLS, direction_named};
use crate::engine::readers::words::{last_phrase, words};
use crate::reference::grid::{Cell, Direction, distance};
use crate::reference::room_maze::Wall;
use std::collections::{BTreeMap, BTreeSet};

const MOST_WORDS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Mouse,
    Cat,
    Cheese,
    Wall,
}

/// The last thing that the text names.
pub fn subject_of(text: &str) -> Option<Subject> {
    words(text).filter_map(|word| subject(&word)).last()
}

pub fn names_cat(text: &str) -> bool {
    words(text).any(|word| subject(&word) == Some(Subject::Cat))
}

fn subject(word: &str) -> Option<Subject> {
    let names: [(Subject, &[&str]); 4] =
        [(Subject::Mouse, &MOUSE), (Subject::Cat, &CAT), (Subject::Cheese, &CHEESE), (Subject::Wall, &WALLS)];
    names.into_iter().find(|(_, names)| names.contains(&word)).map(|(subject, _)| subject)
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Label {
    subject: Option<Subject>,
    words: Vec<String>,
    /// Its place in the line, which tells apart rooms that have no words.
    nth: usize,
}

impl Label {
    fn new(before: &str, subject: Option<Subject>, nth: usize) -> Self {
        let mut words = last_phrase(before);
        // Where each room is printed as "Room: a1", what tells them apart comes before that.
        if words == [ROOM]
            && let Some((earlier, _)) = before.trim_end_matches([' ', ':', '(', '[']).rsplit_once(':')
        {
            words.splice(..0, last_phrase(earlier));
        }
        words.retain(|word| direction_named(word).is_none());
        words.drain(..words.len().saturating_sub(MOST_WORDS));
        Self { subject, nth: if words.is_empty() { nth } else { 0 }, words }
    }

    fn is_past(&self) -> bool {
        self.words.last().is_some_and(|word| PAST.contains(&word.as_str()))
    }
}

/// The last of several sentences, which may be run together as in `OuchCurrent room`.
fn last_sentence(text: &str) -> Option<&str> {
    let is_break = |pair: &[u8]| {
        b".!?".contains(&pair[0]) || (pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase())
    };
    let rest = &text[text.as_bytes().windows(2).rposition(is_break)? + 1..];
    words(rest).next().is_some().then_some(rest)
}

/// The words that a line leaves open for the next to complete. A notice without a full stop is none.
fn heading_in<'t>(line: &PageLine<'t>) -> Option<&'t str> {
    let rest = line.text[line.mentions.last().map_or(0, |last| last.span.end)..].trim_end();
    let ends_openly = || {
        let last = words(rest).last().filter(|_| rest.ends_with(char::is_alphabetic));
        let allowed = if line.mentions.is_empty() { &OPEN_ENDS[..] } else { &OPEN_ENDS[..2] };
        last.is_some_and(|word| allowed.contains(&word.as_str()))
    };
    let is_a_name = [MOUSE[0], CAT[0]].iter().any(|name| rest.trim_start().eq_ignore_ascii_case(name));
    (rest.ends_with(':') || is_a_name || ends_openly()).then_some(rest)
}

#[derive(Clone, Debug)]
pub struct Labelled {
    pub label: Label,
    /// Its label without an earlier sentence, as of a notice that lacks its line break.
    own_label: Option<Label>,
    pub room: Cell,
    pub spot: Spot,
    line_names_cat: bool,
}

/// Whether each room comes before the words for it, as in `a1 (mouse) c3 (cat)`.
fn names_follow_rooms(line: &PageLine) -> bool {
    let [first, second, ..] = line.mentions.as_slice() else { return false };
    let between = &line.text[first.span.end..second.span.start];
    let tail = &line.text[line.mentions[line.mentions.len() - 1].span.end..];
    last_phrase(&line.text[..first.span.start]).is_empty()
        && subject_of(between) == Some(Subject::Mouse)
        && !names_cat(between)
        && matches!(subject_of(tail), Some(Subject::Cat | Subject::Cheese))
}

/// The page's rooms, apart from those in walls.
pub fn labelled(page: &Page, in_walls: &BTreeSet<Spot>) -> Vec<Labelled> {
    let mut found = Vec::new();
    for (row, line) in page.lines.iter().enumerate() {
        let Some(last) = line.mentions.last() else { continue };
        let line_names_cat = names_cat(line.text);
        let names_follow = names_follow_rooms(line);
        let heading = row.checked_sub(1).and_then(|above| heading_in(&page.lines[above]));
        let mut subject =
            heading.filter(|text| text.ends_with(':')).and_then(subject_of).filter(|&it| it != Subject::Wall);
        for (nth, mention) in line.mentions.iter().enumerate() {
            let start = nth.checked_sub(1).map_or(0, |earlier| line.mentions[earlier].span.end);
            let end = line.mentions.get(nth + 1).map_or(line.text.len(), |next| next.span.start);
            let mut before = &line.text[start..mention.span.start];
            subject = subject_of(before).or(subject);
            if nth == 0 && last_phrase(before).is_empty() {
                // A bare room takes its words from what follows it, or else from the line above.
                let after = &line.text[mention.span.end..end];
                let is_named_after = subject_of(&line.text[last.span.end..]).is_some();
                subject =
                    subject_of(after).filter(|_| is_named_after).or(heading.and_then(subject_of)).or(subject);
                let is_introduced = heading.is_some_and(|text| text.ends_with(':'));
                before = match heading {
                    Some(heading) if is_introduced || last_phrase(after).is_empty() => heading,
                    _ => after,
                };
            }
            let tail = &line.text[last.span.end..];
            if nth > 0 && nth + 1 == line.mentions.len() && words(before).next().is_none() && names_cat(tail)
            {
                (before, subject) = (tail, Some(Subject::Cat));
            }
            if names_follow {
                before = &line.text[mention.span.end..end];
                subject = subject_of(before);
            }
            if !in_walls.contains(&(row, nth)) {
                found.push(Labelled {
                    label: Label::new(before, subject, nth),
                    own_label: last_sentence(before).map(|own| Label::new(own, subject_of(own), nth)),
                    room: mention.room,
                    spot: (row, nth),
                    line_names_cat,
                });
            }
        }
    }
    found
}

/// A game played blind: the opening, then each turn after which it went on.
pub struct Sample {
    pub walls: Vec<Wall>,
    pub turns: Vec<(Option<Direction>, Vec<Labelled>)>,
}

impl Sample {
    fn has_wall(&self, one: Cell, other: Cell) -> bool {
        self.walls.iter().any(|wall| wall.sorted() == Wall(one, other).sorted())
    }
}

#[derive(Clone, Debug)]
pub struct Roles {
    mouse: Label,
    /// With whether the label also gives the cat's room in the opening, as a status line does.
    cat: BTreeMap<Label, bool>,
    /// Where each key was seen to take the mouse, again and again.
    pub steady: [Option<Cell>; 4],
}

/// All that the samples show of one label.
#[derive(Default)]
struct Track {
    /// By game and turn, the last room that it gave.
    rooms: BTreeMap<(usize, usize), Cell>,
    line_names_cat: bool,
    /// Another room of its turn has had the same label, or one in its line the same subject.
    is_among_others: bool,
    latest_place: usize,
}

impl Roles {
    pub fn learn(samples: &[Sample]) -> Option<Self> {
        let mut tracks: BTreeMap<&Label, Track> = BTreeMap::new();
        for (game, sample) in samples.iter().enumerate() {
            for (turn, (_, rooms)) in sample.turns.iter().enumerate() {
                for (place, found) in rooms.iter().enumerate() {
                    let track = tracks.entry(&found.label).or_default();
                    track.rooms.insert((game, turn), found.room);
                    track.line_names_cat |= found.line_names_cat && turn > 0;
                    let is_alike = |other: &Labelled| {
                        other.label == found.label
                            || (other.spot.0, other.label.subject) == (found.spot.0, found.label.subject)
                    };
                    track.is_among_others |=
                        rooms.iter().any(|other| is_alike(other) && other.room != found.room);
                    track.latest_place = if turn > 0 { place } else { track.latest_place };
                }
            }
        }
        let turns: usize = samples.iter().map(|sample| sample.turns.len() - 1).sum();
        let recurs = |track: &Track| track.rooms.keys().filter(|(_, turn)| *turn > 0).count() * 4 >= turns;
        let may_be_mouse = |label: &Label, track: &Track| {
            let is_other = matches!(label.subject, Some(Subject::Cat | Subject::Cheese));
            recurs(track) && (track.starts_in_corner() || !is_other)
        };
        let rank = |label: &Label, track: &Track| {
            let steps: usize = track.steady_steps(samples).iter().flatten().map(|(_, times)| times).sum();
            // The room that the mouse tries for follows the keys too, but not as the rules would.
            let odd = track.changes().count() - steps
                + track.rooms.values().filter(|room| room.row.min(room.column) < 0).count();
            let is_not_cat = label.subject != Some(Subject::Cat) || steps > 4 + odd;
            (
                is_not_cat,
                track.starts_in_corner(),
                track.rooms.len().cast_signed() + 2 * steps.cast_signed() - 2 * odd.cast_signed(),
                label.subject == Some(Subject::Mouse),
                track.latest_place,
            )
        };
        let candidates = tracks.iter().filter(|(label, track)| may_be_mouse(label, track));
        let (&mouse, trail) = candidates.max_by_key(|(label, track)| rank(label, track))?;
        let others = || tracks.iter().filter(|(label, track)| **label != mouse && !track.shadows(trail));
        let is_named =
            |label: &Label, track: &Track| label.subject == Some(Subject::Cat) && !track.is_scenery();
        let mut cat: Vec<_> = others().filter(|(label, track)| is_named(label, track)).collect();
        if !cat.iter().any(|(_, track)| track.rooms.len() * 4 >= trail.rooms.len() * 3) {
            let roams = |label: &Label, track: &Track| {
                (!label.words.is_empty() || track.goes_step_by_step()) && track.roams_apart_from(trail)
            };
            let is_unnamed = |label: &Label, track: &Track| match label.subject {
                Some(Subject::Cat) => track.is_scenery(),
                Some(Subject::Cheese | Subject::Wall) => false,
                _ => roams(label, track) || (track.line_names_cat && !track.is_scenery()),
            };
            cat.extend(others().filter(|(label, track)| recurs(track) && is_unnamed(label, track)));
        }
        let is_status = |track: &Track| recurs(track) && track.rooms.keys().any(|(_, turn)| *turn == 0);
        // Beside a room that moves as a cat may, one that differs tells of something else, such as its den or its reach.
        let (lawful, others): (Vec<_>, Vec<_>) = cat.iter().copied().partition(|(label, track)| {
            is_status(track) && !label.is_past() && track.roams_lawfully(samples)
        });
        let is_belied = |track: &Track| lawful.iter().any(|(_, lawful)| track.differs_from(lawful));
        let belied =
            Vec::from_iter(others.into_iter().filter(|(_, track)| is_belied(track)).map(|(label, _)| *label));
        cat.retain(|(label, _)| !belied.contains(label));
        Some(Self {
            mouse: mouse.clone(),
            cat: cat.into_iter().map(|(&label, track)| (label.clone(), is_status(track))).collect(),
            steady: trail.steady_steps(samples).map(|step| step.map(|(step, _)| step)),
        })
    }

    pub fn has_cat(&self) -> bool {
        !self.cat.is_empty()
    }

    pub fn mouse<'r>(&self, rooms: &'r [Labelled]) -> Option<&'r Labelled> {
        let after_a_notice = || rooms.iter().rfind(|found| found.own_label.as_ref() == Some(&self.mouse));
        rooms.iter().rfind(|found| found.label == self.mouse).or_else(after_a_notice)
    }

    /// Where the cat is first said to be.
    pub fn first_cat<'r>(&self, rooms: &'r [Labelled]) -> Option<&'r Labelled> {
        rooms.iter().find(|found| self.cat.contains_key(&found.label))
    }

    /// The cat's rooms in one turn. There are several if the program took the line for several keys.
    pub fn cat<'r>(&self, rooms: &'r [Labelled]) -> Vec<&'r Labelled> {
        let best = rooms
            .iter()
            .filter_map(|found| Some((self.cat.get(&found.label)?, found)))
            .max_by_key(|(is_status, found)| (!found.label.is_past(), **is_status));
        best.map_or_else(Vec::new, |(_, best)| {
            rooms.iter().filter(|found| found.label == best.label).collect()
        })
    }
}

impl Track {
    /// Each showing with the next in the same game, and the game and turn of the later one.
    fn changes(&self) -> impl Iterator<Item = (Cell, Cell, (usize, usize))> {
        let pairs = self.rooms.iter().zip(self.rooms.iter().skip(1));
        pairs
            .filter(|(one, next)| one.0.0 == next.0.0 && one.1 != next.1)
            .map(|(one, next)| (*one.1, *next.1, *next.0))
    }

    /// For each key that nearly always changes the room in one way: that change, and how often it was seen.
    fn steady_steps(&self, samples: &[Sample]) -> [Option<(Cell, usize)>; 4] {
        let mut steps: [Vec<Cell>; 4] = Default::default();
        for (from, to, (game, turn)) in self.changes() {
            // A refused destination looks like a step too, but only across a wall.
            let is_wall = samples[game].has_wall(from, to);
            if let (Some(key), false) = (samples[game].turns[turn].0, is_wall) {
                steps[key as usize].push(Cell::new(to.row - from.row, to.column - from.column));
            }
        }
        steps.map(|steps| {
            commonest(steps.iter().copied()).filter(|(_, times)| *times >= 2 && times * 3 >= steps.len() * 2)
        })
    }

    /// Whether it is first seen within a step of the top left, in all but the odd game.
    fn starts_in_corner(&self) -> bool {
        let mut games = BTreeSet::new();
        let firsts = self.rooms.iter().filter(|((game, _), _)| games.insert(*game));
        let in_corner = firsts.filter(|(_, room)| room.row + room.column <= 1).count();
        in_corner * 3 >= games.len() * 2
    }

    /// Whether it always gives the same room on the diagonal, as the start and the goal are.
    fn is_scenery(&self) -> bool {
        let first = self.rooms.values().next();
        self.rooms.values().all(|room| Some(room) == first && room.row == room.column)
    }

    /// Whether it only ever repeats the mouse's room.
    fn shadows(&self, mouse: &Self) -> bool {
        self.rooms.iter().all(|(when, room)| mouse.rooms.get(when) == Some(room))
    }

    fn differs_from(&self, other: &Self) -> bool {
        self.rooms.iter().any(|(when, room)| other.rooms.get(when).is_some_and(|other| other != room))
    }

    /// Whether it gives one room a turn, which changes, and only by a step through no wall.
    fn roams_lawfully(&self, samples: &[Sample]) -> bool {
        let is_lawful = |(from, to, (game, _)): (Cell, Cell, (usize, usize))| {
            distance(from, to) == 1 && !samples[game].has_wall(from, to)
        };
        !self.is_among_others && self.changes().count() > 2 && self.changes().all(is_lawful)
    }

    fn goes_step_by_step(&self) -> bool {
        let steps = self.changes().filter(|&(from, to, _)| distance(from, to) == 1).count();
        steps * 4 >= self.changes().count() * 3
    }

    fn roams_apart_from(&self, mouse: &Self) -> bool {
        // The placeholder is far from everywhere, and the opening may name the goal.
        let is_far = |(when, room): (&(usize, usize), &Cell)| {
            room.row >= 0
                && when.1 > 0
                && mouse.rooms.get(when).is_some_and(|&other| distance(*room, other) > 2)
        };
        self.changes().next().is_some() && self.rooms.iter().any(is_far)
    }
}
