//! Each layer knows only what `docs/architecture.md` allows.

use crate::support::repository;
use regex::Regex;
use std::collections::BTreeSet;
use walkdir::WalkDir;

/// Plain data and helpers, which any layer may use.
const COMMON: [&str; 2] = ["common", "model"];

/// The product's code below a path, without tests, comments and the sources that it embeds.
fn code_in(path: &str) -> Vec<(String, String)> {
    let files = WalkDir::new(repository(path)).into_iter().map(|entry| entry.unwrap().into_path());
    let named = files
        .map(|file| (file.strip_prefix(repository("")).unwrap().to_string_lossy().replace('\\', "/"), file));
    let is_product =
        |name: &str| name.ends_with(".rs") && !name.contains("/test") && !name.contains("/support/");
    let strings_and_comments = Regex::new(r##"(?s)r#".*?"#|'"'|"(?:[^"\\]|\\.)*"|//[^\n]*"##).unwrap();
    let code: Vec<_> = named
        .filter(|(name, _)| is_product(name))
        .map(|(name, file)| {
            let source = std::fs::read_to_string(file).unwrap();
            let before_tests = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
            (name, strings_and_comments.replace_all(before_tests, "").into_owned())
        })
        .collect();
    assert!(!code.is_empty(), "no code in {path}");
    code
}

/// The module that a file holds, as a path from the crate's root.
fn module_of(file: &str) -> Vec<&str> {
    let parts = file.trim_start_matches("src/").trim_end_matches(".rs").split('/');
    parts.filter(|part| !["mod", "lib"].contains(part)).collect()
}

/// Each path that the code of a module names through `crate` or `super`, from the crate's root.
fn paths_used<'a>(module: &[&'a str], code: &'a str) -> Vec<Vec<&'a str>> {
    let mentions = Regex::new(r"\b(?:crate|super)(?:::\w+)*(?:::\{[^;]*\};)?").unwrap();
    let tokens = Regex::new(r"\w+|[{},]").unwrap();
    let mut used = Vec::new();
    for mention in mentions.find_iter(code) {
        let (mut path, mut groups) = (module.to_vec(), Vec::new());
        for token in tokens.find_iter(mention.as_str()).map(|token| token.as_str()).chain([","]) {
            match token {
                "crate" => path.clear(),
                "super" => drop(path.pop()),
                "{" => groups.push(path.len()),
                "," | "}" => {
                    let start = groups.last().copied().unwrap_or_default();
                    used.extend((path.len() > start).then(|| path.clone()));
                    if token == "}" {
                        groups.pop();
                    }
                    path.truncate(groups.last().copied().unwrap_or_default());
                }
                name => path.push(name),
            }
        }
    }
    used
}

fn files_that_match(path: &str, pattern: &str) -> Vec<String> {
    let pattern = Regex::new(pattern).unwrap();
    code_in(path).into_iter().filter(|(_, code)| pattern.is_match(code)).map(|(name, _)| name).collect()
}

#[test]
fn the_check_sees_each_way_to_name_a_module() {
    let code = "use crate::{a, b::{X, Y}, c::Z};\nfn f() { super::d::g() }";
    let used = paths_used(&module_of("src/e/f/mod.rs"), code);
    assert_eq!(Vec::from_iter(used.iter().map(|path| path.join(" "))), ["a", "b X", "b Y", "c Z", "e d g"]);
}

#[test]
fn each_layer_uses_only_those_that_it_may_know() {
    let layers = [
        ("reference", "reference"),
        ("src/common", "reference"),
        ("src/model", ""),
        ("src/engine", "engine reference"),
        ("src/games", "games engine reference"),
        ("src/language", "language process outline"),
        ("src/process", "process"),
        ("src/outline", "outline"),
        ("src/design", "design outline"),
        ("src/submission", "submission language"),
        ("src/spec", "spec design games language process submission"),
        ("src/grader", "grader design engine games language outline process spec submission"),
        ("src/score", "score grader spec"),
        ("src/class", "class games grader process report score spec submission"),
        ("src/report", "report score"),
    ];
    for (layer, own) in layers {
        let common = if layer == "reference" { &[] } else { COMMON.as_slice() };
        let allowed: Vec<&str> = own.split(' ').chain(common.iter().copied()).collect();
        for (name, code) in code_in(layer) {
            let mut used = paths_used(&module_of(&name), &code);
            used.retain(|path| !allowed.contains(&path[0]));
            assert!(used.is_empty(), "{name} uses {used:?}");
        }
    }
}

/// A module and its parts may know each other. Two that stand side by side may not, even through others.
#[test]
fn no_modules_import_each_other() {
    let code = code_in("src");
    let modules: BTreeSet<Vec<&str>> = code.iter().map(|(name, _)| module_of(name)).collect();
    let mut imports = BTreeSet::new();
    for (name, code) in &code {
        let module = module_of(name);
        for path in paths_used(&module, code) {
            let fork = module.iter().zip(&path).position(|(own, other)| own != other);
            if let Some(fork) = fork.filter(|&fork| modules.contains(&path[..=fork])) {
                imports.insert((module[..=fork].join("::"), path[..=fork].join("::")));
            }
        }
    }
    assert!(imports.contains(&("engine::verdict".to_owned(), "engine::witness".to_owned())));
    // What is left when nothing more can be taken from either end lies on a cycle.
    loop {
        let (users, used): (BTreeSet<String>, BTreeSet<String>) = imports.iter().cloned().unzip();
        let before = imports.len();
        imports.retain(|(user, other)| used.contains(user) && users.contains(other));
        if imports.len() == before {
            break;
        }
    }
    assert!(imports.is_empty(), "{imports:#?}");
}

#[test]
fn rules_and_judges_touch_nothing_outside() {
    for layer in ["reference", "src/games", "src/engine"] {
        assert_eq!(
            files_that_match(layer, r"std::(fs|env|process|thread|net)\b|\b(Instant|SystemTime)\b"),
            [""; 0]
        );
    }
}

#[test]
fn only_the_process_layer_starts_children_or_knows_the_system() {
    let pattern = r"\bunsafe\b|cfg[!(_attr]+[^\]]*\b(unix|windows|target_os)\b|std::os::|libc::|std::process::(\{[^}]*)?\bCommand";
    let files = files_that_match("src", pattern);
    assert!(files.iter().any(|name| name.starts_with("src/process/")));
    let outside: Vec<_> = files.iter().filter(|name| !name.starts_with("src/process/")).collect();
    assert!(outside.is_empty(), "{outside:?}");
}

#[test]
fn the_library_offers_only_run() {
    let (_, code) = code_in("src/lib.rs").remove(0);
    let code = code.replace("#[cfg(fuzzing)]\npub mod fuzzing;", "");
    let public: Vec<&str> = code.lines().filter(|line| line.starts_with("pub ")).collect();
    assert_eq!(public, ["pub fn run() -> std::process::ExitCode {"]);
}
