//! All the runs of one program, read in one way and held against the key.

use super::drawings::{Drawings, Drawn};
use super::fields::{Fields, TokenPart};
use super::messages::Messages;
use super::section::{AnswerDifference, Section};
use super::sheet::Sheet;
use super::solution::AnswerKey;
use super::texts::Texts;
use super::values::Values;
use crate::games::scripted::case::Script;
use crate::games::scripted::witness::Runs;
use std::ops::Range;

/// When an answer has to come.
#[derive(Clone, Copy, PartialEq)]
pub enum Timing {
    /// In the turn in which the solution gives it.
    ByTurn,
    /// At any time after the opening, in the solution's order.
    Overall,
}

/// One run of the program.
pub struct ScriptRun<'a> {
    pub script: Script<'a>,
    pub runs: Runs<'a>,
}

/// What was found in one run.
#[derive(Default)]
pub struct RunReading<'a> {
    /// The first thing that is wrong, and the pages that it is on.
    pub wrong: Option<(Range<usize>, AnswerDifference)>,
    pub unclear: Option<(Range<usize>, AnswerDifference)>,
    pub drawn: Vec<Drawn<'a>>,
    /// The pages before this one have been compared, and nothing on them is wrong.
    pub sound_pages: usize,
}

impl RunReading<'_> {
    fn note(&mut self, section: &Section, difference: Option<AnswerDifference>) {
        let Some(difference) = difference.filter(|_| !section.is_identical()) else { return };
        let is_wrong = !difference.is_unclear;
        let first = if is_wrong { &mut self.wrong } else { &mut self.unclear };
        if first.as_ref().is_none_or(|(pages, _)| section.pages.start < pages.start) {
            *first = Some((section.pages.clone(), difference));
        }
        self.sound_pages = self.sound_pages.min(section.pages.start);
    }

    /// What follows a mistake may be its consequence, and so shows nothing of how the program words things.
    fn is_telling(&self, section: &Section) -> bool {
        self.wrong.as_ref().is_none_or(|(pages, _)| section.pages.start <= pages.start)
    }
}

/// `entries` and `sheets` have one for each script, of which those that were not played are `None` and empty.
pub fn compare<'a>(
    key: &'a AnswerKey,
    entries: &'a [Option<ScriptRun<'a>>],
    sheets: &'a [Sheet],
    timing: Timing,
) -> Vec<RunReading<'a>> {
    let mut results: Vec<RunReading> = entries.iter().map(|_| RunReading::default()).collect();
    let mut all: Vec<Section> = Vec::new();
    for (run, entry) in entries.iter().enumerate() {
        let Some(entry) = entry else { continue };
        let stretches = stretches(&key.sheets[run], entry.runs, timing);
        results[run].sound_pages = stretches.last().map_or(0, |pages| pages.end);
        all.extend(
            stretches
                .into_iter()
                .map(|pages| Section::new(key, run, pages, entry.script.comparison, &sheets[run])),
        );
    }
    let telling = |results: &[RunReading]| {
        all.iter().filter(|section| results[section.run].is_telling(section)).collect::<Vec<_>>()
    };

    let drawings = Drawings::learn(&key.pictures, &telling(&results));
    for section in &all {
        if results[section.run].wrong.is_none() {
            let before = key.due(section.run, section.solution.on(0..section.pages.start)).pictures.last();
            let (drawn, difference) = drawings.read(section, before);
            results[section.run].drawn.extend(drawn);
            results[section.run].note(section, difference);
        }
    }
    let drawn: Vec<Vec<Range<usize>>> =
        results.iter().map(|result| result.drawn.iter().map(|drawn| drawn.rows.clone()).collect()).collect();
    let is_drawn = |run: usize, sentence: usize| {
        let is_unworded = || !crate::engine::readers::words::is_worded(&sheets[run].sentences[sentence].text);
        drawn[run].iter().any(|rows| rows.contains(&sentence)) && is_unworded()
    };

    let sections = telling(&results);
    let fields = Fields::read(sheets, &parts(key, sheets, &sections, is_drawn));
    let values = Values::learn(key, &fields, &sections);
    let of_values = values.differences();
    let is_early = |index: &usize| {
        let section = sections[*index];
        let is_wrong = |other: &usize| {
            of_values[*other].as_ref().is_some_and(|found| !found.is_unclear)
                && !sections[*other].is_identical()
        };
        !(0..*index)
            .rev()
            .take_while(|&other| sections[other].run == section.run)
            .any(|other| is_wrong(&other))
    };
    let early: Vec<&Section> = (0..sections.len()).filter(is_early).map(|index| sections[index]).collect();
    let messages = Messages::learn(key, &early, drawings.glyphs(), is_drawn, |run, sentence| {
        values.is_answer(run, sentence)
    });
    for (section, difference) in
        early.iter().zip(messages.differences()).chain(sections.iter().zip(of_values))
    {
        results[section.run].note(section, difference);
    }
    results
}

/// The pages that are compared together. The one on which the program failed is not compared, nor any after it.
fn stretches(solution: &Sheet, runs: Runs, timing: Timing) -> Vec<Range<usize>> {
    let has_failed = runs.actual.last().failure().is_some();
    let reached = runs.script_turn(runs.last_turn()).min(solution.turns - 1);
    let end = if has_failed { reached } else { solution.pages() };
    let mut starts: Vec<usize> = (0..=end).collect();
    if timing == Timing::Overall && !has_failed {
        starts.retain(|&page| page <= 1 || page >= solution.turns);
    }
    starts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

fn parts(
    key: &AnswerKey,
    sheets: &[Sheet],
    sections: &[&Section],
    is_drawn: impl Fn(usize, usize) -> bool,
) -> Vec<Vec<Vec<TokenPart>>> {
    let mut parts: Vec<Vec<Vec<TokenPart>>> =
        sheets.iter().map(|sheet| vec![Vec::new(); sheet.sentences.len()]).collect();
    let texts = Texts::learn(key, sections);
    for section in sections {
        for (sentence, own) in section.printed.clone().zip(texts.parts(section)) {
            if !is_drawn(section.run, sentence) {
                parts[section.run][sentence] = own;
            }
        }
    }
    parts
}
