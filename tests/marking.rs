//! Marking a class with `mazegrade review`.

use crate::browser::Browser;
use crate::classroom::*;
use crate::review::Review;
use serde_json::{Value, json};

const WORDS: &str = "class --gradebook export.csv";
const HEADER: &str = "Student,ID,SIS Login ID,HW (7)\nPoints Possible,,,15\n";

/// Graded, with `style` left for a person. The students are s01, s02 and so on.
fn class_of(work: &[&str]) -> Desk {
    let desk = Desk::new();
    desk.write("doubling/spec.toml", format!("{SPEC}{STYLE}"));
    for (header, number) in work.iter().zip(1..) {
        desk.hand_in(&format!("class/s{number:02}"), header);
    }
    desk.write(
        "export.csv",
        HEADER.to_owned() + &(1..=work.len()).map(|number| row(number, "")).collect::<String>(),
    );
    desk.grade(WORDS);
    desk
}

fn row(number: usize, grade: impl ToString) -> String {
    format!("Test S{number:02},{},s{number:02},{}\n", 100 + number, grade.to_string())
}

/// `login=grade` for each student in the file to upload.
fn uploaded(desk: &Desk) -> String {
    let sheet = desk.read("out/upload/grades.csv");
    let grades = sheet.lines().skip(2).map(|line| line.split(',').skip(2).collect::<Vec<_>>().join("="));
    grades.collect::<Vec<_>>().join(" ")
}

fn wait_until_saved(browser: &mut Browser) {
    browser.wait_for("document.getElementById('saving').textContent === 'Saved'");
}

fn style_of(number: usize) -> f64 {
    (number * 7 % 11) as f64 / 2.0
}

/// Types each student's score for style, a key at a time.
fn mark(browser: &mut Browser, students: std::ops::RangeInclusive<usize>) {
    for number in students {
        assert_eq!(browser.texts(".panel h1"), [format!("Test S{number:02}")]);
        style_of(number).to_string().chars().for_each(|key| browser.press(&key.to_string()));
        browser.press("Enter");
    }
}

#[test]
fn thirty_students_are_marked_by_keyboard_through_a_reload_and_a_restart() {
    let work =
        |number: usize| if number == 4 { (BROKEN, 0.0) } else { [(RIGHT, 10.0), (SQUARES, 6.0)][number % 2] };
    let desk = class_of(&(1..=30).map(|number| work(number).0).collect::<Vec<_>>());
    let own_words = format!("{}\n# Ask about s09.\n", desk.read("out/overrides.toml"));
    desk.write("out/overrides.toml", &own_words);
    let (review, mut browser) = (Review::start(&desk), Browser::start());
    browser.visit(&review.address);
    browser.press("m");
    browser.wait_for_text(".work .line", "int twice(int n)");
    assert_eq!(browser.texts(".panel .about, #progress"), ["0 of 30 marked", "Clear names"]);

    browser.keys("3 . 5 Tab");
    browser.type_in("Name the <b>steps</b>.");
    browser.keys("Enter ArrowDown");
    assert_eq!(browser.values(".panel input"), ["3.5", "Name the <b>steps</b>."]);
    browser.keys("Enter Ctrl+z");
    assert_eq!(browser.values(".panel input"), ["", ""]);
    browser.keys("1 . 5 Tab ArrowDown Enter");
    mark(&mut browser, 3..=3);
    browser.wait_for_text(".work", "The program does not build");
    mark(&mut browser, 4..=9);

    // 45 is no score, and the 4 on the way to it must not stand.
    browser.press("4");
    wait_until_saved(&mut browser);
    assert_says(uploaded(&desk), "s10=14");
    browser.keys("5 Enter");
    browser.wait_for_text(".panel .trouble", "from 0 to 5");
    browser.wait_for("saver.due().length === 0 && course.saved('s10', 'style') === null");
    assert!(!uploaded(&desk).contains("s10"));
    browser.reload();
    assert_eq!(browser.values(".panel .points"), ["45"]);
    mark(&mut browser, 10..=18);
    assert_eq!(browser.complaints, Vec::<Value>::new());

    let first_address = review.address.clone();
    browser.call("Log.disable", json!({}));
    drop(review);
    mark(&mut browser, 19..=21);
    browser.wait_for_text("#tray", "has stopped");
    let review = Review::start(&desk);
    assert_ne!(review.address, first_address);
    browser.visit(&review.address);
    browser.press("m");
    browser.wait_for_text("#progress", "21 of 30 marked");
    mark(&mut browser, 22..=30);
    wait_until_saved(&mut browser);
    assert_eq!(browser.texts("#progress"), ["All 30 marked"]);

    let rows: String = (1..=30).map(|number| row(number, work(number).1 + style_of(number))).collect();
    assert_eq!(desk.read("out/upload/grades.csv"), format!("{HEADER}{rows}"));
    assert!(desk.read("out/overrides.toml").starts_with(&own_words));
    assert_says(desk.read("out/feedback/s02.txt"), "Name the <b>steps</b>.");
    review.stop();
    let marked: Value = serde_json::from_str(&desk.read("out/results.json")).unwrap();
    assert_eq!(desk.rescore(WORDS).results["submissions"], marked["submissions"]);
}

#[test]
fn a_group_ruling_spares_those_left_out_and_those_with_a_ruling_of_their_own() {
    let desk = class_of(&[SQUARES; 4]);
    let style = "[[override]]\nstudents = ['s01', 's02', 's03', 's04']\ncriterion = 'style'\nscore = 5\n";
    let own = "[[override]]\nstudent = 's02'\ncriterion = 'large'\nscore = 1\ncomment = 'On appeal.'\n";
    desk.write("out/overrides.toml", format!("{style}{own}"));
    let (review, mut browser) = (Review::start(&desk), Browser::start());
    browser.visit(&review.address);
    browser.focus("#mistakes summary");
    browser.press("Enter");
    browser.wait_for_text("#mistakes .members", "keeps 1");
    assert_eq!(browser.texts("#mistakes .members a"), ["Test S01", "Test S02", "Test S03", "Test S04"]);
    let toggle = |browser: &mut Browser, number: usize| {
        browser.focus(&format!("#mistakes .members li:nth-child({number}) input"));
        browser.press(" ");
        wait_until_saved(browser);
    };
    toggle(&mut browser, 3);
    browser.focus("#mistakes .points");
    browser.press("3");
    wait_until_saved(&mut browser);
    assert_eq!(uploaded(&desk), "s01=14 s02=12 s03=11 s04=14");
    assert_says(desk.read("out/overrides.toml"), "students = [\"s01\", \"s04\"]");
    toggle(&mut browser, 2);
    assert_eq!(uploaded(&desk), "s01=14 s02=14 s03=11 s04=14");
    toggle(&mut browser, 2);
    assert_eq!(uploaded(&desk), "s01=14 s02=12 s03=11 s04=14");

    // The overview follows, and editing a score keeps its comment.
    browser.wait_for("document.querySelector('.figures :nth-child(4) dd').textContent === '12.75'");
    browser.keys("m Escape /");
    browser.type_in("s02");
    browser.press("Enter");
    browser.wait_for_text("#student h1", "Test S02");
    browser.evaluate("location.hash += '/large'");
    browser.wait_for("document.querySelector('.chooser select').value === 'large'");
    browser.keys("r 2");
    browser.wait_for_text(".score", "13 / 15");
    assert_says(desk.read("out/overrides.toml"), "score = 2\ncomment = \"On appeal.\"");
    assert_eq!(browser.texts(".replay").len(), 1);
    assert_eq!(browser.texts(".grade .tag"), ["overridden"]);
    assert_eq!(browser.complaints, Vec::<Value>::new());
}

/// A change of one student's style, by someone who has seen this score there.
fn change(student: &str, score: f64, seen: Option<f64>) -> Value {
    let ruling = |score| json!({"score": score, "comment": ""});
    json!([{"student": student, "criterion": "style", "ruling": ruling(score), "seen": [seen.map(ruling)], "shared": false}])
}

#[test]
fn two_tabs_a_hand_edit_a_run_and_a_kill_lose_nothing() {
    let desk = class_of(&[RIGHT; 4]);
    let review = Review::start(&desk);
    let opened_in_an_editor = desk.read("out/overrides.toml");
    review.rule(&change("s01", 1.0, None));
    assert_says(review.rule(&change("s01", 2.0, None)).1, "changed elsewhere");
    assert_says(review.rule(&change("s02", 6.0, None)).1, "from 0 to 5");

    let by_hand = "\n[[override]] # by email\nstudent = 's02'\ncriterion = 'style'\nscore = ";
    let half_written = desk.read("out/overrides.toml") + by_hand;
    desk.write("out/overrides.toml", &half_written);
    let (status, why) = review.rule(&change("s03", 3.0, None));
    assert!(status == 409 && why.contains("overrides.toml"), "{why}");
    assert_eq!(desk.read("out/overrides.toml"), half_written);
    desk.write("out/overrides.toml", half_written + "2\n");
    review.rule(&change("s03", 3.0, None));
    assert_eq!(uploaded(&desk), "s01=11 s02=12 s03=13");

    desk.hand_in("class/s04", BROKEN);
    desk.grade(WORDS);
    review.rule(&change("s04", 4.0, None));
    let whole = desk.read("out/overrides.toml");
    desk.write("out/overrides.toml", opened_in_an_editor);
    review.rule(&json!([]));
    assert_eq!(desk.read("out/set-aside/overrides.toml"), whole);
    desk.write("out/overrides.toml", whole);
    review.rule(&change("s01", 5.0, Some(1.0)));
    drop(review);

    assert_eq!(uploaded(&desk), "s01=15 s02=12 s03=13 s04=4");
    assert_says(desk.read("out/overrides.toml"), by_hand);
    Review::start(&desk).stop();
    assert_says(desk.read("out/results.json"), "style is set to 5 of 5");
}

#[test]
fn only_the_printed_address_is_served() {
    let desk = class_of(&[RIGHT]);
    let review = Review::start(&desk);
    let (host, token) = review.parts();
    let ruling = change("s01", 1.0, None).to_string();
    for head in [
        format!("GET / HTTP/1.1\r\nHost: {host}"),
        format!("POST /{}/rulings HTTP/1.1\r\nHost: {host}", "0".repeat(token.len())),
        format!("POST /{token}/rulings HTTP/1.1\r\nHost: example.invalid"),
        format!("POST /{token}/rulings HTTP/1.1\r\nHost: {host}\r\nOrigin: http://example.invalid"),
        format!("POST /{token}/rulings HTTP/1.1\r\nHost: {host}\r\nOrigin: null"),
    ] {
        assert_eq!(review.answer(&head, &ruling).0, 403, "{head}");
    }
    assert_eq!(uploaded(&desk), "");
    let own = format!("POST /{token}/rulings HTTP/1.1\r\nHost: {host}\r\nOrigin: http://{host}");
    assert_eq!((review.answer(&own, &ruling).0, uploaded(&desk)), (200, "s01=11".to_owned()));
}

#[test]
fn replay_finds_a_student_by_name() {
    let desk = class_of(&[RIGHT, SQUARES]);
    let replay = |who: &str| {
        let mut command = crate::support::mazegrade();
        command.current_dir(desk.path("")).args(["replay", "--class", "out", "--student", who]).assert()
    };
    replay("s02 test").success().stdout(predicates::str::contains("s02 (Test S02), large"));
    replay("Test").code(2).stderr(predicates::str::contains("fits 2 students"));
}

#[test]
fn a_search_puts_an_exact_id_first_and_a_second_tab_must_choose() {
    let desk = Desk::with_class(&[("101", SQUARES), ("21", SQUARES), ("210", SQUARES), ("121", SQUARES)]);
    desk.write("doubling/spec.toml", format!("{SPEC}{STYLE}"));
    desk.grade("class");
    let (review, mut browser) = (Review::start(&desk), Browser::start());
    browser.visit(&review.address);
    browser.keys("/ 2 1");
    assert_eq!(browser.texts("#roster tbody th"), ["21", "121", "210"]);
    browser.press("Enter");
    browser.wait_for_text("#student h1", "21");

    // The page is kept from hearing of the other tab's ruling before it makes its own.
    browser.evaluate("saver.follow = async () => false");
    browser.press("r");
    browser.press("3");
    wait_until_saved(&mut browser);
    review.rule(&change("21", 1.0, Some(3.0)));
    browser.keys(". 5");
    browser.wait_for_text("#tray", "Changed elsewhere, to 1.");
    assert_says(desk.read("out/grades.csv"), "\n21,graded,7,");
    browser.focus("#tray li button");
    browser.press("Enter");
    wait_until_saved(&mut browser);
    assert_says(desk.read("out/grades.csv"), "\n21,graded,9.5,");
}
