use super::*;

const CANVAS: &str = "\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),HW 1 (8),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,5.00,20.00,(read only)
\"One, Tést\",1,007,s01@example.edu,A,4.50,,90.00
\"One, Tést\",2,008,s02,A,EX,3.00,
Three,3,009,s03,B,,EX,
Four,4,010,s04,B,,11.00,
";

const MOODLE: &str = "\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,Last modified (submission),Last modified (grade),Feedback comments
Participant 1,Tést One,s01@example.edu,Submitted,,10.00,Yes,\"Friday, 10 October 2025, 10:22 AM\",-,
Participant 2,Tést Two,s02@example.edu,Submitted,,10.00,Yes,-,-,
";

fn student(id: &str, score: f64) -> SubmissionResult {
    SubmissionResult { id: id.to_owned(), score, max: 100.0, ..SubmissionResult::default() }
}

fn parse(bytes: &[u8], column: Option<&str>, layout: Layout) -> Result<Gradebook, String> {
    Gradebook::parse(bytes, &Wanted { column, spec: ["Room Maze", "room-maze"] }, layout)
}

fn named(id: &str, name: &str, score: f64) -> SubmissionResult {
    SubmissionResult { name: Some(name.to_owned()), ..student(id, score) }
}

fn filled(book: &Gradebook, layout: Layout, class: &[SubmissionResult], groups: &[Group]) -> Filled {
    let authors = class.iter().map(|result| Author { id: &result.id, name: result.name.as_deref() });
    let credits = credits(&authors.collect::<Vec<_>>(), layout, Some(book), groups);
    let mut filled = book.fill(class, &credits, &vec!["<b>Good</b>\n=1+1"; class.len()]).unwrap();
    filled.warnings.extend(credits.warnings);
    filled
}

/// The whole export, and the warnings.
fn fill(bytes: &[u8], column: Option<&str>, layout: Layout, class: &[SubmissionResult]) -> (String, String) {
    let filled = filled(&parse(bytes, column, layout).unwrap(), layout, class, &[]);
    (String::from_utf8(filled.whole).unwrap(), filled.warnings.join("\n"))
}

/// The file to upload, and the warnings.
fn upload(sheet: &str, column: Option<&str>, layout: Layout, class: &[SubmissionResult]) -> (String, String) {
    let filled = filled(&parse(sheet.as_bytes(), column, layout).unwrap(), layout, class, &[]);
    (String::from_utf8(filled.upload).unwrap(), filled.warnings.join("\n"))
}

#[test]
fn canvas_gets_scaled_grades_and_nothing_else_changes() {
    let provisional = SubmissionResult { provisional: true, ..student("2", 50.0) };
    let class = [student("1", 102.5), provisional, student("3", 10.0), student("9", 10.0)];
    let (content, warnings) = fill(CANVAS.as_bytes(), Some("hw 1"), Layout::Canvas, &class);
    assert_eq!(content, CANVAS.replace("4.50,,", "4.50,20.5,"));
    assert_eq!(
        warnings,
        "Not final, so left as they were in the gradebook: 2 (One, Tést): provisional, holds 3.00.\n\
         Excused in the gradebook, and left so: 3 (Three).\n\
         In the gradebook with no submission, and left as they were: 4 (Four).\n\
         Graded, but not in the gradebook: 9."
    );
}

#[test]
fn only_final_grades_are_exported() {
    let grade = |status, overridden| {
        let result = SubmissionResult { status, overridden, ..student("1", 20.0) };
        fill(MOODLE.as_bytes(), None, Layout::Moodle, &[result]).0.contains("Submitted,2,")
    };
    assert_eq!(
        [Status::BuildFailed, Status::NoSource, Status::GraderError].map(|status| grade(status, None)),
        [true, false, false]
    );
    assert!(grade(Status::NoSource, Some(crate::score::results::Overridden::default())));
}

#[test]
fn moodle_is_capped_in_any_language() {
    let german = MOODLE.replace("Participant ", "Teilnehmer/in").replace(
        "Identifier,Full name,Email address,Status,Grade,Maximum Grade",
        "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung",
    );
    for worksheet in [MOODLE, &german] {
        let (content, warnings) =
            fill(worksheet.as_bytes(), None, Layout::Moodle, &[student("1", 105.0), student("2", 96.0)]);
        assert_eq!(
            content,
            worksheet.replacen(",,10.00", ",10,10.00", 1).replacen(",,10.00", ",9.6,10.00", 1)
        );
        assert_eq!(warnings, "Capped at the maximum, since Moodle refuses more: 1 (Tést One): 10.5.");
    }
}

#[test]
fn a_sheet_saved_by_a_spreadsheet_keeps_its_own_style() {
    let saved = "sep=;\r\nGrades;;\r\n;;\r\nSTUDENT;Id;hw (8)\r\nPoints Possible;;12,5\r\n;;\r\nTést, One;1001,0;\r\n";
    let legacy = encoding_rs::WINDOWS_1252.encode(saved).0.into_owned();
    let utf16: Vec<u8> = format!("\u{feff}{saved}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [legacy, utf16, format!("\u{feff}{saved}").into_bytes()] {
        let (content, _) = fill(&bytes, None, Layout::Canvas, &[student("1001", 50.0)]);
        assert_eq!(
            content,
            "\u{feff}STUDENT;Id;hw (8)\r\nPoints Possible;;12,5\r\nTést, One;1001,0;6,25\r\n"
        );
    }
}

#[test]
fn folders_match_logins_unless_that_could_mean_two_students() {
    let class = [student("S01", 50.0), student("010", 100.0)];
    let (content, _) = fill(CANVAS.as_bytes(), Some("HW 1 (8)"), Layout::Plain, &class);
    assert_eq!(content, CANVAS.replace("4.50,,", "4.50,10,").replace("11.00", "20"));
    let twins = CANVAS.replace("s02", "s01@other.example.edu");
    let (content, warnings) = fill(twins.as_bytes(), Some("HW 1"), Layout::Plain, &class[..1]);
    assert_eq!(content, twins);
    assert!(warnings.contains("could go to the wrong student: S01: could be 1 or 2."), "{warnings}");
}

#[test]
fn a_name_is_never_a_formula() {
    let sheet = CANVAS.replace("Three", "=1+1");
    let (content, warnings) = fill(sheet.as_bytes(), Some("HW 1"), Layout::Canvas, &[]);
    assert_eq!(content, CANVAS.replace("Three", "'=1+1"));
    assert!(warnings.contains("1 cell that a spreadsheet would run"));
}

#[test]
fn the_column_is_never_guessed() {
    let named = CANVAS.replace("HW 1", "Lab 9: Room Maze");
    assert_eq!(parse(named.as_bytes(), None, Layout::Canvas).unwrap().shape.column, 6);
    let slipped = CANVAS.replace("Four,", "Four,Test,").replace("11.00,", "11.00,1");
    for (sheet, column, layout, why) in [
        (CANVAS, None, Layout::Canvas, "several assignments. Give --column one of:\n  Quiz (7)\n  HW 1 (8)"),
        (CANVAS, Some("HW 2"), Layout::Canvas, "`HW 2` does not name"),
        (CANVAS, Some("ID"), Layout::Canvas, "`ID` does not name"),
        (CANVAS, Some("HW 1"), Layout::Moodle, "from Canvas, and the submissions are from Moodle"),
        (&slipped, Some("HW 1"), Layout::Canvas, "starts `Four` has more cells"),
        ("name,grade\ns01,\n", None, Layout::Plain, "neither a Canvas export"),
        ("PK\x03\x04", None, Layout::Plain, "Save it as CSV"),
    ] {
        let error = parse(sheet.as_bytes(), column, layout).err().unwrap();
        assert!(error.contains(why), "{error}");
    }
}

#[test]
fn the_only_column_may_be_another_assignments_so_what_it_held_is_told() {
    let sheet = "Student,ID,Quiz (7)\nPoints Possible,,5\nOne,1,4.50\nTwo,2,2.50\nThree,3,\n";
    let class = ["1", "2", "3"].map(|id| student(id, 50.0));
    assert_eq!(
        fill(sheet.as_bytes(), None, Layout::Canvas, &class).1,
        "The gradebook already had other grades in `Quiz (7)`, which were replaced: 1 (One): 4.50 by 2.5."
    );
}

#[test]
fn grades_that_cannot_be_scaled_are_a_warning() {
    let (content, warnings) = fill(b"Student,ID,HW\nOne,1,\n", None, Layout::Canvas, &[student("1", 50.0)]);
    assert_eq!(content, "Student,ID,HW\nOne,1,50\n");
    assert!(warnings.contains("no points possible for `HW`"), "{warnings}");
}

#[test]
fn the_upload_holds_one_assignment_and_only_final_grades() {
    let class = [student("1", 50.0), SubmissionResult { provisional: true, ..student("2", 50.0) }];
    assert_eq!(
        upload(CANVAS, Some("HW"), Layout::Canvas, &class).0,
        "Student,ID,SIS User ID,SIS Login ID,Section,HW 1 (8)\n    Points Possible,,,,,20.00\n\
         \"One, Tést\",1,007,s01@example.edu,A,10\n"
    );
}

#[test]
fn part_of_a_title_must_fit_one_column() {
    let sheet = "Student,ID,HW 1: Mazes (7),HW 10: More mazes (8)\nOne,1,,\n";
    let column = |part| parse(sheet.as_bytes(), Some(part), Layout::Canvas).map(|book| book.shape.column);
    assert_eq!([column("hw 1"), column("more")], [Ok(2), Ok(3)]);
    assert!(column("mazes").is_err_and(|error| error.contains("fits several")));
}

const MOODLE_GROUPS: &str = "\
Identifier,Full name,Group,Grade,Maximum Grade
Participant 7,Test One,Team B,,100
Participant 8,Test Two,Team A,,100
Participant 9,Test Three,Team A,,100
";

#[test]
fn a_moodle_groups_number_is_never_taken_for_a_participants() {
    let class = [named("7", "Team A", 100.0), named("8", "Team B", 92.0)];
    let (content, warnings) = fill(MOODLE_GROUPS.as_bytes(), None, Layout::Moodle, &class);
    assert_eq!(content, MOODLE_GROUPS.replace("A,,", "A,100,").replace("B,,", "B,92,"));
    assert_eq!(warnings, "");

    let renamed = MOODLE_GROUPS.replace("Team", "Pair");
    let ungrouped = MOODLE_GROUPS.replace("Group,", "").replace("Team A,", "").replace("Team B,", "");
    for worksheet in [renamed, ungrouped] {
        let (content, warnings) = fill(worksheet.as_bytes(), None, Layout::Moodle, &class);
        assert_eq!(content, worksheet);
        assert!(warnings.contains("could go to the wrong student: 7 (Team A)"), "{warnings}");
    }
}

#[test]
fn feedback_stays_text_below_the_instructors_own_comment() {
    let feedback = "<pre>Feedback from mazegrade<br>&lt;b&gt;Good&lt;/b&gt;<br>=1+1</pre>";
    let worksheet = MOODLE.replace("Yes,-,-,", "Yes,-,-,<p>See me.</p>");
    let (first, _) = upload(&worksheet, None, Layout::Moodle, &[student("2", 50.0)]);
    assert!(first.ends_with(&format!(",5,10.00,Yes,-,-,<p>See me.</p>{feedback}\n")), "{first}");
    assert_eq!(upload(&first, None, Layout::Moodle, &[student("2", 50.0)]).0, first);

    let title = "HW [Total Pts: 10 Score] |77";
    let sheet = format!("Last Name\tUsername\tLast Access\t{title}\nOne\ts01\t-\tNeeds Grading\n");
    assert_eq!(
        upload(&sheet, None, Layout::Blackboard, &[student("s01", 92.0)]),
        (
            format!(
                "Last Name,Username,{title},Feedback to Learner,Feedback Format\nOne,s01,9.2,{feedback},SMART_TEXT\n"
            ),
            String::new()
        )
    );
}

#[test]
fn brightspace_joins_only_a_name_that_is_unique_on_both_sides() {
    let header =
        "OrgDefinedId,Last Name,First Name,HW Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator\n";
    let sheet = format!("{header}#1,One,Tést,,#\n#2,Twin,Test,,#\n#3,Twin,Test,,#\n#4,Four,Test,,#\n");
    let names = [("4", "Test One"), ("32", "Test Twin"), ("33", "Test Four"), ("34", "Test Four")];
    let (content, warnings) =
        upload(&sheet, None, Layout::Brightspace, &names.map(|(id, name)| named(id, name, 50.0)));
    assert_eq!(content, format!("{header}#1,One,Tést,5,#\n"));
    for said in ["32 (Test Twin): could be 2 or 3", "the submissions 33 and 34 all fit 4"] {
        assert!(warnings.contains(said), "{warnings}");
    }
}

#[test]
fn a_table_of_groups_shares_a_grade_only_where_the_group_has_one_submission() {
    let sheet = "Student,ID,SIS Login ID,HW\nA,1,s01,\nB,2,s02,\nC,3,s03,\nD,4,s04,\nE,5,s05,\n";
    let groups = groups::parse(b"Team;Login\nRed;s01\nRed;S02\nRed;s09\nBlue;3\nBlue;4\nBlue;5\n").unwrap();
    let class = [student("1", 70.0), student("3", 80.0), student("4", 90.0)];
    let filled =
        filled(&parse(sheet.as_bytes(), None, Layout::Canvas).unwrap(), Layout::Canvas, &class, &groups);
    assert_eq!(
        String::from_utf8(filled.upload).unwrap(),
        "Student,ID,SIS Login ID,HW\nA,1,s01,70\nB,2,s02,70\nC,3,s03,80\nD,4,s04,90\n"
    );
    let warnings = filled.warnings.join("\n");
    assert!(warnings.contains("gradebook: s09.") && warnings.contains("Blue: 3 and 4."), "{warnings}");
    assert!(groups::parse(b"group,student\nRed,1\nBlue,1\n").is_err_and(|error| error.contains("in both")));
}
