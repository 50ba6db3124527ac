//! Makes visible what plain text would lose of a drawing: blanks in colour, and pictures on control codes.

use regex::Regex;
use std::sync::LazyLock;

/// The characters for private use, each of which stands for a blank of some colour.
const SHADES: std::ops::Range<u32> = 0xe000..0xf800;

/// The same output with the pictures that a Windows console shows for control codes, as ♥ for `char(3)`.
pub fn pictured(output: &str) -> String {
    let picture = |letter: char| match u32::from(letter) {
        code @ 1..=6 => "☺☻♥♦♣♠".chars().nth(code as usize - 1),
        code @ 14..=26 => "♫☼►◄↕‼¶§▬↨↑↓→".chars().nth(code as usize - 14),
        code @ 28..=31 => "∟↔▲▼".chars().nth(code as usize - 28),
        _ => None,
    };
    output.chars().map(|letter| picture(letter).unwrap_or(letter)).collect()
}

/// The same output with a shade in place of each blank on a coloured background.
pub fn shaded(output: &str) -> String {
    static PIECE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\x1b\[([0-9;]*)m| ").unwrap());
    let mut background = None;
    let replaced = PIECE.replace_all(output, |found: &regex::Captures| match found.get(1) {
        Some(codes) => {
            background = background_after(codes.as_str(), background);
            String::new()
        }
        None => {
            let shade =
                background.and_then(|colour| char::from_u32(SHADES.start + colour % SHADES.len() as u32));
            shade.unwrap_or(' ').to_string()
        }
    });
    replaced.into_owned()
}

pub fn unshaded(line: &str) -> String {
    line.replace(|letter: char| SHADES.contains(&letter.into()), " ")
}

/// A number for the background that the codes of one escape sequence leave, unless it is the usual one.
fn background_after(codes: &str, mut background: Option<u32>) -> Option<u32> {
    const REVERSED: u32 = 7;
    let mut codes = codes.split(';').map(|code| code.parse::<u8>().map_or(0, u32::from));
    while let Some(code) = codes.next() {
        match code {
            0 | 27 | 49 => background = None,
            REVERSED | 40..=47 | 100..=107 => background = Some(code),
            // A colour of the text or the background follows, as one number or as three.
            38 | 48 => {
                let length = if codes.next() == Some(2) { 3 } else { 1 };
                let colour = codes.by_ref().take(length).fold(1, |colour, part| colour * 251 + part);
                background = if code == 48 { Some(colour) } else { background };
            }
            _ => {}
        }
    }
    background
}
