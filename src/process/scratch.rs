//! Temporary folders: one root for a launcher, and below it one folder for each build or run.

use super::Launcher;
use super::limits::{MB, MOST_FILES, Overrun};
use crate::common::error::{Context, Result};
use crate::common::files::{self, Files};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

const ROOT_PREFIX: &str = "mazegrade-run-";
const LOCK: &str = "lock";
/// What a program wrote is read back into memory, so only this much of it.
const MOST_READ_BACK: u64 = 16 * MB;
/// Emptying a folder in place holds a descriptor for each level, and other jobs need theirs.
const DEEPEST_EMPTIED: usize = 16;

/// A private folder that is removed when dropped, or when the grader dies.
pub struct Scratch {
    path: PathBuf,
    _launcher: Launcher,
}

impl Scratch {
    pub(super) fn new(launcher: &Launcher, files: &Files) -> Result<Self> {
        let root = launcher.backend.root();
        // Names of one length, since a path's length moves every address on a program's stack.
        let folder = tempfile::Builder::new().prefix("w").rand_bytes(12).tempdir_in(root);
        let path = folder.with_context(|| format!("cannot make a folder in {}", root.display()))?.keep();
        let scratch = Self { path, _launcher: launcher.clone() };
        files::write_all(files, &scratch.path)?;
        Ok(scratch)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Leaves just these files here. It follows no link, since a fork server may be at work in the folder.
    pub fn refill(&self, files: &Files) -> io::Result<()> {
        for entry in fs::read_dir(&self.path)? {
            let entry = entry?;
            let path = entry.path();
            let is_too_deep = || WalkDir::new(&path).min_depth(DEEPEST_EMPTIED).into_iter().next().is_some();
            match entry.file_type()?.is_dir() {
                true if is_too_deep() => return Err(io::ErrorKind::DirectoryNotEmpty.into()),
                true => fs::remove_dir_all(&path)?,
                false => fs::remove_file(&path)?,
            }
        }
        files.iter().try_for_each(|(name, content)| create_below(&self.path, name)?.write_all(content))
    }

    /// The regular files now here that are new or differ from `before`, cut off at 16 MB in all.
    pub fn changes(&self, before: &Files) -> Result<Files> {
        let mut changed = Files::new();
        let mut room = MOST_READ_BACK;
        // What cannot be read was made so by the program, which is no fault of the grader's.
        for entry in WalkDir::new(&self.path).sort_by_file_name().into_iter().flatten() {
            let Some(file) = entry.file_type().is_file().then(|| open_plain(entry.path())).flatten() else {
                continue;
            };
            let relative = entry.path().strip_prefix(&self.path)?;
            let name = relative.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
            let old = before.get(&name);
            let mut content = Vec::new();
            file.take(room.max(old.map_or(0, |old| old.len() as u64 + 1))).read_to_end(&mut content)?;
            if old != Some(&content) {
                room = room.saturating_sub(content.len() as u64);
                changed.insert(name, content);
            }
        }
        Ok(changed)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        remove(&self.path);
    }
}

/// Opens a file that has no link anywhere on its path, even if a running program swaps one in.
fn open_plain(path: &Path) -> Option<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NOFOLLOW | libc::O_NONBLOCK);
    let file = options.read(true).open(path).ok()?;
    #[cfg(supervised)]
    if path_of(&file).ok()? != path {
        return None;
    }
    file.metadata().ok()?.is_file().then_some(file)
}

/// Makes a new file and the folders on the way to it, through no link.
#[cfg(supervised)]
fn create_below(top: &Path, name: &str) -> io::Result<File> {
    use std::os::unix::fs::OpenOptionsExt;
    let open = |path: &Path| {
        File::options().read(true).custom_flags(libc::O_NOFOLLOW | libc::O_DIRECTORY).open(path)
    };
    let (mut folder, mut parts) = (open(top)?, name.split('/'));
    let file = parts.next_back().unwrap_or(name);
    for part in parts {
        let inner = path_through(&folder).join(part);
        let _ = fs::create_dir(&inner);
        folder = open(&inner)?;
    }
    File::create_new(path_through(&folder).join(file))
}

/// Only a supervised program has a fork server.
#[cfg(not(supervised))]
fn create_below(_top: &Path, _name: &str) -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}

/// A path that leads to an open file, whatever has happened to its name.
#[cfg(supervised)]
pub fn path_through(file: &File) -> PathBuf {
    format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(file)).into()
}

/// Where an open file really is.
#[cfg(supervised)]
pub fn path_of(file: &File) -> std::io::Result<PathBuf> {
    std::fs::read_link(path_through(file))
}

/// A launcher's folder. Its keeper holds it, and removes it when the grader has gone.
pub struct Root {
    pub path: PathBuf,
    /// Held while the root is in use.
    _lock: File,
}

impl Root {
    pub fn new() -> Result<Self> {
        let parent = temporary_folder();
        let make = || -> io::Result<Self> {
            let mut builder = tempfile::Builder::new();
            #[cfg(unix)]
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
            let folder = builder.prefix(ROOT_PREFIX).tempdir_in(&parent)?;
            // It gets its name only once it is held, or another grader could take it for abandoned.
            let lock = File::create(folder.path().join("new-lock"))?;
            if lock.try_lock().is_ok() {
                fs::rename(folder.path().join("new-lock"), folder.path().join(LOCK))?;
            }
            super::environment::write_stand_ins(folder.path())?;
            Ok(Self { path: folder.keep(), _lock: lock })
        };
        make().with_context(|| format!("cannot make a temporary folder in {}", parent.display()))
    }

    /// Removes the roots whose keepers died with their graders, as in a power cut.
    pub fn remove_abandoned(&self) {
        for entry in self.path.parent().and_then(|parent| fs::read_dir(parent).ok()).into_iter().flatten() {
            let Ok(entry) = entry else { continue };
            if entry.file_name().to_string_lossy().starts_with(ROOT_PREFIX)
                && entry.metadata().is_ok_and(|found| found.is_dir() && self.has_owner_of(&found))
                && open_plain(&entry.path().join(LOCK)).is_some_and(|lock| lock.try_lock().is_ok())
            {
                remove(&entry.path());
            }
        }
    }

    fn has_owner_of(&self, _other: &fs::Metadata) -> bool {
        #[cfg(unix)]
        return {
            use std::os::unix::fs::MetadataExt;
            fs::metadata(&self.path).is_ok_and(|own| own.uid() == _other.uid())
        };
        #[cfg(not(unix))]
        true
    }

    pub fn remove(self) {
        let Self { path, _lock } = self;
        drop(_lock);
        remove(&path);
    }
}

/// The usual one is below the user's name. Compilers and the JVM spell paths in the system's code page,
/// which may lack a letter of that.
#[cfg(windows)]
fn temporary_folder() -> PathBuf {
    let usual = std::env::temp_dir();
    let shared = std::env::var_os("ProgramData").map(PathBuf::from);
    let choices = [Some(usual.clone()), short_form(&usual), shared];
    choices.into_iter().flatten().find(|folder| folder.as_os_str().is_ascii()).unwrap_or(usual)
}

/// A path by the eight-letter names that most disks also keep.
#[cfg(windows)]
fn short_form(path: &Path) -> Option<PathBuf> {
    use std::os::windows::ffi::{OsStrExt, OsStringExt};
    use windows_sys::Win32::Storage::FileSystem::GetShortPathNameW;
    let long: Vec<u16> = path.as_os_str().encode_wide().chain([0]).collect();
    let mut short = [0; 260];
    // SAFETY: the name ends in a zero, and the length is that of the buffer.
    let length = unsafe { GetShortPathNameW(long.as_ptr(), short.as_mut_ptr(), short.len() as u32) };
    let short = short.get(..length as usize).filter(|short| !short.is_empty())?;
    Some(std::ffi::OsString::from_wide(short).into())
}

#[cfg(unix)]
fn temporary_folder() -> PathBuf {
    let usual = std::env::temp_dir();
    let real = usual.canonicalize().unwrap_or(usual);
    // `PATH` and `LD_PRELOAD` have no way to quote these.
    let is_usable = real.to_str().is_some_and(|path| !path.contains([' ', ':']));
    if is_usable { real } else { Path::new("/tmp").canonicalize().unwrap_or(real) }
}

/// Removes a folder, however deep a program has nested it and whatever permissions it has taken away.
fn remove(folder: &Path) {
    if fs::remove_dir(folder).is_ok() {
        return;
    }
    let mut moved = 0_u64;
    let mut pending = vec![folder.to_owned()];
    while let Some(current) = pending.pop() {
        open_up(&current);
        let entries: Vec<_> = fs::read_dir(&current).into_iter().flatten().flatten().collect();
        for entry in entries {
            let path = entry.path();
            if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                let _ = fs::remove_file(path);
            } else if current == folder {
                pending.push(path);
            } else {
                // Moving each folder to the top keeps every path short.
                moved += 1;
                let shallow = folder.join(format!(".removed-{moved}"));
                open_up(&path);
                pending.extend(fs::rename(path, &shallow).is_ok().then_some(shallow));
            }
        }
        let _ = fs::remove_dir(current);
    }
    let _ = fs::remove_dir_all(folder);
}

fn open_up(_folder: &Path) {
    #[cfg(unix)]
    let _ = fs::set_permissions(_folder, std::os::unix::fs::PermissionsExt::from_mode(0o700));
}

/// The bytes in a folder's files.
pub fn bytes_in(folder: &Path) -> Result<u64, Overrun> {
    let mut bytes = 0;
    let mut count = 0;
    let mut pending = vec![folder.to_owned()];
    while let Some(current) = pending.pop() {
        let entries = match fs::read_dir(&current) {
            Ok(entries) => entries,
            Err(error) if error.kind() == io::ErrorKind::InvalidFilename => return Err(Overrun::FolderDepth),
            Err(_) => continue,
        };
        for entry in entries.flatten() {
            count += 1;
            if count > MOST_FILES {
                return Err(Overrun::FileCount);
            }
            match entry.metadata() {
                Ok(found) if found.is_dir() => pending.push(entry.path()),
                Ok(found) => bytes += found.len(),
                Err(_) => {}
            }
        }
    }
    Ok(bytes)
}

/// The bytes that can still be written on a folder's disk, where the system tells.
#[cfg(unix)]
pub fn free_space(folder: &Path) -> Option<u64> {
    let disk = rustix::fs::statvfs(folder).ok()?;
    let free_blocks = if rustix::process::geteuid().is_root() { disk.f_bfree } else { disk.f_bavail };
    let is_out_of_files = disk.f_files > 0 && disk.f_ffree == 0;
    let bytes = u64::try_from(u128::from(free_blocks) * u128::from(disk.f_frsize)).ok()?;
    (disk.f_blocks > 0).then_some(if is_out_of_files { 0 } else { bytes })
}

#[cfg(not(unix))]
pub fn free_space(_folder: &Path) -> Option<u64> {
    None
}
