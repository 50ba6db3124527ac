//! Bytes to text. No other place chooses an encoding.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use std::borrow::Cow;
use std::sync::LazyLock;

/// A file that we wrote, which is UTF-8 unless an editor has marked it as UTF-16. `None` if it is neither.
pub fn decode_own(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let (text, _, is_malformed) = UTF_8.decode(bytes);
    (!is_malformed).then_some(text)
}

/// A file as people save it: with any byte-order mark, in UTF-16 without one, or in a legacy code page.
/// Line endings become `\n`. Also returns the encoding's name unless the file was plain UTF-8.
pub fn decode(bytes: &[u8]) -> (String, Option<&'static str>) {
    let (text, encoding, _) = likeliest_encoding(bytes).decode(bytes);
    let name = match encoding == UTF_8 {
        true => Encoding::for_bom(bytes).map(|_| "UTF-8 with a byte-order mark"),
        false => Some(encoding.name()),
    };
    // A lone CR ends a line only where nothing else does.
    let text = text.replace("\r\r\n", "\n").replace("\r\n", "\n");
    (if text.contains('\n') { text } else { text.replace('\r', "\n") }, name)
}

/// A file's name, which may have been written in a legacy code page.
pub fn decode_name(bytes: &[u8]) -> String {
    likeliest_encoding(bytes).decode_without_bom_handling(bytes).0.into_owned()
}

/// For bytes with no byte-order mark. Where there is one, `Encoding::decode` goes by that.
fn likeliest_encoding(bytes: &[u8]) -> &'static Encoding {
    let is_mostly_zero =
        |offset| bytes.iter().skip(offset).step_by(2).filter(|&&byte| byte == 0).count() * 4 > bytes.len();
    if is_mostly_zero(1) {
        UTF_16LE
    } else if is_mostly_zero(0) {
        UTF_16BE
    } else if str::from_utf8(bytes).is_ok() {
        UTF_8
    } else {
        let mut detector = chardetng::EncodingDetector::new(chardetng::Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        detector.guess(None, chardetng::Utf8Detection::Deny)
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn glyphs_of_a_windows_console_are_told_apart() {
        assert_eq!(from_console(b"\xdb\xdb\xb0\xfa\xea@\xdb\xfe"), "██░·Ω@█■");
        assert_eq!(from_console(&["██".as_bytes(), b"\xfa"].concat()), "██·");
    }

    #[test]
    fn our_own_files_are_never_guessed_at() {
        assert_eq!(decode_own("\u{feff}café".as_bytes()).as_deref(), Some("café"));
        assert_eq!(decode_own(b"\xff\xfea\0").as_deref(), Some("a"));
        assert_eq!(decode_own(b"caf\xe9 au lait"), None);
        assert_eq!(decode(b"caf\xe9 au lait\r\n"), ("café au lait\n".to_owned(), Some("windows-1252")));
    }

    #[test]
    fn a_name_keeps_every_letter() {
        assert_eq!([b"Icon\r".as_slice(), b"caf\xe9 noir.txt"].map(decode_name), ["Icon\r", "café noir.txt"]);
    }
}
