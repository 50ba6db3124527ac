//! Maze files, as the reference reads them and as `own-maze` judges them.

use super::{OWN_MAZE, rules};
use crate::common::files::Files;
use crate::common::text;
use crate::games::food_maze::own_maze;
use crate::model::finding::Outcome;
use crate::reference::food_maze::file::{self, GhostMark, GhostMarks};

/// The sentence of the loss, if there is one.
fn flaw(files: &[(&str, &[u8])]) -> Option<String> {
    let files: Files = files.iter().map(|&(name, bytes)| (name.to_owned(), bytes.to_vec())).collect();
    let finding = own_maze::judge(&rules(), &files);
    assert_eq!(finding.outcome == Outcome::Earned(1.0), finding.losses.is_empty());
    finding.losses.first().map(|loss| loss.message.clone())
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let read = |bytes: &[u8]| file::read(&text::decode(bytes).0, &rules(), GhostMarks::Standard).unwrap();
    let utf16 = format!("\u{feff}{OWN_MAZE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        OWN_MAZE.replace('\n', "\r\n"),
        OWN_MAZE.replace('\n', "\r"),
        format!("\u{feff}{OWN_MAZE}"),
        OWN_MAZE.replace(' ', "\t"),
        OWN_MAZE.replace(' ', "\u{a0}"),
        format!("\n\n{}", OWN_MAZE.replace('\n', "  \n\n")),
        OWN_MAZE.replace('\n', " "),
        format!("{}\x1a", OWN_MAZE.trim_end()),
        format!("{OWN_MAZE}\nKey: 2 is food\n"),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(read(&bytes), read(OWN_MAZE.as_bytes()));
        assert_eq!(flaw(&[("levels/first", &bytes)]), None);
    }
    assert_eq!(file::write(&read(OWN_MAZE.as_bytes()).maze, rules().codes, None), OWN_MAZE);
}

#[test]
fn a_ghost_may_be_placed_in_any_way_and_is_written_back_so() {
    for (text, mark) in [
        (OWN_MAZE.replace("0 3", "8 3"), GhostMark::Code(8)),
        (OWN_MAZE.replace("7\n1 1\n", "7\n1 1\n2 4\n"), GhostMark::AfterStart(1)),
        (format!("{OWN_MAZE}2 4\n3 3\n"), GhostMark::AfterCells(2)),
    ] {
        let read = file::read(&text, &rules(), GhostMarks::Any).unwrap();
        assert_eq!(file::write(&read.maze, rules().codes, Some(mark)), text);
        assert_eq!((read.ghost_mark, flaw(&[("mine.txt", text.as_bytes())])), (Some(mark), None));
        assert!(file::read(&text, &rules(), GhostMarks::Standard).is_err());
    }
}

#[test]
fn a_broken_file_gets_its_line() {
    for (old, new, line, why) in [
        ("5 7", "five 7", 1, "expected the number of rows, but found `five`"),
        ("5 7", "5 70000", 1, "must be from 1 to 200"),
        ("5 7", "6 7", 7, "ends after 5 of its 6 rows"),
        ("5 7", "4 7", 7, "more than the 4 rows"),
        ("5 7", "7 5", 3, "a row has 5 cells, but this one has 7"),
        ("7\n1 1\n", "7\n0 0\n", 2, "in a wall"),
        ("7\n1 1\n", "7\n1 9\n", 2, "outside the maze"),
        ("1 0 0 2 0 0 1", "1 0 2 0 0 1", 4, "this one has 6"),
        ("1 0 0 2 0 0 1", "1 0 0 0 2 0 0 1", 4, "this one has 8"),
        ("0 3 1", "0 ? 1", 6, "found `?`"),
        ("0 3 1", "9 3 1", 6, "9 is no cell's code"),
        (OWN_MAZE, "", 1, "ends before the number of rows"),
    ] {
        let broken = file::read(&OWN_MAZE.replacen(old, new, 1), &rules(), GhostMarks::Standard).unwrap_err();
        assert!(broken.line == line && broken.why.contains(why), "{new}: {broken:?}");
    }
}

#[test]
fn one_maze_with_food_and_a_way_to_the_target_is_enough() {
    let changed = |old, new| OWN_MAZE.replace(old, new).into_bytes();
    let starter = ("maze.txt", &changed(" 2 ", " 0 ")[..]);
    let readme = ("README.txt", &b"Homework 3, due on the 12th"[..]);
    assert_eq!(flaw(&[starter, readme, ("a/b/mine.dat", &changed("0 3", "8 3"))]), None);
    assert_eq!(flaw(&[("mine.txt", format!("{OWN_MAZE}2\n2 4\n3 3\n").as_bytes())]), None);
    for (files, why) in [
        (vec![readme], "has no maze file"),
        (vec![starter], "maze.txt has no food"),
        (vec![("mine.txt", &changed("5 7", "4 7"))], "more than the 4 rows"),
        (vec![starter, ("mine.txt", &changed("3", "0"))], "mine.txt has no target"),
        (vec![starter, ("mine.txt", &changed("0 0 1\n1 2 0 0 0", "0 1 1\n1 2 0 0 1"))], "cut the target off"),
        (vec![starter, ("mine.txt", &changed("0 3", "3"))], "mine.txt, line 6: a row has 7 cells"),
    ] {
        assert!(flaw(&files).is_some_and(|message| message.contains(why)), "{why}: {:?}", flaw(&files));
    }
}
