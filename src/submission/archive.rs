//! Zip and tar archives, read a member at a time. Nothing is ever unpacked under a stranger's name.

use super::kinds::{self, Kind};
use super::limits::{LARGEST_SOURCE, MB, Problem, refuse_if};
use crate::error::Error;
use crate::paths::{folder_of, join, name_of};
use crate::text;
use std::cell::Cell;
use std::fmt::Display;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};
use tempfile::SpooledTempFile;

pub trait Packed: Read + Seek + Send {}
impl<T: Read + Seek + Send> Packed for T {}

pub struct Archive {
    pub members: Vec<Member>,
    /// What had to be unpacked merely to list it.
    pub unpacked: u64,
    store: Mutex<Store>,
}

enum Store {
    Zip(zip::ZipArchive<BufReader<Box<dyn Packed>>>),
    /// A tar can only be read from its start, so the members that may be wanted are copied out.
    Copied(SpooledTempFile),
}

pub struct Member {
    /// With `/` between folders and none at either end. It may hold `..`.
    pub path: String,
    pub form: Form,
    /// An index in a zip, or an offset in the copy of a tar.
    place: Option<u64>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    File {
        size: u64,
    },
    Folder,
    /// To a path in the archive, or to somewhere outside it.
    Link(Option<String>),
    Special,
}

#[derive(Clone, Copy)]
pub struct Bounds {
    pub entries: usize,
    pub unpacked: u64,
}

/// Whether a file starts as a zip, a gzip stream or a tar does.
pub fn looks_packed(start: &[u8]) -> bool {
    start.starts_with(b"PK\x03\x04") || is_gzip(start) || is_tar(start)
}

fn is_gzip(start: &[u8]) -> bool {
    start.starts_with(&[0x1f, 0x8b])
}

fn is_tar(start: &[u8]) -> bool {
    start.get(257..262) == Some(b"ustar")
}

/// A nameless temporary file, which stays in memory while it is small.
pub fn spool() -> SpooledTempFile {
    tempfile::spooled_tempfile(MB as usize)
}

impl Archive {
    /// Goes by the content, since students rename archives freely.
    pub fn open(mut file: Box<dyn Packed>, bounds: Bounds) -> Result<Self, Problem> {
        let mut start = Vec::new();
        file.rewind().and_then(|()| file.by_ref().take(512).read_to_end(&mut start)).map_err(failed)?;
        file.rewind().map_err(failed)?;
        let file = BufReader::new(file);
        if is_gzip(&start) {
            Self::of_tar(flate2::bufread::MultiGzDecoder::new(file), bounds)
        } else if is_tar(&start) && !start.starts_with(b"PK") {
            Self::of_tar(file, bounds)
        } else if start.starts_with(b"Rar!") || start.starts_with(b"7z\xbc\xaf") {
            Err(Problem::Unreadable("it is a RAR or 7z archive under another name".to_owned()))
        } else {
            Self::of_zip(file, bounds)
        }
    }

    /// Writes out a file's content, which is never longer than its stated size.
    pub fn copy(&self, member: &Member, to: &mut dyn Write) -> Result<(), Problem> {
        let (Form::File { size }, Some(place)) = (&member.form, member.place) else {
            return Err(Problem::Unreadable("it is too large".to_owned()));
        };
        match &mut *self.store.lock().unwrap_or_else(PoisonError::into_inner) {
            Store::Copied(copy) => {
                copy.seek(SeekFrom::Start(place)).map_err(failed)?;
                copy_at_most(&mut copy.take(*size), to, *size)
            }
            Store::Zip(zip) => {
                if zip.by_index_data(place as usize).is_ok_and(|entry| entry.encrypted()) {
                    return Err(Problem::Unreadable("it needs a password".to_owned()));
                }
                copy_at_most(&mut zip.by_index(place as usize).map_err(damaged)?, to, *size)
            }
        }
    }

    fn of_zip(file: BufReader<Box<dyn Packed>>, bounds: Bounds) -> Result<Self, Problem> {
        let mut zip = zip::ZipArchive::new(file).map_err(damaged)?;
        check_count(zip.len(), bounds)?;
        let mut members = Vec::new();
        for index in 0..zip.len() {
            let entry = zip.by_index_data(index).map_err(damaged)?;
            // macOS writes UTF-8 without saying so.
            let written = match std::str::from_utf8(entry.name_raw()) {
                Ok(name) => name.to_owned(),
                Err(_) => entry.name().map_err(damaged)?.into_owned(),
            };
            let (path, size) = (member_path(&written), entry.size());
            let form = if written.ends_with(['/', '\\']) {
                Form::Folder
            } else if entry.is_symlink() {
                let mut target = String::new();
                let read = zip.by_index(index).map(|link| link.take(4096).read_to_string(&mut target));
                Form::Link(link_target(&path, &target).filter(|_| matches!(read, Ok(Ok(_)))))
            } else {
                Form::File { size }
            };
            members.push(Member { path, form, place: Some(index as u64) });
        }
        Ok(Self::new(members, 0, Store::Zip(zip)))
    }

    fn of_tar(stream: impl Read, bounds: Bounds) -> Result<Self, Problem> {
        // The tar reader takes long names into memory whole, so it is fed no more than a member needs.
        let allowance = Cell::new(MB);
        let mut tar = tar::Archive::new(Rationed { stream, allowance: &allowance });
        let (mut members, mut copy, mut copied, mut unpacked) = (Vec::new(), spool(), 0, 0u64);
        for entry in tar.entries().map_err(damaged)? {
            let mut entry = entry.map_err(damaged)?;
            let (size, kind) = (entry.size(), entry.header().entry_type());
            unpacked = unpacked.saturating_add(size).saturating_add(MB - allowance.get());
            if unpacked > bounds.unpacked {
                return Err(Problem::too_large(bounds.unpacked));
            }
            check_count(members.len() + 1, bounds)?;
            let path = member_path(&name_in_tar(&entry.path_bytes()));
            let target = name_in_tar(&entry.link_name_bytes().unwrap_or_default());
            let form = match kind {
                tar::EntryType::Regular | tar::EntryType::Continuous | tar::EntryType::GNUSparse => {
                    Form::File { size }
                }
                tar::EntryType::Directory => Form::Folder,
                tar::EntryType::Symlink => Form::Link(link_target(&path, &target)),
                tar::EntryType::Link => Form::Link(link_target("", &target)),
                _ => Form::Special,
            };
            let is_wanted = size <= LARGEST_SOURCE || kinds::of(name_of(&path)) == Kind::Archive;
            allowance.set(size + MB);
            let place = is_wanted.then_some(copied);
            if is_wanted {
                copy_at_most(&mut entry, &mut copy, size)?;
                copied = copy.stream_position().map_err(failed)?;
            } else {
                copy_at_most(&mut entry, &mut io::sink(), size)?;
            }
            allowance.set(MB);
            // `git archive` puts the commit's id in an entry of its own.
            if kind != tar::EntryType::XGlobalHeader {
                members.push(Member { path, form, place });
            }
        }
        Ok(Self::new(members, unpacked, Store::Copied(copy)))
    }

    fn new(mut members: Vec<Member>, unpacked: u64, store: Store) -> Self {
        members.retain(|member| !member.path.is_empty());
        // Some tools start every name with a slash. A few such names among others aim at the disk.
        let all_rooted = members.iter().all(|member| member.path.starts_with('/'));
        for member in members.iter_mut().filter(|member| member.path.starts_with('/')) {
            member.path.replace_range(..1, if all_rooted { "" } else { "../" });
        }
        Self { members, unpacked, store: Mutex::new(store) }
    }
}

struct Rationed<'a, R> {
    stream: R,
    allowance: &'a Cell<u64>,
}

impl<R: Read> Read for Rationed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.stream.read(buffer)?;
        let left = self.allowance.get().checked_sub(count as u64);
        self.allowance.set(left.ok_or_else(|| io::Error::other("a header is too long"))?);
        Ok(count)
    }
}

/// Tells a damaged archive from a full disk, which `io::copy` cannot.
fn copy_at_most(from: &mut dyn Read, to: &mut dyn Write, mut left: u64) -> Result<(), Problem> {
    let mut buffer = vec![0; left.min(1 << 16) as usize + 1];
    loop {
        let count = from.read(&mut buffer).map_err(damaged)?;
        if count == 0 {
            return Ok(());
        }
        let lie = || Problem::Refused("an archive holds more than it says it does".to_owned());
        left = left.checked_sub(count as u64).ok_or_else(lie)?;
        to.write_all(&buffer[..count]).map_err(failed)?;
    }
}

fn check_count(entries: usize, bounds: Bounds) -> Result<(), Problem> {
    refuse_if(entries > bounds.entries, || {
        format!("an archive has more than the limit of {} entries", bounds.entries)
    })
}

/// With `/` between folders and none at either end.
pub fn tidy(path: &str) -> String {
    path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect::<Vec<_>>().join("/")
}

/// Tidy, but with the leading slash of an absolute path.
fn member_path(written: &str) -> String {
    let path = tidy(written);
    let is_rooted = written.starts_with(['/', '\\']) || path.get(1..3) == Some(":/");
    if is_rooted && !path.is_empty() { format!("/{path}") } else { path }
}

fn name_in_tar(bytes: &[u8]) -> String {
    std::str::from_utf8(bytes).map_or_else(|_| text::decode(bytes).0, str::to_owned)
}

fn link_target(link: &str, target: &str) -> Option<String> {
    join(folder_of(link), target).filter(|_| !target.starts_with('/'))
}

fn damaged(error: impl Display) -> Problem {
    Problem::Unreadable(format!(
        "it is damaged or of an unknown kind: {}",
        text::clip(&error.to_string(), 100)
    ))
}

fn failed(error: io::Error) -> Problem {
    Problem::Grader(Error::new(error).context("cannot unpack an archive"))
}
