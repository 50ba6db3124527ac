//! The instructor's rulings: scores set by hand, and the late policy.

mod applying;
pub mod editing;

use super::late::Policy;
use super::store::InputFile;
use super::typed::{find_student, number};
use crate::common::error::Result;
use crate::common::text;
use crate::common::toml_file::{self, Mistake, TomlFile};
use crate::score::results::two_places;
use crate::spec::Criterion;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::Path;

pub const FILE: &str = "overrides.toml";
const FORMAT: u32 = 1;

/// What a new output folder gets.
pub const TEMPLATE: &str = r#"# Your rulings on this class. `mazegrade grade` reads this file on every run and never changes it.
# `mazegrade review` saves your rulings here, and keeps whatever else you write.
format = 1

# Sets one criterion, or without `criterion` the total. The students see the comment.
# [[override]]
# students = ["s01", "s02"]
# criterion = "walls"
# score = 8
# comment = "Accepted on appeal."

# By the day where the time is known: from Blackboard, Brightspace, or Moodle's worksheet.
# Canvas only says that work was late, which costs `flat_percent`.
# [late]
# due = "2025-10-31 23:59"
# percent_per_day = 10
# grace_minutes = 15
# cap_percent = 50
# flat_percent = 10
# extensions = { s03 = 2, s04 = "2025-11-07 23:59" }
"#;

#[derive(Default)]
pub struct Overrides {
    /// By student and criterion, where none is the total.
    rulings: BTreeMap<String, BTreeMap<Option<String>, StoredRuling>>,
    pub late: Option<Policy>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Ruling {
    pub score: f64,
    pub comment: String,
}

/// A ruling, and where it stands.
#[derive(Clone)]
pub struct StoredRuling {
    pub ruling: Ruling,
    /// Its entry names several students.
    pub is_shared: bool,
    /// It is not in the output folder's own file.
    pub is_elsewhere: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Contents {
    #[serde(default, rename = "override", alias = "overrides")]
    entries: Vec<Entry>,
    late: Option<Policy>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    #[serde(alias = "student")]
    students: toml::Value,
    criterion: Option<String>,
    score: toml::Value,
    #[serde(default)]
    comment: String,
}

/// Whether the file is there and holds more than the template does.
pub fn has_rulings(path: &Path) -> bool {
    let has_only_format = |file: TomlFile| file.table.keys().all(|key| key == "format");
    std::fs::read(path).is_ok_and(|bytes| !TomlFile::parse(FILE, &bytes).is_ok_and(has_only_format))
}

/// The most that a ruling may give for a criterion, or for the total.
pub fn most_points(rubric: &[Criterion], criterion: Option<&Criterion>) -> f64 {
    let all = || rubric.iter().map(|criterion| criterion.points).sum();
    two_places(criterion.map_or_else(all, |criterion| criterion.points))
}

impl Ruling {
    /// As it reads back from a file.
    pub fn new(score: f64, comment: &str) -> Self {
        let comment = text::safe_line(&comment.split_whitespace().collect::<Vec<_>>().join(" "));
        Self { score: two_places(score), comment }
    }
}

/// The files that hold a class's rulings, as they were at one moment.
#[derive(Clone, PartialEq)]
pub struct RulingFiles {
    /// The output folder's.
    pub own: InputFile,
    pub other: Option<InputFile>,
}

impl RulingFiles {
    pub fn read(out: &Path, other: Option<&Path>) -> Result<Self> {
        let path = out.join(FILE);
        let real = path.canonicalize().ok();
        let unwritten = || InputFile { name: path.display().to_string(), bytes: TEMPLATE.into() };
        let other = other.filter(|other| real.is_none() || other.canonicalize().ok() != real);
        Ok(Self {
            own: if real.is_some() { InputFile::read(&path)? } else { unwritten() },
            other: other.map(InputFile::read).transpose()?,
        })
    }
}

impl Overrides {
    /// Of two rulings on one score the later counts, so a group's can have exceptions.
    pub fn of(sources: &RulingFiles, rubric: &[Criterion], class: &[&str]) -> Result<Self> {
        let mut overrides = Self::default();
        for (given, is_elsewhere) in
            [(&sources.own, false)].into_iter().chain(sources.other.iter().map(|other| (other, true)))
        {
            let file = TomlFile::parse(&given.name, &given.bytes)?;
            overrides.add(&file, is_elsewhere, rubric, class).map_err(|mistake| file.error(&mistake))?;
        }
        Ok(overrides)
    }

    /// A student's rulings by criterion, where none is the total.
    pub fn on(&self, id: &str) -> impl Iterator<Item = (Option<&str>, &StoredRuling)> + use<'_> {
        self.rulings.get(id).into_iter().flatten().map(|(criterion, written)| (criterion.as_deref(), written))
    }

    pub fn ruling(&self, id: &str, criterion: Option<&str>) -> Option<&StoredRuling> {
        self.on(id).find(|(other, _)| *other == criterion).map(|(_, written)| written)
    }

    fn add(
        &mut self,
        file: &TomlFile,
        is_elsewhere: bool,
        rubric: &[Criterion],
        class: &[&str],
    ) -> Result<(), Mistake> {
        let mut table = with_usual_keys(file.table.clone());
        if table.remove("format").is_some_and(|format| number_in(&format) != Some(FORMAT.into())) {
            let why = format!("only format {FORMAT} is known; this file may be for a newer mazegrade");
            return Err(Mistake::new("format", why));
        }
        let contents: Contents = toml_file::typed(table)?;
        for (index, entry) in contents.entries.iter().enumerate() {
            let within = |mistake: Mistake| mistake.below(&index.to_string()).below("override");
            let (criterion, ruling) = entry.ruling(rubric).map_err(within)?;
            let ids = entry.ids().map_err(within)?;
            let written = StoredRuling { ruling, is_shared: ids.len() > 1, is_elsewhere };
            for id in ids {
                if let Some(id) = self.student(file, &id, class) {
                    self.rulings.entry(id).or_default().insert(criterion.clone(), written.clone());
                }
            }
        }
        if let Some(mut policy) = contents.late {
            policy.check().map_err(|mistake| mistake.below("late"))?;
            let extensions = std::mem::take(&mut policy.extensions).into_iter();
            policy.extensions =
                extensions.filter_map(|(id, until)| Some((self.student(file, &id, class)?, until))).collect();
            self.late = Some(policy);
        }
        Ok(())
    }

    /// An unknown student is no error, since one file may serve several sections.
    fn student(&mut self, file: &TomlFile, written: &str, class: &[&str]) -> Option<String> {
        let found = find_student(written, class);
        if found.is_none() {
            self.warnings.push(format!("{} names `{written}`, who is not in this class.", file.name));
        }
        found.map(str::to_owned)
    }
}

impl Entry {
    fn ids(&self) -> Result<Vec<String>, Mistake> {
        let id = |value: &toml::Value| match value {
            toml::Value::String(id) => Ok(id.clone()),
            toml::Value::Integer(id) => Ok(id.to_string()),
            _ => Err(Mistake::new("students", "give a student's id, or a list of ids")),
        };
        self.students
            .as_array()
            .map_or(std::slice::from_ref(&self.students), Vec::as_slice)
            .iter()
            .map(id)
            .collect()
    }

    fn ruling(&self, rubric: &[Criterion]) -> Result<(Option<String>, Ruling), Mistake> {
        let named = |id: &String| {
            let found = rubric.iter().find(|criterion| criterion.id.eq_ignore_ascii_case(id.trim()));
            let known = rubric.iter().map(|criterion| criterion.id.as_str());
            found.ok_or_else(|| Mistake::unknown("criterion", "criterion", id, known))
        };
        let criterion = self.criterion.as_ref().map(named).transpose()?;
        let most = most_points(rubric, criterion);
        let score = number_in(&self.score);
        let Some(score) = score.filter(|score| (0.0..=most).contains(score)) else {
            return Err(Mistake::new("score", format!("the score must be a number from 0 to {most}")));
        };
        Ok((criterion.map(|criterion| criterion.id.clone()), Ruling::new(score, &self.comment)))
    }
}

/// With or without quotes around it.
fn number_in(value: &toml::Value) -> Option<f64> {
    value.as_str().map_or_else(|| number(&value.to_string()), number)
}

fn usual_key(key: &str) -> String {
    key.to_lowercase().replace('-', "_")
}

/// Keys in any letter case and with hyphens read as the usual ones. Students' ids stay as they are.
fn with_usual_keys(table: toml::Table) -> toml::Table {
    fn within(value: toml::Value) -> toml::Value {
        match value {
            toml::Value::Table(table) => with_usual_keys(table).into(),
            toml::Value::Array(values) => values.into_iter().map(within).collect::<Vec<_>>().into(),
            other => other,
        }
    }
    let usual = |(key, value): (String, toml::Value)| {
        let key = usual_key(&key);
        let value = if key == "extensions" { value } else { within(value) };
        (key, value)
    };
    // `[[Override]]` beside `[[override]]` is one list.
    let mut merged = toml::Table::new();
    for (key, value) in table.into_iter().map(usual) {
        match (merged.get_mut(&key), value) {
            (Some(toml::Value::Array(earlier)), toml::Value::Array(more)) => earlier.extend(more),
            (_, value) => drop(merged.insert(key, value)),
        }
    }
    merged
}
