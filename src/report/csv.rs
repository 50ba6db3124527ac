//! A row per student and a column per criterion.

use super::Report;
use crate::common::error::Result;
use crate::score::results::{Status, SubmissionResult};
use std::borrow::Cow;
use std::io::Write;

pub fn write(report: &Report, out: &mut dyn Write) -> Result<()> {
    let submissions = &report.results.submissions;
    let mut table = csv::Writer::from_writer(out);
    let criteria = submissions.first().into_iter().flat_map(|first| &first.criteria);
    let titles = ["id", "status", "score", "max"].into_iter().chain(criteria.map(|criterion| &*criterion.id));
    // `needs-review` marks a provisional grade, unless a failed build takes its place.
    let is_unmarked =
        |result: &SubmissionResult| result.is_provisional() && result.status != Status::NeedsReview;
    let needs_marks = submissions.iter().any(is_unmarked);
    let titles = titles.chain(needs_marks.then_some("provisional"));
    table.write_record(titles.map(|title| as_text(title).into_owned()))?;
    for result in submissions {
        // A fault of the grader is never a zero.
        let points = |is_known: bool, points: f64| if is_known { points.to_string() } else { String::new() };
        let criteria = result.criteria.iter().map(|criterion| {
            points(result.status != Status::GraderError || criterion.overridden.is_some(), criterion.score)
        });
        let totals = [
            as_text(&result.id).into_owned(),
            result.status.name().to_owned(),
            points(result.has_score(), result.score),
            result.max.to_string(),
        ];
        let mark = needs_marks.then(|| result.is_provisional().to_string());
        table.write_record(totals.into_iter().chain(criteria).chain(mark))?;
    }
    Ok(table.flush()?)
}

/// Puts an apostrophe before whatever a spreadsheet would take for a formula.
pub fn as_text(cell: &str) -> Cow<'_, str> {
    let is_formula = match cell.trim_start().split_at_checked(1) {
        // Canvas writes a name that starts with `=` as a formula that only spells the name.
        Some(("=", rest)) => {
            let spelled = rest.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
            spelled.is_none_or(|spelled| spelled.replace("\"\"", "").contains('"'))
        }
        Some(("@", _)) => true,
        Some(("+" | "-", rest)) => {
            !rest.chars().all(|letter| letter.is_ascii_digit() || ".,".contains(letter))
        }
        _ => false,
    };
    if is_formula { format!("'{cell}").into() } else { cell.into() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::score::results::Results;

    #[test]
    fn a_provisional_grade_is_marked_even_where_the_build_failed() {
        let written = |status| {
            let result =
                SubmissionResult { id: "s01".to_owned(), status, provisional: true, ..Default::default() };
            let mut out = Vec::new();
            write(&Report::of(&Results { submissions: vec![result], ..Results::default() }), &mut out)
                .unwrap();
            String::from_utf8(out).unwrap()
        };
        assert_eq!(written(Status::NeedsReview), "id,status,score,max\ns01,needs-review,0,0\n");
        assert_eq!(
            written(Status::BuildFailed),
            "id,status,score,max,provisional\ns01,build-failed,0,0,true\n"
        );
    }

    #[test]
    fn only_formulas_are_quoted() {
        for formula in ["=1+1", "\t=A1", "+A1", "-2+3", "@SUM(A1)", "=\"a\"&A1&\"b\"", "="] {
            assert_eq!(as_text(formula), format!("'{formula}"));
        }
        for plain in ["s01", "", "-", "-2.5", "-2,5", "é=", "=\"=a\"", "'=A1"] {
            assert_eq!(as_text(plain), plain);
        }
    }
}
