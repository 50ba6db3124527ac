//! What one Rust file declares, read without a compiler.

use crate::language::source::{self, MOST_NESTING, Span, Statement};
use regex::Regex;
use std::sync::LazyLock;

pub struct Scan {
    pub text: String,
    /// The text without comments and literals.
    pub code: String,
    /// All but those that only `cargo test` compiles.
    pub items: Vec<Item>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Module,
    Use,
    Function,
    /// A function of an `impl` that is not of a trait.
    Method,
    Type,
    Trait,
    /// Named after the type that it is for.
    Impl,
    Constant,
}

pub struct Item {
    pub kind: Kind,
    pub name: String,
    /// The modules around it within its file.
    pub modules: Vec<String>,
    /// With its attributes.
    pub span: Span,
    /// Where its `pub` is, or would go.
    pub visibility: Span,
    pub body: Option<Span>,
}

impl Scan {
    pub fn of(content: &[u8]) -> Self {
        let text = String::from_utf8_lossy(content).replace('\u{feff}', " ");
        let mut scan = Self { code: without_comments_and_literals(&text), text, items: Vec::new() };
        scan.read_items(0..scan.code.len(), &[]);
        scan
    }

    pub fn main(&self) -> Option<&Item> {
        self.items
            .iter()
            .find(|item| item.kind == Kind::Function && item.name == "main" && item.modules.is_empty())
    }

    /// Also where a missing brace has swallowed it: the file is still the program, though a broken one.
    pub fn has_main(&self) -> bool {
        self.main().is_some() || self.code.contains("\nfn main(")
    }

    /// Whether it has a path that starts with this name, as a crate's would.
    pub fn has_path_from(&self, name: &str) -> bool {
        self.code.match_indices(name).any(|(at, _)| {
            let (before, after) = (&self.code[..at], &self.code[at + name.len()..]);
            let is_whole = !before.ends_with(|letter: char| letter.is_alphanumeric() || letter == '_');
            is_whole && (after.starts_with("::") || after.starts_with(';') && before.ends_with("crate "))
        })
    }

    fn read_items(&mut self, stretch: Span, modules: &[String]) {
        for item in self.items_in(stretch, modules) {
            match (item.kind, item.body.clone()) {
                (Kind::Module, Some(body)) if modules.len() < MOST_NESTING => {
                    self.read_items(body, &[modules, std::slice::from_ref(&item.name)].concat());
                }
                (Kind::Impl, Some(body))
                    if !source::words(&self.code[item.span.start..body.start]).any(|word| word == "for") =>
                {
                    let functions =
                        self.items_in(body, modules).into_iter().filter(|item| item.kind == Kind::Function);
                    self.items.extend(functions.map(|item| Item { kind: Kind::Method, ..item }));
                }
                _ => {}
            }
            self.items.push(item);
        }
    }

    fn items_in(&self, stretch: Span, modules: &[String]) -> Vec<Item> {
        let needs_semicolon = |head: &str| {
            let says = |keyword| source::words(head).any(|word| word == keyword);
            says("use")
                || (says("const") || says("static")) && !says("fn") && !says("impl") && !says("struct")
        };
        let statements = source::statements(&self.code, stretch, needs_semicolon);
        statements.iter().filter_map(|statement| item(&self.code, statement, modules)).collect()
    }
}

fn item(code: &str, statement: &Statement, modules: &[String]) -> Option<Item> {
    static HEAD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(concat!(
            r"^(?<inner>(?:#!\[[^\]]*\]\s*)*)(?<attributes>(?:#\[[^\]]*\]\s*)*)(?<visibility>(?:pub\b\s*(?:\([^)]*\)\s*)?)?)",
            r"(?:(?:const|async|unsafe|extern)\s+)*(?<keyword>mod|use|fn|struct|enum|type|trait|impl|const|static)\b",
            r"\s*(?:mut\s+)?(?:<[^<>]*(?:<[^<>]*>[^<>]*)*>\s*)?(?:[^{;]*?\bfor\s+&?)?(?:\w+::)*(?<name>\w*)",
        ))
        .unwrap()
    });
    let found = HEAD
        .captures(&code[statement.head.clone()])
        .filter(|found| !found["attributes"].contains("cfg(test)"))?;
    let start = statement.span.start;
    let visibility = found.name("visibility")?;
    Some(Item {
        kind: match &found["keyword"] {
            "mod" => Kind::Module,
            "use" => Kind::Use,
            "fn" => Kind::Function,
            "trait" => Kind::Trait,
            "impl" => Kind::Impl,
            "const" | "static" => Kind::Constant,
            _ => Kind::Type,
        },
        name: found["name"].to_owned(),
        modules: modules.to_vec(),
        span: start + found["inner"].len()..statement.span.end,
        visibility: start + visibility.start()..start + visibility.end(),
        body: statement.body.clone(),
    })
}

fn without_comments_and_literals(text: &str) -> String {
    static NOT_CODE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"//.*|/\*|(?-u:\b)[bc]?r(#*)"|"(?:\\(?s:.)|[^"\\])*"|'(?:\\.[^'\n]{0,9}|[^'\\\n])'"#)
            .unwrap()
    });
    let mut spans = Vec::new();
    let mut at = 0;
    while let Some(found) = NOT_CODE.captures_at(text, at) {
        let (start, mut end) = (found.get_match().start(), found.get_match().end());
        if let Some(hashes) = found.get(1) {
            let close = format!("\"{}", hashes.as_str());
            end = text[end..].find(&close).map_or(text.len(), |length| end + length + close.len());
        } else if &found[0] == "/*" {
            end = end_of_comment(text, end);
        }
        spans.push(start..end);
        at = end;
    }
    source::without(text, spans)
}

/// Block comments nest.
fn end_of_comment(text: &str, mut at: usize) -> usize {
    let mut depth = 1;
    while depth > 0 && at < text.len() {
        match text.as_bytes()[at..] {
            [b'/', b'*', ..] => (depth, at) = (depth + 1, at + 2),
            [b'*', b'/', ..] => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
    at
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_main_that_would_be_compiled_counts() {
        for text in [
            "/* /* */\nfn main() {} */",
            "const A: &str = r#\"\"\nfn main() {}\"#;",
            "mod a { fn main() {} }",
        ] {
            assert!(!Scan::of(text.as_bytes()).has_main(), "{text}");
        }
        for text in
            ["#![allow(unused)]\nfn a<'b>(c: &'b u8) { '{'; }\npub fn main() {}", "fn a() {\nfn main() {}"]
        {
            assert!(Scan::of(text.as_bytes()).has_main(), "{text}");
        }
    }

    #[test]
    fn an_impl_is_named_after_its_type() {
        let scan = Scan::of(
            b"impl<T: Into<u8>> fmt::Display for Room<T> { fn fmt() {} } impl Maze { const fn new() {} }",
        );
        let items: Vec<_> = scan.items.iter().map(|item| (item.kind, item.name.as_str())).collect();
        assert_eq!(items, [(Kind::Impl, "Room"), (Kind::Method, "new"), (Kind::Impl, "Maze")]);
    }
}
