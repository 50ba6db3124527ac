//! Zip, 7z and tar archives, read a member at a time. Nothing is ever unpacked under a stranger's name.

use super::kinds::{self, Kind};
use super::limits::{LARGEST_SOURCE, MB, MOST_UNPACKING_KB, Problem, refuse_if};
use crate::common::error::Error;
use crate::common::parallel::lock;
use crate::common::paths::{folder_of, join, name_of};
use crate::common::text;
use sevenz_rust2::{ArchiveEntry, ArchiveReader, Password};
use std::cell::Cell;
use std::fmt::Display;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::sync::Mutex;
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
    /// A tar or a 7z can only be read from its start, so the members that may be wanted are copied out.
    Copied(SpooledTempFile),
}

pub struct Member {
    /// With `/` between folders and none at either end. It may hold `..`.
    pub path: String,
    pub form: Form,
    /// An index in a zip, or an offset in the copy.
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

enum Packing {
    Zip,
    SevenZip,
    Tar,
    Gzip,
    Bzip2,
    Xz,
}

/// Whether a file starts as an archive that can be read does.
pub fn looks_packed(start: &[u8]) -> bool {
    packing_of(start).is_some()
}

fn packing_of(start: &[u8]) -> Option<Packing> {
    match start {
        [b'P', b'K', 3, 4, ..] => Some(Packing::Zip),
        [b'7', b'z', 0xbc, 0xaf, ..] => Some(Packing::SevenZip),
        [0x1f, 0x8b, ..] => Some(Packing::Gzip),
        [b'B', b'Z', b'h', _, rest @ ..] if rest.starts_with(b"1AY&SY") => Some(Packing::Bzip2),
        [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some(Packing::Xz),
        _ => (start.get(257..262) == Some(b"ustar")).then_some(Packing::Tar),
    }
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
        match packing_of(&start) {
            Some(Packing::Gzip) => Self::of_tar(flate2::bufread::MultiGzDecoder::new(file), bounds),
            Some(Packing::Bzip2) => Self::of_tar(bzip2::bufread::MultiBzDecoder::new(file), bounds),
            Some(Packing::Xz) => {
                Self::of_tar(lzma_rust2::XzReader::new_mem_limit(file, true, MOST_UNPACKING_KB), bounds)
            }
            Some(Packing::Tar) => Self::of_tar(file, bounds),
            Some(Packing::SevenZip) => Self::of_7z(file, bounds),
            None if start.starts_with(b"Rar!") => {
                Err(Problem::Unreadable("it is a RAR archive under another name".to_owned()))
            }
            // A zip is read from its end, and anything may come before it.
            Some(Packing::Zip) | None => Self::of_zip(file, bounds),
        }
    }

    /// Writes out a file's content, which is never longer than its stated size.
    pub fn copy(&self, member: &Member, to: &mut dyn Write) -> Result<(), Problem> {
        let (Form::File { size }, Some(place)) = (&member.form, member.place) else {
            return Err(Problem::Unreadable("it is too large".to_owned()));
        };
        match &mut *lock(&self.store) {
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
        let (mut members, mut copy, mut unpacked) = (Vec::new(), spool(), 0u64);
        for entry in tar.entries().map_err(damaged)? {
            let mut entry = entry.map_err(damaged)?;
            let (size, kind) = (entry.size(), entry.header().entry_type());
            unpacked = unpacked.saturating_add(size).saturating_add(MB - allowance.get());
            if unpacked > bounds.unpacked {
                return Err(Problem::too_large(bounds.unpacked));
            }
            check_count(members.len() + 1, bounds)?;
            let path = member_path(&text::decode_name(&entry.path_bytes()));
            let target = text::decode_name(&entry.link_name_bytes().unwrap_or_default());
            let form = match kind {
                tar::EntryType::Regular | tar::EntryType::Continuous | tar::EntryType::GNUSparse => {
                    Form::File { size }
                }
                tar::EntryType::Directory => Form::Folder,
                tar::EntryType::Symlink => Form::Link(link_target(&path, &target)),
                tar::EntryType::Link => Form::Link(link_target("", &target)),
                _ => Form::Special,
            };
            allowance.set(size + MB);
            let place = copy_out(&mut entry, &path, size, &mut copy)?;
            allowance.set(MB);
            // `git archive` puts the commit's id in an entry of its own.
            if kind != tar::EntryType::XGlobalHeader {
                members.push(Member { path, form, place });
            }
        }
        Ok(Self::new(members, unpacked, Store::Copied(copy)))
    }

    fn of_7z(file: impl Read + Seek, bounds: Bounds) -> Result<Self, Problem> {
        let mut reader =
            ArchiveReader::new_with_memory_limit(file, Password::empty(), MOST_UNPACKING_KB as usize)
                .map_err(unreadable_7z)?;
        // With several threads it unpacks ahead, into memory.
        reader.set_thread_count(1);
        let listed = &reader.archive().files;
        check_count(listed.len(), bounds)?;
        let unpacked = listed.iter().fold(0u64, |sum, entry| sum.saturating_add(entry.size));
        if unpacked > bounds.unpacked {
            return Err(Problem::too_large(bounds.unpacked));
        }
        let (mut members, mut copy, mut problem) = (Vec::new(), spool(), None);
        let read = reader.for_each_entries(|entry, content| {
            let path = member_path(&entry.name);
            match copy_out(content, &path, entry.size, &mut copy) {
                Ok(place) => members.push(Member { path, form: form_in_7z(entry), place }),
                Err(found) => {
                    problem = Some(found);
                    return Err(io::Error::other("stopped").into());
                }
            }
            Ok(true)
        });
        read.map_err(|error| problem.unwrap_or_else(|| unreadable_7z(error)))?;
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

/// Reads a member to its end. Returns its offset in the copy, unless it is too large to be wanted.
fn copy_out(
    member: &mut dyn Read,
    path: &str,
    size: u64,
    copy: &mut SpooledTempFile,
) -> Result<Option<u64>, Problem> {
    if size > LARGEST_SOURCE && kinds::of(name_of(path)) != Kind::Archive {
        return copy_at_most(member, &mut io::sink(), size).map(|()| None);
    }
    let place = copy.stream_position().map_err(failed)?;
    copy_at_most(member, copy, size).map(|()| Some(place))
}

fn form_in_7z(entry: &ArchiveEntry) -> Form {
    // The upper half of the attributes is the Unix mode, where there is one.
    const SYMBOLIC_LINK: u32 = 0o12;
    match entry.windows_attributes >> 28 {
        _ if entry.is_directory => Form::Folder,
        SYMBOLIC_LINK => Form::Link(None),
        _ => Form::File { size: entry.size },
    }
}

fn unreadable_7z(error: sevenz_rust2::Error) -> Problem {
    match error {
        sevenz_rust2::Error::UnsupportedCompressionMethod(method) if method.contains("AES") => {
            Problem::Unreadable("it needs a password".to_owned())
        }
        other => damaged(other),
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
