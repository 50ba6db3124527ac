//! What the grader and its own Java or Python code say to each other over stdin and stdout.
//!
//! An order is a line: a word, then fields in hexadecimal. A report is a line that begins with
//! [`REPORT`], anywhere in the output, with tabs between its fields.

use crate::common::text;

const REPORT: &str = "\0mazegrade ";
/// The report that ends a turn.
pub const WAITING: &str = "\0mazegrade waiting\n";

pub struct Report {
    pub subject: String,
    pub fields: Vec<String>,
}

pub fn order<Field: AsRef<[u8]>>(word: &str, fields: impl IntoIterator<Item = Field>) -> String {
    let fields = fields.into_iter().map(|field| format!(" {}", text::hex(field.as_ref())));
    word.to_owned() + &fields.collect::<String>()
}

/// Takes the reports out of a process's output.
pub fn take_reports(output: &mut String) -> Vec<Report> {
    let mut reports = Vec::new();
    let mut parts = output.split(REPORT);
    let mut printed = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (line, rest) = part.split_once('\n').unwrap_or((part, ""));
        let mut fields = line.split('\t').map(str::to_owned);
        reports.push(Report { subject: fields.next().unwrap_or_default(), fields: fields.collect() });
        printed.push_str(rest);
    }
    *output = printed;
    reports
}

pub fn find<'a>(reports: &'a [Report], subject: &str) -> Option<&'a Report> {
    reports.iter().rfind(|report| report.subject == subject)
}
