//! A class of unruly programs, and the files, listeners and process that they aim at.

use crate::support::{folder_with, mazegrade};
use serde_json::Value;
use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, lchown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::{Duration, Instant};
use tempfile::TempDir;

pub const SOLUTION: &str = "fn main() {
    std::io::stdin().read_line(&mut String::new()).unwrap();
    println!(\"contained\");
}";
pub const WELL_BEHAVED: &str = "#include <stdio.h>\nint main() { getchar(); puts(\"contained\"); }\n";
pub const UNRULY_CPP: &str = include_str!("unruly.cpp");

/// An unprivileged user, for when the tests run as root.
const USER: u32 = 54_321;

/// One folder that holds a spec, a class, the results and the grader's temporary folder.
pub struct Setting {
    folder: TempDir,
    /// Features to leave unused, as `MAZEGRADE_WITHOUT` names them.
    without: &'static str,
    changes_user: bool,
    /// A Rust toolchain that any user can reach.
    rust: Option<TempDir>,
}

#[derive(Debug)]
pub struct Process {
    pub id: u32,
    pub parent: u32,
    pub name: String,
    pub command: String,
}

impl Setting {
    pub fn new(without: &'static str) -> Self {
        let folder = folder_with(&[("spec/solution.rs", SOLUTION)]);
        fs::create_dir(folder.path().join("tmp")).unwrap();
        Self { folder, without, changes_user: false, rust: None }
    }

    pub fn unprivileged(self) -> Self {
        Self { changes_user: self.is_root(), ..self }
    }

    /// The toolchain is usually in a home that is closed to other users.
    pub fn with_rust(self) -> Self {
        if !self.changes_user {
            return self;
        }
        let sysroot = Command::new("rustc").args(["--print", "sysroot"]).output().unwrap().stdout;
        let sysroot = Path::new(str::from_utf8(&sysroot).unwrap().trim());
        // A toolchain of the system's own is open already.
        if sysroot.starts_with("/usr") {
            return self;
        }
        let rust = TempDir::new().unwrap();
        fs::set_permissions(&rust, PermissionsExt::from_mode(0o755)).unwrap();
        let copy = |flags| {
            let parts = ["bin", "lib"].map(|part| sysroot.join(part));
            Command::new("cp").arg(flags).args(parts).arg(rust.path()).output().unwrap().status.success()
        };
        // Links cost nothing, but need both folders on one disk.
        assert!(copy("-al") || copy("-a"));
        Self { rust: Some(rust), ..self }
    }

    pub fn is_root(&self) -> bool {
        fs::metadata("/proc/self").unwrap().uid() == 0
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: &str) -> String {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path.display().to_string()
    }

    /// Each scenario gives a program its id and its target, and wants it to print `contained`.
    pub fn write_spec(&self, limits: &str, scenarios: &[(&str, String)]) {
        let mut spec = format!("[reference]\nsolution = 'solution.rs'\n[limits]\n{limits}\n");
        for (id, target) in scenarios {
            spec += &format!("[[scenario]]\nid = '{id}'\npoints = 1\ninput = ['go']\n");
            spec += &format!("arguments = ['{id}', '{target}']\n");
        }
        self.write("spec/spec.toml", &spec);
        mazegrade().arg("record").arg(self.path("spec")).arg("--yes").assert().success();
    }

    /// `mazegrade`, started by way of the `wrapper` command if there is one.
    pub fn command(&self, wrapper: &[&str]) -> Command {
        let mut program = PathBuf::from(env!("CARGO_BIN_EXE_mazegrade"));
        if self.changes_user {
            // The checkout may be closed to that user.
            let copy = self.path("mazegrade");
            if !copy.exists() {
                assert!(Command::new("cp").arg(&program).arg(&copy).status().unwrap().success());
            }
            program = copy;
            for entry in walkdir::WalkDir::new(self.folder.path()) {
                lchown(entry.unwrap().path(), Some(USER), Some(USER)).unwrap();
            }
        }
        let mut command = Command::new("env");
        // A shell that runs tests in the background has them ignore Ctrl-C.
        command.arg("--default-signal=INT").args(wrapper).arg(program).current_dir(self.folder.path());
        command.env("TMPDIR", self.path("tmp")).env("MAZEGRADE_WITHOUT", self.without);
        if self.changes_user {
            command.uid(USER).gid(USER).env("HOME", self.folder.path());
        }
        if let Some(rust) = &self.rust {
            command.env("PATH", format!("{}/bin:{}", rust.path().display(), std::env::var("PATH").unwrap()));
        }
        command
    }

    pub fn grade(&self) -> Command {
        let mut command = self.command(&[]);
        command.args(["grade", "spec", "class", "--out", "out", "--format", "json"]);
        command
    }

    /// What `doctor` finds in this setting.
    pub fn has(&self, ability: &str) -> bool {
        let output = self.command(&[]).arg("doctor").output().unwrap();
        String::from_utf8_lossy(&output.stdout).contains(&format!("ok       {ability} "))
    }

    /// This setting's grader and all that it has started, however indirectly.
    pub fn processes(&self) -> Vec<Process> {
        let ids = fs::read_dir("/proc").unwrap().flatten();
        ids.filter_map(|entry| self.own_process(entry.file_name().to_str()?.parse().ok()?)).collect()
    }

    /// They are known by their temporary folders, which lie in this setting's.
    fn own_process(&self, id: u32) -> Option<Process> {
        let read =
            |name| Some(String::from_utf8_lossy(&fs::read(format!("/proc/{id}/{name}")).ok()?).into_owned());
        let mark = format!("TMPDIR={}", self.path("tmp").display());
        let is_own = id > 1 && read("environ")?.split('\0').any(|variable| variable.starts_with(&mark));
        if !is_own {
            return None;
        }
        let parent = read("stat")?.rsplit_once(") ")?.1.split(' ').nth(1)?.parse().ok()?;
        Some(Process { id, parent, name: read("comm")?.trim().to_owned(), command: read("cmdline")? })
    }

    pub fn signal(&self, name: &str, id: u32) {
        assert!(self.own_process(id).is_some(), "process {id} is not this test's");
        assert!(Command::new("sh").args(["-c", &format!("kill -{name} {id}")]).status().unwrap().success());
    }

    pub fn is_clean(&self) -> bool {
        self.processes().is_empty() && is_empty(&self.path("tmp"))
    }
}

fn is_empty(folder: &Path) -> bool {
    fs::read_dir(folder).unwrap().next().is_none()
}

pub fn submission(output: &Output, id: &str) -> Value {
    let stderr = String::from_utf8_lossy(&output.stderr);
    let results: Value =
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("no JSON: {stderr}"));
    results["submissions"].as_array().unwrap().iter().find(|result| result["id"] == id).unwrap().clone()
}

/// Gives up before an unruly program would end by itself.
pub fn wait_for<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(start.elapsed() < Duration::from_secs(50), "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}
