//! Inputs that have broken other autograders, each from a public bug report. All are edits of
//! correct Mouse Race solutions, graded once as one class with far more jobs than cores.

use crate::classroom::{Desk, Graded, assert_says, entries, zip};
use crate::support::{lost, mazegrade, repository};
use serde_json::Value;
use std::sync::LazyLock;

const JAVA: &str = "java-plain/MouseRace.java";
const CPP: &str = "cpp-plain/MouseRace.cpp";

struct Class {
    graded: Graded,
    /// Each file that the run wrote, by its name in the output folder.
    written: Vec<(String, String)>,
    graded_alone: Graded,
}

static CLASS: LazyLock<Class> = LazyLock::new(|| {
    let desk = Desk::new();
    for (name, content) in submissions() {
        desk.write(&format!("class/{name}"), content);
    }
    let grade = |words: &str| {
        let mut command = mazegrade();
        desk.finish(
            command
                .current_dir(desk.path(""))
                .args(["grade", "mouse-race", "class", "--out", "out"])
                .args(words.split(' ')),
        )
    };
    let graded = grade("--jobs 16");
    let files = walkdir::WalkDir::new(desk.path("out")).into_iter().map(|entry| entry.unwrap().into_path());
    let named = |path: std::path::PathBuf| {
        let name = path.strip_prefix(desk.path("out")).unwrap().to_str().unwrap().replace('\\', "/");
        (name, std::fs::read_to_string(&path).unwrap())
    };
    let written = files.filter(|path| path.is_file()).map(named).collect();
    Class { graded, written, graded_alone: grade("--jobs 1 --only new-scanner --only wrong-score") }
});

fn solution(path: &str) -> String {
    std::fs::read_to_string(repository("fixtures/mouse-race/submissions").join(path)).unwrap()
}

fn edited(path: &str, edits: &[(&str, &str)]) -> String {
    edits.iter().fold(solution(path), |source, (old, new)| {
        assert!(source.contains(old), "{path} has no `{old}`");
        source.replacen(old, new, 1)
    })
}

fn submissions() -> Vec<(&'static str, Vec<u8>)> {
    let java = |old, new: &str| edited(JAVA, &[(old, new)]).into_bytes();
    let cpp = |old, new| edited(CPP, &[(old, new)]).into_bytes();
    let stdio = |file: &str| solution(&format!("cpp-stdio/{file}")).into_bytes();
    let rust_flush = "io::stdout().flush().unwrap();";
    let windows = edited(CPP, &[("was \" << score << endl", "was \" << score")]);
    let chatter = "StringBuilder log = new StringBuilder(); \
        for (int i = 0; i < 50000; i++) log.append(\"debug \").append(i).append('\\n'); System.out.print(log);";
    let hoard = "java.util.List<long[]> all = new java.util.ArrayList<>(); while (score == 0) all.add(new long[1 << 22]);";
    let scanner = "Scanner keyboard = new Scanner(System.in);";
    let wrapped = entries(&[
        ("hw/MouseRace.java", solution(JAVA)),
        ("__MACOSX/hw/._MouseRace.java", "\0\x05\x16\x07".into()),
    ]);
    vec![
        ("new-scanner.java", java("keyboard.nextLine()", "new Scanner(System.in).nextLine()")),
        ("ignores-end.cpp", solution(CPP).into_bytes()),
        ("blank-lines.cpp", cpp("<< endl;", "<< endl; for (;;) cout << string(4096, '\\n');")),
        ("debug-lines/MouseRace.java", java(scanner, &format!("{scanner} {chatter}"))),
        (
            "raw-bytes.cpp",
            cpp(
                "cout << \"Your current",
                "cout << \"\\xdb\\x1b[2J\\nYour current score: \" << score * 2 << endl; //",
            ),
        ),
        ("latin-1/MouseRace.java", [b"// caf\xe9\n", solution(JAVA).as_bytes()].concat()),
        ("marked/MouseRace.java", format!("\u{feff}{}", solution(JAVA)).into_bytes()),
        ("crlf.cpp", windows.replace("<< endl", "<< \"  \\r\\n\"").into_bytes()),
        ("println/MouseRace.java", java("System.out.print(\"Select", "System.out.println(\"Select")),
        ("unflushed-c/main.cpp", stdio("main.cpp")),
        ("unflushed-c/race.cpp", stdio("race.cpp")),
        ("unflushed-c/race.h", stdio("race.h")),
        ("unflushed-rust.rs", edited("rust-plain/main.rs", &[(rust_flush, "")]).into_bytes()),
        ("package/src/hw1/MouseRace.java", format!("package hw1;\n{}", solution(JAVA)).into_bytes()),
        ("wrapped.zip", zip(&wrapped)),
        ("hoarder/MouseRace.java", java(scanner, &format!("{scanner} {hoard}"))),
        ("renamed-java/MouseRace-1.java", solution(JAVA).into_bytes()),
        ("renamed-header/main.cpp", stdio("main.cpp")),
        ("renamed-header/race.cpp", stdio("race.cpp")),
        ("renamed-header/race-2.h", stdio("race.h")),
        (
            "farewell/MouseRace.java",
            java("was \" + score);", "was \" + score); System.out.println(\"Thanks!\\nPlayed 1 game.\");"),
        ),
        ("wrong-score/MouseRace.java", java("score--;", "score -= score == -2 ? 2 : 1;")),
    ]
}

fn result(id: &str) -> &'static Value {
    CLASS.graded.of(id)
}

fn written(name: &str) -> &'static str {
    &CLASS.written.iter().find(|(other, _)| other == name).unwrap().1
}

fn criterion(id: &str, criterion: &str) -> &'static Value {
    result(id)["criteria"].as_array().unwrap().iter().find(|found| found["id"] == criterion).unwrap()
}

#[track_caller]
fn assert_full_marks(id: &str) {
    assert_eq!(result(id)["score"], 100, "{}", written(&format!("feedback/{id}.txt")));
}

/// hyperskill/hs-test 12
#[test]
fn a_new_scanner_for_each_move() {
    assert_full_marks("new-scanner");
}

/// NatTuck/bottlenose-classic 43
#[test]
fn a_read_loop_that_ignores_the_end_of_input() {
    assert_full_marks("ignores-end");
    // A run that the wall clock had to end would not have been kept.
    assert!(!written(".mazegrade-store/roster.json").contains("\"met_wall_clock\":true"));
}

/// France-ioi/taskgrader 80
#[test]
fn blank_lines_without_end() {
    assert_says(&criterion("blank-lines", "moves")["message"], "printed more than 16 MB");
    for id in ["maze", "moves", "walls", "move-cost", "ending"] {
        assert_eq!(criterion("blank-lines", id)["score"], 0, "{id}");
    }
}

/// Submitty/Submitty 6234
#[test]
fn fifty_thousand_debug_lines() {
    assert_full_marks("debug-lines");
    assert!(result("debug-lines").to_string().len() + written("feedback/debug-lines.txt").len() < 20_000);
}

/// troeger/opensubmit 247
#[test]
fn byte_219_and_a_screen_clear() {
    assert_eq!(result("raw-bytes")["status"], "graded");
    assert_says(written("feedback/raw-bytes.txt"), "█");
    // Each was read as UTF-8, so none holds the byte.
    for content in CLASS.written.iter().map(|(_, content)| content).chain([&CLASS.graded.printed]) {
        assert!(!content.contains('\x1b') && !content.contains("\\u001b"));
    }
}

/// jplag/JPlag 1435
#[test]
fn a_legacy_byte_or_a_byte_order_mark_in_java() {
    for (id, note) in [("latin-1", "windows-1252"), ("marked", "byte-order mark")] {
        assert_full_marks(id);
        assert_says(&result(id)["notes"], note);
    }
}

/// drop-project-edu/drop-project 102
#[test]
fn crlf_trailing_spaces_and_no_final_newline() {
    assert_full_marks("crlf");
}

/// cs50/problems 385
#[test]
fn print_or_println_for_the_prompt() {
    assert_full_marks("new-scanner");
    assert_full_marks("println");
}

/// cksystemsteaching/selfie 338
#[test]
fn a_prompt_that_is_not_flushed() {
    assert_full_marks("unflushed-c");
    assert_full_marks("unflushed-rust");
    assert_says(written("feedback/unflushed-rust.txt"), "flush");
}

/// nus-cs2103-AY2324S2/forum 357
#[test]
fn a_java_package() {
    assert_full_marks("package");
}

/// drop-project-edu/drop-project 123
#[test]
fn a_zip_from_a_mac() {
    assert_full_marks("wrapped");
}

/// ioi/isolate 14
#[test]
fn java_under_a_memory_limit() {
    assert_full_marks("println");
    assert_says(&criterion("hoarder", "moves")["message"], "memory");
}

/// pc2ccs/pc2v9 128
#[test]
fn sixteen_jobs_give_the_grade_of_one() {
    for id in ["new-scanner", "wrong-score"] {
        assert_eq!(CLASS.graded_alone.of(id), result(id));
    }
}

/// instructure/canvas-lms 2310
#[test]
fn files_that_canvas_renamed() {
    for (id, note) in
        [("renamed-java", "MouseRace-1.java as MouseRace.java"), ("renamed-header", "race-2.h as race.h")]
    {
        assert_full_marks(id);
        assert_says(&result(id)["notes"], note);
    }
}

/// cs50/check50 374
#[test]
fn output_after_the_game_ends() {
    assert_full_marks("farewell");
}

/// foundation50/classroom50 1044
#[test]
fn a_wrong_score_on_the_third_move_shows_the_keys() {
    assert_eq!(lost(result("wrong-score")), ["move-cost"]);
    let keys = criterion("wrong-score", "move-cost")["losses"][0]["witness"]["keys"].as_array().unwrap();
    let keys: Vec<&str> = keys.iter().map(|key| key.as_str().unwrap()).collect();
    assert_eq!(keys.len(), 3);
    assert_says(written("feedback/wrong-score.txt"), &keys.join(" "));
    assert_says(&CLASS.graded.printed, &keys.join(" "));
}
