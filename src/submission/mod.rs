//! A student's files, read into memory and mended. The originals are never written to.

pub mod archive;
mod intake;
pub mod kinds;
mod limits;
mod mend;
pub mod renames;
#[cfg(test)]
mod tests;

pub use intake::Content;
pub use limits::Problem;

use crate::common::error::{Result, anyhow, bad_input};
use crate::common::files::Files;
use crate::common::text;
use intake::Intake;
use std::ffi::OsStr;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

#[derive(Clone, Debug, Default)]
pub struct Submission {
    /// Sources as UTF-8 with `\n`, data files as they were, and no clutter.
    pub files: Files,
    /// One sentence per repair.
    pub notes: Vec<String>,
    /// What else was there (a PDF, a `.class` file), for saying what was found in place of source.
    pub passed_over: Vec<String>,
    /// Why it was not read, if it is past a limit.
    pub refusal: Option<String>,
}

impl Submission {
    /// Reads a file, folder or archive. A path that does not exist is bad input.
    pub fn read(path: &Path) -> Result<Self> {
        // The user named this path, so a link is followed here and nowhere below.
        let real = path
            .canonicalize()
            .map_err(|error| bad_input(format!("cannot read {}: {error}", path.display())))?;
        let name =
            if real.is_dir() { String::new() } else { name_on_disk(path.file_name().unwrap_or_default()) };
        Self::gather([(name, Content::OnDisk(&real))], false)
    }

    /// Mends files that are already in memory.
    pub fn from_files(files: Files) -> Self {
        let parts = files.iter().map(|(name, bytes)| (name.clone(), Content::InMemory(bytes)));
        Self::gather(parts, false)
            .unwrap_or_else(|error| Self { refusal: Some(format!("{error:#}")), ..Self::default() })
    }

    /// Reads the parts of one submission, each under its name there. A folder named "" is its top.
    /// `renumbered` says that the files come from a system that numbers resubmitted ones.
    pub fn gather<'a>(
        parts: impl IntoIterator<Item = (String, Content<'a>)>,
        renumbered: bool,
    ) -> Result<Self> {
        let read = || {
            let mut submission = Intake::of(parts)?;
            mend::all(&mut submission, renumbered);
            Ok(submission)
        };
        // A bug that one student's archive meets must not stop the class.
        let bug = |_| anyhow!("the grader met a bug of its own in reading the submission");
        match catch_unwind(AssertUnwindSafe(read)).map_err(bug)? {
            Ok(submission) => Ok(submission),
            Err(Problem::Refused(why) | Problem::Unreadable(why)) => {
                Ok(Self { refusal: Some(format!("The submission was not read: {why}.")), ..Self::default() })
            }
            Err(Problem::Grader(error)) => Err(error),
        }
    }
}

/// The id of the submission at a path: a folder's name, or a file's without its extension.
pub fn id_of(path: &Path) -> String {
    let real = path.canonicalize().unwrap_or_default();
    let name = name_on_disk(path.file_name().or(real.file_name()).unwrap_or_default());
    text::safe_line(if path.is_dir() { &name } else { without_extension(&name) })
}

/// `.tar.gz` is one extension.
pub fn without_extension(name: &str) -> &str {
    let Some((stem, _)) = name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()) else { return name };
    match stem.rsplit_once('.') {
        Some((inner, tar)) if tar.eq_ignore_ascii_case("tar") && !inner.is_empty() => inner,
        _ => stem,
    }
}

/// A file's name as text, even if it was unpacked in a legacy code page.
pub fn name_on_disk(name: &OsStr) -> String {
    text::decode_name(name.as_encoded_bytes())
}
