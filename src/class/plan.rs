//! Who is in the class this run, and where each one's files come from.

use super::download::{Download, Layout, Student};
use super::store::Roster;
use super::typed::{find_student, unknown_student};
use super::warnings;
use crate::common::error::{Result, bad_input};
use crate::common::text;
use crate::score::results::{Unrecognised, label};
use crate::submission::Submission;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub enum Scope {
    #[default]
    Class,
    /// These students of the download run again, and the rest stay as the last run left them.
    Only(Vec<String>),
    /// One student's new work joins the last run's class.
    Resubmission(String),
}

pub struct Plan {
    pub layout: Layout,
    pub unrecognised: Vec<Unrecognised>,
    /// By id.
    pub tasks: BTreeMap<String, Task>,
    pub warnings: Vec<String>,
}

pub enum Task {
    /// Grade what the download has. `afresh` runs it even if its findings are kept.
    Downloaded { student: Student, afresh: bool },
    /// Grade this in place of what the download has, from now on.
    Resubmitted(Submission),
    /// Grade the resubmission that an earlier run was given.
    Stored,
    /// Score the last run's findings.
    Untouched,
}

impl Task {
    /// The student's, where the download has it.
    pub fn name(&self) -> Option<&str> {
        if let Self::Downloaded { student, .. } = self { student.name.as_deref() } else { None }
    }
}

impl Plan {
    /// `before` is the last run, and `own` holds the paths that are no submissions.
    pub fn new(scope: &Scope, path: &Path, own: &[PathBuf], before: &Roster) -> Result<Self> {
        let mut plan = Self {
            layout: before.layout,
            unrecognised: before.unrecognised.clone(),
            tasks: before.students.keys().map(|id| (id.clone(), Task::Untouched)).collect(),
            warnings: Vec::new(),
        };
        match scope {
            Scope::Class => plan.take_class(Download::open(path, own)?, before),
            Scope::Only(ids) => plan.take_some(Download::open(path, own)?, ids, before)?,
            Scope::Resubmission(id) => plan.take_resubmission(Submission::read(path)?, id)?,
        }
        let unordered = plan.those(
            before,
            |task| matches!(task, Task::Downloaded { student, .. } if student.has_unordered_attempts()),
        );
        plan.warn(
            "The dates of these students' attempts could not be read, so the one graded may not be the latest",
            unordered,
        );
        Ok(plan)
    }

    pub fn ids(&self) -> Vec<&str> {
        self.tasks.keys().map(String::as_str).collect()
    }

    fn take_class(&mut self, download: Download, before: &Roster) {
        (self.layout, self.unrecognised) = (download.layout, download.unrecognised);
        self.warnings.extend(download.warnings);
        for student in download.students {
            self.tasks.insert(student.id.clone(), Task::Downloaded { student, afresh: false });
        }
        for (id, _) in before.students.iter().filter(|(_, record)| record.resubmitted) {
            self.tasks.insert(id.clone(), Task::Stored);
        }
        let stored = self.those(before, |task| matches!(task, Task::Stored));
        self.warn(
            "Graded by their resubmissions and not by the download (--only ID goes back to it)",
            stored,
        );
        let gone = self.those(before, |task| matches!(task, Task::Untouched));
        self.warn("In the last run but not in this download, so no longer in the results", gone);
        self.tasks.retain(|_, task| !matches!(task, Task::Untouched));
    }

    fn take_some(&mut self, download: Download, wanted: &[String], before: &Roster) -> Result<()> {
        if before.students.is_empty() {
            (self.layout, self.unrecognised) = (download.layout, download.unrecognised);
        }
        let added =
            before.students.iter().filter(|(_, record)| record.resubmitted).map(|(id, _)| id.as_str());
        let mut known: Vec<&str> =
            download.students.iter().map(|student| student.id.as_str()).chain(added).collect();
        known.sort_unstable();
        let find = |id: &String| {
            find_student(id, &known).map(str::to_owned).ok_or_else(|| unknown_student(id, &known))
        };
        let wanted = wanted.iter().map(find).collect::<Result<Vec<String>>>()?;
        // One who was added by hand and is not in the download leaves the class.
        self.tasks.retain(|id, _| !wanted.contains(id));
        for student in download.students.into_iter().filter(|student| wanted.contains(&student.id)) {
            self.tasks.insert(student.id.clone(), Task::Downloaded { student, afresh: true });
        }
        Ok(())
    }

    fn take_resubmission(&mut self, submission: Submission, written: &str) -> Result<()> {
        if written.trim().is_empty() {
            return Err(bad_input("--as needs a student's id"));
        }
        let known = find_student(written, &self.ids()).map(str::to_owned);
        let id = known.clone().unwrap_or_else(|| text::safe_line(written.trim()));
        if known.is_none() && !self.tasks.is_empty() {
            self.warnings.push(format!("{id} was not in the class, and has been added."));
        }
        self.tasks.insert(id, Task::Resubmitted(submission));
        Ok(())
    }

    fn those(&self, before: &Roster, is_meant: impl Fn(&Task) -> bool) -> Vec<String> {
        let named = |(id, task): (&String, &Task)| {
            label(id, task.name().or_else(|| before.students.get(id)?.name.as_deref()))
        };
        self.tasks.iter().filter(|(_, task)| is_meant(task)).map(named).collect()
    }

    fn warn(&mut self, what: &str, students: Vec<String>) {
        self.warnings.extend(warnings::listing(what, &students));
    }
}
