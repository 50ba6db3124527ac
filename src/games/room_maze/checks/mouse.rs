//! How the mouse moves: `moves`.

use super::analysis::Analysis;
use crate::engine::keys::Effect;
use crate::engine::verdict::{At, Fault, Ruling, Topic};
use crate::games::room_maze::play::moves::{Move, Went};
use crate::games::room_maze::reader::labels::names_cat;
use crate::games::room_maze::reader::page::Page;
use crate::reference::grid::{Direction, Passage};
use crate::reference::room_maze::text;

pub fn moves(analysis: &Analysis) -> Ruling {
    let (evidence, model) = (analysis.evidence, &analysis.evidence.model);
    if never_shows_room(analysis) {
        let fault = Fault::new(analysis.sample, Topic::Player, "The mouse's room is not shown each turn.");
        return Ruling::lost(fault.plain_if(true));
    }
    if let Some(made) =
        evidence.first_move(|made| evidence.lesson.dialect.asks_twice && made.went == Went::Through)
    {
        // The first of its two lines shows no move.
        let at = At { lines: made.at.lines - 1, ..made.at };
        let fault = Fault::new(at, Topic::Player, "The program asks for two keys before it shows one move.");
        return Ruling::lost(fault.hinted(Some(
            "Each call of `nextMove` reads a key, so call it once a turn and keep its result.",
        )));
    }
    let mut faults = key_faults(analysis);
    if model.keys.none_works() {
        return if faults.is_empty() {
            Ruling::Untried("The mouse had no room to move in.")
        } else {
            Ruling::Broken(0.0, faults)
        };
    }
    let is_unshown = |made: &Move| !evidence.seen(made.at).shows_mouse();
    let is_faulty = |made: &Move| {
        made.went == Went::Astray || (made.went == Went::Through && !made.wins && is_unshown(made))
    };
    for key in
        Direction::ALL.into_iter().filter(|&key| model.keys.effect(key) == Effect::Moves(model.meant(key)))
    {
        let faulty =
            evidence.first_move(|made| made.key == key && made.passage == Passage::Open && is_faulty(made));
        faults.extend(faulty.map(|made| analysis.misstep(&made)));
    }
    let blocked = evidence
        .first_move(|made| made.passage == Passage::Wall && made.went == Went::Stayed && is_unshown(made));
    let why = "The mouse's room is not shown on the turn after a wall has blocked it.";
    faults.extend(blocked.map(|made| Fault::new(made.at, Topic::Player, why)));
    faults.extend(analysis.stops.on_step.clone());
    if faults.is_empty() && Direction::ALL.iter().any(|&key| model.keys.effect(key) == Effect::Untried) {
        return Ruling::Untried("The mouse never had an open way in one of the four directions.");
    }
    Ruling::of_parts(4, faults)
}

/// The walls and the keys are understood, and the turns have nothing in them that could be the mouse's room.
fn never_shows_room(analysis: &Analysis) -> bool {
    let lesson = &analysis.evidence.lesson;
    let may_show = |page: &Page| {
        page.has_drawing()
            || page.lines.iter().any(|line| !names_cat(line.text) && line.masked().contains(['@', '#']))
    };
    lesson.dialect.roles.is_none()
        && lesson.dialect.joiner.is_some()
        && lesson.turns().count() >= 8
        && lesson.turns().filter(may_show).count() * 4 < lesson.turns().count()
        && analysis.offers_its_keys()
}

/// One fault for each key that does not lead where it should.
pub fn key_faults(analysis: &Analysis) -> Vec<Fault> {
    let (evidence, model) = (analysis.evidence, &analysis.evidence.model);
    let fault = |key: Direction| {
        let is_wrong = |made: &Move| match model.keys.effect(key) {
            Effect::Untried => false,
            Effect::Moves(way) => way != model.meant(key) && made.went == Went::Through,
            Effect::Dead | Effect::Erratic => {
                made.passage == Passage::Open && (made.went == Went::Astray || made.suspicion > 0)
            }
        };
        let is_right = model.keys.effect(key) == Effect::Moves(model.meant(key));
        let moves = evidence.games.iter().filter(|_| !is_right).flat_map(|game| Move::all_in(game, model));
        let made = moves.filter(|made| made.key == key && is_wrong(made)).min_by_key(|made| made.at)?;
        let (from, name) = (text::room(made.from), &evidence.lesson.dialect.keys[key as usize]);
        let does = match (made.went, evidence.seen(made.at).mouse) {
            (Went::Through, _) => format!("moves the mouse {}", model.meant(made.direction).name()),
            (Went::Astray, Some(to)) => format!("takes the mouse from {from} to {}", text::room(to)),
            (Went::Stayed, _) if made.direction == model.meant(key) => {
                format!("does not move the mouse, though the way from {from} is open")
            }
            (Went::Stayed, _) => {
                return Some(Fault::untried(format!(
                    "The {} key `{name}` never moves the mouse.",
                    key.name()
                )));
            }
            _ => return Some(analysis.stop(made.at, &format!("On the {} key", key.name()))),
        };
        Some(Fault::new(made.at, Topic::Key, format!("The {} key `{name}` {does}.", key.name())))
    };
    Direction::ALL.into_iter().filter_map(fault).collect()
}
