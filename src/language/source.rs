//! What the languages share in reading and editing source, which also holds for source that does not compile.
//!
//! "Code" here is a source's text with its comments and literals blanked out, byte for byte, so that a
//! range in one is the same range in the other.

pub use crate::outline::reader::words;

use crate::outline::reader;
use regex::Regex;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::LazyLock;
use tree_sitter::{Node, Parser, Tree};

pub type Span = Range<usize>;

/// Deeper nesting than this is not looked into.
pub const MOST_NESTING: usize = 12;

/// The text with nothing in the bodies that `opening` finds the `{` of. The parser's recovery from an error in one
/// can cost it the declarations that follow. A body that is never closed is closed after the end of the text.
pub fn without_bodies(text: &str, code: &str, opening: &Regex) -> String {
    let mut bodies = Vec::new();
    let mut at = 0;
    while let Some(start) = opening.find_at(code, at).map(|found| found.end()) {
        let mut depth = 1;
        let length = code[start..].find(|letter| {
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            depth == 0
        });
        at = length.map_or(code.len(), |length| start + length);
        bodies.push(start..at);
    }
    let is_open = bodies.last().is_some_and(|body| body.end == code.len());
    without(text, bodies) + if is_open { "}" } else { "" }
}

/// A node's place in code, without what `without_bodies` has added.
pub fn span_in(code: &str, node: Node) -> Span {
    node.start_byte().min(code.len())..node.end_byte().min(code.len())
}

/// What a block holds.
pub fn inside_braces(code: &str, block: Node) -> Option<Span> {
    let tokens: Vec<Node> = block.children(&mut block.walk()).collect();
    let [open, .., close] = tokens[..] else { return None };
    (open.kind() == "{").then(|| span_in(code, open).end..span_in(code, close).start)
}

/// The tree of a text, and whether that could be had within the parser's budget. If not, the tree is empty.
pub fn parse(language: &tree_sitter::Language, text: &str) -> (Tree, bool) {
    let mut parser = Parser::new();
    parser.set_language(language).expect("the grammar suits this tree-sitter");
    match reader::parse(&mut parser, text) {
        Some(tree) => (tree, true),
        None => (reader::parse(&mut parser, "").expect("no text is no work"), false),
    }
}

/// A node and all below it, in the order of the text. No depth of nesting can overflow the stack.
pub fn descendants(root: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut cursor = root.walk();
    let mut is_done = false;
    std::iter::from_fn(move || {
        let node = (!is_done).then(|| cursor.node())?;
        if !cursor.goto_first_child() {
            while !is_done && !cursor.goto_next_sibling() {
                is_done = !cursor.goto_parent();
            }
        }
        Some(node)
    })
}

/// As many bytes of white space, on as many lines.
pub fn blank(text: &str) -> String {
    text.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect()
}

/// Makes replacements. One that lies within another is lost.
pub fn edit(text: &str, mut edits: Vec<(Span, String)>) -> String {
    edits.sort_by_key(|(span, _)| (span.start, Reverse(span.end)));
    let mut edited = String::with_capacity(text.len());
    let mut at = 0;
    for (span, replacement) in edits {
        if span.start >= at {
            edited.push_str(&text[at..span.start]);
            edited.push_str(&replacement);
            at = span.end;
        }
    }
    edited + &text[at..]
}

/// Blanks these stretches, so that every other line keeps its number.
pub fn without(text: &str, spans: impl IntoIterator<Item = Span>) -> String {
    edit(text, spans.into_iter().map(|span| (span.clone(), blank(&text[span]))).collect())
}

/// The words that the roots lead to, where a name leads to all the words of the code filed under it.
pub fn reach<'a>(
    roots: impl IntoIterator<Item = &'a str>,
    definitions: impl IntoIterator<Item = (&'a str, &'a str)>,
) -> BTreeSet<&'a str> {
    let mut unvisited: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (name, code) in definitions {
        unvisited.entry(name).or_default().push(code);
    }
    let mut reached = BTreeSet::new();
    let mut pending = Vec::from_iter(roots);
    while let Some(word) = pending.pop() {
        if reached.insert(word) {
            pending.extend(unvisited.remove(word).into_iter().flatten().flat_map(words));
        }
    }
    reached
}

/// Whether one word could be the other, mistyped.
pub fn is_slip(word: &str, meant: &str) -> bool {
    let most_edits = if meant.len() < 7 { 1 } else { 2 };
    word != meant && strsim::osa_distance(&word.to_lowercase(), &meant.to_lowercase()) <= most_edits
}

/// Whether a path is named as people name a copy that they have set aside.
pub fn looks_stale(path: &str) -> bool {
    static STALE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i:(?:^|[^a-z])(?:old|copy|backup|bak|orig|draft|broken|unused)(?:[^a-z]|$))|[a-z](?:Old|Copy|Backup)|(?:^|/)old[A-Z]")
            .unwrap()
    });
    STALE.is_match(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bodies_are_emptied_in_place_and_an_open_one_is_closed() {
        let code = "} a() { {é} } struct B { c() {d} }; e() { {";
        let hollow = without_bodies(code, code, &Regex::new(r"\) \{").unwrap());
        assert_eq!(hollow, "} a() {      } struct B { c() { } }; e() {  }");
    }

    #[test]
    fn only_a_whole_word_makes_a_name_stale() {
        for name in ["maze_old.cpp", "old/maze.cpp", "maze - Copy.cpp", "mazeOld.cpp", "oldMaze.cpp"] {
            assert!(looks_stale(name), "{name}");
        }
        for name in ["gold.cpp", "folder/maze.cpp", "Baker/main.rs"] {
            assert!(!looks_stale(name), "{name}");
        }
    }
}
