//! Picks out of the compiler's and the linker's output what a student needs.

use super::repairs::OTHER_MAIN;
use crate::language::native::{self, DRIVER, Refusal, SOURCES};
use crate::language::source;
use regex::Regex;
use std::sync::LazyLock;

pub fn first_error(refusal: &Refusal) -> String {
    static FROM_LINKER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?:undefined reference to|multiple definition of) [^;]*").unwrap());
    static SPELT_OUT_STRING: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"std::\w+::basic_string<char, [\w:]+<char>, [\w:]+<char> ?>").unwrap());
    let lines: Vec<&str> = refusal.text().lines().collect();
    let shown = if let Some(at) =
        lines.iter().position(|line| FROM_LINKER.is_match(line) && !line.starts_with(' '))
    {
        let complaint = FROM_LINKER.find(lines[at]).unwrap();
        let place =
            own_place(&lines[at][..complaint.start()]).or_else(|| own_place(lines[at.saturating_sub(1)]));
        vec![format!(
            "{}error: {}",
            place.map_or_else(String::new, |place| format!("{place}: ")),
            SPELT_OUT_STRING.replace_all(complaint.as_str(), "std::string")
        )]
    } else if let Some(at) = lines.iter().position(|line| is_error(line) && !line.contains("linker command"))
    {
        with_context(&lines, at).into_iter().map(own_names).collect()
    } else {
        lines.into_iter().map(own_names).collect()
    };
    native::excerpt(shown.iter().map(String::as_str))
}

fn is_error(line: &str) -> bool {
    !line.starts_with(' ') && line.contains(" error: ") && !line.starts_with("collect2")
}

/// An error, its quoted source, any advice on a missing `#include`, and the student's line that led to it.
fn with_context<'a>(lines: &[&'a str], at: usize) -> Vec<&'a str> {
    let is_own = |line: &str| line.starts_with(SOURCES) || line.starts_with(DRIVER);
    let mut shown = Vec::new();
    if !is_own(lines[at]) {
        let (before, after) = lines.split_at(at);
        let cause = before.iter().rev().chain(after).find(|line| is_own(line) && !line.contains("warning:"));
        shown.extend(cause);
    }
    shown.push(lines[at]);
    let rest = || lines[at + 1..].iter().take_while(|line| !is_error(line));
    shown.extend(rest().take_while(|line| line.starts_with(' ')).take(6));
    shown.extend(rest().find(|line| line.contains("note:") && line.contains("#include")));
    shown
}

/// "maze.cpp:12" from a linker's "ld: /tmp/…/maze.cpp:12: ".
fn own_place(line: &str) -> Option<String> {
    static PLACE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^[^:]+(?::\d+)?").unwrap());
    if line.contains(DRIVER) {
        return Some(DRIVER.to_owned());
    }
    Some(own_names(PLACE.find(line.split_once(SOURCES)?.1)?.as_str()))
}

/// Takes the build's folder, and the detours of an include, out of the paths in a line.
pub fn own_names(line: &str) -> String {
    static DETOUR: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^((?:[^:]*?/)??)[^/:]+/\.\./").unwrap());
    let mut line = line.replace(SOURCES, "");
    while !line.starts_with([' ', '/']) && DETOUR.is_match(&line) {
        line = DETOUR.replace(&line, "$1").into_owned();
    }
    line
}

/// One of the compiler's errors.
pub struct Diagnostic<'a> {
    /// The whole of its first line, with the place.
    pub heading: &'a str,
    /// What is wrong, without the compiler's guess at what was meant.
    pub message: &'a str,
    /// The line of source that it quotes, if any.
    pub source: &'a str,
    /// What follows it, up to the next error.
    pub notes: Vec<&'a str>,
}

impl Diagnostic<'_> {
    pub fn says(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.message.contains(phrase))
    }

    pub fn is_for_a_semicolon(&self) -> bool {
        self.says(&["expected ';'", "expected ',' or ';'"])
    }

    /// The name that it calls unknown, where the compiler has no guess at what was meant.
    pub fn unknown_name(&self) -> Option<&str> {
        let signs =
            ["not a member of 'std'", "in namespace 'std'", "was not declared", "undeclared identifier"];
        let is_unknown = self.says(&signs) && !self.heading.contains("did you mean");
        self.message.split('\'').nth(1).filter(|name| is_unknown && source::words(name).eq([*name]))
    }

    /// Whether it is on an earlier line of the same file.
    pub fn is_before(&self, other: &Self) -> bool {
        matches!((self.place(), other.place()), (Some(own), Some(other)) if own.0 == other.0 && own.1 < other.1)
    }

    fn place(&self) -> Option<(&str, usize)> {
        let (file, rest) = self.heading.split_once(':')?;
        Some((file, rest.split(':').next()?.parse().ok()?))
    }
}

/// The errors in a compiler's output, in order.
pub fn errors_in(output: &str) -> Vec<Diagnostic<'_>> {
    let lines: Vec<&str> = output.lines().collect();
    let read = |at: usize| {
        let heading = lines[at];
        let message = heading.split_once(" error: ").map_or(heading, |(_, message)| message);
        let notes: Vec<&str> = lines[at + 1..].iter().copied().take_while(|line| !is_error(line)).collect();
        let source = notes.first().copied().filter(|line| !line.contains(" note: ")).unwrap_or_default();
        Diagnostic {
            heading,
            message: message.split("; did you mean").next().unwrap_or(message),
            source,
            notes,
        }
    };
    (0..lines.len()).filter(|&at| is_error(lines[at])).map(read).collect()
}

/// The functions that a C file calls with no declaration.
pub fn undeclared_calls(output: &str) -> impl Iterator<Item = &str> {
    static WARNING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"warning: (?:implicit declaration of|implicitly declaring|call to undeclared) (?:library )?function '(\w+)'")
            .unwrap()
    });
    WARNING.captures_iter(output).filter_map(|found| Some(found.get(1)?.as_str()))
}

/// A note for each warning that may explain a wrong result. A compiler only suspects, and the notes say so.
pub fn warnings(output: &str) -> Vec<String> {
    static WARNING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(.+?:\d+):\d+: warning: (.*)\[-W(return-type|(?:maybe-|sometimes-)?uninitialized)\]")
            .unwrap()
    });
    let mut function = "";
    let mut notes = Vec::new();
    for line in output.lines().filter(|line| line.starts_with(SOURCES)) {
        if line.contains(": In ") {
            function = line;
        }
        let Some(found) = WARNING.captures(line).filter(|_| !function.contains(OTHER_MAIN)) else { continue };
        let (place, message) = (own_names(&found[1]), &found[2]);
        if &found[3] != "return-type" {
            let variable = message.split('\'').nth(1).filter(|name| source::words(name).eq([*name]));
            notes.push(format!(
                "The compiler warns that {} may be used before it is given a value, at {place}.",
                variable.unwrap_or("a variable")
            ));
        } else if message.contains("non-void") {
            notes.push(format!(
                "The compiler warns that a function may end without a return value, at {place}."
            ));
        }
    }
    notes
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first(output: &str) -> String {
        first_error(&Refusal::Errors(output.replace("SRC/", SOURCES)))
    }

    #[test]
    fn an_error_in_a_library_header_leads_with_the_students_line() {
        let output = "In file included from SRC/a.cpp:1:\nSRC/src/../a.h:7:3:   required from here\n\
            /usr/include/c++/12/bits/x.h:45:23: error: no match\n   45 | a < b\nSRC/a.cpp:9:1: error: later";
        assert_eq!(
            first(output),
            "a.h:7:3:   required from here\n/usr/include/c++/12/bits/x.h:45:23: error: no match\n   45 | a < b"
        );
    }

    #[test]
    fn a_linkers_complaint_names_no_object_file() {
        let output = "/usr/bin/ld: 0.o: in function `main':\n/tmp/x/SRC/my game.cpp:5: undefined reference to `f(std::__cxx11::basic_string<char, \
            std::char_traits<char>, std::allocator<char> >)'\n\
            collect2: error: ld returned 1 exit status";
        assert_eq!(first(output), "my game.cpp:5: error: undefined reference to `f(std::string)'");
    }
}
