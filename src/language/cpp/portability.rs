//! Rewrites what only some compilers take. No line changes its number.

use super::scan::{Item, Scan};
use super::{Lang, headers};
use crate::language::source::{self, Span};
use crate::process::ON_WINDOWS;
use regex::Regex;
use std::sync::LazyLock;

/// One file, made portable.
pub struct Rewritten {
    pub text: Vec<u8>,
    pub notes: Vec<String>,
}

pub fn rewrite(path: &str, scan: &Scan) -> Rewritten {
    let mut rewriter = Rewriter { path, scan, edits: Vec::new(), notes: Vec::new() };
    scan.mains().for_each(|main| rewriter.standard_main(main));
    rewriter.library_module();
    rewriter.exceptions_with_messages();
    rewriter.long_formats();
    Rewritten { text: source::edit(&scan.text, rewriter.edits).into_bytes(), notes: rewriter.notes }
}

/// What a `.c` file is written in, whatever its name says.
pub fn language_of(scan: &Scan) -> Lang {
    static ONLY_CPP: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\w::\w|\busing\s+namespace\b|\bclass\s+\w+\s*[{:]|\btemplate\s*<").unwrap()
    });
    let mut includes = scan.includes.iter().map(|include| include.name.as_str());
    let has_cpp_header = includes
        .any(|name| headers::is_standard(name) && (name == headers::EVERYTHING || !name.contains('.')));
    if has_cpp_header || ONLY_CPP.is_match(&scan.code) { Lang::Cpp } else { Lang::C }
}

struct Rewriter<'a> {
    path: &'a str,
    scan: &'a Scan,
    edits: Vec<(Span, String)>,
    notes: Vec<String>,
}

impl Rewriter<'_> {
    fn standard_main(&mut self, main: &Item) {
        let path = self.path;
        if main.name != "main" {
            self.edits.push((main.name_span.clone(), "main".to_owned()));
            self.notes.push(format!("Read {} in {path} as main.", main.name));
        }
        let start = main.span.start;
        let result = self.scan.code[start..main.name_span.start].trim_end();
        if let Some(before) = result.strip_suffix("void") {
            self.edits.push((start + before.len()..start + result.len(), "int".to_owned()));
            self.return_zero(main.body.clone().unwrap_or_default());
            self.notes.push(format!("Read void main in {path} as int main."));
        } else if result.is_empty() && main.name == "main" {
            self.edits.push((start..start, "int ".to_owned()));
            self.return_zero(main.body.clone().unwrap_or_default());
            self.notes.push(format!("Read main in {path}, which has no type, as int main."));
        }
    }

    /// Gives a value to each bare `return` in a body, but for those of lambdas.
    fn return_zero(&mut self, body: Span) {
        static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"[=(,]\s*\[[^\[\]]*\]\s*(?:\([^()]*\))?[\w\s>-]*\{|[{}]|\breturn\s*;").unwrap()
        });
        let mut is_lambda = Vec::new();
        for token in TOKEN.find_iter(&self.scan.code[body.clone()]) {
            match token.as_str() {
                "}" => drop(is_lambda.pop()),
                opening if opening.ends_with('{') => is_lambda.push(opening != "{"),
                _ if is_lambda.contains(&true) => {}
                _ => {
                    let semicolon = body.start + token.end() - 1;
                    self.edits.push((semicolon..semicolon, " 0".to_owned()));
                }
            }
        }
    }

    /// Even a compiler that has the module needs it built first.
    fn library_module(&mut self) {
        static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?m)^[ \t]*import[ \t]+(?:std(?:\.\w+)?|(<[\w.]+>))[ \t]*;[ \t]*$").unwrap()
        });
        for found in IMPORT.captures_iter(&self.scan.code) {
            let everything = format!("<{}>", headers::EVERYTHING);
            let header = found.get(1).map_or(&*everything, |header| header.as_str());
            let line = found.get_match();
            self.edits.push((
                line.start()..line.start() + line.as_str().trim_end().len(),
                format!("#include {header}"),
            ));
            self.notes.push(format!("Read the library's import in {} as an #include.", self.path));
        }
    }

    /// It compiles anywhere, but only Windows reads `%I64d` as a long number.
    fn long_formats(&mut self) {
        static FORMAT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"%[-+0-9.]*(I64)[diuxX]").unwrap());
        for found in FORMAT.captures_iter(&self.scan.text).filter(|_| !ON_WINDOWS) {
            self.edits.push((found.get(1).unwrap().range(), "ll".to_owned()));
            self.notes.push(format!("Read %I64 in {}, which only Windows has, as %ll.", self.path));
        }
    }

    fn exceptions_with_messages(&mut self) {
        static THROW: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\bthrow\s+(?:new\s+)?((?:std::)?exception)\s*\(").unwrap());
        for found in THROW.captures_iter(&self.scan.code).filter(|_| !self.scan.declares("exception")) {
            if !self.scan.text[found.get_match().end()..].trim_start().starts_with(')') {
                self.edits.push((found.get(1).unwrap().range(), "std::runtime_error".to_owned()));
                self.notes.push(format!(
                    "Read exception(message) in {}, which only Visual Studio has, as runtime_error(message).",
                    self.path
                ));
            }
        }
    }
}
