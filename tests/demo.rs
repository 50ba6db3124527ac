//! `mazegrade demo`. The README's own commands grade it in full.

use crate::classroom::{Desk, assert_says};
use crate::support::mazegrade;
use assert_cmd::Command;
use predicates::prelude::*;
use predicates::str::contains;

fn demo_without_compilers(desk: &Desk) -> Command {
    let mut demo = mazegrade();
    demo.arg("demo").arg(desk.path("demo")).env("PATH", desk.path("doubling")).env_remove("JAVA_HOME");
    demo
}

#[test]
fn it_grades_the_languages_that_have_a_compiler_and_keeps_edits() {
    let desk = Desk::new();
    demo_without_compilers(&desk).assert().code(3).stdout(contains("in Java").and(contains("install")));

    let javac = which::which("javac").unwrap().canonicalize().unwrap();
    let with_java =
        || demo_without_compilers(&desk).env("JAVA_HOME", javac.ancestors().nth(2).unwrap()).assert();
    with_java()
        .success()
        .stdout(contains("in C++: no").and(contains("in Rust: no")).and(contains("in Java").not()));
    assert_says(desk.read("demo/mouse-race-results/grades.csv"), "\ns01,graded,100");

    let first = desk.path("demo/mouse-race/s01/MouseRace.java");
    std::fs::write(&first, "class MouseRace { my edit }").unwrap();
    with_java().success();
    assert_says(desk.read("demo/mouse-race-results/grades.csv"), "\ns01,build-failed");
}

#[test]
fn it_leaves_a_folder_that_is_not_its_own_alone() {
    let desk = Desk::new();
    desk.write("demo/mouse-race/notes.txt", "mine");
    demo_without_compilers(&desk).assert().code(2).stderr(contains("in the way"));
    assert_eq!(walkdir::WalkDir::new(desk.path("demo")).into_iter().count(), 3);
}
