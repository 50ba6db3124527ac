//! Which of a gradebook's assignments to fill.

use crate::class::gradebook::sheet::{Row, alphanumeric};
use crate::class::typed::folded;

pub struct Wanted<'a> {
    /// What `--column` says.
    pub column: Option<&'a str>,
    /// The spec's title and name.
    pub spec: [&'a str; 2],
}

/// A column, and its title without the number and points that the system adds.
pub type Assignment<'a> = (usize, &'a str);

impl Wanted<'_> {
    /// The column that was asked for; failing that the only one, or the only one named as the spec is.
    pub fn choose(&self, header: &Row, assignments: &[Assignment]) -> Result<usize, String> {
        let those = |fits: &dyn Fn(&str, &str) -> bool| -> Vec<usize> {
            let fitting = assignments.iter().filter(|(column, name)| fits(header[*column].trim(), name));
            fitting.map(|(column, _)| *column).collect()
        };
        let tries = match self.column {
            Some(wanted) => vec![
                those(&|title, _| title == wanted.trim()),
                those(&|_, name| alphanumeric(name) == alphanumeric(wanted)),
                those(&|title, _| alphanumeric(title) == alphanumeric(wanted)),
                those(&|_, name| has_part(name, wanted)),
            ],
            None => vec![
                those(&|_, _| true),
                those(&|_, name| {
                    self.spec.iter().any(|spec| {
                        !alphanumeric(spec).is_empty() && alphanumeric(name).ends_with(&alphanumeric(spec))
                    })
                }),
            ],
        };
        if let Some(found) = tries.iter().find(|found| found.len() == 1) {
            return Ok(found[0]);
        }
        let choices: String =
            assignments.iter().map(|(column, _)| format!("\n  {}", header[*column].trim())).collect();
        Err(match self.column {
            _ if choices.is_empty() => {
                "it has no column for an assignment. Create the assignment there and export again".to_owned()
            }
            Some(wanted) if tries.iter().any(|found| found.len() > 1) => {
                format!("`{wanted}` fits several of its assignments. Give --column one of:{choices}")
            }
            Some(wanted) => {
                format!("`{wanted}` does not name one of its assignments. Give --column one of:{choices}")
            }
            None => format!("it has several assignments. Give --column one of:{choices}"),
        })
    }
}

/// A part starts where a word does, and does not end within a number: `HW 1` is no part of `HW 10`.
fn has_part(title: &str, part: &str) -> bool {
    let (title, part) = (folded(title), folded(part));
    let is_digit = |letter: char| letter.is_ascii_digit();
    !part.is_empty()
        && title.match_indices(&part).any(|(at, _)| {
            let splits_number = part.ends_with(is_digit) && title[at + part.len()..].starts_with(is_digit);
            !title[..at].ends_with(char::is_alphanumeric) && !splits_number
        })
}
