use crate::engine::readers::template;

const MAZE: &str = "+---+\n|% .|\n| #$|\n+---+\n";

/// The lines that hold the drawing, and the other lines with the number of drawings above each.
fn read(output: &str) -> (Vec<usize>, Vec<(String, usize)>) {
    let open: Vec<Vec<bool>> =
        MAZE.lines().map(|row| row.chars().map(|glyph| "% .$".contains(glyph)).collect()).collect();
    let screen = template::read(output, &open, '.');
    let rows = screen.drawings.iter().flat_map(|drawing| drawing.lines.clone());
    (rows.collect(), screen.lines.into_iter().map(|line| (line.text, line.after_drawings)).collect())
}

#[test]
fn a_maze_in_any_glyphs_is_found_by_its_shape() {
    let around = vec![("Hello".to_owned(), 0), ("Score: 0".to_owned(), 1)];
    assert_eq!(read(&format!("Hello\n\n{MAZE} Score: 0")), (vec![2, 3, 4, 5], around));
    assert_eq!(read(&MAZE.lines().map(|row| format!("   {row}\n")).collect::<String>()).0, [0, 1, 2, 3]);
    assert_eq!(read(&(MAZE.replace('%', " ") + MAZE)).0, [4, 5, 6, 7]);
}

#[test]
fn what_stands_beside_a_maze_counts_as_lines_below_it() {
    let output = MAZE.replace("|% .|", "|% .|  Score: 3");
    assert_eq!(read(&output), (vec![0, 1, 2, 3], vec![("Score: 3".to_owned(), 1)]));
    let numbered: String = MAZE.lines().map(|row| format!("7 {row}\n")).collect();
    assert_eq!(read(&numbered), (vec![0, 1, 2, 3], vec![("7".to_owned(), 1); 4]));
    let ragged: String = (8..).zip(MAZE.lines()).map(|(number, row)| format!("{number}:{row}*\n")).collect();
    assert_eq!(read(&ragged).0, [0, 1, 2, 3]);
}

#[test]
fn another_shape_is_not_that_maze() {
    assert_eq!(read(&MAZE.replace('.', "!")).0, [0, 1, 2, 3]);
    for output in [
        MAZE.replace('.', "!").replace('#', " "),
        MAZE.replace("$|", "$||"),
        MAZE.replace("$|", "$|x"),
        MAZE.lines().map(|row| format!("|{row}\n")).collect(),
        MAZE.replacen("+---+\n", "", 1),
    ] {
        assert_eq!(read(&output).0, [0; 0], "{output}");
    }
}

#[test]
fn a_maze_with_no_wall_is_found_by_its_pieces_and_never_in_blank_lines() {
    let open = vec![vec![true; 2]; 2];
    let found = ["%.\n.$\n", "\n\n\n"].map(|output| template::read(output, &open, '.').drawings.len());
    assert_eq!(found, [1, 0]);
}
