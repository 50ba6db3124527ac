//! Types as they are written, reduced to what a design check can ask about.

use std::collections::BTreeMap;

/// No beginner's type is longer or deeper, and the limits end a circle of aliases.
const LONGEST: usize = 400;
const DEEPEST: usize = 12;

#[derive(Clone, Debug, PartialEq)]
pub struct Type {
    pub base: Base,
    /// How many arrays, vectors or lists are nested around the base.
    pub dimensions: usize,
    /// A reference through which the value can be changed.
    pub is_reference: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Base {
    Void,
    Boolean,
    Integer,
    Float,
    Character,
    /// Serves as a number and as a character.
    Byte,
    Text,
    /// A pair, a tuple or a library's point.
    Tuple(Vec<Type>),
    Named(String),
    /// Inferred or generic, so it may be anything.
    Unknown,
}

/// The meaning of a language's built-in type name.
#[derive(Debug)]
pub enum Word {
    Is(Base),
    /// Holds many of its first argument.
    Sequence,
    /// Stands for its first argument, as a smart pointer does.
    Wrapper,
    Tuple,
    /// A row and a column.
    Point,
}

impl Type {
    pub fn plain(base: Base) -> Self {
        Self { base, dimensions: 0, is_reference: false }
    }

    fn nested(self, more: usize) -> Self {
        Self { dimensions: self.dimensions + more, ..self }
    }
}

pub fn parse(written: &str, words: &[(Word, &str)], aliases: &BTreeMap<String, String>) -> Type {
    Parser { words, aliases }.parse(written, 0)
}

struct Parser<'a> {
    words: &'a [(Word, &'a str)],
    aliases: &'a BTreeMap<String, String>,
}

impl Parser<'_> {
    fn parse(&self, written: &str, depth: usize) -> Type {
        let written = written.trim();
        if written.is_empty() || written.len() > LONGEST || depth > DEEPEST {
            return Type::plain(Base::Unknown);
        }
        let inner = |text: &str| self.parse(text, depth + 1);
        if let Some(target) = written.strip_prefix('&').map(without_lifetime) {
            let changeable = target.strip_prefix("mut ");
            return Type { is_reference: changeable.is_some(), ..inner(changeable.unwrap_or(target)) };
        }
        if let Some(element) = between(written, '[', ']') {
            return inner(split(element, ';')[0]).nested(1);
        }
        if let Some(members) = between(written, '(', ')') {
            return match members.trim() {
                "" => Type::plain(Base::Void),
                _ => Type::plain(Base::Tuple(split(members, ',').into_iter().map(inner).collect())),
            };
        }
        if let Some(target) = written.strip_suffix('&') {
            return Type { is_reference: !target.starts_with("const "), ..inner(target) };
        }
        if let Some((element, _)) = written.strip_suffix(']').and_then(|rest| rest.rsplit_once('[')) {
            return inner(element).nested(1);
        }
        if let Some(element) = written.strip_suffix("**") {
            return inner(element).nested(2);
        }
        match written.strip_suffix('*').map(inner) {
            Some(Type { base: Base::Character, dimensions: 0, .. }) => Type::plain(Base::Text),
            Some(object @ Type { base: Base::Named(_), dimensions: 0, .. }) => object,
            Some(element) => element.nested(1),
            None => self.named(written, depth),
        }
    }

    /// A name, with or without a path before it and arguments after it.
    fn named(&self, written: &str, depth: usize) -> Type {
        let (path, arguments) = match written.split_once('<') {
            Some((path, rest)) => match rest.strip_suffix('>') {
                Some(arguments) => (path, split(arguments, ',')),
                None => return Type::plain(Base::Unknown),
            },
            None => (written, Vec::new()),
        };
        let name = path.trim().rsplit([' ', ':', '.']).next().unwrap_or_default();
        let mut arguments = arguments.into_iter().map(|argument| self.parse(argument, depth + 1));
        let mut first = || arguments.next().unwrap_or(Type::plain(Base::Unknown));
        if let Some(meaning) = self.aliases.get(name) {
            return self.parse(meaning, depth + 1);
        }
        let word = self.words.iter().find(|(_, names)| names.split(' ').any(|known| known == name));
        match word.map(|(word, _)| word) {
            Some(Word::Is(base)) => Type::plain(base.clone()),
            Some(Word::Sequence) => first().nested(1),
            Some(Word::Wrapper) => first(),
            Some(Word::Tuple) => Type::plain(Base::Tuple(arguments.collect())),
            Some(Word::Point) => Type::plain(Base::Tuple(vec![Type::plain(Base::Integer); 2])),
            // A single letter is a type parameter.
            None if name.len() == 1 || path.starts_with("impl ") => Type::plain(Base::Unknown),
            None => Type::plain(Base::Named(name.to_owned())),
        }
    }
}

fn without_lifetime(text: &str) -> &str {
    let text = text.trim_start();
    text.strip_prefix('\'').and_then(|rest| rest.split_once(' ')).map_or(text, |(_, rest)| rest)
}

fn between(text: &str, open: char, close: char) -> Option<&str> {
    text.strip_prefix(open)?.strip_suffix(close)
}

/// Splits at the separators that no bracket encloses.
fn split(text: &str, separator: char) -> Vec<&str> {
    let mut depth = 0;
    let splits_here = |letter| {
        match letter {
            '<' | '(' | '[' => depth += 1,
            '>' | ')' | ']' => depth -= 1,
            _ => {}
        }
        letter == separator && depth == 0
    };
    text.split(splits_here).collect()
}
