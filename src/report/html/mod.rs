//! One self-contained page. The class is written as HTML. Each student is a block of JSON, which the
//! page's script reads only when that student is opened.

mod attention;
mod charts;
mod groups;
mod parts;
mod student;
mod table;

use super::{Report, class, mistakes};
use crate::error::Result;
use crate::results::{Results, two_places};
use crate::text::safe_line;
use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use sha2::{Digest, Sha256};
use std::io::Write;

const STYLE: &str = concat!(include_str!("page.css"), include_str!("student.css"));
const SCRIPT: &str = concat!(
    "'use strict';\n",
    include_str!("script/elements.js"),
    include_str!("script/diff.js"),
    include_str!("script/tiles.js"),
    include_str!("script/rooms.js"),
    include_str!("script/replay.js"),
    include_str!("script/ruling.js"),
    include_str!("script/source.js"),
    include_str!("script/student.js"),
    include_str!("script/table.js"),
    include_str!("script/main.js"),
);

pub fn write(report: &Report, out: &mut dyn Write) -> Result<()> {
    let results = report.results;
    // A browser hashes these with `\n` line endings, whichever the checkout had.
    let [style, script] = [STYLE, SCRIPT].map(|text| text.replace("\r\n", "\n"));
    let opening = html! {
        (DOCTYPE)
        (PreEscaped("<html lang=\"en\">"))
        head {
            meta charset="utf-8";
            meta http-equiv="Content-Security-Policy" content=(policy(&style, &script));
            meta name="viewport" content="width=device-width, initial-scale=1";
            title { (safe_line(&results.title)) ": class report" }
            style { (PreEscaped(style)) }
        }
        (PreEscaped("<body>"))
        (banner(results))
        main #class { (overview(results)) }
        main #student hidden {}
        (parts::data("legend", &results.legend)?)
        script { (PreEscaped(script)) }
    };
    writeln!(out, "{}", opening.into_string())?;
    for result in &results.submissions {
        let sources = (report.sources)(result);
        let block = parts::data(&parts::address(&result.id), &student::of(result, &sources))?;
        writeln!(out, "{}", block.into_string())?;
    }
    Ok(writeln!(out, "</body></html>")?)
}

/// Only the page's own style and script run, nothing is fetched, and no string can become markup.
fn policy(style: &str, script: &str) -> String {
    let [style, script] = [style, script].map(|text| BASE64_STANDARD.encode(Sha256::digest(text)));
    format!(
        "default-src 'none'; style-src 'sha256-{style}'; script-src 'sha256-{script}'; \
         base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
}

fn banner(results: &Results) -> Markup {
    html! {
        header.banner {
            a.brand href="#top" { (safe_line(&results.title)) }
            nav aria-label="Sections" {
                a href="#attention" { "Needs you" }
                a href="#scores" { "Scores" }
                a href="#mistakes" { "Mistakes" }
                a href="#students" { "Students" }
            }
        }
    }
}

fn overview(results: &Results) -> Markup {
    let groups = mistakes::groups(results);
    let scores = class::final_scores(results);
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
        dl.figures {
            (figure("Submissions", Some(all as f64)))
            (figure("Not final", Some((all - scores.len()) as f64)))
            (figure("Median final grade", class::median(&scores)))
            (figure("Mean final grade", mean))
        }
        noscript { p.callout { "Sorting, searching and each student's page need JavaScript." } }
        (attention::section(results, &groups))
        (charts::section(results))
        (groups::section(&groups))
        (table::section(results))
    }
}
