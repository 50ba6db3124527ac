//! What stops the mouse: `walls` and `wall-notice`.

use super::analysis::Analysis;
use super::list;
use crate::engine::verdict::{Fault, Ruling, Rulings, Topic};
use crate::games::room_maze::criteria::NO_WALLS;
use crate::games::room_maze::play::moves::{Move, Went};
use crate::reference::grid::Passage;
use crate::reference::room_maze::{Wall, text};
use std::collections::BTreeSet;

pub fn judge(analysis: &Analysis, rulings: &mut Rulings) {
    let leak = analysis.leak_at(Passage::Wall).map(|made| {
        let why = format!(
            "On {}, the mouse goes through the wall {}.",
            analysis.moving(&made),
            text::wall(Wall(made.from, made.beyond()))
        );
        let through = Fault::new(made.at, Topic::Player, why).hinted(one_way_hint(analysis));
        if made.went == Went::Through { through } else { analysis.misstep(&made) }
    });
    let fault = leak
        .or(analysis.refusals.one_sided.map(|made| refusal(analysis, &made)))
        .or(analysis.stops.at_wall.clone());
    let (bumps, lacking) = (bumps(analysis), "The mouse could not get to any wall.");
    rulings.rule(
        "walls",
        match (fault, list::doubt(analysis)) {
            (None, Some(doubt)) => Ruling::unclear(doubt),
            (fault, _) => Ruling::of(fault, analysis.has_stepped() && !bumps.is_empty()).or_lacks(lacking),
        },
    );
    if bumps.is_empty() {
        rulings.obstruct(
            NO_WALLS,
            list::missing(analysis).or_else(|| list::flaw(analysis)).filter(|_| analysis.has_stepped()),
        );
        let leaks = analysis
            .evidence
            .moves
            .iter()
            .copied()
            .filter(|made| made.passage == Passage::Wall && made.went_on());
        let leaks = Vec::from_iter(leaks);
        let is_told_anyway = !leaks.is_empty() && analysis.without_notice(&leaks).is_empty();
        return rulings.rule("wall-notice", Ruling::of(None, is_told_anyway).or_lacks(lacking));
    }
    let silence = analysis.without_notice(&bumps).into_iter().min_by_key(|made| made.at).map(|made| {
        let why =
            format!("A wall blocks {}, and the program prints no notice of it.", analysis.moving(&made));
        Fault::new(made.at, Topic::lines(text::WALL_NOTICE, ""), why)
    });
    let lacking = "The mouse never took an ordinary step to compare with.";
    rulings.rule("wall-notice", Ruling::of(silence, analysis.has_stepped()).or_lacks(lacking));
}

pub fn refusal(analysis: &Analysis, made: &Move) -> Fault {
    let why = format!("The mouse is stopped on {}, though no wall is listed there.", analysis.moving(made));
    Fault::new(made.at, Topic::Player, why)
}

fn one_way_hint(analysis: &Analysis) -> Option<&'static str> {
    let evidence = analysis.evidence;
    let at_walls = || {
        evidence
            .moves
            .iter()
            .filter(|made| made.passage == Passage::Wall && matches!(made.went, Went::Through | Went::Stayed))
    };
    let is_as_listed =
        |made: &Move| evidence.games[made.at.game].listing.walls.contains(&Wall(made.from, made.beyond()));
    let sides: BTreeSet<bool> =
        at_walls().map(|made| is_as_listed(made) == (made.went == Went::Stayed)).collect();
    (sides.len() == 1 && at_walls().any(|made| made.went == Went::Stayed)).then_some(
        "Each wall blocks from one side only. Check that a move treats a1|a2 and a2|a1 as the same wall.",
    )
}

/// The moves that a wall blocked, listed or not.
fn bumps(analysis: &Analysis) -> Vec<Move> {
    let evidence = analysis.evidence;
    // A mouse that gets through walls may have met the cat or the cheese behind one.
    let do_walls_hold = analysis.leak_at(Passage::Wall).is_none();
    let is_fatal = |made: &Move| do_walls_hold && made.went == Went::Ended && evidence.always_stops(made);
    let is_bump = |made: &Move| match evidence.lesson.dialect.joiner {
        Some(_) => made.passage == Passage::Wall && (made.went == Went::Stayed || is_fatal(made)),
        None => made.was_refused(),
    };
    let is_cat_beyond =
        |made: &Move| evidence.seen(made.at).cat_before.is_some_and(|cat| cat.room == made.beyond());
    evidence.moves.iter().copied().filter(|made| is_bump(made) && !is_cat_beyond(made)).collect()
}
