//! Text from strangers: how it is decoded, what a screen would show of it, and how it is made safe.

mod decoding;

pub use decoding::{decode, decode_name, decode_own, from_console};

use regex::Regex;
use std::sync::LazyLock;

const LONGEST_LINE_SHOWN: usize = 200;
/// Shows the byte that `EOF` becomes when it is printed as a character.
pub const STRAY_BYTE: &str = "<0xFF>";

/// A program's output without what only steers the terminal. Clearing the screen or moving the
/// cursor starts a new line; colours vanish; line endings become `\n`.
pub fn plain(output: &str) -> String {
    static SEQUENCE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~])").unwrap()
    });
    // A byte-order mark, a space of no width and a word joiner show nothing either.
    let is_unseen = |letter: char| {
        (letter.is_control() && letter != '\n') || ['\u{feff}', '\u{200b}', '\u{2060}'].contains(&letter)
    };
    if !output.contains(is_unseen) {
        return output.to_owned();
    }
    let stripped =
        SEQUENCE.replace_all(
            output,
            |found: &regex::Captures| {
                if found[0].ends_with(['H', 'J', 'f', 'c', 'E']) { "\n" } else { "" }
            },
        );
    stripped
        .replace("\r\n", "\n")
        .replace("\n\r", "\n")
        .replace(['\r', '\x0c'], "\n")
        .replace(|letter: char| is_unseen(letter) && letter != '\t', "")
}

/// Spells out whatever could steer a terminal or reorder text. Line breaks and tabs stay.
pub fn safe(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        let reorders = matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}');
        if reorders || (letter.is_control() && letter != '\n' && letter != '\t') {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    shown
}

/// [`safe`], for a name or anything else that must stay on one line.
pub fn safe_line(text: &str) -> String {
    safe(text).replace('\n', "\\n").replace('\t', "\\t")
}

/// At most `most` characters, with an ellipsis where more were cut.
pub fn clip(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// A cell of a `char` array that was never set prints as NUL, which many consoles show as a space.
/// A maze that was copied from a web page has non-breaking ones.
pub fn blanks_as_spaces(output: &str) -> String {
    output.replace(['\0', '\u{a0}'], " ")
}

/// What a report keeps of one turn's output: plain, safe, and without the middle of a long one.
pub fn excerpt(output: &str) -> String {
    const HEAD: usize = 12;
    const TAIL: usize = 36;
    let plain = plain(output);
    let lines: Vec<&str> = plain.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect();
    let show = |lines: &[&str]| {
        lines.iter().map(|line| safe(&clip(line, LONGEST_LINE_SHOWN))).collect::<Vec<_>>().join("\n")
    };
    match lines.len().checked_sub(HEAD + TAIL) {
        Some(cut @ 2..) => {
            format!("{}\n[{cut} more lines]\n{}", show(&lines[..HEAD]), show(&lines[HEAD + cut..]))
        }
        _ => show(&lines),
    }
}

/// The candidate that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    candidates
        .into_iter()
        .map(|candidate| (strsim::jaro_winkler(&word, &candidate.to_lowercase()), candidate))
        .filter(|(likeness, _)| *likeness > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}

/// "1 wall", "2 walls".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Two lower-case hexadecimal digits for each byte.
pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn from_hex(hex: &str) -> Option<Vec<u8>> {
    (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(hex.get(at..at + 2)?, 16).ok()).collect()
}

/// The first `most` lines, each clipped, and then how many more there were.
pub fn first_lines(text: &str, most: usize) -> Vec<String> {
    let mut lines: Vec<String> = text.lines().map(|line| clip(line, LONGEST_LINE_SHOWN)).collect();
    if let cut @ 2.. = lines.len().saturating_sub(most) {
        lines.splice(most.., [format!("[{cut} more lines]")]);
    }
    lines
}
