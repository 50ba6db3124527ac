//! What a C or C++ file's directives say, and the code that they leave.
//!
//! The parser cannot do this: it decides no `#if`, and it does not split a macro's body into tokens.

use crate::language::source::{self, Span};
use regex::Regex;
use std::sync::LazyLock;

#[derive(Default)]
pub struct Directives {
    pub includes: Vec<Include>,
    /// How many of the includes come before anything else that has an effect.
    pub leading_includes: usize,
    /// It includes a file that a macro names, which `includes` therefore lacks.
    pub has_computed_include: bool,
    pub macros: Vec<String>,
    /// What each macro stands for, a line each.
    pub macro_code: String,
    /// The directives themselves, and whatever `#if` surely leaves out.
    pub left_out: Vec<Span>,
}

pub struct Include {
    pub name: String,
    pub is_angled: bool,
    /// Of the name with its quotes or brackets.
    pub span: Span,
}

impl Directives {
    /// `code` is the text without its comments and literals.
    pub fn of(text: &str, code: &str) -> Self {
        static DIRECTIVE: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(?m)^[ \t]*#[ \t]*(\w*)[ \t]*((?:\\\r?\n|.)*)").unwrap());
        let mut read = Self::default();
        let mut branches = Branches::default();
        let (mut at, mut is_leading, mut guard) = (0, true, None);
        for found in DIRECTIVE.captures_iter(code) {
            let (whole, word, rest) = (found.get_match().range(), &found[1], found.get(2).unwrap());
            let (is_live, is_first) = (branches.is_live(), at == 0);
            is_leading &= code[at..whole.start].trim().is_empty();
            read.left_out.push(if is_live { whole.clone() } else { at..whole.end });
            at = whole.end;
            let argument = rest.as_str().trim();
            branches.follow(word, argument);
            match word {
                "include" if is_live => match include_at(text, rest.range()) {
                    Some(include) => {
                        read.includes.push(include);
                        read.leading_includes += usize::from(is_leading);
                    }
                    None => (is_leading, read.has_computed_include) = (false, true),
                },
                "ifndef" if is_first && !argument.starts_with("__") => guard = Some(argument.to_owned()),
                "define" if guard.as_deref() == Some(argument) => {}
                "pragma" if argument == "once" => {}
                _ => is_leading = false,
            }
            if word == "define" && is_live {
                read.macros.extend(source::words(argument).next().map(str::to_owned));
                read.macro_code += &format!("\n{argument}");
            }
        }
        read
    }
}

fn include_at(text: &str, rest: Span) -> Option<Include> {
    let written = text.get(rest.clone())?;
    let is_angled = written.starts_with('<');
    let (name, _) = written.strip_prefix(['<', '"'])?.split_once(if is_angled { '>' } else { '"' })?;
    Some(Include { name: name.to_owned(), is_angled, span: rest.start..rest.start + name.len() + 2 })
}

pub fn comments_and_literals(text: &str) -> (Vec<Span>, Vec<Span>) {
    static NOT_CODE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(concat!(
            r"//(?:\\\r?\n|.)*|/\*(?s:.*?)(?:\*/|\z)",
            r#"|(?-u:\b)(?:u8|[uUL])?R"([^\s()\\"]{0,16})\("#,
            r#"|"(?:\\(?s:.)|[^"\\\n])*"|'(?:\\.[^'\n]{0,8}|[^'\\\n])'"#,
        ))
        .unwrap()
    });
    let mut spans = Vec::new();
    let mut at = 0;
    while let Some(found) = NOT_CODE.captures_at(text, at) {
        let (start, mut end) = (found.get_match().start(), found.get_match().end());
        if let Some(delimiter) = found.get(1) {
            let close = format!("){}\"", delimiter.as_str());
            end = text[end..].find(&close).map_or(text.len(), |length| end + length + close.len());
        }
        if !text[..start].trim_end_matches([' ', '\t']).ends_with("include") {
            spans.push(start..end);
        }
        at = end;
    }
    spans.into_iter().partition(|span| text[span.clone()].starts_with('/'))
}

/// The open `#if`s. A condition that is not plainly true or false lets all its branches in.
#[derive(Default)]
struct Branches(Vec<Branch>);

struct Branch {
    is_live: bool,
    is_settled: bool,
    is_inside_live: bool,
}

impl Branches {
    fn is_live(&self) -> bool {
        self.0.last().is_none_or(|branch| branch.is_live && branch.is_inside_live)
    }

    fn follow(&mut self, directive: &str, condition: &str) {
        let truth = match directive {
            "if" | "ifdef" | "elif" => truth_of(condition),
            "ifndef" => truth_of(condition).map(|truth| !truth),
            "else" => Some(true),
            "endif" => {
                self.0.pop();
                return;
            }
            _ => return,
        };
        if directive.starts_with("if") {
            self.0.push(Branch { is_live: true, is_settled: false, is_inside_live: self.is_live() });
        }
        if let Some(branch) = self.0.last_mut() {
            branch.is_live = !branch.is_settled && truth != Some(false);
            branch.is_settled |= truth == Some(true);
        }
    }
}

fn truth_of(condition: &str) -> Option<bool> {
    let mut names = source::words(condition).filter(|word| *word != "defined").peekable();
    match condition {
        "0" | "false" => Some(false),
        "1" | "true" => Some(true),
        _ if condition.contains(['!', '=', '<']) || names.peek().is_none() => None,
        _ => names
            .all(|name| ["_WIN32", "_WIN64", "WIN32"].contains(&name))
            .then_some(crate::process::ON_WINDOWS),
    }
}
