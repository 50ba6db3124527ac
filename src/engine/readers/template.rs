//! Finds a known maze by its shape alone, for drawings that have several glyphs for wall, no outer wall, or
//! something else beside them.

use super::screen::{Drawing, Line, Screen};
use crate::common::text;
use regex::Regex;
use std::sync::LazyLock;

const DEEPEST_INDENT: usize = 60;
const LAST_LINES_SEARCHED: usize = 400;

/// The player, the goal and a hunter fill cells that are open.
const PIECES: usize = 3;

/// The text, split at its last drawing that is filled where this maze has walls. `open` is by row.
pub fn read(output: &str, open: &[Vec<bool>], floor: char) -> Screen {
    // Numbers before the rows need not be of one width.
    static ROW_NUMBER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)^ *[0-9]{1,2}[:.)|\t ][\t ]*").unwrap());
    let plain = text::plain(&text::blanks_as_spaces(output));
    let screen = split(&plain, open, floor);
    if screen.drawings.is_empty() && ROW_NUMBER.is_match(&plain) {
        let unnumbered = split(&ROW_NUMBER.replace_all(&plain, ""), open, floor);
        return if unnumbered.drawings.is_empty() { screen } else { unnumbered };
    }
    screen
}

fn split(plain: &str, open: &[Vec<bool>], floor: char) -> Screen {
    let lines: Vec<&str> = plain.lines().map(str::trim_end).collect();
    let tops = (0..(lines.len() + 1).saturating_sub(open.len())).rev().take(LAST_LINES_SEARCHED);
    let fits = tops.filter_map(|top| {
        let fits = (0..=DEEPEST_INDENT)
            .filter_map(|indent| Some((fit(&lines[top..], indent, open, floor)?, indent)));
        let ((misfits, rows), indent) = fits.min_by_key(|((misfits, _), _)| *misfits)?;
        Some((misfits.max(PIECES), top, indent, rows))
    });
    let found = fits.min_by_key(|(misfits, ..)| *misfits);
    let drawn = found.as_ref().map_or(lines.len()..lines.len(), |(_, top, ..)| *top..top + open.len());
    let mut screen = Screen::default();
    for (index, line) in lines.iter().enumerate() {
        let text = match &found {
            Some((_, _, indent, _)) if drawn.contains(&index) => {
                let margins = line.chars().take(*indent).chain(line.chars().skip(indent + open[0].len()));
                margins.collect::<String>().trim().to_owned()
            }
            _ => line.trim().to_owned(),
        };
        let after_drawings = usize::from(index >= drawn.start);
        screen.lines.extend((!text.is_empty()).then_some(Line { text, after_drawings }));
    }
    screen.drawings.extend(found.map(|(.., rows)| Drawing {
        rows,
        is_stretched: false,
        lines: drawn.collect(),
    }));
    screen
}

/// The first lines as rows of cells, and how many cells belie the maze, if few do.
fn fit(lines: &[&str], indent: usize, open: &[Vec<bool>], floor: char) -> Option<(usize, Vec<Vec<char>>)> {
    let (mut misfits, mut rows) = (0, Vec::new());
    // By side. A frame touches the outer wall of every row, in another glyph. Anything else makes a row too long.
    let mut touched = [0; 2];
    let most = PIECES + open.len() * open[0].len() / 25;
    for (line, cells) in lines.iter().zip(open) {
        let mut row: Vec<char> = line.chars().take(indent + cells.len() + 1).collect();
        let edges = [(indent.checked_sub(1), 0), (Some(indent + cells.len()), cells.len() - 1)];
        for (touched, (outside, edge)) in touched.iter_mut().zip(edges) {
            let Some(next) =
                outside.and_then(|column| row.get(column)).filter(|glyph| !glyph.is_whitespace())
            else {
                continue;
            };
            if cells[edge] || row.get(indent + edge) == Some(next) {
                return None;
            }
            *touched += 1;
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
    let is_set_apart = touched.iter().all(|touched| [0, open.len()].contains(touched));
    (is_set_apart && rows.iter().flatten().any(|&glyph| glyph != ' ')).then_some((misfits, rows))
}
