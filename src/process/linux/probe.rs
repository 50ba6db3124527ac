//! Finds what this kernel offers by trying it.

use super::host::Host;
use super::{filter, reach, start, sys, view};
use rustix::process::{getegid, geteuid};
use std::io;
use std::path::Path;

/// `MAZEGRADE_WITHOUT` names features to leave unused, to show how an older system behaves.
pub fn host(isolates: bool, root: &Path) -> Host {
    let without = std::env::var("MAZEGRADE_WITHOUT").unwrap_or_default();
    let allows = |feature: &str| without.split(',').all(|name| name != feature);
    let (user, group) = (geteuid().as_raw(), getegid().as_raw());
    let mut host = Host { isolates, user, group, ..Host::default() };
    host.has_notices =
        allows("seccomp") && allows("notices") && succeeds(0, || filter::try_listener()?.check_support());
    host.gives_descriptors = host.has_notices && succeeds(0, || filter::try_listener()?.check_giving());
    host.has_seccomp = host.has_notices || (allows("seccomp") && succeeds(0, filter::try_filter));
    host.shows_calls = allows("proc-syscall") && std::fs::read("/proc/self/syscall").is_ok();
    if !isolates {
        return host;
    }
    if allows("landlock") {
        let versions = 1..=reach::landlock_version();
        host.landlock = versions.take_while(|version| allows(&format!("landlock-{version}"))).count() as i32;
    }
    let choices = if user == 0 { [false, true].as_slice() } else { &[true] };
    for &needs_user_namespace in choices.iter().filter(|_| allows("namespaces")) {
        let with = Host { has_namespaces: true, needs_user_namespace, ..host.clone() };
        if succeeds(with.namespace_flags(), || view::try_out(&with, root)) {
            return with;
        }
    }
    let is_exposed = user == 0 && !host.is_isolated();
    host.changes_user = is_exposed && succeeds(0, start::become_nobody);
    host.must_change_user = is_exposed && !allows("root");
    host
}

/// Tries something in a child process, since it cannot be undone.
fn succeeds(namespaces: libc::c_int, attempt: impl FnOnce() -> io::Result<()>) -> bool {
    let child = sys::fork(namespaces, || i32::from(attempt().is_err()));
    child.and_then(|pid| sys::reap(pid, true)).ok().flatten().is_some_and(|child| child.status.success())
}
