//! What later releases of Java added, so that a student who uses one is not taken to be wrong.

use super::diagnostics::FirstError;
use super::source::{Source, is_type_declaration};
use crate::language::source::{descendants, words};
use regex::Regex;
use std::sync::LazyLock;
use tree_sitter::Node;

/// Lines of a release, a package or class, and what that gained then. A new overload has its parameters.
/// `tests/measure/additions/JavaAdditions.java` writes it.
const ADDITIONS: &str = include_str!("additions.txt");

/// Something that a source uses, and the release that brought it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Feature {
    pub release: u32,
    /// Completes "It uses …".
    pub name: String,
}

struct Addition {
    release: u32,
    owner: &'static str,
    name: &'static str,
    /// Only of a new overload.
    parameters: Option<&'static str>,
}

/// The latest syntax in the file with the error. A compiler that does not know it may blame any line, so
/// the error's own line matters only if the file is no Java of any release.
pub fn syntax_in(source: &Source, error_line: usize) -> Option<Feature> {
    static MODULE_IMPORT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\bimport\s+module\s+[\w.]+\s*;").unwrap());
    let feature = |(release, name): (u32, &str)| Feature { release, name: name.to_owned() };
    if source.text.lines().nth(error_line.saturating_sub(1)).is_some_and(|line| MODULE_IMPORT.is_match(line))
    {
        return Some(feature((25, "`import module`")));
    }
    if source.is_compact {
        return Some(feature((25, "`main` outside a class")));
    }
    let is_suspect = |node: &Node| !source.is_broken() || node.start_position().row + 1 == error_line;
    let nodes = descendants(source.tree.root_node()).filter(is_suspect);
    nodes.filter_map(|node| syntax_of(source, node)).map(feature).max()
}

fn syntax_of(source: &Source, node: Node) -> Option<(u32, &'static str)> {
    let has_field = |name| node.child_by_field_name(name).is_some();
    Some(match node.kind() {
        "switch_rule" | "yield_statement" => (14, "a `switch` with arrows or `yield`"),
        "multiline_string_fragment" => (15, "a text block"),
        "record_declaration" => (16, "a record"),
        "instanceof_expression" if has_field("name") => (16, "a pattern after `instanceof`"),
        "sealed" | "permits" => (17, "a sealed class"),
        "record_pattern" => (21, "a record pattern"),
        "type_pattern" | "guard" => (21, "a pattern in a `switch`"),
        "switch_label" if words(source.text_of(node)).take(2).eq(["case", "null"]) => (21, "`case null`"),
        "underscore_pattern" => (22, "`_` for a name"),
        "identifier" if source.text_of(node) == "_" => (22, "`_` for a name"),
        "explicit_constructor_invocation" if follows_a_statement(node) => {
            (25, "a statement before `super` or `this`")
        }
        "super" | "this" if is_misplaced_call(source, node) => (25, "a statement before `super` or `this`"),
        _ => return None,
    })
}

fn follows_a_statement(node: Node) -> bool {
    std::iter::successors(node.prev_named_sibling(), Node::prev_named_sibling)
        .any(|earlier| !earlier.is_extra())
}

/// The grammar takes such a call, anywhere but first, for an error.
fn is_misplaced_call(source: &Source, keyword: Node) -> bool {
    let mut around = std::iter::successors(keyword.parent(), Node::parent).take(5);
    source.is_broken()
        && source.text[keyword.end_byte()..].trim_start().starts_with('(')
        && source.text[..keyword.start_byte()].trim_end().ends_with([';', '}'])
        && around.any(|outer| outer.kind() == "constructor_body")
}

/// The class, member or overload of a later library that an error misses. The error must be in javac's
/// verbose form, which lists a call's arguments.
pub fn library_in(error: &FirstError, sources: &[&Source]) -> Option<Feature> {
    let found: Vec<Addition> = if let Some((_, name)) = error.missing_symbol() {
        let owners = error.location().map(|class| with_parents(class, sources));
        let is_meant = |addition: &Addition| {
            addition.owner.contains('.')
                || owners.as_ref().is_none_or(|owners| owners.iter().any(|owner| owner == addition.owner))
        };
        additions()
            .filter(|addition| addition.name == name && addition.parameters.is_none())
            .filter(is_meant)
            .collect()
    } else if let Some(package) = error.missing_package() {
        let first = additions().find(|addition| addition.owner == package || addition.name == package)?;
        let is_new = first.name == package || package == "java.util.random";
        return is_new.then(|| Feature { release: first.release, name: format!("`{package}`") });
    } else {
        let (name, arguments) = error.unmatched_call()?;
        let is_meant = |addition: &Addition| {
            addition.parameters.is_some_and(|parameters| may_take(parameters, &arguments))
                && words(&error.text).any(|word| word == addition.owner)
        };
        additions().filter(|addition| addition.name == name).filter(is_meant).collect()
    };
    let latest = found.into_iter().max_by_key(|addition| addition.release)?;
    Some(Feature { release: latest.release, name: format!("`{}`", latest.name) })
}

fn additions() -> impl Iterator<Item = Addition> {
    ADDITIONS.lines().flat_map(|line| {
        let mut words = line.split(' ');
        let release = words.next().and_then(|release| release.parse().ok()).unwrap_or_default();
        let owner = words.next().unwrap_or_default();
        words.map(move |member| {
            let overload = member.strip_suffix(')').and_then(|member| member.split_once('('));
            let (name, parameters) = overload.map_or((member, None), |(name, list)| (name, Some(list)));
            Addition { release, owner, name, parameters }
        })
    })
}

/// A class's name, and those of the classes that the student's class of that name extends.
fn with_parents(class: &str, sources: &[&Source]) -> Vec<String> {
    let mut names = vec![class.to_owned()];
    for source in sources {
        let is_it = |node: &Node| is_type_declaration(*node) && source.name_of(*node) == class;
        names.extend(
            descendants(source.tree.root_node()).filter(is_it).flat_map(|node| source.parents_of(node)),
        );
    }
    names
}

/// Only numbers and strings are told apart. Any other class may be a subclass of the one wanted.
fn may_take(parameters: &str, arguments: &[&str]) -> bool {
    let kind = |name: &str| match name.to_lowercase().as_str() {
        "int" | "integer" | "long" | "short" | "byte" | "char" | "character" | "float" | "double" => "number",
        "string" | "charsequence" => "text",
        _ => "object",
    };
    let parameters: Vec<&str> = parameters.split_terminator(',').collect();
    parameters.len() == arguments.len()
        && parameters
            .iter()
            .zip(arguments)
            .all(|(wanted, given)| *wanted == "Object" || kind(wanted) == kind(given))
}
