//! Drawings: learns a program's spacing and glyphs across all its runs, and compares cell with cell.

use super::grid::{Canvas, CellGrid, Cut, Glyphs, Lattice, Overlay, Pictures, is_line, is_number};
use super::section::{AnswerDifference, Section};
use crate::engine::readers::words::is_worded;
use crate::games::scripted::witness::quoted;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// So many different pictures decide on the lattice.
const SAMPLES: usize = 10;
/// A search over every lattice reads no more of a section than its pictures and so many lines.
const MOST_OTHER_LINES: usize = 60;

pub struct Drawings<'a> {
    pictures: &'a Pictures,
    lattice: Lattice,
    glyphs: Glyphs,
    has_numbers: bool,
    /// Its drawings are known to be read rightly, so that a difference is the program's.
    is_understood: bool,
}

/// A picture as the program drew it.
pub struct Drawn<'a> {
    pub picture: &'a CellGrid,
    /// The program's sentences, with the frame.
    pub sentences: Range<usize>,
    /// Those from its first row to its last.
    pub rows: Range<usize>,
    /// In the solution's glyphs.
    pub cells: Vec<String>,
    pub is_right: bool,
}

impl<'a> Drawings<'a> {
    pub fn learn(pictures: &'a Pictures, sections: &[&Section<'a>]) -> Self {
        let has_numbers = pictures.glyphs().into_iter().any(is_number);
        let mut drawings = Self {
            pictures,
            lattice: Lattice::PLAIN,
            glyphs: Glyphs::new(),
            has_numbers,
            is_understood: true,
        };
        let mut seen = BTreeSet::new();
        let mut early_first = sections.to_vec();
        early_first.sort_by_key(|section| section.pages.start);
        let pairs = early_first
            .iter()
            .flat_map(|section| section.due.pictures.iter().map(move |picture| (*section, picture)));
        let pairs: Vec<(&Section, &CellGrid)> =
            pairs.filter(|(_, picture)| seen.insert(&picture.cells)).collect();
        if pairs.is_empty() {
            return drawings;
        }
        // A picture of one glyph fits too many lattices to choose among them.
        let are_all_uniform = pairs.iter().all(|(_, picture)| picture.is_uniform());
        let telling = pairs.iter().copied().filter(|(_, picture)| are_all_uniform || !picture.is_uniform());
        drawings.lattice = drawings.best_lattice(&telling.take(SAMPLES).collect::<Vec<_>>());
        let fits = |(section, picture): &(&Section, &'a CellGrid)| {
            Some((
                *picture,
                drawings
                    .find(
                        picture,
                        &canvas(section, drawings.lattice.layout),
                        drawings.lattice,
                        &Glyphs::new(),
                    )?
                    .1,
            ))
        };
        let fitting: Vec<(&CellGrid, Glyphs)> = pairs.iter().filter_map(fits).collect();
        drawings.is_understood = fitting.iter().any(|(picture, _)| are_all_uniform || !picture.is_uniform())
            || is_plainly_drawn(pictures, &pairs);
        drawings.glyphs = agreed(&fitting, &pictures.glyphs());
        drawings
    }

    pub fn glyphs(&self) -> &Glyphs {
        &self.glyphs
    }

    fn best_lattice(&self, samples: &[(&Section, &CellGrid)]) -> Lattice {
        let mut best = (0, Lattice::PLAIN);
        let has_wide_glyphs = samples
            .iter()
            .any(|(section, _)| section.sentences().any(|(_, sentence)| !sentence.text.is_ascii()));
        let layouts = [
            Some(Cut::Characters),
            has_wide_glyphs.then_some(Cut::Columns),
            self.pictures.is_board.then_some(Cut::Items),
        ];
        for layout in layouts.into_iter().flatten() {
            let mut canvases: Vec<Canvas> =
                samples.iter().map(|(section, _)| canvas(section, layout)).collect();
            for (canvas, (section, _)) in canvases.iter_mut().zip(samples) {
                let room = MOST_OTHER_LINES
                    + 2 * section.due.pictures.iter().map(|picture| picture.cells.len()).sum::<usize>();
                canvas.rows.truncate(room);
                canvas.is_text.truncate(room);
            }
            let has_digits =
                canvases.iter().flat_map(|canvas| &canvas.rows).flatten().any(|&glyph| is_number(glyph));
            for lattice in Lattice::all(layout, has_digits) {
                let mut misses = 0;
                for (canvas, (_, picture)) in canvases.iter().zip(samples).rev() {
                    misses += usize::from(self.find(picture, canvas, lattice, &Glyphs::new()).is_none());
                    if samples.len() - misses <= best.0 {
                        break;
                    }
                }
                if misses == 0 {
                    return lattice;
                }
                if samples.len() - misses > best.0 {
                    best = (samples.len() - misses, lattice);
                }
            }
        }
        best.1
    }

    fn overlay<'b>(
        &'b self,
        picture: &'b CellGrid,
        canvas: &'b Canvas,
        lattice: Lattice,
        top: usize,
    ) -> Overlay<'b> {
        Overlay { pictures: self.pictures, picture, canvas, lattice, top, has_numbers: self.has_numbers }
    }

    /// The first line at which the picture is drawn, and in which glyphs.
    fn find(
        &self,
        picture: &CellGrid,
        canvas: &Canvas,
        lattice: Lattice,
        known: &Glyphs,
    ) -> Option<(usize, Glyphs)> {
        lattice
            .tops(picture, canvas)
            .find_map(|top| Some((top, self.overlay(picture, canvas, lattice, top).glyphs(known)?)))
    }

    /// The section's pictures as the program drew them, up to the first that differs.
    pub fn read(
        &self,
        section: &Section<'a>,
        before: Option<&CellGrid>,
    ) -> (Vec<Drawn<'a>>, Option<AnswerDifference>) {
        let mut drawn = Vec::new();
        if section.due.pictures.is_empty() {
            return (drawn, None);
        }
        let canvas = canvas(section, self.lattice.layout);
        let (mut before, mut next_line) = (before, 0);
        for picture in section.due.pictures {
            let overlays = || {
                self.lattice
                    .tops(picture, &canvas)
                    .skip(next_line)
                    .map(|top| self.overlay(picture, &canvas, self.lattice, top))
            };
            let is_optional = picture.is_given || before.is_some_and(|before| before.cells == picture.cells);
            before = Some(picture);
            if let Some(overlay) = overlays().find(|overlay| overlay.glyphs(&self.glyphs).is_some()) {
                drawn.push(self.drawn(section, picture, overlay, true));
                next_line = overlay.bottom() + 1;
                continue;
            }
            let is_a_drawing = |overlay: &Overlay| {
                (0..picture.cells.len()).filter(|&row| canvas.is_text[overlay.line(row)]).count() * 2
                    < picture.cells.len()
            };
            let nearest = overlays()
                .take(MOST_OTHER_LINES)
                .filter(is_a_drawing)
                .min_by_key(|overlay| self.wrong_cells(overlay).count());
            let is_one_of_many = section.due.pictures.len() > 1;
            if is_optional && (nearest.is_none() || picture.is_given || is_one_of_many) {
                continue;
            }
            drawn.extend(nearest.map(|overlay| self.drawn(section, picture, overlay, false)));
            return (drawn, Some(self.told(section, picture, &canvas, nearest)));
        }
        (drawn, None)
    }

    fn wrong_cells(&self, overlay: &Overlay) -> impl Iterator<Item = (usize, usize)> {
        let is_wrong = |&(place, glyph, own): &((usize, usize), char, char)| {
            !overlay.is_void(place, own) && !self.glyphs.contains(&(glyph, own))
        };
        overlay.cells().filter(is_wrong).map(|(place, ..)| place).collect::<Vec<_>>().into_iter()
    }

    fn drawn(&self, section: &Section, picture: &'a CellGrid, overlay: Overlay, is_right: bool) -> Drawn<'a> {
        let mut cells = vec![String::new(); picture.cells.len()];
        for ((row, _), _, own) in overlay.cells() {
            cells[row].push(self.glyphs.iter().find(|pair| pair.1 == own).map_or(own, |pair| pair.0));
        }
        let (first, extent) = (section.printed.start, overlay.extent());
        let rows = first + overlay.top..first + overlay.bottom() + 1;
        Drawn { picture, sentences: first + extent.start..first + extent.end, rows, cells, is_right }
    }

    fn told(
        &self,
        section: &Section,
        picture: &CellGrid,
        canvas: &Canvas,
        nearest: Option<Overlay>,
    ) -> AnswerDifference {
        let first = section.printed.start;
        let unworded: Vec<usize> =
            (0..canvas.rows.len()).filter(|&line| !canvas.is_text[line]).map(|line| first + line).collect();
        let mut difference = AnswerDifference {
            due: picture.lines.clone(),
            kind: "drawing".to_owned(),
            ..AnswerDifference::default()
        };
        let has_said_enough =
            section.sentences().filter(|(_, sentence)| !sentence.is_prompt).count() >= picture.cells.len();
        if !self.is_understood && has_said_enough {
            let what =
                "The grader could not find the cells of the solution's drawing in the program's.".to_owned();
            return AnswerDifference { what, printed: unworded, is_unclear: true, ..difference };
        }
        let Some(overlay) = nearest else {
            difference.what = match unworded.len() {
                0 => "did not draw what the solution draws".to_owned(),
                _ => format!("drew too few rows: the solution draws {}", picture.cells.len()),
            };
            return AnswerDifference { printed: unworded, ..difference };
        };
        let mut rows: Vec<usize> = self.wrong_cells(&overlay).map(|(row, _)| row).collect();
        rows.dedup();
        let strays: Vec<usize> = overlay.strays(&self.glyphs).iter().map(|line| first + line).collect();
        let printed = |sentence: usize| quoted(&section.sheet.sentences[sentence].text);
        if let Some(&row) = rows.first() {
            let right = quoted(&section.solution.sentences[picture.lines[row]].text);
            difference.what = format!(
                "drew {} in line {} of the drawing, where the solution draws {right}",
                printed(first + overlay.line(row)),
                row + 1
            );
            difference.due = rows.iter().map(|&row| picture.lines[row]).collect();
            difference.printed = rows.iter().map(|&row| first + overlay.line(row)).collect();
        } else {
            let stray = strays.first().copied().unwrap_or(first + overlay.top);
            difference.what = format!("drew {}, which goes beyond the solution's drawing", printed(stray));
            (difference.due, difference.printed) =
                (Vec::new(), if strays.is_empty() { vec![stray] } else { strays });
        }
        difference
    }
}

fn canvas(section: &Section, layout: Cut) -> Canvas {
    let sentences = || section.sentences().map(|(_, sentence)| sentence);
    Canvas {
        rows: sentences().map(|sentence| layout.row(&sentence.text)).collect(),
        is_text: sentences().map(|sentence| sentence.is_prompt || is_worded(&sentence.text)).collect(),
    }
}

/// The correspondence that most pictures bear out. A glyph that none shows stands for itself.
fn agreed(fitting: &[(&CellGrid, Glyphs)], all: &BTreeSet<char>) -> Glyphs {
    let mut votes: BTreeMap<(char, char), usize> = BTreeMap::new();
    for pair in fitting.iter().flat_map(|(_, glyphs)| glyphs) {
        *votes.entry(*pair).or_default() += 1;
    }
    let mut ranked: Vec<(char, char)> = votes.keys().copied().collect();
    ranked.sort_by_key(|pair| (Reverse(votes[pair]), pair.0 != pair.1));
    let mut glyphs = Glyphs::new();
    for (glyph, own) in ranked.into_iter().chain(all.iter().chain(&[' ']).map(|&glyph| (glyph, glyph))) {
        if glyphs.iter().all(|pair| pair.0 != glyph && pair.1 != own) {
            glyphs.push((glyph, own));
        }
    }
    glyphs
}

/// It draws with no more glyphs than the solution and a frame need, so nothing in it is hard to read.
fn is_plainly_drawn(pictures: &Pictures, pairs: &[(&Section, &CellGrid)]) -> bool {
    let lines = pairs.iter().flat_map(|(section, _)| section.sentences()).map(|(_, sentence)| sentence);
    let rows = lines.filter(|sentence| !sentence.is_prompt && !is_worded(&sentence.text));
    let is_content = |glyph: &char| !glyph.is_whitespace() && !is_line(*glyph) && !is_number(*glyph);
    let own: BTreeSet<char> =
        rows.flat_map(|sentence| sentence.text.chars()).filter(|glyph| !glyph.is_whitespace()).collect();
    let solution = pictures.glyphs();
    let has_a_frame = own.iter().any(|&glyph| !is_content(&glyph) && !solution.contains(&glyph));
    !own.is_empty()
        && !has_a_frame
        && own.iter().copied().filter(is_content).count()
            <= solution.iter().copied().filter(is_content).count()
}
