//! The games that try the cat, undo and the top ten.

use super::observation::{Purpose, Record, ends_near_the_cat};
use super::plan::{tour, winning_keys};
use super::player::{LiveGame, Player};
use crate::common::dice::SeededDice;
use crate::common::error::Result;
use crate::common::files::Files;
use crate::model::program::{Phase, Program, Start};
use crate::reference::Dice;
use crate::reference::grid::{Cell, distance};

/// A cat that may start on the cheese does so in one game of 47. This many show it 99 times in 100.
const OPENINGS: usize = 220;

/// Of 45 cells, a fair cat starts on the same one this often less than once in a million.
pub const UNFORCED_OPENINGS: usize = 8;

/// Each chase ends in a meeting more often than not, by the cat's step or by the mouse's.
const CHASES: usize = 24;
const LONGEST_CHASE: usize = 120;

/// A cat ends fewer than three long walks of four, and 0.75^50 is under one in a million.
const TRIES_FOR_A_LONG_WALK: usize = 50;

/// The bumps in each win for the top ten, so that one score enters the list above another and one below.
const TOP_TEN_BUMPS: [usize; 3] = [1, 0, 2];
const FAILURES_PASSED_OVER: usize = 4;

pub fn play(player: &mut Player) -> Result<()> {
    let rules = &player.edition.race.rules;
    let mut dice = SeededDice::new(player.dialogue.seed);
    if rules.undo {
        try_undo(player, &mut dice)?;
    }
    if rules.top_ten {
        try_top_ten(player)?;
    }
    if rules.cat && player.dialect.cat.is_some() {
        watch_openings(player)?;
        (0..CHASES).try_for_each(|_| chase(player, &mut dice))?;
    }
    Ok(())
}

fn watch_openings(player: &mut Player) -> Result<()> {
    let budget = player.dialogue.budget;
    let openings = if budget.takes_seed() { OPENINGS } else { UNFORCED_OPENINGS };
    for index in (0..openings).take_while(|&index| index < UNFORCED_OPENINGS || !budget.is_low()) {
        let start = Start { force_seed: index >= UNFORCED_OPENINGS, ..player.dialogue.next_start() };
        player.end(player.begin_from(start, Purpose::Any)?)?;
    }
    Ok(())
}

/// Walks towards the cat. Close to it, any key may do, so that the cat also walks into the mouse.
fn chase(player: &mut Player, dice: &mut SeededDice) -> Result<()> {
    let has_caught = |record: &Record| {
        let last = record.run.last();
        last.end.is_some() && !last.has_hung() && ends_near_the_cat(&record.observations)
    };
    // What is left of a low budget goes to the chase only until one catch has been seen.
    let budget = player.dialogue.budget;
    if budget.is_spent() || (budget.is_low() && player.records.iter().any(has_caught)) {
        return Ok(());
    }
    let (mut game, tour) = (player.begin(Purpose::Any)?, tour(player, false));
    for _ in 0..LONGEST_CHASE {
        let (mouse, Some(cat)) = (game.now().mouse, game.now().cat.filter(|_| game.goes_on())) else { break };
        let is_close = distance(mouse, cat) <= 2 && dice.below(2) == 0;
        let towards = tour.first_step(mouse, |_, _| true, |_, to| to == cat).filter(|_| !is_close);
        let Some((any, _)) = dice.pick(&Vec::from_iter(tour.ways_on(mouse))) else { break };
        player.press(&mut game, player.key_for(towards.unwrap_or(any)))?;
    }
    player.end(game).map(drop)
}

/// Takes steps that keep away from the cat and the cheese.
fn wander(player: &Player, game: &mut LiveGame, steps: usize, dice: &mut SeededDice) -> Result<()> {
    let tour = tour(player, false);
    for _ in 0..steps {
        let now = game.now();
        let room = |to: Cell| now.cat.map_or(0, |cat| distance(cat, to).min(4));
        let mut ways: Vec<_> = tour.ways_on(now.mouse).filter(|&(_, to)| to != now.mouse).collect();
        let most = ways.iter().map(|&(_, to)| room(to)).max();
        ways.retain(|&(_, to)| Some(room(to)) == most);
        let Some((way, _)) = dice.pick(&ways) else { break };
        player.press(game, player.key_for(way))?;
    }
    Ok(())
}

fn try_undo(player: &mut Player, dice: &mut SeededDice) -> Result<()> {
    let rules = &player.edition.race.rules;
    let (undo, depth) = (rules.keys.undo.as_str(), rules.undo_depth);
    // Each plan is a list of walks, with the number of undos after each. The last is longer than a history need be.
    let plans: [(bool, &[(usize, usize)]); 6] = [
        (false, &[(0, 1), (1, 0)]),
        (false, &[(1, 2), (1, 0)]),
        (false, &[(3, 2), (2, 1), (3, 6), (2, 1)]),
        (true, &[(2, 3), (1, 0)]),
        (false, &[(depth, depth)]),
        (false, &[(depth + 7, depth)]),
    ];
    for (bumps_first, plan) in plans {
        for _ in 0..TRIES_FOR_A_LONG_WALK {
            let mut game = player.begin(Purpose::Any)?;
            if let Some(bump) = player.key_to_bump(game.now().mouse).filter(|_| bumps_first) {
                player.press(&mut game, bump)?;
            }
            for &(steps, undos) in plan {
                wander(player, &mut game, steps, dice)?;
                (0..undos).try_for_each(|_| player.press(&mut game, undo))?;
            }
            let has_met = game.now().phase == Phase::Ended
                || (!game.goes_on() && ends_near_the_cat(&game.observations));
            let was_caught = has_met && game.now().key != undo && player.dialect.cat.is_some();
            player.end(game)?;
            if !was_caught {
                break;
            }
        }
    }
    Ok(())
}

/// Wins with different scores and then an opening, each in the folder that the one before left.
fn try_top_ten(player: &mut Player) -> Result<()> {
    let without_own_files = !needs_own_files(player)?;
    let mut files = Files::new();
    let (mut games, mut failures) = (0, 0);
    for attempt in 0..TRIES_FOR_A_LONG_WALK * TOP_TEN_BUMPS.len() {
        if games > TOP_TEN_BUMPS.len() || player.dialogue.budget.is_spent() {
            break;
        }
        let keys = TOP_TEN_BUMPS.get(games).map_or_else(Vec::new, |&bumps| winning_keys(player, bumps));
        let start = Start { files: files.clone(), without_own_files, ..player.dialogue.next_start() };
        let mut game = player.begin_from(start, Purpose::TopTen)?;
        if !player.starts_fairly(game.now()) && attempt < TRIES_FOR_A_LONG_WALK / 2 {
            continue;
        }
        for key in keys {
            player.press(&mut game, key)?;
        }
        // Whether a lost game's score is kept is left open, so only wins count.
        if ends_near_the_cat(&game.observations) {
            continue;
        }
        // A failure on the way may not come again.
        let has_failed =
            game.now().phase == Phase::Failed && game.now().mouse != player.dialect.walkable.cheese;
        if has_failed && game.observations.len() > 1 && failures < FAILURES_PASSED_OVER {
            failures += 1;
            game.purpose = Purpose::Any;
            player.end(game)?;
            continue;
        }
        files.extend(player.end(game)?.run.files_written.clone());
        games += 1;
    }
    Ok(())
}

/// A program may rely on the files that it was handed in with. It does if a game goes better with them.
fn needs_own_files(player: &Player) -> Result<bool> {
    let mut starts_without = true;
    for _ in 0..TRIES_FOR_A_LONG_WALK {
        if player.dialogue.budget.is_spent() {
            break;
        }
        let start = player.dialogue.next_start();
        let bare = Start { without_own_files: true, ..start.clone() };
        let Some(without) = rehearse(player, bare)? else { continue };
        if !without.contains(&false) {
            return Ok(false);
        }
        starts_without = without[0];
        if let Some(with) = rehearse(player, start)?.filter(|with| with[0]) {
            return Ok(with.into_iter().zip(without).any(|(with, without)| with && !without));
        }
    }
    Ok(!starts_without)
}

/// Plays for a win, in a game that is not judged. Says whether the program starts, draws its maze, lists an
/// empty place, ends and saves a file. A game that meets the cat shows nothing.
fn rehearse(player: &Player, start: Start) -> Result<Option<[bool; 5]>> {
    let mut game = player.begin_from(start, Purpose::Any)?;
    let (starts, opening) = (game.goes_on(), &game.now().view);
    let draws = opening.drawing.is_some();
    let lists_an_empty_place = opening.words.contains(&player.edition.race.rules.no_score.to_string());
    winning_keys(player, 0).into_iter().try_for_each(|key| player.press(&mut game, key))?;
    let (is_void, ends) = (ends_near_the_cat(&game.observations), game.now().phase == Phase::Ended);
    let saves = !game.play.finish()?.files_written.is_empty();
    Ok((!is_void).then_some([starts, draws, lists_an_empty_place, ends, saves]))
}
