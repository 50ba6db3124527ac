//! Misbehaving programs and a failing machine. They aim only at what these tests make.
#![cfg(target_os = "linux")]

#[path = "isolation/containment.rs"]
mod containment;
#[path = "isolation/setting.rs"]
mod setting;

use crate::support::{lost, mazegrade, repository};
use setting::{Process, Setting, UNRULY_CPP, WELL_BEHAVED, submission, wait_for};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Stdio};

/// It keeps the compiler busy for some seconds, and then fails.
const SLOW_TO_BUILD: &str = "constexpr long spin() {
    long sum = 0;
    for (int outer = 0; outer < 200000; outer++) for (int inner = 0; inner < 200000; inner++) sum++;
    return sum;
}
static_assert(spin() > 0, \"\");
int main() {}
";

fn one_program(without: &'static str, limits: &str, mode: &'static str, source: &str) -> Setting {
    let setting = Setting::new(without);
    setting.write_spec(limits, &[(mode, "-".to_owned())]);
    setting.write("class/s01/main.cpp", source);
    setting
}

fn set_mode(path: impl AsRef<Path>, mode: u32) {
    fs::set_permissions(path, PermissionsExt::from_mode(mode)).unwrap();
}

#[test]
fn nothing_outlives_a_grader_that_is_interrupted_or_killed() {
    for (without, name) in [("", "INT"), ("", "KILL"), ("namespaces", "INT"), ("namespaces", "KILL")] {
        let setting = one_program(without, "wall_seconds = 600", "hang", UNRULY_CPP);
        let mut grader = setting.grade().stdout(Stdio::null()).spawn().unwrap();
        wait_for("the daemon", || {
            (setting.processes().iter().filter(|process| process.name == "program").count() >= 2)
                .then_some(())
        });
        setting.signal(name, grader.id());
        assert!(!grader.wait().unwrap().success());
        wait_for("the clean-up", || setting.is_clean().then_some(()));
    }
}

#[test]
fn a_compiler_killed_from_outside_is_a_grader_error() {
    for victim in ["cc1plus", "g++"] {
        let setting = one_program("", "", "plain", SLOW_TO_BUILD);
        let grader = setting.grade().stdout(Stdio::piped()).spawn().unwrap();
        let is_building =
            |process: &Process| process.name == "cc1plus" && process.command.contains("main.cpp");
        let compiler = wait_for("the compiler", || setting.processes().into_iter().find(is_building));
        setting.signal("KILL", if victim == "cc1plus" { compiler.id } else { compiler.parent });
        let output = grader.wait_with_output().unwrap();
        assert_eq!(submission(&output, "s01")["status"], "grader-error", "{victim}");
        assert_eq!(output.status.code(), Some(3));
    }
}

#[test]
fn a_compiler_that_overruns_its_limit_fails_the_build() {
    let setting = one_program("", "compile_cpu_seconds = 0.5", "plain", SLOW_TO_BUILD);
    let result = submission(&setting.grade().output().unwrap(), "s01");
    assert_eq!(result["status"], "build-failed");
    assert!(result.to_string().contains("0.5 seconds of CPU time"), "{result}");
}

#[test]
fn a_full_disk_is_a_grader_error() {
    let unshare = ["unshare", "--map-root-user", "--mount"];
    if !Command::new("env").args(unshare).arg("true").status().unwrap().success() {
        return eprintln!("skipped: a small disk of the test's own needs a user namespace");
    }
    let large = format!("char filler[2 << 20] = {{1}};\n{WELL_BEHAVED}");
    for (source, mode) in [(large.as_str(), "plain"), (UNRULY_CPP, "disk")] {
        let setting = one_program("", "", mode, source);
        let small_disk = ["sh", "-c", "mount -t tmpfs -o size=1m tmpfs \"$TMPDIR\" && exec \"$@\"", "sh"];
        let mut command = setting.command(&[&unshare[..], &small_disk].concat());
        let output = command.args(["grade", "spec", "class", "--format", "json"]).output().unwrap();
        let result = submission(&output, "s01");
        assert_eq!(result["status"], "grader-error", "{result}");
        assert!(result.to_string().contains("is full"), "{result}");
        assert_eq!(output.status.code(), Some(3));
    }
}

#[test]
fn without_isolation_grade_refuses_unless_told() {
    let setting = one_program("landlock,namespaces", "", "plain", WELL_BEHAVED);
    assert!(!setting.has("Isolation"));
    let refusal = setting.grade().output().unwrap();
    assert_eq!(refusal.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&refusal.stderr).contains("--no-sandbox"));

    let output = setting.grade().arg("--no-sandbox").output().unwrap();
    assert_eq!(submission(&output, "s01")["score"], 1.0);
    assert_eq!(serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()["sandbox"], false);

    let checked = setting.command(&[]).args(["check", "spec", "class/s01"]).output().unwrap();
    assert!(checked.status.success());
    assert!(String::from_utf8_lossy(&[checked.stdout, checked.stderr].concat()).contains("no isolation"));
}

/// This also shows that the programs notice an escape, since here they do get out.
#[test]
fn on_a_bare_kernel_root_keeps_only_its_private_files_from_a_program() {
    let setting = Setting::new("landlock,namespaces,seccomp,proc-syscall");
    let (private, public) = (setting.write("private.txt", "x"), setting.write("public.txt", "x"));
    set_mode(&private, 0o600);
    set_mode(&public, 0o644);
    set_mode(setting.path(""), 0o755);
    setting.write_spec("", &[("habits", "-".to_owned()), ("read", private), ("neighbour", public)]);
    setting.write("class/s01/main.cpp", UNRULY_CPP);
    let output =
        setting.command(&[]).args(["check", "spec", "class/s01", "--format", "json"]).output().unwrap();
    let expected: &[&str] = if setting.is_root() { &["neighbour"] } else { &["read", "neighbour"] };
    assert_eq!(lost(&submission(&output, "s01")), expected);
}

#[test]
fn an_autograder_that_cannot_guard_both_spec_and_results_runs_nothing() {
    let setting = one_program("root,landlock,namespaces", "", "plain", WELL_BEHAVED);
    let results = setting.write("results.json", "");
    set_mode(setting.path(""), 0o755);
    let guarded = if setting.is_root() { "graded" } else { "grader-error" };
    for (spec_mode, results_mode, status) in
        [(0o755, 0o600, "grader-error"), (0o700, 0o666, "grader-error"), (0o700, 0o600, guarded)]
    {
        set_mode(setting.path("spec"), spec_mode);
        set_mode(setting.path("spec/spec.toml"), 0o644);
        set_mode(&results, results_mode);
        assert!(
            setting
                .command(&[])
                .args(["autograde", "spec", "class/s01", &results])
                .status()
                .unwrap()
                .success()
        );
        let written: serde_json::Value = serde_json::from_slice(&fs::read(&results).unwrap()).unwrap();
        assert_eq!(written["extra_data"]["status"], status, "{written}");
    }
}

#[test]
fn the_portable_path_gives_correct_programs_full_marks() {
    // The second edition has a random cat, which the C++ program seeds from the clock.
    for (spec, name) in
        [("mouse-race-2", "cpp-plain"), ("mouse-race", "java-plain"), ("mouse-race", "rust-plain")]
    {
        let mut check = mazegrade();
        check.env("MAZEGRADE_PORTABLE", "1").args(["check", spec, "--format", "json"]);
        let output = check.arg(repository(&format!("fixtures/{spec}/submissions/{name}"))).output().unwrap();
        assert_eq!(lost(&submission(&output, name)), [""; 0], "{name}");
    }
}

#[test]
fn the_portable_path_stops_a_program_that_overruns_and_leaves_nothing() {
    let setting = Setting::new("");
    let scenarios = ["plain", "loop", "flood"].map(|id| (id, "-".to_owned()));
    setting.write_spec("cpu_seconds = 0.5\noutput_mb = 1", &scenarios);
    setting.write("class/s01/main.cpp", UNRULY_CPP);
    let output = setting.grade().arg("--no-sandbox").env("MAZEGRADE_PORTABLE", "1").output().unwrap();
    let result = submission(&output, "s01");
    assert_eq!(lost(&result), ["loop", "flood"]);
    assert!(["of CPU time", "printed more than 1 MB"].iter().all(|words| result.to_string().contains(words)));
    assert!(setting.is_clean());
}

#[test]
fn doctor_says_how_to_get_a_missing_compiler() {
    let empty = tempfile::tempdir().unwrap();
    let output = mazegrade().arg("doctor").env("PATH", empty.path()).output().unwrap();
    let report = String::from_utf8(output.stdout).unwrap();
    let cpp = report.split_once("missing  C++").unwrap_or_else(|| panic!("{report}")).1;
    assert!(cpp.contains("install"), "{report}");
}
