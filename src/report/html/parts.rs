//! Pieces that several sections share.

use crate::common::error::Result;
use crate::common::text;
use crate::score::results::{Status, SubmissionResult};
use maud::{Markup, html};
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

/// What follows `#` in a link to a student.
pub fn address(id: &str) -> String {
    let encoded = id.bytes().map(|byte| match byte {
        _ if byte.is_ascii_alphanumeric() || b"-_.".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    });
    format!("student/{}", encoded.collect::<String>())
}

pub fn link(result: &SubmissionResult) -> Markup {
    let name = result.name.as_deref().unwrap_or(&result.id);
    html! { a href={ "#" (address(&result.id)) } title=(text::safe_line(&result.id)) { (text::safe_line(name)) } }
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

/// JSON for the script, in which no string can steer the text around it.
pub fn safe_json(value: &impl Serialize) -> Result<String> {
    let mut value = serde_json::to_value(value)?;
    make_safe(&mut value);
    Ok(serde_json::to_string(&value)?)
}

fn make_safe(value: &mut Value) {
    match value {
        Value::String(string) => *string = text::safe(string),
        Value::Array(items) => items.iter_mut().for_each(make_safe),
        Value::Object(fields) => fields.values_mut().for_each(make_safe),
        _ => {}
    }
}
