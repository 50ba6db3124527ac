//! The helper that owns a launcher's temporary folder and forks a supervisor for each run.

use super::host::Host;
use super::wire::{self, Greeting};
use super::{pin, supervisor, sys, tasks};
use crate::common::error::{Context, Result, bail};
use crate::process::scratch::Root;
use rustix::event::PollFlags;
use std::ffi::CStr;
use std::fs;
use std::io::Read;
use std::os::fd::{AsFd, AsRawFd, FromRawFd, RawFd};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;

/// Not `mazegrade`, so that killing the grader by name leaves its helpers to clean up.
pub const PROCESS_NAME: &CStr = c"mg-keeper";

pub fn keep() -> ! {
    // SAFETY: the launcher made descriptor 0 a socket, and nothing else here uses it.
    let grader = unsafe { UnixStream::from_raw_fd(0) };
    if let Err(error) = serve(&grader) {
        let _ = wire::send(&grader, &Greeting::Err(format!("{error:#}")), &[]);
    }
    std::process::exit(0)
}

fn serve(grader: &UnixStream) -> Result<()> {
    let ended_children = sys::watch_children()?;
    close_inherited(ended_children.as_raw_fd());
    let _ = rustix::thread::set_name(PROCESS_NAME);
    // What a killed supervisor leaves behind becomes ours to end.
    let _ = sys::adopt_orphans();
    let (isolate, _) = wire::receive(grader)?;
    if !tasks::is_proc_ours() {
        bail!("cannot watch submissions: /proc is not mounted, or shows another namespace's processes");
    }
    let root = Root::new()?;
    let served = prepare(&root, isolate).and_then(|host| {
        wire::send(grader, &Greeting::Ok((root.path.clone(), host.clone())), &[])?;
        root.remove_abandoned();
        fork_supervisors(grader, &ended_children, &root, &host)
    });
    tasks::kill_descendants(&[]);
    root.remove();
    served
}

/// A descriptor that the grader was started with must not reach a submission.
fn close_inherited(kept: RawFd) {
    let open = tasks::numbers_in("/proc/self/fd");
    for descriptor in open.into_iter().filter(|&descriptor| descriptor > 2 && descriptor != kept) {
        // SAFETY: no value in this process owns these.
        unsafe { libc::close(descriptor) };
    }
}

fn prepare(root: &Root, isolate: bool) -> Result<Host> {
    pin::write_shim(&root.path).with_context(|| format!("cannot write in {}", root.path.display()))?;
    // Listed here once, and not again in each run that is forked.
    std::sync::LazyLock::force(&super::reach::SYSTEM);
    let host = super::probe::host(isolate, &root.path);
    if host.changes_user {
        fs::set_permissions(&root.path, PermissionsExt::from_mode(0o711))?;
    }
    Ok(host)
}

/// Returns when the grader has gone.
fn fork_supervisors(grader: &UnixStream, mut ended: &fs::File, root: &Root, host: &Host) -> Result<()> {
    let mut supervisors = Vec::new();
    loop {
        let wanted = [grader.as_fd(), ended.as_fd()].map(|source| (Some(source), PollFlags::IN));
        let [asked, has_ended] = sys::poll(wanted, None)?;
        if !has_ended.is_empty() {
            let _ = ended.read(&mut [0; 128]);
            while let Ok(Some(child)) = sys::reap(-1, false) {
                supervisors.retain(|&supervisor| supervisor != child.pid);
                if !child.status.success() {
                    tasks::kill_descendants(&supervisors);
                }
            }
        }
        if !asked.is_empty() {
            let Ok(socket) = sys::receive_descriptor(grader) else { return Ok(()) };
            let Some(socket) = socket.map(UnixStream::from) else { continue };
            // If the fork fails the socket closes, which tells the grader.
            supervisors.extend(sys::fork(host.namespace_flags(), || {
                supervisor::supervise(socket, host, &root.path)
            }));
        }
    }
}
