//! From a download to results, feedback and a gradebook.

use crate::classroom::*;
use crate::support::mazegrade;
use std::io::{Cursor, Write};

/// Two share a name, and the first has handed in twice.
const NAMES: [&str; 4] = ["Test Student", "Test Student", "Tëst_Ñame Three", "测试 学生"];
const SCORES: &str = "101=10 102=6 103=0 104=10";

/// Each student's files. `name` is given the student's index, the attempt, a running number and the file.
fn download(name: impl Fn(usize, usize, usize, &str) -> Option<String>) -> Entries {
    let zipped =
        zip(&entries(&[("hw/main.cpp", MAIN), ("hw/twice.h", RIGHT), ("__MACOSX/hw/._main.cpp", "")]));
    let files: [(usize, usize, &str, &[u8]); 9] = [
        (0, 0, "main.cpp", MAIN.as_bytes()),
        (0, 0, "twice.h", WRONG.as_bytes()),
        (0, 1, "main.cpp", MAIN.as_bytes()),
        (0, 1, "twice.h", RIGHT.as_bytes()),
        (1, 1, "main.cpp", MAIN.as_bytes()),
        (1, 1, "twice.h", SQUARES.as_bytes()),
        (2, 1, "main.cpp", MAIN.as_bytes()),
        (2, 1, "twice.h", WRONG.as_bytes()),
        (3, 1, "my_hw - 1.zip", &zipped),
    ];
    let named = files.iter().enumerate().filter_map(|(number, &(student, attempt, file, content))| {
        Some((name(student, attempt, number, file)?, content.to_vec()))
    });
    named.collect()
}

fn clean() -> Entries {
    download(|student, attempt, _, file| (attempt == 1).then(|| format!("{}/{file}", 101 + student)))
}

fn canvas() -> Entries {
    download(|student, attempt, number, file| {
        let name = NAMES[student].to_lowercase().replace(' ', "");
        let file = if (student, attempt) == (0, 1) { file.replacen('.', "-1.", 1) } else { file.to_owned() };
        let late = if student == 1 { "_LATE" } else { "" };
        Some(format!("{name}{late}_{}_{}_{file}", 101 + student, 9997 + number))
    })
}

fn moodle(between: &str) -> Entries {
    download(|student, attempt, _, file| {
        (attempt == 1)
            .then(|| format!("{}_{}_assignsubmission_file{between}{file}", NAMES[student], 101 + student))
    })
}

fn blackboard() -> Entries {
    let day = |attempt| ["09", "12"][attempt];
    let mut files = download(|student, attempt, _, file| {
        Some(format!("HW_1_{}_attempt_2025-10-{}-10-22-00_{file}", 101 + student, day(attempt)))
    });
    files.push((
        "HW_1_103_attempt_2025-10-12-10-22-00.txt".into(),
        format!("Name: {} (103)\n", NAMES[2]).into(),
    ));
    files
}

fn brightspace(between: &str) -> Entries {
    let time = |attempt| ["Sep 30, 2025 1159 PM", "Oct 12, 2025 905 AM"][attempt];
    download(|student, attempt, _, file| {
        Some(format!("{}-5000 - {} - {}{between}{file}", 101 + student, NAMES[student], time(attempt)))
    })
}

#[test]
fn every_system_gives_the_grades_of_a_clean_folder() {
    let desk = Desk::new();
    let wrapped =
        |files: Entries| files.into_iter().map(|(name, content)| (format!("hw 1/{name}"), content)).collect();
    let systems = [
        clean(),
        canvas(),
        moodle("/"),
        moodle("_/"),
        moodle("_"),
        blackboard(),
        brightspace("/"),
        brightspace(" - "),
    ];
    for (index, files) in systems.into_iter().enumerate() {
        files.iter().for_each(|(name, content)| desk.write(&format!("{index}/{name}"), content));
        desk.write("class.zip", zip(&files));
        desk.write("class.tar.gz", tar_gz(&wrapped(files)));
        for path in [&index.to_string(), "class.zip", "class.tar.gz"] {
            // After the first, nothing can be built: the cleaned files must be the very same.
            let graded = if path == "0" { desk.grade(path) } else { desk.rescore(path) };
            assert_eq!(graded.scores(), SCORES, "{index} as {path}");
            assert!(graded.results["unrecognised"].is_null());
        }
    }
    let graded = desk.rescore("7");
    assert_eq!(graded.of("104")["name"], NAMES[3]);
    assert_says(&graded.of("101")["notes"], "Of 2 attempts, graded the latest: Oct 12, 2025 905 AM.");
    let graded = desk.rescore("1");
    assert_says(&graded.of("101")["notes"], "Read twice-1.h as twice.h.");
    assert_eq!(graded.of("102")["late"], serde_json::json!({"penalty": 0}));
}

#[test]
fn a_canvas_download_fills_a_canvas_export() {
    let desk = Desk::new();
    let mut files = canvas();
    files.extend(entries(&[
        ("five_105_777_report.pdf", "%PDF"),
        ("six_106_text.html", "<p>"),
        ("stray.txt", ""),
    ]));
    desk.write("class.zip", zip(&files));
    let export = "Student,ID,Section,HW 1 (7)\nPoints Possible,,,5\nA,101,x,\nB,102,x,\nC,103,x,\nE,105,x,\nG,107,x,4\n";
    desk.write("export.csv", export);
    let graded = desk.grade("class.zip --gradebook export.csv");
    assert_eq!(graded.scores(), format!("{SCORES} 105=no-source 106=no-source"));
    assert_says(&graded.of("105")["error"], "report.pdf");
    assert_eq!(graded.results["unrecognised"][0]["entry"], "stray.txt");
    assert_eq!(
        desk.read("out/gradebook.csv"),
        "Student,ID,Section,HW 1 (7)\nPoints Possible,,,5\nA,101,x,5\nB,102,x,3\nC,103,x,0\nE,105,x,\nG,107,x,4\n"
    );
    for said in [
        "stray.txt",
        "105 (E): no-source",
        "no submission, and left as they were: 107",
        "not in the gradebook: 104",
    ] {
        assert_says(&graded.printed, said);
    }
    assert_says(
        desk.rescore("class.zip").printed,
        "gradebook.csv is from an earlier run's copy of export.csv",
    );
}

#[test]
fn the_late_policy_goes_by_the_attempt_that_is_graded() {
    let desk = Desk::new();
    let mut files = blackboard();
    files.push(("HW_1_102_attempt_2025-10-30-10-22-00_report.pdf".into(), Vec::new()));
    desk.write("class.zip", zip(&files));
    desk.write(
        "out/overrides.toml",
        "[late]\ndue = 2025-10-10\npercent_per_day = 10\nextensions = { 104 = 1 }\n",
    );
    let graded = desk.grade("class.zip");
    assert_eq!(graded.scores(), "101=8 102=4 103=0 104=9");
    assert_says(&graded.of("102")["notes"], "the latest with source");
    assert_says(desk.read("out/feedback/101.txt"), "2 days late");
    desk.write("class.zip", zip(&canvas()));
    let graded = desk.rescore("class.zip");
    assert_eq!(graded.scores(), SCORES);
    assert_says(graded.printed, "the late policy was not applied");
}

#[test]
fn a_hostile_entry_harms_only_its_owner() {
    let desk = Desk::new();
    let nested = (0..6).fold(b"x".to_vec(), |inner, _| zip(&entries(&[("a.zip", inner)])));
    let mut bomb = zip(&entries(&[("main.cpp", MAIN), ("zeros", "0")]));
    let last = bomb.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    bomb[last + 24..last + 28].copy_from_slice(&(1u32 << 31).to_le_bytes());
    let mut files = entries(&[
        ("s01/main.cpp", MAIN),
        ("s01/twice.h", RIGHT),
        ("s02/../s01/twice.h", WRONG),
        ("../escaped.cpp", MAIN),
        (desk.path("rooted.cpp").to_str().unwrap(), MAIN),
        ("s05.7z", "7z"),
        ("s06.class", ""),
    ]);
    files.extend([("s03.zip".into(), nested), ("s04.zip".into(), bomb)]);
    let mut class = zip::ZipWriter::new_append(Cursor::new(zip(&files))).unwrap();
    let options = zip::write::SimpleFileOptions::default();
    class.add_symlink("s07/twice.h", "../s01/twice.h", options).unwrap();
    class.start_file("s07/main.cpp", options).unwrap();
    class.write_all(MAIN.as_bytes()).unwrap();
    desk.write("in/class.zip", class.finish().unwrap().into_inner());

    let graded = desk.grade("in/class.zip");
    let refused = "s02=no-source s03=no-source s04=no-source s05=no-source s06=no-source";
    assert_eq!(graded.scores(), format!("s01=10 {refused} s07=build-failed"));
    for (id, why) in
        [("s02", "climbs out"), ("s03", "nested"), ("s04", "512 MB"), ("s05", "s05.7z"), ("s06", "s06.class")]
    {
        assert_says(&graded.of(id)["error"], why);
    }
    assert_eq!(graded.results["unrecognised"].as_array().unwrap().len(), 2);
    assert!(!desk.path("escaped.cpp").exists() && !desk.path("rooted.cpp").exists());
}

#[cfg(unix)]
#[test]
fn repositories_are_students_and_a_link_to_one_is_not() {
    let desk = Desk::with_class(&[("hw-s01", RIGHT), ("hw-s01/.git/old", WRONG)]);
    std::os::unix::fs::symlink("hw-s01", desk.path("class/hw-s02")).unwrap();
    std::fs::create_dir(desk.path("class/hw-s03")).unwrap();
    let graded = desk.grade("class --sources");
    assert_eq!(graded.scores(), "hw-s01=10 hw-s02=no-source hw-s03=no-source");
    assert_eq!(desk.read("out/sources/hw-s01/twice.h"), RIGHT);
    assert_eq!(desk.path("out/sources/hw-s01").read_dir().unwrap().count(), 2);
}

#[test]
fn the_instructors_own_files_are_no_students() {
    let desk = Desk::new();
    desk.hand_in("s01", RIGHT);
    desk.write("export.csv", "Student,ID,SIS Login ID,HW\nA,1,s01,\n");
    for _ in 0..2 {
        let graded = desk.grade(". --gradebook export.csv");
        assert_eq!(graded.scores(), "s01=10");
        assert!(graded.results["unrecognised"].is_null());
    }
    assert_says(desk.read("out/gradebook.csv"), "A,1,s01,10");
}

#[cfg(unix)]
#[test]
fn students_text_stays_text() {
    let shouting =
        "int twice(int n) { puts(\"=1+1 <script>alert(1)</script> \\033]0;x\\007\\001\"); return n; }";
    let desk = Desk::with_class(&[("=1+1", shouting), ("<script>alert(2)\x1b[2J", shouting)]);
    let graded = desk.grade("class");
    let junit = desk.rescore("class --format junit").printed;
    assert_says(&junit, "&lt;script&gt;alert(1)");
    assert_says(&junit, "&lt;script&gt;alert(2)");
    assert_says(desk.read("out/grades.csv"), "\n'=1+1,graded,0,10,0,0\n");
    let files = ["out", "out/feedback"].into_iter().flat_map(|folder| desk.path(folder).read_dir().unwrap());
    for path in files.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()) {
        let content = std::fs::read_to_string(&path).unwrap();
        let is_markup = path.extension().is_some_and(|extension| extension == "html");
        assert!(!content.contains(['\x1b', '\x01', '\x07']), "{path:?}");
        assert!(!(is_markup && content.contains("<script>alert")), "{path:?}");
        assert!(!path.to_str().unwrap().contains(['<', '\x1b']), "{path:?}");
    }
    assert!(!(graded.printed + &junit).contains(['\x1b', '\x01', '\x07']));
}

#[test]
fn feedback_holds_nothing_hidden_and_no_one_else() {
    let desk = Desk::with_class(&[("s01", SQUARES), ("s02", SQUARES)]);
    desk.write(
        "out/overrides.toml",
        "[[override]]\nstudents = ['s01', 's02']\ncriterion = 'large'\nscore = 1\n",
    );
    assert_says(desk.grade("class").results, SECRET);
    let feedback = desk.read("out/feedback/s01.txt");
    assert_says(&feedback, "hidden scenario");
    for secret in [SECRET, "80834", "s02"] {
        assert!(!feedback.contains(secret), "{feedback}");
    }
}

#[test]
fn formats_print_their_report_and_nothing_else() {
    let desk = Desk::with_class(&[("s01", RIGHT), ("s02", SQUARES)]);
    assert_eq!(desk.grade("class --format json").printed, desk.read("out/results.json"));
    assert_eq!(
        desk.read("out/grades.csv"),
        "id,status,score,max,small,large\ns01,graded,10,10,6,4\ns02,graded,6,10,6,0\n"
    );
    let junit = desk.rescore("class --format junit").printed;
    assert!(junit.starts_with("<?xml") && junit.trim_end().ends_with("</testsuites>"), "{junit}");
    assert_says(&junit, "tests=\"4\"");
    assert_eq!(junit.matches("<failure").count(), 1);
    assert_says(&junit, "<property name=\"score\" value=\"6\"/>");
}

#[test]
fn bad_input_is_named_before_anything_is_written() {
    let desk = Desk::with_class(&[("s01", RIGHT)]);
    desk.write("empty/.DS_Store", "");
    desk.write("broken.zip", "PK\x03\x04");
    desk.write("grades.csv", "name,grade\n");
    for (words, why) in [
        ("nowhere", "cannot read nowhere"),
        ("empty", "no submissions in empty"),
        ("broken.zip", "damaged"),
        ("class/s01/main.cpp", "mazegrade check"),
        ("class --gradebook grades.csv", "neither a Canvas export"),
        ("class --overrides nowhere.toml", "cannot read nowhere.toml"),
        ("class --only s09", "no student `s09`"),
        ("class --jobs 0", "--jobs"),
    ] {
        assert_says(desk.refusal(words), why);
        assert!(!desk.path("out").exists(), "{words}");
    }
    mazegrade().args(["grade", "mouse-rase"]).arg(desk.path("class")).assert().code(2);
}

#[test]
fn inputs_are_never_written_over() {
    let desk = Desk::with_class(&[("s01", RIGHT)]);
    desk.write("out/grades.csv", "Student,ID,HW\nA,1,\n");
    desk.hand_in("out/sources/s01", RIGHT);
    assert_says(desk.refusal("class --gradebook out/grades.csv"), "would replace");
    assert_says(desk.refusal("out/sources --sources"), "would replace");
    assert_says(desk.refusal("class --sources"), "in the way");
    assert_says(desk.refusal("out"), "the class's own");
}

#[test]
fn a_wrapper_folder_is_told_from_a_class_of_one() {
    let desk = Desk::new();
    for (names, ids) in [
        (&["class/s01/a.pdf", "class/s02.pdf", "README.txt"][..], "s01=no-source s02=no-source"),
        (&["hw/all/s01.zip", "hw/all/s02.zip"], "s01=no-source s02=no-source"),
        (&["s01/src/a.pdf", "s01/docs/a.pdf"], "s01=no-source"),
        (&["s01/a.pdf", "s01/b.pdf"], "s01=no-source"),
        (&["s01/hw/a.pdf", "s02.pdf"], "s01=no-source s02=no-source"),
    ] {
        desk.write("class.zip", zip(&names.iter().map(|name| (name.to_string(), Vec::new())).collect()));
        assert_eq!(desk.grade("class.zip").scores(), ids, "{names:?}");
    }
    ["s01", "s02", "s03"].iter().for_each(|id| desk.write(&format!("unpacked/class/{id}/a.pdf"), ""));
    assert_says(desk.grade("unpacked").printed, "class was graded as one submission");
    desk.write("downloads/submissions.zip", zip(&entries(&[("one_101_5001_a.pdf", "")])));
    assert_eq!(desk.grade("downloads").scores(), "101=no-source");
}

#[test]
fn check_takes_an_archive() {
    let desk = Desk::new();
    desk.write("s01.tar.gz", tar_gz(&entries(&[("hw/main.cpp", MAIN), ("hw/twice.h.txt", RIGHT)])));
    let result = crate::support::check(desk.path("doubling").to_str().unwrap(), &desk.path("s01.tar.gz"));
    assert_eq!((&result["id"], &result["score"]), (&"s01".into(), &10.into()));
}
