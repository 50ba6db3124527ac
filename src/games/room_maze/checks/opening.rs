//! `start` and `notation`.

use super::analysis::Analysis;
use super::list;
use crate::engine::verdict::{Fault, Ruling, Topic};
use crate::games::room_maze::play::observation::Record;
use crate::games::room_maze::reader::notation::squeezed;
use crate::reference::grid::distance;
use crate::reference::room_maze::{START, text};

pub fn start(analysis: &Analysis) -> Ruling {
    let evidence = analysis.evidence;
    let is_shown = |game: &Record| {
        let in_walls = game.listing.walls.iter().filter(|wall| wall.0 == START || wall.1 == START).count();
        game.opening().mouse == Some(START)
            || game.opening().sight.rooms.iter().filter(|&&room| room == START).count() > in_walls
    };
    let stop = analysis
        .stops
        .after_walls
        .clone()
        .filter(|_| !(evidence.rules.cat && evidence.lesson.dialect.has_cat()));
    let fault = wrong_start(analysis).filter(|_| analysis.unread.is_none()).or(stop);
    Ruling::of(fault, evidence.games.iter().any(is_shown)).or_lacks("The mouse's first room is not shown.")
}

pub fn wrong_start(analysis: &Analysis) -> Option<Fault> {
    let evidence = analysis.evidence;
    let shown = analysis.openings().find_map(|at| {
        let room = evidence.seen(at).sight.mouse.filter(|&room| room != START)?;
        Some(Fault::new(at, Topic::Player, format!("The mouse starts in {}, not in a1.", text::room(room))))
    });
    let deduced = |game: &Record| {
        let [opening, first, ..] = game.observations.as_slice() else { return None };
        evidence.model.keys.effect(first.key?).direction()?;
        let room =
            text::room(first.mouse.filter(|&room| opening.mouse.is_none() && distance(room, START) > 1)?);
        Some(Fault::new(
            game.at(1),
            Topic::Player,
            format!("After one move the mouse is in {room}, so it did not start in a1."),
        ))
    };
    shown.or_else(|| evidence.games.iter().find_map(deduced))
}

pub fn notation(analysis: &Analysis) -> Ruling {
    let evidence = analysis.evidence;
    let turns =
        || evidence.games.iter().flat_map(|game| (0..game.observations.len()).map(|step| game.at(step)));
    let listed = evidence.games.iter().find(|game| !game.listing.walls.is_empty());
    let shows_mouse = turns().any(|at| evidence.seen(at).sight.mouse.is_some());
    if !shows_mouse && listed.is_none() {
        return Ruling::Untried("The program prints no room.");
    }
    if let Some(doubt) = list::doubt(analysis) {
        return Ruling::unclear(doubt);
    }
    let as_room = |at, topic, room: &str| {
        Fault::new(at, topic, format!("A room is written as `{}`, not in the form `a1`.", squeezed(room)))
    };
    let odd_rooms = turns().filter_map(|at| Some((at, evidence.seen(at).sight.odd_room.as_ref()?)));
    let mut rooms = odd_rooms.min_by_key(|(at, _)| *at).map(|(at, room)| {
        as_room(
            at,
            if evidence.seen(at).sight.has_standard_mouse { Topic::Hunter } else { Topic::Player },
            room,
        )
    });
    let walls = listed.and_then(|game| {
        let (at, listing) = (game.at(0), &game.listing);
        if !listing.has_standard_rooms && !shows_mouse {
            rooms = Some(as_room(at, Topic::Row(0), &listing.example));
        }
        // Rooms that are written otherwise everywhere are one mistake.
        let is_odd = (!listing.has_standard_rooms && rooms.is_none())
            || evidence.lesson.dialect.joiner.as_ref().is_some_and(|joiner| !joiner.is_standard());
        let (wall, spread) = (
            squeezed(&listing.example),
            if listing.example.contains('\n') { " over several lines" } else { "" },
        );
        is_odd.then(|| {
            Fault::new(
                at,
                Topic::Row(0),
                format!("A wall is written as `{wall}`{spread}, not in the form `a1|b1`."),
            )
        })
    });
    Ruling::of_parts(2, rooms.into_iter().chain(walls).collect())
}
