//! One page, as a self-contained file or as `review` serves it. The overview of the class is written as
//! HTML, and the script draws the rest from data.

mod attention;
mod charts;
mod class;
mod packing;
mod parts;
mod student;

pub use class::{Class, Row};
pub use student::Student;

use super::Report;
use super::class::{final_scores, median};
use crate::common::error::Result;
use crate::common::text::safe_line;
use crate::score::results::{Results, two_places};
use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use packing::Pool;
use sha2::{Digest, Sha256};
use std::io::Write;

const STYLE: &str =
    concat!(include_str!("page.css"), include_str!("student.css"), include_str!("marking.css"));
const SCRIPT: &str = concat!(
    "'use strict';\n",
    include_str!("script/elements.js"),
    include_str!("script/data.js"),
    include_str!("script/drafts.js"),
    include_str!("script/saving.js"),
    include_str!("script/turn.js"),
    include_str!("script/tiles.js"),
    include_str!("script/rooms.js"),
    include_str!("script/replay.js"),
    include_str!("script/ruling.js"),
    include_str!("script/tray.js"),
    include_str!("script/groups.js"),
    include_str!("script/source.js"),
    include_str!("script/student.js"),
    include_str!("script/marking.js"),
    include_str!("script/table.js"),
    include_str!("script/main.js"),
);

/// The file, which holds every student.
pub fn write(report: &Report, out: &mut dyn Write) -> Result<()> {
    let results = report.results;
    let (mut classes, mut students) = (Pool::new("class"), Pool::new("students"));
    let (mut texts, mut losses) = (Pool::new("texts"), Pool::new("losses"));
    classes.push(&Class::of(results))?;
    for result in &results.submissions {
        let sources = (report.sources)(result);
        students.push(&Student::of(result, &sources).packed(&mut texts, &mut losses)?)?;
    }
    let blocks =
        [classes, students, texts, losses].into_iter().map(Pool::finish).collect::<Result<Vec<_>>>()?;
    let page = page(results, None, html! { @for block in blocks { (block) } });
    Ok(writeln!(out, "{}", page.into_string())?)
}

/// The page that asks its server for the students. `class` tells its drafts from another class's.
pub fn served(results: &Results, class: &str) -> String {
    page(results, Some(class), html! {}).into_string()
}

fn page(results: &Results, served_class: Option<&str>, data: Markup) -> Markup {
    // A browser hashes these with `\n` line endings, whichever the checkout had.
    let [style, script] = [STYLE, SCRIPT].map(|text| text.replace("\r\n", "\n"));
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(policy(&style, &script, served_class.is_some()));
                meta name="viewport" content="width=device-width, initial-scale=1";
                link rel="icon" href="data:,";
                title { (safe_line(&results.title)) ": class report" }
                style { (PreEscaped(style)) }
            }
            body data-served=[served_class] {
                (banner(results))
                aside #tray aria-label="Unsaved rulings" hidden {}
                main #class { (overview(results)) }
                main #student hidden {}
                main #marking hidden {}
                (data)
                script { (PreEscaped(script)) }
            }
        }
    }
}

/// Only the page's own style and script run, nothing is fetched from elsewhere, and no string can become markup.
fn policy(style: &str, script: &str, is_served: bool) -> String {
    let [style, script] = [style, script].map(|text| BASE64_STANDARD.encode(Sha256::digest(text)));
    let server = if is_served { "'self'" } else { "'none'" };
    format!(
        "default-src 'none'; style-src 'sha256-{style}'; script-src 'sha256-{script}'; connect-src {server}; \
         img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
}

fn banner(results: &Results) -> Markup {
    html! {
        header.banner {
            a.brand href="#top" { (safe_line(&results.title)) }
            span #saving role="status" {}
            nav aria-label="Sections" {
                a href="#attention" { "Needs you" }
                a href="#scores" { "Scores" }
                a href="#mistakes" { "Mistakes" }
                a href="#students" { "Students" }
                a #mark href="#mark" { "Mark " kbd { "m" } }
            }
        }
    }
}

/// A served page replaces each `.live` part when the class changes.
fn overview(results: &Results) -> Markup {
    let scores = final_scores(results);
    let all = results.submissions.len();
    let mean = (!scores.is_empty()).then(|| two_places(scores.iter().sum::<f64>() / scores.len() as f64));
    let figure = |label: &str, value: Option<f64>| {
        html! { div { dt { (label) } dd { (value.map_or_else(|| "–".to_owned(), |value| value.to_string())) } } }
    };
    html! {
        h1 { (safe_line(&results.title)) }
        p.quiet {
            code { (safe_line(&results.spec)) } " · seed " (results.seed)
            @if let Some(first) = results.submissions.first() { " · out of " (first.max) }
            " · for the instructor: it shows hidden scenarios and everyone's work"
        }
        dl #figures .figures.live {
            (figure("Submissions", Some(all as f64)))
            (figure("Not final", Some((all - scores.len()) as f64)))
            (figure("Median final grade", median(&scores)))
            (figure("Mean final grade", mean))
        }
        noscript { p.callout { "The mistakes and the students need JavaScript." } }
        (attention::section(results))
        (charts::section(results))
        section #mistakes {}
        section #students {
            div.toolbar {
                h2 { "Students" }
                span #shown .quiet role="status" {}
                input #search type="search" aria-label="Search the students" placeholder="Search id, name, criterion…  ( / )";
            }
            div.card.scrolls { table #roster {} }
        }
    }
}
