//! What the script is given of one student. `script/student.js` has the same types.

use super::parts::{Tag, tags};
use crate::files::Files;
use crate::finding::Loss;
use crate::report::mistakes::override_lines;
use crate::report::problems::{self, Kind, Problem};
use crate::results::{CriterionResult, Status, SubmissionResult, two_places};
use crate::text;
use serde::Serialize;

/// The most source that the page holds for one student, so that a few huge submissions cannot swamp it.
const MOST_SOURCE_BYTES: usize = 256 * 1024;

#[derive(Serialize)]
pub struct Student<'a> {
    /// Without its losses, since a fault that blocks several criteria is told once, in `problems`.
    result: SubmissionResult,
    has_score: bool,
    tags: Vec<Tag>,
    problems: Vec<Told<'a>>,
    files: Vec<File<'a>>,
    rulings: Vec<Ruling<'a>>,
}

#[derive(Serialize)]
struct Told<'a> {
    criteria: Vec<&'a str>,
    is_extra: bool,
    losses: Vec<Quoted<'a>>,
}

#[derive(Serialize)]
struct Quoted<'a> {
    #[serde(flatten)]
    loss: &'a Loss,
    /// The line of source that it points to.
    code: Option<String>,
}

#[derive(Serialize)]
struct File<'a> {
    name: &'a str,
    /// `None` where there is no room for it.
    text: Option<&'a str>,
}

#[derive(Serialize)]
struct Ruling<'a> {
    /// `None` for the total.
    criterion: Option<&'a str>,
    score: f64,
    max: f64,
    lines: String,
}

pub fn of<'a>(result: &'a SubmissionResult, sources: &'a Files) -> Student<'a> {
    let problems = if result.status == Status::GraderError { Vec::new() } else { problems::of(result) };
    let mut outline = result.clone();
    outline.criteria.iter_mut().for_each(|criterion| criterion.losses.clear());
    Student {
        result: outline,
        has_score: result.has_score(),
        tags: tags(result),
        files: files(sources, &problems),
        problems: problems.iter().map(|problem| told(problem, sources)).collect(),
        rulings: rulings(result),
    }
}

fn told<'a>(problem: &Problem<'a>, sources: &Files) -> Told<'a> {
    let quoted = |&loss: &&'a Loss| {
        let line = loss.place.as_ref().and_then(|place| place.line_in(sources));
        Quoted { loss, code: line.map(|line| text::clip(line.trim(), 200)) }
    };
    Told {
        criteria: problem.criteria.iter().map(|criterion| criterion.id.as_str()).collect(),
        is_extra: problem.kind() == Kind::ExtraCredit,
        losses: problem.losses.iter().map(quoted).collect(),
    }
}

/// The text files. Those that a loss points to come first, and smaller ones get room before larger.
fn files<'a>(sources: &'a Files, problems: &[Problem]) -> Vec<File<'a>> {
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

fn rulings(result: &SubmissionResult) -> Vec<Ruling<'_>> {
    let ruling = |criterion, score, max| Ruling {
        criterion,
        score,
        max,
        lines: override_lines(&[&result.id], criterion, score),
    };
    let all_points = result.criteria.iter().map(|criterion| criterion.max).sum();
    let criteria = result
        .criteria
        .iter()
        .map(|CriterionResult { id, score, max, .. }| ruling(Some(id.as_str()), *score, *max));
    criteria.chain([ruling(None, result.score, two_places(all_points))]).collect()
}
