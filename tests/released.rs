//! What people stored with release 0.1.0 (commit 39ed14d) still opens whole.
//!
//! `tests/released/` holds files as that release wrote or read them, and they must never be made anew.
//! `out` has `class` graded under `adding`, with rulings, a late policy and a resubmission from s04.
//! `mazes-out` has one faulty room maze, graded under `edition`.

use crate::classroom::{Desk, Graded, assert_says};
use crate::review::Review;
use crate::support::{mazegrade, repository};
use serde_json::Value;
use walkdir::WalkDir;

/// With one of the output folders as `out`.
fn desk_with(out: &str) -> Desk {
    let (desk, released) = (Desk::new(), repository("tests/released"));
    for (from, to) in [("adding", "adding"), ("edition", "edition"), ("class", "class"), (out, "out")] {
        let files = WalkDir::new(released.join(from)).into_iter().map(|entry| entry.unwrap().into_path());
        for file in files.filter(|path| path.is_file()) {
            let name = file.strip_prefix(released.join(from)).unwrap().display();
            desk.write(&format!("{to}/{name}"), std::fs::read(&file).unwrap());
        }
    }
    desk
}

fn run(desk: &Desk, words: &str) -> String {
    let ended = mazegrade().current_dir(desk.path("")).args(words.split(' ')).assert().success();
    String::from_utf8_lossy(&ended.get_output().stdout).into_owned()
}

fn results(desk: &Desk) -> Value {
    serde_json::from_str(&desk.read("out/results.json")).unwrap()
}

/// Fields may have been added.
fn assert_holds(new: &Value, old: &Value, place: &str) {
    match (new, old) {
        (_, Value::Object(fields)) => {
            fields.iter().for_each(|(name, old)| assert_holds(&new[name], old, &format!("{place}.{name}")));
        }
        (Value::Array(new), Value::Array(old)) if new.len() == old.len() => {
            new.iter().zip(old).for_each(|(new, old)| assert_holds(new, old, &format!("{place}[]")));
        }
        _ => assert_eq!(new, old, "{place}"),
    }
}

#[test]
fn a_stored_class_gives_its_results_again_with_no_code_run() {
    for (out, student, loss) in [("out", "s02", "from-file"), ("mazes-out", "s01", "walls")] {
        let desk = desk_with(out);
        let replayed = run(&desk, &format!("replay --class out --student {student} --loss {loss}"));
        assert_says(replayed, "This is where it goes wrong");
        let (old, table, rulings) =
            (results(&desk), desk.read("out/grades.csv"), desk.read("out/overrides.toml"));
        std::fs::remove_file(desk.path("out/results.json")).unwrap();
        Review::start(&desk).stop();
        assert_holds(&results(&desk)["submissions"], &old["submissions"], out);
        assert_eq!([desk.read("out/grades.csv"), desk.read("out/overrides.toml")], [table, rulings]);
        assert!(!desk.path("out/set-aside").exists());
    }
}

#[test]
fn specs_transcripts_rulings_and_resubmissions_grade_as_they_did() {
    let desk = desk_with("out");
    assert_says(run(&desk, "show edition"), "Room Maze");
    let printed = run(&desk, "grade adding class --out out");
    let graded = Graded { printed, results: results(&desk) };
    assert_eq!(graded.scores(), "s01=19 s02=7 s03=build-failed s04=18");
    assert_says(&graded.printed, "No grade moved.");
    assert!(
        !graded.printed.contains("solution") && !desk.path("out/set-aside").exists(),
        "{}",
        graded.printed
    );
}
