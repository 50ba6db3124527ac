//! Markdown, as for the summary of a workflow's run: the score, a table of criteria, and the feedback.

use super::{Report, terminal};
use crate::common::error::Result;
use crate::common::text;
use crate::score::results::{SubmissionResult, Verdict};
use std::io::Write;

pub fn write(report: &Report, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "# {}", escaped(&report.results.title))?;
    report.results.submissions.iter().try_for_each(|result| submission(result, out))
}

fn submission(result: &SubmissionResult, out: &mut dyn Write) -> Result<()> {
    let provisional = if result.provisional { " (provisional)" } else { "" };
    let score = if result.has_score() {
        format!("{} / {}{provisional}", result.score, result.max)
    } else {
        "not graded".to_owned()
    };
    writeln!(out, "\n## {}: {score}\n", escaped(&result.label()))?;
    writeln!(out, "{}", fenced(&anstream::adapter::strip_str(&terminal::submission(result)).to_string()))?;
    if !result.has_score() {
        return Ok(());
    }
    writeln!(out, "\n| Criterion | Verdict | Points | |\n|---|---|--:|---|")?;
    for criterion in &result.criteria {
        let is_lost = criterion.verdict != Verdict::Pass && !criterion.extra;
        let verdict = if is_lost {
            format!("**{}**", criterion.verdict.name())
        } else {
            criterion.verdict.name().to_owned()
        };
        let extra = if criterion.extra { " extra" } else { "" };
        let (id, message) = (escaped(&criterion.id), escaped(&criterion.message));
        writeln!(out, "| {id} | {verdict} | {} / {}{extra} | {message} |", criterion.score, criterion.max)?;
    }
    Ok(())
}

/// One line that renders as the text itself, with no markup, link or mention in it.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for letter in text::safe_line(text).chars() {
        if "\\`*_[]<>|&~#$!".contains(letter) {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    // A word joiner, which shows as nothing, keeps an address from becoming a link.
    escaped.replace("://", ":&#8288;//").replace("www.", "www&#8288;.").replace('@', "@&#8288;")
}

/// A block that no backticks within it can close.
fn fenced(text: &str) -> String {
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}text\n{}\n{fence}", text.trim_matches('\n'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_students_text_stays_text() {
        assert_eq!(escaped("<b>|[x](http://a)\n"), r"\<b\>\|\[x\](http:&#8288;//a)\\n");
        assert_eq!(fenced("a\n```\n# b"), "````text\na\n```\n# b\n````");
    }
}
