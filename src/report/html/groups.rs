//! Students who made the same mistake, with the lines that rule on them all.

use super::parts::{links, prose};
use crate::report::mistakes::{Mistake, override_lines};
use crate::results::{Verdict, two_places};
use crate::text::{count, safe, safe_line};
use maud::{Markup, html};

/// More would push the students far down the page.
const SHOWN_AT_FIRST: usize = 12;

pub fn section(mistakes: &[Mistake]) -> Markup {
    let lost: Vec<&Mistake> = mistakes.iter().filter(|group| group.verdict != Verdict::Review).collect();
    let (common, rare) = lost.split_at(lost.len().min(SHOWN_AT_FIRST));
    html! {
        section #mistakes {
            h2 { "Mistakes, the commonest first" }
            @if lost.is_empty() {
                p.quiet { "None to rule on." }
            } @else {
                div.card {
                    @for mistake in common { (group(mistake)) }
                    @if !rare.is_empty() {
                        details.more {
                            summary { (rare.len()) " more" }
                            @for mistake in rare { (group(mistake)) }
                        }
                    }
                }
            }
        }
    }
}

pub fn group(mistake: &Mistake) -> Markup {
    let Mistake { criterion, verdict, score, max, message, students, .. } = mistake;
    let cost = match verdict {
        Verdict::Review | Verdict::Blocked => verdict.name().to_owned(),
        _ => format!("−{}", two_places(max - score)),
    };
    html! {
        details.group {
            summary {
                span.size { (count(students.len(), "student")) }
                span.what { strong { (safe_line(criterion)) } " " span.tag.(verdict.name()) { (cost) } }
                span.message { (prose(message)) }
            }
            div.inside {
                (links(students, Some(criterion)))
                pre.ruling data-score=(score) data-max=(max) {
                    (safe(&override_lines(students, Some(criterion), *score)))
                }
            }
        }
    }
}
