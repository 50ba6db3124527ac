//! The score distribution and the pass rates. Bars are SVG, since the page's policy allows no inline style.

use crate::common::text::{count, safe_line};
use crate::score::results::{CriterionResult, Results, Status, SubmissionResult, Verdict};
use maud::{Markup, html};

const BINS: usize = 10;
const VERDICTS: [Verdict; 5] =
    [Verdict::Pass, Verdict::Partial, Verdict::Fail, Verdict::Blocked, Verdict::Review];

pub fn section(results: &Results) -> Markup {
    html! {
        section #scores .live {
            div { h2 { "Score distribution" } div.card.padded { (distribution(&results.submissions)) } }
            div { h2 { "Pass rate per criterion" } div.card.padded { (pass_rates(&results.submissions)) } }
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Bin {
    settled: usize,
    provisional: usize,
}

fn distribution(class: &[SubmissionResult]) -> Markup {
    // Full marks and above have the last bin to themselves.
    let mut bins = [Bin::default(); BINS + 1];
    let mut left_out = 0;
    for result in class {
        let share = if result.max > 0.0 { result.score / result.max } else { 1.0 };
        let bin = &mut bins[((share * BINS as f64 + 1e-9) as usize).min(BINS)];
        match result.status {
            _ if result.is_final() => bin.settled += 1,
            Status::GraderError | Status::NoSource => left_out += 1,
            _ => bin.provisional += 1,
        }
    }
    let tallest = bins.iter().map(|bin| bin.settled + bin.provisional).max().unwrap_or_default();
    html! {
        ol.histogram { @for (index, bin) in bins.into_iter().enumerate() { (column(index, bin, tallest)) } }
        p.axis { "Percent of the maximum, rounded down" }
        p.key { span.swatch.settled { "final" } span.swatch.review { "provisional" } }
        @if left_out > 0 { p.quiet { "Leaves out " (count(left_out, "submission")) " with no source or a grader error." } }
    }
}

fn column(index: usize, Bin { settled, provisional }: Bin, tallest: usize) -> Markup {
    /// The percentage of the height that is kept for the count above the tallest bar.
    const HEADROOM: f64 = 10.0;
    let (from, all) = (index * 100 / BINS, settled + provisional);
    let height = |students: usize| percent(students, tallest) * (1.0 - HEADROOM / 100.0);
    let top = |students: usize| format!("{:.2}%", 100.0 - height(students));
    let about = format!("From {from}%: {settled} final, {provisional} provisional");
    html! {
        li title=(about) {
            svg role="img" aria-label=(about) {
                @if all > 0 {
                    text x="50%" y=(top(all)) dy="-5" { (all) }
                    @for (class, below, students) in [("settled", 0, settled), ("review", settled, provisional)] {
                        rect.(class) width="100%" y=(top(below + students)) height=(format!("{:.2}%", height(students))) {}
                    }
                }
            }
            span { (from) }
        }
    }
}

fn pass_rates(class: &[SubmissionResult]) -> Markup {
    let judged: Vec<&SubmissionResult> = class
        .iter()
        .filter(|result| !matches!(result.status, Status::GraderError | Status::NoSource))
        .collect();
    let Some(first) = judged.first() else { return html! { p.quiet { "No submission was judged." } } };
    let of_everyone = |id: &str| -> Vec<&CriterionResult> {
        judged
            .iter()
            .filter_map(|result| result.criteria.iter().find(|criterion| criterion.id == id))
            .collect()
    };
    html! {
        table.rates { @for criterion in &first.criteria { (pass_rate(criterion, &of_everyone(&criterion.id))) } }
        p.key { @for verdict in VERDICTS { span.swatch.(verdict.name()) { (verdict.name()) } } }
    }
}

fn pass_rate(criterion: &CriterionResult, scored: &[&CriterionResult]) -> Markup {
    let counts = VERDICTS.map(|verdict| scored.iter().filter(|one| one.verdict == verdict).count());
    let share = |students: usize| format!("{:.2}%", percent(students, scored.len()));
    let told = VERDICTS.iter().zip(counts).filter(|(_, students)| *students > 0);
    let about = told
        .map(|(verdict, students)| format!("{students} {}", verdict.name()))
        .collect::<Vec<_>>()
        .join(", ");
    html! {
        tr title=(about) {
            th scope="row" { (safe_line(&criterion.id)) @if criterion.extra { span.quiet { " extra" } } }
            td.bar {
                svg role="img" aria-label=(about) {
                    @for (index, verdict) in VERDICTS.iter().enumerate() {
                        rect.(verdict.name()) x=(share(counts[..index].iter().sum())) width=(share(counts[index])) height="100%" {}
                    }
                }
            }
            // Rounded down, so that 100% means everyone.
            td.number { (counts[0] * 100 / scored.len()) "%" }
        }
    }
}

fn percent(part: usize, whole: usize) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}
