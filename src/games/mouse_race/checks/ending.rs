//! `ending`, and which moves end a game for the criteria that read its last words.

use super::place;
use crate::engine::lexicon::scores::is_called_a_score;
use crate::engine::notices::UsualText;
use crate::engine::readers::numbers::numbers;
use crate::engine::verdict::{Ruling, Topic};
use crate::games::mouse_race::evidence::{Evidence, Move, Went, first};
use crate::model::program::Phase;

pub struct Endings<'e, 'a> {
    evidence: &'e Evidence<'a>,
    moves: Vec<&'e Move<'a>>,
    /// What the turns that do not end the game print.
    everyday: UsualText,
}

impl<'e, 'a> Endings<'e, 'a> {
    /// The wins or, in a program that declares one before the cheese is reached, those.
    pub fn of(evidence: &'e Evidence<'a>) -> Self {
        let mut everyday = evidence.wording(&[Went::Step, Went::Bump]);
        if evidence.race.rules.top_ten {
            everyday.add(&evidence.opening().view.words, 1);
        }
        let mut endings = Self { evidence, moves: evidence.all(Went::Win).collect(), everyday };
        if endings.moves.is_empty() {
            let steps = evidence.all(Went::Stopped).filter(|made| made.after.mouse != made.before.mouse);
            endings.moves = steps.filter(|made| endings.declares_a_win(made)).collect();
        }
        endings
    }

    /// Whether the move prints one of a win's fixed lines, or exits with a score in words of its own.
    fn declares_a_win(&self, made: &Move) -> bool {
        let lines = &self.evidence.edition.lines;
        let has_total =
            || numbers(self.last_words(made).lines()).iter().any(|number| is_called_a_score(&number.label));
        lines.game_over.occurs_in(made.words())
            || lines.final_score.occurs_in(made.words())
            || made.after.phase == Phase::Ended && has_total()
    }

    pub fn all(&self) -> impl Iterator<Item = &'e Move<'a>> + Clone {
        self.moves.iter().copied()
    }

    /// The lines of a game's last move that other turns do not print.
    pub fn last_words(&self, made: &Move) -> String {
        self.everyday.notices_in(made.words())
    }

    /// Whether its last words hold more than the final score as the handout words it.
    pub fn says_it_is_over(&self, made: &Move) -> bool {
        let lines = &self.evidence.edition.lines;
        let rest = lines.prompt.removed_from(&lines.final_score.removed_from(&self.last_words(made)));
        lines.game_over.occurs_in(made.words()) || rest.contains(char::is_alphabetic)
    }

    /// The scores that a game's last move shows: the one in the fixed line, or else any number that may be it.
    pub fn final_scores(&self, made: &Move) -> Vec<i64> {
        if let Some(score) = self.evidence.edition.lines.final_score.score_in(made.words()) {
            return vec![score];
        }
        let mut found = numbers(self.last_words(made).lines());
        found.sort_by_key(|number| !is_called_a_score(&number.label));
        found.into_iter().map(|number| number.value).chain(self.evidence.score(made.after)).collect()
    }

    /// The reference's final score, and the program's line that is likeliest to hold its own.
    pub fn final_score_lines(&self, made: &Move) -> Topic {
        let (fixed, score) =
            (&self.evidence.edition.lines.final_score, self.final_scores(made).first().copied());
        let holds_it = |line: &&str| numbers([*line]).iter().any(|number| Some(number.value) == score);
        let lines = made.words().lines().filter(holds_it).collect::<Vec<_>>().join("\n");
        Topic::lines(&fixed.words, fixed.nearest_line(&lines))
    }
}

pub fn judge(evidence: &Evidence, endings: &Endings) -> Ruling {
    let wins = |phase: Phase| evidence.all(Went::Win).filter(move |win| win.after.phase == phase);
    let stops = first(evidence.all(Went::Stopped), |made| {
        made.stop(&format!(
            "After `{}` from {}, which does not reach the cheese",
            made.key(),
            place(made.before.mouse)
        ))
    });
    let fails = first(wins(Phase::Failed), |win| win.stop("At the cheese"));
    let catches = evidence.all(Went::Caught).filter(|made| made.after.phase == Phase::Failed);
    let fails = fails.or(first(catches, |made| made.stop("After the cat caught the mouse")));
    let goes_on = first(wins(Phase::Waiting), |win| {
        win.fault(Topic::Ending, "The mouse is on the cheese, but the game asks for another move.")
    });
    let silent = first(wins(Phase::Ended).filter(|win| !endings.says_it_is_over(win)), |win| {
        let topic = Topic::lines(&evidence.edition.lines.game_over.words, "");
        win.fault(topic, "The game ends on the cheese, but no message says that it is over.")
    });
    Ruling::of(stops.or(fails).or(goes_on).or(silent), evidence.has(Went::Win))
}
