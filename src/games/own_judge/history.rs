//! The games that a judge plays, kept for their witnesses. Only the latest has a process.

use super::messages::{ReplyId, Request, Response};
use super::observer::MoveObserver;
use crate::common::error::Result;
use crate::common::{paths, text};
use crate::engine::dialogue::{Dialogue, Expectation};
use crate::engine::prompt::{Asks, Prompt};
use crate::model::program::{Phase, Play, Program, Run, Start, Turn};
use std::ops::RangeInclusive;

/// A sample ends once so many games have crashed or could not be followed.
const MOST_BROKEN_GAMES: usize = 60;
/// A judge that types until the game ends would otherwise wait for ever on a program that never does.
const MOST_MOVES_IN_A_GAME: usize = 10_000;
const MOST_REQUESTS: usize = 200_000;
const MOST_TEXT_KEPT: usize = 256 << 20;

pub struct History<'a> {
    dialogue: &'a Dialogue<'a>,
    pub moves: Vec<String>,
    pub games: Vec<PlayedGame>,
    /// The number of the game that has a process, and that process.
    running: Option<(usize, Play<'a>)>,
    /// Some game or sample was cut short, so what was never seen proves nothing.
    pub is_incomplete: bool,
    broken_games: usize,
    requests: usize,
    text_kept: usize,
}

pub struct PlayedGame {
    /// Empty while the game has a process, which then holds it.
    run: Option<Run>,
    /// The run's turns that make up each reply.
    pub replies: Vec<RangeInclusive<usize>>,
    is_over: bool,
    /// A line was typed after it had ended.
    pub has_ended_early: bool,
    /// Playing it again went otherwise, so one run of it proves nothing of another.
    pub is_unsteady: bool,
    /// The replies in whose place another line brought a crash or a hang.
    failed_branches: Vec<usize>,
}

impl<'a> History<'a> {
    pub fn new(dialogue: &'a Dialogue<'a>) -> Self {
        Self {
            dialogue,
            moves: Vec::new(),
            games: Vec::new(),
            running: None,
            is_incomplete: false,
            broken_games: 0,
            requests: 0,
            text_kept: 0,
        }
    }

    pub fn run(&self, game: usize) -> &Run {
        let running = || self.running.as_ref().map(|(_, play)| play.run());
        self.games[game].run.as_ref().or_else(running).expect("a game has a record or a process")
    }

    /// `None` for the empty reply that a judge gets where nothing was typed.
    pub fn turns_of(&self, reply: ReplyId) -> Option<RangeInclusive<usize>> {
        self.games.get(reply.game)?.replies.get(reply.step).cloned()
    }

    /// Whether a crash or a hang cut off this reply, or one that the judge may have compared it with.
    pub fn has_failed(&self, reply: ReplyId) -> bool {
        self.turns_of(reply).is_some_and(|turns| {
            self.run(reply.game).turns[*turns.end()].failure().is_some()
                || self.games[reply.game].failed_branches.contains(&reply.step)
        })
    }

    /// What is wrong with a request, to complete "The judge …".
    pub fn mistake_in(&self, request: &Request) -> Option<String> {
        match request {
            Request::Start { files, .. } => {
                let name = files.keys().find(|name| paths::join("", name).as_ref() != Some(name))?;
                Some(format!("gives a game the file `{name}`, which is no plain path within its folder"))
            }
            Request::Type { line, .. } | Request::Branch { line, .. } if line.contains('\n') => {
                Some("types several lines at once; give `type` one line".to_owned())
            }
            Request::Branch { at, .. } if at.step == 0 => {
                Some("calls `instead` on an opening, for which no line was typed".to_owned())
            }
            Request::Type { game, .. } | Request::Branch { at: ReplyId { game, .. }, .. } => {
                (*game >= self.games.len()).then(|| "names a game that it never started".to_owned())
            }
        }
    }

    pub fn serve(&mut self, request: Request) -> Result<Response> {
        self.requests += 1;
        if self.dialogue.budget.is_spent() || self.requests > MOST_REQUESTS || self.text_kept > MOST_TEXT_KEPT
        {
            self.is_incomplete = true;
            return Ok(Response::Stopped);
        }
        match request {
            Request::Start { .. }
                if self.dialogue.budget.is_low() || self.broken_games >= MOST_BROKEN_GAMES =>
            {
                self.is_incomplete = true;
                Ok(Response::NoGame)
            }
            Request::Start { arguments, files, force_seed } => {
                let next = self.dialogue.next_start();
                let files = files.into_iter().map(|(name, text)| (name, text.into_bytes())).collect();
                self.open(Start { arguments, files, force_seed: force_seed && next.force_seed, ..next })
            }
            Request::Type { game, line } => self.type_line(game, &line),
            Request::Branch { at, line } => self.branch(at, &line),
        }
    }

    fn observer(&self, is_opening: bool) -> MoveObserver<'_> {
        MoveObserver { program: self.dialogue.budget, lines: &self.moves, is_opening }
    }

    fn open(&mut self, start: Start) -> Result<Response> {
        self.put_aside();
        if !self.dialogue.budget.takes_seed() {
            // Its games can be neither chosen nor repeated.
            self.is_incomplete = true;
            self.dialogue.budget.let_time_pass();
        }
        let (play, opening) = self.dialogue.open(start, &self.observer(true))?;
        let game = self.games.len();
        self.games.push(PlayedGame::after(None, Vec::new()));
        self.running = Some((game, play));
        Ok(self.reply(game, 0, &opening))
    }

    fn branch(&mut self, at: ReplyId, line: &str) -> Result<Response> {
        let Some(turns) = self.turns_of(at) else { return Ok(nothing(at.game)) };
        let (run, before) = (self.run(at.game), *turns.start());
        let (lines, turns) = (run.lines[..before - 1].to_vec(), run.turns[..before].to_vec());
        let run = Run { start: run.start.clone(), lines, turns, files_written: Default::default() };
        let game = self.games.len();
        self.games.push(PlayedGame::after(Some(run), self.games[at.game].replies[..at.step].to_vec()));
        let answer = self.type_line(game, line)?;
        self.games[at.game].is_unsteady |= self.games[game].is_unsteady;
        if self.run(game).last().failure().is_some() {
            self.games[at.game].failed_branches.push(at.step);
        }
        Ok(answer)
    }

    fn type_line(&mut self, game: usize, line: &str) -> Result<Response> {
        if self.games[game].is_over {
            let ended_in_its_opening =
                self.games[game].replies.len() == 1 && self.run(game).last().end.is_some();
            if ended_in_its_opening && !std::mem::replace(&mut self.games[game].has_ended_early, true) {
                self.note_broken();
            }
            return Ok(nothing(game));
        }
        let mut play = self.resume(game)?;
        let first = play.run().turns.len();
        let turn = match self.games[game].replies.len() {
            MOST_MOVES_IN_A_GAME.. => None,
            _ => self.dialogue.press(&mut play, line, Expectation::default(), &self.observer(false))?,
        };
        self.running = Some((game, play));
        let Some(turn) = turn else {
            self.games[game].is_over = true;
            self.games[game].is_unsteady = true;
            self.note_broken();
            return Ok(nothing(game));
        };
        Ok(self.reply(game, first, &turn))
    }

    /// The game's process, which is started again if another game has been played since.
    fn resume(&mut self, game: usize) -> Result<Play<'a>> {
        if let Some((_, play)) = self.running.take_if(|(number, _)| *number == game) {
            return Ok(play);
        }
        self.put_aside();
        let run = self.games[game].run.take().expect("a game without a process has a record");
        let play = Play::after(self.dialogue.budget, run.start.clone(), &run.lines)?;
        if play.run().turns != run.turns {
            self.games[game].is_unsteady = true;
            // The replies so far are no part of the new run.
            self.games[game].replies.retain(|turns| *turns.end() < play.run().turns.len());
        }
        Ok(play)
    }

    fn put_aside(&mut self) {
        if let Some((game, play)) = self.running.take() {
            self.games[game].run = Some(play.run().clone());
        }
    }

    fn note_broken(&mut self) {
        self.broken_games += 1;
        self.is_incomplete = true;
    }

    /// Keeps the turns from `first` on as the game's next reply. `turn` is all of them as one.
    fn reply(&mut self, game: usize, first: usize, turn: &Turn) -> Response {
        let last = self.run(game).lines.len();
        // A question may end in the same words as the prompt for a move.
        let asks = || matches!(Prompt::ending(&turn.text).asks(), Asks::YesOrNo | Asks::AnotherGame);
        let asked = last > first || (turn.end.is_none() && asks());
        if turn.phase() == Phase::Failed {
            self.note_broken();
        }
        self.text_kept += turn.text.len();
        let id = ReplyId { game, step: self.games[game].replies.len() };
        self.games[game].replies.push(first..=last);
        self.games[game].is_over = turn.end.is_some();
        Response::Reply { id, text: text::plain(&turn.text), ended: turn.end.is_some(), asked }
    }
}

impl PlayedGame {
    fn after(run: Option<Run>, replies: Vec<RangeInclusive<usize>>) -> Self {
        Self {
            run,
            replies,
            is_over: false,
            has_ended_early: false,
            is_unsteady: false,
            failed_branches: Vec::new(),
        }
    }
}

fn nothing(game: usize) -> Response {
    let id = ReplyId { game, step: MOST_MOVES_IN_A_GAME };
    Response::Reply { id, text: String::new(), ended: true, asked: false }
}
