//! Canvas's gradebook export.

use super::{Listed, Shape, Wanted, cells_under, points_possible, student_rows, with_mailboxes};
use crate::class::download::Layout;
use crate::class::gradebook::sheet::{Row, Sheet, alphanumeric, cell, column_titled, whole_number};
use crate::class::typed::number;

/// The columns that say who a student is.
const IDENTITY: &[&str] = &[
    "student",
    "lastname",
    "firstname",
    "id",
    "sisuserid",
    "sisloginid",
    "integrationid",
    "rootaccount",
    "section",
];
const TOTALS: &[&str] = &[
    "currentscore",
    "finalscore",
    "currentpoints",
    "finalpoints",
    "currentgrade",
    "finalgrade",
    "overridescore",
    "overridegrade",
];

pub fn id_column(header: &Row) -> Option<usize> {
    let titled = |title| column_titled(header, title);
    titled("ID").filter(|_| titled("Student").or(titled("LastName")).or(titled("SIS User ID")).is_some())
}

pub fn shape(sheet: &Sheet, id: usize, wanted: &Wanted) -> Result<Shape, String> {
    let Sheet { header, rows, .. } = sheet;
    let is_points =
        |row: &Row| cell(row, id).is_empty() && row.iter().any(|cell| alphanumeric(cell) == "pointspossible");
    // Canvas translates that row's label, but it is the only one with numbers and no student.
    let has_only_points =
        |row: &Row| cell(row, id).is_empty() && row.iter().any(|cell| number(cell).is_some());
    let points_row = rows.iter().position(is_points).or(rows.iter().take(2).position(has_only_points));
    let points_of = |column: usize| points_row.map_or("", |row| cell(&rows[row], column));
    let is_identity = |&column: &usize| IDENTITY.contains(&alphanumeric(&header[column]).as_str());
    let is_assignment = |&column: &usize| {
        let title = alphanumeric(&header[column]);
        !(matches!(&*title, "" | "notes")
            || is_identity(&column)
            || TOTALS.iter().any(|total| title.ends_with(total))
            || alphanumeric(points_of(column)) == "readonly")
    };
    let assignments =
        (0..header.len()).filter(is_assignment).map(|column| (column, without_number(&header[column])));
    let column = wanted.choose(header, &assignments.collect::<Vec<_>>())?;
    let written = Some(points_of(column)).filter(|points| !points.is_empty());
    let names = cells_under(sheet, &["Student", "LastName", "FirstName"]);
    let logins = cells_under(sheet, &["SIS User ID", "SIS Login ID"]);
    let listed = |(at, row)| Listed {
        row: at,
        id: whole_number(cell(row, id)),
        name: names(row).join(", "),
        aliases: with_mailboxes(logins(row)),
        ..Listed::default()
    };
    Ok(Shape {
        system: Layout::Canvas,
        column,
        points: written.map(|written| points_possible(written, &header[column])).transpose()?,
        students: student_rows(sheet, id).map(listed).collect(),
        upload_columns: (0..header.len()).filter(is_identity).chain([column]).collect(),
        points_row,
        ..Shape::default()
    })
}

/// An exported title ends in the assignment's number.
fn without_number(title: &str) -> &str {
    let numbered = title.trim().strip_suffix([')', '）']).and_then(|rest| rest.rsplit_once(['(', '（']));
    numbered.filter(|(_, id)| number(id).is_some()).map_or(title, |(name, _)| name)
}
