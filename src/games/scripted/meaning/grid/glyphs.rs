//! Lines as rows of glyphs, and the glyphs that frames are made of.

use unicode_width::UnicodeWidthChar;

/// A longer line is no row of a drawing.
const WIDEST_ROW: usize = 500;
/// Numbers of several digits become the glyphs from here on.
const FIRST_NUMBER: u32 = 0xf0000;

/// How a line is cut into places.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cut {
    Characters,
    /// A wide glyph takes two places.
    Columns,
    /// Whatever stands between spaces or bars takes one.
    Items,
}

impl Cut {
    pub fn row(self, line: &str) -> Vec<char> {
        let glyphs = line.trim_end().chars().filter(|glyph| *glyph == '\t' || glyph.width() != Some(0));
        let glyphs = glyphs.map(|glyph| if glyph.is_whitespace() { ' ' } else { glyph }).take(WIDEST_ROW);
        match self {
            Self::Characters => glyphs.collect(),
            Self::Columns => {
                glyphs.flat_map(|glyph| [glyph, ' '].into_iter().take(glyph.width().unwrap_or(1))).collect()
            }
            Self::Items => {
                let items = line.split(|glyph: char| glyph.is_whitespace() || is_upright(glyph));
                items.filter_map(item).take(WIDEST_ROW).collect()
            }
        }
    }
}

fn item(text: &str) -> Option<char> {
    match text.parse::<u32>() {
        Ok(number @ 10..) => char::from_u32(FIRST_NUMBER + number % 0xfffd),
        _ => text.chars().next(),
    }
}

pub fn is_number(glyph: char) -> bool {
    glyph.is_ascii_digit() || u32::from(glyph) >= FIRST_NUMBER
}

pub fn is_upright(glyph: char) -> bool {
    matches!(glyph, '|' | '│' | '║' | '┃' | '[' | ']')
}

pub fn is_line(glyph: char) -> bool {
    matches!(glyph, '-' | '+' | '=' | '_' | '~' | '\u{2500}'..='\u{257f}') || is_upright(glyph)
}

/// A line across, such as `---+---`.
pub fn is_rule(row: &[char]) -> bool {
    let is_across = |glyph: &char| is_line(*glyph) && !is_upright(*glyph);
    row.iter().all(|&glyph| glyph == ' ' || is_line(glyph))
        && row.windows(3).any(|run| run.iter().all(is_across))
}

/// Whether the glyphs count up, as the numbers of rows and the letters of columns do.
pub fn counts_up(glyphs: impl IntoIterator<Item = char>) -> bool {
    let glyphs: Vec<char> = glyphs.into_iter().filter(|&glyph| glyph != ' ' && !is_line(glyph)).collect();
    let steps_by = |step: i64| {
        glyphs.windows(2).all(|pair| i64::from(u32::from(pair[1])) - i64::from(u32::from(pair[0])) == step)
    };
    glyphs.len() > 1 && glyphs.iter().all(char::is_ascii_alphanumeric) && (steps_by(1) || steps_by(-1))
}

pub fn indent(row: &[char]) -> usize {
    row.iter().take_while(|&&glyph| glyph == ' ').count()
}
