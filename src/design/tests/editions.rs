//! The built-in checks in the languages that an edition may add.

use super::Sample;
use crate::model::finding::Outcome;

const FOOD_MAZE: &str = include_str!("../../../specs/food-maze/design.toml");
const MOUSE_RACE: &str = include_str!("../../../specs/mouse-race/design.toml");

#[test]
fn functions_are_judged_in_c_and_python() {
    let c = "int row, col;
        void Move_down(void) { row++; }
        void Move_left(void) { col--; }
        void Move_right(void) { col++; }
        void Move(char key) { if (key == 's') Move_down(); else if (key == 'a') Move_left(); else Move_right(); }
        int Check_target(void) { return row == 3; }
        void Check_food(int *score) { ++*score; }
        void main_loop(void) { int score = 0; do { Move(getchar()); Check_food(&score); } while (!Check_target()); }
        int main(void) { main_loop(); }";
    Sample { design: FOOD_MAZE, file: "maze.c", source: c }.passes(&[]);
    let python = "
def move_down(at): at[0] += 1
def move_left(at): at[1] -= 1
def move_right(at): at[1] += 1
def move(at, key):
    if key == 's': move_down(at)
    elif key == 'a': move_left(at)
    else: move_right(at)
def check_target(at): return at[0] == 3
def check_food(score): return score + 1
def main_loop(at, score):
    while not check_target(at):
        move(at, input())
        score = check_food(score)
main_loop([0, 0], 0)
";
    let python = Sample { design: FOOD_MAZE, file: "maze.py", source: python };
    python.passes(&[]);
    python.loses(&[("score = check_food(score)", "pass")], "design-food", 0.0, "never called");
}

#[test]
fn what_needs_a_class_is_for_review_in_c() {
    let source = "char maze[9][9]; int row, col;
        bool gameWon() { return row == 3; }
        void printMaze() { puts(maze[0]); }
        void makeMove(int down, int right) { row += down; col += right; }
        void parseCmd(const char *line) { makeMove(*line == 's', 0); }
        int main() { char line[9]; while (!gameWon()) { printMaze(); scanf(\"%s\", line); parseCmd(line); } }";
    let missed = Sample { design: MOUSE_RACE, file: "race.c", source }.lost(&[]);
    let ids: Vec<&str> = missed.iter().map(|finding| &*finding.criterion).collect();
    assert_eq!(ids, ["design-class", "design-fields", "design-main"]);
    for finding in missed {
        assert_eq!(finding.outcome, Outcome::Review);
        assert!(finding.losses[0].message.starts_with("This language has no classes"), "{finding:?}");
    }
}

#[test]
fn a_python_class_passes_as_a_java_one_does() {
    let source = "
class MouseRace:
    def __init__(self):
        self.maze = [list(row) for row in ROWS]
        self.mouse, self.cheese = (1, 1), (3, 3)
        self.score = 0
        while not self.game_won():
            self.print_maze()
            self.parse_cmd(input())
    def game_won(self): return self.mouse == self.cheese
    def print_maze(self): print(self.maze, self.score)
    def make_move(self, row, col): self.mouse = (row, col)
    def parse_cmd(self, line): self.make_move(len(line), 0)
if __name__ == '__main__':
    print('Mouse Race')
    MouseRace()
";
    let python = Sample { design: MOUSE_RACE, file: "race.py", source };
    let unfair = python.lost(&[]).into_iter().filter(|finding| finding.outcome != Outcome::Review);
    assert_eq!(Vec::from_iter(unfair), []);
    let unprinted = python.lost(&[("self.print_maze()", "pass")]);
    assert!(unprinted.iter().any(|finding| finding.outcome == Outcome::Earned(0.75)), "{unprinted:?}");
}
