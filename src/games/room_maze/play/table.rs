//! Sits at one run of a program: types keys, and gets past whatever it asks between moves.

use crate::dice::game_seed;
use crate::error::Result;
use crate::games::board::dismiss;
use crate::games::room_maze::reader::page::legible;
use crate::games::room_maze::reader::prompt::{Asks, Prompt};
use crate::program::{End, FailureKind, Play, Program, Run, Start};
use crate::text;
use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

const MOST_QUESTIONS_IN_A_ROW: usize = 6;

/// A turn longer than this is kept only as far as a witness would show it.
const LONGEST_TURN_KEPT: usize = 4000;

/// The program, and the seeds that it is given one after another.
pub struct Stage<'a> {
    pub program: &'a dyn Program,
    pub seed: u64,
    games: Cell<u64>,
    hangs: Cell<usize>,
}

impl<'a> Stage<'a> {
    pub fn new(program: &'a dyn Program, seed: u64) -> Self {
        Self { program, seed, games: Cell::new(0), hangs: Cell::new(0) }
    }

    /// A new seed, which reaches even a program that never seeds its generator.
    pub fn next_start(&self) -> Start {
        let seed = game_seed(self.seed, self.games.replace(self.games.get() + 1));
        Start { force_seed: self.program.takes_seed(), ..Start::seeded(seed) }
    }

    /// The runs so far that overran a limit. Each costs seconds, so the search for evidence allows few.
    pub fn hangs(&self) -> usize {
        self.hangs.get()
    }
}

/// What has been learnt of a program's prompts, by their ids.
#[derive(Clone, Debug, Default)]
pub struct Manners {
    /// The answers to its questions before the game.
    pub opening: BTreeMap<String, String>,
    /// Prompts at which it has taken a move.
    pub for_moves: BTreeSet<String>,
    /// Questions after which it starts over.
    pub farewells: BTreeSet<String>,
    /// It asks twice for each move, so each key is typed twice.
    pub asks_twice: bool,
    questions: BTreeMap<String, Question>,
}

/// A question in mid-game.
#[derive(Clone, Debug)]
struct Question {
    /// The first is the one to give.
    answers: [String; 2],
    /// The game has gone on after that answer.
    is_settled: bool,
    games_ended: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Waiting,
    Ended,
    Failed,
    /// The grader's own answer to a question may have ended the game, so the turn shows nothing.
    CutShort,
}

/// What to answer when a program asks about quitting.
#[derive(Clone, Copy, Debug)]
pub enum Confirmation {
    Yes,
    No,
    SameKey,
}

/// All that a program printed from one move until it could take the next.
#[derive(Clone, Debug)]
pub struct Exchange {
    pub text: String,
    pub prompt: Prompt,
    pub state: State,
    /// The index in the run of its last turn.
    pub last: usize,
    /// The last question that was answered on the way.
    pub question: Option<String>,
}

pub struct Table<'a> {
    stage: &'a Stage<'a>,
    play: Play<'a>,
    prompt: Prompt,
}

impl<'a> Table<'a> {
    /// Starts a run and gives the answers that are known for its opening.
    pub fn sit(stage: &'a Stage, start: Start, manners: &Manners) -> Result<(Self, Exchange)> {
        let mut table = Self { stage, play: Play::start(stage.program, start)?, prompt: Prompt::default() };
        let mut exchange = table.hear(String::new());
        let mut unused = manners.opening.clone();
        while exchange.state == State::Waiting
            && let Some(answer) = unused.remove(&exchange.prompt.id)
        {
            exchange = table.go_on(exchange, &answer)?;
        }
        Ok((table, exchange))
    }

    /// Types a line and nothing more.
    pub fn say(&mut self, line: &str) -> Result<Exchange> {
        self.play.send(line)?;
        Ok(self.hear(String::new()))
    }

    /// Types a move. Where the game `may_end`, a question not met before is taken for a farewell.
    pub fn press(&mut self, key: &str, may_end: bool, manners: &mut Manners) -> Result<Exchange> {
        let asked_at = self.prompt.id.clone();
        let mut exchange = self.say(key)?;
        if exchange.state == State::Waiting && !exchange.text.trim().is_empty() {
            manners.for_moves.insert(asked_at);
        }
        if manners.asks_twice && exchange.state == State::Waiting {
            exchange = self.go_on(exchange, key)?;
        }
        for _ in 0..MOST_QUESTIONS_IN_A_ROW {
            if exchange.state != State::Waiting {
                break;
            }
            let id = &exchange.prompt.id;
            let is_familiar = manners.questions.get(id).is_some_and(|question| question.is_settled);
            match exchange.prompt.asks() {
                _ if manners.is_farewell(&exchange) => exchange.state = State::Ended,
                Asks::YesOrNo if may_end && !is_familiar && !manners.opening.contains_key(id) => {
                    exchange.state = State::Ended
                }
                Asks::YesOrNo => exchange = self.answer(exchange, manners)?,
                Asks::Pause => exchange = self.resume(exchange)?,
                Asks::AnotherGame | Asks::Unknown => break,
            }
        }
        Ok(exchange)
    }

    /// Types the quit key, and `confirmation` if the program then asks for anything but a move.
    pub fn quit(&mut self, key: &str, confirmation: Confirmation, manners: &Manners) -> Result<Exchange> {
        let first = self.say(key)?;
        let mut exchange = first.clone();
        for attempt in 0..3 {
            let asks = exchange.prompt.asks();
            if exchange.state != State::Waiting
                || (asks == Asks::Unknown
                    && manners.for_moves.contains(&exchange.prompt.id)
                    && !exchange.prompt.id.is_empty())
            {
                break;
            }
            let [yes, no] = exchange.prompt.yes_and_no();
            if manners.is_farewell(&exchange) {
                exchange.state = State::Ended;
            } else if asks == Asks::YesOrNo && attempt > 0 {
                exchange = self.go_on(exchange, &no)?;
            } else if asks == Asks::Pause || attempt > 0 {
                exchange = self.resume(exchange)?;
            } else {
                let answer = match confirmation {
                    Confirmation::Yes => &yes,
                    Confirmation::No => &no,
                    Confirmation::SameKey => key,
                };
                exchange = self.go_on(exchange, answer)?;
            }
        }
        // Guesses that led nowhere are left out of the witness.
        let was_guessing = exchange.state == State::Waiting && first.prompt.asks() == Asks::Unknown;
        Ok(if was_guessing { first } else { exchange })
    }

    /// Whether the program, which ought to have ended, does so without going back to the game.
    pub fn winds_up(&mut self, is_playing: impl Fn(&str) -> bool) -> Result<bool> {
        dismiss(&mut self.play, |text| is_playing(&legible(text)))?;
        Ok(!self.play.is_waiting())
    }

    pub fn leave(self) -> Result<Run> {
        let mut run = self.play.finish()?;
        let is_slow = |kind| !matches!(kind, FailureKind::Crash | FailureKind::Surroundings);
        if run.last().failure().is_some_and(|failure| is_slow(failure.kind)) {
            self.stage.hangs.set(self.stage.hangs() + 1);
        }
        for turn in run.turns.iter_mut().filter(|turn| turn.text.len() > LONGEST_TURN_KEPT) {
            turn.text = text::excerpt(&turn.text);
        }
        Ok(run)
    }

    /// Gives the answer that keeps the game going, or finds out which one that is.
    fn answer(&mut self, asked: Exchange, manners: &mut Manners) -> Result<Exchange> {
        let id = asked.prompt.id.clone();
        let question = manners.questions.entry(id.clone()).or_insert_with(|| {
            let mut answers = asked.prompt.yes_and_no();
            answers.rotate_left(usize::from(asked.prompt.is_about_leaving()));
            if let Some(known) = manners.opening.get(&id) {
                answers[0].clone_from(known);
            }
            Question { answers, is_settled: false, games_ended: 0 }
        });
        let Question { answers, is_settled, .. } = question.clone();
        let mut exchange = Exchange { question: Some(id.clone()), ..self.go_on(asked, &answers[0])? };
        if is_settled {
            return Ok(exchange);
        }
        if exchange.state == State::Waiting && exchange.prompt.asks() == Asks::Pause {
            exchange = self.resume(exchange)?;
        }
        let is_waiting = exchange.state == State::Waiting;
        let reply = &self.play.run().last().text;
        let shows_a_room = reply.contains(|letter: char| letter.is_ascii_digit()) && !reply.contains('*');
        let Exchange { prompt, .. } = &exchange;
        let is_playing = manners.for_moves.contains(&prompt.id)
            || manners.opening.contains_key(&prompt.id) && shows_a_room
            || (prompt.asks() == Asks::Unknown && (prompt.offers_moves() || shows_a_room));
        let question = manners.questions.get_mut(&id).expect("it was entered above");
        if is_waiting && prompt.id == id {
            // It asks again, so it may want a capital.
            question.answers = answers.map(|answer| answer.to_uppercase());
        } else if is_waiting && is_playing {
            question.is_settled = true;
        } else {
            question.answers.swap(0, 1);
            question.games_ended += 1;
            // Once each answer has had two chances, it is not the answer that ends the game.
            exchange.state = if question.games_ended > 4 { exchange.state } else { State::CutShort };
        }
        Ok(exchange)
    }

    /// Gets past a pause. Some skip white space, and need a character.
    fn resume(&mut self, paused: Exchange) -> Result<Exchange> {
        let mut exchange = self.go_on(paused, "")?;
        if exchange.state == State::Waiting && self.play.run().last().text.is_empty() {
            exchange = self.go_on(exchange, "y")?;
        }
        Ok(exchange)
    }

    fn go_on(&mut self, earlier: Exchange, line: &str) -> Result<Exchange> {
        self.play.send(line)?;
        Ok(Exchange { question: earlier.question, ..self.hear(earlier.text + "\n") })
    }

    fn hear(&mut self, mut text: String) -> Exchange {
        let run = self.play.run();
        let said = legible(&run.last().text);
        self.prompt.update(&said);
        text.push_str(&said);
        let state = match run.last().end {
            None => State::Waiting,
            Some(End::Exited(_)) => State::Ended,
            Some(End::Failed(_)) => State::Failed,
        };
        Exchange { text, prompt: self.prompt.clone(), state, last: run.lines.len(), question: None }
    }
}

impl Manners {
    /// Whether the program has asked anything in mid-game.
    pub fn has_questions(&self) -> bool {
        !self.questions.is_empty()
    }

    /// Whether the program offers another game, or is back at its menu.
    fn is_farewell(&self, exchange: &Exchange) -> bool {
        let Prompt { id, .. } = &exchange.prompt;
        match exchange.prompt.asks() {
            Asks::Unknown => !id.is_empty() && self.opening.contains_key(id) && !self.for_moves.contains(id),
            asks => asks == Asks::AnotherGame || self.farewells.contains(id),
        }
    }
}
