//! Judges runs by their answers alone: numbers, messages, text made from the input, and drawings.
//!
//! `solution` learns from the transcripts which is which. `playing` takes a program through every script, and
//! `reading` learns its own labels, words and glyphs across all those runs before any is compared.

mod drawings;
mod fields;
mod frame;
mod grid;
mod literals;
mod messages;
mod playing;
mod reading;
mod section;
mod sheet;
mod solution;
mod telling;
mod texts;
mod values;
mod vocabulary;

pub use literals::Literals;

use super::case::Script;
use super::fault::RunVerdict;
use super::schedule::{Judged, Slips, play_all};
use super::witness::Runs;
use crate::common::error::Result;
use crate::common::files::Files;
use crate::engine::budget::Budget;
use crate::engine::prompt::Prompt;
use crate::engine::readers::tokens::Commas;
use crate::engine::readers::words::distinct;
use crate::model::finding::{Legend, Loss};
use playing::{Played, ScriptPlayer};
use reading::{ScriptRun, Timing};
use sheet::{CommaReading, OpenPrompts, Sheet};
use solution::AnswerKey;
use std::collections::BTreeSet;
use telling::MeaningReport;

/// Each costs two short runs, and all the scripts again if it turns out to be a pause.
const MOST_PROMPTS_PROBED: usize = 4;

pub struct ByMeaning {
    key: AnswerKey,
    /// Every run of the solution ends, after the same number of lines.
    is_one_round: bool,
}

impl ByMeaning {
    pub fn learn(scripts: &[Script], literals: &Literals) -> Self {
        let length =
            |script: &Script| script.expected.last().end.as_ref().map(|_| script.expected.run.lines.len());
        let is_one_round =
            scripts.iter().all(|script| length(script).is_some() && length(script) == length(&scripts[0]));
        Self { key: AnswerKey::learn(scripts, literals), is_one_round }
    }

    pub fn flaw(&self) -> Option<String> {
        (!self.key.sheets.is_empty() && !self.key.has_answers()).then(|| {
            "the solution prints no answer in any scenario, but only prompts and other fixed text".to_owned()
        })
    }

    pub fn summary(&self) -> String {
        self.key.summary()
    }

    pub fn has_drawings(&self) -> bool {
        self.key.pictures.all().next().is_some()
    }

    pub fn legend(&self) -> Legend {
        self.key.pictures.legend()
    }

    /// Those that a scenario shows which is not hidden.
    pub fn visible_messages(&self, scripts: &[Script]) -> Vec<String> {
        let visible = (0..scripts.len()).filter(|&run| !scripts[run].scenario.hidden);
        let cases: BTreeSet<usize> = visible
            .flat_map(|run| self.key.due(run, 0..usize::MAX).messages)
            .map(|(_, case)| *case)
            .collect();
        cases.into_iter().map(|case| self.key.messages[case].pattern.clone()).collect()
    }

    /// `scripts` are those that it has learnt from.
    pub fn judge<'a>(
        &self,
        budget: &Budget,
        scripts: &[Script<'a>],
        own_files: &Files,
    ) -> Result<Judged<'a>> {
        let player = ScriptPlayer { program: budget, key: &self.key, own_files, ways: Default::default() };
        let played = self.play(&player, budget, scripts)?;
        let mut best = self.best_reading(scripts, &played);
        let is_wrong = |(script, verdict): &&(Script, RunVerdict)| {
            verdict.mistake().is_some() && !script.expected.run.lines.is_empty()
        };
        let first_wrong = best.verdicts.iter().find(is_wrong).map(|(script, _)| index_of(scripts, *script));
        let Some(first_wrong) = first_wrong else { return Ok(best) };
        let Some(run) = &played[first_wrong] else { return Ok(best) };
        // A prompt that the script has no line for would put every later line in the wrong place.
        let mut probed = BTreeSet::new();
        let solution = &scripts[first_wrong].expected.run.turns;
        for prefix in run.prompts() {
            let id = Prompt::of(&prefix).id;
            let is_the_solutions = solution.iter().any(|turn| turn.text == prefix.last().text);
            if probed.len() == MOST_PROMPTS_PROBED || budget.hangs() > 0 || wrong_runs(&best) == 0 {
                break;
            }
            if is_the_solutions || !probed.insert(id.clone()) {
                continue;
            }
            let Some(line) = player.guess_way(&prefix)? else { continue };
            player.ways.borrow_mut().insert(id.clone(), Some(line));
            let other = self.best_reading(scripts, &self.play(&player, budget, scripts)?);
            if wrong_runs(&other) < wrong_runs(&best) && other.verdicts.len() >= best.verdicts.len() {
                best = other;
            } else {
                player.ways.borrow_mut().insert(id, None);
            }
        }
        Ok(best)
    }

    /// A run for each script that was played.
    fn play(
        &self,
        player: &ScriptPlayer,
        budget: &Budget,
        scripts: &[Script],
    ) -> Result<Vec<Option<Played>>> {
        let play = |script| player.play(script, index_of(scripts, script), self.is_one_round);
        let runs =
            play_all(budget, scripts, play, |run| (&run.transcript, run.transcript.last().has_hung()))?;
        let mut played = vec![None; scripts.len()];
        for (script, run) in runs {
            played[index_of(scripts, script)] = Some(run);
        }
        Ok(played)
    }

    /// Where the output can be read in more ways than one, the way that is best for the program.
    fn best_reading<'a>(&self, scripts: &[Script<'a>], played: &[Option<Played>]) -> Judged<'a> {
        let mut best = self.read(scripts, played, Some(self.key.commas), Timing::ByTurn);
        if wrong_runs(&best) == 0 {
            return best;
        }
        let turns = || played.iter().flatten().flat_map(|run| run.transcript.turns());
        let is_grouped = |bytes: &[u8]| {
            bytes[1] == b',' && [0, 2, 3, 4].iter().all(|&place| bytes[place].is_ascii_digit())
        };
        let has_commas = turns().any(|turn| turn.readable().as_bytes().windows(5).any(is_grouped));
        let mut commas = vec![Some(self.key.commas)];
        if has_commas {
            commas = distinct([commas[0], Some(Commas::Thousands), Some(Commas::Separators), None]);
        }
        let timings = [Some(Timing::ByTurn), self.is_out_of_step(scripts, played).then_some(Timing::Overall)];
        let ways = timings
            .into_iter()
            .flatten()
            .flat_map(|timing| commas.iter().map(move |commas| (*commas, timing)));
        for (commas, timing) in ways.skip(1) {
            let other = self.read(scripts, played, commas, timing);
            if wrong_runs(&other) < wrong_runs(&best) {
                best = other;
            }
        }
        best
    }

    /// Somewhere it says no more than a prompt where an answer is due, so it may give that at another time.
    fn is_out_of_step(&self, scripts: &[Script], played: &[Option<Played>]) -> bool {
        let sheets = self.sheets(scripts, played, Some(self.key.commas));
        (0..scripts.len()).filter(|&run| played[run].is_some()).any(|run| {
            let (solution, sheet) = (&self.key.sheets[run], &sheets[run]);
            let is_mute = |page: usize| {
                sheet.sentences[sheet.on(page..page + 1)].iter().all(|sentence| sentence.is_prompt)
            };
            (1..solution.turns)
                .any(|page| !self.key.due(run, solution.on(page..page + 1)).is_empty() && is_mute(page))
        })
    }

    /// With no `commas`, each line has its own reading of them.
    fn sheets(&self, scripts: &[Script], played: &[Option<Played>], commas: Option<Commas>) -> Vec<Sheet> {
        let prompts = OpenPrompts::of(played.iter().flatten().map(|run| &run.transcript));
        let read = |(run, script): (usize, &Script)| match &played[run] {
            Some(played) => {
                let commas = commas.map_or(CommaReading::Like(&self.key.sheets[run]), CommaReading::Always);
                Sheet::read(*script, played.beside(*script), &prompts, commas)
            }
            None => self.key.sheets[run].emptied(),
        };
        scripts.iter().enumerate().map(read).collect()
    }

    fn read<'a>(
        &self,
        scripts: &[Script<'a>],
        played: &[Option<Played>],
        commas: Option<Commas>,
        timing: Timing,
    ) -> Judged<'a> {
        let sheets = self.sheets(scripts, played, commas);
        let entries: Vec<Option<ScriptRun>> = scripts
            .iter()
            .zip(played)
            .map(|(&script, played)| Some(ScriptRun { script, runs: played.as_ref()?.beside(script) }))
            .collect();
        let outcomes = reading::compare(&self.key, &entries, &sheets, timing);
        let telling = |run: usize| {
            let runs: Runs = entries[run].as_ref()?.runs;
            Some(MeaningReport {
                key: &self.key,
                run,
                script: scripts[run],
                runs,
                sheet: &sheets[run],
                outcome: &outcomes[run],
            })
        };
        let mut tellings: Vec<MeaningReport> = (0..scripts.len()).filter_map(telling).collect();
        let verdicts = tellings.iter().map(|telling| (scripts[telling.run], telling.verdict())).collect();
        tellings.sort_by_key(|telling| telling.script.scenario.hidden);
        let first =
            |slip: &dyn Fn(&MeaningReport) -> Option<Loss>| {
                Vec::from_iter(tellings.iter().find_map(|telling| {
                    Some(Loss { hidden: telling.script.scenario.hidden, ..slip(telling)? })
                }))
            };
        let has_spoken = sheets.iter().any(|sheet| !sheet.sentences.is_empty());
        let has_drawn = outcomes.iter().any(|outcome| !outcome.drawn.is_empty());
        Judged {
            verdicts,
            wording: Slips {
                slips: if has_spoken { first(&|telling| telling.wording_slip()) } else { Vec::new() },
                is_seen: has_spoken,
            },
            drawing: Slips {
                slips: first(&|telling| telling.drawing_slip()),
                is_seen: has_drawn || (has_spoken && !self.has_drawings()),
            },
            loses_to_wording: false,
        }
    }
}

fn index_of(scripts: &[Script], script: Script) -> usize {
    scripts.iter().position(|other| std::ptr::eq(other.expected, script.expected)).expect("it is one of them")
}

fn wrong_runs(judged: &Judged) -> usize {
    judged.verdicts.iter().filter(|(_, verdict)| verdict.mistake().is_some()).count()
}
