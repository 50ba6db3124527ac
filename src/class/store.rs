//! What an output folder remembers from one run to the next: findings, cleaned sources and the roster.

use super::download::{Layout, ReturnAddress};
use super::folder::{RUN_LOCK, STORE};
use crate::common::error::{Context, Result, bad_input};
use crate::common::files::{self, Files};
use crate::common::text;
use crate::grader::Assessment;
use crate::score::results::{Moved, SubmissionResult, Unrecognised};
use crate::score::rubric;
use crate::spec::{Criterion, Spec};
use jiff::civil::DateTime;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const ROSTER: &str = "roster.json";
const FORMAT: u32 = 1;

#[derive(Clone)]
pub struct Store {
    folder: PathBuf,
}

/// The class as the last finished run left it.
#[derive(Clone, Default, Serialize, Deserialize)]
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
    /// The same file, as it is found from any folder.
    pub overrides_path: Option<PathBuf>,
    pub gradebook: Option<InputFile>,
    pub column: Option<String>,
    pub groups: Option<InputFile>,
    /// What the run had to say that no ruling changes.
    pub warnings: Vec<String>,
    pub moved: Vec<Moved>,
    pub students: BTreeMap<String, Record>,
}

/// A file of the instructor's. The roster keeps the tables, so that a ruling can be applied without them.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct InputFile {
    /// As errors name it.
    pub name: String,
    #[serde(with = "as_base64")]
    pub bytes: Vec<u8>,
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
    pub time: Option<DateTime>,
    pub flagged_late: bool,
    pub return_address: Option<ReturnAddress>,
    /// Handed in apart from the download, and graded in place of what is there.
    pub resubmitted: bool,
    /// For each override, the digest of the files that it was written for.
    pub ruled_on: BTreeMap<String, String>,
    pub score: Option<f64>,
}

#[derive(Serialize, Deserialize)]
struct Sources(#[serde(with = "files::as_text")] Files);

impl Roster {
    pub fn ids(&self) -> Vec<&str> {
        self.students.keys().map(String::as_str).collect()
    }
}

impl Record {
    /// The result before lateness and rulings.
    pub fn unruled(&self, id: &str, rubric: &[Criterion], assessment: &Assessment) -> SubmissionResult {
        let mut result = rubric::score(rubric, id, assessment);
        result.notes.splice(..0, self.notes.iter().map(|note| text::safe_line(note)));
        result.name.clone_from(&self.name);
        result
    }
}

impl InputFile {
    pub fn read(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let bytes = std::fs::read(path).map_err(|error| bad_input(format!("cannot read {name}: {error}")))?;
        Ok(Self { name, bytes })
    }
}

impl Store {
    pub fn in_folder(out: &Path) -> Self {
        Self { folder: out.join(STORE) }
    }

    /// Makes the store, and keeps other runs out of it until the file is dropped.
    pub fn lock(&self) -> Result<File> {
        let out = self.folder.parent().unwrap_or(&self.folder).display();
        let made =
            std::fs::create_dir_all(&self.folder).and_then(|()| File::create(self.folder.join(RUN_LOCK)));
        let file = made.map_err(|error| match error.kind() {
            std::io::ErrorKind::StorageFull => {
                crate::common::error::Error::new(error).context(format!("cannot write to {out}"))
            }
            _ => bad_input(format!("cannot write to {out}: {error}")),
        })?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Err(bad_input(format!("another run is writing to {out}"))),
            // Some network drives have no locks, and grading there is better than not grading.
            _ => Ok(file),
        }
    }

    /// Waits for its turn to read the rulings and write what follows from them. A run holds this only
    /// at its end, so that marking can go on beside it.
    pub fn lock_rulings(&self) -> Result<File> {
        let path = self.folder.join("rulings-lock");
        let file = File::create(&path).with_context(|| format!("cannot write {}", path.display()))?;
        // As above, a drive may have no locks.
        let _ = file.lock();
        Ok(file)
    }

    /// Changes whenever a run changes the class.
    pub fn roster_stamp(&self) -> Option<(SystemTime, u64)> {
        let roster = self.folder.join(ROSTER).metadata().ok()?;
        Some((roster.modified().ok()?, roster.len()))
    }

    pub fn finished_roster(&self) -> Result<Roster> {
        let out = self.folder.parent().unwrap_or(&self.folder).display();
        self.roster()?.ok_or_else(|| bad_input(format!("{out} holds no finished run of `mazegrade grade`")))
    }

    pub fn roster(&self) -> Result<Option<Roster>> {
        let path = self.folder.join(ROSTER);
        if !path.exists() {
            return Ok(None);
        }
        match self.read::<Roster>(ROSTER) {
            Some(roster) if roster.format <= FORMAT => Ok(Some(roster)),
            _ => Err(bad_input(format!(
                "{} is damaged or from a newer mazegrade. Delete it to start afresh; resubmissions must then be added again.",
                path.display()
            ))),
        }
    }

    pub fn keep_roster(&self, roster: &mut Roster) -> Result<()> {
        roster.format = FORMAT;
        self.write(ROSTER, roster)
    }

    pub fn findings(&self, record: &Record) -> Option<Assessment> {
        self.read(&findings_file(record))
    }

    /// The findings that gave a student's last grade, whatever has changed since.
    pub fn last_findings(&self, record: &Record) -> Option<Assessment> {
        record.unkept.clone().or_else(|| self.findings(record))
    }

    pub fn keep_findings(&self, record: &Record, assessment: &Assessment) -> Result<()> {
        self.write(&findings_file(record), assessment)
    }

    pub fn forget_findings(&self, record: &Record) {
        // There may be none.
        let _ = std::fs::remove_file(self.folder.join(findings_file(record)));
    }

    pub fn sources(&self, digest: &str) -> Result<Files> {
        let sources = self.read::<Sources>(&format!("sources/{digest}.json")).map(|sources| sources.0);
        let whole = sources.filter(|files| files::digest(files) == digest);
        whole
            .with_context(|| format!("a student's files are missing or damaged in {}", self.folder.display()))
    }

    /// For a report, which can do without them.
    pub fn sources_of(&self, roster: &Roster, id: &str) -> Files {
        roster.students.get(id).and_then(|record| self.sources(&record.sources).ok()).unwrap_or_default()
    }

    /// A copy that is there already is replaced if it is damaged.
    pub fn keep_sources(&self, digest: &str, files: &Files) -> Result<()> {
        self.write(&format!("sources/{digest}.json"), &Sources(files.clone()))
    }

    /// As it was when the class was graded, whatever has become of its file.
    pub fn spec(&self, roster: &Roster) -> Result<Spec> {
        let mut spec = Spec::load(&self.spec_folder(&roster.fingerprint).to_string_lossy())?;
        spec.name.clone_from(&roster.spec);
        Ok(spec)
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
    pub fn read<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_slice(&std::fs::read(self.folder.join(name)).ok()?).ok()
    }

    pub fn write<T: Serialize>(&self, name: &str, value: &T) -> Result<()> {
        files::refresh(&self.folder.join(name), &serde_json::to_vec(value)?)
    }
}

fn findings_file(record: &Record) -> String {
    format!(
        "findings/{}.json",
        files::digest_of_parts([record.sources.as_bytes(), record.conditions.as_bytes()])
    )
}

mod as_base64 {
    use base64::prelude::{BASE64_STANDARD, Engine};
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
        BASE64_STANDARD.decode(String::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}
