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

/// A declaration or definition.
pub struct Statement {
    pub span: Span,
    /// What comes before its first brace or its semicolon.
    pub head: Span,
    /// What its braces hold.
    pub body: Option<Span>,
}

/// Splits a stretch of code into statements. One with braces ends at the closing brace, unless
/// `needs_semicolon` says otherwise of its head.
pub fn statements(code: &str, stretch: Span, needs_semicolon: impl Fn(&str) -> bool) -> Vec<Statement> {
    let mut found = Vec::new();
    let mut at = stretch.start;
    while let Some(skipped) =
        code[at..stretch.end].find(|c: char| !c.is_whitespace() && !matches!(c, ';' | '}'))
    {
        let statement = statement_at(&code[..stretch.end], at + skipped, &needs_semicolon);
        at = statement.span.end;
        found.push(statement);
    }
    found
}

fn statement_at(code: &str, start: usize, needs_semicolon: impl Fn(&str) -> bool) -> Statement {
    let (mut braces, mut brackets) = (0, 0_usize);
    let mut body: Option<Span> = None;
    let mut runs_on = false;
    let mut end = code.len();
    for (at, byte) in code.bytes().enumerate().skip(start) {
        match (byte, braces, brackets) {
            (b'(' | b'[', 0, _) => brackets += 1,
            (b')' | b']', 0, _) => brackets = brackets.saturating_sub(1),
            (b'{', _, 0) => {
                if body.is_none() {
                    body = Some(at + 1..code.len());
                    runs_on = needs_semicolon(&code[start..at]);
                }
                braces += 1;
            }
            (b'}', 1.., _) => {
                braces -= 1;
                if braces == 0 {
                    body = body.map(|body| body.start..at);
                    // A constructor's `a{1}, b{2} {…}` goes on.
                    if !runs_on && !code[at + 1..].trim_start().starts_with([',', '{']) {
                        end = at + 1;
                        break;
                    }
                }
            }
            (b';', 0, 0) => {
                end = at + 1;
                break;
            }
            _ => {}
        }
    }
    let head_end =
        body.as_ref().map_or(start + code[start..end].trim_end_matches(';').len(), |body| body.start - 1);
    Statement { span: start..end, head: start..head_end, body }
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

    fn split(code: &str) -> Vec<&str> {
        let found = statements(code, 0..code.len(), |head| head.starts_with("struct"));
        found.into_iter().map(|statement| &code[statement.span]).collect()
    }

    #[test]
    fn statements_end_at_their_own_semicolon_or_brace() {
        assert_eq!(
            split("int a; struct B { int c; } b; B::B() : c{1}, d{2} { go(); } fn e(f: [u8; 2]) {}"),
            ["int a;", "struct B { int c; } b;", "B::B() : c{1}, d{2} { go(); }", "fn e(f: [u8; 2]) {}"]
        );
    }

    #[test]
    fn unbalanced_braces_lose_nothing_before_them() {
        assert_eq!(split("} void a() {} void é() { {"), ["void a() {}", "void é() { {"]);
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
