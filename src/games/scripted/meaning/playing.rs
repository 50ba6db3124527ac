//! Types a script into a program, past the pauses and the closing that it adds of its own.

use super::solution::AnswerKey;
use crate::common::error::Result;
use crate::common::files::Files;
use crate::common::text;
use crate::engine::dialogue::pauses;
use crate::engine::prompt::{Aim, Asks, Prompt};
use crate::games::scripted::case::Script;
use crate::games::scripted::witness::Runs;
use crate::model::program::{End, Program, Run};
use crate::model::transcript::{Recorder, Transcript};
use std::cell::RefCell;
use std::collections::BTreeMap;

const MOST_PAUSES_IN_A_ROW: usize = 5;
const MOST_PROBES: usize = 8;

#[derive(Clone)]
pub struct Played {
    pub transcript: Transcript,
    script_turns: Vec<usize>,
}

pub struct ScriptPlayer<'a> {
    pub program: &'a dyn Program,
    pub key: &'a AnswerKey,
    pub own_files: &'a Files,
    /// By a prompt's id, the line that gets past it, or none if it takes a line of the script.
    pub ways: RefCell<BTreeMap<String, Option<String>>>,
}

impl Played {
    pub fn beside<'a>(&'a self, script: Script<'a>) -> Runs<'a> {
        Runs { expected: script.expected, actual: &self.transcript, script_turns: &self.script_turns }
    }

    /// The run as it stood at each prompt that took a line.
    pub fn prompts(&self) -> impl Iterator<Item = Run> {
        let run = &self.transcript.run;
        (0..run.lines.len()).map(|turn| Run {
            lines: run.lines[..turn].to_vec(),
            turns: run.turns[..=turn].to_vec(),
            ..run.clone()
        })
    }
}

impl ScriptPlayer<'_> {
    /// `index` is the script's in the key. `is_one_round` says that every run of the solution ends alike.
    pub fn play(&self, script: Script, index: usize, is_one_round: bool) -> Result<Played> {
        let expected = &script.expected.run;
        let mut recorder = Recorder::start(self.program, script.start(self.own_files))?;
        let mut script_turns = vec![0];
        for (turn, line) in expected.lines.iter().enumerate() {
            let is_solutions_pause =
                line.trim().is_empty() && pauses::is_announced(&expected.turns[turn].text);
            if !is_solutions_pause && recorder.last().text != expected.turns[turn].text {
                self.get_past_pauses(&mut recorder, &mut script_turns)?;
            }
            if recorder.is_waiting() && (!is_solutions_pause || pauses::is_announced(&recorder.last().text)) {
                recorder.send_all(&[line])?;
                script_turns.push(turn + 1);
            }
        }
        let sheet = &self.key.sheets[index];
        let ends_on_an_answer = !self.key.due(index, sheet.on(sheet.turns - 1..sheet.pages())).is_empty();
        let transcript = match script.expected.last().end {
            _ if script.expected.at_end_of_input.is_some() => {
                self.get_past_pauses(&mut recorder, &mut script_turns)?;
                recorder.close_input()?;
                recorder.finish()?
            }
            _ if !recorder.is_waiting() => recorder.finish()?,
            _ if self.is_behind(&recorder, script, index) => after_end_of_input(recorder, script)?,
            Some(_) => closed(recorder, ends_on_an_answer && is_one_round)?,
            None => {
                self.get_past_pauses(&mut recorder, &mut script_turns)?;
                recorder.finish()?
            }
        };
        script_turns.resize(transcript.run.turns.len(), expected.lines.len());
        Ok(Played { transcript, script_turns })
    }

    fn get_past_pauses(&self, recorder: &mut Recorder, script_turns: &mut Vec<usize>) -> Result<()> {
        for _ in 0..MOST_PAUSES_IN_A_ROW {
            let may_be_one = !self.ways.borrow().is_empty() || pauses::is_announced(&recorder.last().text);
            if !recorder.is_waiting() || !may_be_one {
                break;
            }
            let prompt = Prompt::of(recorder.run());
            let is_known = self.ways.borrow().contains_key(&prompt.id);
            if !is_known
                && prompt.asks() == Asks::Pause
                && !prompt.is_silent
                && self.ways.borrow().len() < MOST_PROBES
            {
                let way = pauses::way_past(self.program, recorder.run())?;
                self.ways.borrow_mut().insert(prompt.id.clone(), way.map(str::to_owned));
            }
            let Some(line) = self.ways.borrow().get(&prompt.id).cloned().flatten() else { break };
            recorder.send_all(&[line])?;
            script_turns.push(script_turns[script_turns.len() - 1]);
        }
        Ok(())
    }

    /// A line that may get past this prompt, if it is a pause in other words or asks whether to go on.
    pub fn guess_way(&self, run: &Run) -> Result<Option<String>> {
        let prompt = Prompt::of(run);
        Ok(match prompt.asks() {
            _ if prompt.is_silent
                || prompt.text.is_empty()
                || self.ways.borrow().contains_key(&prompt.id) =>
            {
                None
            }
            Asks::YesOrNo | Asks::AnotherGame => prompt.answers(Aim::Begin).into_iter().next(),
            _ => pauses::way_past(self.program, run)?.map(str::to_owned),
        })
    }

    /// It has said nothing where an answer is due, so it may read all its input before it answers.
    fn is_behind(&self, recorder: &Recorder, script: Script, index: usize) -> bool {
        let is_mute = |text: &str| {
            let plain = text::plain(text);
            let mut lines = plain.lines().filter(|line| !line.trim().is_empty());
            lines.next().is_none_or(|only| {
                lines.next().is_none()
                    && only.trim_end().ends_with([':', '?', '>'])
                    && !pauses::is_new_prompt(recorder.run())
            })
        };
        let sheet = &self.key.sheets[index];
        let has_answer = |pages| !self.key.due(index, sheet.on(pages)).is_empty();
        let has_said_nothing = recorder.run().turns[1..].iter().all(|turn| is_mute(&turn.text));
        let is_over = script.expected.last().end.is_some();
        script.scenario.end_of_input != Some(false)
            && ((has_said_nothing && has_answer(1..sheet.pages()))
                || (is_over && is_mute(&recorder.last().text) && has_answer(sheet.turns - 1..sheet.turns)))
    }
}

/// The solution never met the end of input, so only an answer counts of what that leads to.
fn after_end_of_input(mut recorder: Recorder, script: Script) -> Result<Transcript> {
    let before = recorder.transcript();
    recorder.send_all(script.unread())?;
    recorder.close_input()?;
    let mut after = recorder.finish()?;
    let has_printed = after.turns().skip(before.run.turns.len()).any(|turn| !turn.text.trim().is_empty());
    if after.last().has_hung() || (!has_printed && after.run.files_written.is_empty()) {
        return Ok(before);
    }
    if let Some(last) = after.at_end_of_input.as_mut().filter(|_| script.expected.last().end.is_none()) {
        last.end = Some(End::Exited(0));
    }
    Ok(after)
}

/// A program that has answered may pause, or offer another round, before it ends. Where `may_go_on`, the lab
/// has one round, and it may also just wait for another.
fn closed(mut recorder: Recorder, may_go_on: bool) -> Result<Transcript> {
    let mut transcript = recorder.transcript();
    let is_announced = pauses::is_announced(&recorder.last().text);
    let is_new = pauses::is_new_prompt(recorder.run());
    let refusal = pauses::refusal(recorder.run());
    recorder.send_all(refusal.as_slice())?;
    recorder.send_all(if is_announced || refusal.is_some() { &pauses::KEYS } else { &pauses::KEYS[..2] })?;
    let reads_all_first = transcript.turns().all(|turn| turn.text.trim().is_empty());
    if reads_all_first || (may_go_on && !is_announced && !Prompt::of(&transcript.run).is_request()) {
        recorder.close_input()?;
    }
    let whole = recorder.finish()?;
    let is_silent = whole.turns().skip(transcript.run.turns.len()).all(|turn| turn.text.trim().is_empty());
    match whole.last().end {
        Some(End::Exited(_)) if is_announced || is_new || is_silent || may_go_on => transcript.end_as(whole),
        Some(End::Failed(_)) if is_announced => return Ok(whole),
        _ if may_go_on => {
            transcript.end_as(whole);
            transcript.run.turns.last_mut().expect("a run has an opening").end = Some(End::Exited(0));
        }
        _ => {}
    }
    Ok(transcript)
}
