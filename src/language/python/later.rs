//! What later releases of Python added, so that a student who uses one is not taken to be wrong.

use super::interpreter::Release;
use super::source::Source;
use crate::language::source::{descendants, edit};
use crate::outline::reader::{fields, parts};
use tree_sitter::Node;

/// Lines of a release, a module or built-in type, and the names that it gained then.
/// `tests/measure/additions/python.py` writes it.
const ADDITIONS: &str = include_str!("additions.txt");

/// Since this release the braces of an f-string may hold its own quotes, a line break or a backslash.
const FREE_F_STRINGS: Release = 12;

/// The release that gave a standard module, or a built-in type, this name.
pub fn release_of_name(owner: &str, name: &str) -> Option<Release> {
    ADDITIONS.lines().find_map(|line| {
        let mut words = line.strip_prefix("3.")?.split(' ');
        let release = words.next()?.parse().ok()?;
        (words.next() == Some(owner) && words.any(|added| added == name)).then_some(release)
    })
}

/// The release needed by the syntax on a line, or by that of a statement which begins there.
pub fn release_of_syntax(source: &Source, line: usize) -> Option<Release> {
    let is_there = |node: &Node| {
        let last = if node.kind() == "string" { node.end_position() } else { node.start_position() };
        (node.start_position().row..=last.row).contains(&line.saturating_sub(1)) && !node.has_error()
    };
    descendants(source.tree.root_node()).filter(is_there).filter_map(|node| release_of(source, node)).max()
}

fn release_of(source: &Source, node: Node) -> Option<Release> {
    match node.kind() {
        "match_statement" => Some(10),
        "except_clause" if source.text_of(node).starts_with("except*") => Some(11),
        "except_clause" if fields(node, "value").len() > 1 => Some(14),
        "function_definition" | "class_definition" => node.child_by_field_name("type_parameters").map(|_| 12),
        // The grammar also takes `type(x) = 1` for one.
        "type_alias_statement" if !source.text_of(node).replace(' ', "").starts_with("type(") => Some(12),
        "string" if source.text_of(node).starts_with(['t', 'T']) => Some(14),
        "string" => is_free_f_string(source, node).then_some(FREE_F_STRINGS),
        _ => None,
    }
}

fn is_free_f_string(source: &Source, string: Node) -> bool {
    let parts = parts(string);
    let Some(quotes) = parts.last().map(|end| source.text_of(*end)) else { return false };
    let braces = parts.iter().filter(|part| part.kind() == "interpolation");
    braces.map(|braces| source.text_of(*braces)).any(|code| {
        code.contains(quotes) || code.contains('\\') || (quotes.len() == 1 && code.contains('\n'))
    })
}

/// Puts triple quotes around each f-string that holds its own quotes or a line break, as in
/// `f"{row["name"]}"`. That means the same, and every release reads it. `None` if there is no such string.
pub fn with_triple_quoted_f_strings(source: &Source) -> Option<String> {
    let strings =
        descendants(source.tree.root_node()).filter(|node| node.kind() == "string" && !node.has_error());
    let requoted = |string: Node| {
        let text = source.text_of(string);
        let (prefix, quoted) = text.split_at(text.find(['"', '\''])?);
        let inside = quoted.get(1..quoted.len() - 1).filter(|inside| !inside.starts_with(&quoted[..1]))?;
        let fits = |quotes: &&str| !inside.contains(quotes) && !inside.ends_with(&quotes[..1]);
        let quotes = ["\"\"\"", "'''"].into_iter().find(fits)?;
        Some((string.byte_range(), format!("{prefix}{quotes}{inside}{quotes}")))
    };
    let edits: Vec<_> =
        strings.filter(|string| is_free_f_string(source, *string)).filter_map(requoted).collect();
    (!edits.is_empty()).then(|| edit(&source.text, edits))
}
