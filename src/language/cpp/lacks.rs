//! Tells a failure that comes of what this machine lacks from one that would happen on the student's too.

use super::diagnostics::{self, Diagnostic};
use super::scan::Scan;
use super::{Lang, headers, library, portability};
use crate::common::paths;
use crate::language::native::{DRIVER, Refusal};
use crate::language::source;
use crate::process::ON_WINDOWS;
use regex::Regex;
use std::sync::LazyLock;

pub enum Lack {
    /// It is lacking only if the compiler says so: see [`Feature::test_macro`].
    Feature(&'static Feature),
    /// A library's header.
    Header(String),
    /// What a library defines, whose header is here.
    Symbol(String),
    /// A name of Windows that has no stand-in.
    Windows(String),
    /// An error for a form that another make of compiler takes, and that cannot be rewritten.
    Dialect(Dialect),
}

pub struct Dialect {
    error: String,
    /// The compilers that take it.
    of: &'static str,
}

/// Something that C++ gained lately.
pub struct Feature {
    pub name: &'static str,
    /// Finds it in an error, or in the line that the error quotes.
    pattern: &'static str,
    /// A compiler that has it defines this.
    pub test_macro: &'static str,
    /// The first version of g++ that has it.
    pub since: u32,
}

const fn feature(name: &'static str, pattern: &'static str, test_macro: &'static str, since: u32) -> Feature {
    Feature { name, pattern, test_macro, since }
}

const FEATURES: &[Feature] = &[
    feature(
        "std::print",
        r#"<print>|std::print(?:ln)?\b|^'println' was not|identifier 'println'|(?s)^[^\n]*'print'.*\bprint\s*\(\s*"[^"]*\{"#,
        "__cpp_lib_print",
        14,
    ),
    feature(
        "std::format",
        r#"<format>|std::v?format(?:ter|_to)?\b|(?s)^[^\n]*'format'.*\bformat\s*\(\s*(?:$|"[^"]*\{)"#,
        "__cpp_lib_format",
        13,
    ),
    feature("time zones", r"\b(?:zoned_time|current_zone|locate_zone)\b", "__cpp_lib_format", 13),
    feature("the printing of dates", r"(?:operator<<|invalid operands).*chrono::", "__cpp_lib_format", 13),
    feature("std::ranges::to", r"ranges::to\b", "__cpp_lib_ranges_to_container", 14),
    feature("std::ranges::contains", r"ranges::(?:contains|find_last|iota)", "__cpp_lib_ranges_contains", 13),
    feature("std::ranges::fold_left", r"ranges::fold_", "__cpp_lib_ranges_fold", 13),
    feature(
        "std::ranges::starts_with",
        r"ranges::(?:starts|ends)_with",
        "__cpp_lib_ranges_starts_ends_with",
        16,
    ),
    feature(
        "the views of C++23",
        r"views::(?:zip|enumerate|adjacent|pairwise|chunk|slide|stride|repeat|join_with|cartesian_product|as_const|as_rvalue)",
        "__cpp_lib_ranges_enumerate",
        13,
    ),
    feature("std::views::concat", r"views::concat", "__cpp_lib_ranges_concat", 15),
    feature(
        "append_range and its like",
        r"\b(?:(?:append|assign|insert|prepend|push)_range|from_range)\b",
        "__cpp_lib_containers_ranges",
        15,
    ),
    feature("an explicit this parameter", r"\(\s*this\s+\w", "__cpp_explicit_this_parameter", 14),
    feature(
        "a subscript with several indexes",
        r"operator\s*\[\]\s*\([^)]*,",
        "__cpp_multidimensional_subscript",
        12,
    ),
    feature("a static operator", r"\bstatic\b.*\boperator\s*[(\[]", "__cpp_static_call_operator", 13),
    feature("std::generator", r"<generator>", "__cpp_lib_generator", 14),
    feature("std::flat_map", r"<flat_(?:map|set)>", "__cpp_lib_flat_map", 15),
    feature("std::mdspan", r"<mdspan>", "__cpp_lib_mdspan", 16),
    feature("std::inplace_vector", r"<inplace_vector>", "__cpp_lib_inplace_vector", 16),
    feature("std::expected", r"<expected>|std::expected\b", "__cpp_lib_expected", 12),
    feature("std::unreachable", r"std::unreachable\b", "__cpp_lib_unreachable", 12),
    feature("std::to_underlying", r"std::to_underlying\b", "__cpp_lib_to_underlying", 11),
    feature("using enum", r"\busing\s+enum\b", "__cpp_using_enum", 11),
    feature("ranges", r"<ranges>|\b(?:ranges|views)::", "__cpp_lib_ranges", 10),
    feature("concepts", r"<concepts>|\bconcept\s+\w+\s*=", "__cpp_concepts", 10),
    feature("<=>", r"<compare>|<=>", "__cpp_impl_three_way_comparison", 10),
    feature("std::span", r"<span>", "__cpp_lib_span", 10),
    feature("std::numbers", r"<numbers>", "__cpp_lib_math_constants", 10),
];

/// Finds an error, and names the compilers that do not give it.
const DIALECTS: [(&str, &str); 7] = [
    (r"error: (?:jump to label|cannot jump from this goto)", "Visual Studio"),
    (
        r"cannot bind non-const lvalue reference of type '(?:std::|[A-Z])[^']*&'.* to an rvalue",
        "Visual Studio",
    ),
    (
        r"non-const lvalue reference to type '(?:std::|[A-Z])[^']*'.* cannot bind to a temporary",
        "Visual Studio",
    ),
    (r"use of enum '\w+' without previous declaration|forward references to 'enum'", "Visual Studio"),
    (r"(?m)^[ \d|]*(?:export +)?(?:import|module) +[\w.:]+ *;", "Visual Studio"),
    (r"designator order for field", "clang"),
    (r"sorry, unimplemented", "clang"),
];

/// Whether another compiler could come to another verdict.
pub fn may_be_of_the_compiler(refusal: &Refusal) -> bool {
    let errors = diagnostics::errors_in(refusal.text());
    is_of_the_student(refusal) && !errors.first().is_some_and(Diagnostic::is_for_a_semicolon)
}

fn is_of_the_student(refusal: &Refusal) -> bool {
    matches!(refusal, Refusal::Errors(_)) && !diagnostics::first_error(refusal).starts_with(DRIVER)
}

/// What the first error may come of. `scans` are the program's files, and `paths` all that were handed in.
pub fn behind(refusal: &Refusal, scans: &[&Scan], paths: &[&str]) -> Vec<Lack> {
    if !is_of_the_student(refusal) {
        return Vec::new();
    }
    let shown = diagnostics::first_error(refusal);
    let errors = diagnostics::errors_in(refusal.text());
    let mut lacks = Vec::new();
    if let Some(error) = errors.first() {
        let is_cpp = scans.iter().any(|scan| portability::language_of(scan) == Lang::Cpp);
        if is_cpp && !error.is_for_a_semicolon() {
            lacks.extend(features_in(error).map(Lack::Feature));
        }
        lacks.extend(later_name(error).map(Lack::Dialect));
        lacks.extend(absent_header(error, scans, paths).map(Lack::Header));
    }
    lacks.extend(foreign_name(&shown, scans));
    lacks.extend(dialect_of(&shown).map(Lack::Dialect));
    lacks
}

/// No table has all that the library has gained. Its new names are mostly in a namespace, or of several words.
fn later_name(error: &Diagnostic) -> Option<Dialect> {
    static MISSING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"'(\w+)' (?:is not a member of|in namespace) 'std(::[\w:]+)?'(?:; did you mean '(\w+)')?")
            .unwrap()
    });
    let found = MISSING.captures(error.heading)?;
    let name = &found[1];
    let mut meant = library::names().map(|name| name as &str).chain(found.get(3).map(|guess| guess.as_str()));
    let is_new = (name.contains('_') || found.get(2).is_some())
        && !meant.any(|meant| name == meant || source::is_slip(name, meant));
    is_new.then(|| Dialect { error: diagnostics::own_names(error.heading), of: "a newer compiler" })
}

fn dialect_of(error: &str) -> Option<Dialect> {
    let (_, of) = DIALECTS.iter().find(|(pattern, _)| Regex::new(pattern).unwrap().is_match(error))?;
    Some(Dialect { error: error.lines().find(|line| !line.contains(": In "))?.to_owned(), of })
}

fn features_in(error: &Diagnostic) -> impl Iterator<Item = &'static Feature> {
    static PATTERNS: LazyLock<regex::RegexSet> =
        LazyLock::new(|| regex::RegexSet::new(FEATURES.iter().map(|feature| feature.pattern)).unwrap());
    PATTERNS
        .matches(&format!("{}\n{}", error.message, error.source))
        .into_iter()
        .map(|index| &FEATURES[index])
}

/// A header that is no slip, and no part of the student's own program that they have left out.
fn absent_header(error: &Diagnostic, scans: &[&Scan], paths: &[&str]) -> Option<String> {
    let name = error.message.strip_suffix(": No such file or directory");
    let name = name.or_else(|| error.message.strip_prefix('\'')?.strip_suffix("' file not found"))?;
    let mut includes = scans.iter().flat_map(|scan| &scan.includes);
    let is_angled = includes.any(|include| include.name == name && include.is_angled);
    let stem = paths::plain_stem(name).to_lowercase();
    let mut own = paths.iter().map(|path| paths::plain_stem(path).to_lowercase());
    let is_own = own.any(|own| own == stem || source::is_slip(&stem, &own))
        || scans
            .iter()
            .flat_map(|scan| source::words(&scan.code))
            .any(|word| word.eq_ignore_ascii_case(&stem));
    ((is_angled || !is_own) && !headers::is_misspelt(name)).then(|| name.to_owned())
}

/// A name that the error calls unknown, and that is neither the student's own nor a slip.
fn foreign_name(error: &str, scans: &[&Scan]) -> Option<Lack> {
    static UNKNOWN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(concat!(
            r"error: (?:'(\w+)' (?:was not declared|undeclared|does not name a type|has not been declared)",
            r"|(?:unknown type name|use of undeclared identifier) '(\w+)'",
            r"|undefined reference to [`'](?<linked>\w+)')",
        ))
        .unwrap()
    });
    let found = UNKNOWN.captures(error.lines().next()?)?;
    let name = found.iter().skip(1).flatten().next()?.as_str();
    let mut known = scans
        .iter()
        .flat_map(|scan| source::words(&scan.code_and_macros))
        .chain(library::names().map(|name| name as &str));
    let is_slip =
        known.any(|word| word.len() > 2 && source::is_slip(name, word) && !is_of_same_family(name, word));
    if is_slip || scans.iter().any(|scan| scan.declares(name)) {
        return None;
    }
    let includes = || scans.iter().flat_map(|scan| &scan.includes);
    let has_windows_h = includes().any(|include| include.name == "windows.h");
    let is_like_windows = name.len() > 2 && name.starts_with(|letter: char| letter.is_ascii_uppercase());
    // A student's variable may be `_count` or `time_s`. A type or a constant of Microsoft's is `__int8` or `_MAX_PATH`.
    let is_called = scans.iter().any(|scan| scan.code_and_macros.contains(&format!("{name}(")));
    let is_reserved = name.strip_prefix('_').is_some_and(|rest| !rest.starts_with(char::is_lowercase));
    let is_like_microsofts_c = is_reserved || is_called && (name.starts_with('_') || name.ends_with("_s"));
    let has_library = includes().any(|include| {
        include.is_angled && !headers::is_standard(&include.name) && !headers::has_stand_in(&include.name)
    });
    if !ON_WINDOWS && (has_windows_h && is_like_windows || is_like_microsofts_c) {
        Some(Lack::Windows(name.to_owned()))
    } else {
        (has_library && found.name("linked").is_some()).then(|| Lack::Symbol(name.to_owned()))
    }
}

/// `VK_F1` is no slip for `VK_F2`, nor `wcscpy_s` for `wcscpy`.
fn is_of_same_family(name: &str, other: &str) -> bool {
    let prefix = |name: &'_ str| name.split_once('_').map(|(prefix, _)| prefix.to_owned());
    let is_constant = !name.contains(|letter: char| letter.is_lowercase());
    is_constant && prefix(name).is_some() && prefix(name) == prefix(other)
        || name.trim_start_matches('_').trim_end_matches("_s") == other
}

impl Lack {
    pub fn header(&self) -> Option<&str> {
        match self {
            Self::Header(name) => Some(name),
            _ => None,
        }
    }

    /// Says what to install. `compiler` is this machine's version.
    pub fn explain(&self, compiler: &str) -> String {
        match self {
            Self::Feature(Feature { name, since, .. }) => format!(
                "the program uses {name}, which needs g++ {since} or later, and this machine has {compiler}. \
                 Install g++-{since} or a later one beside it, then grade again"
            ),
            Self::Header(name) => format!(
                "the program includes <{name}>, which is neither handed in nor on this machine. \
                 If it is a library, install it or name it in the spec's `provide`, then grade again"
            ),
            Self::Dialect(Dialect { error, of }) => format!(
                "the program has a form that {of} may take and {compiler} does not ({error}). \
                 Check it with {of}, or grade it by hand"
            ),
            Self::Symbol(name) => format!(
                "the program calls {name}, which is in a library that it was not linked with. \
                 Add that library's -l flag to the spec's [flags], then grade again"
            ),
            Self::Windows(name) => format!(
                "the program uses {name}, which this machine does not have and which seems to belong to Windows. \
                 Check it on Windows, or grade it by hand"
            ),
        }
    }
}
