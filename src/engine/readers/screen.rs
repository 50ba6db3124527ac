//! A turn's text, split into drawn mazes and the lines around them.

use crate::common::counts::counts;
use crate::common::text;
use crate::reference::grid::Cell;

/// A longer line is no row of a maze, which keeps reading linear.
const WIDEST_ROW: usize = 500;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Screen {
    pub drawings: Vec<Drawing>,
    /// Everything else that is not blank.
    pub lines: Vec<Line>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// Trimmed.
    pub text: String,
    /// How many drawings came before it.
    pub after_drawings: usize,
}

/// A maze as drawn, one glyph per cell. Rows may differ in length.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drawing {
    pub rows: Vec<Vec<char>>,
    /// It was drawn with more than one character per cell.
    pub is_stretched: bool,
    /// The line of the text that holds each row.
    pub lines: Vec<usize>,
}

impl Drawing {
    pub fn at(&self, cell: Cell) -> Option<char> {
        self.rows.get(usize::try_from(cell.row).ok()?)?.get(usize::try_from(cell.column).ok()?).copied()
    }

    pub fn cells(&self) -> impl Iterator<Item = (Cell, char)> {
        (0..).zip(&self.rows).flat_map(|(row, glyphs)| {
            (0..).zip(glyphs).map(move |(column, &glyph)| (Cell::new(row, column), glyph))
        })
    }

    pub fn find(&self, wanted: char) -> Vec<Cell> {
        self.cells().filter(|&(_, glyph)| glyph == wanted).map(|(cell, _)| cell).collect()
    }

    fn from_lines(lines: &[Piece], wall: char) -> Self {
        let indent =
            lines.iter().map(|line| line.text.chars().take_while(|&glyph| glyph == ' ').count()).min();
        let rows: Vec<Vec<char>> =
            lines.iter().map(|line| line.text.chars().skip(indent.unwrap_or(0)).collect()).collect();
        let lines = lines.iter().map(|piece| piece.line).collect();
        match cells_of_spaced(&rows, wall).or_else(|| cells_of_doubled(&rows, wall)) {
            Some(rows) => Self { rows, is_stretched: true, lines },
            None => Self { rows, is_stretched: false, lines },
        }
    }
}

/// Where an outer wall has gaps at a steady pace, its glyphs mark the columns of the cells.
fn cells_of_spaced(rows: &[Vec<char>], wall: char) -> Option<Vec<Vec<char>>> {
    let columns = |row: &Vec<char>| (0..row.len()).filter(|&column| row[column] == wall).collect::<Vec<_>>();
    let marks = [rows.first()?, rows.last()?].map(columns).into_iter().max_by_key(Vec::len)?;
    let pace = marks.get(2).map(|_| marks[1] - marks[0])?;
    if pace == 1 || marks.windows(2).any(|pair| pair[1] - pair[0] != pace) {
        return None;
    }
    // A wide glyph often takes the place of a narrow one and its gap, so widths count, not characters.
    let cells = |row: &Vec<char>| {
        let by_width = |wide: bool| {
            let mut cells = vec![' '; marks.len()];
            let mut column = 0;
            for &glyph in row {
                if let Ok(index) = marks.binary_search(&column) {
                    cells[index] = glyph;
                }
                column += if wide { unicode_width::UnicodeWidthChar::width(glyph).unwrap_or(1) } else { 1 };
            }
            cells
        };
        Some(by_width(false)).filter(|cells| cells.last() == Some(&wall)).unwrap_or_else(|| by_width(true))
    };
    Some(rows.iter().map(cells).collect())
}

/// Where every wall is drawn twice over, each pair of characters is a cell.
fn cells_of_doubled(rows: &[Vec<char>], wall: char) -> Option<Vec<Vec<char>>> {
    let is_doubled = |pair: &[char]| pair == [wall, wall] || !pair.contains(&wall);
    let glyph = |pair: &[char]| pair.iter().copied().find(|&glyph| glyph != ' ').unwrap_or(' ');
    let doubled = rows.iter().all(|row| row.chunks(2).all(is_doubled));
    doubled.then(|| rows.iter().map(|row| row.chunks(2).map(glyph).collect()).collect())
}

/// A line, or the part of one that belongs to a drawing.
struct Piece {
    text: String,
    line: usize,
    is_row: bool,
    /// A row of nothing but wall.
    is_solid: bool,
    /// A row of wall and space, which may as well be one of block letters.
    is_plain: bool,
    follows_blank: bool,
}

impl Screen {
    pub fn read(output: &str, wall: char) -> Self {
        Self::read_tall(output, wall, 3)
    }

    /// A drawing with fewer rows than this, such as a framed title, counts as lines.
    pub fn read_tall(output: &str, wall: char, fewest_rows: usize) -> Self {
        let pieces = pieces(&text::plain(&text::blanks_as_spaces(output)), wall);
        let mut screen = Self::default();
        let mut start = 0;
        while start < pieces.len() {
            let length =
                (start + 1..pieces.len()).take_while(|&next| continues(&pieces, start, next)).count() + 1;
            let group = &pieces[start..start + length];
            if length >= fewest_rows && group.iter().any(|piece| !piece.is_solid) {
                screen.drawings.push(Drawing::from_lines(group, wall));
            } else {
                let after_drawings = screen.drawings.len();
                screen.lines.extend(
                    group.iter().map(|piece| Line { text: piece.text.trim().to_owned(), after_drawings }),
                );
            }
            start += length;
        }
        screen
    }

    /// The glyph that draws the tallest maze in this text, trying `usual` first.
    pub fn wall_glyph(output: &str, usual: char) -> Option<char> {
        let mut commonest = Vec::from_iter(counts(
            text::plain(output).lines().filter_map(|line| line.trim_start().chars().next()),
        ));
        commonest.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let height = |wall| Self::read(output, wall).drawings.iter().map(|drawing| drawing.rows.len()).max();
        let candidates = commonest.into_iter().take(4).map(|(glyph, _)| glyph).chain([usual]);
        candidates
            .filter_map(|wall| Some((height(wall)?, wall)))
            .max_by_key(|found| found.0)
            .map(|found| found.1)
    }
}

/// Whether `pieces[next]` belongs to the drawing that began at `start`. Two solid rows in a row are the
/// end of one thing and the start of another, unless they look like one thick wall.
fn continues(pieces: &[Piece], start: usize, next: usize) -> bool {
    let (above, piece) = (&pieces[next - 1], &pieces[next]);
    if !above.is_row || !piece.is_row || parts_maze_from_lettering(&pieces[start..next], &pieces[next..]) {
        return false;
    }
    let below = pieces.get(next + 1).filter(|below| below.is_row);
    let opens_another = next - start >= 3 && below.is_some_and(|below| !below.is_solid);
    let stands_apart = piece.follows_blank && !above.follows_blank || above.text.len() != piece.text.len();
    let heads_a_drawing = piece.follows_blank && below.is_some_and(|below| !below.follows_blank);
    !(above.is_solid && piece.is_solid && (opens_another || stands_apart || heads_a_drawing))
}

/// Whether block letters end above a maze's top wall, or begin below its bottom wall.
fn parts_maze_from_lettering(above: &[Piece], below: &[Piece]) -> bool {
    let is_lettering =
        |rows: Option<&[Piece; 3]>| rows.is_some_and(|rows| rows.iter().all(|row| row.is_plain));
    let (first, last, next) = (&above[0], &above[above.len() - 1], &below[0]);
    if next.is_solid {
        first.is_plain
            && is_lettering(above.last_chunk())
            && below.get(1).is_some_and(|row| row.is_row && !row.is_solid)
    } else {
        above.len() >= 3
            && last.is_solid
            && first.text == last.text
            && is_lettering(below.first_chunk())
            && below[..3].iter().any(|row| row.text.len() != last.text.len())
    }
}

fn pieces(plain: &str, wall: char) -> Vec<Piece> {
    let all_lines: Vec<&str> = plain.lines().map(str::trim_end).collect();
    let filled: Vec<usize> = (0..all_lines.len()).filter(|&line| !all_lines[line].is_empty()).collect();
    let lines: Vec<String> = filled.iter().map(|&line| all_lines[line].replace('\t', " ")).collect();
    let mut pieces = Vec::new();
    for (index, &line) in filled.iter().enumerate() {
        let mut follows_blank = line > 0 && all_lines[line - 1].is_empty();
        for part in parts_of_line(&lines, index, wall).into_iter().filter(|part| !part.trim().is_empty()) {
            let (is_row, is_solid) = (is_row(part, wall), is_solid(part, wall));
            let is_plain = !is_solid && part.chars().all(|glyph| glyph == wall || glyph == ' ');
            pieces.push(Piece { text: part.to_owned(), line, is_row, is_solid, is_plain, follows_blank });
            follows_blank = false;
        }
    }
    pieces
}

/// Parts a top or bottom wall from words that were printed beside it with no line break.
fn parts_of_line(lines: &[String], index: usize, wall: char) -> [&str; 2] {
    let line = lines[index].as_str();
    let is_inner_row = |row: &&String| is_row(row, wall) && !is_solid(row, wall);
    let is_of_wall = |glyph: char| glyph == wall || glyph == ' ';
    let seam = if is_row(line, wall) {
        0
    } else if let Some(below) =
        lines.get(index + 1).filter(|below| line.ends_with(wall) && is_inner_row(below))
    {
        let indent = below.len() - below.trim_start().len();
        let top_wall = line[line.trim_end_matches(is_of_wall).len()..].trim_start();
        let words = &line[..line.len() - top_wall.len()];
        words.strip_suffix(&" ".repeat(indent)).unwrap_or(words).len()
    } else if lines[..index].last().filter(is_inner_row).is_some() {
        line.len() - line.trim_start_matches(is_of_wall).len()
    } else {
        0
    };
    let (left, right) = line.split_at(seam);
    let is_wall = |part: &str| part.matches(wall).count() >= 3 && part.chars().all(is_of_wall);
    if is_wall(left) || is_wall(right) { [left.trim_end(), right] } else { ["", line] }
}

/// A row has a wall at one end, or between two other things, and no word or figure.
fn is_row(line: &str, wall: char) -> bool {
    let line = line.trim().trim_matches(['[', ']']);
    let is_word = |letters: &str| {
        let mut letters: Vec<char> = letters.chars().collect();
        letters.sort_unstable();
        letters.dedup();
        letters.len() >= 3
    };
    // As in a list of scores: "#1  82".
    let has_digits =
        |run: usize| line.as_bytes().windows(run).any(|bytes| bytes.iter().all(u8::is_ascii_digit));
    let is_listing = !wall.is_ascii_digit() && (has_digits(4) || has_digits(1) && !line.ends_with(wall));
    line.len() <= WIDEST_ROW
        && !is_listing
        && (line.starts_with(wall) || line.ends_with(wall) || line.matches(wall).count() >= 2)
        && !line.split(|glyph: char| !glyph.is_alphabetic() || glyph == wall).any(is_word)
}

fn is_solid(line: &str, wall: char) -> bool {
    let line = line.trim();
    let is_unbroken = line.chars().all(|glyph| glyph == wall);
    let is_evenly_spaced =
        || line.len() > 3 && line.chars().enumerate().all(|(index, glyph)| glyph == [wall, ' '][index % 2]);
    is_unbroken || is_evenly_spaced()
}

#[cfg(test)]
mod tests {
    use super::*;

    const MAZE: &str = "#####\n#% ##\n#  $#\n#####\n";

    fn drawn(output: &str) -> Vec<String> {
        let render =
            |drawing: &Drawing| drawing.rows.iter().map(|row| String::from_iter(row) + "\n").collect();
        Screen::read(output, '#').drawings.iter().map(render).collect()
    }

    #[test]
    fn a_maze_is_found_however_it_is_framed() {
        let bare = MAZE.trim_end();
        for output in [
            format!("Your move:{MAZE}"),
            format!("Your move: {bare}Score: 0"),
            format!("##########\n{MAZE}##########\n"),
            format!("#########\n# Hello #\n#########\n{MAZE}"),
            format!("#####\n\n{MAZE}\n#####"),
            format!("#1 82\n#2: -10000\n# -10000 #\n{MAZE}#1 7\n"),
            format!("\x1b[2J\x1b[H{}", MAZE.replace('\n', "  \r\n")),
            MAZE.replace('\n', "\n\n"),
            MAZE.lines().map(|row| format!("\t  {row}\n")).collect(),
        ] {
            assert_eq!(drawn(&output), [MAZE], "{output}");
        }
        assert_eq!(drawn(&MAZE.repeat(2)), [MAZE, MAZE]);
    }

    #[test]
    fn a_thick_wall_belongs_to_its_maze_and_an_indented_one_keeps_its_place() {
        let thick = format!("#####\n{MAZE}#####\n");
        assert_eq!(drawn(&thick), [thick.as_str()]);
        let indented: String = MAZE.lines().map(|row| format!("  {row}\n")).collect();
        assert_eq!(drawn(&format!("Your move:{indented}")), [MAZE]);
    }

    #[test]
    fn block_letters_are_no_part_of_a_maze() {
        let letters = "# # ###\n###  #\n# # ###\n";
        for gap in ["", "\n"] {
            assert_eq!(drawn(&[letters, MAZE, letters].join(gap)), [letters, MAZE, letters]);
        }
        for odd_maze in ["# # #\n#  ##\n##  #\n#   #\n#####\n", "#####\n#% ##\n#####\n#  ##\n##  #\n#   #\n"]
        {
            assert_eq!(drawn(odd_maze), [odd_maze]);
        }
    }

    #[test]
    fn a_wall_right_across_a_maze_does_not_part_it() {
        let divided = "#####\n#% ##\n#   #\n#####\n#  $#\n";
        let open_above = "# # #\n#% ##\n#   #\n#####\n#  $#\n#####\n";
        for maze in [divided, open_above] {
            assert_eq!(drawn(maze), [maze]);
        }
    }

    #[test]
    fn a_digit_is_a_cell_only_in_a_row_that_a_wall_closes() {
        let rows = ["# 1 #", "#  % ", "#1 82", "#1000#"].map(|line| is_row(line, '#'));
        assert_eq!(rows, [true, true, false, false]);
        assert!(is_row("1001 1", '1'));
    }

    #[test]
    fn a_drawing_tells_what_is_where() {
        let drawing = &Screen::read(MAZE, '#').drawings[0];
        assert_eq!(drawing.find('$'), [Cell::new(2, 3)]);
        let cells = [(1, 1), (1, 5), (4, 0), (-1, 0)].map(|(row, column)| drawing.at(Cell::new(row, column)));
        assert_eq!(cells, [Some('%'), None, None, None]);
    }

    #[test]
    fn a_solid_row_is_unbroken_or_evenly_spaced() {
        let rows = ["###", "# # #", "# #", "#   #", "# ## "].map(|line| is_solid(line, '#'));
        assert_eq!(rows, [true, true, false, false, false]);
    }

    #[test]
    fn a_cell_that_was_never_set_is_a_space() {
        assert_eq!(drawn(&MAZE.replace(' ', "\0")), [MAZE]);
    }

    #[test]
    fn stretched_cells_are_read_as_cells() {
        let each = |cell: fn(char) -> String| {
            MAZE.lines().map(move |row| row.chars().map(cell).collect::<String>() + "\n")
        };
        let spaced: String = each(|glyph| format!("{glyph} ")).collect();
        let doubled: String =
            each(|glyph| if glyph == '#' { "##".into() } else { format!("{glyph} ") }).collect();
        for output in [spaced, doubled] {
            assert_eq!(drawn(&output), [MAZE], "{output}");
            assert!(Screen::read(&output, '#').drawings[0].is_stretched);
        }
    }

    #[test]
    fn lines_know_their_place_among_the_drawings() {
        let screen = Screen::read(&format!("Ouch{MAZE}\n Score: 0\n"), '#');
        let lines: Vec<_> =
            screen.lines.iter().map(|line| (line.text.as_str(), line.after_drawings)).collect();
        assert_eq!(lines, [("Ouch", 0), ("Score: 0", 1)]);
    }

    #[test]
    fn another_wall_glyph_is_learned() {
        let banner = "*******\n* Hello *\n*******\n";
        assert_eq!(Screen::wall_glyph(&format!("{banner}{}", MAZE.replace('#', "X")), '#'), Some('X'));
        assert_eq!(Screen::wall_glyph(banner, '#'), None);
    }
}
