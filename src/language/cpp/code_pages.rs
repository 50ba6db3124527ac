//! Matches a name in a source with a file's, where the two were decoded by different guesses.
//!
//! Neither a zip from Windows nor a source says which code page it is in, and a name is too short to tell.

use encoding_rs::Encoding;
use std::collections::BTreeSet;

const ENCODINGS: &str = "utf-8 gbk big5 shift_jis euc-jp euc-kr ibm866 koi8-u windows-874 windows-1250 \
    windows-1251 windows-1252 windows-1253 windows-1254 windows-1255 windows-1256 windows-1257 windows-1258";

/// The upper half of code page 437, which a zip's names are read in.
const ZIP_LETTERS: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐\
    └┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u{a0}";

/// Whether the same bytes could be read as both.
pub fn may_be_same_bytes(one: &str, other: &str) -> bool {
    !spellings(one).is_disjoint(&spellings(other))
}

/// Whether they differ only outside ASCII, as an accented name does in a code page that is not known here.
pub fn has_same_ascii(one: &str, other: &str) -> bool {
    let stretches = |name: &str| {
        let mut letters: Vec<Option<char>> =
            name.chars().map(|letter| letter.is_ascii().then_some(letter)).collect();
        letters.dedup_by(|one, other| one.is_none() && other.is_none());
        letters
    };
    stretches(one) == stretches(other)
}

fn spellings(name: &str) -> BTreeSet<Vec<u8>> {
    let encodings = ENCODINGS.split_whitespace().filter_map(|label| Encoding::for_label(label.as_bytes()));
    let encoded = encodings.map(|encoding| encoding.encode(name)).filter(|(_, _, is_lossy)| !is_lossy);
    let in_zip = name
        .chars()
        .map(|letter| (0..=127).map(char::from).chain(ZIP_LETTERS.chars()).position(|known| known == letter));
    let in_zip: Option<Vec<u8>> = in_zip.map(|byte| u8::try_from(byte?).ok()).collect();
    encoded.map(|(bytes, ..)| bytes.into_owned()).chain(in_zip).collect()
}
