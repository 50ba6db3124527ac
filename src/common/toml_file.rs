//! TOML that people write: read as they save it, with errors that point at the line.

use crate::common::error::{Error, Result, bad_input};
use crate::common::text;
use crate::reference::BadSetting;
use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use regex::Regex;
use serde::de::DeserializeOwned;
use serde_path_to_error::Segment;
use std::ops::Range;
use toml::de::{DeTable, DeValue};

/// Something wrong at a key.
#[derive(Debug)]
pub struct Mistake {
    /// From the top of the file. A place in an array is its index, written out.
    pub key: Vec<String>,
    pub message: String,
    /// The key itself is what is wrong, not its value.
    pub is_unknown_key: bool,
}

impl Mistake {
    /// `key` is dotted, as in `scenario.2.id`.
    pub fn new(key: &str, message: impl Into<String>) -> Self {
        Self::at(key.split('.').map(str::to_owned).collect(), message)
    }

    pub fn at(key: Vec<String>, message: impl Into<String>) -> Self {
        Self { key, message: message.into(), is_unknown_key: false }
    }

    /// A name that is none of the known ones, with the nearest of them or else all.
    pub fn unknown<'a>(key: &str, kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        Self {
            is_unknown_key: key.ends_with(&format!(".{name}")),
            ..Self::new(key, unknown(kind, name, known))
        }
    }

    pub fn below(mut self, table: &str) -> Self {
        self.key.insert(0, table.to_owned());
        self
    }
}

impl From<BadSetting> for Mistake {
    fn from(setting: BadSetting) -> Self {
        Self::new(&setting.key, setting.why).below("rules")
    }
}

/// Says that a name is unknown, and what was probably meant.
pub fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    match text::nearest(name, known.iter().copied()) {
        Some(nearest) => format!("there is no {kind} `{name}`; did you mean `{nearest}`?"),
        None if known.is_empty() => format!("there is no {kind} `{name}`"),
        None => format!("there is no {kind} `{name}`; the choices are {}", known.join(", ")),
    }
}

/// Turns a table into a typed value.
pub fn typed<T: DeserializeOwned>(table: toml::Table) -> Result<T, Mistake> {
    serde_path_to_error::deserialize(table).map_err(|error| {
        let key = error.path().iter().filter_map(|segment| match segment {
            Segment::Seq { index } => Some(index.to_string()),
            Segment::Map { key } => Some(key.clone()),
            Segment::Enum { .. } | Segment::Unknown => None,
        });
        let key: Vec<String> = key.collect();
        let message = error.inner().message();
        Mistake {
            is_unknown_key: message.starts_with("unknown field"),
            message: reworded(message, &key),
            key,
        }
    })
}

/// The keys of a struct that denies unknown ones, as its own error lists them.
pub fn keys_of<T: DeserializeOwned>() -> Vec<String> {
    let stranger = toml::Table::from_iter([(String::new(), true.into())]);
    let refusal = T::deserialize(stranger).err();
    refusal.iter().flat_map(|error| quoted(error.message()).skip(1)).map(str::to_owned).collect()
}

fn quoted(message: &str) -> impl Iterator<Item = &str> {
    message.split('`').skip(1).step_by(2)
}

/// Serde's message in the words of someone who writes TOML, with a suggestion in place of a list.
fn reworded(message: &str, key: &[String]) -> String {
    let mut quoted = quoted(message);
    match (message.split(" `").next(), quoted.next()) {
        (Some("unknown field"), Some(name)) => unknown("key", name, quoted),
        (Some("unknown variant"), Some(name)) => unknown("value", name, quoted),
        (Some("missing field"), Some(name)) => format!("the key `{name}` is missing"),
        _ => wrong_type(message, key).unwrap_or_else(|| message.to_owned()),
    }
}

fn wrong_type(message: &str, key: &[String]) -> Option<String> {
    let (found, wanted) = message.strip_prefix("invalid ")?.rsplit_once(", expected ")?;
    let is_quoted = found.starts_with("type: string");
    let name = key.join(".");
    let wanted = match wanted {
        "u8" | "u16" | "u32" | "u64" | "usize" if is_quoted => "a whole number, with no quotes",
        "u8" => "a whole number from 0 to 255",
        "u16" | "u32" | "u64" | "usize" => "a whole number, 0 or more, and not a huge one",
        "i8" | "i16" | "i32" | "i64" | "isize" => "a whole number, with no quotes",
        "f32" | "f64" => "a number, with no quotes",
        "a boolean" => "true or false, with no quotes",
        "a string" => "text in quotes",
        "a character" => "one character in quotes",
        "a sequence" if found == "type: map" => {
            return Some(format!("this must be a list; its heading has two brackets, as in [[{name}]]"));
        }
        "a sequence" => "a list in square brackets",
        table if table == "a map" || table.starts_with("struct ") => {
            "a table: a [heading] with keys under it"
        }
        other => other,
    };
    Some(format!("this must be {wanted}"))
}

/// The usual reason that a line is not TOML.
fn likely_cause(line: &str, message: &str) -> Option<&'static str> {
    let matches = |pattern| Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(line));
    let causes = [
        (
            message.contains("duplicate"),
            "this is given twice; keep one, and put a table's keys under one heading",
        ),
        (
            message.contains("escape"),
            "a backslash is special between double quotes; use 'single quotes' here",
        ),
        (
            matches("[“”„‘’«»]"),
            "these quotes are curly, as a word processor makes them; use straight ones: \"",
        ),
        (
            matches(r"[\u{a0}\u{2000}-\u{200b}\u{202f}\u{3000}\u{feff}]"),
            "this line holds a non-breaking or invisible space; type it again",
        ),
        (matches("[–—−]"), "this line holds a long dash; use a plain `-`"),
        (matches(r"=\s*-?\d+,\d+\s*(#|$)"), "a number has a decimal point, not a comma"),
        (
            matches(r"=\s*(True|False|TRUE|FALSE|(?i:yes|no|on|off))\s*(#|$)"),
            "write true or false, in lower case",
        ),
        (matches(r"^\s*[\w-]+\s*:"), "a key and its value have `=` between them"),
        (matches(r"^\s*```"), "this is a Markdown fence, copied with the text; remove it"),
        (matches(r"^\s*(//|;)"), "a comment starts with `#`"),
        (matches(r"^\s*\{\\rtf"), "this is a rich-text file; save it as plain text"),
    ];
    causes.into_iter().find_map(|(applies, cause)| applies.then_some(cause))
}

#[derive(Clone)]
pub struct TomlFile {
    /// As errors name it.
    pub name: String,
    pub source: String,
    pub table: toml::Table,
}

impl TomlFile {
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self> {
        let mut file =
            Self { name: name.to_owned(), source: text::decode(bytes).0, table: toml::Table::new() };
        match file.source.parse::<toml::Table>() {
            Ok(table) => file.table = table,
            Err(error) => {
                let at = error.span().map_or(0, |span| span.start);
                let number = file.source.bytes().take(at).filter(|&byte| byte == b'\n').count();
                let cause =
                    likely_cause(file.source.lines().nth(number).unwrap_or_default(), error.message());
                return Err(file.point_at(error.span(), cause.unwrap_or(error.message())));
            }
        }
        Ok(file)
    }

    pub fn typed<T: DeserializeOwned>(&self) -> Result<T> {
        typed(self.table.clone()).map_err(|mistake| self.error(&mistake))
    }

    /// Refuses a file from a later release. One that states no format has the first.
    pub fn check_format(&self, newest: u32) -> Result<()> {
        let is_known = |format: &toml::Value| {
            format.as_integer().is_some_and(|number| (1..=newest.into()).contains(&number))
        };
        match self.table.get("format").filter(|format| !is_known(format)) {
            None => Ok(()),
            Some(format) => Err(self.error(&Mistake::new(
                "format",
                format!("this file has format {format}, and this mazegrade reads format {newest}"),
            ))),
        }
    }

    pub fn error(&self, mistake: &Mistake) -> Error {
        self.point_at(self.locate(&mistake.key).1, &mistake.message)
    }

    /// How many parts of the key this file has, and where the last of those is.
    pub fn locate(&self, key: &[String]) -> (usize, Option<Range<usize>>) {
        let Ok(root) = DeTable::parse(&self.source) else { return (0, None) };
        let root = DeValue::Table(root.into_inner());
        let (mut value, mut found) = (&root, (0, None));
        for part in key {
            let next = match value {
                DeValue::Table(table) => table
                    .iter()
                    .find(|(name, _)| name.get_ref() == part)
                    .map(|(name, next)| (name.span(), next)),
                _ => part
                    .parse()
                    .ok()
                    .and_then(|index: usize| value.get(index))
                    .map(|next| (next.span(), next)),
            };
            let Some((span, next)) = next else { break };
            (value, found) = (next.get_ref(), (found.0 + 1, Some(span)));
        }
        found
    }

    /// The comment lines just above a key, if this file has any there.
    pub fn comment_above(&self, key: &[String]) -> Option<String> {
        let (depth, span) = self.locate(key);
        let (above, _) = self.source[..span.filter(|_| depth == key.len())?.start].rsplit_once('\n')?;
        let lines: Vec<&str> = above.rsplit('\n').take_while(|line| line.starts_with("# ")).collect();
        (!lines.is_empty()).then(|| lines.iter().rev().map(|line| format!("{line}\n")).collect())
    }

    fn point_at(&self, span: Option<Range<usize>>, message: &str) -> Error {
        let Some(span) = span else { return bad_input(format!("{}: {message}", self.name)) };
        let snippet =
            Snippet::source(&self.source).path(&self.name).annotation(AnnotationKind::Primary.span(span));
        let rendered = Renderer::plain().render(&[Level::ERROR.primary_title(message).element(snippet)]);
        bad_input(rendered.trim_start_matches("error: "))
    }
}
