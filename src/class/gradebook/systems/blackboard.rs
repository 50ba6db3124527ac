//! Blackboard's Work Offline file, in which a column is `{Title} [Total Pts: 100 Score] |{id}`.

use super::{Listed, Shape, Wanted, cells_under, points_possible, student_rows, with_mailboxes};
use crate::class::download::Layout;
use crate::class::gradebook::sheet::{Row, Sheet, alphanumeric, cell, column_titled};
use regex::Regex;
use std::sync::LazyLock;

pub const FEEDBACK_TITLE: &str = "Feedback to Learner";
/// A title, and the value under it by which feedback is read as HTML.
pub const FEEDBACK_FORMAT: [&str; 2] = ["Feedback Format", "SMART_TEXT"];
const IDENTITY: [&str; 4] = ["Last Name", "First Name", "Username", "Student ID"];
const COMMENTS: [&str; 4] = ["Grading Notes", "Notes Format", FEEDBACK_TITLE, FEEDBACK_FORMAT[0]];

/// An item's name, its points and how it is shown. A calculated column says "up to", and is none.
fn item(title: &str) -> Option<[&str; 3]> {
    static ITEM: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^\s*(.*?)\s*\[[^\]:]*:\s*([\d.,]*\d)\s*([^\]]*)\]\s*\|\s*\d+\s*$").unwrap()
    });
    Some(title.contains('|').then(|| ITEM.captures(title))??.extract().1)
}

pub fn id_column(header: &Row) -> Option<usize> {
    column_titled(header, "Username").filter(|_| header.iter().any(|title| item(title).is_some()))
}

pub fn shape(sheet: &Sheet, id: usize, wanted: &Wanted) -> Result<Shape, String> {
    let header = &sheet.header;
    let items = header.iter().enumerate().filter_map(|(column, title)| Some((column, item(title)?[0])));
    let column = wanted.choose(header, &items.collect::<Vec<_>>())?;
    let [name, points, shown_as] = item(&header[column]).unwrap_or_default();
    if !matches!(&*alphanumeric(shown_as), "" | "score") {
        return Err(format!(
            "it shows `{name}` as {shown_as}. Set that column's display to Score and download it again"
        ));
    }
    // An item's comments are the columns that follow it.
    let is_comment =
        |&column: &usize| COMMENTS.iter().any(|title| alphanumeric(title) == alphanumeric(&header[column]));
    let comments: Vec<usize> = (column + 1..header.len()).take_while(is_comment).collect();
    let mut identity: Vec<usize> = IDENTITY.iter().filter_map(|title| column_titled(header, title)).collect();
    identity.sort_unstable();
    let names = cells_under(sheet, &["First Name", "Last Name"]);
    let logins = cells_under(sheet, &["Username", "Student ID"]);
    let listed = |(at, row)| Listed {
        row: at,
        id: cell(row, id).to_owned(),
        name: names(row).join(" "),
        aliases: with_mailboxes(logins(row)),
        ..Listed::default()
    };
    Ok(Shape {
        system: Layout::Blackboard,
        column,
        points: Some(points_possible(points, name)?),
        students: student_rows(sheet, id).map(listed).collect(),
        feedback_column: comments
            .iter()
            .copied()
            .find(|&column| alphanumeric(&header[column]) == alphanumeric(FEEDBACK_TITLE)),
        upload_columns: [identity, vec![column], comments].concat(),
        ..Shape::default()
    })
}
