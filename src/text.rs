//! Text from strangers: how it is decoded, what a screen would show of it, and how it is made safe.

use regex::Regex;
use std::sync::LazyLock;

const LONGEST_LINE_SHOWN: usize = 200;

/// Decodes a file as people save it: any byte-order mark, UTF-16 without one, or a legacy code page.
/// Line endings become `\n`. Also returns the encoding's name unless the file was plain UTF-8.
pub fn decode(bytes: &[u8]) -> (String, Option<&'static str>) {
    let (text, name) = match encoding_of(bytes) {
        None => (String::from_utf8_lossy(bytes), None),
        Some(encoding) if encoding == encoding_rs::UTF_8 => {
            (encoding.decode(bytes).0, Some("UTF-8 with a byte-order mark"))
        }
        Some(encoding) => (encoding.decode(bytes).0, Some(encoding.name())),
    };
    // A lone CR ends a line only where nothing else does.
    let text = text.replace("\r\r\n", "\n").replace("\r\n", "\n");
    (if text.contains('\n') { text } else { text.replace('\r', "\n") }, name)
}

fn encoding_of(bytes: &[u8]) -> Option<&'static encoding_rs::Encoding> {
    if let Some((encoding, _)) = encoding_rs::Encoding::for_bom(bytes) {
        return Some(encoding);
    }
    let mostly_zero =
        |offset| bytes.iter().skip(offset).step_by(2).filter(|&&byte| byte == 0).count() * 4 > bytes.len();
    if mostly_zero(1) {
        return Some(encoding_rs::UTF_16LE);
    }
    if mostly_zero(0) {
        return Some(encoding_rs::UTF_16BE);
    }
    std::str::from_utf8(bytes).is_err().then(|| {
        let mut detector = chardetng::EncodingDetector::new(chardetng::Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        detector.guess(None, chardetng::Utf8Detection::Deny)
    })
}

/// Decodes a program's output. Bytes that are not UTF-8 are read as a Windows console shows them, so
/// that `char(219)` and `char(176)` stay two glyphs.
pub fn from_console(bytes: &[u8]) -> String {
    static UPPER_HALF_OF_CP437: LazyLock<Vec<char>> = LazyLock::new(|| {
        let first = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐";
        let second = "└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u{a0}";
        first.chars().chain(second.chars()).collect()
    });
    let letter = |&byte: &u8| match byte.checked_sub(128) {
        Some(index) => UPPER_HALF_OF_CP437[usize::from(index)],
        None => char::from(byte),
    };
    let (mut strays, mut encoded) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        strays += chunk.invalid().len();
        encoded += chunk.valid().chars().filter(|letter| !letter.is_ascii()).count();
    }
    // Among so many strays, two bytes that happen to be UTF-8 are still two glyphs.
    if strays > encoded {
        return bytes.iter().map(letter).collect();
    }
    let chunks = bytes.utf8_chunks();
    chunks.flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().map(letter))).collect()
}

/// A program's output without what only steers the terminal. Clearing the screen or moving the
/// cursor starts a new line; colours vanish; line endings become `\n`.
pub fn plain(output: &str) -> String {
    static SEQUENCE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~])").unwrap()
    });
    if !output.chars().any(|letter| letter.is_control() && letter != '\n') {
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
        .replace(|letter: char| letter.is_control() && letter != '\n' && letter != '\t', "")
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
pub fn nuls_as_spaces(output: &str) -> String {
    output.replace('\0', " ")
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

#[cfg(test)]
mod tests {
    use super::from_console;

    #[test]
    fn glyphs_of_a_windows_console_are_told_apart() {
        assert_eq!(from_console(b"\xdb\xdb\xb0\xfa\xea@\xdb\xfe"), "██░·Ω@█■");
        assert_eq!(from_console(&["██".as_bytes(), b"\xfa"].concat()), "██·");
    }
}
