//! What a child finds around it: its variables, and stand-ins for the console commands of Windows.

use super::{Command, Role};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

/// The folder in a launcher's root that every child may read.
pub fn tools(root: &Path) -> PathBuf {
    root.join("tools")
}

/// A clean environment, with the command's own variables over it.
pub fn complete(command: &Command, root: &Path) -> Vec<(String, OsString)> {
    let mut variables: BTreeMap<String, OsString> = BTreeMap::new();
    let mut set = |name: &str, value: OsString| variables.insert(name.to_owned(), value);
    set("PATH", search_path(command, root));
    set("HOME", command.folder.clone().into());
    set("TMPDIR", command.folder.clone().into());
    set("LANG", if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" }.into());
    set("TERM", if command.role == Role::Student { "xterm" } else { "dumb" }.into());
    set("TZ", "UTC".into());
    if cfg!(windows) {
        set("TEMP", command.folder.clone().into());
        set("TMP", command.folder.clone().into());
    }
    for name in NEEDED_BY_THE_SYSTEM {
        std::env::var_os(name).map(|value| set(name, value));
    }
    variables.extend(command.environment.iter().cloned());
    variables.into_iter().collect()
}

/// Without these, programs do not start or compilers do not find their own parts.
const NEEDED_BY_THE_SYSTEM: &[&str] = if cfg!(windows) {
    &[
        "SystemRoot",
        "SystemDrive",
        "ComSpec",
        "PATHEXT",
        "ProgramData",
        "ProgramFiles",
        "ProgramFiles(x86)",
        "INCLUDE",
        "LIB",
    ]
} else if cfg!(target_os = "macos") {
    &["SDKROOT", "DEVELOPER_DIR"]
} else {
    &[]
};

fn search_path(command: &Command, root: &Path) -> OsString {
    let mut folders = match command.role {
        Role::Student => vec![tools(root)],
        Role::Compiler => Vec::from_iter(command.program.parent().map(Path::to_owned)),
    };
    if cfg!(windows) {
        // The compiler's libraries lie beside it, and other programs on the path bring their own versions.
        let compilers = command.readable.iter().filter(|path| path.is_file());
        folders.extend(compilers.rev().filter_map(|path| path.parent().map(Path::to_owned)));
    }
    if cfg!(supervised) {
        folders
            .extend(["/usr/local/bin", "/usr/bin", "/bin", "/run/current-system/sw/bin"].map(PathBuf::from));
    } else {
        folders.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()));
    }
    std::env::join_paths(folders).unwrap_or_default()
}

/// Writes commands such as `cls` and `pause`, so that a program from Windows neither fails for want of
/// them nor has the shell's complaint in its output. A pause is over at once.
#[cfg(unix)]
pub fn write_stand_ins(root: &Path) -> io::Result<()> {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};
    const SCRIPT: &str = "#!/bin/sh\n\
        case \"${0##*/} $*\" in *[Cc][Ll][Ss]* | clear*) printf '\\033[H\\033[2J' ;; esac\n";
    let tools = tools(root);
    fs::create_dir(&tools)?;
    fs::write(tools.join("clear"), SCRIPT)?;
    for path in [tools.join("clear"), tools.clone()] {
        fs::set_permissions(path, PermissionsExt::from_mode(0o755))?;
    }
    for name in ["cls", "pause", "color", "title", "chcp", "mode", "cmd", "cmd.exe"] {
        symlink("clear", tools.join(name))?;
    }
    Ok(())
}

#[cfg(not(unix))]
pub fn write_stand_ins(root: &Path) -> io::Result<()> {
    std::fs::create_dir(tools(root))
}
