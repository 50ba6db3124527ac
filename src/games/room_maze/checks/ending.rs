//! How a game ends: `cheese` and `quit`.

use super::analysis::Analysis;
use super::list;
use crate::engine::coverage::BEYOND_DOUBT;
use crate::engine::verdict::{Fault, Ruling, Rulings, Topic};
use crate::games::room_maze::criteria::NO_WAY_THROUGH;
use crate::games::room_maze::play::moves::{Move, Went};
use crate::model::program::Phase;
use crate::reference::grid::Terrain;
use crate::reference::room_maze::{START, text};

pub fn judge(analysis: &Analysis, rulings: &mut Rulings) {
    let evidence = analysis.evidence;
    let has_way_through = |at| evidence.maze(at).routes(START).contains_key(&evidence.maze(at).cheese());
    let mut cheese = cheese(analysis);
    if matches!(cheese, Ruling::Untried(_))
        && !evidence.model.keys.none_works()
        && !analysis.openings().any(has_way_through)
    {
        match list::flaw(analysis).filter(|_| analysis.mazes(true).len() > 1) {
            Some(fault) => rulings.obstruct(NO_WAY_THROUGH, Some(fault)),
            None => {
                cheese = Ruling::unclear(analysis.doubt(
                    "No maze had a way to the cheese, and the grader cannot make the program build another.",
                ))
            }
        }
    }
    rulings.rule("cheese", cheese);
    rulings.rule("quit", quit(analysis));
}

fn cheese(analysis: &Analysis) -> Ruling {
    let evidence = analysis.evidence;
    let moves_where =
        |is_it: &dyn Fn(&Move) -> bool| Vec::from_iter(evidence.moves.iter().copied().filter(is_it));
    // An ending with the cat close by may be a catch.
    let mut arrivals = moves_where(&|made| {
        made.wins && (made.went == Went::Through || (made.stopped_the_game() && made.suspicion > 0))
    });
    if arrivals.is_empty() && analysis.stops.early.is_none() {
        // A cat that follows the mouse is always close by, but a catch is not followed by the same words every time.
        arrivals = moves_where(&|made| {
            made.wins && made.went == Went::Ended && !evidence.seen(made.at).sight.hints_at_cat
        });
    }
    let (size, wanted) = (evidence.model.size, evidence.rules.size);
    let wrong_ending = |made: &Move| {
        let why = match (made.went, text::room(made.target)) {
            (Went::Failed, _) => return Some(analysis.stop(made.at, "On reaching the cheese")),
            (Went::Through, room) => {
                format!("The game goes on after the mouse has reached the cheese in {room}.")
            }
            // A grid of the wrong size is one mistake, which puts the cheese in the wrong room.
            (_, room) if size != wanted => format!(
                "The cheese is in {room}, because the maze has {size} by {size} rooms instead of {wanted} by {wanted}."
            ),
            _ => return None,
        };
        Some(Fault::new(made.at, Topic::Ending, why))
    };
    let ending = analysis.stops.early.clone().or(Fault::first(arrivals.iter().filter_map(wrong_ending)));
    // A game that ends in the wrong room is asked for its notice there.
    let elsewhere = moves_where(&|made| {
        made.went == Went::Ended
            && evidence.always_stops(made)
            && analysis.stops.false_cheeses.contains(&made.target)
    });
    if !elsewhere.is_empty() && arrivals.iter().all(|made| made.went != Went::Ended) {
        arrivals = elsewhere;
    }
    if arrivals.is_empty() {
        return Ruling::Untried("The mouse never got as far as the cheese.");
    }
    let silent = analysis.without_notice(&arrivals);
    let is_clear = |made: &&Move| {
        silent.len() == arrivals.len() || made.went == Went::Through || made.suspicion >= BEYOND_DOUBT
    };
    let silence = silent
        .iter()
        .filter(is_clear)
        .map(|made| made.at)
        .min()
        .filter(|_| !is_told_late(analysis, &arrivals));
    let why = "The program prints no notice when the mouse reaches the cheese.";
    Ruling::of_parts(
        2,
        ending
            .into_iter()
            .chain(silence.map(|at| Fault::new(at, Topic::lines(text::WON, ""), why)))
            .collect(),
    )
}

/// Whether the game ends with a notice one move after the cheese is reached, which is one mistake.
fn is_told_late(analysis: &Analysis, arrivals: &[Move]) -> bool {
    let next_move = |made: &Move| {
        let (game, next) = (&analysis.evidence.games[made.at.game], made.at.step + 1);
        Some((game.observations.get(next)?.phase == Phase::Ended, Move { at: game.at(next), ..*made }))
    };
    let (ended, moves): (Vec<bool>, Vec<Move>) = arrivals.iter().filter_map(next_move).unzip();
    !ended.contains(&false) && analysis.without_notice(&moves).len() < moves.len()
}

fn quit(analysis: &Analysis) -> Ruling {
    let evidence = analysis.evidence;
    let Some(quitting) = &evidence.quitting else {
        return Ruling::Untried("No game lasted until the quit key.");
    };
    let Some(game) = quitting.ignored.map(|game| &evidence.games[game]) else {
        // A program that ends whatever is typed has shown nothing by ending.
        return Ruling::of(None, evidence.lesson.turns().next().is_some())
            .or_lacks("The program ends on every key.");
    };
    let fault = match game.last().phase {
        Phase::Failed => analysis.stop(game.end(), &format!("On the quit key `{}`", quitting.key)),
        _ => Fault::new(
            game.end(),
            Topic::Ending,
            format!("The game goes on after one press of `{}`.", quitting.key),
        ),
    };
    Ruling::lost(fault.plain_if(analysis.offers_its_keys()))
}
