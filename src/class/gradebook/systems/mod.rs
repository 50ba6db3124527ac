//! Where each system's gradebook keeps its students, grades and maximum.

mod blackboard;
mod brightspace;
mod canvas;
mod column;
mod moodle;

pub use blackboard::{FEEDBACK_FORMAT, FEEDBACK_TITLE};
pub use column::Wanted;

use super::sheet::{Row, Sheet, cell, column_titled};
use crate::class::download::Layout;
use crate::class::typed::number;
use jiff::civil::DateTime;

/// A gradebook, whichever system's it is.
#[derive(Default)]
pub struct Shape {
    pub system: Layout,
    /// Where the grades go.
    pub column: usize,
    /// What the assignment is out of there.
    pub points: Option<f64>,
    pub students: Vec<Listed>,
    /// What an upload holds: who each student is, and this one assignment.
    pub upload_columns: Vec<usize>,
    /// The row that an upload needs above its students.
    pub points_row: Option<usize>,
    pub feedback_column: Option<usize>,
    /// It says that the work was done in groups.
    pub has_groups: bool,
}

#[derive(Default)]
pub struct Listed {
    pub row: usize,
    pub id: String,
    /// Empty where it is not given.
    pub name: String,
    /// Logins and the like, by which folders and repositories are often named.
    pub aliases: Vec<String>,
    /// The cells that may name the student's group.
    pub groups: Vec<String>,
    pub handed_in: Option<DateTime>,
}

/// Makes the shape of a sheet, given the column of its ids. The error is a sentence about the sheet.
pub type Reader = fn(&Sheet, usize, &Wanted) -> Result<Shape, String>;

/// The system's reader, and the column of its ids.
pub fn recognise(header: &Row, rows: &[Row]) -> Option<(Reader, usize)> {
    let systems: [(Reader, Option<usize>); 4] = [
        (brightspace::shape, brightspace::id_column(header)),
        (blackboard::shape, blackboard::id_column(header)),
        (canvas::shape, canvas::id_column(header)),
        (moodle::shape, moodle::id_column(header, rows)),
    ];
    systems.into_iter().find_map(|(reader, id)| Some((reader, id?)))
}

/// The rows that have an id, with their places.
fn student_rows(sheet: &Sheet, id: usize) -> impl Iterator<Item = (usize, &Row)> {
    sheet.rows.iter().enumerate().filter(move |(_, row)| !cell(row, id).is_empty())
}

/// The cells under those of the titles that the sheet has.
fn cells_under<'a>(sheet: &Sheet, titles: &[&str]) -> impl Fn(&'a Row) -> Vec<&'a str> + use<'a> {
    let columns: Vec<usize> = titles.iter().filter_map(|title| column_titled(&sheet.header, title)).collect();
    move |row| columns.iter().map(|&column| cell(row, column)).filter(|cell| !cell.is_empty()).collect()
}

fn points_possible(written: &str, title: &str) -> Result<f64, String> {
    number(written)
        .ok_or_else(|| format!("the points possible for `{title}` are `{written}`, which is not a number"))
}

/// Each name, and of an address also the part before the `@`.
fn with_mailboxes(names: Vec<&str>) -> Vec<String> {
    let mailboxes = names.iter().filter_map(|name| Some(name.split_once('@')?.0));
    names.iter().copied().chain(mailboxes).filter(|name| !name.is_empty()).map(str::to_owned).collect()
}
