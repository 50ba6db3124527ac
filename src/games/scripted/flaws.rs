//! What is amiss in a recorded spec as a whole.

use super::case::Case;
use super::compare::OutputLine;
use crate::common::text;
use crate::engine::readers::words::is_worded;
use crate::model::program::{End, Turn};
use crate::model::transcript::Transcript;

/// Why the spec cannot tell a right program from a wrong one, if it cannot.
pub fn fatal(cases: &[Case]) -> Option<String> {
    let runs = || cases.iter().flat_map(|case| case.expected.iter().map(move |run| (case, run)));
    let (_, first) = runs().next()?;
    let is_fed = |case: &Case| !case.scenario.input.is_empty() || case.scenario.generator.is_some();
    let ends_at_once = |(case, run): (&Case, &Transcript)| {
        case.scenario.seed.is_none()
            && run.run.turns.len() == 1
            && run.run.turns[0] == first.run.turns[0]
            && run.run.files_written.is_empty()
    };
    let has_other_starts = runs().any(|(_, run)| run.run.start != first.run.start);
    if let Some(End::Exited(status)) = first.run.turns[0].end
        && runs().all(ends_at_once)
        && (cases.iter().any(is_fed) || (status != 0 && has_other_starts))
    {
        let said = match text::plain(&first.run.turns[0].text).trim().lines().last() {
            Some(line) => format!("after it prints \"{}\"", text::safe_line(&text::clip(line, 80))),
            None => "and prints nothing".to_owned(),
        };
        return Some(format!(
            "in every scenario the solution ends at once, with the status {status}, {said}. \
             It may lack a file or an argument"
        ));
    }
    let is_matched = |only: &[String]| {
        runs().any(|(case, run)| case.comparison.settings.only == only && !lines(case, run).is_empty())
    };
    let mut patterns = runs().map(|(case, _)| &case.comparison.settings.only).filter(|only| !only.is_empty());
    if let Some(only) = patterns.find(|only| !is_matched(only)) {
        return Some(format!("`only` matches nothing that the solution prints: '{}'", only.join("', '")));
    }
    let is_empty = |(case, run): (&Case, &Transcript)| {
        let has_status = case.comparison.settings.exit_status && run.last().end != Some(End::Exited(0));
        lines(case, run).is_empty() && run.run.files_written.is_empty() && !has_status
    };
    runs().all(is_empty).then(|| "nothing that the solution prints counts in any scenario".to_owned())
}

pub fn warnings(cases: &[Case]) -> Vec<String> {
    let mut warnings = Vec::new();
    let loses_layout = |case: &&Case| {
        let is_loose = case.comparison.settings.ignore_whitespace && !case.comparison.is_by_meaning();
        is_loose && case.expected.iter().any(|run| has_drawing(&lines(case, run)))
    };
    if let Some(case) = cases.iter().find(loses_layout) {
        warnings.push(format!(
            "Scenario {} prints a drawing, and white space is ignored, so a glyph in the wrong column would pass. \
             Under [compare], set `by = \"meaning\"` or `ignore_whitespace = false`.",
            case.scenario.id
        ));
    }
    warnings
}

fn lines(case: &Case, run: &Transcript) -> Vec<OutputLine> {
    case.comparison.lines(run.turns().map(Turn::readable), &[])
}

/// Rows of glyphs in which spaces hold places: they are indented unevenly, or have gaps of several.
fn has_drawing(lines: &[OutputLine]) -> bool {
    let is_row = |line: &OutputLine| !is_worded(&line.text) && !line.has_digit();
    let indent = |line: &OutputLine| line.text.len() - line.text.trim_start().len();
    let blocks = lines.chunk_by(|one, next| one.turn == next.turn && is_row(one) && is_row(next));
    blocks
        .filter(|rows| rows.len() > 1)
        .any(|rows| rows.iter().any(|row| indent(row) != indent(&rows[0]) || row.text.trim().contains("  ")))
}
