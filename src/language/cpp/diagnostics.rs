//! Picks out of the compiler's and the linker's output what a student needs.

use super::repairs::OTHER_MAIN;
use crate::language::native::{self, DRIVER, Refusal, SOURCES};
use regex::Regex;
use std::sync::LazyLock;

pub fn first_error(refusal: &Refusal) -> String {
    static FROM_LINKER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?:undefined reference to|multiple definition of) [^;]*").unwrap());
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
            complaint.as_str()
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

/// A note for each function that can end without returning its value.
pub fn missing_returns(output: &str) -> Vec<String> {
    static WARNING: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^(.+?):(\d+):\d+: warning: .*\[-Wreturn-type\]").unwrap());
    let mut function = "";
    let mut notes = Vec::new();
    for line in output.lines().filter(|line| line.starts_with(SOURCES)) {
        match WARNING.captures(line) {
            Some(found) if line.contains("non-void") && !function.contains(OTHER_MAIN) => notes.push(format!(
                "The function that ends at {}:{} can end without a return, so its result is left to chance.",
                own_names(&found[1]),
                &found[2]
            )),
            Some(_) => {}
            None if line.contains(": In ") => function = line,
            None => {}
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
        let output = "/usr/bin/ld: 0.o: in function `main':\n/tmp/x/SRC/my game.cpp:5: undefined reference to `f()'\n\
            collect2: error: ld returned 1 exit status";
        assert_eq!(first(output), "my game.cpp:5: error: undefined reference to `f()'");
    }
}
