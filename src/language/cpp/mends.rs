//! What another compiler would have made of a unit that this one refuses, told from the errors.

use super::diagnostics::{self, Diagnostic};
use super::flags::Release;
use super::library::{self, Header};
use super::scan::{Item, Kind, Scan};
use super::{Lang, directives, headers, microsoft};
use crate::language::source;
use crate::process::ON_WINDOWS;
use regex::Regex;
use std::collections::BTreeSet;
use std::sync::LazyLock;

/// A change to how one unit is compiled. Its text stays as it is.
#[derive(Clone, Debug, PartialEq)]
pub enum Mend {
    /// Includes a standard header first, for the sake of a name.
    Header {
        header: String,
        name: String,
    },
    /// Keeps the library from declaring a name that the student has given to something else.
    Hide(String),
    /// Defines a name that another compiler has.
    StandIn {
        name: String,
        meaning: &'static str,
    },
    /// Puts one of C's functions in `std`, where the standard has it and GCC before 14 does not.
    InStd(String),
    /// Lets `wcout` print any character, and take turns with `cout`.
    WideOutput,
    /// Makes `fflush(stdin)` drop the line break that `scanf` left, as it does on Windows.
    FlushedInput,
    /// Defines `min` and `max` as the macros of Windows, which take any two types.
    MinAndMax,
    /// Gives a bare `abs` its forms for fractions, as a Mac and Visual Studio do. It would drop the fraction.
    FractionalAbs,
    Flag {
        flag: &'static str,
        note: &'static str,
    },
}

const NEWEST_CPP: Mend =
    Mend::Flag { flag: NEWEST_CPP_FLAG, note: "Built as C++23, since it does not build as C++17." };
const NEWEST_C: Mend =
    Mend::Flag { flag: "-std=gnu2x", note: "Built as C23, since it does not build as C17." };
const OLDER_CPP: Mend =
    Mend::Flag { flag: "-std=gnu++14", note: "Built as C++14, since it does not build as C++17." };
const OLDEST_CPP: Mend =
    Mend::Flag { flag: "-std=gnu++98", note: "Built as C++98, since it does not build as C++17." };
pub const NEWEST_CPP_FLAG: &str = "-std=gnu++2b";

/// What g++ calls each form that it takes only when it is permissive, and a student's own compiler always.
const LENIENCES: [(&[&str], &str); 5] = [
    (
        &["extra qualification"],
        "Allowed a class's name before a member inside that class, as Visual Studio does.",
    ),
    (&["changes meaning of"], "Allowed a member that is named as its type, as Visual Studio does."),
    (&["taking address of"], "Allowed the address of a temporary value, as Visual Studio does."),
    (&["loses precision"], "Allowed a pointer's cast to a smaller number, as Visual Studio does."),
    (
        &["that depend on a template parameter", "argument-dependent lookup at the point"],
        "Let a template call a function that is declared later or inherited, as Visual Studio does.",
    ),
];

/// Takes back what a permissive g++ has let pass besides, and no usual compiler does. `None` if there is nothing.
pub fn with_real_errors(output: &str) -> Option<String> {
    let is_lenience =
        |line: &str| LENIENCES.iter().flat_map(|(signs, _)| *signs).any(|sign| line.contains(sign));
    let is_real =
        |line: &str| line.contains(" warning: ") && line.ends_with("[-fpermissive]") && !is_lenience(line);
    let restored =
        |line: &str| if is_real(line) { line.replacen(" warning: ", " error: ", 1) } else { line.into() };
    output.lines().any(is_real).then(|| output.lines().map(restored).collect::<Vec<_>>().join("\n"))
}

impl Mend {
    pub fn note(&self, unit: &str) -> Option<String> {
        Some(match self {
            Self::Header { header, name } => format!(
                "Added #include <{header}> to {unit}, for {name}. Some compilers let that line be left out. \
                 Write it, and the program builds with all of them."
            ),
            Self::Hide(name) => format!(
                "Hid the library's {name} from {unit}, which has a {name} of its own. \
                 Under another name it would build with every compiler."
            ),
            Self::StandIn { name, .. } => format!("Stood in for {name}, which not every compiler has."),
            Self::InStd(name) => format!("Read std::{name} as {name}."),
            Self::MinAndMax => "Stood in for the macros min and max, which belong to Windows.".to_owned(),
            Self::WideOutput | Self::FractionalAbs => return None,
            Self::FlushedInput => {
                format!(
                    "Let fflush(stdin) in {unit} drop the line break that was typed, as only Windows does."
                )
            }
            Self::Flag { note, .. } => (*note).to_owned(),
        })
    }

    /// Whether it must come before the standard headers, so that precompiled ones cannot serve.
    pub fn changes_headers(&self) -> bool {
        matches!(self, Self::Hide(_) | Self::Flag { .. })
    }

    pub fn flag(&self) -> Option<&str> {
        match self {
            Self::Flag { flag, .. } => Some(flag),
            _ => None,
        }
    }
}

/// One unit, as the mends see it.
pub struct Mender<'a> {
    /// The unit and the student's files that it includes.
    pub scans: Vec<&'a Scan>,
    pub lang: Lang,
    pub release: Release,
    /// The spec names a standard, so that no other is tried.
    pub has_standard: bool,
}

impl Mender<'_> {
    /// The mends that the source itself calls for. `is_own` tells the names that the program declares.
    pub fn known_beforehand(&self, is_own: impl Fn(&str) -> bool) -> Vec<Mend> {
        let mut mends = Vec::new();
        for name in self.words().into_iter().filter(|_| !ON_WINDOWS) {
            let function = microsoft::function(name).filter(|_| self.uses(name).any(|used| used.is_call));
            if let Some(meaning) = function.or(microsoft::value(name)).filter(|_| !is_own(name)) {
                mends.push(Mend::StandIn { name: name.to_owned(), meaning });
            } else if name == "wcout" && self.lang == Lang::Cpp && self.includes("iostream") {
                mends.push(Mend::WideOutput);
            } else if name == "fflush" && self.scans.iter().any(|scan| relies_on_flushing(scan)) {
                mends.push(Mend::FlushedInput);
            } else if name == "abs" && self.lang == Lang::Cpp && !is_own(name) && self.lacks_fractional_abs()
            {
                mends.push(Mend::FractionalAbs);
            }
        }
        mends
    }

    fn lacks_fractional_abs(&self) -> bool {
        static USING_STD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\bnamespace\s+std\b").unwrap());
        self.uses("abs").any(|used| used.is_call && !used.is_qualified)
            && !self.scans.iter().any(|scan| USING_STD.is_match(&scan.code))
    }

    /// What to try against these errors, the likeliest first.
    pub fn against(&self, errors: &[Diagnostic]) -> Vec<Vec<Mend>> {
        let Some(first) = errors.first() else { return Vec::new() };
        let named =
            errors.iter().flat_map(|error| source::words(error.message).chain(source::words(error.source)));
        let mut tries = vec![
            self.lenience(first),
            self.min_and_max(first.message.split('\'').skip(1).take(1)),
            self.missing_headers(named),
        ];
        if self.scans.len() > 1 {
            // A header of the student's may use what is included only after it.
            tries.push(self.headers(source::words(first.message), |_, _| true));
        }
        tries.push(self.in_std(first));
        let is_older = self.lang == Lang::Cpp
            && first.says(&["is ambiguous", "C++17 does not allow", "random_shuffle", "auto_ptr"]);
        tries.extend((is_older && !self.has_standard).then(|| vec![OLDER_CPP]));
        tries.push(self.clash(first));
        let newest = if self.lang == Lang::C { NEWEST_C } else { NEWEST_CPP };
        tries.extend((!self.has_standard).then(|| vec![newest]));
        tries.push(self.keywords_of_c23());
        tries
    }

    /// What to try when nothing else has helped. Older compilers still default to these standards.
    pub fn last_resorts(&self, first: &Diagnostic) -> Vec<Mend> {
        let may_help = self.lang == Lang::Cpp && !self.has_standard && !first.is_for_a_semicolon();
        if may_help { vec![OLDER_CPP, OLDEST_CPP] } else { Vec::new() }
    }

    /// The name that an error misses, if it may be one of the library's that is not in the table.
    pub fn rare_name<'e>(&self, error: &'e Diagnostic) -> Option<&'e str> {
        let is_rare = |name: &&str| {
            library::headers_of(name, self.lang).next().is_none()
                && self.uses(name).any(|used| used.is_qualified || used.is_call && name.contains('_'))
        };
        error.unknown_name().filter(|_| self.lang == Lang::Cpp).filter(is_rare)
    }

    /// C lets a function be called with no declaration, and then takes its result for an `int`.
    pub fn against_warnings(&self, output: &str) -> Vec<Mend> {
        let calls = || diagnostics::undeclared_calls(output);
        [self.missing_headers(calls()), self.min_and_max(calls())].concat()
    }

    /// The text that is compiled before the unit's own.
    pub fn prelude(&self, mends: &[Mend]) -> String {
        let (mut before, mut includes, mut after) = (String::new(), Vec::new(), String::new());
        for mend in mends {
            match mend {
                Mend::Header { header, .. } => includes.push(header.as_str()),
                Mend::Hide(name) => {
                    before += &format!("#define {name} mazegrade_library_{name}\n");
                    includes.extend(self.included().filter(|header| headers::is_standard(header)));
                    after += &format!("#undef {name}\n");
                }
                Mend::StandIn { name, meaning } => {
                    includes.extend((!ON_WINDOWS).then_some(microsoft::HEADER));
                    after += &format!("#define {name} {meaning}\n");
                }
                Mend::InStd(name) => {
                    includes.push("math.h");
                    after += &format!("namespace std {{ using ::{name}; }}\n");
                }
                Mend::MinAndMax => {
                    includes.extend(self.included().filter(|header| headers::is_standard(header)));
                    after += "#define min(a, b) ((a) < (b) ? (a) : (b))\n#define max(a, b) ((a) > (b) ? (a) : (b))\n";
                }
                Mend::FractionalAbs => includes.push("stdlib.h"),
                Mend::WideOutput => includes.push("mazegrade-wide.h"),
                Mend::FlushedInput => includes.push("mazegrade-flush.h"),
                Mend::Flag { .. } => {}
            }
        }
        before.extend(includes.into_iter().map(|header| format!("#include <{header}>\n")));
        before + &after
    }

    fn lenience(&self, error: &Diagnostic) -> Vec<Mend> {
        let flag = if self.release.is_clang { "-fms-extensions" } else { "-fpermissive" };
        let known = LENIENCES.iter().find(|(signs, _)| error.says(signs));
        Vec::from_iter(known.map(|&(_, note)| Mend::Flag { flag, note }))
    }

    /// `<windows.h>` has them, and so has Visual Studio's `<stdlib.h>` for C. `calls` are those that failed.
    fn min_and_max<'n>(&self, mut calls: impl Iterator<Item = &'n str>) -> Vec<Mend> {
        let has_them = self.includes("windows.h") || self.lang == Lang::C && self.includes("stdlib.h");
        let is_own = |name| self.scans.iter().any(|scan| scan.declares(name));
        let is_called = calls.any(|call| matches!(source::words(call).next(), Some("min" | "max")));
        Vec::from_iter((has_them && is_called && !is_own("min") && !is_own("max")).then_some(Mend::MinAndMax))
    }

    /// GCC 15 has them unasked, and GCC 12 not at all.
    fn keywords_of_c23(&self) -> Vec<Mend> {
        let keywords = [("nullptr", "((void *)0)"), ("constexpr", "const")].into_iter();
        let used = keywords.filter(|(name, _)| {
            self.lang == Lang::C && !self.has_standard && self.uses(name).next().is_some()
        });
        used.map(|(name, meaning)| Mend::StandIn { name: name.to_owned(), meaning }).collect()
    }

    fn missing_headers<'n>(&self, names: impl Iterator<Item = &'n str>) -> Vec<Mend> {
        self.headers(names, |header, name| {
            // `<math.h>` gives C++ `sqrt`, but not `std::sqrt`.
            let is_given_by_c =
                self.includes(&header.name(Lang::C)) && !self.uses(name).any(|used| used.is_qualified);
            !self.includes(&header.name(self.lang)) && !is_given_by_c
        })
    }

    /// The headers of those names that the unit uses as the library's.
    fn headers<'n>(
        &self,
        names: impl Iterator<Item = &'n str>,
        is_wanted: impl Fn(&Header, &str) -> bool,
    ) -> Vec<Mend> {
        let lacks_project_header = headers::PROJECT_HEADERS.iter().any(|header| self.includes(header));
        let mut seen = BTreeSet::new();
        let mut mends = Vec::new();
        for name in names.map(|name| name.trim_start_matches("basic_")).collect::<BTreeSet<_>>() {
            let Some(header) = library::headers_of(name, self.lang).next() else { continue };
            let is_own = self.scans.iter().any(|scan| scan.declares_freely(name));
            let is_used = self
                .uses(name)
                .any(|used| used.is_qualified || !is_own && (used.is_call || !header.has_function(name)));
            if is_used
                && (header.may_come_unasked() || lacks_project_header)
                && is_wanted(header, name)
                && seen.insert(header.name(self.lang))
            {
                mends.push(Mend::Header { header: header.name(self.lang), name: name.to_owned() });
            }
        }
        mends
    }

    fn in_std(&self, error: &Diagnostic) -> Vec<Mend> {
        let is_of_cmath = |name: &&str| {
            library::headers_of(name, self.lang)
                .any(|header| header.name(self.lang) == "cmath" && header.has_function(name))
        };
        let name = source::words(error.message).next().filter(|_| error.says(&["is not a member of 'std'"]));
        Vec::from_iter(name.filter(is_of_cmath).map(|name| Mend::InStd(name.to_owned())))
    }

    /// Libraries declare more than the standard asks of them, each its own extras: `index`, `y1`, C's `getline`.
    fn clash(&self, error: &Diagnostic) -> Vec<Mend> {
        let signs =
            ["conflict", "redeclared", "redefinition of", "ambigu", "differ only in their return type"];
        let is_with_library = error.notes.iter().any(|line| line.contains(" note: ") && is_absolute(line));
        let is_asked_for = |name: &str| {
            let mut headers = library::headers_of(name, self.lang);
            headers
                .any(|header| self.includes(&header.name(self.lang)) || self.includes(&header.name(Lang::C)))
        };
        let quoted = error.message.split('\'').skip(1).step_by(2).flat_map(source::words);
        let name = quoted.filter(|name| self.scans.iter().any(|scan| scan.declares_freely(name))).last();
        let name = name.filter(|name| error.says(&signs) && is_with_library && !is_asked_for(name));
        Vec::from_iter(name.map(|name| Mend::Hide(name.to_owned())))
    }

    fn included(&self) -> impl Iterator<Item = &str> {
        self.scans.iter().flat_map(|scan| &scan.includes).map(|include| include.name.as_str())
    }

    fn includes(&self, header: &str) -> bool {
        let is_in_everything = !header.contains('.');
        self.included().any(|name| name == header || is_in_everything && name == headers::EVERYTHING)
    }

    fn words(&self) -> BTreeSet<&str> {
        self.scans.iter().flat_map(|scan| source::words(&scan.code_and_macros)).collect()
    }

    /// Each place where a name stands, other than as a member.
    fn uses<'s>(&'s self, name: &'s str) -> impl Iterator<Item = Use> + 's {
        let is_letter = |letter: char| letter.is_alphanumeric() || letter == '_';
        self.scans.iter().map(|scan| &scan.code_and_macros).flat_map(move |code| {
            code.match_indices(name).filter_map(move |(at, _)| {
                let (before, after) = (&code[..at], &code[at + name.len()..]);
                let is_word = !before.ends_with(is_letter) && !after.starts_with(is_letter);
                let is_member = before.ends_with('.') || before.ends_with("->");
                (is_word && !is_member).then(|| Use {
                    is_call: after.trim_start().starts_with('('),
                    is_qualified: before.ends_with("std::") || before.ends_with("ranges::"),
                })
            })
        })
    }
}

struct Use {
    is_call: bool,
    is_qualified: bool,
}

/// A program that also drops line breaks by itself was written where `fflush(stdin)` does nothing.
fn relies_on_flushing(scan: &Scan) -> bool {
    static FLUSH: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\bfflush\s*\(\s*stdin\s*\)").unwrap());
    static DROPS_INPUT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"getchar|getc\s*\(\s*stdin|\.(?:ignore|get)\s*\(|%\*[c\[]|%c%c"#).unwrap()
    });
    let text = source::without(&scan.text, directives::comments_and_literals(&scan.text).0);
    let drops_line_breaks = |function: &Item| {
        let body = function.body.clone().unwrap_or_default();
        let (text, code) = (&text[body.clone()], &scan.code[body]);
        let last_read = ["scanf", "gets", "getline"].iter().filter_map(|read| code.rfind(read)).max();
        // A pause is a function with no other read, or follows the last read of `main`.
        let is_pause = |at| last_read.is_none_or(|read| function.name == "main" && read < at);
        DROPS_INPUT.find(text).is_some_and(|found| !is_pause(found.start()) || text.contains(r"'\n'"))
    };
    FLUSH.is_match(&scan.code) && !scan.of_kind(Kind::Function).any(drops_line_breaks)
}

/// The student's own files have relative paths.
fn is_absolute(line: &str) -> bool {
    line.starts_with('/') || line.get(1..2) == Some(":")
}
