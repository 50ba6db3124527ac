//! A class as it was downloaded, sorted by student. Files are read a student at a time.

mod entries;
mod layouts;

pub use layouts::{Layout, ReturnAddress};

use super::folder::is_output_folder;
use crate::common::error::{Result, bad_input};
use crate::common::text::{self, count};
use crate::score::results::Unrecognised;
use crate::submission::kinds::{self, Kind};
use crate::submission::{Submission, renames};
use entries::Entry;
use jiff::civil::DateTime;
use layouts::{Label, Listed};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// No download has more folders around it than this.
const MOST_WRAPPERS: usize = 4;

#[derive(Default)]
pub struct Download {
    pub layout: Layout,
    /// By id.
    pub students: Vec<Student>,
    pub unrecognised: Vec<Unrecognised>,
    pub warnings: Vec<String>,
}

pub struct Student {
    pub id: String,
    pub name: Option<String>,
    layout: Layout,
    /// The latest first. Never empty.
    attempts: Vec<Attempt>,
}

struct Attempt(Vec<(Label, Entry)>);

/// What a student handed in, and when.
#[derive(Default)]
pub struct HandedIn {
    pub submission: Submission,
    pub time: Option<DateTime>,
    pub flagged_late: bool,
    pub return_address: Option<ReturnAddress>,
}

impl Download {
    /// `own` holds the real paths of the instructor's files and the output folder, which may lie among the students'.
    pub fn open(path: &Path, own: &[PathBuf]) -> Result<Self> {
        let real = path
            .canonicalize()
            .map_err(|error| bad_input(format!("cannot read {}: {error}", path.display())))?;
        let mut download = Self::default();
        let entries = set_aside(entries::list(&real)?, own, &mut download.unrecognised);
        let entries = download.descend(entries, own);
        if entries.is_empty() {
            return Err(bad_input(format!("there are no submissions in {}", path.display())));
        }
        let (layout, labels) = layouts::recognise(&entries);
        if layout == Layout::Plain && layouts::looks_generated(&entries) {
            download.warnings.push(format!(
                "{} looks like a download in a form that is not known, so each entry was graded as one student's \
                 whole work. If it is not, put each student's files in a folder of their own.",
                path.display()
            ));
        }
        let mut by_id: BTreeMap<String, Vec<(Label, Entry)>> = BTreeMap::new();
        for (label, entry) in labels.into_iter().zip(entries) {
            let Some(label) = label else {
                download
                    .unrecognised
                    .push(not_a_student(&entry, &format!("its name is not in {layout:?}'s form")));
                continue;
            };
            let mut id = text::safe_line(&label.id);
            // Names that are not text can read alike.
            while layout == Layout::Plain && by_id.contains_key(&id) {
                id.push('+');
            }
            by_id.entry(id).or_default().push((label, entry));
        }
        let students = by_id.into_iter().map(|(id, entries)| Student::new(id, layout, entries)).collect();
        Ok(Self { layout, students, ..download })
    }

    /// Goes down through the folders that only hold the class.
    fn descend(&mut self, mut entries: Vec<Entry>, own: &[PathBuf]) -> Vec<Entry> {
        for _ in 0..MOST_WRAPPERS {
            // A note or an export may lie beside the folder that holds the class.
            let (rest, beside): (Vec<&Entry>, Vec<&Entry>) =
                entries.iter().partition(|entry| entry.is_folder() || kinds::of(&entry.name) != Kind::Data);
            let [only] = rest[..] else { break };
            let Some(inside) = only.inside() else { break };
            let mut aside = Vec::new();
            let inside = set_aside(inside, own, &mut aside);
            if !is_wrapper(only, &inside) {
                let could_be_class = inside.len() > 2 && inside.iter().all(Entry::holds_files);
                self.warnings.extend(could_be_class.then(|| {
                    format!(
                        "{} was graded as one submission. If it holds the class, give its own path.",
                        only.name
                    )
                }));
                break;
            }
            self.unrecognised
                .extend(beside.into_iter().map(|entry| not_a_student(entry, "it lies beside the class")));
            self.unrecognised.extend(aside);
            entries = inside;
        }
        entries
    }
}

/// Keeps the entries that could be submissions.
fn set_aside(mut entries: Vec<Entry>, own: &[PathBuf], unrecognised: &mut Vec<Unrecognised>) -> Vec<Entry> {
    entries.retain(|entry| {
        let on_disk = entry.path_on_disk();
        if kinds::is_litter(&entry.name) || own.iter().any(|own| Some(own.as_path()) == on_disk) {
            return false;
        }
        let why = if entry.name.starts_with("..") {
            "its path climbs out of the download"
        } else if entry.name.starts_with('.') {
            "it is hidden"
        } else if on_disk.is_some_and(|path| is_output_folder(path) || holds_only(path, own)) {
            "it holds the grader's own files"
        } else {
            return true;
        };
        unrecognised.push(not_a_student(entry, why));
        false
    });
    entries
}

/// Whether a folder holds nothing but the way to one of these paths, as `results` with `--out results/hw1`.
fn holds_only(folder: &Path, own: &[PathBuf]) -> bool {
    let is_own = |path: &PathBuf| own.contains(path) || is_output_folder(path) || holds_only(path, own);
    own.iter().any(|own| own.starts_with(folder))
        && folder.read_dir().is_ok_and(|entries| entries.flatten().all(|entry| is_own(&entry.path())))
}

fn not_a_student(entry: &Entry, why: &str) -> Unrecognised {
    Unrecognised { entry: text::safe_line(&entry.name), why: why.to_owned() }
}

/// Whether a download's one entry holds the class, rather than one student's work.
fn is_wrapper(only: &Entry, inside: &[Entry]) -> bool {
    if layouts::recognise(std::slice::from_ref(only)).0 != Layout::Plain {
        return false;
    }
    let is_of_project = |entry: &Entry| entry.name == "src" || kinds::is_part_of_project(&entry.name);
    let is_program = |entry: &&Entry| {
        kinds::is_source(&entry.name) && entry.text().is_some_and(|source| source.contains("main"))
    };
    // Whoever packs a folder gets the folder too. On disk, a folder with one entry is a class of one.
    let is_packed_class = only.path_on_disk().is_none()
        && !inside.iter().any(is_of_project)
        && (inside.iter().any(Entry::holds_files) || inside.iter().filter(is_program).nth(1).is_some());
    is_packed_class || layouts::recognise(inside).0 != Layout::Plain
}

impl Student {
    fn new(id: String, layout: Layout, entries: Vec<(Label, Entry)>) -> Self {
        // A date that cannot be read must not sort below one that can.
        let has_times = entries.iter().all(|(label, _)| label.time.is_some());
        let mut attempts: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (label, entry) in entries {
            let written = label.rank.is_none().then(|| label.attempt.clone());
            let order = (label.time.filter(|_| has_times), label.rank.clone(), written);
            attempts.entry(order).or_default().push((label, entry));
        }
        let attempts: Vec<Attempt> = attempts.into_values().rev().map(Attempt).collect();
        let mut labels = attempts.iter().flat_map(|attempt| &attempt.0);
        let name = labels.find_map(|(label, _)| label.name.as_deref()).map(text::safe_line);
        Self { id, name, layout, attempts }
    }

    /// There are several attempts, and their dates are in a language or form that is not known.
    pub fn has_unordered_attempts(&self) -> bool {
        let labels = || self.attempts.iter().map(Attempt::label);
        let among = |label: &Label| label.rank.as_ref().map(|rank| rank.among.clone());
        let first = among(self.attempts[0].label());
        let are_ranked = first.is_some() && labels().all(|label| among(label) == first);
        self.attempts.len() > 1 && !are_ranked && labels().any(|label| label.time.is_none())
    }

    /// Reads the latest attempt. A later one that holds only a report or a comment does not undo the work.
    pub fn read(&self) -> Result<HandedIn> {
        let is_work = |handed_in: &HandedIn| {
            let Submission { files, refusal, .. } = &handed_in.submission;
            refusal.is_some() || files.keys().any(|name| kinds::is_source(name))
        };
        let (mut chosen, mut handed_in) = (0, self.attempts[0].read(self.layout)?);
        for (index, attempt) in self.attempts.iter().enumerate().skip(1) {
            if is_work(&handed_in) {
                break;
            }
            let earlier = attempt.read(self.layout)?;
            if is_work(&earlier) {
                (chosen, handed_in) = (index, earlier);
            }
        }
        if self.attempts.len() > 1 {
            let which = if chosen == 0 { "the latest" } else { "the latest with source" };
            let (all, when) = (count(self.attempts.len(), "attempt"), &self.attempts[chosen].label().attempt);
            handed_in
                .submission
                .notes
                .insert(0, text::safe_line(&format!("Of {all}, graded {which}: {when}.")));
        }
        Ok(handed_in)
    }
}

impl Attempt {
    fn label(&self) -> &Label {
        &self.0[0].0
    }

    fn read(&self, layout: Layout) -> Result<HandedIn> {
        let files =
            self.0.iter().filter_map(|(label, entry)| Some((label.file.clone()?, label.upload, entry)));
        let mut files: Vec<_> = files.collect();
        let notes = if layout == Layout::Canvas { keep_latest_uploads(&mut files) } else { Vec::new() };
        let parts = files.into_iter().map(|(name, _, entry)| (name, entry.content()));
        let mut submission = Submission::gather(parts, layout == Layout::Canvas)?;
        submission.notes.splice(..0, notes);
        let flagged_late = self.0.iter().any(|(label, _)| label.late);
        // Canvas names the feedback after the upload, so a source suits it best, and an archive next.
        let suitability = |label: &&Label| {
            let kind = kinds::of(label.file.as_deref().unwrap_or_default());
            (kind == Kind::Source, kind == Kind::Archive, label.upload)
        };
        let addressed = self.0.iter().map(|(label, _)| label).max_by_key(suitability);
        let return_address = addressed.and_then(|label| label.return_address.clone());
        Ok(HandedIn { submission, time: self.label().time, flagged_late, return_address })
    }
}

/// Where a file is there under its own name and with Canvas's numbers too, keeps the last upload.
/// Returns a note for each that it drops.
fn keep_latest_uploads(files: &mut Vec<(String, u64, &Entry)>) -> Vec<String> {
    files.sort_by_key(|(_, upload, _)| *upload);
    let names: Vec<String> = files.iter().map(|(name, ..)| name.clone()).collect();
    // Data files and archives are often numbered by their authors, and all their copies can stay.
    let original = |name: &String| {
        Some(renames::plain(name))
            .filter(|plain| names.contains(plain) && kinds::is_code(plain))
            .unwrap_or(name.clone())
    };
    let originals: Vec<String> = names.iter().map(original).collect();
    let (mut notes, mut index) = (Vec::new(), 0);
    files.retain(|(name, ..)| {
        let latest = originals.iter().rposition(|other| *other == originals[index]).filter(|&at| at != index);
        notes.extend(
            latest.map(|at| text::safe_line(&format!("Left out {name}: {} is a later upload.", names[at]))),
        );
        index += 1;
        latest.is_none()
    });
    notes
}
