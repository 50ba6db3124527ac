//! Gets a program to its next move, past menus, pauses and questions, or to its end.
//!
//! Words only rank the answers. A `probe` decides among them, and `prompts` keeps what it found.

mod observer;
pub mod pauses;
mod probe;
mod prompts;
mod starts;
mod way;

pub use observer::{Expectation, Observer};
pub use starts::GAMES;
pub use way::Choice;

use super::budget::Budget;
use super::prompt::{Aim, Asks, Prompt};
use super::witness::stopped;
use crate::common::error::Result;
use crate::model::finding::{Loss, Witness};
use crate::model::program::{FailureKind, Phase, Play, Program, Run, Start, Turn};
use probe::{MOST_QUESTIONS_IN_A_ROW, Probe};
use prompts::{Known, Prompts};
use starts::Starts;
use std::cell::{Cell, RefCell};
use tracing::info;
use way::{Answer, Destination, Way};

/// Only a program whose last line never repeats needs so many runs for its probes.
const MOST_PROBE_RUNS: usize = 500;

/// Past so many in all, some prompt takes no answer that a thorough probe finds, and the rest are brief.
const MOST_THOROUGH_RUNS: usize = 1000;

pub struct Dialogue<'a> {
    pub budget: &'a Budget<'a>,
    /// The spec's seed.
    pub seed: u64,
    /// Given before whatever a probe would answer.
    chosen: Vec<Choice>,
    prompts: RefCell<Prompts>,
    starts: RefCell<Starts>,
    /// Since the prompts were last forgotten, and in all.
    probe_runs: Cell<usize>,
    all_probe_runs: Cell<usize>,
    doubts_the_opening: Cell<bool>,
    /// The start and the lines of each run, up to a prompt that was answered on a guess.
    guesses: RefCell<Vec<(Start, Vec<String>)>>,
    /// The first thing that kept a game from being followed.
    doubt: RefCell<Option<Loss>>,
}

impl<'a> Dialogue<'a> {
    pub fn new(budget: &'a Budget<'a>, seed: u64) -> Self {
        Self {
            budget,
            seed,
            chosen: Vec::new(),
            prompts: RefCell::default(),
            starts: RefCell::new(Starts::new(seed)),
            probe_runs: Cell::new(0),
            all_probe_runs: Cell::new(0),
            doubts_the_opening: Cell::new(false),
            guesses: RefCell::default(),
            doubt: RefCell::default(),
        }
    }

    pub fn choosing(self, chosen: &[Choice]) -> Self {
        Self { chosen: chosen.to_vec(), ..self }
    }

    /// The answers that the program offered and did not get, those of its opening first.
    pub fn other_choices(&self) -> Vec<Choice> {
        self.prompts.borrow().other_choices()
    }

    /// A new seed, which reaches even a program that never seeds its generator.
    pub fn next_start(&self) -> Start {
        Start { force_seed: self.budget.takes_seed(), ..Start::seeded(self.starts.borrow_mut().next_seed()) }
    }

    /// Starts a run, and gets it to its first move or its end. The turn holds all that it printed.
    pub fn open(&self, start: Start, observer: &dyn Observer) -> Result<(Play<'a>, Turn)> {
        let mut play = Play::start(self.budget, start)?;
        if !self.advance(&mut play, Aim::Begin, Expectation::default(), observer)? {
            // All of the opening is in doubt, however much of it a witness shows.
            self.guesses.borrow_mut().push((play.run().start.clone(), Vec::new()));
        }
        self.starts.borrow_mut().note(play.run());
        let opening = play.run().turns_from(0);
        Ok((play, opening))
    }

    /// The same, under other seeds if it fails. See [`Self::rare_failure`].
    pub fn open_under_any_seed(&self, start: Start, observer: &dyn Observer) -> Result<(Play<'a>, Turn)> {
        let (play, opening) = self.open(start.clone(), observer)?;
        if opening.phase() != Phase::Failed || !self.budget.may_use_chance() {
            return Ok((play, opening));
        }
        let retries = self.starts.borrow().retries();
        for _ in (0..retries).take_while(|_| !self.budget.is_spent()) {
            let other = self.open(Start { seed: self.next_start().seed, ..start.clone() }, observer)?;
            if other.1.phase() == Phase::Waiting {
                self.starts.borrow_mut().rare_failure.get_or_insert_with(|| play.run().clone());
                return Ok(other);
            }
        }
        self.starts.borrow_mut().note_steady_failure();
        Ok((play, opening))
    }

    /// A start that fails under one seed and not under another. So that every seed of a spec finds it or none
    /// does, this first tries enough more of `start`, unless the program has no use for chance.
    pub fn rare_failure(
        &self,
        mut start: impl FnMut() -> Start,
        observer: &dyn Observer,
    ) -> Result<Option<Run>> {
        let is_found = || self.starts.borrow().rare_failure.is_some();
        let tried = self.starts.borrow().good_starts();
        for _ in tried..GAMES {
            if is_found() || self.budget.is_low() || !self.budget.may_use_chance() {
                break;
            }
            self.open_under_any_seed(start(), observer)?;
        }
        Ok(self.starts.borrow().rare_failure.clone())
    }

    /// Types a move, and returns all that follows until the next one or the end. `None` if the game cannot
    /// be followed any further, which is never the program's loss.
    pub fn press(
        &self,
        play: &mut Play,
        key: &str,
        expectation: Expectation,
        observer: &dyn Observer,
    ) -> Result<Option<Turn>> {
        self.type_line(play, key, Aim::GoOn, expectation, observer)
    }

    /// The same for a key that is to end the game, so that any question is answered to that end.
    pub fn quit(&self, play: &mut Play, key: &str, observer: &dyn Observer) -> Result<Option<Turn>> {
        self.type_line(play, key, Aim::Quit, Expectation { may_end: false, may_be_at_start: true }, observer)
    }

    /// For a judge whose first games were played before it could read them.
    pub fn forget_all_but_the_opening(&self) {
        self.prompts.borrow_mut().forget_all_but_the_opening();
        self.doubt.take();
        self.probe_runs.set(0);
    }

    /// Learns the opening again, and probes even a dictated prompt in it. A program may throw its first line
    /// away there, as after a stray `cin.ignore()`.
    pub fn doubt_the_opening(&self) {
        self.prompts.take();
        self.doubts_the_opening.set(true);
    }

    /// Why some games were not played out, if the grader is to blame.
    pub fn doubt(&self) -> Option<Loss> {
        let why =
            "The program hangs so often, or is so slow, that the grader stopped before it had tried this.";
        self.doubt.borrow().clone().or_else(|| self.budget.is_spent().then(|| Loss::new(why)))
    }

    /// Whether a witness comes to a prompt at which the grader could only guess.
    pub fn rests_on_a_guess(&self, witness: &Witness) -> bool {
        let guesses = self.guesses.borrow();
        guesses.iter().any(|(start, lines)| *start == witness.start && witness.keys.starts_with(lines))
    }

    fn type_line(
        &self,
        play: &mut Play,
        line: &str,
        aim: Aim,
        expectation: Expectation,
        observer: &dyn Observer,
    ) -> Result<Option<Turn>> {
        if self.budget.is_spent() || !play.is_waiting() {
            return Ok(None);
        }
        play.send(line)?;
        let first = play.run().lines.len();
        let is_followed = self.advance(play, aim, expectation, observer)?;
        let turn = play.run().turns_from(first);
        let kind = turn.failure().map(|failure| failure.kind);
        if matches!(kind, Some(FailureKind::LongRun | FailureKind::Surroundings)) {
            self.note_doubt(stopped(&turn, "In the grader's surroundings"), play.run());
        }
        // What was printed before a window failed to open still counts. A run that was too long has no last turn.
        Ok((is_followed && kind != Some(FailureKind::LongRun)).then_some(turn))
    }

    /// Answers questions until the program asks for a move or ends, and returns whether it came to that.
    fn advance(
        &self,
        play: &mut Play,
        aim: Aim,
        expectation: Expectation,
        observer: &dyn Observer,
    ) -> Result<bool> {
        let asked_at = play.run().lines.len();
        let mut chosen: Vec<&Choice> = self.chosen.iter().filter(|choice| choice.aim == aim).collect();
        while play.is_waiting() {
            if play.run().lines.len() > asked_at + 2 * MOST_QUESTIONS_IN_A_ROW {
                return Ok(self.give_up(play.run(), asked_at));
            }
            let prompt = Prompt::of(play.run());
            if let Some(index) = chosen.iter().position(|choice| choice.prompt == prompt.id) {
                play.send(&chosen.remove(index).answer)?;
                continue;
            }
            let Some(way) = self.way_from(play.run(), &prompt, aim, expectation, observer)? else {
                return Ok(self.give_up(play.run(), asked_at));
            };
            if way.leads_to == Destination::SameOrNewGame {
                return Ok(false);
            }
            let last = Self::take(play, &way, &prompt, &chosen)?;
            if way.move_prompt() == Some(last.id.as_str()) && play.is_waiting() {
                self.prompts.borrow_mut().learn_move(aim, &last, &play.run().last().text);
                Self::end_if_started_over(play, asked_at, expectation, observer);
                break;
            }
        }
        Ok(true)
    }

    /// Gives a way's answers for as long as their prompts come, and returns the prompt that follows.
    fn take(play: &mut Play, way: &Way, first: &Prompt, chosen: &[&Choice]) -> Result<Prompt> {
        let mut prompt = first.clone();
        for (index, answer) in way.answers.iter().enumerate() {
            if (index > 0 && prompt.id != answer.prompt)
                || chosen.iter().any(|choice| choice.prompt == prompt.id)
            {
                break;
            }
            if way.leads_to == Destination::NewGame && index + 1 == way.answers.len() {
                play.end_after(play.run().lines.len());
            } else {
                play.send(&answer.line)?;
                prompt = Prompt::of(play.run());
            }
        }
        Ok(prompt)
    }

    /// A question that is asked after every move may begin another game after the last.
    fn end_if_started_over(
        play: &mut Play,
        asked_at: usize,
        expectation: Expectation,
        observer: &dyn Observer,
    ) {
        let run = play.run();
        let was_choice = |&turn: &usize| Prompt::ending(&run.turns[turn].text).answers(Aim::GoOn).len() > 1;
        if let Some(question) = (asked_at..run.lines.len()).rfind(was_choice)
            && expectation.may_end
            && !expectation.may_be_at_start
            && observer.is_at_start(&run.turns_from(question + 1).text) == Some(true)
        {
            play.end_after(question);
        }
    }

    fn way_from(
        &self,
        run: &Run,
        prompt: &Prompt,
        aim: Aim,
        expectation: Expectation,
        observer: &dyn Observer,
    ) -> Result<Option<Way>> {
        let trusts_dictated = aim != Aim::Begin || !self.doubts_the_opening.get();
        let here = || Some(Way::at(Destination::Move(prompt.id.clone())));
        let id = self.prompts.borrow().id(prompt, &run.last().text, expectation.may_end);
        match self.prompts.borrow().look_up(aim, &id, expectation.may_end) {
            Known::Move => return Ok(here()),
            Known::Way(way) => return Ok(Some(way)),
            Known::DeadEnd => return Ok(None),
            Known::Nothing if trusts_dictated && observer.is_dictated(&prompt.text) && !prompt.is_silent => {
                return Ok(here());
            }
            Known::Nothing if self.probe_runs.get() >= MOST_PROBE_RUNS => {
                return Ok(Some(self.guess(run, prompt, aim)));
            }
            Known::Nothing => {}
        }
        let moves = self.prompts.borrow().moves(aim).clone();
        let mut probe = Probe::new(self.budget, observer, aim, expectation, &moves);
        probe.trusts_dictated = trusts_dictated;
        probe.is_brief = self.all_probe_runs.get() >= MOST_THOROUGH_RUNS;
        let way = probe.find_way(run)?;
        self.all_probe_runs.set(self.all_probe_runs.get() + probe.runs);
        self.probe_runs.set(self.probe_runs.get() + probe.runs);
        if way.is_none() && probe.is_unrepeatable {
            return Ok(Some(self.guess(run, prompt, aim)));
        }
        match &way {
            Some(Way { answers, leads_to }) => {
                let lines: Vec<&str> = answers.iter().map(|answer| answer.line.as_str()).collect();
                info!(
                    "Learnt: from \"{}\", the lines {lines:?} lead to {}",
                    prompt.text,
                    leads_to.in_words()
                );
            }
            None => info!("Learnt: no answer to \"{}\" leads on", prompt.text),
        }
        self.prompts.borrow_mut().learn(aim, &id, expectation.may_end, way.as_ref());
        Ok(way)
    }

    /// Goes by the words alone, where no probe can decide.
    fn guess(&self, run: &Run, prompt: &Prompt, aim: Aim) -> Way {
        info!("Guessing what \"{}\" asks for", prompt.text);
        self.guesses.borrow_mut().push((run.start.clone(), run.lines.clone()));
        let Some(line) = prompt.answers(aim).into_iter().next().filter(|_| prompt.asks() != Asks::Unknown)
        else {
            return Way::at(Destination::IdleMove(prompt.id.clone()));
        };
        let answer = Answer { prompt: prompt.id.clone(), line, is_offered: true, others: Vec::new() };
        Way { answers: vec![answer], leads_to: Destination::Exit }
    }

    fn give_up(&self, run: &Run, asked_at: usize) -> bool {
        let why = "The program waits for an answer, and none that the grader tried led on.";
        let shown = Witness::of(run, asked_at, |_| String::new());
        self.doubt.borrow_mut().get_or_insert_with(|| Loss::new(why).shown_by(shown));
        false
    }

    fn note_doubt(&self, why: Loss, run: &Run) {
        let shown = Witness::of(run, run.lines.len(), |_| String::new());
        self.doubt.borrow_mut().get_or_insert_with(|| why.shown_by(shown));
    }
}
