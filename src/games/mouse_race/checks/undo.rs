//! `undo` and `undo-empty`.

use super::finding;
use super::notices::shapes_of;
use crate::finding::{Finding, Loss};
use crate::games::board::stopped;
use crate::games::mouse_race::evidence::{Evidence, Kind, Move};
use crate::games::mouse_race::frame::{Frame, Phase};

/// One press of the undo key, and the frames that it may lead back to.
struct Undo<'e, 'a> {
    made: &'e Move<'a>,
    /// One for a history that holds bumps and one for a history that skips them. `None` is an empty history.
    back_to: Vec<Option<&'a Frame>>,
}

pub fn judge(evidence: &Evidence) -> Vec<Finding> {
    let undos = undos(evidence);
    let key = &evidence.game.race.rules.keys.undo;
    let is_on_empty = |undo: &&Undo| undo.back_to.iter().all(Option::is_none);
    let restores = |undo: &Undo| {
        undo.back_to
            .iter()
            .any(|frame| unrestored(evidence, frame.unwrap_or(undo.made.before), undo.made.after).is_none())
    };
    let tell = |made: &Move, should: &str| {
        if made.after.phase != Phase::Playing {
            return stopped(made.turn(), &format!("After `{key}`"));
        }
        let undo =
            undos.iter().find(|undo| std::ptr::eq(undo.made.after, made.after)).expect("it is one of them");
        let part =
            unrestored(evidence, undo.back_to[0].unwrap_or(made.before), made.after).unwrap_or_default();
        Loss::new(format!("{should}, but the {part} is not as it was."))
    };
    let real = || undos.iter().filter(|undo| !is_on_empty(undo));
    let failed = evidence.loss(real().filter(|undo| !restores(undo)).map(|undo| undo.made), |made| {
        tell(made, &format!("`{key}` should take back the last move"))
    });
    let goes_back = |undo: &&Undo| undo.made.after.is_sure && undo.made.after.mouse != undo.made.before.mouse;
    if !real().any(|undo| goes_back(&undo)) {
        // Any program complains of a key that it does not know, so that earns nothing.
        return failed.map_or(Vec::new(), |loss| {
            vec![Finding::fail("undo", loss.clone()), Finding::blocked("undo-empty", loss)]
        });
    }

    let empty = || undos.iter().filter(is_on_empty);
    let changes = evidence.loss(empty().filter(|undo| !restores(undo)).map(|undo| undo.made), |made| {
        tell(made, &format!("With nothing to undo, `{key}` should change nothing"))
    });
    let everyday = shapes_of(evidence.all(Kind::Step).chain(real().filter(goes_back).map(|undo| undo.made)));
    let silent = empty().map(|undo| undo.made).filter(|made| made.shapes().is_subset(&everyday));
    let silent =
        || evidence.loss(silent, |_| Loss::new(format!("With nothing to undo, `{key}` gets no message.")));
    [finding("undo", true, failed), finding("undo-empty", empty().next().is_some(), changes.or_else(silent))]
        .into_iter()
        .flatten()
        .collect()
}

/// Every undo that the rules decide: none after the first that went wrong, and none deeper than is asked for.
fn undos<'e, 'a>(evidence: &'e Evidence<'a>) -> Vec<Undo<'e, 'a>> {
    let depth = evidence.game.race.rules.undo_depth;
    let mut undos = Vec::new();
    for game in evidence.moves.chunk_by(|a, b| std::ptr::eq(a.record, b.record)) {
        let mut histories: Vec<(bool, Vec<&Frame>)> = vec![(true, Vec::new()), (false, Vec::new())];
        let mut longest = 0;
        for made in game {
            match made.kind {
                Kind::Step | Kind::Bump => {
                    let holding = histories
                        .iter_mut()
                        .filter(|(holds_bumps, _)| *holds_bumps || made.kind == Kind::Step);
                    holding.for_each(|(_, history)| history.push(made.before));
                    longest = longest.max(histories[0].1.len());
                }
                Kind::Undo if longest <= depth || longest - histories[0].1.len() < depth => {
                    let back_to: Vec<_> = histories.iter_mut().map(|(_, history)| history.pop()).collect();
                    let mut fits = back_to.iter().map(|frame| {
                        unrestored(evidence, frame.unwrap_or(made.before), made.after).is_none()
                    });
                    histories.retain(|_| fits.next() == Some(true));
                    undos.push(Undo { made, back_to });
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
fn unrestored(evidence: &Evidence, then: &Frame, now: &Frame) -> Option<&'static str> {
    let is_drawn = |frame: &Frame| frame.view.drawing.is_some();
    let cat_is_seen = |frame: &Frame| {
        evidence.player.dialect.cat.is_some_and(|glyph| frame.view.find(glyph, None).is_some())
    };
    let scores = evidence.scores.read(then).zip(evidence.scores.read(now));
    if now.phase != Phase::Playing || is_drawn(now) && now.mouse != then.mouse {
        Some("mouse")
    } else if cat_is_seen(then) && cat_is_seen(now) && now.cat != then.cat {
        Some("cat")
    } else {
        scores.filter(|(then, now)| then != now).map(|_| "score")
    }
}
