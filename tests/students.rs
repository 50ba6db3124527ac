//! The student's side: `starter`, `check`, `replay` and `export student`.

use crate::support::{check, folder_with, lost, mazegrade, repository};
use predicates::prelude::*;
use predicates::str::contains;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;
use tempfile::TempDir;

/// A command to run in a folder, with its arguments split at spaces.
fn in_folder(folder: &Path, arguments: &str) -> assert_cmd::Command {
    let mut command = mazegrade();
    command.current_dir(folder).args(arguments.split(' '));
    command
}

/// A correct Mouse Race with these edits.
fn mouse_race(file: &str, edits: &[(&str, &str)]) -> String {
    let source = std::fs::read_to_string(repository("fixtures/mouse-race/submissions").join(file)).unwrap();
    edits.iter().fold(source, |source, (old, new)| {
        assert!(source.contains(old), "{file} has no {old:?}");
        source.replace(old, new)
    })
}

fn java_race(edits: &[(&str, &str)]) -> String {
    mouse_race("java-plain/MouseRace.java", edits)
}

fn rust_race(edits: &[(&str, &str)]) -> String {
    mouse_race("rust-plain/main.rs", edits)
}

const FREE_BUMP: (&str, &str) =
    ("self.score -= 1;", "self.score -= i32::from(self.maze[row][column] != '#');");

#[test]
fn a_student_goes_from_the_starter_to_full_marks() {
    let home = TempDir::new().unwrap();
    in_folder(home.path(), "starter mouse-race --lang rust race").assert().success();
    let project = home.path().join("race");
    in_folder(&project, "check").assert().code(1).stdout(contains("Score: 0 / 100"));
    in_folder(&project, "play").assert().success().stdout(contains("WELCOME TO THE MOUSE RACE GAME"));

    std::fs::write(project.join("main.rs"), rust_race(&[FREE_BUMP])).unwrap();
    let first = contains("Fix this first\n  bump-cost 0/4").and(contains("Keys: n"));
    in_folder(&project, "check").assert().code(1).stdout(first.and(contains('\x1b').not()));
    let steps =
        contains("the start").and(contains("after typing n")).and(contains("≠ Your current score: 0"));
    in_folder(&project, "replay").assert().success().stdout(steps);
    let played =
        contains("To see it, type: n").and(contains("You cannot move there!")).and(contains("score: -1"));
    in_folder(&project, "replay --play").write_stdin("n\ne\n").assert().success().stdout(played);

    std::fs::write(project.join("main.rs"), rust_race(&[])).unwrap();
    std::fs::create_dir(project.join("notes")).unwrap();
    in_folder(&project.join("notes"), "check").assert().success().stdout(contains("Full marks"));
}

#[test]
fn an_instructor_replays_a_loss_with_only_the_graded_class() {
    let home = folder_with(&[("class/s01/main.rs", rust_race(&[FREE_BUMP]))]);
    in_folder(home.path(), "grade mouse-race class --out out").assert().success();
    std::fs::remove_dir_all(home.path().join("class")).unwrap();
    let replay = |rest: &str| in_folder(home.path(), &format!("replay --class out --student {rest}"));
    replay("s01 --play").write_stdin("n\n").assert().success().stdout(contains("You cannot move there!"));
    replay("s01 --loss bump-cots").assert().code(2).stderr(contains("did you mean `bump-cost`"));
    replay("s01 --loss bump-cost:2").assert().code(2).stderr(contains("has 1"));
    replay("s01 --loss walls").assert().code(2).stderr(contains("lost no points"));
    replay("s02").assert().code(2);
}

/// What `check` prints for a Mouse Race of one file.
fn checked(name: &str, source: String) -> String {
    let output = in_folder(folder_with(&[(name, source)]).path(), "check mouse-race").output().unwrap();
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_crash_shows_its_line_and_a_hint_needs_a_symptom() {
    let crash = ("mouseCol = col;", "mouseCol = col + 0 / (row - 2);");
    let dead_key = ("command.equals(\"w\")", "command == \"w\"");
    let harmless = ("command.equals(\"s\")", "command == \"s\" || command.equals(\"s\")");
    let shown = checked("MouseRace.java", java_race(&[crash, dead_key, harmless]));
    assert!(shown.contains("At: MouseRace.java:74   mouseCol = col + 0 / (row - 2);"), "{shown}");
    assert!(shown.contains("MouseRace.java:83 compares strings"), "{shown}");
    assert!(!shown.contains("MouseRace.java:81 compares strings"), "{shown}");
}

#[test]
fn rusts_usual_slips_get_hints() {
    let late = checked("main.rs", rust_race(&[(".flush().unwrap()", "")]));
    assert!(late.contains("Full marks") && late.contains("flush()"), "{late}");
    let untrimmed = checked("main.rs", rust_race(&[(".trim()", ".as_str()")]));
    assert!(untrimmed.contains("Compare `line.trim()`") && !untrimmed.contains("flush()"), "{untrimmed}");
}

#[test]
fn watch_checks_again_on_save() {
    let project = folder_with(&[("notes.txt", "")]);
    let mut watcher = std::process::Command::new(env!("CARGO_BIN_EXE_mazegrade"))
        .args(["check", "mouse-race", "--watch"])
        .current_dir(project.path())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let (sender, lines) = std::sync::mpsc::channel();
    let stdout = BufReader::new(watcher.stdout.take().unwrap());
    std::thread::spawn(move || stdout.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
    let next_line = || lines.recv_timeout(std::time::Duration::from_secs(120)).ok();
    let prints = |wanted: &str| std::iter::from_fn(next_line).any(|line| line.contains(wanted));
    let before = prints("There is no");
    std::fs::write(project.path().join("main.rs"), "fn main() {").unwrap();
    let after = prints("does not build");
    watcher.kill().unwrap();
    watcher.wait().unwrap();
    assert!(before && after);
}

#[test]
fn bad_input_is_named_and_nothing_is_overwritten() {
    let home =
        folder_with(&[("MouseRace.java", "my work"), ("new/.mazegrade.toml", "format = 2\nspec = 'x'")]);
    let refuses =
        |arguments: &str, why: &str| in_folder(home.path(), arguments).assert().code(2).stderr(contains(why));
    refuses("check", "which assignment");
    refuses("check MouseRace.java", "mazegrade check mouse-race MouseRace.java");
    refuses("check mouse-rice", "did you mean `mouse-race`");
    refuses("check mouse-race nowhere", "nowhere");
    refuses("check new", "format 2");
    refuses("starter mouse-race --lang java", "already there");
    refuses("starter mouse-race --lang python", "java");
    refuses("export student mouse-race .", "not empty");
    assert_eq!(std::fs::read_to_string(home.path().join("MouseRace.java")).unwrap(), "my work");
    assert!(!home.path().join(".mazegrade.toml").exists());
    in_folder(home.path(), "starter food-maze --lang cpp food").assert().success();
    refuses("starter room-maze --lang java food", "another assignment");
}

const MARKER: &str = "xyzzy";

const ECHO_SPEC: &str = r#"
title = "Echo"   # xyzzy in a comment
seed = 5
[reference]
solution = "solution"
[[scenario]]
id = "shown"
input = ["hello"]
points = 3
[[scenario]]
id = "secret"
input = ["xyzzy"]
files = { "xyzzy.txt" = "xyzzy" }
points = 2
hidden = true
"#;

const ECHO: &str = r#"fn main() {
    for line in std::io::stdin().lines().take(1) { println!("got {}", line.unwrap()); }
}"#;

#[test]
fn nothing_hidden_reaches_a_student() {
    let home = folder_with(&[
        ("echo/spec.toml", ECHO_SPEC.to_owned()),
        ("echo/solution/main.rs", format!("// {MARKER}\n{ECHO}")),
        ("s01/main.rs", ECHO.replace("line.unwrap()", "line.map(|_| \"hello\").unwrap()")),
    ]);
    in_folder(home.path(), "record echo").assert().success();
    in_folder(home.path(), "export student echo bundle")
        .assert()
        .success()
        .stdout(contains("3 of the 5 points"));
    for entry in walkdir::WalkDir::new(home.path().join("bundle")) {
        let path = entry.unwrap().into_path();
        let content = std::fs::read_to_string(&path).unwrap_or_default();
        assert!(!format!("{}{content}", path.display()).contains(MARKER), "{}", path.display());
    }
    for command in ["check echo s01", "check echo s01 --format json", "replay echo s01"] {
        in_folder(home.path(), command)
            .assert()
            .stdout(contains("hidden scenario").and(contains(MARKER).not()));
    }

    // The bundle stands alone, and its untouched starters are not taken for the student's work.
    std::fs::remove_dir_all(home.path().join("echo")).unwrap();
    let bundle = home.path().join("bundle");
    std::fs::write(bundle.join("starters/rust/main.rs"), ECHO).unwrap();
    let output = in_folder(&bundle, "check --format json").assert().success().get_output().stdout.clone();
    let results: serde_json::Value = serde_json::from_slice(&output).unwrap();
    assert_eq!(results["submissions"][0]["score"], 3);
    assert_ne!(results["seed"], 5);
}

#[test]
fn a_project_finds_its_spec_after_both_have_moved() {
    let home = TempDir::new().unwrap();
    in_folder(home.path(), "export student mouse-race term/given").assert().success();
    in_folder(home.path(), "starter term/given --lang rust term/mine").assert().success();
    std::fs::rename(home.path().join("term"), home.path().join("moved")).unwrap();
    let mine = home.path().join("moved/mine");
    std::fs::write(mine.join("main.rs"), rust_race(&[FREE_BUMP])).unwrap();
    in_folder(&mine, "check").assert().code(1).stdout(contains("Score: 96 / 100"));
    assert_eq!(lost(&check("mouse-race", &mine)), ["bump-cost"]);
    in_folder(&mine, "show ../given").assert().success().stdout(contains("## Rubric").count(1));
}
