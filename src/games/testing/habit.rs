//! Harmless habits, as wrappers around any program.

use crate::common::error::Result;
use crate::common::files::Files;
use crate::model::program::{End, Program, Session, Start, Turn};

/// What a program asks. It asks again after an answer that it does not know.
#[derive(Clone, Copy, Debug)]
pub struct Question {
    pub text: &'static str,
    /// `None` if any line will do.
    pub goes_on: Option<&'static str>,
    pub leaves: Option<&'static str>,
}

#[derive(Clone, Copy, Debug)]
pub enum Habit {
    /// Before the game.
    Opens(&'static [Question]),
    /// It shows the game, takes the first line for nothing, and shows the game again.
    SkipsALine,
    /// After every so many moves, between the turn and its prompt.
    Interrupts(usize, Question),
    /// After every so many moves, before the turn is shown.
    Delays(usize, Question),
    /// After the game. To go on is to start another, unless any line will do.
    Closes(Question),
    /// Around each turn's text, with `{n}` for the number of moves and `{key}` for the last.
    Frames(&'static str, &'static str),
    /// After the game, it shows the opening again, without its prompt and with these characters as stars.
    Recaps(&'static [char]),
    /// Before and after each row of a maze, with `{row}` for its number. Its blanks become the third.
    Margins(&'static str, &'static str, &'static str),
}

pub struct Habitual<'a>(pub &'a dyn Program, pub Habit);

struct HabitualSession<'a> {
    of: &'a Habitual<'a>,
    start: Start,
    game: Box<dyn Session + 'a>,
    moves: usize,
    opening: String,
    /// The questions that stand before `held`. The first is being asked.
    questions: Vec<Question>,
    held: Turn,
}

impl Program for Habitual<'_> {
    fn start(&self, start: &Start) -> Result<(Box<dyn Session + '_>, Turn)> {
        let (game, held) = self.0.start(start)?;
        let questions = if let Habit::Opens(questions) = self.1 { questions.to_vec() } else { Vec::new() };
        let mut session = HabitualSession {
            of: self,
            start: start.clone(),
            game,
            moves: 0,
            opening: held.text.clone(),
            questions,
            held,
        };
        let opening = session.show(String::new(), "");
        Ok((Box::new(session), opening))
    }

    fn may_use_chance(&self) -> bool {
        self.0.may_use_chance()
    }
}

impl HabitualSession<'_> {
    fn show(&mut self, before: String, key: &str) -> Turn {
        let fill = |text: &str| text.replace("{n}", &self.moves.to_string()).replace("{key}", key);
        match (self.questions.first(), self.of.1) {
            (Some(question), _) => Turn::waiting(before + question.text),
            (None, Habit::Frames(top, bottom)) => {
                Turn { text: fill(top) + &self.held.text + &fill(bottom), ..self.held.clone() }
            }
            (None, Habit::Recaps(starred)) if self.held.end.is_some() => {
                let (start, _prompt) = self.opening.trim_end().rsplit_once('\n').unwrap_or_default();
                let start = start.replace(starred, "*");
                Turn {
                    text: format!("{}\nThis is how you began:\n{start}\n", self.held.text),
                    ..self.held.clone()
                }
            }
            (None, Habit::Margins(left, right, blank)) => {
                let with_margins = |(row, line): (usize, &str)| match line.starts_with('#') {
                    true => [left, &line.replace(' ', blank), right]
                        .concat()
                        .replace("{row}", &format!("{row:2}")),
                    false => line.to_owned(),
                };
                let lines = Vec::from_iter(self.held.text.split('\n').enumerate().map(with_margins));
                Turn { text: lines.join("\n"), ..self.held.clone() }
            }
            (None, _) => self.held.clone(),
        }
    }

    fn answer(&mut self, line: &str) -> Result<Turn> {
        let Question { goes_on, leaves, .. } = self.questions[0];
        if leaves == Some(line) {
            return Ok(Turn { text: "Bye.\n".to_owned(), end: Some(End::Exited(0)) });
        }
        if goes_on.is_some_and(|answer| answer != line) {
            return Ok(self.show("Not an option.\n".to_owned(), line));
        }
        self.questions.remove(0);
        if self.held.end.is_some() && goes_on.is_some() {
            self.start.seed += 1;
            (self.game, self.held) = self.of.0.start(&self.start)?;
        }
        Ok(self.show(String::new(), line))
    }
}

impl Session for HabitualSession<'_> {
    fn send(&mut self, line: &str) -> Result<Turn> {
        if !self.questions.is_empty() {
            return self.answer(line);
        }
        self.moves += 1;
        if !matches!((self.of.1, self.moves), (Habit::SkipsALine, 1)) {
            self.held = self.game.send(line)?;
        }
        let is_due = |every: usize| self.held.end.is_none() && self.moves.is_multiple_of(every);
        let (question, shown_first) = match self.of.1 {
            Habit::Interrupts(every, question) if is_due(every) => {
                (Some(question), self.held.text.trim_end().rfind('\n').map_or(0, |end| end + 1))
            }
            Habit::Delays(every, question) if is_due(every) => (Some(question), 0),
            Habit::Closes(question) if self.held.end == Some(End::Exited(0)) => {
                (Some(question), self.held.text.len())
            }
            _ => (None, 0),
        };
        self.questions.extend(question);
        let before = self.held.text.drain(..shown_first).collect();
        Ok(self.show(before, line))
    }

    fn close_input(&mut self) -> Result<Turn> {
        self.game.close_input()
    }

    fn finish(self: Box<Self>) -> Result<Files> {
        self.game.finish()
    }
}
