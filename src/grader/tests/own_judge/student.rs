//! Guess the number in memory, with a student's own words, habits and at most one bug.

use crate::common::error::Result;
use crate::common::files::Files;
use crate::model::program::{End, Failure, FailureKind, Program, Session, Start, Turn};

/// Both ends are common and most games short, so that a small sample serves.
const NUMBERS: [i32; 7] = [1, 100, 3, 97, 9, 94, 60];

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Bug {
    #[default]
    None,
    SwapsHints,
    AlwaysSaysHigh,
    CallsTheRightGuessLow,
    DrawsAgainEachGuess,
    Numbers(&'static [i32]),
    NeverSeeds,
    CountsOneLess,
    AllowsSevenGuesses,
    EndsOnAHighGuess,
    TakesOneOffForRight,
    GoesOn,
    CrashesAtTheEnd,
    HangsOnAWrongGuess,
}

#[derive(Clone, Copy)]
pub struct Student {
    /// Each question before the game, and the one answer that it takes, unless it takes any.
    pub questions: &'static [(&'static str, Option<&'static str>)],
    pub first_prompt: &'static str,
    /// In these three, `{guess}` and `{count}` are filled in.
    pub high: &'static str,
    pub low: &'static str,
    pub right: &'static str,
    pub prompt: &'static str,
    pub pause: Option<&'static str>,
    /// `y` starts another game.
    pub offer: Option<&'static str>,
    pub bug: Bug,
}

pub const PLAIN: Student = Student {
    questions: &[],
    first_prompt: "I have a number from 1 to 100.\nYour guess: ",
    high: "Too high.\n",
    low: "Too low.\n",
    right: "Right! That took {count} guesses.\n",
    prompt: "Your guess: ",
    pause: None,
    offer: None,
    bug: Bug::None,
};

enum Awaits {
    Answer(usize),
    Guess,
    Enter,
    YesOrNo,
}

struct Game {
    student: Student,
    seed: u64,
    count: i32,
    awaits: Awaits,
}

impl Program for Student {
    fn start(&self, start: &Start) -> Result<(Box<dyn Session + '_>, Turn)> {
        let seed = if self.bug == Bug::NeverSeeds && !start.force_seed { 4 } else { start.seed };
        let mut game = Game { student: *self, seed, count: 0, awaits: Awaits::Guess };
        let opening = game.ask(0);
        Ok((Box::new(game), opening))
    }
}

impl Game {
    fn ask(&mut self, index: usize) -> Turn {
        let question = self.student.questions.get(index);
        self.awaits = question.map_or(Awaits::Guess, |_| Awaits::Answer(index));
        Turn::waiting(question.map_or(self.student.first_prompt, |(question, _)| question))
    }

    fn number(&self) -> i32 {
        match self.student.bug {
            Bug::Numbers(numbers) => numbers[self.seed as usize % numbers.len()],
            Bug::DrawsAgainEachGuess => {
                NUMBERS[(self.seed as usize + 3 * self.count as usize) % NUMBERS.len()]
            }
            _ => NUMBERS[self.seed as usize % NUMBERS.len()],
        }
    }

    fn answer(&mut self, guess: i32) -> Turn {
        let Student { high, low, right, prompt, pause, offer, bug, .. } = self.student;
        self.count += 1;
        let (number, count) = (self.number(), self.count - i32::from(bug == Bug::CountsOneLess));
        let filled =
            |text: &str| text.replace("{guess}", &guess.to_string()).replace("{count}", &count.to_string());
        let is_won = guess == number
            || (bug == Bug::EndsOnAHighGuess && guess > number)
            || (bug == Bug::TakesOneOffForRight && guess.abs_diff(number) == 1);
        if is_won {
            let text = filled(if bug == Bug::CallsTheRightGuessLow { low } else { "" }) + &filled(right);
            self.awaits = if offer.is_some() { Awaits::YesOrNo } else { Awaits::Guess };
            return match (bug, offer) {
                (Bug::CrashesAtTheEnd, _) => failed(text, FailureKind::Crash),
                (Bug::GoesOn, _) => Turn::waiting(text + prompt),
                (_, Some(offer)) => Turn::waiting(text + offer),
                _ => ended(text),
            };
        }
        let says_high = bug == Bug::AlwaysSaysHigh || (guess > number) != (bug == Bug::SwapsHints);
        let hint = filled(if says_high { high } else { low });
        self.awaits = if pause.is_some() { Awaits::Enter } else { Awaits::Guess };
        match bug {
            Bug::AllowsSevenGuesses if count == 7 => ended(format!("Out of guesses. It was {number}.\n")),
            Bug::HangsOnAWrongGuess => failed(hint, FailureKind::Loop),
            _ => Turn::waiting(hint + pause.unwrap_or(prompt)),
        }
    }
}

impl Session for Game {
    fn send(&mut self, line: &str) -> Result<Turn> {
        Ok(match self.awaits {
            Awaits::Answer(index) => {
                let is_taken = self.student.questions[index].1.is_none_or(|only| only == line);
                let turn = self.ask(index + usize::from(is_taken));
                let remark = if is_taken { format!("Fine, {line}.") } else { "Not that.".to_owned() };
                Turn::waiting(format!("{remark}\n{}", turn.text))
            }
            Awaits::Guess => match line.parse() {
                Ok(guess) => self.answer(guess),
                Err(_) => failed(String::new(), FailureKind::Crash),
            },
            Awaits::Enter => {
                self.awaits = Awaits::Guess;
                Turn::waiting(self.student.prompt)
            }
            Awaits::YesOrNo if line == "y" => {
                (self.seed, self.count) = (self.seed + 1, 0);
                self.ask(usize::MAX)
            }
            Awaits::YesOrNo => ended("Goodbye.\n".to_owned()),
        })
    }

    fn close_input(&mut self) -> Result<Turn> {
        Ok(ended(String::new()))
    }

    fn finish(self: Box<Self>) -> Result<Files> {
        Ok(Files::new())
    }
}

fn ended(text: String) -> Turn {
    Turn { text, end: Some(End::Exited(0)) }
}

fn failed(text: String, kind: FailureKind) -> Turn {
    Turn { text, end: Some(End::Failed(Failure { kind, what: "failed".to_owned(), place: None })) }
}
