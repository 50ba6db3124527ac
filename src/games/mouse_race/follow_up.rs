//! The games that try the cat, undo and the top ten.

use super::evidence::ends_near_the_cat;
use super::frame::{Phase, Purpose};
use super::player::{Player, Round};
use super::tour::winning_keys;
use crate::dice::SeededDice;
use crate::error::Result;
use crate::files::Files;
use crate::program::Start;
use crate::reference::Dice;
use crate::reference::grid::{Direction, Terrain, distance};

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

pub fn play(player: &mut Player) -> Result<()> {
    let rules = &player.game.race.rules;
    let mut dice = SeededDice::new(player.seed);
    if rules.cat && player.dialect.cat.is_some() {
        watch_openings(player)?;
        for _ in 0..CHASES {
            chase(player, &mut dice)?;
        }
    }
    if rules.undo {
        try_undo(player, &mut dice)?;
    }
    if rules.top_ten {
        try_top_ten(player)?;
    }
    Ok(())
}

fn watch_openings(player: &mut Player) -> Result<()> {
    let openings = if player.program.takes_seed() { OPENINGS } else { UNFORCED_OPENINGS };
    for index in 0..openings {
        if !player.is_weary() {
            let start = Start { force_seed: index >= UNFORCED_OPENINGS, ..player.next_start() };
            player.play_keys(start, &[])?;
        }
    }
    Ok(())
}

/// Walks towards the cat. Close to it, any key may do, so that the cat also walks into the mouse.
fn chase(player: &mut Player, dice: &mut SeededDice) -> Result<()> {
    if player.is_weary() {
        return Ok(());
    }
    let mut round = player.begin(Purpose::Any)?;
    for _ in 0..LONGEST_CHASE {
        let Some(cat) = round.now().cat.filter(|_| round.goes_on()) else { break };
        let route = player.dialect.maze.routes(round.now().mouse).remove(&cat).unwrap_or_default();
        let is_close = route.len() <= 2 && dice.below(2) == 0;
        let direction = route.first().copied().filter(|_| !is_close).unwrap_or(Direction::ALL[dice.below(4)]);
        player.press(&mut round, &player.key_for(direction))?;
    }
    player.end(round)
}

/// Takes steps that keep away from the cat and the cheese.
fn wander(player: &mut Player, round: &mut Round, steps: usize, dice: &mut SeededDice) -> Result<()> {
    for _ in 0..steps {
        let (maze, now) = (&player.dialect.maze, round.now());
        let mut ways = Direction::ALL.to_vec();
        ways.retain(|&way| maze.allows(now.mouse, way) && now.mouse.step(way) != maze.cheese);
        ways.retain(|&way| player.habits.steady(&player.key_for(way)) == Some(way));
        let room = |way: &Direction| {
            let to = now.mouse.step(*way);
            now.cat.map_or(0, |cat| distance(cat, to).min(4))
        };
        let most = ways.iter().map(room).max();
        ways.retain(|way| Some(room(way)) == most);
        if !ways.is_empty() {
            player.press(round, &player.key_for(ways[dice.below(ways.len())]))?;
        }
    }
    Ok(())
}

fn try_undo(player: &mut Player, dice: &mut SeededDice) -> Result<()> {
    let rules = &player.game.race.rules;
    let (undo, depth) = (rules.keys.undo.as_str(), rules.undo_depth);
    let bump = winning_keys(player, 1).unwrap_or_default().into_iter().next();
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
            if player.is_weary() {
                return Ok(());
            }
            let mut round = player.begin(Purpose::Any)?;
            if let Some(bump) = bump.as_ref().filter(|_| bumps_first) {
                player.press(&mut round, bump)?;
            }
            for &(steps, undos) in plan {
                wander(player, &mut round, steps, dice)?;
                for _ in 0..undos {
                    player.press(&mut round, undo)?;
                }
            }
            let was_caught =
                round.now().phase == Phase::Over && round.now().key != undo && player.dialect.cat.is_some();
            player.end(round)?;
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
    let mut games = 0;
    for attempt in 0..TRIES_FOR_A_LONG_WALK * TOP_TEN_BUMPS.len() {
        if games > TOP_TEN_BUMPS.len() || player.is_weary() {
            break;
        }
        let keys =
            TOP_TEN_BUMPS.get(games).and_then(|&bumps| winning_keys(player, bumps)).unwrap_or_default();
        let start = Start { files: files.clone(), without_own_files, ..player.next_start() };
        let mut round = player.begin_from(start, Purpose::TopTen)?;
        if !player.starts_fairly(round.now()) && attempt < TRIES_FOR_A_LONG_WALK / 2 {
            continue;
        }
        for key in keys {
            player.press(&mut round, &key)?;
        }
        // Whether a lost game's score is kept is left open, so only wins count.
        if ends_near_the_cat(&round.frames) {
            continue;
        }
        player.end(round)?;
        files.extend(player.records.last().expect("a game was just played").run.files_written.clone());
        games += 1;
    }
    Ok(())
}

/// A program may rely on the files that it was handed in with. It does if a game goes better with them.
fn needs_own_files(player: &mut Player) -> Result<bool> {
    let mut starts_without = true;
    for _ in 0..TRIES_FOR_A_LONG_WALK {
        if player.is_weary() {
            break;
        }
        let start = player.next_start();
        let bare = Start { without_own_files: true, ..start.clone() };
        let Some(without) = rehearse(player, bare)? else { continue };
        if without.feats().iter().all(|&is_done| is_done) {
            return Ok(false);
        }
        starts_without = without.starts;
        if let Some(with) = rehearse(player, start)?.filter(|with| with.starts) {
            return Ok(with.feats().into_iter().zip(without.feats()).any(|(with, without)| with && !without));
        }
    }
    Ok(!starts_without)
}

/// What a program managed in a game that is not judged.
struct Rehearsal {
    starts: bool,
    draws: bool,
    lists_an_empty_place: bool,
    ends: bool,
    saves: bool,
}

impl Rehearsal {
    fn feats(&self) -> [bool; 5] {
        [self.starts, self.draws, self.lists_an_empty_place, self.ends, self.saves]
    }
}

/// Plays for a win. A game that meets the cat shows nothing.
fn rehearse(player: &mut Player, start: Start) -> Result<Option<Rehearsal>> {
    let keys = winning_keys(player, 0).unwrap_or_default();
    let mut round = player.begin_from(start, Purpose::Any)?;
    let (starts, opening) = (round.goes_on(), &round.now().view);
    let draws = opening.drawing.is_some();
    let lists_an_empty_place = opening.words.contains(&player.game.race.rules.no_score.to_string());
    for key in keys {
        player.press(&mut round, &key)?;
    }
    let (is_void, ends) = (ends_near_the_cat(&round.frames), round.now().phase == Phase::Over);
    player.end(round)?;
    let saves = !player.records.pop().expect("a game was just played").run.files_written.is_empty();
    Ok((!is_void).then_some(Rehearsal { starts, draws, lists_an_empty_place, ends, saves }))
}
