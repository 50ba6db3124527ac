//! The files that a run or a ruling leaves in the output folder.

mod claims;
mod feedback;
mod file_names;
mod parcel;

use super::download::Layout;
use super::overrides::{self, Overrides};
use super::scoring::Scoring;
use super::store::{Roster, Store};
use crate::common::error::{Context, Result, bad_input};
use crate::common::files::{self, Files};
use crate::common::text;
use crate::report::{FORMATS, GRADES_FILE, Report};
use crate::score::results::Results;
use crate::spec::{Audience, Spec};
use crate::submission::kinds;
use claims::Claims;
use feedback::Feedback;
use file_names::file_names;
use parcel::Parcel;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub const GRADEBOOK: &str = "gradebook.csv";
const FEEDBACK: &str = "feedback";
const SOURCES: &str = "sources";
const UPLOAD: &str = "upload";
const UPLOAD_GRADES: &str = "upload/grades.csv";
const UPLOAD_FEEDBACK: &str = "upload/feedback.zip";

pub struct Output {
    folder: PathBuf,
    store: Store,
    claims: Claims,
    feedback: Feedback,
}

/// The class as one set of rulings leaves it.
pub struct ClassOutput {
    pub results: Results,
    /// The name of each file or folder for the instructor, with a word on it where it needs one.
    pub written: Vec<(String, String)>,
    parcel: Parcel,
    store: Store,
    /// Their digests, by student.
    sources: BTreeMap<String, String>,
}

fn report_files() -> impl Iterator<Item = &'static str> {
    FORMATS.iter().filter_map(|format| format.file)
}

fn feedback_file(name: &str) -> String {
    format!("{FEEDBACK}/{name}.txt")
}

impl Output {
    pub fn new(folder: &Path) -> Self {
        let (store, claims) = (Store::in_folder(folder), Claims::new(folder));
        Self { folder: folder.to_owned(), store, claims, feedback: Feedback::default() }
    }

    /// Refuses a run that would write over what it was given to read. The paths are real ones.
    pub fn check(&self, inputs: &[PathBuf], class: &Path, with_sources: bool) -> Result<()> {
        let Ok(folder) = self.folder.canonicalize() else { return Ok(()) };
        if folder == class {
            return Err(bad_input(
                "the output folder is the class's own. Give --out another; it may lie inside",
            ));
        }
        let written = report_files().chain([FEEDBACK, UPLOAD]).chain(with_sources.then_some(SOURCES));
        for path in written.map(|name| folder.join(name)) {
            if inputs.iter().map(PathBuf::as_path).chain([class]).any(|input| input.starts_with(&path)) {
                return Err(bad_input(format!(
                    "the results would replace {}. Give --out another folder",
                    path.display()
                )));
            }
        }
        let sources = folder.join(SOURCES);
        if with_sources && sources.exists() && !self.store.sources_mark().exists() {
            return Err(bad_input(format!("{} is in the way of --sources", sources.display())));
        }
        Ok(())
    }

    /// What is there before the first student is graded. `last` is the folder's last run.
    pub fn begin(&mut self, spec: &Spec, last: &Roster) -> Result<()> {
        let _turn = self.store.lock_rulings()?;
        self.adopt(last)?;
        self.claims.take(report_files().map(str::to_owned))?;
        let template = self.folder.join(overrides::FILE);
        if !template.exists() {
            files::replace(&template, overrides::TEMPLATE.as_bytes())?;
        }
        let copy = self.store.spec_folder(&spec.fingerprint());
        for (name, content) in spec.as_folder(Audience::Grader)? {
            files::refresh(&copy.join(name), &content)?;
        }
        Ok(())
    }

    /// Takes as its own the files of a run that kept no list of them.
    pub fn adopt(&mut self, last: &Roster) -> Result<()> {
        let feedback = file_names(last.students.keys()).into_values().map(|name| feedback_file(&name));
        let written = report_files().chain([GRADEBOOK]).map(str::to_owned).chain(feedback);
        self.claims.start_with(written.filter(|_| !last.students.is_empty()))
    }

    /// Writes the grades and the feedback, which is quick. [`Edition::reports`] has the rest.
    pub fn write_grades(&mut self, scoring: &Scoring, overrides: &Overrides) -> Result<ClassOutput> {
        let mut results = scoring.results(overrides);
        let (roster, store) = (&scoring.roster, &self.store);
        let feedback = self.feedback.of(&results, |id| store.sources_of(roster, id));
        let texts: Vec<&str> = feedback.iter().map(|text| &**text).collect();
        let gradebook = scoring.gradebook.as_ref();
        let filled =
            gradebook.map(|book| book.fill(&results.submissions, &scoring.credits, &texts)).transpose()?;
        let parcel = Parcel::of(scoring, &results.submissions, &feedback);

        let mut written: Vec<_> = report_files().map(|file| (file.to_owned(), String::new())).collect();
        let mut contents = feedback_files(scoring, &texts);
        let mut table = Vec::new();
        crate::report::csv::write(&Report::of(&results), &mut table)?;
        contents.insert(GRADES_FILE.to_owned(), &table);
        written.push((format!("{FEEDBACK}/"), "a file for each student".to_owned()));
        written.push((overrides::FILE.to_owned(), "for your rulings".to_owned()));
        if let Some((filled, gradebook)) = filled.as_ref().zip(gradebook) {
            contents.extend([
                (GRADEBOOK.to_owned(), &*filled.whole),
                (UPLOAD_GRADES.to_owned(), &*filled.upload),
            ]);
            written.push((GRADEBOOK.to_owned(), "your whole export filled in, for your records".to_owned()));
            written.push((
                UPLOAD_GRADES.to_owned(),
                format!("{}. {}", filled.summary, import_steps(gradebook.system())),
            ));
            results.warnings.extend(filled.warnings.iter().cloned());
        } else if self.claims.holds(GRADEBOOK) {
            let path = self.folder.join(GRADEBOOK);
            results.warnings.push(format!(
                "{} is from an earlier run. Give --gradebook to fill it again.",
                path.display()
            ));
        }
        written.extend(parcel.summary().map(|summary| (UPLOAD_FEEDBACK.to_owned(), summary)));
        results.warnings.extend(parcel.warning());

        let mut wanted: BTreeSet<String> = contents.keys().cloned().collect();
        wanted.extend((!parcel.is_empty()).then(|| UPLOAD_FEEDBACK.to_owned()));
        self.claims.take(wanted.iter().cloned())?;
        self.claims.give_up(|path| {
            (path.starts_with(FEEDBACK) || path.starts_with(UPLOAD)) && !wanted.contains(path)
        })?;
        for (path, content) in contents {
            self.claims.write(&path, content)?;
        }
        results.warnings.extend(self.claims.warning());
        results.warnings = results.warnings.iter().map(|warning| text::safe_line(warning)).collect();
        let sources =
            roster.students.iter().map(|(id, record)| (id.clone(), record.sources.clone())).collect();
        Ok(ClassOutput { results, written, parcel, store: self.store.clone(), sources })
    }

    /// Returns where the copy is.
    pub fn keep_copy(&self, name: &str, content: &[u8]) -> Result<PathBuf> {
        let copy = self.claims.free_place(name);
        files::replace(&copy, content).map(|()| copy)
    }

    pub fn write_reports(&self, reports: &Files) -> Result<()> {
        reports.iter().try_for_each(|(name, content)| files::refresh(&self.folder.join(name), content))
    }

    /// A folder per student with nothing but source, as similarity checkers want it.
    pub fn write_sources(&self, roster: &Roster) -> Result<(String, String)> {
        let folder = self.folder.join(SOURCES);
        files::refresh(&self.store.sources_mark(), b"")?;
        if folder.exists() {
            std::fs::remove_dir_all(&folder).with_context(|| format!("cannot empty {}", folder.display()))?;
        }
        for (id, name) in file_names(roster.students.keys()) {
            let mut sources = self.store.sources_of(roster, id);
            sources.retain(|name, _| kinds::is_source(name));
            files::write_all(&sources, &folder.join(name))?;
        }
        Ok((format!("{SOURCES}/"), "a folder for each student".to_owned()))
    }
}

impl ClassOutput {
    /// For a report, which can do without them.
    pub fn sources_of(&self, id: &str) -> Files {
        self.sources.get(id).and_then(|digest| self.store.sources(digest).ok()).unwrap_or_default()
    }

    /// The files that hold the whole class's runs or sources, and so take a while to make.
    pub fn reports(&self) -> Result<Files> {
        let report = Report { results: &self.results, sources: &|result| self.sources_of(&result.id) };
        let mut reports = Files::new();
        for (format, file) in FORMATS.iter().filter_map(|format| Some((format, format.file?))) {
            (format.write)(&report, reports.entry(file.to_owned()).or_default())?;
        }
        if !self.parcel.is_empty() {
            reports.insert(UPLOAD_FEEDBACK.to_owned(), self.parcel.zipped(|id| self.sources_of(id))?);
        }
        Ok(reports)
    }
}

/// A file for each submission, and for each other member of its group.
fn feedback_files<'a>(scoring: &Scoring, texts: &[&'a str]) -> BTreeMap<String, &'a [u8]> {
    let mut readers: BTreeMap<&String, &str> = BTreeMap::new();
    // These two number groups as they do students, so a member's id may be another group's.
    if !matches!(scoring.roster.layout, Layout::Moodle | Layout::Brightspace) {
        for (credit, text) in scoring.credits.each.iter().zip(texts).filter(|(credit, _)| credit.is_group) {
            readers.extend(credit.people.iter().map(|member| (&member.id, *text)));
        }
    }
    readers.extend(scoring.roster.students.keys().zip(texts.iter().copied()));
    let names = file_names(readers.keys().copied());
    names.into_iter().map(|(id, name)| (feedback_file(&name), readers[id].as_bytes())).collect()
}

fn import_steps(system: Layout) -> &'static str {
    match system {
        Layout::Moodle => "In Moodle: the assignment's Upload grading worksheet",
        Layout::Blackboard => "In Blackboard: Grade Center, Work Offline, Upload. It holds the feedback too",
        Layout::Brightspace => "In Brightspace: Grades, Import",
        _ => "In Canvas: Grades, Import",
    }
}
