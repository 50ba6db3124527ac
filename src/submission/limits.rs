//! How much one submission may hold. `docs/instructors.md` states the same figures.

use crate::common::error::Error;

pub const MB: u64 = 1 << 20;

/// Clutter, documents and built programs aside.
pub const MOST_FILES: usize = 2_000;
/// The entries of one archive, clutter included.
pub const MOST_ENTRIES: usize = 100_000;
pub const DEEPEST_FOLDER: usize = 32;
pub const MOST_ARCHIVES: usize = 50;
pub const DEEPEST_ARCHIVE: usize = 4;
/// The same files, once unpacked.
pub const MOST_UNPACKED: u64 = 512 * MB;
/// The sources and data files, which are held in memory.
pub const MOST_KEPT: u64 = 16 * MB;
/// The jars. One that would pass this is left out, and the rest is graded.
pub const MOST_LIBRARIES: u64 = 16 * MB;
/// The memory that unpacking may take. The strongest usual settings of xz and 7z need less.
pub const MOST_UNPACKING_KB: u32 = 512 * 1024;
pub const LARGEST_SOURCE: u64 = 4 * MB;
/// A larger one is left out, and the rest is graded.
pub const LARGEST_DATA_FILE: u64 = MB;

/// Why something was not read. The sentences have no capital and no full stop.
#[derive(Debug)]
pub enum Problem {
    /// It is past a limit.
    Refused(String),
    /// It is damaged, or locked.
    Unreadable(String),
    /// This machine failed, not the submission.
    Grader(Error),
}

impl Problem {
    pub fn too_large(limit: u64) -> Self {
        Self::Refused(format!("it unpacks to more than the limit of {} MB", limit / MB))
    }
}

/// What a submission has used so far.
#[derive(Default)]
pub struct Spent {
    files: usize,
    archives: usize,
    unpacked: u64,
    listed: u64,
    kept: u64,
    libraries: u64,
}

impl Spent {
    pub fn file(&mut self, size: u64) -> Result<(), Problem> {
        self.files += 1;
        refuse_if(self.files > MOST_FILES, || format!("it has more than the limit of {MOST_FILES} files"))?;
        add_bytes(&mut self.unpacked, size)
    }

    /// What was unpacked to list a tar or a 7z, clutter and all.
    pub fn open(&mut self, size: u64) -> Result<(), Problem> {
        add_bytes(&mut self.listed, size)
    }

    pub fn keep(&mut self, size: u64) -> Result<(), Problem> {
        self.kept += size;
        refuse_if(self.kept > MOST_KEPT, || {
            format!("its sources and data pass the limit of {} MB", MOST_KEPT / MB)
        })
    }

    /// Takes the room, if there is any.
    pub fn has_room_for_library(&mut self, size: u64) -> bool {
        let fits = self.libraries + size <= MOST_LIBRARIES;
        self.libraries += if fits { size } else { 0 };
        fits
    }

    /// `depth` counts the archives around this one.
    pub fn archive(&mut self, depth: usize) -> Result<(), Problem> {
        // It was counted as a file, and what it holds will be.
        self.files = self.files.saturating_sub(1);
        self.archives += 1;
        refuse_if(depth >= DEEPEST_ARCHIVE, || {
            format!("its archives are nested deeper than the limit of {DEEPEST_ARCHIVE}")
        })?;
        refuse_if(self.archives > MOST_ARCHIVES, || {
            format!("it has more than the limit of {MOST_ARCHIVES} archives")
        })
    }
}

fn add_bytes(total: &mut u64, size: u64) -> Result<(), Problem> {
    *total = total.saturating_add(size);
    if *total > MOST_UNPACKED { Err(Problem::too_large(MOST_UNPACKED)) } else { Ok(()) }
}

pub fn check_depth(name: &str) -> Result<(), Problem> {
    refuse_if(name.matches('/').count() > DEEPEST_FOLDER, || {
        format!("its folders are nested deeper than the limit of {DEEPEST_FOLDER}")
    })
}

pub fn refuse_if(past: bool, why: impl FnOnce() -> String) -> Result<(), Problem> {
    if past { Err(Problem::Refused(why())) } else { Ok(()) }
}
