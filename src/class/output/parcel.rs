//! The feedback on final grades, as the zip that each system takes back.

use crate::class::download::{Layout, ReturnAddress};
use crate::class::gradebook::Credit;
use crate::class::scoring::Scoring;
use crate::common::error::Result;
use crate::common::files::Files;
use crate::common::paths::extension_of;
use crate::common::text::count;
use crate::score::results::SubmissionResult;
use crate::submission::{kinds, renames};
use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::sync::Arc;

const FEEDBACK: &str = "feedback.txt";

pub struct Parcel {
    system: Layout,
    /// By path.
    letters: BTreeMap<String, Letter>,
    /// Those with a final grade and nowhere to send its feedback.
    unaddressed: Vec<String>,
    lacks_worksheet: bool,
}

struct Letter {
    /// The submission's.
    id: String,
    text: Arc<str>,
    form: Form,
}

/// Canvas hands a comment file back under the name of the student's upload, so it must open as one of that kind.
#[derive(Clone)]
enum Form {
    Text,
    /// A copy of this source, below the feedback as comments.
    Source {
        file: String,
        comment: &'static str,
    },
    Zip,
    TarGz,
}

impl Parcel {
    /// `feedback` is in the order of the class.
    pub fn of(scoring: &Scoring, class: &[SubmissionResult], feedback: &[Arc<str>]) -> Self {
        let system = match (scoring.roster.layout, scoring.gradebook.as_ref().map(|book| book.system())) {
            (_, Some(Layout::Moodle)) => Layout::Moodle,
            (layout, _) => layout,
        };
        let lacks_worksheet = system == Layout::Moodle && scoring.gradebook.is_none();
        let mut parcel = Self { system, letters: BTreeMap::new(), unaddressed: Vec::new(), lacks_worksheet };
        let known = scoring.roster.students.values().zip(&scoring.credits.each).zip(feedback);
        for (result, ((record, credit), text)) in
            class.iter().zip(known).filter(|(result, _)| result.is_final())
        {
            let addressed = match (system, &record.return_address) {
                // One who is not in the worksheet has been listed with the gradebook.
                (Layout::Moodle, _) if !lacks_worksheet => Some(for_moodle(credit)),
                (Layout::Canvas, Some(ReturnAddress::Attachment { number, file, is_anonymous })) => {
                    let name = if *is_anonymous { Some("anon") } else { None };
                    for_canvas(result, credit, name, *number, file)
                }
                (Layout::Brightspace, Some(ReturnAddress::Folder(folder))) => {
                    Some(vec![(format!("{}/{FEEDBACK}", one_part(folder)), Form::Text)])
                }
                (Layout::Canvas | Layout::Brightspace, _) => None,
                _ => continue,
            };
            parcel.unaddressed.extend(addressed.is_none().then(|| result.label()));
            let letter = |(path, form)| (path, Letter { id: result.id.clone(), text: text.clone(), form });
            parcel.letters.extend(addressed.into_iter().flatten().map(letter));
        }
        parcel
    }

    pub fn is_empty(&self) -> bool {
        self.letters.is_empty()
    }

    /// What it holds and where it goes, unless it is empty.
    pub fn summary(&self) -> Option<String> {
        let steps = match self.system {
            Layout::Moodle => "In Moodle: the assignment's Upload multiple feedback files in a zip",
            Layout::Brightspace => "In Brightspace: the assignment's Add Feedback Files",
            _ => "In Canvas: the assignment's Re-Upload Submissions",
        };
        (!self.is_empty()).then(|| format!("{}. {steps}", count(self.letters.len(), "file")))
    }

    pub fn warning(&self) -> Option<String> {
        if self.lacks_worksheet {
            let why = "Only Moodle's worksheet tells a group's number from a student's";
            return Some(format!("{why}, so there is nothing to upload until you give it with --gradebook."));
        }
        let (system, students) = (self.system, self.unaddressed.join("; "));
        (!students.is_empty()).then(|| {
            format!("{system:?} cannot take feedback back for these uploads, so hand it out from feedback/: {students}.")
        })
    }

    pub fn zipped(&self, sources: impl Fn(&str) -> Files) -> Result<Vec<u8>> {
        let content = |Letter { id, text, form }: &Letter| match form {
            Form::Text => Ok(text.as_bytes().to_vec()),
            Form::Source { file, comment } => Ok(commented(text, comment, file, &sources(id))),
            Form::Zip => zip([Ok((FEEDBACK, text.as_bytes().to_vec()))]),
            Form::TarGz => tar_gz(text),
        };
        zip(self.letters.iter().map(|(path, letter)| Ok((path.as_str(), content(letter)?))))
    }
}

/// `{name}_{participant}_assignsubmission_file/`, for each member of a group.
fn for_moodle(credit: &Credit) -> Vec<(String, Form)> {
    let path = |name: &str, id: &str| {
        format!("{}_{id}_assignsubmission_file/{FEEDBACK}", one_part(name).replace('_', " "))
    };
    let people = credit.people.iter();
    people
        .map(|person| (path(person.name.as_deref().unwrap_or("Participant"), &person.id), Form::Text))
        .collect()
}

/// `{name}_{user}_{attachment}_{file}`, for each member of a group. Canvas takes the first number for the user.
fn for_canvas(
    result: &SubmissionResult,
    credit: &Credit,
    anonymous: Option<&str>,
    attachment: u64,
    file: &str,
) -> Option<Vec<(String, Form)>> {
    let form = match (kinds::language_of(file), &*extension_of(file)) {
        (Some(_), "py") => Form::Source { file: file.to_owned(), comment: "#" },
        (Some(_), _) => Form::Source { file: file.to_owned(), comment: "//" },
        (None, "zip" | "jar") => Form::Zip,
        (None, "gz" | "tgz") => Form::TarGz,
        (None, "" | "txt" | "md") => Form::Text,
        _ => return None,
    };
    let people = credit.people.iter().map(|person| (&person.id, &person.name));
    let letter = |(id, name): (&String, &Option<String>)| {
        let letters: String =
            name.iter().flat_map(|name| name.chars()).filter(|letter| letter.is_alphabetic()).collect();
        let name = anonymous.unwrap_or(if letters.is_empty() { "student" } else { &letters }).to_lowercase();
        (one_part(&format!("{name}_{id}_{attachment}_{file}")), form.clone())
    };
    let alone = credit.people.is_empty().then_some((&result.id, &result.name));
    Some(people.chain(alone).map(letter).collect())
}

fn one_part(name: &str) -> String {
    name.replace(|letter: char| letter.is_control() || matches!(letter, '/' | '\\'), " ")
}

fn commented(text: &str, comment: &str, file: &str, sources: &Files) -> Vec<u8> {
    // Java reads `\u` as an escape even in a comment.
    let lines = text.lines().map(|line| format!("{comment} {}", line.replace(r"\u", r"\ u")));
    let mut copy: String = lines.map(|line| format!("{}\n", line.trim_end())).collect();
    if let Some(source) = sources.get(file).or(sources.get(&renames::plain(file))) {
        copy += &format!("{comment}\n{comment} Your file follows. Line numbers count from its first line.\n");
        copy += &String::from_utf8_lossy(source);
    }
    copy.into_bytes()
}

fn zip<'a>(files: impl IntoIterator<Item = Result<(&'a str, Vec<u8>)>>) -> Result<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Deflated);
    for file in files {
        let (name, content) = file?;
        zip.start_file(name, options)?;
        zip.write_all(&content)?;
    }
    Ok(zip.finish()?.into_inner())
}

fn tar_gz(text: &str) -> Result<Vec<u8>> {
    let mut tar =
        tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default()));
    let mut header = tar::Header::new_gnu();
    header.set_size(text.len() as u64);
    header.set_mode(0o644);
    tar.append_data(&mut header, FEEDBACK, text.as_bytes())?;
    Ok(tar.into_inner()?.finish()?)
}
