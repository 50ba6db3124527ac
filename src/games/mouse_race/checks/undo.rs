//! `undo` and `undo-empty`.

use crate::engine::notices::UsualText;
use crate::engine::verdict::{Fault, Ruling, Rulings, Topic};
use crate::games::mouse_race::criteria::NO_UNDO;
use crate::games::mouse_race::evidence::{Evidence, Move, Went, first};
use crate::games::mouse_race::observation::Observation;
use crate::model::program::Phase;

/// One press of the undo key.
struct Undo<'e, 'a> {
    made: &'e Move<'a>,
    had_history: bool,
    /// What it should have restored, and did not.
    unrestored: Option<(&'static str, Topic)>,
}

pub fn judge(evidence: &Evidence, rulings: &mut Rulings) {
    let (real, mut empty): (Vec<Undo>, Vec<Undo>) =
        undos(evidence).into_iter().partition(|undo| undo.had_history);
    let key = &evidence.race.rules.keys.undo;
    let fault = |undos: &[Undo], should: String| {
        Fault::first(undos.iter().filter_map(|Undo { made, unrestored, .. }| {
            let (part, topic) = unrestored.clone().filter(|_| !evidence.stops_so_anyway(made))?;
            let keys = made.record.observations[..made.at.step].iter().rev();
            let earlier = match keys.take_while(|seen| seen.key == made.key()).count() {
                worked @ 2.. => format!(" The {worked} presses before it were right."),
                _ => String::new(),
            };
            Some(match made.after.phase {
                Phase::Waiting => {
                    made.fault(topic, format!("{should}, but the {part} is not as it was.{earlier}"))
                }
                _ => made.stop(&format!("After `{key}`")),
            })
        }))
    };
    let failed = fault(&real, format!("`{key}` should take back the last move"));
    let goes_back = |made: &&Move| made.after.is_sure && made.after.mouse != made.before.mouse;
    let working: Vec<&Move> = real.iter().map(|undo| undo.made).filter(goes_back).collect();
    rulings.rule("undo", Ruling::of(failed.clone(), !working.is_empty()));
    if working.is_empty() {
        // Any program complains of a key that it does not know, so that earns nothing.
        return rulings.obstruct(NO_UNDO, failed);
    }
    if let Some(failed) = &failed {
        // A faulty undo may not empty its history, and what it does wrong with one it may do without.
        empty.retain(|undo| undo.made.at.step == 1);
        let is_charged = |(_, topic): &mut (&str, Topic)| *topic == failed.topic;
        empty
            .iter_mut()
            .filter(|undo| undo.made.after.phase == Phase::Waiting)
            .for_each(|undo| drop(undo.unrestored.take_if(is_charged)));
    }
    let changes = fault(&empty, format!("With nothing to undo, `{key}` should change nothing"));
    let everyday = UsualText::of(evidence.all(Went::Step).chain(working).map(Move::words));
    let silent =
        first(empty.iter().map(|undo| undo.made).filter(|made| !everyday.lacks(made.words())), |made| {
            let topic = Topic::lines(&evidence.race.rules.messages.nothing_to_undo, "");
            made.fault(topic, format!("With nothing to undo, `{key}` gets no message."))
        });
    rulings.rule("undo-empty", Ruling::of(changes.or(silent), !empty.is_empty()));
}

/// Every undo that the rules decide: none after the first that went wrong, and none deeper than is asked for.
fn undos<'e, 'a>(evidence: &'e Evidence<'a>) -> Vec<Undo<'e, 'a>> {
    let depth = evidence.race.rules.undo_depth;
    let mut undos = Vec::new();
    for game in evidence.moves.chunk_by(|one, next| one.at.game == next.at.game) {
        // A history may hold bumps or skip them, until an undo shows which.
        let mut histories: Vec<(bool, Vec<&Observation>)> = vec![(true, Vec::new()), (false, Vec::new())];
        let mut longest = 0;
        for made in game {
            match made.went {
                Went::Step | Went::Bump => {
                    let holding = histories
                        .iter_mut()
                        .filter(|(holds_bumps, _)| *holds_bumps || made.went == Went::Step);
                    holding.for_each(|(_, history)| history.push(made.before));
                    longest = longest.max(histories[0].1.len());
                }
                Went::Undo if longest <= depth || longest - histories[0].1.len() < depth => {
                    let had_history = histories.iter().any(|(_, history)| !history.is_empty());
                    let mut missed = None;
                    histories.retain_mut(|(_, history)| {
                        let part = unrestored(evidence, history.pop().unwrap_or(made.before), made.after);
                        missed = missed.take().or(part.clone());
                        part.is_none()
                    });
                    undos.push(Undo {
                        made,
                        had_history,
                        unrestored: missed.filter(|_| histories.is_empty()),
                    });
                    if histories.is_empty() {
                        break;
                    }
                }
                _ => break,
            }
        }
    }
    undos
}

/// The part of the game that `now` shows otherwise than `then` did.
fn unrestored(evidence: &Evidence, then: &Observation, now: &Observation) -> Option<(&'static str, Topic)> {
    let cat = |seen| evidence.player.dialect.drawn_cat(seen);
    let scores = evidence.score(then).zip(evidence.score(now));
    if now.phase != Phase::Waiting || now.view.drawing.is_some() && now.mouse != then.mouse {
        Some(("mouse", Topic::Player))
    } else if cat(then).zip(cat(now)).is_some_and(|(then, now)| then != now) {
        Some(("cat", Topic::Hunter))
    } else {
        scores.filter(|(then, now)| then != now).map(|_| ("score", Topic::Score))
    }
}
