//! Moodle's offline grading worksheet. Its titles are translated, but its columns keep their order.

use super::{Listed, Shape, Wanted, with_mailboxes};
use crate::class::dates;
use crate::class::download::Layout;
use crate::class::gradebook::sheet::{Row, Sheet, cell, column_titled};
use crate::class::typed::number;

pub fn id_column(header: &Row, rows: &[Row]) -> Option<usize> {
    // The word before each participant's number is translated too.
    let is_participant = |row: &Row| participant(cell(row, 0)).is_some_and(|id| id != cell(row, 0));
    let is_translated = || {
        header.iter().filter(|title| !title.trim().is_empty()).count() >= 6
            && !is_participant(header)
            && rows.first().is_some_and(is_participant)
            && maximum_column(header, rows).is_some()
    };
    column_titled(header, "Identifier").or_else(|| is_translated().then_some(0))
}

pub fn shape(Sheet { header, rows, .. }: &Sheet, id: usize, wanted: &Wanted) -> Result<Shape, String> {
    let titled = |title| column_titled(header, title);
    let is_translated = titled("Maximum Grade").is_none();
    let maximum = titled("Maximum Grade").or_else(|| maximum_column(header, rows));
    let maximum = maximum
        .ok_or("it has no `Maximum Grade` column. A worksheet that grades by a scale cannot be filled")?;
    let by_place = |column: usize| Some(column).filter(|&column| is_translated && column < header.len());
    let column = match wanted.column {
        Some(wanted) => titled(wanted)
            .ok_or_else(|| format!("it has no column `{wanted}`. A Moodle worksheet needs no --column"))?,
        None => {
            titled("Grade").or(maximum.checked_sub(1).and_then(by_place)).ok_or("it has no `Grade` column")?
        }
    };
    let name = titled("Full name").or(by_place(id + 1));
    let groups =
        titled("Group").map_or(id + 2..if is_translated { column } else { 0 }, |group| group..group + 1);
    let time = titled("Last modified (submission)").or(by_place(maximum + 2));
    let listed = |(at, row): (usize, &Row)| {
        Some(Listed {
            row: at,
            id: participant(cell(row, id))?.to_owned(),
            name: name.map_or("", |name| cell(row, name)).to_owned(),
            aliases: with_mailboxes(
                row.iter().map(|cell| cell.trim()).filter(|cell| cell.contains('@')).take(1).collect(),
            ),
            groups: groups.clone().map(|column| cell(row, column).to_owned()).collect(),
            handed_in: time.and_then(|time| dates::read(cell(row, time))),
        })
    };
    let students: Vec<Listed> = rows.iter().enumerate().filter_map(listed).collect();
    let maxima = students.iter().map(|listed| cell(&rows[listed.row], maximum));
    let written = maxima.min_by_key(|written| number(written).is_none());
    let unreadable = |written| format!("its maximum grade is `{written}`, which is not a number");
    // The comments follow the time of grading. With no comments that is the last column, and never empty.
    let last = header.iter().rposition(|title| !title.trim().is_empty()).unwrap_or_default();
    let has_blank = students.iter().any(|listed| cell(&rows[listed.row], last).is_empty());
    Ok(Shape {
        system: Layout::Moodle,
        column,
        points: written.map(|written| number(written).ok_or_else(|| unreadable(written))).transpose()?,
        upload_columns: (0..header.len()).collect(),
        feedback_column: titled("Feedback comments")
            .or(by_place(last).filter(|_| last >= maximum + 4 && has_blank)),
        has_groups: titled("Group").is_some(),
        students,
        points_row: None,
    })
}

/// In any language, the maximum is the last column with one number all the way down, and follows the grade.
fn maximum_column(header: &Row, rows: &[Row]) -> Option<usize> {
    let students: Vec<&Row> = rows.iter().filter(|row| participant(cell(row, 0)).is_some()).collect();
    (2..header.len()).rev().find(|&column| {
        let first = students.first().and_then(|row| number(cell(row, column)));
        first.is_some() && students.iter().all(|row| number(cell(row, column)) == first)
    })
}

/// The number in `Participant 123`.
fn participant(identifier: &str) -> Option<&str> {
    let word = identifier.trim_end_matches(|letter: char| letter.is_ascii_digit());
    Some(&identifier[word.len()..]).filter(|id| !id.is_empty())
}
