//! Finds the key that quits, and tries it at several moments of a game.

use super::evidence::{Evidence, Quitting};
use super::moves::{Move, Went};
use super::player::Player;
use crate::common::error::Result;
use crate::engine::readers::offers::quit_candidates;
use crate::games::room_maze::reader::page::Page;
use crate::model::program::Phase;
use crate::reference::grid::{Direction, Passage, Terrain};
use crate::reference::room_maze::QUIT_KEY;

/// What the mouse does before the key is pressed.
const MOMENTS: [&[Passage]; 3] = [&[], &[Passage::Open, Passage::Open], &[Passage::Open, Passage::Wall]];

/// A program that reads numbers may hang on every letter.
const MOST_HANGS: usize = 2;

/// Leaves the key that works in the evidence, or else the likeliest, unless no game lasts until one can be pressed.
pub fn find_key(player: &mut Player) -> Result<()> {
    let (lesson, budget) = (&player.evidence.lesson, player.dialogue.budget);
    let keys = lesson.dialect.keys.clone();
    let printed =
        lesson.games.iter().flat_map(|game| game.texts().take(2)).take(2).collect::<Vec<_>>().join("\n");
    let mut candidates =
        quit_candidates(&Page::read(&printed, &lesson.dialect.notation).without_rooms(), &keys, QUIT_KEY);
    // A game that asks after every move whether to go on is quit by saying no.
    candidates.extend(asks_after_steps(&player.evidence).then(|| keys[Direction::Down as usize].clone()));
    let hangs = budget.hangs();
    for key in candidates {
        let Some((attempt, passed)) = try_key(player, &key)? else { break };
        // A key that works at some moments is the quit key, and faulty.
        if attempt.ignored.is_none() || (passed > 1 && !keys.contains(&key)) {
            player.evidence.quitting = Some(attempt);
            break;
        }
        player.evidence.quitting.get_or_insert(attempt);
        // A program that takes each letter of a word for a key would get two presses from one word.
        let takes_letters = keys[0].len() == 1 && key.len() == 1;
        if budget.hangs() >= hangs + MOST_HANGS || (takes_letters && ends_on_second_press(player, &key)?) {
            break;
        }
    }
    Ok(())
}

fn asks_after_steps(Evidence { moves, games, .. }: &Evidence) -> bool {
    let took_more_lines = |made: &Move| made.at.lines > games[made.at.game].at(made.at.step - 1).lines + 1;
    moves.iter().any(|made| made.went == Went::Through && took_more_lines(made))
}

/// With how many games it ended before the first that it did not.
fn try_key(player: &mut Player, key: &str) -> Result<Option<(Quitting, usize)>> {
    let (mut passed, mut ignored) = (0, None);
    for moment in MOMENTS {
        let (start, mut was_pressed) = (player.good_start(), false);
        let model = &player.evidence.model;
        let record = player.play(start, |game| {
            for &passage in moment {
                let way =
                    Direction::ALL.into_iter().find(|&way| game.maze.passage(game.room, way) == passage);
                game.press_all(way.and_then(|way| model.keys.key_for(way)).filter(|_| game.is_ready()))?;
            }
            was_pressed = (game.is_ready() || (moment.is_empty() && game.goes_on())) && game.quit(key)?;
            Ok(())
        })?;
        if was_pressed && !model.has_ended(&record) {
            ignored = Some(record.index);
            player.evidence.add(record);
            break;
        }
        passed += usize::from(was_pressed);
    }
    Ok((passed > 0 || ignored.is_some()).then(|| (Quitting { key: key.to_owned(), ignored }, passed)))
}

fn ends_on_second_press(player: &mut Player, key: &str) -> Result<bool> {
    let start = player.good_start();
    let record = player.play(start, |game| (0..2).try_for_each(|_| game.say(key)))?;
    Ok(record.last().phase == Phase::Ended && !record.last().sight.hints_at_cat)
}
