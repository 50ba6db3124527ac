//! The hour after the first run: overrides, new points, resubmissions, and runs that go wrong.

use crate::classroom::*;
use serde_json::json;

fn desk() -> Desk {
    Desk::with_class(&[("s01", RIGHT), ("s02", SQUARES)])
}

#[test]
fn new_points_run_no_code_and_say_who_moved() {
    let desk = desk();
    let first = desk.grade("class");
    let again = desk.rescore("class");
    assert_eq!(again.results, first.results);
    assert_says(again.printed, "Reused the findings of 2 submissions. No grade moved.");
    desk.write("doubling/spec.toml", SPEC.replace("points = 4", "points = 14"));
    let graded = desk.rescore("class");
    assert_eq!(graded.results["moved"], json!([{"id": "s01", "from": 10, "to": 20}]));
    assert_says(graded.printed, "s01  10 -> 20");
}

#[test]
fn what_has_changed_runs_again() {
    let desk = desk();
    desk.grade("class");
    desk.hand_in("class/s02", WRONG);
    let graded = desk.grade("class");
    assert_eq!(graded.scores(), "s01=10 s02=0");
    assert_says(graded.printed, "Reused the findings of 1 submission. 1 grade moved.");

    desk.write("doubling/spec.toml", format!("{SPEC}\n[flags]\ncpp = ['-Dtwice=1']\n"));
    assert_eq!(desk.grade("class").scores(), "s01=build-failed s02=build-failed");
    desk.write("doubling/spec.toml", format!("seed = 99\n{SPEC}"));
    assert!(!desk.grade("class").printed.contains("Reused"));
}

#[test]
fn a_backup_does_not_stand_in_for_work_that_fails_to_build() {
    let desk = Desk::with_class(&[("s01", "int twice(int n) { return n + n }")]);
    desk.hand_in("class/s01/old", RIGHT);
    assert_eq!(desk.grade("class").scores(), "s01=build-failed");
}

#[test]
fn findings_from_another_compiler_are_not_reused() {
    let desk = Desk::with_class(&[("s01", RIGHT)]);
    let compiler = desk.grade("class").of("s01")["compiler"].as_str().unwrap().to_owned();
    for kept in desk.path("out/.mazegrade-store/findings").read_dir().unwrap() {
        let path = kept.unwrap().path();
        std::fs::write(&path, std::fs::read_to_string(&path).unwrap().replace(&compiler, "an older one"))
            .unwrap();
    }
    assert_eq!(desk.grade("class").of("s01")["compiler"], compiler);
}

#[test]
fn a_missing_compiler_is_no_zero_and_is_not_remembered() {
    let desk = Desk::with_class(&[("s01", RIGHT)]);
    desk.write("export.csv", "Student,ID,HW\nA,s01,\n");
    let failed =
        desk.command("class --gradebook export.csv").env("PATH", desk.path("doubling")).assert().code(3);
    assert_says(String::from_utf8_lossy(&failed.get_output().stdout), "g++");
    assert_says(desk.read("out/grades.csv"), "s01,grader-error,,10,,\n");
    assert_eq!(desk.read("out/gradebook.csv"), desk.read("export.csv"));
    let graded = desk.grade("class");
    assert_eq!(graded.scores(), "s01=10");
    assert!(graded.results["moved"].is_null());
}

#[cfg(target_os = "linux")]
#[test]
fn a_compiler_that_stalled_is_not_remembered() {
    use std::os::unix::fs::PermissionsExt;
    let desk = Desk::with_class(&[("s01", RIGHT)]);
    desk.write("doubling/spec.toml", format!("{SPEC}\n[limits]\ncompile_wall_seconds = 0.5\n"));
    desk.write("slow/g++", "#!/bin/sh\ncase $* in *-c*) sleep 30 ;; esac\nexec /usr/bin/g++ \"$@\"\n");
    std::fs::set_permissions(desk.path("slow/g++"), PermissionsExt::from_mode(0o755)).unwrap();
    let path = format!("{}:/usr/bin:/bin", desk.path("slow").display());
    desk.command("class").env("PATH", path).assert().code(0);
    assert_says(desk.read("out/grades.csv"), "s01,build-failed");
    assert_eq!(desk.grade("class").scores(), "s01=10");
}

#[test]
fn overrides_settle_what_only_a_person_can_score() {
    let desk = desk();
    desk.write("doubling/spec.toml", format!("{SPEC}{STYLE}"));
    desk.write("export.csv", "Student,ID,HW\nA,s01,\nB,s02,\n");
    let words = "class --gradebook export.csv";
    let graded = desk.grade(words);
    assert_eq!(graded.scores(), "s01=needs-review s02=needs-review");
    assert_says(graded.printed, "provisional");
    assert_says(desk.read("out/feedback/s01.txt").to_lowercase(), "provisional");
    assert_eq!(desk.read("out/gradebook.csv"), desk.read("export.csv"));

    let group = "[[override]]\nstudents = ['s01', 's02']\ncriterion = 'style'\nscore = 5\n";
    let exception =
        "[[override]]\nstudent = 's02'\ncriterion = 'style'\nscore = 2.5\ncomment = 'Few comments.'\n";
    desk.write("out/overrides.toml", desk.read("out/overrides.toml") + group + exception);
    for _ in 0..2 {
        assert_eq!(desk.rescore(words).scores(), "s01=15 s02=8.5");
    }
    assert_eq!(desk.read("out/gradebook.csv"), "Student,ID,HW\nA,s01,15\nB,s02,8.5\n");
    assert_says(desk.read("out/feedback/s02.txt"), "Few comments.");

    desk.write("out/overrides.toml", "[[override]]\nstudent = 's02'\nscore = 12\n");
    let graded = desk.rescore(words);
    assert_eq!(graded.scores(), "s01=needs-review s02=12");
    assert_eq!(graded.of("s02")["overridden"]["was"], 6);
}

#[test]
fn an_override_warns_until_it_is_confirmed_for_a_changed_submission() {
    let desk = desk();
    let ruling = "[[override]]\nstudent = 's02'\ncriterion = 'large'\nscore = 2\n";
    desk.write("rulings.toml", ruling);
    let words = "class --overrides rulings.toml";
    assert!(desk.grade(words).results["warnings"].is_null());
    desk.hand_in("class/s02", RIGHT);
    for _ in 0..2 {
        let graded = desk.rescore(words);
        assert_eq!(graded.scores(), "s01=10 s02=8");
        assert_says(graded.printed, "s02 has changed since the override of large");
    }
    desk.write("rulings.toml", format!("{ruling}comment = 'Still so.'"));
    assert!(desk.rescore(words).results["warnings"].is_null());
    assert_says(desk.rescore("class").printed, "The last run had --overrides rulings.toml");
}

#[test]
fn overrides_are_read_as_people_type_them_or_refused_at_their_line() {
    let desk = Desk::with_class(&[("101", SQUARES), ("Tést", SQUARES)]);
    let typed = "\u{feff}[[Override]]\r\nStudents = [101, ' te\u{301}st', 's09']\r\nCriterion = 'Large'\r\nScore = '1,5'\r\n";
    desk.write("out/overrides.toml", typed.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let graded = desk.grade("class");
    assert_eq!(graded.scores(), "101=7.5 Tést=7.5");
    assert_says(graded.printed, "`s09`, who is not in this class");
    for (lines, why, place) in [
        ("criterion = 'larg'\nscore = 1", "did you mean `large`?", ":3:"),
        ("criterion = 'large'\nscore = 5", "from 0 to 4", ":4:"),
        ("score = -1", "from 0 to 10", ":3:"),
        ("score = nan", "from 0 to 10", ":3:"),
        ("scor = 1", "did you mean `score`?", ":3:"),
        ("score = 1\n[late]\ndue = '10/11/2025'\npercent_per_day = 1", "not a time", ":5:"),
    ] {
        desk.write("out/overrides.toml", format!("[[override]]\nstudent = 101\n{lines}\n"));
        let refusal = desk.refusal("class");
        assert_says(&refusal, why);
        assert_says(&refusal, &format!("overrides.toml{place}"));
    }
    desk.write("out/overrides.toml", "format = 2\n");
    assert_says(desk.refusal("class"), "newer mazegrade");
}

#[test]
fn rulings_never_reach_another_assignment() {
    let desk = Desk::new();
    desk.write("class/s01.pdf", "");
    desk.write("out/overrides.toml", "[[override]]\nstudent = 's01'\nscore = 3\n");
    desk.grade("class");
    let mut other = crate::support::mazegrade();
    other.current_dir(desk.path("")).args(["grade", "room-maze", "class", "--out", "out"]);
    other.assert().code(2).stderr(predicates::str::contains("graded under doubling"));
    desk.write("doubling/spec.toml", SPEC.replace("title = \"Doubling\"", "title = \"Next week\"\nseed = 2"));
    assert_says(desk.refusal("class"), "graded under doubling (Doubling), not doubling (Next week)");
}

#[test]
fn replacing_another_assignments_results_is_a_warning() {
    let desk = Desk::new();
    desk.write("class/s01.pdf", "");
    desk.grade("class");
    assert!(!desk.grade("class").printed.contains("replaced"));
    let mut other = crate::support::mazegrade();
    other.current_dir(desk.path("")).args(["grade", "room-maze", "class", "--out", "out"]);
    assert_says(desk.finish(&mut other).printed, "out held the results of doubling");
}

#[test]
fn one_student_is_regraded_and_the_rest_are_left() {
    let desk = desk();
    desk.grade("class");
    desk.hand_in("class/s01", WRONG);
    desk.hand_in("class/s02", RIGHT);
    let graded = desk.grade("class --only s02");
    assert_eq!(graded.scores(), "s01=10 s02=10");
    assert_says(graded.printed, "Reused the findings of 1 submission.");
}

#[test]
fn a_resubmission_stays_until_it_is_withdrawn() {
    let desk = desk();
    desk.grade("class");
    desk.write("mail.zip", zip(&entries(&[("main.cpp", MAIN), ("twice.h", RIGHT)])));
    assert_eq!(desk.rescore("mail.zip --as S02").scores(), "s01=10 s02=10");
    assert_eq!(desk.rescore("mail.zip --as s03").scores(), "s01=10 s02=10 s03=10");
    std::fs::remove_file(desk.path("mail.zip")).unwrap();
    let graded = desk.rescore("class");
    assert_eq!(graded.scores(), "s01=10 s02=10 s03=10");
    assert_says(graded.printed, "Graded by their resubmissions");
    assert_eq!(desk.grade("class --only s02 --only s03").scores(), "s01=10 s02=6");
    assert!(!desk.path("out/feedback/s03.txt").exists());
}

#[test]
fn a_class_that_fails_alike_is_a_warning() {
    let desk = Desk::with_class(&[("s01", SQUARES), ("s02", SQUARES), ("s03", SQUARES), ("s04", RIGHT)]);
    let graded = desk.grade("class --jobs 4");
    assert_says(&graded.printed, "Reused the findings of 2 submissions.\n");
    assert_says(&graded.printed, "Most of the class lost large (3 of 4)");
    assert_says(&graded.printed, "large -4  s01, s02, s03");
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_keeps_what_was_finished() {
    let desk = Desk::with_class(&[
        ("s01", RIGHT),
        ("s02", "#include <unistd.h>\nint twice(int) { return pause(); }"),
    ]);
    desk.write("doubling/spec.toml", format!("{SPEC}\n[limits]\nwall_seconds = 600\n"));
    let mut grading = std::process::Command::new(env!("CARGO_BIN_EXE_mazegrade"))
        .current_dir(desk.path(""))
        .args(["grade", "doubling", "class", "--out", "out", "--jobs", "1"])
        .spawn()
        .unwrap();
    while !desk.path("out/results.json").exists() {
        assert!(grading.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    let second_run = desk.refusal("class");
    grading.kill().unwrap();
    grading.wait().unwrap();
    assert_says(second_run, "another run is writing to out");
    let kept = Graded {
        printed: String::new(),
        results: serde_json::from_str(&desk.read("out/results.json")).unwrap(),
    };
    assert_eq!((kept.scores(), &kept.results["unfinished"]), ("s01=10".to_owned(), &json!(["s02"])));

    desk.hand_in("class/s02", RIGHT);
    let resumed = desk.rescore("class");
    assert_eq!(resumed.scores(), "s01=10 s02=10");
    assert!(resumed.results["unfinished"].is_null());
}

#[test]
fn grading_without_the_sandbox_must_be_asked_for_and_is_recorded() {
    let desk = Desk::with_class(&[("s01", RIGHT)]);
    let refused = desk.command("class").env("MAZEGRADE_PORTABLE", "1").assert().code(2);
    refused.stderr(predicates::str::contains("--no-sandbox"));
    let graded = desk.grade("class --no-sandbox");
    assert_eq!(graded.results["sandbox"], false);
    assert_says(graded.printed, "without isolation");
    let graded = desk.grade("class");
    assert_eq!(graded.results["sandbox"], true);
    assert!(!graded.printed.contains("Reused"));
}

#[cfg(unix)]
#[test]
fn ctrl_c_says_what_was_kept() {
    let stalls = "#include <unistd.h>\nint twice(int) { return pause(); }";
    let desk = Desk::with_class(&[("s01", RIGHT), ("s02", stalls)]);
    desk.write("doubling/spec.toml", format!("{SPEC}\n[limits]\nwall_seconds = 600\n"));
    let mut grading = std::process::Command::new(env!("CARGO_BIN_EXE_mazegrade"))
        .current_dir(desk.path(""))
        .args(["grade", "doubling", "class", "--out", "out", "--jobs", "1"])
        .stderr(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    // The second student's sources are kept once the first is counted as done.
    while desk.path("out/.mazegrade-store/sources").read_dir().map_or(0, Iterator::count) < 2 {
        assert!(grading.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    interrupt(&grading);
    let ended = grading.wait_with_output().unwrap();
    assert_eq!(ended.status.code(), Some(130));
    assert_says(String::from_utf8_lossy(&ended.stderr), "Stopped after 1 of 2 submissions");
    desk.hand_in("class/s02", RIGHT);
    assert_eq!(desk.rescore("class").scores(), "s01=10 s02=10");
}

#[test]
fn files_in_the_way_are_set_aside_and_a_damaged_source_is_written_again() {
    let desk = Desk::with_class(&[("s01", RIGHT)]);
    for name in ["grades.csv", "feedback/s01.txt", "feedback/notes.txt"] {
        desk.write(&format!("out/{name}"), "Mine");
    }
    assert_says(desk.grade("class").printed, "set-aside: grades.csv; feedback/s01.txt.");
    for name in ["set-aside/grades.csv", "set-aside/feedback/s01.txt", "feedback/notes.txt"] {
        assert_eq!(desk.read(&format!("out/{name}")), "Mine");
    }
    let stored =
        desk.path("out/.mazegrade-store/sources").read_dir().unwrap().next().unwrap().unwrap().path();
    std::fs::write(stored, "{\"twice.h\": \"\"}").unwrap();
    assert!(!desk.rescore("class --sources").printed.contains("set-aside"));
    assert_eq!(desk.read("out/sources/s01/twice.h"), RIGHT);
}
