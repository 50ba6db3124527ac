//! The games that make up one judgement.

use super::evidence::Evidence;
use super::lesson::Lesson;
use super::moves::{Move, Went};
use super::observation::{Observation, Record};
use super::player::Player;
use super::strategy::Tries;
use super::variety::Variety;
use super::{quitting, strategy};
use crate::common::dice::game_seed;
use crate::common::error::Result;
use crate::engine::dialogue::{Dialogue, GAMES};
use crate::games::scenario::Scenario;
use crate::model::program::{Phase, Program, Start};
use crate::reference::grid::{Direction, Passage, distance};
use crate::reference::room_maze::{QUIT_KEY, Rules, START, direction_of};
use std::collections::BTreeMap;

/// The smallest maze has 12 places for its one wall, and 12^-7 is far below one in a million.
const UNTOUCHED_GAMES: usize = 8;

/// A bound that only a program which makes the player wander comes near.
const MOST_TURNS_PER_ROOM: usize = 240;

pub fn survey(dialogue: &Dialogue, lesson: Lesson, rules: Rules, scenarios: &[Scenario]) -> Result<Evidence> {
    let working = lesson.games.iter().filter(|game| game.opening.phase() == Phase::Waiting);
    let good_starts = working.map(|game| game.run.start.clone()).collect();
    let mut player = Player {
        dialogue,
        good_starts,
        evidence: Evidence::new(rules, lesson, dialogue.budget.takes_seed()),
    };
    explore(&mut player)?;
    play_untouched(&mut player)?;
    if !player.good_starts.is_empty() {
        quitting::find_key(&mut player)?;
        scenarios.iter().try_for_each(|scenario| play_scenario(&mut player, scenario))?;
        retrace(&mut player)?;
        replay(&mut player)?;
        go_for_the_endings(&mut player)?;
    }
    Ok(player.evidence)
}

fn tour(player: &Player, start: Start, tries: Tries, turns: usize) -> Result<Record> {
    let evidence = &player.evidence;
    let seed = game_seed(player.dialogue.seed, evidence.games.len() as u64) + 1;
    let turns = if evidence.lesson.dialect.roles.is_some() { turns } else { 0 };
    player.play(start, |game| strategy::play(game, evidence, tries, seed, turns))
}

fn explore(player: &mut Player) -> Result<()> {
    let (rooms, budget) = (player.evidence.model.size.pow(2) as usize, player.dialogue.budget);
    let mut turns_left = MOST_TURNS_PER_ROOM * rooms;
    let mut variety = Variety::default();
    while variety.wants_another(&player.evidence, budget)
        && (!budget.is_low() || player.evidence.games.is_empty())
    {
        // While keys are still being learnt, games are short, so that what is learnt is soon used.
        let most = if player.evidence.games.len() < 4 { 12 } else { 8 * rooms };
        let record = tour(player, player.dialogue.next_start(), Tries::NewMoves, turns_left.min(most))?;
        turns_left = turns_left.saturating_sub(record.observations.len() - 1);
        player
            .good_starts
            .extend((record.opening().phase == Phase::Waiting).then(|| record.run.start.clone()));
        variety.add(&record, player.evidence.model.size);
        player.evidence.add(record);
    }
    Ok(())
}

/// Where failures cut the games short, this makes straight for the cheese and the cat.
fn go_for_the_endings(player: &mut Player) -> Result<()> {
    let budget = player.dialogue.budget;
    let are_cut_short = budget.is_low() || player.evidence.coverage.stops_by_chance;
    for _ in (0..GAMES).take_while(|_| are_cut_short && !budget.is_spent()) {
        let (evidence, start) = (&player.evidence, player.dialogue.next_start());
        let record = if evidence.model.keys.none_works() {
            break;
        } else if !evidence.has_won() {
            player.play(start, |game| game.walk_to(game.maze.cheese()))?
        } else if evidence.lesson.dialect.has_cat() && evidence.cats.lacks_a_verdict() {
            tour(player, start, Tries::Nothing, MOST_TURNS_PER_ROOM)?
        } else {
            break;
        };
        player.evidence.add(record);
    }
    Ok(())
}

/// Games on the program's own seeding. Walls that it does not list have to be walked into.
fn play_untouched(player: &mut Player) -> Result<()> {
    let is_listed = player.evidence.lesson.dialect.joiner.is_some();
    let turns = if is_listed { 0 } else { 4 * player.evidence.model.size.pow(2) as usize };
    for _ in 0..UNTOUCHED_GAMES {
        let record = tour(
            player,
            Start { force_seed: false, ..player.dialogue.next_start() },
            Tries::AllMoves,
            turns,
        )?;
        player.evidence.add(record);
    }
    Ok(())
}

/// Repeats one move of each kind by the shortest way, in case that kind is a fault that needs a witness.
fn retrace(player: &mut Player) -> Result<()> {
    let mut nearest: BTreeMap<(Passage, Went, bool), Move> = BTreeMap::new();
    let is_notable = |made: &&Move| match made.went {
        Went::Through => made.passage != Passage::Open || made.wins,
        Went::Stayed => made.passage == Passage::Wall || made.was_refused(),
        Went::Astray | Went::Ended | Went::Failed => made.went == Went::Astray || made.suspicion > 0,
        Went::Unseen => false,
    };
    for made in player.evidence.moves.iter().filter(is_notable).filter(|made| !made.at.is_hidden) {
        let best = nearest.entry((made.passage, made.went, made.wins)).or_insert(*made);
        if distance(made.from, START) < distance(best.from, START) {
            *best = *made;
        }
    }
    for made in nearest.into_values().take_while(|_| !player.dialogue.budget.is_low()) {
        let start = player.evidence.games[made.at.game].run.start.clone();
        let record =
            player.play(start, |game| game.walk_to(made.from).and_then(|()| game.press_all([made.key])))?;
        player.evidence.add(record);
    }
    Ok(())
}

fn play_scenario(player: &mut Player, scenario: &Scenario) -> Result<()> {
    let quitting = player.evidence.quitting.clone().filter(|quitting| quitting.ignored.is_none());
    let (start, mut has_quit) = (player.good_start(), false);
    let record = player.play(Start { seed: scenario.start(start.seed).seed, ..start }, |game| {
        for line in &scenario.input {
            match (direction_of(line), &quitting) {
                _ if !game.goes_on() || has_quit => break,
                (Some(key), _) => game.press(key)?,
                (None, Some(quitting)) if line == QUIT_KEY && game.is_ready() => {
                    has_quit = game.quit(&quitting.key)?
                }
                (None, _) if line == QUIT_KEY => break,
                (None, _) => game.say(line)?,
            }
        }
        Ok(())
    })?;
    let was_ignored = has_quit && !player.evidence.model.has_ended(&record);
    if let Some(quitting) = player.evidence.quitting.as_mut().filter(|_| was_ignored) {
        quitting.ignored = Some(record.index);
    }
    player.evidence.add(Record { is_hidden: scenario.hidden, ..record });
    Ok(())
}

/// Plays the first game again, and sees what the program makes of a key that means nothing.
fn replay(player: &mut Player) -> Result<()> {
    let games = &player.evidence.games;
    let Some(first) = games.iter().find(|record| record.opening().phase == Phase::Waiting) else {
        return Ok(());
    };
    let keys: Vec<Direction> = first
        .observations
        .iter()
        .filter(|seen| seen.phase != Phase::Failed)
        .filter_map(|seen| seen.key)
        .collect();
    let again = player.play(first.run.start.clone(), |game| game.press_all(keys))?;
    let is_same = |(new, old): (&Observation, &Observation)| {
        new.sight.rooms == old.sight.rooms || new.lines != old.lines
    };
    let is_pinned = again.observations.iter().zip(&first.observations).all(is_same);
    if player.evidence.model.keys.none_works() {
        let nonsense = player.play(first.run.start.clone(), |game| game.say("z"))?;
        let answer = |record: &Record| {
            record
                .observations
                .get(1)
                .map(|seen| (seen.phase, seen.sight.wording.lines().next().map(str::to_owned)))
        };
        let tells_apart =
            answer(&nonsense).is_some_and(|odd| games.iter().filter_map(answer).all(|usual| usual != odd));
        player.evidence.tells_keys_apart = tells_apart;
    }
    player.evidence.is_pinned = is_pinned;
    Ok(())
}
