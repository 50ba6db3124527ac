//! Views of the results, one module per format.

pub mod class;
mod comparison;
pub mod csv;
mod details;
pub mod gradescope;
pub mod html;
mod json;
mod junit;
mod markdown;
pub mod mistakes;
pub mod problems;
pub mod recipe;
pub mod terminal;

use crate::common::error::{Result, bad_input};
use crate::common::files::Files;
use crate::common::toml_file;
use crate::score::results::{Results, SubmissionResult};
use std::borrow::Borrow;
use std::io::Write;

pub const FORMATS: &[Format] = &[
    Format { name: "html", file: Some("report.html"), write: html::write },
    Format { name: "json", file: Some(json::FILE), write: json::write },
    Format { name: "csv", file: Some(GRADES_FILE), write: csv::write },
    Format { name: "junit", file: None, write: junit::write },
    Format { name: "markdown", file: None, write: markdown::write },
];

pub use json::FILE as RESULTS_FILE;
pub const GRADES_FILE: &str = "grades.csv";

pub struct Format {
    /// As in `--format`.
    pub name: &'static str,
    /// Its name in the output folder, if `grade` always writes it.
    pub file: Option<&'static str>,
    pub write: fn(&Report, &mut dyn Write) -> Result<()>,
}

/// What a format is made from.
pub struct Report<'a> {
    pub results: &'a Results,
    /// A student's cleaned files, read when asked for, since a class's do not fit in memory.
    pub sources: &'a dyn Fn(&SubmissionResult) -> Files,
}

impl<'a> Report<'a> {
    /// With no sources to show.
    pub fn of(results: &'a Results) -> Self {
        Self { results, sources: &|_| Files::new() }
    }
}

pub fn named(name: &str) -> Result<&'static Format> {
    let known = FORMATS.iter().map(|format| format.name);
    let format = FORMATS.iter().find(|format| format.name == name);
    format.ok_or_else(|| bad_input(toml_file::unknown("format", name, known)))
}

/// The first of a long list, and how many more there are.
fn some_of(names: &[impl Borrow<str>], most: usize) -> String {
    match names.len() {
        all if all > most + 1 => format!("{} and {} more", names[..most].join(", "), all - most),
        _ => names.join(", "),
    }
}
