//! A graded class that is being marked. The overrides file is the only record of rulings: each change
//! is made to the file as it is at that moment, so that editors, runs and other tabs can work beside it.

use super::output::{ClassOutput, Output};
use super::overrides::editing::{self, Edit};
use super::overrides::{self, Overrides, Ruling, RulingFiles};
use super::scoring::{Scoring, Tables};
use super::store::{Record, Store};
use crate::common::error::{Result, bad_input};
use crate::common::files::{self, Files};
use crate::common::text;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

const PORT: &str = "review-port.json";

pub struct Marking {
    folder: PathBuf,
    store: Store,
    class: Loaded,
    /// Counts the editions.
    version: u64,
    /// The version whose reports have been written.
    reported: u64,
    /// The students and criteria that have been ruled on here.
    ruled: BTreeSet<(String, Option<String>)>,
    /// Tells of rulings that an edit of the file removed.
    removal: Option<String>,
}

/// What one run of `grade` left, under the rulings as they were last read.
struct Loaded {
    stamp: Option<(SystemTime, u64)>,
    scoring: Scoring,
    output: Output,
    sources: RulingFiles,
    overrides: Overrides,
    edition: Arc<ClassOutput>,
}

/// A person's ruling on one score.
#[derive(Deserialize)]
pub struct Change {
    pub student: String,
    /// `None` for the total.
    criterion: Option<String>,
    /// `None` withdraws the ruling.
    ruling: Option<Ruling>,
    /// The rulings that the person has seen or sent there. Any other is not theirs to replace.
    seen: Vec<Option<Ruling>>,
    /// It was made for a group, whose members get one entry.
    shared: bool,
}

/// Why the change at this place in a request was not made.
#[derive(Serialize)]
pub struct Refusal {
    place: usize,
    why: String,
}

impl Marking {
    /// Also brings the output folder's grades up to date with its rulings.
    pub fn open(folder: &Path) -> Result<Self> {
        let store = Store::in_folder(folder);
        store.finished_roster()?;
        let _turn = store.lock_rulings()?;
        let class = Loaded::from(folder, &store)?;
        Ok(Self {
            folder: folder.to_owned(),
            store,
            class,
            version: 1,
            reported: 0,
            ruled: BTreeSet::new(),
            removal: None,
        })
    }

    pub fn edition(&self) -> &Arc<ClassOutput> {
        &self.class.edition
    }

    pub fn version(&self) -> u64 {
        self.version
    }

    /// The port that served this class last.
    pub fn last_port(&self) -> Option<u16> {
        self.store.read(PORT)
    }

    pub fn keep_port(&self, port: u16) -> Result<()> {
        self.store.write(PORT, &port)
    }

    /// Takes in what others have changed.
    pub fn refresh(&mut self) -> Result<()> {
        let _turn = self.store.lock_rulings()?;
        self.catch_up()
    }

    /// Saves the changes that it does not refuse, and writes the grades and feedback that follow.
    pub fn rule(&mut self, changes: &[Change]) -> Result<Vec<Refusal>> {
        let _turn = self.store.lock_rulings()?;
        self.catch_up()?;
        let tidy: Vec<Option<Ruling>> = changes.iter().map(|change| tidied(&change.ruling)).collect();
        let (mut edits, mut refusals) = (Vec::<(bool, Edit)>::new(), Vec::new());
        for (place, (change, ruling)) in changes.iter().zip(&tidy).enumerate() {
            if let Err(why) = self.class.allows(change, ruling) {
                refusals.push(Refusal { place, why });
                continue;
            }
            let (criterion, ruling) = (change.criterion.as_deref(), ruling.as_ref());
            let mut shared = edits.iter_mut().filter(|(is_shared, _)| *is_shared && change.shared);
            match shared.find(|(_, edit)| (edit.criterion, edit.ruling) == (criterion, ruling)) {
                Some((_, edit)) => drop(edit.students.insert(&change.student)),
                None => edits
                    .push((change.shared, Edit { students: [&*change.student].into(), criterion, ruling })),
            }
        }
        let mut edits: Vec<Edit> = edits.into_iter().map(|(_, edit)| edit).collect();
        // What is sent twice must not turn a group's ruling into a student's own.
        edits.retain(|edit| {
            edit.students.iter().any(|id| {
                self.class.overrides.ruling(id, edit.criterion).map(|now| &now.ruling) != edit.ruling
            })
        });
        if !edits.is_empty() {
            self.save(&edits)?;
        }
        Ok(refusals)
    }

    /// The edition whose reports are still to be made, which can be done without holding up a ruling.
    pub fn unreported(&self) -> Option<(u64, Arc<ClassOutput>)> {
        (self.reported < self.version).then(|| (self.version, self.class.edition.clone()))
    }

    /// Does nothing if the class has changed since that version.
    pub fn write_reports(&mut self, version: u64, reports: &Files) -> Result<()> {
        let _turn = self.store.lock_rulings()?;
        // A file of rulings that is being edited leaves the last good edition standing.
        if version == self.version && self.store.roster_stamp() == self.class.stamp {
            self.class.output.write_reports(reports)?;
            self.reported = version;
        }
        Ok(())
    }

    fn catch_up(&mut self) -> Result<()> {
        if self.store.roster_stamp() != self.class.stamp {
            self.class = Loaded::from(&self.folder, &self.store)?;
            self.version += 1;
        }
        let sources = sources_of(&self.folder, &self.class.scoring)?;
        if sources == self.class.sources {
            return Ok(());
        }
        let overrides = overrides_in(&sources, &self.class.scoring)?;
        self.keep_what_was_removed(&overrides)?;
        self.publish(sources, overrides)
    }

    /// An editor that saves an old copy of the file removes every ruling made since, just as a person could.
    fn keep_what_was_removed(&mut self, edited: &Overrides) -> Result<()> {
        let is_removed = |(id, criterion): &&(String, Option<String>)| {
            self.class.overrides.ruling(id, criterion.as_deref()).is_some()
                && edited.ruling(id, criterion.as_deref()).is_none()
        };
        if let removed @ 1.. = self.ruled.iter().filter(is_removed).count() {
            let copy = self.class.output.keep_copy(overrides::FILE, &self.class.sources.own.bytes)?;
            let (file, removed) = (overrides::FILE, text::count(removed, "ruling"));
            self.removal = Some(format!(
                "An edit of {file} removed {removed} made in the browser. The file as it was is {}.",
                copy.display()
            ));
        }
        Ok(())
    }

    fn save(&mut self, edits: &[Edit]) -> Result<()> {
        let mut sources = self.class.sources.clone();
        let class = self.class.scoring.roster.ids();
        let text = text::decode(&sources.own.bytes).0;
        let text = edits.iter().try_fold(text, |text, edit| editing::apply(&text, edit, &class))?;
        let has_crlf = sources.own.bytes.contains(&b'\r');
        sources.own.bytes = if has_crlf { text.replace('\n', "\r\n") } else { text }.into_bytes();
        // Nothing is written that does not read back.
        let overrides = overrides_in(&sources, &self.class.scoring)?;
        let path = self.folder.join(overrides::FILE);
        files::replace(&path.canonicalize().unwrap_or(path), &sources.own.bytes)?;
        for edit in edits {
            self.ruled
                .extend(edit.students.iter().map(|&id| (id.to_owned(), edit.criterion.map(str::to_owned))));
        }
        self.publish(sources, overrides)
    }

    fn publish(&mut self, sources: RulingFiles, mut overrides: Overrides) -> Result<()> {
        overrides.warnings.extend(self.removal.clone());
        let class = &mut self.class;
        class.edition = Arc::new(class.output.write_grades(&class.scoring, &overrides)?);
        (class.sources, class.overrides) = (sources, overrides);
        self.version += 1;
        Ok(())
    }
}

impl Loaded {
    fn from(folder: &Path, store: &Store) -> Result<Self> {
        let (stamp, roster) = (store.roster_stamp(), store.finished_roster()?);
        let missing = |id| {
            bad_input(format!(
                "the findings of {id} are missing from {}. Grade the class again",
                folder.display()
            ))
        };
        let recall = |(id, record): (_, &Record)| store.last_findings(record).ok_or_else(|| missing(id));
        let findings = roster.students.iter().map(recall).collect::<Result<_>>()?;
        let mut output = Output::new(folder);
        output.adopt(&roster)?;
        let (spec, tables) = (store.spec(&roster)?, Tables::of(&roster)?);
        let scoring = Scoring::new(&spec, roster, findings, tables);
        let sources = sources_of(folder, &scoring)?;
        let overrides = overrides_in(&sources, &scoring)?;
        let edition = Arc::new(output.write_grades(&scoring, &overrides)?);
        Ok(Self { stamp, scoring, output, sources, overrides, edition })
    }

    /// The error is a sentence for the person.
    fn allows(&self, change: &Change, ruling: &Option<Ruling>) -> Result<(), String> {
        if !self.scoring.roster.students.contains_key(&change.student) {
            return Err("This student is no longer in the class.".to_owned());
        }
        let rubric = self.scoring.rubric();
        let find = |id: &String| {
            rubric
                .iter()
                .find(|criterion| criterion.id == *id)
                .ok_or("The rubric no longer has this criterion.")
        };
        let most = overrides::most_points(rubric, change.criterion.as_ref().map(find).transpose()?);
        if ruling.as_ref().is_some_and(|ruling| !(0.0..=most).contains(&ruling.score)) {
            return Err(format!("The score must be from 0 to {most}."));
        }
        let written = self.overrides.ruling(&change.student, change.criterion.as_deref());
        let now = written.map(|written| written.ruling.clone());
        match &self.sources.other {
            _ if now == *ruling => Ok(()),
            Some(other) if written.is_some_and(|written| written.is_elsewhere) => {
                Err(format!("This score is set in {}, which counts last. Change it there.", other.name))
            }
            _ if change.seen.iter().any(|seen| tidied(seen) == now) => Ok(()),
            _ => Err("This score has been changed elsewhere.".to_owned()),
        }
    }
}

fn tidied(ruling: &Option<Ruling>) -> Option<Ruling> {
    ruling.as_ref().map(|ruling| Ruling::new(ruling.score, &ruling.comment))
}

fn sources_of(folder: &Path, scoring: &Scoring) -> Result<RulingFiles> {
    let roster = &scoring.roster;
    RulingFiles::read(folder, roster.overrides_path.as_deref().or(roster.overrides.as_deref().map(Path::new)))
}

fn overrides_in(sources: &RulingFiles, scoring: &Scoring) -> Result<Overrides> {
    Overrides::of(sources, scoring.rubric(), &scoring.roster.ids())
}
