//! Each layer knows only what `docs/architecture.md` allows.

use crate::support::repository;
use regex::Regex;
use std::collections::BTreeSet;
use walkdir::WalkDir;

/// Plain data and helpers, which any layer may use.
const COMMON: [&str; 8] = ["error", "files", "finding", "parallel", "paths", "program", "text", "toml_file"];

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

/// The top-level modules that the code names.
fn modules_used(code: &str) -> BTreeSet<String> {
    let paths = Regex::new(r"\bcrate::(?:(\w+)|\{([^;]*)\};)").unwrap();
    let first_names = Regex::new(r"(?:^|,)\s*(\w+)(?:::(?:\{[^}]*\}|[\w:]+))?").unwrap();
    let mut used = BTreeSet::new();
    for path in paths.captures_iter(code) {
        let listed = path.get(1).or(path.get(2)).unwrap().as_str();
        used.extend(first_names.captures_iter(listed).map(|name| name[1].to_owned()));
    }
    used
}

fn files_that_match(path: &str, pattern: &str) -> Vec<String> {
    let pattern = Regex::new(pattern).unwrap();
    code_in(path).into_iter().filter(|(_, code)| pattern.is_match(code)).map(|(name, _)| name).collect()
}

#[test]
fn the_check_sees_each_way_to_name_a_module() {
    let used = modules_used("use crate::{a, b::{X, Y}, c::Z};\nfn f() { crate::d::g() }");
    assert_eq!(Vec::from_iter(used), ["a", "b", "c", "d"]);
}

#[test]
fn each_layer_uses_only_those_that_it_may_know() {
    let layers = [
        ("reference", "reference"),
        ("src/engine", "engine reference dice"),
        ("src/games", "games engine reference dice transcript"),
        ("src/language", "language process outline"),
        ("src/process", "process"),
        ("src/outline", "outline"),
        ("src/design", "design outline"),
        ("src/submission", "submission language"),
        ("src/spec", "spec design dice games language process submission transcript"),
        ("src/grader", "design engine games hints language outline process spec starter submission"),
        ("src/class", "class games grader process report results rubric spec submission"),
        ("src/rubric.rs", "grader results spec"),
        ("src/report", "report results rubric"),
    ];
    for (layer, own) in layers {
        let common = if layer == "reference" { &[] } else { COMMON.as_slice() };
        let allowed: Vec<&str> = own.split(' ').chain(common.iter().copied()).collect();
        for (name, code) in code_in(layer) {
            let mut used = modules_used(&code);
            used.retain(|module| !allowed.contains(&module.as_str()));
            assert!(used.is_empty(), "{name} uses {used:?}");
        }
    }
}

#[test]
fn rules_and_judges_touch_nothing_outside() {
    for layer in ["reference", "src/games"] {
        assert_eq!(files_that_match(layer, r"std::(fs|env|process|thread|time|net)\b"), [""; 0]);
    }
}

#[test]
fn only_the_process_layer_starts_children_or_knows_the_system() {
    let pattern = r"\bunsafe\b|cfg[!(_attr]+[^\]]*\b(unix|windows|target_os)\b|std::os::|libc::|std::process::(\{[^}]*)?\bCommand";
    let files = files_that_match("src", pattern);
    assert!(files.iter().any(|name| name.starts_with("src/process/")));
    let outside: Vec<_> =
        files.iter().filter(|name| !name.starts_with("src/process/") && *name != "src/build.rs").collect();
    assert!(outside.is_empty(), "{outside:?}");
}

#[test]
fn the_library_offers_only_run() {
    let (_, code) = code_in("src/lib.rs").remove(0);
    let code = code.replace("#[cfg(fuzzing)]\npub mod fuzzing;", "");
    let public: Vec<&str> = code.lines().filter(|line| line.starts_with("pub ")).collect();
    assert_eq!(public, ["pub fn run() -> std::process::ExitCode {"]);
}
