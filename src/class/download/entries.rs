//! The entries at the top of a folder or archive, listed without reading what they hold.

use super::layouts::Listed;
use crate::common::error::{Error, Result, bad_input};
use crate::common::paths;
use crate::common::text;
use crate::submission::archive::{Archive, Bounds, Form};
use crate::submission::kinds::{self, Kind};
use crate::submission::{Content, Problem, name_on_disk};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// For the download as a whole. Each student's part of it has the limits of a submission too.
const BOUNDS: Bounds = Bounds { entries: 1_000_000, unpacked: 16 << 30 };
const LARGEST_RECORD: u64 = 1 << 20;

#[derive(Clone)]
pub struct Entry {
    pub name: String,
    is_folder: bool,
    place: Place,
}

#[derive(Clone)]
enum Place {
    OnDisk(PathBuf),
    InArchive { archive: Arc<Archive>, path: String, members: Vec<usize> },
}

/// Lists a folder or an archive, by name.
pub fn list(path: &Path) -> Result<Vec<Entry>> {
    let cannot_read = |error: std::io::Error| bad_input(format!("cannot read {}: {error}", path.display()));
    if !path.metadata().map_err(cannot_read)?.is_file() {
        let mut entries = Vec::new();
        for entry in path.read_dir().map_err(cannot_read)? {
            let entry = entry.map_err(cannot_read)?;
            let is_folder = entry.file_type().map_err(cannot_read)?.is_dir();
            entries.push(Entry {
                name: name_on_disk(&entry.file_name()),
                is_folder,
                place: Place::OnDisk(entry.path()),
            });
        }
        entries.sort_by(|one, other| one.name.cmp(&other.name));
        return Ok(entries);
    }
    let file = std::fs::File::open(path).map_err(cannot_read)?;
    let archive = Archive::open(Box::new(file), BOUNDS).map_err(|problem| not_a_download(path, problem))?;
    let all = 0..archive.members.len();
    Ok(in_archive(&Arc::new(archive), "", all))
}

fn not_a_download(path: &Path, problem: Problem) -> Error {
    match problem {
        Problem::Grader(error) => error,
        Problem::Refused(why) | Problem::Unreadable(why) => bad_input(format!(
            "cannot read {} as a class: {why}\nA class is a folder, or a zip, 7z or tar of one. For one submission, use `mazegrade check`.",
            path.display()
        )),
    }
}

fn in_archive(archive: &Arc<Archive>, folder: &str, members: impl Iterator<Item = usize>) -> Vec<Entry> {
    let mut found: BTreeMap<&str, (bool, Vec<usize>)> = BTreeMap::new();
    for index in members {
        let member = &archive.members[index];
        let Some(inner) = paths::within(&member.path, folder) else { continue };
        // One that climbs out is an entry by its whole path, and so is no part of any student's.
        let name = inner.split('/').next().filter(|name| *name != "..").unwrap_or(inner);
        let (is_folder, members) = found.entry(name).or_default();
        *is_folder |= name != inner || member.form == Form::Folder;
        members.push(index);
    }
    let entry = |(name, (is_folder, members)): (&str, _)| {
        let path = if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") };
        Entry {
            name: name.to_owned(),
            is_folder,
            place: Place::InArchive { archive: archive.clone(), path, members },
        }
    };
    found.into_iter().map(entry).collect()
}

impl Entry {
    pub fn content(&self) -> Content<'_> {
        match &self.place {
            Place::OnDisk(path) => Content::OnDisk(path),
            Place::InArchive { archive, path, members } => Content::InArchive(
                archive,
                path,
                members.iter().map(|&index| &archive.members[index]).collect(),
            ),
        }
    }

    pub fn holds_files(&self) -> bool {
        self.is_folder || kinds::of(&self.name) == Kind::Archive
    }

    pub fn path_on_disk(&self) -> Option<&Path> {
        match &self.place {
            Place::OnDisk(path) => Some(path),
            Place::InArchive { .. } => None,
        }
    }

    /// What a folder holds, or a zip on disk. A tar would have to be unpacked to tell.
    pub fn inside(&self) -> Option<Vec<Entry>> {
        match &self.place {
            Place::OnDisk(path) if path.is_symlink() => None,
            Place::OnDisk(_) if !self.is_folder && paths::extension_of(&self.name) != "zip" => None,
            Place::OnDisk(path) => list(path).ok(),
            Place::InArchive { archive, path, members } => {
                self.is_folder.then(|| in_archive(archive, path, members.iter().copied()))
            }
        }
    }
}

impl Listed for Entry {
    fn name(&self) -> &str {
        &self.name
    }

    fn is_folder(&self) -> bool {
        self.is_folder
    }

    fn text(&self) -> Option<String> {
        let mut bytes = Vec::new();
        match &self.place {
            Place::OnDisk(path) => {
                path.symlink_metadata().ok().filter(|file| file.is_file() && file.len() <= LARGEST_RECORD)?;
                bytes = std::fs::read(path).ok()?;
            }
            Place::InArchive { archive, members, .. } => {
                let member = &archive.members[*members.first()?];
                matches!(member.form, Form::File { size: ..=LARGEST_RECORD }).then_some(())?;
                archive.copy(member, &mut bytes).ok()?;
            }
        }
        Some(text::decode(&bytes).0)
    }
}
