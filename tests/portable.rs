//! The portable path, as on macOS and Windows, and the builds that students are handed. These run on every system.

use crate::support::{folder_with, lost, mazegrade, repository};
use predicates::str::contains;
use serde_json::Value;
use std::fs;
use std::io::Write;
use std::path::Path;
use tempfile::TempDir;

fn check_portably(spec: &str, path: &Path) -> Value {
    let mut check = mazegrade();
    check.env("MAZEGRADE_PORTABLE", "1").args(["check", spec, "--format", "json"]).arg(path);
    serde_json::from_slice::<Value>(&check.output().unwrap().stdout).unwrap()["submissions"][0].take()
}

/// A correct Mouse Race with more code at its top, saved as on Windows in the folder `my café`.
fn mouse_race_after(code: &str) -> TempDir {
    let read = |name| {
        fs::read_to_string(repository("fixtures/mouse-race/submissions/cpp-stdio").join(name)).unwrap()
    };
    let files = [
        ("my café/main.cpp", read("main.cpp")),
        ("my café/race.h", read("race.h")),
        ("my café/the rácé.cpp", format!("{code}\n{}", read("race.cpp"))),
    ];
    folder_with(&files.map(|(name, text)| (name, text.replace('\n', "\r\n"))))
}

#[test]
fn a_program_that_never_seeds_gets_the_verdicts_of_linux() {
    let mut verify = mazegrade();
    verify.env("MAZEGRADE_PORTABLE", "1").args(["verify", "mouse-race-2", "--only", "never-seeds"]);
    verify.assert().success();
}

#[test]
fn turns_clock_entropy_and_limits_are_those_that_linux_recorded() {
    let mut verify = mazegrade();
    verify.env("MAZEGRADE_PORTABLE", "1").arg("verify").arg(repository("tests/portable/lab"));
    verify.assert().success();
}

#[test]
fn a_sleep_in_every_turn_takes_no_time_and_cuts_no_turn_short() {
    let sleepy = "#include <chrono>\n#include <cstdio>\n#include <thread>\n\
        #define printf(...) (std::this_thread::sleep_for(std::chrono::seconds(11)), printf(__VA_ARGS__))";
    let result = check_portably("mouse-race", &mouse_race_after(sleepy).path().join("my café"));
    assert_eq!(lost(&result), [""; 0], "{result}");
    assert!(!result["notes"].to_string().contains("guessed"), "{result}");
}

#[test]
fn a_guess_from_silence_is_owned_up_to() {
    let threaded = "#include <thread>\nstatic int started = (std::thread([] {}).join(), 0);";
    let result = check_portably("mouse-race", mouse_race_after(threaded).path());
    assert!(result["notes"].to_string().contains("guessed from silence"), "{result}");
}

#[test]
fn after_a_guess_only_a_loss_that_shows_again_stands() {
    let program = |answer: &str| {
        format!(
            "#include <cstdio>\n#include <thread>\nint main() {{ std::thread([] {{}}).join(); \
            int n; printf(\"Number? \"); scanf(\"%d\", &n); printf(\"%d\\n\", {answer}); }}"
        )
    };
    let spec = "name = 'double'\n[reference]\nsolution = 'double.cpp'\n\
        [[scenario]]\nid = 'four'\npoints = 1\ninput = ['4']\n";
    let lab = folder_with(&[("spec.toml", spec.to_owned()), ("double.cpp", program("2 * n"))]);
    mazegrade().arg("record").arg(lab.path()).assert().success();
    let verdict_of = |answer: &str| {
        let work = folder_with(&[("main.cpp", program(answer))]);
        check_portably(lab.path().to_str().unwrap(), work.path())["criteria"][0]["verdict"].take()
    };
    assert_eq!(verdict_of("2 * n"), "pass");
    assert_eq!(verdict_of("n * n"), "fail");

    // Like a turn that a busy machine cuts short, this goes wrong in one run only.
    let once = lab.path().join("once");
    fs::write(&once, "").unwrap();
    assert_eq!(verdict_of(&format!("remove({once:?}) == 0 ? 0 : 2 * n")), "review");
}

const WHEEL: &str = concat!("mazegrade-", env!("CARGO_PKG_VERSION"), "-py3-none-win_amd64.whl");

/// As much of a Windows build as an export looks at.
fn windows_build(version: &str) -> Vec<u8> {
    format!("MZ mazegrade {version}, an autograder that plays turn by turn").into_bytes()
}

fn wheel() -> Vec<u8> {
    let version = env!("CARGO_PKG_VERSION");
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let name = format!("mazegrade-{version}.data/scripts/mazegrade.exe");
    zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(&windows_build(version)).unwrap();
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_bundle_carries_builds_that_are_no_part_of_a_students_work() {
    let folder = folder_with(&[(WHEEL, wheel()), ("grader.exe", windows_build(env!("CARGO_PKG_VERSION")))]);
    let mut export = mazegrade();
    export.current_dir(folder.path()).args(["export", "student", "mouse-race", "lab.zip"]);
    export.args(["--with", WHEEL, "grader.exe"]).assert().success().stdout(contains("2 builds"));
    export.assert().code(2).stderr(contains("already there"));

    let lab = folder.path().join("lab");
    let mut zip = zip::ZipArchive::new(fs::File::open(folder.path().join("lab.zip")).unwrap()).unwrap();
    let program = "mazegrade-install/windows/mazegrade.exe";
    assert_eq!(zip.by_name(program).unwrap().unix_mode().unwrap() & 0o777, 0o755);
    zip.extract(&lab).unwrap();
    assert!(lab.join("mazegrade-install").join(WHEEL).is_file());
    let instructions = fs::read_to_string(lab.join("INSTALL.md")).unwrap();
    assert!(instructions.contains("--find-links mazegrade-install") && instructions.contains(program));

    fs::remove_dir_all(lab.join("starters")).unwrap();
    fs::write(lab.join("mazegrade-install/stray.cpp"), "int main() {}").unwrap();
    assert_eq!(check_portably(lab.to_str().unwrap(), &lab)["status"], "no-source");
}

#[test]
fn a_file_that_students_could_not_install_is_refused() {
    let folder = folder_with(&[
        (WHEEL, wheel()),
        ("copy (1).whl", wheel()),
        ("cut.whl", wheel()[..40].to_vec()),
        ("old.exe", windows_build("0.0.1")),
        ("notes.txt", b"These are my notes on the lab.".to_vec()),
    ]);
    for (file, why) in [
        (WHEEL, "same system"),
        ("copy (1).whl", "renamed"),
        ("cut.whl", "cannot read"),
        ("absent", "cannot read"),
        ("old.exe", "might grade differently"),
        ("notes.txt", "neither a wheel nor a program"),
    ] {
        let mut export = mazegrade();
        export.current_dir(folder.path()).args([
            "export",
            "student",
            "mouse-race",
            "lab",
            "--with",
            WHEEL,
            file,
        ]);
        export.assert().code(2).stderr(contains(why));
        assert!(!folder.path().join("lab").exists(), "{file}");
    }
}
