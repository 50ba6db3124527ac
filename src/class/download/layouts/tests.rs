use super::*;

/// A name, with `/` after a folder's and `|` before a file's content.
impl Listed for &str {
    fn name(&self) -> &str {
        self.split(['/', '|']).next().unwrap()
    }
    fn is_folder(&self) -> bool {
        self.ends_with('/')
    }
    fn text(&self) -> Option<String> {
        self.split_once('|').map(|(_, content)| content.to_owned())
    }
}

/// Each entry goes with `id|name|file`, or with nothing if it is no student's.
#[track_caller]
fn check(layout: Layout, cases: &[(&str, &str)]) {
    let (entries, expected): (Vec<&str>, Vec<&str>) = cases.iter().copied().unzip();
    let (found, labels) = recognise(&entries);
    let shown = |label: Label| {
        let late = if label.late { "|late" } else { "" };
        format!("{}|{}|{}{late}", label.id, label.name.unwrap_or_default(), label.file.unwrap_or_default())
    };
    assert_eq!(
        labels.into_iter().map(|label| label.map(shown).unwrap_or_default()).collect::<Vec<_>>(),
        expected
    );
    assert_eq!(found, layout);
}

#[test]
fn canvas_names() {
    check(
        Layout::Canvas,
        &[
            ("onetest_101_5001_MouseRace-1.java", "101|onetest|MouseRace-1.java"),
            ("tëst_two_LATE_102_5002_my_maze.h", "102|tëst_two|my_maze.h|late"),
            ("student_3_103_5003_9_main.cpp", "103|student_3|9_main.cpp"),
            ("学生_104_5004_20251234_lab.cpp", "104|学生|20251234_lab.cpp"),
            ("anon_aB3xZ_5005_a.zip", "aB3xZ||a.zip"),
            ("LATE_anon_106_5006_a.zip", "106||a.zip|late"),
            ("seven_107_text.html", "107|seven|text.html"),
            ("eight_108_0_link.html", "108|eight|link.html"),
            ("_109_5009_a.rs", "109||a.rs"),
            ("notes.txt", ""),
        ],
    );
}

#[test]
fn a_small_canvas_class_with_short_ids_and_stray_files() {
    check(
        Layout::Canvas,
        &[
            ("one_7_501_2025_a.cpp", "7|one|2025_a.cpp"),
            ("two_8_502_a.cpp", "8|two|a.cpp"),
            ("export.csv", ""),
            ("handout.pdf", ""),
            ("notes.txt", ""),
        ],
    );
}

#[test]
fn moodle_names() {
    check(
        Layout::Moodle,
        &[
            ("Test_One 2_11_assignsubmission_file/", "11|Test_One 2|"),
            ("Tëst Two_12_assignsubmission_file_/", "12|Tëst Two|"),
            ("Tëst Two_13_assignsubmission_file_my_maze.h", "13|Tëst Two|my_maze.h"),
            ("Default group_assignsubmission_file/", "Default group|Default group|"),
            ("Four_14_assignsubmission_onlinetext_onlinetext.html", "14|Four|onlinetext.html"),
        ],
    );
}

#[test]
fn blackboard_names() {
    check(
        Layout::Blackboard,
        &[
            ("HW_1_s_01_attempt_2025-10-10-10-22-00_a_b.java", "s_01||a_b.java"),
            ("HW_1_t02_attempt_2025-10-10-10-22-00.txt", "t02||"),
        ],
    );
    check(
        Layout::Blackboard,
        &[
            ("HW_s_01_attempt_2025-10-10-10-22-00.txt|Name: Test (One) (s_01)", "s_01|Test (One)|"),
            ("HW_s_02_attempt_2025-10-10-10-22-00_a.java", "s_02||a.java"),
        ],
    );
}

#[test]
fn brightspace_names() {
    check(
        Layout::Brightspace,
        &[
            ("31-900 - Test - One - Oct 10, 2025 1022 AM/", "31|Test - One|"),
            (
                "32-900 - Two-Test - Oct 9, 2025 105 PM - lab 2025 - final.zip",
                "32|Two-Test|lab 2025 - final.zip",
            ),
            ("33-900 - Drei - 9. Okt 2025 1305/", "33|Drei|"),
            ("34-900 - Four 101234567- Oct 10, 2025 1022 AM/", "34|Four 101234567|"),
            (
                "35-900 - N0123456 - Five 2025- Oct 10, 2025 1022 AM - a.java",
                "35|N0123456 - Five 2025|a.java",
            ),
            ("index.html", ""),
        ],
    );
}

#[test]
fn prairielearn_and_quiz_names() {
    check(
        Layout::PrairieLearn,
        &[
            ("s_01@example.edu_1_mouse_race_1_2_my_race.h", "s_01@example.edu||my_race.h"),
            ("s02@example.edu_1_one_1_1_77_a.cpp", "s02@example.edu||one/a.cpp"),
            ("s02@example.edu_1_two_1_4_78_a.cpp", "s02@example.edu||two/a.cpp"),
        ],
    );
    check(
        Layout::Canvas,
        &[("one_test101_question_77_5001_my_race.h", "101|one_test|my_race.h"), ("notes.txt", "")],
    );
}

#[test]
fn an_unknown_systems_files_are_told_from_students_own() {
    assert!(looks_generated(&["4471-1-s01-main.cpp", "4472-1-s02-main.cpp", "notes.txt"]));
    assert!(looks_generated(&["s01.main.cpp", "s01.race.h"]));
    assert!(!looks_generated(&["hw3-s01/", "20251234.zip", "s03_lab_2.java"]));
}

#[test]
fn plain_entries_that_would_collide_keep_their_whole_names() {
    check(
        Layout::Plain,
        &[
            ("a.java", "a.java||a.java"),
            ("a/", "a||"),
            ("a.java.zip", "a.java.zip||a.java.zip"),
            ("b.tar.gz", "b||b.tar.gz"),
            ("c.d/", "c.d||"),
        ],
    );
}

#[test]
fn dated_files_are_no_canvas_download() {
    check(
        Layout::Plain,
        &[
            ("a_2025_10_x.zip", "a_2025_10_x||a_2025_10_x.zip"),
            ("b_2025_10_x.zip", "b_2025_10_x||b_2025_10_x.zip"),
        ],
    );
}
