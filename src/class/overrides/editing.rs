//! Changes rulings in the text of an overrides file, and leaves every other byte as its author wrote it.

use super::{Ruling, usual_key};
use crate::class::typed::find_student;
use crate::common::error::Result;
use std::collections::BTreeSet;
use std::ops::Range;
use toml_edit::{Document, Item, TableLike, Value};

/// One ruling on some students, or with none the end of theirs.
pub struct Edit<'a> {
    pub students: BTreeSet<&'a str>,
    /// `None` for the total.
    pub criterion: Option<&'a str>,
    pub ruling: Option<&'a Ruling>,
}

/// Bytes to replace, and with what.
type Splice = (Range<usize>, String);

/// An `[[override]]`, or an item of `override = [...]`.
struct Entry<'a> {
    table: &'a dyn TableLike,
    /// Of its heading, or of all of an inline one.
    span: Range<usize>,
    is_inline: bool,
}

/// `text` has been read without error.
pub fn apply(text: &str, edit: &Edit, class: &[&str]) -> Result<String> {
    let document = Document::parse(text)?;
    let is_list = |(key, _): &(&str, &Item)| matches!(&*usual_key(key), "override" | "overrides");
    let lists: Vec<(&str, &Item)> = document.iter().filter(is_list).collect();
    let is_named = |id: &Value| {
        let written =
            id.as_str().map_or_else(|| id.as_integer().unwrap_or_default().to_string(), str::to_owned);
        find_student(&written, class).filter(|id| edit.students.contains(id))
    };
    let entries = lists.iter().flat_map(|(_, list)| entries_of(list));
    let touched: Vec<Entry> = entries
        .filter(|entry| {
            entry.is_about(edit.criterion) && entry.students().into_iter().any(|id| is_named(id).is_some())
        })
        .collect();
    let is_just_theirs = |entry: &&Entry| {
        let named: Option<BTreeSet<&str>> = entry.students().into_iter().map(is_named).collect();
        named.is_some_and(|named| named == edit.students)
    };
    let mut splices = Vec::new();
    match (edit.ruling, touched.last().filter(is_just_theirs)) {
        (Some(ruling), Some(entry)) => splices.extend(entry.set(ruling, text)),
        (ruling, _) => {
            for entry in &touched {
                let (theirs, others): (Vec<&Value>, Vec<_>) =
                    entry.students().into_iter().partition(|id| is_named(id).is_some());
                // A new ruling needs no cut, since the later of two counts, but a dead entry is clutter.
                if others.is_empty() && (ruling.is_none() || !entry.is_inline) {
                    splices.extend(entry.removal(text));
                } else if ruling.is_none() {
                    splices.extend(theirs.into_iter().map(|id| without_item(span_of(id), text)));
                }
            }
            splices.extend(ruling.map(|ruling| addition(edit, ruling, lists.last().copied(), text)));
        }
    }
    splices.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut edited, mut copied) = (String::new(), 0);
    for (range, new) in splices {
        edited += &text[copied..range.start.max(copied)];
        edited += &new;
        copied = range.end.max(copied);
    }
    Ok(edited + &text[copied..])
}

fn entries_of(list: &Item) -> Vec<Entry<'_>> {
    let headed = list.as_array_of_tables().into_iter().flatten();
    let headed =
        headed.map(|table| Entry { table, span: table.span().unwrap_or_default(), is_inline: false });
    let inline = list.as_array().into_iter().flatten().filter_map(Value::as_inline_table);
    headed
        .chain(inline.map(|table| Entry { table, span: table.span().unwrap_or_default(), is_inline: true }))
        .collect()
}

impl<'a> Entry<'a> {
    fn get(&self, key: &str) -> Option<&'a Value> {
        self.table.iter().find(|(written, _)| usual_key(written) == key)?.1.as_value()
    }

    fn is_about(&self, criterion: Option<&str>) -> bool {
        match (self.get("criterion").and_then(Value::as_str), criterion) {
            (Some(written), Some(id)) => written.trim().eq_ignore_ascii_case(id),
            (written, id) => written.is_none() && id.is_none(),
        }
    }

    fn students(&self) -> Vec<&'a Value> {
        let written = self.get("students").or(self.get("student"));
        written
            .and_then(Value::as_array)
            .map_or_else(|| Vec::from_iter(written), |list| list.iter().collect())
    }

    fn set(&self, ruling: &Ruling, text: &str) -> Vec<Splice> {
        let score = self.get("score").map(span_of).unwrap_or_default();
        let comment = quoted(&ruling.comment);
        let comment = match self.get("comment") {
            Some(old) => Some((span_of(old), comment)),
            None if ruling.comment.is_empty() => None,
            None if self.is_inline => Some((score.end..score.end, format!(", comment = {comment}"))),
            None => {
                let end = text[score.end..].find('\n').map_or(text.len(), |length| score.end + length);
                Some((end..end, format!("\ncomment = {comment}")))
            }
        };
        [(score, ruling.score.to_string())].into_iter().chain(comment).collect()
    }

    /// The remarks around and between its lines stay.
    fn removal(&self, text: &str) -> Vec<Splice> {
        if self.is_inline {
            return vec![without_item(self.span.clone(), text)];
        }
        let pair = |(key, value): (&str, &Item)| Some(self.table.key(key)?.span()?.start..value.span()?.end);
        let whole_line = |span: Range<usize>| {
            let (before, after) = (
                text[..span.start].trim_end_matches([' ', '\t']),
                text[span.end..].trim_start_matches([' ', '\t']),
            );
            let end = text.len() - after.len();
            if after.starts_with('\n') { before.len()..end + 1 } else { span.start..end }
        };
        let mut heading = whole_line(self.span.clone());
        heading.start -= usize::from(text[..heading.start].ends_with("\n\n"));
        let lines = [heading].into_iter().chain(self.table.iter().filter_map(pair).map(whole_line));
        lines.map(|line| (line, String::new())).collect()
    }
}

/// A new entry, after all others.
fn addition(edit: &Edit, ruling: &Ruling, last_list: Option<(&str, &Item)>, text: &str) -> Splice {
    let ids: Vec<String> = edit.students.iter().map(|id| quoted(id)).collect();
    let mut pairs = vec![format!("students = [{}]", ids.join(", "))];
    pairs.extend(edit.criterion.map(|id| format!("criterion = {}", quoted(id))));
    pairs.push(format!("score = {}", ruling.score));
    pairs.extend((!ruling.comment.is_empty()).then(|| format!("comment = {}", quoted(&ruling.comment))));
    let Some(inline) = last_list.and_then(|(_, list)| list.as_array()) else {
        let key = last_list.map_or("override", |(key, _)| key);
        let gap = if text.ends_with('\n') { "\n" } else { "\n\n" };
        return (text.len()..text.len(), format!("{gap}[[{key}]]\n{}\n", pairs.join("\n")));
    };
    let (entry, end) = (format!("{{ {} }}", pairs.join(", ")), inline.span().unwrap_or_default().end - 1);
    let is_open = inline.is_empty() || inline.trailing_comma();
    match inline.iter().last().map(span_of).filter(|_| !is_open) {
        Some(last) => (last.end..last.end, format!(", {entry}")),
        None => (end..end, format!("{entry},")),
    }
}

/// Takes an item out of a list, with the comma after it.
fn without_item(span: Range<usize>, text: &str) -> Splice {
    let rest = text[span.end..].trim_start().strip_prefix(',').map(|rest| rest.trim_start_matches(' '));
    (span.start..rest.map_or(span.end, |rest| text.len() - rest.len()), String::new())
}

fn span_of(value: &Value) -> Range<usize> {
    value.span().unwrap_or_default()
}

fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(text: &str, students: &[&str], ruling: Option<(f64, &str)>) -> String {
        let ruling = ruling.map(|(score, comment)| Ruling::new(score, comment));
        let edit = Edit {
            students: students.iter().copied().collect(),
            criterion: Some("style"),
            ruling: ruling.as_ref(),
        };
        let edited = apply(text, &edit, &["101", "s01", "s02"]).unwrap();
        assert!(edited.parse::<toml::Table>().is_ok(), "{edited}");
        edited
    }

    #[test]
    fn an_entry_changes_in_place_among_its_authors_remarks() {
        let text = "# Mine\n[[Override]]  # by email\nStudent = 101\ncriterion = ' Style'\nSCORE   = '1,5' # low\n\n[late]\n";
        assert_eq!(
            edited(text, &["101"], Some((4.5, "Good."))),
            text.replace("'1,5' # low", "4.5 # low\ncomment = \"Good.\"")
        );
        assert_eq!(edited(text, &["101"], None), "# Mine\n# by email\n# low\n\n[late]\n");
    }

    #[test]
    fn a_ruling_that_is_added_and_withdrawn_leaves_no_trace() {
        for text in
            ["format = 1\n\n# An example\n", "[[overrides]]\nstudents = ['s01', 's02']\nscore = 1\n[late]\n"]
        {
            let added = edited(text, &["s01"], Some((2.0, "Say \"why\" \\")));
            assert!(added.starts_with(text) && added.contains("score = 2\n"), "{added}");
            assert_eq!(edited(&added, &["s01"], None), text);
        }
    }

    #[test]
    fn one_student_leaves_a_groups_ruling() {
        let text =
            "[[override]]\nstudents = [\n  's01', # asked\n  's02',\n]\ncriterion = 'style'\nscore = 1\n";
        assert_eq!(edited(text, &["s01"], None), text.replace("'s01', ", ""));
        let exception = "\n[[override]]\nstudents = [\"s01\"]\ncriterion = \"style\"\nscore = 3\n";
        assert_eq!(edited(text, &["s01"], Some((3.0, ""))), format!("{text}{exception}"));
    }

    #[test]
    fn an_inline_list_stays_inline() {
        let own = "{ student = 's01', criterion = 'style', score = 1 }";
        let both = "{ students = [\"s01\", \"s02\"], criterion = \"style\", score = 2 }";
        let text = format!("override = [{own}]\n");
        assert_eq!(edited(&text, &["s01"], Some((2.0, "a"))), text.replace("= 1", "= 2, comment = \"a\""));
        assert_eq!(edited(&text, &["s01"], None), "override = []\n");
        assert_eq!(edited(&text, &["s01", "s02"], Some((2.0, ""))), format!("override = [{own}, {both}]\n"));
    }
}
