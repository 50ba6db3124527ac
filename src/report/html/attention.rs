//! What needs a person, which comes first on the page.

use super::parts::{link, prose};
use crate::common::text::{count, safe, safe_line};
use crate::score::results::{Results, Status, SubmissionResult};
use maud::{Markup, html};

pub fn section(results: &Results) -> Markup {
    let matters = html! {
        @for warning in &results.warnings { p.callout { (prose(warning)) } }
        (stopped(results, Status::GraderError, "Not graded, through no fault of the student's"))
        (stopped(results, Status::NoSource, "No source"))
        (stopped(results, Status::BuildFailed, "Does not build"))
        @if !results.unrecognised.is_empty() {
            h3 { "Not recognised as a submission" }
            ul.card.list.reasons {
                @for entry in &results.unrecognised {
                    li { p { code { (safe_line(&entry.entry)) } ": " (safe_line(&entry.why)) } }
                }
            }
        }
    };
    let is_settled = matters.0.is_empty() && results.submissions.iter().all(SubmissionResult::is_final);
    html! {
        section #attention {
            h2 { "Needs you" }
            div #doubts {}
            div #matters .live {
                @if is_settled { p.callout.pass { "Nothing. Every grade is final." } } @else { (matters) }
                (moved(results))
            }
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
                @for (why, students) in reasons {
                    li { p.lines { (safe(why)) } p.students { @for student in students { (link(student)) " " } } }
                }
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
                    @for (moved, result) in results.moved.iter().filter_map(|moved| Some((moved, results.of(&moved.id)?))) {
                        li {
                            (link(result)) " " (moved.from) " → " (moved.to)
                            @if result.is_provisional() { " " span.tag.review { "provisional" } }
                        }
                    }
                }
            }
        }
    }
}
