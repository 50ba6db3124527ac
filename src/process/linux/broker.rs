//! File operations that the supervisor does for a child, where Landlock cannot judge them.
//!
//! Landlock does not cover `chmod`, which linkers need, and its first version refuses every move from
//! one folder to another. The supervisor opens the target, checks where it is, and acts on that very
//! handle, so a child gains nothing by changing a path in between.

use super::filter::{FCHMODAT2, old};
use super::notice::{Call, Reply};
use super::sys::open_path;
use crate::process::scratch::{path_of, path_through};
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

/// `None` for a call that is not the broker's.
pub fn serve(call: &Call, folder: &Path) -> Option<Reply> {
    let at = |argument: usize| path(call, call.arguments[argument] as i32, argument + 1);
    let here = |argument| path(call, libc::AT_FDCWD, argument);
    let done = match call.number {
        libc::SYS_fchmod => change_mode(&opened(call, call.arguments[0] as i32), call.arguments[1], folder),
        libc::SYS_fchmodat | FCHMODAT2 => change_mode(&at(0), call.arguments[2], folder),
        number if old::CHMOD.contains(&number) => change_mode(&here(0), call.arguments[1], folder),
        libc::SYS_renameat2 if call.arguments[4] != 0 => return Some(Reply::Proceed),
        number if number == libc::SYS_renameat2 || old::RENAMEAT.contains(&number) => {
            rename(&at(0), &at(2), folder)
        }
        number if old::RENAME.contains(&number) => rename(&here(0), &here(1), folder),
        _ => return None,
    };
    Some(done.map_or_else(|error| Reply::Fail(error.raw_os_error().unwrap_or(libc::EPERM)), |()| Reply::Done))
}

fn opened(call: &Call, descriptor: i32) -> PathBuf {
    match descriptor {
        libc::AT_FDCWD => format!("/proc/{}/cwd", call.thread).into(),
        _ => format!("/proc/{}/fd/{descriptor}", call.thread).into(),
    }
}

/// The path that an argument points to, as the supervisor can open it.
fn path(call: &Call, base: i32, argument: usize) -> PathBuf {
    let bytes = call.memory(argument, libc::PATH_MAX as usize);
    opened(call, base).join(OsStr::from_bytes(bytes.split(|&byte| byte == 0).next().unwrap_or_default()))
}

fn open_inside(path: &Path, folder: &Path) -> io::Result<File> {
    let file = open_path(path)?;
    if path_of(&file)?.starts_with(folder) {
        Ok(file)
    } else {
        Err(io::Error::from_raw_os_error(libc::EACCES))
    }
}

fn change_mode(path: &Path, mode: u64, folder: &Path) -> io::Result<()> {
    let file = open_inside(path, folder)?;
    // The grader must still be able to measure and remove a folder.
    let kept = if file.metadata()?.is_dir() { 0o700 } else { 0 };
    fs::set_permissions(path_through(&file), PermissionsExt::from_mode(mode as u32 & 0o777 | kept))
}

fn rename(from: &Path, to: &Path, folder: &Path) -> io::Result<()> {
    let split = |path: &Path| -> io::Result<(File, PathBuf)> {
        let (parent, name) = path.parent().zip(path.file_name()).ok_or(io::ErrorKind::InvalidInput)?;
        let parent = open_inside(parent, folder)?;
        let through = path_through(&parent).join(name);
        Ok((parent, through))
    };
    let (from, to) = (split(from)?, split(to)?);
    fs::rename(&from.1, &to.1)
}
