//! Finds a known maze by its shape alone, for drawings that have several glyphs for wall or no outer wall.

use super::screen::{Drawing, Line, Screen};
use crate::common::text;

const DEEPEST_INDENT: usize = 16;
const LAST_LINES_SEARCHED: usize = 400;

/// The player, the goal and a hunter fill cells that are open.
const PIECES: usize = 3;

/// The text, split at its last drawing that is filled where this maze has walls. `open` is by row.
pub fn read(output: &str, open: &[Vec<bool>], floor: char) -> Screen {
    let plain = text::plain(&text::nuls_as_spaces(output));
    let lines: Vec<&str> = plain.lines().map(str::trim_end).collect();
    let tops = (0..(lines.len() + 1).saturating_sub(open.len())).rev().take(LAST_LINES_SEARCHED);
    let fits = tops.filter_map(|top| {
        let fits = (0..=DEEPEST_INDENT).filter_map(|indent| fit(&lines[top..], indent, open, floor));
        fits.min_by_key(|(misfits, _)| *misfits).map(|(misfits, rows)| (misfits.max(PIECES), top, rows))
    });
    let found = fits.min_by_key(|(misfits, ..)| *misfits);
    let drawn = found.as_ref().map_or(lines.len()..lines.len(), |(_, top, _)| *top..top + open.len());
    let around = lines.iter().enumerate().filter(|(index, line)| !drawn.contains(index) && !line.is_empty());
    let line = |(index, text): (usize, &&str)| Line {
        text: text.trim().to_owned(),
        after_drawings: usize::from(index >= drawn.end),
    };
    let drawing =
        found.map(|(.., rows)| Drawing { rows, is_stretched: false, lines: drawn.clone().collect() });
    Screen { drawings: Vec::from_iter(drawing), lines: around.map(line).collect() }
}

/// The first lines as rows of cells, and how many cells belie the maze, if few do.
fn fit(lines: &[&str], indent: usize, open: &[Vec<bool>], floor: char) -> Option<(usize, Vec<Vec<char>>)> {
    let (mut misfits, mut rows) = (0, Vec::new());
    let most = PIECES + open.len() * open[0].len() / 25;
    for (line, cells) in lines.iter().zip(open) {
        let mut row: Vec<char> = line.chars().take(indent + cells.len() + 1).collect();
        if row.len() > indent + cells.len() || row.iter().take(indent).any(|&glyph| glyph != ' ') {
            return None;
        }
        row.resize(indent + cells.len(), ' ');
        let row = row.split_off(indent);
        misfits += row
            .iter()
            .zip(cells)
            .filter(|&(glyph, &is_open)| [' ', floor].contains(glyph) != is_open)
            .count();
        if misfits > most {
            return None;
        }
        rows.push(row);
    }
    rows.iter().flatten().any(|&glyph| glyph != ' ').then_some((misfits, rows))
}
