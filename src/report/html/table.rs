//! A row per student, which the script sorts and searches.

use super::parts::{address, tags};
use crate::results::{Results, SubmissionResult, Verdict};
use crate::text::{count, safe_line};
use maud::{Markup, html};

pub fn section(results: &Results) -> Markup {
    let has_names = results.submissions.iter().any(|result| result.name.is_some());
    let heading = |title: &str| html! { button type="button" { (title) } };
    html! {
        section #students {
            div.toolbar {
                h2 { "Students" }
                span #shown .quiet role="status" { (count(results.submissions.len(), "student")) }
                input #search type="search" aria-label="Search the students" placeholder="Search id, name, criterion…  ( / )";
            }
            div.card.scrolls {
                table #roster {
                    thead {
                        tr {
                            th scope="col" { (heading("Id")) }
                            @if has_names { th scope="col" { (heading("Name")) } }
                            th.number scope="col" { (heading("Score")) }
                            th scope="col" { (heading("Status")) }
                            th.minor scope="col" { (heading("Language")) }
                            th.minor scope="col" { (heading("Lost")) }
                        }
                    }
                    tbody { @for result in &results.submissions { (row(result, has_names)) } }
                }
            }
        }
    }
}

fn row(result: &SubmissionResult, has_names: bool) -> Markup {
    let with = |wanted: &'static [Verdict]| {
        result.criteria.iter().filter(|criterion| !criterion.extra && wanted.contains(&criterion.verdict))
    };
    let mut lost: Vec<String> =
        with(&[Verdict::Fail, Verdict::Partial]).map(|criterion| safe_line(&criterion.id)).collect();
    let blocked = with(&[Verdict::Blocked]).count();
    let missed = lost.len() + blocked;
    lost.extend((blocked > 0).then(|| format!("{blocked} blocked")));
    html! {
        tr {
            th scope="row" { a href={ "#" (address(&result.id)) } { (safe_line(&result.id)) } }
            @if has_names { td { bdi { (safe_line(result.name.as_deref().unwrap_or_default())) } } }
            @if result.has_score() {
                td.number data-order=(result.score) { (result.score) }
            } @else {
                td.number data-order="-1" { "–" }
            }
            td { @for tag in tags(result) { span.tag.(tag.tone) { (tag.text) } " " } }
            td.minor.quiet { (result.language.as_deref().unwrap_or_default()) }
            td.minor.quiet data-order=(missed) { (lost.join(", ")) }
        }
    }
}
