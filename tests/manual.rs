//! Help, completions and man pages.

use crate::support::mazegrade;
use predicates::prelude::*;
use predicates::str::contains;

#[test]
fn help_shows_examples_and_the_exit_statuses() {
    mazegrade()
        .arg("--help")
        .assert()
        .success()
        .stdout(contains("  mazegrade demo ").and(contains("Exit status")));
}

#[test]
fn each_shell_gets_completions_for_commands_and_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        mazegrade()
            .args(["completions", shell])
            .assert()
            .success()
            .stdout(contains("gradescope").and(contains("jobs")));
    }
}

#[test]
fn there_is_a_man_page_for_the_program_and_for_each_command() {
    mazegrade().arg("man").assert().success().stdout(contains(".TH mazegrade 1"));
    let folder = tempfile::tempdir().unwrap();
    mazegrade().arg("man").arg(folder.path().join("man1")).assert().success();
    for page in ["mazegrade.1", "mazegrade-check.1", "mazegrade-export-gradescope.1"] {
        assert!(folder.path().join("man1").join(page).is_file(), "{page}");
    }
}
