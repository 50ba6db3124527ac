//! `ending`, and which moves end a game for the criteria that read its last words.

use super::notices::shapes_of;
use super::{finding, place};
use crate::engine::readers::numbers::{numbers, shape};
use crate::finding::{Finding, Loss};
use crate::games::board::stopped;
use crate::games::mouse_race::evidence::{Evidence, Kind, Move};
use crate::games::mouse_race::frame::Phase;
use crate::games::mouse_race::score::is_called_a_score;
use std::collections::BTreeSet;

pub struct Endings<'a> {
    moves: Vec<Move<'a>>,
    /// The lines of turns that do not end the game.
    everyday: BTreeSet<String>,
}

impl<'a> Endings<'a> {
    /// The wins or, in a program that declares one before the cheese is reached, those.
    pub fn of(evidence: &Evidence<'a>) -> Self {
        let mut everyday = shapes_of(evidence.all(Kind::Step).chain(evidence.all(Kind::Bump)));
        if evidence.game.race.rules.top_ten {
            everyday.extend(evidence.first().frames[0].view.words.lines().map(|line| shape(line, "")));
        }
        let mut endings = Self { moves: evidence.all(Kind::Win).copied().collect(), everyday };
        if endings.moves.is_empty() {
            let steps = evidence.all(Kind::Stopped).filter(|made| made.after.mouse != made.before.mouse);
            let early: Vec<Move> =
                steps.filter(|made| endings.declares_a_win(evidence, made)).copied().collect();
            endings.moves = early;
        }
        endings
    }

    /// Whether the move prints one of a win's fixed lines, or exits with a score in words of its own.
    fn declares_a_win(&self, evidence: &Evidence, made: &Move<'a>) -> bool {
        let lines = &evidence.game.lines;
        let has_total =
            || numbers(self.last_words(made).lines()).iter().any(|number| is_called_a_score(&number.label));
        lines.game_over.occurs_in(made.words())
            || lines.final_score.occurs_in(made.words())
            || made.after.phase == Phase::Over && has_total()
    }

    pub fn all(&self) -> impl Iterator<Item = &Move<'a>> + Clone {
        self.moves.iter()
    }

    /// The lines of a game's last move that other turns do not print.
    pub fn last_words(&self, made: &Move<'a>) -> String {
        let is_everyday =
            |line: &&str| [made.key(), ""].iter().any(|key| self.everyday.contains(&shape(line, key)));
        made.words().lines().filter(|line| !is_everyday(line)).collect::<Vec<_>>().join("\n")
    }

    /// Whether its last words hold more than the final score as the handout words it.
    pub fn says_it_is_over(&self, evidence: &Evidence, made: &Move<'a>) -> bool {
        let lines = &evidence.game.lines;
        let rest = lines.prompt.removed_from(&lines.final_score.removed_from(&self.last_words(made)));
        lines.game_over.occurs_in(made.words()) || rest.contains(char::is_alphabetic)
    }
}

pub fn judge(evidence: &Evidence, endings: &Endings) -> Option<Finding> {
    let wins = |phase: Phase| evidence.all(Kind::Win).filter(move |win| win.after.phase == phase);
    let stops = evidence.loss(evidence.all(Kind::Stopped), |made| {
        let when = format!(
            "After `{}` at {}, with the cheese not yet reached",
            made.key(),
            place(made.before.mouse)
        );
        stopped(made.record.run.last(), &when)
    });
    let fails =
        || evidence.loss(wins(Phase::Failed), |win| stopped(win.turn(), "When the mouse reached the cheese"));
    let goes_on = || {
        evidence.loss(wins(Phase::Playing), |_| {
            Loss::new("The mouse is on the cheese, but the game asks for another move.")
        })
    };
    let silent = || {
        evidence.loss(evidence.all(Kind::Win).filter(|win| !endings.says_it_is_over(evidence, win)), |_| {
            Loss::new("The game ends on the cheese, but no message says that it is over.")
        })
    };
    finding("ending", evidence.has(Kind::Win), stops.or_else(fails).or_else(goes_on).or_else(silent))
}
