//! The ways in which a maze file may place a ghost.

use super::{SAMPLE, SAMPLE_FILE, pictured, rules};
use crate::reference::food_maze::file::{self, Broken, GhostMark, GhostMarks, MazeFile};
use crate::reference::tests::at;

const HAUNTED: [&str; 4] = ["######", "#@ .G#", "# G#?#", "######"];

fn read(text: &str, marks: GhostMarks) -> Result<MazeFile, Broken> {
    file::read(text, &rules(|_| ()), marks)
}

fn coded(code: i32) -> String {
    format!("4 6\n1 1\n1 1 1 1 1 1\n1 0 0 2 {code} 1\n1 0 {code} 1 3 1\n1 1 1 1 1 1\n")
}

fn after_start(places: &str) -> String {
    SAMPLE_FILE.replacen("1 1\n", &format!("1 1\n{places}"), 1)
}

fn after_cells(places: &str) -> String {
    format!("{SAMPLE_FILE}{places}")
}

fn own_ways() -> [(String, GhostMark); 3] {
    [
        (coded(9), GhostMark::Code(9)),
        (after_start("1 4\n2 2\n"), GhostMark::AfterStart(2)),
        (after_cells("1 4\n2 2\n"), GhostMark::AfterCells(2)),
    ]
}

#[test]
fn the_handouts_code_places_a_ghost_on_an_empty_cell() {
    let expected = MazeFile { maze: pictured(&HAUNTED), ghost_mark: Some(GhostMark::Code(4)) };
    assert_eq!(read(&coded(4), GhostMarks::Standard), Ok(expected));
}

#[test]
fn that_code_is_unknown_when_the_rules_have_no_ghost() {
    let broken =
        file::read(&coded(4), &rules(|rules| rules.ghost = false), GhostMarks::Standard).unwrap_err();
    assert_eq!(broken.why, "4 is no cell's code: 0 is empty, 1 a wall, 2 food, 3 the target");
}

#[test]
fn only_a_students_file_may_use_another_code_or_list_places() {
    for (text, mark) in own_ways() {
        let expected = MazeFile { maze: pictured(&HAUNTED), ghost_mark: Some(mark) };
        assert_eq!(read(&text, GhostMarks::Any), Ok(expected));
        assert!(read(&text, GhostMarks::Standard).is_err(), "{mark:?}");
    }
}

#[test]
fn ghosts_are_written_in_the_way_asked_for_or_not_at_all() {
    let write = |mark| file::write(&pictured(&HAUNTED), rules(|_| ()).codes, mark);
    for (text, mark) in own_ways() {
        assert_eq!(write(Some(mark)), text);
    }
    assert_eq!(write(None), SAMPLE_FILE);
}

#[test]
fn as_many_places_are_written_as_the_program_reads() {
    let write = |mark| file::write(&pictured(&HAUNTED), rules(|_| ()).codes, Some(mark));
    assert_eq!(write(GhostMark::AfterStart(1)), after_start("1 4\n"));
    assert_eq!(write(GhostMark::AfterCells(3)), after_cells("1 4\n2 2\n1 4\n"));
}

#[test]
fn numbers_after_the_cells_that_name_no_cell_place_no_ghost() {
    for numbers in ["7", "4 1", "1 6", "-1 1", "1 4\n2"] {
        let expected = MazeFile { maze: pictured(&SAMPLE), ghost_mark: None };
        assert_eq!(read(&after_cells(numbers), GhostMarks::Any), Ok(expected), "{numbers}");
    }
}

#[test]
fn a_row_too_many_is_not_taken_for_ghosts() {
    let broken = read(&after_cells("1 1 1 1 1 1\n"), GhostMarks::Any).unwrap_err();
    assert!(broken.line == 7 && broken.why.contains("more than the 4 rows"), "{broken:?}");
}

#[test]
fn a_line_of_two_numbers_is_a_place_only_where_rows_are_longer() {
    assert_eq!(read("2 2\n0 0\n0 1\n0 3\n", GhostMarks::Any).unwrap().maze, pictured(&["@#", " ?"]));
    assert_eq!(read("1 3\n0 0\n0 1\n0 0 3\n", GhostMarks::Any).unwrap().maze.ghosts, [at(0, 1)]);
}
