//! `never_calls` and `never_imports`: the program does without part of a library.

use super::{Subject, absence, loss_at};
use crate::common::paths;
use crate::model::finding::Loss;
use crate::outline::{Action, Function, Import, Outline, Role, Step, reader::words};
use regex::Regex;
use std::sync::LazyLock;

/// What the path of a standard library begins with.
const STANDARD_ROOTS: [&str; 3] = ["java", "javax", "std"];
const IMPORT_KEYWORDS: [&str; 9] =
    ["import", "from", "static", "use", "using", "pub", "extern", "crate", "include"];

pub fn call(subject: &Subject, forbidden: &[String]) -> Option<Loss> {
    let found = steps(subject).find_map(|(function, step)| {
        let name = forbidden.iter().find(|name| is_call_of(step, name))?;
        (!is_own(subject, function, step)).then(|| {
            loss_at(&function.place_of(step), format!("This line calls `{name}`, which is not allowed."))
        })
    });
    found.or_else(|| nothing_written(subject))
}

pub fn import(subject: &Subject, forbidden: &[String]) -> Option<Loss> {
    let find = |name: &String| {
        let path: Vec<&str> = words(name).collect();
        let mut imports = subject.outline.imports.iter().filter(|import| subject.is_own(&import.place));
        let imported = imports.find(|import| brings_in(subject.outline, import, &path)).map(|import| {
            loss_at(&import.place, format!("This line brings in `{name}`, which is not allowed."))
        });
        imported.or_else(|| {
            let (function, step) = steps(subject).find(|(_, step)| is_use_of(subject, step, &path))?;
            Some(loss_at(&function.place_of(step), format!("This line uses `{name}`, which is not allowed.")))
        })
    };
    forbidden.iter().find_map(find).or_else(|| nothing_written(subject))
}

/// The student's own steps that may run. What only a `main` that is never run leads to is their own tests.
fn steps<'a>(subject: &'a Subject) -> impl Iterator<Item = (&'a Function, &'a Step)> {
    let functions = subject.run.iter().filter(|function| subject.is_own(&function.place));
    functions.flat_map(|&function| function.steps.iter().map(move |step| (function, step)))
}

fn nothing_written(subject: &Subject) -> Option<Loss> {
    let is_written = |function: &Function| {
        subject.is_own(&function.place) && !function.is_empty && function.role != Role::Expansion
    };
    let message = || "There is no code yet for this to be true of.".to_owned();
    (!subject.outline.functions.iter().any(is_written)).then(|| absence(subject.outline, message()))
}

/// `Arrays.sort` is a call to `sort` on `Arrays`, and `sort` is one on anything.
fn is_call_of(step: &Step, forbidden: &str) -> bool {
    let Action::Call { name, receiver } = &step.action else { return false };
    let path: Vec<&str> = words(forbidden).collect();
    let Some((function, owners)) = path.split_last() else { return false };
    // With no receiver, a static import or a `using` line may stand for it.
    let is_on_owner =
        |receiver: &String| owners.last().is_none_or(|&last| words(receiver).last() == Some(last));
    name == function && receiver.as_ref().is_none_or(is_on_owner)
}

/// Whether the call may be to a function of the student's that has the same name.
fn is_own(subject: &Subject, caller: &Function, step: &Step) -> bool {
    let is_on_variable = matches!(&step.action,
        Action::Call { receiver: Some(receiver), .. } if caller.variable(receiver).is_some());
    let is_own_class = subject.outline.classes.iter().any(|class| step.call() == Some(&class.name));
    let callees = subject.calls.callees(caller, step);
    is_own_class || callees.iter().any(|callee| callee.owner.is_some() || !is_on_variable)
}

/// A use by its whole path, or by its last name after an import of all that its package holds.
fn is_use_of(subject: &Subject, step: &Step, path: &[&str]) -> bool {
    let (Action::Call { name, receiver }, [package @ .., last]) = (&step.action, path) else { return false };
    let receiver = receiver.as_deref().unwrap_or_default();
    let is_imported_whole = subject.outline.imports.iter().any(|import| {
        import.text.contains('*') && words(&import.text).collect::<Vec<_>>().ends_with(package)
    });
    let is_named = words(receiver).next().unwrap_or(name) == *last
        && !subject.outline.classes.iter().any(|class| class.name == *last)
        && !subject.outline.functions.iter().any(|function| function.name == *last);
    let whole: Vec<&str> = words(receiver).chain([name.as_str()]).collect();
    !package.is_empty() && (whole.starts_with(path) || (is_imported_whole && is_named))
}

/// A file of the student's own may have the library's name, as `"stack.h"` does.
fn brings_in(outline: &Outline, import: &Import, path: &[&str]) -> bool {
    if let Some((_, header)) = import.text.split_once('<') {
        let header: Vec<&str> = words(header.split('>').next().unwrap_or_default()).collect();
        // In C++, `<string.h>` is not `<string>`.
        return header == path || (!outline.conventions.has_classes && header == [path, &["h"]].concat());
    }
    let classes = outline.classes.iter().map(|class| &class.place);
    let mut files = classes.chain(outline.functions.iter().map(|function| &function.place));
    let names = |wanted: &str| words(&import.text).any(|word| word == wanted);
    let names_own_file =
        files.any(|place| place.file != import.place.file && names(paths::stem_of(&place.file)));
    let is_own = names_own_file && !STANDARD_ROOTS.into_iter().any(names);
    // A standard library's part may also be named without its package, as `HashMap` is.
    let is_forbidden = |whole: &Vec<&str>| match (whole.first(), path) {
        (Some(root), [name]) if STANDARD_ROOTS.contains(root) => whole.contains(name),
        _ => whole.starts_with(path),
    };
    !is_own && paths_in(&import.text).iter().any(is_forbidden)
}

/// The whole path of each thing that an import names, as in `use std::{fmt, io};` and `from os import path`.
fn paths_in(import: &str) -> Vec<Vec<&str>> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\bas\s+\w+|\w+|[{},]").unwrap());
    let (mut paths, mut path, mut shared) = (Vec::new(), Vec::new(), Vec::new());
    for token in TOKEN.find_iter(import).map(|token| token.as_str()) {
        match token {
            _ if path.is_empty() && IMPORT_KEYWORDS.contains(&token) => {}
            _ if token.contains(char::is_whitespace) => {}
            "{" | "import" => shared.push(path.len()),
            "," | "}" => {
                paths.push(path.clone());
                path.truncate(shared.last().copied().unwrap_or(0));
                shared.truncate(shared.len().saturating_sub(usize::from(token == "}")));
            }
            name => path.push(name),
        }
    }
    paths.push(path);
    paths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_import_names_whole_paths() {
        let names =
            |import, wanted: &str| paths_in(import).iter().any(|path| path.join(".").starts_with(wanted));
        assert!(names("from datetime import (date as d, time)", "datetime.time"));
        assert!(!names("from datetime import date, time", "time"));
        assert!(names("import math as m, time", "time") && !names("import math as time", "time"));
        assert!(names("pub use std::{fmt::{self, Write}, io};", "std.io"));
        assert!(!names("use std::os::unix::io;", "std.io"));
        assert!(names("import static java.util.Arrays.sort;", "java.util.Arrays"));
    }
}
