//! Mends what builds on a student's own machine and not on this one. No line changes its number.

use super::headers;
use super::includes::Tree;
use super::scan::{Include, Scan};
use crate::language::source::{self, Span};
use crate::paths;
use regex::Regex;
use std::sync::LazyLock;

#[derive(Default)]
pub struct Repairs {
    edits: Vec<(Span, String)>,
    pub notes: Vec<String>,
}

impl Repairs {
    /// `is_entry` says whether the file's `main`, if it has one, is the program's.
    pub fn of(tree: &Tree, path: &str, is_entry: bool) -> Self {
        let mut repairs = Self::default();
        for (include, target) in tree.includes(path) {
            match target {
                Some(target) => repairs.point_at(target, include, path),
                None => repairs.name_system_header(include),
            }
        }
        repairs.mend_main(tree.scan(path), path, is_entry);
        repairs
    }

    pub fn apply(&self, scan: &Scan) -> Vec<u8> {
        source::edit(&scan.text, self.edits.clone()).into_bytes()
    }

    fn point_at(&mut self, target: &str, include: &Include, from: &str) {
        let folder = paths::folder_of(from);
        let is_found =
            !include.name.starts_with('/') && paths::join(folder, &include.name).as_deref() == Some(target);
        if include.is_angled || !is_found {
            self.edits.push((include.span.clone(), format!("\"{}\"", paths::route(folder, target))));
            self.notes.push(format!("Used {target} for #include \"{}\".", include.name));
        }
    }

    fn name_system_header(&mut self, include: &Include) {
        let name = include.name.trim().to_lowercase().replace('\\', "/");
        if headers::has_stand_in(&name) {
            self.notes
                .push(format!("Stood in for {}, which belongs to Windows or Visual Studio.", include.name));
        } else if headers::is_standard(&name) && name != include.name {
            self.notes.push(format!("Read #include <{}> as <{name}>.", include.name));
        } else {
            return;
        }
        self.edits.push((include.span.clone(), format!("<{name}>")));
    }

    fn mend_main(&mut self, scan: &Scan, path: &str, is_entry: bool) {
        for main in scan.mains() {
            if !is_entry {
                self.edits.push((main.name_span.clone(), other_main(path)));
                self.notes.push(format!("Took definitions from {path}, and left its own main aside."));
                continue;
            }
            if main.name != "main" {
                self.edits.push((main.name_span.clone(), "main".to_owned()));
                self.notes.push(format!("Read {} in {path} as main.", main.name));
            }
            if let Some(before) = scan.code[..main.name_span.start].trim_end().strip_suffix("void") {
                self.edits.push((before.len()..before.len() + "void".len(), "int".to_owned()));
                self.return_zero(scan, main.body.clone().unwrap_or_default());
                self.notes.push(format!("Read void main in {path} as int main."));
            }
        }
    }

    /// Gives a value to each bare `return` in a body, but for those of lambdas.
    fn return_zero(&mut self, scan: &Scan, body: Span) {
        static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"[=(,]\s*\[[^\[\]]*\]\s*(?:\([^()]*\))?[\w\s>-]*\{|[{}]|\breturn\s*;").unwrap()
        });
        let mut is_lambda = Vec::new();
        for token in TOKEN.find_iter(&scan.code[body.clone()]) {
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
}

/// What a `main` that is not the program's is renamed to begin with.
pub const OTHER_MAIN: &str = "mazegrade_other_main";

fn other_main(path: &str) -> String {
    format!("{OTHER_MAIN}_{}", path.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_"))
}
