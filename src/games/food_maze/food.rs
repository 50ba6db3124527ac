//! The checks on what food scores, and on what becomes of it.

use super::criteria::{FOOD_EATEN, FOOD_SCORE};
use super::moves::{Clarity, Ground, Move, Moves};
use super::observation::Record;
use super::score::Scores;
use super::tally::{SWAPPED, Tallies, Tally};
use crate::engine::verdict::{Fault, Ruling, Rulings, Topic};
use crate::reference::food_maze::{Rules, Tile};
use crate::reference::grid::Cell;
use std::collections::BTreeSet;

const LATE: &str = "The score rises one move late, so the check for food may come before the move.";

/// What was seen for and against each rule of food.
#[derive(Default)]
struct Meals<'a> {
    /// The score at the start.
    opening: Tally,
    /// The score on first entering food.
    first: Tallies,
    /// The score on an empty cell.
    idle: Tally,
    /// The score on eaten food.
    again: Tally,
    /// The same, where fresh food was eaten too before the score was shown.
    again_with_meal: Tally,
    /// Whether eaten food is still drawn.
    gone: Tally,
    /// Failures on eaten food.
    survival: Tallies,
    /// Food, by game, that did not score when entered. If it also stays, it was not eaten: one mistake.
    missed: BTreeSet<(usize, Cell)>,
    /// Moves to an empty cell on which the score rose.
    windfalls: Vec<Move<'a>>,
    bumps_score: bool,
}

pub fn check(rules: &Rules, games: &[Record], moves: &Moves, scores: &Scores, rulings: &mut Rulings) {
    let mut meals = Meals::default();
    for game in games {
        if let Some(score) = scores.of(&game.observations[0]).filter(|&score| score != 0) {
            let why = format!("The score should start at 0, but starts at {score}.");
            meals.opening.breach(Clarity::Clear, Fault::new(game.at(0), Topic::Score, why));
        }
    }
    for game in moves.all.chunk_by(|one, next| (one.at.game, one.at.step + 1) == (next.at.game, next.at.step))
    {
        // A program that does not show its score every turn is judged from one showing to the next.
        for span in game.split_inclusive(|one| scores.of(one.after).is_some()) {
            let before = scores.of(span[0].before()).or((span[0].at.step == 1).then_some(0));
            if let (Some(before), Some(after)) = (before, scores.of(span[span.len() - 1].after)) {
                meals.weigh_score(rules, moves, span, before, after);
            }
        }
    }
    moves.all.iter().for_each(|one| meals.weigh_drawing(moves, one));
    meals.rule(games, moves, scores, rulings);
}

impl<'a> Meals<'a> {
    fn weigh_score(&mut self, rules: &Rules, moves: &Moves, span: &[Move<'a>], before: i64, after: i64) {
        let last = &span[span.len() - 1];
        let on = |ground| span.iter().filter(move |one| one.landed == Some(ground));
        let meals: Vec<&Move> = on(Ground::Food).collect();
        let steps = on(Ground::Empty).filter(|one| one.has_moved()).count();
        let was_eaten =
            |one: &&Move| one.after.to.is_some_and(|to| !self.missed.contains(&(one.at.game, to)));
        let returns = on(Ground::Eaten).filter(was_eaten).count();
        let (gain, due) = (after.saturating_sub(before), span.iter().map(|one| one.gain(rules)).sum());
        if gain == due {
            meals.iter().for_each(|meal| self.first.of(meal).keep());
            (0..steps).for_each(|_| self.idle.keep());
            (0..returns).for_each(|_| self.again.keep());
            return;
        }
        // What a bump or the target does to the score is left open.
        let is_mixed = meals.len() + steps + returns < span.len();
        let clarity = span.iter().map(|one| moves.clarity_beyond_key(one)).max().unwrap_or(Clarity::Clear);
        let clarity = clarity.max(if is_mixed { Clarity::Murky } else { Clarity::Clear });
        let went =
            if gain == 0 { format!("stayed at {before}") } else { format!("went from {before} to {after}") };
        if returns > 0 && gain > due {
            // A ghost may restart the level unannounced, food and all.
            let clarity =
                clarity.max(if moves.ghost_glyphs.is_empty() { Clarity::Clear } else { Clarity::Murky });
            let tally = if meals.is_empty() { &mut self.again } else { &mut self.again_with_meal };
            tally.breach(
                clarity,
                last.fault(Topic::Score, format!("Eaten food scored again: the score {went}.")),
            );
        } else if let Some(meal) = meals.first() {
            let message = format!("Food should raise the score by {due}, but the score {went}.");
            self.first.of(meal).breach(clarity, last.fault(Topic::Score, message));
            self.missed.extend(meal.after.to.filter(|_| gain == 0).map(|cell| (meal.at.game, cell)));
        } else if steps > 0 {
            self.idle.breach(
                clarity,
                last.fault(Topic::Score, format!("On a move to an empty cell, the score {went}.")),
            );
            self.windfalls.extend((gain > 0 && clarity == Clarity::Clear).then_some(last));
        } else {
            self.bumps_score |= gain > 0 && last.was_refused() && last.here == Some(Ground::Empty);
        }
    }

    fn weigh_drawing(&mut self, moves: &Moves, one: &Move) {
        let clarity = moves.clarity_beyond_key(one);
        match one.ahead() {
            Some(Ground::Food) if one.has_failed() => self.first.of(one).breach(clarity, one.stop()),
            Some(Ground::Eaten) if one.has_failed() => self.survival.of(one).breach(clarity, one.stop()),
            _ => {}
        }
        let Record { reader, .. } = one.record;
        let left = one.after.page.picture().filter(|_| one.has_moved() && one.here == Some(Ground::Eaten));
        let Some(shown) = left.map(|picture| picture.at(one.after.from)).filter(|_| one.goes_on()) else {
            return;
        };
        let is_like = |tile| shown == reader.glyph_of(tile) && shown != reader.glyph_of(Tile::Empty);
        let was_food = shown == reader.first.at(one.after.from) && shown != reader.glyph_of(Tile::Empty);
        if moves.ghost_glyphs.contains(&shown) || shown == reader.style.player {
            return;
        }
        if was_food || is_like(Tile::Food) {
            if !self.missed.contains(&(one.at.game, one.after.from)) {
                self.gone.breach(
                    clarity,
                    one.fault(
                        Topic::Row(one.after.from.row),
                        "Food that the player has eaten is still drawn.",
                    ),
                );
            }
        } else if is_like(Tile::Wall) || is_like(Tile::Target) {
            self.gone.breach(
                clarity,
                one.fault(
                    Topic::Row(one.after.from.row),
                    "A cell whose food was eaten does not become empty.",
                ),
            );
        } else if reader.draws_food() {
            self.gone.keep();
        }
    }

    /// Food that vanished from afar, on a move that ate other food.
    fn bystander(moves: &Moves) -> Option<Fault> {
        let meals = moves.all.iter().filter(|one| one.landed == Some(Ground::Food) && one.goes_on());
        let faults = meals.filter(|one| moves.clarity_beyond_key(one) == Clarity::Clear).filter_map(|one| {
            let Record { maze, reader, .. } = one.record;
            let (before, after) = (one.before().page.picture()?, one.after.page.picture()?);
            let [food, empty] = [Tile::Food, Tile::Empty].map(|tile| reader.glyph_of(tile));
            let mut others = maze.cells_of(Tile::Food).filter(|&cell| Some(cell) != one.after.to);
            (food != empty && others.any(|cell| (before.at(cell), after.at(cell)) == (food, empty)))
                .then(|| one.fault(Topic::Maze, "Eating one piece of food made another disappear."))
        });
        Fault::first(faults.filter(|_| moves.ghost_glyphs.is_empty()))
    }

    fn hint(&self) -> Option<&'static str> {
        let is_mirror =
            |one: &Move| one.after.to.is_some_and(|to| one.record.maze.tile(to.transposed()) == Tile::Food);
        let all = |test: &dyn Fn(&Move) -> bool| self.windfalls.len() > 1 && self.windfalls.iter().all(test);
        let is_late = all(&|one| one.here == Some(Ground::Eaten));
        is_late.then_some(LATE).or(all(&is_mirror).then_some(SWAPPED))
    }

    fn rule(&self, games: &[Record], moves: &Moves, scores: &Scores, rulings: &mut Rulings) {
        let wrong = self.opening.fault().or(self.first.fault()).or(self.idle.fault());
        let score = match (wrong, scores.doubt(games)) {
            (None, Some(doubt)) => Ruling::unclear(doubt),
            (wrong, _) => Ruling::of(wrong.map(|fault| fault.hinted(self.hint())), self.first.was_kept()),
        };
        // A score that rises anywhere says nothing by rising on eaten food.
        let rises_anywhere = !self.windfalls.is_empty() || self.idle.fault().is_some() || self.bumps_score;
        let with_meal =
            self.again_with_meal.fault().filter(|_| self.first.fault().is_none() && !self.again.was_kept());
        let repeat = || {
            self.again.fault().or(with_meal).or_else(|| Self::bystander(moves)).filter(|_| !rises_anywhere)
        };
        // A check that misses food and scores empty cells is looking at another cell, and clears that one.
        let looks_elsewhere = !self.missed.is_empty() && !self.windfalls.is_empty();
        let fault = self.gone.fault().filter(|_| !looks_elsewhere).or_else(repeat).or(self.survival.fault());
        let draws_food = games.iter().any(|game| game.reader.draws_food());
        let was_kept = if draws_food { self.gone.was_kept() } else { self.again.was_kept() };
        rulings.rule(FOOD_SCORE, score);
        rulings.rule(FOOD_EATEN, Ruling::of(fault, was_kept));
    }
}
