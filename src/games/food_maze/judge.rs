//! From a program to findings: get in, explore, rule on each criterion, and look for a ghost.

use super::criteria::*;
use super::entrance::{Entrance, EntranceSearch};
use super::explore::Explorer;
use super::mazes::{self, Mazes};
use super::moves::{Clarity, Ground, Move, Moves};
use super::observation::Record;
use super::observer::MazeObserver;
use super::own_maze::{self, OwnMaze};
use super::player::Player;
use super::score::Scores;
use super::{argument, food, ghost, target, walking, witness};
use crate::common::dice::SeededDice;
use crate::common::error::Result;
use crate::engine::dialogue::Dialogue;
use crate::engine::verdict::{Fault, Ruling, Rulings, Topic};
use crate::engine::witness::{failed_start, stopped};
use crate::games::Trial;
use crate::model::finding::{Judgement, Loss};
use crate::model::program::{Phase, Start};
use crate::reference::food_maze::{Maze, Rules, State};
use crate::reference::grid::Direction;

/// The length of the game that a person is shown where the grader could not tell.
const TURNS_SAMPLED: usize = 20;

pub fn judge(rules: &Rules, dialogue: &Dialogue, trial: &Trial) -> Result<Judgement> {
    let criteria = &PLAYED[..PLAYED.len() - usize::from(!rules.ghost)];
    let (own, mut mazes) = (own_maze::find(rules, trial.data), Mazes::new(rules, trial.seed));
    let mut search = EntranceSearch::new(rules, dialogue);
    let Some(entrance) = search.find_entrance(&mut mazes, &own)? else {
        return Ok(argument::without_a_game(rules, &search)
            .judgement(criteria, dialogue, |fault| fault.loss.clone()));
    };
    let mut explorer = explore(rules, dialogue, &entrance, &mazes, &own)?;
    trial.scenarios.iter().try_for_each(|scenario| explorer.play_scenario(scenario))?;
    explorer.quit_at_once()?;
    let (suspected, _) = base_rulings(rules, &explorer.player.games);
    suspected.faults().try_for_each(|fault| explorer.narrow_down(fault))?;

    let (mut rulings, scores) = base_rulings(rules, &explorer.player.games);
    let keys = explorer.moves().keys;
    rulings.rule(MAZE_ARGUMENT, argument::judge(rules, &search));
    if explorer.player.entrance.ghost_mark.is_some() {
        let note = "The program fails on a maze that places no ghost, so every test maze was given one.";
        rulings.notes.push(note.to_owned());
    }
    if rules.ghost {
        let ruling = ghost::judge(&mut explorer, &own, &mut rulings.notes)?;
        rulings.rule(GHOST, ruling);
    }
    charge_failed_starts(&explorer.player, &mut rulings)?;
    Ok(rulings.judgement(criteria, dialogue, |fault| witness::shown(&explorer.player, &keys, &scores, fault)))
}

/// A ghost may make a program fail in a maze that does not place it, or that is too small for its fixed
/// start. That must cost nothing, so mazes that suit the ghost count instead if nothing fails in them.
fn explore<'a>(
    rules: &'a Rules,
    dialogue: &'a Dialogue<'a>,
    entrance: &Entrance,
    mazes: &Mazes,
    own: &[OwnMaze],
) -> Result<Explorer<'a>> {
    let explored = |ghost_mark, only_largest| -> Result<Explorer<'a>> {
        let player = Player::new(rules, dialogue, Entrance { ghost_mark, ..entrance.clone() });
        let mut explorer = Explorer { player, mazes: mazes.clone() };
        explorer.mazes.only_largest = only_largest;
        explorer.explore()?;
        Ok(explorer)
    };
    let has_failed =
        |explorer: &Explorer| explorer.player.games.iter().any(|game| game.now().phase == Phase::Failed);
    let has_ghost = |explorer: &Explorer| !explorer.player.ghost_glyphs.is_empty();
    let usual = explored(entrance.ghost_mark, mazes.only_largest)?;
    if !has_failed(&usual) {
        return Ok(usual);
    }
    let own_mark = own.iter().find_map(OwnMaze::ghost_mark);
    let only_hangs = !has_ghost(&usual) && usual.player.games.iter().any(|game| game.run.last().has_hung());
    let marked = (own_mark != entrance.ghost_mark).then_some((own_mark, mazes.only_largest));
    let roomy = (!mazes.only_largest && !only_hangs).then_some((entrance.ghost_mark, true));
    for (ghost_mark, only_largest) in marked.into_iter().chain(roomy) {
        let other = explored(ghost_mark, only_largest)?;
        if has_ghost(&other) && !has_failed(&other) {
            return Ok(other);
        }
    }
    Ok(usual)
}

/// A start that fails by chance is the ghost's fault, where there is one. Otherwise such a start, or one that
/// gives up on a maze of the largest size, has not honoured the argument that names the maze.
fn charge_failed_starts(player: &Player, rulings: &mut Rulings) -> Result<()> {
    let (Player { rules, dialogue, .. }, Some(first)) = (player, player.games.first()) else { return Ok(()) };
    let observer = MazeObserver { rules, maze: &first.maze, reader: None };
    let start = || Start { seed: dialogue.next_start().seed, ..first.run.start.clone() };
    let rare = dialogue.rare_failure(start, &observer)?.map(|run| {
        let maze = mazes::for_start(&run.start, rules, &mut SeededDice::new(0)).unwrap_or(first.maze.clone());
        Fault::given(failed_start(&run, State::new(maze).screen(rules).text))
    });
    if !player.ghost_glyphs.is_empty() {
        rulings.criteria.extend(rare.map(|fault| (GHOST, ghost::faulty(fault))));
        return Ok(());
    }
    let is_largest = |maze: &Maze| (maze.rows(), maze.columns()) == (rules.rows, rules.columns);
    let mut largest = player.undrawn.iter().filter(|(maze, _)| is_largest(maze));
    let given = format!("Given a maze of {} rows and {} columns", rules.rows, rules.columns);
    let too_large = largest.clone().find(|(_, run)| run.last().end.is_some());
    let too_large =
        too_large.map(|(maze, run)| argument::shown(rules, stopped(run.last(), &given), run, maze));
    if rulings.fault(MAZE_ARGUMENT).is_some() {
        return Ok(());
    }
    if let Some(fault) = rare.or(too_large) {
        rulings.rule(MAZE_ARGUMENT, Ruling::of_parts(2, vec![fault]));
    } else if let Some((maze, run)) =
        largest.next().filter(|_| !player.games.iter().any(|game| is_largest(&game.maze)))
    {
        // Its table may be too small, or the drawing too large for the grader to read.
        let why = Loss::new(format!(
            "{given}, the program printed nothing that the grader could read as that maze."
        ));
        rulings.rule(MAZE_ARGUMENT, Ruling::unclear(argument::shown(rules, why, run, maze)));
    }
    Ok(())
}

/// With the reader of the score.
fn base_rulings(rules: &Rules, games: &[Record]) -> (Rulings, Scores) {
    let moves = Moves::of(rules, games);
    let scores = Scores::read(rules, games, &moves);
    let samples = games.iter().map(|game| game.at(TURNS_SAMPLED.min(game.observations.len() - 1)));
    let mut rulings = Rulings::sampled_from(samples);
    for way in Direction::ALL {
        rulings.rule(MOVES[way as usize], walking::direction(rules, &moves, way));
    }
    rulings.rule(WALLS, walking::walls(&moves));
    rulings.rule(TARGET, target::check(rules, games, &moves));
    food::check(rules, games, &moves, &scores, &mut rulings);
    charge_stray_failure(rules, &moves, &mut rulings);
    rulings.rule(SCORE_SHOWN, scores.check_shown(rules, games, &moves));
    rulings.obstruct(ENDS_AT_ONCE, rulings.fault(TARGET).filter(|_| !moves.can_walk()).cloned());
    let stopped =
        games.iter().find(|game| game.observations[0].phase != Phase::Waiting && moves.all.is_empty());
    rulings.obstruct(
        NO_FIRST_MOVE,
        stopped.map(|game| Fault::stop(game.at(0), &game.run, "Before the first move")),
    );
    // It may be stuck at a question of its own.
    if moves.all.iter().all(|one| one.goes_on() && one.after.page.pictures.is_empty()) {
        let why = "The program never drew the maze again, and may be asking something else.";
        let talking = moves.all.iter().find(|one| !one.after.page.lines.is_empty());
        rulings.unread = talking.map(|one| one.fault(Topic::Maze, why));
    }
    let is_told =
        rulings.faults().any(|fault| games[fault.at.game].observations[fault.at.step].phase == Phase::Failed);
    let uncharged = moves.stray_failures.iter().find(|one| !one.at.is_hidden && !is_told);
    let note = uncharged.map(|one| format!("{} That cost nothing by itself.", one.stop().loss.message));
    rulings.notes.extend(note);
    (rulings, scores)
}

/// A crash in only some places is usually a wrong index, which has then been charged already.
/// Otherwise it costs once, in the criterion of the move that it happened on.
fn charge_stray_failure(rules: &Rules, moves: &Moves, rulings: &mut Rulings) {
    let strays = || moves.stray_failures.iter().filter(|one| one.clarity == Clarity::Clear);
    let Some(first) = strays().min_by_key(|one| one.at).filter(|_| rulings.faults().next().is_none()) else {
        return;
    };
    let id = match first.ahead() {
        Some(Ground::Wall) => WALLS,
        Some(Ground::Food) => FOOD_SCORE,
        Some(Ground::Eaten) => FOOD_EATEN,
        Some(Ground::Target) => TARGET,
        Some(Ground::Empty) | None => {
            let keys = rules.keys.of(first.meant);
            let of_key = |&key: &char| Fault::first(strays().filter(|one| one.key == key).map(Move::stop));
            return rulings.rule(
                MOVES[first.meant as usize],
                Ruling::of_parts(keys.len(), keys.iter().filter_map(of_key).collect()),
            );
        }
    };
    rulings.rule(id, Ruling::lost(first.stop()));
}
