//! Mends a lost semicolon, or a brace too few or too many, before a source is outlined.
//!
//! The parser recovers well from most slips, but after these it may misread all that follows.
//! Indentation says where the brace may belong, and the repair that parses best is kept.

use tree_sitter::{Node, Tree};

const MOST_REPAIRS: usize = 4;
const MOST_TRIES: usize = 12;
const MOST_SEMICOLONS_TRIED: usize = 4;
const LARGEST_SOURCE: usize = 100_000;

/// The source, with its lines where they were, and its tree. `None` if it is too much to parse.
pub fn mended(mut source: String, mut parse: impl FnMut(&str) -> Option<Tree>) -> Option<(String, Tree)> {
    let mut tree = parse(&source)?;
    for _ in 0..MOST_REPAIRS {
        if !tree.root_node().has_error() || source.len() > LARGEST_SOURCE {
            break;
        }
        let tokens: Vec<Node> =
            nodes(&tree).filter(|node| node.child_count() == 0 && !node.is_missing()).collect();
        let mut best_of = |repairs: Vec<String>| {
            let tries = repairs.into_iter().filter_map(|text| Some((parse(&text)?, text)));
            tries.min_by_key(|(tree, _)| damage(tree))
        };
        // Unbalanced braces are a slip for sure. A semicolon has to prove itself.
        let best = best_of(with_braces_mended(&source, &tree, &tokens)).or_else(|| {
            best_of(with_a_semicolon(&source, &tree, &tokens))
                .filter(|(mended, _)| damage(mended) < damage(&tree))
        });
        let Some(best) = best else { break };
        (tree, source) = best;
    }
    Some((source, tree))
}

/// The source with a semicolon at the end of each line near the first error that may lack one.
fn with_a_semicolon(source: &str, tree: &Tree, tokens: &[Node]) -> Vec<String> {
    let Some(first_error) = faults(tree).next() else { return Vec::new() };
    let code: Vec<&Node> = tokens.iter().filter(|token| !token.kind().ends_with("comment")).collect();
    let line_ends = code.windows(2).filter(|pair| pair[0].end_position().row < pair[1].start_position().row);
    let open_ends = line_ends.filter(|pair| ![";", "{", ","].contains(&pair[0].kind()));
    let mut offsets: Vec<usize> = open_ends.map(|pair| pair[0].end_byte()).collect();
    offsets.sort_by_key(|offset| offset.abs_diff(first_error.start_byte()));
    let splice = |offset: usize| format!("{};{}", &source[..offset], &source[offset..]);
    offsets.truncate(MOST_SEMICOLONS_TRIED);
    // The first of equals is kept, and a semicolon after a function's body can make it a variable's initializer.
    offsets.sort_by_key(|&offset| source[..offset].ends_with('}'));
    offsets.into_iter().map(splice).collect()
}

/// Each likely way to bring the braces one nearer to balance.
fn with_braces_mended(source: &str, tree: &Tree, tokens: &[Node]) -> Vec<String> {
    let count = |brace| tokens.iter().filter(|token| token.kind() == brace).count();
    let (left_open, stray) = misfits(source, tokens);
    let splice = |start: usize, end: usize, new: &str| format!("{}{new}{}", &source[..start], &source[end..]);
    if count("{") > count("}") {
        let at_misfits = left_open.into_iter().take(MOST_TRIES).map(|offset| splice(offset, offset, "}"));
        at_misfits.chain([format!("{source}\n}}"), format!("{source}\n}};")]).collect()
    } else if count("{") < count("}") {
        let last = tokens.iter().rfind(|token| token.kind() == "}").map(Node::start_byte);
        let removals =
            stray.into_iter().take(MOST_TRIES).chain(last).map(|offset| splice(offset, offset + 1, " "));
        openings(tree, tokens).map(|offset| splice(offset, offset, "{")).chain(removals).collect()
    } else {
        Vec::new()
    }
}

/// The offsets nearest the first error at which a block could begin.
fn openings(tree: &Tree, tokens: &[Node]) -> impl Iterator<Item = usize> {
    let first_error = faults(tree).next().map_or(0, |node| node.start_byte());
    let ends_heading = |token: &Node| {
        matches!(token.kind(), ")" | "else" | "do" | "try" | "loop" | "const" | "primitive_type")
            || token.kind().ends_with("identifier")
    };
    let may_follow = |token: &Node| token.is_named() || token.kind().starts_with(char::is_alphabetic);
    let gaps = tokens.windows(2).filter(|pair| ends_heading(&pair[0]) && may_follow(&pair[1]));
    let mut offsets: Vec<usize> = gaps.map(|pair| pair[0].end_byte()).collect();
    offsets.sort_by_key(|offset| offset.abs_diff(first_error));
    offsets.into_iter().take(MOST_TRIES)
}

/// The offsets of lines that are indented as if a block had closed, and of closing braces that are
/// indented deeper than the block that they close.
fn misfits(source: &str, tokens: &[Node]) -> (Vec<usize>, Vec<usize>) {
    let (mut left_open, mut stray) = (Vec::new(), Vec::new());
    let mut open_indents: Vec<usize> = Vec::new();
    let (mut row, mut indent) = (usize::MAX, 0);
    for token in tokens.iter().filter(|token| !token.kind().ends_with("comment")) {
        let (start, kind) = (token.start_byte(), token.kind());
        if token.start_position().row != row {
            row = token.start_position().row;
            let margin = source.get(start - token.start_position().column..start).unwrap_or_default();
            indent = margin.chars().map(|letter| if letter == '\t' { 4 } else { 1 }).sum();
            let line = source.get(start..).and_then(|rest| rest.lines().next()).unwrap_or_default();
            let is_label = line.trim_end().ends_with(':') || kind == "case" || kind.starts_with('#');
            match open_indents.last() {
                Some(&open) if kind == "}" && indent > open => stray.push(start),
                Some(&open) if !is_label && (indent < open || (indent == open && kind != "}")) => {
                    left_open.push(start);
                    open_indents.pop();
                }
                _ => {}
            }
        }
        match kind {
            "{" => open_indents.push(indent),
            "}" if open_indents.pop().is_none() => stray.push(start),
            _ => {}
        }
    }
    (left_open, stray)
}

/// How much of a tree is in error.
fn damage(tree: &Tree) -> usize {
    faults(tree).map(|node| 1 + node.byte_range().len()).sum()
}

/// What the parser skipped or had to make up.
pub fn faults(tree: &Tree) -> impl Iterator<Item = Node<'_>> {
    let has_faults = tree.root_node().has_error();
    nodes(tree).take_while(move |_| has_faults).filter(|node| node.is_error() || node.is_missing())
}

/// Every node, in source order.
fn nodes(tree: &Tree) -> impl Iterator<Item = Node<'_>> {
    let mut pending = vec![tree.root_node()];
    std::iter::from_fn(move || {
        let node = pending.pop()?;
        let children: Vec<Node> = node.children(&mut node.walk()).collect();
        pending.extend(children.into_iter().rev());
        Some(node)
    })
}
