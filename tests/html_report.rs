//! `report.html` in a real browser, worked by the keyboard.

use crate::browser::Browser;
use crate::classroom::*;
use crate::review::Review;
use crate::support::{mazegrade, repository};
use serde_json::{Value, json};

const MARKUP: &str = "</script><script>alert(1)</script><!--<img src=x onerror=alert(2)>";
const HOSTILE_NAME: &str = "<img src=x onerror=alert(3)>\u{202e}\"<!--";
const IDS: &str = "#roster tbody th";

/// 101 is right, 102 and 1000 share a mistake, and 103 prints markup. Only 101 has been scored for style.
fn moodle_class() -> Desk {
    let desk = Desk::new();
    let hostile = format!("// {MARKUP} \u{202e}\x1b\nint twice(int n) {{ puts(\"{MARKUP}\"); return 0; }}\n");
    let students =
        [("Tëst", 101, RIGHT), ("B", 102, SQUARES), (HOSTILE_NAME, 103, &hostile), ("A", 1000, SQUARES)];
    let files = students.iter().flat_map(|(name, id, header)| {
        let folder = format!("{name}_{id}_assignsubmission_file");
        entries(&[(format!("{folder}/main.cpp"), MAIN), (format!("{folder}/twice.h"), header)])
    });
    desk.write("class.zip", zip(&files.collect()));
    desk.write("doubling/spec.toml", format!("{SPEC}{STYLE}"));
    desk.write("out/overrides.toml", "[[override]]\nstudent = 101\ncriterion = 'style'\nscore = 5\n");
    desk.grade("class.zip");
    desk
}

fn open_student(browser: &mut Browser, link: &str, id: &str) {
    browser.focus(link);
    browser.press("Enter");
    wait_for_student(browser, id);
}

fn wait_for_student(browser: &mut Browser, id: &str) {
    browser.wait_for(&format!("document.title.startsWith('{id} ')"));
}

#[test]
fn a_class_is_reviewed_by_keyboard_and_its_text_stays_text() {
    let desk = moodle_class();
    let mut browser = Browser::start();
    browser.open(&desk.path("out/report.html"));
    shows_the_class(&mut browser);
    sorts_and_searches(&mut browser);
    keeps_text_as_text(&mut browser);

    // A group is ruled on by pasting the page's lines, and 103 has a draft of its own.
    keeps_drafts_and_their_criterion(&mut browser);
    browser.focus("#attention .group summary");
    browser.press("Enter");
    browser.wait_for_text("#attention .members", "keeps 1");
    browser.focus("#attention .points");
    browser.type_in("4.5");
    browser.press("Tab");
    browser.type_in("Say \"why\" \\ é");
    assert_says(browser.texts("#tray summary").concat(), "3 rulings not saved");
    let lines = browser.texts("#tray pre").concat();
    desk.write("out/overrides.toml", desk.read("out/overrides.toml") + "\n" + &lines);
    let graded = desk.rescore("class.zip");
    assert_eq!(graded.scores(), "1000=10.5 101=15 102=10.5 103=1");
    assert_says(desk.read("out/feedback/102.txt"), "Say \"why\" \\ é");
    browser.open(&desk.path("out/report.html"));
    assert_eq!(browser.texts("#roster .tag"), [""; 0], "scoring style overrides nothing");
    assert_eq!(browser.texts("#tray"), [""; 0], "a draft that has been pasted is no longer offered");
    assert_eq!(browser.complaints, Vec::<Value>::new());

    // Were a script ever to slip into the page, the policy would stop it.
    let tampered =
        desk.read("out/report.html").replace("<body>", "<body><script>window.hasRun = true</script>");
    desk.write("tampered.html", tampered);
    browser.call("Log.disable", json!({}));
    browser.open(&desk.path("tampered.html"));
    assert_eq!(browser.evaluate("window.hasRun"), Value::Null);
}

fn keeps_drafts_and_their_criterion(browser: &mut Browser) {
    open_student(browser, "#roster a[href$='103']", "103");
    browser.keys("r 1 Enter p");
    wait_for_student(browser, "102");
    assert_eq!(browser.values(".chooser :is(select, .points)"), ["style", ""]);
    browser.evaluate("history.back()");
    wait_for_student(browser, "103");
    browser.reload();
    wait_for_student(browser, "103");
    assert_eq!(browser.values(".chooser :is(select, .points)"), ["style", "1"]);
    browser.press("Escape");
    browser.wait_for("!document.getElementById('class').hidden");
}

fn shows_the_class(browser: &mut Browser) {
    assert_eq!(browser.texts(".figures dd"), ["4", "3", "15", "15"]);
    assert_eq!(browser.texts(".rates .number"), ["75%", "25%", "25%"]);
    assert_eq!(browser.attribute(".histogram li:nth-child(5)", "title"), "From 40%: 0 final, 2 provisional");
    assert_eq!(browser.texts("#attention .what"), ["style review"]);
    assert_eq!(browser.texts("#mistakes .group:first-child :is(.size, .what)"), ["2 students", "large −4"]);
    assert_eq!(browser.texts("#roster .tag"), ["provisional"; 3]);
    assert_eq!(browser.evaluate("document.getElementById('student').childElementCount"), 0);
}

fn sorts_and_searches(browser: &mut Browser) {
    browser.focus("#roster th button");
    browser.press("Enter");
    assert_eq!(browser.texts(IDS), ["101", "102", "103", "1000"]);
    for key in ["Tab", "Tab", "Enter"] {
        browser.press(key);
    }
    assert_eq!(browser.texts(IDS), ["103", "1000", "102", "101"]);
    browser.press("Enter");
    assert_eq!(browser.texts(IDS), ["101", "1000", "102", "103"]);

    browser.press("/");
    browser.type_in("10");
    assert_eq!(browser.texts(IDS).len(), 4);
    assert_eq!(
        browser.evaluate(
            "document.querySelector('#roster tbody tr').getBoundingClientRect().bottom < innerHeight"
        ),
        true
    );
    browser.focus("#roster th button");
    browser.press("/");
    browser.type_in("TEST");
    assert_eq!(browser.texts(IDS), ["101"]);
    browser.focus("#roster th button");
    browser.press("/");
    browser.type_in("large review");
    assert_eq!(browser.texts(IDS), ["1000", "102", "103"]);
    browser.press("Enter");
    wait_for_student(browser, "1000");
    assert_eq!(browser.texts(".grade p"), ["6 / 15", "provisional"]);
    assert_says(browser.texts(".rubric tfoot").concat(), "provisional");
    browser.press("n");
    wait_for_student(browser, "102");
    browser.press("n");
    wait_for_student(browser, "103");
}

/// On the page of student 103, which it leaves.
fn keeps_text_as_text(browser: &mut Browser) {
    assert_eq!(browser.texts("h1"), [HOSTILE_NAME.replace('\u{202e}', r"\u{202e}")]);
    assert_eq!(browser.texts(".differs .expected")[0], "4");
    assert_eq!(browser.texts(".differs .actual")[0], MARKUP);
    browser.focus(".file:last-child summary");
    browser.press("Enter");
    browser.wait_for("document.querySelector('.line') !== null");
    assert_eq!(browser.texts(".line")[0], format!(r"// {MARKUP} \u{{202e}}\u{{1b}}"));
    assert_eq!(browser.evaluate("document.querySelectorAll('img, script:not([type])').length"), 1);
    assert_eq!(browser.evaluate(r"/[\u202e\x1b]/.test(document.documentElement.textContent)"), false);
    browser.press("Escape");
    browser.wait_for("document.activeElement.textContent === '103'");
}

/// Grades one student, whose files are a fixture's with an edit in each that has the old text.
fn grade_edited(desk: &Desk, spec: &str, edits: &[(&str, &str)]) {
    for file in repository(&format!("fixtures/{spec}/submissions/cpp-plain")).read_dir().unwrap() {
        let file = file.unwrap();
        let source = std::fs::read_to_string(file.path()).unwrap();
        let edited = edits.iter().fold(source, |source, (old, new)| source.replace(old, new));
        desk.write(&format!("{spec}-class/s01/{}", file.file_name().display()), edited);
    }
    let words = ["grade", spec, &format!("{spec}-class"), "--out", &format!("{spec}-out")];
    mazegrade().current_dir(desk.path("")).args(words).assert().success();
}

/// What the first replay's two drawings say of themselves.
fn mazes(browser: &mut Browser) -> [Value; 2] {
    ["expected", "actual"]
        .map(|side| browser.attribute(&format!(".replay:focus .{side} .maze"), "aria-label"))
}

#[test]
fn a_loss_is_replayed_on_a_drawn_maze() {
    let desk = Desk::new();
    let gives_way = ("maze[row][col] == '#'", "maze[row][col] == '#' && !(row == 3 && col == 7)");
    grade_edited(&desk, "mouse-race", &[gives_way, ("makeMove", "go")]);
    grade_edited(&desk, "room-maze", &[("if (hasWall(currentRoom_, room)) return false;", "")]);
    let mut browser = Browser::start();

    browser.open(&desk.path("mouse-race-out/report.html"));
    open_student(&mut browser, "#roster a", "s01");
    browser.focus(".replay");
    let at = |row: u8, column: u8| format!("A maze with the player in row {row}, column {column}");
    assert_eq!(mazes(&mut browser), [at(3, 6), at(3, 7)]);
    assert_eq!(browser.texts(".ring").len(), 4);
    assert!(browser.texts(".differs .expected").iter().any(|line| line.contains(['%', '!'])));
    browser.press("ArrowLeft");
    assert_eq!(mazes(&mut browser), [at(3, 6), at(3, 6)]);
    assert_eq!(browser.texts(".ring, .differs"), [""; 0]);
    for key in ["Home", "ArrowLeft", "ArrowRight"] {
        browser.press(key);
    }
    assert_eq!(mazes(&mut browser), [at(1, 2), at(1, 2)]);
    assert_eq!(browser.texts(".caption"), ["Move 1 of 8, after typing e"]);
    browser.focus(".place button");
    browser.press("Enter");
    assert_eq!(browser.texts(".line.marked:focus"), ["class MouseRace {"]);

    browser.open(&desk.path("room-maze-out/report.html"));
    browser.evaluate("location.hash = 'student/s01/walls'");
    wait_for_student(&mut browser, "s01");
    let [expected, actual] = mazes(&mut browser);
    assert_ne!(expected, actual);
    let printed = browser.texts(".replay:focus td.actual");
    let room = printed.iter().find_map(|line| line.strip_prefix("Mouse: ")).unwrap();
    assert_eq!(actual, format!("A maze with the mouse in {room}"));
    assert_eq!(browser.texts(".replay:focus .actual .room").len(), 25);
    assert_eq!(browser.texts(".replay:focus .actual line.partition").len(), 8);
    browser.press("Home");
    assert_eq!(mazes(&mut browser), ["A maze with the mouse in a1"; 2]);
    reads_each_way_to_print_a_maze(&mut browser);
    assert_eq!(browser.complaints, Vec::<Value>::new());
}

/// However it is printed, a right maze has its player in the right cell and no cell marked.
fn reads_each_way_to_print_a_maze(browser: &mut Browser) {
    let expected = "#####\n# % #\n#  $#\n#####";
    let respelled = |glyphs: [&str; 4]| -> String {
        let spell = |glyph| "# %$".find(glyph).map_or("\n", |index| glyphs[index]);
        expected.chars().map(spell).collect()
    };
    for actual in [
        format!("*********\n* HELLO *\n*********\n{expected}\nScore: 0"),
        format!("Move: {expected}"),
        format!("  {}", expected.replace('\n', "\n  ")),
        respelled(["X", ".", "M", "C"]),
        respelled(["# ", "  ", "% ", "$ "]).replace(" \n", "\n"),
        format!("next? {}", respelled(["██", "  ", "🐭", "🧀"])),
        respelled(["🧱", "⬜", "🐭", "🧀"]),
    ] {
        let steps = json!([{"expected": expected, "actual": actual}]);
        let legend = json!([["#", "wall"], [" ", "floor"], ["%", "player"], ["$", "goal"]]);
        let drawn = browser.evaluate(&format!(
            "[tilePicture({{steps: {steps}}}, new Map({legend})).draw('actual', 0)]
                .flatMap(maze => [maze.ariaLabel, maze.querySelectorAll('.ring').length])"
        ));
        assert_eq!(drawn, json!(["A maze with the player in row 1, column 2", 0]), "{actual}");
    }
}

/// Puts a witness of the test's own in the findings, which `review` takes as they are.
#[test]
fn a_replay_draws_the_judges_boards_and_marks_only_its_lines() {
    let desk = Desk::with_class(&[("s01", SQUARES)]);
    desk.grade("class");
    let kept = desk.path("out/.mazegrade-store/findings").read_dir().unwrap().next().unwrap().unwrap().path();
    let mut findings: Value = serde_json::from_slice(&std::fs::read(&kept).unwrap()).unwrap();
    let board = |middle: &str| json!({"from": 1, "to": 4, "rows": ["X  ", middle, "   "]});
    findings["findings"][1]["losses"][0]["witness"] = json!({
        "seed": 7, "force_seed": true, "keys": [], "ends_input": true,
        "steps": [
            {"expected": "Welcome", "actual": "Hello"},
            {"expected": "Board\nX..\n.O.\n...\nBye\nCafé: 12 €", "actual": "Now\nX|_|_\n_|_|O\n_|_|_\nSo long\nCafé: 13 €"},
        ],
        "marks": {"expected": [2, 5], "actual": [2, 5]},
        "boards": [[null, null], [board(" O "), board("  O")]],
    });
    std::fs::write(kept, findings.to_string()).unwrap();
    let (review, mut browser) = (Review::start(&desk), Browser::start());
    browser.visit(&format!("{}#student/s01/large", review.address));
    wait_for_student(&mut browser, "s01");
    assert_eq!(browser.texts(".actual .token"), ["X", "O"]);
    assert_eq!(browser.texts(".actual .ring").len(), 2);
    assert_eq!(browser.texts("td.marked"), [".O.", "_|_|O", "Café: 12 €", "Café: 13 €"]);
    assert_eq!(browser.texts("td mark"), ["2", "3"]);
    assert_eq!(browser.texts("td.actual"), ["Now", "_|_|O", "So long", "Café: 13 €"]);
    assert_says(browser.texts(".caption").concat(), "after the end of the input");
    assert_says(browser.texts(".loss").concat(), "found on a forced seed");
    browser.press("Home");
    assert_eq!(browser.texts(".differs"), [""; 0]);
    assert_eq!(browser.complaints, Vec::<Value>::new());
}
