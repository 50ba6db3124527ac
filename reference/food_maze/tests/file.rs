//! The maze file, as the handout describes it and as people mistype it.

use super::{SAMPLE, SAMPLE_FILE, pictured, rules};
use crate::reference::food_maze::Maze;
use crate::reference::food_maze::file::{self, GhostMarks, MazeFile};
use crate::reference::food_maze::rules::Codes;
use crate::reference::tests::at;

#[track_caller]
fn read(text: &str) -> Maze {
    file::read(text, &rules(|_| ()), GhostMarks::Standard).unwrap().maze
}

#[track_caller]
fn assert_broken(text: &str, line: usize, why: &str) {
    let broken = file::read(text, &rules(|_| ()), GhostMarks::Standard).unwrap_err();
    assert!(broken.line == line && broken.why.contains(why), "{broken:?}");
}

fn sample_with(old: &str, new: &str) -> String {
    assert!(SAMPLE_FILE.contains(old));
    SAMPLE_FILE.replacen(old, new, 1)
}

mod valid {
    use super::*;

    #[test]
    fn the_sample_is_read_and_written_as_the_handout_shows_it() {
        let rules = rules(|_| ());
        for marks in [GhostMarks::Standard, GhostMarks::Any] {
            let expected = MazeFile { maze: pictured(&SAMPLE), ghost_mark: None };
            assert_eq!(file::read(SAMPLE_FILE, &rules, marks), Ok(expected));
        }
        assert_eq!(file::write(&pictured(&SAMPLE), rules.codes, None), SAMPLE_FILE);
    }

    #[test]
    fn the_start_is_a_row_and_then_a_column_counted_from_0() {
        assert_eq!(read("2 3\n0 2\n0 0 0\n3 0 0\n").start, at(0, 2));
    }

    #[test]
    fn the_codes_are_those_of_the_rules() {
        let rules = rules(|rules| rules.codes = Codes { empty: 7, wall: -1, food: 10, target: 0, ghost: 1 });
        let (text, maze) = ("1 4\n0 1\n-1 7 10 0\n", pictured(&["#@.?"]));
        assert_eq!(file::write(&maze, rules.codes, None), text);
        assert_eq!(file::read(text, &rules, GhostMarks::Standard).unwrap().maze, maze);
    }

    #[test]
    fn any_white_space_parts_the_numbers() {
        for (old, new) in [("\n", " "), (" ", "\n"), (" ", "\t "), ("\n", "\r\n\r\n"), (" 2 ", " 2\n")] {
            assert_eq!(read(&SAMPLE_FILE.replace(old, new)), pictured(&SAMPLE), "{new:?}");
        }
    }

    #[test]
    fn rows_wrapped_onto_as_many_lines_as_there_are_columns_are_not_taken_for_columns() {
        assert_eq!(read("2 3\n0 0\n0 0\n2\n1 1 3\n"), pictured(&["@ .", "##?"]));
    }

    #[test]
    fn invisible_marks_that_editors_leave_are_passed_over() {
        let text = format!("\u{feff}{}\x1a", sample_with("2", "2\u{200b}").trim_end());
        assert_eq!(read(&text), pictured(&SAMPLE));
    }

    #[test]
    fn remarks_may_follow_the_last_cell() {
        for remark in [" by me", "\nKey: 2 is food\n"] {
            assert_eq!(read(&format!("{}{remark}", SAMPLE_FILE.trim_end())), pictured(&SAMPLE));
        }
    }

    #[test]
    fn a_side_may_be_200_cells_long() {
        assert_eq!(read(&format!("1 200\n0 0\n{}", "0 ".repeat(200))).columns(), 200);
    }
}

mod broken {
    use super::*;

    #[test]
    fn a_header_that_stops_short_names_what_is_missing() {
        assert_broken("", 1, "ends before the number of rows");
        assert_broken("4", 1, "ends before the number of columns");
        assert_broken("4 6\n\n", 1, "ends before the start's row");
        assert_broken("4 6\n1\n", 2, "ends before the start's column");
    }

    #[test]
    fn a_side_is_from_1_to_200() {
        assert_broken(&sample_with("4 6", "0 6"), 1, "rows must be from 1 to 200, not 0");
        assert_broken(&sample_with("4 6", "4 201"), 1, "columns must be from 1 to 200, not 201");
    }

    #[test]
    fn a_word_that_is_no_number_is_quoted_up_to_20_characters() {
        assert_broken(&sample_with("3", "?"), 5, "expected a cell's code, but found `?`");
        assert_broken(&"é".repeat(99), 1, &format!("found `{}`", "é".repeat(20)));
    }

    #[test]
    fn an_unknown_code_gets_the_list_of_codes() {
        let why = "9 is no cell's code: 0 is empty, 1 a wall, 2 food, 3 the target, 4 a ghost";
        assert_broken(&sample_with("2", "9"), 4, why);
    }

    #[test]
    fn the_start_is_neither_in_a_wall_nor_outside() {
        assert_broken(&sample_with("1 1", "2 3"), 2, "row 2 and column 3 counted from 0, is in a wall");
        assert_broken(&sample_with("1 1", "4 1"), 2, "outside the maze");
    }

    #[test]
    fn a_row_of_the_wrong_length_is_blamed_on_its_own_line() {
        assert_broken(&sample_with("0 2", "2"), 4, "a row has 6 cells, but this one has 5");
        assert_broken(&sample_with("0 2", "0 0 2"), 4, "this one has 7");
        assert_broken(&format!("{} 1", SAMPLE_FILE.trim_end()), 6, "this one has 7");
    }

    #[test]
    fn a_row_that_is_a_whole_row_too_long_is_blamed_too() {
        assert_broken(&sample_with("0 2", "0 0 0 0 0 0 0 2"), 4, "this one has 12");
    }

    #[test]
    fn rows_and_columns_in_the_wrong_order_are_noticed() {
        assert_broken(&sample_with("4 6", "6 4"), 3, "a row has 4 cells, but this one has 6");
    }

    #[test]
    fn there_are_as_many_rows_as_announced() {
        assert_broken(&sample_with("4 6", "5 6"), 6, "ends after 4 of its 5 rows");
        assert_broken(&sample_with("4 6", "3 6"), 6, "more than the 3 rows");
    }
}
