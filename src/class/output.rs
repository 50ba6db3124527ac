//! The files that a run leaves in the output folder.

use super::gradebook::{self, Filled};
use super::overrides;
use super::store::{Roster, Store};
use super::typed::folded;
use crate::error::{Context, Result, bad_input};
use crate::files::{self, Files};
use crate::report::terminal::View;
use crate::report::terminal::page::Page;
use crate::report::{FORMATS, Report};
use crate::results::Results;
use crate::spec::{Audience, Spec};
use crate::submission::kinds;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

const FEEDBACK: &str = "feedback";
const SOURCES: &str = "sources";

pub struct Output<'a> {
    pub folder: &'a Path,
    pub store: &'a Store,
}

impl Output<'_> {
    /// Refuses a run that would write over what it was given to read. The paths are real ones.
    pub fn check(&self, inputs: &[PathBuf], class: &Path, with_sources: bool) -> Result<()> {
        let Ok(folder) = self.folder.canonicalize() else { return Ok(()) };
        if folder == class {
            return Err(bad_input(
                "the output folder is the class's own. Give --out another; it may lie inside",
            ));
        }
        let written = FORMATS
            .iter()
            .filter_map(|format| format.file)
            .chain([FEEDBACK])
            .chain(with_sources.then_some(SOURCES));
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

    /// What is there before the first student is graded.
    pub fn begin(&self, spec: &Spec) -> Result<()> {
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

    pub fn gradebook_warnings(&self, filled: Option<&Filled>) -> Vec<String> {
        let path = self.folder.join(gradebook::FILE);
        let stale =
            || format!("{} is from an earlier run. Give --gradebook to fill it again.", path.display());
        filled.map_or_else(|| Vec::from_iter(path.exists().then(stale)), |filled| filled.warnings.clone())
    }

    /// Returns the name of each file or folder, with a word on it where it needs one.
    pub fn write(
        &self,
        results: &Results,
        roster: &Roster,
        last: &Roster,
        gradebook: Option<Filled>,
        with_sources: bool,
    ) -> Result<Vec<(String, String)>> {
        self.write_reports(results, roster)?;
        let reports = FORMATS.iter().filter_map(|format| format.file);
        let mut written: Vec<(String, String)> =
            reports.map(|file| (file.to_owned(), String::new())).collect();
        if let Some(Filled { content, summary, .. }) = gradebook {
            files::replace(&self.folder.join(gradebook::FILE), &content)?;
            written.push((gradebook::FILE.to_owned(), summary));
        }
        self.write_feedback(results, roster, last)?;
        written.push((format!("{FEEDBACK}/"), "a file for each student".to_owned()));
        if with_sources {
            self.write_sources(results, roster)?;
            written.push((format!("{SOURCES}/"), "a folder for each student".to_owned()));
        }
        written.push((overrides::FILE.to_owned(), "for your rulings".to_owned()));
        Ok(written)
    }

    fn write_reports(&self, results: &Results, roster: &Roster) -> Result<()> {
        let report = Report { results, sources: &|result| self.store.sources_of(roster, &result.id) };
        for (format, file) in FORMATS.iter().filter_map(|format| Some((format, format.file?))) {
            files::replace_with(&self.folder.join(file), |out| (format.write)(&report, out))?;
        }
        Ok(())
    }

    /// A file per student, and none for those of the last run who have left the class.
    fn write_feedback(&self, results: &Results, roster: &Roster, before: &Roster) -> Result<()> {
        let path = |name: &String| self.folder.join(FEEDBACK).join(format!("{name}.txt"));
        let names = file_names(results.submissions.iter().map(|result| &result.id));
        for (id, name) in file_names(before.students.keys()) {
            if names.get(id) != Some(&name) {
                // It may be gone already.
                let _ = std::fs::remove_file(path(&name));
            }
        }
        for result in &results.submissions {
            let result = &result.student_view();
            let quotes_source = result
                .criteria
                .iter()
                .flat_map(|criterion| &criterion.losses)
                .any(|loss| loss.place.is_some());
            let sources =
                if quotes_source { self.store.sources_of(roster, &result.id) } else { Files::new() };
            let shown = View { title: Some(&results.title), result, sources: &sources, replay: None }
                .write(Page::default());
            let plain = anstream::adapter::strip_str(&shown).to_string();
            files::refresh(&path(&names[&result.id]), plain.as_bytes())?;
        }
        Ok(())
    }

    /// A folder per student with nothing but source, as similarity checkers want it.
    fn write_sources(&self, results: &Results, roster: &Roster) -> Result<()> {
        let folder = self.folder.join(SOURCES);
        files::refresh(&self.store.sources_mark(), b"")?;
        if folder.exists() {
            std::fs::remove_dir_all(&folder).with_context(|| format!("cannot empty {}", folder.display()))?;
        }
        let names = file_names(results.submissions.iter().map(|result| &result.id));
        for result in &results.submissions {
            let mut sources = self.store.sources_of(roster, &result.id);
            sources.retain(|name, _| kinds::is_source(name));
            files::write_all(&sources, &folder.join(&names[&result.id]))?;
        }
        Ok(())
    }
}

/// Each id as a name that any system can write and any shell can pass on. One that had to change, or
/// that differs from another only in letter case, ends in a digest of the id.
fn file_names<'a>(ids: impl Iterator<Item = &'a String> + Clone) -> BTreeMap<&'a String, String> {
    let mut uses: HashMap<String, usize> = HashMap::new();
    ids.clone().for_each(|id| *uses.entry(folded(id)).or_default() += 1);
    let name = |id: &String| {
        let is_plain = |letter: char| {
            letter.is_alphanumeric()
                || " ._-@+,".contains(letter)
                || ('\u{300}'..='\u{36f}').contains(&letter)
        };
        let mut plain: String =
            id.chars().map(|letter| if is_plain(letter) { letter } else { '_' }).collect();
        while plain.len() > 200 {
            plain.pop();
        }
        let plain = plain.trim_start_matches(['.', '-', '@', '+', ' ']).trim_end_matches(['.', ' ']);
        if plain == id && !id.is_empty() && uses[&folded(id)] == 1 {
            id.clone()
        } else {
            format!("{plain}_{}", &files::digest_of_parts([id.as_bytes()])[..8])
        }
    };
    ids.map(|id| (id, name(id))).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_id_gets_a_harmless_file_name_of_its_own() {
        let ids = ["s01", "Tést 二", "a", "A", "../x", "<b>", "?b?", "-rf", "", &"é".repeat(200)]
            .map(str::to_owned);
        let names = super::file_names(ids.iter());
        assert_eq!([&names[&ids[0]], &names[&ids[1]]], ["s01", "Tést 二"]);
        let distinct: std::collections::BTreeSet<_> =
            names.values().map(|name| name.to_lowercase()).collect();
        assert_eq!(distinct.len(), ids.len());
        for name in distinct {
            assert!(
                !name.contains(['/', '<', '?']) && !name.starts_with(['.', '-']) && name.len() < 250,
                "{name}"
            );
        }
    }
}
