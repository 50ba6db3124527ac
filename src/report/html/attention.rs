//! What needs a person, which comes first on the page.

use super::groups;
use super::parts::{address, is_provisional, links};
use crate::report::mistakes::Mistake;
use crate::results::{Results, Status, Verdict};
use crate::text::{count, safe, safe_line};
use maud::{Markup, html};
use std::collections::BTreeMap;

pub fn section(results: &Results, mistakes: &[Mistake]) -> Markup {
    let doubts: Vec<&Mistake> = mistakes.iter().filter(|group| group.verdict == Verdict::Review).collect();
    let matters = html! {
        @for warning in &results.warnings { p.callout { (safe_line(warning)) } }
        (without_a_grade(results, Status::GraderError, "Not graded, through no fault of the student's"))
        (without_a_grade(results, Status::NoSource, "No source"))
        @if !doubts.is_empty() {
            h3 { "For a person to judge" }
            p.quiet { "Each counts 0, and the grade is provisional, until it has an override." }
            div.card { @for doubt in doubts { (groups::group(doubt)) } }
        }
        @if !results.unrecognised.is_empty() {
            h3 { "Not recognised as a submission" }
            ul.card.list {
                @for entry in &results.unrecognised {
                    li { code { (safe_line(&entry.entry)) } " " (safe_line(&entry.why)) }
                }
            }
        }
    };
    html! {
        section #attention {
            h2 { "Needs you" }
            @if matters.0.is_empty() { p.callout.pass { "Nothing. Every grade is final." } } @else { (matters) }
            (moved(results))
        }
    }
}

/// Each reason once, with all who share it.
fn without_a_grade(results: &Results, status: Status, title: &str) -> Markup {
    let mut reasons: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for result in results.submissions.iter().filter(|result| result.status == status && !result.is_final()) {
        reasons.entry(result.error.as_deref().unwrap_or_default()).or_default().push(&result.id);
    }
    html! {
        @if !reasons.is_empty() {
            h3 { (title) }
            ul.card.list {
                @for (why, students) in reasons { li { p.lines { (safe(why)) } (links(&students, None)) } }
            }
        }
    }
}

fn moved(results: &Results) -> Markup {
    let is_open =
        |id: &str| results.submissions.iter().any(|result| result.id == id && is_provisional(result));
    html! {
        @if !results.moved.is_empty() {
            details.card.moved {
                summary { (count(results.moved.len(), "grade")) " moved since the last run" }
                ul.list {
                    @for moved in &results.moved {
                        li {
                            a href={ "#" (address(&moved.id)) } { (safe_line(&moved.id)) }
                            " " (moved.from) " → " (moved.to)
                            @if is_open(&moved.id) { " " span.tag.review { "provisional" } }
                        }
                    }
                }
            }
        }
    }
}
