//! A type as a check asks for it, and the types that are its equivalent.

use super::names;
use crate::common::toml_file;
use crate::outline::{Base, Outline, Storage, Type};
use serde::Deserialize;
use std::fmt;

/// How deep classes within classes are searched for numbers.
const DEEPEST: usize = 3;

const WORDS: &[(&str, Base)] = &[
    ("void", Base::Void),
    ("boolean", Base::Boolean),
    ("int", Base::Integer),
    ("float", Base::Float),
    ("char", Base::Character),
    ("string", Base::Text),
    ("position", Base::Tuple(Vec::new())),
    ("any", Base::Unknown),
];

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Wanted(pub Type);

impl TryFrom<String> for Wanted {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        let written = written.replace(' ', "");
        let value = written.strip_suffix('&').unwrap_or(&written);
        let name = value.trim_end_matches("[]");
        let word = match name {
            "bool" => "boolean",
            "double" => "float",
            "String" => "string",
            word => word,
        };
        let is_class = name.starts_with(char::is_uppercase) && name.chars().all(char::is_alphanumeric);
        let base = match WORDS.iter().find(|(known, _)| *known == word) {
            Some((_, base)) => base.clone(),
            None if is_class => Base::Named(name.to_owned()),
            None => return Err(toml_file::unknown("type", name, WORDS.iter().map(|(known, _)| *known))),
        };
        Ok(Self(Type { base, dimensions: (value.len() - name.len()) / 2, is_reference: value != written }))
    }
}

impl Wanted {
    pub fn accepts(&self, outline: &Outline, found: &Type) -> bool {
        let wanted = &self.0;
        if found.base == Base::Unknown && found.dimensions <= wanted.dimensions {
            return true;
        }
        if wanted.is_reference && !outline.conventions.has_references {
            return found.is_reference
                || found.dimensions > 0
                || matches!(found.base, Base::Named(_) | Base::Tuple(_));
        }
        let is_as_deep = found.dimensions == wanted.dimensions;
        let fits = match (&wanted.base, &found.base) {
            (Base::Unknown, base) => found.dimensions >= wanted.dimensions && *base != Base::Void,
            (Base::Tuple(_), _) => found.dimensions >= wanted.dimensions && numbers_in(outline, found) >= 2,
            (Base::Integer | Base::Character, Base::Byte) => is_as_deep,
            (Base::Boolean, Base::Integer) => is_as_deep && outline.conventions.integers_are_booleans,
            // A lone array of characters is a string, as in C.
            (Base::Text, Base::Character) => wanted.dimensions == 0 && found.dimensions == 1,
            (Base::Named(wanted), Base::Named(found)) => is_as_deep && names::same(wanted, found),
            (wanted, found) => is_as_deep && wanted == found,
        };
        fits && (found.is_reference || !wanted.is_reference)
    }

    /// How many whole numbers it stands for: one for an `int`, two for a position, and else none.
    pub fn numbers(&self) -> usize {
        match &self.0 {
            Type { base: Base::Integer, dimensions: 0, is_reference: false } => 1,
            Type { base: Base::Tuple(_), dimensions: 0, is_reference: false } => 2,
            _ => 0,
        }
    }
}

/// How many numbers a value holds, counting an array of them as a pair.
pub fn numbers_in(outline: &Outline, kind: &Type) -> usize {
    count_numbers(outline, kind, DEEPEST)
}

fn count_numbers(outline: &Outline, kind: &Type, depth: usize) -> usize {
    let each = match &kind.base {
        Base::Integer | Base::Float => 1,
        Base::Byte => usize::from(kind.dimensions < 2),
        Base::Tuple(members) => members.iter().map(|member| count_numbers(outline, member, depth)).sum(),
        Base::Named(class) if depth > 0 => {
            let fields = outline.fields_of(class).filter(|field| field.storage == Storage::Instance);
            let types = fields.take(16).map(|field| outline.type_of(&field.type_name));
            types.map(|member| count_numbers(outline, &member, depth - 1)).sum()
        }
        _ => 0,
    };
    if kind.dimensions == 0 { each } else { each * 2 }
}

/// As a sentence names it: "a 2-D array of chars".
impl fmt::Display for Wanted {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Type { base, dimensions, is_reference } = &self.0;
        let (article, noun) = match base {
            Base::Void => return formatter.write_str("nothing"),
            Base::Boolean => ("a", "boolean".to_owned()),
            Base::Integer | Base::Byte => ("an", "integer".to_owned()),
            Base::Float => ("a", "decimal number".to_owned()),
            Base::Character => ("a", "char".to_owned()),
            Base::Text => ("a", "string".to_owned()),
            Base::Tuple(_) if *dimensions == 0 => ("a", "row and a column".to_owned()),
            Base::Tuple(_) => ("a", "position".to_owned()),
            Base::Named(class) => ("a", format!("`{class}`")),
            Base::Unknown => ("a", "value".to_owned()),
        };
        match dimensions {
            0 => write!(formatter, "{article} {noun}")?,
            1 => write!(formatter, "an array of {noun}s")?,
            _ => write!(formatter, "a {dimensions}-D array of {noun}s")?,
        }
        formatter.write_str(if *is_reference { " that it can change for its caller" } else { "" })
    }
}
