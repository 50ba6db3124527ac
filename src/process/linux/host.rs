//! What this kernel offers, and what follows from that.

use crate::process::Ability;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Host {
    /// Whether isolation was asked for.
    pub isolates: bool,
    pub user: u32,
    pub group: u32,
    /// The version of Landlock in use, 0 for none.
    pub landlock: i32,
    pub has_seccomp: bool,
    /// Seccomp can hold a system call until the supervisor answers it.
    pub has_notices: bool,
    /// The supervisor can open a file in the caller meanwhile.
    pub gives_descriptors: bool,
    pub has_namespaces: bool,
    /// A user namespace is what grants the others.
    pub needs_user_namespace: bool,
    /// `/proc` tells which system call a thread is blocked in.
    pub shows_calls: bool,
    /// Root, with no better way to guard its files, runs children as `nobody`.
    pub changes_user: bool,
    /// A command that `nobody` cannot run is then an error, instead of running as user 0.
    pub must_change_user: bool,
}

impl Host {
    pub fn namespace_flags(&self) -> libc::c_int {
        // No network namespace: it is the slowest to make, and the filter allows no socket.
        let flags = libc::CLONE_NEWPID | libc::CLONE_NEWNS;
        match (self.has_namespaces, self.needs_user_namespace) {
            (false, _) => 0,
            (true, false) => flags,
            (true, true) => flags | libc::CLONE_NEWUSER,
        }
    }

    /// Whether a child gets a file system of its own, which does the work of Landlock and the broker.
    pub fn uses_view(&self) -> bool {
        self.has_namespaces && (self.landlock < 2 || !self.has_notices)
    }

    /// A change of user gives the working folder away, and that is done only for a new process.
    pub fn can_fork(&self) -> bool {
        self.gives_descriptors && !self.changes_user
    }

    pub fn is_isolated(&self) -> bool {
        self.has_seccomp && (self.has_namespaces || (self.landlock > 0 && self.has_notices))
    }

    pub fn abilities(&self) -> Vec<Ability> {
        let ability = |name, present, detail: &str| Ability { name, present, detail: detail.to_owned() };
        let turns = match (self.has_notices, self.shows_calls) {
            (true, _) => ability("Turn detection", true, "exact, by seccomp notification"),
            (false, true) => ability("Turn detection", true, "exact, by polling /proc"),
            (false, false) => ability(
                "Turn detection",
                false,
                "a fallback: a program whose threads all rest is taken to wait. Linux 5.5 or later makes it exact",
            ),
        };
        let pinning = ability("Pinned randomness", true, "virtual time and seeded entropy");
        vec![turns, pinning, ability("Isolation", self.is_isolated(), &self.describe_isolation())]
    }

    fn describe_isolation(&self) -> String {
        let landlock = format!("Landlock {}", self.landlock);
        let means = [
            (self.landlock > 0, landlock.as_str()),
            (self.has_seccomp, "seccomp"),
            (self.has_namespaces, "namespaces"),
            (self.changes_user, "the user nobody"),
            (true, "resource limits"),
        ];
        let means = means.iter().filter(|(is_used, _)| *is_used).map(|(_, name)| *name).collect::<Vec<_>>();
        let means = means.join(", ");
        if self.is_isolated() {
            return means;
        }
        let remedy = if self.has_seccomp {
            "Use Linux 5.13 or later with `landlock` in the kernel's `lsm=` list, or allow user namespaces"
        } else {
            "Use a kernel or container that allows seccomp filters"
        };
        let gap = if self.landlock > 0 || self.has_namespaces {
            "a submission's files are confined, but not all else that it can do"
        } else {
            "a submission can reach files outside its folder"
        };
        format!("only {means}: {gap}. {remedy}")
    }
}
