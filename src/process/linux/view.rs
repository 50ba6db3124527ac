//! A run's namespaces: its own processes and, where Landlock falls short, its own view of the files.

use super::host::Host;
use super::reach;
use crate::process::Command;
use rustix::mount::{self, MountFlags, MountPropagationFlags, UnmountFlags};
use std::fs;
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

const INERT: MountFlags = MountFlags::NOSUID.union(MountFlags::NODEV).union(MountFlags::NOEXEC);

/// Sets up the namespaces that this process was forked into.
pub fn enter(host: &Host, command: &Command, root: &Path) -> io::Result<()> {
    if host.needs_user_namespace {
        fs::write("/proc/self/setgroups", "deny")?;
        fs::write("/proc/self/uid_map", format!("{0} {0} 1", host.user))?;
        fs::write("/proc/self/gid_map", format!("{0} {0} 1", host.group))?;
    }
    // Before any other mount, so that none reaches the machine's own namespace.
    mount::mount_change("/", MountPropagationFlags::REC | MountPropagationFlags::PRIVATE)
        .map_err(cannot_mount(Path::new("/")))?;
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
    mount::mount("tmpfs", &top, "tmpfs", MountFlags::NOSUID, None).map_err(cannot_mount(&top))?;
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
    rustix::process::pivot_root(".", ".")?;
    Ok(mount::unmount(".", UnmountFlags::DETACH)?)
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
    mount::mount_bind_recursive(source, target).map_err(cannot_mount(target))
}

fn make_read_only(target: &Path) -> io::Result<()> {
    // A user namespace may not clear these, and `statvfs` numbers them as `mount` does.
    let locked = MountFlags::from_bits_retain(rustix::fs::statvfs(target)?.f_flag.bits() as u32) & INERT;
    mount::mount_remount(target, MountFlags::BIND | MountFlags::RDONLY | locked, "")
        .map_err(cannot_mount(target))
}

/// Read-only, since user 0 needs no capability to change the kernel's settings there.
fn mount_proc(target: &Path) -> io::Result<()> {
    mount::mount("proc", target, "proc", INERT | MountFlags::RDONLY, None).map_err(cannot_mount(target))
}

fn cannot_mount(target: &Path) -> impl Fn(rustix::io::Errno) -> io::Error {
    move |error| io::Error::other(format!("cannot mount {}: {error}", target.display()))
}
