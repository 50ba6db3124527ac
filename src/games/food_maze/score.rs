//! Finds the score, and checks where it stands.

use super::layout::Page;
use super::moves::{Clarity, Ground, Move, Moves};
use super::observation::{Observation, Record};
use super::tally::Tally;
use crate::engine::readers::score::{Change, ScoreReader, ShownNumbers, is_a_name, own_name};
use crate::engine::readers::words::words;
use crate::engine::verdict::{Fault, Ruling, Topic};
use crate::reference::food_maze::Rules;

pub struct Scores {
    reader: ScoreReader,
    /// What the handout calls the score.
    name: String,
}

impl Scores {
    pub fn read(rules: &Rules, games: &[Record], moves: &Moves) -> Self {
        let name = own_name(&rules.messages.score);
        let pages = || games.iter().flat_map(|game| &game.observations).map(|seen| &seen.page);
        let steps = moves
            .all
            .iter()
            .filter(|one| one.has_moved() && matches!(one.landed, Some(Ground::Food | Ground::Empty)));
        let changes = steps.map(|one| Change {
            before: one.before().page.numbers(&name),
            after: one.after.page.numbers(&name),
            due: one.gain(rules),
        });
        let drawn = pages().filter(|page| page.picture().is_some()).count();
        let learn = |opening: &Page| {
            ScoreReader::learn(
                pages().map(|page| page.numbers(&name)),
                drawn,
                changes,
                opening.numbers(&name),
            )
        };
        Self { reader: pages().next().map(learn).unwrap_or_default(), name }
    }

    pub fn of(&self, seen: &Observation) -> Option<i64> {
        self.reader.read(seen.page.numbers(&self.name)).map(|(score, _)| score)
    }

    pub fn line_in(&self, page: &Page) -> String {
        self.reader.read(page.numbers(&self.name)).map(|(_, line)| line.to_owned()).unwrap_or_default()
    }

    /// Why a person must look, where something like a score is printed but none could be read.
    pub fn doubt(&self, games: &[Record]) -> Option<Fault> {
        let first = games.first().filter(|_| self.reader.is_below_maze().is_none())?;
        let mut below = first.observations[0].page.lines.iter().filter(|line| line.after_drawings > 0);
        let why = match &self.reader.suspect {
            Some(name) => {
                format!("The grader could not tell whether the number after `{name}` is the score.")
            }
            None if below.any(|line| self.is_in_words(&line.text)) => {
                "The grader could not read the score as a number.".to_owned()
            }
            None => return None,
        };
        Some(Fault::new(first.at(0), Topic::Score, why))
    }

    /// As in "Score: none" or "No points yet". A heading with nothing after it shows no score.
    fn is_in_words(&self, line: &str) -> bool {
        let words: Vec<String> = words(line).collect();
        let is_bare =
            words.len() == 1 && line.ends_with(|last: char| last.is_alphabetic() || ":=".contains(last));
        !is_bare
            && words.len() <= 4
            && !line.contains(|letter: char| letter.is_ascii_digit())
            && words.iter().any(|word| is_a_name(word, &self.name))
    }

    /// Whether the lines between a drawing and the next show the score.
    fn follows(&self, page: &Page, drawing: usize) -> bool {
        let lines = page.lines_after(drawing + 1);
        let numbers = ShownNumbers::of(&[], &lines, &self.name);
        self.reader.is_named_in(&numbers)
            || numbers.names_a_score()
            || lines.iter().any(|line| self.is_in_words(line))
    }

    /// The check of `score-shown`. A drawing that ends the game is optional, and so is its score.
    pub fn check_shown(&self, rules: &Rules, games: &[Record], moves: &Moves) -> Ruling {
        let is_in_play = |one: &&Move| one.goes_on() && one.landed != Some(Ground::Target);
        let openings = games.iter().map(|game| (game.at(0), Clarity::Clear));
        let mut tally = Tally::default();
        for (at, clarity) in
            openings.chain(moves.all.iter().filter(is_in_play).map(|one| (one.at, one.clarity)))
        {
            let page = &games[at.game].observations[at.step].page;
            // What is drawn before a question, such as a title or a preview, is no turn's drawing.
            let was_asked = at.step == 0 || at.lines > games[at.game].observations[at.step - 1].lines + 1;
            let first = if was_asked { page.pictures.len().saturating_sub(1) } else { 0 };
            if (first..page.pictures.len()).all(|drawing| self.follows(page, drawing)) {
                tally.keep();
                continue;
            }
            let message = match self.reader.is_below_maze() {
                None => "No score is shown after the maze.",
                Some(false) => "The score is shown before the maze, not after it.",
                Some(true) if at.step == 0 => "No score follows the first drawing of the maze.",
                Some(true) => "No score follows this drawing of the maze.",
            };
            // No ghost accounts for a missing score, short of touching the player.
            let clarity = if clarity == Clarity::Murky { Clarity::Clear } else { clarity };
            tally.breach(clarity, Fault::new(at, Topic::lines(&rules.messages.score, ""), message));
        }
        match (tally.fault(), self.doubt(games)) {
            (Some(_), Some(doubt)) => Ruling::unclear(doubt),
            (fault, _) => Ruling::of(fault, tally.was_kept()),
        }
    }
}
