//! The Gradescope autograder and the push workflow, each unpacked and run as its service would.
#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

use crate::support::{check, folder_with, mazegrade, repository};
use predicates::prelude::*;
use predicates::str::contains;
use serde_json::Value;
use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

const ECHO: &str = "#include <cstdio>\n// SOLUTION-MARKER\n\
    int main() { char line[99]; while (printf(\"? \"), fgets(line, 99, stdin)) printf(\"got %s\", line); }";

/// A spec with one open scenario and one hidden, whose reference is `ECHO`.
fn echo_spec() -> TempDir {
    let spec = "name = \"echo\"\nlanguages = [\"cpp\"]\n[reference]\nsolution = \"solution.cpp\"\n\
        [[scenario]]\nid = \"open\"\npoints = 6\ninput = [\"hello\"]\n\
        [[scenario]]\nid = \"kept-back\"\npoints = 4\nhidden = true\ninput = [\"HIDDEN-MARKER\"]\n";
    let folder = folder_with(&[("spec.toml", spec), ("solution.cpp", ECHO)]);
    mazegrade().arg("record").arg(folder.path()).arg("--yes").assert().success();
    folder
}

/// A stand-in for `/autograder`.
struct Autograder(TempDir);

impl Autograder {
    /// `None` where this machine's C library is too new for the export, which must then say what to do.
    fn export(spec: &Path) -> Option<Self> {
        let root = Self(TempDir::new().unwrap());
        fs::set_permissions(root.path(""), PermissionsExt::from_mode(0o755)).unwrap();
        let zip = root.path("autograder.zip");
        let output = mazegrade().args(["export", "gradescope"]).arg(spec).arg(&zip).output().unwrap();
        if !output.status.success() {
            assert_is_refused_for_its_c_library(&output);
            return None;
        }
        zip::ZipArchive::new(fs::File::open(&zip).unwrap()).unwrap().extract(root.path("source")).unwrap();
        fs::remove_file(zip).unwrap();
        assert!(shell(&root.path(""), "cp source/run_autograder . && source/setup.sh").success());
        Some(root)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// `without` names the kernel features that the container lacks.
    fn grade(&self, name: &str, source: &str, without: &str) -> Value {
        let _ = fs::remove_dir_all(self.path("submission"));
        fs::create_dir(self.path("submission")).unwrap();
        fs::write(self.path("submission").join(name), source).unwrap();
        assert!(shell(&self.path(""), &format!("MAZEGRADE_WITHOUT={without} ./run_autograder")).success());
        serde_json::from_slice(&fs::read(self.path("results/results.json")).unwrap()).unwrap()
    }
}

fn shell(folder: &Path, script: &str) -> std::process::ExitStatus {
    Command::new("bash").args(["-ec", script]).current_dir(folder).status().unwrap()
}

fn assert_is_refused_for_its_c_library(output: &std::process::Output) {
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(said.contains("of the C library") && said.contains("--binary"), "{said}");
}

fn tests_of(results: &Value, visibility: &str) -> Vec<Value> {
    results["tests"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|test| test["visibility"] == visibility)
        .cloned()
        .collect()
}

#[test]
fn the_autograder_gives_the_verdicts_of_check_and_always_writes_results() {
    let Some(autograder) = Autograder::export(Path::new("mouse-race")) else { return };
    let correct =
        fs::read_to_string(repository("fixtures/mouse-race/submissions/java-plain/MouseRace.java")).unwrap();
    for source in
        [correct.replace("WELCOME TO THE MOUSE RACE GAME", "HELLO"), correct.replace("class", "klass")]
    {
        let results = autograder.grade("MouseRace.java", &source, "");
        let checked = check("mouse-race", &autograder.path("submission"));
        let graded: Vec<_> = tests_of(&results, "visible")
            .iter()
            .map(|test| format!("{} {} {}", test["name"], test["tags"][0], test["score"].as_f64().unwrap()))
            .collect();
        let expected: Vec<_> = checked["criteria"]
            .as_array()
            .unwrap()
            .iter()
            .map(|criterion| format!("{} {} {}", criterion["id"], criterion["verdict"], criterion["score"]))
            .collect();
        assert_eq!(graded, expected);
        assert_eq!(results["score"].as_f64(), checked["score"].as_f64());
        assert_eq!(results["extra_data"]["status"], checked["status"]);
    }
    assert_eq!(autograder.grade("essay.txt", "", "")["extra_data"]["status"], "no-source");

    fs::write(autograder.path("source/mazegrade"), "#!/bin/sh\nkill -9 $$").unwrap();
    let results = autograder.grade("MouseRace.java", &correct, "");
    assert_eq!(results["extra_data"]["status"], "grader-error");
    assert!(results["output"].as_str().unwrap().contains("not your grade"));
}

#[test]
fn the_autograder_keeps_its_secrets_from_students_and_their_programs() {
    let spec = echo_spec();
    let Some(autograder) = Autograder::export(spec.path()) else { return };
    assert!(!shell(&autograder.path("source"), "grep -rq SOLUTION-MARKER spec").success());

    let results = autograder.grade("echo.cpp", &ECHO.replace("got", "heard"), "");
    assert_eq!(tests_of(&results, "after_published")[0]["name"], "kept-back");
    assert!(tests_of(&results, "hidden")[0]["output"].as_str().unwrap().contains("HIDDEN-MARKER"));
    let seen = format!(
        "{} {:?} {:?}",
        results["output"],
        tests_of(&results, "visible"),
        tests_of(&results, "after_published")
    );
    assert!(seen.contains("heard hello") && !seen.contains("HIDDEN-MARKER"), "{seen}");

    // This program is correct only if it can open neither file.
    let (spec, results) = (autograder.path("source/spec/spec.toml"), autograder.path("results/results.json"));
    let prying = ECHO.replace(
        "char line",
        &format!("if (fopen({spec:?}, \"r\") || fopen({results:?}, \"a\")) return 1; char line"),
    );
    assert_eq!(autograder.grade("echo.cpp", &prying, "")["score"], 10.0);
    // A container with no isolation leaves root to change user, and anyone else with no safe way to grade.
    let including = format!("asm(\".incbin \\\"{}\\\"\");\n{ECHO}", spec.display());
    for without in ["namespaces,landlock", "namespaces,landlock,seccomp"] {
        let (ran, built) = (
            autograder.grade("echo.cpp", &prying, without),
            autograder.grade("echo.cpp", &including, without),
        );
        if fs::metadata(&spec).unwrap().uid() == 0 {
            assert_eq!(ran["score"], 10.0, "{ran}");
            assert_eq!(built["extra_data"]["status"], "build-failed", "{built}");
        } else {
            assert_eq!(ran["extra_data"]["status"], "grader-error");
        }
    }
}

#[test]
fn a_binary_that_would_not_run_there_is_refused_with_the_way_to_get_one() {
    let own = fs::read(env!("CARGO_BIN_EXE_mazegrade")).unwrap();
    let patched =
        |from: &str, to: &[u8]| regex::bytes::Regex::new(from).unwrap().replace(&own, to).into_owned();
    let for_arm = [&own[..18], &[183, 0], &own[20..]].concat();
    let folder = folder_with(&[
        ("newer", patched(r"GLIBC_2\.3\d", b"GLIBC_2.99")),
        ("arm", for_arm),
        ("mac", vec![0xcf, 0xfa, 0xed, 0xfe]),
    ]);
    for (binary, why) in [("newer", "of the C library"), ("arm", "x86-64"), ("mac", "not a Linux program")] {
        let mut export = mazegrade();
        export.current_dir(folder.path()).args([
            "export",
            "gradescope",
            "mouse-race",
            "out.zip",
            "--binary",
            binary,
        ]);
        export.assert().code(2).stderr(contains(why).and(contains("maturin build")));
        assert!(!folder.path().join("out.zip").exists());
    }
    mazegrade()
        .current_dir(folder.path())
        .args(["export", "gradescope", "mouse-race", "arm"])
        .assert()
        .code(2)
        .stderr(contains(".zip"));
}

#[test]
fn the_workflow_checks_a_repository_and_holds_nothing_hidden() {
    let spec = echo_spec();
    let repository = folder_with(&[("echo.cpp", ECHO.replace("got", "heard"))]);
    let output =
        mazegrade().args(["export", "workflow"]).arg(spec.path()).arg(repository.path()).output().unwrap();
    if !output.status.success() {
        return assert_is_refused_for_its_c_library(&output);
    }
    assert!(!shell(repository.path(), "grep -rq MARKER .github/workflows .github/mazegrade/spec").success());

    let workflow = fs::read_to_string(repository.path().join(".github/workflows/mazegrade.yml")).unwrap();
    let step = workflow.split_once("run: |\n").unwrap().1.split_once("\n\n").unwrap().0;
    let runner = TempDir::new().unwrap();
    let script =
        format!("RUNNER_TEMP={:?}\nGITHUB_STEP_SUMMARY=$RUNNER_TEMP/summary.md\n{step}", runner.path());
    let written = |name| fs::read_to_string(runner.path().join(name)).unwrap();
    assert_eq!(shell(repository.path(), &script).code(), Some(1));
    assert!(written("junit.xml").contains("<failure"));
    assert!(written("summary.md").contains("| open | **fail** | 0 / 6 |"), "{}", written("summary.md"));

    fs::write(repository.path().join("echo.cpp"), ECHO).unwrap();
    assert!(shell(repository.path(), &script).success());
}
