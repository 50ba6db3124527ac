//! Pieces that several sections share.

use crate::error::Result;
use crate::results::{Status, SubmissionResult};
use crate::text;
use maud::{Markup, PreEscaped, html};
use serde::Serialize;
use serde_json::Value;

/// A word on a grade, and the class that colours it.
#[derive(Serialize)]
pub struct Tag {
    pub text: String,
    pub tone: &'static str,
}

/// Whatever must be said beside a student's score.
pub fn tags(result: &SubmissionResult) -> Vec<Tag> {
    let mut tags = Vec::new();
    let mut add = |text: &str, tone| tags.push(Tag { text: text.to_owned(), tone });
    match result.status {
        Status::GraderError => add("grader error", "fail"),
        Status::NoSource => add("no source", "review"),
        Status::BuildFailed => add("does not build", "fail"),
        Status::NeedsReview | Status::Graded => {}
    }
    if result.is_provisional() {
        add("provisional", "review");
    }
    match result.late.as_ref().map(|late| late.days) {
        Some(Some(days)) => add(&format!("{} late", text::count(days as usize, "day")), "plain"),
        Some(None) => add("late", "plain"),
        None => {}
    }
    if result.has_override() {
        add("overridden", "plain");
    }
    tags
}

/// What follows `#` in a link to a student, and the id of their data.
pub fn address(id: &str) -> String {
    let encoded = id.bytes().map(|byte| match byte {
        _ if byte.is_ascii_alphanumeric() || b"-_.".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    });
    format!("student/{}", encoded.collect::<String>())
}

/// Links to students, which open at a criterion if one is given.
pub fn links(ids: &[&str], criterion: Option<&str>) -> Markup {
    let within = criterion.map(|id| format!("/{id}")).unwrap_or_default();
    html! {
        p.students {
            @for id in ids { a href={ "#" (address(id)) (within) } { (text::safe_line(id)) } " " }
        }
    }
}

/// A sentence in which what stands between backticks is code.
pub fn prose(sentence: &str) -> Markup {
    let sentence = text::safe_line(sentence);
    let is_paired = sentence.matches('`').count().is_multiple_of(2);
    html! {
        @if is_paired {
            @for (index, part) in sentence.split('`').enumerate() {
                @if index % 2 == 1 { code { (part) } } @else { (part) }
            }
        } @else {
            (sentence)
        }
    }
}

/// JSON for the script, in which no string can end the block or steer the text around it.
pub fn data(id: &str, value: &impl Serialize) -> Result<Markup> {
    let mut value = serde_json::to_value(value)?;
    make_safe(&mut value);
    let json = value.to_string().replace('<', "\\u003c");
    Ok(html! { script id={ "data/" (id) } type="application/json" { (PreEscaped(json)) } })
}

fn make_safe(value: &mut Value) {
    match value {
        Value::String(string) => *string = text::safe(string),
        Value::Array(items) => items.iter_mut().for_each(make_safe),
        Value::Object(fields) => fields.values_mut().for_each(make_safe),
        _ => {}
    }
}
