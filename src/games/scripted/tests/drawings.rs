//! Boards and figures, compared cell by cell.

use super::meaning::{asking, by_meaning, verdicts};
use super::*;

type Board = [[char; 3]; 3];
/// A row of a figure, from its number and the size.
type RowOf = fn(usize, usize) -> String;

/// Each line typed is the number of a cell, which `X` and `O` take in turn.
fn noughts(draw: impl Fn(Board) -> String) -> impl Program {
    toy(move |typed| {
        let mut board = [['.'; 3]; 3];
        for (turn, cell) in typed.iter().flatten().filter_map(|cell| cell.parse::<usize>().ok()).enumerate() {
            board[cell / 3][cell % 3] = ['X', 'O'][turn % 2];
        }
        draw(board) + "Input: "
    })
}

/// `style` has the text before the first row and between rows, and before, between and after the cells.
fn styled(board: Board, style: [&str; 5]) -> String {
    let [top, rule, left, gap, right] = style;
    let row = |(index, cells): (usize, &[char; 3])| {
        format!("{}{}{right}\n", left.replace('n', &index.to_string()), cells.map(String::from).join(gap))
    };
    top.to_owned() + &board.iter().enumerate().map(row).collect::<Vec<_>>().join(rule)
}

const STYLES: [[&str; 5]; 6] = [
    ["", "", "", "", ""],
    ["", "", "", " ", ""],
    ["", "---+---+---\n", " ", " | ", ""],
    ["  0 1 2\n", "", "n ", " ", ""],
    ["Board:\n=========\n", "\n", "[", "][", "]"],
    ["┌───┬───┬───┐\n", "├───┼───┼───┤\n", "│ ", " │ ", " │"],
];
const GAMES: [&str; 3] = ["4/0/1", "4/8", "2/5/6/7"];

#[test]
fn a_board_in_any_frame_matches_one_in_any_other_and_a_wrong_cell_never_does() {
    for solution in STYLES {
        let game = by_meaning(&noughts(|board| styled(board, solution)), ".|X|O|Board:", &GAMES, "");
        for style in STYLES {
            let with = |change: &dyn Fn(Board) -> Board| {
                verdicts(&game, &noughts(|board| styled(change(board), style)))
            };
            let transposed = |board: Board| [0, 1, 2].map(|row| [0, 1, 2].map(|column| board[column][row]));
            let glyphs = |from: &'static str, to: char| {
                move |board: Board| {
                    board.map(|row| row.map(|cell| if from.contains(cell) { to } else { cell }))
                }
            };
            let found = [
                with(&|board| board),
                with(&glyphs("X", '#')),
                with(&transposed),
                with(&glyphs("O", 'X')),
                with(&glyphs("O", '.')),
            ];
            assert_eq!(found, ["...", "...", "x.x", "xxx", "xxx"], "{style:?} for {solution:?}");
        }
    }
}

#[test]
fn empty_cells_may_be_blank_or_numbered_on_either_side() {
    let marked = |empty: fn(usize) -> char| {
        noughts(move |mut board| {
            board
                .as_flattened_mut()
                .iter_mut()
                .enumerate()
                .filter(|(_, cell)| **cell == '.')
                .for_each(|(index, cell)| *cell = empty(index));
            styled(board, STYLES[2])
        })
    };
    let marks: [fn(usize) -> char; 4] = [|_| '.', |_| ' ', |_| '-', |index| char::from(b'1' + index as u8)];
    for solution in marks {
        let game = by_meaning(&marked(solution), ".|-|X|O", &GAMES, "");
        for mark in marks {
            assert_eq!(verdicts(&game, &marked(mark)), "...", "{:?} for {:?}", mark(0), solution(0));
        }
    }
}

#[test]
fn other_glyphs_cost_drawing_once_and_a_wrong_cell_costs_its_scenario_with_both_boards_drawn() {
    let game = by_meaning(&noughts(|board| styled(board, STYLES[1])), ".|X|O", &GAMES, "");
    assert_eq!(lost(&game, &noughts(|board| styled(board, STYLES[2]))), [DRAWING]);
    let forgetful = |mut board: Board| {
        board[2][2] = '.';
        styled(board, STYLES[1])
    };
    let found = losses(&game, &noughts(forgetful));
    assert_eq!(found.len(), 1);
    let boards = found[0].losses[0].witness.as_ref().unwrap().boards[2].clone();
    assert_eq!(boards.map(|board| board.unwrap().rows.join("/")), [".../.X./..O", ".../.X./..."]);
}

#[test]
fn pieces_may_be_digits_and_a_winner_may_go_by_its_piece_or_its_number() {
    let game_with = |glyphs: [char; 3], winners: [&'static str; 2]| {
        toy(move |typed| {
            let mut board = [[glyphs[0]; 3]; 3];
            for (turn, cell) in
                typed.iter().flatten().filter_map(|cell| cell.parse::<usize>().ok()).enumerate()
            {
                board[cell / 3][cell % 3] = glyphs[1 + turn % 2];
            }
            let is_won = board[2][2] != glyphs[0];
            let winner = winners[(typed.len() + 1) % 2];
            styled(board, STYLES[1]) + &if is_won { format!("{winner}\n$") } else { "Input: ".to_owned() }
        })
    };
    let solution = game_with(['.', 'X', 'O'], ["X wins", "O wins"]);
    let game = by_meaning(&solution, ".|X|O|wins", &["4/0/8", "4/8", "2/5/6/8", "1/2"], "");
    for (glyphs, winners, expected) in [
        (['0', '1', '2'], ["X wins", "O wins"], "...."),
        (['-', 'R', 'Y'], ["Winner: R", "Winner: Y"], "...."),
        (['-', 'R', 'Y'], ["Y wins!", "R wins!"], "xxx."),
        (['.', 'X', 'O'], ["Player 1 wins", "Player 2 wins"], "???."),
        (['.', 'X', 'O'], ["Player 1 wins", "Player 1 wins"], "xxx."),
    ] {
        assert_eq!(verdicts(&game, &game_with(glyphs, winners)), expected, "{winners:?} in {glyphs:?}");
    }
}

#[test]
fn a_figure_keeps_its_size_and_alignment() {
    let figure = |row: RowOf| {
        asking(move |size| {
            let size = size.parse().unwrap();
            (1..=size).map(|index| row(index, size)).collect::<Vec<_>>().join("\n")
        })
    };
    let game =
        by_meaning(&figure(|row, size| " ".repeat(size - row) + &"*".repeat(row)), "*", &["1", "3", "4"], "");
    let students: [(RowOf, &str); 6] = [
        (|row, size| " ".repeat(size - row + 4) + &"#".repeat(row), "..."),
        (|row, size| "  ".repeat(size - row) + &"o ".repeat(row), "..."),
        (|row, _| "*".repeat(row), ".xx"),
        (|row, size| " ".repeat(size - row) + &"*".repeat(row + 1), "xxx"),
        (|row, size| " ".repeat(row - 1) + &"*".repeat(size + 1 - row), ".xx"),
        (|row, size| " ".repeat(size - row) + &"*".repeat(row) + if row == size { "\n*" } else { "" }, "xxx"),
    ];
    for (index, (row, expected)) in students.into_iter().enumerate() {
        assert_eq!(verdicts(&game, &figure(row)), expected, "{index}");
    }
}

#[test]
fn a_board_that_cannot_be_read_is_left_for_review() {
    let game = by_meaning(&noughts(|board| styled(board, STYLES[1])), ".|X|O", &GAMES, "");
    let in_words = |board| {
        styled(board, STYLES[1]).replace('X', "(cross)").replace('O', "(nought)").replace('.', "(free)")
    };
    assert_eq!(verdicts(&game, &noughts(in_words)), "???");
    assert_eq!(verdicts(&game, &noughts(|_| String::new())), "xxx");
}
