//! What an output folder remembers from one run to the next: findings, cleaned sources and the roster.

use super::download::Layout;
use crate::error::{Context, Result, bad_input};
use crate::files::{self, Files};
use crate::grader::Assessment;
use crate::results::Unrecognised;
use jiff::civil::DateTime;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

const FOLDER: &str = ".mazegrade-store";
const FORMAT: u32 = 1;

pub struct Store {
    folder: PathBuf,
}

/// The class as the last finished run left it.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Roster {
    pub format: u32,
    pub spec: String,
    pub title: String,
    pub fingerprint: String,
    /// The game's, which tell another edition from another game.
    pub criteria: Vec<String>,
    pub layout: Layout,
    pub unrecognised: Vec<Unrecognised>,
    /// The file that `--overrides` named.
    pub overrides: Option<String>,
    pub students: BTreeMap<String, Record>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub name: Option<String>,
    /// The digest of the cleaned files.
    pub sources: String,
    /// The digest of all else that the findings depend on.
    pub conditions: String,
    pub fingerprint: String,
    pub sandbox: bool,
    /// What was mended in reading them.
    pub notes: Vec<String>,
    /// The findings, where they are not fit to be used again.
    pub unkept: Option<Assessment>,
    #[serde(with = "as_iso")]
    pub time: Option<DateTime>,
    pub flagged_late: bool,
    /// Handed in apart from the download, and graded in place of what is there.
    pub resubmitted: bool,
    /// For each override, the digest of the files that it was written for.
    pub ruled_on: BTreeMap<String, String>,
    pub score: Option<f64>,
}

#[derive(Serialize, Deserialize)]
struct Sources(#[serde(with = "files::as_text")] Files);

/// Whether this is an output folder.
pub fn is_in(folder: &Path) -> bool {
    folder.join(FOLDER).join("lock").is_file()
}

impl Store {
    pub fn in_folder(out: &Path) -> Self {
        Self { folder: out.join(FOLDER) }
    }

    /// Makes the store, and keeps other runs out of it until the file is dropped.
    pub fn lock(&self) -> Result<File> {
        let out = self.folder.parent().unwrap_or(&self.folder).display();
        let made =
            std::fs::create_dir_all(&self.folder).and_then(|()| File::create(self.folder.join("lock")));
        let file = made.map_err(|error| match error.kind() {
            std::io::ErrorKind::StorageFull => {
                crate::error::Error::new(error).context(format!("cannot write to {out}"))
            }
            _ => bad_input(format!("cannot write to {out}: {error}")),
        })?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Err(bad_input(format!("another run is writing to {out}"))),
            // Some network drives have no locks, and grading there is better than not grading.
            _ => Ok(file),
        }
    }

    pub fn roster(&self) -> Result<Option<Roster>> {
        let path = self.folder.join("roster.json");
        if !path.exists() {
            return Ok(None);
        }
        match self.read::<Roster>("roster.json") {
            Some(roster) if roster.format <= FORMAT => Ok(Some(roster)),
            _ => Err(bad_input(format!(
                "{} is damaged or from a newer mazegrade. Delete it to start afresh; resubmissions must then be added again.",
                path.display()
            ))),
        }
    }

    pub fn keep_roster(&self, roster: &mut Roster) -> Result<()> {
        roster.format = FORMAT;
        self.write("roster.json", roster)
    }

    pub fn findings(&self, record: &Record) -> Option<Assessment> {
        self.read(&findings_file(record))
    }

    pub fn keep_findings(&self, record: &Record, assessment: &Assessment) -> Result<()> {
        self.write(&findings_file(record), assessment)
    }

    pub fn forget_findings(&self, record: &Record) {
        // There may be none.
        let _ = std::fs::remove_file(self.folder.join(findings_file(record)));
    }

    pub fn sources(&self, digest: &str) -> Result<Files> {
        let sources = self.read::<Sources>(&format!("sources/{digest}.json"));
        Ok(sources
            .with_context(|| format!("a student's files are missing from {}", self.folder.display()))?
            .0)
    }

    /// For a report, which can do without them.
    pub fn sources_of(&self, roster: &Roster, id: &str) -> Files {
        roster.students.get(id).and_then(|record| self.sources(&record.sources).ok()).unwrap_or_default()
    }

    pub fn keep_sources(&self, digest: &str, files: &Files) -> Result<()> {
        let name = format!("sources/{digest}.json");
        if self.folder.join(&name).exists() { Ok(()) } else { self.write(&name, &Sources(files.clone())) }
    }

    /// A copy of the spec, so that an appeal is answered under the rules that gave the grade.
    pub fn spec_folder(&self, fingerprint: &str) -> PathBuf {
        self.folder.join("specs").join(fingerprint)
    }

    /// Left behind by `--sources`, whose folder may then be emptied.
    pub fn sources_mark(&self) -> PathBuf {
        self.folder.join("wrote-sources")
    }

    /// What cannot be read counts as never kept.
    fn read<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_slice(&std::fs::read(self.folder.join(name)).ok()?).ok()
    }

    fn write(&self, name: &str, value: &impl Serialize) -> Result<()> {
        files::refresh(&self.folder.join(name), &serde_json::to_vec(value)?)
    }
}

fn findings_file(record: &Record) -> String {
    format!(
        "findings/{}.json",
        files::digest_of_parts([record.sources.as_bytes(), record.conditions.as_bytes()])
    )
}

mod as_iso {
    use super::DateTime;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(time: &Option<DateTime>, serializer: S) -> Result<S::Ok, S::Error> {
        time.map(|time| time.to_string()).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<DateTime>, D::Error> {
        Option::<String>::deserialize(deserializer)?
            .map(|time| time.parse().map_err(D::Error::custom))
            .transpose()
    }
}
