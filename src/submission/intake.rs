//! Takes in a submission's files from wherever they lie, within the limits.

use super::archive::{self, Archive, Bounds, Form, Member, Packed};
use super::kinds::{self, Kind};
use super::limits::{self, LARGEST_DATA_FILE, LARGEST_SOURCE, MB, Problem, Spent};
use super::{Submission, name_on_disk, renames, without_extension};
use crate::common::error::Error;
use crate::common::files::Files;
use crate::common::paths::{self, extension_of, folder_of, is_taken, name_of};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{Read, Write};
use std::path::Path;
use unicode_normalization::UnicodeNormalization;

/// What file systems take, with room left for a private folder's own path.
const LONGEST_NAME: usize = 240;
const LONGEST_PATH: usize = 900;
/// Enough to say what was found in place of source.
const MOST_NAMED: usize = 10;

/// Where a part of a submission is.
pub enum Content<'a> {
    /// A file or a folder. A link is not followed.
    OnDisk(&'a Path),
    /// The members of an archive that make up one file or folder, which has this path there.
    InArchive(&'a Archive, &'a str, Vec<&'a Member>),
    InMemory(&'a [u8]),
}

#[derive(Clone, Copy)]
enum File<'a> {
    OnDisk(&'a Path),
    InArchive(&'a Archive, &'a Member),
    InMemory(&'a [u8]),
}

/// The top of a submission, or of one archive in it.
pub struct Intake<'a> {
    spent: &'a mut Spent,
    /// The archives around this level.
    depth: usize,
    taken: Submission,
    clutter: BTreeSet<String>,
    /// Unpacked last, when it is known what lies beside them.
    archives: Vec<(String, Archive)>,
    /// The bytes of those archives that a build may use as they are.
    libraries: Files,
}

impl<'a> Intake<'a> {
    pub fn of<'p>(parts: impl IntoIterator<Item = (String, Content<'p>)>) -> Result<Submission, Problem> {
        let mut spent = Spent::default();
        let mut intake = Intake::new(&mut spent, 0);
        for (name, content) in parts {
            match content {
                Content::OnDisk(path) => intake.add_from_disk(&name, path)?,
                Content::InArchive(archive, top, members) => {
                    intake.add_members(&name, archive, top, &members)?
                }
                Content::InMemory(bytes) => {
                    intake.add_file(&name, bytes.len() as u64, File::InMemory(bytes))?
                }
            }
        }
        intake.finish()
    }

    fn new(spent: &'a mut Spent, depth: usize) -> Self {
        let (taken, clutter, archives, libraries) = Default::default();
        Self { spent, depth, taken, clutter, archives, libraries }
    }

    fn add_from_disk(&mut self, top_name: &str, top: &Path) -> Result<(), Problem> {
        let mut walk = walkdir::WalkDir::new(top).follow_root_links(false).sort_by_file_name().into_iter();
        let mut entries = 0;
        while let Some(entry) = walk.next() {
            let entry = entry.map_err(|error| unreadable(top, error))?;
            let (path, form) = (entry.path(), entry.file_type());
            let inner: Vec<_> = path.strip_prefix(top).into_iter().flatten().map(name_on_disk).collect();
            let name = below(top_name, &inner.join("/"));
            entries += 1;
            limits::refuse_if(entries > limits::MOST_ENTRIES, || {
                format!("it has more than the limit of {} entries", limits::MOST_ENTRIES)
            })?;
            if let Some(clutter) = kinds::clutter_in(&name) {
                self.clutter.insert(clutter.to_owned());
                if form.is_dir() {
                    walk.skip_current_dir();
                }
            } else if form.is_dir() {
                limits::check_depth(&name)?;
            } else if form.is_symlink() {
                let is_inside =
                    |target: &_| top.canonicalize().is_ok_and(|top| Path::starts_with(target, top));
                match path.canonicalize().ok().filter(|target| path != top && is_inside(target)) {
                    Some(target) if target.is_file() => self.add_disk_file(&name, &target)?,
                    // What a folder holds is found under its real name.
                    Some(_) => {}
                    None => self.leave_out_link(if name.is_empty() { "a link" } else { &name })?,
                }
            } else if form.is_file() {
                self.add_disk_file(&name, path)?;
            } else {
                self.leave_out_special(&name)?;
            }
        }
        Ok(())
    }

    fn add_disk_file(&mut self, name: &str, path: &Path) -> Result<(), Problem> {
        let size = path.metadata().map_err(|error| unreadable(path, error))?.len();
        self.add_file(name, size, File::OnDisk(path))
    }

    fn add_members(
        &mut self,
        top_name: &str,
        archive: &Archive,
        top: &str,
        members: &[&Member],
    ) -> Result<(), Problem> {
        for member in members {
            let name = below(top_name, paths::within(&member.path, top).unwrap_or_default());
            match &member.form {
                Form::Folder => {}
                Form::File { size } => self.add_file(&name, *size, File::InArchive(archive, member))?,
                _ if kinds::clutter_in(&name).is_some() => {}
                Form::Special => self.leave_out_special(&name)?,
                Form::Link(target) => {
                    // Counted first, since finding the target takes a search.
                    self.spent.file(0)?;
                    match members.iter().find(|other| Some(&other.path) == target.as_ref()) {
                        Some(real @ Member { form: Form::File { size }, .. }) => {
                            self.add_file(&name, *size, File::InArchive(archive, real))?;
                        }
                        Some(Member { form: Form::Folder, .. }) => {}
                        _ => self.leave_out_link(&name)?,
                    }
                }
            }
        }
        Ok(())
    }

    fn add_file(&mut self, name: &str, size: u64, file: File) -> Result<(), Problem> {
        let name = portable(name);
        if name.split('/').any(|part| part == "..") {
            self.leave_out(&name, "its path climbs out of the submission");
            return self.spent.file(0);
        }
        let kind = kinds::of(&name);
        if kind == Kind::Clutter {
            self.clutter.insert(kinds::clutter_in(&name).unwrap_or(&name).to_owned());
            return Ok(());
        }
        limits::check_depth(&name)?;
        // What is never read costs nothing, however large.
        if kind == Kind::Opaque {
            self.pass_over(name);
            return Ok(());
        }
        self.spent.file(size)?;
        limits::refuse_if(kind == Kind::Source && size > LARGEST_SOURCE, || {
            format!("{name} is larger than the limit of {} MB for a source", LARGEST_SOURCE / MB)
        })?;
        let taken = match kind {
            // A large file with no extension is a built program, and worth no note.
            Kind::Data if size > LARGEST_DATA_FILE && matches!(&*extension_of(&name), "" | "out") => {
                self.pass_over(name);
                return Ok(());
            }
            Kind::OtherArchive => left_out("only zip, 7z and tar archives are read"),
            _ if name.len() > LONGEST_PATH || name.split('/').any(|part| part.len() > LONGEST_NAME) => {
                left_out("its name is too long")
            }
            Kind::Archive if kinds::is_library(&name) => self.open_library(&name, size, file),
            Kind::Archive => self.open_archive(&name, file),
            Kind::Data if size > LARGEST_DATA_FILE => left_out(&format!(
                "it is larger than the limit of {} MB for a data file",
                LARGEST_DATA_FILE / MB
            )),
            _ => self.keep(&name, size, file),
        };
        if let Err(Problem::Unreadable(why)) = &taken {
            self.leave_out(&name, why);
            return Ok(());
        }
        taken
    }

    fn keep(&mut self, name: &str, size: u64, file: File) -> Result<(), Problem> {
        let mut bytes = Vec::new();
        file.copy(size, &mut bytes)?;
        if archive::looks_packed(&bytes) {
            return self.open_archive(name, File::InMemory(&bytes));
        }
        if is_executable(&bytes) {
            self.pass_over(name.to_owned());
            return Ok(());
        }
        // Of two entries with one name the later counts, as when the archive is unpacked.
        self.taken.files.remove(name);
        if is_taken(&self.taken.files, name) {
            return left_out("a file and a folder have the same name");
        }
        self.taken.files.insert(name.to_owned(), bytes);
        self.spent.keep(size)
    }

    fn open_library(&mut self, name: &str, size: u64, file: File) -> Result<(), Problem> {
        self.open_archive(name, file)?;
        if self.spent.has_room_for_library(size) {
            file.copy(size, self.libraries.entry(name.to_owned()).or_default())?;
        }
        Ok(())
    }

    fn keep_library(&mut self, name: String) {
        match self.libraries.remove(&name) {
            Some(bytes) if !is_taken(&self.taken.files, &name) => drop(self.taken.files.insert(name, bytes)),
            Some(_) => self.leave_out(&name, "a file and a folder have the same name"),
            None => {
                let most = limits::MOST_LIBRARIES / MB;
                self.leave_out(&name, &format!("the libraries pass the limit of {most} MB"));
            }
        }
    }

    fn open_archive(&mut self, name: &str, file: File) -> Result<(), Problem> {
        self.spent.archive(self.depth)?;
        let packed: Box<dyn Packed> = match file {
            File::OnDisk(path) => {
                Box::new(std::fs::File::open(path).map_err(|error| unreadable(path, error))?)
            }
            File::InArchive(..) | File::InMemory(_) => {
                let mut copy = archive::spool();
                file.copy(limits::MOST_UNPACKED, &mut copy)?;
                Box::new(copy)
            }
        };
        let bounds = Bounds { entries: limits::MOST_ENTRIES, unpacked: limits::MOST_UNPACKED };
        let archive = Archive::open(packed, bounds)?;
        self.spent.open(archive.unpacked)?;
        self.archives.push((name.to_owned(), archive));
        Ok(())
    }

    fn finish(mut self) -> Result<Submission, Problem> {
        let mut archives = std::mem::take(&mut self.archives);
        archives.sort_by_key(|(name, _)| Reverse(renames::numbered(name).map(|found| found.number)));
        let loose = source_names(&self.taken.files);
        // A jar is the work itself only if it holds sources and none lie beside it.
        let is_library = |(name, archive): &(String, Archive)| {
            let has_sources = || archive.members.iter().any(|member| kinds::is_source(&member.path));
            kinds::is_library(name) && !(loose.is_empty() && has_sources())
        };
        let (libraries, archives): (Vec<_>, Vec<_>) = archives.into_iter().partition(is_library);
        let is_alone = archives.len() == 1;
        let loose_size = source_size(&self.taken.files);
        let mut unpacked: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for (name, archive) in archives {
            let mut inner = Intake::new(self.spent, self.depth + 1);
            inner.add_members("", &archive, "", &Vec::from_iter(&archive.members))?;
            let inner = inner.finish()?;
            // A backup beside the work, or an earlier upload of one archive, must not be played in its place.
            let packed = source_names(&inner.files);
            let later = unpacked.entry(renames::plain(&name)).or_default();
            let is_beside_stubs = 2 * loose_size < source_size(&inner.files);
            if !packed.is_empty() && (packed.is_subset(&loose) && !is_beside_stubs || packed.is_subset(later))
            {
                self.taken
                    .notes
                    .push(format!("Left {name} packed: sources of the same names were read in its place."));
            } else {
                later.extend(packed);
                self.merge(&name, inner, is_alone);
            }
        }
        libraries.into_iter().for_each(|(name, _)| self.keep_library(name));
        if self.taken.files.is_empty() && self.taken.passed_over.is_empty() {
            self.taken.passed_over.extend(self.clutter.into_iter().take(MOST_NAMED));
        }
        Ok(self.taken)
    }

    /// Adds what an archive held: in its place if that is free, and else in a folder of its name.
    fn merge(&mut self, archive: &str, inner: Submission, is_alone: bool) {
        let files = without_wrappers(inner.files);
        let fits = |folder: &str| files.keys().all(|name| !is_taken(&self.taken.files, &below(folder, name)));
        let own_folder = below(folder_of(archive), without_extension(name_of(archive)));
        let folder = (is_alone.then(|| folder_of(archive).to_owned()).into_iter())
            .chain([own_folder.clone()])
            .chain((2..).map(|number| format!("{own_folder} {number}")).take(limits::MOST_ARCHIVES))
            .find(|folder| fits(folder));
        let Some(folder) = folder else {
            return self.leave_out(archive, "a file and a folder have the same name");
        };
        if files.is_empty() && inner.passed_over.is_empty() {
            self.pass_over(format!("{archive} (empty)"));
        }
        self.taken.files.extend(files.into_iter().map(|(name, bytes)| (below(&folder, &name), bytes)));
        self.taken.notes.push(format!("Unpacked {archive}."));
        self.taken.notes.extend(inner.notes);
        self.taken.passed_over.extend(inner.passed_over.iter().map(|name| format!("{archive}/{name}")));
    }

    fn pass_over(&mut self, name: String) {
        if self.taken.passed_over.len() < MOST_NAMED {
            self.taken.passed_over.push(name);
        }
    }

    fn leave_out(&mut self, name: &str, why: &str) {
        let name = crate::common::text::clip(name, 120);
        self.taken.notes.push(format!("Left out {name}: {why}."));
        self.pass_over(format!("{name} ({why})"));
    }

    fn leave_out_link(&mut self, name: &str) -> Result<(), Problem> {
        self.leave_out(name, "it is a link that does not lead to a file of the submission");
        self.spent.file(0)
    }

    fn leave_out_special(&mut self, name: &str) -> Result<(), Problem> {
        self.leave_out(name, "it is not an ordinary file");
        self.spent.file(0)
    }
}

impl File<'_> {
    fn copy(self, most: u64, to: &mut dyn Write) -> Result<(), Problem> {
        match self {
            Self::InArchive(archive, member) => archive.copy(member, to),
            Self::InMemory(bytes) => to.write_all(bytes).map_err(|error| Problem::Grader(error.into())),
            Self::OnDisk(path) => std::fs::File::open(path)
                .and_then(|file| std::io::copy(&mut file.take(most), to))
                .map(drop)
                .map_err(|error| unreadable(path, error)),
        }
    }
}

fn left_out(why: &str) -> Result<(), Problem> {
    Err(Problem::Unreadable(why.to_owned()))
}

fn unreadable(path: &Path, error: impl Into<Error>) -> Problem {
    Problem::Grader(error.into().context(format!("cannot read {}", path.display())))
}

fn below(folder: &str, name: &str) -> String {
    if folder.is_empty() || name.is_empty() { format!("{folder}{name}") } else { format!("{folder}/{name}") }
}

/// The name as every system can write it, with accents composed as an `#include` spells them.
fn portable(name: &str) -> String {
    let plain = name.nfc().map(|letter| if letter.is_control() || letter == ':' { '_' } else { letter });
    archive::tidy(&plain.collect::<String>())
}

/// A program for Linux or macOS, which has no extension to tell it by.
fn is_executable(bytes: &[u8]) -> bool {
    [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"].iter().any(|magic| bytes.starts_with(*magic))
}

fn source_names(files: &Files) -> BTreeSet<String> {
    files.keys().filter(|name| kinds::is_source(name)).map(|name| renames::plain(name_of(name))).collect()
}

fn source_size(files: &Files) -> usize {
    files.iter().filter(|(name, _)| kinds::is_source(name)).map(|(_, content)| content.len()).sum()
}

/// Drops the folders that hold everything. `src` stays, since programs open files by that name.
fn without_wrappers(files: Files) -> Files {
    let first = files.keys().next().cloned().unwrap_or_default();
    let holds_all = |folder: &&str| {
        !folder.split('/').any(|part| part == "src")
            && files.keys().all(|name| paths::within(name, folder).is_some())
    };
    let wrapper = paths::upwards(folder_of(&first)).find(holds_all).unwrap_or_default();
    let cut = if wrapper.is_empty() { 0 } else { wrapper.len() + 1 };
    files.into_iter().map(|(name, bytes)| (name[cut..].to_owned(), bytes)).collect()
}
