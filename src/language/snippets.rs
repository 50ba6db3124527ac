//! Scenarios' code as one program, which runs the snippet that its argument numbers.

use super::native::DRIVER;
use super::source;
use crate::common::text;
use regex::Regex;
use std::collections::BTreeSet;
use std::sync::LazyLock;

const LONGEST_QUOTE: usize = 200;

#[derive(Clone)]
pub struct Snippets<'a> {
    pub code: Vec<&'a str>,
    /// The words of the code, by which the student's files are chosen. They stay when snippets are left out.
    pub names: BTreeSet<&'a str>,
    /// The paths in the project of the instructor's own files.
    pub provided: &'a [String],
    /// Printed once a snippet has run to its end. It needs no escape in a string literal.
    pub end_mark: &'a str,
}

/// How a language wraps snippets. All but `tail` stay on one line, so that an error's line tells its snippet.
pub struct Frame<'a> {
    pub head: &'a str,
    /// Begins the function of the snippet with this number.
    pub open: fn(usize) -> String,
    pub close: &'a str,
    pub tail: &'a str,
    /// Whether a line belongs at the top of a file, where the language has put it.
    pub is_hoisted: fn(&str) -> bool,
}

impl<'a> Snippets<'a> {
    pub fn new(code: Vec<&'a str>, provided: &'a [String], end_mark: &'a str) -> Self {
        let names = code.iter().flat_map(|snippet| source::words(snippet)).collect();
        Self { code, names, provided, end_mark }
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = &'a str> + '_ {
        self.code.iter().flat_map(|snippet| snippet.lines())
    }

    pub(super) fn framed(&self, frame: &Frame) -> String {
        let mut lines = vec![frame.head.to_owned()];
        for (index, snippet) in self.code.iter().enumerate() {
            lines.push((frame.open)(index));
            lines.extend(
                snippet.lines().map(|line| if (frame.is_hoisted)(line) { "" } else { line }.to_owned()),
            );
            lines.push(frame.close.to_owned());
        }
        format!("{}\n{}\n", lines.join("\n"), frame.tail)
    }

    /// The snippet that a compiler's first error is in, and the text of that line.
    pub fn blamed_by(&self, error: &str) -> Option<(usize, &'a str)> {
        static PLACE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r":(\d+)").unwrap());
        let place = PLACE.captures(error)?;
        if !error[..place.get_match().start()].ends_with(DRIVER) {
            return None;
        }
        let mut row = place[1].parse::<usize>().ok()?.checked_sub(2)?;
        for (index, snippet) in self.code.iter().enumerate() {
            let lines: Vec<&str> = [""].into_iter().chain(snippet.lines()).chain([""]).collect();
            match lines.get(row) {
                Some(line) => return Some((index, line.trim())),
                None => row -= lines.len(),
            }
        }
        None
    }
}

/// Whether a path or a note names the file that holds the code, in any language's spelling.
pub fn names_driver(text: &str) -> bool {
    text.contains(DRIVER) || text.to_lowercase().replace(['-', '_'], "").contains("mazegradedriver")
}

/// A compiler's first error on one line, without its place and the source that it quotes.
pub fn complaint(error: &str) -> String {
    static SAID: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)(?:^|: )(?:error(?:\[\w+\])?|\w+Error): (.*)|^\s+((?:symbol|required|found):.*)|\|[\s|-]*\^+[\^-]* (\w.*)")
            .unwrap()
    });
    let parts = SAID.captures_iter(error).filter_map(|found| found.iter().skip(1).flatten().next());
    let parts: Vec<String> =
        parts.map(|part| part.as_str().split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    let said = if parts.is_empty() { error.lines().next().unwrap_or_default() } else { &parts.join("; ") };
    text::clip(said.trim_end_matches('.'), LONGEST_QUOTE)
}
