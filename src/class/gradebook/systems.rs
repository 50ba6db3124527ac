//! Where Canvas's export and Moodle's worksheet keep their students, grades and maximum.

use super::sheet::{Row, Sheet, cell, column_titled, gist};
use crate::class::download::Layout;
use crate::class::typed::{folded, number};
use crate::spec::Spec;

/// The columns of a Canvas export that come before the assignments.
const CANVAS_FIXED: &[&str] = &[
    "student",
    "lastname",
    "firstname",
    "id",
    "sisuserid",
    "sisloginid",
    "integrationid",
    "rootaccount",
    "section",
    "notes",
];
const CANVAS_TOTALS: &[&str] = &[
    "currentscore",
    "finalscore",
    "currentpoints",
    "finalpoints",
    "currentgrade",
    "finalgrade",
    "overridescore",
    "overridegrade",
];

/// A gradebook, whichever system's it is.
pub struct Shape {
    pub system: Layout,
    /// Where the grades go.
    pub column: usize,
    /// What the assignment is out of there.
    pub points: Option<f64>,
    pub students: Vec<Listed>,
}

pub struct Listed {
    pub row: usize,
    pub id: String,
    pub name: String,
    /// Logins and the like, by which folders and repositories are often named.
    pub aliases: Vec<String>,
}

/// The system, and the column of its ids.
pub fn recognise(header: &Row, rows: &[Row]) -> Option<(Layout, usize)> {
    let titled = |title| column_titled(header, title);
    if let Some(id) =
        titled("ID").filter(|_| titled("Student").or(titled("LastName")).or(titled("SIS User ID")).is_some())
    {
        return Some((Layout::Canvas, id));
    }
    // Moodle translates its titles, and the word before each participant's number.
    let is_participant = |row: &Row| participant(cell(row, 0)).is_some_and(|id| id != cell(row, 0));
    let is_translated = header.iter().filter(|title| !title.trim().is_empty()).count() >= 6
        && !is_participant(header)
        && rows.first().is_some_and(is_participant)
        && maximum_column(header, rows).is_some();
    titled("Identifier").or(is_translated.then_some(0)).map(|id| (Layout::Moodle, id))
}

/// The error is a sentence about the sheet.
pub fn shape(
    sheet: &Sheet,
    system: Layout,
    id: usize,
    wanted: Option<&str>,
    spec: &Spec,
) -> Result<Shape, String> {
    match system {
        Layout::Moodle => moodle(sheet, id, wanted),
        _ => canvas(sheet, id, wanted, spec),
    }
}

fn canvas(
    Sheet { header, rows, .. }: &Sheet,
    id: usize,
    wanted: Option<&str>,
    spec: &Spec,
) -> Result<Shape, String> {
    let is_points =
        |row: &&Row| cell(row, id).is_empty() && row.iter().any(|cell| gist(cell) == "pointspossible");
    // Canvas translates that row's label, but it is the only one with numbers and no student.
    let has_only_points =
        |row: &&Row| cell(row, id).is_empty() && row.iter().any(|cell| number(cell).is_some());
    let points = rows.iter().find(is_points).or(rows.iter().take(2).find(has_only_points));
    let is_assignment = |&column: &usize| {
        let title = gist(&header[column]);
        !(title.is_empty()
            || CANVAS_FIXED.contains(&title.as_str())
            || CANVAS_TOTALS.iter().any(|total| title.ends_with(total))
            || points.is_some_and(|points| gist(cell(points, column)) == "readonly"))
    };
    let assignments: Vec<usize> = (0..header.len()).filter(is_assignment).collect();
    let column = assignment(header, &assignments, wanted, spec)?;
    let written = points.map(|points| cell(points, column)).filter(|points| !points.is_empty());
    let unreadable = |written| {
        format!("the points possible for `{}` are `{written}`, which is not a number", header[column])
    };
    let points = written.map(|written| number(written).ok_or_else(|| unreadable(written))).transpose()?;
    let named = |row: &Row, titles: &[&str]| -> Vec<String> {
        titles
            .iter()
            .filter_map(|title| column_titled(header, title))
            .map(|at| cell(row, at).to_owned())
            .collect()
    };
    let students =
        rows.iter().enumerate().filter(|(_, row)| !cell(row, id).is_empty()).map(|(at, row)| Listed {
            row: at,
            id: whole_number(cell(row, id)),
            name: named(row, &["Student", "LastName", "FirstName"]).join(", "),
            aliases: with_mailboxes(named(row, &["SIS User ID", "SIS Login ID"])),
        });
    Ok(Shape { system: Layout::Canvas, column, points, students: students.collect() })
}

/// The column that was asked for; failing that the only one, or the only one named as the spec is.
fn assignment(
    header: &Row,
    assignments: &[usize],
    wanted: Option<&str>,
    spec: &Spec,
) -> Result<usize, String> {
    let those = |fits: &dyn Fn(&str) -> bool| -> Vec<usize> {
        assignments.iter().copied().filter(|&column| fits(header[column].trim())).collect()
    };
    // An exported title ends in the assignment's number.
    let bare = |title: &str| {
        let title = &folded(title);
        let numbered = title.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
        gist(numbered.filter(|(_, id)| number(id).is_some()).map_or(title.as_str(), |(bare, _)| bare))
    };
    let tries = match wanted {
        Some(wanted) => vec![
            those(&|title| title == wanted.trim()),
            those(&|title| bare(title) == gist(wanted)),
            those(&|title| gist(title) == gist(wanted)),
        ],
        None => vec![
            assignments.to_vec(),
            those(&|title| {
                [&spec.title, &spec.name]
                    .iter()
                    .any(|name| !name.is_empty() && bare(title).ends_with(&gist(name)))
            }),
        ],
    };
    if let Some(found) = tries.iter().find(|found| found.len() == 1) {
        return Ok(found[0]);
    }
    let choices: String =
        assignments.iter().map(|&column| format!("\n  {}", header[column].trim())).collect();
    Err(match wanted {
        _ if choices.is_empty() => {
            "it has no column for an assignment. Create the assignment in Canvas and export again".to_owned()
        }
        Some(wanted) => {
            format!("`{wanted}` does not name one of its assignments. Give --column one of:{choices}")
        }
        None => format!("it has several assignments. Give --column one of:{choices}"),
    })
}

fn moodle(Sheet { header, rows, .. }: &Sheet, id: usize, wanted: Option<&str>) -> Result<Shape, String> {
    let maximum = column_titled(header, "Maximum Grade").or_else(|| maximum_column(header, rows));
    let maximum = maximum
        .ok_or("it has no `Maximum Grade` column. A worksheet that grades by a scale cannot be filled")?;
    let column = match wanted {
        Some(wanted) => column_titled(header, wanted)
            .ok_or_else(|| format!("it has no column `{wanted}`. A Moodle worksheet needs no --column"))?,
        None => column_titled(header, "Grade")
            .or(maximum.checked_sub(1).filter(|_| column_titled(header, "Maximum Grade").is_none()))
            .ok_or("it has no `Grade` column")?,
    };
    let listed = |(at, row): (usize, &Row)| {
        Some(Listed {
            row: at,
            id: participant(cell(row, id))?.to_owned(),
            name: cell(row, column_titled(header, "Full name").unwrap_or(id + 1)).to_owned(),
            aliases: with_mailboxes(row.iter().filter(|cell| cell.contains('@')).take(1).cloned().collect()),
        })
    };
    let students: Vec<Listed> = rows.iter().enumerate().filter_map(listed).collect();
    let maxima = students.iter().map(|listed| cell(&rows[listed.row], maximum));
    let written = maxima.min_by_key(|written| number(written).is_none());
    let unreadable = |written| format!("its maximum grade is `{written}`, which is not a number");
    let points = written.map(|written| number(written).ok_or_else(|| unreadable(written))).transpose()?;
    Ok(Shape { system: Layout::Moodle, column, points, students })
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

/// An id that a spreadsheet has formatted as a number: `1001.0`, `1,001`, `1 001,00`.
fn whole_number(id: &str) -> String {
    let whole = [".0", ".00", ",0", ",00"].iter().find_map(|zeros| id.strip_suffix(zeros)).unwrap_or(id);
    let digits = whole.replace([',', '.', ' ', '\u{a0}', '\u{202f}', '\''], "");
    if digits.bytes().all(|byte| byte.is_ascii_digit()) { digits } else { id.to_owned() }
}

/// Each name, and of an address also the part before the `@`.
fn with_mailboxes(names: Vec<String>) -> Vec<String> {
    let mailboxes =
        names.iter().filter_map(|name| name.split_once('@')).map(|(mailbox, _)| mailbox.to_owned());
    names.iter().cloned().chain(mailboxes).filter(|name| !name.is_empty()).collect()
}
