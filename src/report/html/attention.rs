//! What needs a person, which comes first on the page.

use super::groups;
use super::parts::{address, links, prose};
use crate::report::mistakes::Mistake;
use crate::results::{Results, Status, Verdict};
use crate::text::{count, safe, safe_line};
use maud::{Markup, html};

pub fn section(results: &Results, mistakes: &[Mistake]) -> Markup {
    let doubts: Vec<&Mistake> = mistakes.iter().filter(|group| group.verdict == Verdict::Review).collect();
    let matters = html! {
        @for warning in &results.warnings { p.callout { (prose(warning)) } }
        (stopped(results, Status::GraderError, "Not graded, through no fault of the student's"))
        (stopped(results, Status::NoSource, "No source"))
        @if !doubts.is_empty() {
            h3 { "For a person to judge" }
            p.quiet { "Each counts 0, and the grade is provisional, until it has an override." }
            div.card { @for doubt in doubts { (groups::group(doubt)) } }
        }
        (stopped(results, Status::BuildFailed, "Does not build"))
        @if !results.unrecognised.is_empty() {
            h3 { "Not recognised as a submission" }
            ul.card.list {
                @for entry in &results.unrecognised {
                    li { code { (safe_line(&entry.entry)) } ": " (safe_line(&entry.why)) }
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
fn stopped(results: &Results, status: Status, title: &str) -> Markup {
    let reasons = crate::report::mistakes::stoppages(results, status);
    html! {
        @if !reasons.is_empty() {
            h3 { (title) }
            ul.card.list.reasons {
                @for (why, students) in reasons { li { p.lines { (safe(why)) } (links(&students, None)) } }
            }
        }
    }
}

fn moved(results: &Results) -> Markup {
    html! {
        @if !results.moved.is_empty() {
            details.card.moved {
                summary { (count(results.moved.len(), "grade")) " moved since the last run" }
                ul.list {
                    @for moved in &results.moved {
                        li {
                            a href={ "#" (address(&moved.id)) } { (safe_line(&moved.id)) }
                            " " (moved.from) " → " (moved.to)
                            @if results.is_provisional(&moved.id) { " " span.tag.review { "provisional" } }
                        }
                    }
                }
            }
        }
    }
}
