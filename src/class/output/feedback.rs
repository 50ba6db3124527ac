//! What each student is told, as plain text.

use crate::common::files::Files;
use crate::report::terminal::View;
use crate::report::terminal::page::Page;
use crate::score::results::{Results, SubmissionResult};
use std::collections::HashMap;
use std::sync::Arc;

/// Keeps each text with the result that it tells, since a ruling changes only a few.
#[derive(Default)]
pub struct Feedback(HashMap<String, (SubmissionResult, Arc<str>)>);

impl Feedback {
    /// In the order of the class.
    pub fn of(&mut self, results: &Results, sources: impl Fn(&str) -> Files) -> Vec<Arc<str>> {
        let tell = |result: &SubmissionResult| {
            if let Some((_, text)) = self.0.get(&result.id).filter(|(told, _)| told == result) {
                return text.clone();
            }
            let text: Arc<str> = written(&results.title, &result.student_view(), &sources).into();
            self.0.insert(result.id.clone(), (result.clone(), text.clone()));
            text
        };
        results.submissions.iter().map(tell).collect()
    }
}

fn written(title: &str, result: &SubmissionResult, sources: impl Fn(&str) -> Files) -> String {
    let quotes_source =
        result.criteria.iter().flat_map(|criterion| &criterion.losses).any(|loss| loss.place.is_some());
    let sources = if quotes_source { sources(&result.id) } else { Files::new() };
    let shown = View { title: Some(title), result, sources: &sources, replay: None }.write(Page::default());
    anstream::adapter::strip_str(&shown).to_string()
}
