//! Finds out what a prompt is for, in runs of its own, so that a wrong answer costs the program nothing.
//!
//! A prompt asks for a move if two keys bring different text and then the game again. Otherwise its
//! answers are tried, depth first, until one leads to such a prompt.

use super::observer::{Expectation, Observer};
use super::way::{Answer, Choice, Destination, Way};
use crate::common::dice::game_seed;
use crate::common::error::Result;
use crate::engine::lexicon::questions::USUAL_ANSWERS;
use crate::engine::prompt::{Aim, Asks, Prompt};
use crate::engine::readers::literals;
use crate::engine::readers::offers::{is_number, offers_moves};
use crate::engine::readers::words::{distinct, is_worded, words};
use crate::model::program::{Phase, Play, Program, Run, Start};
use std::collections::BTreeSet;
use tracing::info;

pub const MOST_QUESTIONS_IN_A_ROW: usize = 12;
const MOST_RUNS: usize = 200;
const MOST_VALUES_IN_AN_ANSWER: usize = 3;

/// After so many hangs only numbers are tried, and after twice as many nothing.
const HANGS_THAT_CALL_FOR_NUMBERS: usize = 2;

/// So many keys that do not come back to the game show that a prompt takes no moves.
const MOST_STRAY_KEYS: usize = 3;

/// The questions between two moves are answered by rank alone, with so many choices of first answer.
const FIRST_ANSWERS_TRIED: usize = 3;
const LINES_TO_COME_BACK: usize = 6;
/// A cat ends about one game in 30 on its first step, and so five running once in 24 million.
const OTHER_GAMES_TRIED: u64 = 4;

pub struct Probe<'a> {
    program: &'a dyn Program,
    observer: &'a dyn Observer,
    aim: Aim,
    expectation: Expectation,
    /// The ids of the prompts that are known to ask for a move.
    moves: &'a BTreeSet<String>,
    /// The index of the first turn that follows an answer.
    first_reply: usize,
    /// The words of the turns that have been explored, and whether each showed the start.
    explored: BTreeSet<(Vec<String>, Option<bool>)>,
    /// Some prompt refused one answer and took another.
    was_refused: bool,
    offers_another_game: bool,
    has_seen_game: bool,
    hangs: usize,
    pub runs: usize,
    /// It tries only the likely answers.
    pub is_brief: bool,
    pub trusts_dictated: bool,
    /// The same seed and lines gave other text, so differences between runs prove nothing.
    pub is_unrepeatable: bool,
}

/// What came of typing the game's keys at a prompt.
#[derive(Default)]
struct KeyReplies {
    differ: bool,
    redraw_the_game: bool,
    /// One got a reply in words, and the program waited again.
    get_words: bool,
    /// One ended the program, or made it fail.
    stop: bool,
}

/// Which of two ways is taken: the later one here.
#[derive(PartialEq, PartialOrd)]
enum Merit {
    FailsToQuit,
    Fails,
    StartsOver,
    Exits,
    /// The program has failed on what it asked for, and leaving would only hide that.
    FailsAsAsked,
    MayGoOn,
    GoesOn,
}

impl<'a> Probe<'a> {
    pub fn new(
        program: &'a dyn Program,
        observer: &'a dyn Observer,
        aim: Aim,
        expectation: Expectation,
        moves: &'a BTreeSet<String>,
    ) -> Self {
        Self {
            program,
            observer,
            aim,
            expectation,
            moves,
            first_reply: 0,
            explored: BTreeSet::new(),
            was_refused: false,
            offers_another_game: false,
            has_seen_game: false,
            hangs: 0,
            runs: 0,
            is_brief: false,
            trusts_dictated: true,
            is_unrepeatable: false,
        }
    }

    /// The way on from where the run waits, if one can be confirmed.
    pub fn find_way(&mut self, run: &Run) -> Result<Option<Way>> {
        self.first_reply = run.turns.len();
        self.explore(run, &mut Vec::new())
    }

    /// `above` holds the ids of the prompts that led here.
    fn explore(&mut self, run: &Run, above: &mut Vec<String>) -> Result<Option<Way>> {
        let prompt = Prompt::of(run);
        let arrival = |destination: fn(String) -> Destination| Way::at(destination(prompt.id.clone()));
        let is_dictated = self.trusts_dictated && self.observer.is_dictated(&prompt.text);
        if !above.is_empty() && (self.moves.contains(&prompt.id) || is_dictated) {
            return Ok(Some(self.unless_new_game(run, arrival(Destination::Move))));
        }
        info!("Probing the prompt \"{}\"", prompt.text);
        if self.observer.takes_moves(run)? {
            return Ok(Some(self.unless_new_game(run, arrival(Destination::Move))));
        }
        self.offers_another_game |= prompt.asks() == Asks::AnotherGame;
        let (game_keys, is_opening) = (self.observer.keys(&run.last().text), self.aim == Aim::Begin);
        let (text, takes_letters) = (&run.last().text, !game_keys.iter().all(|key| is_number(key)));
        // A letter can hang a program that reads a number, so there the keys are tried last.
        let may_derail = takes_letters && prompt.wants_a_number() && !self.observer.shows_game(text);
        let mut keys =
            if may_derail { KeyReplies::default() } else { self.try_keys(run, &prompt, &game_keys)? };
        if is_opening && keys.stop && !keys.differ && self.observer.shows_game(&run.turns_from(0).text) {
            keys = self.keys_that_differ_in_another_game(run, &prompt, &game_keys)?.unwrap_or(keys);
        }
        // A key may be one of a menu's answers, so before the game has been seen, keys that differ settle nothing.
        self.has_seen_game |= keys.redraw_the_game || self.observer.shows_game(&run.turns_from(0).text);
        let is_settled = keys.differ && (self.has_seen_game || !is_opening);
        let found = if is_settled { None } else { self.try_answers(run, &prompt, above)? };
        let found = found.filter(|way| !above.is_empty() || self.is_confirmed(way));
        let leads_nowhere = |way: &Way| way.move_prompt().map_or(is_opening, |id| id == prompt.id);
        if may_derail && found.as_ref().is_none_or(leads_nowhere) {
            keys = self.try_keys(run, &prompt, &game_keys)?;
        }
        // A game whose keys are all broken still asks for moves, and is to be judged on them.
        let has_tried_all = self.runs < MOST_RUNS;
        let is_mute =
            has_tried_all && !keys.get_words && (text.trim().is_empty() || self.observer.shows_game(text));
        let is_idle = keys.redraw_the_game
            || (prompt.offers_moves() && prompt.asks() != Asks::Pause)
            || (is_mute && !may_derail && (is_opening || prompt.is_silent));
        Ok(match found {
            Some(way) if keys.differ && self.has_seen_game && !leads_nowhere(&way) => Some(way),
            _ if keys.differ => Some(self.unless_new_game(run, arrival(Destination::Move))),
            Some(way) if keys.stop && keys.redraw_the_game && way.move_prompt() == Some(&prompt.id) => {
                Some(self.unless_new_game(run, arrival(Destination::Move)))
            }
            Some(way) if !is_idle || self.shows_a_question(&prompt, &way) => Some(way),
            _ => is_idle.then(|| self.unless_new_game(run, arrival(Destination::IdleMove))),
        })
    }

    /// Whether this way on shows a prompt to be a question, though it looks like one for a move.
    fn shows_a_question(&self, prompt: &Prompt, way: &Way) -> bool {
        match &way.leads_to {
            Destination::Move(_) => true,
            Destination::IdleMove(id) => *id != prompt.id && !prompt.offers_moves(),
            // An ending may be a crash on a key, unless the game has gone silent where it could be over.
            _ => self.aim != Aim::Begin && (!prompt.offers_moves() || (prompt.is_silent && self.is_over())),
        }
    }

    /// A cat that starts beside the player may end the game on nearly any key.
    fn keys_that_differ_in_another_game(
        &mut self,
        run: &Run,
        prompt: &Prompt,
        game_keys: &[String],
    ) -> Result<Option<KeyReplies>> {
        for index in 0..if self.program.may_use_chance() { OTHER_GAMES_TRIED } else { 0 } {
            let start = Start { seed: game_seed(run.start.seed, index), ..run.start.clone() };
            let other = Play::after(self.program, start, &run.lines)?.finish()?;
            if other.last().end.is_none() && Prompt::of(&other).id == prompt.id {
                let keys = self.try_keys(&other, prompt, game_keys)?;
                if keys.differ {
                    return Ok(Some(keys));
                }
            }
        }
        Ok(None)
    }

    fn try_keys(&mut self, run: &Run, prompt: &Prompt, game_keys: &[String]) -> Result<KeyReplies> {
        let offered = prompt.offered();
        let offers_moves = prompt.offers_moves()
            || game_keys.iter().filter(|key| !is_number(key) && offered.contains(key)).count() >= 4;
        let nonsense = if game_keys.iter().all(|key| is_number(key)) { "9" } else { "z" };
        let mut lines: Vec<&str> = game_keys.iter().map(String::as_str).collect();
        let may_be_an_answer = |key: &str| !offers_moves && key != nonsense && prompt.suggests(key);
        lines.sort_by_key(|key| may_be_an_answer(key));
        let own = offered.iter().filter(|key| offers_moves && !game_keys.contains(key) && *key != nonsense);
        lines.extend(own.map(String::as_str).chain([nonsense]));
        let without_echo = |text: &str| {
            lines.iter().fold(text.to_lowercase(), |text, line| text.replace(&line.to_lowercase(), ""))
        };
        let (mut keys, mut replies, mut strays) = (KeyReplies::default(), BTreeSet::new(), 0);
        for line in &lines {
            let is_hopeless = replies.is_empty() && strays >= MOST_STRAY_KEYS;
            if keys.differ || is_hopeless || self.hangs >= HANGS_THAT_CALL_FOR_NUMBERS {
                break;
            }
            let reply = match may_be_an_answer(line) {
                true => self.redraw(run, prompt, line)?,
                false => self.come_back(run, prompt, line, &mut keys)?,
            };
            match reply {
                Some(text) => {
                    keys.redraw_the_game |= self.observer.shows_game(&text);
                    replies.insert(without_echo(&text));
                    keys.differ = replies.len() > 1 && !self.is_unrepeatable;
                }
                None => strays += usize::from(!may_be_an_answer(line)),
            }
        }
        info!(
            "  The keys {lines:?} do {}",
            if keys.differ { "different things" } else { "nothing different" }
        );
        Ok(keys)
    }

    /// What follows a key, if that is the game and then this prompt again.
    fn redraw(&mut self, run: &Run, prompt: &Prompt, key: &str) -> Result<Option<String>> {
        let play =
            self.replay(run, key)?.filter(|play| play.is_waiting() && Prompt::of(play.run()).id == prompt.id);
        Ok(play.map(|play| play.run().last().text.clone()).filter(|text| self.observer.shows_game(text)))
    }

    /// All that follows a key, if it leads back to this prompt or to one for a move.
    fn come_back(
        &mut self,
        run: &Run,
        prompt: &Prompt,
        key: &str,
        keys: &mut KeyReplies,
    ) -> Result<Option<String>> {
        for first in 0..FIRST_ANSWERS_TRIED {
            let Some(mut play) = self.replay(run, key)? else { break };
            if !play.is_waiting() {
                keys.stop = true;
                break;
            }
            keys.get_words |= is_worded(&play.run().last().text);
            let mut asked: Vec<String> = Vec::new();
            while play.is_waiting() && asked.len() <= LINES_TO_COME_BACK {
                let next = Prompt::of(play.run());
                // The first prompt for a move may be worded like no later one.
                let is_next_move = asked.is_empty()
                    && (prompt.offers_moves() || (self.aim == Aim::Begin && offers_moves(&run.last().text)))
                    && next.offers_moves()
                    && [run, play.run()].iter().all(|run| self.observer.shows_game(&run.last().text));
                if next.id == prompt.id || self.moves.contains(&next.id) || is_next_move {
                    return Ok(Some(play.run().turns_from(run.turns.len()).text));
                }
                let answers = self.likely_answers(&next, Aim::GoOn);
                let times_asked = asked.iter().filter(|id| **id == next.id).count();
                self.hangs +=
                    usize::from(play.send(&answers[(first + times_asked) % answers.len()])?.has_hung());
                asked.push(next.id);
            }
        }
        Ok(None)
    }

    fn try_answers(&mut self, run: &Run, prompt: &Prompt, above: &mut Vec<String>) -> Result<Option<Way>> {
        if above.len() == MOST_QUESTIONS_IN_A_ROW {
            return Ok(None);
        }
        let mut answers = self.likely_answers(prompt, self.aim);
        // A second press of the quit key may be what confirms it.
        answers.extend(run.lines.last().filter(|_| self.aim == Aim::Quit && above.is_empty()).cloned());
        let likely = answers.len();
        let mut answers = distinct(answers.into_iter().chain(prompt.rare_answers(&run.last().text)));
        let mut best: Option<Way> = None;
        // The same words again are mostly a refusal, but may be the next page of a text.
        let mut asked_again = Vec::new();
        for rank in 0..if self.is_brief { likely } else { usize::MAX } {
            // Only a prompt that has refused all else is worth reading the source for.
            if rank == answers.len()
                && !prompt.is_silent
                && best.as_ref().is_none_or(|way| !self.is_goal(way))
            {
                let in_source = literals::answers_to(&prompt.text, self.program.literals());
                answers = distinct(answers.into_iter().chain(in_source));
            }
            let Some(answer) = &answers.get(rank).cloned() else { break };
            // Where nothing was refused, or an ending is due, the likely answers have shown all there is.
            let has_seen_enough = self.aim == Aim::Quit || self.expectation.may_end || asked_again.is_empty();
            if best.as_ref().is_some_and(|way| self.is_goal(way) || (rank >= likely && has_seen_enough)) {
                break;
            }
            if self.hangs >= HANGS_THAT_CALL_FOR_NUMBERS * (1 + usize::from(is_number(answer))) {
                continue;
            }
            let Some(play) = self.replay(run, answer)? else { break };
            let next = Prompt::of(play.run());
            if play.is_waiting() && (next.id == prompt.id || next.is_silent || above.contains(&next.id)) {
                info!("  `{answer}` is refused");
                // It may be waiting for more, as for a last name after a first.
                if next.is_silent && !prompt.is_silent && rank < likely && answer.chars().count() == 1 {
                    let several =
                        (2..=MOST_VALUES_IN_AN_ANSWER).map(|times| vec![answer.as_str(); times].join(" "));
                    answers.splice(likely..likely, several);
                }
                asked_again.push((answer.clone(), play.run().clone(), next));
            } else {
                let next = play.run().clone();
                drop(play);
                self.follow(run, prompt, answer, &next, above, &mut best)?;
            }
        }
        self.was_refused |= best.is_some() && asked_again.iter().any(|(.., next)| !next.is_silent);
        for (answer, again, next) in asked_again {
            let is_wanted = best.as_ref().is_none_or(|way| self.aim == Aim::Begin && !self.is_goal(way));
            if is_wanted && !self.is_brief && (next.id == prompt.id || !above.contains(&next.id)) {
                self.follow(run, prompt, &answer, &again, above, &mut best)?;
            }
        }
        Ok(best)
    }

    /// Explores what an answer has led to, and keeps the better way.
    fn follow(
        &mut self,
        run: &Run,
        prompt: &Prompt,
        answer: &str,
        next: &Run,
        above: &mut Vec<String>,
        best: &mut Option<Way>,
    ) -> Result<()> {
        let mut gist: Vec<String> =
            words(&next.last().text).filter(|word| word.chars().count() > 1).collect();
        gist.retain(|word| *word != answer.to_lowercase());
        gist.push(Prompt::of(next).id);
        // A new game has the same words as the one in play.
        let outlook = (gist, self.observer.is_at_start(&next.last().text));
        let found = match next.last().phase() {
            Phase::Ended => Some(Way::at(Destination::Exit)),
            Phase::Failed => Some(Way::at(Destination::Failure)),
            Phase::Waiting if !self.explored.insert(outlook) => None,
            Phase::Waiting => {
                above.push(prompt.id.clone());
                let found = self.explore(next, above);
                above.pop();
                found?
            }
        };
        let Some(mut way) = found else { return Ok(()) };
        info!("  `{answer}` leads to {}", way.leads_to.in_words());
        self.was_refused &= way.leads_to != Destination::NewGame;
        way.answers.insert(0, self.answer(run, prompt, answer));
        if best.as_ref().is_none_or(|best| self.merit(&way) > self.merit(best)) {
            *best = Some(way);
        }
        Ok(())
    }

    fn answer(&self, run: &Run, prompt: &Prompt, line: &str) -> Answer {
        let offered = prompt.answers(self.aim);
        let is_choice = offered.len() > 1 && prompt.asks() != Asks::Pause && self.aim != Aim::Quit;
        let choice = |answer: &String| Choice {
            question: prompt.text.clone(),
            answer: answer.clone(),
            aim: self.aim,
            prompt: prompt.id.clone(),
            start: run.start.clone(),
            lines: run.lines.clone(),
        };
        let others = offered.iter().filter(|other| is_choice && !other.eq_ignore_ascii_case(line));
        Answer {
            prompt: prompt.id.clone(),
            line: line.to_owned(),
            is_offered: offered.iter().any(|other| other == line),
            others: others.map(choice).collect(),
        }
    }

    fn likely_answers(&self, prompt: &Prompt, aim: Aim) -> Vec<String> {
        let known = self.observer.answers(&prompt.text).into_iter().chain(prompt.answers(aim));
        let mut answers = distinct(known.chain(USUAL_ANSWERS.map(str::to_owned)));
        if prompt.wants_a_number() && prompt.asks() != Asks::Pause {
            answers.sort_by_key(|answer| !is_number(answer));
        }
        answers
    }

    /// The same run again with one more line, unless it does not come to the same prompt.
    fn replay(&mut self, run: &Run, line: &str) -> Result<Option<Play<'a>>> {
        if self.runs == MOST_RUNS {
            return Ok(None);
        }
        self.runs += 1;
        let mut play = Play::after(self.program, run.start.clone(), &run.lines)?;
        self.is_unrepeatable |= play.run().turns != run.turns;
        if !play.is_waiting() || Prompt::of(play.run()).id != Prompt::of(run).id {
            return Ok(None);
        }
        self.hangs += usize::from(play.send(line)?.has_hung());
        Ok(Some(play))
    }

    /// `arrival` is at a prompt for a move, which after an answer may be that of another game.
    fn unless_new_game(&self, run: &Run, arrival: Way) -> Way {
        let Expectation { may_end, may_be_at_start } = self.expectation;
        if self.aim == Aim::Begin || run.turns.len() == self.first_reply {
            return arrival;
        }
        let questions = run.turns[self.first_reply - 1..run.lines.len()].iter();
        let questions: Vec<Prompt> = questions.map(|turn| Prompt::ending(&turn.text)).collect();
        // After a mere pause, a player who is back at the start was sent there by the game.
        let had_a_choice = || questions.iter().any(|question| question.answers(self.aim).len() > 1);
        let has_shown_the_start = || {
            let mut earlier = run.turns[..self.first_reply].iter().take(MOST_QUESTIONS_IN_A_ROW + 1);
            earlier.any(|turn| self.observer.is_at_start(&turn.text) == Some(true))
        };
        match self.observer.is_at_start(&run.turns_from(self.first_reply).text) {
            Some(false) => arrival,
            _ if questions.iter().any(|question| question.asks() == Asks::AnotherGame) => {
                Way::at(Destination::NewGame)
            }
            Some(true) if may_be_at_start && may_end => Way::at(Destination::SameOrNewGame),
            Some(true) if !may_be_at_start && (may_end || had_a_choice()) => Way::at(Destination::NewGame),
            // A new game would show its start, as the first did.
            None if may_end && has_shown_the_start() => Way::at(Destination::SameOrNewGame),
            None if may_end => Way::at(Destination::NewGame),
            _ => arrival,
        }
    }

    /// Whether an ending would be no surprise.
    fn is_over(&self) -> bool {
        self.expectation.may_end || self.offers_another_game || self.aim == Aim::Quit
    }

    fn is_goal(&self, way: &Way) -> bool {
        if self.aim == Aim::Quit { way.leads_to == Destination::Exit } else { way.move_prompt().is_some() }
    }

    fn merit(&self, way: &Way) -> Merit {
        let is_as_asked = || way.answers.iter().all(|answer| answer.is_offered);
        match way.leads_to {
            Destination::Move(_) | Destination::IdleMove(_) if self.aim == Aim::Quit => Merit::FailsToQuit,
            Destination::Move(_) | Destination::IdleMove(_) => Merit::GoesOn,
            Destination::SameOrNewGame => Merit::MayGoOn,
            Destination::Failure if !self.is_over() && is_as_asked() => Merit::FailsAsAsked,
            Destination::Exit => Merit::Exits,
            Destination::NewGame => Merit::StartsOver,
            Destination::Failure => Merit::Fails,
        }
    }

    /// A program that stops on one answer and refuses others may have a right one that was not tried.
    fn is_confirmed(&self, way: &Way) -> bool {
        match way.leads_to {
            Destination::Exit => self.aim != Aim::Begin && (self.is_over() || !self.was_refused),
            Destination::Failure => !self.was_refused || way.answers.iter().all(|answer| answer.is_offered),
            _ => true,
        }
    }
}
