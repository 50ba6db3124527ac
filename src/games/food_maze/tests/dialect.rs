//! The ways in which correct programs differ.

use crate::reference::Dice;
use crate::reference::food_maze::{State, Tile};

#[derive(Clone, Debug)]
pub struct Dialect {
    /// Empty, wall, food, target, player and ghost.
    pub glyphs: [&'static str; 6],
    /// A row, with `{n}` for its number and `{}` for its cells, and what parts two cells.
    pub row: (&'static str, &'static str),
    /// With `{maze}`, and `{s}`, `{m}`, `{f}`, `{r}` and `{c}` for score, moves, food left, row and column.
    pub screen: &'static str,
    pub prompt: &'static str,
    /// Each question of the opening, and the answer that it insists on, if any.
    pub questions: &'static [(&'static str, Option<&'static str>)],
    /// On any step, on a bump and on food, with `{k}` for the key.
    pub notices: [&'static str; 3],
    pub victory: &'static str,
    /// What it asks after the game.
    pub pause: Option<&'static str>,
    /// The answer to that which it insists on, if any.
    pub way_out: Option<&'static str>,
    pub draws_after_bump: bool,
    pub draws_after_win: bool,
    /// It waits for Enter after each meal.
    pub pauses_on_food: bool,
    pub only_prompts_on_other_keys: bool,
}

const GLYPHS: [[&str; 6]; 11] = [
    [" ", "#", ".", "?", "@", "G"],
    [" ", "#", "*", "?", "@", "&"],
    [" ", "#", " ", "?", "@", "M"],
    [" ", "#", "2", "?", "@", "8"],
    [".", "X", "$", "T", "P", "g"],
    [" ", "█", "·", "?", "@", "👻"],
    ["  ", "##", "()", "??", "@@", "/\\"],
    ["  ", "🧱", "🍎", "🏁", "🙂", "👻"],
    ["   ", "###", " o ", " ? ", " @ ", " G "],
    [" ", "\x1b[34m#\x1b[0m", "\x1b[33mo\x1b[0m", "?", "\x1b[1;32m@\x1b[0m", "\x1b[31mG\x1b[0m"],
    [" ", "\u{fffd}", "f", "?", "@", "%"],
];

const ROWS: [(&str, &str); 8] = [
    ("{}\n", ""),
    ("{}\r\n", ""),
    ("{} \n", " "),
    ("    {}\n", ""),
    ("{n} {}\n", " "),
    ("|{}|\n", ""),
    ("|{}|\n\n", "|"),
    ("{}\n", "  "),
];

const SCREENS: [&str; 12] = [
    "{maze}Score: {s}\n",
    "\x1b[2J\x1b[H{maze}\nYour score is {s}.\n",
    "{maze}Moves: {m} | Score: {s} | Food left: {f}\n",
    "{maze}You are at ({r}, {c}) and have {s} points\n",
    "=== Level 1 ===\n{maze}High score: 9\nScore = {s}\n",
    "{maze}Eaten {s}/12 after {m} moves\n",
    "{maze}SCORE\n{s}\n",
    "Turn {m}\n{maze}Puntuación: {s}\n",
    "{maze}--------------------\n[score {s}] [lives 3]\n--------------------\n",
    "debug: row={r} col={c}\n{maze}{s}\n",
    "{maze}Food is worth 1 point. # wall, @ you, ? target\nFood: {s}\n",
    "{maze}{s} pts, {f} to go\n",
];

const PROMPTS: [&str; 6] =
    ["Move: ", "", "> ", "Enter a move (w/a/s/d, q to quit):\n", "Which way? ", "Move {m}, press any key: "];

const QUESTIONS: [&[(&str, Option<&str>)]; 8] = [
    &[],
    &[],
    &[],
    &[("Press Enter to begin", None)],
    &[("1) Play\n2) Help\n3) Quit\nChoice: ", Some("1"))],
    &[("What is your name? ", None), ("Ready? (y/n) ", Some("y"))],
    &[("############\n# MAZE RUN #\n############\n[p]lay or [e]xit: ", Some("p"))],
    &[("{maze}Press Enter to start", None)],
];

const NOTICES: [[&str; 3]; 4] = [
    ["", "", ""],
    ["", "Ouch, a wall!\n", "Yum! Score +1\n"],
    ["You typed {k}\n", "You typed {k}\nBlocked.\n", "You typed {k}\nYou found 1 food.\n"],
    ["", "No. ", "Crunch! "],
];

const VICTORIES: [&str; 4] = ["You win!\n", "Final score: {s}\n", "*** {m} moves to victory ***", ":-)\n"];
const PAUSES: [Option<&str>; 5] = [None, None, Some("Press Enter to exit"), Some(""), Some("Again? (y/n) ")];

impl Dialect {
    pub fn plain() -> Self {
        Self::chosen(&mut |_| 0)
    }

    pub fn random(dice: &mut dyn Dice) -> Self {
        Self::chosen(&mut |bound| dice.below(bound))
    }

    fn chosen(below: &mut dyn FnMut(usize) -> usize) -> Self {
        Self {
            glyphs: GLYPHS[below(GLYPHS.len())],
            row: ROWS[below(ROWS.len())],
            screen: SCREENS[below(SCREENS.len())],
            prompt: PROMPTS[below(PROMPTS.len())],
            questions: QUESTIONS[below(QUESTIONS.len())],
            notices: NOTICES[below(NOTICES.len())],
            victory: VICTORIES[below(VICTORIES.len())],
            pause: PAUSES[below(PAUSES.len())],
            way_out: None,
            draws_after_bump: below(5) < 4,
            draws_after_win: below(2) == 0,
            pauses_on_food: below(10) == 9,
            only_prompts_on_other_keys: false,
        }
    }

    pub fn draws_food(&self) -> bool {
        self.glyphs[2] != self.glyphs[0]
    }

    /// A shy ghost is drawn only on empty cells.
    pub fn drawing(&self, state: &State, ghost_is_shy: bool) -> String {
        let mut drawing = String::new();
        let cells: Vec<_> = state.maze.cells().collect();
        for (number, row) in cells.chunks(state.maze.columns() as usize).enumerate() {
            let glyphs = row.iter().map(|&cell| match state.maze.tile(cell) {
                _ if cell == state.player => self.glyphs[4],
                tile if state.ghosts.contains(&cell) && (tile == Tile::Empty || !ghost_is_shy) => {
                    self.glyphs[5]
                }
                tile => self.glyphs[tile as usize],
            });
            let joined = glyphs.collect::<Vec<_>>().join(self.row.1);
            drawing += &self.row.0.replace("{n}", &format!("{number:2}")).replace("{}", &joined);
        }
        drawing
    }
}
