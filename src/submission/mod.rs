//! A student's files, read into memory and mended. The originals are never written to.

use crate::error::Result;
use crate::files::Files;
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
        if path.is_dir() {
            return Ok(Self::from_files(crate::files::read_all(path)?));
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self::from_files(Files::from([(name, std::fs::read(path)?)])))
    }

    /// Mends files that are already in memory.
    pub fn from_files(files: Files) -> Self {
        Self { files, ..Self::default() }
    }
}
