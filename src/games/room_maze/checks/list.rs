//! The list of walls: `wall-list` and `random-walls`.

use super::analysis::Analysis;
use crate::common::text::count;
use crate::engine::lexicon::mazes::MAPS;
use crate::engine::readers::words::has_word;
use crate::engine::verdict::{At, Fault, Ruling, Rulings, Topic};
use crate::games::room_maze::criteria::NO_LIST;
use crate::games::room_maze::play::moves::Went;
use crate::games::room_maze::play::observation::Record;
use crate::games::room_maze::reader::page::{Page, legible};
use crate::games::room_maze::reader::wall_list::{Flaw, Joiner};
use crate::games::room_maze::witness::repeated;
use crate::model::finding::UNSEEDED_HINT;
use crate::model::program::Phase;
use crate::reference::grid::{Passage, Terrain};
use crate::reference::room_maze::{Maze, Wall, text};
use std::collections::BTreeSet;

/// Of the runs on the program's own seeding, a few may fail before they show their walls.
const RUNS_THAT_PROVE_FIXED_WALLS: usize = 6;

/// The endings that are searched for a list that comes too late.
const ENDINGS_READ: usize = 8;

pub fn judge(analysis: &Analysis, rulings: &mut Rulings) {
    let unlisted = analysis.refusals.unlisted.map(|made| {
        let (one, other) = (text::room(made.from), text::room(made.beyond()));
        Fault::new(
            made.at,
            Topic::Player,
            format!("A wall stands between {one} and {other}, but it is not in the list."),
        )
    });
    rulings.rule(
        "wall-list",
        match (doubt(analysis), missing(analysis)) {
            (Some(doubt), _) => Ruling::unclear(doubt),
            (None, Some(fault)) if is_listed_at_the_end(analysis) => Ruling::of_parts(
                2,
                vec![Fault::new(
                    fault.at,
                    Topic::Maze,
                    "The walls are listed only after the game, and not before it.",
                )],
            ),
            (None, missing) => Ruling::of(
                missing.or_else(|| flaw(analysis)).or(unlisted).or(analysis.stops.before_walls.clone()),
                true,
            ),
        },
    );
    rulings.obstruct(NO_LIST, missing(analysis));
    rulings.rule("random-walls", random_walls(analysis));
}

/// Where no list was read, but one may be there in a form that is not understood.
pub fn doubt(analysis: &Analysis) -> Option<Fault> {
    let lesson = Some(&analysis.evidence.lesson).filter(|lesson| lesson.dialect.joiner.is_none())?;
    let varies = lesson.openings().map(|page| page.masked()).collect::<BTreeSet<_>>().len() > 1;
    let is_crowded = |page: Page| {
        page.rooms().count() > 5 || page.masked().matches('#').count() > 15 || page.has_drawing()
    };
    let on_request =
        lesson.turns().any(|page| page.lines.last().is_some_and(|line| has_word(line.text, &MAPS[..2])));
    let first = &analysis.evidence.games[0];
    let was_asked =
        first.run.turns[..first.opening().lines].iter().any(|question| has_word(&question.text, &MAPS));
    let may_be_there =
        analysis.unread.is_some() || lesson.openings().any(is_crowded) || on_request || (varies && was_asked);
    may_be_there
        .then(|| analysis.doubt("The grader could not read a list of walls in what the program prints."))
}

pub fn missing(analysis: &Analysis) -> Option<Fault> {
    let is_missing = analysis.evidence.lesson.dialect.joiner.is_none() && doubt(analysis).is_none();
    is_missing.then(|| {
        Fault::new(
            analysis.evidence.games[0].at(0),
            Topic::Maze,
            "The walls are not printed before the game.",
        )
    })
}

/// Whether the games that end by themselves then list sound walls, which are those that the mouse has met.
fn is_listed_at_the_end(analysis: &Analysis) -> bool {
    let evidence = analysis.evidence;
    let has_ended = |game: &&Record| game.last().phase == Phase::Ended && game.observations.len() > 1;
    let games: Vec<&Record> = evidence.games.iter().filter(has_ended).take(ENDINGS_READ).collect();
    let texts: Vec<String> = games
        .iter()
        .map(|game| legible(&game.run.turns_from(game.at(game.end().step - 1).lines + 1).text))
        .collect();
    let notation = &evidence.lesson.dialect.notation;
    let pages: Vec<Page> = texts.iter().map(|text| Page::read(text, notation)).collect();
    let Some(joiner) = Joiner::learn(&pages) else { return false };
    let lists = pages
        .iter()
        .map(|page| Vec::from_iter(joiner.list(page, evidence.rules.walls).iter().map(|entry| entry.wall)));
    games.iter().zip(lists).filter(|(_, walls)| !walls.is_empty()).all(|(game, walls)| {
        let maze = Maze { size: evidence.model.size, walls };
        let mut told = evidence
            .moves
            .iter()
            .filter(|made| made.at.game == game.index && (made.was_refused() || made.went == Went::Through));
        Flaw::find(&maze, evidence.rules.walls).is_none()
            && told
                .all(|made| made.was_refused() == (maze.passage(made.from, made.direction) == Passage::Wall))
    })
}

/// The first fault in a list itself.
pub fn flaw(analysis: &Analysis) -> Option<Fault> {
    let evidence = analysis.evidence;
    let repeats_exactly =
        |game: &Record| game.listing.walls.iter().collect::<BTreeSet<_>>().len() < game.listing.walls.len();
    let order_matters = (!evidence.games.iter().any(repeats_exactly)).then_some(
        "Every repeated wall has its rooms the other way round, so the test for a repeat probably takes a1|a2 and a2|a1 for different walls.",
    );
    let flaw_in = |game: &Record| {
        let of_wall = |wall: Wall, what: &str| {
            let place = game.listing.walls.iter().rposition(|&other| other == wall).unwrap_or_default();
            Fault::new(game.at(0), Topic::Row(place as i32), format!("The wall {} {what}.", text::wall(wall)))
        };
        Some(match Flaw::find(&game.maze(evidence.model.size), evidence.rules.walls)? {
            Flaw::Outside(wall) => of_wall(wall, "has a room outside the maze"),
            Flaw::NotAdjacent(wall) => of_wall(wall, "is not between adjacent rooms"),
            Flaw::Repeated(wall) => of_wall(wall, "is listed twice").hinted(order_matters),
            Flaw::Count(0)
                if game.opening().phase != Phase::Waiting || evidence.lesson.dialect.joiner.is_none() =>
            {
                return None;
            }
            Flaw::Count(walls) => {
                let why = format!(
                    "The program lists {} instead of {}.",
                    count(walls, "wall"),
                    evidence.rules.walls
                );
                Fault::new(game.at(0), Topic::Maze, why)
            }
        })
    };
    // A game on the program's own seeding is one that the student can get too.
    let (own, forced): (Vec<&Record>, Vec<&Record>) =
        evidence.games.iter().partition(|game| !game.run.start.force_seed);
    own.into_iter().chain(forced).find_map(flaw_in)
}

fn random_walls(analysis: &Analysis) -> Ruling {
    let evidence = analysis.evidence;
    let is_untouched = |at: &At| !evidence.games[at.game].run.start.force_seed;
    let (varies, runs): (bool, BTreeSet<usize>) = if evidence.lesson.dialect.joiner.is_some() {
        let listed = analysis.openings().filter(is_untouched).map(|at| at.game);
        (
            analysis.mazes(false).len() > 1,
            listed.filter(|&game| !evidence.games[game].listing.walls.is_empty()).collect(),
        )
    } else {
        let moves = || evidence.moves.iter().filter(|made| is_untouched(&made.at));
        let open: BTreeSet<_> =
            moves().filter(|made| made.went == Went::Through).map(|made| made.stride()).collect();
        let refused = || moves().filter(|made| made.was_refused());
        (refused().any(|made| open.contains(&made.stride())), refused().map(|made| made.at.game).collect())
    };
    let (Some(first), Some(last)) = (runs.first().map(|&game| &evidence.games[game]), runs.last()) else {
        return Ruling::Untried("Too few runs showed their walls.");
    };
    let fault = |why: String| Fault::new(first.at(0), Topic::Maze, why);
    if varies {
        Ruling::Kept
    } else if !evidence.takes_seed {
        Ruling::unclear(fault(
            "The walls were the same in every run, but the grader cannot set the clock on this machine."
                .to_owned(),
        ))
    } else if runs.len() >= RUNS_THAT_PROVE_FIXED_WALLS {
        let why = format!(
            "The walls were the same in {} runs started at different times. Each run should have its own.",
            runs.len()
        );
        let fault = fault(why).hinted((analysis.mazes(true).len() > 1).then_some(UNSEEDED_HINT));
        Ruling::lost(repeated(evidence, fault, *last))
    } else {
        Ruling::Untried("Too few runs showed their walls.")
    }
}
