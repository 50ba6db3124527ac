//! The file to import: who each student is, one assignment's final grades, and feedback where it has a place.

use super::sheet::{Row, Sheet, cell, column_titled};
use super::systems::{FEEDBACK_FORMAT, FEEDBACK_TITLE, Shape};
use crate::class::download::Layout;

/// `graded` has the rows of the filled sheet to keep, each with its feedback.
pub fn of(filled: &Sheet, shape: &Shape, graded: &[(usize, &str)]) -> Sheet {
    let narrowed = |row: &Row| -> Row {
        shape.upload_columns.iter().map(|&column| row.get(column).cloned().unwrap_or_default()).collect()
    };
    let mut header = narrowed(&filled.header);
    let mut comments = shape.upload_columns.iter().position(|&column| Some(column) == shape.feedback_column);
    let mut format = None;
    if shape.system == Layout::Blackboard {
        comments = Some(find_or_add(&mut header, FEEDBACK_TITLE));
        format = Some(find_or_add(&mut header, FEEDBACK_FORMAT[0]));
    }
    let student = |&(row, feedback): &(usize, &str)| {
        let mut row = narrowed(&filled.rows[row]);
        row.resize(header.len(), String::new());
        if let Some(column) = comments {
            row[column] = with_feedback(cell(&row, column), feedback);
        }
        if let Some(column) = format {
            row[column] = FEEDBACK_FORMAT[1].to_owned();
        }
        row
    };
    let points = shape.points_row.map(|row| narrowed(&filled.rows[row]));
    let rows = points.into_iter().chain(graded.iter().map(student)).collect();
    filled.in_same_style(header, rows)
}

fn find_or_add(header: &mut Row, title: &str) -> usize {
    column_titled(header, title).unwrap_or_else(|| {
        header.push(title.to_owned());
        header.len() - 1
    })
}

/// Both systems read the cell as HTML. The instructor's own comment stays, and an earlier upload's feedback goes.
fn with_feedback(before: &str, feedback: &str) -> String {
    const HEADING: &str = "Feedback from mazegrade";
    let own = before.split(HEADING).next().unwrap_or_default().trim_end_matches("<pre>");
    let lines: Vec<String> = feedback.lines().map(|line| maud::html! { (line) }.into_string()).collect();
    format!("{own}<pre>{HEADING}<br>{}</pre>", lines.join("<br>"))
}
