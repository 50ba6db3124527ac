//! The built-in checks against correct programs with one edit each.

mod editions;
mod food_maze;
mod libraries;
mod mouse_race;
mod room_maze;
mod writing;

use super::{Check, Entry, Subject, judge};
use crate::language::Project;
use crate::model::finding::{Finding, Outcome};
use crate::submission::kinds;
use std::collections::BTreeMap;

type Design = BTreeMap<String, BTreeMap<String, Vec<Check>>>;

/// What to replace with what, each old text everywhere that it occurs.
type Edits<'a> = &'a [(&'a str, &'a str)];

struct Sample {
    design: &'static str,
    file: &'static str,
    source: &'static str,
}

impl Sample {
    fn findings(&self, edits: Edits) -> Vec<Finding> {
        self.findings_with(&Entry { main: true, code: Vec::new() }, &[], edits)
    }

    /// `others` holds more files, by name.
    fn findings_with(&self, entry: &Entry, others: &[(&str, &str)], edits: Edits) -> Vec<Finding> {
        let source = edits.iter().fold(self.source.to_owned(), |source, (old, new)| {
            assert!(source.contains(old), "{} has no {old:?}", self.file);
            source.replace(old, new)
        });
        let files = others.iter().copied().chain([(self.file, source.as_str())]);
        let language = kinds::language_of(self.file).unwrap();
        let outline = language.outline(&Project {
            entry: Some(self.file.to_owned()),
            sources: files.map(|(name, text)| (name.to_owned(), text.into())).collect(),
            ..Project::default()
        });
        let design: Design = toml::from_str(self.design).unwrap();
        let subject = Subject::new(&outline, entry, &[]);
        design["design"].iter().map(|(id, checks)| judge(id, checks, &subject)).collect()
    }

    fn lost(&self, edits: Edits) -> Vec<Finding> {
        self.findings(edits).into_iter().filter(|finding| finding.outcome != Outcome::Earned(1.0)).collect()
    }

    #[track_caller]
    fn passes(&self, edits: Edits) {
        assert_eq!(self.lost(edits), [], "{edits:?}");
    }

    /// Loses one criterion, down to `share`, with a message that holds `words` and a line.
    #[track_caller]
    fn loses(&self, edits: Edits, criterion: &str, share: f64, words: &str) -> usize {
        let lost = self.lost(edits);
        let outcomes: Vec<_> = lost.iter().map(|finding| (&*finding.criterion, finding.outcome)).collect();
        assert_eq!(outcomes, [(criterion, Outcome::Earned(share))], "{lost:?}");
        let loss = &lost[0].losses[0];
        assert!(loss.message.contains(words), "{loss:?}");
        assert_eq!(loss.place.is_none(), loss.message.starts_with("There is no class named"), "{loss:?}");
        loss.place.as_ref().map_or(0, |place| place.line)
    }
}
