//! Rewrites the form that an error is about, where a student's own compiler takes it. No line changes its number.

use super::scan::Scan;
use crate::language::source;
use regex::Regex;

pub struct Rewrite {
    /// Finds the form in code.
    form: Regex,
    replacement: &'static str,
    pub note: &'static str,
}

struct Rule {
    /// Finds the error. What its group `name` holds takes the place of `NAME` in the form.
    error: &'static str,
    form: &'static str,
    replacement: &'static str,
    note: &'static str,
}

const RULES: &[Rule] = &[
    Rule {
        error: r"expected primary-expression before '(?:unsigned|long)'|for function-style cast",
        form: r"([-+*/%(,=<]\s*|\breturn\s+)((?:unsigned|long)(?: +(?:int|long|short|char|double))+) *\(",
        replacement: "$1($2)(",
        note: "Read a cast such as unsigned int(x), which only Visual Studio has, as (unsigned int)(x).",
    },
    Rule {
        error: r"\bfor\s+each\b",
        form: r"\bfor +each *\(([^;()\n]*?) in ",
        replacement: "for ($1 : ",
        note: "Read for each (x in all), which only Visual Studio has, as for (x : all).",
    },
    Rule {
        error: r"(?:need 'typename' before|missing 'typename' prior)[^\n]*::(?<name>\w+)'",
        form: r"((?:^|[;{}(])\s*(?:(?:const|static|typedef) +)?)((?:\w+::)*\w+ *(?:<[^;(){}\n]*>)?::NAME[ &*]+\w)",
        replacement: "${1}typename $2",
        note: "Added typename before a type that depends on a template's parameter. Visual Studio does without it.",
    },
    Rule {
        error: r"__1\b|__cxx11\b",
        form: r"\bstd::(?:__1|__cxx11)::",
        replacement: "std::",
        note: "Read std::__1 and std::__cxx11, which only one library has, as std.",
    },
    Rule {
        error: r#"(?:undefined reference to [`']|Undefined symbols.*\n *")(?:\w+::)+(?<name>\w+)['"]"#,
        form: r"\b(?:static +const|const +static) +([\w: ]+ NAME *=)",
        replacement: "static constexpr $1",
        note: "Read a class's static const with no definition outside it as constexpr, as Visual Studio does.",
    },
];

/// Those that an error calls for.
pub fn against(error: &str) -> impl Iterator<Item = Rewrite> {
    RULES.iter().filter_map(move |rule| {
        let found = Regex::new(rule.error).unwrap().captures(error)?;
        let name = found.name("name").map_or("", |name| name.as_str());
        let form = Regex::new(&rule.form.replace("NAME", name)).ok()?;
        Some(Rewrite { form, replacement: rule.replacement, note: rule.note })
    })
}

impl Rewrite {
    /// `None` if the file does not have the form.
    pub fn apply(&self, scan: &Scan) -> Option<String> {
        let edit = |found: regex::Captures| {
            let mut replacement = String::new();
            found.expand(self.replacement, &mut replacement);
            (found.get_match().range(), replacement)
        };
        let edits: Vec<_> = self.form.captures_iter(&scan.code).map(edit).collect();
        (!edits.is_empty()).then(|| source::edit(&scan.text, edits))
    }
}

/// The file without its includes of a header, if it has any.
pub fn without_include(scan: &Scan, header: &str) -> Option<String> {
    let includes = scan.includes.iter().filter(|include| include.name == header);
    let directives =
        includes.filter_map(|include| Some(scan.text[..include.span.start].rfind('#')?..include.span.end));
    let directives: Vec<_> = directives.collect();
    (!directives.is_empty()).then(|| source::without(&scan.text, directives))
}
