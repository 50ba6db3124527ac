//! Fills one column of the instructor's own Canvas export or Moodle worksheet.

mod sheet;
mod systems;
#[cfg(test)]
mod tests;

use super::download::Layout;
use super::typed::{folded, number};
use crate::error::{Result, bad_input};
use crate::results::{Status, SubmissionResult, two_places};
use crate::spec::Spec;
use crate::text::{self, count};
use sheet::{Sheet, cell};
use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use systems::{Listed, Shape};

pub const FILE: &str = "gradebook.csv";

pub struct Gradebook {
    sheet: Sheet,
    shape: Shape,
}

pub struct Filled {
    pub content: Vec<u8>,
    /// One sentence on what was filled in.
    pub summary: String,
    /// Everyone whose cell is not simply their grade.
    pub warnings: Vec<String>,
}

impl Gradebook {
    pub fn read(path: &Path, column: Option<&str>, spec: &Spec, layout: Layout) -> Result<Self> {
        let refuse = |why: String| bad_input(format!("cannot fill {}: {why}", path.display()));
        let bytes = std::fs::read(path).map_err(|error| refuse(error.to_string()))?;
        Self::parse(&bytes, column, spec, layout).map_err(refuse)
    }

    fn parse(bytes: &[u8], column: Option<&str>, spec: &Spec, layout: Layout) -> Result<Self, String> {
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return Err("it is a workbook. Save it as CSV".to_owned());
        }
        let (sheet, (system, id)) = Sheet::read(bytes, systems::recognise).ok_or(
            "it is neither a Canvas export (with columns `Student` and `ID`) nor a Moodle worksheet (with `Identifier`)",
        )?;
        // Both number their students, so some would match by chance.
        if matches!(layout, Layout::Canvas | Layout::Moodle | Layout::Brightspace) && layout != system {
            return Err(format!("it is from {system:?}, and the submissions are from {layout:?}"));
        }
        let shape = systems::shape(&sheet, system, id, column, spec)?;
        if shape.students.is_empty() {
            return Err("it lists no students".to_owned());
        }
        // The cells of such a row have slipped, so its grade would land under another title.
        let is_too_long = |listed: &&Listed| {
            (sheet.header.len()..sheet.rows[listed.row].len())
                .any(|at| !cell(&sheet.rows[listed.row], at).is_empty())
        };
        if let Some(listed) = shape.students.iter().find(is_too_long) {
            return Err(format!(
                "the row that starts `{}` has more cells than there are titles",
                cell(&sheet.rows[listed.row], 0)
            ));
        }
        Ok(Self { sheet, shape })
    }

    pub fn fill(mut self, class: &[SubmissionResult], layout: Layout) -> Result<Filled> {
        let matches = self.matches(class, layout);
        let (filled, mut lists) = self.fill_cells(class, &matches);
        let matched: BTreeSet<usize> = matches.into_iter().flatten().collect();
        let unlisted = class.iter().enumerate().filter(|(index, _)| !matched.contains(index));
        lists.unlisted.extend(
            unlisted.map(|(_, result)| named(&result.id, result.name.as_deref().unwrap_or_default())),
        );
        self.finish(filled, lists)
    }

    fn points_possible(&self) -> Option<f64> {
        self.shape.points.filter(|points| *points > 0.0)
    }

    /// Returns how many grades it wrote, and the students whom the instructor should hear of.
    fn fill_cells(&mut self, class: &[SubmissionResult], matches: &[Option<usize>]) -> (usize, Lists) {
        let Shape { system, column, .. } = self.shape;
        let points = self.points_possible();
        let written = self.sheet.number_writer();
        let (mut filled, mut lists) = (0, Lists::default());
        for (listed, found) in self.shape.students.iter().zip(matches) {
            let who = named(&listed.id, &listed.name);
            let row = &mut self.sheet.rows[listed.row];
            let before = cell(row, column).to_owned();
            let Some(result) = found.map(|index| &class[index]) else {
                lists.absent.push(who);
                continue;
            };
            if before.eq_ignore_ascii_case("EX") {
                lists.excused.push(who);
                continue;
            }
            row.resize(row.len().max(column + 1), String::new());
            if !result.is_final() {
                let held = if before.is_empty() { String::new() } else { format!(", held {before}") };
                lists.empty.push(format!("{who}: {}{held}", why_not_final(result)));
                row[column].clear();
                continue;
            }
            let scale = points.filter(|_| result.max > 0.0).map_or(1.0, |points| points / result.max);
            let mut grade = two_places(result.score * scale);
            if let Some(most) = points.filter(|most| system == Layout::Moodle && grade > *most) {
                lists.capped.push(format!("{who}: {grade}"));
                grade = most;
            }
            if !before.is_empty() && number(&before) != Some(grade) {
                lists.replaced.push(format!("{who}: {before} by {grade}"));
            }
            row[column] = written(grade);
            filled += 1;
        }
        (filled, lists)
    }

    fn finish(self, filled: usize, lists: Lists) -> Result<Filled> {
        let (column, points) = (self.shape.column, self.points_possible());
        let (content, formulas) = self.sheet.to_bytes()?;
        let title = self.sheet.header[column].trim();
        let mut warnings = lists.sentences(title);
        if points.is_none() {
            warnings.push(format!(
                "The gradebook gives no points possible for `{title}`, so its grades are not scaled."
            ));
        }
        if formulas > 0 {
            let cells = count(formulas, "cell");
            warnings.push(format!(
                "The gradebook had {cells} that a spreadsheet would run as a formula; \
                 each now starts with an apostrophe."
            ));
        }
        let scale = points.map_or_else(|| "unscaled".to_owned(), |points| format!("out of {points}"));
        let summary = format!("{} in `{title}`, {scale}", count(filled, "grade"));
        Ok(Filled { content, summary: text::safe_line(&summary), warnings })
    }

    /// For each student of the gradebook, their place in the class. Never by name, which two may share.
    fn matches(&self, class: &[SubmissionResult], layout: Layout) -> Vec<Option<usize>> {
        let mut places: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, result) in class.iter().enumerate() {
            places.entry(folded(&result.id)).or_default().push(index);
        }
        let only =
            |id: &String| places.get(&folded(id)).filter(|found| found.len() == 1).map(|found| found[0]);
        let students = &self.shape.students;
        let by_id: Vec<Option<usize>> = students.iter().map(|listed| only(&listed.id)).collect();
        if layout == self.shape.system {
            return by_id;
        }
        let by_alias: Vec<Option<usize>> =
            students.iter().map(|listed| listed.aliases.iter().find_map(only)).collect();
        // A folder's name that could mean two students means neither.
        let mut claims = vec![BTreeSet::new(); class.len()];
        for (listed, found) in students.iter().zip(&by_id).chain(students.iter().zip(&by_alias)) {
            if let Some(index) = *found {
                claims[index].insert(&listed.id);
            }
        }
        by_id
            .iter()
            .zip(by_alias)
            .map(|(id, alias)| id.or(alias).filter(|&index| claims[index].len() == 1))
            .collect()
    }
}

#[derive(Default)]
struct Lists {
    replaced: Vec<String>,
    empty: Vec<String>,
    capped: Vec<String>,
    excused: Vec<String>,
    absent: Vec<String>,
    unlisted: Vec<String>,
}

impl Lists {
    fn sentences(self, title: &str) -> Vec<String> {
        let replaced = format!("The gradebook already had other grades in `{title}`, which were replaced");
        let lists = [
            (replaced.as_str(), self.replaced),
            ("Left empty in the gradebook", self.empty),
            ("Capped at the maximum, since Moodle refuses more", self.capped),
            ("Excused in the gradebook, and left so", self.excused),
            ("In the gradebook with no submission, and left as they were", self.absent),
            ("Graded, but not in the gradebook", self.unlisted),
        ];
        let listed = lists.into_iter().filter(|(_, students)| !students.is_empty());
        listed.map(|(what, students)| format!("{what}: {}.", students.join("; "))).collect()
    }
}

fn why_not_final(result: &SubmissionResult) -> &'static str {
    match result.status {
        Status::GraderError | Status::NoSource => result.status.name(),
        _ => "provisional",
    }
}

fn named(id: &str, name: &str) -> String {
    if name.is_empty() { id.to_owned() } else { format!("{id} ({name})") }
}
