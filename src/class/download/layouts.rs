//! How each LMS names the entries of its download.

use crate::submission::without_extension;
use jiff::civil::DateTime;
use regex::Regex;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Layout {
    /// Each entry is a submission, as with cloned repositories.
    #[default]
    Plain,
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
}

/// What an entry's name says.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Label {
    pub id: String,
    pub name: Option<String>,
    /// The attempt, as the name writes it.
    pub attempt: String,
    pub time: Option<DateTime>,
    /// Canvas counts its uploads.
    pub upload: u64,
    pub late: bool,
    /// Its name in the submission; empty for a folder that is the submission. `None` for the LMS's own record.
    pub file: Option<String>,
}

/// An entry at the top of a download.
pub trait Listed {
    fn name(&self) -> &str;
    fn is_folder(&self) -> bool;
    /// The content of a small file.
    fn text(&self) -> Option<String>;
}

type Labels = Vec<Option<Label>>;

/// The layout that explains at least half of the entries, and a label for each that it explains.
pub fn recognise<E: Listed>(entries: &[E]) -> (Layout, Labels) {
    let readers: [(Layout, fn(&[E]) -> Labels); 4] = [
        (Layout::Moodle, |entries| entries.iter().map(moodle).collect()),
        (Layout::Blackboard, blackboard),
        (Layout::Brightspace, |entries| entries.iter().map(brightspace).collect()),
        (Layout::Canvas, canvas),
    ];
    let explains_most = |labels: &Labels| labels.iter().flatten().count() * 2 >= entries.len().max(1);
    let mut tried = readers.into_iter().map(|(layout, read)| (layout, read(entries)));
    tried.find(|(_, labels)| explains_most(labels)).unwrap_or_else(|| (Layout::Plain, plain(entries)))
}

fn plain(entries: &[impl Listed]) -> Labels {
    let short = |index: usize| match &entries[index] {
        folder if folder.is_folder() => folder.name(),
        file => without_extension(file.name()),
    };
    let mut ids: Vec<&str> = (0..entries.len()).map(short).collect();
    // A whole name can collide in its turn: `a.java` with the short name of `a.java.zip`.
    loop {
        let mut uses: HashMap<&str, usize> = HashMap::new();
        ids.iter().for_each(|id| *uses.entry(id).or_default() += 1);
        let whole = ids.iter().zip(entries).map(|(id, entry)| if uses[id] > 1 { entry.name() } else { id });
        let whole: Vec<&str> = whole.collect();
        if whole == ids {
            break;
        }
        ids = whole;
    }
    let label = |(id, entry): (&str, &_)| {
        let file = if Listed::is_folder(entry) { "" } else { Listed::name(entry) };
        Some(Label { id: id.to_owned(), file: Some(file.to_owned()), ..Label::default() })
    };
    ids.into_iter().zip(entries).map(label).collect()
}

/// `{Full Name}_{participant}_assignsubmission_file_{file}`, or a folder with no file's name.
fn moodle(entry: &impl Listed) -> Option<Label> {
    let (student, rest) = entry.name().split_once("_assignsubmission_")?;
    let (name, id) = student.rsplit_once('_').filter(|(_, id)| is_number(id))?;
    let file = rest.split_once('_').map_or("", |(_, file)| file);
    let file = if file.is_empty() && !entry.is_folder() { rest } else { file };
    Some(Label {
        id: id.to_owned(),
        name: Some(name.to_owned()),
        file: Some(file.to_owned()),
        ..Label::default()
    })
}

/// `{assignment}_{username}_attempt_{time}_{file}`, beside a `{assignment}_{username}_attempt_{time}.txt`.
fn blackboard(entries: &[impl Listed]) -> Labels {
    let mut labels: Labels = entries.iter().map(|entry| blackboard_attempt(entry.name())).collect();
    // Both parts may hold underscores. The record of an attempt names the user; failing that, the
    // assignment is what all the entries start with.
    let mut students = HashMap::new();
    for (entry, label) in entries.iter().zip(&labels) {
        if let Some(record @ Label { file: None, .. }) = label
            && let Some((name, user)) = entry.text().as_deref().and_then(blackboard_student)
            && record.id.ends_with(&format!("_{user}"))
        {
            students.insert(record.id.clone(), (name, user));
        }
    }
    let heads: Vec<String> = labels.iter().flatten().map(|label| label.id.clone()).collect();
    let recorded = students.iter().map(|(head, (_, user))| head[..head.len() - user.len()].to_owned()).min();
    let starts =
        heads.first().into_iter().flat_map(|head| head.rmatch_indices('_').map(|(at, _)| &head[..=at]));
    let mut starts = recorded.as_deref().into_iter().chain(starts);
    let assignment =
        starts.find(|start| heads.iter().all(|head| head.starts_with(start))).unwrap_or_default();
    for label in labels.iter_mut().flatten() {
        (label.name, label.id) = match students.get(&label.id) {
            Some((name, user)) => (Some(name.clone()), user.clone()),
            None => (None, label.id[assignment.len()..].to_owned()),
        };
    }
    labels
}

/// The label with `{assignment}_{username}` for an id.
fn blackboard_attempt(name: &str) -> Option<Label> {
    name.match_indices("_attempt_").find_map(|(at, mark)| {
        let (attempt, rest) = name[at + mark.len()..].split_at_checked("2025-10-10-10-22-00".len())?;
        let time = DateTime::strptime("%Y-%m-%d-%H-%M-%S", attempt).ok()?;
        let file = if rest == ".txt" { None } else { Some(rest.strip_prefix('_')?.to_owned()) };
        let (id, attempt) = (name[..at].to_owned(), attempt.to_owned());
        Some(Label { id, attempt, time: Some(time), file, ..Label::default() })
    })
}

/// Reads `Name: Full Name (username)`.
fn blackboard_student(record: &str) -> Option<(String, String)> {
    let (_, student) = record.lines().next()?.split_once(':')?;
    let (name, user) = student.trim().strip_suffix(')')?.rsplit_once('(')?;
    Some((name.trim().to_owned(), user.to_owned()))
}

/// `{id}-{id} - {Full Name} - {Oct 10, 2025 1022 AM}`, a folder or followed by ` - {file}`.
fn brightspace(entry: &impl Listed) -> Option<Label> {
    static ENTRY: LazyLock<Regex> = LazyLock::new(|| {
        let time = r"(?:[^-]*[0-9]{4}[^-]*|[0-9]{4}-[0-9]{2}-[0-9]{2}[^-]*)";
        Regex::new(&format!(r"(?s)^([0-9]+)-[0-9]+ - (.+?) - ({time})(?: - (.+))?$")).unwrap()
    });
    let parts = entry.name().contains(" - ").then(|| ENTRY.captures(entry.name()))??;
    let file = parts.get(4).map(|file| file.as_str()).or(entry.is_folder().then_some(""))?;
    Some(Label {
        id: parts[1].to_owned(),
        name: Some(parts[2].to_owned()),
        attempt: parts[3].to_owned(),
        time: brightspace_time(&parts[3]),
        file: Some(file.to_owned()),
        ..Label::default()
    })
}

/// The day and the month come in either order, and the time has lost its colon.
fn brightspace_time(written: &str) -> Option<DateTime> {
    const MONTHS: [&str; 12] =
        ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
    let written = written.to_lowercase().replace('.', "");
    let runs = |is_part: fn(&char) -> bool| -> Vec<&str> {
        written.split(|letter| !is_part(&letter)).filter(|run| !run.is_empty()).collect()
    };
    let (numbers, words) = (runs(char::is_ascii_digit), runs(|letter| letter.is_alphabetic()));
    let month = words.iter().find_map(|word| MONTHS.iter().position(|month| word.starts_with(month)));
    let (year, month, day, clock) = match (month, &numbers[..]) {
        (Some(month), [day, year, clock @ ..]) => (year, month as i8 + 1, day, clock),
        (None, [year, month, day, clock @ ..]) if year.len() == 4 => (year, month.parse().ok()?, day, clock),
        _ => return None,
    };
    let clock: u16 = clock.concat().parse().ok().filter(|clock| *clock < 2400)?;
    let hour = match (clock / 100, words.last().copied()) {
        (hour, Some("am")) => hour % 12,
        (hour, Some("pm")) => hour % 12 + 12,
        (hour, _) => hour,
    };
    DateTime::new(year.parse().ok()?, month, day.parse().ok()?, hour as i8, (clock % 100) as i8, 0, 0).ok()
}

/// `{name}[_LATE]_{user}_{upload}_{file}`, or `[LATE_]anon_{user}_{upload}_{file}`.
fn canvas(entries: &[impl Listed]) -> Labels {
    let labels: Labels =
        entries.iter().map(|entry| canvas_file(entry.name()).filter(|_| !entry.is_folder())).collect();
    // `s01_2025_10_hw.zip` and `s02_2025_10_hw.zip` only look the part, and must not become one student.
    let mut names = HashMap::new();
    let is_consistent =
        labels.iter().flatten().all(|label| *names.entry(&label.id).or_insert(&label.name) == &label.name);
    if is_consistent { labels } else { Vec::new() }
}

fn canvas_file(entry: &str) -> Option<Label> {
    let parts: Vec<&str> = entry.split('_').collect();
    let last = parts.len() - 1;
    let has_upload = |at: usize| at + 1 < last && is_number(parts[at + 1]);
    let is_typed = |at: usize| at + 1 == last && matches!(parts[last], "text.html" | "link.html");
    let is_user = |at: &usize| has_upload(*at) || is_typed(*at);
    let anonymous = match parts[..] {
        ["anon", ..] => Some(1),
        ["LATE", "anon", ..] => Some(2),
        _ => None,
    };
    // A name or a file may have numbers of its own. The ids are the longest, or else the first.
    let numbered = (1..last).rev().filter(|&at| is_number(parts[at])).filter(is_user);
    let shorter_id = |&at: &usize| parts[at].len().min(parts[at + 1].len());
    let user =
        anonymous.filter(|at| is_user(at) && parts[*at] != "LATE").or(numbered.max_by_key(shorter_id))?;
    let late = parts[0] == "LATE" || (user > 1 && parts[user - 1].eq_ignore_ascii_case("late"));
    let name = parts[..user - usize::from(late)].join("_");
    let file = if has_upload(user) { user + 2 } else { last };
    Some(Label {
        id: parts[user].to_owned(),
        name: Some(name).filter(|name| !name.is_empty() && anonymous != Some(user)),
        upload: parts[user + 1].parse().unwrap_or_default(),
        late,
        file: Some(parts[file..].join("_")),
        ..Label::default()
    })
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;
    use jiff::civil::date;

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
            format!(
                "{}|{}|{}{late}",
                label.id,
                label.name.unwrap_or_default(),
                label.file.unwrap_or_default()
            )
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
                ("学生_104_5004_204_lab.cpp", "104|学生|204_lab.cpp"),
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
    fn moodle_names() {
        check(
            Layout::Moodle,
            &[
                ("Test_One 2_11_assignsubmission_file/", "11|Test_One 2|"),
                ("Tëst Two_12_assignsubmission_file_/", "12|Tëst Two|"),
                ("Tëst Two_13_assignsubmission_file_my_maze.h", "13|Tëst Two|my_maze.h"),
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
    fn brightspace_names_and_times() {
        check(
            Layout::Brightspace,
            &[
                ("31-900 - Test - One - Oct 10, 2025 1022 AM/", "31|Test - One|"),
                (
                    "32-900 - Two-Test - Oct 9, 2025 105 PM - lab 2025 - final.zip",
                    "32|Two-Test|lab 2025 - final.zip",
                ),
                ("33-900 - Drei - 9. Okt 2025 1305/", "33|Drei|"),
                ("index.html", ""),
            ],
        );
        for (written, hour) in [
            ("Oct 9, 2025 105 PM", 13),
            ("October 9, 2025 1205 AM", 0),
            ("9 Oct. 2025 12_05\u{202f}p.m.", 12),
            ("2025-10-09 2305", 23),
        ] {
            assert_eq!(brightspace_time(written), Some(date(2025, 10, 9).at(hour, 5, 0, 0)), "{written}");
        }
        assert_eq!(brightspace_time("9. Okt 2025 1305"), None);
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
}
