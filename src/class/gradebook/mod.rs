//! Fills one column of the instructor's own gradebook, from any of the four systems.

mod credit;
pub mod groups;
mod matching;
mod sheet;
mod systems;
#[cfg(test)]
mod tests;
mod upload;

pub use credit::{Credit, Credits};
pub use matching::Author;
pub use systems::Wanted;

use super::download::Layout;
use super::store::InputFile;
use super::typed::number;
use super::warnings::listing;
use crate::common::error::{Result, bad_input};
use crate::common::text::{self, count};
use crate::score::results::{Status, SubmissionResult, label, two_places};
use groups::Group;
use sheet::{Sheet, alphanumeric, cell};
use systems::{Listed, Shape};

const PROVISIONAL: &str = "provisional";

pub struct Gradebook {
    sheet: Sheet,
    shape: Shape,
}

pub struct Filled {
    /// The whole export, with the grades in it.
    pub whole: Vec<u8>,
    /// Only what is safe to import.
    pub upload: Vec<u8>,
    /// One sentence on what was filled in.
    pub summary: String,
    /// Everyone whose cell is not simply their grade.
    pub warnings: Vec<String>,
}

/// Who gets each submission's grade, by whichever of the two tables there is.
pub fn credits(class: &[Author], layout: Layout, gradebook: Option<&Gradebook>, groups: &[Group]) -> Credits {
    Credits::new(class, layout, gradebook.map(|gradebook| &gradebook.shape), groups)
}

impl Gradebook {
    pub fn read(given: &InputFile, wanted: &Wanted, layout: Layout) -> Result<Self> {
        Self::parse(&given.bytes, wanted, layout)
            .map_err(|why| bad_input(format!("cannot fill {}: {why}", given.name)))
    }

    fn parse(bytes: &[u8], wanted: &Wanted, layout: Layout) -> Result<Self, String> {
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return Err("it is a workbook. Save it as CSV".to_owned());
        }
        let (sheet, (reader, id)) = Sheet::read(bytes, systems::recognise).ok_or(
            "it is neither a Canvas export (with columns `Student` and `ID`), a Moodle worksheet (`Identifier`), \
             a Blackboard file (`Username` and a title with `[Total Pts: …] |…`) nor a Brightspace export \
             (`OrgDefinedId` or `Username`, and `End-of-Line Indicator`)",
        )?;
        let shape = reader(&sheet, id, wanted)?;
        // Each of these numbers its students, so some would match another's by chance.
        if matches!(layout, Layout::Canvas | Layout::Moodle | Layout::Brightspace) && layout != shape.system {
            return Err(format!("it is from {:?}, and the submissions are from {layout:?}", shape.system));
        }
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

    pub fn system(&self) -> Layout {
        self.shape.system
    }

    /// `credits` and `feedback` are in the order of the class. No cell is ever emptied, since Canvas
    /// imports that as an erasure.
    pub fn fill(&self, class: &[SubmissionResult], credits: &Credits, feedback: &[&str]) -> Result<Filled> {
        let mut lists = Lists::default();
        let mut work_of = vec![None; self.shape.students.len()];
        for (place, (result, credit)) in class.iter().zip(&credits.each).enumerate() {
            credit.listed.iter().for_each(|&listed| work_of[listed] = Some(place));
            match &credit.doubt {
                Some(why) => lists.doubtful.push(format!("{}: {why}", result.label())),
                None if credit.listed.is_empty() => lists.unlisted.push(result.label()),
                None => {}
            }
        }
        let (mut sheet, column) = (self.sheet.clone(), self.shape.column);
        let written = sheet.number_writer();
        let mut graded = Vec::new();
        for (listed, place) in self.shape.students.iter().zip(work_of) {
            let grade = self.grade(listed, place.map(|place| &class[place]), &mut lists);
            if let Some((grade, place)) = grade.zip(place) {
                let row = &mut sheet.rows[listed.row];
                row.resize(row.len().max(column + 1), String::new());
                row[column] = written(grade);
                graded.push((listed.row, feedback[place]));
            }
        }
        let (whole, formulas) = sheet.to_bytes()?;
        let (upload, _) = upload::of(&sheet, &self.shape, &graded).to_bytes()?;
        let title = sheet.header[column].trim();
        let scale =
            self.points_possible().map_or_else(|| "unscaled".to_owned(), |points| format!("out of {points}"));
        let summary = text::safe_line(&format!("{} in `{title}`, {scale}", count(graded.len(), "grade")));
        Ok(Filled { whole, upload, summary, warnings: self.warnings(lists, formulas) })
    }

    fn points_possible(&self) -> Option<f64> {
        self.shape.points.filter(|points| *points > 0.0)
    }

    /// What to write for one student, if anything. Those whom the instructor should hear of go in the lists.
    fn grade(&self, listed: &Listed, result: Option<&SubmissionResult>, lists: &mut Lists) -> Option<f64> {
        let who = label(&listed.id, Some(&listed.name));
        let before = cell(&self.sheet.rows[listed.row], self.shape.column);
        // Blackboard writes the state of an attempt where its grade will go.
        let before =
            if matches!(&*alphanumeric(before), "needsgrading" | "inprogress") { "" } else { before };
        let Some(result) = result else {
            lists.absent.push(who);
            return None;
        };
        if matches!(&*alphanumeric(before), "ex" | "exempt") {
            lists.excused.push(who);
            return None;
        }
        if !result.is_final() {
            lists.unfinished.push(match (why_not_final(result), before) {
                (PROVISIONAL, "") => who,
                (why, "") => format!("{who}: {why}"),
                (why, held) => format!("{who}: {why}, holds {held}"),
            });
            return None;
        }
        let points = self.points_possible();
        let scale = points.filter(|_| result.max > 0.0).map_or(1.0, |points| points / result.max);
        let mut grade = two_places(result.score * scale);
        if let Some(most) = points.filter(|most| self.shape.system == Layout::Moodle && grade > *most) {
            lists.capped.push(format!("{who}: {grade}"));
            grade = most;
        }
        if !before.is_empty() && number(before) != Some(grade) {
            lists.replaced.push(format!("{who}: {before} by {grade}"));
        }
        Some(grade)
    }

    fn warnings(&self, lists: Lists, formulas: usize) -> Vec<String> {
        let title = self.sheet.header[self.shape.column].trim();
        let mut warnings = lists.sentences(title);
        if self.points_possible().is_none() {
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
        warnings
    }
}

#[derive(Default)]
struct Lists {
    replaced: Vec<String>,
    doubtful: Vec<String>,
    unfinished: Vec<String>,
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
            ("Not put in the gradebook, since the grade could go to the wrong student", self.doubtful),
            ("Not final, so left as they were in the gradebook", self.unfinished),
            ("Capped at the maximum, since Moodle refuses more", self.capped),
            ("Excused in the gradebook, and left so", self.excused),
            ("In the gradebook with no submission, and left as they were", self.absent),
            ("Graded, but not in the gradebook", self.unlisted),
        ];
        lists.iter().filter_map(|(what, students)| listing(what, students)).collect()
    }
}

fn why_not_final(result: &SubmissionResult) -> &'static str {
    match result.status {
        Status::GraderError | Status::NoSource => result.status.name(),
        _ => PROVISIONAL,
    }
}
