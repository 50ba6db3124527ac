//! TOML that people write: read as they save it, with errors that point at the line.

use crate::error::{Error, Result, bad_input};
use crate::reference::BadSetting;
use crate::text;
use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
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
}

impl Mistake {
    /// `key` is dotted, as in `scenario.2.id`.
    pub fn new(key: &str, message: impl Into<String>) -> Self {
        Self { key: key.split('.').map(str::to_owned).collect(), message: message.into() }
    }

    /// A name that is none of the known ones, with the nearest of them or else all.
    pub fn unknown<'a>(key: &str, kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        Self::new(key, unknown(kind, name, known))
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
        Mistake { key: key.collect(), message: reworded(error.inner().message()) }
    })
}

/// Serde's "unknown field `a`, expected one of `b`, `c`" with a suggestion in place of the list.
fn reworded(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    match (message.split(" `").next(), quoted.next()) {
        (Some("unknown field"), Some(name)) => unknown("key", name, quoted),
        (Some("unknown variant"), Some(name)) => unknown("value", name, quoted),
        (Some("missing field"), Some(name)) => format!("the key `{name}` is missing"),
        _ => message.to_owned(),
    }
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
            Err(error) => return Err(file.point_at(error.span(), error.message())),
        }
        Ok(file)
    }

    pub fn typed<T: DeserializeOwned>(&self) -> Result<T> {
        typed(self.table.clone()).map_err(|mistake| self.error(&mistake))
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

    fn point_at(&self, span: Option<Range<usize>>, message: &str) -> Error {
        let Some(span) = span else { return bad_input(format!("{}: {message}", self.name)) };
        let snippet =
            Snippet::source(&self.source).path(&self.name).annotation(AnnotationKind::Primary.span(span));
        let rendered = Renderer::plain().render(&[Level::ERROR.primary_title(message).element(snippet)]);
        bad_input(rendered.trim_start_matches("error: "))
    }
}
