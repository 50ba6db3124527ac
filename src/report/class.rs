//! A class for a terminal: a row per student, the commonest mistakes, and what needs a person.

use super::mistakes::{self, Mistake};
use super::terminal::page::{BAD, BOLD, DIM, GOOD, NOTICE, PLAIN, typed};
use crate::results::{Results, Status, SubmissionResult, Verdict, two_places};
use crate::text::{self, count};
use unicode_width::UnicodeWidthStr;

const MOST_MISTAKES: usize = 10;
const MOST_NAMED: usize = 5;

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
        Some(name) => format!("{}  {}", result.id, text::clip(name, 30)),
        None => result.id.clone(),
    };
    let score = |result: &SubmissionResult| {
        if result.has_score() { format!("{} / {}", result.score, result.max) } else { "no score".to_owned() }
    };
    let widest = |cell: &dyn Fn(&SubmissionResult) -> String| {
        results.submissions.iter().map(|result| cell(result).width()).max().unwrap_or_default()
    };
    let (label_width, score_width) = (widest(&label).min(48), widest(&score));
    let mut out = format!("{BOLD}{}{BOLD:#}\n", text::safe_line(&results.title));
    for result in &results.submissions {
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
            remarks.extend((!lost.is_empty()).then(|| format!("lost {}", some_of(&lost))));
            remarks.extend((!blocked.is_empty()).then(|| format!("{} blocked", blocked.len())));
        }
    }
    if result.is_provisional() {
        remarks.push(format!("{NOTICE}provisional: review {}{NOTICE:#}", some_of(&with(&[Verdict::Review]))));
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
    let groups = mistakes::groups(results);
    let mut lines: Vec<String> = groups.iter().take(MOST_MISTAKES).flat_map(mistake).collect();
    if groups.len() > MOST_MISTAKES {
        lines.push(format!("{DIM}and {} more, in the report{DIM:#}", groups.len() - MOST_MISTAKES));
    }
    section("Mistakes, the commonest first", lines)
}

fn mistake(group: &Mistake) -> Vec<String> {
    let cost = match group.verdict {
        Verdict::Review => format!("{NOTICE}review{NOTICE:#}"),
        Verdict::Blocked => format!("{BAD}blocked{BAD:#}"),
        _ => format!("{BAD}-{}{BAD:#}", two_places(group.max - group.score)),
    };
    let mut lines = vec![format!("{BOLD}{}{BOLD:#} {cost}  {}", group.criterion, some_of(&group.students))];
    let Some(loss) = group.losses.first() else { return lines };
    lines.push(format!("  {}", loss.message));
    let keys = loss.witness.iter().filter(|witness| !witness.keys.is_empty());
    let keys = keys.map(|witness| format!("Keys: {}", typed(&witness.keys)));
    let place = loss.place.iter().map(|place| format!("At: {place}"));
    lines.extend(keys.chain(place).map(|line| format!("  {DIM}{}{DIM:#}", text::safe_line(&line))));
    lines
}

/// Why there is no score or no build, once for all who share the reason.
pub fn errors(results: &Results) -> String {
    let of = |title: &str, status: Status, most_lines: usize| {
        let lines = mistakes::stoppages(results, status).into_iter().flat_map(|(why, students)| {
            let why = why.lines().take(most_lines).map(|line| format!("  {}", text::clip(line, 400)));
            std::iter::once(some_of(&students)).chain(why)
        });
        section(title, lines.collect())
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
        let remark = if results.is_provisional(&moved.id) { "  provisional" } else { "" };
        format!("{}  {} -> {}{remark}", moved.id, moved.from, moved.to)
    });
    section("Moved since the last run", lines.collect())
}

fn warnings(results: &Results) -> String {
    let unrecognised = results.unrecognised.iter().map(|entry| format!("{}: {}", entry.entry, entry.why));
    let warnings = results.warnings.iter().map(|warning| format!("{NOTICE}warning:{NOTICE:#} {warning}\n"));
    joined([section("Not recognised as a submission", unrecognised.collect()), warnings.collect()])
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

fn section(title: &str, lines: Vec<String>) -> String {
    let body: String = lines.iter().map(|line| format!("  {line}\n")).collect();
    if body.is_empty() { body } else { format!("{BOLD}{title}{BOLD:#}\n{body}") }
}

fn joined(sections: impl IntoIterator<Item = String>) -> String {
    sections.into_iter().filter(|section| !section.is_empty()).collect::<Vec<_>>().join("\n")
}

fn some_of(names: &[&str]) -> String {
    match names.len() {
        all if all > MOST_NAMED + 1 => {
            format!("{} and {} more", names[..MOST_NAMED].join(", "), all - MOST_NAMED)
        }
        _ => names.join(", "),
    }
}
