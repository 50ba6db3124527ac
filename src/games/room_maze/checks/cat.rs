//! `cat-start`, `cat-moves` and `cat-catch`.

use super::analysis::Analysis;
use super::opening::wrong_start;
use crate::engine::roamer::{Breach, Pattern};
use crate::engine::verdict::{At, Fault, Ruling, Rulings, Topic};
use crate::games::room_maze::criteria::STRAY_CAT;
use crate::games::room_maze::play::cat_watch::CHANCES_TO_CATCH;
use crate::games::room_maze::play::moves::{Move, Went};
use crate::games::room_maze::play::observation::Record;
use crate::games::room_maze::reader::labels::names_cat;
use crate::games::room_maze::reader::wall_list::is_adjacent;
use crate::games::room_maze::witness::repeated;
use crate::model::program::Phase;
use crate::reference::grid::{Cell, Passage, Terrain, distance};
use crate::reference::room_maze::{START, rooms, text};

/// A cat with only two rooms to choose from starts in the same one in 21 games once in a million times.
const MAZES_THAT_PROVE_A_FIXED_START: usize = 21;

/// One that starts anywhere is within a step of the same room after its first move at most 5 times in
/// 7, on the smallest grid: (5/7)^50 is under one in ten million.
const MAZES_THAT_PROVE_IT_UNSEEN: usize = 50;

pub fn judge(analysis: &Analysis, rulings: &mut Rulings) {
    let (evidence, cats) = (analysis.evidence, &analysis.evidence.cats);
    let found = if evidence.lesson.dialect.has_cat() {
        let (start, moves) = (start(analysis), moves(analysis));
        // A cat that cannot come to the mouse has lost another criterion for that.
        let strays =
            !cats.breaches.is_empty() || matches!(cats.pattern(), Pattern::NeverMoves | Pattern::Predictable);
        let stray = moves
            .faults()
            .first()
            .filter(|_| strays)
            .or(start.faults().first().filter(|_| cats.is_out_of_step()));
        rulings.obstruct(STRAY_CAT, stray.cloned());
        let catch = catch(analysis, stray.is_some());
        [start, moves, catch]
    } else {
        [(); 3].map(|()| without_a_cat(analysis))
    };
    rulings.criteria.extend(["cat-start", "cat-moves", "cat-catch"].into_iter().zip(found));
}

fn without_a_cat(analysis: &Analysis) -> Ruling {
    if analysis.unread.is_some() || analysis.evidence.lesson.turns().next().is_none() {
        Ruling::Untried("No game went on for long enough to show a cat.")
    } else if may_be_shown_otherwise(analysis) {
        Ruling::unclear(
            analysis.doubt("The program speaks of a cat, but the grader could not read its room."),
        )
    } else {
        Ruling::lost(Fault::new(analysis.evidence.games[0].at(0), Topic::Hunter, "The game shows no cat."))
    }
}

/// Whether a cat may be in a drawing, or in a notation that is not the mouse's.
pub fn may_be_shown_otherwise(analysis: &Analysis) -> bool {
    let hints = || {
        analysis
            .evidence
            .games
            .iter()
            .flat_map(|game| &game.observations)
            .filter(|seen| seen.sight.hints_at_cat)
    };
    let gives_place = |line: &str| names_cat(line) && line.contains(['#', '@']);
    hints().any(|seen| {
        seen.key.is_some() && seen.phase == Phase::Waiting && seen.sight.wording.lines().any(gives_place)
    }) || (hints().next().is_some() && analysis.evidence.lesson.turns().any(|page| page.has_drawing()))
}

pub fn starts(analysis: &Analysis) -> Vec<(At, Cell)> {
    analysis.openings().filter_map(|at| Some((at, *analysis.evidence.seen(at).sight.cat.first()?))).collect()
}

/// Walls and the cat get their rooms from the same code, so a fault that the list shows costs once.
fn lists_a_room_outside(analysis: &Analysis) -> bool {
    let mut mazes = analysis.openings().map(|at| analysis.evidence.maze(at));
    mazes.any(|maze| maze.walls.iter().any(|wall| !maze.contains(wall.0) || !maze.contains(wall.1)))
}

fn start(analysis: &Analysis) -> Ruling {
    let (evidence, starts) = (analysis.evidence, starts(analysis));
    let (is_mouse_astray, picks_outside) = (wrong_start(analysis).is_some(), lists_a_room_outside(analysis));
    let misplaced = starts.iter().find_map(|&(at, cat)| {
        let maze = evidence.maze(at);
        // A mouse or a cheese in the wrong room is another criterion's mistake.
        let place = match cat {
            START if !is_mouse_astray => "the mouse's room",
            _ if cat == maze.cheese() && analysis.stops.false_cheeses.is_empty() => "the cheese's room",
            _ if !maze.contains(cat) && !picks_outside => "outside the maze",
            _ => return None,
        };
        Some(Fault::new(
            at,
            Topic::Hunter,
            format!("The cat starts in {}, which is {place}.", text::room(cat)),
        ))
    });
    if let Some(fault) = misplaced.or(analysis.stops.after_walls.clone()) {
        return Ruling::lost(fault);
    }
    let after_a_move =
        |game: &Record| game.observations.get(1)?.sight.cat.first().map(|&cat| (game.at(1), cat));
    let (seen, reach, proof) = match starts.is_empty() {
        true => (evidence.games.iter().filter_map(after_a_move).collect(), 1, MAZES_THAT_PROVE_IT_UNSEEN),
        false => (starts, 0, MAZES_THAT_PROVE_A_FIXED_START),
    };
    let fixed =
        rooms(evidence.model.size).find(|&room| seen.iter().all(|&(_, cat)| distance(room, cat) <= reach));
    match (seen.first(), fixed) {
        (None, _) => Ruling::Untried("The cat's room is not shown at the start of a game."),
        (_, None) => Ruling::Kept,
        (Some(&(at, _)), Some(room))
            if evidence.takes_seed && seen.len().min(analysis.mazes(true).len()) >= proof =>
        {
            let why = format!("The cat starts in {} in every game.", text::room(room));
            let fault = Fault::new(at, Topic::Hunter, why);
            Ruling::lost(if reach == 0 { repeated(evidence, fault, seen[1].0.game) } else { fault })
        }
        (Some(&(at, _)), Some(_)) => {
            let why = "The cat started in the same room every time, but the grader could not vary the program's randomness.";
            Ruling::unclear(Fault::new(at, Topic::Hunter, why))
        }
    }
}

fn moves(analysis: &Analysis) -> Ruling {
    let (evidence, cats) = (analysis.evidence, &analysis.evidence.cats);
    // The cat is stopped by the same code as the mouse, so where that fails for both it costs once.
    let shared = [
        (
            Breach::Jumped,
            evidence.games.iter().flat_map(|game| &game.listing.walls).any(|&wall| !is_adjacent(wall)),
        ),
        (Breach::CrossedWall, analysis.leak_at(Passage::Wall).is_some()),
        (Breach::LeftGrid, analysis.leak_at(Passage::Edge).is_some() || lists_a_room_outside(analysis)),
    ];
    let own = cats.breaches.iter().filter(|(_, breach)| !shared.contains(&(*breach, true)));
    let breach = own.min_by_key(|(step, _)| step.at).map(|(step, breach)| {
        let (from, to) = (text::room(step.from), text::room(step.to));
        Fault::new(step.at, Topic::Hunter, format!("The cat {}, from {from} to {to}.", breach.what()))
    });
    let shown = |has_moved| {
        cats.steps.iter().filter(|step| (step.from != step.to) == has_moved).map(|step| step.at).min()
    };
    cats.pattern().ruling(breach.or(analysis.stops.in_cat_step.clone()), evidence.takes_seed, shown)
}

fn catch(analysis: &Analysis, is_stray: bool) -> Ruling {
    let (evidence, cats) = (analysis.evidence, &analysis.evidence.cats);
    let escape = cats.escapes.iter().min().map(|&at| {
        let room = evidence.seen(at).mouse.map(text::room).unwrap_or_default();
        Fault::new(
            at,
            Topic::Ending,
            format!("The cat enters the mouse's room, {room}, and the game goes on."),
        )
    });
    // Where a bump ends the game by itself, it shows no catch.
    let is_telling = [true, analysis.stops.at_wall.is_none(), analysis.stops.at_edge.is_none()];
    let has_caught =
        cats.catches.iter().zip(is_telling).any(|(&catches, is_telling)| catches > 0 && is_telling);
    let chances = cats.chances_to_catch[Passage::Open as usize];
    let avoids = !has_caught
        && !is_stray
        && chances >= CHANCES_TO_CATCH
        && evidence.takes_seed
        && analysis.mazes(true).len() != 1;
    let is_chance = |made: &Move| {
        let cat = evidence.seen(made.at).cat_before;
        made.went == Went::Through
            && cat.is_some_and(|cat| evidence.maze(made.at).neighbours(cat.room).contains(&made.target))
    };
    let why = format!("The cat never enters the mouse's room, though it stood beside it {chances} times.");
    let missed = evidence
        .first_move(|made| avoids && is_chance(made))
        .map(|made| Fault::new(made.at, Topic::Ending, why));
    Ruling::of(
        escape.or(analysis.stops.in_catch.clone()).or(missed),
        has_caught || (is_stray && cats.fatal_walk_ins > 0),
    )
    .or_lacks("The cat never came to the mouse's room.")
}
