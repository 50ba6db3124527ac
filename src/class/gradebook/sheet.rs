//! A CSV file as an LMS exports it or a spreadsheet saves it again.

use crate::common::error::Result;
use crate::common::text;
use crate::report::csv::as_text;

const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// A title, a date and some empty rows may come first.
const MOST_ROWS_ABOVE: usize = 30;

pub type Row = Vec<String>;

#[derive(Clone)]
pub struct Sheet {
    pub header: Row,
    /// None is empty.
    pub rows: Vec<Row>,
    semicolons: bool,
    /// Excel reads UTF-8 only after a byte-order mark, and the importers skip one.
    marked: bool,
    crlf: bool,
}

impl Sheet {
    /// Tries each separator and each of the first rows as the header, until `recognise` knows the sheet.
    pub fn read<T>(bytes: &[u8], recognise: impl Fn(&Row, &[Row]) -> Option<T>) -> Option<(Self, T)> {
        let (content, encoding) = text::decode(bytes);
        SEPARATORS.into_iter().find_map(|separator| {
            let mut rows = rows_of(&content, separator)?;
            let mut tried =
                (0..rows.len().min(MOST_ROWS_ABOVE)).map(|at| (at, recognise(&rows[at], &rows[at + 1..])));
            let (at, found) = tried.find_map(|(at, found)| Some((at, found?)))?;
            let (rows, header) = (rows.split_off(at + 1), rows.pop()?);
            let crlf = bytes.contains(&b'\r');
            Some((
                Self { header, rows, semicolons: separator == b';', marked: encoding.is_some(), crlf },
                found,
            ))
        })
    }

    pub fn in_same_style(&self, header: Row, rows: Vec<Row>) -> Self {
        Self { header, rows, semicolons: self.semicolons, marked: self.marked, crlf: self.crlf }
    }

    /// As the sheet writes its other numbers.
    pub fn number_writer(&self) -> impl Fn(f64) -> String + use<> {
        let uses = |point: char| {
            let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
            let parts = self.rows.iter().flatten().filter_map(|cell| cell.trim().split_once(point));
            // Three digits after it would make it a mark between thousands.
            parts.into_iter().any(|(whole, rest)| is_digits(whole) && is_digits(rest) && rest.len() != 3)
        };
        let commas = !uses('.') && (uses(',') || self.semicolons);
        move |number| number.to_string().replace('.', if commas { "," } else { "." })
    }

    /// As UTF-8, with the header first, since the importers take nothing else. Also returns how many
    /// cells had to be kept from being formulas.
    pub fn to_bytes(&self) -> Result<(Vec<u8>, usize)> {
        let mut writer = csv::WriterBuilder::new()
            .flexible(true)
            .delimiter(if self.semicolons { b';' } else { b',' })
            .terminator(if self.crlf { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') })
            .from_writer(Vec::from(if self.marked { "\u{feff}" } else { "" }));
        // The titles are the instructor's, and a changed one would make a new assignment.
        writer.write_record(&self.header)?;
        for row in &self.rows {
            writer.write_record(row.iter().map(|cell| as_text(cell).into_owned()))?;
        }
        let formulas = self.rows.iter().flatten().filter(|cell| as_text(cell) != **cell).count();
        Ok((writer.into_inner()?, formulas))
    }
}

fn rows_of(content: &str, separator: u8) -> Option<Vec<Row>> {
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(content.as_bytes());
    let rows =
        reader.into_records().map(|record| Some(record.ok()?.iter().map(str::to_owned).collect::<Row>()));
    let mut rows: Vec<Row> = rows.collect::<Option<_>>()?;
    rows.retain(|row| row.iter().any(|cell| !cell.trim_matches(['\x1a', ' ', '\t', '\u{a0}']).is_empty()));
    Some(rows)
}

/// Empty beyond the end of a short row.
pub fn cell(row: &Row, column: usize) -> &str {
    row.get(column).map_or("", |cell| cell.trim())
}

/// A title with only its letters and digits, in lower case.
pub fn alphanumeric(title: &str) -> String {
    crate::class::typed::folded(title).chars().filter(|letter| letter.is_alphanumeric()).collect()
}

pub fn column_titled(header: &Row, title: &str) -> Option<usize> {
    header.iter().position(|other| alphanumeric(other) == alphanumeric(title))
}

/// An id that a spreadsheet has formatted as a number: `1001.0`, `1,001`, `1 001,00`.
pub fn whole_number(id: &str) -> String {
    let whole = [".0", ".00", ",0", ",00"].iter().find_map(|zeros| id.strip_suffix(zeros)).unwrap_or(id);
    let digits = whole.replace([',', '.', ' ', '\u{a0}', '\u{202f}', '\''], "");
    if digits.bytes().all(|byte| byte.is_ascii_digit()) { digits } else { id.to_owned() }
}
