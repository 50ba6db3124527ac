//! A class for a terminal: a row per student, the commonest mistakes, and what needs a person.

use super::mistakes::{self, Mistake, Ruled};
use super::terminal::styles::{BAD, BOLD, DIM, GOOD, NOTICE, PLAIN};
use super::{recipe, some_of};
use crate::common::text::{self, count};
use crate::score::results::{Results, Status, SubmissionResult, Verdict, two_places};
use unicode_width::UnicodeWidthStr;

const MOST_NAMED: usize = 5;
/// Of any other list. The report has them all.
const MOST_LISTED: usize = 10;
/// A larger class is for a spreadsheet.
const MOST_ROWS: usize = 100;

/// Everything, with what the instructor must act on last, where it stays on the screen.
pub fn summary(results: &Results) -> String {
    let sections = [
        table(results),
        common_mistakes(results),
        errors(results),
        moved(results),
        warnings(results),
        totals(results),
    ];
    joined(sections)
}

/// The title, and a row per student.
pub fn table(results: &Results) -> String {
    let label = |result: &SubmissionResult| match &result.name {
        Some(name) if *name != result.id => format!("{}  {}", result.id, text::clip(name, 30)),
        _ => result.id.clone(),
    };
    let score = |result: &SubmissionResult| {
        if result.has_score() { format!("{} / {}", result.score, result.max) } else { "no score".to_owned() }
    };
    let widest = |cell: &dyn Fn(&SubmissionResult) -> String| {
        results.submissions.iter().map(|result| cell(result).width()).max().unwrap_or_default()
    };
    let (label_width, score_width) = (widest(&label).min(48), widest(&score));
    let mut out = format!("{BOLD}{}{BOLD:#}\n", text::safe_line(&results.title));
    for result in results.submissions.iter().take(MOST_ROWS) {
        let style = match result {
            _ if !result.is_final() => NOTICE,
            _ if result.score >= result.max => GOOD,
            _ => PLAIN,
        };
        let (label, score) = (label(result), score(result));
        let gap = " ".repeat(label_width.saturating_sub(label.width()));
        let row =
            format!("  {label}{gap}  {style}{score:>score_width$}{style:#}  {}", remarks(result).join("; "));
        out += row.trim_end();
        out += "\n";
    }
    if let more @ 1.. = results.submissions.len().saturating_sub(MOST_ROWS) {
        out += &format!("  {}\n", in_the_report(more));
    }
    out
}

fn remarks(result: &SubmissionResult) -> Vec<String> {
    let with = |wanted: &[Verdict]| -> Vec<&str> {
        let found = result.criteria.iter().filter(|criterion| wanted.contains(&criterion.verdict));
        found.filter(|criterion| !criterion.extra).map(|criterion| criterion.id.as_str()).collect()
    };
    let mut remarks = Vec::new();
    let (lost, blocked) = (with(&[Verdict::Fail, Verdict::Partial]), with(&[Verdict::Blocked]));
    match result.status {
        Status::GraderError => remarks.push(format!("{BAD}grader error{BAD:#}")),
        Status::NoSource => remarks.push(format!("{NOTICE}no source{NOTICE:#}")),
        Status::BuildFailed => remarks.push(format!("{BAD}does not build{BAD:#}")),
        Status::NeedsReview | Status::Graded => {
            remarks.extend((!lost.is_empty()).then(|| format!("lost {}", some_of(&lost, MOST_NAMED))));
            remarks.extend((!blocked.is_empty()).then(|| format!("{} blocked", blocked.len())));
        }
    }
    if result.is_provisional() {
        remarks.push(format!(
            "{NOTICE}provisional: review {}{NOTICE:#}",
            some_of(&with(&[Verdict::Review]), MOST_NAMED)
        ));
    }
    let earned = result.criteria.iter().filter(|criterion| criterion.extra && criterion.score > 0.0);
    remarks.extend(earned.map(|criterion| format!("+{} for {}", criterion.score, criterion.id)));
    remarks.extend(result.late.iter().map(|late| match late.days {
        Some(days) => format!("{} late", count(days as usize, "day")),
        None => "late".to_owned(),
    }));
    if result.has_override() {
        remarks.push("overridden".to_owned());
    }
    remarks
}

fn common_mistakes(results: &Results) -> String {
    let groups = mistakes::groups(results, Ruled::LeftOut);
    section("Mistakes, the commonest first", groups.iter().map(mistake))
}

fn mistake(group: &Mistake) -> Vec<String> {
    let (fault, others) = (group.fault(), group.criteria.len() - 1);
    let cost = match fault.verdict {
        Verdict::Review => format!("{NOTICE}review{NOTICE:#}"),
        _ => format!("{BAD}-{}{BAD:#}", group.cost()),
    };
    let more = if others > 0 { format!(" and {others} more") } else { String::new() };
    let mut lines =
        vec![format!("{BOLD}{}{BOLD:#}{more} {cost}  {}", fault.id, some_students(&group.students))];
    let Some(loss) = fault.losses.first() else { return lines };
    lines.push(format!("  {}", loss.message));
    let keys = loss.witness.iter().filter(|witness| recipe::has_input(witness));
    let keys = keys.map(|witness| format!("Keys: {}", recipe::keys(witness)));
    let place = loss.place.iter().map(|place| format!("At: {place}"));
    lines.extend(keys.chain(place).map(|line| format!("  {DIM}{}{DIM:#}", text::safe_line(&line))));
    lines
}

/// Why there is no score or no build, once for all who share the reason.
pub fn errors(results: &Results) -> String {
    let of = |title: &str, status: Status, most_lines: usize| {
        let lines = mistakes::stoppages(results, status).into_iter().map(|(why, students)| {
            let why = why.lines().take(most_lines).map(|line| format!("  {}", text::clip(line, 400)));
            std::iter::once(some_students(&students)).chain(why).collect()
        });
        section(title, lines)
    };
    let sections = [
        of("Does not build", Status::BuildFailed, 1),
        of("No source", Status::NoSource, 1),
        of("Not graded, through no fault of the student's", Status::GraderError, 12),
    ];
    joined(sections)
}

fn moved(results: &Results) -> String {
    let lines = results.moved.iter().map(|moved| {
        let result = results.of(&moved.id);
        let remark = if result.is_some_and(SubmissionResult::is_provisional) { "  provisional" } else { "" };
        let who = result.map_or_else(|| moved.id.clone(), SubmissionResult::label);
        vec![format!("{who}  {} -> {}{remark}", moved.from, moved.to)]
    });
    section("Moved since the last run", lines)
}

fn warnings(results: &Results) -> String {
    let unrecognised =
        results.unrecognised.iter().map(|entry| vec![format!("{}: {}", entry.entry, entry.why)]);
    let warnings =
        results.warnings.iter().map(|warning| format!("{NOTICE}warning:{NOTICE:#} {}\n", shortened(warning)));
    joined([section("Not recognised as a submission", unrecognised), warnings.collect()])
}

/// A warning that ends in a list has it after a colon, parted by semicolons.
fn shortened(warning: &str) -> String {
    let Some((what, list)) = warning.split_once(": ") else { return warning.to_owned() };
    let items: Vec<&str> = list.split("; ").collect();
    match items.len().saturating_sub(MOST_LISTED) {
        more @ 2.. => {
            format!("{what}: {}; {}.", items[..MOST_LISTED].join("; "), in_the_report(more))
        }
        _ => warning.to_owned(),
    }
}

fn totals(results: &Results) -> String {
    let all = &results.submissions;
    let scores = final_scores(results);
    let mut out = format!("{BOLD}{}{BOLD:#}", count(all.len(), "submission"));
    if let Some(median) = median(&scores) {
        out += &format!(": {} final, with a median of {median}", scores.len());
    }
    if scores.len() < all.len() {
        out += &format!("; {NOTICE}{} not final{NOTICE:#}", all.len() - scores.len());
    }
    out + ".\n"
}

/// From the lowest.
pub(super) fn final_scores(results: &Results) -> Vec<f64> {
    let finished = results.submissions.iter().filter(|result| result.is_final());
    let mut scores: Vec<f64> = finished.map(|result| result.score).collect();
    scores.sort_by(f64::total_cmp);
    scores
}

pub(super) fn median(sorted: &[f64]) -> Option<f64> {
    let upper = sorted.get(sorted.len() / 2)?;
    Some(two_places((sorted[(sorted.len() - 1) / 2] + upper) / 2.0))
}

/// Each item is some lines.
fn section(title: &str, items: impl ExactSizeIterator<Item = Vec<String>>) -> String {
    let more = items.len().saturating_sub(MOST_LISTED);
    let lines = items.take(MOST_LISTED).flatten().chain((more > 0).then(|| in_the_report(more)));
    let body: String = lines.map(|line| format!("  {line}\n")).collect();
    if body.is_empty() { body } else { format!("{BOLD}{title}{BOLD:#}\n{body}") }
}

fn joined(sections: impl IntoIterator<Item = String>) -> String {
    sections.into_iter().filter(|section| !section.is_empty()).collect::<Vec<_>>().join("\n")
}

fn in_the_report(more: usize) -> String {
    format!("{DIM}and {more} more, in the report{DIM:#}")
}

fn some_students(students: &[&SubmissionResult]) -> String {
    some_of(&Vec::from_iter(students.iter().map(|result| result.label())), MOST_NAMED)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::score::results::Moved;

    #[test]
    fn a_large_class_has_a_short_summary() {
        let ids: Vec<String> = (0..500).map(|number| format!("s{number:03}")).collect();
        let results = Results {
            submissions: ids
                .iter()
                .map(|id| SubmissionResult { id: id.clone(), ..Default::default() })
                .collect(),
            moved: ids.iter().map(|id| Moved { id: id.clone(), from: 1.0, to: 0.0 }).collect(),
            warnings: vec![format!("Absent: {}.", ids.join(" (One, Test); "))],
            ..Results::default()
        };
        let summary = anstream::adapter::strip_str(&summary(&results)).to_string();
        for said in
            ["  and 400 more, in", "  and 490 more, in", "s009 (One, Test); and 490 more, in the report."]
        {
            assert!(summary.contains(said), "{summary}");
        }
        assert!(summary.lines().count() < 130 && !summary.contains("s100"), "{summary}");
    }
}
