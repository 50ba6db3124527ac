//! `mazegrade demo`. The README's own commands grade it in full.

use crate::classroom::{Desk, assert_says};
use crate::support::mazegrade;
use assert_cmd::assert::Assert;

fn demo_without_compilers(desk: &Desk) -> Assert {
    mazegrade()
        .arg("demo")
        .arg(desk.path("demo"))
        .env("PATH", desk.path("doubling"))
        .env_remove("JAVA_HOME")
        .assert()
}

#[test]
fn it_writes_a_class_for_each_game_and_keeps_edits() {
    let desk = Desk::new();
    let printed = demo_without_compilers(&desk).code(3).get_output().stdout.clone();
    assert_says(String::from_utf8(printed).unwrap(), "install");
    for game in ["mouse-race", "food-maze", "room-maze"] {
        assert_says(desk.read(&format!("demo/{game}-results/grades.csv")), "\ns02,");
    }
    let first = desk.path("demo/mouse-race/s01").read_dir().unwrap().next().unwrap().unwrap().path();
    std::fs::write(&first, "my edit").unwrap();
    demo_without_compilers(&desk).code(3);
    assert_eq!(std::fs::read_to_string(first).unwrap(), "my edit");
}

#[test]
fn it_leaves_a_folder_that_is_not_its_own_alone() {
    let desk = Desk::new();
    desk.write("demo/mouse-race/notes.txt", "mine");
    demo_without_compilers(&desk).code(2).stderr(predicates::str::contains("in the way"));
    assert_eq!(walkdir::WalkDir::new(desk.path("demo")).into_iter().count(), 3);
}
