//! Makes a submission's files into one program: each include finds its file, and one `main` is left.
//! No line changes its number.

use super::directives::Include;
use super::headers;
use super::includes::Tree;
use super::scan::Scan;
use crate::common::paths;
use crate::language::source::{self, Span};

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
        if !is_entry {
            repairs.set_main_aside(tree.scan(path), path);
        }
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
        if name != include.name && (headers::is_standard(&name) || headers::has_stand_in(&name)) {
            self.edits.push((include.span.clone(), format!("<{name}>")));
            if headers::is_standard(&name) {
                self.notes.push(format!("Read #include <{}> as <{name}>.", include.name));
            }
        }
    }

    fn set_main_aside(&mut self, scan: &Scan, path: &str) {
        for main in scan.mains() {
            self.edits.push((main.name_span.clone(), other_main(path)));
            self.notes.push(format!("Took definitions from {path}, and left its own main aside."));
        }
    }
}

/// What a `main` that is not the program's is renamed to begin with.
pub const OTHER_MAIN: &str = "mazegrade_other_main";

fn other_main(path: &str) -> String {
    format!("{OTHER_MAIN}_{}", path.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_"))
}
