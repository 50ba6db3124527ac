//! How each LMS names the entries of its download.

use crate::class::dates;
use crate::submission::kinds::{self, Kind};
use crate::submission::without_extension;
use jiff::civil::DateTime;
use regex::Regex;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeSet, HashMap};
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
    PrairieLearn,
}

/// What an entry's name says.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Label {
    pub id: String,
    pub name: Option<String>,
    /// The attempt, as the name writes it.
    pub attempt: String,
    pub time: Option<DateTime>,
    /// Orders the attempts where there is no time.
    pub rank: Option<Rank>,
    /// Canvas counts its uploads.
    pub upload: u64,
    /// Where feedback goes, in the systems that take it back by the name of the entry.
    pub return_address: Option<ReturnAddress>,
    pub late: bool,
    /// Its name in the submission; empty for a folder that is the submission. `None` for the LMS's own record.
    pub file: Option<String>,
}

/// An attempt's place among others that have the same `among`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    pub among: String,
    pub place: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ReturnAddress {
    /// A file that was uploaded to Canvas.
    Attachment { number: u64, file: String, is_anonymous: bool },
    /// An attempt's folder in Brightspace.
    Folder(String),
}

/// An entry at the top of a download.
pub trait Listed {
    fn name(&self) -> &str;
    fn is_folder(&self) -> bool;
    /// The content of a small file.
    fn text(&self) -> Option<String>;

    fn may_be_work(&self) -> bool {
        self.is_folder() || matches!(kinds::of(self.name()), Kind::Source | Kind::Archive)
    }
}

type Labels = Vec<Option<Label>>;
type Reader<E> = fn(&[E]) -> Labels;

/// The layout that explains at least half of the entries that matter, and a label for each that it explains.
pub fn recognise<E: Listed>(entries: &[E]) -> (Layout, Labels) {
    let readers: [(Layout, Reader<E>); 6] = [
        (Layout::Moodle, |entries| entries.iter().map(moodle).collect()),
        (Layout::Blackboard, blackboard),
        (Layout::Brightspace, |entries| entries.iter().map(brightspace).collect()),
        (Layout::PrairieLearn, prairielearn),
        (Layout::Canvas, |entries| entries.iter().map(canvas_quiz).collect()),
        (Layout::Canvas, canvas),
    ];
    let explains_most = |labels: &Labels| {
        let others =
            labels.iter().zip(entries).filter(|(label, entry)| label.is_none() && entry.may_be_work());
        labels.iter().flatten().count() >= others.count().max(1)
    };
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

/// Whether plain entries look like the files of some system's download, so that each may be only part of a submission.
pub fn looks_generated(entries: &[impl Listed]) -> bool {
    let work: Vec<_> = entries.iter().filter(|entry| entry.may_be_work()).collect();
    let has_ids = |name: &str| {
        let numbers: Vec<&str> =
            without_extension(name).split(['_', '-', ' ']).filter(|part| is_number(part)).collect();
        numbers.len() >= 2 && numbers.iter().any(|number| number.len() >= 3)
    };
    work.iter().filter(|entry| has_ids(entry.name())).count() * 2 > work.len()
        || work.iter().any(|entry| !entry.is_folder() && kinds::is_part_of_project(entry.name()))
}

/// `{Full Name}_{participant}_assignsubmission_file_{file}`, or a folder with no file's name. A group has
/// its own name and number there, and the default group has no number.
fn moodle(entry: &impl Listed) -> Option<Label> {
    let (student, rest) = entry.name().split_once("_assignsubmission_")?;
    let (name, id) = student.rsplit_once('_').filter(|(_, id)| is_number(id)).unwrap_or((student, student));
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
    // user is what follows the assignment.
    let students = recorded_students(entries, &labels);
    let recorded = students.iter().map(|(head, (_, user))| &head[..head.len() - user.len()]).min();
    let heads: Vec<&str> = labels.iter().flatten().map(|label| label.id.as_str()).collect();
    let assignment_length = shared_start(&heads, recorded).len();
    for label in labels.iter_mut().flatten() {
        (label.name, label.id) = match students.get(&label.id) {
            Some((name, user)) => (Some(name.clone()), user.clone()),
            None => (None, label.id[assignment_length..].to_owned()),
        };
    }
    labels
}

/// The full name and username for each `{assignment}_{username}` that has a record.
fn recorded_students(entries: &[impl Listed], labels: &Labels) -> HashMap<String, (String, String)> {
    let student = |(entry, label): (&_, &Option<Label>)| {
        let record = label.as_ref().filter(|label| label.file.is_none())?;
        let (name, user) = blackboard_student(&Listed::text(entry)?)?;
        record.id.ends_with(&format!("_{user}")).then(|| (record.id.clone(), (name, user)))
    };
    entries.iter().zip(labels).filter_map(student).collect()
}

/// What all the heads start with: `likeliest` if it fits, else as much as ends in an underscore.
fn shared_start<'a>(heads: &[&'a str], likeliest: Option<&'a str>) -> &'a str {
    let first = heads.first().copied().unwrap_or_default();
    let mut starts = likeliest.into_iter().chain(first.rmatch_indices('_').map(|(at, _)| &first[..=at]));
    starts.find(|start| heads.iter().all(|head| head.starts_with(start))).unwrap_or_default()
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

/// `{id}-{id} - {Full Name} - {Oct 10, 2025 1022 AM}`, a folder or followed by ` - {file}`. The dash
/// before the date may have no space before it.
fn brightspace(entry: &impl Listed) -> Option<Label> {
    static ENTRY: LazyLock<Regex> = LazyLock::new(|| {
        // A year stands alone, as the digits of a student's number do not, and a time follows it.
        let time = r"[^-]*(?-u:\b)20[0-9]{2}[^-0-9][^-]*[0-9][^-]*|[0-9]{4}-[0-9]{2}-[0-9]{2}[^-]*";
        Regex::new(&format!(r"(?s)^(([0-9]+)-[0-9]+ - (.+?) ?- ({time}))(?: - (.+))?$")).unwrap()
    });
    let parts = entry.name().contains(" - ").then(|| ENTRY.captures(entry.name()))??;
    let file = parts.get(5).map(|file| file.as_str()).or(entry.is_folder().then_some(""))?;
    let rank = dates::within_month(&parts[4]).map(|(among, place)| Rank { among, place });
    Some(Label {
        id: parts[2].to_owned(),
        name: Some(parts[3].to_owned()),
        attempt: parts[4].to_owned(),
        time: dates::read(&parts[4]),
        rank,
        return_address: Some(ReturnAddress::Folder(parts[1].to_owned())),
        file: Some(file.to_owned()),
        ..Label::default()
    })
}

/// `{address}_{instance}_{question}_{variant}_{submission}_{file}`, with a third number in some versions.
fn prairielearn(entries: &[impl Listed]) -> Labels {
    static ENTRY: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?s)^([^@]+@[^_]+)_([0-9]+)_(.+?)_([0-9]+_[0-9]+(?:_[0-9]+)?)_(.+)$").unwrap()
    });
    let read = |entry: &_| {
        let name = Listed::name(entry);
        let parts = (name.contains('@') && !Listed::is_folder(entry)).then(|| ENTRY.captures(name))??;
        let [user, instance, question, numbers, file] = parts.extract().1.map(str::to_owned);
        let numbers = [instance.as_str()].into_iter().chain(numbers.split('_'));
        let numbers: Vec<u64> = numbers.map(|number| number.parse().ok()).collect::<Option<_>>()?;
        Some((user, question, numbers, file))
    };
    let uploads: Vec<_> = entries.iter().map(read).collect();
    let mut attempts: HashMap<&str, HashMap<&str, BTreeSet<&Vec<u64>>>> = HashMap::new();
    for (user, question, numbers, _) in uploads.iter().flatten() {
        attempts.entry(user).or_default().entry(question).or_default().insert(numbers);
    }
    // The last upload to each question belongs to the latest attempt.
    let label = |(user, question, numbers, file): &(String, String, Vec<u64>, String)| {
        let questions = &attempts[user.as_str()];
        let later = questions[question.as_str()].iter().filter(|other| **other > numbers).count();
        Label {
            id: user.clone(),
            attempt: format!("submission {}", questions[question.as_str()].len() - later),
            rank: Some(Rank { among: String::new(), place: -(later as i64) }),
            file: Some(if questions.len() > 1 { format!("{question}/{file}") } else { file.clone() }),
            ..Label::default()
        }
    };
    uploads.iter().map(|upload| upload.as_ref().map(label)).collect()
}

/// `{name}{user}_question_{question}_{upload}_{file}`. Canvas takes no feedback back for these.
fn canvas_quiz(entry: &impl Listed) -> Option<Label> {
    let (student, rest) = entry.name().split_once("_question_").filter(|_| !entry.is_folder())?;
    let name = student.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let [question, upload, file] = rest.splitn(3, '_').collect::<Vec<_>>().try_into().ok()?;
    (name != student && is_number(question)).then_some(Label {
        id: student[name.len()..].to_owned(),
        name: Some(name.trim_end_matches('_').to_owned()).filter(|name| !name.is_empty()),
        upload: upload.parse().ok()?,
        file: Some(file.to_owned()),
        ..Label::default()
    })
}

/// `{name}[_LATE]_{user}_{upload}_{file}`, or `[LATE_]anon_{user}_{upload}_{file}`.
fn canvas(entries: &[impl Listed]) -> Labels {
    let read =
        |entry: &_| if Listed::is_folder(entry) { Vec::new() } else { canvas_readings(Listed::name(entry)) };
    let readings: Vec<Vec<Label>> = entries.iter().map(read).collect();
    // A file's name often starts with a number, so the ids are the first numbers, unless those are
    // shorter than this class's ids and end a name such as `student_3`.
    let is_short = |label: &Label| label.id.len() < 3;
    let has_short_ids = readings.iter().any(|readings| matches!(&readings[..], [only] if is_short(only)));
    let likeliest =
        |readings: Vec<Label>| readings.into_iter().min_by_key(|label| is_short(label) && !has_short_ids);
    let labels: Labels = readings.into_iter().map(likeliest).collect();
    // `s01_2025_10_hw.zip` and `s02_2025_10_hw.zip` only look the part, and must not become one student.
    let mut names = HashMap::new();
    let is_consistent =
        labels.iter().flatten().all(|label| *names.entry(&label.id).or_insert(&label.name) == &label.name);
    if is_consistent { labels } else { Vec::new() }
}

/// Each way to read the name, the one with the earliest ids first.
fn canvas_readings(entry: &str) -> Vec<Label> {
    let parts: Vec<&str> = entry.split('_').collect();
    let last = parts.len() - 1;
    let reading = |user: usize| {
        let is_anonymous = matches!(parts[..user], ["anon"] | ["LATE", "anon"]) && parts[user] != "LATE";
        let upload = parts[user + 1].parse().ok().filter(|_| user + 1 < last && is_number(parts[user + 1]));
        let is_typed_in = user + 1 == last && matches!(parts[last], "text.html" | "link.html");
        let late = parts[0] == "LATE" || (user > 1 && parts[user - 1].eq_ignore_ascii_case("late"));
        let file = parts[last.min(user + 2)..].join("_");
        ((is_anonymous || is_number(parts[user])) && (upload.is_some() || is_typed_in)).then(|| Label {
            id: parts[user].to_owned(),
            name: Some(parts[..user - usize::from(late)].join("_"))
                .filter(|name| !name.is_empty() && !is_anonymous),
            upload: upload.unwrap_or_default(),
            late,
            return_address: upload.map(|number| ReturnAddress::Attachment {
                number,
                file: file.clone(),
                is_anonymous,
            }),
            file: Some(file),
            ..Label::default()
        })
    };
    (1..last).filter_map(reading).collect()
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests;
