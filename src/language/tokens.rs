//! The literals, operators and names of a source file, in any language.

use super::Language;
use super::source::{Span, descendants, parse};
use crate::common::files::Files;
use regex::{Captures, Regex};
use std::sync::LazyLock;
use tree_sitter::Node;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A string or a character, with its quotes.
    Quoted,
    Number,
    /// A number that is an array's size or the exit status of `main`, and so no part of an answer.
    Capacity,
    Operator,
    Name,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
}

const QUOTED: [&str; 5] =
    ["string", "string_literal", "raw_string_literal", "char_literal", "character_literal"];
#[rustfmt::skip]
const NUMBERS: [&str; 7] = [
    "number_literal", "decimal_integer_literal", "decimal_floating_point_literal", "integer_literal",
    "float_literal", "integer", "float",
];
#[rustfmt::skip]
const OPERATIONS: [&str; 8] = [
    "binary_expression", "binary_operator", "comparison_operator", "boolean_operator", "update_expression",
    "assignment_expression", "augmented_assignment", "compound_assignment_expr",
];
const SIZES: [&str; 3] = ["array_declarator", "dimensions_expr", "array_type"];
/// The body of a `#define`, which the grammar leaves as text.
const MACRO_BODY: &str = "preproc_arg";

pub fn of(language: &dyn Language, source: &str) -> Vec<Token> {
    let (tree, _) = parse(&language.grammar(), source);
    let mut tokens = Vec::new();
    for node in descendants(tree.root_node()) {
        if node.kind() == MACRO_BODY {
            tokens.extend(literals_in(source, node.byte_range()));
        } else if let Some(kind) = kind_of(node, source) {
            tokens.push(Token { kind, span: node.byte_range() });
        }
    }
    tokens
}

pub struct SourceFile<'a> {
    pub name: &'a str,
    pub text: &'a str,
    pub tokens: Vec<Token>,
}

impl<'a> SourceFile<'a> {
    /// `None` if it is not UTF-8.
    pub fn read(language: &dyn Language, name: &'a str, content: &'a [u8]) -> Option<Self> {
        let text = str::from_utf8(content).ok()?;
        Some(Self { name, text, tokens: of(language, text) })
    }
}

/// The tokens of one kind as they are written, in order.
pub fn texts<'a>(sources: &'a [SourceFile], kind: Kind) -> impl Iterator<Item = &'a str> {
    sources.iter().flat_map(move |source| {
        let tokens = source.tokens.iter().filter(move |token| token.kind == kind);
        tokens.map(|token| &source.text[token.span.clone()])
    })
}

/// What each quoted literal of these files prints, in order.
pub fn quoted(language: &dyn Language, files: &Files) -> Vec<String> {
    let sources = files.iter().filter_map(|(name, content)| SourceFile::read(language, name, content));
    texts(&Vec::from_iter(sources), Kind::Quoted).map(printed_by).collect()
}

fn kind_of(node: Node, source: &str) -> Option<Kind> {
    let parent = || node.parent().map_or("", |parent| parent.kind());
    match node.kind() {
        _ if !node.is_named() => OPERATIONS.contains(&parent()).then_some(Kind::Operator),
        kind if QUOTED.contains(&kind) => Some(Kind::Quoted),
        kind if NUMBERS.contains(&kind) => {
            let is_exit_status = parent() == "return_statement" && is_in_main(node, source);
            Some(if is_exit_status || SIZES.contains(&parent()) { Kind::Capacity } else { Kind::Number })
        }
        "identifier" => Some(Kind::Name),
        _ => None,
    }
}

fn is_in_main(node: Node, source: &str) -> bool {
    let function = std::iter::successors(node.parent(), Node::parent)
        .find(|above| above.kind() == "function_definition");
    let declarator = function.and_then(|function| function.child_by_field_name("declarator"));
    declarator.is_some_and(|declarator| source[declarator.byte_range()].starts_with("main"))
}

fn literals_in(source: &str, body: Span) -> Vec<Token> {
    static LITERAL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)'|\b[0-9]+(?:\.[0-9]+)?\b"#).unwrap()
    });
    let token = |found: regex::Match| Token {
        kind: if found.as_str().starts_with(['"', '\'']) { Kind::Quoted } else { Kind::Number },
        span: body.start + found.start()..body.start + found.end(),
    };
    LITERAL.find_iter(&source[body.clone()]).map(token).collect()
}

/// The value of a number as source code writes it, such as `2.5f` or `1_000`.
pub fn value_of(number: &str) -> Option<f64> {
    static DIGITS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^-?[0-9]*\.?[0-9]*(?:[eE][-+]?[0-9]+)?").unwrap());
    DIGITS.find(&number.replace(['_', '\''], ""))?.as_str().parse().ok()
}

/// What a quoted literal prints, with a line break for each placeholder such as `%d` or `{name}`.
pub fn printed_by(literal: &str) -> String {
    static SPECIAL: LazyLock<Regex> = LazyLock::new(|| {
        let escape = r"\\(?:u\{?(?<code>[0-9a-fA-F]{4,5})\}?|(?<steer>033|x1[bB]|e)|(?<letter>.))";
        let placeholder = r"%(?:[0-9]+\$)?[-+#,0-9.*]*[hlLzjt]*[a-zA-Z]|\{[^{}\n]*\}";
        Regex::new(&format!("{escape}|(?<percent>%%)|{placeholder}")).unwrap()
    });
    let unprefixed = literal.trim_start_matches(|letter| !matches!(letter, '"' | '\'')).trim_end_matches('#');
    let quotes = if unprefixed.starts_with("\"\"\"") || unprefixed.starts_with("'''") { 3 } else { 1 };
    let content = unprefixed.get(quotes..unprefixed.len().saturating_sub(quotes)).unwrap_or_default();
    let meant = |special: &Captures| {
        let code = special
            .name("code")
            .and_then(|code| char::from_u32(u32::from_str_radix(code.as_str(), 16).ok()?));
        match (code, special.name("letter").map(|letter| letter.as_str())) {
            (Some(letter), _) => letter.to_string(),
            (_, Some(letter @ ("\"" | "'" | "\\"))) => letter.to_owned(),
            _ if special.name("steer").is_some() => "\x1b".to_owned(),
            _ if special.name("percent").is_some() => "%".to_owned(),
            _ => "\n".to_owned(),
        }
    };
    SPECIAL.replace_all(content, meant).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::LANGUAGES;

    #[test]
    fn every_language_gives_its_literals_and_operators_and_nothing_of_a_comment() {
        for language in LANGUAGES {
            let source = match language.id() {
                "java" => "class A { void f(List<B> a) { if (n < 60) g(\"a + 1\"); } } // 7 > 8",
                "rust" => "fn f(a: Vec<B>) { if n < 60 { println!(\"a + 1\"); } } // 7 > 8",
                "python" => "if n < 60: print(\"a + 1\") # 7 > 8",
                _ => {
                    "#include <stdio.h>\nint main() { int a[9]; if (n < 60) puts(\"a + 1\"); return 0; } // 7 > 8"
                }
            };
            let wanted = |token: &Token| !matches!(token.kind, Kind::Name | Kind::Capacity);
            let found: Vec<&str> =
                of(*language, source).into_iter().filter(wanted).map(|token| &source[token.span]).collect();
            assert_eq!(found, ["<", "60", "\"a + 1\""], "{}", language.id());
        }
    }

    #[test]
    fn a_literal_is_split_at_its_placeholders() {
        assert_eq!(printed_by(r#""%-5.2lf%% of \"%s\"\n""#), "\n% of \"\n\"\n");
        assert_eq!(printed_by(r"f'Sum: {total:.2f} \u2588'"), "Sum: \n █");
        assert_eq!(printed_by("\"\"\"100% sure\"\"\""), "100% sure");
        assert_eq!(
            [value_of("2.5f"), value_of("1_000L"), value_of("1e3")],
            [Some(2.5), Some(1000.0), Some(1000.0)]
        );
    }
}
