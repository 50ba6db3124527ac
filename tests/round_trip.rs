//! One class of 30, in 15 pairs, from each system's download and export to the files that it takes back.

use crate::classroom::*;
use std::collections::BTreeMap;
use std::io::Read;

const PAIRS: std::ops::Range<usize> = 0..15;
const STUDENTS: std::ops::RangeInclusive<usize> = 1..=30;
/// Its style is not scored, so it has no final grade.
const UNMARKED: usize = 14;

fn pair_of(student: usize) -> usize {
    (student - 1) / 2
}

/// The member who hands the work in.
fn sender(pair: usize) -> usize {
    2 * pair + 1 + pair % 2
}

fn team(pair: usize) -> String {
    format!("Team {}", char::from(b'A' + pair as u8))
}

fn work(pair: usize) -> (&'static str, usize) {
    if pair == 4 { (BROKEN, 0) } else { [(RIGHT, 10), (SQUARES, 6), (WRONG, 0)][pair % 3] }
}

fn grade_of(pair: usize) -> usize {
    work(pair).1 + pair % 6
}

fn marked_students() -> impl Iterator<Item = usize> {
    STUDENTS.filter(|student| pair_of(*student) != UNMARKED)
}

struct System {
    /// A pair's id in the results.
    id: fn(usize) -> String,
    /// The name in the download of a pair's file.
    entry: fn(usize, &str) -> String,
    header: &'static str,
    row: fn(usize) -> String,
    /// The title of the grades' column, in which the assignment is out of 30.
    column: &'static str,
    has_own_groups: bool,
}

/// Checks the grades to upload, and returns them with the printed summary.
fn round_trip(desk: &Desk, system: &System) -> (Vec<BTreeMap<String, String>>, String) {
    // Only the findings are kept from one system to the next.
    let _ = std::fs::remove_file(desk.path("out/.mazegrade-store/roster.json"));
    let files =
        |pair| [((system.entry)(pair, "main.cpp"), MAIN), ((system.entry)(pair, "twice.h"), work(pair).0)];
    desk.write("class.zip", zip(&entries(&PAIRS.flat_map(files).collect::<Vec<_>>())));
    desk.write(
        "export.csv",
        STUDENTS.map(system.row).fold(system.header.to_owned(), |sheet, row| sheet + "\n" + &row),
    );
    let member = |student| format!("{},s{student:02}\n", team(pair_of(student)));
    desk.write("groups.csv", format!("group,student\n{}", STUDENTS.map(member).collect::<String>()));
    let ruling = |pair| {
        format!(
            "[[override]]\nstudent = '{}'\ncriterion = 'style'\nscore = {}\n",
            (system.id)(pair),
            pair % 6
        )
    };
    desk.write("out/overrides.toml", PAIRS.filter(|pair| *pair != UNMARKED).map(ruling).collect::<String>());

    let choices = if system.has_own_groups { "" } else { " --groups groups.csv --column doubl" };
    let printed = desk.grade(&format!("class.zip --gradebook export.csv{choices}")).printed;
    let mut upload = csv::Reader::from_path(desk.path("out/upload/grades.csv")).unwrap();
    assert!(!upload.headers().unwrap().as_slice().contains("Quiz"));
    let mut rows: Vec<BTreeMap<String, String>> = upload.deserialize().map(Result::unwrap).collect();
    rows.retain(|row| row.values().all(|cell| cell != "Points Possible"));
    let grades: Vec<&str> = rows.iter().map(|row| row[system.column].as_str()).collect();
    let expected: Vec<String> =
        marked_students().map(|student| (2 * grade_of(pair_of(student))).to_string()).collect();
    assert_eq!(grades, expected, "{printed}");
    for (row, student) in rows.iter().zip(marked_students()) {
        assert!(row.values().any(|cell| cell.contains(&format!("s{student:02}"))), "{row:?}");
    }
    (rows, printed)
}

/// Each file of the feedback to upload.
fn letters(desk: &Desk) -> BTreeMap<String, String> {
    let mut zip =
        zip::ZipArchive::new(std::fs::File::open(desk.path("out/upload/feedback.zip")).unwrap()).unwrap();
    let count = zip.len();
    let letter = |index| {
        let (mut file, mut text) = (zip.by_index(index).unwrap(), String::new());
        file.read_to_string(&mut text).unwrap();
        assert!(!text.contains(SECRET));
        (String::from_utf8(file.name_raw().to_vec()).unwrap(), text)
    };
    (0..count).map(letter).collect()
}

fn score_line(pair: usize) -> String {
    format!("Score: {} / 15", grade_of(pair))
}

#[test]
fn every_system_gets_the_same_grades_and_each_members_feedback() {
    let desk = Desk::new();
    desk.write("doubling/spec.toml", format!("{SPEC}{STYLE}"));
    canvas(&desk);
    moodle(&desk);
    brightspace(&desk);
    blackboard(&desk);
}

fn canvas(desk: &Desk) {
    let system = System {
        id: |pair| (100 + sender(pair)).to_string(),
        entry: |pair, file| {
            format!(
                "team_{}_{}_{file}",
                100 + sender(pair),
                5000 + 2 * pair - usize::from(file != "main.cpp")
            )
        },
        header: "Student,ID,SIS Login ID,Quiz (6),Doubling (7)\nPoints Possible,,,5,30",
        row: |student| format!("\"S{student:02}, Test\",{},s{student:02},4,9", 100 + student),
        column: "Doubling (7)",
        has_own_groups: false,
    };
    assert_says(round_trip(desk, &system).1, "Re-Upload Submissions");
    assert!(desk.read("out/gradebook.csv").ends_with(",129,s29,4,9\n\"S30, Test\",130,s30,4,9\n"));
    let letters = letters(desk);
    assert_eq!(letters.len(), 28);
    for student in marked_students() {
        let letter = &letters[&format!("stest_{}_{}_main.cpp", 100 + student, 5000 + 2 * pair_of(student))];
        assert!(
            letter.contains(&format!("// {}", score_line(pair_of(student)))) && letter.ends_with(MAIN),
            "{letter}"
        );
    }
}

fn moodle(desk: &Desk) {
    // Each group's number is also that of a participant in another group.
    let system = System {
        id: |pair| (130 - pair).to_string(),
        entry: |pair, file| format!("{}_{}_assignsubmission_file/{file}", team(pair), 130 - pair),
        header: "Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade,Grade can be changed,\
                 Last modified (submission),Last modified (grade),Feedback comments",
        row: |student| {
            let (id, team) = (100 + student, team(pair_of(student)));
            format!(
                "Participant {id},Test S{student:02},s{student:02}@example.edu,Submitted,{team},,30,Yes,-,-,"
            )
        },
        column: "Grade",
        has_own_groups: true,
    };
    let (rows, printed) = round_trip(desk, &system);
    assert_says(printed, "Upload multiple feedback files in a zip");
    let letters = letters(desk);
    assert_eq!(letters.len(), 28);
    for (row, student) in rows.iter().zip(marked_students()) {
        let letter =
            &letters[&format!("Test S{student:02}_{}_assignsubmission_file/feedback.txt", 100 + student)];
        assert_says(letter, &score_line(pair_of(student)));
        assert_says(&row["Feedback comments"], &score_line(pair_of(student)));
    }
}

fn brightspace(desk: &Desk) {
    fn folder(pair: usize) -> String {
        format!("{}-900 - Test S{:02} - Oct 10, 2025 1022 AM", 7000 + pair, sender(pair))
    }
    let system = System {
        id: |pair| (7000 + pair).to_string(),
        entry: |pair, file| format!("{}/{file}", folder(pair)),
        header: "OrgDefinedId,Username,Last Name,First Name,Quiz Points Grade <Numeric MaxPoints:5>,\
                 Doubling Points Grade <Numeric MaxPoints:30>,End-of-Line Indicator",
        row: |student| format!("#{},#s{student:02},S{student:02},Test,4,,#", 9000 + student),
        column: "Doubling Points Grade <Numeric MaxPoints:30>",
        has_own_groups: false,
    };
    assert_says(round_trip(desk, &system).1, "Add Feedback Files");
    let letters = letters(desk);
    assert_eq!(letters.len(), 14);
    for pair in PAIRS.filter(|pair| *pair != UNMARKED) {
        assert_says(&letters[&format!("{}/feedback.txt", folder(pair))], &score_line(pair));
    }
}

fn blackboard(desk: &Desk) {
    let system = System {
        id: |pair| format!("s{:02}", sender(pair)),
        entry: |pair, file| format!("HW_s{:02}_attempt_2025-10-10-10-22-00_{file}", sender(pair)),
        header: "Last Name,First Name,Username,Quiz [Total Pts: 5 Score] |6,Doubling [Total Pts: 30 Score] |7",
        row: |student| format!("S{student:02},Test,s{student:02},4,Needs Grading"),
        column: "Doubling [Total Pts: 30 Score] |7",
        has_own_groups: false,
    };
    let (rows, printed) = round_trip(desk, &system);
    assert_says(printed, "Work Offline");
    for (row, student) in rows.iter().zip(marked_students()) {
        assert_says(&row["Feedback to Learner"], &score_line(pair_of(student)));
        assert_says(desk.read(&format!("out/feedback/s{student:02}.txt")), &score_line(pair_of(student)));
    }
    assert!(!desk.path("out/upload/feedback.zip").exists(), "another system's is left");
}

#[test]
fn a_moodle_worksheet_tells_how_late_work_is() {
    let desk = Desk::new();
    desk.hand_in("class/Test One_101_assignsubmission_file", RIGHT);
    desk.hand_in("class/Test Two_102_assignsubmission_file", RIGHT);
    desk.write(
        "export.csv",
        "Identifier,Full name,Grade,Maximum Grade,Last modified (submission)\n\
         Participant 101,Test One,,10,\"Monday, 13 October 2025, 12:05 AM\"\n\
         Participant 102,Test Two,,10,\"Friday, 10 October 2025, 11:59 PM\"\n",
    );
    desk.write("out/overrides.toml", "[late]\ndue = 2025-10-10\npercent_per_day = 10\n");
    assert_eq!(desk.grade("class --gradebook export.csv").scores(), "101=7 102=10");
}
