//! What the script is given of one student. `script/student.js` has the same types.

use super::packing::Pool;
use super::parts::safe_json;
use crate::common::error::Result;
use crate::common::files::Files;
use crate::common::text;
use crate::model::finding::{Loss, Witness};
use crate::report::problems::{self, Kind, Problem};
use crate::report::{comparison, recipe};
use crate::score::results::{CriterionResult, Status, SubmissionResult};
use serde::Serialize;
use std::collections::BTreeMap;

/// The most source that the page holds for one student, so that a few huge submissions cannot swamp it.
const MOST_SOURCE_BYTES: usize = 256 * 1024;

/// In the file, each text and each problem's losses are a number in a pool that the class shares.
#[derive(Serialize)]
pub struct Student<'a, Text = &'a str, Losses = Vec<Shown<'a>>> {
    /// Without its losses, since a fault that blocks several criteria is told once, in `problems`.
    result: SubmissionResult,
    problems: Vec<Told<'a, Losses>>,
    files: Vec<File<'a, Text>>,
}

#[derive(Serialize)]
struct Told<'a, Losses> {
    criteria: Vec<&'a str>,
    is_extra: bool,
    losses: Losses,
}

#[derive(Serialize)]
pub struct Shown<'a> {
    #[serde(flatten)]
    loss: &'a Loss,
    /// The line of source that it points to.
    code: Option<String>,
    /// Why the student's own build may not show it.
    caveat: Option<&'static str>,
    /// One for each step of the witness.
    turns: Vec<Turn>,
}

#[derive(Serialize)]
struct Turn {
    cause: Option<String>,
    /// How many lines each side has in a block, and whether each side's are marked.
    blocks: Vec<(usize, usize, bool, bool)>,
    /// For each side, by marked line, what comes before the part that differs, and that part.
    parts: [BTreeMap<usize, [String; 2]>; 2],
}

#[derive(Serialize)]
struct File<'a, Text> {
    name: &'a str,
    /// `None` where there is no room for it.
    text: Option<Text>,
}

impl<'a> Student<'a> {
    /// Its problems are those that the grader found, so that a ruling hides nothing that it was made on.
    pub fn of(result: &'a SubmissionResult, sources: &'a Files) -> Self {
        let judged = result.criteria.iter().map(CriterionResult::as_judged);
        let problems = problems::among(judged.filter(|_| result.status != Status::GraderError));
        let mut outline = result.clone();
        outline.criteria.iter_mut().for_each(|criterion| criterion.losses.clear());
        Self {
            result: outline,
            files: files(sources, &problems),
            problems: problems.iter().map(|problem| told(problem, sources)).collect(),
        }
    }

    pub fn json(&self) -> Result<String> {
        safe_json(self)
    }

    pub(super) fn packed(self, texts: &mut Pool, losses: &mut Pool) -> Result<Student<'a, usize, usize>> {
        let problem = |told: Told<'a, _>| {
            Ok(Told { losses: losses.share(&told.losses)?, criteria: told.criteria, is_extra: told.is_extra })
        };
        let file = |file: File<'a, _>| {
            Ok(File { name: file.name, text: file.text.map(|text| texts.share(&text)).transpose()? })
        };
        Ok(Student {
            result: self.result,
            problems: self.problems.into_iter().map(problem).collect::<Result<_>>()?,
            files: self.files.into_iter().map(file).collect::<Result<_>>()?,
        })
    }
}

fn told<'a>(problem: &Problem<'a>, sources: &Files) -> Told<'a, Vec<Shown<'a>>> {
    let shown = |&loss: &&'a Loss| {
        let line = loss.place.as_ref().and_then(|place| place.line_in(sources));
        let turns =
            loss.witness.iter().flat_map(|witness| (0..witness.steps.len()).map(|step| turn(witness, step)));
        let caveat =
            loss.witness.as_ref().filter(|witness| witness.start.force_seed).map(|_| recipe::FORCED_SEED);
        Shown { loss, caveat, code: line.map(|line| text::clip(line.trim(), 200)), turns: turns.collect() }
    };
    Told {
        criteria: problem.criteria.iter().map(|criterion| criterion.id.as_str()).collect(),
        is_extra: problem.kind() == Kind::ExtraCredit,
        losses: problem.losses.iter().map(shown).collect(),
    }
}

fn turn(witness: &Witness, step: usize) -> Turn {
    let (lines, blocks) = (comparison::lines(witness, step), comparison::blocks(witness, step));
    let parts = [0, 1].map(|side| {
        let marked = blocks.iter().filter(|block| block.marked[side]);
        let pairs = marked.flat_map(|block| block.lines[side].clone().zip(block.lines[1 - side].clone()));
        let part = |(at, across): (usize, usize)| {
            let line = lines[side][at];
            let part = comparison::differing_part(line, lines[1 - side][across])?;
            Some((at, [&line[..part.start], &line[part]].map(str::to_owned)))
        };
        pairs.filter_map(part).collect()
    });
    Turn {
        parts,
        cause: (step > 0).then(|| recipe::cause(witness, step)),
        blocks: blocks
            .iter()
            .map(|block| (block.lines[0].len(), block.lines[1].len(), block.marked[0], block.marked[1]))
            .collect(),
    }
}

/// The text files. Those that a loss points to come first, and smaller ones get room before larger.
fn files<'a>(sources: &'a Files, problems: &[Problem]) -> Vec<File<'a, &'a str>> {
    let places =
        || problems.iter().flat_map(|problem| &problem.losses).filter_map(|loss| loss.place.as_ref());
    let is_unmarked = |name: &str| places().all(|place| place.file != name);
    let mut texts: Vec<(&str, &str)> = sources
        .iter()
        .filter_map(|(name, content)| Some((name.as_str(), str::from_utf8(content).ok()?)))
        .collect();
    texts.sort_by_key(|(name, text)| (is_unmarked(name), text.len()));
    let mut room = MOST_SOURCE_BYTES;
    let mut files = Vec::new();
    for (name, text) in texts {
        let left = room.checked_sub(text.len());
        room = left.unwrap_or(room);
        files.push(File { name, text: left.map(|_| text) });
    }
    files.sort_by_key(|file| (is_unmarked(file.name), file.name));
    files
}
