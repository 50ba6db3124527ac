//! The instructor's rulings: scores set by hand, and the late policy.

mod applying;

use super::Job;
use super::late::Policy;
use super::store::Roster;
use super::typed::{find_student, number};
use crate::error::{Result, bad_input};
use crate::results::two_places;
use crate::spec::Criterion;
use crate::text;
use crate::toml_file::{self, Mistake, TomlFile};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::Path;

pub const FILE: &str = "overrides.toml";
const FORMAT: u32 = 1;

/// What a new output folder gets.
pub const TEMPLATE: &str = r#"# Your rulings on this class. `mazegrade grade` reads this file on every run and never changes it.
format = 1

# Sets one criterion, or without `criterion` the total. The students see the comment.
# [[override]]
# students = ["s01", "s02"]
# criterion = "walls"
# score = 8
# comment = "Accepted on appeal."

# For downloads that tell the time of each submission: Blackboard's and Brightspace's.
# [late]
# due = "2025-10-31 23:59"
# percent_per_day = 10
# grace_minutes = 15
# cap_percent = 50
# extensions = { s03 = 2, s04 = "2025-11-07 23:59" }
"#;

#[derive(Default)]
pub struct Overrides {
    /// By student and criterion, where none is the total.
    rulings: BTreeMap<String, BTreeMap<Option<String>, Ruling>>,
    pub late: Option<Policy>,
    pub warnings: Vec<String>,
}

#[derive(Clone)]
struct Ruling {
    score: f64,
    comment: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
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

impl Overrides {
    /// The output folder's own file, then the one that the job names.
    pub fn of(job: &Job, rubric: &[Criterion], class: &[&str], before: &Roster) -> Result<Self> {
        let mut overrides = Self::default();
        let usual = job.out.join(FILE).canonicalize().ok();
        let is_other = |path: &Path| usual.is_none() || path.canonicalize().ok() != usual;
        if usual.is_some() {
            overrides.read(&job.out.join(FILE), rubric, class)?;
        }
        match (&job.overrides, &before.overrides) {
            (Some(path), _) if is_other(path) => overrides.read(path, rubric, class)?,
            (None, Some(path)) if is_other(Path::new(path)) => {
                let warning = format!("The last run had --overrides {path}, and this one does not.");
                overrides.warnings.push(warning);
            }
            _ => {}
        }
        Ok(overrides)
    }

    /// Of two rulings on one score the later counts, so a group's can have exceptions.
    fn read(&mut self, path: &Path, rubric: &[Criterion], class: &[&str]) -> Result<()> {
        let name = path.display().to_string();
        let bytes = std::fs::read(path).map_err(|error| bad_input(format!("cannot read {name}: {error}")))?;
        let file = TomlFile::parse(&name, &bytes)?;
        self.add(&file, rubric, class).map_err(|mistake| file.error(&mistake))
    }

    fn add(&mut self, file: &TomlFile, rubric: &[Criterion], class: &[&str]) -> Result<(), Mistake> {
        let mut table = with_usual_keys(file.table.clone());
        if table.remove("format").is_some_and(|format| number_in(&format) != Some(FORMAT.into())) {
            let why = format!("only format {FORMAT} is known; this file may be for a newer mazegrade");
            return Err(Mistake::new("format", why));
        }
        let written: Written = toml_file::typed(table)?;
        for (index, entry) in written.entries.iter().enumerate() {
            let within = |mistake: Mistake| mistake.below(&index.to_string()).below("override");
            let (criterion, ruling) = entry.ruling(rubric).map_err(within)?;
            for id in entry.ids().map_err(within)? {
                if let Some(id) = self.student(file, &id, class) {
                    self.rulings.entry(id).or_default().insert(criterion.clone(), ruling.clone());
                }
            }
        }
        if let Some(mut policy) = written.late {
            for (key, percent) in
                [("percent_per_day", Some(policy.percent_per_day)), ("cap_percent", policy.cap_percent)]
            {
                if percent.is_some_and(|percent| !(0.0..=100.0).contains(&percent)) {
                    return Err(Mistake::new(key, "a percentage is from 0 to 100").below("late"));
                }
            }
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
        let all = || rubric.iter().map(|criterion| criterion.points).sum();
        let most = two_places(criterion.map_or_else(all, |criterion| criterion.points));
        let score = number_in(&self.score);
        let Some(score) = score.filter(|score| (0.0..=most).contains(score)) else {
            return Err(Mistake::new("score", format!("the score must be a number from 0 to {most}")));
        };
        let comment = text::safe_line(&self.comment.split_whitespace().collect::<Vec<_>>().join(" "));
        Ok((criterion.map(|criterion| criterion.id.clone()), Ruling { score: two_places(score), comment }))
    }
}

/// With or without quotes around it.
fn number_in(value: &toml::Value) -> Option<f64> {
    value.as_str().map_or_else(|| number(&value.to_string()), number)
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
        let key = key.to_lowercase().replace('-', "_");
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
