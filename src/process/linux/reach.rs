//! The files that a child may reach, and Landlock, which holds it to them.

use super::sys;
use crate::process::{Command, environment};
use landlock::{ABI, Access, AccessFs, AccessNet, PathBeneath, Ruleset, RulesetAttr, RulesetCreatedAttr};
use landlock::{RulesetStatus, Scope};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

pub const DEVICES: [&str; 5] = ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];

/// What a process may read of `/proc`: itself, and the facts by which runtimes size themselves.
const OF_PROC: [&str; 5] = ["/proc/self", "/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/proc/sys/vm"];

/// The system's own programs and libraries. That is not all of `/usr`, where containers keep work
/// in `src`, nor all of `/etc`.
pub static SYSTEM: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    let mut paths = Vec::new();
    for prefix in ["/", "/usr", "/usr/local"] {
        let names = ["bin", "sbin", "lib", "lib64", "libexec", "include"];
        paths.extend(names.map(|name| Path::new(prefix).join(name)));
    }
    paths.extend(["/usr/share", "/nix/store", "/gnu/store", "/sys/devices/system/cpu"].map(PathBuf::from));
    let mut add_matches = |folder: &str, is_wanted: &dyn Fn(&str) -> bool| {
        let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
        let wanted = entries.filter(|entry| is_wanted(&entry.file_name().to_string_lossy()));
        paths.extend(wanted.map(|entry| entry.path()));
    };
    let settings = ["alternatives", "ld.so.", "ld-musl", "java", "crypto-policies", "terminfo", "clang"];
    add_matches("/etc", &|name| settings.iter().any(|start| name.starts_with(start)));
    add_matches("/usr", &|name| name.contains("-linux"));
    paths.retain(|path| path.exists());
    paths
});

/// What a command may read and run besides the system and its own folder.
pub fn readable(command: &Command, root: &Path) -> Vec<PathBuf> {
    let own = [environment::tools(root), command.program.clone()];
    command.readable.iter().cloned().chain(own).collect()
}

/// The newest version of Landlock that both the kernel and this code know, 0 for none.
pub fn landlock_version() -> i32 {
    const ASK_FOR_VERSION: usize = 1;
    // SAFETY: with this flag the call reads no memory.
    let version =
        unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0_usize, 0_usize, ASK_FOR_VERSION) };
    version.clamp(0, 6) as i32
}

/// Confines this process and all that it starts.
pub fn restrict(version: i32, command: &Command, root: &Path) -> io::Result<()> {
    let abi = ABI::from(version);
    let confine = || -> Result<RulesetStatus, landlock::RulesetError> {
        let mut ruleset = Ruleset::default().handle_access(AccessFs::from_all(abi))?;
        if version >= 4 {
            ruleset = ruleset.handle_access(AccessNet::from_all(abi))?;
        }
        if version >= 6 {
            ruleset = ruleset.scope(Scope::from_all(abi))?;
        }
        let mut rules = ruleset.create()?;
        let readable = readable(command, root);
        let read_only = SYSTEM.iter().chain(&readable).map(PathBuf::as_path).chain(OF_PROC.map(Path::new));
        let everything = AccessFs::from_all(abi) & !(AccessFs::MakeChar | AccessFs::MakeBlock);
        let grants = read_only
            .map(|path| (path, AccessFs::from_read(abi)))
            .chain(DEVICES.map(|device| (Path::new(device), AccessFs::from_file(abi))))
            .chain([(command.folder.as_path(), everything)]);
        for (path, access) in grants {
            // On a file that is no folder, the crate drops the rights that only folders have.
            if let Ok(file) = sys::open_path(path) {
                rules = rules.add_rule(PathBeneath::new(file, access))?;
            }
        }
        Ok(rules.restrict_self()?.ruleset)
    };
    match confine().map_err(io::Error::other)? {
        RulesetStatus::NotEnforced => Err(io::Error::other("Landlock is not enforced")),
        _ => Ok(()),
    }
}
