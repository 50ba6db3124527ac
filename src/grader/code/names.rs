//! The functions and classes that students are to write. Where one lacks a `Stack` or a `max`, the code would
//! otherwise pass on the library's.

use crate::outline::{Outline, Role};
use regex::Regex;
use std::collections::BTreeSet;
use std::sync::LazyLock;

/// Those of the solution's own top-level names that the code uses.
pub fn sought(code: &str, solution: &Outline, provided: &[String]) -> BTreeSet<String> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r#""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|(?:\.|->|::)\s*\w+|(?<name>\w+)(?<call>\s*\()?"#,
        )
        .unwrap()
    });
    let is_class = |name: &str| {
        solution.classes.iter().any(|class| class.name == name && !provided.contains(&class.place.file))
    };
    let is_function = |name: &str| {
        let mut free = solution.functions.iter().filter(|function| function.owner.is_none());
        free.any(|function| {
            function.name == name
                && function.role == Role::Ordinary
                && !provided.contains(&function.place.file)
        })
    };
    let used = TOKEN.captures_iter(code).filter_map(|token| {
        let name = token.name("name")?.as_str();
        (is_class(name) || (token.name("call").is_some() && is_function(name))).then(|| name.to_owned())
    });
    used.collect()
}

/// Those of the names that a program does not define.
pub fn lacking<'a>(names: impl IntoIterator<Item = &'a String>, outline: &Outline) -> Vec<&'a String> {
    let is_defined = |name: &String| {
        outline.classes.iter().any(|class| class.name == *name)
            || outline.functions.iter().any(|function| function.name == *name && function.owner.is_none())
            || outline.fields.iter().any(|field| field.name == *name && field.owner.is_none())
            || outline.aliases.contains_key(name)
    };
    names.into_iter().filter(|name| !is_defined(name)).collect()
}
