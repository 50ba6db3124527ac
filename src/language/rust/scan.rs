//! What one Rust file declares, read without a compiler.

use crate::language::source::{self, MOST_NESTING, Span};
use crate::outline::reader::parts;
use regex::Regex;
use std::sync::LazyLock;
use tree_sitter::Node;

const NOT_CODE: [&str; 5] =
    ["line_comment", "block_comment", "string_literal", "raw_string_literal", "char_literal"];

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
        static BODY: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\bfn\s+\w+(?:\[[^\]]*\]|[^{;])*\{").unwrap());
        let text = String::from_utf8_lossy(content).replace('\u{feff}', " ");
        let parse = |text: &str| source::parse(&tree_sitter_rust::LANGUAGE.into(), text).0;
        let mut tree = parse(&text);
        let not_code = source::descendants(tree.root_node()).filter(|node| NOT_CODE.contains(&node.kind()));
        let code = source::without(&text, not_code.map(|node| node.byte_range()));
        if tree.root_node().has_error() {
            tree = parse(&source::without_bodies(&text, &code, &BODY));
        }
        let mut scan = Self { text, code, items: Vec::new() };
        scan.read_items(tree.root_node(), &[]);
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

    fn read_items(&mut self, list: Node, modules: &[String]) {
        for (node, item) in self.items_in(list, modules) {
            match (item.kind, node.child_by_field_name("body")) {
                (Kind::Module, Some(body)) if modules.len() < MOST_NESTING => {
                    self.read_items(body, &[modules, std::slice::from_ref(&item.name)].concat());
                }
                (Kind::Impl, Some(body)) if node.child_by_field_name("trait").is_none() => {
                    let members = self.items_in(body, modules).into_iter().map(|(_, item)| item);
                    let functions = members.filter(|item| item.kind == Kind::Function);
                    self.items.extend(functions.map(|item| Item { kind: Kind::Method, ..item }));
                }
                _ => {}
            }
            self.items.push(item);
        }
    }

    fn items_in<'t>(&self, list: Node<'t>, modules: &[String]) -> Vec<(Node<'t>, Item)> {
        let mut items = Vec::new();
        let mut first_attribute = None;
        let recovered = |node: Node<'t>| if node.is_error() { parts(node) } else { vec![node] };
        for node in parts(list).into_iter().flat_map(recovered) {
            let own_start = source::span_in(&self.code, node).start;
            if node.kind() == "attribute_item" {
                first_attribute.get_or_insert(own_start);
                continue;
            }
            let start = first_attribute.take().unwrap_or(own_start);
            if !self.code[start..own_start].contains("cfg(test)") {
                items.extend(self.item(node, start, modules).map(|item| (node, item)));
            }
        }
        items
    }

    /// `start` is where its attributes begin.
    fn item(&self, node: Node, start: usize, modules: &[String]) -> Option<Item> {
        let (kind, name_field) = match node.kind() {
            "mod_item" => (Kind::Module, "name"),
            "use_declaration" => (Kind::Use, "argument"),
            "function_item" => (Kind::Function, "name"),
            "struct_item" | "enum_item" | "union_item" | "type_item" => (Kind::Type, "name"),
            "trait_item" => (Kind::Trait, "name"),
            "impl_item" => (Kind::Impl, "type"),
            "const_item" | "static_item" => (Kind::Constant, "name"),
            _ => return None,
        };
        let span_of = |node| source::span_in(&self.code, node);
        let path = self.code[span_of(node.child_by_field_name(name_field)?)].split('<').next()?;
        let own = span_of(node);
        let visibility = node.child(0).filter(|first| first.kind() == "visibility_modifier");
        Some(Item {
            kind,
            name: source::words(path).last().unwrap_or_default().to_owned(),
            modules: modules.to_vec(),
            span: start..own.end,
            visibility: visibility.map_or(own.start..own.start, span_of),
            body: node.child_by_field_name("body").and_then(|body| source::inside_braces(&self.code, body)),
        })
    }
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
