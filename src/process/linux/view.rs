//! A run's namespaces: its own processes and, where Landlock falls short, its own view of the files.

use super::host::Host;
use super::reach;
use super::sys::{c_string, check};
use crate::process::Command;
use libc::{MS_BIND, MS_NODEV, MS_NOEXEC, MS_NOSUID, MS_PRIVATE, MS_RDONLY, MS_REC, MS_REMOUNT};
use std::fs;
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

/// Sets up the namespaces that this process was forked into.
pub fn enter(host: &Host, command: &Command, root: &Path) -> io::Result<()> {
    if host.needs_user_namespace {
        fs::write("/proc/self/setgroups", "deny")?;
        fs::write("/proc/self/uid_map", format!("{0} {0} 1", host.user))?;
        fs::write("/proc/self/gid_map", format!("{0} {0} 1", host.group))?;
    }
    // Before any other mount, so that none reaches the machine's own namespace.
    mount("none", Path::new("/"), "", MS_REC | MS_PRIVATE)?;
    if host.uses_view() { build(command, root) } else { mount_proc(Path::new("/proc")) }
}

/// Whether this machine lets `enter` do its work.
pub fn try_out(host: &Host, root: &Path) -> io::Result<()> {
    let folder = crate::process::environment::tools(root);
    enter(host, &Command { program: folder.clone(), folder, ..Command::default() }, root)
}

/// Replaces the root with one that holds only what the command may reach.
fn build(command: &Command, root: &Path) -> io::Result<()> {
    let top = root.join("view");
    fs::create_dir_all(&top)?;
    mount("tmpfs", &top, "tmpfs", MS_NOSUID)?;
    let inside = |path: &Path| top.join(path.strip_prefix("/").unwrap_or(path));

    let named = reach::SYSTEM.iter().cloned().chain(reach::readable(command, root));
    let mut readable: Vec<PathBuf> = named.flat_map(|path| with_link_targets(&path)).collect();
    readable.sort();
    readable.dedup_by(|later, earlier| later.starts_with(earlier));
    for path in readable.iter().filter(|path| !path.starts_with(&command.folder)) {
        if let Ok(target) = fs::read_link(path) {
            fs::create_dir_all(inside(path).parent().unwrap_or(&top))?;
            symlink(target, inside(path))?;
        } else {
            bind(path, &inside(path))?;
            make_read_only(&inside(path))?;
        }
    }
    for device in reach::DEVICES.map(Path::new).into_iter().filter(|device| device.exists()) {
        bind(device, &inside(device))?;
        make_read_only(&inside(device))?;
    }
    bind(&command.folder, &inside(&command.folder))?;
    for (name, target) in [("fd", "fd"), ("stdin", "fd/0"), ("stdout", "fd/1"), ("stderr", "fd/2")] {
        symlink(Path::new("/proc/self").join(target), top.join("dev").join(name))?;
    }
    fs::create_dir(top.join("proc"))?;
    mount_proc(&top.join("proc"))?;
    make_read_only(&top)?;

    std::env::set_current_dir(&top)?;
    // SAFETY: the paths end in a zero byte.
    unsafe {
        check(libc::syscall(libc::SYS_pivot_root, c".".as_ptr(), c".".as_ptr()))?;
        check(libc::umount2(c".".as_ptr(), libc::MNT_DETACH)).map(drop)
    }
}

/// Each link on the way to a path, then where it really is. Nothing for a path that does not exist.
fn with_link_targets(path: &Path) -> Vec<PathBuf> {
    let Ok(real) = path.canonicalize() else { return Vec::new() };
    let mut found = Vec::new();
    for step in path.ancestors().filter(|_| real != path) {
        if let (Ok(target), Some(Ok(folder)), Some(name)) =
            (fs::read_link(step), step.parent().map(Path::canonicalize), step.file_name())
        {
            // Where a link on the way ends is not itself readable, only the links to it.
            found
                .extend(with_link_targets(&folder.join(target)).into_iter().filter(|path| path.is_symlink()));
            found.push(folder.join(name));
        }
    }
    found.push(real);
    found
}

fn bind(source: &Path, target: &Path) -> io::Result<()> {
    if source.is_dir() {
        fs::create_dir_all(target)?;
    } else {
        fs::create_dir_all(target.parent().unwrap_or(target))?;
        fs::File::create(target)?;
    }
    mount(source, target, "", MS_BIND | MS_REC)
}

fn make_read_only(target: &Path) -> io::Result<()> {
    // SAFETY: the struct is plain numbers, and the path ends in a zero byte.
    let flags = unsafe {
        let mut disk: libc::statvfs = std::mem::zeroed();
        check(libc::statvfs(c_string(target)?.as_ptr(), &mut disk))?;
        disk.f_flag
    };
    // A user namespace may not clear these, and `statvfs` numbers them as `mount` does.
    let locked = flags & (MS_NOSUID | MS_NODEV | MS_NOEXEC);
    mount("none", target, "", MS_BIND | MS_REMOUNT | MS_RDONLY | locked)
}

/// Read-only, since user 0 needs no capability to change the kernel's settings there.
fn mount_proc(target: &Path) -> io::Result<()> {
    mount("proc", target, "proc", MS_NOSUID | MS_NODEV | MS_NOEXEC | MS_RDONLY)
}

fn mount(source: impl AsRef<Path>, target: &Path, kind: &str, flags: libc::c_ulong) -> io::Result<()> {
    let (source, place, kind) = (c_string(source.as_ref())?, c_string(target)?, c_string(kind)?);
    // SAFETY: the strings end in a zero byte, and there are no options.
    check(unsafe { libc::mount(source.as_ptr(), place.as_ptr(), kind.as_ptr(), flags, std::ptr::null()) })
        .map(drop)
        .map_err(|error| io::Error::other(format!("cannot mount {}: {error}", target.display())))
}
